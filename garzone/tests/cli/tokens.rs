use garzone::{Catalog, compose_token_context_message};
use serde_json::json;

use crate::project::{CARD, Project, model, set};

const THEME: &str =
    ":root { --text-body: #222222; --zork: #00ff00; --space-1: 0.5rem }\n.dark { --text-body: #eeeeee }";

#[test]
fn lists_by_role_with_what_is_left_open() {
    let project = Project::new();
    project.write("theme.css", THEME);
    let ran = project.run(&["tokens", "theme.css"]);
    ran.exits(0).prints("Text (1)\n  text-body  #222222\n").prints("Colours with no role (1)\n  zork");
    ran.prints("Unguarded\n").prints("no radius scale").prints("3 tokens.");
    project.run(&["tokens", "theme.css", "--theme", "dark"]).exits(0).prints("text-body  #eeeeee");
    project.run(&["tokens", "card.pen"]).exits(0).prints("Surface (1)\n  surface-card");
}

#[test]
fn json_and_prompt_are_the_librarys() {
    let project = Project::new();
    project.write("theme.css", THEME);
    let catalog = Catalog::load([project.path("theme.css")]).unwrap();
    let listing = project.run(&["tokens", "theme.css", "--json"]).exits(0).json();
    assert_eq!(listing["tokens"].as_array().unwrap().len(), 3);
    assert_eq!(listing["diagnostics"], json!(catalog.diagnostics()));
    let prompt = project.run(&["tokens", "theme.css", "--prompt"]);
    assert_eq!(prompt.exits(0).stdout.trim_end(), compose_token_context_message(&catalog).content.trim_end());
    let for_code = garzone::compose_token_context_message_for_code(&catalog).content;
    assert_eq!(project.run(&["tokens", "theme.css", "--prompt", "--for-code"]).exits(0).stdout, for_code);
}

#[test]
fn the_seed_catalog_is_shown_only_on_request() {
    let project = Project::new();
    project.write("bare.json", r#"{"id": "page", "type": "frame"}"#);
    project.run(&["tokens", "bare.json"]).exits(2).tells("no tokens");
    project.run(&["tokens"]).exits(2).tells("garzone.toml");
    project.run(&["tokens", "--seed"]).exits(0).prints("surface-canvas");
}

#[test]
fn a_design_that_does_not_open_is_not_read_as_a_token_file() {
    let project = Project::new();
    let tokens = r##"{"ink": {"$type": "color", "$value": "#111111"},}"##;
    project.write("page.json", &format!(r#"{{"id": "page", "type": "frame", "tokens": {tokens}}}"#));
    project.run(&["tokens", "page.json"]).exits(2).tells("plain JSON");
    project.write("tokens.json", &format!("// Ours\n{tokens}"));
    project.run(&["tokens", "tokens.json"]).exits(0).prints("1 token.");
}

#[test]
fn the_config_is_found_from_the_files_folder_upward() {
    let project = Project::new();
    project.write("app/theme.css", THEME);
    project.write("app/garzone.toml", "tokens = \"theme.css\"\n[roles]\nzork = \"text\"\n");
    project.write("app/screens/home/card.pen", CARD);
    project.run(&["tokens", "app/theme.css"]).exits(0).prints("Text (2)");

    let server = model(&[set("title", json!({"color": "zork"}))]);
    let ran = project.edit(&server, &["app/screens/home/card.pen", "card.pen", "-m", "Zork", "--write"]);
    ran.exits(1).prints("1 changed, 0 unchanged, 1 asked");
    assert!(project.read("app/screens/home/card.pen").contains("$zork"));

    project.write("app/garzone.toml", "model = 1\n");
    project.run(&["tokens", "app/theme.css"]).exits(2).tells("garzone.toml: line 1");
}

#[test]
fn several_token_files_load_together() {
    let project = Project::new();
    project.write("a.css", ":root { --text-a: #123456 }");
    project.write("b.css", ":root { --text-b: #654321 }");
    let server = model(&[set("title", json!({"color": "text-a"})), set("price", json!({"color": "text-b"}))]);
    let ran = project.edit(&server, &["card.pen", "-m", "Go", "--tokens", "a.css", "--tokens", "b.css"]);
    ran.exits(0).prints("var(--text-a)").prints("var(--text-b)");
}

#[test]
fn a_token_file_with_a_version_is_no_design() {
    let project = Project::new();
    project.write(
        "tokens.json",
        r##"{"version": "2.1.0", "text": {"ink": {"$type": "color", "$value": "#111"}}}"##,
    );
    project.run(&["tokens", "tokens.json"]).exits(0).prints("text-ink");
}

#[test]
fn a_theme_holds_for_given_tokens_and_for_the_design_alike() {
    let project = Project::new();
    project.write("pricing.pen", include_str!("../../../examples/pricing.pen"));
    project.write("theme.css", ":root { --text-primary: #000 }\n.dark { --text-secondary: #aba9ba }\n[data-theme=dim] { --text-new: #123456 }");
    let swap = |to, theme| {
        project.run(&["swap", "text-primary", to, "pricing.pen", "--tokens", "theme.css", "--theme", theme])
    };
    swap("text-secondary", "dark").exits(0).prints("→ var(--text-secondary)");
    // The design need not have the theme.
    swap("text-new", "dim").exits(0).prints("→ var(--text-new)");
}

#[test]
fn extraction_is_shown_and_saved_only_on_request() {
    let project = Project::new();
    let texts = ["#111111", "#111111", "#121212"].map(|fill| json!({"type": "text", "fill": fill}));
    let raw = json!({"version": "2.17", "children": texts}).to_string();
    project.write("my app.pen", &raw);
    project
        .run(&["tokens", "my app.pen"])
        .exits(0)
        .prints("text-primary")
        .prints("made of the design's raw values");
    let shown = project.run(&["tokens", "my app.pen", "--extract"]);
    shown.exits(0).prints("text-primary  #111111  2 uses").prints("add --write");
    shown.prints("garzone swap '#121212' text-primary 'my app.pen' --write");
    assert_eq!(project.read("my app.pen"), raw);

    let report = project.run(&["tokens", "my app.pen", "--extract", "--write", "--json"]).exits(0).json();
    assert_eq!(
        json!([report["added"][0]["id"], report["bound"], report["left"], report["saved"]]),
        json!(["text-primary", 2, 1, true])
    );
    project.run(&["tokens", "my app.pen", "--extract", "--write"]).exits(0).prints("nothing changed");
    project.run(&["swap", "#121212", "text-primary", "my app.pen", "--write"]).exits(0);
    assert_eq!(project.read("my app.pen").matches("$text-primary").count(), 3);

    project.run(&["tokens", "my app.pen", "card.pen", "--extract"]).exits(2).tells("one design");
    project.run(&["tokens", "my app.pen", "--write"]).exits(2).tells("--extract");
}
