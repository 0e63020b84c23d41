//! From a prop as a model wrote it to props that the host may be given.

use super::advice::instead_of;
use super::component_names::component_id;
use super::host_values::{declared_word, expand_for_host};
use super::longhands::{Parsed, Setting, expand};
use super::shadows::shadow_in_use;
use crate::guard::{Clarification, Reason, check_scalar, check_swapped, check_with_pieces, stored_pieces};
use crate::tokens::{Token, spell_theme};
use crate::tools::args::as_text;
use crate::tools::call_error::{CallError, CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::raw_props::RawProps;
use crate::tools::read::quote::quoted;
use crate::tools::spelling::in_full;
use crate::tree::vocabulary::{self, PropKind, prop_kind, write_rank};
use crate::tree::{Props, Scalar, Text};

/// The most bytes in one value: a page of prose, or a small image as a data URL.
const MAX_VALUE_BYTES: usize = 1 << 20;

/// A call's props, each once and as the vocabulary spells it, in the one order that they are written.
pub(super) struct OrderedProps(pub Vec<(Text, Option<Scalar>)>);

impl OrderedProps {
    /// The members of a JSON object have no order, so nothing may depend on the one that they came in.
    pub fn new(tools: &ToolContext<'_>, RawProps(mut props): RawProps) -> CallResult<Self> {
        if props.len() > Props::MAX {
            malformed!("A node takes at most {} props.", Props::MAX);
        }
        for (key, value) in &mut props {
            if let Some(known) = respelled(tools, key) {
                *key = known.into();
            }
            if let Some(full) = value.as_ref().and_then(|value| in_full(key, value, &tools.catalog)) {
                *value = Some(full);
            }
        }
        props.sort_by(|(a, _), (b, _)| write_rank(a).cmp(&write_rank(b)).then_with(|| a.cmp(b)));
        props.dedup();
        match props.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => {
                malformed!("{} is given twice, with different values. Give it once.", quoted(&pair[0].0))
            }
            None => Ok(Self(props)),
        }
    }
}

/// Checks every prop, even after one has failed, and gives those that pass.
///
/// The faults and the guard's questions collect in `tools`, and void the call when it ends.
pub(super) fn prepare(tools: &mut ToolContext<'_>, props: OrderedProps) -> CallResult<Vec<Setting>> {
    let mut settings = Vec::with_capacity(props.0.len());
    let mark = tools.memory.faults.mark();
    for (key, value) in props.0 {
        let prepared = prepare_one(tools, key, value, &mut settings);
        tools.memory.faults.note(prepared)?;
    }
    // The longhands of a shorthand take their own places. The sort is stable, so one that the call gave still wins.
    if tools.host.props.is_some() {
        settings.sort_by_key(|(key, _)| write_rank(key));
    }
    tools.memory.faults.stop_if_refused(mark).map(|()| settings)
}

pub(super) fn prepare_one(
    tools: &mut ToolContext<'_>,
    key: Text,
    value: Option<Scalar>,
    settings: &mut Vec<Setting>,
) -> CallResult<()> {
    if value.as_ref().and_then(Scalar::as_str).is_some_and(|text| text.len() > MAX_VALUE_BYTES) {
        malformed!("The value of {} is over {MAX_VALUE_BYTES} bytes.", quoted(&key));
    }
    // A token's own name goes to the guard, which explains to the user why it cannot be written.
    let key = if key.starts_with("--") && value.is_some() { key } else { known_key(tools, key)? };
    if tools.is_theme_key(&key) {
        let text = value.map(as_text);
        let theme = match text {
            None if tools.host.themes.is_some() => None,
            text => Some(tools.theme_named(&text.unwrap_or_default())?),
        };
        settings.push((key, theme.map(|theme| spell_theme(&theme).into())));
        return Ok(());
    }
    if key == "reusable" {
        settings.push((key, reusable(tools, value)?));
        return Ok(());
    }
    let lists_props = tools.host.props.is_some();
    let value = match value {
        Some(value) => value,
        None if lists_props => return expand(tools, &key, None, settings),
        None => {
            settings.push((key, None));
            return Ok(());
        }
    };
    if let Some(word) = declared_word(tools, &key, &value)? {
        settings.push((key, Some(word)));
        return Ok(());
    }
    let value = match prop_kind(&key) {
        Some(PropKind::Keyword(keywords)) => keyword(&key, value, keywords)?,
        Some(PropKind::Content) if key == "component" => component_id(tools, as_text(value))?.into(),
        Some(PropKind::Content) => as_text(value).into(),
        _ => value,
    };
    let checked = if lists_props {
        check_with_pieces(&key, &value, &tools.catalog)
    } else {
        check_scalar(&key, &value, &tools.catalog).map(|stored| (stored, Vec::new()))
    };
    let (stored, mut pieces) = match checked {
        Ok(checked) => checked,
        Err(question) => {
            check_word(&key, &value, &question)?;
            let shadow = shadow_in_use(tools, &key, &value)?.ok_or_else(|| refused(tools, question))?;
            let pieces = stored_pieces(&key, &shadow.to_string(), &tools.catalog);
            (shadow, pieces)
        }
    };
    check_range(&key, &stored)?;
    if !lists_props {
        settings.push((key, Some(stored)));
        return Ok(());
    }
    // The `props` option can free a key from the guard, which then does not parse its value.
    if tools.catalog.options().props.get(key.as_str()).is_some_and(|roles| roles.is_empty()) {
        pieces = stored_pieces(&key, &stored.to_string(), &tools.catalog);
    }
    expand_for_host(tools, &key, Parsed { stored: &stored, pieces: &pieces }, settings)
}

