//! Recorded replies of real providers, from `$GARZONE_CORPUS/streams`.

use std::path::PathBuf;
use std::{env, fs};

use garzone::Turn;
use garzone::provider::Frame;
use serde_json::{Value, json};

use crate::codec::*;

const FOLDERS: [(&str, &str); 4] =
    [("openai-chat", CHAT), ("openai-responses", RESPONSES), ("anthropic", ANTHROPIC), ("gemini", GEMINI)];

/// Each recording's model and path.
fn recordings() -> Vec<(&'static str, PathBuf)> {
    let Some(corpus) = env::var_os("GARZONE_CORPUS").map(PathBuf::from) else {
        println!("skipped: GARZONE_CORPUS is not set");
        return Vec::new();
    };
    let mut found = Vec::new();
    for (folder, model) in FOLDERS {
        let paths =
            fs::read_dir(corpus.join("streams").join(folder)).unwrap().map(|entry| entry.unwrap().path());
        found.extend(
            paths.filter(|path| path.extension().is_some_and(|end| end == "sse")).map(|path| (model, path)),
        );
    }
    assert!(!found.is_empty());
    found
}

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
fn each_gives_its_expected_turn_and_replays_what_it_must() {
    let (recordings, mut replayed) = (recordings(), 0);
    for (model, path) in &recordings {
        let expected = fs::read(path.with_extension("expected.json")).unwrap();
        let mut expected: Value = serde_json::from_slice(&expected).unwrap();
        let must_replay = expected.as_object_mut().unwrap().remove("must_replay").unwrap();
        if expected["usage"] == json!({"input": 0, "output": 0}) {
            expected["usage"] = Value::Null;
        }
        let turn = match decode(model, fs::read(path).unwrap()) {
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
    println!("{} recordings, {replayed} replayed strings", recordings.len());
}

/// The work grows with the square of the length, so only the shorter recordings take part.
#[test]
fn one_that_is_cut_at_any_byte_gives_all_of_its_calls_or_fails() {
    let mut tried = 0;
    for (model, path) in recordings() {
        let (endpoint, stream) = (endpoint(model), fs::read(&path).unwrap());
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
}
