//! The names of custom properties in a text of any language.

use std::cell::LazyCell;

use crate::tree::Text;

/// What a source spells out of a property's name. The rest is filled in when it runs.
#[derive(Clone, Copy)]
pub(super) enum Name<'s> {
    Whole(&'s str),
    Start(&'s str),
    End(&'s str),
}

impl<'s> Name<'s> {
    pub fn whole(self) -> Option<&'s str> {
        if let Self::Whole(name) = self { Some(name) } else { None }
    }
}

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// Each `--name` that a source does not merely read, as in `setProperty("--name", …)` or `style="--name: …"`.
pub(super) fn named_outside_var(source: &str) -> impl Iterator<Item = Name<'_>> {
    let sets_properties = LazyCell::new(|| source.contains("setProperty("));
    memchr::memmem::find_iter(source.as_bytes(), "--").filter_map(move |at| {
        let (before, rest) = source.split_at(at);
        if before.ends_with(is_in_name) {
            return None;
        }
        let call = before.strip_suffix(QUOTES).unwrap_or(before).trim_end();
        if call.ends_with("var(") || call.ends_with("getPropertyValue(") {
            return None;
        }
        let (start, after) = split_name(rest);
        let mut after = &after[..after.floor_char_boundary(200)];
        let mut end = None;
        while let Some(rest) = skip_placeholder(after) {
            let (letters, rest) = split_name(rest);
            (end, after) = (Some(letters), rest);
        }
        let is_key = after.trim_start_matches(['"', '\'', '`', ']']).starts_with(':');
        match (start, end) {
            ("--", None) => None,
            // A prefix that is kept in a variable.
            (_, None) if start.ends_with('-') && after.starts_with(QUOTES) => Some(Name::Start(start)),
            (_, None) => Some(Name::Whole(start)),
            // A bare `--` before a placeholder may also be a modifier of a class, or a command's option.
            ("--", _) if before.ends_with('}') => None,
            ("--", Some("")) => {
                (is_key || before.ends_with(QUOTES) && *sets_properties).then_some(Name::Start(start))
            }
            ("--", Some(end)) => Some(Name::End(end)),
            _ => Some(Name::Start(start)),
        }
    })
}

/// The properties that Astro's `define:vars={{ ink, "gap-x": gap }}` may set.
pub(super) fn defined_by_astro(source: &str) -> impl Iterator<Item = Text> {
    let objects = source.split("define:vars").skip(1).filter_map(|rest| rest.split("}}").next());
    let words = objects.flat_map(|object| object.split(|letter| !is_in_name(letter)));
    words.filter(|word| !word.is_empty()).map(|word| ["--", word].into_iter().collect())
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || matches!(letter, '-' | '_')
}

pub(super) fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|letter| !is_in_name(letter)).unwrap_or(text.len()))
}

/// What follows the placeholder that `text` starts with, or the `" + value + "` that stands for one.
fn skip_placeholder(text: &str) -> Option<&str> {
    const MARKS: [(&str, &str); 8] = [
        ("{{", "}}"),
        ("{", "}"),
        ("${", "}"),
        ("#{", "}"),
        ("@{", "}"),
        ("@(", ")"),
        ("<%", "%>"),
        ("<?", "?>"),
    ];
    if let Some(joined) = text.strip_prefix(QUOTES).and_then(|rest| rest.trim_start().strip_prefix('+')) {
        let next = joined.split([',', ';', '\n']).next().and_then(|joined| joined.find('+'));
        return Some(
            next.and_then(|at| joined[at + 1..].trim_start().strip_prefix(QUOTES)).unwrap_or_default(),
        );
    }
    let (_, close) = MARKS.iter().find(|(open, _)| text.starts_with(open))?;
    Some(text.split_once(close).map_or("", |(_, rest)| rest))
}
