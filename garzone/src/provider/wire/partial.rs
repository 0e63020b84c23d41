//! A turn while it streams in, and the limits on its size.

use std::mem;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::model::Model;
use super::replay::{PartMetadata, ReplayData, ReplayPart};
use crate::message::{Finish, Message, Replay, ToolCall, Turn, Usage};
use crate::provider::failure::RawFailure;

/// The most calls, or blocks of any kind, in one turn.
pub const MAX_PARTS: usize = 4_096;
/// The most bytes of text, arguments and reasoning in one turn: some four million tokens.
const MAX_HELD: usize = 16 << 20;

#[derive(Default)]
pub struct PartialTurn {
    pub text: String,
    /// Whether a call has begun.
    pub calling: bool,
    /// The reason given, where `Stop` stands for any clean end.
    pub finish: Option<Finish>,
    /// Whether the end marker has come.
    pub done: bool,
    pub usage: Usage,
    pub(super) calls: Vec<ToolCall>,
    pub(super) slots: Vec<ReplayPart>,
    /// A replay that Garzone's own server made.
    pub(super) relayed: Option<Replay>,
    held: usize,
    parts: usize,
}

impl PartialTurn {
    /// Accounts for bytes that are about to be kept.
    pub(super) fn hold(&mut self, bytes: usize) -> Result<(), RawFailure> {
        self.held += bytes;
        if self.held > MAX_HELD {
            let advice =
                format!("the turn went past {} MiB without ending; set an output limit", MAX_HELD >> 20);
            return Err(RawFailure::protocol(advice));
        }
        Ok(())
    }

    /// Accounts for one more call or block.
    pub(super) fn open_part(&mut self) -> Result<(), RawFailure> {
        self.parts += 1;
        if self.parts > MAX_PARTS {
            return Err(RawFailure::protocol(format!(
                "the turn went past {MAX_PARTS} parts; set an output limit"
            )));
        }
        Ok(())
    }

    pub(super) fn say(&mut self, text: &str) -> Result<(), RawFailure> {
        self.hold(text.len())?;
        self.text.push_str(text);
        Ok(())
    }

    /// Adds a fragment to arguments or reasoning.
    pub(super) fn grow(&mut self, target: &mut String, fragment: &str) -> Result<(), RawFailure> {
        self.hold(fragment.len())?;
        target.push_str(fragment);
        Ok(())
    }

    /// Parses a small value that is kept as it is. The bound matters, since a tree far outweighs its text.
    pub(super) fn keep_json<T: DeserializeOwned>(&mut self, raw: &RawValue) -> Result<T, RawFailure> {
        const NODE: usize = 16;
        let nodes = raw.get().bytes().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
        self.hold(raw.get().len() + nodes * NODE)?;
        Ok(serde_json::from_str(raw.get())?)
    }

    /// Notes the reason for the end. A clean one never hides that the turn was cut off or refused.
    pub(super) fn end(&mut self, finish: Finish) {
        if matches!(self.finish, None | Some(Finish::Stop | Finish::ToolCalls)) {
            self.finish = Some(finish);
        }
    }

    pub(super) fn push_call(&mut self, call: ToolCall, metadata: PartMetadata) {
        self.calling = true;
        self.calls.push(call);
        self.slots.push(ReplayPart::Call(metadata));
    }

    pub fn take_turn(&mut self, model: &Model, prefix: Option<u64>) -> Result<Turn, RawFailure> {
        if let Some(finish @ (Finish::Length | Finish::ContentFilter)) = self.finish {
            let message = Message::assistant(mem::take(&mut self.text), Vec::new());
            return Ok(Turn { message, finish, usage: self.usage });
        }
        if self.calls.iter().any(|call| call.name.is_empty()) {
            return Err(RawFailure::protocol("the reply holds a tool call with no name"));
        }
        self.calls.iter_mut().for_each(|call| tidy(&mut call.arguments));
        let mut turn = Turn::new(mem::take(&mut self.text), mem::take(&mut self.calls));
        turn.usage = self.usage;
        turn.message.replay = self
            .relayed
            .take()
            .or_else(|| ReplayData::save(mem::take(&mut self.slots), &model.name, model.format, prefix));
        Ok(turn)
    }
}

/// Undoes the ways in which servers spell "no arguments", or encode them twice. Nothing is repaired.
fn tidy(arguments: &mut String) {
    if arguments.starts_with('"')
        && let Ok(inner) = serde_json::from_str(arguments)
    {
        *arguments = inner;
    }
    if matches!(arguments.trim(), "" | "null") {
        *arguments = "{}".to_owned();
    }
}
