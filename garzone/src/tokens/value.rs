//! Settles a variable's kind and numbers, from its stated type, its resolved value and its name.

use compact_str::CompactString;

use super::infer::{self, Measure};
use super::variable::Numbers;
use super::words::has;
use super::{Options, Token, TokenKind, Unitless, Variable};
use crate::css::color::parse_rgba;

/// Fills in the kind, px and RGBA of `token`, whose value is resolved. An alias has its target's kind as a hint.
pub(super) fn settle(
    token: &mut Token,
    variable: &Variable,
    words: &[CompactString],
    hint: Option<TokenKind>,
    options: &Options,
) -> Result<(), String> {
    let kind = variable.kind.or(hint);
    if let Some(number) = token.value.parse::<f64>().ok().filter(|number| number.is_finite())
        && kind != Some(TokenKind::Color)
    {
        let is_length = kind == Some(TokenKind::Dimension)
            || match variable.numbers {
                Numbers::Lengths => true,
                Numbers::ByName => infer::measure(words) != Measure::Unknown,
                Numbers::Css => {
                    number == 0.0 && variable.kind.is_none() && infer::measure(words) != Measure::Unknown
                }
            };
        if !is_length {
            let is_weight = has!(words, "weight" | "weights");
            token.kind = if is_weight { TokenKind::FontWeight } else { kind.unwrap_or(TokenKind::Number) };
            return Ok(());
        }
        token.value = format!("{number}{}", if options.unitless == Unitless::Rem { "rem" } else { "px" });
    }
    token.rgba = parse_rgba(&token.value).filter(|_| matches!(kind, None | Some(TokenKind::Color)));
    let px = |unit: &str, size: f64| Some(token.value.strip_suffix(unit)?.parse::<f64>().ok()? * size);
    token.px = px("px", 1.0).or_else(|| px("rem", options.rem));
    token.kind = match kind {
        _ if token.rgba.is_some() => TokenKind::Color,
        _ if token.px.is_some() => TokenKind::Dimension,
        Some(kind) => kind,
        None if has!(words, "font") => TokenKind::FontFamily,
        None => TokenKind::Other,
    };
    Ok(())
}

/// Sets how CSS refers to `token`, whose id is known.
pub(super) fn set_reference(token: &mut Token, stated: Option<String>) {
    token.css = stated;
}
