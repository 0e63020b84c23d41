//! Lookups, the builder, the seed catalog and the JSON form.

use garzone::css::color::{parse_rgba, to_hex};
use garzone::tokens::{Catalog, DiagnosticKind, Options, Role, Rule, TokenKind, Unguarded, Variable};

use crate::{load, notes, roles, values};

fn built(variables: impl IntoIterator<Item = Variable>) -> Catalog {
    let mut builder = Catalog::builder();
    builder.extend(variables);
    builder.build()
}

#[test]
fn every_spelling_finds_the_token() {
    let catalog = built([Variable::new("Text/On Brand", "#fff")]);
    let spellings =
        ["Text-On-Brand", "--Text-On-Brand", " VAR( --Text-On-Brand )", "{Text.On.Brand}", "Text/On Brand"];
    for spelling in spellings {
        assert_eq!(catalog.resolve(spelling).map(|token| &*token.id), Some("Text-On-Brand"), "{spelling}");
    }
    for spelling in ["text-on-brand", "var(Text-On-Brand)", "rgb(--Text-On-Brand)", "{}", "", "--"] {
        assert_eq!(catalog.resolve(spelling), None, "{spelling}");
    }
}

#[test]
fn scales_are_sorted_and_forgive_float_noise() {
    let catalog = load(
        ":root { --space-card-gap: 8px; --space-l: 1rem; --space-s: 8px; --space-neg: -4px; --space-fluid: 2vw;
                 --font-size-l: 20px; --font-size-s: .75rem }",
    );
    let ids: Vec<_> = catalog.scale(Role::Spacing).map(|token| &*token.id).collect();
    assert_eq!(ids, ["space-neg", "space-s", "space-card-gap", "space-l"]);
    assert_eq!(catalog.step(Role::Spacing, 8.0009).unwrap().id, "space-s");
    assert_eq!(catalog.step(Role::Spacing, 8.002), None);
    assert_eq!(catalog.step(Role::Radius, 8.0), None);
    assert_eq!(catalog.type_scale().map(|token| token.px.unwrap()).collect::<Vec<_>>(), [12.0, 20.0]);
    assert_eq!(
        catalog.unguarded(),
        [Unguarded::Text, Unguarded::Surface, Unguarded::Border, Unguarded::Radius]
    );
}

#[test]
fn ids_are_css_names_and_unique() {
    let names =
        ["a/b", "a.b", "a-b", "a-b-2", "--x", "🔒/lock", "Цвет / Фон", "色/背景", "!!", "a);color:red"];
    let catalog = built(names.map(|name| Variable::new(name, "#000")));
    let ids: Vec<_> = catalog.tokens().iter().map(|token| &*token.id).collect();
    assert_eq!(
        ids,
        ["a-b-3", "a-b-4", "a-b", "a-b-2", "x", "lock", "Цвет-Фон", "色-背景", "token", "a-color-red"]
    );
    assert_eq!(
        notes(&catalog, DiagnosticKind::Collision)[0],
        "a/b: `a-b` has the id `a-b` already, so this token is `a-b-3`"
    );
    assert_eq!(catalog.resolve("a.b").unwrap().id, "a-b-4");
}

#[test]
fn a_number_is_a_length_by_its_name_or_by_a_hint() {
    let number = |name: &str, value: &str| Variable::new(name, value).kind(TokenKind::Number);
    let catalog = built([
        number("radius/md", "8"),
        number("opacity/overlay", "0.5"),
        number("font-weight/bold", "700"),
        number("line-height/body", "1.5"),
        number("bar", "56").length(),
        Variable::alias("card/gap", "radius/md"),
    ]);
    let kinds: Vec<_> = catalog.tokens().iter().map(|token| (token.kind.as_str(), token.px)).collect();
    let length = |px| ("dimension", Some(px));
    assert_eq!(
        kinds,
        [length(8.0), ("number", None), ("fontWeight", None), ("number", None), length(56.0), length(8.0)]
    );
    assert_eq!(roles(&catalog, "card-gap"), "spacing");
}

#[test]
fn the_seed_has_every_role_and_readable_text() {
    let seed = Catalog::seed();
    assert!(seed.is_seed() && seed.diagnostics().is_empty());
    assert!(Role::ALL.iter().all(|&role| seed.has_role(role) != (role == Role::Primitive)));
    let luminance = |id: &str| {
        let linear = seed.get(id).unwrap().rgba.unwrap().map(|c| ((c + 0.055) / 1.055).powf(2.4));
        0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05
    };
    let accents = seed.with_role(Role::Accent).map(|token| &*token.id);
    for ink in accents.chain(["text-primary", "text-secondary", "text-link"]) {
        assert!(luminance("surface-sunken") / luminance(ink) >= 4.5, "{ink}");
    }
}

