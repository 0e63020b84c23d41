//! What `swapToken` takes and says, and how a question names its layer.

use garzone::tokens::Options;
use garzone::{CallStatus, Document, ScriptedDriver, Session, ToolResult, respond};
use serde_json::{Value, json};

use crate::host::{assert_malformed, commit_calls, done, set};

fn design() -> Document {
    let variable = |kind, value: Value| json!({"type": kind, "value": value});
    let variables = json!({
        "--primary": variable("color", json!("#2255EE")),
        "--text-main": variable("color", json!("#111111")),
        "--text-soft": variable("color", json!("#555555")),
        "--radius-m": variable("number", json!(8)),
        "--font-body": variable("string", json!("Inter")),
        "--font-weight-bold": variable("string", json!("700")),
    });
    let shadow = json!({"type": "shadow", "color": "#0000001A", "offset": {"x": 0, "y": 1}, "blur": 2});
    let notch = |id| json!({"type": "rectangle", "id": id, "name": "Notch", "width": 9, "height": 9, "fill": "$--text-main"});
    let title = json!({
        "type": "text", "id": "title", "content": "Home", "fill": "$--text-main", "fontFamily": "Inter",
        "fontWeight": "bold",
    });
    let card = json!({
        "type": "frame", "id": "card", "fill": "$--primary", "cornerRadius": 7, "effect": shadow,
        "children": [title, notch("left"), notch("right")],
    });
    Document::parse(&json!({"version": "2.13", "variables": variables, "children": [card]}).to_string())
        .unwrap()
}

fn call(tool: &str, arguments: Value) -> ToolResult {
    Session::open(design()).unwrap().call(tool, &arguments.to_string()).unwrap()
}

/// The one question that a call raises, and its node.
fn asked(tool: &str, arguments: Value) -> (String, Option<String>) {
    let result = call(tool, arguments);
    let [asked] = &result.clarifications[..] else { panic!("{}", result.content) };
    (asked.question.clone(), asked.node_id.as_ref().map(ToString::to_string))
}

