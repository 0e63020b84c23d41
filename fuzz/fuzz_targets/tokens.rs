//! Any text loads as tokens or fails cleanly, and what loads can be found by id and read back from JSON.

#![no_main]

use garzone::tokens::{Catalog, Options};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let theme = (text.len() % 4 == 0).then(|| "dark".to_owned());
    // After a NUL comes a second file, for a resolver to name.
    let sources = ["tokens", "a"].into_iter().zip(text.split('\0'));
    let loaded = Catalog::from_sources(sources, Options { theme, ..Options::default() });
    for catalog in [loaded, Catalog::from_json(text)].into_iter().flatten() {
        for token in catalog.tokens() {
            assert!(std::ptr::eq(catalog.get(&token.id).unwrap(), token));
            assert!(token.px.is_none_or(f64::is_finite));
        }
        let again = Catalog::from_json(&serde_json::to_string(&catalog).unwrap()).unwrap();
        assert_eq!(again.tokens().len(), catalog.tokens().len());
    }
});
