//! The format between a client and Garzone's own server, which holds the provider's key.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::json::{self, JsonStr};
use super::partial::PartialTurn;
use super::replay::PartMetadata;
use crate::engine::Retry;
use crate::error::{Error, ErrorKind};
use crate::message::{Finish, Message, Replay, ToolCall, Turn, Usage};
use crate::provider::failure::{RawFailure, remote_kind};
use crate::provider::options::Effort;

/// Names the version of the tools that a client can run. It is a header because older servers refuse a body with a
/// field that they do not know.
pub const TOOLS_HEADER: &str = "garzone-tools-version";

/// The code of an error that the model can mend if it is asked for its call again.
const GARBLED_CALL: &str = "garbled_call";

/// The body of `POST /api/v1/garzone/stream`. The server declares the tools.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ProxyRequest {
    /// The history.
    pub messages: Vec<Message>,
    /// `provider/model`; without it the server chooses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    /// Whether the model is offered `setTokenValue`. The client runs it, and holds it to the values granted.
    #[serde(default, rename = "editTokens", skip_serializing_if = "std::ops::Not::not")]
    pub edit_tokens: bool,
    /// How much the model is to reason; without it the server chooses.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub effort: Option<Effort>,
}

/// One event of the server's reply: any number of `retry`, `text-delta` and `tool-call`, then `turn-end` or `error`.
///
/// ```
/// let frame = garzone::provider::Frame::TextDelta { text: "Hi".into() };
/// assert_eq!(frame.to_event(), "data: {\"type\":\"text-delta\",\"text\":\"Hi\"}\n\n");
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "kebab-case")]
#[serde(try_from = "Fields")]
pub enum Frame {
    /// A piece of the answer.
    TextDelta {
        /// The piece.
        text: String,
    },
    /// The server waits, and then asks the provider again.
    Retry(Retry),
    /// A whole call.
    ToolCall(ToolCall),
    /// The end of the turn.
    TurnEnd {
        /// How it ended.
        finish: Finish,
        /// What it used.
        usage: Usage,
        /// What the next request must carry in this turn's message.
        #[serde(skip_serializing_if = "Option::is_none")]
        replay: Option<Replay>,
    },
    /// The turn failed.
    Error {
        /// `provider_error` if the provider failed, or `garbled_call` if it could not read the model's call.
        code: String,
        /// Why.
        kind: ErrorKind,
        /// The text for a person.
        message: String,
    },
    /// A frame from a newer server, which a client skips.
    Unknown,
}

impl Frame {
    /// The frames that follow a turn's text: its calls, then `turn-end`.
    pub fn closing(turn: Turn) -> impl Iterator<Item = Self> {
        let end = Self::TurnEnd { finish: turn.finish, usage: turn.usage, replay: turn.message.replay };
        turn.message.tool_calls.into_iter().map(Self::ToolCall).chain([end])
    }

    /// The frame for a provider's failure.
    pub fn provider_error(error: &Error) -> Self {
        let code = if error.is_garbled_call() { GARBLED_CALL } else { "provider_error" };
        Self::Error { code: code.into(), kind: error.kind(), message: error.message().into() }
    }

    /// The frame as a server-sent event, with its blank line.
    pub fn to_event(&self) -> String {
        let json = serde_json::to_string(self).expect("a frame is plain data");
        // Opaque JSON may have line breaks between its tokens, which would end the event.
        format!("data: {}\n\n", json.replace(['\n', '\r'], " "))
    }
}

/// Every frame's fields. Serde's tagged enums buffer their input, which raw JSON does not survive.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields {
    r#type: String,
    text: String,
    id: String,
    name: String,
    arguments: Option<Box<RawValue>>,
    finish: Option<Finish>,
    usage: Usage,
    replay: Option<Replay>,
    code: String,
    kind: String,
    message: String,
    attempt: u32,
    seconds: f64,
}

impl TryFrom<Fields> for Frame {
    type Error = serde_json::Error;

    fn try_from(fields: Fields) -> serde_json::Result<Self> {
        let Fields {
            r#type,
            text,
            id,
            name,
            arguments,
            finish,
            usage,
            replay,
            code,
            kind,
            message,
            attempt,
            seconds,
        } = fields;
        let kind = || {
            ErrorKind::ALL.iter().copied().find(|known| known.as_str() == kind).unwrap_or(ErrorKind::Provider)
        };
        Ok(match r#type.as_str() {
            "text-delta" => Self::TextDelta { text },
            "tool-call" => {
                let arguments: JsonStr<'_> = json::text(arguments.as_deref())?;
                Self::ToolCall(ToolCall { id, name, arguments: arguments.to_string() })
            }
            "turn-end" => {
                let finish = finish.ok_or_else(|| serde::de::Error::missing_field("finish"))?;
                Self::TurnEnd { finish, usage, replay }
            }
            "retry" => Self::Retry(Retry { attempt, seconds, kind: remote_kind(kind()), message }),
            "error" => Self::Error { code, kind: kind(), message },
            _ => Self::Unknown,
        })
    }
}

pub(super) fn settings(model: &str) -> Value {
    json!({ "model": Some(model).filter(|model| !matches!(*model, "" | "default")) })
}

pub(super) fn read(data: &str, partial: &mut PartialTurn) -> Result<(), RawFailure> {
    match serde_json::from_str(data)? {
        Frame::TextDelta { text } => partial.say(&text)?,
        Frame::Retry(retry) => partial.retry = Some(retry),
        Frame::ToolCall(call) => {
            partial.open_part()?;
            partial.hold(data.len())?;
            partial.push_call(call, PartMetadata::default());
        }
        Frame::TurnEnd { finish, usage, replay } => {
            partial.end(finish);
            (partial.usage, partial.relayed, partial.done) = (usage, replay, true);
        }
        // The server has done the retrying.
        Frame::Error { code, kind, message } => {
            let failure = RawFailure::new(remote_kind(kind), "the server reports").quoting(message);
            return Err(failure.with_garbled_call(code == GARBLED_CALL));
        }
        Frame::Unknown => {}
    }
    Ok(())
}
