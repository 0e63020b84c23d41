//! `garzone preview`.

use std::path::PathBuf;

use super::console::Console;
use super::options::{Opener, TokenArgs};
use super::output::OutputPath;
use super::status::DONE;
use crate::{Cancel, Result, preview};

const EXAMPLES: &str = "\
Examples:
  garzone preview app.pen -o app.html
  garzone preview app.json --tokens tokens.json -o app.html

For a change before and after, use `garzone edit --preview`.";

/// Draw a design as one HTML page that loads nothing remote
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A design file: .pen, or Garzone's JSON
    file: PathBuf,
    /// The page to write
    #[arg(short, long, value_name = "OUT.html")]
    output: PathBuf,
    #[command(flatten)]
    tokens: TokenArgs,
}

pub fn run(Args { file, output, tokens }: &Args, console: &Console, cancel: &Cancel) -> Result<u8> {
    let opener = Opener::new(tokens);
    let document = opener.open(file)?;
    opener.prepare(file, console)?;
    let output = OutputPath { option: "-o", path: output };
    output.check(&[file])?;
    let page = preview::page(&document);
    cancel.poll()?;
    output.write_page(&page, &document)?;
    console.line(format_args!("Wrote {}.", output.path.display()));
    Ok(DONE)
}
