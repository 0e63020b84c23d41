//! Reading CSS: style sheets, values and arithmetic.

mod calc;
mod sheet;
