//! `garzone tokens`: a catalog by role, and what it leaves unguarded.

use std::path::PathBuf;

use serde::Serialize;

use super::console::Console;
use super::extract::Extract;
use super::options::TokenArgs;
use super::status::DONE;
use super::styled::{BOLD, DIM, Styled, YELLOW, column_width, count, shortened};
use crate::tokens::{Diagnostic, DiagnosticKind, Role, TokenKind};
use crate::{
    Cancel, Catalog, Error, Result, Token, compose_token_context_message,
    compose_token_context_message_for_code,
};

const EXAMPLES: &str = "\
Examples:
  garzone tokens tokens/                   Every token file in a folder
  garzone tokens theme.css --theme dark
  garzone tokens app.pen --prompt          What a model is told of a design's variables
  garzone tokens theme.scss --prompt --for-code >> AGENTS.md
  garzone tokens app.pen --extract --write Make tokens of the raw values that a design repeats
  garzone tokens --seed                    The catalog for designs that have no tokens

A wrong role is mended in garzone.toml:
  [roles]
  \"brand-*\" = \"accent\"";

/// Show design tokens by role, or extract them from a design
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Token files or folders (DTCG, Tokens Studio, Style Dictionary, Figma, CSS, Sass, Less, scripts), or one design [default: those of garzone.toml]
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show the built-in seed catalog instead
    #[arg(long, conflicts_with_all = ["files", "theme"])]
    seed: bool,
    /// The theme to load, such as dark
    #[arg(long, value_name = "NAME")]
    theme: Option<String>,
    /// Print {"tokens": [...], "diagnostics": [...]}
    #[arg(long, conflicts_with = "prompt")]
    json: bool,
    /// Print the system message that a model is given
    #[arg(long)]
    prompt: bool,
    /// Make that message one for a model that writes styles in code
    #[arg(long, requires = "prompt")]
    for_code: bool,
    /// Make tokens of the colours, spacing, radii and font sizes that one design repeats, and bind them
    #[arg(long, requires = "files", conflicts_with_all = ["seed", "prompt"])]
    extract: bool,
    /// Save the extraction without asking
    #[arg(long, requires = "extract")]
    write: bool,
}

#[derive(Serialize)]
struct Listing<'a> {
    tokens: &'a [Token],
    diagnostics: &'a [Diagnostic],
}

pub fn run(args: &Args, console: &Console, cancel: &Cancel) -> Result<u8> {
    if args.extract {
        let [file] = &args.files[..] else { return Err(Error::invalid_input("--extract takes one design")) };
        let tokens = TokenArgs { tokens: Vec::new(), theme: args.theme.clone() };
        return Extract { file, tokens, write: args.write, json: args.json }.run(console, cancel);
    }
    let catalog = if args.seed { Catalog::seed() } else { load(args)? };
    if args.json {
        console.json(&Listing { tokens: catalog.tokens(), diagnostics: catalog.diagnostics() });
    } else if args.prompt {
        let compose = if args.for_code {
            compose_token_context_message_for_code
        } else {
            compose_token_context_message
        };
        console.print(Styled::new().lines(compose(&catalog).content.trim_end()).end());
    } else {
        console.print(&by_role(&catalog));
    }
    Ok(DONE)
}

fn load(args: &Args) -> Result<Catalog> {
    let given = TokenArgs { tokens: args.files.clone(), theme: args.theme.clone() };
    let source = given.source_for(args.files.first().map_or(".".as_ref(), PathBuf::as_path))?;
    source.catalog()?.ok_or_else(|| {
        Error::invalid_input(
            "name a token file, a folder or a design, or list them as `tokens` in garzone.toml",
        )
    })
}

fn by_role(catalog: &Catalog) -> Styled {
    let mut out = Styled::new();
    for (heading, role) in [
        ("Text", Role::Text),
        ("Surface", Role::Surface),
        ("Border", Role::Border),
        ("Icon", Role::Icon),
        ("Accents", Role::Accent),
        ("Primitives, which designs do not use directly", Role::Primitive),
        ("Spacing", Role::Spacing),
        ("Radius", Role::Radius),
    ] {
        let mut tokens: Vec<_> = catalog.with_role(role).collect();
        tokens.sort_by(|a, b| a.px.unwrap_or(f64::MAX).total_cmp(&b.px.unwrap_or(f64::MAX)));
        section(&mut out, heading, &tokens);
    }
    section(&mut out, "Font sizes", &catalog.type_scale().collect::<Vec<_>>());
    let is_other = |token: &&Token| {
        token.roles.is_empty() && token.kind != TokenKind::Color && !(token.font_size && token.px.is_some())
    };
    section(&mut out, "Other", &catalog.tokens().iter().filter(is_other).collect::<Vec<_>>());
    section(&mut out, "Colours with no role", &catalog.unassigned().collect::<Vec<_>>());

    for (heading, is_unguarded) in [("Unguarded", true), ("Notes", false)] {
        let notes = catalog
            .diagnostics()
            .iter()
            .filter(|note| (note.kind == DiagnosticKind::Unguarded) == is_unguarded);
        if notes.clone().next().is_some() {
            out.paint(YELLOW.bold(), heading).end();
            for note in notes {
                out.plain("  ").plain(note).end();
            }
            out.end();
        }
    }
    out.plain(count(catalog.tokens().len(), "token")).plain(".").end();
    out
}

fn shown_name(token: &Token) -> &String {
    if token.language.is_some() { &token.name } else { &token.id }
}

fn section(out: &mut Styled, heading: &str, tokens: &[&Token]) {
    if tokens.is_empty() {
        return;
    }
    out.paint(BOLD, heading).paint(DIM, format_args!(" ({})", tokens.len())).end();
    let width = column_width(tokens.iter().map(|token| shown_name(token)));
    for &token in tokens {
        out.plain("  ").swatch(Some(token)).plain(format_args!(
            "{:width$}  {}",
            shown_name(token),
            shortened(&token.value, 60)
        ));
        if let Some(px) = token.px.filter(|_| !token.value.ends_with("px")) {
            out.paint(DIM, format_args!(" = {px}px"));
        }
        for role in token.learned_roles.iter() {
            out.paint(DIM, format_args!("  also used as {}", role.as_str()));
        }
        out.paint(DIM, if token.computed { "  computed" } else { "" });
        out.paint(YELLOW, if token.deprecated { "  deprecated" } else { "" }).end();
    }
    out.end();
}
