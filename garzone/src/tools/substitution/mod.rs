//! Catches a model that was asked for a raw colour or length and wrote a token or a step of a scale instead.
//!
//! Asked for "13px of padding", a model may write 12px. The guard sees only the 12px, which passes, but the user's
//! value was snapped all the same. So this check runs once at the end of a response, and compares the request with
//! the edits.
//!
//! `mention` finds the raw values in the request, with the words around each. `evidence` collects what the edits
//! wrote and replaced, and what the design holds. `Comparison` then looks for a pair: a value that was asked for
//! and not written, and a written token that the request gives neither by name nor by value.
//!
//! Most of the code rules out innocent pairs, where the value is a label ("order #123"), the value to be replaced,
//! or a distance to move by. For a pair that remains, the guard is given the value that was asked for, and its
//! question goes to the user.

mod evidence;
mod mention;

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use self::evidence::{Evidence, Written};
use self::mention::{Literal, Mention, Phrase, mentions, words};
use super::context::ToolContext;
use super::subject::Subject;
use crate::error::Result;
use crate::guard::{Clarification, Reason, check_scalar, scale_of};
use crate::tokens::{Catalog, Role, Theme, Token, TokenEdit};
use crate::tree::{Edit, NodeRecord, Scalar};

/// The raw colours in a request. Text that only looks like one, such as an order number from the design, is left
/// out.
pub(super) fn raw_colors<'r, 'a>(
    request: &'r str,
    nodes: impl Iterator<Item = &'a NodeRecord>,
    catalog: &'a Catalog,
) -> Vec<&'r str> {
    let mut colors = mentions(request, catalog.options().rem);
    colors.retain(|mention| mention.value.px().is_none() && !mention.is_unwanted());
    if !colors.is_empty() {
        let evidence = Evidence::gather(&colors, &[], nodes, catalog);
        colors.retain(|mention| !evidence.is_label(mention));
    }
    colors.into_iter().map(|mention| mention.phrase.text).collect()
}

/// The guard's question about a value that the request asks for, if the edits put another in its place.
pub(super) fn substitution(tools: &mut ToolContext<'_>, request: &str) -> Result<Option<Clarification>> {
    if mentions(request, tools.catalog.options().rem).is_empty() {
        return Ok(None);
    }
    if !tools.has_themes() {
        return Ok(substitution_in(
            request,
            tools.copy.edits(),
            tools.copy.token_edits(),
            tools.copy.met_nodes(),
            &tools.catalog,
        ));
    }
    let mut groups: BTreeMap<Theme, Vec<Edit>> = BTreeMap::new();
    for edit in tools.copy.edits().to_vec() {
        if let Some(slot) = tools.copy.find(edit.target())? {
            groups.entry(tools.theme_at(slot)?).or_default().push(edit);
        }
    }
    Ok(groups.iter().find_map(|(theme, edits)| {
        substitution_in(
            request,
            edits,
            tools.copy.token_edits(),
            tools.copy.met_nodes(),
            &tools.catalog.under(theme),
        )
    }))
}

/// Like `substitution`, for edits that are all under the theme of `catalog`.
fn substitution_in<'a>(
    request: &str,
    edits: &'a [Edit],
    token_edits: &[TokenEdit],
    nodes: impl Iterator<Item = &'a NodeRecord>,
    catalog: &'a Catalog,
) -> Option<Clarification> {
    let mut mentions = mentions(request, catalog.options().rem);
    // A value that a token edit sets or replaces was not ignored, so it needs no question.
    let values = token_edits.iter().filter(|edit| !edit.is_kept()).flat_map(|edit| {
        let was = edit.was.as_deref().unwrap_or_default();
        let lengths = [edit.token.px, Scalar::from(was).as_px()].into_iter().flatten().map(Literal::length);
        [&edit.token.value, was].into_iter().filter_map(Literal::color).chain(lengths)
    });
    let values: HashSet<Literal> = values.collect();
    mentions.retain(|mention| !mention.is_unwanted() && !values.contains(&mention.value));
    if mentions.is_empty() || edits.is_empty() {
        return None;
    }
    let evidence = Evidence::gather(&mentions, edits, nodes, catalog);
    mentions.retain(|mention| !evidence.is_label(mention));
    let comparison = Comparison::new(&mentions, &evidence, catalog);
    let unasked = comparison.unasked_writes(request);
    mentions.iter().find_map(|mention| {
        let mut writes: Vec<&Written<'_>> = unasked
            .iter()
            .copied()
            .filter(|write| write.value.px().is_some() == mention.value.px().is_some())
            .collect();
        // The question should name the prop that was meant.
        writes.sort_by_key(|write| (!mention.is_beside(write.key), write.value.distance(mention.value)));
        writes.into_iter().take(MOST_WRITES).find_map(|write| comparison.question(mention, write))
    })
}

