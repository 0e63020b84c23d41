//! The state of the guard's pass over one value, and the steps that every rule shares.
//!
//! `inspect` parses the value into parts, such as words, numbers and functions, and starts a `Walk` over them. The
//! prop's rule picks the methods that visit the parts: those for colours are in `paint`, and those for lengths in
//! `length`.
//!
//! A visit either appends the part's stored form to `out`, such as `var(--ink)` for the name `ink`, or adds a
//! `Fault` with the bytes to blame. The walk goes on after a fault, so one pass finds them all. If there is none,
//! `out` is the value to store.
//!
//! The same walk serves a model's writes and lint. `CheckMode` says which, and so decides what counts as a
//! reference to a token. With a `Recorder`, the walk also lists the value's pieces, each with its kind, so that a
//! caller can split a shorthand without parsing it again.

use std::fmt::Write;
use std::ops::Range;

use compact_str::ToCompactString;

use super::literal::{is_hex_color, is_named_color};
use super::pieces::{PieceKind, Recorder};
use super::rule::Scale;
use super::words;
use crate::css::functions::is_color_function;
use crate::css::tailwind::Call;
use crate::css::value::{Kind, Part, Parts, is_among};
use crate::tokens::{Catalog, Lengths, Token, TokenKind, Unguarded};
use crate::tree::Text;

/// Why a value is checked.
#[derive(Clone, Copy)]
pub(crate) enum CheckMode<'o, 'c> {
    /// It is about to be written, and is put in its stored form first.
    Write,
    /// A document holds it as it is.
    Document,
    /// A style sheet holds it, where a bare name is never a token. The function looks up custom properties that are
    /// not in the catalog.
    Sheet(&'o dyn Fn(&str) -> Found<'c>),
}

/// What a reference stands for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Found<'c> {
    Token(&'c Token),
    /// In a style sheet, a custom property that exists and may hold anything.
    Own,
    /// A custom property whose name resembles no token's, and that no file in the run sets.
    Foreign,
    Nothing,
}

