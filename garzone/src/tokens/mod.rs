//! Design tokens: the catalog, the roles of its tokens, and the files that it is loaded from.

mod catalog;
mod options;
mod token;

pub use catalog::Catalog;
pub use options::{Lengths, Options};
pub use token::{Role, Roles, Token, TokenKind};
