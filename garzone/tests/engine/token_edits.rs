//! `setTokenValue`, on documents in both formats and on a plain host.

use garzone::tokens::{Role, Theme, ThemeAxis};
use garzone::{
    CallStatus, Catalog, Change, Description, Document, Outcome, Request, ScriptedDriver, ScriptedTurn,
    Session, SessionOptions, TokenGrant, ToolPort, ToolResult, respond,
};
use serde_json::{Value, json};

use crate::host::{Host, done, set};

fn pen() -> Document {
    let text = |id: &str| json!({"type": "text", "id": id, "content": id, "fill": "$--text-main"});
    let board = |id: &str, x: u32, label: &str| json!({"type": "frame", "id": id, "x": x, "width": 120, "padding": "$--space-m", "fill": "$--surface-page", "children": [text(label)]});
    let color = |value: &str| json!({"type": "color", "value": value});
    let variables = json!({
        "--gray-900": color("#111111"), "--text-main": color("$--gray-900"), "--surface-page": color("#FFFFFF"),
        "--space-m": {"type": "number", "value": 8},
    });
    let file = json!({"version": "2.17", "children": [board("one", 0, "a"), board("two", 200, "b")], "variables": variables});
    Document::parse(&format!("{file:#}")).unwrap()
}

fn native() -> Document {
    let text =
        |id: &str| json!({"id": id, "type": "text", "props": {"text": id, "color": "var(--text-main)"}});
    let board = |id: &str, label: &str| {
        let props =
            json!({"width": "120px", "padding": "var(--space-m)", "backgroundColor": "var(--surface-page)"});
        json!({"id": id, "type": "frame", "props": props, "children": [text(label)]})
    };
    let tokens = json!({
        "gray": {"900": {"$type": "color", "$value": "#111111"}},
        "text": {"$type": "color", "main": {"$value": "{gray.900}"}},
        "surface": {"$type": "color", "page": {"$value": "#FFFFFF"}},
        "space": {"$type": "dimension", "m": {"$value": "8px"}},
    });
    let file = json!({"id": "page", "type": "frame", "tokens": tokens, "children": [board("one", "a"), board("two", "b")]});
    Document::parse(&format!("{file:#}")).unwrap()
}

fn granted<P: ToolPort>(port: P) -> Session<P> {
    Session::open_with(port, SessionOptions { edit_tokens: TokenGrant::Any, ..SessionOptions::default() })
        .unwrap()
}

fn call<P: ToolPort>(session: &mut Session<P>, tool: &str, arguments: Value) -> ToolResult {
    session.call(tool, &arguments.to_string()).unwrap()
}

#[track_caller]
fn ok<P: ToolPort>(session: &mut Session<P>, tool: &str, arguments: Value) -> String {
    let result = call(session, tool, arguments);
    assert_eq!(result.status, CallStatus::Ok, "{}", result.content);
    result.content
}

#[track_caller]
fn give<P: ToolPort>(session: &mut Session<P>, token: &str, value: &str, theme: &str) -> String {
    ok(session, "setTokenValue", json!({"token": token, "value": value, "theme": theme}))
}

fn value(catalog: &Catalog, id: &str) -> String {
    catalog.get(id).unwrap().value.to_lowercase()
}

fn dark() -> Theme {
    [("Mode".into(), "Dark".into())].into()
}

#[test]
fn the_tool_needs_both_the_grant_and_a_host_that_takes_it() {
    for (grant, takes, count) in [(false, true, 12), (true, false, 12), (true, true, 13)] {
        let description = Description { token_edits: takes, ..Description::default() };
        let options = SessionOptions { edit_tokens: grant.into(), ..SessionOptions::default() };
        let mut session = Session::open_with(Host { description, ..Host::sample() }, options).unwrap();
        assert_eq!(session.tool_specs().len(), count);
        let result = call(&mut session, "setTokenValue", json!({"token": "text-strong", "value": "#000"}));
        assert_eq!(result.status == CallStatus::Ok, count == 13, "{}", result.content);
        assert_eq!(session.commit("Edit").unwrap().token_edits.len(), count - 12);
    }
}

