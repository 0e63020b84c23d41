//! What a waiting socket consults: the caller's cancellation, and the time-outs.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{fmt, io, thread};

use http::Uri;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::provider::ProviderOptions;
use crate::provider::address::is_loopback;

/// The longest wait in one go. A poll that is not quite due before a wait is still in time after it.
pub const SLICE: Duration = Duration::from_millis(Cancel::POLL_INTERVAL.as_millis() as u64 / 2);

#[derive(Clone, Copy, Debug)]
pub struct Timeouts {
    pub connect: Duration,
    pub idle: Duration,
    pub turn: Duration,
}

impl Timeouts {
    pub fn new(url: &Uri, options: &ProviderOptions) -> Result<Self> {
        const YEAR: f64 = 365.0 * 86_400.0;
        // A model on this machine's CPU says nothing for as long as it reads its prompt.
        let silence = if is_loopback(url) { 1_800.0 } else { 300.0 };
        let read = |name: &str, seconds: Option<f64>, default: f64| match seconds.unwrap_or(default) {
            seconds if seconds > 0.0 => Ok(Duration::from_secs_f64(seconds.min(YEAR))),
            _ => Err(Error::config(format!("the {name} time-out must be a number of seconds above zero"))),
        };
        Ok(Self {
            connect: read("connect", options.connect_timeout, 30.0)?,
            idle: read("idle", options.idle_timeout, silence)?,
            turn: read("turn", options.turn_timeout, 3_600.0)?,
        })
    }
}

/// Why a request was given up, other than by the network. It travels up through TLS inside an `io::Error`.
#[derive(Clone, Debug)]
pub enum Abort {
    /// Cancelled, or failed on this side.
    Failed(Error),
    Connecting,
    Idle,
    Overdue,
    NotHttp(String),
}

impl Abort {
    pub fn within(error: &io::Error) -> Option<&Self> {
        error.get_ref()?.downcast_ref()
    }
}

impl From<Abort> for io::Error {
    fn from(abort: Abort) -> Self {
        Self::other(abort)
    }
}

impl std::error::Error for Abort {}

impl fmt::Display for Abort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// The limits of one request.
pub struct Deadlines {
    pub cancel: Cancel,
    timeouts: Timeouts,
    next_poll: Instant,
    end: Instant,
    /// Set from the start of a new connection until it is ready.
    connect_by: Option<Instant>,
    /// Kept, since rustls drops the error of a write and a probe may say yes only once.
    abort: Option<Abort>,
}

impl Deadlines {
    pub fn new(timeouts: Timeouts, cancel: &Cancel) -> Self {
        let now = Instant::now();
        let (next_poll, end) = (now + SLICE, now + timeouts.turn);
        Self { cancel: cancel.clone(), timeouts, next_poll, end, connect_by: None, abort: None }
    }

    /// Starts the connect time-out, and gives its end.
    pub fn start_connecting(&mut self) -> Instant {
        *self.connect_by.insert(Instant::now() + self.timeouts.connect)
    }

    pub fn connected(&mut self) {
        self.connect_by = None;
    }

    /// Brings the end forward.
    pub fn shorten(&mut self, within: Duration) {
        self.end = self.end.min(Instant::now() + within);
    }

    pub fn poll_if_due(&mut self) -> Result<()> {
        let now = Instant::now();
        if now < self.next_poll {
            return self.cancel.check();
        }
        self.next_poll = now + SLICE;
        self.cancel.poll()
    }

    /// Fails if the wait that began at `since` should end.
    pub fn check(&mut self, since: Instant) -> Result<(), Abort> {
        if self.abort.is_none() {
            let now = Instant::now();
            self.abort = match (self.poll_if_due(), self.connect_by) {
                (Err(error), _) => Some(Abort::Failed(error)),
                _ if now >= self.end => Some(Abort::Overdue),
                (_, Some(deadline)) => (now >= deadline).then_some(Abort::Connecting),
                (_, None) => (now - since >= self.timeouts.idle).then_some(Abort::Idle),
            };
        }
        self.abort.clone().map_or(Ok(()), Err)
    }

    /// Runs a call that cannot be interrupted on a thread of its own, which is left to end alone on a stop.
    pub fn wait_for<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> io::Result<T> {
        let (sender, receiver) = mpsc::channel::<()>();
        let worker = thread::Builder::new().name("garzone-connect".into()).spawn(move || {
            let _until_done = sender;
            work()
        })?;
        let since = Instant::now();
        while receiver.recv_timeout(SLICE) == Err(RecvTimeoutError::Timeout) {
            self.check(since)?;
        }
        // It must be gone before the host forks.
        worker.join().map_err(|_| io::Error::other("the connecting thread failed"))
    }
}

pub fn sleep(duration: Duration, cancel: &Cancel) -> Result<()> {
    let end = Instant::now() + duration;
    loop {
        cancel.poll()?;
        match end.checked_duration_since(Instant::now()) {
            Some(left) => thread::sleep(left.min(SLICE)),
            None => return Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usual_timeouts(url: &'static str) -> Timeouts {
        Timeouts::new(&Uri::from_static(url), &ProviderOptions::default()).unwrap()
    }

    #[test]
    fn a_model_on_this_machine_may_be_silent_for_longer() {
        let minutes = ["https://example.com", "http://localhost:11434"]
            .map(|url| usual_timeouts(url).idle.as_secs() / 60);
        assert_eq!(minutes, [5, 30]);
    }

    /// A name lookup that hangs cannot be staged on loopback, so a blocked call stands in for it.
    #[test]
    fn a_call_that_never_returns_is_abandoned_on_cancel() {
        let cancel = Cancel::new().with_probe(|| true);
        let mut deadlines = Deadlines::new(usual_timeouts("https://example.com"), &cancel);
        let (_release, blocked) = mpsc::channel::<()>();
        let error = deadlines.wait_for(move || blocked.recv()).unwrap_err();
        assert!(matches!(Abort::within(&error), Some(Abort::Failed(_))));
    }
}
