//! Lists of tokens that share a budget.

use std::fmt::Write;

use compact_str::format_compact;

use crate::guard::is_named_color;
use crate::tokens::{Catalog, Role, Token};
use crate::tree::Text;

/// The model tokens, as [`cost`] counts them, that all entries together may take.
const BUDGET: usize = 1350;

/// Where one of these comes early in an id, the token is the system's own, and not one component's.
const ROLE_WORDS: &[&str] = &[
    "text",
    "fg",
    "foreground",
    "bg",
    "background",
    "surface",
    "layer",
    "border",
    "stroke",
    "icon",
    "font",
    "shadow",
];

pub(super) struct Entry {
    pub text: Text,
    /// The lowest are shown first.
    pub rank: usize,
    /// How many tokens it stands for.
    pub tokens: usize,
}

impl Entry {
    /// A token's entry, unless it is one that should not be offered.
    pub fn of(token: &Token, note: Option<&str>) -> Option<Self> {
        let id = token.id.as_str();
        if !is_offered(token) {
            return None;
        }
        // Written bare, the token `white` would be refused as a raw colour.
        let mut text = if is_named_color(id) { format_compact!("var(--{id})") } else { id.into() };
        text.extend(note.into_iter().flat_map(|note| [" (", note, ")"]));
        let lower = id.to_ascii_lowercase();
        let role_at = lower.split('-').position(|word| ROLE_WORDS.iter().any(|role| word.contains(role)));
        let words = id.matches(|letter: char| letter == '-' || letter.is_ascii_uppercase()).count();
        let is_special = !(lower.ends_with("default") || lower.ends_with("primary"));
        let rank = words + usize::from(is_special) + 3 * (role_at.unwrap_or(2) + token.roles.iter().count());
        Some(Self { text, rank, tokens: 1 })
    }
}

/// Whether a model may be shown this token as one to use.
pub(crate) fn is_offered(token: &Token) -> bool {
    !token.deprecated && is_plain(&token.id)
}

/// Whether a name is short and has no room for prose or markup.
pub(super) fn is_plain(name: &str) -> bool {
    name.len() <= 64 && name.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '-' | '_'))
}

pub(super) struct Section {
    pub title: String,
    pub entries: Vec<Entry>,
    /// How many entries it gets in each round of sharing out the budget.
    pub weight: usize,
}

impl Section {
    pub fn new(title: String, entries: Vec<Entry>) -> Self {
        Self { title, entries, weight: 1 }
    }
}

/// One line for each section that has entries. They take turns at the budget, so each shows some.
pub(super) fn fit(sections: Vec<Section>) -> String {
    fit_with(sections, "listTokens")
}

/// Like [`fit`], with the place where the entries that do not fit can be found.
pub(super) fn fit_with(mut sections: Vec<Section>, place: &str) -> String {
    sections.retain(|section| !section.entries.is_empty());
    let mut turns: Vec<_> = (sections.iter().enumerate())
        .flat_map(|(index, section)| {
            let mut order: Vec<_> = (0..section.entries.len()).collect();
            order.sort_by_key(|&at| section.entries[at].rank);
            order.into_iter().enumerate().map(move |(turn, at)| (turn / section.weight, index, at))
        })
        .collect();
    turns.sort_unstable();

    let (mut left, mut shown) = (BUDGET, vec![Vec::new(); sections.len()]);
    for (round, index, at) in turns {
        match left.checked_sub(cost(&sections[index].entries[at].text)) {
            None if round > 0 => break,
            rest => left = rest.unwrap_or(0),
        }
        shown[index].push(at);
    }

    let mut out = String::new();
    for (section, mut shown) in sections.iter().zip(shown) {
        shown.sort_unstable();
        let entries: Vec<_> = shown.iter().map(|&at| section.entries[at].text.as_str()).collect();
        out.extend([&section.title, ": ", &entries.join(", ")]);
        let all: usize = section.entries.iter().map(|entry| entry.tokens).sum();
        let hidden = all - shown.iter().map(|&at| section.entries[at].tokens).sum::<usize>();
        if hidden > 0 {
            let _ = write!(out, ", and {hidden} more in {place}");
        }
        out.push('\n');
    }
    out
}

/// A generous count of an entry's model tokens, with its comma. Small models spend one on each digit.
fn cost(text: &str) -> usize {
    const LETTERS_PER_TOKEN: usize = 6;
    let (mut tokens, mut run) = (2, 0);
    for byte in text.bytes() {
        run = if byte.is_ascii_lowercase() { run + 1 } else { usize::from(byte.is_ascii_uppercase()) };
        tokens += usize::from(run % LETTERS_PER_TOKEN == 1 || run == 0);
    }
    tokens
}

/// A section's title, with the props that take `role`: the built-in ones, then the host's own.
pub(super) fn title(name: &str, props: &str, role: Role, catalog: &Catalog) -> String {
    const MOST_OWN_PROPS: usize = 6;
    let own = catalog.options().props.iter().filter(|(key, roles)| roles.contains(role) && is_plain(key));
    let props: Vec<_> =
        [props].into_iter().chain(own.take(MOST_OWN_PROPS).map(|(key, _)| key.as_str())).collect();
    format!("{name} ({})", props.join(", "))
}
