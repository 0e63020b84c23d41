//! Exports of Tokens Studio and Figma.

use garzone::css::color::to_hex;
use garzone::tokens::{Role, Rule};

use crate::{load, load_with, roles, themed, values};

const STUDIO: &str = r##"{
  "dark": {"fg": {"value": "{white}", "type": "color"}},
  "light": {"fg": {"value": "rgba({black}, 80%)", "type": "color"}},
  "core": {"black": {"value": "#000000", "type": "color"}, "white": {"value": "#ffffff", "type": "color"},
           "unit": {"value": "4", "type": "dimension"}},
  "sizes": {"s": {"value": "{unit} * 2", "type": "spacing"}, "m": {"value": "roundTo({s}*1.4)+1", "type": "spacing"},
            "r": {"value": "{unit}", "type": "borderRadius"}, "both": {"value": "{s} 2", "type": "spacing"},
            "sum": {"value": "{unit} + 1px"}, "twice": {"value": "{sum} * 2"},
            "h1": {"value": 32, "type": "fontSizes"}},
  "$themes": [
    {"name": "Light", "group": "Mode", "selectedTokenSets": {"core": "source", "light": "enabled", "dark": "disabled"}},
    {"name": "Dark", "group": "Mode", "selectedTokenSets": {"core": "source", "dark": "enabled"}},
    {"name": "Web", "group": "Platform", "selectedTokenSets": {"sizes": "enabled"}}],
  "$metadata": {"tokenSetOrder": ["core", "light", "dark", "sizes"]}}"##;

#[test]
fn studio_takes_one_theme_of_each_group_and_does_its_sums() {
    let catalog = load(STUDIO);
    assert_eq!(
        values(&catalog),
        [
            "fg=rgba(0, 0, 0, 0.8)",
            "s=8px",
            "m=12px",
            "r=4px",
            "both=8px 2px",
            "sum=5px",
            "twice=10px",
            "h1=32px"
        ]
    );
    assert_eq!(["s", "r"].map(|id| roles(&catalog, id)), ["spacing", "radius"]);
    assert_eq!(catalog.type_step(32.0).unwrap().id, "h1");
    assert_eq!(values(&load_with(STUDIO, themed("dark")))[0], "fg=#ffffff");
}

#[test]
fn without_themes_a_dark_set_does_not_override() {
    let text = r##"{"global": {"bg": {"value": "#fff", "type": "color"}}, "dark": {"bg": {"value": "#000", "type": "color"}}}"##;
    assert_eq!(values(&load(text)), ["bg=#fff"]);
    assert_eq!(values(&load_with(text, themed("dark"))), ["bg=#000"]);
}

