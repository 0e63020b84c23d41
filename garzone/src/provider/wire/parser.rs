//! Hands each event of a reply to its wire format.

use super::partial::PartialTurn;
use super::{anthropic, chat, gemini, ollama, proxy, responses};
use crate::provider::failure::RawFailure;
use crate::provider::format::WireFormat;

/// What a format remembers between the events of one reply.
pub enum EventParser {
    Chat(chat::stream::State),
    Responses(responses::stream::State),
    Anthropic(anthropic::stream::State),
    Gemini,
    Ollama(ollama::stream::State),
    Proxy,
}

impl EventParser {
    pub fn new(format: WireFormat) -> Self {
        match format {
            WireFormat::Chat => Self::Chat(Default::default()),
            WireFormat::Responses => Self::Responses(Default::default()),
            WireFormat::Anthropic => Self::Anthropic(Default::default()),
            WireFormat::Gemini => Self::Gemini,
            WireFormat::Ollama => Self::Ollama(Default::default()),
            WireFormat::Proxy => Self::Proxy,
        }
    }

    /// Adds one event's data to the partial turn.
    pub fn read(&mut self, data: &str, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        if data == "[DONE]" {
            // Gateways add it to other formats too, where it proves nothing about the turn.
            partial.done = matches!(self, Self::Chat(_));
            return Ok(());
        }
        match self {
            Self::Chat(state) => state.read(data, partial),
            Self::Responses(state) => state.read(data, partial),
            Self::Anthropic(state) => state.read(data, partial),
            Self::Gemini => gemini::stream::read(data, partial),
            Self::Ollama(state) => state.read(data, partial),
            Self::Proxy => proxy::read(data, partial),
        }
    }

    /// Whether thinking may be in the text, since none has come apart from it.
    pub fn may_inline_thinking(&self, partial: &PartialTurn) -> bool {
        match self {
            Self::Chat(state) => !state.has_reasoning(partial),
            Self::Ollama(state) => !state.has_reasoning(),
            _ => false,
        }
    }

    /// Moves the parts that were still growing into the partial turn.
    pub fn close(&mut self, partial: &mut PartialTurn) {
        match self {
            Self::Chat(state) => std::mem::take(state).close(partial),
            Self::Responses(state) => std::mem::take(state).close(partial),
            Self::Anthropic(state) => std::mem::take(state).close(partial),
            Self::Ollama(state) => std::mem::take(state).close(partial),
            Self::Gemini | Self::Proxy => {}
        }
    }
}
