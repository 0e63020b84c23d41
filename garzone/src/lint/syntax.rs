//! Whether every browser takes a value that the guard found well formed.
//!
//! The guard checks which parts a value has, and not their order. Here only the common orders pass, since a
//! `var()` would make a declaration win that browsers now drop.

use crate::css::functions::{BLENDS, GRADIENTS, MATH, is_color_function};
use crate::css::value::{Kind, Part, Parts, Value};
use crate::guard::is_named_color;

/// The letter that stands for each keyword in a [`pattern`].
const KEYWORDS: &[(char, &[&str])] = &[
    ('c', &["transparent", "currentcolor"]),
    ('x', &["left", "right"]),
    ('y', &["top", "bottom"]),
    ('m', &["center"]),
    ('t', &["to"]),
    ('f', &["from"]),
    ('@', &["at"]),
    ('o', &["circle"]),
    ('O', &["ellipse"]),
    ('e', &["closest-side", "closest-corner", "farthest-side", "farthest-corner"]),
    ('I', &["in"]),
    ('S', &["srgb", "srgb-linear", "lab", "oklab", "xyz", "hsl", "hwb", "lch", "oklch"]),
    ('z', &["cover", "contain"]),
    ('u', &["auto"]),
    ('r', &["repeat", "no-repeat", "repeat-x", "repeat-y", "round", "space"]),
    ('h', &["scroll", "fixed", "local"]),
    ('b', &["border-box", "padding-box", "content-box"]),
    ('w', &["thin", "medium", "thick"]),
    ('s', &["solid", "dashed", "dotted", "double", "groove", "ridge", "outset", "wavy"]),
    ('N', &["inset"]),
    ('n', &["none"]),
];

pub(super) fn is_plainly_valid(property: &str, value: &str) -> bool {
    let (property, parsed) = (property.to_ascii_lowercase(), Value::parse(value));
    let pattern = pattern(parsed.parts());
    let is_line = ["border", "outline", "column-rule"].iter().any(|line| property.starts_with(line))
        && !["radius", "image", "color", "spacing"].iter().any(|other| property.contains(other));
    let is_in_order = match property.as_str() {
        "background" => {
            !pattern.rsplit_once(',').is_some_and(|(upper, _)| upper.contains('c'))
                && pattern.split(',').all(is_background_layer)
        }
        "background-image" => pattern.split(',').all(|layer| matches!(layer, "i" | "n")),
        _ if property.ends_with("shadow") => {
            pattern.split(',').all(|layer| is_shadow(layer, property.ends_with("box-shadow")))
        }
        _ if is_line => {
            let pattern = pattern.replace(['0', 'w'], "l").replace(['n', 'N', 'u'], "s");
            pattern.chars().all(|letter| "lsc".contains(letter)) && has_each_once(&pattern, "lsc")
        }
        _ => has_each_once(&pattern, "s"),
    };
    is_in_order && !value.contains('\\') && has_valid_functions(parsed.parts())
}

/// One letter a part: `c` a colour, `i` an image, `l` a length, `-` a negative one, `0`, `%`, `a` an angle, a
/// delimiter itself, one of [`KEYWORDS`], or `?`.
fn pattern(parts: Parts<'_>) -> String {
    let letter = |part: Part<'_>| match *part.kind {
        Kind::Hash(_) => 'c',
        Kind::Url => 'i',
        Kind::Number(0.0) => '0',
        Kind::Percent(_) => '%',
        Kind::Dimension(_, "deg" | "grad" | "rad" | "turn") => 'a',
        Kind::Dimension(number, _) if number < 0.0 => '-',
        Kind::Dimension(..) => 'l',
        Kind::Delim(sign @ (',' | '/')) => sign,
        Kind::Function(ref name) if is_color_function(name) || part.is_function(BLENDS) => 'c',
        Kind::Word(ref word) if is_named_color(word) => 'c',
        _ if part.is_function(MATH) => 'l',
        _ if part.is_function(GRADIENTS) || part.is_function(&["url", "image-set"]) => 'i',
        _ => KEYWORDS.iter().find(|(_, words)| part.is_word(words)).map_or('?', |(letter, _)| *letter),
    };
    parts.map(letter).collect()
}

