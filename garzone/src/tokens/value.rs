//! Settles a variable's kind and numbers, from its stated type, its resolved value and its name.

use compact_str::CompactString;

use super::infer::{self, Measure};
use super::number::rounded;
use super::theme::ThemeChoice;
use super::variable::{LEAST_LINE_PX, Numbers};
use super::words::{has, words};
use super::{Options, Token, TokenKind, Unitless, Variable, composite, paint};
use crate::css::calc::{Quantity, fold_parts};
use crate::css::color::parse_rgba;
use crate::css::font::{quoted_families, weight_as_css};
use crate::css::functions::{MATH, is_color_function};
use crate::css::value::{Kind, Part, Parts, Value, is_among};

/// A variable that could be read.
#[derive(Default)]
pub(super) struct PartialToken {
    pub(super) token: Token,
    pub(super) words: Vec<CompactString>,
    /// Whether another token has this one as its value.
    pub(super) is_aliased: bool,
    /// The colour function that has to go around a `var()` of it.
    pub(super) function: Option<&'static str>,
}

fn is_border(text: &str) -> bool {
    [" solid ", " dashed ", " dotted "].iter().any(|style| text.contains(style))
}

impl PartialToken {
    /// Takes what was worked out for the draft that this one is an alias of.
    pub(super) fn inherit(&mut self, target: &Self) {
        let Token { kind, px, rgba, .. } = target.token;
        self.token.value.clone_from(&target.token.value);
        (self.token.kind, self.token.px, self.token.rgba, self.function) = (kind, px, rgba, target.function);
    }

    /// Fills in the kind, px and RGBA of a resolved value. `is_alias` says that it has inherited them.
    pub(super) fn settle(
        &mut self,
        variable: &Variable,
        is_alias: bool,
        options: &Options,
    ) -> Result<(), String> {
        let inherited = is_alias.then_some(self.token.kind);
        if self.token.computed {
            let guess = || computed_kind(&self.token.value, &self.words);
            let inherited = inherited.filter(|kind| *kind != TokenKind::Other);
            self.token.kind = variable.kind.or(inherited).unwrap_or_else(guess);
            return Ok(());
        }
        let is_settled = matches!(inherited, Some(TokenKind::Color | TokenKind::Dimension));
        if is_settled && variable.kind.is_none_or(|kind| Some(kind) == inherited) {
            return Ok(());
        }
        let kind = variable.kind.or(inherited.filter(|kind| *kind != TokenKind::Other));
        (self.token.px, self.token.rgba) = (None, None);
        let text = std::mem::take(&mut self.token.value);
        if text.is_empty() {
            return Err("has no value".into());
        }
        let value = Value::parse(&text);
        let parts = value.parts();
        let (found, rewritten) = match kind {
            Some(TokenKind::Color) => self.as_color(parts, &text, options),
            Some(TokenKind::Dimension | TokenKind::Number) => {
                self.as_quantity(parts, &text, variable, options)
            }
            Some(kind) => Some((kind, None)),
            None if self.is_font_family(parts) => Some((TokenKind::FontFamily, None)),
            None => (self.as_color(parts, &text, options))
                .or_else(|| self.as_quantity(parts, &text, variable, options)),
        }
        .map_or_else(|| self.as_other(parts, &text, variable, options), Ok)?;
        let is_numeric = matches!(found, TokenKind::FontWeight | TokenKind::Dimension)
            || variable.kind == Some(TokenKind::Number);
        let rewritten =
            rewritten.or_else(|| is_numeric.then(|| composite::sum_as_css(parts, options.rem))?);
        drop(value);
        let unit = (variable.numbers != Numbers::Css).then_some("px");
        let rewritten = rewritten.or_else(|| match found {
            TokenKind::FontFamily => quoted_families(&text),
            TokenKind::FontWeight => weight_as_css(&text),
            TokenKind::Shadow => Some(composite::as_css(&text, unit, options.rem)),
            TokenKind::Other if is_border(&text) => Some(composite::as_css(&text, unit, options.rem)),
            TokenKind::Other if text.contains("rgb") => Some(composite::as_css(&text, None, options.rem)),
            _ => None,
        });
        self.token.kind = found;
        self.token.value = rewritten.unwrap_or(text);
        Ok(())
    }

