//! Readers find the declarations in a file, whatever its language. They judge nothing.
//!
//! A reader takes a [`Reading`](reading::Reading), which has the whole file's text, and the bytes of it to read. So one
//! reader can hand a piece to another, and every place is an offset into the file. Where the text is not CSS, a
//! declaration has a [`Spelling`](spelling::Spelling), through which its finding and its fix speak the file's language.

pub(super) mod css;
mod front_matter;
pub(super) mod holes;
pub(super) mod language;
pub(super) mod local;
#[cfg(feature = "lint-code")]
mod markup;
mod qt;
pub(super) mod reading;
#[cfg(feature = "lint-code")]
mod sass;
#[cfg(feature = "lint-code")]
pub(super) mod script;
pub(super) mod spelling;
#[cfg(feature = "lint-code")]
pub(super) mod tailwind;
