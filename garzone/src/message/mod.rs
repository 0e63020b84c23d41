//! What is said to and by a model, in one form for every provider.

#[cfg(feature = "render")]
mod convert;
mod image;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

pub(crate) use self::image::Base64;
pub use self::image::Image;
pub use crate::usage::Usage;

/// Who a message is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Speaker {
    /// The standing instructions.
    System,
    /// The person.
    User,
    /// The model.
    Assistant,
    /// The result of one tool call.
    Tool,
}

/// One message of a conversation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Message {
    /// Who it is from.
    pub role: Speaker,
    /// Its text.
    #[serde(default)]
    pub content: String,
    /// What a user message or a tool message shows beside its text.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Image>,
    /// The calls that an assistant message makes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tool_calls: Vec<ToolCall>,
    /// The call that a tool message answers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tool_call_id: Option<String>,
    /// Whether that call failed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_error: bool,
    /// What the provider needs back with an assistant message.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub replay: Option<Replay>,
}

impl Message {
    fn new(role: Speaker, content: String) -> Self {
        Self {
            role,
            content,
            images: Vec::new(),
            tool_calls: Vec::new(),
            tool_call_id: None,
            is_error: false,
            replay: None,
        }
    }

    /// The standing instructions.
    pub fn system(content: impl Into<String>) -> Self {
        Self::new(Speaker::System, content.into())
    }

    /// What the person says.
    pub fn user(content: impl Into<String>) -> Self {
        Self::new(Speaker::User, content.into())
    }

    /// What the model says and calls.
    pub fn assistant(content: impl Into<String>, tool_calls: Vec<ToolCall>) -> Self {
        Self { tool_calls, ..Self::new(Speaker::Assistant, content.into()) }
    }

    /// The result of the call with this id.
    pub fn tool(call_id: impl Into<String>, content: impl Into<String>, is_error: bool) -> Self {
        Self { tool_call_id: Some(call_id.into()), is_error, ..Self::new(Speaker::Tool, content.into()) }
    }

    /// The same user message or tool message with these images.
    #[must_use]
    pub fn with_images(self, images: Vec<Image>) -> Self {
        Self { images, ..self }
    }
}

/// Signatures and reasoning, which only the codec that made them reads.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Replay {
    /// The model that made the data. No other is sent it.
    pub model: String,
    /// Opaque JSON.
    pub data: Box<RawValue>,
}

impl PartialEq for Replay {
    fn eq(&self, other: &Self) -> bool {
        self.model == other.model && self.data.get() == other.data.get()
    }
}

/// A model's request to run a tool.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ToolCall {
    /// Pairs the call with its result. The engine makes one up if it is empty.
    #[serde(default)]
    pub id: String,
    /// The tool.
    pub name: String,
    /// JSON text as the model wrote it, so perhaps malformed. In JSON, an object is accepted too.
    #[serde(default, deserialize_with = "json_text")]
    pub arguments: String,
}

fn json_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let raw = Box::<RawValue>::deserialize(deserializer)?;
    if raw.get().starts_with('"') {
        serde_json::from_str(raw.get()).map_err(serde::de::Error::custom)
    } else {
        Ok(raw.get().to_owned())
    }
}

/// A tool as it is declared to a model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ToolSpec {
    /// What the model calls.
    pub name: String,
    /// What it does.
    #[serde(default)]
    pub description: String,
    /// The JSON Schema of its arguments.
    pub parameters: Box<RawValue>,
}

/// How a model's turn ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finish {
    /// Cleanly, with no calls.
    Stop,
    /// Cleanly, with calls to run. If the turn is empty, the model made a call that the server lost.
    ToolCalls,
    /// Cut off at the output limit.
    Length,
    /// Withheld or refused by the provider.
    ContentFilter,
}

/// One finished turn of a model.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    /// The assistant message to append to the history. It holds calls only if `finish` is `ToolCalls`.
    pub message: Message,
    /// How it ended.
    pub finish: Finish,
    /// What it used; zero if the provider did not say.
    #[serde(default)]
    pub usage: Usage,
}

impl Turn {
    /// A turn that ended cleanly.
    pub fn new(text: impl Into<String>, tool_calls: Vec<ToolCall>) -> Self {
        let finish = if tool_calls.is_empty() { Finish::Stop } else { Finish::ToolCalls };
        Self { message: Message::assistant(text, tool_calls), finish, usage: Usage::default() }
    }

    /// The answer's text, without the reasoning that the server kept apart.
    pub fn text(&self) -> &str {
        &self.message.content
    }

    /// The calls to run, in order.
    pub fn tool_calls(&self) -> &[ToolCall] {
        &self.message.tool_calls
    }
}
