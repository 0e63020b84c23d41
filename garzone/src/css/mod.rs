//! CSS as far as Garzone reads it: style sheets, values, arithmetic and colours.

pub mod calc;
pub mod sheet;
pub(crate) mod value;

pub use value::split_values;
pub mod color;
