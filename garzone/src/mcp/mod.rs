//! A Model Context Protocol server: the twelve guarded tools on one design file, with `commit` and `discard`.

mod handler;
mod session;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rmcp::ServiceExt;
use rmcp::service::ServerInitializeError;

use self::handler::Handler;
use self::session::FileSession;
use crate::document::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::tools::SessionOptions;

/// Long enough that an idle server costs next to nothing.
const POLL_INTERVAL: Duration = Duration::from_millis(80);

/// How a server's work ended.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ServerExit {
    /// How many edits were never committed, and so are not in the file.
    pub uncommitted: usize,
    /// The file beside the design that holds it with those edits.
    pub recovery_copy: Option<PathBuf>,
    /// Whether it was cancelled before the client left.
    pub was_cancelled: bool,
}

/// Serves one client on stdin and stdout, and blocks until it leaves or `options.cancel` stops the server.
///
/// `open` reads the document from its file. It is called again whenever the file may have changed.
/// Edits that are still waiting at the end are kept in a recovery copy, and it is an error if they cannot be.
///
/// ```no_run
/// use garzone::{Document, SessionOptions};
///
/// let exit = garzone::mcp::serve_stdio(|| Document::open("app.pen"), SessionOptions::default())?;
/// eprintln!("{} edits were not committed", exit.uncommitted);
/// # Ok::<(), garzone::Error>(())
/// ```
///
/// # Panics
/// On a thread that is already running an async runtime.
pub fn serve_stdio(
    open: impl Fn() -> Result<Document> + Send + 'static,
    options: SessionOptions,
) -> Result<ServerExit> {
    let cancel = options.cancel.clone();
    // A probe may answer only once, so this function alone asks it.
    let session =
        FileSession::open(Box::new(open), SessionOptions { cancel: crate::Cancel::new(), ..options })?;
    let handler = Handler(Arc::new(Mutex::new(session)));
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(broken)?;
    let mut serving = runtime.spawn(serve(handler.clone()));
    let was_cancelled = runtime.block_on(async {
        while cancel.poll().is_ok() {
            if let Ok(served) = tokio::time::timeout(POLL_INTERVAL, &mut serving).await {
                return served.map_err(broken)?.map(|()| false);
            }
        }
        Ok(true)
    });
    // A read of stdin cannot be interrupted, and must not be waited for.
    runtime.shutdown_background();
    let mut session = handler.session();
    let uncommitted = session.uncommitted();
    let recovery_copy =
        session.write_recovery_copy().map_err(|error| error.at("the waiting edits could not be kept"))?;
    let with_copy = |error: Error| match &recovery_copy {
        Some(copy) => Error::new(error.kind(), format!("{error}; the changes are in {}", copy.display())),
        None => error,
    };
    Ok(ServerExit { uncommitted, was_cancelled: was_cancelled.map_err(with_copy)?, recovery_copy })
}

async fn serve(handler: Handler) -> Result<()> {
    match handler.serve(rmcp::transport::stdio()).await {
        Ok(service) => service.waiting().await.map(drop).map_err(broken),
        Err(ServerInitializeError::ConnectionClosed(_)) => Ok(()),
        Err(cause) => {
            Err(Error::new(ErrorKind::Protocol, format!("the MCP client did not start properly: {cause}")))
        }
    }
}

fn broken(cause: impl std::fmt::Display) -> Error {
    Error::new(ErrorKind::Internal, format!("the MCP server stopped: {cause}"))
}
