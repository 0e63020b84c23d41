//! Anthropic Messages streams.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::message::{Finish, ToolCall, Usage};
use crate::provider::failure::Fault;
use crate::provider::wire::draft::Draft;
use crate::provider::wire::json::{self, Text};
use crate::provider::wire::replay::{Marks, Reasoning, Slot};
use crate::provider::wire::stencil::Stencil;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event<'a> {
    #[serde(borrow)]
    r#type: Text<'a>,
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
    r#type: Text<'a>,
    text: Text<'a>,
    thinking: Text<'a>,
    signature: Text<'a>,
    data: Text<'a>,
    id: Text<'a>,
    name: Text<'a>,
    input: Option<&'a RawValue>,
    partial_json: Text<'a>,
    stop_reason: Text<'a>,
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
    stencil: Stencil<usize>,
}

enum Block {
    /// So many bytes of the draft's text.
    Text(usize),
    Thinking(Reasoning),
    /// A call, and the input that its block opened with, which counts if no fragments follow.
    Call(ToolCall, String),
    /// One that the provider runs itself, or a kind from the future.
    Other,
}

impl Block {
    fn grow(&mut self, piece: &str, draft: &mut Draft) -> Result<(), Fault> {
        match self {
            Self::Text(length) => {
                *length += piece.len();
                draft.say(piece)
            }
            Self::Thinking(reasoning) => draft.grow(&mut reasoning.text, piece),
            Self::Call(call, _) => draft.grow(&mut call.arguments, piece),
            Self::Other => Ok(()),
        }
    }
}

impl State {
    pub fn read(&mut self, data: &str, draft: &mut Draft) -> Result<(), Fault> {
        if let Some((position, piece)) = self.stencil.read(data) {
            return self.blocks[position].1.grow(piece, draft);
        }
        let event: Event<'_> = serde_json::from_str(data)?;
        if event.error.is_some() || &*event.r#type == "error" {
            return Err(Fault::from_event(data));
        }
        match (&*event.r#type, event.content_block.as_ref().or(event.delta.as_ref())) {
            ("message_start", _) => {
                let opening =
                    event.message.map(|raw| serde_json::from_str::<Opening>(raw.get())).transpose()?;
                self.count(opening.and_then(|opening| opening.usage), draft);
            }
            ("content_block_start", Some(fields)) => {
                self.open(event.index, fields, draft)?;
                self.extend(event.index, fields, draft)?;
            }
            ("content_block_delta", Some(fields)) => {
                let (position, piece) = self.extend(event.index, fields, draft)?;
                if let Some(piece) = piece.quoted_in(data).filter(|_| fields.signature.is_empty()) {
                    self.stencil.cut(data, position, Some(piece), &[]);
                }
            }
            ("message_delta", fields) => {
                match fields.map_or("", |fields| &fields.stop_reason) {
                    "" => {}
                    "max_tokens" | "model_context_window_exceeded" => draft.end(Finish::Length),
                    "refusal" => draft.end(Finish::ContentFilter),
                    _ => draft.end(Finish::Stop),
                }
                self.count(event.usage, draft);
            }
            ("message_stop", _) => draft.done = true,
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, index: Option<u64>, fields: &Fields<'_>, draft: &mut Draft) -> Result<(), Fault> {
        let input = json::text(fields.input)?;
        draft.open_part()?;
        draft.hold(fields.data.len() + fields.id.len() + fields.name.len() + input.len())?;
        let block = match &*fields.r#type {
            "text" | "text_delta" => Block::Text(0),
            "thinking" | "thinking_delta" | "redacted_thinking" => {
                Block::Thinking(Reasoning { encrypted: fields.data.some(), ..Reasoning::default() })
            }
            "tool_use" | "input_json_delta" => {
                draft.calling = true;
                let (id, name) = (fields.id.to_string(), fields.name.to_string());
                Block::Call(ToolCall { id, name, arguments: String::new() }, input.to_string())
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
        draft: &mut Draft,
    ) -> Result<(usize, &'f Text<'f>), Fault> {
        let Some(position) = self.blocks.iter().rposition(|(at, _)| index.is_none() || *at == index) else {
            // A delta for a block that never started.
            self.open(index, fields, draft)?;
            return self.extend(index, fields, draft);
        };
        let block = &mut self.blocks[position].1;
        let piece = match block {
            Block::Text(_) => &fields.text,
            Block::Thinking(reasoning) => {
                draft.grow(&mut reasoning.signature, &fields.signature)?;
                &fields.thinking
            }
            Block::Call(..) | Block::Other => &fields.partial_json,
        };
        block.grow(piece, draft)?;
        Ok((position, piece))
    }

    /// Later counts replace earlier ones, one by one.
    fn count(&mut self, new: Option<Counts>, draft: &mut Draft) {
        let (Some(new), old) = (new, &mut self.counts) else { return };
        let latest = |new: Option<u64>, old: &mut Option<u64>| *old.insert(new.or(*old).unwrap_or(0));
        let cached = latest(new.cache_read_input_tokens, &mut old.cache_read_input_tokens);
        let stored = latest(new.cache_creation_input_tokens, &mut old.cache_creation_input_tokens);
        let input =
            latest(new.input_tokens, &mut old.input_tokens).saturating_add(cached).saturating_add(stored);
        draft.usage = Usage { input, cached, output: latest(new.output_tokens, &mut old.output_tokens) };
    }

    pub fn close(self, draft: &mut Draft) {
        for (_, block) in self.blocks {
            match block {
                Block::Text(length) => draft.slots.push(Slot::Text(length, Marks::default())),
                Block::Thinking(reasoning) => draft.slots.push(Slot::Reasoning(reasoning)),
                Block::Call(call, input) if call.arguments.is_empty() => {
                    draft.push_call(ToolCall { arguments: input, ..call }, Marks::default());
                }
                Block::Call(call, _) => draft.push_call(call, Marks::default()),
                Block::Other => {}
            }
        }
    }
}
