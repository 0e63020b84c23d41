//! The wire formats: each writes a request and reads a stream, and none does I/O.

mod draft;
mod history;
mod json;
mod replay;
mod stencil;

mod anthropic {
    pub mod request;
    pub mod stream;
}
mod chat {
    pub mod request;
    pub mod sequel;
    pub mod stream;
}
mod gemini {
    pub mod request;
    pub mod stream;
}
mod responses {
    pub mod request;
    pub mod stream;
}
pub(super) mod proxy;

use once_cell::sync::OnceCell;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use self::chat::sequel::Prequel;
pub(super) use self::draft::Draft;
use self::history::History;
use self::json::Body;
use super::endpoint::config;
use super::failure::Fault;
use super::services::ChatDialect;
use super::{ProviderOptions, Service};
use crate::error::Result;
use crate::message::{Message, ToolSpec};
use crate::tools::tool_specs;

/// The protocol that a model is spoken to in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum WireFormat {
    /// OpenAI Chat Completions, which most servers speak.
    Chat,
    /// OpenAI Responses.
    Responses,
    /// Anthropic Messages.
    Anthropic,
    /// Gemini `streamGenerateContent`.
    Gemini,
    /// Garzone's own server.
    Proxy,
}

impl WireFormat {
    /// What follows the base URL.
    pub(super) fn path(self, model: &str) -> Result<String> {
        Ok(match self {
            Self::Chat => "/chat/completions".into(),
            Self::Responses => "/responses".into(),
            Self::Anthropic => "/messages".into(),
            Self::Gemini => gemini::request::path(model)?,
            Self::Proxy => "/api/v1/garzone/stream".into(),
        })
    }

    /// The header that takes the bare key, where it is no bearer token.
    pub(super) fn key_header(self) -> Option<&'static str> {
        match self {
            Self::Anthropic => Some("x-api-key"),
            Self::Gemini => Some("x-goog-api-key"),
            Self::Chat | Self::Responses | Self::Proxy => None,
        }
    }
}

/// Body fields that Garzone fills, in one format or another.
const RESERVED: &[&str] = &[
    "model",
    "stream",
    "messages",
    "input",
    "contents",
    "tools",
    "system",
    "instructions",
    "systemInstruction",
];

/// Writes the requests for one model.
pub(super) struct Codec {
    /// `provider/model`.
    pub name: String,
    pub format: WireFormat,
    dialect: ChatDialect,
    /// Whether the model is Claude, whose signatures hold only while all before them stays the same.
    claude: bool,
    /// The fields that are the same in every request, as a JSON object.
    settings: String,
    /// The field with Garzone's twelve tools, which is most of a short request.
    own_tools: OnceCell<Body>,
    prequel: Prequel,
}

impl Codec {
    pub fn new(service: &Service, model: &str, options: &ProviderOptions) -> Result<Self> {
        let format = options.format.unwrap_or(service.format);
        let limit = options.max_output_tokens;
        if limit == Some(0) {
            return Err(config("the output limit must be at least 1"));
        }
        if let Some(field) = RESERVED.iter().find(|field| options.extra_body.contains_key(**field)) {
            return Err(config(format!("the extra body cannot set `{field}`, which Garzone fills")));
        }
        if format == WireFormat::Proxy && (limit.is_some() || !options.extra_body.is_empty()) {
            return Err(config("a proxy takes no output limit or extra body: its operator sets those"));
        }
        let defaults = match format {
            WireFormat::Chat => chat::request::settings(model, limit, service.chat),
            WireFormat::Responses => responses::request::settings(model, limit),
            WireFormat::Anthropic => anthropic::request::settings(model, limit),
            WireFormat::Gemini => gemini::request::settings(limit),
            WireFormat::Proxy => proxy::settings(model),
        };
        let mut settings = Map::new();
        defaults
            .as_object()
            .into_iter()
            .chain([&options.extra_body])
            .for_each(|patch| merge(&mut settings, patch));
        Ok(Self {
            name: if model.is_empty() { service.name.into() } else { format!("{}/{model}", service.name) },
            format,
            dialect: service.chat,
            claude: format == WireFormat::Anthropic || model.contains("claude"),
            settings: Value::Object(settings).to_string(),
            own_tools: OnceCell::new(),
            prequel: Prequel::default(),
        })
    }

