//! How well a model edits designs, as far as anyone has measured it.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::options::{Env, variable};
use crate::error::{Error, Result};

/// The label that `garzone eval` gave a model.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Quality {
    /// It can be trusted with work of several steps, and asks when it should.
    AgentGrade,
    /// It makes simple edits.
    Basic,
    /// Review all that it does.
    Weak,
    /// Neither the user nor the project has run the evaluation on it.
    #[default]
    Unmeasured,
}

/// The project's own whole runs, by the model's name behind any provider.
const MEASURED: [(&str, Quality); 1] = [("smollm2", Quality::Basic)];

impl Quality {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::AgentGrade => "agent-grade",
            Self::Basic => "basic",
            Self::Weak => "weak",
            Self::Unmeasured => "unmeasured",
        }
    }

    /// Whether a model with this label is shown worked examples. The others are spared the tokens.
    pub fn needs_examples(self) -> bool {
        matches!(self, Self::Basic | Self::Weak)
    }

    /// The label of `provider/model`: from the user's own evaluation, or else from the project's.
    pub fn of(model: &str, env: Env<'_>) -> Self {
        // A label is advice, so a file that cannot be read stops no edit.
        let labels = Labels::file(env).and_then(|file| Labels::read(&file).ok()).unwrap_or_default();
        labels.by_model.get(model).copied().unwrap_or_else(|| Self::shipped(model))
    }

    /// The label from the project's own evaluation, which is the same on every machine.
    pub(super) fn shipped(model: &str) -> Self {
        let name = model.split_once('/').map_or(model, |(_, name)| name);
        MEASURED.iter().find(|(known, _)| *known == name).map(|(_, quality)| *quality).unwrap_or_default()
    }
}

/// The user's own evaluations. As JSON it is `{"version": 1, "provider/model": "basic"}`.
#[derive(Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Labels {
    version: u32,
    /// By `provider/model`.
    #[serde(flatten)]
    pub by_model: BTreeMap<String, Quality>,
}

impl Default for Labels {
    fn default() -> Self {
        Self { version: Self::VERSION, by_model: BTreeMap::new() }
    }
}

impl Labels {
    const VERSION: u32 = 1;

    /// Where they are kept: `garzone/quality.json` in the user's data folder.
    pub fn file(env: Env<'_>) -> Option<PathBuf> {
        // A relative folder would give each working directory labels of its own.
        let folder = |name| variable(env, name).map(PathBuf::from).filter(|folder| folder.is_absolute());
        let data = folder("XDG_DATA_HOME").or_else(|| folder("LOCALAPPDATA"));
        Some(data.or_else(|| Some(folder("HOME")?.join(".local/share")))?.join("garzone/quality.json"))
    }

    /// What `file` holds; no labels if there is no such file.
    pub fn read(file: &Path) -> Result<Self> {
        match std::fs::read_to_string(file) {
            Ok(text) => Self::parse(&text, file),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(cause) => Err(Error::io(file, &cause)),
        }
    }

    /// Adds a label to `file`, and keeps those that other runs add meanwhile.
    #[cfg(all(feature = "cli", feature = "eval"))]
    pub(crate) fn record(file: &Path, model: &str, quality: Quality) -> Result<()> {
        if let Some(folder) = file.parent() {
            std::fs::create_dir_all(folder).map_err(|cause| Error::io(folder, &cause))?;
        }
        crate::file::retry_conflicts(|| {
            let (mut tracked, text) = crate::file::TrackedFile::read_optional(file)?;
            let mut labels = text.map_or(Ok(Self::default()), |text| Self::parse(&text, file))?;
            labels.by_model.insert(model.into(), quality);
            tracked.write(&serde_json::to_string_pretty(&labels).expect("labels are plain data"))
        })
    }

    fn parse(text: &str, file: &Path) -> Result<Self> {
        let problem = match serde_json::from_str::<Self>(text.trim_start_matches('\u{feff}')) {
            Ok(labels) if labels.version == Self::VERSION => return Ok(labels),
            Ok(Self { version, .. }) => {
                format!("it has version {version}, and this Garzone reads {}", Self::VERSION)
            }
            Err(cause) => cause.to_string(),
        };
        Err(Error::invalid_input(format!("cannot read the labels: {problem}; mend or remove the file"))
            .at(file.display()))
    }
}
