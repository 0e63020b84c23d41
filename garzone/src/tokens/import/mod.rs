//! Token files of every format, read into one catalog.
//!
//! `load` picks an importer for each file: `sheet` for CSS, `code` for Sass, Less and scripts, and for JSON one of
//! `list`, `resolver`, `figma`, `studio` and `tree`, by the shape of its content. An importer only translates. It
//! adds each definition to the shared `Import` as a `Variable`, with its references unresolved and a rank that says
//! how it stands against other definitions of that name, such as those of other themes.
//!
//! Once every file is read, `finish` applies the rules that span files, such as Tailwind's resets and DTCG's
//! `$extends`. The catalog's builder then keeps the winning definition of each name, resolves references, assigns
//! ids and infers roles. A broken token becomes a diagnostic, while a file that does not parse is an error.
//!
//! A catalog is loaded under one theme. If the files may hold more, it keeps their text, and imports them again
//! when it is asked for another theme or whether a token varies.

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
