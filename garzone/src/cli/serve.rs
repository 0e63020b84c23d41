//! `garzone serve`: the turn proxy, and the two chores that go with it.

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use clap::Subcommand;
use tokio::runtime::Runtime;
use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::console::Console;
use super::status::DONE;
use crate::server::{Authority, Server, Settings, rotate_keys};
use crate::{Cancel, Error, ErrorKind, Result};

const EXAMPLES: &str = "\
Examples:
  GARZONE_MODEL=anthropic/MODEL garzone serve                       Users bring their own keys
  GARZONE_MODEL=anthropic/MODEL GARZONE_METERING=on garzone serve   Others share ANTHROPIC_API_KEY, metered
  garzone serve token ann                                           Print a token for a trial

A client names the model proxy/default, with the server's address as its base URL and a token as its key.
With DATABASE_URL the server uses PostgreSQL, and otherwise SQLite. docs/server.md lists every setting.";

/// How often an idle server looks for Ctrl-C.
const POLL: Duration = Duration::from_millis(100);

/// Run a server that holds providers' keys and relays model turns
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Where to listen, as HOST:PORT
    #[arg(long, value_name = "ADDRESS", default_value = "127.0.0.1:8787")]
    listen: String,
    /// The folder for the SQLite database and the generated secrets
    #[arg(long, value_name = "DIR", default_value = "garzone-data", global = true)]
    data: PathBuf,
    #[command(subcommand)]
    admin: Option<AdminCommand>,
}

#[derive(Subcommand)]
enum AdminCommand {
    /// Print a token for a user, for trials
    Token {
        /// The user's id
        user: String,
        /// How long the token lasts
        #[arg(long, default_value_t = 24, value_parser = clap::value_parser!(u32).range(1..))]
        hours: u32,
    },
    /// Encrypt all stored keys anew under the first master key
    Rotate,
}

pub fn run(args: &Args, console: &Console, cancel: &Cancel) -> Result<u8> {
    let env = |name: &str| std::env::var(name).ok();
    if let Some(AdminCommand::Token { user, hours }) = &args.admin {
        console.line(Authority::load(&args.data, &env)?.mint(user, Duration::from_hours((*hours).into()))?);
        return Ok(DONE);
    }
    let settings = Settings::load(&args.data, &env)?;
    log_as_json();
    let runtime = Runtime::new().map_err(cannot_start)?;
    let outcome = runtime.block_on(async {
        if let Some(AdminCommand::Rotate) = args.admin {
            let count = rotate_keys(&settings).await?;
            console.line(format_args!("Encrypted anew: {count}. Only the first master key is needed now."));
            return Ok(DONE);
        }
        // Each stream takes two sockets, and many systems start a process with room for 1,024.
        if let Err(cause) = rlimit::increase_nofile_limit(u64::MAX) {
            tracing::warn!(%cause, "cannot raise the limit on open files");
        }
        let stop = stop_signal(cancel).map_err(cannot_start)?;
        let server = Server::bind(&args.listen, settings).await?;
        console.line(format_args!("Listening on http://{}", server.address()));
        server.run(stop).await;
        Ok(DONE)
    });
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    outcome
}

fn cannot_start(cause: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("cannot start the server: {cause}"))
}

/// Only Garzone's own events are logged: a library's might hold a header or a query.
fn log_as_json() {
    let lines = tracing_subscriber::fmt::layer().json().flatten_event(true).with_target(false);
    let own = Targets::new().with_target("garzone", Level::INFO);
    // A host that runs the command in its own process keeps its own subscriber.
    let _ = tracing_subscriber::registry().with(lines.with_writer(io::stderr)).with(own).try_init();
}

/// Ends at Ctrl-C or SIGTERM.
fn stop_signal(cancel: &Cancel) -> io::Result<impl Future<Output = ()>> {
    #[cfg(unix)]
    let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
    #[cfg(windows)]
    let mut terminate = tokio::signal::windows::ctrl_shutdown()?;
    Ok(async move {
        while cancel.poll().is_ok() && tokio::time::timeout(POLL, terminate.recv()).await.is_err() {}
    })
}
