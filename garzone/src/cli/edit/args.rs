//! The options of `garzone edit`.

use std::path::{Path, PathBuf};

use clap::builder::NonEmptyStringValueParser;
use clap::value_parser;

use crate::cli::options::{CheckArgs, GrantArgs, InstructionArgs, ModelArgs, TokenArgs, fence, layers};
use crate::cli::output::OutputPath;
use crate::file::TrackedFile;
use crate::{Document, Image, Result, RunOptions};

const EXAMPLES: &str = "\
Examples:
  garzone edit app.pen -m \"Add a primary button\" --select Footer
  garzone edit app.pen -m \"Tighten the spacing\" -o new.pen --preview change.html
  garzone edit app.pen -m \"Make the header like this\" --image sketch.png
  garzone edit app.pen -m \"Make the brand colour #0a7d55\" --edit-tokens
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
    pub files: Vec<PathBuf>,
    /// What to do. Without it, a chat starts
    #[arg(short, long, value_name = "REQUEST", value_parser = NonEmptyStringValueParser::new())]
    pub message: Option<String>,
    /// Show the model an image with the request, such as a sketch; may be repeated
    #[arg(long, value_name = "FILE")]
    pub image: Vec<PathBuf>,
    /// Select a layer by id or name; may be repeated
    #[arg(long, value_name = "LAYER")]
    pub select: Vec<String>,
    /// Change nothing outside this layer, given by id or name; may be repeated
    #[arg(long, value_name = "LAYER")]
    pub within: Vec<String>,
    /// Save without asking
    #[arg(long, conflicts_with = "output")]
    pub write: bool,
    /// Save to this file, and leave FILE as it is
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    /// Write a page that shows the design before and after
    #[arg(long, value_name = "OUT.html")]
    pub preview: Option<PathBuf>,
    /// Resume the conversation in this file, or start one there
    #[arg(long, value_name = "FILE")]
    pub conversation: Option<PathBuf>,
    /// Print one line of JSON for each file, and never prompt
    #[arg(long, requires = "message")]
    pub json: bool,
    /// How many files to work on at once
    #[arg(short, long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..=256))]
    pub jobs: u16,
    /// The most turns that the model may take for one request
    #[arg(long, value_name = "N", default_value_t = RunOptions::default().max_turns)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    pub max_turns: u32,
    #[command(flatten)]
    pub instructions: InstructionArgs,
    #[command(flatten)]
    pub grant: GrantArgs,
    #[command(flatten)]
    pub checks: CheckArgs,
    #[command(flatten)]
    pub model: ModelArgs,
    #[command(flatten)]
    pub tokens: TokenArgs,
}

impl Args {
    /// Makes the selection, and gives the options of a request whose edits wait for review.
    pub fn select_and_fence(&self, document: &mut Document) -> Result<RunOptions> {
        if !self.select.is_empty() {
            document.select(layers(document, "--select", &self.select)?)?;
        }
        let within = fence(document, &self.within)?;
        let (max_turns, examples, checks) = (self.max_turns, self.model.examples, !self.checks.no_checks);
        let edit_tokens = self.grant.for_document(document)?;
        Ok(RunOptions {
            commit: false,
            within,
            max_turns,
            examples,
            checks,
            edit_tokens,
            instructions: self.instructions.text.clone(),
            ..RunOptions::default()
        })
    }

    pub fn images(&self) -> Result<Vec<Image>> {
        self.image.iter().map(|path| Image::open(path).map_err(|error| error.at("--image"))).collect()
    }

    /// The file that `option` names for the design to be saved to.
    pub fn design_output(&self, option: &str, path: &Path) -> Result<TrackedFile> {
        OutputPath { option, path }.for_design(&self.tokens.source_for(&self.files[0])?.files)
    }

    pub fn preview_path(&self) -> Option<OutputPath<'_>> {
        self.preview.as_deref().map(|path| OutputPath { option: "--preview", path })
    }

    pub fn saves_unasked(&self) -> bool {
        self.write || self.output.is_some()
    }
}
