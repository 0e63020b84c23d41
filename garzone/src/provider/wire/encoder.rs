//! Writes a request in its wire format.

use std::borrow::Cow;

use once_cell::sync::OnceCell;
use serde_json::{Map, Value};

use super::chat::cache::RequestCache;
use super::history::History;
use super::json::Body;
use super::model::Model;
use super::{anthropic, chat, effort, gemini, ollama, proxy, responses};
use crate::error::{Error, Result};
use crate::message::{Image, Message, Speaker, ToolSpec};
use crate::provider::format::WireFormat;
use crate::provider::options::ProviderOptions;
use crate::provider::services::Service;
use crate::tools::{SET_TOKEN_VALUE, ToolOffer};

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
pub struct Encoder {
    pub model: Model,
    pub takes_images: bool,
    /// The fields that are the same in every request, as a JSON object.
    settings: String,
    /// Those of them that Ollama takes in `options`.
    ollama_options: Map<String, Value>,
    /// The field with Garzone's twelve tools, which is most of a short request.
    own_tools: [OnceCell<Body>; ToolOffer::COUNT],
    cache: RequestCache,
}

impl Encoder {
    pub fn new(service: &Service, name: &str, options: &ProviderOptions) -> Result<Self> {
        let format = options.format.unwrap_or(service.format);
        let limit = options.max_output_tokens;
        if limit == Some(0) {
            return Err(Error::config("the output limit must be at least 1"));
        }
        if let Some(field) = RESERVED.iter().find(|field| options.extra_body.contains_key(**field)) {
            return Err(Error::config(format!("the extra body cannot set `{field}`, which Garzone fills")));
        }
        if format == WireFormat::Proxy && (limit.is_some() || !options.extra_body.is_empty()) {
            return Err(Error::config(
                "a proxy takes no output limit or extra body: its operator sets those",
            ));
        }
        let defaults = match format {
            WireFormat::Chat => chat::request::settings(name, limit, service.chat),
            WireFormat::Responses => responses::request::settings(name, limit),
            WireFormat::Anthropic => anthropic::request::settings(name, limit),
            WireFormat::Gemini => gemini::request::settings(limit),
            WireFormat::Ollama => ollama::request::settings(name, limit),
            WireFormat::Proxy => proxy::settings(name),
        };
        let effort = options.effort.map(|effort| effort::settings(effort, format, service.name, name, limit));
        let mut settings = Map::new();
        for patch in [Some(defaults), effort.transpose()?].iter().flatten().filter_map(Value::as_object) {
            merge(&mut settings, patch);
        }
        merge(&mut settings, &options.extra_body);
        let mut model = Model::new(service, name, format);
        model.dialect.cache_key &= !options.extra_body.contains_key("prompt_cache_key");
        Ok(Self {
            model,
            takes_images: options.images.unwrap_or(true),
            ollama_options: match format {
                WireFormat::Ollama => ollama::request::take_options(&mut settings),
                _ => Map::new(),
            },
            settings: Value::Object(settings).to_string(),
            own_tools: Default::default(),
            cache: RequestCache::default(),
        })
    }

    /// What follows the base URL.
    pub fn path(&self, model: &str) -> Result<String> {
        Ok(match self.model.format {
            WireFormat::Chat => "/chat/completions".into(),
            WireFormat::Responses => "/responses".into(),
            WireFormat::Anthropic => "/messages".into(),
            WireFormat::Gemini => gemini::request::path(model)?,
            WireFormat::Ollama => "/api/chat".into(),
            WireFormat::Proxy => "/api/v1/garzone/stream".into(),
        })
    }

    /// The body, and the fingerprint that the reply's reasoning will be bound to.
    pub fn encode(&self, messages: &[Message], tools: &[ToolSpec]) -> Result<(Vec<u8>, Option<u64>)> {
        let messages = &*self.with_fitted_images(messages)?;
        let declared = match ToolOffer::index_of(tools) {
            Some(offer) => self.own_tools[offer].get_or_init(|| self.declare(tools)),
            None => &self.declare(tools),
        };
        let (mut body, fingerprint) = match self.cache.continued(&self.model, messages, declared.len()) {
            Some(body) => (body, None),
            None => self.write(messages, tools)?,
        };
        body.extend(declared);
        Ok((body.close(), fingerprint))
    }

    /// An image that came as JSON has not been scaled yet.
    fn with_fitted_images<'m>(&self, given: &'m [Message]) -> Result<Cow<'m, [Message]>> {
        let mut messages = Cow::Borrowed(given);
        for (at, message) in given.iter().enumerate().filter(|(_, message)| !message.images.is_empty()) {
            let placed = |error: Error| error.at(format_args!("messages[{at}]"));
            if !self.takes_images {
                return Err(placed(Error::invalid_input(format!("{} takes no images", self.model.name))));
            }
            if !matches!(message.role, Speaker::User | Speaker::Tool) {
                return Err(placed(Error::invalid_input(
                    "only a user message or a tool message can have images",
                )));
            }
            if !message.images.iter().all(|image| image.fits(Image::MAX_BYTES)) {
                let fitted = message.images.iter().map(|image| image.clone().fitted(Image::MAX_BYTES));
                messages.to_mut()[at].images = fitted.collect::<Result<_>>().map_err(placed)?;
            }
        }
        Ok(messages)
    }

    /// All but the tools.
    fn write(&self, messages: &[Message], tools: &[ToolSpec]) -> Result<(Body, Option<u64>)> {
        let history = History::new(&self.model, messages, tools)?;
        let mut body = Body::new(&self.settings, history.size);
        match self.model.format {
            WireFormat::Chat => {
                chat::request::write(&mut body, &self.model, &history);
                self.cache.keep(&self.model, messages, &body);
            }
            WireFormat::Responses => responses::request::write(&mut body, &history),
            WireFormat::Anthropic => anthropic::request::write(&mut body, &history),
            WireFormat::Gemini => gemini::request::write(&mut body, &self.model, &history),
            WireFormat::Ollama => ollama::request::write(&mut body, &self.ollama_options, messages, &history),
            WireFormat::Proxy => body.field("messages", &messages),
        }
        Ok((body, history.fingerprint))
    }

    fn declare(&self, tools: &[ToolSpec]) -> Body {
        let mut body = Body::new("{}", 0);
        match self.model.format {
            WireFormat::Chat => chat::request::write_tools(&mut body, tools),
            WireFormat::Ollama => ollama::tools::write(&mut body, tools),
            WireFormat::Responses => responses::request::write_tools(&mut body, tools),
            WireFormat::Anthropic => anthropic::request::write_tools(&mut body, tools),
            WireFormat::Gemini => gemini::request::write_tools(&mut body, tools),
            // The server declares them, and is only told of the grant.
            WireFormat::Proxy if tools.iter().any(|tool| tool.name == SET_TOKEN_VALUE) => {
                body.field("editTokens", &true)
            }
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
