//! A token's JSON value as CSS text, with its references left in braces.

use std::cell::Cell;

use super::json::Json;
use super::pointer::{self, Documents};
use crate::css::color::{to_bytes, to_hex};
use crate::css::font::{quoted_families, weight_as_css};
use crate::tokens::number::rounded;
use crate::tokens::variable::LEAST_LINE_PX;

/// The most parts of one value, counting those that its `$ref`s lead to. It also bounds the recursion.
const MAX_PARTS: usize = 400;
/// The longest text in a value that has parts.
const MAX_PART_BYTES: usize = 4 << 10;

/// The text, or why the value cannot be read.
type CssResult = Result<String, String>;

/// Reads the value of one token.
pub(super) fn to_css(value: &Json<'_>, documents: &Documents<'_>) -> CssResult {
    match value {
        Json::String(text) => Ok(text.to_string()),
        _ => Reader { documents, parts: Cell::new(0) }.css(value),
    }
}

/// `#rrggbb`, or `rgba()` so that the alpha stays exact.
pub(super) fn srgb([red, green, blue]: [f64; 3], alpha: f64) -> CssResult {
    if ![red, green, blue, alpha].iter().all(|channel| (-0.001..=1.001).contains(channel)) {
        return Err("has a channel outside 0 to 1".into());
    }
    let opaque = [red as f32, green as f32, blue as f32, 1.0];
    let [red, green, blue, _] = to_bytes(opaque);
    Ok(if alpha >= 1.0 {
        to_hex(opaque)
    } else {
        format!("rgba({red}, {green}, {blue}, {})", rounded(alpha))
    })
}

/// The name of the token that a pointer such as `#/a/b` or `#/a/b/$value` leads to.
pub(super) fn token_name(reference: &str) -> Option<String> {
    let mut keys = reference.contains('#').then(|| pointer::keys(reference))?;
    keys.pop_if(|key| key == "$value");
    (!keys.iter().any(|key| key == "$value")).then(|| keys.join("."))
}

struct Reader<'a> {
    documents: &'a Documents<'a>,
    parts: Cell<usize>,
}

impl<'a> Reader<'a> {
    /// What `value` stands for, if it points inside another token's value.
    fn inline(&self, mut value: &'a Json<'a>) -> Result<&'a Json<'a>, String> {
        loop {
            if self.parts.replace(self.parts.get() + 1) >= MAX_PARTS {
                return Err(format!("has more than {MAX_PARTS} parts, or its `$ref`s form a cycle"));
            }
            let Some(pointer) = value.at("$ref").str().filter(|pointer| token_name(pointer).is_none()) else {
                return Ok(value);
            };
            value = self.documents.follow(pointer)?;
        }
    }

    fn css(&self, value: &'a Json<'a>) -> CssResult {
        match self.inline(value)? {
            Json::Null => Err("has no value".into()),
            Json::Bool(flag) => Ok(flag.to_string()),
            Json::Number(number) => Ok(rounded(*number).to_string()),
            Json::String(text) if text.len() > MAX_PART_BYTES => Err("has a part of more than 4 KiB".into()),
            Json::String(text) => Ok(text.to_string()),
            Json::Array(items) => self.list(items),
            object => self.object(object),
        }
    }

