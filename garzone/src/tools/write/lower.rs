//! Spares a host that lists its props from parsing CSS: shorthands are expanded, and each value is one plain thing.

use crate::css::split_values;
use crate::tools::fault::{Attempt, malformed};
use crate::tools::read::quote::quoted;
use crate::tools::scope::Tools;
use crate::tree::vocabulary::{BORDER_STYLES, PropKind, longhands, prop_kind, shorthand_of};
use crate::tree::{Scalar, Text};

/// A prop to set, or with `None` to unset.
pub(super) type Setting = (Text, Option<Scalar>);

/// Adds to `settings` what the host is to be given for a value that has passed the guard.
pub(super) fn lower(
    tools: &Tools<'_>,
    key: Text,
    value: Option<Scalar>,
    settings: &mut Vec<Setting>,
) -> Attempt<()> {
    if tools.host.props.is_none() {
        settings.push((key, value));
        return Ok(());
    }
    let text = value.as_ref().map(Scalar::to_string);
    let mut lowering = Lowering { tools, settings };
    match key.as_str() {
        "background" => lowering.background(text.as_deref()),
        "border" | "borderTop" | "borderRight" | "borderBottom" | "borderLeft" => {
            lowering.border(&key, text.as_deref())
        }
        _ => lowering.spread(&key, value),
    }
}

struct Lowering<'a, 'p> {
    tools: &'a Tools<'p>,
    settings: &'a mut Vec<Setting>,
}

impl Lowering<'_, '_> {
    fn lists(&self, key: &str) -> bool {
        self.tools.host.lists(key)
    }

    fn unset_listed(&mut self, keys: &[&str]) -> Attempt<()> {
        let listed = keys.iter().filter(|key| self.tools.host.supports(key));
        listed.collect::<Vec<_>>().into_iter().try_for_each(|key| self.spread(key, None))
    }

    fn background(&mut self, value: Option<&str>) -> Attempt<()> {
        match value {
            None | Some("none") => self.unset_listed(&["backgroundImage", "backgroundColor"]),
            Some(image) if image.contains("gradient(") || image.contains("url(") => {
                self.single("backgroundImage", Some(image.into()))
            }
            Some(color) => {
                self.unset_listed(&["backgroundImage"])?;
                self.single("backgroundColor", Some(color.into()))
            }
        }
    }

    /// The vocabulary has one border colour and style, so a side's shorthand sets them for all sides.
    fn border(&mut self, key: &str, value: Option<&str>) -> Attempt<()> {
        let width_key = format!("{key}Width");
        let parts = value.map(split_values).unwrap_or_default();
        if parts.iter().all(|part| matches!(*part, "none" | "0" | "0px")) {
            return match key {
                "border" => self.unset_listed(&["borderWidth", "borderStyle", "borderColor"]),
                _ => self.single(&width_key, Some(Scalar::px(0.0))),
            };
        }
        for part in parts {
            if part.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
                self.spread(&width_key, Some(part.into()))?;
            } else if matches!(part, "thin" | "medium" | "thick") {
                malformed!("Give the width of {key} in px.");
            } else if !BORDER_STYLES.contains(&part) {
                let is_length = self.tools.catalog.resolve(part).is_some_and(|token| token.px.is_some());
                self.spread(if is_length { &width_key } else { "borderColor" }, Some(part.into()))?;
            } else if part != "solid" || self.lists("borderStyle") {
                self.single("borderStyle", Some(part.into()))?;
            }
        }
        Ok(())
    }

    fn spread(&mut self, key: &str, value: Option<Scalar>) -> Attempt<()> {
        let Some(sides) = longhands(key) else { return self.single(key, value) };
        let text = value.as_ref().map(Scalar::to_string).unwrap_or_default();
        let parts = split_values(&text);
        if !sides.iter().all(|side| self.lists(side)) {
            let is_uniform = parts.len() > 1 && parts.iter().all(|part| *part == parts[0]);
            return self.single(key, if is_uniform { Some(parts[0].into()) } else { value });
        }
        if parts.len() > sides.len() || parts.contains(&"/") {
            malformed!("{key} takes at most {} values here.", sides.len());
        }
        for (side, longhand) in sides.iter().enumerate() {
            // A missing side repeats the one across from it, as in CSS.
            let part = [side, side.saturating_sub(2), 0].iter().find_map(|&at| parts.get(at));
            self.single(longhand, part.map(|part| (*part).into()))?;
        }
        Ok(())
    }

    fn single(&mut self, key: &str, value: Option<Scalar>) -> Attempt<()> {
        if !self.lists(key) {
            match shorthand_of(key).filter(|shorthand| self.lists(shorthand)) {
                Some(shorthand) => malformed!("This editor has no {key}. Use {shorthand}."),
                None => malformed!(
                    "This editor has no {key}. It has: {}.",
                    self.tools.host.props.as_deref().unwrap_or_default().join(", ")
                ),
            }
        }
        let value = value.map(|value| self.plain(key, value)).transpose()?;
        self.settings.push((key.into(), value));
        Ok(())
    }

    /// One token, px length, number, keyword or text.
    fn plain(&self, key: &str, value: Scalar) -> Attempt<Scalar> {
        let kind = prop_kind(key);
        let text = value.as_str().unwrap_or_default();
        let is_keyword =
            text.starts_with(char::is_alphabetic) && text.chars().all(|c| c.is_alphabetic() || c == '-');
        let is_token = text.starts_with("var(") && self.tools.catalog.resolve(text).is_some();
        let rem = || Some(text.strip_suffix("rem")?.parse::<f64>().ok()? * self.tools.catalog.options().rem);
        match (kind, value.as_px().or_else(rem).filter(|px| px.is_finite())) {
            (Some(PropKind::Length | PropKind::Size), Some(px)) => Ok(Scalar::px(px)),
            (Some(PropKind::Number), Some(px)) if text.ends_with(char::is_alphabetic) => Ok(Scalar::px(px)),
            (Some(PropKind::Number), Some(number)) => Ok(number.into()),
            _ if is_keyword || is_token => Ok(value),
            (None | Some(PropKind::Content | PropKind::Composite), _) => Ok(value),
            (Some(PropKind::Size), _) => {
                malformed!("{key} cannot be {} here. Use px, fill or hug.", quoted(text))
            }
            (Some(PropKind::Color), _) => {
                malformed!("{key} takes one colour token here, not {}.", quoted(text))
            }
            (Some(PropKind::Number), _) => malformed!("{key} takes one number here, not {}.", quoted(text)),
            _ => malformed!("{key} takes one length in px here, not {}.", quoted(text)),
        }
    }
}
