//! The tokens to offer in place of a refused value.

use super::length::is_measure_of;
use super::paint::{color_problem, is_learned};
use super::rule::Rule;
use super::walk::ValueProblem;
use crate::css::color::{oklab, oklab_distance, parse_rgba};
use crate::tokens::{Catalog, Token, TokenKind};

const OFFERED: usize = 3;
/// Two colours that lie further apart in Oklab are not taken for each other: 1 is from black to white.
const FARTHEST_COLOR: f64 = 0.2;
/// A step may lie half a length away from it, or these px.
const FARTHEST_PX: f64 = 4.0;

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
///
/// Far ones are left out, unless they are all that the prop takes.
pub(super) fn nearest<'c>(
    rule: Rule,
    problem: ValueProblem<'c>,
    written: &str,
    catalog: &'c Catalog,
    is_write: bool,
) -> impl Iterator<Item = &'c Token> + Clone + use<'c> {
    let (rgba, px) = match problem {
        ValueProblem::RawColor => (parse_rgba(written), None),
        ValueProblem::WrongRole(token) | ValueProblem::Primitive(token) | ValueProblem::WrongKind(token) => {
            (token.rgba, token.px)
        }
        ValueProblem::OffScale(px) => (None, px.or_else(|| usual_px(written, catalog))),
        ValueProblem::Negative(px) => (None, Some(-px)),
        ValueProblem::RawLength(px) => (None, Some(px)),
        ValueProblem::Unknown | ValueProblem::Syntax(_) | ValueProblem::TokenWrite => (None, None),
    };
    let mut best = Best::default();
    let is_learned =
        |token| is_write && matches!(rule, Rule::Paint(roles, _) if is_learned(token, roles, catalog));
    let offered = |token: &'c Token| !token.deprecated && (takes(rule, token, catalog) || is_learned(token));
    let mut farthest = f64::MAX;
    let tokens = catalog.tokens().iter().enumerate().filter(|(_, token)| offered(token));
    match (rule, rgba, px) {
        (Rule::Paint(roles, _), Some(rgba), _) => {
            let (wanted, colors) = (oklab(rgba), catalog.oklab());
            farthest = FARTHEST_COLOR;
            for (at, token) in tokens {
                // Among equal colours, one made for the prop comes before an accent.
                let bias = if token.roles.intersects(roles) { 0.0 } else { 1e-4 };
                best.offer(
                    token,
                    colors[at].map_or(f32::MAX, |color| color_distance(wanted, color) + bias).into(),
                );
            }
        }
        (Rule::Steps(steps), _, Some(px)) if steps.scale.steps(catalog).next().is_some() => {
            let mut last = None;
            for step in steps.scale.steps(catalog).filter(|step| offered(step)) {
                if std::mem::replace(&mut last, step.px) != step.px {
                    best.offer(step, (step.px.unwrap_or_default().abs() - px.abs()).abs());
                }
            }
            // The end of a scale is the answer to a length beyond it.
            farthest = best.0[0].map_or(0.0, |(_, nearest)| nearest).max(px.abs() / 2.0).max(FARTHEST_PX);
        }
        (Rule::Steps(_), _, Some(px)) => {
            for (_, token) in tokens {
                let size = usual_px(&token.value, catalog);
                best.offer(token, size.map_or(f64::MAX, |size| (size.abs() - px.abs()).abs()));
            }
        }
        (Rule::Paint(..) | Rule::Steps(_), ..)
            if !matches!(problem, ValueProblem::Unknown | ValueProblem::Syntax(_)) =>
        {
            tokens.take(OFFERED).for_each(|(_, token)| best.offer(token, 0.0));
        }
        _ if matches!(problem, ValueProblem::Unknown | ValueProblem::WrongKind(_)) => {
            let wanted = id_like(written);
            farthest = wanted.chars().count() as f64 * 0.6;
            tokens.for_each(|(_, token)| best.offer(token, spelling_distance(&wanted, &token.id)));
        }
        _ => {}
    }
    let is_near = move |(_, distance): &(&Token, f64)| *distance <= farthest || best.1 <= OFFERED;
    best.0.into_iter().flatten().filter(is_near).map(|(token, _)| token)
}

/// The px of a length in `em`, where the font has the root's size.
fn usual_px(length: &str, catalog: &Catalog) -> Option<f64> {
    Some(length.strip_suffix("em")?.parse::<f64>().ok()? * catalog.options().rem)
}

/// The nearest so far, in order, and of how many. The earlier of two equals stays ahead.
#[derive(Clone, Copy, Default)]
struct Best<'c>([Option<(&'c Token, f64)>; OFFERED], usize);

impl<'c> Best<'c> {
    fn offer(&mut self, token: &'c Token, distance: f64) {
        self.1 += 1;
        if let Some(at) = self.0.iter().position(|held| held.is_none_or(|(_, held)| distance < held)) {
            self.0[at..].rotate_right(1);
            self.0[at] = Some((token, distance));
        }
    }
}

/// In Oklab a mid grey is as near to a green as to a darker grey, but nobody takes it for that.
fn color_distance(a: [f32; 4], b: [f32; 4]) -> f32 {
    let [a_chroma, b_chroma] = [a, b].map(|color| color[1].hypot(color[2]));
    let is_grey_and_vivid = a_chroma.min(b_chroma) < 0.03 && a_chroma.max(b_chroma) > 0.09;
    oklab_distance(a, b) + f32::from(is_grey_and_vivid)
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
    let edits = strsim::levenshtein(wanted, id) as f64;
    if id.contains(wanted) || wanted.contains(id) {
        return (edits * 0.25).min(wanted.chars().count() as f64 * 0.6 - 1.0 / (1.0 + edits));
    }
    // And `primry` is near to its last word.
    let last_word = id.rsplit('-').next().unwrap_or(id);
    edits.min(strsim::levenshtein(wanted, last_word) as f64 + 1.0 + edits * 0.01)
}
