//! The custom properties that a style sheet uses and that are no tokens.

use foldhash::{HashMap, HashSet};

use super::scope::Scope;
use crate::css::color::{parse_rgba, to_bytes};
use crate::css::sheet::Declaration;
use crate::css::value::{Kind, Value};
use crate::guard::stored::Found;
use crate::tokens::{Catalog, Role, Token};
use crate::tree::Text;

/// The custom properties that a sheet defines.
#[derive(Default)]
pub(super) struct OwnProperties<'i> {
    /// Each with its value, if that is the same wherever it is defined.
    definitions: HashMap<Text, Option<&'i str>>,
    /// The ids of the tokens that it gives another value, outside the rules of a theme.
    redefined: HashSet<String>,
    scope: Scope<'i>,
}

impl<'i> OwnProperties<'i> {
    pub fn read(&mut self, declaration: &Declaration<'_, 'i>, catalog: &Catalog) {
        let Declaration { path, name, value, .. } = *declaration;
        if let Some(registered) = path.last().and_then(|head| head.strip_prefix("@property")) {
            self.definitions.insert(registered.trim().into(), None);
        }
        if !name.starts_with("--") {
            return;
        }
        self.definitions.entry(name.into()).or_insert(Some(value)).take_if(|held| *held != value);
        let Some(token) = catalog.property(name) else { return };
        self.scope.enter(path, catalog);
        if !self.scope.is_other_theme {
            let rem = catalog.options().rem;
            let px = Value::parse(value).parts().only().and_then(|part| part.px(rem));
            let differs = match (parse_rgba(value), px) {
                (Some(rgba), _) => token.rgba.map(to_bytes) != Some(to_bytes(rgba)),
                (_, Some(_)) => token.px != px,
                _ => !self.scope.is_root,
            };
            self.redefined.extend(differs.then(|| token.id.clone()));
        }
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

    pub fn redefines(&self, token: &Token) -> bool {
        self.redefined.contains(&token.id)
    }
}

/// How the ids of a catalog begin, and how a sheet's own properties do.
pub(super) struct Families<'a> {
    /// A first word that all ids share, such as `bs-`, and which so says nothing.
    prefix: &'a str,
    tokens: HashSet<&'a str>,
    own: HashSet<&'a str>,
}

impl<'a> Families<'a> {
    pub fn of(catalog: &'a Catalog, own: &'a OwnProperties<'_>) -> Self {
        let ids = || catalog.tokens().iter().map(|token| token.id.as_str());
        let first = ids().next().and_then(|id| id.split_inclusive('-').next());
        let prefix = first.filter(|first| ids().all(|id| id.starts_with(first))).unwrap_or_default();
        let own = own.definitions.keys().filter(|name| catalog.property(name).is_none());
        let own = own.filter_map(|name| name.strip_prefix("--")).flat_map(beginnings).collect();
        Self { prefix, tokens: ids().flat_map(beginnings).collect(), own }
    }

    /// Whether an id that names no token was meant to: it begins as one does, and as no own property does for longer.
    pub fn claims(&self, id: &str) -> bool {
        let longest = |known: &HashSet<&str>| {
            beginnings(id).take_while(|start| known.contains(start)).last().map_or(0, str::len)
        };
        let shared = longest(&self.tokens);
        shared > self.prefix.len() && shared >= longest(&self.own)
    }
}

/// An id's first word, its first two, and so on.
fn beginnings(id: &str) -> impl Iterator<Item = &str> {
    const MOST_WORDS: usize = 6;
    id.match_indices('-').map(|(end, _)| &id[..end]).chain([id]).take(MOST_WORDS)
}
