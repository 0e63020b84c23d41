//! The nine tools that write. Every value reaches the working copy through [`values`], and so through the guard.

pub(super) mod align;
pub(super) mod arrange;
pub(super) mod duplicate;
mod fit;
mod geometry;
pub(super) mod insert;
mod longhands;
mod place;
pub(super) mod set;
mod snap;
pub(super) mod swap;
mod values;
mod wrapper;
