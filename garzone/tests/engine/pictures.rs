//! `readSubtree {picture: true}`.

use garzone::engine::OnText;
use garzone::port::HostLayout;
use garzone::{
    Change, Conversation, Document, Driver, ErrorKind, Image, NodeId, NodeRecord, Outcome, Request, Result,
    ScriptedDriver, ScriptedTurn, Selection, Session, ToolPort, ToolResult, Turn, TurnRequest, respond,
};
use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::bitmaps::*;
use crate::host::{Host, done, set};
use crate::images::{TextOnly, failing, widths};

/// A host with a canvas of its own. Its pictures are one pixel wider than the change has edits.
struct Drawing(Host);

impl ToolPort for Drawing {
    fn get_selection(&mut self) -> Result<Selection> {
        self.0.get_selection()
    }

    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        self.0.read_nodes(ids)
    }

    fn commit(&mut self, change: &Change) -> Result<()> {
        self.0.commit(change)
    }

    fn render_node(&mut self, change: &Change, id: &NodeId) -> Result<Option<Vec<u8>>> {
        Ok(Some(if id == "d" { b"no image".into() } else { black_png(change.edits.len() as u32 + 1, 1) }))
    }

    fn can_render(&mut self) -> bool {
        true
    }
}

fn look(id: &str) -> ScriptedTurn {
    ScriptedTurn::call("readSubtree", json!({"nodeId": id, "picture": true}))
}

fn rename(name: &str) -> ScriptedTurn {
    set(&["a"], json!({"name": name}))
}

fn last_result(driver: &ScriptedDriver) -> String {
    driver.requests().pop().unwrap().pop().unwrap().content
}

#[test]
fn each_node_of_a_read_is_drawn_up_to_a_limit() {
    let mut host = Host::sample();
    let leaves = (0..6).map(|at| crate::host::text(&format!("t{at}")));
    host.root.children.extend(leaves);
    let mut session = Session::open(Drawing(Host::new(host.root))).unwrap();
    let mut read = |count: usize| {
        let ids: Vec<_> = (0..count).map(|at| format!("t{at}")).collect();
        session.call("readSubtree", &json!({"nodeIds": ids, "picture": true}).to_string()).unwrap()
    };
    let two = read(2);
    assert!(two.images.len() == 2 && two.content.ends_with("Picture of \"t1\"."), "{}", two.content);
    let six = read(6);
    assert!(six.images.len() == 4 && six.content.contains("No further picture"), "{}", six.content);
}

