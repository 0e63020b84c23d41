//! One model behind an HTTP API: its requests, and their retries.

use std::fmt;
use std::io::{self, Read};
use std::sync::Arc;
use std::time::Duration;

use http::{Method, Response};

use super::deadlines::{self, Abort};
use super::http1::Body;
use super::pool::Pool;
use super::route::Route;
use crate::cancel::Cancel;
use crate::engine::{Driver, OnProgress, OnText, Progress, Retry, TurnRequest, text_only};
use crate::error::{ErrorKind, Result};
use crate::message::{Message, ToolSpec, Turn, Usage};
use crate::provider::decoder::Decoder;
use crate::provider::endpoint::Endpoint;
use crate::provider::failure::{Failure, RawFailure};
use crate::provider::http_proxy;
use crate::provider::options::{Env, ProviderOptions};
use crate::provider::quality::Quality;

pub(crate) const DEFAULT_RETRIES: u32 = 2;
/// How long the rest of a body is waited for once the turn is whole, in order to reuse the connection.
pub(crate) const LINGER: Duration = Duration::from_millis(250);
/// How long the body of a failed reply is waited for.
pub(crate) const ERROR_BODY: Duration = Duration::from_secs(5);
/// Well above the largest body that Garzone's own server can be set to take.
const MAX_REPLY: u64 = 128 << 20;

/// A model behind an HTTP API. Clones share their connections, and any number of threads may use one.
///
/// ```no_run
/// let provider = garzone::Provider::new("anthropic/MODEL")?; // reads ANTHROPIC_API_KEY
/// let turn = provider.turn(&[garzone::Message::user("Hello")], &[])?;
/// println!("{}", turn.text());
/// # Ok::<(), garzone::Error>(())
/// ```
#[derive(Clone)]
pub struct Provider {
    endpoint: Endpoint,
    pool: Arc<Pool>,
    max_retries: u32,
    quality: Quality,
    needs_examples: bool,
}

impl Provider {
    /// The model `provider/model`, with the provider's usual key variable. Nothing is sent yet.
    ///
    /// # Errors
    /// [`ErrorKind::Config`] if the model, the address or a needed key is missing or malformed.
    pub fn new(model: &str) -> Result<Self> {
        Self::with_options(&ProviderOptions::new(model))
    }

    /// The model that `GARZONE_MODEL` names.
    pub fn from_env() -> Result<Self> {
        Self::with_options(&ProviderOptions::default())
    }

    /// Takes what the options leave out from the environment.
    pub fn with_options(options: &ProviderOptions) -> Result<Self> {
        Self::with_env(options, &|name| std::env::var(name).ok())
    }

    /// Takes what the options leave out from `env`, and reads no variable of the process.
    pub fn with_env(options: &ProviderOptions, env: Env<'_>) -> Result<Self> {
        let options = &options.or_env(env)?;
        let endpoint = Endpoint::new(options, env)?;
        let pool = Arc::new(Pool::new(&endpoint, Route::new(endpoint.url(), options, env)?));
        let quality = Quality::of(endpoint.model(), env);
        // What an application sends must not depend on a file in its user's home.
        let needs_examples = Quality::shipped(endpoint.model()).needs_examples();
        let max_retries = options.max_retries.unwrap_or(DEFAULT_RETRIES);
        Ok(Self { endpoint, pool, max_retries, quality, needs_examples })
    }

    /// The same provider, whose model is shown examples if the user's own evaluation calls for them.
    #[cfg(feature = "cli")]
    pub(crate) fn following_label(self) -> Self {
        Self { needs_examples: self.quality.needs_examples(), ..self }
    }

    /// The model, as `provider/model`.
    pub fn model(&self) -> &str {
        self.endpoint.model()
    }

    /// How well it edits designs, if `garzone eval` has measured that.
    pub fn quality(&self) -> Quality {
        self.quality
    }

    /// Its address, headers and wire format.
    pub fn endpoint(&self) -> &Endpoint {
        &self.endpoint
    }

