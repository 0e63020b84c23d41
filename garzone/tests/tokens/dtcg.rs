//! DTCG trees and resolvers, and Style Dictionary 3.

use garzone::tokens::{Catalog, DiagnosticKind, Options, TokenKind, Unitless};

use crate::{load, load_with, notes, roles, themed, values};

#[test]
fn values_of_every_type_become_css() {
    let catalog = load(
        r##"{"c": {"$type": "color",
            "a": {"$value": {"colorSpace": "srgb", "components": [1, 0.5, 0], "alpha": 0.5}},
            "b": {"$value": {"colorSpace": "hsl", "components": ["none", 0, 100]}},
            "c": {"$value": {"colorSpace": "display-p3", "components": [1, 0, 0], "hex": "#ff0000"}},
            "d": {"$value": "{c.b}", "alpha": 0.25}},
          "d": {"$type": "dimension", "$value": {"value": 1.5, "unit": "rem"}},
          "f": {"$type": "fontFamily", "$value": ["Brown", "serif"]},
          "s": {"$type": "shadow", "$value": [{"color": "{c.a}", "offsetX": 0, "offsetY": 2, "blur": "{d}", "inset": true}]},
          "t": {"$type": "typography", "$value": {"fontFamily": "{f}", "fontSize": "{d}", "fontWeight": 700, "lineHeight": 1.2}},
          "e": {"$type": "cubicBezier", "$value": [0, 0, 0.5, 1]},
          "m": {"$type": "duration", "$value": {"value": 200, "unit": "ms"}}}"##,
    );
    let expected = [
        "c-a=rgba(255, 128, 0, 0.5)",
        "c-b=hsl(none 0% 100%)",
        "c-c=color(display-p3 1 0 0)",
        "c-d=rgba(255, 255, 255, 0.25)",
        "d=1.5rem",
        "f=Brown, serif",
        "s=inset 0 2px 1.5rem 0 rgba(255, 128, 0, 0.5)",
        "t=700 1.5rem/1.2 Brown, serif",
        "e=cubic-bezier(0, 0, 0.5, 1)",
        "m=200ms",
    ];
    assert_eq!(values(&catalog), expected);
    assert!(catalog.tokens()[..4].iter().all(|token| token.rgba.is_some()));
    assert_eq!(catalog.get("d").unwrap().px, Some(24.0));
}

#[test]
fn references_roots_and_inheritance() {
    let catalog = load(
        r##"{"old": {"$deprecated": "use new", "$type": "color", "$root": {"$value": "#111"},
                     "kept": {"$value": {"colorSpace": "srgb", "components": [0, 0.2, 1]}, "$deprecated": false}},
          "a": {"$value": "{old.$root}", "$description": "Ink"},
          "b": {"$ref": "#/old/kept"},
          "c": {"$value": {"$ref": "#/old/kept/$value"}},
          "d": {"$value": {"colorSpace": "srgb", "components": [{"$ref": "#/old/kept/$value/components/2"}, 0, 0]}},
          "value": {"value": {"$value": "1px"}}}"##,
    );
    assert_eq!(
        values(&catalog),
        ["old=#111", "old-kept=#0033ff", "a=#111", "b=#0033ff", "c=#0033ff", "d=#ff0000", "value-value=1px"]
    );
    assert_eq!(
        catalog.tokens().iter().map(|token| token.deprecated).collect::<Vec<_>>()[..3],
        [true, false, false]
    );
    assert_eq!(
        (catalog.tokens()[2].kind, catalog.tokens()[2].description.as_deref()),
        (TokenKind::Color, Some("Ink"))
    );
}

#[test]
fn groups_extend_groups() {
    let catalog = load(
        r##"{"c": {"$extends": {"$ref": "#/b"}},
             "b": {"$extends": "{a}", "y": {"$value": "3px"}},
             "a": {"x": {"$value": "1px"}, "y": {"$value": "2px"}, "in": {"$extends": "{a}"}},
             "p": {"$extends": "{q}"}, "q": {"$extends": "{p}"}, "z": {"$extends": "{nowhere}"}}"##,
    );
    let mut found = values(&catalog);
    found.sort();
    assert_eq!(found, ["a-x=1px", "a-y=2px", "b-x=1px", "b-y=3px", "c-x=1px", "c-y=3px"]);
    let groups: Vec<_> = catalog.diagnostics().iter().filter_map(|note| note.token.as_deref()).collect();
    assert_eq!(groups, ["a.in", "p", "q", "z"]);
}

#[test]
fn a_broken_token_is_named_and_the_rest_load() {
    let catalog = load(
        r##"{"ok": {"$value": "#000"}, "a": {"$value": "{b}"}, "b": {"$value": "{a}"}, "c": {"$value": "{a}"},
             "d": {"$value": "{gone}"}, "e": {"$type": "color", "$value": "#ggg"}, "f": {"$value": null},
             "g": {"$type": "dimension", "$value": "wide"}, "h": {"$type": "color", "$valu": "#000"},
             "i": {"$value": "{e}"}, "j": {"$value": {"colorSpace": "srgb", "components": [255, 0, 0]}}}"##,
    );
    assert_eq!(values(&catalog), ["ok=#000"]);
    let expected = [
        "tokens: a: is in a cycle of aliases: a → b → a",
        "tokens: b: is in a cycle of aliases: a → b → a",
        "tokens: c: refers to `a`, which is broken",
        "tokens: d: refers to `gone`, which is not defined",
        "tokens: e: `#ggg` is not a colour",
        "tokens: f: has no value",
        "tokens: g: `wide` is not a length",
        "tokens: h: has a `$type` but no `$value`",
        "tokens: i: refers to `e`, which is broken",
        "tokens: j: has a channel outside 0 to 1",
    ];
    assert_eq!(notes(&catalog, DiagnosticKind::Broken), expected);
}

