//! The seam between the loop and whatever produces a model's turns.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::message::{Message, ToolSpec, Turn};

/// What a model is asked for one turn.
#[derive(Clone, Copy, Debug)]
pub struct TurnRequest<'a> {
    /// The history. Within a response it only grows, except that older messages lose their images.
    pub messages: &'a [Message],
    /// The tools that the model may call.
    pub tools: &'a [ToolSpec],
    /// To be polled at least every [`Cancel::POLL_INTERVAL`].
    pub cancel: &'a Cancel,
}

/// Takes each piece of a turn's text as it arrives. Its error ends the turn, and is returned as it is.
pub type OnText<'a> = &'a mut dyn FnMut(&str) -> Result<()>;

/// A request failed in a way that may pass, and is sent again after a wait.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Retry {
    /// Which retry of this turn follows, counted from 1.
    pub attempt: u32,
    /// How long the wait is.
    pub seconds: f64,
    /// Why the request failed.
    pub kind: ErrorKind,
    /// That failure's text.
    pub message: String,
}

impl Retry {
    /// The retry with the number `attempt`, which follows `failure` after `wait`.
    pub fn new(attempt: u32, wait: Duration, failure: &Error) -> Self {
        Self { attempt, seconds: wait.as_secs_f64(), kind: failure.kind(), message: failure.message().into() }
    }
}

impl fmt::Display for Retry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "trying again in {:.1} s. {}", self.seconds, self.message)
    }
}

/// What a driver reports while its turn is under way.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// The next piece of the turn's text.
    Text(&'a str),
    /// A wait begins.
    Retry(&'a Retry),
}

/// Takes a turn's progress. Its error ends the turn, and is returned as it is.
pub type OnProgress<'a> = &'a mut dyn FnMut(Progress<'_>) -> Result<()>;

/// For a caller who wants only a turn's text.
pub(crate) fn text_only(on_text: OnText<'_>) -> impl FnMut(Progress<'_>) -> Result<()> {
    move |progress| if let Progress::Text(text) = progress { on_text(text) } else { Ok(()) }
}

/// A source of model turns: a provider, a script, or a host's own networking.
pub trait Driver {
    /// Blocks for one turn, calling `on_text` on this thread. It runs no tool.
    fn turn(&mut self, request: TurnRequest<'_>, on_text: OnText<'_>) -> Result<Turn>;

    /// Like [`turn`](Self::turn), but also tells of retries. It is what the loop calls.
    fn turn_with_progress(&mut self, request: TurnRequest<'_>, on_progress: OnProgress<'_>) -> Result<Turn> {
        self.turn(request, &mut |text| on_progress(Progress::Text(text)))
    }

    /// Whether its model is to get worked examples, unless [`RunOptions::examples`](super::RunOptions) says.
    fn needs_examples(&mut self) -> bool {
        false
    }

    /// Whether it shows its model the `images` of a message. If not, a request with images is an error, and the
    /// model gets no pictures.
    fn takes_images(&mut self) -> bool {
        false
    }
}

impl<D: Driver + ?Sized> Driver for &mut D {
    fn turn(&mut self, request: TurnRequest<'_>, on_text: OnText<'_>) -> Result<Turn> {
        (**self).turn(request, on_text)
    }

    fn turn_with_progress(&mut self, request: TurnRequest<'_>, on_progress: OnProgress<'_>) -> Result<Turn> {
        (**self).turn_with_progress(request, on_progress)
    }

    fn needs_examples(&mut self) -> bool {
        (**self).needs_examples()
    }

    fn takes_images(&mut self) -> bool {
        (**self).takes_images()
    }
}

impl<D: Driver + ?Sized> Driver for Box<D> {
    fn turn(&mut self, request: TurnRequest<'_>, on_text: OnText<'_>) -> Result<Turn> {
        (**self).turn(request, on_text)
    }

    fn turn_with_progress(&mut self, request: TurnRequest<'_>, on_progress: OnProgress<'_>) -> Result<Turn> {
        (**self).turn_with_progress(request, on_progress)
    }

    fn needs_examples(&mut self) -> bool {
        (**self).needs_examples()
    }

    fn takes_images(&mut self) -> bool {
        (**self).takes_images()
    }
}