/// Like [`prepare_one`], for a value that a node was read with and that now refers to `token`. Its other parts are
/// not new, and its key may be a nested one, which no model can name.
pub(super) fn prepare_swapped(
    tools: &mut ToolContext<'_>,
    key: Text,
    value: Scalar,
    token: &Token,
    settings: &mut Vec<Setting>,
) -> CallResult<()> {
    let is_nested = vocabulary::split_nested(&key).is_some();
    let checked = match check_swapped(&key, &value, token, &tools.catalog) {
        Some(checked) => checked,
        None if is_nested => check_scalar(&key, &value, &tools.catalog),
        None => return prepare_one(tools, key, Some(value), settings),
    };
    let stored = checked.map_err(|question| refused(tools, question))?;
    if is_nested || tools.host.props.is_none() {
        settings.push((key, Some(stored)));
        return Ok(());
    }
    let pieces = stored_pieces(&key, &stored.to_string(), &tools.catalog);
    expand_for_host(tools, &key, Parsed { stored: &stored, pieces: &pieces }, settings)
}

fn refused(tools: &mut ToolContext<'_>, question: Clarification) -> CallError {
    tools.questions.add(question);
    CallError::Refused(Vec::new())
}

/// A wrong word where no token is needed is the model's slip, and nothing to ask the user.
fn check_word(key: &str, value: &Scalar, question: &Clarification) -> CallResult<()> {
    let takes = match prop_kind(key) {
        Some(PropKind::Size) => "px, fill or hug",
        Some(PropKind::Number) => "a number",
        _ => return Ok(()),
    };
    match value.as_str().filter(|word| word.chars().all(|letter| letter.is_alphabetic() || letter == ' ')) {
        Some(word) if matches!(question.reason, Reason::UnknownToken | Reason::Unparseable) => {
            malformed!("{key} cannot be {}. Give {takes}.", quoted(word))
        }
        _ => Ok(()),
    }
}

/// Catches a bare number that was meant in px or percent, where it is a factor.
fn check_range(key: &str, stored: &Scalar) -> CallResult<()> {
    let number = || match stored {
        Scalar::Number(number) => Some(*number),
        _ => stored.as_str()?.parse().ok(),
    };
    match key {
        "lineHeight" if number().is_some_and(|factor| factor > vocabulary::LARGEST_LINE_HEIGHT) => {
            malformed!(
                "lineHeight {stored} would be {stored} times the font size. Give a multiple of the font size, such as 1.5."
            )
        }
        "opacity" if number().is_some_and(|share| !(0.0..=1.0).contains(&share)) => {
            malformed!("opacity cannot be {stored}. Give a number from 0 to 1.")
        }
        _ => Ok(()),
    }
}

fn is_known(tools: &ToolContext<'_>, key: &str) -> bool {
    prop_kind(key).is_some() || tools.catalog.options().props.contains_key(key)
}

fn known_keys<'t>(tools: &'t ToolContext<'_>) -> impl Iterator<Item = &'t str> {
    vocabulary::PROPS.iter().copied().chain(tools.catalog.options().props.keys().map(String::as_str))
}

/// The known key that `key` is another spelling of: `font-size` and `fontSize` are one CSS name.
fn respelled<'t>(tools: &'t ToolContext<'_>, key: &str) -> Option<&'t str> {
    if is_known(tools, key) || key.starts_with('-') {
        return None;
    }
    let letters = key.replace(['-', '_'], "");
    known_keys(tools).find(|known| known.eq_ignore_ascii_case(&letters))
}

/// The key as the vocabulary or the host spells it.
fn known_key(tools: &ToolContext<'_>, key: Text) -> CallResult<Text> {
    if is_known(tools, &key) {
        return Ok(key);
    }
    if let Some(known) = respelled(tools, &key) {
        return Ok(known.into());
    }
    malformed!("There is no prop {}. {}", quoted(&key), instead_of(tools, &key))
}

fn keyword(key: &str, value: Scalar, keywords: &[&str]) -> CallResult<Scalar> {
    let word = as_text(value).trim().to_ascii_lowercase();
    // In a flex container CSS treats `start` as `flex-start`.
    let is_meant = |keyword: &&&str| **keyword == word || keyword.strip_prefix("flex-") == Some(&word);
    match keywords.iter().find(is_meant) {
        Some(keyword) => Ok((*keyword).into()),
        None => malformed!("{key} cannot be {}. Use one of: {}.", quoted(&word), keywords.join(", ")),
    }
}

fn reusable(tools: &ToolContext<'_>, value: Option<Scalar>) -> CallResult<Option<Scalar>> {
    if !tools.host.lists("reusable") {
        malformed!("This editor does not let you make components, so it has no reusable.");
    }
    let word = value.map(|value| keyword("reusable", value, &["true", "false"])).transpose()?;
    Ok((word == Some("true".into())).then_some(true.into()))
}
