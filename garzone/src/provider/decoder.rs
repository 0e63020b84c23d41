//! A streamed reply, from bytes to a turn.

use std::fmt;

use super::Endpoint;
use super::failure::{Failure, Fault};
use super::sse::{EventReader, MAX_EVENT, TooLong};
use super::wire::{Draft, Stream};
use crate::engine::OnText;
use crate::error::ErrorKind;
use crate::message::{Turn, Usage};

/// The most bytes in one reply. The longest real turns stay under a quarter of it.
const MAX_REPLY: usize = 256 << 20;

/// Reads the reply to one request. [`Endpoint::request`] makes it.
///
/// The result does not depend on where the bytes are split. After a failure, drop it or [`reset`](Self::reset) it.
pub struct Decoder {
    endpoint: Endpoint,
    fingerprint: Option<u64>,
    events: EventReader,
    stream: Stream,
    draft: Draft,
    received: usize,
    /// How many bytes of the draft's text were passed on.
    shown: usize,
    any_event: bool,
}

impl Decoder {
    pub(super) fn new(endpoint: Endpoint, fingerprint: Option<u64>) -> Self {
        let stream = Stream::new(endpoint.format());
        let (events, draft) = Default::default();
        Self { endpoint, fingerprint, events, stream, draft, received: 0, shown: 0, any_event: false }
    }

    /// Forgets what it has read, for another attempt at the same request.
    pub fn reset(&mut self) {
        *self = Self::new(self.endpoint.clone(), self.fingerprint);
    }

    /// Takes the next bytes of the body, and passes on each piece of answer text in them.
    ///
    /// # Errors
    /// What the provider reported, a malformed or oversized reply, or the error of `on_text` as it is.
    pub fn feed(&mut self, mut bytes: &[u8], on_text: OnText<'_>) -> Result<(), Failure> {
        self.received = self.received.saturating_add(bytes.len());
        let mut scratch = Vec::new();
        while !self.draft.done {
            let Some(data) = self.events.next(&mut bytes, &mut scratch).map_err(|e| self.too_long(e))? else {
                break;
            };
            self.read(data).map_err(|fault| self.endpoint.explain(fault))?;
            self.pass_on(false, on_text)?;
        }
        if self.received > MAX_REPLY && !self.draft.done {
            let advice = format!("the reply went past {} MiB without ending", MAX_REPLY >> 20);
            return Err(self.endpoint.explain(Fault::protocol(advice)));
        }
        Ok(())
    }

    /// Whether the format's end marker has come, after which further bytes are ignored.
    pub fn is_done(&self) -> bool {
        self.draft.done
    }

    /// Whether the model has begun to answer or to call, after which a request must not be retried.
    pub fn has_output(&self) -> bool {
        !self.draft.text.is_empty() || self.draft.calling
    }

    /// The tokens that the provider has reported so far, even if the turn failed.
    pub fn usage(&self) -> Usage {
        self.draft.usage
    }

    /// The turn, once the body has ended or [`is_done`](Self::is_done).
    ///
    /// # Errors
    /// As [`feed`](Self::feed), and [`ErrorKind::Network`] if the body ended before the turn did.
    pub fn finish(&mut self, on_text: OnText<'_>) -> Result<Turn, Failure> {
        let (last, stray) = self.events.finish().map_err(|e| self.too_long(e))?;
        self.read_end(&last, &stray).map_err(|fault| self.endpoint.explain(fault))?;
        self.pass_on(true, on_text)?;
        self.stream.close(&mut self.draft);
        let turn = self.draft.take_turn(self.endpoint.model(), self.endpoint.format(), self.fingerprint);
        turn.map_err(|fault| self.endpoint.explain(fault))
    }

    fn read(&mut self, data: &[u8]) -> Result<(), Fault> {
        let data =
            str::from_utf8(data.trim_ascii()).map_err(|_| Fault::protocol("the reply is not UTF-8"))?;
        self.any_event = true;
        if data.is_empty() { Ok(()) } else { self.stream.read(data, &mut self.draft) }
    }

    fn read_end(&mut self, last: &[u8], stray: &[u8]) -> Result<(), Fault> {
        let cut =
            || Fault::new(ErrorKind::Network, "the reply ended before the turn did; try again").passing();
        if !last.is_empty() {
            self.read(last)
                .map_err(|fault| if fault.kind() == ErrorKind::Protocol { cut() } else { fault })?;
        }
        let stray = String::from_utf8_lossy(stray.trim_ascii());
        if stray.starts_with(['{', '[']) && (self.any_event || stray.contains("\"error\"")) {
            return Err(Fault::from_event(&stray));
        }
        // A few stray bytes are the start of a field's name.
        if !self.any_event && stray.len() > "retry".len() {
            let advice = "the reply is not an event stream; check the base URL and the wire format";
            return Err(Fault::protocol(advice).quoting(stray));
        }
        if self.draft.done || self.draft.finish.is_some() { Ok(()) } else { Err(cut()) }
    }

    fn pass_on(&mut self, is_last: bool, on_text: OnText<'_>) -> Result<(), Failure> {
        let (text, start) = (&mut self.draft.text, self.shown);
        if text.len() > start {
            let safe = self.endpoint.secrets().scrub(text, start);
            self.shown = if is_last { text.len() } else { safe };
        }
        if self.shown > start {
            on_text(&text[start..self.shown])?;
        }
        Ok(())
    }

    fn too_long(&self, _: TooLong) -> Failure {
        let advice = format!("one event of the reply went past {} MiB", MAX_EVENT >> 20);
        self.endpoint.explain(Fault::protocol(advice))
    }
}

impl fmt::Debug for Decoder {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoder").field("endpoint", &self.endpoint).finish_non_exhaustive()
    }
}
