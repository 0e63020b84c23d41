//! What a caller hears while a response runs.

use serde::Serialize;

use super::driver::Retry;
use super::response::Response;
use crate::error::Error;
use crate::guard::Clarification;
use crate::message::{Finish, ToolCall, Usage};
use crate::tokens::{Token, TokenEdit};
use crate::tools::CallStatus;
use crate::tree::Edit;

/// One step of a response. The last is always exactly one `Done` or `Error`.
///
/// As JSON it is an object with a `type`, such as `{"type": "text-delta", "text": "Hi"}`.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Event<'a> {
    /// A piece of the reply. Joined, the pieces are the response's text, unless a closing tag shows
    /// afterwards that some were thinking.
    TextDelta {
        /// The piece.
        text: &'a str,
    },
    /// A request to the model failed, and is sent again after a wait.
    Retry(&'a Retry),
    /// A call is about to run.
    ToolCall(&'a ToolCall),
    /// A call has been answered.
    ToolResult {
        /// The call's id.
        id: &'a str,
        /// The tool.
        name: &'a str,
        /// How it went.
        status: CallStatus,
        /// What the model is told.
        content: &'a str,
    },
    /// An edit of the working copy, for a live preview. It is provisional until `Done` says `committed`.
    Edit {
        /// The edit.
        edit: &'a Edit,
        /// The tokens that it uses, as in a [change](crate::Change::tokens).
        tokens: &'a [Token],
    },
    /// Likewise for a token. It takes the place of an earlier one of that token and theme.
    TokenEdit {
        /// The edit, whose layers are not counted yet.
        token_edit: &'a TokenEdit,
    },
    /// A question for the user. Nothing will be committed.
    NeedsClarification(&'a Clarification),
    /// A model's turn is over, and its calls have run.
    TurnEnd {
        /// Counted from 1.
        turn: u32,
        /// How it ended.
        finish_reason: Finish,
        /// What this turn used.
        usage: Usage,
    },
    /// The response has ended.
    Done(&'a Response),
    /// The response has failed, and nothing was committed.
    Error(&'a Error),
}

impl Event<'_> {
    /// The `type` of its JSON.
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::TextDelta { .. } => "text-delta",
            Self::Retry(_) => "retry",
            Self::ToolCall(_) => "tool-call",
            Self::ToolResult { .. } => "tool-result",
            Self::Edit { .. } => "edit",
            Self::TokenEdit { .. } => "token-edit",
            Self::NeedsClarification(_) => "needs-clarification",
            Self::TurnEnd { .. } => "turn-end",
            Self::Done(_) => "done",
            Self::Error(_) => "error",
        }
    }
}
