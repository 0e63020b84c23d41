//! `garzone.toml`: a project's options and token files.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use toml::de::{DeTable, Deserializer, ValueDeserializer};

use super::{Catalog, Options};
use crate::error::{Error, ErrorKind, Result};

/// A project's `garzone.toml`. It holds the fields of [`Options`], `tokens` and `[lint]`; never a key or a URL.
///
/// ```toml
/// tokens = ["design/tokens.json", "src/theme.css"]
/// theme = "dark"
///
/// [roles]
/// "base-size-*" = ["spacing"]
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Config {
    /// The file that it was read from.
    pub path: PathBuf,
    /// The project's token files and folders, joined to the folder of `path`.
    pub tokens: Vec<PathBuf>,
    /// Its `[lint]` table.
    pub lint: LintConfig,
    /// Its other keys.
    pub options: Options,
}

/// What lint leaves alone in a project.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct LintConfig {
    /// Kinds of finding, such as `off-scale`.
    pub disable: Vec<String>,
    /// Paths, as patterns of a `.gitignore` beside the file.
    pub exclude: Vec<String>,
}

impl Config {
    /// The name that [`discover`](Self::discover) looks for.
    pub const FILE_NAME: &str = "garzone.toml";

    /// Reads the file at `path`. An unknown key is an error.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = std::fs::read_to_string(path).map_err(|cause| Error::io(path, &cause))?;
        let (tokens, lint, options) = parse(&text).map_err(|cause| {
            // The line itself is not shown: someone may have put a key there.
            let before = &text.as_bytes()[..cause.span().map_or(0, |span| span.start.min(text.len()))];
            let line = memchr::memchr_iter(b'\n', before).count() + 1;
            Error::new(ErrorKind::Config, format!("{}: line {line}: {}", path.display(), cause.message()))
        })?;
        options.validate().map_err(|error| error.at(path.display()))?;
        let folder = path.parent().unwrap_or(Path::new(""));
        Ok(Self {
            path: path.to_owned(),
            tokens: tokens.iter().map(|file| folder.join(file)).collect(),
            lint,
            options,
        })
    }

    /// Reads the nearest `garzone.toml` in `folder` or above it, if there is one.
    pub fn discover(folder: impl AsRef<Path>) -> Result<Option<Self>> {
        let folder = Path::new(".").join(folder);
        let folder = folder.canonicalize().map_err(|cause| Error::io(&folder, &cause))?;
        folder
            .ancestors()
            .map(|above| above.join(Self::FILE_NAME))
            .find(|file| file.is_file())
            .map(Self::load)
            .transpose()
    }

    /// The nearest one in the folder of `path` or above it, or else an empty one.
    #[cfg(feature = "lint")]
    pub(crate) fn governing(path: &Path) -> Result<Self> {
        let folder = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        // Whoever opens a path that is not there says so.
        Ok(if path.exists() { Self::discover(folder)? } else { None }.unwrap_or_default())
    }

    /// Reads the file at `path`, or for a folder the nearest one. Finding none is an error.
    pub fn locate(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !path.is_dir() {
            return Self::load(path);
        }
        Self::discover(path)?.ok_or_else(|| {
            let message = format!("there is no {} in this folder or above it", Self::FILE_NAME);
            Error::new(ErrorKind::Io, message).at(path.display())
        })
    }

    /// Loads its token files with its options.
    pub fn catalog(&self) -> Result<Catalog> {
        Catalog::load_with(&self.tokens, self.options.clone()).map_err(|error| error.at(self.path.display()))
    }
}

fn parse(text: &str) -> Result<(Vec<String>, LintConfig, Options), toml::de::Error> {
    let mut table = DeTable::parse(text)?;
    let tokens = match table.get_mut().remove("tokens") {
        None => Vec::new(),
        Some(one) if one.get_ref().is_str() => vec![String::deserialize(ValueDeserializer::from(one))?],
        Some(many) => Vec::deserialize(ValueDeserializer::from(many))?,
    };
    let lint =
        table.get_mut().remove("lint").map(|lint| LintConfig::deserialize(ValueDeserializer::from(lint)));
    Ok((tokens, lint.transpose()?.unwrap_or_default(), Options::deserialize(Deserializer::from(table))?))
}
