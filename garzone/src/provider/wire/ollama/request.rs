//! Requests to Ollama's own `/api/chat`.
//!
//! Left to itself, Ollama keeps as few as 4,096 tokens and silently drops the oldest messages, the user's request among
//! them. So each request asks for the context that it needs, and forbids dropping anything.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value, json};

use crate::message::{Base64, Image, Message};
use crate::provider::wire::history::{History, Part, Reply, Step};
use crate::provider::wire::json::Body;

/// A change of context makes Ollama load the model again, so it starts with room for a few turns, and then doubles.
const MIN_CONTEXT: u64 = 16_384;
/// The room for a turn's thinking and answer, if there is no output limit.
const OUTPUT_TOKENS: u64 = 8_192;
const IMAGE_TOKENS: usize = 3_072;
/// Fields that other providers take at the top of a body, and what Ollama calls them in `options`.
const MOVED: &[(&str, &str)] = &[
    ("temperature", "temperature"),
    ("top_p", "top_p"),
    ("seed", "seed"),
    ("frequency_penalty", "frequency_penalty"),
    ("presence_penalty", "presence_penalty"),
    ("stop", "stop"),
    ("max_tokens", "num_predict"),
];

#[derive(Default, Serialize)]
struct Entry<'a> {
    role: &'static str,
    content: Cow<'a, str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    images: Vec<Base64<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    thinking: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<Call<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_name: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_call_id: Option<&'a str>,
}

#[derive(Serialize)]
struct Call<'a> {
    id: &'a str,
    function: Invocation<'a>,
}

#[derive(Serialize)]
struct Invocation<'a> {
    name: &'a str,
    arguments: &'a RawValue,
}

pub fn settings(model: &str, limit: Option<u32>) -> Value {
    json!({
        "model": model,
        "stream": true,
        "truncate": false,
        "shift": false,
        "options": { "num_predict": limit },
    })
}

/// Takes `options` out of the fields that never change, since each request adds its context to them.
pub fn take_options(settings: &mut Map<String, Value>) -> Map<String, Value> {
    let mut options =
        if let Some(Value::Object(given)) = settings.remove("options") { given } else { Map::new() };
    for (field, option) in MOVED {
        match settings.remove(*field) {
            Some(word @ Value::String(_)) if *field == "stop" => options.insert("stop".into(), json!([word])),
            value => value.and_then(|value| options.insert((*option).into(), value)),
        };
    }
    options
}

pub fn write(body: &mut Body, options: &Map<String, Value>, messages: &[Message], history: &History<'_>) {
    let mut entries = Vec::new();
    if !history.system.is_empty() {
        entries.push(Entry::new("system", &*history.system));
    }
    for step in &history.steps {
        match step {
            Step::User(message) => entries.push(Entry::user(&message.content, &message.images)),
            Step::Model(reply) => {
                entries.push(Entry::assistant(reply));
                entries.extend(reply.calls.iter().map(|call| Entry {
                    tool_name: Some(call.name),
                    tool_call_id: Some(&call.id),
                    ..Entry::new("tool", &call.result.content)
                }));
                // Not every model's template shows the images of a tool's message.
                entries.extend(reply.pictures().map(|(caption, image)| Entry::user(caption, [image])));
            }
        }
    }
    let images = messages.iter().flat_map(|message| &message.images);
    let thinking: usize = entries.iter().filter_map(|entry| entry.thinking).map(str::len).sum();
    let text_bytes = history.size + thinking - images.clone().map(Image::base64_len).sum::<usize>();
    let limit =
        options.get("num_predict").and_then(Value::as_u64).and_then(|limit| u32::try_from(limit).ok());
    // Ids and numbers take a token for every three bytes or so. Ollama lowers the sum to what the model was made for.
    let tokens =
        (text_bytes * 2 / 5 + images.count() * IMAGE_TOKENS) as u64 + limit.map_or(OUTPUT_TOKENS, u64::from);
    let mut options = options.clone();
    options.entry("num_ctx").or_insert(tokens.next_power_of_two().max(MIN_CONTEXT).into());
    body.field("options", &options);
    body.field("messages", &entries);
}

impl<'a> Entry<'a> {
    fn new(role: &'static str, text: impl Into<Cow<'a, str>>) -> Self {
        Self { role, content: text.into(), ..Self::default() }
    }

    fn user(text: impl Into<Cow<'a, str>>, images: impl IntoIterator<Item = &'a Image>) -> Self {
        Self { images: images.into_iter().map(Image::base64).collect(), ..Self::new("user", text) }
    }

    fn assistant(reply: &'a Reply<'_>) -> Self {
        let mut entry = Self::new("assistant", reply.text);
        for part in reply.parts() {
            match part {
                Part::Text(..) => {}
                Part::Call(call, _) => entry.tool_calls.push(Call {
                    id: &call.id,
                    function: Invocation { name: call.name, arguments: call.arguments },
                }),
                Part::Reasoning(reasoning) => entry.thinking = Some(&reasoning.text),
            }
        }
        entry
    }
}
