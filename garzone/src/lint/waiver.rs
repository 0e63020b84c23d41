//! Comments that waive the findings of a file's lines.

use std::collections::BTreeSet;
use std::ops::Range;

use super::readers::reading::Reading;

#[derive(Default)]
pub(super) struct Waivers {
    lines: BTreeSet<usize>,
    /// The lines at which checking stops and starts again, in turn.
    switches: Vec<usize>,
}

impl Waivers {
    pub fn of(reading: &Reading<'_>) -> Self {
        let mut waivers = Self::default();
        for comment in &reading.comments {
            let (line, end_line) = (reading.lines.line(comment.start), reading.lines.line(comment.end));
            let is_off = waivers.switches.len() % 2 == 1;
            let words = reading.text[comment.clone()].trim_start_matches(['!', '*', '/']).split_whitespace();
            match words.map(|word| word.trim_end_matches([':', ','])).next().unwrap_or_default() {
                "garzone-disable-line" => _ = waivers.lines.insert(line),
                "garzone-disable-next-line" => _ = waivers.lines.insert(end_line + 1),
                "garzone-disable" if !is_off => waivers.switches.push(line),
                "garzone-enable" if is_off => waivers.switches.push(line + 1),
                _ => {}
            }
        }
        for tag in &reading.tags {
            let lines = reading.lines.line(tag.start)..=reading.lines.line(tag.end);
            if waivers.lines.contains(lines.start()) {
                waivers.lines.extend(lines);
            }
        }
        waivers
    }

    /// Whether a declaration in these bytes is waived.
    pub fn covers(&self, reading: &Reading<'_>, span: Range<usize>) -> bool {
        if self.lines.is_empty() && self.switches.is_empty() {
            return false;
        }
        let lines = reading.lines.line(span.start)..=reading.lines.line(span.end.max(span.start));
        self.switches.partition_point(|switch| switch <= lines.start()) % 2 == 1
            || self.lines.range(lines).next().is_some()
    }
}
