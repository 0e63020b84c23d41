//! Incomplete catalogs, and the options.

use garzone::Catalog;
use serde_json::json;

use crate::{asked, catalog, catalog_of, expect, with_options};

pub fn incomplete() -> Catalog {
    catalog_of(json!([
        {"id": "white", "name": "white", "kind": "color", "roles": ["primitive"], "value": "#fff", "rgba": [1, 1, 1, 1]},
        {"id": "chart-a", "name": "chart-a", "kind": "color", "roles": [], "value": "#00f", "rgba": [0, 0, 1, 1]},
        {"id": "background", "name": "background", "kind": "color", "roles": ["surface"], "value": "hsl(0 0% 0%)",
         "css": "hsl(var(--background))", "rgba": [0, 0, 0, 1]},
        {"id": "size-6", "name": "size-6", "kind": "dimension", "roles": [], "value": "6px", "px": 6},
        {"id": "round", "name": "round", "kind": "dimension", "roles": ["radius"], "value": "50cqmin"},
    ]))
}

#[test]
fn what_a_catalog_lacks_is_not_enforced_unless_it_is_strict() {
    let cases = [
        ("color", "chart-a", "var(--chart-a)", "wrong-role"),
        ("color", "var(--white)", "var(--white)", "primitive-token"),
        ("backgroundColor", "var(--white)", "primitive-token", "primitive-token"),
        ("color", "white", "raw-colour", "raw-colour"),
        ("padding", "13px 1em", "13px 1em", "off-scale"),
        ("padding", "size-6", "6px", "wrong-kind"),
        ("padding", "-1px", "off-scale", "off-scale"),
        ("padding", "0", "0", "0"),
        ("fontSize", "15", "15px", "off-scale"),
        ("borderRadius", "round", "var(--round)", "var(--round)"),
    ];
    expect(&incomplete(), &cases.map(|(key, value, lenient, _)| (key, value, lenient)));
    let strict = with_options(&incomplete(), json!({"strict": true}));
    expect(&strict, &cases.map(|(key, value, _, strict)| (key, value, strict)));
}

#[test]
fn a_token_named_like_a_colour_is_offered_with_its_spelling() {
    let asked = asked("color", "white", &incomplete());
    assert_eq!(asked.candidates[0], "white");
    assert!(asked.question.contains("var(--white)"), "{}", asked.question);
}

#[test]
fn bare_channels_are_stored_inside_their_function() {
    expect(
        &incomplete(),
        &[
            ("backgroundColor", "background", "hsl(var(--background))"),
            ("backgroundColor", "hsl(var(--background))", "hsl(var(--background))"),
            ("backgroundColor", "hsl(var(--background) / 50%)", "hsl(var(--background) / 50%)"),
            ("backgroundColor", "rgb(var(--background))", "raw-colour"),
            ("backgroundColor", "hsl(var(--background) 0% 0%)", "raw-colour"),
            ("color", "hsl(var(--background))", "wrong-role"),
        ],
    );
}

#[test]
fn lengths_may_be_stored_as_references() {
    expect(
        &with_options(&catalog(), json!({"lengths": "var"})),
        &[
            ("padding", "8px 1rem 0", "var(--space-100) var(--space-200) 0"),
            ("margin", "-8px", "calc(-1 * var(--space-100))"),
            ("margin", "calc(50% - 4px)", "calc(50% - var(--space-50))"),
            ("borderRadius", "4", "var(--radius-sm)"),
            ("fontSize", "14px", "var(--font-size-sm)"),
            ("width", "space-100", "var(--space-100)"),
            ("width", "8px", "8px"),
            ("gap", "9px", "off-scale"),
        ],
    );
}

#[test]
fn a_host_may_guard_props_of_its_own_and_free_others() {
    let options = json!({"props": {"glow": ["border"], "inset": ["spacing"], "tintColor": []}, "rem": 8});
    expect(
        &with_options(&catalog(), options),
        &[
            ("glow", "border-focus", "var(--border-focus)"),
            ("Glow", "text-link", "wrong-role"),
            ("glow", "red", "raw-colour"),
            ("inset", "1rem", "8px"),
            ("inset", "9", "off-scale"),
            ("tint-color", "red", "red"),
        ],
    );
}
