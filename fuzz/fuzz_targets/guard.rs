//! `key:value` through the guard. What it stores must pass again unchanged.

#![no_main]

use std::sync::LazyLock;

use garzone::guard::{self, Source};
use garzone::tokens::{Lengths, Options, Role};
use garzone::{Catalog, Scalar};

static CATALOGS: LazyLock<[Catalog; 3]> = LazyLock::new(|| {
    let seed = Catalog::seed();
    let by_reference = Options { lengths: Lengths::Var, ..Options::default() };
    let accents = seed.with_role(Role::Accent).cloned().collect();
    [Catalog::new(seed.tokens().to_vec(), by_reference), Catalog::new(accents, Options::default()), seed]
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    guard::raw_colors_in_prose(text);
    garzone::css::split_values(text);
    let Some((key, value)) = text.split_once(':') else { return };
    let written = Scalar::from(value);
    for catalog in &*CATALOGS {
        if let Ok(stored) = guard::check_scalar(key, &written, catalog) {
            assert_eq!(guard::check_scalar(key, &stored, catalog), Ok(stored));
        }
        guard::tokens_in(key, &written, catalog);
        if let Some(from) = Source::parse(value, catalog) {
            guard::replace(key, &written, &from, &catalog.tokens()[0], catalog);
        }
    }
});
