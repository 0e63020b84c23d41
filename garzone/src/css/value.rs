//! A CSS value as a flat tree of parts, each with its place in the text.

use std::ops::Range;

use cssparser::{CowRcStr, ParseError, Parser, Token};
use smallvec::SmallVec;

/// Numbers past this are no design values, and would overflow when folded or rounded.
const LARGEST_NUMBER: f64 = 1e12;

/// What a part is. Names have their escapes decoded.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Kind<'i> {
    /// An identifier, a dotted path or a `$name`.
    Word(CowRcStr<'i>),
    /// `{a.b}`.
    Braced,
    /// `var(--name)`, with the dashes. What is inside it is its fallback.
    Var(CowRcStr<'i>),
    /// A function, or with no name a pair of parentheses.
    Function(CowRcStr<'i>),
    Hash(CowRcStr<'i>),
    Number(f64),
    Percent(f64),
    Dimension(f64, &'i str),
    Url,
    String,
    /// One of `, : ; ! + - * /`.
    Delim(char),
    /// Anything else, and whatever is left open.
    Junk,
}

#[derive(Clone, Debug, PartialEq)]
struct Entry<'i> {
    kind: Kind<'i>,
    span: Range<usize>,
    /// How many of the following entries are inside this one.
    inside: usize,
}

/// A parsed value. Parsing never fails: what makes no sense is [`Kind::Junk`].
#[derive(Debug)]
pub(crate) struct Value<'i> {
    text: &'i str,
    entries: SmallVec<[Entry<'i>; 4]>,
}

impl<'i> Value<'i> {
    #[inline]
    pub fn parse(text: &'i str) -> Self {
        let mut value = Self { text, entries: SmallVec::new() };
        match lone_part(text) {
            Some(kind) => value.entries.push(Entry { kind, span: 0..text.len(), inside: 0 }),
            None => value.read(&mut Parser::new(text)),
        }
        value
    }

    /// Its top-level parts.
    pub fn parts(&self) -> Parts<'_> {
        Parts { text: self.text, entries: &self.entries }
    }

    fn read(&mut self, parser: &mut Parser<'i>) {
        loop {
            parser.skip_whitespace();
            let start = parser.position().byte_index();
            let Ok(token) = parser.next_including_whitespace_and_comments().cloned() else { return };
            let at = self.entries.len();
            self.entries.push(Entry { kind: Kind::Junk, span: start..start, inside: 0 });
            let kind = self.read_part(token, start, parser);
            let inside = self.entries.len() - at - 1;
            self.entries[at] = Entry { kind, span: start..parser.position().byte_index(), inside };
        }
    }

    fn read_part(&mut self, token: Token<'i>, start: usize, parser: &mut Parser<'i>) -> Kind<'i> {
        let written = &self.text[start..parser.position().byte_index()];
        match token {
            Token::Ident(name) => Kind::Word(self.rest_of_path(start, parser).unwrap_or(name)),
            Token::Delim('$') => self.rest_of_path(start, parser).map_or(Kind::Junk, Kind::Word),
            Token::Hash(digits) | Token::IDHash(digits) => Kind::Hash(digits),
            // cssparser's own numbers are only `f32`.
            Token::Number { .. } => number(written).map_or(Kind::Junk, Kind::Number),
            Token::Percentage { .. } => {
                number(&written[..written.len() - 1]).map_or(Kind::Junk, Kind::Percent)
            }
            Token::Dimension { unit, .. } => written
                .strip_suffix(&*unit)
                .and_then(|digits| Some(Kind::Dimension(number(digits)?, &written[digits.len()..])))
                .unwrap_or(Kind::Junk),
            Token::UnquotedUrl(_) if is_closed(written, ')') => Kind::Url,
            Token::QuotedString(_) if is_closed(&written[1..], char::from(written.as_bytes()[0])) => {
                Kind::String
            }
            Token::Comma => Kind::Delim(','),
            Token::Colon => Kind::Delim(':'),
            Token::Semicolon => Kind::Delim(';'),
            Token::Delim(sign @ ('!' | '+' | '-' | '*' | '/')) => Kind::Delim(sign),
            Token::Function(name) if name.eq_ignore_ascii_case("var") => {
                block(parser, |parser| self.read_var(parser))
            }
            Token::Function(name) => self.read_function(name, parser),
            Token::ParenthesisBlock => self.read_function("".into(), parser),
            Token::CurlyBracketBlock => block(parser, |parser| skip(parser, Kind::Braced)),
            Token::SquareBracketBlock => block(parser, |parser| skip(parser, Kind::Junk)),
            _ => Kind::Junk,
        }
    }

    fn read_function(&mut self, name: CowRcStr<'i>, parser: &mut Parser<'i>) -> Kind<'i> {
        block(parser, |parser| {
            self.read(parser);
            Kind::Function(name)
        })
    }

    fn read_var(&mut self, parser: &mut Parser<'i>) -> Kind<'i> {
        parser.skip_whitespace();
        let start = parser.position().byte_index();
        let Ok(name) = parser.expect_ident_cloned() else { return skip(parser, Kind::Junk) };
        let name = self.rest_of_path(start, parser).unwrap_or(name);
        if !name.starts_with("--") || !matches!(parser.next(), Ok(Token::Comma) | Err(_)) {
            return skip(parser, Kind::Junk);
        }
        self.read(parser);
        Kind::Var(name)
    }

    /// The whole of a path such as `radius.2xl`, which CSS reads as several tokens, if one goes on here.
    fn rest_of_path(&self, start: usize, parser: &mut Parser<'i>) -> Option<CowRcStr<'i>> {
        let here = parser.position().byte_index();
        let rest = &self.text[here..];
        let length =
            rest.bytes().take_while(|&byte| is_name_byte(byte) || matches!(byte, b'.' | b'$')).count();
        if length == 0 || rest[length..].starts_with(['(', '\\', '%', '+', '>', '=', '\0']) {
            return None;
        }
        while parser.position().byte_index() < here + length {
            parser.next_including_whitespace_and_comments().ok()?;
        }
        Some(self.text[start..here + length].into())
    }
}

/// Reads the block that the parser has just entered. It is junk if it is never closed or lies too deep.
fn block<'i>(parser: &mut Parser<'i>, read: impl FnOnce(&mut Parser<'i>) -> Kind<'i>) -> Kind<'i> {
    match parser.parse_nested_block(|parser| Ok::<_, ParseError<()>>((read(parser), parser.position()))) {
        Ok((kind, end)) if end < parser.position() => kind,
        _ => Kind::Junk,
    }
}

fn skip<'i>(parser: &mut Parser<'i>, kind: Kind<'i>) -> Kind<'i> {
    while parser.next().is_ok() {}
    kind
}

fn number(digits: &str) -> Option<f64> {
    digits.parse().ok().filter(|number: &f64| number.abs() <= LARGEST_NUMBER)
}

fn is_closed(written: &str, closer: char) -> bool {
    written.strip_suffix(closer).is_some_and(|rest| (rest.len() - rest.trim_end_matches('\\').len()) % 2 == 0)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | 0x80..)
}

