//! A token's value as a colour, including the forms that have to be worked out.

use crate::css::calc::{Quantity, fold_parts};
use crate::css::color::{Rgba, channels_in, mix, parse_rgba, to_bytes};
use crate::css::functions::{BLENDS, is_color_function};
use crate::css::value::{Kind, Part, Parts, is_among};

/// A value that is a colour.
pub(crate) struct Paint {
    /// `None` where only a browser can tell, as for `currentColor`.
    pub(crate) rgba: Option<Rgba>,
    /// Valid CSS for it, where the value is not.
    pub(super) css: Option<String>,
}

/// `part` as a colour. `is_dark` picks the side of a `light-dark()`.
pub(crate) fn read(part: Part<'_>, is_dark: bool) -> Option<Paint> {
    let known = |rgba| Some(Paint { rgba, css: None });
    if let Some(rgba) = parse_rgba(part.text()) {
        return known(Some(rgba));
    }
    if !matches!(part.kind, Kind::Function(name) if is_color_function(name) || is_among(name, BLENDS)) {
        return known(None).filter(|_| part.is_word(&["currentcolor", "canvas", "canvastext"]));
    }
    let (first, rest) = part.inside.split_once(',');
    if part.is_function(&["light-dark"]) {
        let side = if is_dark { rest? } else { first }.only()?;
        return read(side, is_dark)
            .map(|paint| Paint { css: paint.css.or(Some(side.text().to_owned())), ..paint });
    }
    if part.is_function(&["color-mix"]) {
        return known(rest.and_then(|colors| mixed(first, colors, is_dark)));
    }
    if let Kind::Function(name) = part.kind
        && part.inside.first().is_some_and(|first| first.is_word(&["from"]))
    {
        return known(relative(&name.to_ascii_lowercase(), part.inside, is_dark));
    }
    // Tokens Studio and Sass give a whole colour an alpha: `rgba(#000, 0.5)`.
    if let Some(rgba) = first.only().and_then(|color| read(color, is_dark)?.rgba) {
        let alpha = fraction(rest?)?;
        let [red, green, blue, _] = to_bytes(rgba);
        let css = format!("rgba({red}, {green}, {blue}, {alpha})");
        return Some(Paint { rgba: parse_rgba(&css), css: Some(css) });
    }
    let is_computed = part.inside.into_iter().any(|inner| matches!(inner.kind, Kind::Function(_)));
    known(None).filter(|_| is_computed || part.is_function(&["contrast-color"]))
}

/// A colour that is made from the channels of another: `hsl(from red h s calc(l / 2))`.
fn relative(function: &str, mut parts: Parts<'_>, is_dark: bool) -> Option<Rgba> {
    let origin = read(parts.nth(1)?, is_dark)?.rgba?;
    let function = function.strip_suffix('a').unwrap_or(function);
    let (space, start, unit) = match function {
        "color" => parts.next().map(|space| (space.text(), space.text(), 1.0))?,
        "rgb" => ("srgb", "", 255.0),
        _ => (function, "", 1.0),
    };
    let letters = if function != "color" {
        &function[function.len() - 3..]
    } else if space.starts_with("xyz") {
        "xyz"
    } else {
        "rgb"
    };
    let channels = channels_in(space, origin)?;
    let mut channel = |part: Part<'_>| match part.text() {
        "alpha" => Some(Quantity::Number(origin[3].into())),
        word => Some(Quantity::Number(
            f64::from(channels[letters.find(word).filter(|_| word.len() == 1)?]) * unit,
        )),
    };
    let mut css = format!("{function}({start}");
    for part in parts {
        let number = if part.is_function(&["calc"]) {
            fold_parts(part.inside, 0.0, &mut channel)
        } else {
            channel(part)
        };
        css = match number {
            Some(Quantity::Number(number)) => format!("{css} {number}"),
            _ => format!("{css} {}", part.text()),
        };
    }
    parse_rgba(&if css.contains('/') { css + ")" } else { format!("{css} / {})", origin[3]) })
}

/// A number or a percentage, from 0 to 1.
pub(crate) fn fraction(parts: Parts<'_>) -> Option<f32> {
    let fraction = match fold_parts(parts, 0.0, &mut |_| None)? {
        Quantity::Number(number) => number,
        Quantity::Length { percent, .. } => percent / 100.0,
    };
    Some(fraction.clamp(0.0, 1.0) as f32)
}

fn mixed(method: Parts<'_>, colors: Parts<'_>, is_dark: bool) -> Option<Rgba> {
    let share = |mut side: Parts<'_>| Some((read(side.next()?, is_dark)?.rgba?, fraction(side)));
    let (first, second) = colors.split_once(',');
    let ((a, a_share), (b, b_share)) = (share(first)?, share(second?)?);
    let a_share = a_share.unwrap_or(1.0 - b_share.unwrap_or(0.5));
    let [_, space] = method.map(Part::text).collect::<Vec<_>>()[..] else { return None };
    mix(space, (a, a_share), (b, b_share.unwrap_or(1.0 - a_share)))
}

/// The colour function that bare channels such as `0 0% 100%` are meant for.
pub(super) fn function_for_channels(parts: Parts<'_>) -> Option<&'static str> {
    let channels: Vec<_> =
        parts.split_once('/').0.filter(|part| !part.is_delim(',')).take(4).map(|part| part.kind).collect();
    let is_byte = |number: &f64| number.fract() == 0.0 && (0.0..=255.0).contains(number);
    match channels[..] {
        [Kind::Number(_), Kind::Percent(_), Kind::Percent(_)] => Some("hsl"),
        [Kind::Dimension(_, unit), Kind::Percent(_), Kind::Percent(_)] if is_among(unit, &["deg"]) => {
            Some("hsl")
        }
        [Kind::Number(r), Kind::Number(g), Kind::Number(b)] if [r, g, b].into_iter().all(is_byte) => {
            Some("rgb")
        }
        [Kind::Percent(_) | Kind::Number(0.0..=1.0), Kind::Number(0.0..0.5), Kind::Number(_)] => {
            Some("oklch")
        }
        _ => None,
    }
}