#[test]
fn json5_and_themes_inside_a_token() {
    let text = "{ // Comments, bare keys and trailing commas.
        a: {$value: {default: '#111', dark: '#eee'}},
        b: {$value: '#222', $extensions: {'org.primer.overrides': {'dark-dimmed': '#999', dark: {$value: '#ddd'}}}},
        c: {$value: '#333', $extensions: {mode: {'dark-dimmed': '#999'}}},
    }";
    assert_eq!(values(&load(text)), ["a=#111", "b=#222", "c=#333"]);
    assert_eq!(values(&load_with(text, themed("Dark"))), ["a=#eee", "b=#ddd", "c=#333"]);
}

const RESOLVER: &str = r##"{"version": "2025.10",
    "sets": {"base": {"sources": [{"$ref": "../base.json"}, {"bg": {"$value": "{paper}"}}]}},
    "modifiers": {"theme": {"default": "day", "contexts": {"night": [{"$ref": "./themes.json#/night"}], "day": []}}},
    "resolutionOrder": [{"$ref": "#/sets/base"}, {"$ref": "#/modifiers/theme"},
        {"type": "modifier", "name": "density", "contexts": {"roomy": [], "tight": [{"gap": {"$value": "2px"}}]}}]}"##;

fn resolved(options: Options) -> garzone::Result<Catalog> {
    let base = ("base.json", r##"{"paper": {"$value": "#fff"}, "gap": {"$value": "8px"}}"##);
    let themes = ("app/themes.json", r##"{"night": {"paper": {"$value": "#000"}}}"##);
    Catalog::from_sources([("app/resolver.json", RESOLVER), base, themes], options)
}

#[test]
fn a_resolver_merges_before_aliases_are_resolved() {
    let catalog = resolved(Options::default()).unwrap();
    assert_eq!(values(&catalog), ["paper=#fff", "gap=8px", "bg=#fff"]);
    assert_eq!(catalog.themes(), ["day", "night", "roomy", "tight"]);
    assert_eq!(
        values(&resolved(themed("night, density=tight")).unwrap()),
        ["paper=#000", "gap=2px", "bg=#000"]
    );
    let error = resolved(themed("dusk")).unwrap_err();
    assert_eq!(error.message(), "the token files have no theme `dusk`; they have day, night, roomy, tight");
}

#[test]
fn a_pointer_reaches_into_another_file() {
    let palette = ("a.json", r#"{"ink": {"$value": {"colorSpace": "srgb", "components": [0, 0, 1]}}}"#);
    let tint = r##"{"tint": {"$value": {"colorSpace": "srgb", "components": {"$ref": "#/ink/$value/components"}, "alpha": 0.4}}}"##;
    let resolver =
        ("r.json", r#"{"resolutionOrder": [{"sources": [{"$ref": "a.json"}, {"$ref": "b.json"}]}]}"#);
    for sources in [vec![palette, ("b.json", tint)], vec![resolver, palette, ("b.json", tint)]] {
        let catalog = Catalog::from_sources(sources, Options::default()).unwrap();
        assert_eq!(values(&catalog), ["ink=#0000ff", "tint=rgba(0, 0, 255, 0.4)"]);
    }
}

#[test]
fn a_resolver_fetches_nothing_and_a_hosts_reads_no_file() {
    let naming = |file: &str| format!(r#"{{"resolutionOrder": [{{"sources": [{{"$ref": "{file}"}}]}}]}}"#);
    let message = |file| Catalog::from_json(&naming(file)).unwrap_err().to_string();
    assert!(message("https://tokens.invalid/a.json").contains("nothing is fetched"));
    assert_eq!(message("Cargo.toml"), "Cargo.toml: is not among the sources");
}

#[test]
fn style_dictionary_3() {
    let text = r##"{"color": {"base": {"red": {"value": "#f00", "comment": "Fire", "attributes": {"x": {"value": 1}}}},
                              "font": {"value": "{color.base.red.value}", "muted": {"value": "#777"}}},
                    "size": {"padding": {"small": {"value": 0.5}}, "font": {"large": {"value": "2"}}}}"##;
    let catalog = load_with(text, Options { unitless: Unitless::Rem, ..Options::default() });
    let expected = [
        "color-base-red=#f00",
        "color-font=#f00",
        "color-font-muted=#777",
        "size-padding-small=0.5rem",
        "size-font-large=2rem",
    ];
    assert_eq!(values(&catalog), expected);
    assert_eq!(["color-base-red", "color-font"].map(|id| roles(&catalog, id)), ["primitive", "text"]);
    assert_eq!(catalog.type_step(32.0).unwrap().id, "size-font-large");
    assert_eq!(load(text).get("size-padding-small").unwrap().px, Some(0.5));
}

#[test]
fn a_prefix_or_a_name_map_gives_the_css_name() {
    let names = [("color.text".to_owned(), "--ds-text".to_owned())].into();
    let text = r##"{"color": {"text": {"$value": "#000"}, "bg": {"$value": "{color.text}"}}, "x": {"gap": {"$value": "1px"}}}"##;
    let catalog = load_with(text, Options { prefix: Some("x".into()), names, ..Options::default() });
    assert_eq!(values(&catalog), ["ds-text=#000", "x-color-bg=#000", "x-gap=1px"]);
    assert_eq!(catalog.resolve("{color.bg}").unwrap().reference(), "var(--x-color-bg)");
}
