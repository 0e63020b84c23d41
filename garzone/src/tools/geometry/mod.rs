//! Where nodes lie in the working copy, for the tools that place them and the reads that show it.

mod axis;
mod boxes;
mod placing;
mod reliance;
mod shifts;
mod stale;

pub(super) use axis::{Axis, px, rounded};
pub(super) use boxes::{Geometry, Span, geometries, rotation, stated_geometry};
pub(super) use placing::{Placing, PlacingRules, axes_without_room, has_room, is_flex, spaces_children};
pub(super) use reliance::{rely_on_places, rely_on_sizes};
pub(super) use shifts::{BoardBoxes, TOLERANCE};
