//! How well a model edits designs, as far as anyone has measured it.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::endpoint::{Env, variable};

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
const MEASURED: [(&str, Quality); 1] = [("smollm2", Quality::Weak)];

impl Quality {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        ["agent-grade", "basic", "weak", "unmeasured"][self as usize]
    }

    /// Whether a model with this label is shown worked examples. The others are spared the tokens.
    pub fn needs_examples(self) -> bool {
        matches!(self, Self::Basic | Self::Weak)
    }

    /// The label of `provider/model`: from the user's own evaluation, or else from the project's.
    pub fn of(model: &str, env: Env<'_>) -> Self {
        let name = model.split_once('/').map_or(model, |(_, name)| name);
        let measured = MEASURED.iter().find(|(known, _)| *known == name).map(|(_, quality)| quality);
        Self::recorded(env).get(model).or(measured).copied().unwrap_or_default()
    }

    /// Where the user's own evaluations are kept: `garzone/quality.json` in their data folder.
    pub fn file(env: Env<'_>) -> Option<PathBuf> {
        let env = |name| variable(env, name);
        let folder = env("XDG_DATA_HOME").or_else(|| env("LOCALAPPDATA")).map(PathBuf::from);
        let folder = folder.or_else(|| Some(PathBuf::from(env("HOME")?).join(".local/share")))?;
        Some(folder.join("garzone/quality.json"))
    }

    /// The labels in that file, by model. A label is advice, so a file that cannot be read counts as empty.
    pub fn recorded(env: Env<'_>) -> BTreeMap<String, Self> {
        let bytes = Self::file(env).and_then(|file| std::fs::read(file).ok());
        bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default()
    }
}
