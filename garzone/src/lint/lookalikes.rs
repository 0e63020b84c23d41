//! Tells a misspelt or retired token from a custom property that was never meant to be one.

use foldhash::{HashMap, HashSet};

use super::finding::Finding;
use super::own::OwnProperties;
use super::readers::spelling::short;
use crate::css::value::{Kind, Parts, Value};
use crate::guard::Reason;
use crate::tokens::Catalog;

/// First words that name a kind of token, and so are no vendor's prefix even if every id has them.
const KINDS: &[&str] = &["color-", "colour-", "text-", "size-", "space-", "spacing-", "radius-"];

/// How the ids of a catalog begin, and how a sheet's own properties do.
pub(super) struct TokenLookalikes<'a> {
    /// A first word that all ids share, such as `bs-`, and which so says nothing.
    prefix: &'a str,
    tokens: HashSet<&'a str>,
    own: HashSet<&'a str>,
    /// The first words of the ids, with and without the prefix, by what follows them.
    first_words: HashMap<&'a str, Vec<&'a str>>,
}

impl<'a> TokenLookalikes<'a> {
    pub fn of(catalog: &'a Catalog, own: &'a OwnProperties<'_>) -> Self {
        let ids = || catalog.tokens().iter().map(|token| token.id.as_str());
        let first = ids().next().and_then(|id| id.split_inclusive('-').next());
        let first = first.filter(|first| !KINDS.contains(first));
        let prefix = first.filter(|first| ids().all(|id| id.starts_with(first))).unwrap_or_default();
        let own = own.names().filter(|name| catalog.property(name).is_none());
        let own = own.filter_map(|name| name.strip_prefix("--")).flat_map(beginnings).collect();
        let mut first_words: HashMap<_, Vec<_>> = HashMap::default();
        for (word, rest) in ids().flat_map(|id| [id, &id[prefix.len()..]]).map(split_first_word) {
            first_words.entry(rest).or_default().push(word);
        }
        Self { prefix, tokens: ids().flat_map(beginnings).collect(), own, first_words }
    }

    /// Whether an id that names no token was meant to.
    pub fn claims(&self, id: &str) -> bool {
        self.begins_as_a_token(id) || self.is_one_slip_from_a_token(id)
    }

    /// It begins as a token does, and as no own property does for longer.
    fn begins_as_a_token(&self, id: &str) -> bool {
        let longest = |known: &HashSet<&str>| {
            beginnings(id).take_while(|start| known.contains(start)).last().map_or(0, str::len)
        };
        let shared = longest(&self.tokens);
        shared > self.prefix.len() && shared >= longest(&self.own)
    }

    /// It is a token but for one slip in its first word, as `txet-link` is, or for a forgotten prefix.
    fn is_one_slip_from_a_token(&self, id: &str) -> bool {
        /// Shorter words, such as `tab` and `tag`, are often one letter apart.
        const SHORTEST: usize = 4;
        let (word, rest) = split_first_word(id.strip_prefix(self.prefix).unwrap_or(id));
        // They seldom have letters swapped or dropped, and the same two words after them.
        let is_no_other_word = |known: &str| rest.contains('-') && strsim::hamming(known, word) != Ok(1);
        self.first_words.get(rest).into_iter().flatten().any(|known| {
            known.eq_ignore_ascii_case(word)
                || (known.len() >= SHORTEST || is_no_other_word(known))
                    && strsim::osa_distance(known, word) == 1
        })
    }
}

/// The finding of a custom property's definition that refers to a token that does not exist, with no fallback.
pub(super) fn misspelt_in_definition(
    name: &str,
    value: &str,
    catalog: &Catalog,
    is_misspelt: &dyn Fn(&str) -> bool,
) -> Option<Finding> {
    const OFFERED: usize = 3;
    fn first(mut parts: Parts<'_>, is_misspelt: &dyn Fn(&str) -> bool) -> Option<String> {
        parts.find_map(|part| match part.kind {
            Kind::Var(name) if part.inside.is_empty() => is_misspelt(name).then(|| name.to_string()),
            _ => first(part.inside, is_misspelt),
        })
    }
    let wrong = short(&first(value.contains("--").then(|| Value::parse(value))?.parts(), is_misspelt)?);
    let ids = catalog.tokens().iter().filter(|token| !token.deprecated).map(|token| &token.id);
    let distances = ids.map(|id| (strsim::osa_distance(id, &wrong[2..]), id));
    let mut near: Vec<_> = distances.filter(|(distance, id)| distance * 2 <= id.len()).collect();
    near.sort_unstable();
    let message = format!("var({wrong}) is not one of the design tokens.");
    let candidates = near.into_iter().take(OFFERED).map(|(_, id)| id.clone()).collect();
    Some(Finding { candidates, ..Finding::new(name, value, Reason::UnknownToken, message) })
}

fn split_first_word(id: &str) -> (&str, &str) {
    id.split_once('-').unwrap_or((id, ""))
}

/// An id's first word, its first two, and so on.
fn beginnings(id: &str) -> impl Iterator<Item = &str> {
    const MOST_WORDS: usize = 6;
    id.match_indices('-').map(|(end, _)| &id[..end]).chain([id]).take(MOST_WORDS)
}
