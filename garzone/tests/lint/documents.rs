use garzone::lint::{Fixes, Settings, Withheld, fix_document, fix_document_with, lint_document, lint_paths};
use garzone::{Catalog, Document, ErrorKind};
use serde_json::{Value, json};

pub const PEN: &str = r##"{
  "version": "2.6",
  "themes": {"Mode": ["Light", "Dark"]},
  "variables": {
    "text-main": {"type": "color", "value": [
      {"value": "#111111", "theme": {"Mode": "Light"}}, {"value": "#eeeeee", "theme": {"Mode": "Dark"}}]},
    "text-inverse": {"type": "color", "value": [
      {"value": "#eeeeee", "theme": {"Mode": "Light"}}, {"value": "#111111", "theme": {"Mode": "Dark"}}]}
  },
  "children": [
    {"type": "frame", "id": "card", "reusable": true, "children": [
      {"type": "text", "id": "title", "name": "Title", "content": "#111111", "fill": "#111111", "x": 1.50}]},
    {"type": "ref", "id": "plain", "ref": "card"},
    {"type": "ref", "id": "odd", "ref": "card", "descendants": {"title": {"fill": "#123456"}}},
    {"type": "frame", "id": "night", "theme": {"Mode": "Dark"}, "children": [
      {"type": "text", "id": "note", "content": "Note", "fill": "#111"}]}
  ]
}"##;

#[test]
fn each_stated_value_is_reported_once_with_its_node_and_line() {
    let findings = lint_document(&Document::parse(PEN).unwrap()).unwrap();
    let places: Vec<_> = findings.iter().map(|found| (found.node.as_deref().unwrap(), found.line)).collect();
    assert_eq!(places, [("title", 12), ("odd/title", 14), ("note", 16)]);
    assert_eq!((findings[0].name.as_deref(), findings[0].key.as_str()), (Some("Title"), "color"));
}

