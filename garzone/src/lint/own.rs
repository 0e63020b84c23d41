//! The custom properties that a style sheet uses and that are no tokens.

use foldhash::HashMap;

use crate::css::sheet::Declaration;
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
    pub fn read(&mut self, declaration: &Declaration<'_, 'i>) {
        let Declaration { name, value, .. } = *declaration;
        let Some(defined) = defined_by(declaration) else { return };
        if defined != name {
            // A registered property may hold anything.
            self.definitions.insert(defined.into(), None);
            return;
        }
        self.definitions.entry(name.into()).or_insert(Some(value)).take_if(|held| *held != value);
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

/// The custom property that a declaration sets or registers.
pub(super) fn defined_by<'a>(declaration: &Declaration<'a, '_>) -> Option<&'a str> {
    let registered = declaration.path.last().and_then(|head| head.strip_prefix("@property"));
    registered.map(str::trim).or(Some(declaration.name)).filter(|name| name.starts_with("--"))
}
