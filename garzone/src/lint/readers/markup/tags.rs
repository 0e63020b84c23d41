//! The start tags and comments of markup, with their places.

use std::ops::Range;

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer};

use super::super::holes::{Hole, masked_value};
use super::super::reading::Reading;
use super::expressions::{Flavor, MissingEnds, RAW_ELEMENTS, Stretch, end_tag, stretch};
use crate::error::Result;

/// The elements whose content is shown as text. The second is a block of Vue's documentation tools.
const TEXT_ELEMENTS: [&str; 2] = ["textarea", "docs"];

#[derive(Default)]
pub struct Tag {
    pub span: Range<usize>,
    pub name: Range<usize>,
    pub attributes: Vec<Attribute>,
    /// Of a script or a style.
    pub content: Option<Range<usize>>,
    is_self_closing: bool,
}

pub struct Attribute {
    pub name: Range<usize>,
    /// Without its quotes.
    pub value: Range<usize>,
}

enum Event {
    Tag(Tag),
    Comment(Range<usize>),
    Unclosed(usize, &'static str),
}

/// Visits each start tag from `start` on, with the expressions around it, and hands comments to `reading`.
pub fn each<'t>(
    reading: &mut Reading<'t>,
    mut start: usize,
    flavor: Flavor,
    mut visit: impl FnMut(&mut Reading<'t>, &Tag, &[Hole]) -> Result<()>,
) -> Result<()> {
    let (text, mut missing) = (reading.text, MissingEnds::default());
    let mut text_end = 0;
    while start < text.len() {
        let Stretch { span, expressions } = stretch(text, start, flavor, &mut missing)
            .map_err(|at| reading.error(at, "an expression is never closed"))?;
        for one in &expressions {
            if let Some(inside) =
                text[one.clone()].strip_prefix("{/*").and_then(|rest| rest.strip_suffix("*/}"))
            {
                reading.comment(one.start + 3..one.start + 3 + inside.len());
            }
        }
        let holes: Vec<_> = expressions.into_iter().map(|span| Hole { span, css: None }).collect();
        let mut masked = masked_value(text, span.clone(), &holes);
        // In `<p {% if a %}class="b"{% endif %}>`, the tag is no part of the attribute's name.
        for Hole { span: tag, .. } in holes.iter().filter(|hole| text[hole.span.clone()].starts_with("{%")) {
            if !text[..tag.start].ends_with('=') {
                masked.replace_range(tag.start - span.start..tag.end - span.start, &" ".repeat(tag.len()));
            }
        }
        start = span.end;
        for event in events(&masked, span.start) {
            let mut tag = match event {
                Event::Tag(tag) if tag.span.start < text_end => continue,
                Event::Tag(tag) => tag,
                Event::Comment(comment) => {
                    reading.comment(comment);
                    continue;
                }
                Event::Unclosed(at, what) if span.end == text.len() => {
                    return Err(reading.error(at, format_args!("{what} is never closed")));
                }
                Event::Unclosed(..) => continue,
            };
            // In a component, `<Script>` is another component.
            let name = &text[tag.name.clone()];
            let is_named =
                |raw: &&str| *raw == name || flavor == Flavor::Html && raw.eq_ignore_ascii_case(name);
            if let Some(name) = RAW_ELEMENTS.into_iter().find(is_named).filter(|_| !tag.is_self_closing) {
                let unclosed = || reading.error(tag.span.start, format_args!("<{name}> is never closed"));
                start = end_tag(text, tag.span.end, name).ok_or_else(unclosed)?;
                tag.content = Some(tag.span.end..start);
            }
            if let Some(name) = TEXT_ELEMENTS.into_iter().find(is_named).filter(|_| !tag.is_self_closing) {
                text_end = end_tag(text, tag.span.end, name).unwrap_or(text_end);
            }
            visit(reading, &tag, &holes)?;
            if tag.content.is_some() {
                break;
            }
        }
    }
    Ok(())
}

/// `html` stands for the file's bytes from `start`.
fn events(html: &str, start: usize) -> impl Iterator<Item = Event> {
    let mut tag: Option<Tag> = None;
    let end_of_name = move |from: usize| {
        let rest = html.as_bytes().iter().skip(from + 1);
        from + 1 + rest.take_while(|byte| !byte.is_ascii_whitespace() && !b"=/>".contains(byte)).count()
    };
    let emitter = CallbackEmitter::new(move |event: CallbackEvent<'_>, span: Span<usize>| {
        match event {
            CallbackEvent::OpenStartTag { .. } => {
                let name = start + span.start + 1..start + end_of_name(span.start + 1);
                tag = Some(Tag { span: start + span.start..name.end, name, ..Tag::default() });
            }
            CallbackEvent::AttributeName { .. } => {
                let end = end_of_name(span.start);
                let value = value_after(html, end);
                let (name, value) = (start + span.start..start + end, start + value.start..start + value.end);
                tag.as_mut()?.attributes.push(Attribute { name, value });
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                let tag = tag.take()?;
                let span = tag.span.start..start + span.end;
                return Some(Event::Tag(Tag { span, is_self_closing: self_closing, ..tag }));
            }
            CallbackEvent::Comment { .. } => {
                let inside = html.get(span.start..span.end)?.strip_prefix("<!--")?.strip_suffix("-->")?;
                return Some(Event::Comment(start + span.start + 4..start + span.start + 4 + inside.len()));
            }
            CallbackEvent::Error(html5gum::Error::EofInTag) => {
                return Some(Event::Unclosed(
                    tag.as_ref().map_or(start + html.len(), |tag| tag.span.start),
                    "a tag",
                ));
            }
            _ => {}
        }
        None
    });
    Tokenizer::new_with_emitter(html, emitter).flatten()
}

/// The bytes of an attribute's value as they are written. The parser gives it decoded.
fn value_after(html: &str, name_end: usize) -> Range<usize> {
    let Some(rest) = html[name_end..].trim_ascii_start().strip_prefix('=').map(str::trim_ascii_start) else {
        return name_end..name_end;
    };
    let start = html.len() - rest.len();
    match rest.chars().next() {
        Some(quote @ ('"' | '\'')) => start + 1..start + 1 + rest[1..].find(quote).unwrap_or_default(),
        _ => {
            let length =
                rest.find(|next: char| next.is_ascii_whitespace() || next == '>').unwrap_or_default();
            start..start + rest[..length].trim_end_matches('/').len()
        }
    }
}