#[test]
fn a_fix_binds_under_the_nodes_own_theme_as_one_undo_step() {
    let mut document = Document::parse(PEN).unwrap();
    assert_eq!(fix_document(&mut document).unwrap(), 1);
    let safe = PEN.replace(r##""fill": "#111""##, r#""fill": "$text-inverse""#);
    assert_eq!(document.to_text(), safe);
    assert_eq!(fix_document(&mut document).unwrap(), 0);
    document.undo();
    assert_eq!(document.to_text(), PEN);
    assert_eq!(fix_document_with(&mut document, Fixes::All).unwrap(), 2);
    assert_eq!(document.to_text(), safe.replace(r##""fill": "#111111""##, r#""fill": "$text-main""#));
}

#[test]
fn garzones_format_is_checked_under_each_nodes_theme() {
    let themed = |value| json!([{"theme": {"Mode": "Dense"}, "value": value}]);
    let frame = |id, props| json!({"id": id, "type": "frame", "props": props});
    let file = json!({
        "id": "page", "type": "frame", "themes": {"Mode": ["Airy", "Dense"]},
        "tokens": [
            {"id": "space-m", "value": "16px", "themed": themed("8px")},
            {"id": "surface", "value": "#ffffff", "themed": themed("#eeeeee")},
        ],
        "children": [
            frame("airy", json!({"gap": "16px", "backgroundColor": "#ffffff"})),
            frame("dense", json!({"theme": "Mode=Dense", "gap": "8px"})),
            frame("off", json!({"theme": "Mode=Dense", "gap": "16px"})),
        ],
    });
    let mut document = Document::parse(&file.to_string()).unwrap();
    let findings = lint_document(&document).unwrap();
    let places: Vec<_> = findings.iter().map(|found| (found.node.as_deref().unwrap(), &*found.key)).collect();
    assert_eq!(places, [("airy", "backgroundColor"), ("off", "gap")]);
    assert_eq!(fix_document(&mut document).unwrap(), 0);
}

/// Whether the first finding among these boards is fixed. `surface` is white but where the `dark` theme holds.
fn is_fixed(dark: Value, boards: Value) -> bool {
    let design = json!({
        "version": "2.17", "children": boards,
        "themes": {"Mode": ["Light", "Dark"], "Brand": ["A", "B"]},
        "variables": {
            "text-base": {"type": "color", "value": [{"value": "#ffffff"}, {"value": "#000000", "theme": dark}]},
            "surface": {"type": "color", "value": "$text-base"},
        },
    });
    let finding = lint_document(&Document::parse(&design.to_string()).unwrap()).unwrap().remove(0);
    assert_eq!(finding.withheld, finding.fix.is_none().then_some(Withheld::Themed));
    finding.fix.is_some()
}

fn board(id: &str, theme: Value, child: Value) -> Value {
    json!({"type": "frame", "id": id, "theme": theme, "children": [child]})
}

#[test]
fn every_combination_of_the_axes_that_a_node_leaves_open_counts() {
    let under = |theme| {
        let tile = json!({"type": "frame", "id": "tile", "fill": "#ffffff"});
        is_fixed(json!({"Mode": "Dark", "Brand": "B"}), json!([board("a", theme, tile)]))
    };
    let themes = [json!({}), json!({"Mode": "Dark"}), json!({"Mode": "Light"}), json!({"Brand": "A"})];
    assert_eq!(themes.map(under), [false, false, true, true]);
}

#[test]
fn a_components_value_must_hold_in_each_instance() {
    let (light, dark) = (json!({"Mode": "Light"}), json!({"Mode": "Dark"}));
    let library = json!({"type": "frame", "id": "library", "theme": light, "children": [
        {"type": "frame", "id": "card", "reusable": true, "children": [
            {"type": "frame", "id": "tile", "fill": "#ffffff"}]},
        {"type": "ref", "id": "variant", "ref": "card", "reusable": true},
        {"type": "frame", "id": "list", "reusable": true, "children": [{"type": "ref", "id": "row", "ref": "card"}]},
    ]});
    let of = |component| json!({"type": "ref", "id": "shown", "ref": component});
    let with = |entry| json!({"type": "ref", "id": "shown", "ref": "card", "descendants": {"tile": entry}});
    for (other, is_safe) in [
        (board("b", light.clone(), of("list")), true),
        (board("b", dark.clone(), with(json!({"fill": "$surface"}))), true),
        (board("b", dark.clone(), of("card")), false),
        (board("b", dark.clone(), of("variant")), false),
        (board("b", dark.clone(), of("list")), false),
        (board("b", light.clone(), with(json!({"theme": dark}))), false),
        (of("card"), false),
    ] {
        assert_eq!(is_fixed(dark.clone(), json!([library, other])), is_safe, "{other}");
    }
    let own = json!({"type": "frame", "id": "card", "reusable": true, "theme": light, "fill": "#ffffff"});
    assert!(is_fixed(dark.clone(), json!([own, board("b", dark.clone(), of("card"))])));
    let overriding = json!({"type": "ref", "id": "shown", "ref": "card", "theme": dark});
    assert!(!is_fixed(dark, json!([own, overriding])));
}

#[test]
fn a_design_that_refers_to_token_files_follows_their_themes() {
    let tokens = ":root { --text-main: #111; --bg-card: #fff } .dark { --text-main: #eee }";
    let text = r##"{"id": "a", "type": "text", "props": {"color": "#111", "backgroundColor": "#fff"}}"##;
    let mut document = Document::parse(text).unwrap();
    document.set_tokens(Catalog::from_sources([("a.css", tokens)], Default::default()).unwrap());
    fix_document(&mut document).unwrap();
    assert_eq!(document.to_text(), text.replace("#fff", "var(--bg-card)"));
}

#[test]
fn the_seed_catalog_is_used_only_if_it_is_given() {
    let text = r##"{"id": "a", "type": "text", "props": {"color": "#1c1b22", "gap": 13, "text": "red"}}"##;
    let mut document = Document::parse(text).unwrap();
    assert_eq!(lint_document(&document).unwrap_err().kind(), ErrorKind::Config);
    document.set_tokens(Catalog::seed());
    assert_eq!(lint_document(&document).unwrap().len(), 2);
    fix_document(&mut document).unwrap();
    assert_eq!(document.to_text(), text.replace("#1c1b22", "var(--text-primary)"));
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs GARZONE_CORPUS")]
fn fixing_real_files_removes_what_it_promised_and_then_rests() {
    let mut total = 0;
    for path in crate::corpus::files("documents", "pen") {
        let mut document = Document::open(&path).unwrap();
        let Ok(findings) = lint_document(&document) else { continue };
        let promised = findings.iter().filter(|finding| finding.fix.is_some()).count();
        assert_eq!(fix_document(&mut document).unwrap(), promised, "{path:?}");
        let mut again = Document::parse(&document.to_text()).unwrap();
        assert_eq!(fix_document(&mut again).unwrap(), 0, "{path:?}");
        total += promised;
    }
    assert!(total > 0);
}

#[test]
fn one_radius_is_one_finding_which_a_baseline_of_its_corners_excuses() {
    let card = json!({"type": "frame", "id": "card", "cornerRadius": 8});
    let design = json!({"version": "2.17", "variables": {"radius-2": {"type": "number", "value": 8}}, "children": [card]});
    let mut document = Document::parse(&design.to_string()).unwrap();
    let findings = lint_document(&document).unwrap();
    assert_eq!(findings.iter().map(|found| found.key.as_str()).collect::<Vec<_>>(), ["borderRadius"]);
    assert_eq!(fix_document(&mut document).unwrap(), 1);
    assert!(document.to_text().contains(r#""cornerRadius":"$radius-2""#));

    let folder = tempfile::tempdir().unwrap();
    let (file, baseline) = (folder.path().join("card.pen"), folder.path().join("known.json"));
    let corners = ["TopLeft", "TopRight", "BottomRight", "BottomLeft"]
        .map(|corner| json!({"file": "card.pen", "at": "card", "key": format!("border{corner}Radius"), "value": "8px"}));
    std::fs::write(&file, design.to_string()).unwrap();
    std::fs::write(&baseline, json!({"version": 1, "findings": corners}).to_string()).unwrap();
    let report = lint_paths([file], &Settings { baseline: Some(baseline), ..Settings::default() }).unwrap();
    assert_eq!((report.findings.len(), report.baselined), (0, 1));
}
