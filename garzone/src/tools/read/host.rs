//! What the model is told of a host's description: its pages, types, props and notes.

use super::quote::{push, push_word, quoted, quoted_up_to};
use crate::port::{Description, Form, Page, PropSpec, ValueKind, Values};
use crate::tokens::Catalog;
use crate::tools::context::ToolContext;
use crate::tree::vocabulary::{longhands, prop_kind, shorthand_of, write_rank};
use crate::tree::{Scalar, Text};

const MAX_WORDS: usize = 24;
const MAX_PAGES: usize = 40;
const MAX_NAME_BYTES: usize = 80;

/// The lines for the first message. They are outside the read budget, since nothing else tells the model of them.
pub(super) fn described(tools: &ToolContext<'_>) -> String {
    let (host, mut out) = (&tools.host, pages(tools));
    // What Garzone's own formats take is no news to the model.
    if host.has_specs() || tools.copy.draft().is_none_or(|draft| draft.source().is_none()) {
        push_types(&mut out, host);
        let is_news = |key: &&Text| {
            host.prop_specs.get(*key).is_some_and(|spec| *spec != PropSpec::default())
                || prop_kind(key).is_none() && host.values(key, &tools.catalog).form != Form::Any
        };
        for key in host.props.iter().flatten().filter(is_news) {
            push(
                &mut out,
                format_args!("{} takes {}\n", word(key), spell_values(host, key, &tools.catalog, None)),
            );
        }
    }
    if let Some(notes) = &host.notes {
        push(&mut out, format_args!("Notes: {}\n", quoted_up_to(notes, usize::MAX)));
    }
    out
}

/// A line that lists the pages, if there are several.
pub(super) fn pages(tools: &ToolContext<'_>) -> String {
    let others: Vec<&Page> = tools.host.pages.iter().filter(|page| page.id != tools.selection.root).collect();
    let named = others.iter().map(|page| format!("{} ({})", quoted(&page.id), quoted_up_to(&page.name, 60)));
    if others.is_empty() { String::new() } else { format!("Other pages: {}\n", list(named, MAX_PAGES)) }
}

fn push_types(out: &mut String, host: &Description) {
    let all = || host.props.iter().flatten();
    if host.type_specs.is_empty() {
        if !host.types.is_empty() {
            push(
                out,
                format_args!("More types: {}\n", list(host.types.iter().map(|kind| word(kind)), usize::MAX)),
            );
        }
        if host.props.is_some() {
            push(out, format_args!("The only props: {}\n", spell_props(all())));
        }
        return;
    }
    let follows = |kind: &str| kind == "instance" && host.type_specs[kind].props.is_none();
    let is_shared = |key: &&Text| {
        *key != "component" && host.type_specs.keys().all(|kind| follows(kind) || host.takes(kind, key))
    };
    out.push_str("The only types and their props:\n");
    if all().any(|key| is_shared(&key)) {
        push(out, format_args!("- each type: {}\n", spell_props(all().filter(is_shared))));
    }
    for (kind, spec) in &host.type_specs {
        push(out, format_args!("- {}", word(kind)));
        let remarks = [
            (spec.insert == Some(false), " (cannot be inserted)"),
            (kind != "frame" && host.takes_children(kind), " (takes children)"),
            (kind == "frame" && !host.takes_children(kind), " (takes no children)"),
            (follows(kind), " (as its component)"),
        ];
        out.extend(remarks.iter().filter(|(applies, _)| *applies).map(|(_, remark)| *remark));
        let is_own = |key: &&Text| match key.as_str() {
            "component" => kind == "instance",
            _ => !follows(kind) && host.takes(kind, key) && !is_shared(key),
        };
        match spell_props(all().filter(is_own)) {
            own if own.is_empty() => out.push('\n'),
            own => push(out, format_args!(": {own}\n")),
        }
    }
}

/// Names in the vocabulary's order, with each full set of longhands as its shorthand.
pub(in crate::tools) fn spell_props<'a>(keys: impl Iterator<Item = &'a Text>) -> String {
    let keys: Vec<&str> = keys.map(Text::as_str).collect();
    let is_whole =
        |shorthand: &&str| longhands(shorthand).into_iter().flatten().all(|side| keys.contains(side));
    let mut names: Vec<&str> =
        keys.iter().map(|key| shorthand_of(key).filter(is_whole).unwrap_or(key)).collect();
    names.sort_by_key(|name| (write_rank(name), *name));
    names.dedup();
    list(names.into_iter().map(word), usize::MAX)
}

/// Such as `px from 0 to 40, or hug`. Of many words, those that resemble `wrong` come first.
pub(in crate::tools) fn spell_values(
    host: &Description,
    key: &str,
    catalog: &Catalog,
    wrong: Option<&Scalar>,
) -> String {
    let Values { form, mut words, min, max, .. } = host.values(key, catalog);
    let roles = catalog.options().props.get(key).into_iter().flat_map(|roles| roles.iter());
    let roles = roles.map(|role| role.as_str()).collect::<Vec<_>>().join(" or ");
    let mut out = match form {
        Form::Kind(ValueKind::Word) => String::new(),
        Form::Kind(ValueKind::Color | ValueKind::Length) if !roles.is_empty() => format!("one {roles} token"),
        Form::Kind(ValueKind::Color) => "one colour token".into(),
        Form::Kind(ValueKind::Length) => "px".into(),
        Form::Kind(ValueKind::Number) => "a number".into(),
        Form::Kind(ValueKind::Integer) => "a whole number".into(),
        Form::Kind(ValueKind::Flag) => "true or false".into(),
        Form::LineHeight => "a multiple of the font size, or px".into(),
        Form::Font => "the name of one font".into(),
        Form::Any if prop_kind(key).is_some() => "a plain CSS value".into(),
        Form::Kind(ValueKind::Text) | Form::Any => "text".into(),
    };
    match (min.filter(|_| form.has_range()), max.filter(|_| form.has_range())) {
        (Some(min), Some(max)) => push(&mut out, format_args!(" from {min} to {max}")),
        (Some(min), None) => push(&mut out, format_args!(" from {min} up")),
        (None, Some(max)) => push(&mut out, format_args!(" up to {max}")),
        (None, None) => {}
    }
    if let Some(wrong) = wrong.filter(|_| words.len() > MAX_WORDS) {
        let wrong: String = wrong.to_string().chars().take(MAX_NAME_BYTES).collect();
        words.sort_by_cached_key(|word| strsim::levenshtein(word, &wrong));
    }
    if !words.is_empty() {
        out += if out.is_empty() { "one of: " } else { ", or: " };
        out += &list(words.into_iter().map(word), MAX_WORDS);
    }
    out
}

fn word(text: &str) -> String {
    let mut out = String::new();
    push_word(&mut out, text, MAX_NAME_BYTES);
    out
}

fn list(items: impl ExactSizeIterator<Item = String>, most: usize) -> String {
    let left = items.len().saturating_sub(most);
    let shown = items.take(most).collect::<Vec<_>>().join(", ");
    if left == 0 { shown } else { format!("{shown} (+{left} more)") }
}
