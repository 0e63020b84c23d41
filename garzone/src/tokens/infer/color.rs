//! A colour's roles, by the words of its name.

use compact_str::CompactString;

use super::neighbours::{Neighbours, numbered};
use super::vocabulary::{hint, is_brand, is_component, is_decoration, is_hue, is_palette, slot};
use crate::tokens::words::has;
use crate::tokens::{Role, Roles, Rule, Token};

type Words = [CompactString];

/// The roles and the rule that gave them; none if the name does not tell.
pub(super) fn roles(
    words: &Words,
    token: &Token,
    is_aliased: bool,
    neighbours: &Neighbours<'_>,
) -> Option<(Roles, Rule)> {
    // What follows `on` is the colour behind this one.
    let on = words.iter().position(|word| word == "on").filter(|at| at + 1 < words.len());
    let own = &words[..on.unwrap_or(words.len())];
    if let Some(roles) = named_slots(own).or(on.map(|_| Role::Text.into())) {
        return Some((roles, Rule::Word));
    }
    if words.iter().any(|word| is_decoration(word)) {
        return None;
    }
    let by = |rule| move |role: Role| (role.into(), rule);
    (paired_text(words, neighbours).or_else(|| paired_fill(words, neighbours)).map(by(Rule::Pair)))
        .or_else(|| hinted_slot(words).map(by(Rule::Hint)))
        .or_else(|| ramp(words, token, neighbours))
        .or_else(|| words.iter().any(|word| is_brand(word)).then_some(Role::Accent).map(by(Rule::Brand)))
        .or_else(|| in_palette(words, is_aliased, neighbours).map(|rule| (Role::Primitive.into(), rule)))
        .or_else(|| by_convention(words, neighbours).map(by(Rule::Pair)))
}

/// The last slot that is named, and those that `and` joins to it, as in `Text and icons`.
fn named_slots(words: &Words) -> Option<Roles> {
    let last = named_slot(words)?;
    let mut roles = Roles::from(last);
    for three in words.windows(3).rev().filter(|three| matches!(three[1].as_str(), "and" | "or")) {
        if let Some((role, _)) = slot(&three[0]).zip(slot(&three[2]).filter(|role| roles.contains(*role))) {
            roles = roles | role.into();
        }
    }
    Some(roles)
}

/// The last word that names a slot.
fn named_slot(words: &Words) -> Option<Role> {
    let mut found: Option<(&str, Role)> = None;
    for (at, word) in words.iter().enumerate() {
        let next = words.get(at + 1).map_or("", CompactString::as_str);
        found = match (found, slot(word)) {
            _ if word == "shadow" => None,
            // `bg-icon` lies behind an icon, and `text-outline` is the text of an outlined variant.
            (Some(("bg" | "background", _)), Some(Role::Icon)) => found,
            (Some((_, Role::Text | Role::Icon)) | Some(("bg" | "background", _)), _) if word == "outline" => {
                found
            }
            (_, Some(role)) if !is_component(word, next) => Some((word, role)),
            _ => found,
        };
    }
    found.map(|(_, role)| role)
}

/// `card-color` and `card-color-hover` are text where there is a `card-bg`, as in CSS.
fn paired_text(words: &Words, neighbours: &Neighbours<'_>) -> Option<Role> {
    let at = words.iter().rposition(|word| word == "color")?;
    let (stem, state) = (&words[..at], &words[at + 1..]);
    // Early in a name, or before a hue, `color` is only the group that the token is in.
    let is_group = at == 0
        || (at == 1 && !state.is_empty())
        || state.len() > 2
        || state.iter().any(|word| {
            is_brand(word) || is_hue(word) || hint(word).is_some() || word.parse::<u32>().is_ok()
        });
    // In `color-soft-color`, beside `color-soft`, the first `color` is the group and the second a prop.
    let is_twin = state.is_empty() && has!(stem, "color") && neighbours.has_color(stem);
    (is_twin || (!is_group && neighbours.has_background(stem))).then_some(Role::Text)
}

fn paired_fill(words: &Words, neighbours: &Neighbours<'_>) -> Option<Role> {
    let (last, group) = words.split_last()?;
    // In shadcn/ui, known by its `muted-foreground`, `accent` is the pale fill of a hovered row.
    let is_hover_fill = last == "accent"
        && neighbours.has_foreground(words)
        && neighbours.has_foreground(&[group, &["muted".into()]].concat());
    (is_hover_fill || (has!(group, "color") && neighbours.has_color(words))).then_some(Role::Surface)
}

fn hinted_slot(words: &Words) -> Option<Role> {
    let is_ramp_step =
        || numbered(words).is_some_and(|(stem, _)| stem.last().is_some_and(|word| is_hue(word)));
    let hinted = words.iter().rev().find_map(|word| hint(word)).filter(|_| !is_ramp_step());
    // After a component or a brand word, `focus` is only a state.
    let is_focus = has!(words[..words.len().min(3)], "focus") && !words.iter().any(|word| is_brand(word));
    hinted.or((is_focus && numbered(words).is_none()).then_some(Role::Border))
}

fn ramp(words: &Words, token: &Token, neighbours: &Neighbours<'_>) -> Option<(Roles, Rule)> {
    let (stem, step) = numbered(words)?;
    let primitive = Roles::from(Role::Primitive);
    if neighbours.is_twelve_steps(stem) && !has!(stem, "black" | "white") {
        let role = match step {
            ..=5 => Role::Surface,
            6..=8 => Role::Border,
            9..=10 => Role::Accent,
            _ => Role::Text,
        };
        return Some((primitive | role.into(), Rule::Palette));
    }
    let is_shade = || step >= 5 && stem.iter().rev().take(2).any(|word| is_hue(word));
    // Steps of transparency are laid over other colours as they are.
    let is_sure = token.rgba.is_none_or(|[.., alpha]| alpha == 1.0);
    (neighbours.is_ramp(stem) || is_shade())
        .then_some((primitive, if is_sure { Rule::Palette } else { Rule::Hint }))
}

/// A hue's name alone does not make a primitive: many files have a `green` that designs use directly.
fn in_palette(words: &Words, is_aliased: bool, neighbours: &Neighbours<'_>) -> Option<Rule> {
    let is_among_ramps = |at: usize| neighbours.is_palette(&words[..at]) || neighbours.is_ramp(&words[..=at]);
    let hue = words.iter().position(|word| is_hue(word));
    (words.iter().any(|word| is_palette(word)).then_some(Rule::Palette))
        .or(hue.filter(|&at| is_aliased || is_among_ramps(at)).map(|_| Rule::Hint))
}

fn by_convention(words: &Words, neighbours: &Neighbours<'_>) -> Option<Role> {
    match words.last()?.as_str() {
        _ if neighbours.has_foreground(words) => Some(Role::Surface),
        // shadcn/ui draws its inputs' borders with it.
        "input" if neighbours.has_foreground(&words[..words.len() - 1]) => Some(Role::Border),
        _ => None,
    }
}
