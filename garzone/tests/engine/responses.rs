//! The loop's rules that the shared scenarios cannot express.

use std::sync::mpsc;

use garzone::{
    Agent, ConfigChange, Conversation, Error, ErrorKind, Outcome, Request, ScriptedDriver, ScriptedTurn,
    Usage, respond, subscribe_garzone_config,
};
use serde_json::json;

use crate::host::{Host, done, set};

fn rename() -> ScriptedTurn {
    set(&["a"], json!({"text": "New"}))
}

#[test]
fn a_failing_listener_commits_nothing_unless_it_fails_on_done() {
    for failing in ["tool-call", "tool-result", "edit", "turn-end", "text-delta", "done"] {
        let (mut host, mut endings) = (Host::sample(), Vec::new());
        let request = Request::new("Do it").try_on_event(|event| {
            endings.extend(Some(event.type_name()).filter(|name| matches!(*name, "done" | "error")));
            if event.type_name() == failing { Err(Error::port("listener")) } else { Ok(()) }
        });
        let error = respond(&mut host, &mut ScriptedDriver::new([rename(), done()]), request).unwrap_err();
        let is_late = failing == "done";
        assert_eq!((error.committed(), host.undo.len()), (is_late, usize::from(is_late)), "{failing}");
        assert_eq!(endings, [if is_late { "done" } else { "error" }]);
    }
}

#[test]
fn questions_stand_when_the_relaying_turn_fails() {
    let failing = ScriptedTurn { error: Some(ErrorKind::Network), ..ScriptedTurn::default() };
    let response =
        Host::sample().run(vec![set(&["a"], json!({"color": "red", "padding": 5})), failing]).unwrap();
    assert_eq!((response.outcome, response.clarifications.len()), (Outcome::Asked, 2));
}

#[test]
fn a_failure_of_the_hosts_own_driver_ends_even_the_relaying_turn() {
    let failing = ScriptedTurn { error: Some(ErrorKind::Port), ..ScriptedTurn::default() };
    let mut driver = ScriptedDriver::new([set(&["a"], json!({"color": "red"})), failing]);
    let mut conversation = Conversation::new();
    let ended =
        respond(&mut Host::sample(), &mut driver, Request::new("Red").conversation(&mut conversation));
    assert_eq!((ended.unwrap_err().kind(), conversation.messages().len()), (ErrorKind::Port, 0));
}

#[test]
fn a_failed_read_spoils_only_the_writes_after_it() {
    let (tool, arguments) = ("readSubtree", json!({"nodeId": "nowhere"}));
    let response = Host::sample().run(vec![rename().and_call(tool, &arguments), done()]);
    assert_eq!(response.unwrap().outcome, Outcome::Committed);
    let turn = ScriptedTurn::call(tool, &arguments).and_call("removeNodes", json!({"nodeIds": ["a"]}));
    assert_eq!(Host::sample().run(vec![turn, done()]).unwrap_err().kind(), ErrorKind::Incomplete);
}

#[test]
fn text_and_usage_add_up_over_turns() {
    let usage = Usage { input: 10, cached: 4, output: 2 };
    let turns = [ScriptedTurn { text: "On it.".into(), usage, ..rename() }, ScriptedTurn { usage, ..done() }];
    let mut streamed = String::new();
    let request = Request::new("Rename\n\tthe first").on_event(|event| {
        streamed += json!(event)["text"].as_str().filter(|_| event.type_name() == "text-delta").unwrap_or("")
    });
    let response = respond(&mut Host::sample(), &mut ScriptedDriver::new(turns), request).unwrap();
    assert_eq!((response.text.as_str(), streamed.as_str()), ("On it.\n\nDone.", "On it.\n\nDone."));
    assert_eq!(response.usage, Usage { input: 20, cached: 8, output: 4 });
    assert_eq!(response.change().label, "Rename the first");
}

