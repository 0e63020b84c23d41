//! Several files, folders, files as people save them, and `garzone.toml`.

use garzone::ErrorKind;
use garzone::tokens::{Catalog, Config, DiagnosticKind, Lengths, Options};

use crate::folder::folder;
use crate::{load, notes, themed, values};

const LIGHT: &str = r##"{"bg": {"$value": "#fff"}, "fg": {"$value": "{ink}"}}"##;
const DARK: &str = r##"{"bg": {"$value": "#000"}}"##;

#[test]
fn a_folder_loads_its_default_theme_or_the_chosen_one() {
    let root = folder(&[
        ("a/light.tokens.json", LIGHT),
        ("b/dark.tokens.json", DARK),
        ("base.CSS", ":root { --ink: #111 }"),
        ("button.css", ".button { --pad: 3px }"),
        ("built.css", ":root { --bg: #fff }"),
        ("node_modules/x/tokens.json", "broken"),
        ("package.json", r#"{"name": "tokens"}"#),
    ]);
    let catalog = Catalog::load([root.path()]).unwrap();
    assert_eq!(values(&catalog), ["bg=#fff", "fg=#111", "ink=#111"]);
    assert!(notes(&catalog, DiagnosticKind::Skipped)[0].ends_with("package.json: holds no tokens"));
    assert_eq!(values(&Catalog::load_with([root.path()], themed("dark")).unwrap())[0], "bg=#000");
}

#[test]
fn a_themes_file_gives_its_tokens_to_that_theme_alone() {
    let root = folder(&[
        ("dark.json", r##"{"card": {"bg": {"$value": "#000"}}, "glow": {"$value": "red"}}"##),
        ("light.json", r##"{"card": {"bg": {"$value": "#fff"}}, "tile": {"$extends": "{card}"}}"##),
    ]);
    assert_eq!(values(&Catalog::load([root.path()]).unwrap()), ["card-bg=#fff", "tile-bg=#fff"]);
    let dark = Catalog::load_with([root.path()], themed("dark")).unwrap();
    assert_eq!(values(&dark), ["card-bg=#000", "glow=red", "tile-bg=#000"]);
}

#[test]
fn of_named_files_the_last_wins_and_says_so() {
    let sources = [("light.json", LIGHT), ("dark.json", DARK)];
    let catalog = Catalog::from_sources(sources, Options::default()).unwrap();
    assert_eq!(values(&catalog), ["bg=#000"]);
    assert_eq!(
        notes(&catalog, DiagnosticKind::Collision),
        ["dark.json: bg: replaces the value in light.json"]
    );
    assert_eq!(values(&Catalog::from_sources(sources, themed("light")).unwrap()), ["bg=#fff"]);
}

#[test]
fn a_resolver_speaks_for_its_folder() {
    let resolver = r#"{"resolutionOrder": [{"sources": [{"$ref": "../other/my%20night.json"}]}]}"#;
    let root = folder(&[
        ("set/x.resolver.json", resolver),
        ("set/stray.json", LIGHT),
        ("other/my night.json", DARK),
    ]);
    assert_eq!(values(&Catalog::load([root.path().join("set")]).unwrap()), ["bg=#000"]);
}

#[test]
fn a_folder_that_tokens_studio_syncs() {
    let themes = r#"[{"name": "Day", "selectedTokenSets": {"mode/a": "enabled"}}, {"name": "Night", "selectedTokenSets": {"mode/b": "enabled"}}]"#;
    let root = folder(&[("$themes.json", themes), ("mode/a.json", LIGHT), ("mode/b.json", DARK)]);
    assert_eq!(values(&Catalog::load([root.path()]).unwrap()), ["bg=#fff"]);
    assert_eq!(values(&Catalog::load_with([root.path()], themed("night")).unwrap()), ["bg=#000"]);
}

#[test]
fn how_a_file_was_saved_makes_no_difference() {
    let json = "{\n\"gap\": {\"$value\": \"8px\"}\n}";
    assert_eq!(load(&format!("\u{feff}{}", json.replace('\n', " // note\r\n"))), load(json));
    let css = ":root {\n  --shadow: 0 1px\n    red;\n  --gap: 8px;\n}";
    assert_eq!(load("\u{feff}/* a */:ROOT{--shadow:0 /* b */ 1px\r\nred;--gap:8px!important}"), load(css));
}

#[test]
fn a_file_that_cannot_be_used_is_an_error_that_names_it() {
    let root = folder(&[("cut.json", "{\n\"a\": {\"$value\" 1"), ("plain.css", "a { color: red }")]);
    let error = |name| Catalog::load([root.path().join(name)]).unwrap_err();
    assert_eq!(error("gone.json").kind(), ErrorKind::Io);
    assert!(error("cut.json").message().contains("cut.json: cannot be read as JSON"));
    assert!(error("cut.json").message().contains("line 2"), "{}", error("cut.json"));
    assert!(error("plain.css").message().starts_with("no tokens were found in "));
}

#[test]
fn the_config_is_found_from_below_and_names_the_token_files() {
    let config =
        "\u{feff}tokens = ['design']\r\nlengths = 'var'\r\nrem = 10\r\n[roles]\r\n'b*' = 'border'\r\n";
    let root = folder(&[("garzone.toml", config), ("design/a.json", DARK), ("src/ui/a.css", "")]);
    let config = Config::discover(root.path().join("src/ui")).unwrap().unwrap();
    assert_eq!((config.options.lengths, config.options.rem), (Lengths::Var, 10.0));
    assert_eq!(crate::roles(&config.catalog().unwrap(), "bg"), "border");
}

#[test]
fn the_config_refuses_a_key_without_showing_it() {
    let error =
        |text| Config::load(folder(&[("garzone.toml", text)]).path().join("garzone.toml")).unwrap_err();
    let keyed = error("strict = true\napi_key = 'sk-secret'");
    assert_eq!(keyed.kind(), ErrorKind::Config);
    assert!(
        keyed.message().contains("line 2: unknown field `api_key`") && !keyed.message().contains("secret"),
        "{keyed}"
    );
    assert!(error("rem = 0").message().contains("`rem` is 0"));
}
