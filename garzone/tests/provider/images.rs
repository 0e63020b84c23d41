//! Images in each wire format.

use std::path::Path;
use std::{env, fs};

use garzone::provider::Endpoint;
use garzone::{ErrorKind, Image, Message, ProviderOptions, ToolCall, tool_specs};
use serde_json::{Value, json};

use crate::bitmaps::*;
use crate::codec::*;
use crate::streams::Script;

/// An image from the user, then three calls of which the first and the last give one.
fn history() -> Vec<Message> {
    let ids = ["call00001", "call00002", "call00003"];
    let calls = ids.map(|id| ToolCall { id: id.into(), name: "readSubtree".into(), arguments: "{}".into() });
    vec![
        Message::system("Be brief."),
        Message::user("Go").with_images(vec![black(1, 1)]),
        Message::assistant("", calls.into()),
        Message::tool(ids[0], "A", false).with_images(vec![black(2, 1)]),
        Message::tool(ids[1], "B", false),
        Message::tool(ids[2], "C", false).with_images(vec![black(3, 1)]),
    ]
}

/// The place of each of the history's images, as a JSON pointer.
fn places(value: &Value, at: &str) -> Vec<String> {
    match value {
        Value::String(text) if (1..=3).any(|width| text.ends_with(&base64(&black_png(width, 1)))) => {
            vec![at.into()]
        }
        Value::Array(items) => {
            items.iter().enumerate().flat_map(|(key, item)| places(item, &format!("{at}/{key}"))).collect()
        }
        Value::Object(fields) => {
            fields.iter().flat_map(|(key, item)| places(item, &format!("{at}/{key}"))).collect()
        }
        _ => Vec::new(),
    }
}

/// With `GARZONE_WIRE_OUT` set, it leaves the requests there for `tests/wire` to hold to the vendors' types.
#[test]
fn images_have_their_place_in_each_format() {
    for (name, model, list, expected, field) in [
        ("chat", CHAT, "messages", ["1/content/0", "6/content/1", "6/content/3"], "image_url/url"),
        ("mistral", "mistral/m", "messages", ["1/content/0", "7/content/1", "7/content/3"], "image_url/url"),
        ("ollama", OLLAMA, "messages", ["1", "6", "7"], "images/0"),
        ("responses", RESPONSES, "input", ["0/content/0", "4/output/0", "6/output/0"], "image_url"),
        (
            "anthropic",
            ANTHROPIC,
            "messages",
            ["0/content/0", "2/content/0/content/0", "2/content/2/content/0"],
            "source/data",
        ),
        (
            "gemini",
            "google/gemini-2.5-pro",
            "contents",
            ["0/parts/0", "3/parts/1", "3/parts/3"],
            "inlineData/data",
        ),
        (
            "gemini-3",
            "google/gemini-3.1-pro",
            "contents",
            ["0/parts/0", "2/parts/0/functionResponse/parts/0", "2/parts/2/functionResponse/parts/0"],
            "inlineData/data",
        ),
    ] {
        let options = ProviderOptions {
            max_output_tokens: Some(999),
            api_key: Some("k".into()),
            ..ProviderOptions::new(model)
        };
        let (sent, _) =
            Endpoint::new(&options, &|_| None).unwrap().request(&history(), tool_specs()).unwrap();
        let body: Value = serde_json::from_slice(&sent).unwrap();
        assert_eq!(places(&body, ""), expected.map(|place| format!("/{list}/{place}/{field}")), "{name}");
        assert!(["Go", "A", "B", "C"].iter().all(|text| holds(&body, text)), "{name}");
        if let Some(folder) = env::var_os("GARZONE_WIRE_OUT") {
            fs::write(Path::new(&folder).join(format!("images-{name}.json")), sent).unwrap();
        }
    }
    assert_eq!(
        serde_json::from_value::<Vec<Message>>(body(PROXY, &history(), &[])["messages"].take()).unwrap(),
        history()
    );
}

#[test]
fn a_chat_request_that_continues_the_last_is_the_same_as_a_new_one() {
    let (kept, mut messages) = (endpoint(CHAT), history());
    for step in 0..3 {
        assert!(kept.request(&messages, &[]).unwrap().0 == endpoint(CHAT).request(&messages, &[]).unwrap().0);
        messages.extend_from_slice(&history()[2..]);
        messages[3].images.truncate(usize::from(step == 0));
    }
}

#[test]
fn claudes_thinking_is_left_out_once_an_image_before_it_is() {
    let (script, mut messages) = (Script { tag: "a", text: "Seen.", calls: &[] }, history());
    let turn = decode_after(ANTHROPIC, &messages, &[], script.stream(ANTHROPIC).as_bytes()).unwrap();
    messages.extend([turn.message, Message::user("More")]);
    assert!(holds(&body(ANTHROPIC, &messages, &[]), &script.signature()));
    messages[3].images.clear();
    assert!(!holds(&body(ANTHROPIC, &messages, &[]), &script.signature()));
}

#[test]
fn an_image_that_came_as_json_is_scaled_too() {
    let wide: Image = serde_json::from_value(json!({"data": base64(&black_png(4_000, 2))})).unwrap();
    let mut sent = body(PROXY, &[Message::user("Go").with_images(vec![wide])], &[]);
    let sent: Image = serde_json::from_value(sent["messages"][0]["images"][0].take()).unwrap();
    assert_eq!((sent.width(), sent.height()), (2_000, 1));
}

#[test]
fn an_image_is_never_dropped_unsaid() {
    let blind = ProviderOptions { images: Some(false), ..ProviderOptions::new("ollama/m") };
    let error = Endpoint::new(&blind, &|_| None).unwrap().request(&history(), &[]).err().unwrap();
    assert_eq!(error.message(), "messages[1]: ollama/m takes no images");

    let misplaced = [Message::system("Look").with_images(vec![black(1, 1)]), Message::user("Go")];
    assert_eq!(endpoint(CHAT).request(&misplaced, &[]).err().unwrap().kind(), ErrorKind::InvalidInput);
}
