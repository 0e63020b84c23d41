//! A turn while it streams in, and the limits on its size.

use std::mem;

use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::arguments::tidy;
use super::finish;
use super::json::MAX_PARTS;
use super::model::Model;
use super::replay::{PartMetadata, ReplayData, ReplayPart};
use crate::engine::{Retry, holds_call};
use crate::message::{Finish, Message, Replay, ToolCall, Turn, Usage};
use crate::provider::failure::RawFailure;

/// The most bytes of text, arguments and reasoning in one turn: some four million tokens.
const MAX_HELD: usize = 16 << 20;

#[derive(Default)]
pub struct PartialTurn {
    pub text: String,
    /// Whether a call has begun.
    pub calling: bool,
    /// The reason given, if any.
    pub finish: Option<Finish>,
    /// Whether the end marker has come.
    pub done: bool,
    pub usage: Usage,
    /// A retry that Garzone's own server has just told of.
    pub retry: Option<Retry>,
    pub(super) calls: Vec<ToolCall>,
    pub(super) slots: Vec<ReplayPart>,
    /// A replay that Garzone's own server made.
    pub(super) relayed: Option<Replay>,
    /// Reasoning that is not sent back if the server also gave it in another form.
    pub(super) unsent_reasoning: String,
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

    pub(super) fn think(&mut self, reasoning: &str) -> Result<(), RawFailure> {
        self.hold(reasoning.len())?;
        self.unsent_reasoning.push_str(reasoning);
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

    /// Notes a finish reason as the server spelled it, which may be none.
    #[inline]
    pub(super) fn end_for(&mut self, reason: &str) -> Result<(), RawFailure> {
        finish::parse(reason)?.into_iter().for_each(|finish| self.end(finish));
        Ok(())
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
        let is_empty = self.calls.is_empty() && self.text.trim().is_empty();
        // Some servers never give a reason, and others end in this way when the context is full.
        if is_empty && self.finish.is_none() {
            return Err(RawFailure::gave_up("it sent no answer and no finish reason"));
        }
        let has_lost_call =
            is_empty && (self.finish == Some(Finish::ToolCalls) || self.reasoning().any(holds_call));
        self.calls.iter_mut().for_each(|call| tidy(&mut call.arguments));
        let mut turn = Turn::new(mem::take(&mut self.text), mem::take(&mut self.calls));
        turn.usage = self.usage;
        if has_lost_call {
            turn.finish = Finish::ToolCalls;
        }
        turn.message.replay = self
            .relayed
            .take()
            .or_else(|| ReplayData::save(mem::take(&mut self.slots), &model.name, model.format, prefix));
        Ok(turn)
    }

    fn reasoning(&self) -> impl Iterator<Item = &str> {
        let kept = self.slots.iter().filter_map(|part| match part {
            ReplayPart::Reasoning(reasoning) => Some(reasoning.text.as_str()),
            _ => None,
        });
        kept.chain([self.unsent_reasoning.as_str()])
    }
}
