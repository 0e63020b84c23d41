//! CSS colour text as numbers, and how far apart two colours look.

use color::{AlphaColor, ColorSpaceTag, DynamicColor, HueDirection, Oklab, Srgb};

/// sRGB channels and alpha, each from 0 to 1.
pub type Rgba = [f32; 4];

/// Reads one literal CSS colour: hex, a name or a colour function. What lies outside sRGB is clipped.
///
/// ```
/// use garzone::css::color::parse_rgba;
///
/// assert_eq!(parse_rgba("#F00"), Some([1.0, 0.0, 0.0, 1.0]));
/// assert_eq!(parse_rgba("100"), None);
/// ```
pub fn parse_rgba(text: &str) -> Option<Rgba> {
    clipped(color::parse_color(text.trim()).ok()?)
}

/// Whether `text` is a literal colour that lies outside sRGB, so that [`parse_rgba`] gives another.
pub(crate) fn is_clipped(text: &str) -> bool {
    let is_outside = |channel: &f32| !(-0.002..=1.002).contains(channel);
    color::parse_color(text.trim())
        .is_ok_and(|color| color.to_alpha_color::<Srgb>().components.iter().any(is_outside))
}

/// The nearest colour of eight bits a channel.
pub fn to_bytes(rgba: Rgba) -> [u8; 4] {
    rgba.map(|channel| (channel * 255.0).round() as u8)
}

/// `#rrggbb`, or `#rrggbbaa` unless it is opaque.
pub fn to_hex(rgba: Rgba) -> String {
    let bytes = to_bytes(rgba);
    let digits = bytes[..3 + usize::from(bytes[3] < 255)].iter().flat_map(|byte| [byte >> 4, byte & 15]);
    let mut hex = String::with_capacity(9);
    hex.push('#');
    hex.extend(digits.filter_map(|digit| char::from_digit(digit.into(), 16)));
    hex
}

/// A colour's Oklab coordinates and alpha. Convert once to compare it with many.
pub(crate) fn oklab(rgba: Rgba) -> [f32; 4] {
    AlphaColor::<Srgb>::new(rgba).convert::<Oklab>().components
}

/// The distance between two results of [`oklab`]: 0 for the same colour, 1 from black to white.
pub(crate) fn oklab_distance(a: [f32; 4], b: [f32; 4]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f32>().sqrt()
}

/// The everyday word for a hue, given in Oklab degrees.
pub(crate) fn hue_name(degrees: f32) -> &'static str {
    /// Where each hue ends.
    const HUES: [(f32, &str); 8] = [
        (5.0, "pink"),
        (36.0, "red"),
        (72.0, "orange"),
        (115.0, "yellow"),
        (172.0, "green"),
        (215.0, "teal"),
        (280.0, "blue"),
        (325.0, "purple"),
    ];
    HUES.iter().find(|(end, _)| degrees.rem_euclid(360.0) < *end).map_or("pink", |(_, name)| name)
}

/// `color-mix()` of two colours, each with its share from 0 to 1, in the colour space of that name.
pub(crate) fn mix(space: &str, (a, a_share): (Rgba, f32), (b, b_share): (Rgba, f32)) -> Option<Rgba> {
    let [a, b] = [a, b].map(|rgba| DynamicColor::from_alpha_color(AlphaColor::<Srgb>::new(rgba)));
    let total = a_share + b_share;
    let mixed = a.interpolate(b, space_named(space)?, HueDirection::Shorter).eval(b_share / total);
    clipped(mixed.multiply_alpha(total.min(1.0)))
}

/// The three channels of a colour in the space of that name, in the units of CSS.
pub(crate) fn channels_in(space: &str, rgba: Rgba) -> Option<[f32; 3]> {
    let color = DynamicColor::from_alpha_color(AlphaColor::<Srgb>::new(rgba));
    let [a, b, c, _] = color.convert(space_named(space)?).components;
    Some([a, b, c])
}

fn space_named(name: &str) -> Option<ColorSpaceTag> {
    match name {
        "hsl" => Some(ColorSpaceTag::Hsl),
        "hwb" => Some(ColorSpaceTag::Hwb),
        _ => name.parse().ok(),
    }
}

fn clipped(color: DynamicColor) -> Option<Rgba> {
    let channels = color.to_alpha_color::<Srgb>().components;
    channels
        .iter()
        .all(|channel| channel.is_finite())
        .then(|| channels.map(|channel| channel.clamp(0.0, 1.0)))
}

pub(crate) fn is_transparent(color: &str) -> bool {
    parse_rgba(color).is_some_and(|[.., alpha]| alpha == 0.0)
}
