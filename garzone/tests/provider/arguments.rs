//! A call's arguments after a placeholder, repeated, or whole again with each piece.

use serde_json::{Value, json};

use crate::codec::*;
use crate::server::events;
use crate::streams::*;

const WHOLE: &str = r#"{"a":{"a":{}},"b":["é}{",2]}"#;

/// The arguments of each call. `again` has what the later deltas repeat of the first.
fn received(pieces: &[&str], again: (Value, &str)) -> Vec<String> {
    let first = call_delta(json!({"index": 0, "id": "c"}), "f", pieces[0]);
    let rest = pieces[1..].iter().map(|piece| call_delta(again.0.clone(), again.1, *piece));
    let turn = decode(CHAT, chat([first].into_iter().chain(rest), "tool_calls")).unwrap();
    turn.tool_calls().iter().map(|call| call.arguments.clone()).collect()
}

fn received_from_anthropic(pieces: &[&str]) -> String {
    let block = json!({"type": "tool_use", "id": "c", "name": "f", "input": {}});
    let deltas = pieces.iter().map(|piece| {
        json!({"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": piece}})
    });
    let start = json!({"type": "content_block_start", "index": 0, "content_block": block});
    let end = [
        json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}}),
        json!({"type": "message_stop"}),
    ];
    let stream: String =
        [start].into_iter().chain(deltas).chain(end).map(|event| format!("data: {event}\n\n")).collect();
    decode(ANTHROPIC, stream).unwrap().tool_calls()[0].arguments.clone()
}

fn bare() -> (Value, &'static str) {
    (json!({"index": 0}), "")
}

#[test]
fn every_habit_gives_the_arguments_once_however_they_are_cut() {
    let mut random = fastrand::Rng::with_seed(15);
    for _ in 0..200 {
        let share = random.u8(1..=8);
        let mut ends: Vec<_> =
            WHOLE.char_indices().skip(1).map(|(at, _)| at).filter(|_| random.u8(..8) < share).collect();
        ends.push(WHOLE.len());
        let starts = [0].into_iter().chain(ends.clone());
        let deltas: Vec<_> = starts.zip(&ends).map(|(start, end)| &WHOLE[start..*end]).collect();
        let snapshots: Vec<_> = ends.iter().map(|end| &WHOLE[..*end]).collect();
        let placeholder = vec![random.choice(["{}", "{ }", "null", ""]).unwrap()];
        for habit in [
            vec![&deltas],
            vec![&placeholder, &deltas],
            vec![&deltas, &placeholder],
            vec![&deltas, &vec![WHOLE]],
            vec![&deltas, &deltas],
            vec![&snapshots],
            vec![&snapshots, &placeholder],
            vec![&placeholder, &snapshots, &vec![WHOLE]],
        ] {
            let pieces: Vec<&str> = habit.into_iter().flatten().copied().collect();
            assert_eq!(received_from_anthropic(&pieces), WHOLE, "{pieces:?}");
            for again in [bare(), (json!({"index": 0, "id": "c"}), "f")] {
                assert_eq!(received(&pieces, again), [WHOLE], "{pieces:?}");
            }
        }
    }
}

#[test]
fn a_name_without_an_id_may_come_with_them() {
    for pieces in [["{}", WHOLE], [WHOLE, WHOLE]] {
        assert_eq!(received(&pieces, (json!({"index": 0}), "f")), [WHOLE]);
    }
}

#[test]
fn an_object_may_grow_but_not_change() {
    assert_eq!(received(&[r#"{"b":["é}{"]}"#, WHOLE], bare()), [WHOLE]);
    for two in [[r#"{"id":"row1"}"#, r#"{"id":"row12"}"#], [WHOLE, r#"{"a":{}}"#], [WHOLE, r#"{"a":"#]] {
        assert_eq!(received(&two, bare()), [two.concat()]);
    }
}

#[test]
fn snapshots_of_a_large_call_count_once_towards_the_limit() {
    let whole = json!({"text": "x".repeat(100_000)}).to_string();
    let ends = (1..whole.len()).step_by(250).chain([whole.len()]);
    let stream = chat(ends.map(|end| call_delta(json!({"id": "c"}), "f", &whole[..end])), "tool_calls");
    assert!(stream.len() > 16 << 20);
    let turn =
        feed(endpoint(CHAT).request(&question(), &[]).unwrap().1, stream.as_bytes(), usize::MAX).unwrap();
    assert!(turn.tool_calls()[0].arguments == whole);
}

#[test]
fn other_formats_take_a_placeholder_and_a_repeat_too() {
    let start =
        json!({"type": "content_block_start", "content_block": {"type": "tool_use", "id": "c", "name": "f"}});
    let pieces = ["{}", WHOLE, WHOLE]
        .map(|piece| json!({"type": "content_block_delta", "delta": {"partial_json": piece}}));
    let stream = events([start].into_iter().chain(pieces).chain([json!({"type": "message_stop"})]));
    assert_eq!(decode(ANTHROPIC, stream).unwrap().tool_calls()[0].arguments, WHOLE);
}
