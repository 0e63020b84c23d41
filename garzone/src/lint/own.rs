//! The custom properties that a file uses and that are no tokens.

use std::ops::Range;

use foldhash::HashMap;

use super::context::is_exempt;
use super::readers::local::raw_color_in;
use super::readers::reading::Reading;
use super::waiver::Waivers;
use crate::css::functions::is_color_function;
use crate::css::value::{Kind, Parts, Value};
use crate::guard::stored::Found;
use crate::tokens::{Catalog, Role};

/// The most names that are followed from one to the next.
const MOST_STEPS: usize = 16;

/// The custom properties that a file defines.
pub(super) struct OwnProperties<'i> {
    /// Each with its value, if that is the same wherever it is defined.
    definitions: HashMap<&'i str, Option<&'i str>>,
    /// Those that a rule sets to a raw colour, or to the bare channels of one.
    raw: HashMap<&'i str, &'i str>,
}

/// A use of an own property that holds a raw colour.
pub(super) struct RawUse<'i> {
    /// The bytes of its `var()`.
    pub span: Range<usize>,
    pub color: &'i str,
}

impl<'i> OwnProperties<'i> {
    pub fn of(reading: &'i Reading<'_>, waivers: &Waivers) -> Self {
        let (mut definitions, mut raw) = (HashMap::default(), HashMap::default());
        for (rule, declaration) in &reading.declarations {
            let value = declaration.value.as_str();
            let Some(name) = defined_by(&declaration.name, reading.head(*rule)) else { continue };
            if name != declaration.name {
                // A registered property may hold anything.
                definitions.insert(name, None);
                continue;
            }
            definitions.entry(name).or_insert(Some(value)).take_if(|held| *held != value);
            if reading.catalog.property(name).is_none()
                && let Some(color) = raw_color_in(value).or(is_channels(value).then_some(value))
                && !is_exempt(&reading.path(*rule))
                // An OBS theme adds its own tokens there.
                && reading.head(*rule) != Some("@OBSThemeVars")
                && !waivers.covers(reading, declaration.at..declaration.span.end)
            {
                raw.entry(name).or_insert(color);
            }
        }
        Self { definitions, raw }
    }

    /// `name`, and then each property that the one before is just another name for.
    fn aliases(&self, name: &str) -> impl Iterator<Item = String> {
        let next = |name: &String| {
            let value = Value::parse(self.definitions.get(name.as_str())?.filter(|value| value.len() < 200)?);
            let Kind::Var(target) = value.parts().only()?.kind else { return None };
            Some(target.to_string())
        };
        std::iter::successors(Some(name.to_owned()), next).take(MOST_STEPS)
    }

    /// A property that is just another name for a token is held to that token's role.
    pub fn resolve<'c>(&self, name: &str, catalog: &'c Catalog) -> Option<Found<'c>> {
        self.definitions.get(name)?;
        let token = self.aliases(name).find_map(|name| catalog.property(&name));
        // Giving a primitive a purpose is what a token's definition does.
        Some(token.filter(|token| !token.roles.contains(Role::Primitive)).map_or(Found::Own, Found::Token))
    }

    /// The first use in `value` of a property that holds a raw colour. `is_token` tells of the names that are exempt.
    pub fn raw_use(&self, value: &str, is_token: &dyn Fn(&str) -> bool) -> Option<RawUse<'i>> {
        if self.raw.is_empty() || !value.contains("--") {
            return None;
        }
        self.raw_use_among(Value::parse(value).parts(), false, is_token)
    }

    fn raw_use_among(
        &self,
        mut parts: Parts<'_>,
        in_color: bool,
        is_token: &dyn Fn(&str) -> bool,
    ) -> Option<RawUse<'i>> {
        parts.find_map(|part| match part.kind {
            Kind::Var(name) => {
                let mut own = self.aliases(name).take_while(|name| !is_token(name));
                let color = *own.find_map(|name| self.raw.get(name.as_str()))?;
                (in_color || !is_channels(color)).then(|| RawUse { span: part.span(), color })
            }
            Kind::Function(name) => self.raw_use_among(part.inside, is_color_function(name), is_token),
            _ => None,
        })
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.keys().copied()
    }
}

/// Whether a value is three numbers, as `rgb(var(--ink))` takes them.
fn is_channels(value: &str) -> bool {
    let channels = || value.split([',', ' ']).filter(|channel| !channel.is_empty());
    channels().count() == 3 && channels().all(|channel| channel.trim_end_matches('%').parse::<f32>().is_ok())
}

/// The custom property that a declaration of `name` sets or registers, in the rule with this head.
pub(super) fn defined_by<'a>(name: &'a str, head: Option<&'a str>) -> Option<&'a str> {
    let registered = head.and_then(|head| head.strip_prefix("@property"));
    registered.map(str::trim).or(Some(name)).filter(|name| name.starts_with("--"))
}
