//! The languages that lint reads, and the reader of each.

use std::path::Path;

use super::css;
use super::reading::Reading;
use crate::error::Result;
use crate::paths::extension;
use crate::tokens::Catalog;

/// The stack of the thread on which any language but CSS is read. A reader whose parser recurses refuses the nesting
/// that this would not hold.
pub const STACK_BYTES: usize = 256 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    Css,
}

impl Language {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match extension(path).as_str() {
            "css" => Self::Css,
            _ => return None,
        })
    }

    /// Reads a whole file. The declarations are then in the order of their places.
    pub fn read<'a>(self, text: &'a str, catalog: &'a Catalog) -> Result<Reading<'a>> {
        let mut reading = Reading::new(text, catalog);
        let whole = text.len() - text.trim_start_matches('\u{feff}').len()..text.len();
        match self {
            Self::Css => css::read(&mut reading, whole)?,
        }
        if !reading.declarations.is_sorted_by_key(|(_, declaration)| declaration.at) {
            reading.declarations.sort_by_key(|(_, declaration)| declaration.at);
        }
        reading.comments.sort_unstable_by_key(|comment| comment.start);
        Ok(reading)
    }
}
