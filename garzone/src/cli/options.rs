//! The options that subcommands share: where tokens come from, and which model answers.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::builder::{PathBufValueParser, TypedValueParser};

use super::console::Console;
use super::styled::count;
use crate::document::{Format, catalog_of};
use crate::file::TrackedFile;
use crate::provider::Effort;
use crate::tokens::{Config, DiagnosticKind, Options};
use crate::{
    Catalog, Document, Error, ErrorKind, NodeId, Provider, ProviderOptions, Result, TokenGrant, ToolPort,
};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Model")]
pub struct ModelArgs {
    /// The model, as provider/model [default: $GARZONE_MODEL]
    #[arg(long, value_name = "M")]
    model: Option<String>,
    /// Where the provider is, as for compatible/MODEL
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// An HTTP proxy to reach it through [default: $HTTPS_PROXY or its like]
    #[arg(long, value_name = "URL")]
    proxy: Option<String>,
    /// How much the model is to reason [default: the provider's]
    #[arg(long, value_name = "LEVEL")]
    effort: Option<Effort>,
    /// The most tokens that one turn may write [default: the provider's]
    #[arg(long, value_name = "N")]
    max_output_tokens: Option<u32>,
    /// Show the model worked examples first, which helps a small one [default: if labelled basic or weak]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub examples: Option<bool>,
}

impl ModelArgs {
    pub fn provider(&self) -> Result<Provider> {
        let Self { model, base_url, proxy, effort, max_output_tokens, .. } = self.clone();
        if model.is_none() && std::env::var("GARZONE_MODEL").unwrap_or_default().trim().is_empty() {
            let advice =
                "no model is chosen: pass --model PROVIDER/MODEL, such as ollama/qwen3, or set GARZONE_MODEL";
            return Err(Error::new(ErrorKind::Config, advice));
        }
        let options = ProviderOptions {
            model,
            base_url,
            proxy,
            effort,
            max_output_tokens,
            ..ProviderOptions::default()
        };
        Provider::with_options(&options).map(Provider::following_label)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Tokens")]
pub struct TokenArgs {
    /// A token file or folder to use instead of the design's own tokens; may be repeated
    #[arg(long, value_name = "FILE")]
    pub tokens: Vec<PathBuf>,
    /// The theme whose values count, such as dark
    #[arg(long, value_name = "NAME")]
    pub theme: Option<String>,
}

impl TokenArgs {
    /// These options, over those of the nearest `garzone.toml` in the folder of `path` or above it.
    pub fn source_for(&self, path: &Path) -> Result<TokenSource> {
        Ok(self.over(&Config::governing(path)?))
    }

    pub fn over(&self, config: &Config) -> TokenSource {
        let config = config.clone();
        TokenSource {
            files: if self.tokens.is_empty() { config.tokens } else { self.tokens.clone() },
            options: Options { theme: self.theme.clone().or(config.options.theme), ..config.options },
        }
    }
}

/// How writes are checked for problems.
#[derive(clap::Args)]
pub struct CheckArgs {
    /// Do not check the change for overflow, overlap, collapsed nodes and low contrast
    #[arg(long)]
    pub no_checks: bool,
    #[command(flatten)]
    pub fonts: FontArgs,
}

/// The grant of `setTokenValue`.
#[derive(clap::Args)]
pub struct GrantArgs {
    /// Let the model add and change tokens; with =VALUE, which may be repeated, only to that value
    #[arg(long, value_name = "VALUE", num_args = 0..=1, require_equals = true, action = clap::ArgAction::Append)]
    #[arg(value_parser = clap::builder::NonEmptyStringValueParser::new())]
    edit_tokens: Option<Vec<String>>,
}

impl GrantArgs {
    /// Fails if the tokens that it would open are not the document's own.
    pub fn for_document(&self, document: &mut Document) -> Result<TokenGrant> {
        let Some(values) = &self.edit_tokens else { return Ok(TokenGrant::None) };
        if !document.describe()?.token_edits {
            let why =
                "--edit-tokens changes a design's own tokens, and these come from other files; edit those";
            return Err(Error::invalid_input(why));
        }
        Ok(if values.is_empty() { TokenGrant::Any } else { values.iter().collect() })
    }
}

/// The caller's house rules.
#[derive(clap::Args)]
pub struct InstructionArgs {
    /// A text file of house rules for the model to follow, such as a style guide
    #[arg(long = "instructions", id = "instructions", value_name = "FILE")]
    #[arg(value_parser = PathBufValueParser::new().try_map(|path| TrackedFile::read_text(&path).map(|(_, text)| text)))]
    pub text: Option<String>,
}

/// Where fonts come from.
#[derive(clap::Args)]
pub struct FontArgs {
    /// A folder of fonts, looked in before the installed ones; may be repeated
    #[arg(long = "fonts", value_name = "DIR")]
    folders: Vec<PathBuf>,
}

/// Where tokens come from: without files, from each design itself.
#[derive(Clone, PartialEq)]
pub struct TokenSource {
    pub files: Vec<PathBuf>,
    pub options: Options,
}

impl TokenSource {
    /// The catalog of the files, if there are any. One design stands for its own tokens.
    pub fn catalog(&self) -> Result<Option<Catalog>> {
        catalog_of(&self.files, &self.options)
    }
}

/// Opens designs with their tokens, loading each source once.
pub struct Opener<'a> {
    args: &'a TokenArgs,
    fonts: &'a [PathBuf],
    loaded: Mutex<Vec<(TokenSource, Result<Option<Catalog>>)>>,
}

impl<'a> Opener<'a> {
    pub fn new(args: &'a TokenArgs) -> Self {
        Self { args, fonts: &[], loaded: Mutex::default() }
    }

