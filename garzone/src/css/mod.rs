//! CSS as far as Garzone reads it: style sheets, values, arithmetic and colours.

pub(crate) mod calc;
pub mod color;
pub(crate) mod font;
pub(crate) mod functions;
#[cfg(feature = "lint-code")]
pub(crate) mod indented;
#[cfg(feature = "lint-code")]
pub(crate) mod sass;
pub(crate) mod sheet;
pub(crate) mod tailwind;
pub(crate) mod value;

pub use value::split_values;
