use garzone::Scalar;
use garzone::guard::{Source, replace, scale_of, tokens_in};
use garzone::tokens::Role;

use crate::catalog;
use crate::catalogs::incomplete;

#[test]
fn a_value_uses_its_references_and_its_steps() {
    let catalog = catalog();
    let ids = |key, value: Scalar| -> Vec<_> {
        tokens_in(key, &value, &catalog).iter().map(|token| token.id.as_str()).collect()
    };
    let gradient = "linear-gradient(var(--accent-teal), var(--accent-brand), var(--accent-teal))";
    assert_eq!(ids("background", gradient.into()), ["accent-teal", "accent-brand"]);
    assert_eq!(ids("margin", "-4px calc(50% - 1rem) 13px 0".into()), ["space-50", "space-200"]);
    assert_eq!(ids("borderRadius", 4.into()), ["radius-sm"]);
    assert_eq!(ids("gap", "var(--space-100)".into()), ["space-100"]);
    assert_eq!(ids("fontSize", "var(--font-size-sm)".into()), ["font-size-sm"]);
    assert!(ids("width", "8px".into()).is_empty());
    assert!(ids("text", "var(--text-link)".into()).is_empty());
}

#[test]
fn each_use_is_replaced_and_nothing_else() {
    let catalog = catalog();
    let swap = |key, value: Scalar, from, to| {
        let from = Source::parse(from, &catalog).unwrap();
        replace(key, &value, &from, catalog.get(to).unwrap(), &catalog).map(|value| value.to_string())
    };
    for (key, value, from, to, expected) in [
        ("color", "var(--text-link)", "{text.link}", "text-danger", Some("var(--text-danger)")),
        ("color", "var(--text-link)", "#1c439e", "text-danger", None),
        ("border", "1px solid#f00", "red", "border-danger", Some("1px solid var(--border-danger)")),
        (
            "borderColor",
            "RED  #f00 blue",
            "rgb(255 0 0)",
            "border-danger",
            Some("var(--border-danger)  var(--border-danger) blue"),
        ),
        ("text", "red", "red", "text-danger", None),
        ("fontFamily", "Brown", "brown", "text-danger", None),
        ("fill", "url(#f00)", "red", "icon-danger", None),
        ("padding", "13px 4px", "13", "space-150", Some("var(--space-150) 4px")),
        ("margin", "-8px .5rem", "space-100", "space-50", Some("calc(-1 * var(--space-50)) var(--space-50)")),
        ("margin", "-13px", "13px", "space-150", None),
        ("borderRadius", "4px", "space-50", "space-100", None),
        ("borderRadius", "4px", "space-50", "radius-md", None),
        ("width", "13px", "13px", "space-150", None),
        ("fontSize", "15px", "15px", "font-size-md", Some("var(--font-size-md)")),
    ] {
        assert_eq!(swap(key, value.into(), from, to).as_deref(), expected, "{key}: {value}");
    }
    assert_eq!(swap("gap", 13.into(), "13px", "space-150").as_deref(), Some("var(--space-150)"));
    assert_eq!(Source::parse("nope", &catalog), None);
}

#[test]
fn a_reference_to_bare_channels_is_replaced_whole() {
    let catalog = incomplete();
    let (from, to) = (Source::parse("background", &catalog).unwrap(), catalog.get("chart-a").unwrap());
    let swap = |value: &str| replace("fill", &value.into(), &from, to, &catalog);
    assert_eq!(swap("hsl(var(--background))"), Some("var(--chart-a)".into()));
    assert_eq!(Source::parse("white", &catalog), Some(Source::Color([1.0; 4])));
}

#[test]
fn spacing_and_radius_props_have_a_scale() {
    let scales =
        ["rowGap", "border-top-left-radius", "fontSize", "width"].map(|key| scale_of(key, &catalog()));
    assert_eq!(scales, [Some(Role::Spacing), Some(Role::Radius), None, None]);
}