#[test]
fn a_hosts_list_needs_only_ids_and_values() {
    let catalog = Catalog::from_json(
        r##"{"options": {"rem": 10, "strict": true}, "tokens": [
            {"id": "--ink", "roles": "text", "value": "#111"},
            {"id": "card-bg", "value": "var(--ink)"},
            {"id": "s2", "name": "Small", "roles": ["spacing"], "value": 8},
            {"id": "s3", "name": "Small", "roles": ["spacing"], "value": 12},
            {"id": "border-soft", "name": "Soft", "value": "#eee"},
            {"name": "Radius/L", "kind": "dimension", "value": "2rem"},
            {"id": "bad", "roles": ["txet"], "value": "#000"},
            {"value": "#000"}]}"##,
    )
    .unwrap();
    assert_eq!(
        values(&catalog),
        ["ink=#111", "card-bg=#111", "s2=8px", "s3=12px", "border-soft=#eee", "Radius-L=2rem"]
    );
    assert_eq!(
        ["ink", "card-bg", "border-soft"].map(|id| roles(&catalog, id)),
        ["text", "surface", "border"]
    );
    assert_eq!(catalog.step(Role::Radius, 20.0).unwrap().id, "Radius-L");
    assert!(catalog.options().strict);
    let broken = notes(&catalog, DiagnosticKind::Broken);
    assert!(broken[0].starts_with("bad: `roles`: unknown variant `txet`"), "{broken:?}");
    assert_eq!(broken[1], "token 8: has neither an `id` nor a `name`");
}

#[test]
fn a_host_with_unreadable_tokens_does_not_pass_for_one_without_any() {
    for blank in
        ["null", "[]", "{}", r#"{"tokens": []}"#, r#"{"tokens": null}"#, r#"{"color": {"$type": "color"}}"#]
    {
        assert!(Catalog::from_json(blank).unwrap().is_empty(), "{blank}");
    }
    for wrong in [
        r##"{"ink": "#111"}"##,
        "7",
        "[1]",
        r#"[{"id": "a"}]"#,
        r#"{"tokens": [], "options": {"strikt": 1}}"#,
    ] {
        assert!(Catalog::from_json(wrong).is_err(), "{wrong}");
    }
}

#[test]
fn a_catalog_round_trips_through_json() {
    let sheet = load(
        r":root { --card: 0 0% 100%; --space-ratio: 2; --space-1\.5: 6px; --x: a b; --tint: color-mix(in srgb, red, blue) }
          @theme { --spacing: .25rem; --color-card: var(--card); --text-hero: 3rem; --font-sans: Inter, sans-serif }",
    );
    for catalog in [Catalog::seed(), sheet] {
        assert_eq!(Catalog::from_json(&serde_json::to_string(&catalog).unwrap()).unwrap(), catalog);
        assert_eq!(catalog.with_options(Options::default()), catalog);
    }
}

#[test]
fn other_options_change_ids_roles_and_px() {
    let catalog = load(r##"{"text": {"$value": "#000"}, "gap": {"$value": "calc(1rem + 2px)"}}"##);
    let roles_option = [("*text".to_owned(), Role::Icon.into())].into();
    let changed = catalog.with_options(Options {
        prefix: Some("--ds-".into()),
        rem: 10.0,
        roles: roles_option,
        ..Options::default()
    });
    assert_eq!(changed.get("ds-gap").unwrap().px, Some(12.0));
    assert_eq!((roles(&changed, "ds-text").as_str(), changed.tokens()[0].rule), ("icon", Some(Rule::Option)));
    assert_ne!(changed, catalog);
    assert_eq!(changed.with_options(Options::default()), catalog);
}

#[test]
fn colours_of_any_space_become_srgb() {
    let hex = |text| parse_rgba(text).map(to_hex);
    for red in
        ["RED", "#F00", "rgb(255 0 0)", "hsl(0, 100%, 50%)", "oklch(62.8% 0.2577 29.23)", "color(srgb 2 0 0)"]
    {
        assert_eq!(hex(red).as_deref(), Some("#ff0000"), "{red}");
    }
    assert_eq!(hex("rgb(0 0 0 / 50%)").as_deref(), Some("#00000080"));
    assert_eq!(["fade", "100", "#12345", "red blue", ""].map(hex), [const { None }; 5]);
}
