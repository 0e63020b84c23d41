//! A streamed reply, from bytes to a turn. Nothing here does I/O: the caller feeds the bytes as they arrive.
//!
//! There are three stages. `EventReader` cuts the bytes into events, wherever the network split them. `EventParser`
//! hands each event to its wire format, which is the only stage that knows the provider's JSON. The format adds
//! text, calls, reasoning and usage to a `PartialTurn`, which limits their size.
//!
//! After each event, the new text is passed on with any secrets scrubbed. Two things are held back: an ending that
//! may be the start of a secret, and text that may turn out to be the model's thinking.
//!
//! Tool calls are given out only by `finish`, with the whole turn. It fails if the stream had neither an end marker
//! nor a finish reason, so a call that was cut off is never run.

use std::fmt;
use std::sync::Arc;

use super::failure::{Failure, RawFailure};
use super::secrets::Secrets;
use super::sse::{EventReader, MAX_EVENT, TooLong};
use super::wire::{EventParser, Model, PartialTurn};
use crate::engine::{OnProgress, OnText, Progress, text_only};
use crate::error::ErrorKind;
use crate::message::{Turn, Usage};

/// The most bytes in one reply. The longest real turns stay under a quarter of it.
const MAX_REPLY: usize = 256 << 20;

/// The model that a reply comes from, and the secrets that its server could repeat.
pub(super) struct Sender {
    pub model: Model,
    pub secrets: Secrets,
}

impl Sender {
    pub fn explain(&self, failure: RawFailure) -> Failure {
        failure.into_failure(&self.model.name, &self.secrets)
    }
}

/// Reads the reply to one request. [`Endpoint::request`](super::Endpoint::request) makes it.
///
/// The result does not depend on where the bytes are split. After a failure, drop it or [`reset`](Self::reset) it.
pub struct Decoder {
    sender: Arc<Sender>,
    fingerprint: Option<u64>,
    events: EventReader,
    parser: EventParser,
    partial: PartialTurn,
    received: usize,
    /// How many bytes of the turn's text were passed on.
    shown: usize,
    /// Set while the text may be thinking without an opening tag: how many bytes were searched for the closing tag.
    withheld: Option<usize>,
    any_event: bool,
}

impl Decoder {
    pub(super) fn new(sender: Arc<Sender>, fingerprint: Option<u64>) -> Self {
        let parser = EventParser::new(sender.model.format);
        let events = EventReader::new(sender.model.format);
        let withheld = sender.model.thinks_first.then_some(0);
        Self {
            sender,
            fingerprint,
            events,
            parser,
            partial: PartialTurn::default(),
            received: 0,
            shown: 0,
            withheld,
            any_event: false,
        }
    }

    /// Forgets what it has read, for another attempt at the same request.
    pub fn reset(&mut self) {
        *self = Self::new(Arc::clone(&self.sender), self.fingerprint);
    }

    /// Takes the next bytes of the body, and passes on each piece of answer text in them.
    ///
    /// # Errors
    /// What the provider reported, a malformed or oversized reply, or the error of `on_text` as it is.
    pub fn feed(&mut self, bytes: &[u8], on_text: OnText<'_>) -> Result<(), Failure> {
        self.feed_with_progress(bytes, &mut text_only(on_text))
    }

    /// Like [`feed`](Self::feed), but also passes on the retries that Garzone's own server tells of.
    pub fn feed_with_progress(
        &mut self,
        mut bytes: &[u8],
        on_progress: OnProgress<'_>,
    ) -> Result<(), Failure> {
        self.received = self.received.saturating_add(bytes.len());
        let mut scratch = Vec::new();
        while !self.partial.done {
            let Some(data) = self.events.next(&mut bytes, &mut scratch).map_err(|e| self.too_long(e))? else {
                break;
            };
            self.read(data).map_err(|failure| self.sender.explain(failure))?;
            if let Some(mut retry) = self.partial.retry.take() {
                retry.message = self.sender.secrets.quote(&retry.message);
                on_progress(Progress::Retry(&retry))?;
            }
            self.pass_on(false, &mut |text| on_progress(Progress::Text(text)))?;
        }
        if self.received > MAX_REPLY && !self.partial.done {
            let advice = format!("the reply went past {} MiB without ending", MAX_REPLY >> 20);
            return Err(self.sender.explain(RawFailure::protocol(advice)));
        }
        Ok(())
    }

