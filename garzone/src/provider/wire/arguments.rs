//! A call's arguments as gateways send them: after a placeholder, twice, or whole again with each new piece.
//!
//! Only what says the same as the last version is dropped. Nothing is repaired.

use serde_json::Value;
use serde_json::value::RawValue;

use super::json;

/// After this many pieces that each begin with the one before and add to it, they are no parts of one text.
const CERTAIN: usize = 8;
/// The most bytes of two versions that are compared as trees, which far outweigh their text.
const MAX_COMPARED: usize = 256 << 10;

/// Tells whether each piece of a call's arguments has held all of the one before.
#[derive(Default)]
pub struct Snapshots {
    /// Where the latest piece begins.
    start: usize,
    /// How many pieces added to the one before.
    growths: usize,
    is_ruled_out: bool,
}

impl Snapshots {
    /// Adds `piece` to `text`, and says by how many bytes that grew.
    pub fn push(&mut self, text: &mut String, piece: &str) -> usize {
        let length = text.len();
        if !self.is_ruled_out && !piece.is_empty() {
            let last = &text[self.start..];
            if is_placeholder(piece) && json::object(last).is_some() {
                return 0;
            }
            self.is_ruled_out = !piece.starts_with(last) && !is_placeholder(last);
            self.growths += usize::from(piece.len() > last.len());
            if !self.is_ruled_out && self.growths > CERTAIN {
                text.clear();
            }
            self.start = text.len();
        }
        text.push_str(piece);
        text.len().saturating_sub(length)
    }

    /// Keeps only the last piece, if the pieces were such and make no sense joined.
    pub fn settle(&self, text: &mut String) {
        if !self.is_ruled_out && self.start > 0 && json::object(text).is_none() {
            text.drain(..self.start);
        }
    }
}

/// Undoes the ways in which servers spell "no arguments", encode them twice, or send several versions of them.
pub fn tidy(arguments: &mut String) {
    if let Some(last) = last_version(arguments) {
        *arguments = last.to_owned();
    }
    if arguments.starts_with('"')
        && let Ok(inner) = serde_json::from_str(arguments)
    {
        *arguments = inner;
    }
    if matches!(arguments.trim(), "" | "null") {
        *arguments = "{}".to_owned();
    }
}

/// Of several JSON values in a row, the last that is no placeholder, if it holds all that the others do.
fn last_version(text: &str) -> Option<&str> {
    // One object, as nearly all arguments are, need not be read.
    let may_be_several = !text.starts_with('{')
        || text.match_indices('}').any(|(at, _)| text[at + 1..].trim_start().starts_with(['{', 'n', '"']));
    if !may_be_several {
        return None;
    }
    let mut last = "{}";
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        let value = value.ok()?.get();
        if is_placeholder(value) || value == last {
            continue;
        }
        if !is_placeholder(last) {
            let tree = |text: &str| serde_json::from_str(text).ok();
            if last.len() + value.len() > MAX_COMPARED || !is_start_of(&tree(last)?, &tree(value)?) {
                return None;
            }
        }
        last = value;
    }
    Some(last)
}

fn is_placeholder(text: &str) -> bool {
    let inside = text.trim().strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    inside.is_some_and(|inside| inside.trim().is_empty()) || matches!(text.trim(), "null" | "\"\"")
}

/// Whether `early` is what `late` was while it was being written. A value that changed is not: `row1` and `row12` may be two calls.
fn is_start_of(early: &Value, late: &Value) -> bool {
    match (early, late) {
        (Value::Object(early), Value::Object(late)) => {
            early.iter().all(|(key, value)| late.get(key).is_some_and(|grown| is_start_of(value, grown)))
        }
        (Value::Array(early), Value::Array(late)) => {
            early.len() <= late.len()
                && early.iter().zip(late).all(|(value, grown)| is_start_of(value, grown))
        }
        _ => early == late,
    }
}
