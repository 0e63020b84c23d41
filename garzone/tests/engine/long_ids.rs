//! A model sees a short stand-in for a long id, and nobody else does.

use garzone::{Conversation, Event, Outcome, Request, ScriptedDriver, ScriptedTurn, Session, respond};
use serde_json::json;

use crate::host::{Host, assert_malformed, done, node, set};
use crate::read_text::rows;

const CARD: &str = "0b9f6c1e-52d4-80f7-8004-6a1d3c5e7f01";
const TITLE: &str = "0b9f6c1e-52d4-80f7-8004-6a1d3c5e7f02";

fn host() -> Host {
    let title = node(TITLE, "text", json!({"text": "Pro"}), vec![]);
    let note = node("pricing-card-footnote-small", "text", json!({"text": "Monthly"}), vec![]);
    Host::new(node("page", "frame", json!({}), vec![node(CARD, "frame", json!({}), vec![title, note])]))
}

/// Those of the card and its title.
fn stand_ins() -> [String; 2] {
    let read = host().call("readSubtree", json!({}));
    assert!(!read.contains("0b9f") && read.contains("#pricing-card-footnote-small "), "{read}");
    [1, 2].map(|at| rows(&read)[at].id.clone())
}

#[test]
fn a_stand_in_is_taken_wherever_an_id_is_and_in_any_session() {
    let ([card, title], mut host) = (stand_ins(), host());
    assert!(card.len() == 8 && card != title);
    host.call("setProp", json!({"nodeIds": [format!("#{title}")], "props": {"text": "Team"}}));
    host.call(
        "insertNode",
        json!({"parentId": card, "before": title, "type": "text", "props": {"text": "New"}}),
    );
    host.call("duplicateNode", json!({"nodeId": card, "overrides": {&title: {"text": "Free"}}}));
    let texts: Vec<_> = host.root.walk().filter_map(|node| node.props.text("text")).collect();
    assert_eq!(texts, ["New", "Team", "Monthly", "New", "Free", "Monthly"]);
    assert!(!json!(host.root).to_string().contains('~'));
    assert_malformed(&mut host, "setProp", json!({"nodeIds": [CARD], "props": {"text": "x"}}), &card);
    assert_malformed(&mut host, "removeNodes", json!({"nodeIds": ["~1nobody"]}), "no node");
    host.selected = vec![CARD.into(), TITLE.into()];
    assert!(!Session::open(host).unwrap().overview().unwrap().contains("0b9f"));
}

#[test]
fn events_and_replies_have_the_real_ids_through_a_stored_conversation() {
    let ([card, title], mut host) = (stand_ins(), host());
    let mut conversation = Conversation::new();
    let mut run = |host: &mut Host, turns: Vec<ScriptedTurn>| {
        let mut heard = String::new();
        let request = Request::from("Do it").conversation(&mut conversation).on_event(|event: &Event<'_>| {
            heard += &json!(event).to_string();
        });
        let response = respond(host, &mut ScriptedDriver::new(turns), request).unwrap();
        assert!(!heard.contains(&card) && !heard.contains(&title), "{heard}");
        conversation = Conversation::from_json(&conversation.to_json()).unwrap();
        response
    };
    let read = ScriptedTurn::call("readSubtree", json!({"nodeId": card}));
    assert_eq!(
        run(&mut host, vec![read, set(&[&title], json!({"text": "Team"})), done()]).outcome,
        Outcome::Committed
    );
    // Only the conversation knows these ids now.
    host.root.children.clear();
    let reply = run(&mut host, vec![ScriptedTurn::say(format!("{title} was in {card}, ~5 px wide ~"))]).text;
    assert_eq!(reply, format!("{TITLE} was in {CARD}, ~5 px wide ~"));
    let asked = run(&mut host, vec![ScriptedTurn::say(format!("QUESTION: Bring back {card}?"))]);
    assert_eq!(asked.clarifications[0].question, format!("Bring back {CARD}?"));
}

#[test]
fn a_stand_in_that_streams_letter_by_letter_is_expanded() {
    struct Speller(String);
    impl garzone::Driver for Speller {
        fn turn(
            &mut self,
            request: garzone::TurnRequest<'_>,
            on_text: &mut dyn FnMut(&str) -> garzone::Result<()>,
        ) -> garzone::Result<garzone::Turn> {
            self.0.split_inclusive(|_| true).try_for_each(&mut *on_text)?;
            ScriptedDriver::new([ScriptedTurn::say(&self.0)]).turn(request, &mut |_| Ok(()))
        }
    }
    let [card, _] = stand_ins();
    let reply =
        respond(&mut host(), &mut Speller(format!("It is in ~{card} and {card}")), "Where?").unwrap().text;
    assert_eq!(reply, format!("It is in ~{CARD} and {CARD}"));
}
