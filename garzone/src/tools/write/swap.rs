//! `swapToken`.

use foldhash::{HashMap, HashSet};

use super::set::set_computed;
use crate::error::Result;
use crate::guard::{Source, check_scalar, replace};
use crate::tokens::{Catalog, Role, Token};
use crate::tools::args::Args;
use crate::tools::copy::Slot;
use crate::tools::fault::{Attempt, Fault, malformed};
use crate::tools::read::quote::quoted;
use crate::tools::scope::Tools;
use crate::tree::vocabulary::{Holds, holds};
use crate::tree::{MAX_DEPTH, Scalar, Text};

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
    let slots = tools.copy.subtrees(&roots, usize::MAX)?;

    // Designs repeat a few values many times.
    let mut replacements: HashMap<(Text, Text), Option<Scalar>> = HashMap::default();
    let mut uses = Vec::new();
    for &slot in &slots {
        tools.copy.cancel.check()?;
        let node = tools.copy.effective(slot)?;
        for (key, value) in node.props.iter() {
            let swap = || replace(key, value, &source, to, &catalog);
            let swapped = match (holds(key), value) {
                (Some(Holds::Content | Holds::Keyword(_)), _) if key != "fontFamily" => None,
                (_, Scalar::Text(text)) => {
                    replacements.entry((key.into(), text.clone())).or_insert_with(swap).clone()
                }
                _ => swap(),
            };
            uses.extend(swapped.map(|swapped| (slot, Text::from(key), swapped)));
        }
    }

    let in_scope: HashSet<Slot> = slots.into_iter().collect();
    let mut own_uses = Vec::with_capacity(uses.len());
    for (slot, key, swapped) in uses {
        if !tools.copy.is_orphaned(slot)? && !follows_source(tools, slot, &key, &in_scope)? {
            own_uses.push((slot, key, swapped));
        }
    }
    let count = own_uses.len();
    for (slot, key, swapped) in own_uses {
        match set_computed(tools, slot, &key, swapped) {
            // The call is void, but other uses may raise other questions.
            Ok(()) | Err(Fault::Refused(_)) => {}
            Err(fault) => return Err(fault),
        }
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
fn follows_source(
    tools: &mut Tools<'_>,
    mut slot: Slot,
    key: &Text,
    in_scope: &HashSet<Slot>,
) -> Result<bool> {
    for _ in 0..MAX_DEPTH {
        if !tools.copy.effective(slot)?.inherited.contains(key) {
            break;
        }
        match tools.copy.source(slot)? {
            Some(source) if in_scope.contains(&source) => return Ok(true),
            Some(source) => slot = source,
            None => break,
        }
    }
    Ok(false)
}