    /// The body, and the fingerprint that the reply's reasoning will be bound to.
    pub fn encode(&self, messages: &[Message], tools: &[ToolSpec]) -> Result<(Vec<u8>, Option<u64>)> {
        let declared = if std::ptr::eq(tools, tool_specs()) {
            self.own_tools.get_or_init(|| self.declare(tools))
        } else {
            &self.declare(tools)
        };
        let (mut body, fingerprint) = match self.prequel.continued(self, messages, declared.len()) {
            Some(body) => (body, None),
            None => self.write(messages, tools)?,
        };
        body.extend(declared);
        Ok((body.close(), fingerprint))
    }

    /// All but the tools.
    fn write(&self, messages: &[Message], tools: &[ToolSpec]) -> Result<(Body, Option<u64>)> {
        let history = History::new(self, messages, tools)?;
        let mut body = Body::new(&self.settings, history.size);
        match self.format {
            WireFormat::Chat => {
                chat::request::write(&mut body, self, &history);
                self.prequel.keep(self, messages, &body);
            }
            WireFormat::Responses => responses::request::write(&mut body, &history),
            WireFormat::Anthropic => anthropic::request::write(&mut body, &history),
            WireFormat::Gemini => gemini::request::write(&mut body, &history),
            WireFormat::Proxy => body.field("messages", &messages),
        }
        Ok((body, history.fingerprint))
    }

    fn declare(&self, tools: &[ToolSpec]) -> Body {
        let mut body = Body::new("{}", 0);
        match self.format {
            WireFormat::Chat => chat::request::write_tools(&mut body, tools),
            WireFormat::Responses => responses::request::write_tools(&mut body, tools),
            WireFormat::Anthropic => anthropic::request::write_tools(&mut body, tools),
            WireFormat::Gemini => gemini::request::write_tools(&mut body, tools),
            // The server declares them.
            WireFormat::Proxy => {}
        }
        body
    }
}

/// JSON Merge Patch (RFC 7396).
fn merge(target: &mut Map<String, Value>, patch: &Map<String, Value>) {
    for (key, value) in patch {
        match (target.remove(key), value) {
            (_, Value::Null) => {}
            (old, Value::Object(patch)) => {
                let mut fields = if let Some(Value::Object(old)) = old { old } else { Map::new() };
                merge(&mut fields, patch);
                target.insert(key.clone(), fields.into());
            }
            _ => drop(target.insert(key.clone(), value.clone())),
        }
    }
}

/// What a format remembers between the events of one reply.
pub(super) enum Stream {
    Chat(chat::stream::State),
    Responses(responses::stream::State),
    Anthropic(anthropic::stream::State),
    Gemini,
    Proxy,
}

impl Stream {
    pub fn new(format: WireFormat) -> Self {
        match format {
            WireFormat::Chat => Self::Chat(Default::default()),
            WireFormat::Responses => Self::Responses(Default::default()),
            WireFormat::Anthropic => Self::Anthropic(Default::default()),
            WireFormat::Gemini => Self::Gemini,
            WireFormat::Proxy => Self::Proxy,
        }
    }

    /// Adds one event's data to the draft.
    pub fn read(&mut self, data: &str, draft: &mut Draft) -> Result<(), Fault> {
        if data == "[DONE]" {
            // Gateways add it to other formats too, where it proves nothing about the turn.
            draft.done = matches!(self, Self::Chat(_));
            return Ok(());
        }
        match self {
            Self::Chat(state) => state.read(data, draft),
            Self::Responses(state) => state.read(data, draft),
            Self::Anthropic(state) => state.read(data, draft),
            Self::Gemini => gemini::stream::read(data, draft),
            Self::Proxy => proxy::read(data, draft),
        }
    }

    /// Moves the parts that were still growing into the draft.
    pub fn close(&mut self, draft: &mut Draft) {
        match self {
            Self::Chat(state) => std::mem::take(state).close(draft),
            Self::Responses(state) => std::mem::take(state).close(draft),
            Self::Anthropic(state) => std::mem::take(state).close(draft),
            Self::Gemini | Self::Proxy => {}
        }
    }
}
