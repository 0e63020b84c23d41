//! Parts of a turn that had no effect, and asking the model for them again.

use std::ops::Range;

use super::reply::ReplyFilter;
use super::text_calls::{TextCall, has_call_tag, holds_call, text_calls, words_of};
use crate::error::{Error, ErrorKind, Result};
use crate::message::{Finish, Message, Speaker, ToolCall, Turn};
use crate::tools::{ToolOffer, is_read_tool};

/// How often in a row a model is asked to send a lost turn again.
const MAX_RESENDS: u32 = 2;

const LOST_CALL: &str = "Note: a tool call in your last turn was written as text or inside your \
    thinking, so it did not run. Send it again as a real tool call. Do not repeat calls that have a result.";
const LOST_REPLY: &str =
    "Note: your last turn ended inside your thinking, so nobody saw it. Make your calls, or give your reply.";
const GARBLED_CALL: &str = "Note: a tool call in your last turn was malformed, so no call of that turn ran. \
    Send them again, with a tool's exact name and valid JSON. Do not repeat calls that have a result.";

/// A part of a turn that had no effect.
pub(super) enum Lost {
    /// A read that stayed in the text.
    Read,
    /// A write, or a call of an unknown tool, that stayed in the text or the thinking.
    Write,
    /// A call that the provider could not read, with what it said.
    Garbled(Error),
    /// The reply, which stayed in the thinking.
    Reply,
}

impl Lost {
    /// What of a turn had no effect, and whether its reply holds the markup of a call. `so_far` is this response.
    pub fn find(turn: &Turn, filter: &ReplyFilter, so_far: &[Message]) -> (Option<Self>, bool) {
        let (reply, has_calls) = (filter.reply(), !turn.tool_calls().is_empty());
        let (mut written, has_tag) = (text_calls(reply), has_call_tag(reply));
        if !has_tag && written.iter().any(|call| call.may_be_report) {
            let made: foldhash::HashSet<_> = calls_that_ran(so_far).flat_map(words_of).collect();
            written.retain(|call| !(call.may_be_report && made.contains(&call.words())));
        }
        let has_markup = has_tag || !written.is_empty();
        if !written.is_empty() {
            // Some servers parse a call and leave it in the text too.
            let parsed: foldhash::HashSet<_> = turn.tool_calls().iter().flat_map(words_of).collect();
            written.retain(|call| !parsed.contains(&call.words()));
        }
        let is_read = |call: &TextCall<'_>| is_read_tool(call.tool);
        let is_silent = filter.ends_in_silence();
        let lost = if !written.is_empty() {
            Some(if written.iter().all(is_read) { Self::Read } else { Self::Write })
        } else if has_calls {
            None
        } else if has_tag || is_silent && (turn.finish == Finish::ToolCalls || holds_call(filter.thinking()))
        {
            Some(Self::Write)
        } else {
            filter.stopped_in_thinking().then_some(Self::Reply)
        };
        (lost, has_markup)
    }

    /// Whether the response would be only half done without it.
    pub fn may_be_write(&self) -> bool {
        match self {
            Self::Read | Self::Reply => false,
            Self::Write => true,
            // Providers often quote the call.
            Self::Garbled(error) => {
                let names = ToolOffer::ALL.specs().iter().map(|tool| tool.name.as_str());
                let mut named = names.filter(|name| error.message().contains(name)).peekable();
                named.peek().is_none() || !named.all(is_read_tool)
            }
        }
    }

    pub fn cause(&self) -> &str {
        match self {
            Self::Read | Self::Write => {
                "A tool call was left in the model's text or thinking; check that its server parses tool calls"
            }
            Self::Garbled(error) => error.message(),
            Self::Reply => "The model stopped inside its thinking, with no reply",
        }
    }

    fn note(&self) -> &'static str {
        match self {
            Self::Read | Self::Write => LOST_CALL,
            Self::Garbled(_) => GARBLED_CALL,
            Self::Reply => LOST_REPLY,
        }
    }
}

/// Where a response's messages about lost turns are. The conversation does not keep them.
#[derive(Default)]
pub(super) struct Resends(Vec<Range<usize>>);

impl Resends {
    /// Tells the model what its last turn failed to do. `in_a_row` counts its latest turns without a call.
    pub fn ask(&mut self, messages: &mut Vec<Message>, lost: &Lost, in_a_row: u32) -> Result<()> {
        if in_a_row > MAX_RESENDS {
            let message = format!("the model's turns were lost, so nothing was applied. {}", lost.cause());
            return Err(Error::new(ErrorKind::Incomplete, message));
        }
        let mut start = messages.len();
        if let Some(turn) = messages.last_mut().filter(|last| last.role == Speaker::Assistant) {
            // An empty message is not sent, and some chat templates refuse two of the user's in a row.
            if turn.content.trim().is_empty() {
                turn.content = "…".into();
            }
            start -= 1;
        }
        messages.push(Message::user(lost.note()));
        self.0.push(start..messages.len());
        Ok(())
    }

    /// Whether `call` is one that has already run since `request_at`, and not the one that was lost last.
    pub fn is_repeat(&self, call: &ToolCall, messages: &[Message], request_at: usize) -> bool {
        self.0.last().is_some_and(|resend| {
            let (words, lost) = (words_of(call), text_calls(&messages[resend.start].content));
            calls_that_ran(&messages[request_at..]).any(|ran| words_of(ran) == words)
                && !lost.iter().any(|lost| words.contains(&lost.words()))
        })
    }

    pub fn remove_from(self, messages: &mut Vec<Message>) {
        for resend in self.0.into_iter().rev() {
            messages.drain(resend);
        }
    }
}

/// The calls that were answered without an error.
fn calls_that_ran(messages: &[Message]) -> impl Iterator<Item = &ToolCall> {
    let results = messages.iter().filter(|message| message.role == Speaker::Tool);
    let calls = messages.iter().flat_map(|message| &message.tool_calls);
    calls.zip(results).filter(|(_, result)| !result.is_error).map(|(call, _)| call)
}
