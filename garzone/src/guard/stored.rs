//! The guard's view of values that a file already holds, for lint.

use std::ops::Range;

use super::candidates::takes;
use super::inspect::inspect;
use super::length::same_px;
use super::question::Refusal;
use super::rule::{PaintForm, Rule};
use super::uses::{copy_up_to_function, raw_px};
use super::verdict::Reason;
pub(crate) use super::walk::{CheckMode, Found};
use super::walk::{Fault, ValueProblem};
use crate::css::color::{is_clipped, parse_rgba, to_bytes};
use crate::css::functions::MATH;
use crate::css::value::{Kind, Value, is_among};
use crate::tokens::{Catalog, Role, Token, TokenKind};
use crate::tree::Text;

/// A stored value with at least one fault.
pub(crate) struct Audit<'a, 'c> {
    key: &'a str,
    text: &'a str,
    rule: Rule,
    faults: Vec<Fault<'c>>,
    catalog: &'c Catalog,
    /// Whether, its tokens and scales aside, it is a value of the prop.
    pub is_well_formed: bool,
}

/// Whether a stored value of this prop can be off-token. A token's definition cannot.
pub(crate) fn is_guarded(key: &str, catalog: &Catalog) -> bool {
    Rule::of(key, catalog).takes_tokens() || is_font(key)
}

/// Whether a stored value of this prop is held to a scale.
#[cfg(feature = "lint-code")]
pub(crate) fn is_on_scale(key: &str, catalog: &Catalog) -> bool {
    matches!(Rule::of(key, catalog), Rule::Steps(_)) || is_font(key)
}

fn is_font(key: &str) -> bool {
    key.eq_ignore_ascii_case("font")
}

/// The bytes of the size in a `font` shorthand: what stands before the line height, or else the first length.
fn font_size_in(text: &str, catalog: &Catalog) -> Option<Range<usize>> {
    let value = Value::parse(text);
    let size = match value.parts().split_once('/') {
        (before, Some(_)) => before.last(),
        (mut all, None) => all.find(|part| match part.kind {
            Kind::Dimension(_, unit) => !is_among(unit, &["deg"]),
            Kind::Var(name) => catalog.property(name).is_some_and(|token| token.kind == TokenKind::Dimension),
            _ => part.is_function(MATH),
        }),
    };
    size.map(|size| size.span())
}

/// What is off-token in the stored value of a [guarded](is_guarded) prop, if anything.
pub(crate) fn audit<'a, 'c>(
    key: &'a str,
    text: &'a str,
    catalog: &'c Catalog,
    mode: CheckMode<'_, 'c>,
) -> Option<Audit<'a, 'c>> {
    let mut checked = 0..text.len();
    let rule = match (Rule::of(key, catalog), mode) {
        (Rule::Untouched, CheckMode::Sheet(_)) if is_font(key) => {
            checked = font_size_in(text, catalog)?;
            Rule::of("font-size", catalog)
        }
        // In CSS these paint SVG, whose text and icons match the words around them.
        (Rule::Paint(roles, shape), CheckMode::Sheet(_)) if is_among(key, &["fill", "stroke"]) => {
            Rule::Paint(roles | Role::Text.into(), shape)
        }
        (rule, _) => rule,
    };

    let mut faults = inspect(rule, &text[checked.clone()], catalog, mode, None).err()?;
    for Fault { span, .. } in &mut faults {
        *span = checked.start + span.start..checked.start + span.end;
    }
    // Lint is no validator: CSS has more syntax than the guard lets a model write.
    let knows_all_syntax = matches!(rule, Rule::Paint(_, PaintForm::Colors(..)) | Rule::Steps(_));
    let is_understood = knows_all_syntax || !faults.iter().any(Fault::is_syntax);
    let is_well_formed = !faults.iter().any(|fault| {
        matches!(fault.problem, ValueProblem::Syntax(_) | ValueProblem::Unknown | ValueProblem::Negative(_))
    });
    faults.retain(|fault| match fault.problem {
        // The guard takes this box for a token's name, which in a sheet it cannot be.
        ValueProblem::Unknown if is_among(key, &["background"]) && &text[fault.span.clone()] == "text" => {
            !matches!(mode, CheckMode::Sheet(_))
        }
        ValueProblem::Unknown => is_understood || text[fault.span.clone()].contains('('),
        ValueProblem::Syntax(_) => knows_all_syntax || text[fault.span.clone()].starts_with('#'),
        // Minifiers write `transparent` as `#0000`.
        ValueProblem::RawColor => parse_rgba(&text[fault.span.clone()]).is_none_or(|[.., alpha]| alpha > 0.0),
        _ => true,
    });
    (!faults.is_empty()).then_some(Audit { key, text, rule, faults, catalog, is_well_formed })
}

