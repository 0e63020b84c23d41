//! Whether the lengths whose names say spacing, radius or font size make a scale, or are only some components' own.

use compact_str::CompactString;
use foldhash::HashMap;

use super::length::{Measure, measure};
use crate::tokens::Token;
use crate::tokens::words::words;

type Words = [CompactString];

/// Sizes with names such as `radius-card` are a scale from this many on.
const NAMED_STEPS: usize = 3;
/// Numbered sizes after a word that names no component, as in `acme-space-2`, are a scale from this many on.
const PREFIXED_STEPS: usize = 3;

/// The first word of most ids, which so is the system's and no component's.
fn common_prefix<'a>(all: &mut dyn Iterator<Item = &'a Token>) -> Option<&'a str> {
    let (mut counts, mut total) = (HashMap::<&str, usize>::default(), 0);
    for token in all {
        *counts.entry(token.id.split(['-', '_']).next().unwrap_or_default()).or_default() += 1;
        total += 1;
    }
    counts
        .into_iter()
        .find(|&(word, count)| count > 1 && count * 2 > total && !is_component(word))
        .map(|(word, _)| word)
}

/// Whether the `members`, among `all` tokens, are a scale.
pub(in crate::tokens) fn is_scale<'a>(
    members: &mut dyn Iterator<Item = &'a Token>,
    all: &mut dyn Iterator<Item = &'a Token>,
) -> bool {
    let members: Vec<_> = members.map(|token| (telling_words(token), token)).collect();
    let prefix = members.first().and_then(|_| common_prefix(all)).map(words).unwrap_or_default();
    let mut labelled: HashMap<&Words, usize> = HashMap::default();
    let (mut general, mut computed, mut has_step) = (Vec::new(), 0, false);
    // A group of a token file, as in `radius.card`, is made on purpose.
    let mut grouped = 0;
    for (words, token) in &members {
        let words =
            words.strip_prefix(&prefix[..]).filter(|rest| measure(rest) == measure(words)).unwrap_or(words);
        let end = (1..=words.len())
            .find(|&end| !matches!(measure(&words[..end]), Measure::Unknown | Measure::Size));
        let (stem, rest) = words.split_at(end.unwrap_or(0));
        // In `text-lg` the label is what makes it a size.
        let has_label = words[stem.len().saturating_sub(1)..].iter().any(|word| is_label(word));
        if has_label && !token.computed && rest.len() <= 2 && !stem.iter().any(|word| is_component(word)) {
            *labelled.entry(stem).or_default() += 1;
        }
        if stem.iter().rev().skip(1).all(|word| is_general(word)) {
            general.push(token.value.as_str());
            computed += usize::from(token.computed);
            has_step |= has_label;
            grouped += usize::from(token.language.is_none() && token.name.contains(['.', '/']));
        }
    }
    // Any length may be one of the steps that are not known.
    if computed > 0 && computed * 3 >= general.len() {
        return false;
    }
    general.sort_unstable();
    general.dedup();
    has_step
        || grouped > 1
        || general.len() >= NAMED_STEPS
        || labelled.values().any(|&steps| steps >= PREFIXED_STEPS)
}

fn telling_words(token: &Token) -> Vec<CompactString> {
    let name = token.name_in_library().unwrap_or(&token.name);
    let own = Some(words(name)).filter(|own| token.language.is_none() && measure(own) != Measure::Unknown);
    own.unwrap_or_else(|| words(&token.id))
}

/// A word that places a step among others.
fn is_label(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_digit())
        || matches!(
            word.trim_start_matches('x'),
            "s" | "sm" | "m" | "md" | "l" | "lg" | "small" | "medium" | "large"
        )
}

fn is_component(word: &str) -> bool {
    matches!(word, "button" | "btn" | "input" | "field" | "control" | "form" | "card" | "panel" | "container")
        || matches!(
            word,
            "modal" | "dialog" | "tab" | "table" | "menu" | "nav" | "sidebar" | "page" | "section"
        )
        || matches!(word, "icon" | "avatar" | "badge" | "chip" | "tag" | "toggle" | "tooltip")
}

/// A word that groups tokens, and names no part of a design.
fn is_general(word: &str) -> bool {
    matches!(
        word,
        "border" | "font" | "fonts" | "text" | "type" | "typography" | "typescale" | "heading" | "body"
    ) || matches!(
        word,
        "size" | "sizes" | "sizing" | "dimension" | "dimensions" | "scale" | "shape" | "layout"
    ) || matches!(
        word,
        "base" | "global" | "default" | "core" | "theme" | "token" | "tokens" | "sys" | "system"
    ) || matches!(word, "ref" | "primitive" | "primitives" | "semantic" | "foundation" | "ui" | "ds" | "app")
}
