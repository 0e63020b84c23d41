use garzone::guard::{Reason, check_scalar};
use garzone::tree::vocabulary::{PROPS, PropKind, prop_kind};
use garzone::{Scalar, check_prop};
use serde_json::json;

use crate::{asked, catalog, expect};

#[test]
fn no_raw_colour_passes_on_any_prop_that_is_not_content() {
    let catalog = catalog();
    for key in PROPS.iter().filter(|key| prop_kind(key) != Some(PropKind::Content)) {
        let kebab: String =
            key.chars().flat_map(|c| c.is_uppercase().then_some('-').into_iter().chain([c])).collect();
        for key in [key, kebab.as_str()] {
            for value in
                ["#f00", "red", "rgb(1 2 3)", "Canvas", "0 red", "calc(#fff)", "var(--space-50, red)"]
            {
                assert!(!check_prop(key, value, &catalog).is_ok(), "{key}: {value}");
            }
            for value in ["0; color: red", "0 } a { color: red", "'red'", "00ff00"] {
                assert!(!check_prop(key, value, &catalog).is_ok(), "{key}: {value}");
            }
        }
    }
}

#[test]
fn every_colour_and_scale_prop_of_the_vocabulary_is_held_to_its_tokens() {
    let catalog = catalog();
    for key in PROPS {
        if matches!(prop_kind(key), Some(PropKind::Color | PropKind::Composite)) {
            assert_eq!(asked(key, "palette-black", &catalog).reason, Reason::PrimitiveToken, "{key}");
        }
        if ["padding", "margin", "gap", "radius", "fontsize"]
            .iter()
            .any(|word| key.to_lowercase().contains(word))
        {
            assert_eq!(asked(key, "13px", &catalog).reason, Reason::OffScale, "{key}");
        }
        if let Some(PropKind::Keyword(words)) = prop_kind(key) {
            words.iter().for_each(|word| expect(&catalog, &[(key, word, word)]));
        }
    }
}

#[test]
fn a_length_token_becomes_px_on_any_prop() {
    expect(
        &catalog(),
        &[
            ("width", "space-200", "16px"),
            ("width", "calc(100% - {space.100})", "calc(100% - 8px)"),
            ("width", "fill", "fill"),
            ("width", "-moz-available", "-moz-available"),
            ("fullWidth", "space-200", "space-200"),
            ("width", "space-999", "unknown-token"),
            ("width", "text-primary", "wrong-kind"),
            ("border", "var(--space-25) solid border-focus", "2px solid var(--border-focus)"),
            ("padding", "var(--space-50)var(--space-100)", "4px 8px"),
            ("padding", "calc(env(safe-area-inset-top) + space-100)", "calc(env(safe-area-inset-top) + 8px)"),
            ("padding", "calc(env(safe-area-inset-top) + 9px)", "off-scale"),
        ],
    );
}

#[test]
fn a_gradient_with_a_vendors_prefix_is_looked_into() {
    let old = "-webkit-gradient(linear, left top, left bottom, from(transparent), to(#123))";
    let prefixed = "-moz-linear-gradient(top, transparent, red)";
    expect(&catalog(), &[("background", old, "raw-colour"), ("background", prefixed, "raw-colour")]);
}

#[test]
fn font_sizes_are_held_to_the_type_scale() {
    expect(
        &catalog(),
        &[
            ("fontSize", "1.25rem", "20px"),
            ("fontSize", "15px", "off-scale"),
            ("fontSize", "large", "unknown-token"),
            ("fontSize", "space-200", "wrong-kind"),
            ("fontWeight", "600", "600"),
            ("fontWeight", "bold", "bold"),
            ("fontWeight", "font-size-md", "wrong-kind"),
        ],
    );
}

#[test]
fn a_style_string_is_checked_entry_by_entry() {
    expect(
        &catalog(),
        &[
            (
                "style",
                "color: {text.link}; gap: .5rem; cursor: pointer;",
                "color: var(--text-link); gap: 8px; cursor: pointer;",
            ),
            ("style", "gap: 8px; COLOR: red", "raw-colour"),
            ("style", "c\\6flor: red", "raw-colour"),
            ("style", "--text-link: red", "token-write"),
            ("style", "a { color: red }", "unparseable"),
            ("style", "a:hover { color: red }", "unparseable"),
        ],
    );
    assert!(!check_prop("style", &json!({"&:hover": {"color": "red"}}), &catalog()).is_ok());
}

#[test]
fn scalars_of_each_type_are_checked() {
    let catalog = catalog();
    let check = |key, value: Scalar| check_scalar(key, &value, &catalog).map_err(|asked| asked.reason);
    assert_eq!(check("gap", 8.into()), Ok("8px".into()));
    assert_eq!(check("opacity", 0.5.into()), Ok(0.5.into()));
    assert_eq!(check("border", 0.into()), Ok(0.into()));
    assert_eq!(check("color", 0xff0000.into()), Err(Reason::Unparseable));
    assert_eq!(check("background", 0xff0000.into()), Err(Reason::Unparseable));
    assert_eq!(check("gap", f64::NAN.into()), Err(Reason::Unparseable));
    assert_eq!(check("gap", true.into()), Err(Reason::Unparseable));
    assert_eq!(check("--gap", 8.into()), Err(Reason::TokenWrite));
}

#[test]
fn deep_and_long_values_are_refused_with_a_short_question() {
    let catalog = catalog();
    for value in ["calc(".repeat(10_000), "var(--space-50,".repeat(10_000), "red ".repeat(10_000)] {
        for key in ["color", "background", "gap", "width"] {
            assert!(asked(key, &value, &catalog).question.len() < 300);
        }
    }
}

#[test]
fn a_prop_without_a_unit_takes_no_length_and_is_offered_none() {
    let catalog = catalog();
    for key in ["opacity", "flex-grow", "fontWeight", "rotate"] {
        for value in ["8px", "1em", "space-100", "calc(2 * 4px)", "calc(space-100)", "env(a)", "fill", "half"]
        {
            let candidates = asked(key, value, &catalog).candidates;
            assert!(
                candidates.iter().all(|id| catalog.get(id).unwrap().px.is_none()),
                "{key}: {candidates:?}"
            );
        }
    }
    expect(
        &catalog,
        &[
            ("opacity", "50%", "50%"),
            ("flexGrow", "50%", "unparseable"),
            ("rotate", "45deg", "45deg"),
            ("rotate", "none", "none"),
            ("fontWeight", "black", "900"),
            ("fontWeight", "Semi-Bold", "600"),
            ("fontWeight", "white", "raw-colour"),
        ],
    );
}
