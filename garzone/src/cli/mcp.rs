//! `garzone mcp`.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::console::Console;
use super::options::{Opener, TokenArgs, fence};
use super::outcome::note_seed_catalog;
use super::styled::count;
use super::{DONE, INTERRUPTED};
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
    tokens: TokenArgs,
}

pub fn run(Args { file, within, tokens }: Args, console: &Console, cancel: &Cancel) -> Result<u8> {
    let opener = Opener::new(&tokens);
    let document = opener.open(&file)?;
    opener.prepare(&file, console)?;
    if document.catalog().is_seed() {
        note_seed_catalog(console, file.display());
    }
    let options =
        SessionOptions { within: fence(&document, &within)?, cancel: cancel.clone(), ..Default::default() };
    drop(document);
    if std::io::stdin().is_terminal() {
        console.note("waiting for an MCP client on stdin; `garzone mcp --help` shows how to set one up");
    }
    // A new opener each time, since the token files may change too.
    let ending = crate::mcp::serve_stdio(move || Opener::new(&tokens).open(&file), options)?;
    if ending.uncommitted > 0 {
        console
            .note(format_args!("{} not saved: commit was never called", count(ending.uncommitted, "edit")));
    }
    Ok(if ending.was_cancelled { INTERRUPTED } else { DONE })
}
