//! `getSelection`, `readSubtree`, and the overview that goes with the user's request.

use foldhash::HashMap;

use super::line::{BRIEF_VALUE, line};
use super::query::{Filter, Query};
use super::quote::{push, quoted, quoted_up_to};
use crate::error::Result;
use crate::tools::args::Args;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::working_copy::{Slot, Walk};
use crate::tree::{NodeId, Text};

const OPEN: &str = "<design>\n";
const CLOSE: &str = "</design>";
/// Room for the markers and the line that tells of a cut.
const FRAME_BYTES: usize = 180;
/// Room for a line's indent and its count of hidden children.
const LINE_EXTRA_BYTES: usize = 20;
/// So that an edit of a huge page costs the host few reads, however short its lines are.
const OVERVIEW_NODES: usize = 120;
const FETCH_BATCH: usize = 40;

/// How much of a tree is shown, besides what the budget allows.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub max_nodes: usize,
    /// Whether each topmost node names its parent.
    pub has_parents: bool,
}

impl View {
    pub const WHOLE: Self = Self { max_nodes: usize::MAX, has_parents: true };
    /// A small model loses its way in a long list. And a parent's id, which spares others a read before they add a
    /// sibling, it takes for the node to edit.
    pub const SMALL_MODEL: Self = Self { max_nodes: 30, has_parents: false };
}

pub(in crate::tools) fn get_selection(tools: &mut ToolContext<'_>, _: &Args<'_>) -> CallResult<String> {
    let mut out = String::from(OPEN);
    push(&mut out, format_args!("Page: {}\n", quoted(&tools.selection.root)));
    let budget = tools.read_budget.saturating_sub(out.len() + FRAME_BYTES);
    push_selection(&mut out, tools, budget);
    Ok(out + CLOSE)
}

pub(in crate::tools) fn read_subtree(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
    let query = match args.text("cursor")? {
        Some(cursor) => resume(tools, &cursor)?,
        None => {
            let roots = match args.text("nodeId")? {
                Some(id) => tools.resolve_all(&[id])?,
                None => vec![tools.root()?],
            };
            let filter: Filter = args.get("where")?.unwrap_or_default();
            Query {
                roots: ids_of(tools, &roots),
                depth: args.get("depth")?.unwrap_or(usize::MAX),
                filter: filter.prepare(&tools.catalog, &tools.host)?,
                skip: 0,
            }
        }
    };
    let roots = tools.resolve_all(&query.roots)?;
    let roots = tools.copy.outermost(&roots)?;
    let mut out = String::from(OPEN);
    match &query.filter {
        Some(filter) => push_matches(&mut out, tools, &roots, filter, &query)?,
        None => push_tree(&mut out, tools, &roots, query, View::WHOLE, 0)?,
    }
    Ok(out)
}

pub(in crate::tools) fn overview(tools: &mut ToolContext<'_>, view: View) -> Result<String> {
    let ids = tools.selection.ids.clone();
    let first = &ids[..ids.len().min(FETCH_BATCH)];
    tools.copy.load(first)?;
    let mut roots = Vec::new();
    for id in first {
        roots.extend(tools.copy.find(id)?.filter(|slot| !roots.contains(slot)));
    }
    let (title, roots) = match roots[..] {
        [] => ("Nothing is selected. The page", vec![tools.root()?]),
        _ => ("The selection", tools.copy.outermost(&roots)?),
    };

    let share = tools.read_budget / 8;
    let mut out = format!("{title}, as data:\n{OPEN}");
    push_host_facts(&mut out, tools, share);
    // A small model edits whatever is named beside the request, so a lone selected frame, like the page, is not.
    let mut after = String::new();
    if ids.len() > 1 {
        after.push('\n');
        push_selection(&mut after, tools, share);
    }
    if ids.len() > FETCH_BATCH {
        after.push_str("readSubtree with nodeId \"@selection\" shows the whole selection.");
    }
    let query = Query { roots: ids_of(tools, &roots), depth: usize::MAX, filter: None, skip: 0 };
    let view = View { max_nodes: view.max_nodes.min(OVERVIEW_NODES), ..view };
    push_tree(&mut out, tools, &roots, query, view, after.len())?;
    Ok(out + after.trim_end())
}

fn ids_of(tools: &ToolContext<'_>, slots: &[Slot]) -> Vec<NodeId> {
    slots.iter().map(|&slot| tools.copy.node(slot).id.clone()).collect()
}

/// The fence, and what the host offers for reuse, each within `budget`.
fn push_host_facts(out: &mut String, tools: &ToolContext<'_>, budget: usize) {
    if let Some(within) = &tools.within {
        push_list(out, "You may change only", within.iter().map(|id| quoted(id).to_string()), budget);
    }
    let components = tools.host.components.iter();
    let components =
        components.map(|part| format!("{} ({})", quoted(&part.id), quoted_up_to(&part.name, 60)));
    push_list(out, "Components", components, budget);
    if let Some(notes) = &tools.host.notes {
        push(out, format_args!("Notes: {}\n", quoted_up_to(notes, budget)));
    }
}

fn push_selection(out: &mut String, tools: &ToolContext<'_>, budget: usize) {
    let ids = tools.selection.ids.iter().map(|id| quoted(id).to_string());
    match ids.len() {
        0 => out.push_str("Nothing is selected.\n"),
        _ => push_list(out, "Selected", ids, budget),
    }
}

