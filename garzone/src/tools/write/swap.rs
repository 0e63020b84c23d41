//! `swapToken`.

use std::collections::hash_map::Entry;

use compact_str::ToCompactString;
use foldhash::{HashMap, HashSet};

use super::longhands::Setting;
use super::set::apply_computed;
use super::values::prepare_swapped;
use crate::error::Result;
use crate::guard::{Source, check_scalar, replace};
use crate::tokens::{Catalog, Role, Token};
use crate::tools::args::Args;
use crate::tools::call_error::{CallError, CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::read::quote::quoted;
use crate::tools::working_copy::Slot;
use crate::tree::memo::PropMemo;
use crate::tree::vocabulary::{PropKind, prop_kind};
use crate::tree::{MAX_DEPTH, Scalar, Text};

pub(in crate::tools) fn swap_token(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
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
    let own_uses = own_uses(tools, &roots, &source, to, &catalog)?;
    let count = own_uses.len();
    // The guard's verdict on a value is the same for every node.
    let mut prepared: HashMap<(Text, Text), Vec<Setting>> = HashMap::default();
    for (slot, key, swapped) in own_uses {
        let settings = match prepared.entry((key.clone(), swapped.to_compact_string())) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                let mut settings = Vec::new();
                match prepare_swapped(tools, key, swapped, to, &mut settings) {
                    // The call is void, but other uses may raise other questions.
                    Ok(()) | Err(CallError::Refused(_)) => new.insert(settings),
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

/// Each prop under `roots` that must be set, with its new value.
fn own_uses(
    tools: &mut ToolContext<'_>,
    roots: &[Slot],
    source: &Source,
    to: &Token,
    catalog: &Catalog,
) -> Result<Vec<(Slot, Text, Scalar)>> {
    let is_color = match source {
        Source::Token(token) => token.rgba.is_some(),
        raw => matches!(raw, Source::Color(_)),
    };
    let may_use = |key: &str| match prop_kind(key) {
        Some(PropKind::Content | PropKind::Keyword(_)) => key == "fontFamily",
        Some(PropKind::Length | PropKind::Size | PropKind::Number) => !is_color,
        _ => true,
    };
    let mut replacements = PropMemo::new();
    // Each use starts with its node's place among those found.
    let (mut uses, mut found) = (Vec::new(), 0);
    let slots = tools.copy.scan(roots, usize::MAX, &mut |node| {
        let before = uses.len();
        for (key, value) in node.props.iter().filter(|(key, _)| may_use(key)) {
            let swapped = replacements.get(key, value, || replace(key, value, source, to, catalog));
            uses.extend(swapped.map(|swapped| (found, Text::from(key), swapped)));
        }
        found += usize::from(uses.len() > before);
        uses.len() > before
    })?;

    // A source has the value that it passes on, so it was found if it is under the roots.
    let swapped_nodes: HashSet<Slot> = slots.iter().copied().collect();
    let mut own_uses = Vec::with_capacity(uses.len());
    for (place, key, swapped) in uses {
        let slot = slots[place];
        if !follows_source(tools, slot, &key, &swapped_nodes)? {
            own_uses.push((slot, key, swapped));
        }
    }
    Ok(own_uses)
}

/// The token that `to` names. For anything else, the guard's question on a prop that `from` could be on.
fn target<'c>(
    tools: &mut ToolContext<'_>,
    catalog: &'c Catalog,
    from: &str,
    to: Text,
) -> CallResult<&'c Token> {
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
        tools.questions.add(question);
    }
    malformed!("to must be the name of a token. listTokens shows them.")
}

/// Whether the node inherits `key` from a node that is swapped too, so that an override would be needless.
fn follows_source(
    tools: &mut ToolContext<'_>,
    mut slot: Slot,
    key: &Text,
    swapped: &HashSet<Slot>,
) -> Result<bool> {
    for _ in 0..MAX_DEPTH {
        if !tools.copy.effective(slot)?.inherited.contains(key) {
            break;
        }
        match tools.copy.source(slot)? {
            Some(source) if swapped.contains(&source) => return Ok(true),
            Some(source) => slot = source,
            None => break,
        }
    }
    Ok(false)
}