#[test]
fn a_plain_host_is_told_of_a_new_token_and_a_new_theme() {
    let description = Description { token_edits: true, themes: Some(Vec::new()), ..Description::default() };
    let mut session = granted(Host { description, ..Host::sample() });
    ok(&mut session, "setTokenValue", json!({"token": "promo", "value": "#ffeedd", "roles": ["surface"]}));
    ok(
        &mut session,
        "setTokenValue",
        json!({"token": "promo", "value": "#332211", "roles": ["surface"], "theme": "dark"}),
    );
    ok(
        &mut session,
        "setProp",
        json!({"nodeIds": ["card"], "props": {"backgroundColor": "promo", "theme": "dark"}}),
    );
    assert_eq!(
        call(&mut session, "setProp", json!({"nodeIds": ["a"], "props": {"color": "promo"}})).status,
        CallStatus::Refused
    );
    let Change { token_edits, .. } = session.commit("Promo").unwrap();
    let listed: Vec<_> = token_edits.iter().map(ToString::to_string).collect();
    assert_eq!(
        listed,
        [
            "promo is new: #ffeedd; 1 layer follows",
            "promo under Mode=Dark: #ffeedd → #332211; 1 layer follows"
        ]
    );
}

#[test]
fn aliases_follow_and_are_counted() {
    for document in [pen(), native()] {
        let mut session = granted(document);
        assert!(give(&mut session, "gray-900", "#222222", "").contains("Layers that follow: 2."));
        assert_eq!(value(session.catalog(), "text-main"), "#222222");
        give(&mut session, "text-link", "text-main", "");
        give(&mut session, "gray-900", "#333333", "");
        let change = session.commit("Edit").unwrap();
        assert_eq!(change.token_edits.iter().map(|edit| edit.layers).collect::<Vec<_>>(), [2, 0]);
        assert_eq!(change.token_edits[0].was.as_deref(), Some("#111111"));
        let saved = Document::parse(&session.port().to_text()).unwrap().catalog();
        assert_eq!(value(&saved, "text-link"), "#333333");
        assert!(["--text-link", "text.link"].contains(&&*saved.get("text-link").unwrap().name));
    }
}

#[test]
fn a_dark_version_is_one_response() {
    for document in [pen(), native()] {
        let (text, mut session) = (document.to_text(), granted(document));
        give(&mut session, "surface-page", "#ffffff", "Mode=Light");
        assert!(give(&mut session, "surface-page", "#181818", "Mode=Dark").contains("That theme is new"));
        give(&mut session, "text-main", "#eeeeee", "dark");
        ok(&mut session, "setProp", json!({"nodeIds": ["two"], "props": {"theme": "Mode=Dark"}}));
        assert_eq!(session.problems().unwrap().problems, []);
        assert_eq!(session.commit("Dark").unwrap().token_edits.len(), 2);

        let saved = Document::parse(&session.port().to_text()).unwrap();
        assert_eq!(
            saved.themes(),
            [ThemeAxis { name: "Mode".into(), values: vec!["Light".into(), "Dark".into()] }]
        );
        let values = |catalog: Catalog| ["surface-page", "text-main"].map(|id| value(&catalog, id));
        assert_eq!(values(saved.catalog()), ["#ffffff", "#111111"]);
        assert_eq!(values(saved.catalog_under(&dark())), ["#181818", "#eeeeee"]);
        // The dark board keeps its own value.
        assert!(give(&mut session, "surface-page", "#fafafa", "").contains("Layers that follow: 1."));
        session.discard();
        session.port_mut().undo();
        assert_eq!(session.port().to_text(), text);
    }
}

#[cfg(feature = "layout")]
#[test]
fn a_token_is_checked_wherever_it_is_used() {
    for document in [pen(), native()] {
        let mut session = granted(document);
        ok(&mut session, "setProp", json!({"nodeIds": ["a"], "props": {"text": "First"}}));
        assert!(give(&mut session, "gray-900", "#eeeeee", "").contains("- contrast"));
        let problems = session.problems().unwrap().problems;
        assert_eq!(problems.iter().map(|problem| &*problem.node_id).collect::<Vec<_>>(), ["a", "b"]);
        let change = session.propose("Pale").change().clone();
        let after = session.port().with_change(&change).unwrap();
        assert_eq!(session.port().added_problems(&after, &change).unwrap().problems, problems);

        assert!(give(&mut session, "gray-900", "#111111", "").contains("No new problem is left."));
        assert_eq!(session.token_edits(), []);
    }
}

