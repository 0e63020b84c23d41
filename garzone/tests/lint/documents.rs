use garzone::lint::{fix_document, lint_document};
use garzone::{Catalog, Document, ErrorKind};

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
    assert_eq!(fix_document(&mut document).unwrap(), 2);
    let fixed = PEN.replace(r##""fill": "#111111""##, r#""fill": "$text-main""#);
    assert_eq!(document.to_text(), fixed.replace(r##""fill": "#111""##, r#""fill": "$text-inverse""#));
    assert_eq!(fix_document(&mut document).unwrap(), 0);
    document.undo();
    assert_eq!(document.to_text(), PEN);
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