    /// Blocks for one turn of the model. It runs no tool.
    pub fn turn(&self, messages: &[Message], tools: &[ToolSpec]) -> Result<Turn> {
        self.stream(TurnRequest { messages, tools, cancel: &Cancel::new() }, &mut |_| Ok(()))
    }

    /// Like [`turn`](Self::turn), but can be cancelled, and passes on the text as it arrives.
    pub fn stream(&self, request: TurnRequest<'_>, on_text: OnText<'_>) -> Result<Turn> {
        self.stream_with_progress(request, &mut text_only(on_text))
    }

    fn stream_with_progress(&self, request: TurnRequest<'_>, on_progress: OnProgress<'_>) -> Result<Turn> {
        let (body, mut decoder) = self.endpoint.request(request.messages, request.tools)?;
        let bytes = self.pool.encode(&Method::POST, None, &body);
        let mut spent = Usage::default();
        let turn = self.retrying(request.cancel, on_progress, |on_progress| {
            self.attempt(&bytes, request.cancel, &mut decoder, on_progress).map_err(|failure| {
                spent += decoder.usage();
                let failure = if decoder.has_output() { failure.permanent() } else { failure };
                decoder.reset();
                failure
            })
        });
        turn.map_err(|error| error.with_usage(spent))
    }

    /// The reply from `route`, a path beside the stream's, with any status but those that ask for a retry.
    pub(in crate::provider) fn exchange(
        &self,
        method: &Method,
        route: &str,
        body: &[u8],
        cancel: &Cancel,
    ) -> Result<Response<Vec<u8>>> {
        let request = self.pool.encode(method, Some(route), body);
        self.retrying(cancel, &mut |_| Ok(()), |_| {
            let reply = self.read_whole(&request, cancel).map_err(|cause| match self.broken(cause) {
                failure if method == Method::GET => failure,
                // It may have been written.
                failure => failure.permanent(),
            })?;
            match reply.status().as_u16() {
                // Even a write may be sent again. Should a slow save have gone through, its revision is spent.
                status @ (429 | 503) => Err(self.endpoint.failure(status, reply.headers(), reply.body())),
                _ => Ok(reply),
            }
        })
    }

    fn read_whole(&self, request: &[u8], cancel: &Cancel) -> io::Result<Response<Vec<u8>>> {
        let (head, mut body) = self.pool.send(request, cancel)?.into_parts();
        let mut bytes = Vec::new();
        if body.by_ref().take(MAX_REPLY + 1).read_to_end(&mut bytes)? as u64 > MAX_REPLY {
            return Err(io::Error::other("the reply is over 128 MiB"));
        }
        self.pool.put_back(body);
        Ok(Response::from_parts(head, bytes))
    }