    pub fn with_fonts(self, fonts: &'a FontArgs) -> Self {
        Self { fonts: &fonts.folders, ..self }
    }

    fn catalog(&self, source: &TokenSource) -> Result<Option<Catalog>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, catalog)) = loaded.iter().find(|(known, _)| known == source) {
            return catalog.clone();
        }
        let catalog = source.catalog();
        loaded.push((source.clone(), catalog.clone()));
        catalog
    }

    /// Loads a design's token files ahead of the work, so that what is wrong with them is said once.
    pub fn prepare(&self, design: &Path, console: &Console) -> Result<()> {
        match self.args.source_for(design).and_then(|source| self.catalog(&source)) {
            Ok(catalog) => catalog.iter().for_each(|catalog| note_broken_tokens(catalog, console)),
            // One folder's garzone.toml is no reason to leave the designs of other folders alone.
            Err(_) if self.args.tokens.is_empty() => {}
            Err(error) => return Err(error),
        }
        Ok(())
    }

    pub fn open(&self, path: &Path) -> Result<Document> {
        if path.is_dir() {
            let pattern = path.join("*").with_extension(Format::Pen.extension());
            let advice = format!("that is a folder; name the designs in it, as in {}", pattern.display());
            return Err(Error::invalid_input(advice).at(path.display()));
        }
        let mut document = Document::open(path)?;
        if !self.fonts.is_empty() {
            document.set_fonts(self.fonts)?;
        }
        let source = self.args.source_for(path)?;
        let catalog = self.catalog(&source)?;
        if source.options != Options::default() {
            // A given token is compared with the design's variable under the same theme, if the design has it.
            match document.set_options(source.options) {
                Err(error) if catalog.is_none() => return Err(error.at(path.display())),
                _ => {}
            }
        }
        if let Some(catalog) = catalog {
            document.set_tokens(catalog);
        }
        Ok(document)
    }
}

pub fn note_broken_tokens(catalog: &Catalog, console: &Console) {
    let broken = catalog.diagnostics().iter().filter(|note| note.kind == DiagnosticKind::Broken).count();
    if broken > 0 {
        console.note(format_args!("{} could not be read; `garzone tokens` says why", count(broken, "token")));
    }
    let doubts = catalog.diagnostics().iter().filter(|note| note.kind == DiagnosticKind::NoUnit);
    doubts.for_each(|note| console.note(format_args!("{note}")));
}

/// The ids of layers that an option gives by id or by name.
pub fn layers(document: &Document, option: &str, given: &[String]) -> Result<Vec<NodeId>> {
    given.iter().map(|layer| document.resolve(layer).map_err(|error| error.at(option))).collect()
}

/// The fence that `--within` sets, if any.
pub fn fence(document: &Document, within: &[String]) -> Result<Option<Vec<NodeId>>> {
    (!within.is_empty()).then(|| layers(document, "--within", within)).transpose()
}
