//! Recorded replies of real providers, from `$GARZONE_CORPUS/streams`.

use std::path::PathBuf;
use std::{env, fs};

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

/// `None` without a corpus, having said so.
pub fn recordings() -> Option<Vec<Recording>> {
    let Some(corpus) = env::var_os("GARZONE_CORPUS").map(PathBuf::from) else {
        println!("skipped: GARZONE_CORPUS is not set");
        return None;
    };
    let mut found = Vec::new();
    for (folder, model) in FOLDERS {
        for entry in fs::read_dir(corpus.join("streams").join(folder)).unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|end| end == "sse") {
                let expected = fs::read(path.with_extension("expected.json")).unwrap();
                let expected = serde_json::from_slice(&expected).unwrap();
                found.push(Recording { model, stream: fs::read(&path).unwrap(), path, expected });
            }
        }
    }
    Some(found)
}
