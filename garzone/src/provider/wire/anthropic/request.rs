//! Anthropic Messages requests.

use serde::Serialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::message::{Base64, Image, Message, ToolSpec};
use crate::provider::wire::history::{Call, History, Part, Step};
use crate::provider::wire::json::Body;

/// The format has no default of its own.
pub const DEFAULT_LIMIT: u32 = 16_384;

#[derive(Serialize)]
struct Entry<'a> {
    role: &'static str,
    content: Vec<Block<'a>>,
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum Block<'a> {
    Text {
        text: &'a str,
        #[serde(skip_serializing_if = "Option::is_none")]
        cache_control: Option<Ephemeral>,
    },
    Image {
        source: Source<'a>,
    },
    Thinking {
        thinking: &'a str,
        signature: &'a str,
    },
    RedactedThinking {
        data: &'a str,
    },
    ToolUse {
        id: &'a str,
        name: &'a str,
        input: &'a RawValue,
    },
    ToolResult {
        tool_use_id: &'a str,
        content: ResultContent<'a>,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        is_error: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        cache_control: Option<Ephemeral>,
    },
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "base64")]
struct Source<'a> {
    media_type: &'static str,
    data: Base64<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum ResultContent<'a> {
    Text(&'a str),
    Blocks(Vec<Block<'a>>),
}

#[derive(Serialize)]
#[serde(tag = "type", rename = "ephemeral")]
pub struct Ephemeral {}

#[derive(Serialize)]
struct Tool<'a> {
    name: &'a str,
    description: &'a str,
    input_schema: &'a RawValue,
}

pub fn settings(model: &str, limit: Option<u32>) -> Value {
    json!({ "model": model, "stream": true, "max_tokens": limit.unwrap_or(DEFAULT_LIMIT) })
}

pub fn write(body: &mut Body, history: &History<'_>) {
    let mut entries = Vec::new();
    for step in &history.steps {
        match step {
            Step::User(message) => add(&mut entries, "user", Block::of_message(message)),
            Step::Model(reply) => {
                add(&mut entries, "assistant", reply.parts().into_iter().filter_map(Block::of_part));
                add(&mut entries, "user", reply.calls.iter().map(Block::result));
            }
        }
    }
    // One mark caches the tools and the system text for every conversation, and one this conversation.
    if let Some(Block::Text { cache_control, .. } | Block::ToolResult { cache_control, .. }) =
        entries.last_mut().and_then(|entry| entry.content.last_mut())
    {
        *cache_control = Some(Ephemeral {});
    }
    body.list("system", (!history.system.trim().is_empty()).then(|| Block::cached_text(&history.system)));
    body.field("messages", &entries);
}

pub fn write_tools(body: &mut Body, tools: &[ToolSpec]) {
    let tools = tools.iter();
    body.list(
        "tools",
        tools.map(|tool| Tool {
            name: &tool.name,
            description: &tool.description,
            input_schema: &tool.parameters,
        }),
    );
}

/// Adds blocks to the last message if it has the same role, since roles must alternate.
fn add<'a>(entries: &mut Vec<Entry<'a>>, role: &'static str, blocks: impl IntoIterator<Item = Block<'a>>) {
    for block in blocks {
        match entries.last_mut() {
            Some(last) if last.role == role => last.content.push(block),
            _ => entries.push(Entry { role, content: vec![block] }),
        }
    }
}

impl<'a> Block<'a> {
    fn cached_text(text: &'a str) -> Self {
        Self::Text { text, cache_control: Some(Ephemeral {}) }
    }

    /// A block of nothing but white space is refused.
    fn text(text: &'a str) -> Option<Self> {
        (!text.trim().is_empty()).then_some(Self::Text { text, cache_control: None })
    }

    /// The images come first, where Claude reads them best.
    fn of_message(message: &'a Message) -> impl Iterator<Item = Self> {
        let image = |image: &'a Image| Self::Image {
            source: Source { media_type: image.media_type(), data: image.base64() },
        };
        message.images.iter().map(image).chain(Self::text(&message.content))
    }

    fn of_part(part: Part<'a>) -> Option<Self> {
        match part {
            Part::Text(text, _) => Self::text(text),
            Part::Call(call, _) => {
                Some(Self::ToolUse { id: &call.id, name: call.name, input: call.arguments })
            }
            Part::Reasoning(reasoning) => Some(match &reasoning.encrypted {
                Some(data) => Self::RedactedThinking { data },
                None => Self::Thinking { thinking: &reasoning.text, signature: &reasoning.signature },
            }),
        }
    }

    fn result(call: &'a Call<'_>) -> Self {
        let content = match call.result.images[..] {
            [] => ResultContent::Text(&call.result.content),
            _ => ResultContent::Blocks(Self::of_message(call.result).collect()),
        };
        Self::ToolResult {
            tool_use_id: &call.id,
            content,
            is_error: call.result.is_error,
            cache_control: None,
        }
    }
}