#[test]
fn a_swap_takes_the_files_own_spelling_and_binds_fonts() {
    for (from, to, saved) in [
        ("$--primary", "$--text-soft", None),
        ("$--text-main", "$--primary", Some(r#""fill":"$--primary","fontFamily""#)),
        ("inter", "font-body", Some(r#""fontFamily":"$--font-body""#)),
        ("700", "font-weight-bold", Some(r#""fontWeight":"$--font-weight-bold""#)),
    ] {
        let mut session = Session::open(design()).unwrap();
        let result = session.call("swapToken", &json!({"from": from, "to": to}).to_string()).unwrap();
        assert_eq!(
            result.status,
            if saved.is_some() { CallStatus::Ok } else { CallStatus::Refused },
            "{from}"
        );
        session.commit("Swap").unwrap();
        assert!(session.port().to_text().contains(saved.unwrap_or_default()), "{from}");
    }
    assert!(
        call("swapToken", json!({"from": "Arial", "to": "font-body"})).content.starts_with("Nothing uses")
    );
}

#[test]
fn a_misspelt_token_gets_a_suggestion() {
    for (from, to) in [("primry", "text-soft"), ("text-soft", "primry"), ("var(--primry)", "text-soft")] {
        assert_malformed(
            &mut design(),
            "swapToken",
            json!({"from": from, "to": to}),
            "Did you mean \"primary\"?",
        );
    }
    assert_malformed(&mut design(), "swapToken", json!({"from": "zebra", "to": "primary"}), "listTokens");
}

#[test]
fn one_radius_is_one_value_and_one_question() {
    assert_eq!(
        call("swapToken", json!({"from": "7px", "to": "radius-m"})).content,
        "Done: 1 value now uses \"radius-m\"."
    );
    let (question, _) = asked("swapToken", json!({"from": "7px", "to": "9px"}));
    assert!(question.contains("What should borderRadius be"), "{question}");
}

#[test]
fn a_question_names_its_layer() {
    let raw = json!({"color": "#123456"});
    let texts = json!([{"type": "text", "props": {"text": "Buy", "color": "#123456"}}, {"type": "text", "props": raw}]);
    for (tool, arguments, start, id) in [
        (
            "swapToken",
            json!({"from": "text-main", "to": "text-soft"}),
            "\"Notch\" and 1 more layer, text-soft",
            Some("left"),
        ),
        ("swapToken", json!({"from": "primary", "to": "#7C3AED"}), "\"card\", #7C3AED", Some("card")),
        ("setProp", json!({"nodeIds": ["title"], "props": raw}), "\"Home\", #123456", Some("title")),
        (
            "duplicateNode",
            json!({"nodeId": "card", "overrides": {"title": raw}}),
            "the copy of \"Home\", #",
            Some("title"),
        ),
        (
            "insertSubtree",
            json!({"parentId": "card", "subtree": {"type": "frame", "children": texts}}),
            "the new text \"Buy\" and 1 more layer, #123456",
            None,
        ),
    ] {
        let (question, node) = asked(tool, arguments);
        assert!(question.starts_with(&format!("On {start}")), "{question}");
        assert!(tool != "swapToken" || question.contains("What should backgroundColor be"), "{question}");
        assert_eq!(node.as_deref(), id);
    }
    let mut driver = ScriptedDriver::new([set(&["title"], json!({"color": "text-soft"})), done()]);
    let response = respond(&mut design(), &mut driver, "Make the title #565656").unwrap();
    assert_eq!(response.clarifications[0].node_id.as_deref(), Some("title"));
}

#[test]
fn a_shadow_that_the_design_has_may_be_written_again() {
    let insert = |shadow| json!({"parentId": "card", "type": "frame", "props": {"boxShadow": shadow}});
    for same in ["0px 1px 2px #0000001A", "0 1px 2px 0 rgba(0, 0, 0, 0.1)"] {
        let mut document = design();
        commit_calls(&mut document, &[("insertNode", insert(same))]);
        assert_eq!(document.to_text().matches("#0000001A").count(), 2, "{same}");
    }
    for other in ["0 1px 3px #0000001A", "0 1px 2px #00000033", "inset 0 1px 2px #0000001A", "#0000001A"] {
        assert_eq!(call("insertNode", insert(other)).status, CallStatus::Refused, "{other}");
    }
    let mut strict = design();
    strict.set_options(Options { strict: true, ..Options::default() }).unwrap();
    let result =
        Session::open(strict).unwrap().call("insertNode", &insert("0 1px 2px #0000001A").to_string());
    assert_eq!(result.unwrap().status, CallStatus::Refused);
}

#[test]
fn the_only_text_of_a_component_passes_its_overrides_to_the_only_text_of_another() {
    let text =
        |id: &str| json!({"type": "text", "id": id, "name": id, "content": "Button", "fill": "#111111"});
    let component = |id: &str, texts: &[&str]| {
        let children: Vec<_> = texts.iter().copied().map(text).collect();
        json!({"type": "frame", "id": id, "reusable": true, "children": children})
    };
    let reset =
        json!({"type": "ref", "id": "reset", "ref": "outline", "descendants": {"a": {"content": "Reset"}}});
    let boards = json!([
        component("outline", &["a"]),
        component("solid", &["b"]),
        component("card", &["c", "d"]),
        reset
    ]);
    let open = || Document::parse(&json!({"version": "2.13", "children": boards}).to_string()).unwrap();
    let swap = |document: &mut Document, to: &str| {
        commit_calls(document, &[("setProp", json!({"nodeIds": ["reset"], "props": {"component": to}}))])
    };

    let mut document = open();
    assert!(!swap(&mut document, "solid").contains("Lost"));
    assert_eq!(document.node("reset/b").unwrap().props.text("text"), Some("Reset"));
    let report = swap(&mut open(), "card");
    assert!(
        report.contains(r#"Lost overrides, since "card" has no layer for them: text="Reset""#),
        "{report}"
    );
}
