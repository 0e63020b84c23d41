//! `garzone mcp`.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::console::Console;
use super::options::{CheckArgs, GrantArgs, InstructionArgs, Opener, TokenArgs, fence};
use super::outcome::{missing_libraries, note_left_behind, note_seed_catalog};
use super::status::{DONE, INTERRUPTED};
use super::styled::count;
use crate::{Cancel, Result, SessionOptions};

const EXAMPLES: &str = r#"A coding agent starts this itself. In most, the setting is:
  {"mcpServers": {"design": {"command": "garzone", "args": ["mcp", "designs/app.pen"]}}}

Edits reach the file when the agent calls the commit tool. No model or key is needed here."#;

/// Serve the guarded tools for one design to a coding agent, over MCP on stdio
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A design file: .pen, or Garzone's JSON
    file: PathBuf,
    /// Change nothing outside this layer, given by id or name; may be repeated
    #[arg(long, value_name = "LAYER")]
    within: Vec<String>,
    #[command(flatten)]
    instructions: InstructionArgs,
    #[command(flatten)]
    grant: GrantArgs,
    #[command(flatten)]
    checks: CheckArgs,
    #[command(flatten)]
    tokens: TokenArgs,
}

pub fn run(
    Args { file, within, instructions, grant, checks, tokens }: Args,
    console: &Console,
    cancel: &Cancel,
) -> Result<u8> {
    let opener = Opener::new(&tokens).with_fonts(&checks.fonts);
    let mut document = opener.open(&file)?;
    opener.prepare(&file, console)?;
    missing_libraries(&file, &document).iter().for_each(|note| console.note(note));
    if document.catalog().is_seed() {
        note_seed_catalog(console, file.display());
    }
    note_left_behind(console, &file);
    let options = SessionOptions {
        within: fence(&document, &within)?,
        checks: !checks.no_checks,
        edit_tokens: grant.for_document(&mut document)?,
        instructions: instructions.text,
        cancel: cancel.clone(),
        ..Default::default()
    };
    drop(document);
    if std::io::stdin().is_terminal() {
        console.note("waiting for an MCP client on stdin; `garzone mcp --help` shows how to set one up");
    }
    // A new opener each time, since the token files may change too.
    let exit =
        crate::mcp::serve_stdio(move || Opener::new(&tokens).with_fonts(&checks.fonts).open(&file), options)?;
    if let Some(copy) = &exit.recovery_copy {
        let (edits, copy) = (count(exit.uncommitted, "edit"), copy.display());
        console.note(format_args!("{edits} not saved, since no commit followed; the changes are in {copy}"));
    }
    Ok(if exit.was_cancelled { INTERRUPTED } else { DONE })
}

/// `cancel`, which SIGTERM and SIGHUP then trigger too: that is how a client ends its server.
pub fn cancel_on_termination(cancel: &Cancel) -> Cancel {
    let was_signalled = Arc::new(AtomicBool::new(false));
    #[cfg(unix)]
    for signal in [signal_hook::consts::SIGTERM, signal_hook::consts::SIGHUP] {
        // Without the handler the signal still ends the process.
        let _ = signal_hook::flag::register(signal, Arc::clone(&was_signalled));
    }
    cancel.with_probe(move || was_signalled.load(Ordering::Relaxed))
}
