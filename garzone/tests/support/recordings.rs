//! Recorded replies of real providers, from `$GARZONE_CORPUS/streams`.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;

/// Each folder, and a model that speaks its wire format.
pub const FOLDERS: [(&str, &str); 4] = [
    ("openai-chat", "groq/m"),
    ("openai-responses", "openai/m"),
    ("anthropic", "anthropic/m"),
    ("gemini", "google/m"),
];

pub struct Recording {
    pub model: &'static str,
    pub path: PathBuf,
    pub stream: Vec<u8>,
    /// The turn that it gives, and in `must_replay` the strings that the next request must hold.
    pub expected: Value,
}

pub fn recordings() -> Vec<Recording> {
    let mut found = Vec::new();
    for (folder, model) in FOLDERS {
        for path in crate::corpus::files(&format!("streams/{folder}"), "sse") {
            let expected = fs::read(path.with_extension("expected.json")).unwrap();
            let expected = serde_json::from_slice(&expected).unwrap();
            found.push(Recording { model, stream: fs::read(&path).unwrap(), path, expected });
        }
    }
    found
}