    fn is_font_family(&self, mut parts: Parts<'_>) -> bool {
        let is_one_word = parts.only().is_some_and(|part| matches!(part.kind, Kind::Word(_)));
        let is_named = has!(self.words, "family" | "families" | "typeface")
            || (has!(self.words, "font" | "fonts")
                && !has!(
                    self.words,
                    "weight" | "style" | "size" | "settings" | "feature" | "color" | "smoothing"
                )
                && !(is_one_word
                    && has!(self.words, "transform" | "variant" | "spacing" | "height" | "decoration")));
        let is_name = |part: Part<'_>| matches!(part.kind, Kind::Word(_) | Kind::String);
        is_named
            && parts.next().is_some_and(is_name)
            && parts
                .all(|part| is_name(part) || matches!(part.kind, Kind::Number(0.0..100.0) | Kind::Delim(',')))
    }

    /// The kind, and the value as valid CSS where it is not.
    fn as_color(
        &mut self,
        parts: Parts<'_>,
        text: &str,
        options: &Options,
    ) -> Option<(TokenKind, Option<String>)> {
        if let Some(part) = parts.only() {
            let is_dark = part.is_function(&["light-dark", "color-mix"])
                && ThemeChoice::list(options.theme.as_deref()).iter().any(ThemeChoice::is_dark);
            let paint = paint::read(part, is_dark)?;
            self.token.rgba = paint.rgba;
            return Some((TokenKind::Color, paint.css));
        }
        // `--primary-rgb` only repeats `--primary`, for adding an alpha.
        if has!(
            self.words,
            "rgb" | "hsl" | "channel" | "channels" | "shadow" | "transform" | "scale" | "version"
        ) {
            return None;
        }
        let function = paint::function_for_channels(parts)?;
        let css = format!("{function}({text})");
        (self.token.rgba, self.function) = (Some(parse_rgba(&css)?), Some(function));
        Some((TokenKind::Color, Some(css)))
    }

    fn as_quantity(
        &mut self,
        parts: Parts<'_>,
        text: &str,
        variable: &Variable,
        options: &Options,
    ) -> Option<(TokenKind, Option<String>)> {
        let fold = |rem: f64| fold_parts(parts, rem, &mut |_| None);
        let is_measured = || infer::measure(&self.words) != Measure::Unknown;
        let is_stated = variable.kind == Some(TokenKind::Dimension);
        match fold(options.rem) {
            Some(Quantity::Number(number)) => {
                let is_percent = variable.numbers == Numbers::Opacity && number > 1.0;
                let number = rounded(if is_percent { number / 100.0 } else { number });
                let is_length = is_stated
                    || match variable.numbers {
                        Numbers::Lengths => true,
                        Numbers::LineHeight => number >= LEAST_LINE_PX,
                        Numbers::Opacity => false,
                        // A bare `type-scale` is a ratio.
                        Numbers::ByName => {
                            is_measured()
                                && !(has!(self.words, "scale") && number.fract() != 0.0 && number < 2.0)
                        }
                        Numbers::Css => number == 0.0 && variable.kind.is_none() && is_measured(),
                    };
                if !is_length {
                    let is_weight =
                        has!(self.words, "weight" | "weights") && (1.0..=1000.0).contains(&number);
                    let kind = if is_weight { TokenKind::FontWeight } else { TokenKind::Number };
                    return Some((kind, Some(number.to_string())));
                }
                let (unit, size) =
                    if options.unitless == Unitless::Rem { ("rem", options.rem) } else { ("px", 1.0) };
                self.token.px = Some(rounded(number * size));
                Some((TokenKind::Dimension, Some(format!("{number}{unit}"))))
            }
            Some(Quantity::Length { px, percent: 0.0 }) if !text.ends_with('%') => {
                self.token.px = Some(rounded(px));
                if parts.only().is_some_and(|part| matches!(part.kind, Kind::Dimension(..))) {
                    return Some((TokenKind::Dimension, None));
                }
                // The shortest text that still follows the `rem` option.
                let css = match fold(options.rem * 2.0).and_then(Quantity::fixed) {
                    Some(larger) if larger == px => format!("{}px", rounded(px)),
                    Some(larger) if larger == px * 2.0 => format!("{}rem", rounded(px / options.rem)),
                    _ if parts.only().is_some() => text.to_owned(),
                    _ => format!("calc({text})"),
                };
                Some((TokenKind::Dimension, Some(css)))
            }
            Some(_) => (is_stated || is_measured()).then_some((TokenKind::Dimension, None)),
            None => parts.only().is_some_and(is_relative_length).then_some((TokenKind::Dimension, None)),
        }
    }