    /// Whether the format's end marker has come, after which further bytes are ignored.
    pub fn is_done(&self) -> bool {
        self.partial.done
    }

    /// Whether the model has begun to answer or to call, after which a request must not be retried.
    pub fn has_output(&self) -> bool {
        !self.partial.text.is_empty() || self.partial.calling
    }

    /// The tokens that the provider has reported so far, even if the turn failed.
    pub fn usage(&self) -> Usage {
        self.partial.usage
    }

    /// The turn, once the body has ended or [`is_done`](Self::is_done).
    ///
    /// # Errors
    /// As [`feed`](Self::feed), and [`ErrorKind::Network`] if the body ended before the turn did.
    pub fn finish(&mut self, on_text: OnText<'_>) -> Result<Turn, Failure> {
        let (last, stray) = self.events.finish().map_err(|e| self.too_long(e))?;
        self.read_end(&last, &stray).map_err(|failure| self.sender.explain(failure))?;
        self.pass_on(true, on_text)?;
        self.parser.close(&mut self.partial);
        let turn = self.partial.take_turn(&self.sender.model, self.fingerprint);
        let mut turn = turn.map_err(|failure| self.sender.explain(failure))?;
        self.sender.secrets.scrub_calls_and_replay(&mut turn.message);
        Ok(turn)
    }

    fn read(&mut self, data: &[u8]) -> Result<(), RawFailure> {
        let data =
            str::from_utf8(data.trim_ascii()).map_err(|_| RawFailure::protocol("the reply is not UTF-8"))?;
        self.any_event = true;
        if data.is_empty() { Ok(()) } else { self.parser.read(data, &mut self.partial) }
    }

    fn read_end(&mut self, last: &[u8], stray: &[u8]) -> Result<(), RawFailure> {
        let cut = || {
            RawFailure::new(ErrorKind::Network, "the reply ended before the turn did; try again").retryable()
        };
        if !last.is_empty() {
            self.read(last)
                .map_err(|failure| if failure.kind() == ErrorKind::Protocol { cut() } else { failure })?;
        }
        let stray = String::from_utf8_lossy(stray.trim_ascii());
        if stray.starts_with(['{', '[']) && (self.any_event || stray.contains("\"error\"")) {
            return Err(RawFailure::from_event(&stray));
        }
        // Up to five stray bytes may be a field name that was cut off. More mean that this is no event stream.
        if !self.any_event && stray.len() > "retry".len() {
            let advice = "the reply is not an event stream; check the base URL and the wire format";
            return Err(RawFailure::protocol(advice).quoting(stray));
        }
        if self.partial.done || self.partial.finish.is_some() { Ok(()) } else { Err(cut()) }
    }

    fn pass_on(&mut self, is_last: bool, on_text: OnText<'_>) -> Result<(), Failure> {
        if self.withheld.is_some() && !is_last && self.awaits_end_of_thinking() {
            return Ok(());
        }
        let (text, start) = (&mut self.partial.text, self.shown);
        if text.len() > start {
            let safe = self.sender.secrets.scrub(text, start);
            self.shown = if is_last { text.len() } else { safe };
        }
        if self.shown > start {
            on_text(&text[start..self.shown])?;
        }
        Ok(())
    }

    /// Whether to keep holding the text back. Thinking without an opening tag is passed on in one piece with its
    /// closing tag, so that the loop can recognise it and leave it out.
    #[cold]
    fn awaits_end_of_thinking(&mut self) -> bool {
        const END: &[u8] = b"</think>";
        let text = self.partial.text.as_bytes();
        let new = &text[self.withheld.unwrap_or(0).saturating_sub(END.len())..];
        let awaits =
            self.parser.may_inline_thinking(&self.partial) && memchr::memmem::find(new, END).is_none();
        self.withheld = awaits.then_some(text.len());
        awaits
    }

    fn too_long(&self, _: TooLong) -> Failure {
        let advice = format!("one event of the reply went past {} MiB", MAX_EVENT >> 20);
        self.sender.explain(RawFailure::protocol(advice))
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").field("model", &self.sender.model.name).finish_non_exhaustive()
    }
}
