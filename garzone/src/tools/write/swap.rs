//! `swapToken`.

use std::collections::hash_map::Entry;

use compact_str::ToCompactString;
use foldhash::HashMap;

use super::lower::Setting;
use super::set::apply_computed;
use super::values::prepare_one;
use crate::error::Result;
use crate::guard::{Source, check_scalar, replace};
use crate::tokens::{Catalog, Role, Token};
use crate::tools::args::Args;
use crate::tools::copy::{Slot, Walk};
use crate::tools::fault::{Attempt, Fault, malformed};
use crate::tools::read::quote::quoted;
use crate::tools::scope::Tools;
use crate::tree::vocabulary::{Holds, holds};
use crate::tree::{MAX_DEPTH, Scalar, Text};

/// How many nodes are read at a time.
const BATCH: usize = 256;

pub(in crate::tools) fn swap_token(tools: &mut Tools<'_>, args: &Args<'_>) -> Attempt<String> {
    let catalog = tools.catalog.clone();
    let (from, to) = (args.require("from", Args::text)?, args.require("to", Args::text)?);
    let Some(source) = Source::parse(&from, &catalog) else {
        malformed!(
            "from must be a token, a colour or a length, and {} is none. listTokens shows the tokens.",
            quoted(&from)
        );
    };
    let to = target(tools, &catalog, &from, to)?;
    let roots = match args.ids("within")?.or_else(|| tools.within.clone()) {
        Some(ids) => tools.resolve_all(&ids)?,
        None => vec![tools.root()?],
    };
    let roots = tools.copy.outermost(&roots)?;
    let is_color = match &source {
        Source::Token(token) => token.rgba.is_some(),
        raw => matches!(raw, Source::Color(_)),
    };

    // Designs repeat a few values many times.
    let mut replacements: HashMap<(Text, Text), Option<Scalar>> = HashMap::default();
    let mut uses = Vec::new();
    // Each batch is looked at while it is still in the processor's cache.
    let mut walk = Walk::new(&roots, usize::MAX, BATCH);
    while let Some((slot, _)) = walk.next(&mut tools.copy)? {
        tools.copy.cancel.check()?;
        let node = tools.copy.effective(slot)?;
        for (key, value) in node.props.iter() {
            let swap = || replace(key, value, &source, to, &catalog);
            let swapped = match (holds(key), value) {
                (Some(Holds::Content | Holds::Keyword(_)), _) if key != "fontFamily" => None,
                (Some(Holds::Length | Holds::Size | Holds::Number), _) if is_color => None,
                (_, Scalar::Text(text)) => {
                    replacements.entry((key.into(), text.clone())).or_insert_with(swap).clone()
                }
                _ => swap(),
            };
            uses.extend(swapped.map(|swapped| (slot, Text::from(key), swapped)));
        }
    }

    let mut own_uses = Vec::with_capacity(uses.len());
    for (slot, key, swapped) in uses {
        if !tools.copy.is_orphaned(slot)? && !follows_source(tools, slot, &key, &walk)? {
            own_uses.push((slot, key, swapped));
        }
    }
    let count = own_uses.len();
    // The guard's verdict on a value is the same for every node.
    let mut prepared: HashMap<(Text, Text), Vec<Setting>> = HashMap::default();
    for (slot, key, swapped) in own_uses {
        let settings = match prepared.entry((key.clone(), swapped.to_compact_string())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let mut settings = Vec::new();
                match prepare_one(tools, key, Some(swapped), &mut settings) {
                    // The call is void, but other uses may raise other questions.
                    Ok(()) | Err(Fault::Refused(_)) => new.insert(settings),
                    Err(fault) => return Err(fault),
                }
            }
        };
        apply_computed(tools, slot, settings)?;
    }
    Ok(match count {
        0 => format!("Nothing uses {} there, so nothing changed.", quoted(&from)),
        _ => format!("Done: {count} values now use {}.", quoted(&to.id)),
    })
}

/// The token that `to` names. For anything else, the guard's question on a prop that `from` could be on.
fn target<'c>(tools: &mut Tools<'_>, catalog: &'c Catalog, from: &str, to: Text) -> Attempt<&'c Token> {
    if let Some(token) = catalog.resolve(&to) {
        return Ok(token);
    }
    let to = Scalar::Text(to);
    let role = catalog.resolve(from).and_then(|token| token.roles.iter().next());
    if let Some(token) = role.zip(to.as_px()).and_then(|(role, px)| catalog.step(role, px)) {
        return Ok(token);
    }
    let key = match role {
        Some(Role::Radius) => "borderRadius",
        Some(Role::Spacing) => "gap",
        Some(Role::Text | Role::Icon) => "color",
        Some(Role::Surface) => "backgroundColor",
        Some(Role::Border) => "borderColor",
        _ if Scalar::from(from).as_px().is_some() => "gap",
        _ => "accentColor",
    };
    if let Err(question) = check_scalar(key, &to, catalog) {
        tools.refusals.add(question);
    }
    malformed!("to must be the name of a token. listTokens shows them.")
}

/// Whether the node inherits `key` from a node that is swapped too, so that an override would be needless.
fn follows_source(tools: &mut Tools<'_>, mut slot: Slot, key: &Text, walk: &Walk) -> Result<bool> {
    for _ in 0..MAX_DEPTH {
        if !tools.copy.effective(slot)?.inherited.contains(key) {
            break;
        }
        match tools.copy.source(slot)? {
            Some(source) if walk.has_met(source) => return Ok(true),
            Some(source) => slot = source,
            None => break,
        }
    }
    Ok(false)
}
