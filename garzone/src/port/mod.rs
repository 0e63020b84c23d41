//! The host's contract: it answers reads and takes one commit.

mod answers;
mod contract;
mod description;
mod part_ids;
mod prop_spec;
mod records;

pub use contract::{Change, Draft, DraftAndCatalog, Selection, SlotKind, ToolPort, Veto};
pub use description::{Component, Description, HostLayout, Page, TypeSpec};
pub use prop_spec::{PropSpec, ValueKind};
pub use records::records_from_json;

pub(crate) use answers::{catalog_and_description, live_catalog, measure_checked, read_checked, vetoes};
pub(crate) use part_ids::{HostIds, PartIds};
pub(crate) use prop_spec::{Form, Values};
