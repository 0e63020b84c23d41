//! The short spelling of values in a read, and the way back from it: `$name` for a token, and a length without `px`.

use std::fmt::Write;

use crate::tokens::Catalog;
use crate::tree::vocabulary::{PropKind, prop_kind};
use crate::tree::{Scalar, Text};

/// Whether the prop's values are lengths, or `None` if they are always spelled in full.
fn holds_lengths(key: &str) -> Option<bool> {
    match prop_kind(key)? {
        PropKind::Length | PropKind::Size => Some(true),
        PropKind::Color | PropKind::Number => Some(false),
        _ => (key == "fontFamily").then_some(false),
    }
}

fn is_number(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit() || first == '-')
        && word.parse::<f64>().is_ok_and(f64::is_finite)
}

/// The value with each word replaced, if `respell` takes every one.
fn respelled(value: &str, mut respell: impl FnMut(&str, &mut Text) -> Option<()>) -> Option<Text> {
    let mut out = Text::default();
    for word in value.split(' ') {
        if !out.is_empty() {
            out.push(' ');
        }
        respell(word, &mut out)?;
    }
    Some(out)
}

/// To three decimals. Editors save 20/14 as 1.4285714285714286, and no one can see the rest.
pub(super) fn rounded(number: f64) -> f64 {
    if (0.01..1e9).contains(&number.abs()) { (number * 1e3).round() / 1e3 } else { number }
}

/// The short spelling of a value that is only tokens and px lengths.
pub(super) fn shortened(key: &str, value: &str, catalog: &Catalog) -> Option<Text> {
    let is_length = (value.ends_with("px") || value.ends_with(')')).then(|| holds_lengths(key))??;
    respelled(value, |word, out| {
        if let Some(px) = word.strip_suffix("px") {
            let px: f64 = px.parse().ok().filter(|_| is_length && is_number(px))?;
            return write!(out, "{}", Scalar::Number(rounded(px))).ok();
        }
        let (id, start) = (word.strip_prefix("var(--")?.strip_suffix(')')?, out.len());
        out.extend(["$", id]);
        catalog.resolve(&out[start..]).filter(|token| token.id == id && token.css.is_none()).map(drop)
    })
}

/// The reverse of [`shortened`]. A lone number counts px as it is.
pub(super) fn in_full(key: &str, value: &Scalar, catalog: &Catalog) -> Option<Scalar> {
    let value = value.as_str().filter(|value| value.contains(['$', ' ']))?;
    let is_length = holds_lengths(key)?;
    let full = respelled(value, |word, out| match word.starts_with('$') {
        true => catalog.resolve(word).map(|token| token.push_reference(out)),
        false => (is_length && is_number(word)).then(|| out.extend([word, "px"])),
    });
    full.map(Scalar::Text)
}
