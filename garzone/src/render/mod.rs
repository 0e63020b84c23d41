//! Pictures of designs, as PNG.

mod icons;
mod images;
