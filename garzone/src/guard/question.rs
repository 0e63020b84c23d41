//! Puts a fault into words for a designer.

use super::candidates::nearest;
use super::rule::{Rule, Scale, Unitless};
use super::verdict::{Clarification, Reason};
use super::walk::{Fault, ValueProblem, write_number};
use crate::tokens::{Catalog, Role, Token, TokenKind};
use crate::tree::{Scalar, Text};

impl ValueProblem<'_> {
    pub fn reason(self) -> Reason {
        match self {
            Self::Syntax(_) => Reason::Unparseable,
            Self::RawColor => Reason::RawColour,
            Self::Unknown => Reason::UnknownToken,
            Self::WrongRole(_) => Reason::WrongRole,
            Self::Primitive(_) => Reason::PrimitiveToken,
            Self::WrongKind(_) => Reason::WrongKind,
            Self::OffScale(_) | Self::Negative(_) => Reason::OffScale,
            Self::RawLength(_) => Reason::RawLength,
            Self::TokenWrite => Reason::TokenWrite,
        }
    }
}

/// A fault of one prop's value, with all that is needed to speak of it.
#[derive(Clone, Copy)]
pub(crate) struct Refusal<'a, 'c> {
    pub key: &'a str,
    pub text: &'a str,
    pub rule: Rule,
    pub fault: &'a Fault<'c>,
    pub catalog: &'c Catalog,
    /// Whether the value was to be written, rather than found by lint.
    pub is_write: bool,
}

impl<'c> Refusal<'_, 'c> {
    pub fn candidates(self) -> impl Iterator<Item = &'c Token> + Clone + use<'c> {
        nearest(
            self.rule,
            self.fault.problem,
            &self.text[self.fault.span.clone()],
            self.catalog,
            self.is_write,
        )
    }

    pub fn clarification(self, value: Option<Scalar>) -> Clarification {
        let candidates = self.candidates();
        let mut question = self.statement();
        if let Some(warning) = self.catalog.missing_library() {
            question.extend([" Some tokens are not known, as ", warning, "."]);
        }
        if self.fault.problem == ValueProblem::TokenWrite {
            question.push_str(" Which existing token should be used instead?");
        } else {
            question.push_str(" What should ");
            push_short(&mut question, self.key);
            question.push_str(" be");
            let count = candidates.clone().count();
            for (at, token) in candidates.clone().enumerate() {
                question.extend([separator(at, count, ": "), &token.id]);
                if let Some(px) = token.px {
                    question.extend([" (", &px_text(px), ")"]);
                }
            }
            question.push('?');
        }
        Clarification {
            reason: self.fault.problem.reason(),
            question,
            detail: self.detail(),
            candidates: candidates.map(|token| token.id.clone()).collect(),
            key: Some(self.key.into()),
            value,
            node_id: None,
            token_value: None,
        }
    }

    /// One sentence on what is wrong.
    pub fn statement(self) -> String {
        let mut out = String::with_capacity(160);
        let written = &self.text[self.fault.span.clone()];
        match self.fault.problem {
            ValueProblem::WrongRole(token)
            | ValueProblem::Primitive(token)
            | ValueProblem::WrongKind(token) => {
                push_short(&mut out, &token.id);
            }
            ValueProblem::TokenWrite => push_short(&mut out, self.key),
            ValueProblem::Syntax(_) => {
                out.push('"');
                push_short(&mut out, self.text);
                out.push('"');
            }
            _ => push_short(&mut out, written),
        }
        let scale = if let Rule::Steps(steps) = self.rule { steps.scale.name() } else { "" };
        match self.fault.problem {
            ValueProblem::Syntax(why) => out.extend([" is not a valid value: ", why]),
            ValueProblem::RawColor => {
                out.push_str(" is a raw colour, not a design token");
                if let Some(token) = self.catalog.get(written).filter(|token| token.language.is_none()) {
                    out.extend([" (the token of that name is written ", &token.reference(), ")"]);
                }
            }
            ValueProblem::Unknown => out.push_str(" is not one of the design tokens"),
            ValueProblem::WrongRole(token) if token.roles.is_empty() => {
                out.push_str(" is a colour without a role")
            }
            ValueProblem::WrongRole(token) => {
                out.push_str(" is meant for ");
                push_list(&mut out, token.roles.iter().map(purpose));
                out.push_str(", not for ");
                push_short(&mut out, self.key);
            }
            ValueProblem::Primitive(_) => {
                out.push_str(" is a palette colour, which designs do not use directly")
            }
            ValueProblem::WrongKind(token) => {
                out.extend([" is ", kind_name(token), ", which does not suit "]);
                push_short(&mut out, self.key);
            }
            ValueProblem::OffScale(px) => {
                if let Some(px) = px.map(px_text).filter(|px| !px.starts_with(written)) {
                    out.extend([" (", &px, ")"]);
                }
                out.extend([" is not on the ", scale, " scale"]);
            }
            ValueProblem::Negative(_) => out.push_str(" is negative, which only a margin may be"),
            ValueProblem::RawLength(_) => out.extend([" is a raw length, not a ", scale, " token"]),
            ValueProblem::TokenWrite => out.push_str(" is a token's definition, which an edit cannot change"),
        }
        out.push('.');
        out
    }

    /// The rule of the prop.
    fn detail(self) -> String {
        let mut out = String::with_capacity(80);
        push_short(&mut out, self.key);
        match self.rule {
            Rule::Paint(roles, _) => {
                out.push_str(" takes ");
                push_list(&mut out, (roles | Role::Accent.into()).iter().map(Role::as_str));
                out.push_str(" tokens");
            }
            Rule::Steps(steps) => out.extend([" takes steps of the ", steps.scale.name(), " scale"]),
            Rule::Keyword(words) => {
                out.push_str(" takes ");
                push_list(&mut out, words.iter().copied());
            }
            Rule::Measure => out.push_str(" takes a length or a number"),
            Rule::Unitless(Unitless::Plain) => out.push_str(" takes a number"),
            Rule::Unitless(Unitless::Fraction) => {
                out.push_str(" takes a number from 0 to 1, or a percentage")
            }
            Rule::Unitless(Unitless::Angle) => out.push_str(" takes a number of degrees, or an angle"),
            Rule::Unitless(Unitless::FontWeight) => out.push_str(" takes a font weight"),
            Rule::AnyTokens => out.push_str(" takes tokens"),
            Rule::FontFamily => out.push_str(" takes a font's name or token"),
            Rule::TokenWrite => out.push_str(" is a custom property, and those are never written"),
            Rule::Style | Rule::Untouched => out.push_str(" takes CSS declarations"),
        }
        out.push('.');
        out
    }
}

