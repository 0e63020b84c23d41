//! Tokens in Sass, Less and scripts. Nothing is run: what is literal is read, and the rest is known by name.

mod data;
mod read;
mod sass_files;
mod sass_rules;
mod sass_values;
mod script_themes;
mod script_values;
mod sources;
mod tailwind_config;

pub(super) use read::{read, read_tailwind_config};
