//! What a waiting socket consults: the caller's cancellation, and the time-outs.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{io, thread};

use http::Uri;

use crate::cancel::Cancel;
use crate::error::{Error, Result};
use crate::provider::ProviderOptions;
use crate::provider::endpoint::is_loopback;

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

/// Why a request was given up.
#[derive(Debug)]
pub enum Abort {
    /// Cancelled, or failed on this side.
    Failed(Error),
    Connecting,
    Idle,
    Overdue,
}

/// Shared by one connection and the request that is using it. Only that request's thread touches it.
#[derive(Clone, Debug)]
pub struct Deadlines(Arc<Mutex<State>>);

#[derive(Debug)]
struct State {
    timeouts: Timeouts,
    cancel: Option<Cancel>,
    next_poll: Instant,
    deadline: Instant,
    /// Set from the start of a new connection until it is ready.
    connect_by: Option<Instant>,
    /// Set from the end of one request until the next makes a new connection or gets a reply.
    may_be_stale: bool,
    stop: Option<Abort>,
}

impl Deadlines {
    pub fn new(timeouts: Timeouts) -> Self {
        let now = Instant::now();
        let state = State {
            timeouts,
            cancel: None,
            next_poll: now,
            deadline: now,
            connect_by: None,
            may_be_stale: false,
            stop: None,
        };
        Self(Arc::new(Mutex::new(state)))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn begin(&self, cancel: &Cancel) {
        let (mut state, now) = (self.state(), Instant::now());
        state.cancel = Some(cancel.clone());
        (state.next_poll, state.deadline) = (now + SLICE, now + state.timeouts.turn);
        (state.connect_by, state.stop) = (None, None);
    }

    /// Lets go of the caller's probe, which may hold objects of the host.
    pub fn end(&self) {
        let mut state = self.state();
        (state.cancel, state.may_be_stale) = (None, true);
    }

    /// Starts the connect time-out, unless it is running, and gives the time that is left of it.
    pub fn connecting(&self) -> Duration {
        let (mut state, now) = (self.state(), Instant::now());
        let limit = state.timeouts.connect;
        state.may_be_stale = false;
        state.connect_by.get_or_insert(now + limit).saturating_duration_since(now)
    }

    pub fn connected(&self) {
        self.state().connect_by = None;
    }

    pub fn received(&self) {
        self.state().may_be_stale = false;
    }

    /// Whether the request went to a kept connection, and got no reply on it.
    pub fn found_stale(&self) -> bool {
        self.state().may_be_stale
    }

    /// Brings the deadline forward.
    pub fn shorten(&self, within: Duration) {
        let mut state = self.state();
        state.deadline = state.deadline.min(Instant::now() + within);
    }

    pub fn poll_if_due(&self) -> Result<()> {
        self.state().poll_if_due(Instant::now())
    }

    /// Fails if the wait that began at `since` should end. [`take_abort`](Self::take_abort) then says why.
    pub fn check(&self, since: Instant) -> io::Result<()> {
        let (mut state, now) = (self.state(), Instant::now());
        if state.stop.is_none() {
            state.stop = match (state.poll_if_due(now), state.connect_by) {
                (Err(error), _) => Some(Abort::Failed(error)),
                _ if now >= state.deadline => Some(Abort::Overdue),
                (_, Some(deadline)) => (now >= deadline).then_some(Abort::Connecting),
                (_, None) => (now - since >= state.timeouts.idle).then_some(Abort::Idle),
            };
        }
        if state.stop.is_some() { Err(stopped()) } else { Ok(()) }
    }

    /// Ends the request with this error.
    pub fn fail(&self, error: Error) -> io::Error {
        self.state().stop = Some(Abort::Failed(error));
        stopped()
    }

    pub fn take_abort(&self) -> Option<Abort> {
        self.state().stop.take()
    }

    /// Runs a call that cannot be interrupted on a thread of its own, which is left to end alone on a stop.
    pub fn wait_for<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> io::Result<T> {
        let (sender, receiver) = mpsc::channel();
        let worker =
            thread::Builder::new().name("garzone-connect".into()).spawn(move || drop(sender.send(work())))?;
        let since = Instant::now();
        loop {
            match receiver.recv_timeout(SLICE) {
                Ok(result) => {
                    // It has nothing left to do, and must be gone before the host forks.
                    let _ = worker.join();
                    return Ok(result);
                }
                Err(RecvTimeoutError::Timeout) => self.check(since)?,
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(io::Error::other("the connecting thread failed"));
                }
            }
        }
    }
}

impl State {
    fn poll_if_due(&mut self, now: Instant) -> Result<()> {
        let Some(cancel) = &self.cancel else { return Ok(()) };
        if now < self.next_poll {
            return cancel.check();
        }
        self.next_poll = now + SLICE;
        cancel.poll()
    }
}

fn stopped() -> io::Error {
    io::Error::other("stopped")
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
        let deadlines = Deadlines::new(usual_timeouts("https://example.com"));
        deadlines.begin(&Cancel::new().with_probe(|| true));
        let (_release, blocked) = mpsc::channel::<()>();
        assert!(deadlines.wait_for(move || blocked.recv()).is_err());
        assert!(matches!(deadlines.take_abort(), Some(Abort::Failed(_))));
    }
}
