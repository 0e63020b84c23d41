//! `getSelection`, `readSubtree`, and the overview that goes with the user's request.

use foldhash::HashSet;

use super::host::{described, pages};
use super::libraries::push_libraries;
use super::page::{FETCH_BATCH, Limits, Page};
use super::picture::add_pictures;
use super::query::{Filter, Query};
use super::quote::{push, quoted, quoted_up_to};
use super::search::{Summary, push_matches};
use super::themes::push_axes;
use crate::error::Result;
use crate::tools::args::Args;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::geometry::PlacingRules;
use crate::tools::working_copy::Slot;
use crate::tree::{NodeId, Text};

const OPEN: &str = "<design>\n";
const CLOSE: &str = "</design>";
/// Room for the markers and the line that tells of a cut.
const FRAME_BYTES: usize = 180;
/// So that an edit of a huge page costs the host few reads, however short its lines are.
const OVERVIEW_NODES: usize = 120;

/// How much of a tree is shown, besides what the budget allows.
#[derive(Clone, Copy)]
pub(crate) struct View {
    pub max_nodes: usize,
    /// Whether each node is spelled out on a line of its own, in later reads too, and the topmost name no parent.
    pub is_plain: bool,
}

impl View {
    pub const WHOLE: Self = Self { max_nodes: usize::MAX, is_plain: false };
    /// A small model loses its way in a long list, or among references. And a parent's id, which spares others a read before they add a
    /// sibling, it takes for the node to edit.
    pub const SMALL_MODEL: Self = Self { max_nodes: 30, is_plain: true };
}

pub(in crate::tools) fn get_selection(tools: &mut ToolContext<'_>, _: &Args<'_>) -> CallResult<String> {
    let mut out = String::from(OPEN);
    push(&mut out, format_args!("Page: {}\n", quoted(&tools.selection.root)));
    out += &pages(tools);
    push_axes(&mut out, tools, tools.read_budget / 8);
    let budget = tools.read_budget.saturating_sub(out.len() + FRAME_BYTES);
    push_selection(&mut out, tools, budget);
    Ok(out + CLOSE)
}

