//! What Figma, Tokens Studio, Penpot and DTCG files mean beyond their plain values.

use garzone::check_prop;
use garzone::css::color::to_hex;
use garzone::tokens::{Catalog, Options, TokenKind};
use serde_json::{Value, json};

use crate::{load, load_with, themed, values};

fn studio(tokens: Value) -> Catalog {
    load(&json!({"global": tokens, "$themes": []}).to_string())
}

#[test]
fn figmas_numbers_are_px_or_per_cent_by_their_use() {
    let number = |name: &str, value: Value, scope: &str| json!({"id": name, "name": name, "resolvedType": "FLOAT", "valuesByMode": {"m": value}, "scopes": [scope]});
    let variables = [
        number("body", json!(24), "LINE_HEIGHT"),
        number("ratio", json!(1.5), "LINE_HEIGHT"),
        number("off", json!(40), "OPACITY"),
        number("faint", json!({"type": "VARIABLE_ALIAS", "id": "off"}), "OPACITY"),
        number("opacity/half", json!(50), "ALL_SCOPES"),
        number("wide", json!(0.5), "LETTER_SPACING"),
    ];
    let catalog = load(&json!({"variableCollections": [], "variables": variables}).to_string());
    assert_eq!(
        values(&catalog),
        ["body=24px", "ratio=1.5", "off=0.4", "faint=0.4", "opacity-half=0.5", "wide=0.5px"]
    );
}

#[test]
fn figma_composes_a_colour_with_an_opacity() {
    let alias = |id: &str| json!({"type": "VARIABLE_ALIAS", "id": id});
    let variable = |name: &str, kind: &str, value: Value| json!({"id": name, "name": name, "resolvedType": kind, "valuesByMode": {"m": value}, "scopes": ["ALL_SCOPES"]});
    let variables = [
        variable("brand/ink", "COLOR", json!({"r": 1, "g": 0, "b": 0, "a": 1})),
        variable("alpha/half", "FLOAT", json!(50)),
        variable("a", "COLOR", json!({"color": alias("brand/ink"), "opacity": 20})),
        variable("b", "COLOR", json!({"color": alias("brand/ink"), "opacity": alias("alpha/half")})),
        variable("c", "COLOR", json!({"color": {"r": 0, "g": 0, "b": 1}, "opacity": alias("alpha/half")})),
    ];
    let catalog = load(&json!({"variableCollections": [], "variables": variables}).to_string());
    assert_eq!(
        values(&catalog)[2..],
        ["a=rgba(255, 0, 0, 0.2)", "b=rgba(255, 0, 0, 0.5)", "c=rgba(0, 0, 255, 0.5)"]
    );
}

#[test]
fn studios_and_penpots_type_becomes_css() {
    let typography = |value: Value| json!({"type": "typography", "value": value});
    let catalog = studio(json!({
        "line": {"type": "lineHeights", "value": "24"},
        "ratio": {"type": "lineHeights", "value": "1.5"},
        "tight": {"type": "letterSpacing", "value": "-2%"},
        "strong": {"type": "fontWeights", "value": "Halbfett"},
        "a": typography(json!({"fontSize": "16", "lineHeight": "24", "fontWeight": "Medium", "fontFamily": "Source Sans 3"})),
        "b": typography(json!({"fontSize": "16", "lineHeight": "AUTO", "fontFamily": "Inter"})),
        "c": typography(json!({"fontSizes": "16", "lineHeights": "{line}", "fontWeights": "{strong}", "fontFamilies": ["Inter", "serif"]})),
    }));
    assert_eq!(
        values(&catalog),
        [
            "a=500 16px/24px \"Source Sans 3\"",
            "b=16px/normal Inter",
            "c=600 16px/24px Inter, serif",
            "line=24px",
            "ratio=1.5",
            "strong=600",
            "tight=-0.02em",
        ]
    );
}

#[test]
fn an_extended_collection_counts_only_when_it_is_named() {
    let modes = |own: &str, parent: &str| {
        ["Light", "Dark"].map(|name| json!({"name": name, "modeId": format!("{own}{name}"), "parentModeId": format!("{parent}{name}")}))
    };
    let text = json!({
        "variableCollections": [
            {"id": "c", "name": "Dusk", "modes": modes("c", "b"), "defaultModeId": "cLight",
             "parentVariableCollectionId": "b", "variableOverrides": {"v": {"cDark": "gold"}}},
            {"id": "a", "name": "Base", "modes": modes("a", ""), "defaultModeId": "aLight"},
            {"id": "b", "name": "Sunset", "modes": modes("b", "a"), "defaultModeId": "bLight",
             "parentVariableCollectionId": "a", "variableOverrides": {"v": {"bLight": "red"}}},
        ],
        "variables": [{"id": "v", "name": "link", "variableCollectionId": "a", "valuesByMode": {"aLight": "blue", "aDark": "cyan"}}],
    });
    for (theme, expected) in [
        ("light", "blue"),
        ("dark", "cyan"),
        ("Sunset", "red"),
        ("Sunset=Dark", "cyan"),
        ("Dusk=Light", "red"),
        ("Dusk, dark", "gold"),
    ] {
        assert_eq!(load_with(&text.to_string(), themed(theme)).tokens()[0].value, expected, "{theme}");
    }
}

