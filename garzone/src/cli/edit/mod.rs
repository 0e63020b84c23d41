//! `garzone edit`: one request on one file, a chat, or one request on many files.

mod chat;
mod desk;
mod once;
mod recovery;
mod reply;

use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser;
use clap::value_parser;

use self::desk::Desk;
use super::batch::{Attempt, Batch};
use super::console::Console;
use super::interrupt::Interrupt;
use super::options::{ModelArgs, Opener, TokenArgs, fence, layers};
use super::outcome::FileJson;
use crate::{Cancel, Document, Error, Event, Request, Result, RunOptions, respond};

const EXAMPLES: &str = "\
Examples:
  garzone edit app.pen -m \"Add a primary button\" --select Footer
  garzone edit app.pen -m \"Tighten the spacing\" -o new.pen --preview change.html
  garzone edit app.pen --conversation app.chat.json        A chat that can be resumed
  garzone edit screens/*.pen -m \"Round the cards\" --jobs 8 --write

Nothing is saved without --write, -o or a yes at the terminal.
A model's key comes from its provider's usual variable, such as ANTHROPIC_API_KEY.";

/// Ask a model to change a design, once or in a chat
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Design files: .pen, or Garzone's JSON
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// What to do. Without it, a chat starts
    #[arg(short, long, value_name = "REQUEST", value_parser = NonEmptyStringValueParser::new())]
    message: Option<String>,
    /// Select a layer by id or name; may be repeated
    #[arg(long, value_name = "LAYER")]
    select: Vec<String>,
    /// Change nothing outside this layer, given by id or name; may be repeated
    #[arg(long, value_name = "LAYER")]
    within: Vec<String>,
    /// Save without asking
    #[arg(long, conflicts_with = "output")]
    write: bool,
    /// Save to this file, and leave FILE as it is
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Write a page that shows the design before and after
    #[arg(long, value_name = "OUT.html")]
    preview: Option<PathBuf>,
    /// Resume the conversation in this file, or start one there
    #[arg(long, value_name = "FILE")]
    conversation: Option<PathBuf>,
    /// Print one line of JSON for each file, and never prompt
    #[arg(long, requires = "message")]
    json: bool,
    /// How many files to work on at once
    #[arg(short, long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=256))]
    jobs: u16,
    /// The most turns that the model may take for one request
    #[arg(long, value_name = "N", default_value_t = RunOptions::default().max_turns)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_turns: u32,
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    tokens: TokenArgs,
}

impl Args {
    /// Makes the selection, and gives the options of a request whose edits wait for review.
    fn aim(&self, document: &mut Document) -> Result<RunOptions> {
        if !self.select.is_empty() {
            document.select(layers(document, "--select", &self.select)?)?;
        }
        let within = fence(document, &self.within)?;
        let (max_turns, examples) = (self.max_turns, self.model.examples);
        Ok(RunOptions { commit: false, within, max_turns, examples, ..RunOptions::default() })
    }

    fn saves_unasked(&self) -> bool {
        self.write || self.output.is_some()
    }
}

pub fn run(args: &Args, console: &Console, cancel: &Cancel, interrupt: &Interrupt) -> Result<u8> {
    match (&args.files[..], &args.message) {
        ([file], Some(request)) => one_request(args, file, request, console, cancel),
        ([file], None) if console.is_interactive() => {
            chat::run(Desk::open(args, file, console, cancel)?, interrupt)
        }
        ([_], None) => Err(Error::invalid_input("a chat needs a terminal; give the request with -m \"...\"")),
        (_, Some(request)) => many_files(args, request, console, cancel),
        (_, None) => {
            Err(Error::invalid_input("a chat is about one file; for several, give a request with -m \"...\""))
        }
    }
}

fn one_request(args: &Args, file: &Path, request: &str, console: &Console, cancel: &Cancel) -> Result<u8> {
    let mut ending = once::Ending::default();
    let ran = Desk::open(args, file, console, cancel).and_then(|desk| once::run(desk, request, &mut ending));
    if args.json {
        console.json(&FileJson::new(
            file,
            ending.saved.as_deref(),
            ending.response.as_ref(),
            ran.as_ref().err(),
        ));
    }
    ran
}

fn many_files(args: &Args, request: &str, console: &Console, cancel: &Cancel) -> Result<u8> {
    let for_one_file =
        [("-o", &args.output), ("--preview", &args.preview), ("--conversation", &args.conversation)];
    if let Some((option, _)) = for_one_file.iter().find(|(_, path)| path.is_some()) {
        return Err(Error::invalid_input(format!(
            "{option} goes with one FILE, and {} were given",
            args.files.len()
        )));
    }
    let provider = args.model.provider()?;
    let (opener, jobs) = (Opener::new(&args.tokens), args.jobs.into());
    let batch = Batch { files: &args.files, opener, jobs, write: args.write, json: args.json, console };
    batch.run(cancel, |document, stop, used| {
        let options = args.aim(document)?;
        let request = Request::new(request).options(options).cancel(stop).on_event(|event| {
            if let Event::TurnEnd { usage, .. } = event {
                *used += *usage;
            }
        });
        let response = respond(document, &mut provider.clone(), request)?;
        let (change, clarifications) = (response.change().clone(), response.clarifications.clone());
        Ok(Attempt { change, clarifications, response: Some(response) })
    })
}
