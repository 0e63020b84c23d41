//! Aligning, moving and wrapping by what one sees, and the sizes and colours of new nodes.

use garzone::tree::Bounds;
use garzone::{
    CallStatus, Change, Document, Edit, ErrorKind, NodeId, NodeRecord, Result, Selection, Session, ToolPort,
};
use serde_json::{Value, json};

use crate::host::{Host, assert_malformed, commit_calls, node};

fn pen(children: Value) -> Document {
    Document::parse(&json!({"version": "2.17", "children": children}).to_string()).unwrap()
}

/// A board without a layout.
fn free(children: Value) -> Document {
    pen(
        json!([{"type": "frame", "id": "board", "width": 800, "height": 600, "layout": "none", "children": children}]),
    )
}

fn square(id: &str, x: i32, y: i32, side: i32) -> Value {
    json!({"type": "rectangle", "id": id, "x": x, "y": y, "width": side, "height": side})
}

fn with(mut node: Value, members: Value) -> Value {
    node.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    node
}

fn label(id: &str) -> Value {
    json!({"type": "text", "id": id, "content": "Hello there", "fill": "#111111"})
}

/// A column of 300 by 200 at 100, 50, with a bar that fills it below a text.
fn column() -> Value {
    let bar = json!({"type": "rectangle", "id": "bar", "width": "fill_container", "height": 20, "x": 999});
    json!({"type": "frame", "id": "column", "x": 100, "y": 50, "width": 300, "layout": "vertical", "padding": 16,
           "gap": 8, "children": [label("title"), bar]})
}

fn call(port: &mut dyn ToolPort, tool: &str, arguments: Value) -> String {
    commit_calls(port, &[(tool, arguments)])
}

fn seen(document: &Document, id: &str) -> [f64; 4] {
    let Bounds { x, y, width, height } = document.bounds(id).unwrap();
    [x, y, width, height].map(|px| (px * 10.0).round() / 10.0)
}

#[track_caller]
fn assert_keeps_look(document: &mut Document, tool: &str, arguments: Value, ids: &[&str]) {
    let look = |document: &Document| ids.iter().map(|id| seen(document, id)).collect::<Vec<_>>();
    let before = look(document);
    call(document, tool, arguments);
    assert_eq!(look(document), before, "{}", document.to_text());
}

/// The saved object of the last child of a node.
fn last_in(document: &Document, parent: &str) -> Value {
    fn find(node: &Value, id: &str) -> Option<Value> {
        if node["id"] == id {
            return Some(node.clone());
        }
        node["children"].as_array()?.iter().find_map(|child| find(child, id))
    }
    find(
        &serde_json::from_str(&document.to_text()).unwrap(),
        document.node(parent).unwrap().children.last().unwrap(),
    )
    .unwrap()
}

#[test]
fn the_edges_that_one_sees_are_aligned() {
    let nodes = json!([
        square("plain", 200, 0, 40),
        with(square("turned", 500, 100, 60), json!({"rotation": 135})),
        with(square("flipped", 300, 200, 50), json!({"flipX": true})),
        with(label("text"), json!({"x": 20, "y": 300})),
        {"type": "frame", "id": "hugging", "x": 600, "y": 400, "padding": 12, "children": [label("inner")]},
        {"type": "group", "id": "group", "x": 90, "y": 500, "children": [square("part", 30, 5, 20)]},
    ]);
    let ids = ["plain", "turned", "flipped", "text", "hugging", "group"];
    for (edge, share) in [("left", 0.0), ("centerX", 0.5), ("right", 1.0)] {
        let mut document = free(nodes.clone());
        call(&mut document, "alignNodes", json!({"nodeIds": ids, "edge": edge}));
        let edges = ids.map(|id| seen(&document, id)).map(|[x, _, width, _]| x + share * width);
        assert!(edges.iter().all(|edge| (edge - edges[0]).abs() < 0.2), "{edge}: {edges:?}");
    }
}