/// Most values are one plain word, reference, hex colour or count of px, which needs no tokenizer.
#[inline]
fn lone_part(text: &str) -> Option<Kind<'_>> {
    let is_name = |name: &str| name.bytes().all(is_name_byte);
    match text.as_bytes() {
        [b'v', b'a', b'r', b'(', b'-', b'-', .., b')'] => {
            let name = &text[4..text.len() - 1];
            is_name(name).then(|| Kind::Var(name.into()))
        }
        [b'a'..=b'z', ..] => is_name(text).then(|| Kind::Word(text.into())),
        [b'#', _, ..] => is_name(&text[1..]).then(|| Kind::Hash(text[1..].into())),
        [digits @ .., b'p', b'x']
            if (1..8).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit) =>
        {
            let px = digits.iter().fold(0, |px, digit| px * 10 + u32::from(digit - b'0'));
            Some(Kind::Dimension(px.into(), "px"))
        }
        _ => None,
    }
}

/// One part of a value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Part<'a> {
    pub kind: &'a Kind<'a>,
    /// The arguments of a function, or the fallback of a `var()`.
    pub inside: Parts<'a>,
    span: &'a Range<usize>,
}

impl<'a> Part<'a> {
    pub fn span(self) -> Range<usize> {
        self.span.clone()
    }

