//! Ollama's own streams: a line of JSON for each token, with calls whole.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::error::ErrorKind;
use crate::message::{Finish, ToolCall, Usage};
use crate::provider::failure::RawFailure;
use crate::provider::wire::json::{self, JsonStr, List};
use crate::provider::wire::partial::PartialTurn;
use crate::provider::wire::replay::{PartMetadata, Reasoning, ReplayPart};

/// The most tokens that a model writes around its thinking and its answer, which no line shows.
const MARKUP_TOKENS: usize = 12;
/// Above the average length of a token in any text.
const MAX_TOKEN_BYTES: usize = 7;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Line<'a> {
    #[serde(borrow)]
    message: Option<Piece<'a>>,
    done: Option<bool>,
    done_reason: JsonStr<'a>,
    prompt_eval_count: Option<u64>,
    eval_count: Option<u64>,
    eval_duration: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Piece<'a> {
    #[serde(borrow)]
    content: JsonStr<'a>,
    thinking: JsonStr<'a>,
    tool_calls: List<Call<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call<'a> {
    #[serde(borrow)]
    id: JsonStr<'a>,
    function: Invocation<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Invocation<'a> {
    #[serde(borrow)]
    name: JsonStr<'a>,
    arguments: Option<&'a RawValue>,
}

#[derive(Default)]
pub struct State {
    thinking: String,
    lines: usize,
}

impl State {
    pub fn read(&mut self, data: &str, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        let line: Line<'_> = serde_json::from_str(data)?;
        if line.error.is_some() {
            return Err(RawFailure::from_event(data));
        }
        self.lines += 1;
        if let Some(piece) = &line.message {
            partial.grow(&mut self.thinking, &piece.thinking)?;
            partial.say(&piece.content)?;
            for Call { id, function } in piece.tool_calls.iter() {
                let arguments = json::text(function.arguments)?.to_string();
                partial.open_part()?;
                partial.hold(id.len() + function.name.len() + arguments.len())?;
                let call = ToolCall { id: id.to_string(), name: function.name.to_string(), arguments };
                partial.push_call(call, PartMetadata::default());
            }
        }
        if line.done != Some(true) {
            return Ok(());
        }
        let (input, output) = (line.prompt_eval_count.unwrap_or(0), line.eval_count.unwrap_or(0));
        (partial.usage, partial.done) = (Usage { input, cached: 0, output }, true);
        partial.end_for(&line.done_reason)?;
        // A hosted model, which reports no duration, may count thinking that it never shows.
        let shows_all = line.eval_duration.is_some() || partial.text.trim().is_empty();
        let has_stopped = partial.finish == Some(Finish::Stop) && !partial.calling;
        if has_stopped && shows_all && output > self.most_tokens_shown(&partial.text) as u64 {
            let advice = "Ollama dropped a tool call that it could not read; try again, or use a model that is \
                better with tools";
            return Err(RawFailure::new(ErrorKind::Provider, advice).with_garbled_call(true));
        }
        Ok(())
    }

    /// Ollama holds back all that follows the start of a call, and drops it if the JSON or the tool's name is wrong.
    /// The only trace is a count of tokens that the lines cannot account for.
    fn most_tokens_shown(&self, text: &str) -> usize {
        let bytes = text.bytes().chain(self.thinking.bytes());
        let length = text.len() + self.thinking.len();
        if length > MAX_TOKEN_BYTES * self.lines {
            // Something on the way has joined the lines.
            return length + MARKUP_TOKENS;
        }
        // A line is one token, unless it waited for the end of a character, a tag or a line break.
        let may_have_waited = bytes.filter(|byte| !byte.is_ascii_alphanumeric() && *byte != b' ').count();
        self.lines + may_have_waited + MARKUP_TOKENS
    }

    pub fn has_reasoning(&self) -> bool {
        !self.thinking.is_empty()
    }

    pub fn close(self, partial: &mut PartialTurn) {
        if self.has_reasoning() {
            partial
                .slots
                .insert(0, ReplayPart::Reasoning(Reasoning { text: self.thinking, ..Reasoning::default() }));
        }
    }
}
