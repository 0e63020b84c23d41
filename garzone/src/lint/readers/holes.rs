//! CSS with expressions of another language in it, such as `${gap}` or `{{ color }}`.

use std::ops::Range;

use super::reading::COMPUTED;
use crate::css::functions::{BLENDS, GRADIENTS, MATH};
use crate::css::value::{Kind, Part, Parts, Value};
use crate::tree::Text;

/// An expression within CSS.
#[derive(Clone)]
pub struct Hole {
    /// Its bytes, with its marks.
    pub span: Range<usize>,
    /// What it gives, as CSS, if that is known: a token's reference, or the colour of a local constant.
    pub css: Option<Text>,
}

/// The holes that overlap `span`.
pub fn within<'h>(holes: &'h [Hole], span: &Range<usize>) -> &'h [Hole] {
    let rest = &holes[holes.partition_point(|hole| hole.span.end <= span.start)..];
    &rest[..rest.partition_point(|hole| hole.span.start < span.end)]
}

/// The holes that lie wholly in `span`.
#[cfg(feature = "lint-code")]
pub fn inside<'h>(holes: &'h [Hole], span: &Range<usize>) -> &'h [Hole] {
    let rest = &holes[holes.partition_point(|hole| hole.span.start < span.start)..];
    &rest[..rest.partition_point(|hole| hole.span.end <= span.end)]
}

/// The `span` of `text`, with a word of the same length in the place of each hole.
#[cfg(feature = "lint-code")]
pub fn masked_value(text: &str, span: Range<usize>, holes: &[Hole]) -> String {
    let mut masked = text[span.clone()].to_owned();
    for Hole { span: hole, .. } in holes {
        masked.replace_range(hole.start - span.start..hole.end - span.start, &"_".repeat(hole.len()));
    }
    masked
}

/// The `span` of `text` as CSS of the same length. A hole is a word, or white space if it stands for whole
/// statements.
pub fn masked(text: &str, span: Range<usize>, holes: &[Hole]) -> String {
    let (mut css, mut copied) = (String::with_capacity(span.len()), span.start);
    let mut starts_statement = true;
    for (at, Hole { span: hole, .. }) in holes.iter().enumerate() {
        let before = &text[copied..hole.start];
        if !before.trim().is_empty() {
            starts_statement = before.trim_end().ends_with([';', '{', '}']) || follows_comment(before);
        }
        let next = holes.get(at + 1).map(|next| next.span.start);
        let after = text[hole.end..next.unwrap_or(span.end)].trim_start_matches([' ', '\t']);
        let is_tag = text[hole.clone()].starts_with("{%");
        let is_statement = starts_statement
            && (is_tag || after.is_empty() || after.starts_with(['\n', '\r', ';', '}', '/']));
        css.push_str(before);
        css.extend(std::iter::repeat_n(if is_statement { ' ' } else { '_' }, hole.len()));
        (copied, starts_statement) = (hole.end, is_statement);
    }
    css + &text[copied..span.end]
}

/// Whether `before` ends in a comment that has a line to itself, and then starts a new line.
fn follows_comment(before: &str) -> bool {
    let code = before.trim_end();
    let line = code.rsplit(['\n', '\r']).next().unwrap_or_default().trim_start();
    before[code.len()..].contains(['\n', '\r']) && (line.starts_with("//") || line.ends_with("*/"))
}

/// The CSS for each part of a [`masked`] value that has a hole. The value starts at `start` in the file.
pub fn replacements(value: &str, start: usize, holes: &[Hole]) -> Vec<(Range<usize>, Text)> {
    let mut found = Vec::new();
    replace(Value::parse(value).parts(), start, holes, &mut found);
    found
}

fn replace(parts: Parts<'_>, start: usize, holes: &[Hole], found: &mut Vec<(Range<usize>, Text)>) {
    let is_separator = |part: &Part<'_>| part.is_delim(',') || part.is_delim('/');
    let mut parts = parts.peekable();
    while let Some(first) = parts.next() {
        if is_separator(&first) {
            continue;
        }
        // What touches a hole, as the `%` in `${width}%` does, is computed with it.
        let mut end = first.span().end;
        while let Some(next) = parts.next_if(|next| next.span().start == end && !is_separator(next)) {
            end = next.span().end;
        }
        let span = start + first.span().start..start + end;
        match within(holes, &span) {
            [] => {}
            [Hole { span: whole, css: Some(css) }] if *whole == span => found.push((span, css.clone())),
            _ if end == first.span().end && has_separate_arguments(first, start, holes) => {
                replace(first.inside, start, holes, found);
            }
            _ => found.push((span, COMPUTED.into())),
        }
    }
}

/// Whether the function's other arguments can be judged when one is computed.
fn has_separate_arguments(part: Part<'_>, start: usize, holes: &[Hole]) -> bool {
    match part.kind {
        Kind::Var(_) => {
            let fallback = part.inside.first().map_or(part.span().end, |first| first.span().start);
            within(holes, &(start + part.span().start..start + fallback)).is_empty()
        }
        _ => [GRADIENTS, BLENDS, MATH, &["drop-shadow"]].iter().any(|names| part.is_function(names)),
    }
}