    fn list(&self, items: &'a [Json<'a>]) -> CssResult {
        let parts = items.iter().map(|item| self.css(item)).collect::<Result<Vec<_>, _>>()?.join(", ");
        Ok(match items {
            [Json::Number(_), _, _, Json::Number(_)] => format!("cubic-bezier({parts})"),
            [first, ..] if first.get("position").is_some() => format!("linear-gradient({parts})"),
            _ => parts,
        })
    }

    fn object(&self, object: &'a Json<'a>) -> CssResult {
        let has = |key: &str| object.get(key).is_some();
        if let Some(name) = object.at("$ref").str().and_then(token_name) {
            Ok(format!("{{{name}}}"))
        } else if has("unit") && has("value") {
            Ok(self.css(object.at("value"))? + &self.css(object.at("unit"))?)
        } else if has("colorSpace") || has("hex") {
            self.color(object)
        } else if let Some(color) = channels(object) {
            color
        } else if let Some(color) = hsl(object) {
            Ok(with_alpha(color, object.at("a")))
        } else if has("blur") || has("offsetX") || has("offsetY") {
            let is_inset = object.at("inset").is_set() || object.at("type").str() == Some("innerShadow");
            let lengths = [["offsetX", "x"], ["offsetY", "y"], ["blur"; 2], ["spread"; 2]];
            let lengths = lengths.map(|[key, other]| self.length(object.get(key).or(object.get(other))));
            let color = object.get("color").map(|color| Ok(with_alpha(self.css(color)?, object.at("alpha"))));
            joined(is_inset.then(|| Ok("inset".into())).into_iter().chain(lengths).chain(color))
        } else if has("fontSize") || has("fontSizes") {
            self.font(object)
        } else if has("position") && has("color") {
            Ok(format!("{} calc({} * 100%)", self.css(object.at("color"))?, self.css(object.at("position"))?))
        } else if has("width") && has("color") {
            let style = object.at("style").str().unwrap_or("solid").to_owned();
            joined([self.length(object.get("width")), Ok(style), self.css(object.at("color"))])
        } else {
            joined(object.entries().iter().map(|(_, part)| self.css(part)))
        }
    }

    /// A typography token as the `font` shorthand. Penpot writes its keys in the plural.
    fn font(&self, object: &'a Json<'a>) -> CssResult {
        let part = |keys: [&str; 2]| keys.into_iter().find_map(|key| object.get(key));
        let css = |keys| part(keys).map(|part| self.css(part)).transpose();
        let weight = css(["fontWeight", "fontWeights"])?.map(|name| weight_as_css(&name).unwrap_or(name));
        let mut size = self.length(part(["fontSize", "fontSizes"]))?;
        match css(["lineHeight", "lineHeights"])? {
            Some(line) if line.eq_ignore_ascii_case("auto") => size.push_str("/normal"),
            Some(line) if line.parse::<f64>().is_ok_and(|px| px >= LEAST_LINE_PX) => {
                size.extend(["/", &line, "px"])
            }
            Some(line) => size.extend(["/", &line]),
            None => {}
        }
        let family = css(["fontFamily", "fontFamilies"])?;
        let family =
            family.map(|list| quoted_families(&list).filter(|_| !list.contains('{')).unwrap_or(list));
        joined([weight, Some(size), family].into_iter().flatten().map(Ok))
    }

    /// A part in which a bare number is px.
    fn length(&self, value: Option<&'a Json<'a>>) -> CssResult {
        let text = value.map_or(Ok("0".into()), |value| self.css(value))?;
        Ok(if text.parse::<f64>().is_ok_and(|number| number != 0.0) { text + "px" } else { text })
    }

    fn color(&self, object: &'a Json<'a>) -> CssResult {
        let alpha = self.inline(object.at("alpha"))?;
        let [a, b, c] = self.inline(object.at("components"))?.items() else {
            let hex = object.get("hex").ok_or("is a colour without three `components`")?;
            return Ok(with_alpha(self.css(hex)?, alpha));
        };
        let (a, b, c) = (self.inline(a)?, self.inline(b)?, self.inline(c)?);
        let space = self.inline(object.at("colorSpace"))?.str().unwrap_or("srgb");
        let opacity = if let Json::Null = alpha { Some(1.0) } else { alpha.number() };
        if let ("srgb", Some(red), Some(green), Some(blue), Some(alpha)) =
            (space, a.number(), b.number(), c.number(), opacity)
        {
            return srgb([red, green, blue], alpha);
        }
        let (a, b, c) = (self.css(a)?, self.css(b)?, self.css(c)?);
        let alpha = if opacity == Some(1.0) { String::new() } else { format!(" / {}", self.css(alpha)?) };
        let percent = |part: String| if part == "none" { part } else { part + "%" };
        match space {
            "hsl" | "hwb" => Ok(format!("{space}({a} {} {}{alpha})", percent(b), percent(c))),
            "lab" | "lch" | "oklab" | "oklch" => Ok(format!("{space}({a} {b} {c}{alpha})")),
            "srgb" | "srgb-linear" | "display-p3" | "a98-rgb" | "prophoto-rgb" | "rec2020" | "xyz-d50"
            | "xyz-d65" => Ok(format!("color({space} {a} {b} {c}{alpha})")),
            _ => Err(format!("has the unknown colour space `{space}`")),
        }
    }
}