#[test]
fn a_text_is_centred_as_the_response_has_left_it() {
    let mut document = free(json!([label("text")]));
    let shorten = ("setProp", json!({"nodeIds": ["text"], "props": {"text": "Hi"}}));
    commit_calls(&mut document, &[shorten, ("alignNodes", json!({"nodeIds": ["text"], "edge": "centerX"}))]);
    let [x, _, width, _] = seen(&document, "text");
    assert!(width < 20.0 && x + width / 2.0 == 400.0, "{x} {width}");
}

#[test]
fn a_node_that_hangs_from_the_far_edge_goes_on_doing_so() {
    let dot = json!({"id": "dot", "type": "frame", "props": {"position": "absolute", "right": 0, "width": 20, "height": 20}});
    let page = json!({"id": "page", "type": "frame", "props": {"width": 200, "height": 90, "border": "5px solid red"}, "children": [dot]});
    let mut document = Document::parse(&page.to_string()).unwrap();
    call(&mut document, "alignNodes", json!({"nodeIds": ["dot"], "edge": "centerX"}));
    assert_eq!((seen(&document, "dot")[0], document.node("dot").unwrap().props.get("left")), (90.0, None));
}

#[test]
fn distributing_keeps_the_order_or_is_refused() {
    let spread = json!({"nodeIds": ["a", "b", "c"], "distribute": "x"});
    let mut overlapping =
        free(json!([square("a", 0, 0, 40), square("b", 10, 0, 40), square("c", 60, 0, 40)]));
    call(&mut overlapping, "alignNodes", spread.clone());
    assert_eq!(seen(&overlapping, "b")[0], 30.0);
    let mut covered = free(json!([square("a", 0, 0, 500), square("b", 20, 0, 50), square("c", 100, 0, 50)]));
    assert_malformed(&mut covered, "alignNodes", spread, "no room");
}

#[test]
fn the_cells_of_a_grid_are_not_free() {
    let cell = |id| node(id, "frame", json!({"left": 0, "width": 50}), vec![]);
    let mut host = Host::new(node("page", "frame", json!({"display": "grid"}), vec![cell("a"), cell("b")]));
    assert_malformed(&mut host, "alignNodes", json!({"nodeIds": ["a", "b"], "edge": "right"}), "grid");
}

#[test]
fn an_editor_without_flex_centres_a_new_node() {
    let mut host = Host::new(node("page", "frame", json!({"width": 200}), vec![]));
    host.description.props = Some(["left", "top", "width", "height"].map(Into::into).into());
    let insert =
        ("insertNode", json!({"parentId": "page", "type": "frame", "props": {"width": 80}, "as": "box"}));
    commit_calls(&mut host, &[insert, ("alignNodes", json!({"nodeIds": ["@box"], "edge": "centerX"}))]);
    assert_eq!(host.root.children[0].props.text("left"), Some("60px"));
}

#[test]
fn the_grid_leaves_the_parts_of_a_drawing_unless_they_are_named() {
    let icon = json!({"type": "frame", "id": "icon", "layout": "none", "width": 48, "height": 48,
        "children": [square("dot", 15, 0, 10)]});
    let mut document = pen(json!([{"type": "frame", "id": "board", "children": [icon]}]));
    let mut snap = |id: &str| call(&mut document, "alignNodes", json!({"nodeIds": [id], "grid": true}));
    assert_eq!(snap("board"), "Done: it was already so.");
    assert_eq!(snap("dot"), "Done:\n\"dot\" left: \"15px\" to \"16px\"");
}

#[test]
fn the_grid_snaps_what_is_on_a_board_and_leaves_the_board() {
    let row =
        json!({"type": "frame", "id": "row", "x": 15, "gap": 7, "children": [square("flowing", 13, 0, 10)]});
    let mut document =
        pen(json!([{"type": "frame", "id": "board", "x": 1003, "layout": "none", "children": [row]}]));
    let report = call(&mut document, "alignNodes", json!({"nodeIds": ["board"], "grid": true}));
    assert_eq!(report, "Done:\n\"row\" gap: \"7px\" to \"8px\"\n\"row\" left: \"15px\" to \"16px\"");
}

/// An editor of free nodes with its own boxes. A text is 10px wide for each letter.
struct Measuring {
    host: Host,
    has_measure: bool,
}