#[test]
fn bad_requests_fail_before_any_turn() {
    for request in [Request::new(" "), Request::new("x").max_turns(0), Request::new("x").within(["nowhere"])]
    {
        let mut driver = ScriptedDriver::new([done()]);
        assert_eq!(
            respond(&mut Host::sample(), &mut driver, request).unwrap_err().kind(),
            ErrorKind::InvalidInput
        );
        assert!(driver.requests().is_empty());
    }
}

#[test]
fn listeners_hear_of_each_replacement_until_they_leave() {
    let mut agent = Agent::new(Host::sample());
    assert_eq!(agent.run("Hello").unwrap_err().kind(), ErrorKind::Config);
    let (sender, heard) = mpsc::channel();
    let subscription = subscribe_garzone_config(&mut agent, move |change| sender.send(change).unwrap());
    agent.set_provider(ScriptedDriver::new([done()]));
    agent.set_port(Host::sample());
    assert!(agent.unsubscribe(subscription));
    agent.set_port(Host::sample());
    assert_eq!(heard.iter().collect::<Vec<_>>(), [ConfigChange::Provider, ConfigChange::Port]);
    assert_eq!(agent.run("Hello").unwrap().text, "Done.");
}

#[test]
fn a_question_beside_a_call_stands_unless_the_model_goes_on_writing() {
    let asking = || ScriptedTurn { text: "QUESTION: The others too?".into(), ..rename() };
    let response = Host::sample().run(vec![asking(), ScriptedTurn::say("")]).unwrap();
    assert_eq!(response.outcome, Outcome::Asked);
    assert_eq!(response.clarifications[0].question, "The others too?");
    let waiting = ScriptedTurn::say("Waiting for your answer.");
    assert_eq!(Host::sample().run(vec![asking(), waiting]).unwrap().outcome, Outcome::Asked);
    assert_eq!(Host::sample().run(vec![asking(), rename(), done()]).unwrap().outcome, Outcome::Committed);
}

#[test]
fn a_response_that_its_listener_fails_joins_the_conversation_only_if_it_committed() {
    for commit in [false, true] {
        let mut conversation = Conversation::new();
        let request =
            Request::new("Do it").commit(commit).conversation(&mut conversation).try_on_event(|event| {
                if event.type_name() == "done" { Err(Error::port("listener")) } else { Ok(()) }
            });
        respond(&mut Host::sample(), &mut ScriptedDriver::new([rename(), done()]), request).unwrap_err();
        assert_eq!(conversation.messages().is_empty(), !commit);
    }
}

#[test]
fn only_a_response_that_really_is_pending_can_be_applied() {
    for (last, commit) in [(ScriptedTurn::say("QUESTION: Sure?"), false), (done(), true)] {
        let (mut host, mut driver) = (Host::sample(), ScriptedDriver::new([rename(), last]));
        let mut response = respond(&mut host, &mut driver, Request::new("Do it").commit(commit)).unwrap();
        response.outcome = Outcome::Pending;
        assert_eq!(response.apply(&mut host).unwrap_err().kind(), ErrorKind::InvalidInput);
        assert_eq!(host.undo.len(), usize::from(commit));
    }
}

#[test]
fn an_error_keeps_its_source() {
    let source = |error: &Error| std::error::Error::source(error)?.downcast_ref().map(std::io::Error::kind);
    let missing = garzone::Document::open("no/such/design.json").unwrap_err().at("opening");
    assert_eq!(source(&missing), Some(std::io::ErrorKind::NotFound));

    let failure = Error::port("the canvas is gone").with_source(std::io::Error::other("closed"));
    let request = Request::new("Do it").try_on_event(|_| Err(failure.clone()));
    let error = respond(&mut Host::sample(), &mut ScriptedDriver::new([done()]), request).unwrap_err();
    assert_eq!(source(&error), Some(std::io::ErrorKind::Other));
    assert_eq!(json!(error), json!({"kind": "port", "message": "the canvas is gone", "committed": false}));
}
