//! DTCG's `$extends`: a group takes the tokens of another that it does not define itself.

use std::collections::btree_map::{BTreeMap, Entry};

use foldhash::HashMap;

use super::json::Json;
use super::literal;
use super::pointer::Documents;
use crate::error::{Error, Result};
use crate::tokens::variable::Provenance;
use crate::tokens::{Diagnostic, DiagnosticKind, Variable};

/// The most bytes of tokens that groups may inherit, counting each look at one.
const MAX_INHERITED_BYTES: usize = 64 << 20;
/// The most groups that extend one another in a row.
const MAX_CHAIN: usize = 100;

pub(super) struct Extension {
    /// Both end in a dot.
    group: String,
    target: String,
    provenance: Provenance,
}

impl Extension {
    pub(super) fn new(group: &str, target: &Json<'_>, provenance: &Provenance) -> Self {
        Self { group: format!("{group}."), target: name_in(target) + ".", provenance: provenance.clone() }
    }

    fn diagnostic(&self, why: &str) -> Diagnostic {
        let group = Variable {
            file: self.provenance.file.clone(),
            ..Variable::new(self.group.trim_end_matches('.'), "")
        };
        group.diagnostic(
            DiagnosticKind::Broken,
            format!("extends `{}`, {why}", self.target.trim_end_matches('.')),
        )
    }
}

/// The name in a `$extends` or a `$ref`.
fn name_in(target: &Json<'_>) -> String {
    let text = target.str().or(target.at("$ref").str()).unwrap_or_default();
    literal::token_name(text).unwrap_or_else(|| text.trim_matches(['{', '}']).to_owned())
}

fn keys_in(target: &Json<'_>) -> Vec<String> {
    name_in(target).split('.').map(str::to_owned).collect()
}

/// What a node extends, if it is such a group. A `$ref` to a group means the same as `$extends`.
pub(super) fn target_of<'a>(node: &'a Json<'a>, documents: &Documents<'_>) -> Option<&'a Json<'a>> {
    let has_members = |node: &Json<'_>| {
        node.get("$value").is_none()
            && node.entries().iter().any(|(key, child)| !key.starts_with('$') && child.is_object())
    };
    let is_group = |target: &&Json<'_>| {
        let is_whole = target.str().and_then(literal::token_name).is_some();
        is_whole && (has_members(node) || documents.at(&keys_in(target)).is_some_and(has_members))
    };
    node.get("$extends").or_else(|| node.get("$ref").filter(is_group))
}

/// The `$type` that a group gets from the one that it extends.
pub(super) fn type_from<'a>(target: &Json<'_>, documents: &Documents<'a>) -> Option<&'a str> {
    let mut keys = keys_in(target);
    for _ in 0..MAX_CHAIN {
        let group = documents.at(&keys)?;
        match (group.at("$type").str(), target_of(group, documents)) {
            (Some(kind), _) => return Some(kind),
            (None, Some(next)) => keys = keys_in(next),
            (None, None) => _ = keys.pop()?,
        }
    }
    None
}

/// Adds the inherited tokens to `variables`, and gives the place of the original of each.
pub(super) fn apply(
    extensions: &[Extension],
    variables: &mut Vec<Variable>,
    notes: &mut Vec<Diagnostic>,
) -> Result<Vec<usize>> {
    let mut originals = Vec::new();
    if extensions.is_empty() {
        return Ok(originals);
    }
    let targets: HashMap<_, _> = extensions.iter().map(|link| (&link.group, &link.target)).collect();
    let (mut sound, circular): (Vec<_>, Vec<_>) = extensions.iter().partition(|link| {
        let chain = std::iter::successors(Some(&link.target), |group| targets.get(group).copied());
        !link.group.starts_with(&link.target) && chain.take(MAX_CHAIN + 1).count() <= MAX_CHAIN
    });
    notes.extend(
        circular.iter().map(|link| link.diagnostic("which leads to a cycle or a chain of over 100 groups")),
    );
    // What an inner group extends wins over what the group around it does.
    sound.sort_by_key(|link| std::cmp::Reverse(link.group.matches('.').count()));

    // Of the definitions of one name, the one that wins is entered last.
    let mut by_rank: Vec<_> = variables.iter().zip(0..).collect();
    by_rank.sort_by_key(|(one, _)| one.rank);
    // With a final dot, a group's `$root` token is in the group's own range.
    let mut places: BTreeMap<_, _> =
        by_rank.into_iter().map(|(one, at)| (format!("{}.", one.name), at)).collect();
    let members = |places: &BTreeMap<String, usize>, group: &String| {
        let range = places.range(group.clone()..).take_while(|(name, _)| name.starts_with(group));
        let mut members: Vec<usize> = range.map(|(_, &at)| at).collect();
        members.sort_unstable();
        members
    };
    let (mut budget, mut count) = (MAX_INHERITED_BYTES, 0);
    while std::mem::replace(&mut count, variables.len()) < variables.len() {
        for link in &sound {
            for at in members(&places, &link.target) {
                let original = &variables[at];
                let text = original.value.text();
                let name = format!("{}.", original.name).replacen(&link.target, &link.group, 1);
                let size = size_of::<Variable>()
                    + name.len()
                    + text.len()
                    + original.description.as_ref().map_or(0, String::len);
                budget = budget.checked_sub(size).ok_or_else(|| {
                    Error::invalid_input(
                        link.diagnostic("and the groups inherit more than 64 MiB in all").to_string(),
                    )
                })?;
                if let Entry::Vacant(place) = places.entry(name) {
                    let copy = Variable {
                        name: place.key()[..place.key().len() - 1].to_owned(),
                        id: None,
                        ..original.clone()
                    };
                    place.insert(variables.len());
                    variables.push(copy);
                    originals.push(at);
                }
            }
        }
    }
    let dangling = sound.iter().filter(|link| members(&places, &link.target).is_empty());
    notes.extend(dangling.map(|link| link.diagnostic("which is not defined")));
    Ok(originals)
}