impl Measuring {
    fn new(has_measure: bool) -> Self {
        let text = node("label", "text", json!({"text": "Long label", "left": 4, "top": 4}), vec![]);
        Self { host: Host::new(node("page", "frame", json!({}), vec![text])), has_measure }
    }
}

fn bounds_of(props: &garzone::Props) -> Bounds {
    let [x, y] = ["left", "top"].map(|key| props.get(key).and_then(|px| px.as_px()).unwrap_or(0.0));
    Bounds { x, y, width: props.text("text").map_or(200.0, |text| 10.0 * text.len() as f64), height: 20.0 }
}

impl ToolPort for Measuring {
    fn get_selection(&mut self) -> Result<Selection> {
        self.host.get_selection()
    }
    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        let measured = |record: NodeRecord| NodeRecord { bounds: Some(bounds_of(&record.props)), ..record };
        Ok(self.host.read_nodes(ids)?.into_iter().map(|record| record.map(measured)).collect())
    }
    fn commit(&mut self, change: &Change) -> Result<()> {
        self.host.commit(change)
    }
    fn measure(&mut self, change: &Change, ids: &[NodeId]) -> Result<Option<Vec<Option<Bounds>>>> {
        let mut after = Host::new(self.host.root.clone());
        after.commit(change)?;
        Ok(self.has_measure.then(|| ids.iter().map(|id| Some(bounds_of(&after.get(id).props))).collect()))
    }
}

#[test]
fn bounds_count_until_an_edit_outdates_them() {
    let set = |props| ("setProp", json!({"nodeIds": ["label"], "props": props}));
    let copy = ("duplicateNode", json!({"nodeId": "label", "as": "copy"}));
    let font = ("setProp", json!({"nodeIds": ["page"], "props": {"fontWeight": 700}}));
    let sibling = ("insertNode", json!({"parentId": "page", "type": "frame"}));
    for (earlier, id, has_measure, left) in [
        (vec![set(json!({"color": "text-primary", "left": 30}))], "label", false, Some("50px")),
        (vec![sibling], "label", false, Some("50px")),
        (vec![copy.clone()], "@copy", false, Some("50px")),
        (vec![set(json!({"text": "Hi"}))], "label", false, None),
        (vec![set(json!({"text": "Hi"})), copy], "@copy", false, None),
        (vec![font], "label", false, None),
        (vec![set(json!({"text": "Hi"}))], "label", true, Some("90px")),
    ] {
        let mut session = Session::open(Measuring::new(has_measure)).unwrap();
        for (tool, arguments) in &earlier {
            assert_eq!(session.call(tool, &arguments.to_string()).unwrap().status, CallStatus::Ok);
        }
        let result =
            session.call("alignNodes", &json!({"nodeIds": [id], "edge": "centerX"}).to_string()).unwrap();
        let written = match session.edits().last() {
            Some(Edit::Set { value: Some(value), .. }) if result.status == CallStatus::Ok => value.as_str(),
            _ => None,
        };
        assert_eq!(written, left, "{earlier:?}: {}", result.content);
    }
}

