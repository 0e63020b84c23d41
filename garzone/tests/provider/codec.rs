//! Driving a codec without a socket.

use garzone::provider::{Decoder, Endpoint};
use garzone::{Message, ProviderOptions, Result, ToolSpec, Turn};
use serde_json::Value;

pub const CHAT: &str = "groq/m";
pub const RESPONSES: &str = "openai/m";
pub const ANTHROPIC: &str = "anthropic/m";
pub const GEMINI: &str = "google/m";
pub const OLLAMA: &str = "ollama/m";
pub const PROXY: &str = "proxy/openai/m";

pub fn endpoint(model: &str) -> Endpoint {
    let env =
        |name: &str| Some(if name.ends_with("KEY") { "placeholder" } else { "https://host.test" }.into());
    Endpoint::new(&ProviderOptions::new(model), &env).unwrap()
}

pub fn question() -> Vec<Message> {
    vec![Message::system("Be brief."), Message::user("Go")]
}

pub fn body(model: &str, messages: &[Message], tools: &[ToolSpec]) -> Value {
    serde_json::from_slice(&endpoint(model).request(messages, tools).unwrap().0).unwrap()
}

/// Feeds the stream in pieces of `size` bytes, and checks that the deltas add up to the turn's text.
pub fn feed(mut decoder: Decoder, stream: &[u8], size: usize) -> Result<Turn> {
    let mut text = String::new();
    let mut on_text = |delta: &str| {
        text.push_str(delta);
        Ok(())
    };
    stream.chunks(size).try_for_each(|piece| decoder.feed(piece, &mut on_text))?;
    let turn = decoder.finish(&mut on_text)?;
    assert_eq!(turn.text(), text);
    Ok(turn)
}

/// The turn that follows `messages`, which must be the same whole and one byte at a time.
pub fn decode_after(model: &str, messages: &[Message], tools: &[ToolSpec], stream: &[u8]) -> Result<Turn> {
    let endpoint = endpoint(model);
    let [whole, bytewise] =
        [usize::MAX, 1].map(|size| feed(endpoint.request(messages, tools).unwrap().1, stream, size));
    assert_eq!(whole, bytewise);
    whole
}

pub fn decode(model: &str, stream: impl AsRef<[u8]>) -> Result<Turn> {
    decode_after(model, &question(), &[], stream.as_ref())
}

/// The turn's message and a result for each call, having been stored as JSON and read back.
pub fn answered(turn: &Turn) -> Vec<Message> {
    let results = turn.tool_calls().iter().map(|call| Message::tool(&call.id, "ok", false));
    let messages: Vec<Message> = [turn.message.clone()].into_iter().chain(results).collect();
    serde_json::from_value(serde_json::to_value(messages).unwrap()).unwrap()
}

/// The request that carries the results of the turn's calls.
pub fn next_body(model: &str, turn: &Turn) -> Value {
    body(model, &[question(), answered(turn)].concat(), &[])
}

/// Whether `text` is a whole string somewhere in `value`.
pub fn holds(value: &Value, text: &str) -> bool {
    match value {
        Value::String(own) => own == text,
        Value::Array(items) => items.iter().any(|item| holds(item, text)),
        Value::Object(fields) => fields.values().any(|field| holds(field, text)),
        _ => false,
    }
}
