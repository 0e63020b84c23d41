//! The tokens to offer in place of a refused value.

use super::length::is_measure_of;
use super::paint::color_problem;
use super::rule::Rule;
use super::walk::ValueProblem;
use crate::css::color::{oklab, oklab_distance, parse_rgba};
use crate::tokens::{Catalog, Token, TokenKind};

const OFFERED: usize = 3;

/// Whether a prop with this rule takes the token as its whole value, or as its colour.
pub(super) fn takes(rule: Rule, token: &Token, catalog: &Catalog) -> bool {
    match rule {
        Rule::Paint(roles, _) => color_problem(token, roles, catalog).is_none(),
        Rule::Steps(steps) => {
            steps.scale.holds(token) && (steps.negative || token.px.is_none_or(|px| px >= 0.0))
        }
        Rule::Measure | Rule::Unitless(_) => token.kind != TokenKind::Other && is_measure_of(token, rule),
        Rule::FontFamily => token.kind == TokenKind::FontFamily,
        Rule::Keyword(_) | Rule::AnyTokens | Rule::Untouched | Rule::TokenWrite | Rule::Style => false,
    }
}

/// The few tokens of those that the prop takes that are nearest to what was `written`.
pub(super) fn nearest<'c>(
    rule: Rule,
    problem: ValueProblem<'c>,
    written: &str,
    catalog: &'c Catalog,
) -> impl Iterator<Item = &'c Token> + Clone + use<'c> {
    let (rgba, px) = match problem {
        ValueProblem::RawColor => (parse_rgba(written), None),
        ValueProblem::WrongRole(token) | ValueProblem::Primitive(token) | ValueProblem::WrongKind(token) => {
            (token.rgba, token.px)
        }
        ValueProblem::OffScale(px) => {
            let ems = || written.strip_suffix("em")?.parse::<f64>().ok();
            (None, px.or_else(|| Some(ems()? * catalog.options().rem)))
        }
        ValueProblem::Negative(px) => (None, Some(-px)),
        ValueProblem::RawLength(px) => (None, Some(px)),
        ValueProblem::Unknown | ValueProblem::Syntax(_) | ValueProblem::TokenWrite => (None, None),
    };
    let mut best = Best::default();
    let offered = |token: &Token| !token.deprecated && takes(rule, token, catalog);
    let tokens = catalog.tokens().iter().enumerate().filter(|(_, token)| offered(token));
    match (rule, rgba, px) {
        (Rule::Paint(roles, _), Some(rgba), _) => {
            let (wanted, colors) = (oklab(rgba), catalog.oklab());
            for (at, token) in tokens {
                // Among equal colours, one made for the prop comes before an accent.
                let bias = if token.roles.intersects(roles) { 0.0 } else { 1e-4 };
                best.offer(
                    token,
                    colors[at].map_or(f32::MAX, |color| oklab_distance(wanted, color) + bias).into(),
                );
            }
        }
        (Rule::Steps(steps), _, Some(px)) => {
            let mut last = None;
            for step in steps.scale.steps(catalog).filter(|step| offered(step)) {
                if std::mem::replace(&mut last, step.px) != step.px {
                    best.offer(step, (step.px.unwrap_or_default().abs() - px.abs()).abs());
                }
            }
        }
        (Rule::Paint(..) | Rule::Steps(_), ..)
            if !matches!(problem, ValueProblem::Unknown | ValueProblem::Syntax(_)) =>
        {
            tokens.take(OFFERED).for_each(|(_, token)| best.offer(token, 0.0));
        }
        _ if matches!(problem, ValueProblem::Unknown | ValueProblem::WrongKind(_)) => {
            let wanted = id_like(written);
            tokens.for_each(|(_, token)| best.offer(token, spelling_distance(&wanted, &token.id)));
        }
        _ => {}
    }
    best.0.into_iter().flatten().map(|(token, _)| token)
}

/// The nearest so far, in order. The earlier of two equals stays ahead.
#[derive(Default)]
struct Best<'c>([Option<(&'c Token, f64)>; OFFERED]);

impl<'c> Best<'c> {
    fn offer(&mut self, token: &'c Token, distance: f64) {
        if let Some(at) = self.0.iter().position(|held| held.is_none_or(|(_, held)| distance < held)) {
            self.0[at..].rotate_right(1);
            self.0[at] = Some((token, distance));
        }
    }
}

/// The id that a reference in any spelling was meant to be.
fn id_like(written: &str) -> String {
    const LONGEST: usize = 64;
    let inner = written.split_once('(').map_or(written, |(_, inner)| inner);
    let name =
        inner.split([',', ')']).next().unwrap_or_default().trim_matches(|c: char| !c.is_alphanumeric());
    name.chars().take(LONGEST).map(|letter| if letter == '.' { '-' } else { letter }).collect()
}

fn spelling_distance(wanted: &str, id: &str) -> f64 {
    if wanted.eq_ignore_ascii_case(id) {
        return 0.0;
    }
    // `primary` is nearer to `text-primary` than the count of missing letters says.
    let weight = if id.contains(wanted) || wanted.contains(id) { 0.25 } else { 1.0 };
    strsim::levenshtein(wanted, id) as f64 * weight
}
