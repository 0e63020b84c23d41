//! One test for each kind of bug that has been reported against other token linters.

use garzone::guard::raw_colors_in_prose;
use serde_json::json;

use crate::{catalog, catalog_of, expect};

macro_rules! pitfalls {
    ($($name:ident: $($case:expr),+;)+) => {$(
        #[test]
        fn $name() {
            expect(&catalog(), &[$($case),+]);
        }
    )+};
}

pitfalls! {
    a_colour_function_is_not_just_any_function:
        ("color", "rgb(1 2 3)", "raw-colour"), ("outline", "1px solid hsla(0, 0%, 0%, .5)", "raw-colour");
    a_mix_of_tokens_is_told_from_a_mix_with_raw:
        ("color", "color-mix(in srgb, text-link 10%, text-danger)",
            "color-mix(in srgb, var(--text-link) 10%, var(--text-danger))"),
        ("color", "color-mix(in srgb, text-link 10%, #000)", "raw-colour");
    hex_inside_a_function_is_found:
        ("background", "image-set(linear-gradient(transparent, light-dark(transparent, #123)) 1x)", "raw-colour");
    a_zero_border_passes:
        ("border", "0", "0"), ("outline", "0 none", "0 none");
    underline_is_no_colour:
        ("textDecoration", "underline dotted text-link", "underline dotted var(--text-link)");
    the_order_of_values_does_not_matter:
        ("border", "red solid 1px", "raw-colour"), ("border", "solid red 1px", "raw-colour"),
        ("border", "solid border-focus 1px", "solid var(--border-focus) 1px"),
        ("margin", "13px auto", "off-scale"), ("margin", "auto 13px", "off-scale");
    keywords_ignore_letter_case:
        ("color", "CURRENTCOLOR", "CURRENTCOLOR"), ("margin", "AUTO", "AUTO"), ("gap", "Inherit", "Inherit");
    a_font_may_be_named_brown:
        ("fontFamily", "Brown", "Brown"), ("font", "12px Brown, Gold", "12px Brown, Gold");
    a_url_fragment_is_no_hex:
        ("fill", "url(#a)", "url(#a)"), ("filter", "url('#fade')", "url('#fade')");
    a_new_colour_function_does_not_pass:
        ("color", "device-cmyk(0 1 1 0)", "raw-colour"), ("color", "okhsv(1 2 3)", "unparseable"),
        ("border", "1px solid okhsv(1 2 3)", "unparseable"), ("background", "okhsv(1 2 3)", "unparseable");
    a_fallback_that_is_on_token_passes:
        ("color", "var(--text-link, inherit)", "var(--text-link)"), ("gap", "var(--space-100, .5rem)", "8px");
    a_radius_token_is_no_spacing:
        ("gap", "var(--radius-sm)", "wrong-kind"), ("gap", "calc(var(--radius-sm) * 2)", "wrong-kind");
    an_undefined_variable_does_not_pass:
        ("color", "var(--nope)", "unknown-token"), ("width", "var(--nope)", "unknown-token"),
        ("fontFamily", "var(--nope), serif", "unknown-token");
    calc_cannot_leave_the_scale:
        ("gap", "calc(var(--space-100) * 1.1)", "off-scale"), ("gap", "calc(8px + 2px)", "off-scale"),
        ("gap", "calc(min(8px, 5%) * 1.3)", "off-scale"), ("gap", "max(8px + 2px, 5%)", "off-scale");
    a_negated_token_passes_on_a_margin:
        ("margin", "calc(var(--space-100) * -1)", "-8px"), ("margin", "calc(0px - var(--space-100))", "-8px");
}

#[test]
fn an_issue_number_in_prose_is_no_hex() {
    assert!(raw_colors_in_prose("See #1364 and #482, then edit #price and #add-to-cart.").is_empty());
    assert!(
        raw_colors_in_prose("Which color(s)? Red. See https://example.com/a#fade or page#abc").is_empty()
    );
    assert_eq!(
        raw_colors_in_prose("#333, (#000) #FF0000/#123456, 色は#fff。 oklch(0.6 0.1 20)!"),
        ["#333", "#000", "#FF0000", "#123456", "#fff", "oklch(0.6 0.1 20)"]
    );
}

#[test]
fn no_scale_is_built_in() {
    let odd = catalog_of(json!([
        {"id": "odd", "name": "odd", "kind": "dimension", "roles": ["radius"], "value": "7px", "px": 7}
    ]));
    expect(&odd, &[("borderRadius", "7px", "7px"), ("borderRadius", "8px", "off-scale")]);
}

#[test]
fn a_design_tools_variables_are_tokens() {
    let variables = catalog_of(json!([
        {"id": "text-on-dark", "name": "Text/On dark", "kind": "color", "roles": ["text"], "value": "#fff"}
    ]));
    expect(
        &variables,
        &[("color", "Text/On dark", "var(--text-on-dark)"), ("fill", "Text/On dark", "wrong-role")],
    );
}