    /// Makes attempts for as long as another may help.
    fn retrying<T>(
        &self,
        cancel: &Cancel,
        on_progress: OnProgress<'_>,
        mut attempt: impl FnMut(OnProgress<'_>) -> Result<T, Failure>,
    ) -> Result<T> {
        let mut retries = 0;
        loop {
            cancel.check()?;
            let failure = match attempt(on_progress) {
                Ok(result) => return Ok(result),
                Err(failure) => failure,
            };
            match failure.retry_delay(retries) {
                Some(delay) if retries < self.max_retries => {
                    retries += 1;
                    on_progress(Progress::Retry(&Retry::new(retries, delay, &failure.into())))?;
                    deadlines::sleep(delay, cancel)?;
                }
                _ => return Err(failure.into()),
            }
        }
    }

    fn attempt(
        &self,
        request: &[u8],
        cancel: &Cancel,
        decoder: &mut Decoder,
        on_progress: OnProgress<'_>,
    ) -> Result<Turn, Failure> {
        let (head, mut body) =
            self.pool.send(request, cancel).map_err(|cause| self.broken(cause))?.into_parts();
        if !head.status.is_success() {
            // The status is the news, even if the body breaks off.
            let said = read_rest(&mut body, ERROR_BODY)?;
            return Err(self.endpoint.failure(head.status.as_u16(), &head.headers, &said));
        }

        let mut buffer = [0; 8 * 1024];
        while !decoder.is_done() {
            let length = body.read(&mut buffer).map_err(|cause| self.broken(cause))?;
            if length == 0 {
                break;
            }
            // The listener may be slow, and one read may hold many events.
            let deadlines = body.deadlines();
            decoder.feed_with_progress(&buffer[..length], &mut |progress| {
                deadlines.poll_if_due().and_then(|()| on_progress(progress))
            })?;
        }
        let turn = decoder.finish(&mut |text| on_progress(Progress::Text(text)))?;
        read_rest(&mut body, LINGER)?;
        self.pool.put_back(body);
        Ok(turn)
    }

    fn broken(&self, cause: io::Error) -> Failure {
        let Route { timeouts, proxy, .. } = &self.pool.route;
        let through = proxy.as_ref().map(|proxy| format!(" through the proxy {}", http_proxy::name(proxy)));
        let host = [self.endpoint.host(), through.as_deref().unwrap_or_default()].concat();
        let network = |advice: String| RawFailure::new(ErrorKind::Network, advice);
        self.endpoint.explain(match Abort::within(&cause).cloned() {
            Some(Abort::Failed(error)) => return error.into(),
            Some(Abort::Connecting) => network(format!(
                "no connection to {host} within {:?}; check the address and the network",
                timeouts.connect
            ))
            .retryable(),
            // The model may still be at work, so another attempt would be paid for twice.
            Some(Abort::Idle) => network(format!(
                "{host} was silent for {:?}; try again, or raise the idle time-out",
                timeouts.idle
            )),
            Some(Abort::Overdue) => network(format!(
                "the turn did not end within {:?}; try again, or raise the turn time-out",
                timeouts.turn
            )),
            Some(Abort::NotHttp(why)) => {
                RawFailure::protocol(format!("{host} does not speak HTTP/1.1; check the base URL"))
                    .quoting(why)
            }
            None if cause.get_ref().is_some_and(|inner| inner.is::<rustls::Error>()) => {
                network(format!("TLS with {host} failed; check the address, or pass its root certificate"))
                    .quoting(cause)
            }
            None => {
                let failure = self.endpoint.connection_failure(&host, &cause).caused_by(&cause);
                // A proxy that has refused will do so again.
                return if cause.kind() == io::ErrorKind::PermissionDenied {
                    failure.permanent()
                } else {
                    failure
                };
            }
        })
    }
}

/// As much of the body as arrives in time. Only a cancellation is an error.
fn read_rest(body: &mut Body, within: Duration) -> Result<Vec<u8>> {
    body.deadlines().shorten(within);
    let mut bytes = Vec::new();
    let cause = body.take(Failure::MAX_BODY as u64).read_to_end(&mut bytes).err();
    match cause.as_ref().and_then(Abort::within) {
        Some(Abort::Failed(error)) => Err(error.clone()),
        _ => Ok(bytes),
    }
}

impl Driver for Provider {
    fn turn(&mut self, request: TurnRequest<'_>, on_text: OnText<'_>) -> Result<Turn> {
        self.stream(request, on_text)
    }

    fn turn_with_progress(&mut self, request: TurnRequest<'_>, on_progress: OnProgress<'_>) -> Result<Turn> {
        self.stream_with_progress(request, on_progress)
    }

    fn needs_examples(&mut self) -> bool {
        self.needs_examples
    }

    fn takes_images(&mut self) -> bool {
        self.endpoint.takes_images()
    }
}

impl Driver for &Provider {
    fn turn(&mut self, request: TurnRequest<'_>, on_text: OnText<'_>) -> Result<Turn> {
        self.stream(request, on_text)
    }

    fn turn_with_progress(&mut self, request: TurnRequest<'_>, on_progress: OnProgress<'_>) -> Result<Turn> {
        self.stream_with_progress(request, on_progress)
    }

    fn needs_examples(&mut self) -> bool {
        self.needs_examples
    }

    fn takes_images(&mut self) -> bool {
        self.endpoint.takes_images()
    }
}

impl fmt::Debug for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Provider").field(&self.endpoint).finish()
    }
}