#[test]
fn the_host_draws_the_change_so_far() {
    let mut session = Session::open(Drawing(Host::sample())).unwrap();
    session.call("setProp", r#"{"nodeIds": ["a", "b"], "props": {"name": "Line"}}"#).unwrap();
    let result = session.call("readSubtree", r#"{"nodeId": "card", "picture": true}"#).unwrap();
    assert!(result.content.ends_with("</design>\nPicture of \"card\"."), "{}", result.content);
    assert_eq!(result.images, [black(3, 1)]);
    assert_eq!(session.call("readSubtree", r#"{"picture": false}"#).unwrap().images, []);

    let result = session.call("readSubtree", r#"{"nodeId": "d", "picture": true}"#).unwrap();
    assert!(result.images.is_empty() && result.content.contains("No picture: "), "{}", result.content);
}

#[test]
fn only_the_latest_picture_is_sent_again_and_none_is_kept() {
    let turns =
        [look("card"), rename("1"), look("card"), rename("2"), rename("3"), rename("4"), look("a"), done()];
    let (mut driver, mut conversation) = (ScriptedDriver::new(turns), Conversation::new());
    let request = Request::new("Like this").images([black(9, 1)]).conversation(&mut conversation);
    respond(&mut Drawing(Host::sample()), &mut driver, request).unwrap();
    let sent: Vec<_> = driver.requests().iter().map(|messages| widths(messages)).collect();
    assert_eq!(sent, [&[9][..], &[9, 1], &[9, 1], &[9, 2], &[9, 2], &[9, 2], &[9], &[9, 5]]);
    assert_eq!(widths(conversation.messages()), [9]);
}

#[test]
fn a_turn_gets_four_pictures() {
    let greedy = ScriptedTurn { calls: vec![look("a").calls.remove(0); 5], ..ScriptedTurn::default() };
    let mut driver = ScriptedDriver::new([greedy, done()]);
    respond(&mut Drawing(Host::sample()), &mut driver, "Look").unwrap();
    assert_eq!(widths(&driver.requests()[1]), [1; 4]);
    assert!(last_result(&driver).ends_with("No picture: this turn has enough; ask in the next."));
}

#[test]
fn the_turn_goes_on_without_a_picture_that_the_provider_refuses() {
    for kind in [ErrorKind::Provider, ErrorKind::Config, ErrorKind::InvalidInput, ErrorKind::ContextLength] {
        let mut driver = ScriptedDriver::new([look("a"), failing(kind), rename("1"), look("a"), done()]);
        let response = respond(&mut Drawing(Host::sample()), &mut driver, "Look").unwrap();
        assert_eq!((response.outcome, response.turns), (Outcome::Committed, 4));
        let sent = driver.requests();
        assert_eq!(sent.iter().map(|messages| widths(messages).len()).collect::<Vec<_>>(), [0, 1, 0, 0, 0]);
        assert!(sent[2][3].content.contains("the provider refused the picture"));
        assert!(last_result(&driver).ends_with("No picture: the provider refuses them."));
    }
    for failures in [vec![ErrorKind::Auth], vec![ErrorKind::Provider; 2]] {
        let mut driver =
            ScriptedDriver::new([look("a")].into_iter().chain(failures.iter().copied().map(failing)));
        assert_eq!(
            respond(&mut Drawing(Host::sample()), &mut driver, "Look").unwrap_err().kind(),
            failures[0]
        );
    }
}

#[test]
fn the_argument_is_offered_only_where_it_can_work() {
    struct Offered(bool);
    impl Driver for Offered {
        fn turn(&mut self, request: TurnRequest<'_>, _: OnText<'_>) -> Result<Turn> {
            Ok(Turn::new(json!(request.tools).to_string().contains("picture").to_string(), Vec::new()))
        }

        fn takes_images(&mut self) -> bool {
            self.0
        }
    }
    let offered = |port: &mut dyn ToolPort, sees| respond(port, &mut Offered(sees), "Look").unwrap().text;
    assert_eq!(offered(&mut Drawing(Host::sample()), true), "true");
    assert_eq!(offered(&mut Drawing(Host::sample()), false), "false");
    assert_eq!(offered(&mut Host::sample(), true), "false");

    let driver = ScriptedDriver::new([look("a"), done(), look("a"), done()]);
    respond(&mut Drawing(Host::sample()), &mut TextOnly(driver.clone()), "Look").unwrap();
    assert!(last_result(&driver).ends_with("No picture: you cannot be shown images here."));
    respond(&mut Host::sample(), &mut driver.clone(), "Look").unwrap();
    assert!(last_result(&driver).ends_with("No picture: \"this host draws none\""));
}

fn picture(session: &mut Session<impl ToolPort>, id: &str) -> ToolResult {
    session.call("readSubtree", &json!({"nodeId": id, "picture": true}).to_string()).unwrap()
}

fn centre(image: &Image) -> [u8; 3] {
    pixels(image)[(image.width() / 2, image.height() / 2)].0
}

fn pen(boards: Value) -> String {
    let variables = json!({"surface-alert": {"type": "color", "value": "#ff0000"}});
    json!({"version": "2.8", "variables": variables, "children": boards}).to_string()
}

#[test]
fn garzone_draws_a_documents_working_copy() {
    let inner = json!({"id": "inner", "type": "frame", "width": 40, "height": 20});
    let board = json!({"id": "board", "type": "frame", "width": 3136, "height": 40, "fill": "#0000ff", "children": [inner]});
    let mut session = Session::open(Document::parse(&pen(json!([board]))).unwrap()).unwrap();
    let before = picture(&mut session, "inner").images.remove(0);
    assert_eq!((before.width(), before.height(), centre(&before)), (80, 40, [0, 0, 255]));
    session
        .call("setProp", r#"{"nodeIds": ["inner"], "props": {"backgroundColor": "surface-alert"}}"#)
        .unwrap();
    assert_eq!(centre(&picture(&mut session, "inner").images[0]), [255, 0, 0]);

    let whole = picture(&mut session, "");
    assert!(whole.content.ends_with("Picture of \"board\"."), "{}", whole.content);
    assert_eq!((whole.images[0].width(), whole.images[0].height()), (1_568, 20));

    session.call("setProp", r#"{"nodeIds": ["inner"], "props": {"display": "none"}}"#).unwrap();
    session.call("duplicateNode", r#"{"nodeId": "board"}"#).unwrap();
    for (id, reason) in [("inner", "it is hidden"), ("", "give the nodeId of a board")] {
        let result = picture(&mut session, id);
        assert!(result.images.is_empty() && result.content.contains(reason), "{}", result.content);
    }
}

#[test]
fn so_it_does_for_a_host_that_follows_css_and_names_its_stand_ins() {
    let mut host = Host::sample();
    host.description.layout = Some(HostLayout::Css);
    let mut session = Session::open(host).unwrap();
    session.call("setProp", r#"{"nodeIds": ["a"], "props": {"fontFamily": "Nowhere Sans"}}"#).unwrap();
    let result = picture(&mut session, "page");
    assert!(result.content.contains("\nStand-in: \"a: the font \\\"Nowhere Sans"), "{}", result.content);
    let shown = pixels(&result.images[0]);
    assert_eq!(shown[(shown.width() - 1, shown.height() - 1)], Rgb([255; 3]));
}

#[test]
fn a_picture_shows_only_images_that_the_design_used_or_the_caller_gave() {
    const GREEN: [u8; 3] = [0, 255, 0];
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    for name in ["here.png", "there.png", "part.png", "other.png"] {
        RgbImage::from_pixel(2, 2, Rgb(GREEN)).save(path(name)).unwrap();
    }
    let photo = |id: &str| json!({"id": id, "type": "rectangle", "width": 20, "height": 20, "fill": {"type": "image", "url": format!("{id}.png")}});
    let boards = json!([
        {"id": "one", "type": "frame", "children": [photo("here")]},
        {"id": "two", "type": "frame", "x": 100, "children": [photo("there")]},
        {"id": "tile", "type": "frame", "x": 200, "reusable": true, "children": [photo("part")]},
    ]);
    std::fs::write(path("app.pen"), pen(boards)).unwrap();
    let shows = |request: Request<'_>, edit: ScriptedTurn, id: &str| {
        let mut driver = ScriptedDriver::new([edit, look(id), done()]);
        let mut document = Document::open(path("app.pen")).unwrap();
        document.select(["here"]).unwrap();
        respond(&mut document, &mut driver, request).unwrap();
        let result = driver.requests().pop().unwrap().pop().unwrap();
        let is_shown = centre(&result.images[0]) == GREEN;
        assert_eq!(result.content.contains("did not use it before"), !is_shown, "{}", result.content);
        is_shown
    };
    let other = || set(&["here"], json!({"src": "other.png"}));
    assert!(shows("Go".into(), set(&["here"], json!({"name": "Photo"})), "here"));
    assert!(shows(
        "Go".into(),
        ScriptedTurn::call("duplicateNode", json!({"nodeId": "there", "parentId": "one", "as": "x"})),
        "@x"
    ));
    let instance = json!({"parentId": "one", "type": "instance", "props": {"component": "tile"}, "as": "x"});
    assert!(shows("Go".into(), ScriptedTurn::call("insertNode", instance), "@x"));
    assert!(!shows("Go".into(), other(), "here"));
    assert!(!shows("Use another.png".into(), other(), "here"));
    assert!(shows("Use other.png.".into(), other(), "here"));
    assert!(shows(
        Request::new("Use this").images([Image::open(path("other.png")).unwrap()]),
        other(),
        "here"
    ));
}

#[test]
fn a_write_can_show_the_boards_that_it_edited() {
    let board = |id: &str, x: u32| {
        let dot = json!({"type": "rectangle", "id": format!("{id}-dot"), "width": 9, "height": 9});
        json!({"type": "frame", "id": id, "x": x, "width": 600, "height": 40, "children": [dot]})
    };
    let file =
        json!({"version": "2.17", "children": [board("one", 0), board("two", 700), board("three", 1400)]});
    let mut session = Session::open(Document::parse(&file.to_string()).unwrap()).unwrap();
    for (tool, mut arguments, boards) in [
        (
            "setProp",
            json!({"each": [{"id": "three-dot", "width": 20}, {"id": "one", "name": "One"}]}),
            &["three", "one"][..],
        ),
        ("removeNodes", json!({"nodeIds": ["two-dot"]}), &["two"]),
        ("removeNodes", json!({"nodeIds": ["two"]}), &[]),
    ] {
        arguments["picture"] = true.into();
        let result = session.call(tool, &arguments.to_string()).unwrap();
        let told: Vec<_> =
            result.content.lines().filter_map(|line| line.strip_prefix("Picture of ")).collect();
        assert_eq!(
            told,
            boards.iter().map(|id| format!("\"{id}\".")).collect::<Vec<_>>(),
            "{}",
            result.content
        );
        assert_eq!(result.images.len(), boards.len());
        assert_eq!(result.content.contains("No picture"), boards.is_empty());
    }
    let mut session = Session::open(Drawing(Host::sample())).unwrap();
    let write = json!({"nodeIds": ["a"], "props": {"name": "A"}, "picture": true});
    let result = session.call("setProp", &write.to_string()).unwrap();
    assert!(
        result.content.ends_with("Picture of \"page\".") && result.images.len() == 1,
        "{}",
        result.content
    );
}
