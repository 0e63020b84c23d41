//! `readSubtree {picture: true}`.

use garzone::engine::OnText;
use garzone::{
    Change, Conversation, Driver, ErrorKind, NodeId, NodeRecord, Outcome, Request, Result, ScriptedDriver,
    ScriptedTurn, Selection, Session, ToolPort, Turn, TurnRequest, respond,
};
use serde_json::json;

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

    fn render(&mut self, change: &Change, id: &NodeId) -> Result<Option<Vec<u8>>> {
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
    assert!(last_result(&driver).ends_with("No picture: this host draws none."));
}
