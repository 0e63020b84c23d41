//! The guard: a value is stored on-token, or becomes a question. Everything here is pure.

mod candidates;
mod check;
mod length;
mod literal;
mod paint;
mod question;
mod rule;
pub(crate) mod stored;
mod uses;
mod verdict;
mod walk;
mod words;

pub use check::{check_prop, check_scalar};
pub use literal::raw_colors_in_prose;
pub use uses::{Source, replace, scale_of, tokens_in};
pub use verdict::{CheckedValue, Clarification, Input, Reason, Verdict};

pub(crate) use literal::is_named_color;
pub(crate) use paint::takes_primitives;
pub(crate) use question::push_short;
