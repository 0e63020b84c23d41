//! One model turn, from the provider's stream to frames.
//!
//! The reply's body owns the upstream request, so a client that leaves takes the request with it.

use std::convert::Infallible;
use std::error::Error as _;
use std::iter;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use axum::body::{Body, Bytes};
use futures_util::{Stream, stream};
use reqwest::Response;
use tokio::time::{Instant, MissedTickBehavior, interval_at, sleep, timeout};

use super::app::App;
use super::limiter::Caller;
use super::models::Target;
use super::store::Reservation;
use crate::engine::Retry;
use crate::error::{Error, ErrorKind};
use crate::message::{Turn, Usage};
use crate::provider::{Decoder, ERROR_BODY, Failure, Frame, LINGER};

/// Calls are sent whole, so a long one is a long silence, which load balancers would cut off.
const HEARTBEAT: Duration = Duration::from_secs(15);

pub struct Relay {
    app: Arc<App>,
    caller: Arc<Caller>,
    target: Target,
    /// Only for a turn on the pool. Unless it is settled, all of it stays charged.
    reservation: Option<Reservation>,
    request: Bytes,
    decoder: Decoder,
    reply: Option<Response>,
    retries: u32,
    /// How long to wait before the next attempt.
    wait: Option<Duration>,
    /// Whether the client knows the frame `retry`.
    hears_retries: bool,
    /// Whether the provider may charge for the attempt.
    is_billable: bool,
    upstream_status: Option<u16>,
    /// `ok`, or the kind of failure.
    outcome: Option<&'static str>,
    started: Instant,
}

impl Relay {
    pub fn new(
        app: Arc<App>,
        caller: Arc<Caller>,
        target: Target,
        reservation: Option<Reservation>,
        (request, decoder): (Vec<u8>, Decoder),
        client_version: u32,
    ) -> Self {
        Self {
            app,
            caller,
            target,
            reservation,
            request: request.into(),
            decoder,
            reply: None,
            retries: 0,
            wait: None,
            hears_retries: client_version > 1,
            is_billable: false,
            upstream_status: None,
            outcome: None,
            started: Instant::now(),
        }
    }

