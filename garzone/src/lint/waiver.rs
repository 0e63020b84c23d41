//! Comments that waive the findings of a style sheet's lines.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::css::sheet::Comment;

#[derive(Default)]
pub(super) struct Waivers {
    lines: BTreeSet<u32>,
    /// The lines at which checking stops and starts again, in turn.
    switches: Vec<u32>,
}

impl Waivers {
    pub fn read(&mut self, comment: &Comment<'_>) {
        let is_off = self.switches.len() % 2 == 1;
        let words = comment.text.trim_start_matches(['!', '*']).split_whitespace();
        match words.map(|word| word.trim_end_matches([':', ','])).next().unwrap_or_default() {
            "garzone-disable-line" => _ = self.lines.insert(comment.line),
            "garzone-disable-next-line" => _ = self.lines.insert(comment.end_line + 1),
            "garzone-disable" if !is_off => self.switches.push(comment.line),
            "garzone-enable" if is_off => self.switches.push(comment.line + 1),
            _ => {}
        }
    }

    /// Whether a declaration on these lines is waived.
    pub fn covers(&self, lines: RangeInclusive<u32>) -> bool {
        self.switches.partition_point(|switch| switch <= lines.start()) % 2 == 1
            || self.lines.range(lines).next().is_some()
    }
}
