//! A .pen file's variables and themes.

use garzone::document::Theme;
use garzone::tokens::{Lengths, Options, Variable};
use garzone::{Catalog, Session};

use super::*;

fn set_prop(document: &mut Document, id: &str, props: Value) {
    let mut session = Session::open(document).unwrap();
    let result = session.call("setProp", &json!({"nodeIds": [id], "props": props}).to_string()).unwrap();
    assert_eq!(result.status, garzone::CallStatus::Ok, "{}", result.content);
    session.commit("Style").unwrap();
}

fn catalog(variables: &[(&str, &str)]) -> Catalog {
    let mut builder = Catalog::builder();
    builder.extend(variables.iter().map(|&(name, value)| Variable::new(name, value)));
    builder.build()
}

#[test]
fn variables_are_bound_and_not_flattened() {
    let mut document = Document::parse(EXAMPLE).unwrap();
    assert_eq!(document.catalog().options().lengths, Lengths::Var);
    set_prop(
        &mut document,
        "pro-card",
        json!({"padding": "32px 16px", "border": "2px solid accent-primary"}),
    );
    let card = saved(&document, "/children/0/children/1");
    assert_eq!(
        json!([card["padding"], card["stroke"], card["strokeWidth"]]),
        json!([["$space-32", "$space-16"], "$accent-primary", 2])
    );
}

#[test]
fn a_file_without_variables_keeps_the_whole_seed_as_it_gains_some() {
    let text = r##"{"version":"2.11","children":[{"type":"frame","id":"n","fill":"#123456"}]}"##;
    let mut document = Document::parse(text).unwrap();
    set_prop(&mut document, "n", json!({"backgroundColor": "surface-raised", "gap": 8}));
    assert_eq!(
        document.to_text(),
        r##"{"version":"2.11","children":[{"type":"frame","id":"n","gap":8,"fill":"$surface-raised"}],"variables":{"surface-raised":{"type":"color","value":"#FFFFFF"}}}"##
    );
    assert!(document.list_tokens().unwrap().is_none());
    set_prop(&mut document, "n", json!({"backgroundColor": "surface-sunken"}));
    assert_eq!(prop(&document, "n", "backgroundColor").unwrap(), "var(--surface-sunken)");
    document.undo();
    document.undo();
    assert_eq!(document.to_text(), text);
    document.redo();
    assert_eq!(prop(&document, "n", "backgroundColor").unwrap(), "var(--surface-raised)");
}

#[test]
fn a_file_without_colours_borrows_those_of_the_seed() {
    let text =
        r#"{"version": "2.17", "children": [], "variables": {"gap-sm": {"type": "number", "value": 6}}}"#;
    let catalog = Document::parse(text).unwrap().catalog();
    assert!(
        catalog.get("gap-sm").is_some()
            && catalog.get("text-primary").is_some()
            && catalog.get("space-8").is_none()
    );
}

#[test]
fn a_token_from_elsewhere_is_added_but_never_over_another_value() {
    let mut document = pen("2.17", json!([{"id": "n", "type": "frame"}]));
    document.set_tokens(catalog(&[
        ("border", "#000"),
        ("bg", "white"),
        ("surface.soft", "rgb(1 2 3 / 50%)"),
    ]));
    assert!(refusal(&mut document, set("n", "borderColor", "var(--border)")).contains("another value"));
    let variables = saved(&document, "/variables");
    set_prop(&mut document, "n", json!({"backgroundColor": "bg"}));
    assert_eq!(
        (saved(&document, "/children/0/fill"), saved(&document, "/variables")),
        (json!("$--bg"), variables)
    );
    set_prop(&mut document, "n", json!({"backgroundColor": "surface-soft"}));
    assert_eq!(saved(&document, "/variables/surface-soft"), json!({"type": "color", "value": "#01020380"}));
}

#[test]
fn the_last_value_whose_theme_holds_wins() {
    let value = |color: &str, theme: Value| json!({"value": color, "theme": theme});
    let file = json!({
        "version": "2.17", "themes": {"Mode": ["Light", "Dark"], "Contrast": ["Normal", "High"]},
        "variables": {
            "ink": {"type": "color", "value": [value("#111111", json!({"Mode": "Light"})), value("#eeeeee", json!({"Mode": "Dark"})),
                                               value("#ffffff", json!({"Mode": "Dark", "Contrast": "High"}))]},
            "text": {"type": "color", "value": "$ink"}},
        "children": [{"id": "dark", "type": "frame", "theme": {"Mode": "Dark"},
                      "children": [{"id": "stark", "type": "text", "theme": {"Contrast": "High"}}]}],
    });
    let mut document = Document::parse(&file.to_string()).unwrap();
    let text = |catalog: Catalog| catalog.get("text").unwrap().value.clone();
    assert_eq!(document.themes().len(), 2);
    assert_eq!(
        ["document", "dark", "stark"].map(|id| text(document.catalog_under(&document.theme_at(id)))),
        ["#111111", "#eeeeee", "#ffffff"]
    );
    assert_eq!(text(document.catalog_under(&Theme::from([("Mode".into(), "Dark".into())]))), "#eeeeee");
    document.set_options(Options { theme: Some("dark".into()), ..Options::default() }).unwrap();
    assert_eq!(text(document.catalog()), "#eeeeee");
    let unknown = document.set_options(Options { theme: Some("sepia".into()), ..Options::default() });
    assert!(unknown.unwrap_err().message().contains("Mode=Dark"));
}