#[test]
fn a_size_that_an_offset_came_from_must_still_hold() {
    let chip = json!({"type": "frame", "id": "chip", "children": [label("inner")]});
    for (id, props, conflicts) in [
        ("inner", json!({"text": "Longer than it was"}), true),
        ("board", json!({"width": 500}), true),
        ("inner", json!({"color": "text-primary"}), false),
        ("board", json!({"left": 500}), false),
    ] {
        let mut session = Session::open(free(json!([chip]))).unwrap();
        session.call("alignNodes", r#"{"nodeIds": ["chip"], "edge": "centerX"}"#).unwrap();
        call(session.port_mut(), "setProp", json!({"nodeIds": [id], "props": props}));
        let failure = session.commit("Centre").err().map(|error| error.kind());
        assert_eq!(failure, conflicts.then_some(ErrorKind::Conflict), "{id} {props}");
    }
}

#[test]
fn a_moved_node_that_ends_free_stays_where_it_is_seen() {
    let card = json!({"type": "frame", "id": "card", "x": 90, "y": 40, "width": 400, "height": 300, "layout": "none"});
    let turned = with(card.clone(), json!({"id": "turned", "rotation": 30}));
    for (id, parent) in
        [("dot", "card"), ("dot", "turned"), ("bar", "card"), ("bar", "board"), ("title", "turned")]
    {
        let mut document = free(json!([card, turned, column(), square("dot", 120, 70, 10)]));
        assert_keeps_look(&mut document, "moveNodes", json!({"nodeIds": [id], "parentId": parent}), &[id]);
    }
    let mut document = free(json!([card, square("far", 700, 500, 10)]));
    assert!(
        call(&mut document, "moveNodes", json!({"nodeIds": ["far"], "parentId": "card"})).contains("outside")
    );
}

#[test]
fn a_node_that_leaves_a_css_flow_keeps_its_box() {
    let bar = json!({"id": "bar", "type": "frame", "props": {"height": 20, "marginTop": 6}});
    let props = json!({"position": "absolute", "left": 50, "top": 30, "width": 200, "display": "flex", "flexDirection": "column", "padding": 8});
    let list = json!({"id": "list", "type": "frame", "props": props, "children": [bar]});
    let page =
        json!({"id": "page", "type": "frame", "props": {"width": 800, "height": 600}, "children": [list]});
    let mut document = Document::parse(&page.to_string()).unwrap();
    assert_keeps_look(&mut document, "moveNodes", json!({"nodeIds": ["bar"], "parentId": "page"}), &["bar"]);
}

#[test]
fn a_host_without_a_layout_has_its_offsets_recounted() {
    let at = |id, left, top| node(id, "frame", json!({"left": left, "top": top}), vec![]);
    let mut host =
        Host::new(node("page", "frame", json!({}), vec![at("card", 400, 300), at("dot", 420, 330)]));
    host.call("moveNodes", json!({"nodeIds": ["dot"], "parentId": "card"}));
    assert_eq!(host.props("dot"), json!({"left": "20px", "top": "30px"}));
}

#[test]
fn wrapping_keeps_the_look() {
    let turned = with(square("turned", 500, 100, 60), json!({"rotation": 90}));
    let mut document = free(json!([turned, with(label("text"), json!({"x": 600, "y": 300}))]));
    assert_keeps_look(
        &mut document,
        "wrapNodes",
        json!({"nodeIds": ["turned", "text"]}),
        &["turned", "text"],
    );
    let ([x, y, width, height], frame) =
        (seen(&document, "text"), document.node("text").unwrap().parent.unwrap());
    assert_eq!(seen(&document, &frame), [500.0, 40.0, x + width - 500.0, y + height - 40.0]);

    let badge = with(square("badge", 280, 4, 12), json!({"layoutPosition": "absolute"}));
    let mut with_badge = column();
    with_badge["children"].as_array_mut().unwrap().push(badge);
    let ids = ["title", "bar", "badge"];
    for props in [json!({}), json!({"display": "block"})] {
        let arguments = json!({"nodeIds": ids, "props": props});
        assert_keeps_look(
            &mut free(json!([with_badge])),
            "wrapNodes",
            arguments,
            &["title", "bar", "badge", "column"],
        );
    }

    let ends = json!([square("a", 0, 0, 10), square("b", 0, 0, 10)]);
    let bar = json!({"type": "frame", "id": "bar", "width": 300, "justifyContent": "space_between", "children": ends});
    assert_keeps_look(&mut pen(json!([bar])), "wrapNodes", json!({"nodeIds": ["a", "b"]}), &["a", "b"]);
}

#[test]
fn free_nodes_flow_in_the_order_that_they_are_seen() {
    let row = json!([square("c", 142, 20, 20), square("a", 50, 10, 40), square("b", 106, 20, 20)]);
    let stack = json!([square("b", 50, 58, 40), square("c", 50, 106, 40), square("a", 50, 10, 40)]);
    for nodes in [row, stack] {
        let arguments = json!({"nodeIds": ["b", "a", "c"], "props": {"display": "flex"}});
        assert_keeps_look(&mut free(nodes), "wrapNodes", arguments, &["a", "b", "c"]);
    }
}

#[test]
fn a_new_or_copied_board_finds_free_space() {
    let board = |id, x, y| json!({"type": "frame", "id": id, "x": x, "y": y, "width": 400, "height": 800});
    let hugging = json!({"type": "frame", "id": "hugging", "x": 500, "y": 700, "children": [square("wide", 0, 0, 300)]});
    let mut document =
        pen(json!([board("home", 0, 0), hugging, board("far", 3000, 0), board("below", 900, 2000)]));
    call(&mut document, "duplicateNode", json!({"nodeId": "home", "parentId": "document", "before": "home"}));
    let copy = document.node(&document.node("document").unwrap().children[0]).unwrap().props;
    assert_eq!((copy.text("left"), copy.text("top")), (Some("900px"), Some("0px")));
    for (props, x) in [(json!({"width": 400}), 3500), (json!({"left": 7}), 7)] {
        call(&mut document, "insertNode", json!({"parentId": "document", "type": "frame", "props": props}));
        assert_eq!(last_in(&document, "document")["x"], x);
    }
}

#[test]
fn a_new_node_has_a_size() {
    let dot = json!({"type": "ellipse", "props": {"left": 30, "top": 10, "width": 20}});
    for (subtree, size) in [
        (json!({"type": "rectangle"}), [100.0, 100.0]),
        (json!({"type": "image", "props": {"src": "a.png", "height": 40}}), [40.0, 40.0]),
        (json!({"type": "frame"}), [100.0, 100.0]),
        (json!({"type": "frame", "children": [dot]}), [20.0, 20.0]),
        (json!({"type": "frame", "props": {"display": "block"}, "children": [dot]}), [50.0, 30.0]),
        (
            json!({"type": "text", "props": {"text": "Hello there", "height": 50}}),
            [seen(&free(json!([label("a")])), "a")[2], 50.0],
        ),
    ] {
        let mut session = Session::open(free(json!([]))).unwrap();
        let result = session
            .call("insertSubtree", &json!({"parentId": "board", "subtree": subtree}).to_string())
            .unwrap();
        assert_eq!(session.commit("Add").unwrap().edits.len(), 1, "{}", result.content);
        let document = session.into_port();
        assert_eq!(
            seen(&document, last_in(&document, "board")["id"].as_str().unwrap())[2..],
            size,
            "{subtree}"
        );
    }
}

#[test]
fn a_size_that_would_be_lost_is_stored() {
    for (id, props) in
        [("column", json!({"display": "block"})), ("bar", json!({"position": "absolute", "left": 16}))]
    {
        let ids = if id == "bar" { &["title", "bar"][..] } else { &["column", "title", "bar"] };
        assert_keeps_look(
            &mut free(json!([column()])),
            "setProp",
            json!({"nodeIds": [id], "props": props}),
            ids,
        );
    }
    let mut document = free(json!([column()]));
    let [.., width, _] = seen(&document, "title");
    call(&mut document, "setProp", json!({"nodeIds": ["title"], "props": {"height": 60}}));
    assert_eq!(seen(&document, "title")[2..], [width, 60.0]);
    call(&mut document, "duplicateNode", json!({"nodeId": "bar", "parentId": "board"}));
    assert_eq!(last_in(&document, "board")["width"], 268);
}

#[test]
fn a_size_that_nothing_gives_is_refused() {
    let document = &mut free(json!([square("box", 0, 0, 10)]));
    for (id, size) in [("box", json!("fill")), ("box", Value::Null), ("board", json!("hug"))] {
        assert_malformed(
            document,
            "setProp",
            json!({"nodeIds": [id], "props": {"width": size}}),
            "Give width in px",
        );
    }
    let insert = json!({"parentId": "board", "type": "frame", "props": {"height": "fill"}});
    assert_malformed(document, "insertNode", insert, "Give height in px");
}

#[test]
fn a_new_icon_takes_the_set_of_its_neighbours() {
    let icon = json!({"type": "icon", "id": "play", "icon": "play", "library": "My Icons", "weight": 300});
    let nested = (0..4)
        .fold(icon, |inner, level| json!({"type": "frame", "id": format!("f{level}"), "children": [inner]}));
    let mut document = free(json!([nested]));
    call(
        &mut document,
        "insertNode",
        json!({"parentId": "board", "type": "icon", "props": {"icon": "touch_app"}}),
    );
    let added = last_in(&document, "board");
    assert_eq!((&added["library"], &added["weight"]), (&json!("My Icons"), &json!(300)));
}

#[test]
#[cfg(feature = "render")]
fn an_unknown_icon_is_answered_with_the_nearest() {
    let document = &mut free(json!([{"type": "icon", "id": "sign", "icon": "star", "library": "lucide"}]));
    assert_malformed(
        document,
        "setProp",
        json!({"nodeIds": ["sign"], "props": {"icon": "hous"}}),
        "\"house\"",
    );
    let insert = json!({"parentId": "board", "type": "icon", "props": {"icon": "arrow-lft"}});
    assert_malformed(document, "insertNode", insert, "one of: \"arrow-left\"");
}

#[test]
fn a_default_colour_can_be_read_on_what_lies_behind_it() {
    let themed = |light, dark| json!({"type": "color", "value": [{"value": light}, {"value": dark, "theme": {"Mode": "Dark"}}]});
    let variables =
        json!({"text-main": themed("#111111", "#eeeeee"), "text-inverse": themed("#eeeeee", "#111111")});
    let shade = with(square("shade", 0, 0, 300), json!({"fill": "#101018"}));
    for (board, fill) in [
        (json!({"fill": "#ffffff"}), "$text-main"),
        (json!({"fill": "#101018"}), "$text-inverse"),
        (json!({"fill": "#101018", "theme": {"Mode": "Dark"}}), "$text-main"),
        (json!({"fill": "#ffffff", "theme": {"Mode": "Dark"}}), "$text-inverse"),
        (json!({"fill": "#ffffff", "layout": "none", "children": [shade]}), "$text-inverse"),
    ] {
        let board = with(json!({"type": "frame", "id": "board", "width": 400, "height": 400}), board);
        let file = json!({"version": "2.17", "themes": {"Mode": ["Light", "Dark"]}, "variables": variables, "children": [board]});
        for (kind, content) in [("text", "Hint"), ("icon", "star")] {
            let mut document = Document::parse(&file.to_string()).unwrap();
            call(
                &mut document,
                "insertNode",
                json!({"parentId": "board", "type": kind, "props": {kind: content}}),
            );
            assert_eq!(last_in(&document, "board")["fill"], fill, "{kind} on {board}");
        }
    }
}

#[test]
fn a_text_that_would_inherit_an_unreadable_colour_gets_a_token() {
    let mut document =
        Document::parse(r##"{"id": "page", "type": "frame", "props": {"backgroundColor": "#101018"}}"##)
            .unwrap();
    call(&mut document, "insertNode", json!({"parentId": "page", "type": "text", "props": {"text": "Hint"}}));
    assert_eq!(last_in(&document, "page")["props"]["color"], "var(--text-inverse)");
}

#[test]
fn a_text_that_no_token_suits_needs_a_colour() {
    let board = json!({"type": "frame", "id": "board", "fill": "#101018"});
    let file = json!({"version": "2.17", "variables": {"text-main": {"type": "color", "value": "#111111"}}, "children": [board]});
    let insert = json!({"parentId": "board", "type": "text", "props": {"text": "Hint"}});
    assert_malformed(&mut Document::parse(&file.to_string()).unwrap(), "insertNode", insert, "with a color");
}

#[test]
fn a_read_gives_boxes_on_request_and_unusual_icon_sets() {
    let icon = |id, set| json!({"type": "icon", "id": id, "icon": "star", "library": set, "width": 24, "height": 24});
    let children = json!([icon("usual", "lucide"), icon("other", "phosphor")]);
    let mut document = pen(json!([{"type": "frame", "id": "row", "padding": 4, "children": children}]));
    for query in [json!({"sizes": true}), json!({"sizes": true, "where": {"type": "icon"}})] {
        let read = call(&mut document, "readSubtree", query);
        assert!(read.contains(" (24x24 at 4,4)\n") && read.contains(" (24x24 at 28,4)\n"), "{read}");
        assert!(!read.contains("lucide") && read.contains(".a (set \"phosphor\") "), "{read}");
    }
    assert!(!call(&mut document, "readSubtree", json!({})).contains("24x24"));
    let children = json!([icon("one", "phosphor"), icon("two", "phosphor")]);
    let read = call(
        &mut pen(json!([{"type": "frame", "id": "row", "children": children}])),
        "readSubtree",
        json!({}),
    );
    assert!(
        read.contains("All icons: (set \"phosphor\")\n") && read.matches("phosphor").count() == 1,
        "{read}"
    );
}

/// A board of 400 by 300 in Garzone's format.
fn css_board(props: Value, children: Value) -> Document {
    let props = with(json!({"width": 400, "height": 300}), props);
    Document::parse(
        &json!({"id": "board", "type": "frame", "props": props, "children": children}).to_string(),
    )
    .unwrap()
}

fn tile(id: &str, props: Value) -> Value {
    json!({"id": id, "type": "frame", "props": with(json!({"width": 40, "height": 40}), props)})
}

fn paragraph(id: &str) -> Value {
    json!({"id": id, "type": "text", "props": {"text": "word ".repeat(40)}})
}

#[test]
fn a_plain_wrapper_leaves_flowing_nodes_where_they_are() {
    let (row, wrap) = (json!({"display": "flex"}), |ids: &[&str]| json!({"nodeIds": ids}));
    let asks = [
        json!({"flexGrow": 1}),
        json!({"width": "50%"}),
        json!({"marginLeft": "auto"}),
        json!({"alignSelf": "center"}),
    ];
    for wrapped in asks.map(|props| tile("a", props)).into_iter().chain([paragraph("a")]) {
        let mut document = css_board(row.clone(), json!([tile("b", json!({})), wrapped]));
        assert_keeps_look(&mut document, "wrapNodes", wrap(&["a"]), &["a", "b"]);
    }
    let ids = ["a", "b", "c"];
    let tiles = json!(ids.map(|id| tile(id, json!({"width": 150}))));
    assert_keeps_look(
        &mut css_board(with(row, json!({"flexWrap": "wrap"})), tiles),
        "wrapNodes",
        wrap(&ids),
        &ids,
    );

    for (width, justify) in [(json!("fill_container"), "start"), (json!(40), "space_between")] {
        let children = ids.map(|id| with(square(id, 0, 0, 40), json!({"width": width})));
        let row = json!({"type": "frame", "id": "row", "width": 420, "justifyContent": justify, "children": children});
        assert_keeps_look(&mut pen(json!([row])), "wrapNodes", wrap(&["a", "b"]), &ids);
    }
}

#[test]
fn a_wrapper_that_cannot_keep_the_layout_says_so() {
    let tiles = json!(["a", "b", "c"].map(|id| tile(id, json!({}))));
    let result =
        call(&mut css_board(json!({"display": "flex"}), tiles), "wrapNodes", json!({"nodeIds": ["a", "c"]}));
    assert!(result.contains("The layout has changed"), "{result}");
}

#[test]
fn an_instance_that_places_a_part_keeps_it_there() {
    let inner = json!({"type": "frame", "id": "inner", "layout": "none", "x": 10, "y": 10, "width": 150, "height": 80});
    let card = json!({"type": "frame", "id": "card", "reusable": true, "layout": "none", "width": 200, "height": 100,
                      "children": [square("dot", 20, 20, 10), inner]});
    let moved = json!({"type": "ref", "id": "moved", "ref": "card", "descendants": {"dot": {"x": 60}}});
    let boards = json!([
        card,
        {"type": "frame", "id": "pair", "reusable": true, "x": 300, "children": [moved]},
        {"type": "ref", "id": "outer", "ref": "pair", "x": 600, "descendants": {"moved/dot": {"y": 50}}},
    ]);
    for (tool, arguments) in [
        ("wrapNodes", json!({"nodeIds": ["dot"]})),
        ("moveNodes", json!({"nodeIds": ["dot"], "parentId": "inner"})),
    ] {
        assert_keeps_look(
            &mut pen(boards.clone()),
            tool,
            arguments,
            &["dot", "moved/dot", "outer/moved/dot"],
        );
    }
}

#[test]
fn a_node_that_leaves_a_mirror_or_a_narrow_block_stays_as_it_is_seen() {
    let to_board = json!({"nodeIds": ["a"], "parentId": "board"});
    let mirror = json!({"type": "frame", "id": "mirror", "layout": "none", "x": 200, "width": 150, "height": 80,
                        "flipX": true, "children": [square("a", 10, 10, 40)]});
    assert_keeps_look(&mut free(json!([mirror])), "moveNodes", to_board.clone(), &["a"]);
    let block = with(
        tile("block", json!({"left": 50, "top": 50, "width": 120})),
        json!({"children": [paragraph("a")]}),
    );
    assert_keeps_look(&mut css_board(json!({}), json!([block])), "moveNodes", to_board, &["a"]);
}

#[test]
fn a_node_that_fills_a_hugging_frame_keeps_a_size() {
    let frame = |id: &str, children: Value| json!({"type": "frame", "id": id, "layout": "vertical", "children": children});
    let mut document =
        free(json!([column(), frame("empty", json!([])), frame("snug", json!([square("a", 0, 0, 40)]))]));
    call(&mut document, "moveNodes", json!({"nodeIds": ["bar"], "parentId": "empty"}));
    assert_eq!(seen(&document, "bar")[2], 268.0);
    let fill = json!({"nodeIds": ["a"], "props": {"width": "fill", "height": "fill"}});
    assert_keeps_look(&mut document, "setProp", fill, &["a"]);
    let hug = json!({"nodeIds": ["snug"], "props": {"width": "hug", "height": "hug"}});
    assert_keeps_look(&mut document, "setProp", hug, &["a"]);
}

#[test]
fn an_alignment_wins_over_a_nodes_own_or_says_that_nothing_moved() {
    let tiles = json!([tile("a", json!({"alignSelf": "flex-end"})), tile("b", json!({"width": "fill"}))]);
    let mut document = css_board(json!({"display": "flex"}), tiles);
    call(&mut document, "alignNodes", json!({"nodeIds": ["a", "b"], "edge": "top"}));
    assert_eq!(seen(&document, "a")[1], 0.0);
    let result = call(&mut document, "alignNodes", json!({"nodeIds": ["a", "b"], "edge": "centerX"}));
    assert!(result.contains("None of them moved") && result.contains("a child that fills"), "{result}");
}

#[test]
fn the_grid_leaves_a_negative_gap_and_takes_a_token_to_the_step() {
    let row = |id: &str, gap: Value| json!({"type": "frame", "id": id, "gap": gap, "children": [square(&format!("{id}1"), 0, 0, 10)]});
    let rows = [row("stack", json!(-7)), row("bound", json!("$gap-12"))];
    let step = |px: u32| json!({"type": "number", "value": px});
    let file = json!({"version": "2.17", "variables": {"gap-8": step(8), "gap-12": step(12), "gap-16": step(16)},
        "children": [{"type": "frame", "id": "board", "children": rows}]});
    let mut document = Document::parse(&file.to_string()).unwrap();
    let report = call(&mut document, "alignNodes", json!({"nodeIds": ["board"], "step": 8}));
    assert!(report.ends_with("spacing of \"stack\"."), "{report}");
    assert_eq!(document.node("bound").unwrap().props.text("gap"), Some("var(--gap-8)"));
}

#[test]
fn a_length_that_a_design_happens_to_repeat_is_not_its_whole_scale() {
    let row = |id: &str| json!({"type": "frame", "id": id, "gap": 5, "fill": "#123456", "children": [square(&format!("{id}1"), 0, 0, 10)]});
    let mut document =
        Document::parse(&json!({"version": "2.17", "children": [row("a"), row("b")]}).to_string()).unwrap();
    for gap in [16, 5] {
        call(&mut document, "setProp", json!({"id": "a", "padding": gap}));
    }
    assert_malformed(&mut document, "alignNodes", json!({"id": "a", "step": 7}), "no multiple");
}