fn push_list(out: &mut String, title: &str, items: impl ExactSizeIterator<Item = String>, budget: usize) {
    let (count, end) = (items.len(), out.len() + budget);
    if count == 0 {
        return;
    }
    push(out, format_args!("{title}:"));
    for (shown, item) in items.enumerate() {
        if out.len() + item.len() > end {
            push(out, format_args!(" (+{} more)", count - shown));
            break;
        }
        push(out, format_args!("{} {item}", if shown == 0 { "" } else { "," }));
    }
    out.push('\n');
}

/// A line that is to be shown, and the lines that hang from it.
struct Shown {
    slot: Slot,
    text: String,
    level: usize,
    children: Vec<usize>,
}

/// Fills the budget breadth first, then prints what fitted as an indented tree.
fn push_tree(
    out: &mut String,
    tools: &mut ToolContext<'_>,
    roots: &[Slot],
    query: Query,
    view: View,
    bytes_to_follow: usize,
) -> Result<()> {
    let mut room = tools.read_budget.saturating_sub(out.len() + FRAME_BYTES + bytes_to_follow);
    let line_bytes = room.saturating_sub(2 * LINE_EXTRA_BYTES);
    let mut walk = Walk::new(roots, query.depth, FETCH_BATCH);
    for _ in 0..query.skip {
        walk.next(&mut tools.copy)?;
    }
    let (mut shown, mut tops) = (Vec::<Shown>::new(), Vec::new());
    let mut places: HashMap<NodeId, usize> = HashMap::default();
    let mut left = 0;
    while let Some((slot, depth)) = walk.next(&mut tools.copy)? {
        let node = tools.copy.effective(slot)?;
        let parent = node.parent.as_ref().and_then(|parent| places.get(parent).copied());
        let value_bytes = if depth == 0 && roots.len() == 1 { line_bytes * 3 / 4 } else { BRIEF_VALUE };
        let text = line(&node, view.has_parents && parent.is_none(), value_bytes, line_bytes);
        let level = parent.map_or(0, |parent| shown[parent].level + 1);
        let cost = text.len() + 2 * level + if node.children.is_empty() { 1 } else { LINE_EXTRA_BYTES };
        if !shown.is_empty() && (cost > room || shown.len() == view.max_nodes) {
            left = 1 + walk.known_left(&tools.copy);
            break;
        }
        room = room.saturating_sub(cost);
        let place = shown.len();
        parent.map_or(&mut tops, |parent| &mut shown[parent].children).push(place);
        places.insert(node.id.clone(), place);
        shown.push(Shown { slot, text, level, children: Vec::new() });
    }

    tops.reverse();
    while let Some(place) = tops.pop() {
        let Shown { slot, text, level, children } = &shown[place];
        out.extend(std::iter::repeat_n("  ", *level).chain([text.as_str()]));
        match tools.copy.node(*slot).children.len() - children.len() {
            0 => out.push('\n'),
            hidden => push(out, format_args!(" (+{hidden} children)\n")),
        }
        tops.extend(children.iter().rev());
    }
    out.push_str(CLOSE);
    if left > 0 {
        let cursor = remember(tools, Query { skip: query.skip + shown.len(), ..query });
        push(
            out,
            format_args!(
                "\nAt least {left} more nodes: use readSubtree with cursor \"{cursor}\", a nodeId or where."
            ),
        );
    }
    Ok(())
}

fn push_matches(
    out: &mut String,
    tools: &mut ToolContext<'_>,
    roots: &[Slot],
    filter: &Filter,
    query: &Query,
) -> Result<()> {
    let end = tools.read_budget - FRAME_BYTES;
    let (mut total, mut shown, mut is_full) = (0, 0, false);
    let mut matches = filter.matcher(&tools.catalog);
    tools.copy.scan(roots, query.depth, &mut |node| {
        if !matches(node) {
            return false;
        }
        total += 1;
        if total <= query.skip || is_full {
            return false;
        }
        let text = line(node, true, BRIEF_VALUE, end - 2 * LINE_EXTRA_BYTES);
        is_full = shown > 0 && out.len() + text.len() >= end;
        if !is_full {
            out.extend([&text, "\n"]);
            shown += 1;
        }
        !is_full
    })?;
    drop(matches);
    push(out, format_args!("{CLOSE}\n{total} found."));
    if is_full {
        let skip = query.skip + shown;
        let cursor = remember(tools, Query { skip, ..query.clone() });
        push(out, format_args!(" {} more: use readSubtree with cursor \"{cursor}\".", total - skip));
    }
    Ok(())
}

fn remember(tools: &mut ToolContext<'_>, query: Query) -> String {
    tools.memory.cursors.push(query);
    format!("c{}", tools.memory.cursors.len())
}

fn resume(tools: &ToolContext<'_>, cursor: &Text) -> CallResult<Query> {
    let number = cursor.strip_prefix('c').and_then(|number| number.parse::<usize>().ok());
    match number.and_then(|number| tools.memory.cursors.get(number.checked_sub(1)?)) {
        Some(query) => Ok(query.clone()),
        None => malformed!("There is no cursor {}. Read again without one.", quoted(cursor)),
    }
}
