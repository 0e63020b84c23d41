//! Values of several parts as valid CSS. Design tools leave sums, bare numbers and `rgba(#000, 0.5)` in them.

use super::number::rounded;
use super::paint;
use crate::css::calc::{Quantity, fold_parts};
use crate::css::value::{Kind, Part, Parts, Value};

/// The value with each colour in a form that CSS has. `unit` is that of a bare number, if those are lengths.
pub(super) fn as_css(text: &str, unit: Option<&str>, rem: f64) -> String {
    let mut out = String::with_capacity(text.len());
    let mut copied = 0;
    let mut replace = |span: std::ops::Range<usize>, with: &str| {
        out.extend([&text[copied..span.start], with]);
        copied = span.end;
    };
    let value = Value::parse(text);
    let mut parts = value.parts();
    while let Some(first) = parts.next() {
        let mut last = first;
        while let Some(next) = parts.first().filter(|&next| unit.is_some() && continues_sum(last, next)) {
            parts.next();
            last = next;
        }
        let span = first.span().start..last.span().end;
        let is_sum = span != first.span();
        match unit.and_then(|_| fold_parts(Value::parse(&text[span.clone()]).parts(), rem, &mut |_| None)) {
            Some(Quantity::Number(number)) if number != 0.0 || is_sum => {
                replace(span, &format!("{}{}", rounded(number), unit.unwrap_or_default()));
            }
            Some(Quantity::Length { px, percent: 0.0 }) if is_sum => {
                replace(span, &format!("{}px", rounded(px)))
            }
            _ => replace_colors(first, &mut replace),
        }
    }
    out + &text[copied..]
}

/// A bare sum that is no fixed length, such as `20% * 2`, as CSS.
pub(super) fn sum_as_css(parts: Parts<'_>, rem: f64) -> Option<String> {
    parts.only().is_none().then_some(match fold_parts(parts, rem, &mut |_| None)? {
        Quantity::Number(number) => rounded(number).to_string(),
        Quantity::Length { px: 0.0, percent } => format!("{}%", rounded(percent)),
        Quantity::Length { px, percent } => format!("calc({}% + {}px)", rounded(percent), rounded(px)),
    })
}

fn continues_sum(last: Part<'_>, next: Part<'_>) -> bool {
    let is_sign = |part: Part<'_>| matches!(part.kind, Kind::Delim('+' | '-' | '*' | '/'));
    is_sign(last) || is_sign(next) || !next.is_spaced() && !next.is_delim(',') && !last.is_delim(',')
}

fn replace_colors(part: Part<'_>, replace: &mut dyn FnMut(std::ops::Range<usize>, &str)) {
    match part.is_function(&["rgb", "rgba"]).then(|| paint::read(part, false)?.css).flatten() {
        Some(css) => replace(part.span(), &css),
        None => part.inside.for_each(|inner| replace_colors(inner, replace)),
    }
}