/// A vendor's prefix is valid in only some browsers.
fn has_valid_functions(mut parts: Parts<'_>) -> bool {
    parts.all(|part| match part.kind {
        Kind::Word(name) | Kind::Function(name) if name.starts_with('-') => false,
        Kind::Function(name) if part.is_function(GRADIENTS) && !is_gradient(name, &pattern(part.inside)) => {
            false
        }
        _ if part.is_function(&["drop-shadow"]) && !is_shadow(&pattern(part.inside), false) => false,
        _ => has_valid_functions(part.inside),
    })
}

fn has_each_once(pattern: &str, letters: &str) -> bool {
    letters.chars().all(|letter| pattern.matches(letter).count() <= 1)
}

/// With each length and percentage as `l`.
fn as_offsets(pattern: &str) -> String {
    pattern.replace(['0', '%', '-'], "l")
}

fn is_position(pattern: &str) -> bool {
    matches!(
        as_offsets(pattern).as_bytes(),
        [b'x' | b'y' | b'm' | b'l']
            | [b'x' | b'm' | b'l', b'y' | b'm' | b'l']
            | [b'y' | b'm', b'x' | b'm']
            | b"xlyl"
            | b"ylxl"
    )
}

fn is_background_layer(layer: &str) -> bool {
    let layer = layer.replace('n', "i");
    let place = layer.trim_matches(['c', 'i', 'r', 'h', 'b']);
    let is_size = |size: &str| matches!(&*size.replace(['0', '%', 'u'], "l"), "z" | "l" | "ll");
    has_each_once(&layer, "cirhb")
        && match place.split_once('/') {
            Some((position, size)) => is_position(position) && is_size(size),
            None => place.is_empty() || is_position(place),
        }
}

/// Two offsets, a blur that is not negative, and for a box a spread.
fn is_shadow(layer: &str, is_of_box: bool) -> bool {
    let lengths = layer.trim_matches(|letter| letter == 'c' || is_of_box && letter == 'N');
    has_each_once(layer, "cN")
        && (2..=3 + usize::from(is_of_box)).contains(&lengths.len())
        && lengths
            .chars()
            .enumerate()
            .all(|(at, letter)| matches!(letter, 'l' | '0') || letter == '-' && at != 2)
}

fn is_gradient(function: &str, arguments: &str) -> bool {
    let kind = function.to_ascii_lowercase();
    let (first, rest) = arguments.split_once(',').unwrap_or_default();
    let (geometry, stops) = if first.starts_with('c') { ("", arguments) } else { (first, rest) };
    let geometry = geometry.strip_prefix("IS").or(geometry.strip_suffix("IS")).unwrap_or(geometry);
    let (form, center) = geometry.split_once('@').unwrap_or((geometry, "m"));
    let (has_form, offsets) = if kind.contains("linear") {
        (matches!(geometry, "" | "a" | "0" | "tx" | "ty" | "txy" | "tyx"), "l-0%")
    } else if kind.contains("radial") {
        let is_ellipse = matches!(&*form.replace('%', "l"), "ll" | "Oll");
        (is_ellipse || matches!(form, "" | "o" | "O" | "e" | "oe" | "Oe" | "eo" | "eO" | "l" | "ol"), "l-0%")
    } else {
        (matches!(form, "" | "fa" | "f0"), "a0%")
    };
    let is_stop = |stop: &str| {
        stop.strip_prefix('c')
            .is_some_and(|at| at.len() <= 2 && at.chars().all(|letter| offsets.contains(letter)))
    };
    has_form && is_position(center) && stops.contains(',') && stops.split(',').all(is_stop)
}
