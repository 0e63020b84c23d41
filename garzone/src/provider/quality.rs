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
    /// Nobody has run the evaluation on it here.
    #[default]
    Unmeasured,
}

impl Quality {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        ["agent-grade", "basic", "weak", "unmeasured"][self as usize]
    }

    /// The label of `provider/model`, from the evaluations that the user has run.
    pub fn of(model: &str, env: Env<'_>) -> Self {
        Self::recorded(env).get(model).copied().unwrap_or_default()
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
