//! The provider names, as data.

use super::format::WireFormat;
use crate::error::{Error, Result};

/// What the part of a model's name before the slash stands for.
#[derive(Debug)]
#[non_exhaustive]
pub struct Service {
    /// The name, such as `anthropic`.
    pub name: &'static str,
    /// Its usual wire format.
    pub format: WireFormat,
    /// Its address, unless that differs from user to user.
    pub base_url: Option<&'static str>,
    /// The variables that may hold its key; the first that is set counts.
    pub key_variables: &'static [&'static str],
    /// The variable that may hold its address.
    pub url_variable: Option<&'static str>,
    /// The path under an address that names only a host.
    pub(super) default_path: &'static str,
    /// The header that takes the bare key, whatever the wire format.
    pub(super) key_header: Option<&'static str>,
    /// Whether the key is a vendor's: needed at the vendor's address, and never sent in the clear unasked.
    pub(super) vendor: bool,
    pub(super) chat: ChatDialect,
}

impl Service {
    pub(crate) fn named(name: &str) -> Result<&'static Self> {
        SERVICES.iter().find(|service| service.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            // The name is not quoted, since a key may have been passed in its place.
            let known = SERVICES.iter().map(|service| service.name).collect::<Vec<_>>().join(", ");
            Error::config(format!("a model is named provider/model, where provider is one of {known}"))
        })
    }
}

pub(crate) fn split_name(name: &str) -> Result<(&'static Service, &str)> {
    let (provider, model) = name.split_once('/').unwrap_or((name, ""));
    let service = Service::named(provider)?;
    if model.is_empty() && service.format != WireFormat::Proxy {
        return Err(Error::config(format!("name a model after the provider: {}/MODEL", service.name)));
    }
    if model.contains(char::is_control) {
        return Err(Error::config("a model's name cannot hold a control character"));
    }
    Ok((service, model))
}

/// Where a service departs from the common Chat Completions.
#[derive(Clone, Copy, Debug)]
pub(super) struct ChatDialect {
    pub limit_field: &'static str,
    /// Whether it accepts `stream_options`.
    pub stream_options: bool,
    /// Whether call ids must be nine letters or digits.
    pub short_ids: bool,
    /// The longest call id.
    pub max_id: usize,
    /// Whether only the model may speak after a tool result.
    pub strict_order: bool,
    /// Whether every message of the model must have `reasoning_content`.
    pub needs_reasoning: bool,
    /// Whether it passes `cache_control` on to Claude.
    pub cache_marks: bool,
    /// Whether it caches a prompt only under a `prompt_cache_key`.
    pub cache_key: bool,
}

const COMMON: ChatDialect = ChatDialect {
    limit_field: "max_tokens",
    stream_options: true,
    short_ids: false,
    max_id: usize::MAX,
    strict_order: false,
    needs_reasoning: false,
    cache_marks: false,
    cache_key: false,
};
const OPENAI: ChatDialect = ChatDialect { limit_field: "max_completion_tokens", max_id: 40, ..COMMON };

const fn vendor(name: &'static str, base_url: &'static str, keys: &'static [&'static str]) -> Service {
    Service {
        name,
        format: WireFormat::Chat,
        base_url: Some(base_url),
        key_variables: keys,
        url_variable: None,
        default_path: "",
        key_header: None,
        vendor: true,
        chat: COMMON,
    }
}

const fn self_hosted(name: &'static str, format: WireFormat) -> Service {
    Service {
        format,
        base_url: None,
        url_variable: Some("GARZONE_BASE_URL"),
        vendor: false,
        ..vendor(name, "", &["GARZONE_API_KEY"])
    }
}

/// Every provider name.
pub static SERVICES: &[Service] = &[
    Service {
        format: WireFormat::Responses,
        chat: OPENAI,
        ..vendor("openai", "https://api.openai.com/v1", &["OPENAI_API_KEY"])
    },
    Service {
        format: WireFormat::Anthropic,
        ..vendor("anthropic", "https://api.anthropic.com/v1", &["ANTHROPIC_API_KEY"])
    },
    Service {
        format: WireFormat::Gemini,
        ..vendor(
            "google",
            "https://generativelanguage.googleapis.com/v1beta",
            &["GEMINI_API_KEY", "GOOGLE_API_KEY", "GOOGLE_GENERATIVE_AI_API_KEY"],
        )
    },
    Service {
        chat: ChatDialect { cache_marks: true, ..COMMON },
        ..vendor("openrouter", "https://openrouter.ai/api/v1", &["OPENROUTER_API_KEY"])
    },
    vendor("groq", "https://api.groq.com/openai/v1", &["GROQ_API_KEY"]),
    Service {
        chat: ChatDialect {
            stream_options: false,
            short_ids: true,
            strict_order: true,
            cache_key: true,
            ..COMMON
        },
        ..vendor("mistral", "https://api.mistral.ai/v1", &["MISTRAL_API_KEY"])
    },
    vendor("xai", "https://api.x.ai/v1", &["XAI_API_KEY"]),
    Service {
        chat: ChatDialect { needs_reasoning: true, ..COMMON },
        ..vendor("deepseek", "https://api.deepseek.com", &["DEEPSEEK_API_KEY"])
    },
    Service {
        format: WireFormat::Responses,
        base_url: None,
        url_variable: Some("AZURE_OPENAI_ENDPOINT"),
        default_path: "/openai/v1",
        key_header: Some("api-key"),
        chat: OPENAI,
        ..vendor("azure", "", &["AZURE_OPENAI_API_KEY"])
    },
    Service {
        format: WireFormat::Ollama,
        url_variable: Some("OLLAMA_HOST"),
        default_path: "/v1",
        vendor: false,
        ..vendor("ollama", "http://localhost:11434", &[])
    },
    self_hosted("compatible", WireFormat::Chat),
    self_hosted("proxy", WireFormat::Proxy),
];
