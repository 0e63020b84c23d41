//! The nine tools that write. Every value reaches the working copy through [`values`], and so through the guard.

mod advice;
pub(super) mod align;
pub(super) mod arrange;
mod component_names;
mod convert;
mod copies;
mod divider;
pub(super) mod duplicate;
mod fit;
pub(super) mod followers;
mod host_values;
#[cfg(feature = "render")]
pub(super) mod icon_names;
pub(super) mod insert;
mod instance_offsets;
mod longhands;
mod meanings;
mod new_fills;
mod new_node;
mod outer_instances;
mod overrides;
mod place;
mod position;
mod set;
pub(super) mod set_prop;
mod shadows;
mod sizes;
mod slots;
mod snap;
pub(super) mod swap;
mod swap_instance;
mod swap_uses;
mod text_color;
mod values;
mod vetoes;
mod wrapper;
mod wrapping;
