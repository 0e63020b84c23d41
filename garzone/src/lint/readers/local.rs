//! The raw colour that a local variable holds, be it a custom property or one of Sass or Less.

use std::ops::Range;

use crate::css::color::parse_rgba;
use crate::css::functions::is_color_function;
use crate::css::value::{Kind, Parts, Value};
use crate::guard::is_named_color;

/// The first raw colour in a value. One that is fully transparent is none, nor is the fallback of a `var()`.
pub fn raw_color_in(value: &str) -> Option<&str> {
    first_among(Value::parse(value).parts()).map(|span| &value[span])
}

fn first_among(mut parts: Parts<'_>) -> Option<Range<usize>> {
    parts.find_map(|part| {
        let is_color = match part.kind {
            Kind::Hash(_) => true,
            Kind::Word(word) => is_named_color(word),
            Kind::Function(name) if is_color_function(name) => true,
            Kind::Function(_) => return first_among(part.inside),
            _ => false,
        };
        let rgba = is_color.then(|| parse_rgba(part.text())).flatten();
        rgba.is_some_and(|[.., alpha]| alpha > 0.0).then(|| part.span())
    })
}
