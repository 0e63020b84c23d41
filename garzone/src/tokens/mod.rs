//! Design tokens: the catalog, the roles of its tokens, and the files that it is loaded from.
//!
//! An importer turns a file into [`Variable`]s. The [`Builder`] resolves their aliases, tells their kinds
//! and roles, and indexes them as a [`Catalog`].

mod alias;
mod axes;
mod builder;
mod catalog;
mod composite;
mod config;
mod constant;
mod diagnostic;
mod edit;
mod id;
mod import;
mod infer;
mod inputs;
mod number;
mod options;
pub(crate) mod paint;
mod seed;
mod tailwind;
mod theme;
mod themed;
mod token;
mod value;
mod variable;
pub(crate) mod words;

#[cfg(feature = "document")]
pub(crate) use axes::chosen_by;
pub use axes::{Theme, ThemeAxis, spell_theme};
pub(crate) use axes::{deserialize_axes, each_value, is_on_axes};
pub use builder::Builder;
pub use catalog::Catalog;
pub(crate) use catalog::SAME_PX;
pub use config::{Config, LintConfig};
pub(crate) use constant::{computes_alike, constant_values};
pub use diagnostic::{Diagnostic, DiagnosticKind, Unguarded};
pub use edit::TokenEdit;
#[cfg(feature = "lint")]
pub(crate) use import::is_design;
pub use options::{Lengths, Options, Unitless};
pub use token::{Language, Role, Roles, Rule, ThemedValue, Token, TokenKind};
pub use variable::Variable;
