//! A text in each language that lint reads, and as a token file of code. Each finding points at a line of it.

#![no_main]

use std::sync::LazyLock;

use garzone::lint::lint_source;
use garzone::tokens::{Catalog, Options};

const TOKENS: [(&str, &str); 3] = [
    ("a.css", "@import 'tailwindcss'; :root { --text: #111; --space-2: 8px } @theme { --color-bg: #fff }"),
    ("a.scss", "$border: #ddd; $radii: (sm: 4px);"),
    ("a.less", "@icon: #555;"),
];
const EXTENSIONS: [&str; 12] =
    ["pcss", "qss", "obt", "scss", "sass", "less", "html", "vue", "svelte", "astro", "ts", "tsx"];

static CATALOG: LazyLock<Catalog> =
    LazyLock::new(|| Catalog::from_sources(TOKENS, Options::default()).unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    let lines = text.split(['\n', '\r']).count();
    for name in EXTENSIONS.map(|extension| format!("theme.{extension}")) {
        for finding in lint_source(text, &name, &CATALOG).into_iter().flatten() {
            assert!((1..=lines).contains(&finding.line));
        }
    }
    for name in ["theme.obt", "theme.scss", "theme.sass", "theme.less", "theme.ts", "tailwind.config.js"] {
        let _ = Catalog::from_sources([(name, text)], Options::default());
    }
});