    pub fn key_source(&self) -> &'static str {
        if self.reservation.is_some() { "arno_pool" } else { "user_byok" }
    }

    pub fn into_body(self) -> Body {
        let mut frames = Box::pin(stream::unfold(Box::new(self), |mut relay| async move {
            if relay.outcome.is_some() { None } else { Some((relay.next_frames().await, relay)) }
        }));
        let mut heartbeat = interval_at(Instant::now() + HEARTBEAT, HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        Body::from_stream(stream::poll_fn(move |context| {
            let next = match frames.as_mut().poll_next(context) {
                Poll::Pending => heartbeat.poll_tick(context).map(|_| Some(":\n\n".into())),
                ready => ready,
            };
            next.map(|events| events.map(Ok::<String, Infallible>))
        }))
    }

    /// The text that has come since the last call, or a retry, or the frames that end the turn.
    async fn next_frames(&mut self) -> String {
        let mut text = String::new();
        let end = loop {
            match self.read(&mut text).await {
                Ok(None) if text.is_empty() => {}
                Ok(None) => return Frame::TextDelta { text }.to_event(),
                Ok(Some(turn)) => break Ok(turn),
                Err(failure) => match self.retry_delay(&failure) {
                    Some(delay) => {
                        self.start_again(delay);
                        if self.hears_retries {
                            let retry = Retry::new(self.retries, delay, &self.for_the_user(failure));
                            return Frame::Retry(retry).to_event();
                        }
                    }
                    None => break Err(failure),
                },
            }
        };
        self.reply = None;
        Box::pin(self.settle(end.as_ref().ok().map(|turn| turn.usage))).await;
        self.outcome = Some(end.as_ref().map_or_else(|failure| failure.kind().as_str(), |_| "ok"));
        let mut frames = Vec::from_iter((!text.is_empty()).then_some(Frame::TextDelta { text }));
        match end {
            Ok(turn) => frames.extend(Frame::closing(turn)),
            Err(failure) => frames.push(Frame::provider_error(&self.for_the_user(failure))),
        }
        frames.iter().map(Frame::to_event).collect()
    }

    /// Adds the next piece of the reply to `text`, and gives the turn once it is whole.
    async fn read(&mut self, text: &mut String) -> Result<Option<Turn>, Failure> {
        let Some(reply) = &mut self.reply else {
            // Boxed, as is all that runs once in a turn, since this future is moved for every frame.
            self.reply = Some(Box::pin(self.send()).await?);
            return Ok(None);
        };
        let mut on_text = |piece: &str| {
            text.push_str(piece);
            Ok(())
        };
        if let Some(bytes) = reply.chunk().await.map_err(|cause| broken(&self.target, cause))? {
            self.decoder.feed(&bytes, &mut on_text)?;
            if !self.decoder.is_done() {
                return Ok(None);
            }
            // A connection is used again only if its reply was read to the end.
            if let Some(mut reply) = self.reply.take() {
                tokio::spawn(timeout(LINGER, async move { while let Ok(Some(_)) = reply.chunk().await {} }));
            }
        }
        self.decoder.finish(&mut on_text).map(Some)
    }

    async fn send(&mut self) -> Result<Response, Failure> {
        if let Some(delay) = self.wait.take() {
            sleep(delay).await;
        }
        let Target { upstream, endpoint } = &self.target;
        let sent = upstream.post(endpoint, self.request.clone()).await;
        self.upstream_status = sent.as_ref().ok().map(|reply| reply.status().as_u16());
        self.is_billable = sent.as_ref().map_or_else(is_silence, |reply| reply.status().is_success());
        let mut reply = sent.map_err(|cause| broken(&self.target, cause))?;
        if reply.status().is_success() {
            return Ok(reply);
        }
        let mut said = Vec::new();
        let read = async {
            while let (true, Ok(Some(bytes))) = (said.len() < Failure::MAX_BODY, reply.chunk().await) {
                said.extend(bytes);
            }
        };
        // The status is the news, even if the body breaks off.
        let _ = timeout(ERROR_BODY, read).await;
        Err(endpoint.failure(reply.status().as_u16(), reply.headers(), &said))
    }

    fn retry_delay(&self, failure: &Failure) -> Option<Duration> {
        // A reservation covers one attempt that costs something.
        let is_spent = self.decoder.has_output() || (self.is_billable && self.reservation.is_some());
        failure
            .retry_delay(self.retries)
            .filter(|_| !is_spent && self.retries < self.target.upstream.max_retries())
    }

    fn start_again(&mut self, delay: Duration) {
        (self.reply, self.retries, self.wait) = (None, self.retries + 1, Some(delay));
        self.decoder.reset();
    }

    /// Charges what the turn cost in place of the most that it could have, where that is known.
    async fn settle(&mut self, usage: Option<Usage>) {
        let cost = match usage {
            Some(usage) if usage.input > 0 => usage.input.saturating_add(usage.output),
            _ if self.is_billable => return,
            _ => 0,
        };
        if let Some(reservation) = &self.reservation {
            // A failure has been logged, and errs on the side of the limit.
            let _ = self.app.store.settle(self.caller.name(), reservation, cost).await;
        }
    }

    /// The operator's account is not the user's to mend, and whatever a provider says may name it.
    fn for_the_user(&self, failure: Failure) -> Error {
        let (kind, advice) = match failure.kind() {
            _ if self.reservation.is_none() => return failure.into(),
            ErrorKind::Auth | ErrorKind::Quota | ErrorKind::Config => {
                (ErrorKind::Provider, "the provider refused the server's own account; tell its operator")
            }
            ErrorKind::RateLimit => (ErrorKind::RateLimit, "the pool is busy; wait, then try again"),
            _ => return failure.unquoted().into(),
        };
        Error::new(kind, advice).at(self.target.endpoint.model())
    }
}

/// Logs the turn however it ends. A provider's words stay out, since they may quote the prompt.
impl Drop for Relay {
    fn drop(&mut self) {
        let usage = self.decoder.usage();
        tracing::info!(
            user = self.caller.name(),
            key_source = self.key_source(),
            provider = self.target.upstream.name(),
            // With a key of their own, users may put any word there.
            model = self.reservation.as_ref().map(|_| self.target.endpoint.model()),
            outcome = self.outcome.unwrap_or("abandoned"),
            upstream_status = self.upstream_status,
            retries = self.retries,
            input = usage.input,
            output = usage.output,
            ms = self.started.elapsed().as_millis() as u64,
            "turn"
        );
    }
}

/// Whether the provider has the request and is slow, so that another attempt would be paid for twice.
fn is_silence(cause: &reqwest::Error) -> bool {
    cause.is_timeout() && !cause.is_connect()
}

/// The cause, with the operator's addresses, goes to the log alone.
fn broken(target: &Target, cause: reqwest::Error) -> Failure {
    let cause = cause.without_url();
    let root = iter::successors(cause.source(), |cause| (*cause).source()).last().unwrap_or(&cause);
    tracing::warn!(provider = target.upstream.name(), cause = %root, "the connection to a provider failed");
    let told = |advice: &str| Error::new(ErrorKind::Network, advice).at(target.endpoint.model());
    if is_silence(&cause) {
        return told("the provider took too long; try again").into();
    }
    Failure::retryable(told("the server's connection to the provider failed; try again"))
}
