//! The `garzone` command, built on the library's public API.
//!
//! Each subcommand is a module with its `Args` and a `run` that returns the exit status.

mod answers;
mod batch;
mod console;
mod diff;
mod edit;
#[cfg(feature = "eval")]
mod eval;
mod extract;
mod interrupt;
mod lint;
mod lint_files;
#[cfg(feature = "mcp")]
mod mcp;
mod options;
mod outcome;
mod output;
mod preview;
mod render;
#[cfg(feature = "server")]
mod serve;
mod status;
mod styled;
mod swap;
mod tokens;
#[cfg(windows)]
mod wildcards;
mod workers;

use std::ffi::OsString;

use clap::{Parser, Subcommand};

pub use status::{ATTENTION, DONE, FAILED, INTERRUPTED};

use self::console::Console;
use self::interrupt::Interrupt;
use crate::{Cancel, ErrorKind, Result};

const EXAMPLES: &str = "\
Examples:
  garzone edit app.pen -m \"Add a primary button\"   Show a change, then ask whether to save it
  garzone edit app.pen                             Chat about a design
  garzone tokens tokens/                           See what each token may be used for
  garzone lint designs/ --fix                      Find raw values, and bind those that match a token

`garzone COMMAND --help` has more.
Exit status: 0 done, 1 a question or findings, 2 a failure, 130 interrupted.";

/// Edit designs with any language model: on-token, and all or nothing.
#[derive(Parser)]
#[command(name = "garzone", bin_name = "garzone", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Edit(Box<edit::Args>),
    Lint(lint::Args),
    Tokens(tokens::Args),
    Swap(swap::Args),
    Preview(preview::Args),
    Render(render::Args),
    #[cfg(feature = "eval")]
    Eval(eval::Args),
    #[cfg(feature = "mcp")]
    Mcp(mcp::Args),
    #[cfg(feature = "server")]
    Serve(serve::Args),
}

impl Command {
    fn run(self, console: &Console, cancel: &Cancel, interrupt: &Interrupt) -> Result<u8> {
        match self {
            Self::Edit(args) => edit::run(&args, console, cancel, interrupt),
            Self::Lint(args) => lint::run(&args, console, cancel),
            Self::Tokens(args) => tokens::run(&args, console, cancel),
            Self::Swap(args) => swap::run(&args, console, cancel),
            Self::Preview(args) => preview::run(&args, console, cancel),
            Self::Render(args) => render::run(&args, console, cancel),
            #[cfg(feature = "eval")]
            Self::Eval(args) => eval::run(&args, console, cancel),
            #[cfg(feature = "mcp")]
            Self::Mcp(args) => mcp::run(args, console, cancel),
            #[cfg(feature = "server")]
            Self::Serve(args) => serve::run(&args, console, cancel),
        }
    }
}

/// Runs the command line `args`, whose first item is the program's name, and returns the exit status.
///
/// It installs no signal handler: wire Ctrl-C to `cancel`, whose probe is asked on this thread alone.
///
/// ```
/// let status = garzone::cli::run(["garzone".into(), "--version".into()], &garzone::Cancel::new());
/// assert_eq!(status, 0);
/// ```
pub fn run(args: impl IntoIterator<Item = OsString>, cancel: &Cancel) -> u8 {
    parse(args).map_or_else(|status| status, |command| run_command(command, cancel, &Interrupt::default()))
}

/// The command, or the exit status after help or a mistake was printed.
fn parse(args: impl IntoIterator<Item = OsString>) -> Result<Command, u8> {
    #[cfg(windows)]
    let args = wildcards::expand(<Cli as clap::CommandFactory>::command(), args);
    Cli::try_parse_from(args).map(|cli| cli.command).map_err(|usage| {
        // There is nowhere to report that help could not be printed.
        let _ = usage.print();
        if usage.use_stderr() { FAILED } else { DONE }
    })
}

fn run_command(command: Command, cancel: &Cancel, interrupt: &Interrupt) -> u8 {
    let console = Console::new();
    match command.run(&console, cancel, interrupt).and_then(|status| console.check().map(|()| status)) {
        Ok(status) => status,
        Err(error) if error.kind() == ErrorKind::Cancelled => {
            console.tell(styled::Styled::new().plain("Interrupted.").end());
            INTERRUPTED
        }
        Err(error) => {
            console.error(&error);
            FAILED
        }
    }
}

/// [`run`] as the whole of a process, whose Ctrl-C it takes over: the first cancels, and the second exits.
///
/// While a chat waits for the model, Ctrl-C stops that request alone.
pub fn main(args: impl IntoIterator<Item = OsString>) -> u8 {
    let (cancel, interrupt) = (Cancel::new(), Interrupt::default());
    let (handle, chat) = (cancel.clone(), interrupt.clone());
    // Without the handler Ctrl-C still ends the process.
    let _ = ctrlc::set_handler(move || {
        if handle.is_cancelled() {
            std::process::exit(INTERRUPTED.into());
        }
        if !chat.stop_request() {
            handle.cancel();
        }
    });
    match parse(args) {
        #[cfg(feature = "mcp")]
        Ok(command @ Command::Mcp(_)) => {
            run_command(command, &mcp::cancel_on_termination(&cancel), &interrupt)
        }
        Ok(command) => run_command(command, &cancel, &interrupt),
        Err(status) => status,
    }
}
