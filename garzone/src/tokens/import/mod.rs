//! Token files of every format, read into one catalog.

#[cfg(feature = "lint-code")]
mod code;
mod extends;
mod figma;
mod figma_modes;
mod files;
mod finish;
mod json;
mod list;
mod literal;
mod load;
mod metadata;
mod other_themes;
mod pointer;
mod qt;
mod resolver;
mod selector;
mod sheet;
mod state;
mod studio;
mod tailwind;
mod theme;
mod themed;
mod tree;

#[cfg(feature = "lint")]
pub(crate) use load::is_design;
