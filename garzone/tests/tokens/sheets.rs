//! CSS custom properties, Tailwind 4 and shadcn/ui.

use garzone::check_prop;
use garzone::css::color::to_hex;
use garzone::tokens::{Catalog, DiagnosticKind, Options, Role};

use crate::{load, load_with, notes, roles, themed, values};

#[test]
fn the_value_gives_the_kind() {
    let catalog = load(
        "@layer base{:root{--a:RGB(0,0,0);--b:calc(var(--c)*2);--c:.5REM;--d:1.5;--e:200ms;--f:clamp(1rem,2vw,2rem);
         --font-body:Brown;--font-weight-bold:700;--shadow-sm:0 1px 2px var(--a);--g:var(--gone,var(--also-gone, 3px));
         --h:currentColor;--i:oklch(from var(--a) l c h / 50%);--a-rgb:0,0,0;--j:rgba(var(--a-rgb),.5);--k:url(#a)}}",
    );
    let kinds: Vec<_> = catalog.tokens().iter().map(|token| token.kind.as_str()).collect();
    let expected = "color dimension dimension number other dimension fontFamily fontWeight shadow dimension color color other color other";
    assert_eq!(kinds.join(" "), expected);
    assert_eq!(["b", "f", "g"].map(|id| catalog.get(id).unwrap().px), [Some(16.0), None, Some(3.0)]);
}

#[test]
fn a_later_theme_does_not_override_the_default() {
    for dark in [
        ".dark { --bg: #000 }",
        "[data-theme='dark'] { --bg: #000 }",
        ":root[data-bs-theme=dark] { --bg: #000 }",
        "html.theme-dark, .other { --bg: #000 }",
        ".app--dark { --bg: #000 }",
        ":root { &.dark { --bg: #000 } }",
        "@media (prefers-color-scheme: dark) { :root:not([data-theme=light]) { --bg: #000 } }",
    ] {
        let light =
            ":root { --bg: #fff; --card: var(--bg) } @media (min-width: 40em) { :root { --bg: red } }";
        for text in [format!("{light} {dark}"), format!("{dark} {light}")] {
            assert_eq!(values(&load(&text)), ["bg=#fff", "card=#fff"], "{text}");
            assert_eq!(values(&load_with(&text, themed("dark"))), ["bg=#000", "card=#000"], "{text}");
        }
    }
}

#[test]
fn a_token_of_one_theme_is_in_no_other() {
    for dark in [
        ".dark { --glow: red }",
        "[data-theme=dark] { --bg: #fff; --glow: red }",
        "@media (prefers-color-scheme: dark) { :root { --glow: red } }",
        "@supports (color: oklch(0 0 0)) { .dark { --glow: red } }",
    ] {
        let text = format!("{dark} :root {{ --bg: #fff; --ring: var(--glow, blue) }}");
        let plain = load(&text);
        assert_eq!(values(&plain), ["bg=#fff", "ring=blue"], "{text}");
        assert!(!check_prop("color", "var(--glow)", &plain).is_ok());
        assert_eq!(
            notes(&plain, DiagnosticKind::OtherTheme),
            ["tokens: --glow: is left out, since only the theme `dark` defines it"]
        );
        assert_eq!(load_with(&text, themed("dark")).get("glow").unwrap().value, "red", "{text}");
    }
    let both = "[data-mode=light] { --bg: #fff; --sun: red } [data-mode=dark] { --bg: #000; --moon: tan }";
    assert_eq!(values(&load(both)), ["bg=#fff", "sun=red"]);
    assert_eq!(values(&load_with(both, themed("dark"))), ["bg=#000", "moon=tan"]);
}

#[test]
fn a_theme_without_a_rival_loads() {
    let sources = [("a.css", ":root { --gap: 8px }"), ("b.css", "[data-mode=dark] { --bg: #000 }")];
    assert_eq!(values(&Catalog::from_sources(sources, Options::default()).unwrap()), ["gap=8px", "bg=#000"]);
    let unranked = ":root { --gap: 8px } .theme-night { --bg: #000 } .theme-sea { --bg: #00f; --wave: #0ff }
        .theme-wood { --bg: #0f0; --leaf: #090 }";
    assert_eq!(values(&load(unranked)), ["gap=8px", "bg=#00f", "wave=#0ff"]);
}

#[test]
fn a_near_name_counts_only_where_no_theme_has_the_very_name() {
    let near =
        ":root { --a: 0px; --b: 0px } .theme-dark-dimmed { --a: 1px; --b: 1px } .navbar-dark { --b: 3px }";
    assert_eq!(values(&load_with(near, themed("dark"))), ["a=1px", "b=1px"]);
    let exact = format!("{near} .theme-dark {{ --a: 2px }} .theme-glass.theme-dark {{ --a: 4px }}");
    assert_eq!(values(&load_with(&exact, themed("dark"))), ["a=2px", "b=0px"]);
}

#[test]
fn light_dark_follows_the_theme() {
    let text = ":root { --bg: light-dark(#fff, #000); --tint: color-mix(in srgb, var(--bg) 80%, red) }";
    let colors = |catalog: Catalog| {
        catalog.tokens().iter().map(|token| to_hex(token.rgba.unwrap())).collect::<Vec<_>>()
    };
    assert_eq!(colors(load(text)), ["#ffffff", "#ffcccc"]);
    assert_eq!(colors(load_with(text, themed("dark"))), ["#000000", "#330000"]);
}

#[test]
fn without_a_root_the_plainest_theme_is_the_default() {
    let catalog = load(
        ".ui-theme:where([data-scaling='90%']) { --scaling: 0.9 } .ui-theme:where([data-scaling='100%']) { --scaling: 1 }
         [data-mode=dark] { --bg: #000 } [data-mode=light] { --bg: #fff } .ui-theme { --space-1: calc(4px * var(--scaling)) }",
    );
    assert_eq!(values(&catalog), ["scaling=1", "bg=#fff", "space-1=4px"]);
}

#[test]
fn a_components_own_properties_are_no_tokens() {
    let catalog = load(
        ":root { --gap: 8px } .btn-dark { --btn-gap: 3px } .card .title { --gap: 1px } @keyframes a { to { --x: 1px } }",
    );
    assert_eq!(values(&catalog), ["gap=8px"]);
    assert!(catalog.themes().is_empty());
    assert_eq!(values(&load(":root { --gap: var(--own, 8px) } .card { --own: 3px }")), ["gap=8px"]);
}

#[test]
fn the_stored_name_is_the_one_in_the_sheet() {
    let options = Options { prefix: Some("ds".into()), ..Options::default() };
    let catalog =
        load_with(r":root { --fgColor-On_x: #000; --bg-1\/2: #fff; --edge: var(--bg-1\/2) }", options);
    let references: Vec<_> = catalog.tokens().iter().map(|token| token.reference()).collect();
    assert_eq!(references, ["var(--fgColor-On_x)", r"var(--bg-1\/2)", "var(--edge)"]);
}

const TAILWIND: &str = "@theme default { --color-red-500: oklch(63.7% 0.237 25.331); --color-blue-500: blue; --spacing: 0.25rem;
    --text-xs: 0.75rem; --text-xs--line-height: calc(1 / 0.75); --text-shadow-xs: 0px 1px 1px #0003; --radius-md: 6px }
    @theme default inline reference { --radius: 4px }";

#[test]
fn tailwinds_spacing_is_a_unit() {
    let catalog = load(TAILWIND);
    assert_eq!(catalog.step(Role::Spacing, 4.0).unwrap().reference(), "var(--spacing)");
    assert_eq!(catalog.step(Role::Spacing, 18.0).unwrap().reference(), "calc(var(--spacing) * 4.5)");
    assert_eq!(catalog.step(Role::Spacing, 13.0), None);
    assert_eq!(catalog.type_scale().map(|token| &*token.id).collect::<Vec<_>>(), ["text-xs"]);
    assert_eq!(catalog.get("radius"), None);
    assert!(garzone::compose_token_context_message(&catalog).content.contains(": 2 to 384 in steps of 2\n"));
    assert_eq!(load(":root { --spacing: 4px }").tokens().len(), 1);
}

#[test]
fn a_projects_theme_overrides_and_resets_tailwinds() {
    let own = "@import 'tailwindcss'; @theme { --color-*: initial; --color-ink: #111; --spacing: 5px; --radius-md: initial }";
    let catalog =
        Catalog::from_sources([("theme.css", TAILWIND), ("app.css", own)], Options::default()).unwrap();
    assert_eq!(
        ["color-red-500", "radius-md", "color-ink", "text-xs"].map(|id| catalog.get(id).is_some()),
        [false, false, true, true]
    );
    assert_eq!(catalog.get("spacing-2").unwrap().px, Some(10.0));
}

#[test]
fn shadcn() {
    let catalog = load(
        "@theme inline { --color-card: var(--card); --radius-sm: calc(var(--radius) - 4px); --font-sans: var(--font-sans) }
         :root { --radius: 0.625rem; --background: oklch(1 0 0); --foreground: #111; --card: #fff; --card-foreground: #111;
                 --primary: #111; --primary-foreground: #fff; --muted: #eee; --muted-foreground: #777; --accent: #eee;
                 --accent-foreground: #111; --destructive: red; --input: #ddd; --ring: #999; --chart-1: red }
         .dark { --background: #000 }",
    );
    let ids =
        ["card", "card-foreground", "primary", "muted", "accent", "destructive", "input", "ring", "chart-1"];
    let expected = ["surface", "text", "accent", "surface", "surface", "accent", "border", "border", ""];
    assert_eq!(ids.map(|id| roles(&catalog, id)), expected);
    assert_eq!(catalog.resolve("var(--color-card)").unwrap().reference(), "var(--card)");
    assert_eq!(catalog.scale(Role::Radius).map(|token| token.px.unwrap()).collect::<Vec<_>>(), [6.0, 10.0]);
    assert!(notes(&catalog, DiagnosticKind::Broken).is_empty());
}

#[test]
fn bare_channels_are_stored_inside_their_function() {
    let catalog =
        load(":root { --background: 0 0% 100%; --card: var(--background); --foreground: 17 24 39 }");
    assert_eq!(
        values(&catalog),
        ["background=hsl(0 0% 100%)", "card=hsl(0 0% 100%)", "foreground=rgb(17 24 39)"]
    );
    for spelling in ["card", "var(--card)", "hsl(var(--card))"] {
        let verdict = serde_json::to_value(check_prop("backgroundColor", spelling, &catalog)).unwrap();
        assert_eq!(verdict["value"], "hsl(var(--card))", "{spelling}");
    }
}

#[test]
fn tailwinds_prefix_is_part_of_each_theme_variable() {
    let theme = "@theme { --color-ink: #111; --spacing: 4px } :root { --bg-page: var(--tw-color-ink) }";
    let catalog = load(&format!("@import 'tailwindcss' prefix(tw); {theme}"));
    let references = ["color-ink", "bg-page", "spacing-2"]
        .map(|id| catalog.named(&format!("--{id}")).unwrap().reference());
    assert_eq!(references, ["var(--tw-color-ink)", "var(--bg-page)", "calc(var(--tw-spacing) * 2)"]);
    assert!(load(&format!("/* @import 'tailwindcss' prefix(tw); */ {theme}")).get("color-ink").is_some());
}

#[test]
fn the_class_that_themes_override_holds_the_default_values() {
    let base = "--ink: #111; --link: #00c; --bg: #fff; --line: #ddd; --radius: 6px";
    for theme in [".app.theme--dark", ".app.dark", ".app[data-theme=dark]", ".dark .app", ".theme-dark"] {
        let rules = [format!(".app {{ {base} }}"), format!("{theme} {{ --ink: #eee; --bg: #111 }}")];
        for text in [rules.join(""), format!(":root {{ --ink: #111 }} {} {}", rules[1], rules[0])] {
            let (light, dark) = (load(&text), load_with(&text, themed("dark")));
            assert_eq!((light.tokens().len(), dark.tokens().len()), (5, 5), "{text}");
            assert_eq!(
                [light, dark].map(|one| one.get("bg").unwrap().value.clone()),
                ["#fff", "#111"],
                "{text}"
            );
        }
    }
    for text in [
        "#app { --bg: #fff; --gap: 8px } @media (prefers-color-scheme: dark) { #app { --bg: #111 } }",
        ".app { --bg: #fff; --gap: 8px; &.theme--dark { --bg: #111 } }",
    ] {
        assert_eq!(values(&load(text)), ["bg=#fff", "gap=8px"], "{text}");
        assert_eq!(values(&load_with(text, themed("dark"))), ["bg=#111", "gap=8px"], "{text}");
    }
}

#[test]
fn a_large_theme_beside_the_light_one_is_not_the_default() {
    let text = "body:not(.pink) { --gap: 8px } .light { --bg: #fff } .dark { --bg: #000 }
        .pink { --bg: #f08; --link: #000; --line: #000 }";
    assert_eq!(load(text).get("bg").unwrap().value, "#fff");
}

#[test]
fn tailwinds_functions_give_what_it_compiles_them_to() {
    let catalog = load(
        "@theme { --spacing: 0.25rem; --color-ink: #112233; --color-line: --alpha(var(--color-ink) / 20%);
         --radius-card: --spacing(3); --color-soft: --theme(--color-ink / 50%); --shadow-sm: 0 0 --spacing(1) red }",
    );
    let hex = |id| to_hex(catalog.get(id).unwrap().rgba.unwrap());
    assert_eq!([hex("color-line"), hex("color-soft")], ["#11223333", "#11223380"]);
    assert_eq!(catalog.tailwind("radius", "card").unwrap().px, Some(12.0));
    assert_eq!(["1", "1.5"].map(|key| catalog.tailwind("spacing", key).unwrap().px), [Some(4.0), Some(6.0)]);
}

#[test]
fn a_property_that_one_of_many_classes_sets_is_a_token() {
    let classes = ".red { --accent: red } .blue { --accent: blue } .teal { --accent: teal }";
    assert_eq!(values(&load(&format!(":root {{ --bg: #fff }} {classes}"))), ["bg=#fff", "accent=red"]);
    let themed = load(&format!(":root {{ --bg: #fff }} .dark {{ --bg: #000; --accent: pink }} {classes}"));
    assert!(themed.get("accent").is_some() && notes(&themed, DiagnosticKind::OtherTheme).is_empty());
    let variants = format!(":root {{ --bg: #fff }} .button {{ color: var(--accent) }} {classes}");
    assert_eq!(values(&load(&variants)), ["bg=#fff"]);
}

#[test]
fn a_registered_property_has_its_initial_value_unless_the_root_sets_one() {
    let registered =
        |name| format!("@property --{name} {{ syntax: '<color>'; inherits: true; initial-value: red }}");
    let text = ["a", "b", "tw-c"].map(registered).concat() + ":root { --b: blue }";
    assert_eq!(values(&load(&text)), ["a=red", "b=blue"]);
}

#[test]
fn a_scale_may_be_wholly_relative() {
    let catalog = load(":root { --space-s: 0.5em; --space-l: clamp(1rem, 2vw, 2rem) }");
    let stored =
        |value| check_prop("gap", value, &catalog).value().map(|value| value.as_str().unwrap().to_owned());
    assert_eq!(["13px", "0.7em"].map(stored), [None, None]);
    assert_eq!([".5em", "space-l"].map(|value| stored(value).unwrap()), [".5em", "var(--space-l)"]);
    assert_eq!(
        check_prop("gap", "13px", &catalog).clarification().unwrap().candidates,
        ["space-s", "space-l"]
    );
    assert!(garzone::compose_token_context_message(&catalog).content.contains("space-s, space-l"));
    let catalog = load(":root { --space-1: .25em; --space-2: .5em; --space-3: 1em; --space-4: 2em }");
    assert_eq!(check_prop("gap", "1.8em", &catalog).clarification().unwrap().candidates[0], "space-4");
}
