//! What a model's work costs.

use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

/// Model tokens used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Usage {
    /// Read, cached ones included.
    pub input: u64,
    /// The part of `input` that came from the provider's cache.
    pub cached: u64,
    /// Written, reasoning included.
    pub output: u64,
}

impl AddAssign for Usage {
    fn add_assign(&mut self, other: Self) {
        self.input = self.input.saturating_add(other.input);
        self.cached = self.cached.saturating_add(other.cached);
        self.output = self.output.saturating_add(other.output);
    }
}
