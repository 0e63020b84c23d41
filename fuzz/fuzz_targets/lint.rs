//! A style sheet through lint and its fix. A second fix must change nothing.

#![no_main]

use std::sync::LazyLock;

use garzone::Catalog;
use garzone::lint::fix_css;
use garzone::tokens::{Lengths, Options};

static CATALOG: LazyLock<Catalog> =
    LazyLock::new(|| Catalog::seed().with_options(Options { lengths: Lengths::Var, ..Options::default() }));

libfuzzer_sys::fuzz_target!(|css: &str| {
    if let Ok((fixed, _)) = fix_css(css, &CATALOG) {
        assert_eq!(fix_css(&fixed, &CATALOG), Ok((fixed, 0)));
    }
});
