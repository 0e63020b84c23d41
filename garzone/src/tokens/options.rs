//! How tokens are read and enforced.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Roles;

/// The stored form of spacing and radius.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lengths {
    /// `8px`.
    #[default]
    Px,
    /// `var(--space-8)`, for hosts that have such variables.
    Var,
}

/// The options of a catalog, as in `garzone.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Roles by id pattern. They win over what a token's file or name says.
    pub roles: BTreeMap<String, Roles>,
    /// A host's own props, with the roles that each takes; none for a prop that is not guarded.
    pub props: BTreeMap<String, Roles>,
    /// Put before each id, where the CSS names have one.
    pub prefix: Option<String>,
    /// The theme to load instead of the default.
    pub theme: Option<String>,
    /// The px of one rem.
    pub rem: f64,
    /// Refuses what an incomplete catalog would let pass.
    pub strict: bool,
    /// The stored form of spacing and radius.
    pub lengths: Lengths,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            roles: BTreeMap::new(),
            props: BTreeMap::new(),
            prefix: None,
            theme: None,
            rem: 16.0,
            strict: false,
            lengths: Lengths::Px,
        }
    }
}
