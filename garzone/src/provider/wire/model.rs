//! What the wire formats need to know about a model.

use crate::provider::format::WireFormat;
use crate::provider::services::{ChatDialect, Service};

#[derive(Clone)]
pub struct Model {
    /// `provider/model`.
    pub name: String,
    pub format: WireFormat,
    pub(super) dialect: ChatDialect,
    /// Whether the model is Claude, whose signatures hold only while all before them stays the same.
    pub(super) claude: bool,
}

impl Model {
    pub fn new(service: &Service, model: &str, format: WireFormat) -> Self {
        Self {
            name: if model.is_empty() { service.name.into() } else { format!("{}/{model}", service.name) },
            format,
            dialect: service.chat,
            claude: format == WireFormat::Anthropic || model.contains("claude"),
        }
    }
}