#[cfg(feature = "layout")]
#[test]
fn a_token_is_checked_under_a_theme_that_no_board_shows() {
    for document in [pen(), native()] {
        let mut session = granted(document);
        let told = give(&mut session, "surface-page", "#181818", "Mode=Dark");
        assert!(told.contains(r#"- contrast "a": Under "Mode=Dark": "#), "{told}");
        assert!(give(&mut session, "text-main", "#eeeeee", "Mode=Dark").contains("No new problem is left."));
        session.commit("Dark").unwrap();

        // It has one value, which reads well only on the light page.
        give(&mut session, "text-note", "#ffffff", "");
        ok(&mut session, "setProp", json!({"nodeIds": ["b"], "props": {"color": "text-note"}}));
        session.commit("Note").unwrap();
        give(&mut session, "text-note", "#222222", "");
        let (problems, change) =
            (session.problems().unwrap().problems, session.propose("Ink").change().clone());
        assert!(matches!(&problems[..], [one] if one.node_id == "b" && one.message.starts_with("Under")));
        let after = session.port().with_change(&change).unwrap();
        assert_eq!(session.port().added_problems(&after, &change).unwrap().problems, problems);
    }
}

#[test]
fn a_library_keeps_its_tokens_and_lends_its_axes() {
    let folder = tempfile::tempdir().unwrap();
    let library = r##"{"version": "2.17", "children": [], "themes": {"Mode": ["Light", "Dark"]},
        "variables": {"--primary": {"type": "color", "value": "#111111"}}}"##;
    std::fs::write(folder.path().join("ui.pen"), library).unwrap();
    let path = folder.path().join("app.pen");
    std::fs::write(&path, r#"{"version": "2.17", "imports": {"ui": "ui.pen"}, "children": []}"#).unwrap();
    let mut session = granted(Document::open(&path).unwrap());
    for (token, theme) in [("primary", ""), ("$ui:--primary", "Mode=Dark"), ("brand", "Mode=Sepia")] {
        let result =
            call(&mut session, "setTokenValue", json!({"token": token, "value": "#000", "theme": theme}));
        assert!(result.content.contains("belongs to another file"), "{}", result.content);
    }
    give(&mut session, "brand", "primary", "");
    give(&mut session, "brand", "#eeeeee", "Mode=Dark");
    session.commit("Brand").unwrap();
    let saved: Value = serde_json::from_str(&session.port().to_text()).unwrap();
    let values = json!([{"value": "$ui:--primary"}, {"value": "#EEEEEE", "theme": {"ui:Mode": "Dark"}}]);
    assert_eq!(
        (&saved["variables"], saved.get("themes")),
        (&json!({"brand": {"type": "color", "value": values}}), None)
    );
}

#[test]
fn a_dry_run_and_a_discard_leave_the_catalog_as_it_was() {
    let mut session = granted(pen());
    let before = session.catalog().clone();
    let checked = session.check("setTokenValue", r##"{"token": "text-new", "value": "#123456"}"##).unwrap();
    assert_eq!((checked.status, session.catalog()), (CallStatus::Ok, &before));
    let unknown = call(&mut session, "setProp", json!({"nodeIds": ["a"], "props": {"color": "text-new"}}));
    assert_eq!(unknown.status, CallStatus::Refused);
    give(&mut session, "text-new", "#123456", "");
    session.discard();
    assert_eq!((session.catalog(), session.token_edits()), (&before, &[][..]));
}

#[test]
fn the_seed_catalog_outlasts_the_first_own_token() {
    let texts = [
        r#"{"version": "2.17", "children": [{"type": "text", "id": "a", "content": "A"}]}"#,
        r#"{"id": "a", "type": "text", "props": {"color": "var(--text-secondary)"}}"#,
    ];
    for (text, (token, theme)) in
        texts.into_iter().flat_map(|text| [(text, ("pink", "")), (text, ("text-link", "Mode=Dark"))])
    {
        let mut session = granted(Document::parse(text).unwrap());
        give(&mut session, token, "#ff0080", theme);
        ok(&mut session, "setProp", json!({"nodeIds": ["a"], "props": {"color": "text-primary"}}));
        let change = session.commit("Pink").unwrap();
        assert_eq!(change.token_edits.iter().filter(|edit| !edit.is_kept()).count(), 1);
        let saved = Document::parse(&session.port().to_text()).unwrap().catalog();
        for seed in Catalog::seed().tokens() {
            assert_eq!(
                (value(&saved, &seed.id), saved.get(&seed.id).unwrap().roles),
                (seed.value.clone(), seed.roles)
            );
        }
        assert_eq!(value(&saved.under(&dark()), token), "#ff0080");
    }
}

#[test]
fn a_bad_call_says_what_is_wrong_and_changes_nothing() {
    let cases = [
        (json!({"token": "text-main", "value": "12px"}), "is not a colour"),
        (json!({"token": "text-main", "value": "currentColor"}), "a fixed colour"),
        (json!({"token": "text-main", "value": "red; color: blue"}), "one plain value"),
        (json!({"token": "text-main", "value": "text-main"}), "from itself"),
        (json!({"token": "gray-900", "value": "text-main"}), "would be broken"),
        (json!({"token": "text-main", "value": "#000", "roles": ["text"]}), "new tokens only"),
        (json!({"token": "space-m", "value": "-4px"}), "from 0"),
        (json!({"token": "space-m", "value": "#000"}), "is not a length"),
        (json!({"token": "Text-Main", "value": "#000"}), "Use \"text-main\""),
        (json!({"token": "a..b", "value": "#000"}), "cannot be a token's name"),
        (json!({"token": "ui:main", "value": "#000"}), "cannot be a token's name"),
        (json!({"token": "new", "value": "#000", "roles": ["spacing"]}), "cannot have these roles"),
        (json!({"token": "new", "value": "pinkish"}), "no colour, length or number"),
        (json!({"token": "new", "value": "#000", "theme": "=Dark"}), "cannot be added"),
        (json!({"token": "new"}), "value is missing"),
    ];
    for document in [pen(), native()] {
        let mut session = granted(document);
        let before = session.catalog().clone();
        for (arguments, lesson) in &cases {
            let result = call(&mut session, "setTokenValue", arguments.clone());
            assert!(
                result.status == CallStatus::Malformed && result.content.contains(lesson),
                "{arguments}: {result:?}"
            );
        }
        assert_eq!((session.catalog(), session.token_edits()), (&before, &[][..]));
    }
}

#[test]
fn roles_are_stored_where_the_format_can_and_else_must_be_in_the_name() {
    let cozy = json!({"token": "cozy", "value": 20, "roles": ["spacing"]});
    let mut session = granted(native());
    ok(&mut session, "setTokenValue", cozy.clone());
    session.commit("Cozy").unwrap();
    assert_eq!(session.port().catalog().step(Role::Spacing, 20.0).unwrap().id, "cozy");

    let mut session = granted(pen());
    assert!(call(&mut session, "setTokenValue", cozy).content.contains("a name like space-"));
    ok(&mut session, "setTokenValue", json!({"token": "space-cozy", "value": 20, "roles": ["spacing"]}));
    ok(
        &mut session,
        "setTokenValue",
        json!({"token": "text-on-promo", "value": "#fff", "roles": ["text", "icon"]}),
    );
    ok(&mut session, "setProp", json!({"nodeIds": ["one"], "props": {"gap": "20px"}}));
}

#[test]
fn the_fence_counts_each_theme_that_the_design_has() {
    let fenced = |document| {
        let options = SessionOptions {
            edit_tokens: TokenGrant::Any,
            within: Some(vec!["one".into()]),
            ..Default::default()
        };
        Session::open_with(document, options).unwrap()
    };
    for document in [pen(), native()] {
        let mut session = fenced(document);
        let through_alias =
            call(&mut session, "setTokenValue", json!({"token": "gray-900", "value": "#222222"}));
        assert!(through_alias.content.contains("\"b\" also follows"), "{}", through_alias.content);
        give(&mut session, "surface-page", "#dddddd", "Mode=Dark");
        session.commit("A new theme").unwrap();
        let again = json!({"token": "surface-page", "value": "#cccccc", "theme": "Mode=Dark"});
        assert_eq!(call(&mut session, "setTokenValue", again.clone()).status, CallStatus::Malformed);

        let mut session = granted(session.into_port());
        ok(&mut session, "setProp", json!({"nodeIds": ["two"], "props": {"theme": "Mode=Light"}}));
        session.commit("Always light").unwrap();
        ok(&mut fenced(session.into_port()), "setTokenValue", again);
    }
}

#[test]
fn a_value_that_the_user_gives_under_the_same_theme_is_a_conflict() {
    let in_dark = |document: Document, value: &str| {
        let mut session = granted(document);
        give(&mut session, "surface-page", value, "Mode=Dark");
        session
    };
    for document in [pen(), native()] {
        let mut session = in_dark(document, "#dddddd");
        session.commit("Dark").unwrap();
        let theirs = in_dark(session.port().clone(), "#cccccc").propose("Theirs");
        let mut ours = in_dark(session.into_port(), "#bbbbbb");
        ours.port_mut().commit(theirs.change()).unwrap();
        assert_eq!(ours.commit("Ours").unwrap_err().kind(), garzone::ErrorKind::Conflict);
        assert_eq!(value(&ours.port().catalog_under(&dark()), "surface-page"), "#cccccc");
    }
}

#[test]
fn a_granted_value_may_be_spelled_otherwise() {
    let cases = [
        ("#FF0080", "rgb(255, 0, 128)", true),
        ("#ff0080", "#ff008080", false),
        ("20", "1.25rem", true),
        ("20px", "21", false),
    ];
    for (allowed, written, passes) in cases {
        let options = SessionOptions { edit_tokens: [allowed].into(), ..SessionOptions::default() };
        let token = if allowed.starts_with('#') { "text-main" } else { "space-m" };
        let result = call(
            &mut Session::open_with(pen(), options).unwrap(),
            "setTokenValue",
            json!({"token": token, "value": written}),
        );
        assert_eq!(
            result.status,
            if passes { CallStatus::Ok } else { CallStatus::Refused },
            "{written}: {}",
            result.content
        );
    }
}

#[test]
fn an_alias_brings_no_value_that_is_not_granted() {
    for document in [pen(), native()] {
        let mut session = granted(document);
        give(&mut session, "surface-page", "#181818", "Mode=Dark");
        session.commit("Dark").unwrap();
        let alias = json!({"token": "surface-card", "value": "surface-page"});
        let grants: [TokenGrant; 3] = [["#fff"].into(), ["#fff", "#181818"].into(), ["surface-page"].into()];
        for (edit_tokens, passes) in grants.into_iter().zip([false, true, true]) {
            let options = SessionOptions { edit_tokens, ..SessionOptions::default() };
            let mut listed = Session::open_with(session.port().clone(), options).unwrap();
            let told = call(&mut listed, "setTokenValue", alias.clone()).content;
            assert_eq!(told.contains(r##""#181818", which is not granted"##), !passes, "{told}");
            assert_eq!(listed.token_edits().len(), usize::from(passes));
        }
    }
}

#[test]
fn the_fence_sees_an_alias_that_holds_only_under_two_axes() {
    // The second has too many combinations to try them all.
    for sizes in [2, 40] {
        let link = json!([{"value": "#111111"}, {"value": "$brand", "theme": {"Mode": "Dark", "Size": "1"}}]);
        let file = json!({
            "version": "2.17",
            "themes": {"Mode": ["Light", "Dark"], "Size": (0..sizes).map(|size| size.to_string()).collect::<Vec<_>>()},
            "variables": {"brand": {"type": "color", "value": "#2255CC"}, "link": {"type": "color", "value": link}},
            "children": [{"type": "frame", "id": "one"}, {"type": "frame", "id": "two", "fill": "$link"}],
        });
        let within = Some(vec!["one".into()]);
        let options = SessionOptions { edit_tokens: TokenGrant::Any, within, ..SessionOptions::default() };
        let mut session = Session::open_with(Document::parse(&file.to_string()).unwrap(), options).unwrap();
        let told = call(&mut session, "setTokenValue", json!({"token": "brand", "value": "#000"})).content;
        assert!(told.contains(r#""two" also follows"#), "{told}");
    }
}

#[test]
fn a_new_token_keeps_the_dark_value_that_came_first() {
    let listed = r##"{"id": "page", "type": "frame", "tokens": [{"id": "text-main", "value": "#111111"}]}"##;
    for document in [pen(), native(), Document::parse(listed).unwrap()] {
        let mut session = granted(document);
        give(&mut session, "surface-warning", "#333300", "Mode=Dark");
        let told = give(&mut session, "surface-warning", "#ffffdd", "");
        assert!(told.contains(r##"Under "Mode=Dark" it is "#333300"."##), "{told}");
        session.commit("Warning").unwrap();
        let saved = Document::parse(&session.port().to_text()).unwrap();
        let values =
            [saved.catalog(), saved.catalog_under(&dark())].map(|under| value(&under, "surface-warning"));
        assert_eq!(values, ["#ffffdd", "#333300"]);
    }
}

#[test]
fn a_design_of_raw_colours_gets_a_dark_version() {
    let board = |id: &str| {
        let label = json!({"type": "text", "id": format!("{id}-label"), "content": "Go", "fill": "#FFFFFF"});
        let button =
            json!({"type": "frame", "id": format!("{id}-button"), "fill": "#2255CC", "children": [label]});
        json!({"type": "frame", "id": id, "padding": 8, "fill": "#FFFFFF", "children": [button]})
    };
    let text = json!({"version": "2.17", "children": [board("one"), board("two")]}).to_string();
    let swap = |to: &str| json!({"from": "#ffffff", "to": to});
    let mut session = granted(Document::parse(&text).unwrap());
    let early = call(&mut session, "setProp", json!({"nodeIds": ["two"], "props": {"theme": "Mode=Dark"}}));
    assert!(early.content.contains("setTokenValue with a theme"), "{}", early.content);

    let told = give(&mut session, "surface-canvas", "#181818", "Mode=Dark");
    assert!(told.contains(r##"Layers that hold "#FFFFFF" raw do not follow"##), "{told}");
    let told = ok(&mut session, "swapToken", swap("surface-canvas"));
    assert!(told.contains("2 values now use") && told.contains("is not meant for: 2."), "{told}");
    // The labels are still white, but they are no surfaces.
    assert!(!give(&mut session, "surface-canvas", "#101010", "Mode=Dark").contains("raw"));
    session.commit("Dark").unwrap();
    let saved: Value = serde_json::from_str(&session.port().to_text()).unwrap();
    assert_eq!(saved["children"][1]["fill"], "$surface-canvas");
    assert_eq!(saved["children"][1]["children"][0]["children"][0]["fill"], "#FFFFFF");

    // A swap to another colour would be half done, so it still asks.
    let mut session = granted(Document::parse(&text).unwrap());
    give(&mut session, "surface-cream", "#fff8f0", "");
    assert_eq!(call(&mut session, "swapToken", swap("surface-cream")).status, CallStatus::Refused);
}

#[test]
fn a_name_that_is_a_colour_is_told_with_its_spelling() {
    let mut session = granted(native());
    assert!(give(&mut session, "gold", "#c9a227", "").contains("Write it as var(--gold)"));
    ok(&mut session, "setProp", json!({"nodeIds": ["one"], "props": {"backgroundColor": "var(--gold)"}}));
    assert!(!give(&mut session, "accent-gold", "#c9a227", "").contains("Write it as"));
}

#[test]
fn no_token_is_stored_inside_another() {
    let inner = json!({"token": "text.main.hover", "value": "#333333"});
    let result = call(&mut granted(native()), "setTokenValue", inner);
    assert!(result.content.contains("text.main is a token, and cannot hold others; try text.main-hover"));
}

#[test]
fn a_question_names_the_part_that_a_token_could_hold() {
    let cases = [
        (json!({"border": "1px solid #ff0080"}), Some("#ff0080")),
        (json!({"padding": "8px 13px"}), Some("13px")),
        (json!({"gap": 13}), Some("13px")),
        (json!({"color": "surface-card"}), None),
    ];
    for (props, part) in cases {
        let result = call(
            &mut Session::open(Host::sample()).unwrap(),
            "setProp",
            json!({"nodeIds": ["a"], "props": props}),
        );
        let asked = &result.clarifications[0];
        assert_eq!(
            (asked.token_value.as_deref(), asked.question.contains("could also be added")),
            (part, part.is_some())
        );
    }
}

#[test]
fn a_value_that_went_into_a_token_was_not_snapped() {
    let token = ScriptedTurn::call("setTokenValue", json!({"token": "surface-page", "value": "#fff8f0"}));
    let mut model = ScriptedDriver::new([token, set(&["one"], json!({"borderColor": "gray-900"})), done()]);
    let request = Request::new("Make the pages #fff8f0 and outline the first").edit_tokens(true);
    assert_eq!(respond(&mut pen(), &mut model, request).unwrap().outcome, Outcome::Committed);
}

#[cfg(feature = "preview")]
#[test]
fn the_preview_lists_token_edits_first_and_draws_the_boards_that_follow() {
    let mut session = granted(pen());
    give(&mut session, "gray-900", "#eeeeee", "");
    let change = session.commit("Pale").unwrap();
    let page = garzone::preview::change(session.port(), &change).unwrap();
    let listed = page.find("--gray-900: #111111 → #EEEEEE; 2 layers follow.").unwrap();
    assert!(listed < page.find("Problems that this change adds").unwrap());
    assert_eq!(page.matches("<figure>").count(), 4);
}