    /// As it is written.
    pub fn text(self) -> &'a str {
        &self.inside.text[self.span()]
    }

    /// Whether white space or a comment comes right before it.
    pub fn is_spaced(self) -> bool {
        let before = &self.inside.text[..self.span.start];
        before.ends_with(|c: char| c.is_ascii_whitespace()) || before.ends_with("*/")
    }

    /// The spelling to look up, if this could be a reference: `--id`, `{a.b}` or a word.
    pub fn reference(self) -> Option<&'a str> {
        match self.kind {
            Kind::Var(name) | Kind::Word(name) => Some(name),
            Kind::Braced => Some(self.text()),
            _ => None,
        }
    }

    /// The px of a length in `px` or `rem`.
    pub fn px(self, rem: f64) -> Option<f64> {
        match *self.kind {
            Kind::Dimension(number, unit) if unit.eq_ignore_ascii_case("px") => Some(number),
            Kind::Dimension(number, unit) if unit.eq_ignore_ascii_case("rem") => Some(number * rem),
            _ => None,
        }
    }

    pub fn is_delim(self, delim: char) -> bool {
        matches!(*self.kind, Kind::Delim(held) if held == delim)
    }

    /// Whether it is one of these words, in any letter case.
    pub fn is_word(self, words: &[&str]) -> bool {
        matches!(self.kind, Kind::Word(word) if is_among(word, words))
    }

    /// Whether it is one of these functions, in any letter case.
    pub fn is_function(self, names: &[&str]) -> bool {
        matches!(self.kind, Kind::Function(name) if is_among(name, names))
    }
}

/// Whether `word` is in `words`, in any letter case.
pub(crate) fn is_among(word: &str, words: &[&str]) -> bool {
    words.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// A run of sibling parts.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parts<'a> {
    text: &'a str,
    entries: &'a [Entry<'a>],
}

impl<'a> Parts<'a> {
    pub fn is_empty(self) -> bool {
        self.entries.is_empty()
    }

    pub fn first(mut self) -> Option<Part<'a>> {
        self.next()
    }

    /// The one part, if there is just one.
    pub fn only(mut self) -> Option<Part<'a>> {
        self.next().filter(|_| self.is_empty())
    }

    /// From the start of the first part to the end of the last.
    pub fn span(self) -> Range<usize> {
        self.first().zip(self.last()).map_or(0..0, |(first, last)| first.span.start..last.span.end)
    }

    /// The parts before the first `delim`, and those after it if there is one.
    pub fn split_once(self, delim: char) -> (Self, Option<Self>) {
        let mut rest = self;
        loop {
            let before = self.entries.len() - rest.entries.len();
            match rest.next() {
                None => return (self, None),
                Some(part) if part.is_delim(delim) => {
                    return (Self { entries: &self.entries[..before], ..self }, Some(rest));
                }
                Some(_) => {}
            }
        }
    }

    /// The runs between each `delim`.
    pub fn split(self, delim: char) -> impl Iterator<Item = Self> {
        let mut rest = Some(self);
        std::iter::from_fn(move || {
            let (run, after) = rest?.split_once(delim);
            rest = after;
            Some(run)
        })
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Part<'a>;

    #[inline]
    fn next(&mut self) -> Option<Part<'a>> {
        let (entry, rest) = self.entries.split_first()?;
        let (inside, rest) = rest.split_at(entry.inside);
        self.entries = rest;
        Some(Part { kind: &entry.kind, span: &entry.span, inside: Self { entries: inside, ..*self } })
    }
}

/// A value's top-level parts, as white space divides them. Functions stay whole.
///
/// ```
/// assert_eq!(garzone::css::split_values("0 calc(50% - 8px) auto"), ["0", "calc(50% - 8px)", "auto"]);
/// ```
pub fn split_values(text: &str) -> Vec<&str> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    for part in Value::parse(text).parts() {
        match spans.last_mut() {
            Some(last) if last.end == part.span.start => last.end = part.span.end,
            _ => spans.push(part.span()),
        }
    }
    spans.into_iter().map(|span| &text[span]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shortcut_agrees_with_the_tokenizer() {
        let pieces = ["var(--", "a", "url", "-", "_", "é", "0", "17", "px", ")", "#", "f", "e", ".", " "];
        let mut random = fastrand::Rng::with_seed(1);
        let mut shortcuts = 0;
        for _ in 0..20_000 {
            let text: String =
                (0..random.usize(1..5)).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let mut slow = Value { text: &text, entries: SmallVec::new() };
            slow.read(&mut Parser::new(&text));
            assert_eq!(Value::parse(&text).entries, slow.entries, "{text}");
            shortcuts += usize::from(lone_part(&text).is_some());
        }
        assert!(shortcuts > 1000);
    }

    #[test]
    fn values_split_at_top_level_white_space() {
        assert_eq!(split_values(" 1px/**/solid  rgb(0 0 0) "), ["1px", "solid", "rgb(0 0 0)"]);
        assert_eq!(
            split_values("{space.1 a} space.50 'a b' 4px/2px"),
            ["{space.1 a}", "space.50", "'a b'", "4px/2px"]
        );
        assert!(split_values(" ").is_empty());
    }
}
