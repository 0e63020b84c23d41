//! The decoders against recorded replies of real providers.

use garzone::Turn;
use garzone::provider::Frame;
use serde_json::{Value, json};

use crate::codec::*;
use crate::recorded::{Recording, recordings};

fn summary(turn: &Turn) -> Value {
    let calls = turn.tool_calls().iter().map(|call| {
        let arguments: Value = serde_json::from_str(&call.arguments).unwrap();
        json!({"id": Some(&call.id).filter(|id| !id.is_empty()), "name": call.name, "arguments": arguments})
    });
    let usage = (turn.usage != Default::default())
        .then(|| json!({"input": turn.usage.input, "output": turn.usage.output}));
    json!({"text": turn.text(), "tool_calls": calls.collect::<Vec<_>>(), "finish": turn.finish, "usage": usage})
}

/// The turn as a client of Garzone's own server receives it.
fn relayed(turn: &Turn) -> Turn {
    let frames =
        [Frame::TextDelta { text: turn.text().into() }].into_iter().chain(Frame::closing(turn.clone()));
    decode(PROXY, frames.map(|frame| frame.to_event()).collect::<String>()).unwrap()
}

#[test]
#[cfg_attr(not(corpus), ignore = "needs GARZONE_CORPUS")]
fn each_gives_its_expected_turn_and_replays_what_it_must() {
    let recordings = recordings();
    let (count, mut replayed) = (recordings.len(), 0);
    for Recording { model, path, stream, mut expected } in recordings {
        let must_replay = expected.as_object_mut().unwrap().remove("must_replay").unwrap();
        if expected["usage"] == json!({"input": 0, "output": 0}) {
            expected["usage"] = Value::Null;
        }
        let turn = match decode(model, stream) {
            Ok(turn) => turn,
            Err(error) => {
                assert_eq!(expected["finish"], "error", "{path:?}: {error}");
                assert_ne!(error.kind(), garzone::ErrorKind::Protocol, "{path:?}: {error}");
                continue;
            }
        };
        assert_eq!(summary(&turn), expected, "{path:?}");
        assert_eq!(relayed(&turn), turn, "{path:?}");
        let next = next_body(model, &turn);
        for text in must_replay.as_array().unwrap() {
            assert!(holds(&next, text.as_str().unwrap()), "{path:?} does not replay {text}");
            replayed += 1;
        }
    }
    println!("{count} recordings, {replayed} replayed strings");
    assert!(replayed > 0);
}

/// The work grows with the square of the length, so only the shorter recordings take part.
#[test]
#[cfg_attr(not(corpus), ignore = "needs GARZONE_CORPUS")]
fn one_that_is_cut_at_any_byte_gives_all_of_its_calls_or_fails() {
    let recordings = recordings();
    let mut tried = 0;
    for Recording { model, path, stream, .. } in recordings {
        let endpoint = endpoint(model);
        let upto =
            |end: usize| feed(endpoint.request(&question(), &[]).unwrap().1, &stream[..end], usize::MAX);
        let short = stream.len() < 2_500;
        let Some(whole) = upto(stream.len()).ok().filter(|turn| short && !turn.tool_calls().is_empty())
        else {
            continue;
        };
        for (end, turn) in (0..stream.len()).filter_map(|end| Some((end, upto(end).ok()?))) {
            assert_eq!(turn.tool_calls(), whole.tool_calls(), "{path:?} cut at {end}");
        }
        tried += 1;
    }
    println!("{tried} recordings cut at every byte");
    assert!(tried > 0);
}
