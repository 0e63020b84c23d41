//! `garzone lint`.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::console::Console;
use super::options::{Source, TokenArgs, note_broken_tokens};
use super::styled::{BOLD, RED, Styled, YELLOW};
use crate::lint::{Format, Report, Settings, lint_paths};
use crate::{Cancel, Result};

const EXAMPLES: &str = "\
Examples:
  garzone lint app.pen                              Against the design's own variables
  garzone lint src/ --tokens tokens.json --fix      Bind each raw value that exactly one token has
  garzone lint . --baseline known.json --update-baseline
  garzone lint . --baseline known.json --format github   Fail on new findings only

Exit status: 0 clean, 1 findings, 2 a file could not be checked, or none was.";

/// Find values that are off-token in designs and style sheets, with no model
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Designs, CSS files, or folders, which are walked honouring .gitignore
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Bind each raw value that exactly one token of the right role has, and save
    #[arg(long)]
    fix: bool,
    /// A file of known findings, which are then only counted
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// First make this run's findings the known ones
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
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
    // Paths from several projects, as a commit hook passes them, are each held to their own garzone.toml.
    let mut projects: Vec<(Source, Vec<&PathBuf>)> = Vec::new();
    for path in &args.paths {
        let source = args.tokens.source_for(path)?;
        match projects.iter_mut().find(|(known, _)| *known == source) {
            Some((_, paths)) => paths.push(path),
            None => projects.push((source, vec![path])),
        }
    }
    let mut report = Report::default();
    for (source, paths) in &projects {
        cancel.poll()?;
        match lint(args, source, paths, console) {
            Ok(part) => merge(&mut report, part),
            Err(error) => report.errors.push(error),
        }
    }
    if let ([], [error, ..]) = (&report.checked[..], &report.errors[..]) {
        return Err(error.clone());
    }
    let rendered = report.render(args.format);
    match args.format {
        Format::Text => console.print(&highlighted(&rendered)),
        Format::Github => console.print(Styled::new().lines(&rendered)),
        Format::Json | Format::Sarif => {
            console.json_text(&rendered);
            report.errors.iter().for_each(|error| console.error(error));
            console.tell(Styled::new().plain(report.summary()).end());
        }
    }
    cancel.poll().map(|()| report.exit_status())
}

fn lint(args: &Args, source: &Source, paths: &[&PathBuf], console: &Console) -> Result<Report> {
    let tokens = source.catalog()?;
    tokens.iter().for_each(|catalog| note_broken_tokens(catalog, console));
    let Args { fix, update_baseline, .. } = *args;
    let (options, baseline) = (source.options.clone(), args.baseline.clone());
    lint_paths(paths, &Settings { tokens, options, fix, baseline, update_baseline })
}

fn merge(all: &mut Report, part: Report) {
    let Report { findings, checked, skipped, errors, fixed, waived, baselined } = part;
    all.findings.extend(findings);
    all.checked.extend(checked);
    all.errors.extend(errors);
    for (why, number) in skipped {
        *all.skipped.entry(why).or_default() += number;
    }
    all.fixed += fixed;
    all.waived += waived;
    all.baselined += baselined;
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
