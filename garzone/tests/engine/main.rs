//! The tools and the loop, on scripted turns and a host that shares no code with `Document`.

#![cfg(feature = "document")]

#[cfg(feature = "render")]
#[path = "../support/bitmaps.rs"]
mod bitmaps;
mod calls;
mod checks;
mod components;
mod conflicts;
mod conversation;
#[path = "../support/corpus.rs"]
mod corpus;
mod documents;
mod drafts;
mod examples;
#[path = "../support/folder.rs"]
mod folder;
#[cfg(feature = "layout")]
mod geometry;
mod host;
#[cfg(feature = "render")]
mod images;
mod instances;
mod long_ids;
mod longhands;
mod lying_ports;
#[path = "../support/pen_schema.rs"]
mod pen_schema;
#[cfg(feature = "render")]
mod pictures;
mod prop_order;
mod property;
mod read_text;
mod reads;
#[cfg(feature = "render")]
mod repeated_siblings;
mod replies;
mod responses;
mod saved;
mod scenarios;
mod searches;
mod substitutions;
mod swaps;
mod system_message;
mod themes;
mod token_edits;
mod whole_reads;
mod writes;