pub(in crate::tools) fn read_subtree(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
    let mut ids =
        [args.ids("nodeId")?, args.ids("nodeIds")?].into_iter().flatten().flatten().collect::<Vec<_>>();
    ids.retain(|id| !id.is_empty());
    let (depth, outline, cursor) = (args.get("depth")?, args.get("outline")?, args.text("cursor")?);
    let mut query = match &cursor {
        Some(cursor) => resume(tools, cursor)?,
        None => {
            let filter: Filter = args.get("where")?.unwrap_or_default();
            Query {
                depth: depth.unwrap_or(usize::MAX),
                filter: filter.prepare(&tools.catalog, &tools.host)?,
                has_sizes: args.get("sizes")?.unwrap_or(false),
                is_outline: outline == Some(true),
                ..Query::of(ids.clone())
            }
        }
    };
    let roots = match (&query.roots[..], &query.filter) {
        // A cursor may have only the children of earlier roots left.
        ([], None) if cursor.is_none() => vec![tools.root()?],
        ([], Some(_)) => tools.pages()?,
        (ids, _) => tools.resolve_all(ids)?,
    };
    let roots = tools.copy.outermost(&roots)?;
    query.roots = ids_of(tools, &roots);
    let mut out = String::from(OPEN);
    let is_page = cursor.is_none() && query.filter.is_none() && query.roots == [tools.selection.root.clone()];
    // A caller with a loop of its own, as over MCP, may have shown no overview.
    if is_page && !tools.memory.has_shown_host_facts {
        // On a canvas, the components that are boards get lines of their own.
        let shows_boards = query.depth > 0 && PlacingRules::of(tools).has_canvas;
        let boards = if shows_boards { &tools.copy.snapshot(roots[0]).children[..] } else { &[] };
        push_host_facts(&mut out, tools, &boards.iter().collect());
    }
    let limits = Limits { bytes: room_after(&out, tools), lines: usize::MAX, has_parents: true };
    match &query.filter {
        Some(filter) => {
            let Summary { total, shown, notes } =
                push_matches(&mut out, tools, &roots, (&query, filter), limits.bytes)?;
            push(&mut out, format_args!("{CLOSE}\n{total} found."));
            out.extend(filter.note_on_type(&tools.host).filter(|_| total == 0));
            if let (skip, left @ 1..) = (query.skip + shown, total.saturating_sub(query.skip + shown)) {
                let cursor = remember(tools, Query { skip, ..query });
                push(&mut out, format_args!(" {left} more: use readSubtree with cursor \"{cursor}\"."));
            }
            out.push_str(&notes);
        }
        None if is_page && ids.is_empty() && depth.is_none() && outline.is_none() => {
            push_first_read(&mut out, tools, roots[0], query, limits, [limits.bytes / 2, limits.bytes / 8])?;
        }
        None => push_tree(&mut out, tools, &roots, &query, limits)?,
    }
    if args.get("picture")? == Some(true) {
        add_pictures(&mut out, tools, &roots)?;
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
    tools.has_plain_reads = view.is_plain;
    let is_page = roots.is_empty();
    let (title, roots) = match roots[..] {
        [] => ("Nothing is selected. The page", vec![tools.root()?]),
        _ => ("The selection", tools.copy.outermost(&roots)?),
    };

    let share = tools.read_budget / 8;
    let mut out = format!("{title}, as data:\n{OPEN}");
    push_host_facts(&mut out, tools, &HashSet::default());
    let facts_end = out.len();
    // A small model edits whatever is named beside the request, so a lone selected frame, like the page, is not.
    let mut after = String::new();
    if ids.len() > 1 {
        after.push('\n');
        push_selection(&mut after, tools, share);
    }
    if ids.len() > FETCH_BATCH {
        after.push_str("readSubtree with nodeId \"@selection\" shows the whole selection.");
    }
    let (query, bytes) =
        (Query::of(ids_of(tools, &roots)), room_after(&out, tools).saturating_sub(after.len()));
    let limits = Limits { bytes, lines: view.max_nodes.min(OVERVIEW_NODES), has_parents: !view.is_plain };
    match is_page {
        true => push_first_read(&mut out, tools, roots[0], query, limits, [bytes, bytes / 3])?,
        false => push_tree(&mut out, tools, &roots, &query, limits)?,
    }
    out.insert_str(facts_end, &described(tools));
    tools.with_stand_ins(out + after.trim_end())
}

/// What a duplicate holds, so that it can be edited without a read. Gives whether that is all of it.
pub(in crate::tools) fn push_parts(
    out: &mut String,
    tools: &mut ToolContext<'_>,
    copy: Slot,
) -> Result<bool> {
    const MOST_LINES: usize = 24;
    let limits = Limits { bytes: tools.read_budget / 12, lines: MOST_LINES, has_parents: false };
    let query = Query { is_outline: true, has_every_leaf: true, ..Query::of(ids_of(tools, &[copy])) };
    let page = Page::gather(tools, &[copy], &query, limits)?;
    if page.cut_at.is_some() {
        return Ok(false);
    }
    out.push('\n');
    out.push_str(OPEN);
    page.push(out, tools)?;
    out.push_str(CLOSE);
    Ok(true)
}

fn room_after(out: &str, tools: &ToolContext<'_>) -> usize {
    tools.read_budget.saturating_sub(out.len() + FRAME_BYTES)
}

/// A canvas whole if that takes at most `whole_bytes`. Otherwise an outline of every board, with as many further
/// levels as fit in `outline_bytes`.
fn push_first_read(
    out: &mut String,
    tools: &mut ToolContext<'_>,
    root: Slot,
    query: Query,
    limits: Limits,
    [whole_bytes, outline_bytes]: [usize; 2],
) -> Result<()> {
    if !PlacingRules::of(tools).has_canvas || tools.has_plain_reads {
        return push_tree(out, tools, &[root], &query, limits);
    }
    // An outline takes about a third of the whole, so a long one tells that the whole is too long.
    let outline = Query { is_outline: true, ..query.clone() };
    let mut page = Page::gather(tools, &[root], &outline, Limits { bytes: whole_bytes / 2, ..limits })?;
    if page.cut_at.is_none() {
        let whole = Page::gather(tools, &[root], &query, Limits { bytes: whole_bytes * 3 / 2, ..limits })?;
        if let Some(text) = whole.text_if_whole(tools, whole_bytes)? {
            out.extend([&text, CLOSE]);
            return Ok(());
        }
    }
    let mut rest = None;
    if page.cut_at == Some(1) {
        let boards = Query { depth: 1, ..outline.clone() };
        rest = Page::gather(tools, &[root], &boards, Limits { lines: usize::MAX, ..limits })?
            .push(out, tools)?;
    } else {
        page.keep_whole_levels(tools, outline_bytes);
        page.push(out, tools)?;
    }
    end_page(out, tools, rest);
    out.push_str("\nThis is an outline. Read nodes by id for their props.");
    Ok(())
}

/// A page counts its lines before it finds their repeats. If those leave room for the last few nodes, a second try
/// spares the model a call.
fn push_tree(
    out: &mut String,
    tools: &mut ToolContext<'_>,
    roots: &[Slot],
    query: &Query,
    limits: Limits,
) -> Result<()> {
    const NODE_BYTES: usize = 40;
    let start = out.len();
    let mut rest = Page::gather(tools, roots, query, limits)?.push(out, tools)?;
    let spare = limits.bytes.saturating_sub(out.len() - start);
    if rest.as_ref().is_some_and(|(left, _)| left * NODE_BYTES <= spare) {
        let page = Page::gather(tools, roots, query, Limits { bytes: limits.bytes + 2 * spare, ..limits })?;
        if let Some(text) = page.text_if_whole(tools, limits.bytes)? {
            out.replace_range(start.., &text);
            rest = None;
        }
    }
    end_page(out, tools, rest);
    Ok(())
}

fn end_page(out: &mut String, tools: &mut ToolContext<'_>, rest: Option<(usize, Query)>) {
    out.push_str(CLOSE);
    if let Some((left, query)) = rest {
        let cursor = remember(tools, query);
        push(
            out,
            format_args!(
                "\nAt least {left} more nodes: use readSubtree with cursor \"{cursor}\", a nodeId or where."
            ),
        );
    }
}

fn ids_of(tools: &ToolContext<'_>, slots: &[Slot]) -> Vec<NodeId> {
    slots.iter().map(|&slot| tools.copy.node(slot).id.clone()).collect()
}

/// The fence, and what the host offers for reuse, but for the components that are `shown` anyway.
fn push_host_facts(out: &mut String, tools: &mut ToolContext<'_>, shown: &HashSet<&NodeId>) {
    let budget = tools.read_budget / 8;
    tools.memory.has_shown_host_facts = true;
    if let Some(within) = &tools.within {
        push_list(out, "You may change only", within.iter().map(|id| quoted(id).to_string()), budget);
    }
    let others: Vec<_> = tools.host.components.iter().filter(|part| !shown.contains(&part.id)).collect();
    let title = if others.len() < tools.host.components.len() { "Other components" } else { "Components" };
    let components =
        others.iter().map(|part| format!("{} ({})", quoted(&part.id), quoted_up_to(&part.name, 60)));
    // A kit has about a hundred, and a model cannot reuse one that it does not know of.
    push_list(out, title, components, if tools.has_plain_reads { budget } else { 3 * budget });
    push_libraries(out, &tools.host.libraries, budget);
    push_axes(out, tools, budget);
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
