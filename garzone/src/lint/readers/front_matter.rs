//! What stands between two lines of `---` at the start of a file: Astro's script, or Jekyll's settings.

use std::ops::Range;

pub const FENCE: &str = "---";

/// Its bytes, without the fences, if the text has it at `start`.
pub fn find(text: &str, start: usize) -> Option<Range<usize>> {
    let inside = text[start..].trim_start().strip_prefix(FENCE)?;
    let start = text.len() - inside.len();
    let is_fence = |at: &usize| inside[..*at].trim_end_matches([' ', '\t']).ends_with(['\n', '\r']);
    Some(start..start + inside.match_indices(FENCE).map(|(at, _)| at).find(is_fence)?)
}