/// The expected colours are those of `@tokens-studio/sd-transforms`.
#[test]
fn studios_modifiers_work_in_their_space() {
    for (kind, expected) in [
        ("darken", "#344e74 #344e74 #364d71 #344e74"),
        ("lighten", "#809ac0 #7c99c4 #8298c0 #819ac0"),
        ("mix", "#6e7485 #7645ad #9466a6 #707488"),
    ] {
        let found = ["srgb", "hsl", "lch", "p3"].map(|space| {
            let modify = json!({"type": kind, "value": "{step} * 3", "space": space, "color": "#c1803a"});
            let catalog = studio(json!({
                "step": {"type": "other", "value": "0.1"},
                "a": {"type": "color", "value": "#4a6fa5", "$extensions": {"studio.tokens": {"modify": modify}}},
            }));
            to_hex(catalog.get("a").unwrap().rgba.unwrap())
        });
        assert_eq!(found.join(" "), expected, "{kind}");
    }
}

#[test]
fn studios_values_of_several_parts_become_css() {
    let catalog = studio(json!({
        "ink": {"type": "color", "value": "#112233"},
        "s": {"type": "spacing", "value": "8"},
        "m": {"type": "spacing", "value": "16"},
        "button": {"type": "spacing", "value": "{s} {s} * 2"},
        "odd": {"type": "spacing", "value": "0 13"},
        "card": {"type": "boxShadow", "value": {"x": 0, "y": "{s}", "blur": "{s} * 2", "color": "rgba({ink}, 0.2)"}},
        "line": {"type": "border", "value": {"width": 1, "color": "rgba({ink}, 50%)"}},
        "rule": {"type": "border", "value": {"width": "{s} / 4", "style": "dashed", "color": "{ink}"}},
        "strong": {"type": "fontWeights", "value": "Semi Bold"},
        "plain": {"type": "fontWeight", "value": "regular"},
        "heavy": {"type": "fontWeights", "value": "200 * 2 + 100"},
        "faint": {"type": "opacity", "value": "10% * 2 + 0"},
        "wide": {"type": "sizing", "value": "50% + {s}"},
        "face": {"type": "fontFamilies", "value": "Source Sans 3, Open Sans"},
    }));
    for (id, expected) in [
        ("button", "8px 16px"),
        ("odd", "0 13px"),
        ("card", "0 8px 16px 0 rgba(17, 34, 51, 0.2)"),
        ("line", "1px solid rgba(17, 34, 51, 0.5)"),
        ("rule", "2px dashed #112233"),
        ("strong", "600"),
        ("plain", "400"),
        ("heavy", "500"),
        ("faint", "20%"),
        ("wide", "calc(50% + 8px)"),
        ("face", "\"Source Sans 3\", Open Sans"),
    ] {
        assert_eq!(catalog.get(id).unwrap().value, expected);
    }
    let stored =
        |key, value| check_prop(key, value, &catalog).value().map(|value| value.as_str().unwrap().to_owned());
    assert_eq!(stored("padding", "button").unwrap(), "8px 16px");
    assert_eq!(stored("padding", "odd").unwrap(), "var(--odd)");
    assert_eq!(stored("paddingTop", "button"), None);
}

#[test]
fn penpots_active_sets_and_themes_are_the_default() {
    let set = |color: &str| json!({"text": {"$type": "color", "$value": color}});
    let theme = |name: &str| json!({"name": name, "group": "Mode", "selectedTokenSets": {name: "enabled"}});
    for (themes, metadata) in [
        (json!([]), json!({"activeSets": ["Base"]})),
        (json!([theme("Trial"), theme("Base")]), json!({"activeSets": ["Base"]})),
        (json!([theme("Trial"), theme("Base")]), json!({"activeThemes": ["Mode/Base"]})),
    ] {
        let text =
            json!({"Base": set("black"), "Trial": set("pink"), "$themes": themes, "$metadata": metadata})
                .to_string();
        assert_eq!(values(&load(&text)), ["text=black"], "{text}");
        assert_eq!(values(&load_with(&text, themed("Trial"))), ["text=pink"], "{text}");
    }
}

#[test]
fn a_group_extends_another_by_ref_too_and_takes_its_type() {
    let catalog = load(
        r##"{"calm": {"$type": "fontWeight", "plain": {"$value": 400}}, "same": {"$ref": "#/calm"},
             "loud": {"$ref": "#/same", "heavy": {"$value": 800}}, "one": {"$ref": "#/calm/plain"}}"##,
    );
    for id in ["same-plain", "loud-plain", "loud-heavy", "one"] {
        assert_eq!(catalog.get(id).map(|token| token.kind), Some(TokenKind::FontWeight), "{id}");
    }
}

#[test]
fn a_resolver_overrides_beside_a_ref_and_follows_it_into_other_files() {
    let files = [
        (
            "a.resolver.json",
            r#"{"resolutionOrder": [{"$ref": "lib/all.json#/modifiers/theme", "default": "dark"}]}"#,
        ),
        (
            "lib/all.json",
            r##"{"sets": {"night": {"sources": [{"$ref": "night.json", "gap": {"$value": "2px"}}]}}, "modifiers": {"theme":
                {"default": "light", "contexts": {"light": [{"bg": {"$value": "white"}}], "dark": [{"$ref": "#/sets/night"}]}}}}"##,
        ),
        ("lib/night.json", r#"{"bg": {"$value": "black"}, "gap": {"$value": "1px"}}"#),
    ];
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("lib")).unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    let read = |options: Options| values(&Catalog::load_with([folder.path()], options).unwrap());
    assert_eq!(read(Options::default()), ["bg=black", "gap=2px"]);
    assert_eq!(read(themed("theme=light")), ["bg=white"]);
}
