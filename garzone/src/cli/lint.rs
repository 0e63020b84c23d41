//! `garzone lint`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console::Console;
use super::lint_files::{changed, from_stdin};
use super::options::{TokenArgs, note_broken_tokens};
use super::styled::{BOLD, RED, Styled, YELLOW};
use crate::lint::{Format, Settings, by_config, lint_projects, list};
use crate::tokens::Config;
use crate::{Cancel, Error, Result};

const EXAMPLES: &str = "\
Examples:
  garzone lint app.pen                              Against the design's own variables
  garzone lint app.pen --layout                     Also what sticks out, overlaps or is hard to read
  garzone lint src/ --tokens tokens.json --fix      Bind raw values to tokens where the look stays the same
  garzone lint src/ --unsafe-fixes --diff           Show every exact match, and write nothing
  garzone lint --stdin-filename src/Card.vue        Check the text on stdin
  garzone lint . --baseline known.json --update-baseline
  garzone lint . --baseline known.json --format github   Fail on new findings only

Exit status: 0 clean, 1 findings, 2 a file could not be checked, or none was.";

const ABOUT: &str =
    "Find values that are off-token in designs, style sheets, markup and scripts, with no model";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES, about = ABOUT)]
pub struct Args {
    /// Files, or folders, which are walked honouring .gitignore
    #[arg(required_unless_present = "stdin_filename", value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Check the text on stdin as if this file held it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "changed", "update_baseline"])]
    stdin_filename: Option<PathBuf>,
    /// The paths are files that changed. For a token file or a garzone.toml, check all that it governs
    #[arg(long)]
    changed: bool,
    #[command(flatten)]
    settings: Settings,
    /// The form of the report
    #[arg(long, default_value = "text", value_parser = formats())]
    format: Format,
    #[command(flatten)]
    tokens: TokenArgs,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(["text", "json", "github", "sarif"]).try_map(|name| name.parse::<Format>())
}

pub fn run(args: &Args, console: &Console, cancel: &Cancel) -> Result<u8> {
    let settings = Settings { cancel: cancel.clone(), ..args.settings.clone() };
    let diff = settings.diff;
    if diff && matches!(args.format, Format::Github | Format::Sarif) {
        return Err(Error::invalid_input("--diff needs --format text or json"));
    }
    let listing = match &args.stdin_filename {
        Some(_) if !diff && (settings.fix || settings.unsafe_fixes) => {
            return Err(Error::invalid_input("a text on stdin cannot be saved; --diff gives its fixes"));
        }
        Some(name) => from_stdin(name)?,
        None if args.changed => changed(&args.paths, &args.tokens, cancel),
        None => list(&args.paths, cancel),
    };
    let tokens_of = |config: &Config| {
        let source = args.tokens.over(config);
        let tokens = source.catalog()?;
        tokens.iter().for_each(|catalog| note_broken_tokens(catalog, console));
        Ok((tokens, source.options))
    };
    let report = lint_projects(listing, &settings, by_config(&settings, tokens_of))?;
    let tell_summary = || {
        report.errors.iter().for_each(|error| console.error(error));
        console.tell(Styled::new().plain(report.summary()).end());
    };
    let rendered = || report.render(args.format);
    match args.format {
        Format::Text if diff => {
            console.patch(report.diff.as_deref().unwrap_or_default());
            tell_summary();
        }
        Format::Text => console.print(&highlighted(&rendered())),
        Format::Github => console.print(Styled::new().lines(&rendered())),
        Format::Json | Format::Sarif => {
            console.json_text(&rendered());
            tell_summary();
        }
    }
    settings.cancel.poll().map(|()| report.exit_status())
}

/// Colours the reason that heads each group, and the closing counts.
fn highlighted(report: &str) -> Styled {
    let mut out = Styled::new();
    let mut lines = report.lines().peekable();
    while let Some(line) = lines.next() {
        match line.split_once(':').filter(|_| !line.starts_with(' ')) {
            _ if lines.peek().is_none() => out.paint(BOLD, line),
            Some((head, rest)) => {
                out.paint(if head == "error" { RED } else { YELLOW }.bold(), head).plain(":").plain(rest)
            }
            None => out.plain(line),
        }
        .end();
    }
    out
}
