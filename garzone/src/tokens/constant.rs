//! Which variables have one value, whichever of their definitions applies.

use foldhash::{HashMap, HashSet};

use super::{Variable, alias};
use crate::css::calc::{Quantity, fold_parts};
use crate::css::color::{parse_rgba, to_bytes};
use crate::css::value::{Kind, Value};

/// The value of each name, or `None` if it varies: its definitions differ, or refer to a name that varies.
pub(crate) fn constant_values(definitions: &[Variable]) -> HashMap<String, Option<String>> {
    let mut values: HashMap<&str, String> = HashMap::default();
    let mut varying = Vec::new();
    for (definition, value) in definitions.iter().zip(alias::resolve(definitions).values) {
        let name = definition.name.as_str();
        match value.ok().filter(|value| !value.is_computed).and_then(|value| in_both_schemes(value.text)) {
            Some(value) if values.get(name).is_none_or(|held| computes_alike(held, &value)) => {
                values.entry(name).or_insert(value);
            }
            _ => varying.push(name),
        }
    }
    let mut users: HashMap<&str, Vec<&str>> = HashMap::default();
    for (user, target) in alias::references(definitions) {
        users.entry(&definitions[target].name).or_default().push(&definitions[user].name);
    }
    let mut seen = HashSet::default();
    while let Some(name) = varying.pop() {
        seen.insert(name);
        varying.extend(users.remove(name).unwrap_or_default());
    }
    let constant = values.into_iter().map(|(name, value)| (name.to_owned(), Some(value)));
    constant.chain(seen.into_iter().map(|name| (name.to_owned(), None))).collect()
}

/// The value, unless a `light-dark()` makes it two.
fn in_both_schemes(text: String) -> Option<String> {
    if !text.to_ascii_lowercase().contains("light-dark(") {
        return Some(text);
    }
    let value = Value::parse(&text);
    let call = value.parts().only().filter(|part| part.is_function(&["light-dark"]))?;
    let (light, dark) = call.inside.split_once(',');
    let (light, dark) = (light.only()?.text(), dark?.only()?.text());
    (parse_rgba(light).is_some() && computes_alike(light, dark)).then(|| light.to_owned())
}

/// Whether a browser computes the same from both, whatever the size of a rem.
pub(crate) fn computes_alike(a: &str, b: &str) -> bool {
    if a == b {
        return true;
    }
    let (a, b) = (Value::parse(a), Value::parse(b));
    let (Some(first), Some(second)) = (a.parts().only(), b.parts().only()) else { return false };
    if let Some((one, other)) = parse_rgba(first.text()).zip(parse_rgba(second.text())) {
        // With a colour in any other space, gradients and transitions are mixed in Oklab instead of sRGB.
        let spaces = [first, second].map(|part| match part.kind {
            Kind::Function(_) if !part.is_function(&["rgb", "rgba", "hsl", "hsla", "hwb"]) => {
                color::parse_color(part.text()).ok().map(|color| (color.cs, color.components))
            }
            _ => None,
        });
        return to_bytes(one) == to_bytes(other) && spaces[0] == spaces[1];
    }
    [16.0, 20.0].into_iter().all(|rem| {
        match [&a, &b].map(|value| fold_parts(value.parts(), rem, &mut |_| None)) {
            [Some(Quantity::Number(one)), Some(Quantity::Number(other))] => one == other,
            [
                Some(Quantity::Length { px, percent }),
                Some(Quantity::Length { px: other, percent: share }),
            ] => (px - other).abs() < 1e-6 && percent == share,
            _ => false,
        }
    })
}
