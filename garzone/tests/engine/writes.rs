//! What each writing tool does, and what it teaches when it cannot.

use garzone::port::Component;
use garzone::{CallStatus, Session, SessionOptions, tool_specs};
use serde_json::{Value, json};

use crate::host::{Host, assert_malformed, commit_calls, node, text};

#[test]
fn structure_comes_out_as_asked() {
    for (tool, arguments, outline) in [
        ("insertNode", json!({"parentId": "card", "type": "text"}), "page[card[a b c +] aside[d]]"),
        (
            "insertNode",
            json!({"parentId": "card", "type": "icon", "before": "b"}),
            "page[card[a + b c] aside[d]]",
        ),
        (
            "insertSubtree",
            json!({"parentId": "aside", "subtree": r#"{"type": "frame", "children": [{"type": "text"}]}"#}),
            "page[card[a b c] aside[d +[+]]]",
        ),
        ("removeNodes", json!({"nodeIds": ["a", "card", "d", "d"]}), "page[aside]"),
        (
            "moveNodes",
            json!({"nodeIds": ["a"], "parentId": "card", "before": "c"}),
            "page[card[b a c] aside[d]]",
        ),
        (
            "moveNodes",
            json!({"nodeIds": ["c", "d"], "parentId": "card", "before": "a"}),
            "page[card[c d a b] aside]",
        ),
        ("moveNodes", json!({"nodeIds": "#aside", "parentId": "card"}), "page[card[a b c aside[d]]]"),
        ("duplicateNode", json!({"nodeId": "a"}), "page[card[a + b c] aside[d]]"),
        ("duplicateNode", json!({"nodeId": "aside", "parentId": "aside"}), "page[card[a b c] aside[d +[+]]]"),
        ("wrapNodes", json!({"nodeIds": ["c", "a"]}), "page[card[+[a c] b] aside[d]]"),
    ] {
        let mut host = Host::sample();
        host.call(tool, arguments.clone());
        assert_eq!(host.outline(), outline, "{tool} {arguments}");
    }
}

#[test]
fn malformed_calls_teach() {
    let deep =
        (0..70).fold(json!({"type": "frame"}), |inner, _| json!({"type": "frame", "children": [inner]}));
    for (tool, arguments, lesson) in [
        ("setColor", json!({}), "The tools are: getSelection"),
        ("setProp", json!([]), "one JSON object"),
        ("setProp", json!({"node": "a", "props": {}}), "takes: nodeIds, props"),
        ("setProp", json!({"props": {"text": "x"}}), "nodeIds is missing"),
        ("setProp", json!({"nodeIds": ["a"], "props": {"tint": "#f00"}}), "The props are: component, name"),
        ("setProp", json!({"nodeIds": ["a"], "props": {"label": "x"}}), "with text"),
        ("setProp", json!({"nodeIds": ["a"], "props": {"color": {"r": 1}}}), "a string, number or boolean"),
        ("setProp", json!({"nodeIds": ["a"], "props": {"display": "flx"}}), "Use one of: flex"),
        (
            "setProp",
            json!({"nodeIds": ["card", "Card"], "props": {"text": "x"}}),
            "Did you mean the id \"card\"",
        ),
        ("setProp", json!({"nodeIds": ["@selection"], "props": {"text": "x"}}), "Nothing is selected"),
        ("setProp", json!({"nodeIds": ["a", "d"], "props": {"text": "x"}}), "it is locked"),
        ("setProp", json!({"nodeIds": ["a"], "props": {"component": "b"}}), "Only an instance"),
        (
            "setProp",
            json!({"nodeIds": ["card"], "props": {"text": "x"}}),
            r#"insertNode {"parentId": "card","#,
        ),
        ("setProp", json!({"nodeIds": ["a"], "props": {"icon": "x"}}), "has no icon"),
        ("setProp", json!({"nodeIds": ["card", "a"], "props": {"gap": 4}}), "no children to arrange"),
        ("insertNode", json!({"parentId": "a", "type": "text"}), "\"parentId\": \"card\""),
        ("insertNode", json!({"parentId": "card", "type": "button"}), "a frame with a text"),
        ("insertNode", json!({"parentId": "card", "type": "text", "before": "d"}), "must be a child"),
        ("insertNode", json!({"parentId": "card", "type": "instance"}), "needs props.component"),
        (
            "insertNode",
            json!({"parentId": "card", "type": "instance", "props": {"component": "card"}}),
            "inside that",
        ),
        (
            "insertSubtree",
            json!({"parentId": "card", "subtree": {"type": "text", "id": "x"}}),
            "The editor gives ids",
        ),
        ("insertSubtree", json!({"parentId": "card", "subtree": deep}), "recursion limit"),
        ("removeNodes", json!({"nodeIds": ["a", "page"]}), "the page itself"),
        ("moveNodes", json!({"nodeIds": ["b", "card"], "parentId": "card"}), "into itself"),
        ("moveNodes", json!({"nodeIds": ["a", "d"], "parentId": "page"}), "it is locked"),
        ("duplicateNode", json!({"nodeId": "card", "overrides": {"d": {"text": "x"}}}), "not in the node"),
        ("wrapNodes", json!({"nodeIds": ["a", "aside"]}), "one parent"),
        ("alignNodes", json!({"nodeIds": ["a"]}), "Give edge"),
        ("alignNodes", json!({"nodeIds": ["a"], "distribute": "y"}), "other axis"),
        ("alignNodes", json!({"nodeIds": ["aside"], "edge": "left"}), "has no position"),
        ("swapToken", json!({"from": "nonsense", "to": "text-quiet"}), "from must be"),
        ("readSubtree", json!({"cursor": "c9"}), "no cursor"),
        ("readSubtree", json!({"where": {"colour": "x"}}), "offToken"),
    ] {
        let mut host = Host { locked: vec!["d".into()], ..Host::sample() };
        assert_malformed(&mut host, tool, arguments, lesson);
    }
    assert_malformed(
        &mut Host::sample(),
        "setProp",
        r#"{"nodeIds": ["a"], "props": {"text": "cu"#,
        "JSON object",
    );
}

#[test]
fn a_failed_call_leaves_no_trace() {
    let mut host = Host::sample();
    let mut session = Session::open(&mut host).unwrap();
    let mut call = |tool, arguments: Value| session.call(tool, &arguments.to_string()).unwrap();
    let before = call("readSubtree", json!({})).content;
    let children = json!([{"type": "text", "as": "label"}, {"type": "text", "props": {"color": "red"}}]);
    let refused = call(
        "insertSubtree",
        json!({"parentId": "card", "subtree": {"type": "frame", "children": children}}),
    );
    assert_eq!(refused.status, CallStatus::Refused);
    let late_failure =
        call("duplicateNode", json!({"nodeId": "card", "as": "label", "overrides": {"d": {"text": "x"}}}));
    assert_eq!(late_failure.status, CallStatus::Malformed);
    assert_eq!(call("readSubtree", json!({})).content, before);
    assert_eq!(
        call("insertNode", json!({"parentId": "card", "type": "text", "as": "label"})).status,
        CallStatus::Ok
    );
    assert!(
        call("insertNode", json!({"parentId": "card", "type": "text", "as": "label"}))
            .content
            .contains("is taken")
    );
    assert_eq!(session.commit("test").unwrap().edits.len(), 1);
}

#[test]
fn a_duplicate_keeps_raw_values_and_names_its_sources() {
    let mut host = Host::sample();
    let duplicate = json!({"nodeId": "card", "as": "copy", "overrides": {"a": {"text": "One"}}});
    commit_calls(
        &mut host,
        &[("duplicateNode", duplicate), ("setProp", json!({"nodeIds": ["@copy/b"], "props": {"text": 2}}))],
    );
    let copy = &host.root.children[1];
    assert_eq!(copy.props.text("backgroundColor"), Some("#fafafa"));
    let summary: Vec<_> =
        copy.walk().map(|node| (node.copy_of.as_deref().unwrap(), node.props.text("text"))).collect();
    assert_eq!(summary, [("card", None), ("a", Some("One")), ("b", Some("2")), ("c", Some("C"))]);
}

#[test]
fn a_shorthand_resets_its_longhands_and_keys_may_be_kebab_case() {
    let mut host = Host::sample();
    host.call("setProp", json!({"nodeIds": ["aside"], "props": {"padding-top": 4, "paddingLeft": 4}}));
    host.call("setProp", json!({"nodeIds": ["aside"], "props": r#"{"padding": 16, "paddingLeft": 4}"#}));
    assert_eq!(host.props("aside"), json!({"padding": "16px", "paddingLeft": "4px"}));
}

fn canvas() -> Host {
    let place = |id, left, width| node(id, "frame", json!({"left": left, "top": 3, "width": width}), vec![]);
    Host::new(node(
        "page",
        "frame",
        json!({"width": 400}),
        vec![place("a", 10, 20), place("b", 50, 40), place("c", 201, 9)],
    ))
}

#[test]
fn free_nodes_are_aligned_by_position() {
    for (arguments, lefts) in [
        (json!({"nodeIds": ["a", "b", "c"], "edge": "left"}), [10.0, 10.0, 10.0]),
        (json!({"nodeIds": ["a", "b", "c"], "edge": "right"}), [190.0, 170.0, 201.0]),
        (json!({"nodeIds": ["a", "b"], "edge": "centerX"}), [40.0, 30.0, 201.0]),
        (json!({"nodeIds": ["b"], "edge": "centerX"}), [10.0, 180.0, 201.0]),
        (json!({"nodeIds": ["c", "a", "b"], "distribute": "x"}), [10.0, 95.5, 201.0]),
        (json!({"nodeIds": ["a", "b", "c"], "grid": true}), [8.0, 48.0, 200.0]),
    ] {
        let mut host = canvas();
        host.call("alignNodes", arguments.clone());
        assert_eq!(
            ["a", "b", "c"].map(|id| host.get(id).props.get("left").unwrap().as_px().unwrap()),
            lefts,
            "{arguments}"
        );
    }
}

#[test]
fn flowing_nodes_are_aligned_by_their_parent() {
    let mut host = Host::sample();
    host.call("alignNodes", json!({"nodeIds": ["a", "b"], "edge": "bottom", "distribute": "x"}));
    let card = host.props("card");
    assert_eq!((&card["alignItems"], &card["justifyContent"]), (&json!("flex-end"), &json!("space-between")));
}

#[test]
fn the_grid_reports_each_moved_value() {
    let mut host =
        Host::new(node("page", "frame", json!({"padding": "7px 15px", "gap": "8px", "width": 13}), vec![]));
    let report = host.call("alignNodes", json!({"nodeIds": ["page"], "grid": true}));
    assert_eq!(report, "Done:\n\"page\" padding: \"7px 15px\" to \"8px 16px\"");
    assert_eq!(host.props("page"), json!({"padding": "8px 16px", "gap": "8px", "width": 13}));
}

fn spaced(gaps: &[u32]) -> Host {
    let row = |(at, gap): (usize, &u32)| {
        node(&format!("r{at}"), "frame", json!({"gap": format!("{gap}px")}), vec![])
    };
    Host::new(node("page", "frame", json!({}), gaps.iter().enumerate().map(row).collect()))
}

fn gaps(host: &Host) -> Vec<f64> {
    host.root.children.iter().map(|row| row.props.get("gap").unwrap().as_px().unwrap()).collect()
}

#[test]
fn the_grid_says_each_move_once_rounds_ties_down_and_leaves_hairlines_and_what_is_far_past_the_scale() {
    let mut host = spaced(&[7, 7, 7, 7, 7, 7, 12, 18, 57, 1]);
    let report = host.call("alignNodes", json!({"nodeIds": ["page"], "grid": true}));
    assert_eq!(gaps(&host), [8.0, 8.0, 8.0, 8.0, 8.0, 8.0, 8.0, 16.0, 57.0, 1.0]);
    assert!(
        report.contains("\n\"r0\", \"r1\", \"r2\", \"r3\" and 2 more gap: \"7px\" to \"8px\"\n"),
        "{report}"
    );
    assert!(report.ends_with("far past the scale: spacing of \"r8\"."), "{report}");
}

#[test]
fn the_grid_has_a_step_and_needs_no_scale() {
    let mut host = spaced(&[5, 13]);
    host.call("alignNodes", json!({"nodeIds": ["page"], "step": 8}));
    assert_eq!(gaps(&host), [8.0, 16.0]);
    assert_malformed(&mut host, "alignNodes", json!({"nodeIds": ["page"], "step": 5}), "no multiple of 5px");

    for (arguments, expected) in [(json!({"grid": true}), "4 12 56"), (json!({"step": 10}), "5 10 60")] {
        let mut document = garzone::Document::parse(&json!(spaced(&[5, 13, 57]).root).to_string()).unwrap();
        document.set_tokens(
            garzone::Catalog::from_json(r##"{"text": {"$type": "color", "$value": "#111"}}"##).unwrap(),
        );
        let mut call = arguments.clone();
        call["nodeIds"] = json!(["page"]);
        commit_calls(&mut document, &[("alignNodes", call)]);
        let gap =
            |id: &str| document.node(id).unwrap().props.get("gap").unwrap().as_px().unwrap().to_string();
        assert_eq!(["r0", "r1", "r2"].map(gap).join(" "), expected, "{arguments}");
    }
}

#[test]
fn a_duplicate_goes_after_its_source_unless_it_is_given_a_parent() {
    for (arguments, place) in [(json!({"nodeId": "a"}), 1), (json!({"nodeId": "a", "parentId": "card"}), 3)] {
        let mut host = Host::sample();
        host.call("duplicateNode", arguments);
        assert_eq!(host.get("card").children.iter().position(|child| child.id.len() > 1), Some(place));
    }
}

#[test]
fn a_swap_takes_tokens_and_raw_values_and_is_guarded() {
    let mut host = Host::sample();
    assert!(
        host.call("swapToken", json!({"from": "text-strong", "to": "text.quiet", "within": "card"}))
            .contains("3 values")
    );
    assert_eq!(
        (&host.props("c")["color"], &host.props("d")["color"]),
        (&json!("var(--text-quiet)"), &json!("var(--text-strong)"))
    );
    host.call("swapToken", json!({"from": "#FAFAFA", "to": "surface-page"}));
    host.call("swapToken", json!({"from": "space-m", "to": "16px"}));
    assert_eq!(
        host.props("card"),
        json!({"display": "flex", "gap": "16px", "backgroundColor": "var(--surface-page)"})
    );
    for to in ["surface-card", "#ff0000", "text-loud"] {
        let arguments = json!({"from": "text-quiet", "to": to}).to_string();
        let result = Session::open(&mut host).unwrap().call("swapToken", &arguments).unwrap();
        assert_eq!((result.status, result.clarifications.len()), (CallStatus::Refused, 1), "{to}");
    }
}

#[test]
fn a_swap_guards_only_the_part_that_it_replaces() {
    let gradient = |token: &str| format!("linear-gradient(var(--{token}), #123456)");
    let props = json!({"backgroundImage": gradient("surface-card"), "padding": "13px 16px"});
    let mut host = Host::new(node("page", "frame", props, vec![]));
    let swap = |to: &str| json!({"from": "surface-card", "to": to}).to_string();
    let refused = Session::open(&mut host).unwrap().call("swapToken", &swap("text-quiet")).unwrap();
    assert_eq!(refused.clarifications[0].reason, garzone::guard::Reason::WrongRole);

    let mut session = Session::open(&mut host).unwrap();
    session.call("swapToken", &swap("surface-page")).unwrap();
    let (proposal, catalog) = (session.propose("Swap"), host.catalog.clone());
    let mut tokens = catalog.tokens().to_vec();
    let page = tokens.iter_mut().find(|token| token.id == "surface-page").unwrap();
    page.roles = catalog.get("text-quiet").unwrap().roles;
    host.catalog = garzone::Catalog::new(tokens, Default::default());
    let conflict = proposal.apply(&mut host, &Default::default()).unwrap_err();
    assert_eq!(conflict.kind(), garzone::ErrorKind::Conflict);

    host.catalog = catalog;
    proposal.apply(&mut host, &Default::default()).unwrap();
    host.call("swapToken", json!({"from": "16px", "to": "space-m"}));
    assert_eq!(
        host.props("page"),
        json!({"backgroundImage": gradient("surface-page"), "padding": "13px 8px"})
    );
}

#[test]
fn no_tool_writes_outside_the_fence() {
    for (tool, arguments) in [
        ("insertNode", json!({"parentId": "aside", "type": "text"})),
        ("removeNodes", json!({"nodeIds": ["d"]})),
        ("moveNodes", json!({"nodeIds": ["a"], "parentId": "aside"})),
        ("moveNodes", json!({"nodeIds": ["d"], "parentId": "card"})),
        ("duplicateNode", json!({"nodeId": "card"})),
        ("wrapNodes", json!({"nodeIds": ["card"]})),
        ("swapToken", json!({"from": "text-strong", "to": "text-quiet", "within": ["page"]})),
    ] {
        let options = SessionOptions { within: Some(vec!["card".into()]), ..SessionOptions::default() };
        let result =
            Session::open_with(Host::sample(), options).unwrap().call(tool, &arguments.to_string()).unwrap();
        assert!(result.content.contains("is outside"), "{tool} {arguments}: {}", result.content);
    }
}

#[test]
fn the_catalog_of_tools_is_fixed() {
    let mut names: Vec<_> = tool_specs().iter().map(|tool| tool.name.as_str()).collect();
    names.sort_unstable();
    let expected = "alignNodes duplicateNode getSelection insertNode insertSubtree listTokens moveNodes \
                    readSubtree removeNodes setProp swapToken wrapNodes";
    assert_eq!(names.join(" "), expected);
    assert!(tool_specs().iter().all(|tool| json!(tool)["parameters"]["type"] == "object"));
}

#[test]
fn numbers_that_stand_for_text_keep_their_digits() {
    let (even, odd) = ("9007199254740992", "9007199254740993");
    let mut host = Host::new(node("page", "frame", json!({}), vec![text(even), text(odd)]));
    let mut session = Session::open(&mut host).unwrap();
    session.call("setProp", &format!(r#"{{"nodeIds": [{odd}], "props": {{"text": 19.90}}}}"#)).unwrap();
    session.call("duplicateNode", &format!(r#"{{"nodeId": {odd}}}"#)).unwrap();
    session.commit("test").unwrap();
    let texts: Vec<_> = host.root.children.iter().map(|child| child.props.text("text").unwrap()).collect();
    assert_eq!(texts, [even, "19.90", "19.90"]);
}

#[test]
fn wrapped_nodes_lie_as_they_did() {
    let column = json!({"display": "flex", "flexDirection": "column", "gap": "8px", "alignItems": "center"});
    for (props, wrapper) in [
        (
            json!({}),
            json!({"display": "flex", "flexDirection": "column", "gap": "8px", "alignItems": "center", "width": "fill"}),
        ),
        (
            json!({"gap": 4, "width": "90px"}),
            json!({"display": "flex", "flexDirection": "column", "gap": "4px", "alignItems": "center", "width": "90px"}),
        ),
        (json!({"display": "block"}), json!({"display": "block", "width": "fill"})),
    ] {
        let children = vec![node("a", "frame", json!({"width": "fill"}), vec![]), text("b")];
        let mut host = Host::new(node("page", "frame", column.clone(), children));
        host.call("wrapNodes", json!({"nodeIds": ["a", "b"], "props": props}));
        assert_eq!(json!(host.root.children[0].props), wrapper);
    }
}

#[test]
fn a_position_that_is_not_in_px_is_never_taken_for_zero() {
    let canvas = |place: Value| {
        let children =
            vec![node("a", "frame", place, vec![]), node("b", "frame", json!({"left": 50}), vec![])];
        Host::new(node("page", "frame", json!({}), children))
    };
    let left = json!({"nodeIds": ["a", "b"], "edge": "left"});
    for place in [json!({"left": "50%"}), json!({"position": "absolute", "right": 0})] {
        assert_malformed(&mut canvas(place), "alignNodes", &left, "is not known");
    }
    let mut host = canvas(json!({"left": "var(--space-l)"}));
    host.call("alignNodes", left);
    assert_eq!(
        [host.props("a"), host.props("b")],
        [json!({"left": "var(--space-l)"}), json!({"left": "16px"})]
    );
}

#[test]
fn no_component_comes_to_hold_itself() {
    let instance = |id, component| node(id, "instance", json!({"component": component}), vec![]);
    let frame = |id, children| node(id, "frame", json!({}), children);
    for (tool, arguments) in [
        ("insertNode", json!({"parentId": "inner", "type": "instance", "props": {"component": "outer"}})),
        ("moveNodes", json!({"nodeIds": ["loose"], "parentId": "inner"})),
        ("moveNodes", json!({"nodeIds": ["outer"], "parentId": "inner"})),
        ("setProp", json!({"nodeIds": ["nested"], "props": {"component": "outer"}})),
    ] {
        let outer = frame("outer", vec![instance("nested", "inner")]);
        let mut host =
            Host::new(frame("page", vec![frame("inner", vec![]), outer, instance("loose", "inner")]));
        host.description.components =
            ["inner", "outer"].map(|id| Component { id: id.into(), name: String::new() }).into();
        assert_malformed(&mut host, tool, arguments, "inside that component");
    }
}

#[test]
fn moved_nodes_arrive_in_the_order_given() {
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut ids = ["a", "b", "c", "d"];
        rng.shuffle(&mut ids);
        let moving = &ids[..rng.usize(1..=ids.len())];
        let mut expected: Vec<_> = ["a", "b", "c"].into_iter().filter(|id| !moving.contains(id)).collect();
        let at = rng.usize(..=expected.len());
        let mut host = Host::sample();
        host.call("moveNodes", json!({"nodeIds": moving, "parentId": "card", "before": expected.get(at)}));
        expected.splice(at..at, moving.iter().copied());
        assert!(host.get("card").children.iter().map(|child| child.id.as_str()).eq(expected), "seed {seed}");
    }
}

#[test]
fn a_swap_or_a_snap_of_a_shorthand_keeps_its_longhands() {
    for (tool, arguments, padding) in [
        ("swapToken", json!({"from": "space-m", "to": "space-l"}), "8px"),
        ("alignNodes", json!({"nodeIds": ["page"], "grid": true}), "15px"),
    ] {
        let mut host =
            Host::new(node("page", "frame", json!({"padding": padding, "paddingLeft": "4px"}), vec![]));
        host.call(tool, arguments);
        assert_eq!(host.props("page"), json!({"padding": "16px", "paddingLeft": "4px"}), "{tool}");
    }
}

#[test]
fn a_shorthand_and_its_longhand_may_be_written_back_together() {
    let props = json!({"padding": "13px", "paddingLeft": "5px"});
    let mut host = Host::new(node("page", "frame", props.clone(), vec![]));
    assert!(host.call("setProp", json!({"nodeIds": ["page"], "props": props})).contains("already so"));
}

#[test]
fn a_prop_that_set_prop_refuses_is_refused_on_a_new_node_too() {
    let host = &mut Host::sample();
    let text = |props| json!({"parentId": "page", "type": "text", "props": props});
    assert_malformed(host, "insertNode", text(json!({"gap": 8})), "Call again without gap");
    assert_malformed(host, "insertNode", text(json!({"icon": "star"})), "type text has no icon");
    let labelled = json!({"type": "frame", "props": {"text": "Buy"}, "children": [{"type": "icon"}]});
    assert_malformed(host, "insertSubtree", json!({"parentId": "page", "subtree": labelled}), "inside it");
    assert_malformed(host, "wrapNodes", json!({"nodeIds": ["a"], "props": {"text": "Buy"}}), "inside it");
    assert_malformed(
        host,
        "duplicateNode",
        json!({"nodeId": "a", "overrides": {"a": {"gap": 8}}}),
        "no children",
    );
}