/// `{r, g, b, a}`: from 0 to 1 as Figma has them, or up to 255 as Style Dictionary does.
fn channels(object: &Json<'_>) -> Option<CssResult> {
    let rgb = [object.at("r").number()?, object.at("g").number()?, object.at("b").number()?];
    let most = if rgb.iter().any(|&channel| channel > 1.001) { 255.0 } else { 1.0 };
    Some(srgb(rgb.map(|channel| channel / most), object.at("a").number().unwrap_or(1.0)))
}

/// Style Dictionary's `{h, s, l}`, whose last two are fractions up to 1 and percentages above.
fn hsl(object: &Json<'_>) -> Option<String> {
    let percent = |key| match object.at(key).str().and_then(|text| text.strip_suffix('%')) {
        Some(digits) => digits.parse().ok(),
        None => object.at(key).number().map(|part| if part <= 1.0 { rounded(part * 100.0) } else { part }),
    };
    Some(format!("hsl({} {}% {}%)", object.at("h").number()?, percent("s")?, percent("l")?))
}

/// `color` with another alpha, if one is given, in the form that Tokens Studio uses for it.
pub(super) fn with_alpha(color: String, alpha: &Json<'_>) -> String {
    match alpha {
        Json::Number(alpha) if *alpha < 1.0 => format!("rgba({color}, {alpha})"),
        Json::String(alpha) => format!("rgba({color}, {alpha})"),
        _ => color,
    }
}

fn joined(parts: impl IntoIterator<Item = CssResult>) -> CssResult {
    Ok(parts.into_iter().collect::<Result<Vec<_>, _>>()?.join(" "))
}

/// A letter spacing in per cent is a share of the font's size.
pub(super) fn letter_spacing(text: String) -> String {
    let percent = text.strip_suffix('%').and_then(|digits| digits.parse::<f64>().ok());
    percent.map_or(text, |percent| format!("{}em", rounded(percent / 100.0)))
}

/// `color` after its modifier, if it has one.
pub(super) fn modified(color: String, modifier: &Json<'_>) -> CssResult {
    let Some(kind) = modifier.at("type").str() else { return Ok(color) };
    let amount = to_css(modifier.at("value"), &Documents::default())?;
    let space = modifier.at("space").str().unwrap_or("srgb");
    let space = if space == "p3" { "display-p3" } else { space };
    // Each channel goes that share of the way to its end.
    let toward = |channel: &str, most: u8| {
        format!("calc({channel} + ({} - {channel}) * ({amount}))", if kind == "lighten" { most } else { 0 })
    };
    let rgb = |most: u8| ["r", "g", "b"].map(|channel| toward(channel, most)).join(" ");
    Ok(match (kind, space) {
        ("alpha", _) => format!("rgba({color}, {amount})"),
        ("mix", _) => {
            let other = modifier.at("color").str().ok_or("is mixed with no colour")?;
            format!("color-mix(in {space}, {color}, {other} calc(({amount}) * 100%))")
        }
        ("lighten" | "darken", "hsl") => format!("hsl(from {color} h s {})", toward("l", 100)),
        ("lighten" | "darken", "lch") => {
            format!("lch(from {color} {} {} h)", toward("l", 100), toward("c", 0))
        }
        ("lighten" | "darken", "srgb") => format!("rgb(from {color} {})", rgb(255)),
        ("lighten" | "darken", _) => format!("color(from {color} {space} {})", rgb(1)),
        _ => return Err(format!("has the unknown modifier `{kind}`")),
    })
}