impl<'c> Audit<'_, 'c> {
    /// What is left without the faults of some reasons, if anything is.
    pub fn without(mut self, is_off: impl Fn(Reason) -> bool) -> Option<Self> {
        self.faults.retain(|fault| !is_off(fault.problem.reason()));
        (!self.faults.is_empty()).then_some(self)
    }

    /// The first fault that concerns tokens, or else the first.
    pub fn refusal(&self) -> Refusal<'_, 'c> {
        let Self { key, text, rule, ref faults, catalog, .. } = *self;
        let fault = faults.iter().find(|fault| !fault.is_syntax()).unwrap_or(&faults[0]);
        Refusal { key, text, rule, fault, catalog, is_write: false }
    }

    /// The bytes of each raw part that exactly one token has, and that token, in order.
    pub fn exact_matches(&self) -> Vec<(Range<usize>, &'c Token)> {
        let mut end = 0;
        let matches = self.faults.iter().filter(|fault| !fault.in_fallback).filter_map(|fault| {
            let token = self.only_token(fault).filter(|_| fault.span.start >= end)?;
            end = fault.span.end;
            Some((fault.span.clone(), token))
        });
        matches.collect()
    }

    /// The one token that the prop takes and that has the very value of a raw part.
    fn only_token(&self, fault: &Fault<'c>) -> Option<&'c Token> {
        let written = &self.text[fault.span.clone()];
        let (rgba, px) = match fault.problem {
            ValueProblem::RawColor => (Some(to_bytes(parse_rgba(written)?)), None),
            ValueProblem::RawLength(_) => {
                (None, Some(raw_px(Value::parse(written).parts().only()?, self.catalog)?))
            }
            _ => return None,
        };
        let is_same = |token: &Token| match (rgba.zip(token.rgba), px.zip(token.px)) {
            // Two colours beyond sRGB may differ and yet be clipped to the same one.
            (Some((raw, own)), _) if raw == to_bytes(own) => {
                token.value.eq_ignore_ascii_case(written) || !is_clipped(written) && !is_clipped(&token.value)
            }
            (_, lengths) => lengths.is_some_and(|(raw, own)| same_px(raw, own)),
        };
        let mut same = (self.catalog.tokens().iter())
            .filter(|token| is_same(token) && !token.deprecated && takes(self.rule, token, self.catalog));
        same.next().filter(|_| same.next().is_none())
    }
}

/// `text` with a reference in the place of each of its [matches](Audit::exact_matches), if there are any.
pub(crate) fn bind<'c>(
    text: &str,
    matches: impl IntoIterator<Item = (Range<usize>, &'c Token)>,
) -> Option<Text> {
    bind_with(text, matches.into_iter().map(|(span, token)| (span, token.reference())))
}

/// `text` with these references in the place of these bytes, if there are any.
pub(crate) fn bind_with(
    text: &str,
    references: impl IntoIterator<Item = (Range<usize>, String)>,
) -> Option<Text> {
    let (mut out, mut copied) = (Text::default(), 0);
    for (span, reference) in references {
        copy_up_to_function(&text[copied..span.start], &mut out);
        out.push_str(&reference);
        copied = span.end;
    }
    (copied > 0).then(|| out + &text[copied..])
}
