//! Anthropic Messages streams.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::message::{ToolCall, Usage};
use crate::provider::failure::RawFailure;
use crate::provider::wire::arguments::Snapshots;
use crate::provider::wire::json::{self, JsonStr};
use crate::provider::wire::partial::PartialTurn;
use crate::provider::wire::replay::{PartMetadata, Reasoning, ReplayPart};
use crate::provider::wire::template::EventTemplate;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event<'a> {
    #[serde(borrow)]
    r#type: JsonStr<'a>,
    index: Option<u64>,
    content_block: Option<Fields<'a>>,
    delta: Option<Fields<'a>>,
    message: Option<&'a RawValue>,
    usage: Option<Counts>,
    error: Option<&'a RawValue>,
}

/// The fields of every kind of block and delta.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Fields<'a> {
    #[serde(borrow)]
    r#type: JsonStr<'a>,
    text: JsonStr<'a>,
    thinking: JsonStr<'a>,
    signature: JsonStr<'a>,
    data: JsonStr<'a>,
    id: JsonStr<'a>,
    name: JsonStr<'a>,
    input: Option<&'a RawValue>,
    partial_json: JsonStr<'a>,
    stop_reason: JsonStr<'a>,
}

#[derive(Deserialize)]
struct Opening {
    usage: Option<Counts>,
}

#[derive(Default, Deserialize)]
struct Counts {
    input_tokens: Option<u64>,
    cache_read_input_tokens: Option<u64>,
    cache_creation_input_tokens: Option<u64>,
    output_tokens: Option<u64>,
}

#[derive(Default)]
pub struct State {
    blocks: Vec<(Option<u64>, Block)>,
    counts: Counts,
    /// For the block at that position.
    template: EventTemplate<usize>,
}

enum Block {
    /// So many bytes of the turn's text.
    Text(usize),
    Thinking(Reasoning),
    /// A call, and the input that its block opened with, which counts if no fragments follow.
    Call(ToolCall, String, Snapshots),
    /// One that the provider runs itself, or a kind from the future.
    Other,
}

impl Block {
    fn grow(&mut self, piece: &str, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        match self {
            Self::Text(length) => {
                *length += piece.len();
                partial.say(piece)
            }
            Self::Thinking(reasoning) => partial.grow(&mut reasoning.text, piece),
            Self::Call(call, _, snapshots) => partial.hold(snapshots.push(&mut call.arguments, piece)),
            Self::Other => Ok(()),
        }
    }
}

impl State {
    pub fn read(&mut self, data: &str, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        if let Some((position, piece)) = self.template.read(data) {
            return self.blocks[position].1.grow(piece, partial);
        }
        let event: Event<'_> = serde_json::from_str(data)?;
        if event.error.is_some() || &*event.r#type == "error" {
            return Err(RawFailure::from_event(data));
        }
        match (&*event.r#type, event.content_block.as_ref().or(event.delta.as_ref())) {
            ("message_start", _) => {
                let opening =
                    event.message.map(|raw| serde_json::from_str::<Opening>(raw.get())).transpose()?;
                self.count(opening.and_then(|opening| opening.usage), partial);
            }
            ("content_block_start", Some(fields)) => {
                self.open(event.index, fields, partial)?;
                self.extend(event.index, fields, partial)?;
            }
            ("content_block_delta", Some(fields)) => {
                let (position, piece) = self.extend(event.index, fields, partial)?;
                if let Some(piece) = piece.quoted_in(data).filter(|_| fields.signature.is_empty()) {
                    self.template.record(data, position, Some(piece), &[]);
                }
            }
            ("message_delta", fields) => {
                self.count(event.usage, partial);
                partial.end_for(fields.map_or("", |fields| &fields.stop_reason))?;
            }
            ("message_stop", _) => partial.done = true,
            _ => {}
        }
        Ok(())
    }

    fn open(
        &mut self,
        index: Option<u64>,
        fields: &Fields<'_>,
        partial: &mut PartialTurn,
    ) -> Result<(), RawFailure> {
        let input = json::text(fields.input)?;
        partial.open_part()?;
        partial.hold(fields.data.len() + fields.id.len() + fields.name.len() + input.len())?;
        let block = match &*fields.r#type {
            "text" | "text_delta" => Block::Text(0),
            "thinking" | "thinking_delta" | "redacted_thinking" => {
                Block::Thinking(Reasoning { encrypted: fields.data.some(), ..Reasoning::default() })
            }
            "tool_use" | "input_json_delta" => {
                partial.calling = true;
                let (id, name) = (fields.id.to_string(), fields.name.to_string());
                Block::Call(
                    ToolCall { id, name, arguments: String::new() },
                    input.to_string(),
                    Snapshots::default(),
                )
            }
            _ => Block::Other,
        };
        self.blocks.push((index, block));
        Ok(())
    }

    /// Gives the block's position, and the piece that it grew by.
    fn extend<'f>(
        &mut self,
        index: Option<u64>,
        fields: &'f Fields<'f>,
        partial: &mut PartialTurn,
    ) -> Result<(usize, &'f JsonStr<'f>), RawFailure> {
        let Some(position) = self.blocks.iter().rposition(|(at, _)| index.is_none() || *at == index) else {
            // A delta for a block that never started.
            self.open(index, fields, partial)?;
            return self.extend(index, fields, partial);
        };
        let block = &mut self.blocks[position].1;
        let piece = match block {
            Block::Text(_) => &fields.text,
            Block::Thinking(reasoning) => {
                partial.grow(&mut reasoning.signature, &fields.signature)?;
                &fields.thinking
            }
            Block::Call(..) | Block::Other => &fields.partial_json,
        };
        block.grow(piece, partial)?;
        Ok((position, piece))
    }

    /// Later counts replace earlier ones, one by one.
    fn count(&mut self, new: Option<Counts>, partial: &mut PartialTurn) {
        let (Some(new), old) = (new, &mut self.counts) else { return };
        let latest = |new: Option<u64>, old: &mut Option<u64>| *old.insert(new.or(*old).unwrap_or(0));
        let cached = latest(new.cache_read_input_tokens, &mut old.cache_read_input_tokens);
        let stored = latest(new.cache_creation_input_tokens, &mut old.cache_creation_input_tokens);
        let input =
            latest(new.input_tokens, &mut old.input_tokens).saturating_add(cached).saturating_add(stored);
        partial.usage = Usage { input, cached, output: latest(new.output_tokens, &mut old.output_tokens) };
    }

    pub fn close(self, partial: &mut PartialTurn) {
        for (_, block) in self.blocks {
            match block {
                Block::Text(length) => partial.slots.push(ReplayPart::Text(length, PartMetadata::default())),
                Block::Thinking(reasoning) => partial.slots.push(ReplayPart::Reasoning(reasoning)),
                Block::Call(call, input, _) if call.arguments.is_empty() => {
                    partial.push_call(ToolCall { arguments: input, ..call }, PartMetadata::default());
                }
                Block::Call(mut call, _, snapshots) => {
                    snapshots.settle(&mut call.arguments);
                    partial.push_call(call, PartMetadata::default());
                }
                Block::Other => {}
            }
        }
    }
}
