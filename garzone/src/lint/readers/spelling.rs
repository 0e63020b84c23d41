//! How a finding and its fix are put in the language of their file.

use std::ops::Range;

use crate::guard::stored::bind_with;
use crate::guard::{Reason, push_short};
use crate::tokens::{Catalog, Token};
use crate::tree::Text;

/// A part of a value that is written otherwise than in CSS, such as `$brand` or `${gap}`.
#[derive(Clone)]
pub struct Replaced {
    /// Its bytes in [`Written::text`].
    pub written: Range<usize>,
    /// Its bytes in [`Written::value`].
    pub value: Range<usize>,
}

/// A declaration, as CSS and as its file has it.
#[derive(Clone, Copy)]
pub struct Written<'a> {
    pub name: &'a str,
    #[cfg_attr(not(feature = "lint-code"), allow(dead_code))]
    pub value: &'a str,
    /// What the file has in the declaration's span.
    pub text: &'a str,
    pub replaced: &'a [Replaced],
    pub catalog: &'a Catalog,
}

/// What the guard has against a value.
pub struct Complaint<'a> {
    pub reason: Reason,
    /// The bytes of [`Written::value`] that are at fault.
    pub part: Range<usize>,
    /// The guard's sentence, which speaks of CSS.
    pub message: &'a str,
}

/// The bytes of [`Written::value`] that are a raw value, and the one token that has it.
pub type Match<'a> = (Range<usize>, &'a Token);

/// How a fix's reference to a token gets its value.
#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    /// Through the token's custom property, so the run must show that to be defined, and never redefined.
    Property,
    /// From the token's own definition, when the project is built.
    #[cfg_attr(not(feature = "lint-code"), allow(dead_code))]
    Direct,
    /// Nothing shows that the reference works here.
    Unknown,
    /// It has the value, but the way that it is written may change something else.
    #[cfg(feature = "lint-code")]
    SideEffect,
}

/// The defaults suit a text that is CSS but for its [`Replaced`] parts.
pub trait Spelling {
    /// The tokens to judge by, if there are more than the project's, as Tailwind's theme has.
    fn catalog(&self) -> Option<&Catalog> {
        None
    }

    /// A finding's `key` and `value`, by which a baseline knows it too.
    fn subject(&self, written: Written<'_>) -> (Text, Text) {
        (written.name.into(), written.text.into())
    }

    /// A finding's message, unless the guard's will do.
    fn message(&self, written: Written<'_>, complaint: &Complaint<'_>) -> Option<String> {
        written.message_on_replaced(complaint)
    }

    /// How a token is offered, if it can be used here.
    fn candidate(&self, _written: Written<'_>, token: &Token) -> Option<String> {
        Some(offered(token))
    }

    /// What replaces [`Written::text`] to bind these matches, of which there is at least one. `None` gives no fix.
    fn fix(&self, written: Written<'_>, matches: &[Match<'_>]) -> Option<Text> {
        written.bind(matches, |token| token.language.is_none().then(|| token.reference()))
    }

    fn access(&self, _written: Written<'_>, _token: &Token) -> Access {
        Access::Property
    }

    /// Whether a browser gets the declarations as they stand, so that one may be the fallback of another.
    fn has_fallbacks(&self) -> bool {
        true
    }
}

pub struct Css;

impl Spelling for Css {}

impl Written<'_> {
    /// The replaced part that these bytes of `value` overlap.
    pub fn replaced_at(&self, part: &Range<usize>) -> Option<&Replaced> {
        let next = self.replaced.partition_point(|one| one.value.end <= part.start);
        self.replaced.get(next).filter(|one| one.value.start < part.end)
    }

    /// Where an offset of `value` that lies in no replaced part is in `text`.
    fn offset_in_text(&self, at: usize) -> usize {
        let before = &self.replaced[..self.replaced.partition_point(|one| one.value.end <= at)];
        before.last().map_or(at, |last| last.written.end + at - last.value.end)
    }

    /// `text` with what `refer` gives in the place of each match. One for which it gives nothing stays raw.
    pub fn bind(&self, matches: &[Match<'_>], refer: impl Fn(&Token) -> Option<String>) -> Option<Text> {
        let references = matches.iter().filter_map(|(part, token)| {
            let start = self.offset_in_text(part.start);
            Some((start..start + part.len(), refer(token)?))
        });
        bind_with(self.text, references)
    }

    /// The guard's message with the file's own words, if it is about a replaced part.
    pub fn message_on_replaced(&self, complaint: &Complaint<'_>) -> Option<String> {
        let (part, replaced) = (&complaint.part, self.replaced_at(&complaint.part)?);
        let is_inside = replaced.value.start <= part.start && part.end <= replaced.value.end;
        let subject = match is_inside {
            true => &self.text[replaced.written.clone()],
            false => self.text.get(self.offset_in_text(part.start)..self.offset_in_text(part.end))?,
        };
        let (css, rest) = complaint.message.split_once(" is ")?;
        Some(match complaint.reason {
            Reason::RawColour if is_inside => held_color(subject, css),
            _ => format!("{} is {rest}", short(subject)),
        })
    }
}

/// A custom property is offered by its id, and any other variable as its language writes it.
pub fn offered(token: &Token) -> String {
    if token.language.is_none() { token.id.clone() } else { token.in_code() }
}

/// The variable of Sass or Less that a token is, or whose map holds it.
pub fn variable_of(token: &Token) -> Option<&str> {
    let name = &token.name[token.language.and(token.name.find(['$', '@']))?..];
    name.split(',').next()
}

/// The message on a raw colour behind a variable.
pub fn held_color(variable: &str, color: &str) -> String {
    format!("{} holds the raw colour {}, not a design token.", short(variable), short(color))
}

/// The start of a text, on one line.
pub fn short(text: &str) -> String {
    const MOST_WORDS: usize = 100;
    let mut out = String::new();
    push_short(&mut out, &text.split_whitespace().take(MOST_WORDS).collect::<Vec<_>>().join(" "));
    out
}

/// How a [`Written::value`] refers to a token.
#[cfg(feature = "lint-code")]
pub fn css_reference(token: &Token) -> Text {
    ["var(--", &token.id, ")"].into_iter().collect()
}
