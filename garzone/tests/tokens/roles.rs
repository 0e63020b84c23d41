//! Roles from names, neighbours and the caller's map.

use garzone::tokens::{Catalog, DiagnosticKind, Options, Role, Roles, Rule, Variable};

use crate::{load, load_with, notes, roles};

/// Builds one catalog of all the names, each with this value, and checks each one's roles.
fn check(value: &str, groups: &[(&str, &str)]) -> Catalog {
    let mut builder = Catalog::builder();
    builder.extend(
        groups.iter().flat_map(|(_, names)| names.split_whitespace()).map(|name| Variable::new(name, value)),
    );
    let catalog = builder.build();
    for (expected, names) in groups {
        names.split_whitespace().for_each(|name| assert_eq!(roles(&catalog, name), *expected, "{name}"));
    }
    catalog
}

#[test]
fn whole_words_tell_a_colours_slot() {
    check("#123", &[
        ("text", "on-surface text-brand-on-bg-fill primary-foreground colorPaletteRedForeground1 TEXT_MUTED link-hover
                  btnFGColor base-content text-outline"),
        ("surface", "text-field-background color-background-link layer-accent-01 surface-text-field bg-icon
                     icon-button-bg content-background overlay"),
        ("border", "outline-variant focus focus-ring input-border-focus surface-border divider"),
        ("icon", "icon-on-color color-text-icon-error"),
        ("accent", "primary primary-color accent-teal support-error primary-focus brand-1 brand-2 brand-3 status-201 status-404 status-500"),
        ("", "context iconic shadow-color text-shadow chart-1 green instagram-red neon-1 neon-2 neon-3 neon-4"),
    ]);
}

#[test]
fn a_final_color_is_text_only_beside_its_background() {
    check(
        "#123",
        &[
            ("text", "x-secondary-color x-card-color x-card-color-hover"),
            ("surface", "x-secondary-bg x-card-bg x-body-bg"),
            ("accent", "x-secondary x-primary-color"),
            ("", "x-splitter-color x-menu-hover-color"),
        ],
    );
    check("#123", &[("", "sidebar-color")]);
    check("#123", &[("surface", "color-soft"), ("text", "color-soft-color")]);
}

#[test]
fn ramps_and_their_neighbours_are_primitive() {
    check(
        "#123",
        &[(
            "primitive",
            "k-grijs-50 k-grijs-100 k-grijs-200 c-gray-100 c-gray-200 c-gray-300 c-white
                                   brand-100 brand-200 brand-300 blue-500 palette-ink",
        )],
    );
    let catalog = load(":root { --blue: #00f; --green: #0f0; --link: var(--blue) }");
    assert_eq!(["blue", "green"].map(|id| roles(&catalog, id)), ["primitive", ""]);
    assert_eq!(
        notes(&catalog, DiagnosticKind::NoRole),
        ["no role could be told for green; such colours pass on any colour prop"]
    );
}

#[test]
fn each_step_of_a_radix_ramp_has_its_use() {
    let catalog = load(&format!(
        ":root {{ {} }}",
        (1..=12).map(|step| format!("--iris-{step}: #123;")).collect::<String>()
    ));
    let expected = ["surface+primitive", "border+primitive", "accent+primitive", "text+primitive"];
    assert_eq!(["iris-5", "iris-6", "iris-9", "iris-12"].map(|id| roles(&catalog, id)), expected);
}

#[test]
fn lengths_join_a_scale_by_name() {
    let catalog = check("4px", &[
        ("spacing", "space-100 cardPadding gutter space-text-gap"),
        ("radius", "borderRadius-sm shape-corner-xs radii-2 rounded"),
        ("", "letter-spacing-wide paragraphSpacing border-width blur-radius text-to-visual-100 icon-size-font-sm
              font-size-2 text-lg typescale-body-size line-height-2"),
    ]);
    let mut sizes: Vec<_> = catalog.type_scale().map(|token| &*token.id).collect();
    sizes.sort_unstable();
    assert_eq!(sizes, ["font-size-2", "text-lg", "typescale-body-size"]);
}

#[test]
fn the_callers_map_wins_over_metadata_and_that_over_names() {
    let text = r##"{"text": {"$type": "color", "a": {"$value": "#000"}, "r": {"$type": "dimension", "$value": "1px"},
        "b": {"$value": "#000", "$extensions": {"com.ibm.carbon": {"properties": ["background", "stroke"]}}},
        "c": {"$value": "#000", "$extensions": {"org.primer.figma": {"scopes": ["bgColor"]}}}}}"##;
    let plain = load(text);
    assert_eq!(["text-a", "text-b"].map(|id| roles(&plain, id)), ["text", "surface+border"]);

    let map = [("text-*", Role::Icon.into()), ("text.c", Roles::default()), ("txet-*", Role::Text.into())];
    let mapped = load_with(
        text,
        Options { roles: map.map(|(id, roles)| (id.to_owned(), roles)).into(), ..Options::default() },
    );
    assert_eq!(
        ["text-a", "text-b", "text-c", "text-r"].map(|id| roles(&mapped, id)),
        ["icon", "icon", "", ""]
    );
    assert_eq!(mapped.get("text-b").unwrap().rule, Some(Rule::Option));
    assert_eq!(
        notes(&mapped, DiagnosticKind::Skipped),
        ["the pattern `txet-*` in `roles` applies to no token"]
    );
}

#[test]
fn a_name_may_join_several_slots() {
    let names =
        ["Text and icons/Default", "Icon & Text/Soft", "Text, icons and borders/Off", "Text icon/Error"];
    let mut builder = Catalog::builder();
    builder.extend(names.map(|name| Variable::new(name, "#123")));
    let catalog = builder.build();
    let found: Vec<_> = catalog.tokens().iter().map(|token| roles(&catalog, &token.id)).collect();
    assert_eq!(found, ["text+icon", "text+icon", "text+border+icon", "icon"]);
}

#[test]
fn numbered_colours_of_unrelated_hues_are_no_ramp() {
    let numbered = |stem: &str, colors: &str| {
        let steps = colors.split(' ').zip(1..).map(|(color, step)| format!("--{stem}-{step}: {color};"));
        roles(&load(&format!(":root {{ {} }}", steps.collect::<String>())), &format!("{stem}-2"))
    };
    let hues = "#47b #c54 #9b5 #86a #4ac #f94";
    assert_eq!(numbered("accent", hues), "accent");
    assert_eq!(numbered("avatar", &format!("{hues} {hues}")), "");
    assert_eq!(numbered("accent", "#fefce8 #fef08a #facc15 #ca8a04 #854d0e #422006"), "primitive");
}

#[test]
fn the_lengths_of_single_components_are_no_scale() {
    let has_scale = |names: &str| {
        let lengths = names.split(' ').zip(1..).map(|(name, px)| format!("--{name}: {px}px;"));
        let catalog = load(&format!(":root {{ --ink: red; {} }}", lengths.collect::<String>()));
        catalog.scale(Role::Spacing).chain(catalog.scale(Role::Radius)).chain(catalog.type_scale()).count()
            > 0
    };
    for names in [
        "editor-container-padding",
        "padding sidebar-padding tab-padding switcher-padding",
        "border-radius",
        "button-padding-sm button-padding-md button-padding-lg card-gap-lg",
        "font-size-body sidebar-font-size",
    ] {
        assert!(!has_scale(names), "{names}");
    }
    for names in [
        "space-2",
        "border-radius-md card-radius",
        "radius-card radius-field radius-pill",
        "acme-gap-sm acme-gap-lg",
        "text-lg",
    ] {
        assert!(has_scale(names), "{names}");
    }
    let stated =
        Catalog::from_json(r#"[{"id": "card-padding", "roles": ["spacing"], "value": 16}]"#).unwrap();
    assert_eq!(stated.scale(Role::Spacing).len(), 1);
}