    /// The kind of what is neither a colour nor a quantity, or why it is not what its file says.
    fn as_other(
        &self,
        parts: Parts<'_>,
        text: &str,
        variable: &Variable,
        options: &Options,
    ) -> Result<(TokenKind, Option<String>), String> {
        const KEYWORDS: &[&str] = &["none", "auto", "normal", "inherit", "initial", "unset", "fit-content"];
        let is_keyword = parts.only().is_some_and(|part| part.is_word(KEYWORDS));
        let is_quantity = |part: Part<'_>| {
            matches!(part.kind, Kind::Number(_) | Kind::Percent(_) | Kind::Dimension(..))
                || part.is_function(MATH)
        };
        let has_lengths = parts.filter(|part| is_quantity(*part)).count() >= 2;
        if variable.kind == Some(TokenKind::Dimension) && has_lengths {
            let unit = if options.unitless == Unitless::Rem { "rem" } else { "px" };
            let sides = composite::as_css(text, Some(unit), options.rem);
            if Value::parse(&sides).parts().all(is_quantity) {
                return Ok((TokenKind::Other, Some(sides)));
            }
        }
        let kind = match variable.kind {
            Some(TokenKind::Color) if !is_keyword && !text.contains("gradient(") => {
                Err(format!("`{text:.80}` is not a colour"))
            }
            Some(TokenKind::Dimension) if !is_keyword => Err(format!("`{text:.80}` is not a length")),
            None if has_lengths && has!(self.words, "shadow" | "shadows" | "elevation") => {
                Ok(TokenKind::Shadow)
            }
            None if has!(self.words, "weight" | "weights")
                && (parts.only().is_some() || weight_as_css(text).is_some()) =>
            {
                Ok(TokenKind::FontWeight)
            }
            _ => Ok(TokenKind::Other),
        };
        kind.map(|kind| (kind, None))
    }
}

/// The kind of a computed value, by the function that gives it or else by its name.
fn computed_kind(source: &str, name: &[CompactString]) -> TokenKind {
    let (function, arguments) = source.split_once('(').unwrap_or_default();
    let called = words(function);
    let is_color = is_color_function(function)
        || has!(called, "darken" | "lighten" | "transparentize" | "opacify" | "saturate" | "desaturate")
        || has!(called, "mix" | "tint" | "shade" | "fade" | "fadeout" | "fadein" | "alpha")
        || has!(called, "color") && !has!(called, "channel" | "red" | "green" | "blue" | "rgb")
        || has!(called, "theme") && arguments.trim_start_matches(['"', '\'', '-']).starts_with("color")
        || source.split(" or ").next().and_then(parse_rgba).is_some();
    match infer::measure(name) {
        _ if is_color => TokenKind::Color,
        Measure::Unknown => TokenKind::Other,
        _ => TokenKind::Dimension,
    }
}

/// Whether it is a length that has no px of its own, such as `1em` or `clamp(1rem, 2vw, 2rem)`.
fn is_relative_length(mut part: Part<'_>) -> bool {
    const NOT_LENGTHS: &[&str] =
        &["s", "ms", "deg", "rad", "grad", "turn", "fr", "hz", "khz", "dpi", "dppx", "x"];
    match part.kind {
        Kind::Dimension(_, unit) => {
            !is_among(unit, NOT_LENGTHS) && unit.bytes().all(|byte| byte.is_ascii_alphabetic())
        }
        _ => (part.is_function(MATH) || part.is_function(&[""])) && part.inside.any(is_relative_length),
    }
}
