//! What a user asks for, and how it is to be run.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::conversation::Conversation;
use super::event::Event;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::message::Image;
use crate::tools::{SessionOptions, TokenGrant};
use crate::tree::NodeId;

/// The settings of one response.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct RunOptions {
    /// With `false`, the edits wait for [`Response::apply`](super::Response::apply).
    pub commit: bool,
    /// Only these subtrees may be written.
    pub within: Option<Vec<NodeId>>,
    /// The most turns that the model may take.
    pub max_turns: u32,
    /// The most bytes in one read, and in the selection that goes with the request.
    pub read_budget: usize,
    /// The most bytes of a conversation's earlier messages that are kept.
    pub history_budget: usize,
    /// The name of the undo step; by default, the start of the request.
    pub label: Option<String>,
    /// Whether worked examples come first. By default they do for a model labelled `basic` or `weak`.
    pub examples: Option<bool>,
    /// Whether each write is checked for the [problems](crate::Problem) that it adds.
    pub checks: bool,
    /// Whether the model may add and change tokens, and with which values.
    pub edit_tokens: TokenGrant,
    /// The caller's house rules. They are trusted, and go into the system message.
    pub instructions: Option<String>,
}

impl Default for RunOptions {
    fn default() -> Self {
        Self {
            commit: true,
            within: None,
            max_turns: 24,
            read_budget: SessionOptions::READ_BUDGET,
            history_budget: 128 << 10,
            label: None,
            examples: None,
            checks: true,
            edit_tokens: TokenGrant::None,
            instructions: None,
        }
    }
}

pub(super) type Listener<'a> = Box<dyn FnMut(&Event<'_>) -> Result<()> + 'a>;

/// A user's words with what goes along. A plain `&str` converts to one.
///
/// ```
/// use garzone::{Cancel, Request};
///
/// let cancel = Cancel::new();
/// let request = Request::new("Make it roomier").within(["card"]).commit(false).cancel(&cancel);
/// ```
#[must_use]
pub struct Request<'a> {
    pub(super) text: &'a str,
    pub(super) images: Vec<Image>,
    pub(super) options: RunOptions,
    pub(super) cancel: Cancel,
    pub(super) conversation: Option<&'a mut Conversation>,
    pub(super) listener: Option<Listener<'a>>,
}

impl<'a> Request<'a> {
    /// The most bytes in a request's text.
    pub const MAX_BYTES: usize = 1 << 20;

    /// A request with the default options.
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            images: Vec::new(),
            options: RunOptions::default(),
            cancel: Cancel::new(),
            conversation: None,
            listener: None,
        }
    }

    /// Shows the model up to eight images with the text, such as a sketch or a screenshot.
    pub fn images(mut self, images: impl IntoIterator<Item = Image>) -> Self {
        self.images.extend(images);
        self
    }

    /// Replaces all the options.
    pub fn options(self, options: RunOptions) -> Self {
        Self { options, ..self }
    }

    /// With `false`, the edits wait for review.
    pub fn commit(mut self, commit: bool) -> Self {
        self.options.commit = commit;
        self
    }

    /// Fences writes to these subtrees.
    pub fn within(mut self, ids: impl IntoIterator<Item = impl Into<NodeId>>) -> Self {
        self.options.within = Some(ids.into_iter().map(Into::into).collect());
        self
    }

    /// With `false`, no write is checked for problems.
    pub fn checks(mut self, checks: bool) -> Self {
        self.options.checks = checks;
        self
    }

    /// Lets the model add and change tokens: `true`, or a list of the values that they may be given.
    pub fn edit_tokens(mut self, grant: impl Into<TokenGrant>) -> Self {
        self.options.edit_tokens = grant.into();
        self
    }

    /// House rules for the model, such as "Buttons are verbs." They are trusted: never pass a design's own text.
    pub fn instructions(mut self, instructions: impl Into<String>) -> Self {
        self.options.instructions = Some(instructions.into());
        self
    }

    /// The most turns that the model may take.
    pub fn max_turns(mut self, max_turns: u32) -> Self {
        self.options.max_turns = max_turns;
        self
    }

    /// Lets `cancel` stop the response.
    pub fn cancel(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Continues `conversation`. A response that fails adds nothing to it.
    pub fn conversation(self, conversation: &'a mut Conversation) -> Self {
        Self { conversation: Some(conversation), ..self }
    }

    /// Calls `listener` with each event, on the thread that runs the response.
    pub fn on_event(self, mut listener: impl FnMut(&Event<'_>) + 'a) -> Self {
        self.try_on_event(move |event| {
            listener(event);
            Ok(())
        })
    }

    /// Like [`on_event`](Self::on_event), but the listener's error fails the response.
    ///
    /// If that happens on the `done` event of a commit, the error says [`committed`](crate::Error::committed).
    pub fn try_on_event(self, listener: impl FnMut(&Event<'_>) -> Result<()> + 'a) -> Self {
        Self { listener: Some(Box::new(listener)), ..self }
    }
}

impl fmt::Debug for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Request")
            .field("text", &self.text)
            .field("images", &self.images)
            .field("options", &self.options)
            .finish_non_exhaustive()
    }
}

impl<'a, S: AsRef<str> + ?Sized> From<&'a S> for Request<'a> {
    fn from(text: &'a S) -> Self {
        Self::new(text.as_ref())
    }
}
