//! The guard and the model's context.

mod catalogs;
mod context;
mod corpus;
mod pitfalls;
mod properties;
mod questions;
mod uses;
mod values;

use garzone::tokens::Options;
use garzone::{Catalog, Clarification, Verdict, check_prop};

/// The catalog of the labelled cases.
fn catalog() -> Catalog {
    Catalog::load([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/guard/data/catalog.tokens.json")]).unwrap()
}

fn with_options(catalog: &Catalog, options: serde_json::Value) -> Catalog {
    Catalog::new(catalog.tokens().to_vec(), serde_json::from_value::<Options>(options).unwrap())
}

/// A catalog of tokens in their JSON form.
fn catalog_of(tokens: serde_json::Value) -> Catalog {
    Catalog::new(serde_json::from_value(tokens).unwrap(), Options::default())
}

/// Checks each `(key, value, stored value or reason)`.
#[track_caller]
fn expect(catalog: &Catalog, cases: &[(&str, &str, &str)]) {
    for &(key, value, expected) in cases {
        let outcome = match check_prop(key, value, catalog) {
            Verdict::Ok { value } => value.as_str().unwrap().to_owned(),
            Verdict::NeedsClarification(asked) => asked.reason.to_string(),
        };
        assert_eq!(outcome, expected, "{key}: {value}");
    }
}

#[track_caller]
fn asked(key: &str, value: &str, catalog: &Catalog) -> Clarification {
    check_prop(key, value, catalog).clarification().expect("a refusal").clone()
}
