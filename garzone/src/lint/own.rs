//! The custom properties that a style sheet uses and that are no tokens.

use foldhash::HashMap;

use super::readers::reading::Reading;
use crate::css::value::{Kind, Value};
use crate::guard::stored::Found;
use crate::tokens::{Catalog, Role};
use crate::tree::Text;

/// The custom properties that a sheet defines.
#[derive(Default)]
pub(super) struct OwnProperties<'i> {
    /// Each with its value, if that is the same wherever it is defined.
    definitions: HashMap<Text, Option<&'i str>>,
}

impl<'i> OwnProperties<'i> {
    pub fn of(reading: &'i Reading<'_>) -> Self {
        let mut definitions = HashMap::default();
        for (rule, declaration) in &reading.declarations {
            let value = declaration.value.as_str();
            match defined_by(&declaration.name, reading.head(*rule)) {
                // A registered property may hold anything.
                Some(name) if name != declaration.name => _ = definitions.insert(name.into(), None),
                Some(name) => {
                    _ = definitions.entry(name.into()).or_insert(Some(value)).take_if(|held| *held != value)
                }
                None => {}
            }
        }
        Self { definitions }
    }

    /// A property that is just another name for a token is held to that token's role.
    pub fn resolve<'c>(&self, name: &str, catalog: &'c Catalog) -> Option<Found<'c>> {
        const MOST_STEPS: usize = 16;
        let mut definition = self.definitions.get(name)?;
        for _ in 0..MOST_STEPS {
            let Some(value) = definition.filter(|value| value.len() < 200).map(Value::parse) else {
                break;
            };
            let Some(Kind::Var(target)) = value.parts().only().map(|part| part.kind) else { break };
            match (catalog.property(target), self.definitions.get(&**target)) {
                // Giving a primitive a purpose is what a token's definition does.
                (Some(token), _) if !token.roles.contains(Role::Primitive) => {
                    return Some(Found::Token(token));
                }
                (None, Some(next)) => definition = next,
                _ => break,
            }
        }
        Some(Found::Own)
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.definitions.keys().map(Text::as_str)
    }
}

/// The custom property that a declaration of `name` sets or registers, in the rule with this head.
pub(super) fn defined_by<'a>(name: &'a str, head: Option<&'a str>) -> Option<&'a str> {
    let registered = head.and_then(|head| head.strip_prefix("@property"));
    registered.map(str::trim).or(Some(name)).filter(|name| name.starts_with("--"))
}