fn purpose(role: Role) -> &'static str {
    match role {
        Role::Surface => "backgrounds",
        Role::Border => "borders",
        Role::Icon => "icons",
        Role::Primitive => "the palette",
        other => other.as_str(),
    }
}

fn kind_name(token: &Token) -> &'static str {
    match (Scale::of(token), token.kind) {
        (Some(Scale::Spacing), _) => "a spacing step",
        (Some(Scale::Radius), _) => "a corner radius",
        (Some(Scale::Type), _) => "a font size",
        (_, TokenKind::Color) => "a colour",
        (_, TokenKind::Dimension) => "a length of no scale",
        (_, TokenKind::Number) => "a number",
        (_, TokenKind::FontFamily) => "a font",
        (_, TokenKind::FontWeight) => "a font weight",
        (_, TokenKind::Shadow) => "a shadow",
        _ => "another kind of token",
    }
}

fn px_text(px: f64) -> Text {
    let mut text = Text::default();
    write_number(px, &mut text);
    text + "px"
}

fn separator(at: usize, count: usize, first: &'static str) -> &'static str {
    match at {
        0 => first,
        _ if at + 1 == count => " or ",
        _ => ", ",
    }
}

fn push_list<'a>(out: &mut String, items: impl Iterator<Item = &'a str>) {
    let mut items = items.enumerate().peekable();
    while let Some((at, item)) = items.next() {
        out.extend([separator(at, if items.peek().is_some() { 0 } else { at + 1 }, ""), item]);
    }
}

/// Appends someone else's text, cut to a length that reads well and with nothing that a terminal acts on.
pub(crate) fn push_short(out: &mut String, text: &str) {
    const LONGEST: usize = 80;
    let kept = &text[..text.floor_char_boundary(LONGEST)];
    if kept.bytes().all(|byte| (b' '..=b'~').contains(&byte)) {
        out.push_str(kept);
    } else {
        out.extend(kept.chars().map(|letter| if letter.is_control() { ' ' } else { letter }));
    }
    if kept.len() < text.len() {
        out.push('…');
    }
}
