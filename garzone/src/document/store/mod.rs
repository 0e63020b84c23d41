//! A design file as a tree of its own text. The store knows no file format.
//!
//! The parser cuts the file into items: one for each node, and one for each entry of an instance's overrides. An
//! item holds the exact text of its JSON object, with the items inside it cut out. `Store::write` puts them back
//! into their holes, so a file that was not edited comes out byte for byte.
//!
//! An edit is a series of `Op`s. Applying one returns its inverse, which is how a failed edit is rolled back and a
//! commit is undone. Tables of the ids and of each component's instances are kept up to date as ops are applied.
//!
//! The parts of an instance are not stored. For an id such as `instance/child`, `instances` collects the `Layers`:
//! the component's item and the overrides above it. The file's format merges those into props.
//!
//! The items and the tables are copy-on-write, so a clone takes constant time. That makes a draft cheap.

mod copy_on_write;
mod imported;
mod imports;
mod instances;
mod item;
mod siblings;
mod tree;

pub(super) use instances::{Layers, MAX_EXPANDED, MAX_INSTANCE_DEPTH, too_deep};
pub(super) use item::{Item, List, MADE_UP, on_line};
pub(super) use siblings::Index;
pub(super) use tree::{Op, ROOT, Store};
