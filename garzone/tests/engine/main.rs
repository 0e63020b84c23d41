//! The tools and the loop, on scripted turns and a host that shares no code with `Document`.

#![cfg(feature = "document")]

mod conflicts;
mod conversation;
#[path = "../support/corpus.rs"]
mod corpus;
mod documents;
mod drafts;
mod examples;
mod host;
mod instances;
mod longhands;
mod lying_ports;
#[path = "../support/pen_schema.rs"]
mod pen_schema;
mod prop_order;
mod property;
mod reads;
mod replies;
mod responses;
mod saved;
mod scenarios;
mod searches;
mod substitutions;
mod writes;
