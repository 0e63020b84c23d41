//! The names of the wire formats.

use serde::{Deserialize, Serialize};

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
    /// Ollama's own `/api/chat`, which can be told how much context to keep.
    Ollama,
}

impl WireFormat {
    /// The header that takes the bare key, where it is no bearer token.
    pub(super) fn key_header(self) -> Option<&'static str> {
        match self {
            Self::Anthropic => Some("x-api-key"),
            Self::Gemini => Some("x-goog-api-key"),
            Self::Chat | Self::Responses | Self::Proxy | Self::Ollama => None,
        }
    }
}
