//! The `theme` option means the same for every format.

use garzone::{Catalog, Document, Result};
use serde_json::json;

use crate::themed;

/// The `gap` that `option` gives in a style sheet, a resolver and a design, where theme n makes it n px.
fn gaps(names: &[&str], option: &str) -> [Result<f64>; 3] {
    let numbered = || names.iter().zip(1..);
    let css: String = numbered()
        .map(|(name, px)| format!("[data-theme={}] {{ --gap: {px}px }}", name.replace(' ', "-")))
        .collect();
    let contexts: Vec<_> =
        numbered().map(|(name, px)| format!(r#""{name}": [{{"gap": {{"$value": "{px}px"}}}}]"#)).collect();
    let resolver =
        format!(r#"{{"resolutionOrder": [{{"name": "Mode", "contexts": {{{}}}}}]}}"#, contexts.join(","));
    let values: Vec<_> = numbered().map(|(name, px)| json!({"value": px, "theme": {"Mode": name}})).collect();
    let pen = json!({
        "version": "2.17", "children": [], "themes": {"Mode": names},
        "variables": {"gap": {"type": "number", "value": values}},
    });
    let mut design = Document::parse(&pen.to_string()).unwrap();
    let catalogs = [
        Catalog::from_sources([("a.css", css.as_str())], themed(option)),
        Catalog::from_sources([("a.json", resolver.as_str())], themed(option)),
        design.set_options(themed(option)).map(|()| design.catalog()),
    ];
    catalogs.map(|catalog| Ok(catalog?.get("gap").unwrap().px.unwrap()))
}

#[test]
fn every_spelling_finds_the_same_theme_in_each_format() {
    let names = ["Light Mode", "Dark Dimmed", "Dark Mode", "High Contrast"];
    for (option, px) in [
        ("dark", 3.0),
        ("Dark Mode", 3.0),
        ("dark-mode", 3.0),
        (" Mode = DARK ,", 3.0),
        ("dimmed", 2.0),
        ("highContrast", 4.0),
        ("light", 1.0),
        ("default", 1.0),
    ] {
        assert_eq!(gaps(&names, option), [Ok(px), Ok(px), Ok(px)], "{option}");
    }
    assert_eq!(gaps(&["☀", "☾"], "☾"), [Ok(2.0), Ok(2.0), Ok(2.0)]);
}

#[test]
fn a_name_that_fits_several_themes_alike_is_an_error_that_lists_them() {
    for result in gaps(&["Light", "Dark Dimmed", "Dark Blue"], "dark") {
        let message = result.unwrap_err().message().to_lowercase();
        assert!(["ambiguous", "dimmed", "blue"].iter().all(|word| message.contains(word)), "{message}");
    }
}

#[test]
fn a_design_takes_one_value_on_each_axis() {
    let axes =
        json!({"Mode": ["Light", "Dark"], "Sidebar": ["Light", "Dark"], "Accent": ["Red", "Dark Blue"]});
    let mut design =
        Document::parse(&json!({"version": "2.17", "children": [], "themes": axes}).to_string()).unwrap();
    let mut chosen = |option| design.set_options(themed(option)).map(|()| json!(design.theme()));
    assert_eq!(chosen("sidebar=dark, blue"), Ok(json!({"Sidebar": "Dark", "Accent": "Dark Blue"})));
    assert!(chosen("light").is_ok());
    assert_eq!(
        chosen("dark").unwrap_err().message(),
        "the theme `dark` is ambiguous: it fits Mode=Dark and Sidebar=Dark; name one of them"
    );
    assert!(chosen("red, blue").unwrap_err().message().contains("Accent=Red and Accent=Dark Blue"));
}

#[test]
fn files_that_share_a_themes_word_all_belong_to_it() {
    let sources = [("theme-dark.css", ":root { --bg: #000 }"), ("text-dark.css", ":root { --ink: #fff }")];
    let catalog = Catalog::from_sources(sources, themed("dark")).unwrap();
    assert_eq!(crate::values(&catalog), ["bg=#000", "ink=#fff"]);
}
