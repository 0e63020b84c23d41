//! The one error type, and its stable kinds.

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::{fmt, io};

use crate::usage::Usage;

/// The result of anything in Garzone that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! error_kinds {
    ($($(#[$doc:meta])+ $variant:ident = $name:literal,)+) => {
        /// Why something failed. The names are the same in every language and never change.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum ErrorKind {
            $($(#[$doc])+ #[serde(rename = $name)] $variant,)+
        }

        impl ErrorKind {
            /// Every kind.
            pub const ALL: &[Self] = &[$(Self::$variant,)+];

            /// The stable name, such as `rate_limit`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

error_kinds! {
    /// An argument or a file's content is malformed, or past a stated limit.
    InvalidInput = "invalid_input",
    /// A file could not be read or written.
    Io = "io",
    /// A model, key or option is missing or wrong.
    Config = "config",
    /// A host callback failed, or its answers contradict each other.
    Port = "port",
    /// What the work relied on changed meanwhile: the document, its tokens or its file.
    Conflict = "conflict",
    /// The model stopped without mending a write that failed.
    Incomplete = "incomplete",
    /// The model used all the turns that it was allowed.
    TurnLimit = "turn_limit",
    /// The model's turn was cut off at its output limit.
    Truncated = "truncated",
    /// The caller cancelled.
    Cancelled = "cancelled",
    /// The handle is in use, on another thread or further up the stack.
    Busy = "busy",
    /// The provider refused the key.
    Auth = "auth",
    /// Too many requests for now.
    RateLimit = "rate_limit",
    /// The account's credit or allowance is used up.
    Quota = "quota",
    /// The conversation does not fit the model's context.
    ContextLength = "context_length",
    /// The provider withheld its answer.
    ContentFilter = "content_filter",
    /// The connection failed, broke or stalled.
    Network = "network",
    /// The provider's reply does not follow its wire format.
    Protocol = "protocol",
    /// The provider reported some other failure.
    Provider = "provider",
    /// A fault in Garzone itself.
    Internal = "internal",
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// A failure: a stable [`kind`](Error::kind), and a message that names the cause and never holds a key.
///
/// As JSON it is `{"kind", "message", "committed"}`, with `"usage"` if a model had used tokens.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Error {
    kind: ErrorKind,
    message: Box<str>,
    committed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    usage: Option<Box<Usage>>,
    #[serde(skip)]
    is_garbled_call: bool,
    #[serde(skip)]
    cause: Cause,
}

/// The error below, if any.
#[derive(Clone, Debug, Default)]
struct Cause(Option<Arc<AssertUnwindSafe<Box<dyn std::error::Error + Send + Sync>>>>);

/// The source and the usage play no part: with or without them, it is the same failure.
impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        (self.kind, &self.message, self.committed) == (other.kind, &other.message, other.committed)
    }
}

impl Eq for Error {}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(self.cause.0.as_ref()?.0.as_ref())
    }
}

impl Error {
    /// An error of the given kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into().into();
        Self { kind, message, committed: false, usage: None, is_garbled_call: false, cause: Cause::default() }
    }

    /// An [`ErrorKind::InvalidInput`].
    pub fn invalid_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidInput, message)
    }

    /// An [`ErrorKind::Config`].
    pub(crate) fn config(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Config, message)
    }

    /// An [`ErrorKind::Port`]: what a host returns when one of its callbacks fails.
    pub fn port(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Port, message)
    }

    /// An [`ErrorKind::Io`] that names the file.
    pub fn io(path: &std::path::Path, cause: &io::Error) -> Self {
        Self::new(ErrorKind::Io, format!("{}: {cause}", path.display())).with_io_source(cause)
    }

    /// The same error with `cause` as its [`source`](std::error::Error::source).
    #[must_use]
    pub fn with_source(self, cause: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self { cause: Cause(Some(Arc::new(AssertUnwindSafe(cause.into())))), ..self }
    }

    /// Keeps the kind and the system's code of `cause`, but not its text, which may quote a server.
    pub(crate) fn with_io_source(self, cause: &io::Error) -> Self {
        self.with_source(
            cause.raw_os_error().map_or_else(|| cause.kind().into(), io::Error::from_raw_os_error),
        )
    }

    /// The same error with `: detail` after its message.
    pub(crate) fn with_detail(self, detail: &str) -> Self {
        Self { message: format!("{}: {detail}", self.message).into(), ..self }
    }

    /// Why it failed.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// The text for a person.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether the document was changed all the same: a listener failed after the commit.
    pub fn committed(&self) -> bool {
        self.committed
    }

    /// The model tokens that were used before the failure, as far as the provider had reported them.
    pub fn usage(&self) -> Usage {
        self.usage.as_deref().copied().unwrap_or_default()
    }

    /// The same error with this [`usage`](Self::usage). A driver gives that of its failed turn.
    #[must_use]
    pub fn with_usage(self, usage: Usage) -> Self {
        Self { usage: (usage != Usage::default()).then(|| Box::new(usage)), ..self }
    }

    /// Whether the provider could not read a call that the model made, so that the model can be asked again.
    pub(crate) fn is_garbled_call(&self) -> bool {
        self.is_garbled_call
    }

    pub(crate) fn with_garbled_call(self, is_garbled_call: bool) -> Self {
        Self { is_garbled_call, ..self }
    }

    /// The same error with `place: ` before its message.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message).into(), ..self }
    }

    /// The same error, marked as having come after the commit.
    #[must_use]
    pub fn after_commit(self) -> Self {
        Self { committed: true, ..self.at("the change was committed, but then") }
    }
}
