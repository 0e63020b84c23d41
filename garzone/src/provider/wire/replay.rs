//! What is inside a [`Replay`]: the order of a turn's parts, and what the provider needs back with each.
//!
//! Text and calls stay in the message, and the data only points at them. Each piece has a fixed place, so a
//! stored conversation cannot slip blocks of its own choosing into a request. Opaque JSON stays text, since
//! a tree of it can take a hundred times the room.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::message::{Message, Replay, ToolSpec};
use crate::provider::format::WireFormat;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct ReplayData {
    version: u32,
    format: WireFormat,
    /// The fingerprint of the request, in hex: a JavaScript host would round a number.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    prefix: Option<String>,
    pub slots: Vec<ReplayPart>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReplayPart {
    /// The next so many bytes of the message's text.
    Text(usize, PartMetadata),
    /// The message's next call.
    Call(PartMetadata),
    Reasoning(Reasoning),
}

/// What a provider attached to a piece of text or a call.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct PartMetadata {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub signature: Option<String>,
    /// A call's `extra_content` in Chat Completions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extra: Option<Box<RawValue>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reasoning {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub text: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub summary: Vec<String>,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub signature: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub encrypted: Option<String>,
    /// `reasoning_details` in Chat Completions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub details: Option<Box<RawValue>>,
    /// Where Chat Completions had the text, if not in `reasoning_content`. Servers refuse it in another place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub place: Option<ReasoningPlace>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ReasoningPlace {
    /// The field `reasoning`.
    Reasoning,
    /// A `thinking` part of the content.
    Content,
}

impl PartMetadata {
    fn is_empty(&self) -> bool {
        matches!(self, Self { id: None, phase: None, signature: None, extra: None })
    }
}

impl ReplayData {
    /// The replay for these slots, unless they say nothing that the message does not.
    pub fn save(
        slots: Vec<ReplayPart>,
        model: &str,
        format: WireFormat,
        prefix: Option<u64>,
    ) -> Option<Replay> {
        let plain = |slot: &ReplayPart| matches!(slot, ReplayPart::Text(_, metadata) | ReplayPart::Call(metadata) if metadata.is_empty());
        if slots.iter().all(plain) {
            return None;
        }
        let layout = Self { version: VERSION, format, prefix: prefix.map(hex), slots };
        Some(Replay { model: model.to_owned(), data: serde_json::value::to_raw_value(&layout).ok()? })
    }

    /// The message's layout, if this model made it, in this format and after this prefix.
    pub fn load(message: &Message, model: &str, format: WireFormat, prefix: Option<u64>) -> Option<Self> {
        let replay = message.replay.as_ref().filter(|replay| replay.model == model)?;
        let layout: Self = serde_json::from_str(replay.data.get()).ok()?;
        (layout.version == VERSION && layout.format == format && layout.prefix == prefix.map(hex))
            .then_some(layout)
    }
}

fn hex(fingerprint: u64) -> String {
    format!("{fingerprint:016x}")
}

/// FNV-1a. Fingerprints are stored, and the standard library's hashers may change between releases.
#[derive(Clone, Copy)]
pub struct Fingerprint(pub u64);

impl Fingerprint {
    const EMPTY: Self = Self(0xcbf2_9ce4_8422_2325);

    fn add(&mut self, bytes: &[u8]) {
        // 0xff ends each field, and is in no UTF-8 text.
        for byte in bytes.iter().chain(&[0xff]) {
            self.0 = (self.0 ^ u64::from(*byte)).wrapping_mul(0x0000_0100_0000_01b3);
        }
    }

    pub fn of_preamble(system: &str, tools: &[ToolSpec]) -> Self {
        let mut fingerprint = Self::EMPTY;
        let fields = tools.iter().flat_map(|tool| [&*tool.name, &tool.description, tool.parameters.get()]);
        fields.chain([system]).for_each(|field| fingerprint.add(field.as_bytes()));
        fingerprint
    }

    pub fn add_message(&mut self, message: &Message) {
        self.add(&[message.role as u8, message.is_error.into()]);
        let calls = message.tool_calls.iter().flat_map(|call| [&call.id, &call.name, &call.arguments]);
        calls.chain([&message.content]).for_each(|field| self.add(field.as_bytes()));
        message.images.iter().for_each(|image| self.add(image.bytes()));
    }
}