/// What is wrong with a part of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ValueProblem<'c> {
    Syntax(&'static str),
    RawColor,
    Unknown,
    WrongRole(&'c Token),
    Primitive(&'c Token),
    WrongKind(&'c Token),
    /// With its px, if it has a fixed size.
    OffScale(Option<f64>),
    Negative(f64),
    RawLength(f64),
    TokenWrite,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Fault<'c> {
    pub problem: ValueProblem<'c>,
    /// The bytes of the value that are at fault.
    pub span: Range<usize>,
    /// Whether they are in the fallback of a `var()`.
    pub in_fallback: bool,
}

impl<'c> Fault<'c> {
    pub fn new(problem: ValueProblem<'c>, span: Range<usize>) -> Self {
        Self { problem, span, in_fallback: false }
    }

    pub fn is_syntax(&self) -> bool {
        matches!(self.problem, ValueProblem::Syntax(_))
    }
}

pub(super) struct Walk<'o, 'c> {
    pub catalog: &'c Catalog,
    pub mode: CheckMode<'o, 'c>,
    /// Whether the prop is held to tokens: its colours, or its lengths.
    pub needs_tokens: bool,
    /// Collects the value's pieces, if the caller wants them.
    pub recorder: Option<&'o mut Recorder>,
    pub out: Text,
    pub faults: Vec<Fault<'c>>,
}

impl<'c> Walk<'_, 'c> {
    /// Visits each part, and writes the white space between them.
    pub fn each<'a>(&mut self, parts: Parts<'a>, mut visit: impl FnMut(&mut Self, Part<'a>)) {
        let is_tight = |part: Part<'_>| matches!(part.kind, Kind::Delim(',' | '/' | '*'));
        let mut before = None;
        for part in parts {
            // `var(--a)var(--b)` needs no space, but what replaces it may.
            if before.is_some_and(|before| part.is_spaced() || !is_tight(before) && !is_tight(part))
                || before.is_some_and(|before| before.is_delim('/') && part.is_delim('*'))
            {
                self.out.push(' ');
            }
            self.piece(part, |walk| visit(walk, part));
            before = Some(part);
        }
    }

    /// Records what `visit` makes of a part as one piece.
    #[inline]
    pub fn piece(&mut self, part: Part<'_>, visit: impl FnOnce(&mut Self)) {
        if self.recorder.is_some() {
            self.open_piece(part);
        }
        visit(self);
        if self.recorder.is_some() {
            self.close_piece(part);
        }
    }

    // These two stay out of line, so that a check that wants no pieces pays only for the tests above.
    #[inline(never)]
    fn open_piece(&mut self, part: Part<'_>) {
        let Some(recorder) = &mut self.recorder else { return };
        recorder.open(PieceKind::of_literal(part, self.catalog.options().rem), self.out.len());
    }

    #[inline(never)]
    fn close_piece(&mut self, part: Part<'_>) {
        let Some(recorder) = &mut self.recorder else { return };
        let is_rewritten = matches!(self.mode, CheckMode::Write);
        recorder.close(|offset| if is_rewritten { &self.out[offset..] } else { part.text() });
    }

    /// Says what the piece that is being walked has turned out to be.
    #[inline]
    pub fn note(&mut self, kind: impl FnOnce() -> PieceKind) {
        if let Some(piece) = self.recorder.as_mut().and_then(|recorder| recorder.current()) {
            (piece.kind, piece.is_token) = (kind(), false);
        }
    }

    /// Writes a function around what `arguments` writes.
    pub fn call(&mut self, name: &str, arguments: impl FnOnce(&mut Self)) {
        self.out.push_str(name);
        self.out.push('(');
        arguments(self);
        self.out.push(')');
        self.note(|| PieceKind::Other);
    }

    /// Checks the fallback of a `var()`, which is not stored.
    pub fn fallback<'a>(&mut self, part: Part<'a>, visit: impl FnMut(&mut Self, Part<'a>)) {
        let has_fallback = matches!(part.kind, Kind::Var(_)) && !part.inside.is_empty();
        if has_fallback && !part.inside.only().is_some_and(|only| only.is_word(words::WIDE)) {
            let (written, found) = (self.out.len(), self.faults.len());
            self.each(part.inside, visit);
            self.out.truncate(written);
            // In a sheet, a token's fallback is never used and may be out of date, so only a raw colour in it is
            // reported.
            let is_unused = matches!((self.mode, part.kind),
                (CheckMode::Sheet(_), Kind::Var(name)) if self.catalog.property(name).is_some());
            let faults = self.faults.split_off(found).into_iter();
            let faults = faults.filter(|fault| !is_unused || fault.problem == ValueProblem::RawColor);
            self.faults.extend(faults.map(|fault| Fault { in_fallback: true, ..fault }));
        }
    }

    /// `env(name, fallback)` is a length that the device gives.
    pub fn env<'a>(&mut self, part: Part<'a>, visit: impl FnMut(&mut Self, Part<'a>)) {
        let (name, fallback) = part.inside.split_once(',');
        self.call("env", |walk| {
            match name.only().filter(|name| matches!(name.kind, Kind::Word(_))) {
                Some(name) => walk.copy(name),
                None => walk.syntax(part.span(), "env() needs a name"),
            }
            if let Some(fallback) = fallback {
                walk.out.push_str(", ");
                walk.each(fallback, visit);
            }
        });
    }

    pub fn look_up(&self, part: Part<'_>) -> Found<'c> {
        let token = match (part.kind, self.mode) {
            (Kind::Var(name), CheckMode::Sheet(own)) => {
                return match self.catalog.property(name).map_or_else(|| own(name), Found::Token) {
                    // With a fallback, it is an optional setting that others may define. Until they do, the
                    // fallback shows.
                    Found::Foreign if !self.needs_tokens || !part.inside.is_empty() => Found::Own,
                    // A misspelt token would have a raw value as its fallback. Any other fallback suggests that the
                    // name is meant.
                    Found::Nothing if !part.inside.into_iter().all(is_raw) => Found::Own,
                    Found::Token(token) if token.kind == TokenKind::Other => Found::Own,
                    found => found,
                };
            }
            (Kind::Function(name), CheckMode::Sheet(_)) => match Call::of(part) {
                Some(Call::Theme(Some(key), _)) => {
                    return self.catalog.with_tailwind_key(&key).map_or(Found::Own, Found::Token);
                }
                // The results of these functions are known only in the browser.
                _ if name.starts_with("--") || is_among(name, words::OPEN_FUNCTIONS) => return Found::Own,
                _ => None,
            },
            (_, CheckMode::Sheet(_)) => None,
            _ => token_at(part, self.catalog),
        };
        token.map_or(Found::Nothing, Found::Token)
    }

    /// Reports a part that is no token and has no place here.
    pub fn stray(&mut self, part: Part<'_>) {
        let problem = match part.kind {
            Kind::Hash(digits) if is_hex_color(digits) => ValueProblem::RawColor,
            Kind::Hash(_) => ValueProblem::Syntax("a hex colour has 3, 4, 6 or 8 digits"),
            Kind::Function(name) if is_color_function(name) => ValueProblem::RawColor,
            Kind::Word(word) if is_named_color(word) || is_among(word, words::SYSTEM_COLORS) => {
                ValueProblem::RawColor
            }
            Kind::Word(word) if is_among(word, words::COMMON) || is_among(word, words::WIDE) => {
                ValueProblem::Syntax("CSS does not allow that keyword there")
            }
            Kind::Word(_) | Kind::Var(_) | Kind::Braced => ValueProblem::Unknown,
            Kind::Delim(';') => ValueProblem::Syntax("it holds more than one declaration"),
            Kind::Junk => ValueProblem::Syntax("it has a stray character or an unclosed bracket"),
            _ => ValueProblem::Syntax("part of it has no meaning there"),
        };
        self.fault(part, problem);
    }

    pub fn fault(&mut self, part: Part<'_>, problem: ValueProblem<'c>) {
        self.faults.push(Fault::new(problem, part.span()));
    }

    pub fn syntax(&mut self, span: Range<usize>, why: &'static str) {
        self.faults.push(Fault::new(ValueProblem::Syntax(why), span));
    }

    pub fn copy(&mut self, part: Part<'_>) {
        match part.kind {
            // An escape at the end of a word would swallow the space after it.
            Kind::Word(word) if part.text().contains('\\') => {
                let _ = cssparser::serialize_identifier(word, &mut self.out);
            }
            _ => self.out.push_str(part.text()),
        }
    }

    pub fn write_var(&mut self, token: &Token) {
        token.push_reference(&mut self.out);
        if let Some(piece) = self.recorder.as_mut().and_then(|recorder| recorder.current()) {
            (piece.kind, piece.is_token) = (PieceKind::of_token(token), true);
        }
    }

    pub fn write_length(&mut self, px: f64) {
        write_number(px, &mut self.out);
        self.out.push_str("px");
        self.note(|| PieceKind::Length(rounded(px)));
    }

    pub fn write_percent(&mut self, percent: f64) {
        write_number(percent, &mut self.out);
        self.out.push('%');
        self.note(|| PieceKind::Percent(rounded(percent)));
    }

    /// Writes a token that stands where any length or number may.
    pub fn write_measure(&mut self, token: &Token) {
        match token.px {
            Some(px) if token.kind == TokenKind::Dimension && !self.keeps_references() => {
                self.write_length(px);
            }
            _ => self.write_var(token),
        }
    }

    pub fn keeps_references(&self) -> bool {
        self.catalog.options().lengths == Lengths::Var
    }

    pub fn has_scale(&self, scale: Scale) -> bool {
        !self.catalog.unguarded().contains(&match scale {
            Scale::Spacing => Unguarded::Spacing,
            Scale::Radius => Unguarded::Radius,
            Scale::Type => Unguarded::FontSize,
        })
    }

    /// Whether the value is in a person's style sheet or script.
    pub fn is_in_code(&self) -> bool {
        matches!(self.mode, CheckMode::Sheet(_))
    }
}

fn is_raw(part: Part<'_>) -> bool {
    match part.kind {
        Kind::Hash(_) | Kind::Dimension(..) => true,
        Kind::Function(name) => is_color_function(name),
        Kind::Word(word) => is_named_color(word),
        _ => false,
    }
}

/// The token that a part names, in any spelling. A bare colour name is never one.
pub(super) fn token_at<'c>(part: Part<'_>, catalog: &'c Catalog) -> Option<&'c Token> {
    match part.kind {
        Kind::Var(name) => catalog.property(name),
        Kind::Word(word) if is_named_color(word) => None,
        _ => catalog.resolve(part.reference()?),
    }
}

/// Writes a number without the noise of floating-point arithmetic.
pub(super) fn write_number(number: f64, out: &mut Text) {
    if f64::from(number as i32) == number {
        out.push_str(&(number as i32).to_compact_string());
    } else {
        let _ = write!(out, "{}", rounded(number));
    }
}

#[inline]
fn rounded(number: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (number * 1e4).round() / 1e4 + 0.0
}