#[test]
fn studio_modifiers_change_the_colour() {
    let modified = |modifier: &str| {
        let token = format!(
            r##"{{"$value": "#ff0000", "$type": "color", "$extensions": {{"studio.tokens": {{"modify": {modifier}}}}}}}"##
        );
        load(&format!(r#"{{"a": {token}, "part": {{"$value": 0.2}}}}"#)).tokens()[0].rgba.map(to_hex)
    };
    assert_eq!(modified(r#"{"type": "alpha", "value": "{part}", "space": "lch"}"#).unwrap(), "#ff000033");
    assert_eq!(modified(r#"{"type": "lighten", "value": "0.2", "space": "srgb"}"#).unwrap(), "#ff3333");
    assert_eq!(modified(r#"{"type": "darken", "value": 0.2, "space": "srgb"}"#).unwrap(), "#cc0000");
    assert_eq!(modified(r##"{"type": "mix", "value": 0.2, "color": "#00f"}"##).unwrap(), "#cc0033");
}

const REST: &str = r##"{"status": 200, "error": false, "meta": {
  "variableCollections": {
    "C:1": {"name": "Base", "defaultModeId": "1:0", "modes": [{"modeId": "1:0", "name": "Value"}]},
    "C:2": {"name": "Theme", "defaultModeId": "2:1", "modes": [{"modeId": "2:0", "name": "Dark"}, {"modeId": "2:1", "name": "Light"}]}},
  "variables": {
    "V:1": {"name": "Ink", "variableCollectionId": "C:1", "resolvedType": "COLOR", "scopes": [],
            "valuesByMode": {"1:0": {"r": 0.06666667, "g": 0.06666667, "b": 0.06666667, "a": 1}}},
    "V:2": {"name": "Ink", "variableCollectionId": "C:2", "resolvedType": "COLOR", "scopes": ["TEXT_FILL", "SHAPE_FILL"],
            "codeSyntax": {"WEB": "var(--ds-ink)"},
            "valuesByMode": {"2:0": {"r": 1, "g": 1, "b": 1, "a": 0.8999999761581421}, "2:1": {"type": "VARIABLE_ALIAS", "id": "V:1"}}},
    "V:3": {"name": "Inset/M", "variableCollectionId": "C:1", "resolvedType": "FLOAT", "scopes": ["GAP"], "valuesByMode": {"1:0": 12.800000190734863}},
    "V:4": {"name": "Card/Border", "variableCollectionId": "C:1", "resolvedType": "COLOR", "scopes": ["ALL_SCOPES"],
            "valuesByMode": {"1:0": {"type": "VARIABLE_ALIAS", "id": "V:5"}}},
    "V:5": {"name": "Gone", "variableCollectionId": "C:1", "resolvedType": "COLOR", "deletedButReferenced": true,
            "valuesByMode": {"1:0": {"r": "1", "g": 0, "b": 0, "a": 1}}}}}}"##;

#[test]
fn figmas_rest_answer() {
    let catalog = load(REST);
    assert_eq!(
        values(&catalog),
        ["Base-Ink=#111111", "ds-ink=#111111", "Inset-M=12.8px", "Card-Border=#ff0000"]
    );
    assert_eq!(
        ["Base-Ink", "ds-ink", "Inset-M", "Card-Border"].map(|id| roles(&catalog, id)),
        ["primitive", "text+icon", "spacing", "border"]
    );
    assert_eq!([1, 3].map(|at| catalog.tokens()[at].rule), [Some(Rule::Metadata), Some(Rule::Word)]);
    assert_eq!(values(&load_with(REST, themed("Theme=Dark")))[1], "ds-ink=rgba(255, 255, 255, 0.9)");
}

#[test]
fn figmas_own_export() {
    let catalog = load(
        r##"{"Corner": {"S": {"$type": "number", "$value": 4.000000238, "$extensions": {"com.figma.scopes": []}}},
             "Sheet": {"$type": "color", "$value": {"colorSpace": "srgb", "components": [1, 1, 1], "alpha": 1, "hex": "#FFFFFF"},
                       "$extensions": {"com.figma.scopes": ["FRAME_FILL", "SHAPE_FILL"], "com.figma.codeSyntax": {"WEB": "--sheet"}}},
             "$extensions": {"com.figma.modeName": "Light"}}"##,
    );
    assert_eq!(values(&catalog), ["Corner-S=4px", "sheet=#ffffff"]);
    assert_eq!(catalog.step(Role::Radius, 4.0).unwrap().name, "Corner.S");
    assert_eq!(roles(&catalog, "sheet"), "surface");
}

#[test]
fn a_type_scale_may_be_made_of_powers() {
    let catalog = load(
        r#"{"body": {"value": "16", "type": "fontSizes"},
            "h1": {"value": "roundTo({body}*1.25^5)", "type": "fontSizes"},
            "small": {"value": "{body} * 2 ^ -1", "type": "fontSizes"}}"#,
    );
    assert_eq!(values(&catalog), ["body=16px", "h1=49px", "small=8px"]);
}

#[test]
fn style_dictionary_colours_may_be_hsl_objects() {
    let catalog = load(
        r#"{"a": {"value": {"h": 200, "s": 0.5, "l": 0.25}}, "b": {"value": {"h": 0, "s": "1%", "l": 40}},
            "c": {"value": {"h": 0, "s": 100, "l": 50, "a": 0.5}}}"#,
    );
    assert_eq!(values(&catalog), ["a=hsl(200 50% 25%)", "b=hsl(0 1% 40%)", "c=rgba(255, 0, 0, 0.5)"]);
}

#[test]
fn a_bare_font_size_too_small_for_px_is_reported() {
    use garzone::tokens::{DiagnosticKind, Options, Unitless};
    let doubts = |size: &str, unitless| {
        let text = format!(r#"{{"size": {{"font": {{"small": {{"value": "{size}"}}}}}}}}"#);
        crate::notes(
            &crate::load_with(&text, Options { unitless, ..Options::default() }),
            DiagnosticKind::NoUnit,
        )
    };
    let advice =
        r#"tokens: size.font.small: was read as 0.75px; if bare sizes are rem, set `unitless = "rem"`"#;
    assert_eq!(doubts("0.75", Unitless::Px), [advice]);
    assert!(doubts("0.75", Unitless::Rem).is_empty() && doubts("12", Unitless::Px).is_empty());
}
