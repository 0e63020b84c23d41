//! Chat Completions requests.

use std::borrow::Cow;

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::message::{Base64, Image, Message, ToolSpec};
use crate::provider::services::ChatDialect;
use crate::provider::wire::anthropic::request::Ephemeral;
use crate::provider::wire::history::{History, Part, Reply, Step};
use crate::provider::wire::json::Body;
use crate::provider::wire::model::Model;
use crate::provider::wire::replay::{Fingerprint, Reasoning, ReasoningPlace};

#[derive(Default, Serialize)]
struct Entry<'a> {
    role: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    tool_call_id: Option<&'a str>,
    content: Option<Content<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tool_calls: Vec<Call<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_content: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reasoning_details: Option<&'a RawValue>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Content<'a> {
    Text(&'a str),
    Pieces(Vec<Piece<'a>>),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Piece<'a> {
    Text {
        text: Cow<'a, str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        cache_control: Option<Ephemeral>,
    },
    ImageUrl {
        image_url: ImageUrl<'a>,
    },
    Thinking {
        thinking: Vec<Piece<'a>>,
        #[serde(skip_serializing_if = "str::is_empty")]
        signature: &'a str,
    },
}

#[derive(Serialize)]
struct ImageUrl<'a> {
    url: Base64<'a>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct Call<'a> {
    id: &'a str,
    function: Invocation<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    extra_content: Option<&'a RawValue>,
}

#[derive(Serialize)]
struct Invocation<'a> {
    name: &'a str,
    arguments: &'a str,
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "function")]
struct Tool<'a> {
    function: &'a ToolSpec,
}

pub fn settings(model: &str, limit: Option<u32>, dialect: ChatDialect) -> Value {
    json!({
        "model": model,
        "stream": true,
        "stream_options": dialect.stream_options.then(|| json!({ "include_usage": true })),
        dialect.limit_field: limit,
    })
}

pub fn write(body: &mut Body, model: &Model, history: &History<'_>) {
    if model.dialect.cache_key {
        // All conversations about one catalog begin alike, and so can share a cache.
        let Fingerprint(start) = Fingerprint::of_preamble(&history.system, &[]);
        body.field("prompt_cache_key", &format!("garzone-{start:016x}"));
    }
    body.field("messages", &entries(model, history));
}

/// Adds to the messages that were just written.
pub fn append(body: &mut Body, model: &Model, history: &History<'_>) {
    entries(model, history).iter().for_each(|entry| body.push_item(entry));
}

fn entries<'a>(model: &Model, history: &'a History<'_>) -> Vec<Entry<'a>> {
    let mut entries = Vec::with_capacity(2 * history.steps.len() + 1);
    if !history.system.is_empty() {
        entries.push(Entry::new("system", &history.system));
    }
    let add_user = |entries: &mut Vec<Entry<'a>>, content| {
        if model.dialect.strict_order && entries.last().is_some_and(|last| last.role == "tool") {
            entries.push(Entry::new("assistant", "Noted."));
        }
        entries.push(Entry { role: "user", content: Some(content), ..Entry::default() });
    };
    for step in &history.steps {
        match step {
            Step::User(message) => add_user(&mut entries, Content::of(message)),
            Step::Model(reply) => {
                entries.push(Entry::assistant(reply, model.dialect));
                entries.extend(reply.calls.iter().map(|call| Entry {
                    tool_call_id: Some(&call.id),
                    ..Entry::new("tool", &call.result.content)
                }));
                // A tool message takes only text, and nothing may come between two of them.
                let mut pictures = Vec::new();
                for (caption, image) in reply.pictures() {
                    pictures.extend([Piece::text(caption), Piece::image(image)]);
                }
                if !pictures.is_empty() {
                    add_user(&mut entries, Content::Pieces(pictures));
                }
            }
        }
    }
    if model.dialect.cache_marks && model.claude {
        entries.first_mut().into_iter().for_each(Entry::cache);
        entries.last_mut().into_iter().for_each(Entry::cache);
    }
    entries
}

pub fn write_tools(body: &mut Body, tools: &[ToolSpec]) {
    body.list("tools", tools.iter().map(|function| Tool { function }));
}

impl<'a> Entry<'a> {
    fn new(role: &'static str, text: &'a str) -> Self {
        Self { role, content: Some(Content::Text(text)), ..Self::default() }
    }

    fn assistant(reply: &'a Reply<'_>, dialect: ChatDialect) -> Self {
        let mut entry = Self::new("assistant", reply.text);
        entry.content.take_if(|_| reply.text.is_empty());
        entry.reasoning_content = dialect.needs_reasoning.then_some("");
        for part in reply.parts() {
            match part {
                Part::Text(..) => {}
                Part::Call(call, metadata) => entry.tool_calls.push(Call {
                    id: &call.id,
                    function: Invocation { name: call.name, arguments: RawValue::get(call.arguments) },
                    extra_content: metadata.extra.as_deref(),
                }),
                Part::Reasoning(reasoning) => entry.add_reasoning(reasoning, reply.text),
            }
        }
        entry
    }

    /// Puts it back where the server had it.
    fn add_reasoning(&mut self, reasoning: &'a Reasoning, answer: &'a str) {
        let Reasoning { text, signature, details, place, .. } = reasoning;
        self.reasoning_details = details.as_deref();
        match place {
            _ if text.is_empty() => {}
            None => self.reasoning_content = Some(text),
            Some(ReasoningPlace::Reasoning) => self.reasoning = Some(text),
            Some(ReasoningPlace::Content) => {
                let mut pieces = vec![Piece::Thinking { thinking: vec![Piece::text(text)], signature }];
                pieces.extend((!answer.is_empty()).then(|| Piece::text(answer)));
                self.content = Some(Content::Pieces(pieces));
            }
        }
    }

    /// Asks Claude to cache the request up to here.
    fn cache(&mut self) {
        if let Some(Content::Text(text)) = self.content {
            self.content = Some(Content::Pieces(vec![Piece::text(text)]));
        }
        if let Some(Content::Pieces(pieces)) = &mut self.content
            && let Some(Piece::Text { cache_control, .. }) =
                pieces.iter_mut().rfind(|piece| matches!(piece, Piece::Text { .. }))
        {
            *cache_control = Some(Ephemeral {});
        }
    }
}

impl<'a> Content<'a> {
    fn of(message: &'a Message) -> Self {
        if message.images.is_empty() {
            return Self::Text(&message.content);
        }
        let text = (!message.content.is_empty()).then(|| Piece::text(&message.content));
        Self::Pieces(message.images.iter().map(Piece::image).chain(text).collect())
    }
}

impl<'a> Piece<'a> {
    fn text(text: impl Into<Cow<'a, str>>) -> Self {
        Self::Text { text: text.into(), cache_control: None }
    }

    fn image(image: &'a Image) -> Self {
        Self::ImageUrl { image_url: ImageUrl { url: image.data_url() } }
    }
}