/// How many distinct writes are compared with each value of the request, likeliest first.
const MOST_WRITES: usize = 32;

struct Comparison<'c, 'a> {
    mentions: &'c [Mention<'c>],
    evidence: &'c Evidence<'a>,
    catalog: &'a Catalog,
    /// The kinds of prop that each value was written to.
    kinds: HashMap<Literal, HashSet<&'a str>>,
}

impl<'c, 'a> Comparison<'c, 'a> {
    fn new(mentions: &'c [Mention<'c>], evidence: &'c Evidence<'a>, catalog: &'a Catalog) -> Self {
        let mut kinds: HashMap<_, HashSet<_>> = HashMap::default();
        for write in &evidence.written {
            kinds.entry(write.value).or_default().insert(kind_of(write.key));
        }
        Self { mentions, evidence, catalog, kinds }
    }

    fn mentions_of(&self, value: Literal) -> impl Iterator<Item = &Mention<'c>> {
        self.mentions.iter().filter(move |mention| mention.value == value)
    }

    /// The tokens and steps that were written although the request gives neither their name nor their value.
    fn unasked_writes(&self, request: &str) -> Vec<&'c Written<'a>> {
        let (lower, mut named) = (request.to_lowercase(), HashMap::default());
        let is_unasked = |write: &&'c Written<'a>| {
            let Some(token) = write.token else {
                return write.value.px() == Some(0.0) && self.is_on_scale(write.key);
            };
            // If both a gap and a padding were set to 12px, one "12px" in the request explains only one of them.
            let is_stated = self.mentions_of(write.value).count() >= self.kinds[&write.value].len()
                || self.mentions_of(write.value).any(|mention| mention.is_beside(write.key));
            !is_stated && !*named.entry(&token.id).or_insert_with(|| self.names_token(&lower, token))
        };
        self.evidence.written.iter().filter(is_unasked).collect()
    }

    fn is_on_scale(&self, key: &str) -> bool {
        scale_of(key, self.catalog).is_some()
    }

    /// Whether `request`, which is in lower case, asks for the token by name. Part of a longer name does not count,
    /// nor does an everyday word or a name that the request rejects.
    fn names_token(&self, request: &str, token: &Token) -> bool {
        let id = token.id.to_lowercase();
        let spellings = [token.name.to_lowercase(), id.replace('-', "."), id.replace('-', " "), id];
        let mut found = spellings
            .iter()
            .filter(|name| !name.is_empty())
            .flat_map(|name| request.match_indices(name.as_str()));
        found.any(|(at, name)| {
            let (before, after) = (&request[..at], &request[at + name.len()..]);
            let is_marked = before.ends_with(['$', '{', '`']) || before.ends_with("--");
            if !is_marked && continues_name(before.chars().rev()) || continues_name(after.chars()) {
                return false;
            }
            let phrase = Phrase::new(request, &request[at..at + name.len()]);
            !phrase.is_rejected()
                && (is_marked
                    || name.contains(['-', '.', '/', '_'])
                    || !self.is_everyday_word(&phrase, after))
        })
    }

    /// Whether a name such as `link` or `background` stands for a part of the design, as in "make the link #ff0000".
    fn is_everyday_word(&self, name: &Phrase<'_>, after: &str) -> bool {
        let after = &after[..after.floor_char_boundary(64)];
        let is_before_value = || {
            let next = after.split_whitespace().take(2).map(|word| word.trim_end_matches(['.', ',', '!']));
            !after.starts_with([',', ';', '.'])
                && next.take_while(|word| *word != "or").any(|word| {
                    self.mentions.iter().any(|mention| mention.phrase.text.eq_ignore_ascii_case(word))
                })
        };
        let is_layer = || words(name.text).all(|word| self.evidence.is_word_for_edited_layer(&word));
        ![name.previous(), name.next()].contains(&"token")
            && (name.follows_article() || is_before_value() || is_layer())
    }

    /// The guard's question, if `write` is a substitute for `mention`.
    fn question(&self, mention: &Mention<'_>, write: &Written<'_>) -> Option<Clarification> {
        let is_near = mention.value.is_near(write.value);
        // The strongest sign: the request names this prop beside the value, and the prop got a similar value.
        let is_for_this_prop = is_near && mention.is_beside(write.key);
        if write.value == mention.value
            || mention.allows(write.value)
            || self.is_being_replaced(mention, write)
        {
            return None;
        }
        if !is_for_this_prop && self.is_written_as_asked(mention) {
            return None;
        }
        let wanted = match mention.value {
            Literal::Color(_) if mention.is_bare_hex() => format!("#{}", mention.phrase.text).into(),
            Literal::Color(_) => mention.phrase.text.into(),
            Literal::Length(_) => Scalar::px(self.wanted_px(mention, write)?),
        };
        let question = check_scalar(write.key, &wanted, self.catalog).err()?;
        let is_request = mention.is_beside(write.key) || !self.evidence.points_at_layer(mention, is_near);
        (is_request && matches!(question.reason, Reason::RawColour | Reason::OffScale)).then(|| {
            match write.node {
                Some(node) => Subject::of(node, 1).ask(question),
                None => question,
            }
        })
    }

    /// Whether the request names the value as the one to replace, and `write` does not suggest otherwise.
    fn is_being_replaced(&self, mention: &Mention<'_>, write: &Written<'_>) -> bool {
        if !self.evidence.replaced.contains(&mention.value) || mention.is_target() {
            return false;
        }
        // "Make them all #ff0000" also changes layers that had another colour. So `write` may be a substitute if it
        // is at least as close to the value as the writes that replaced that value.
        let distance = |write: &Written<'_>| write.value.distance(mention.value);
        let mut replacing =
            self.evidence.written.iter().filter(|other| other.replaced.contains(&mention.value));
        let is_stand_in = replacing.clone().any(|other| other.key == write.key && other.value == write.value)
            || write.value.is_near(mention.value)
                && replacing.all(|other| distance(other).is_none_or(|own| Some(own) >= distance(write)));
        mention.is_attribute()
            || write.replaced.iter().any(|&old| self.mentions_of(old).next().is_some())
            || !is_stand_in
    }

    fn is_written_as_asked(&self, mention: &Mention<'_>) -> bool {
        let written = self.kinds.get(&mention.value).map_or(0, HashSet::len);
        let Some(px) = mention.value.px() else { return written > 0 };
        // The value may be a difference, as in "move it 13px down". But a token near the value itself is taken for
        // a snap, even if it happens to differ from the old value by that much.
        let is_changed_by_it = |write: &Written<'_>| {
            let is_snap = write.token.is_some() && write.value.is_near(mention.value) && !mention.is_change();
            let new = write.value.px().filter(|_| !is_snap);
            let mut old = write.replaced.iter().filter_map(|old| old.px());
            new.is_some_and(|new| old.any(|old| Literal::length(new - old) == Literal::length(px)))
        };
        written >= self.mentions_of(mention.value).count()
            || self.evidence.written.iter().any(is_changed_by_it)
    }

    /// The length that `write` would have if it followed `mention`, or `None` if the two are unrelated.
    fn wanted_px(&self, mention: &Mention<'_>, write: &Written<'_>) -> Option<f64> {
        let (said, new) = mention.value.px().zip(write.value.px())?;
        let old = write.replaced.first().and_then(|old| old.px()).unwrap_or(0.0);
        let changed = old + said.copysign(new - old);
        let is_next_to = |px: f64| self.is_next_step(write.key, new, px);
        let is_only_write =
            self.evidence.written.iter().all(|other| kind_of(other.key) == kind_of(write.key));
        let is_near = mention.value.is_near(write.value);
        let is_meant = mention.is_beside(write.key)
            || if mention.is_size_of_thing() {
                is_near && is_next_to(said)
            } else {
                is_near || is_only_write && is_next_to(said)
            };
        let is_change = old > 0.0
            && !mention.is_grid()
            && Literal::length(changed).is_near(write.value)
            && is_next_to(changed);
        if is_change && (mention.is_change() || !is_meant) { Some(changed) } else { is_meant.then_some(said) }
    }

    /// Whether `px` would snap to `step`: no step of the prop's scale lies between, and it is not far past the top.
    fn is_next_step(&self, key: &str, step: f64, px: f64) -> bool {
        let role = scale_of(key, self.catalog);
        let steps: Vec<f64> = match role {
            Some(role) => self.catalog.scale(role).filter_map(|token| token.px).collect(),
            None => self.catalog.type_scale().filter_map(|token| token.px).collect(),
        };
        // A huge radius is the usual way to ask for a pill.
        let is_in_reach = role == Some(Role::Radius) || steps.iter().any(|own| px <= own * 4.0);
        is_in_reach && !steps.iter().any(|&own| step.min(px) < own && own < step.max(px))
    }
}

/// One name for a shorthand and its sides, such as `padding` for `paddingTop`.
fn kind_of(key: &str) -> &str {
    ["padding", "margin", "Radius"].into_iter().find(|kind| key.contains(kind)).unwrap_or(key)
}

/// Whether the characters beside a name, read outwards from it, make it part of a longer name.
fn continues_name(mut letters: impl Iterator<Item = char>) -> bool {
    // In the scripts from U+2E80 on, the next word follows without a space.
    let is_letter = |c: char| c.is_alphanumeric() && c < '\u{2e80}';
    letters
        .next()
        .is_some_and(|c| is_letter(c) || "-_./".contains(c) && letters.next().is_some_and(is_letter))
}
