//! Most events of a stream are the event before with a few values changed. Comparing is cheaper than parsing.

use std::ops::Range;

use serde_json::value::RawValue;
use smallvec::SmallVec;

use super::json::JsonStr;

/// The latest event, if all it did was add a piece to some `T`, with holes where the next may differ.
pub struct EventTemplate<T> {
    target: Option<T>,
    event: String,
    /// In order, each with whether it is the piece.
    holes: SmallVec<[(Range<usize>, bool); 4]>,
    /// The latest piece that had escapes.
    unescaped: String,
}

impl<T> Default for EventTemplate<T> {
    fn default() -> Self {
        Self { target: None, event: String::new(), holes: SmallVec::new(), unescaped: String::new() }
    }
}

impl<T: Copy> EventTemplate<T> {
    /// Keeps an event that added the JSON string `piece`, if any, to `target`.
    ///
    /// `noise` are values that change from event to event and mean nothing. All are borrowed from `event`.
    pub fn record(&mut self, event: &str, target: T, piece: Option<&str>, noise: &[Option<&RawValue>]) {
        let Some(event) = unclosed(event) else { return };
        if piece.is_some_and(|piece| !piece.starts_with('"')) {
            return;
        }
        let hole = |value: &str| {
            let start = value.as_ptr().addr() - event.as_ptr().addr();
            start..start + value.len()
        };
        self.holes.clear();
        self.holes.extend(piece.map(|piece| (hole(piece), true)));
        let noise = noise.iter().flatten().map(|raw| raw.get()).filter(|value| may_vary(value));
        self.holes.extend(noise.map(|value| (hole(value), false)));
        self.holes.sort_unstable_by_key(|(hole, _)| hole.start);
        event.clone_into(&mut self.event);
        self.target = Some(target);
    }

    /// The target and this event's piece, if it differs only in the holes. Otherwise the template is dropped.
    pub fn read<'a>(&'a mut self, event: &'a str) -> Option<(T, &'a str)> {
        let target = self.target.take()?;
        let (mut rest, mut at, mut piece) = (unclosed(event)?, 0, Some(""));
        for (hole, is_piece) in &self.holes {
            rest = rest.strip_prefix(&self.event[at..hole.start])?;
            if *is_piece {
                (piece, rest) = string(rest, &mut self.unescaped)?;
            } else if rest.starts_with('"') {
                rest = string(rest, &mut String::new())?.1;
            } else {
                rest = after_count(rest)?;
            }
            at = hole.end;
        }
        self.target = (rest == &self.event[at..]).then_some(target);
        Some((self.target?, piece.unwrap_or(&self.unescaped)))
    }
}

/// The event without its last brace, which Anthropic pads with spaces.
fn unclosed(event: &str) -> Option<&str> {
    Some(event.strip_suffix('}')?.trim_end_matches(' '))
}

fn may_vary(value: &str) -> bool {
    value.starts_with('"') || after_count(value) == Some("")
}

/// What follows the whole number that `json` starts with.
fn after_count(json: &str) -> Option<&str> {
    let digits = json.bytes().take_while(u8::is_ascii_digit).count();
    (digits == 1 || digits > 1 && !json.starts_with('0')).then(|| &json[digits..])
}

/// The string that `json` starts with, and what follows. One with escapes is `None`, and is in `unescaped`.
#[inline]
fn string<'a>(json: &'a str, unescaped: &mut String) -> Option<(Option<&'a str>, &'a str)> {
    let split = |text: &'a str| {
        text.bytes().position(|byte| matches!(byte, b'"' | b'\\' | ..b' ')).map(|end| text.split_at(end))
    };
    let (mut plain, mut rest) = split(json.strip_prefix('"')?)?;
    if let Some(rest) = rest.strip_prefix('"') {
        return Some((Some(plain), rest));
    }
    unescaped.clear();
    // Nearly every piece of a call's arguments has quotes, and few have any other escape.
    while let Some(after) = rest.strip_prefix("\\\"") {
        unescaped.push_str(plain);
        unescaped.push('"');
        (plain, rest) = split(after)?;
    }
    if let Some(rest) = rest.strip_prefix('"') {
        unescaped.push_str(plain);
        return Some((None, rest));
    }
    let mut values = serde_json::Deserializer::from_str(json).into_iter::<JsonStr<'_>>();
    (*values.next()?.ok()?).clone_into(unescaped);
    Some((None, &json[values.byte_offset()..]))
}
