//! Catches a model that was asked for a raw colour and wrote some token instead.
//!
//! The guard cannot: the token passes. But it is a snap all the same, so the user gets the guard's question.

use super::proposal::for_each_value;
use super::scope::Tools;
use crate::css::color::to_bytes;
use crate::guard::{Clarification, Source, check_scalar, raw_colors_in_prose, replace, tokens_in};
use crate::tokens::Token;
use crate::tree::{Edit, Scalar};

pub(super) fn substituted_color(tools: &Tools<'_>, request: &str) -> Option<Clarification> {
    /// Each is looked for in all that was read.
    const MOST_COLORS: usize = 16;
    let colors = raw_colors_in_prose(request);
    if colors.is_empty() {
        return None;
    }
    let (catalog, edits) = (&tools.catalog, tools.copy.edits());
    let mut written: Vec<(&str, &Scalar)> = Vec::new();
    for_each_value(edits, |key, value| written.push((key, value)));
    let mut painted: Vec<(&str, &Token)> = Vec::new();
    for &(key, value) in &written {
        let tokens = tokens_in(key, value, catalog).into_iter();
        painted.extend(tokens.filter(|token| token.rgba.is_some()).map(|token| (key, token)));
    }
    let is_named = |token: &Token| request.contains(&token.id) || request.contains(&token.name);
    let &(key, chosen) = painted.iter().find(|(_, token)| !is_named(token))?;

    colors.into_iter().take(MOST_COLORS).find_map(|color| {
        let source @ Source::Color(rgba) = Source::parse(color, catalog)? else { return None };
        let is_a_tokens_value =
            painted.iter().any(|(_, token)| token.rgba.map(to_bytes) == Some(to_bytes(rgba)));
        let is_written_out =
            written.iter().any(|(_, value)| value.as_str().is_some_and(|text| text.contains(color)));
        // A colour that the design holds is named to point at something, not to ask for it.
        let replaced = edits.iter().filter_map(|edit| match edit {
            Edit::Set { key, was: Some(was), .. } => Some((key.as_str(), was)),
            _ => None,
        });
        let mut held = replaced.chain(tools.copy.known_nodes().flat_map(|node| node.props.iter()));
        if is_a_tokens_value
            || is_written_out
            || held.any(|(key, value)| replace(key, value, &source, chosen, catalog).is_some())
        {
            return None;
        }
        check_scalar(key, &color.into(), catalog).err()
    })
}
