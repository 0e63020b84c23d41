//! How tokens are read and enforced.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Roles;
use crate::error::{Error, ErrorKind, Result};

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

/// What a length without a unit means in a token file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Unitless {
    /// `8` is `8px`.
    #[default]
    Px,
    /// `0.5` is `0.5rem`, as in most Style Dictionary projects.
    Rem,
}

/// The options of a catalog, as in `garzone.toml`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// Roles by id, where `*` stands for any text. They win over what a token's file or name says, and the
    /// most exact pattern wins among them.
    pub roles: BTreeMap<String, Roles>,
    /// A host's own props, with the roles that each takes; none for a prop that is not guarded.
    pub props: BTreeMap<String, Roles>,
    /// Put before each id that lacks it, where the CSS names have one: `cds` gives `--cds-text-primary`.
    pub prefix: Option<String>,
    /// Ids by token name, where the CSS names follow no rule: `"color.text" = "ds-text"`.
    pub names: BTreeMap<String, String>,
    /// The theme to load instead of the default. Choose along several axes as in `dark, density=compact`.
    pub theme: Option<String>,
    /// The px of one rem.
    pub rem: f64,
    /// What a length without a unit means in a token file.
    pub unitless: Unitless,
    /// Refuses what an incomplete catalog would let pass.
    pub strict: bool,
    /// The stored form of spacing and radius.
    pub lengths: Lengths,
}

impl Options {
    /// Fails if a value is out of range. Loading does this by itself.
    pub fn validate(&self) -> Result<()> {
        if !(self.rem > 0.0 && self.rem <= 1000.0) {
            let message = format!("`rem` is {}, but must be above 0 and at most 1000", self.rem);
            return Err(Error::new(ErrorKind::Config, message));
        }
        Ok(())
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            roles: BTreeMap::new(),
            props: BTreeMap::new(),
            prefix: None,
            names: BTreeMap::new(),
            theme: None,
            rem: 16.0,
            unitless: Unitless::Px,
            strict: false,
            lengths: Lengths::Px,
        }
    }
}
