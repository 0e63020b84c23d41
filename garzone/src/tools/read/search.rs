//! A read with a `where`: the nodes that match, under their boards.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::effect::{PropList, has_idle_offsets, with_effect};
use super::line::{Detail, Line, Room, outline_props, push_id};
use super::notes::{BOX_BYTES, boxes};
use super::query::{Filter, Query};
use super::quote::{push, quoted_up_to};
use super::styles::{Meter, Styles, share_icon_set};
use crate::error::Result;
use crate::layout::problems::{Problem, ProblemKind};
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::geometry::PlacingRules;
use crate::tools::working_copy::Slot;
use crate::tree::{NodeId, NodeRecord};

/// No match takes fewer bytes, so a page has no use for more than its share.
const LEAST_MATCH_BYTES: usize = 24;
/// Room for an indent, a definition of a style, and the count of the boards that are left out.
const SPARE_BYTES: usize = 40;

/// Each problem with the number of its [group](Problem::grouped).
type ProblemsByNode = HashMap<NodeId, Vec<(usize, Problem)>>;

/// What follows the lines of a search.
pub(super) struct Summary {
    pub total: usize,
    /// On this page.
    pub shown: usize,
    /// Lines on what went unchecked, and on what nearly matched.
    pub notes: String,
}

/// Tells the board of each node of a scan, from the order in which the scan meets them.
#[derive(Default)]
struct Boards {
    /// Each with the count of its matches.
    all: Vec<(NodeId, usize)>,
    /// For each root and each family still to come: its board, and how many nodes it has left.
    queue: VecDeque<(Option<usize>, usize)>,
}

impl Boards {
    fn of(tools: &mut ToolContext<'_>, roots: &[Slot]) -> Result<Self> {
        let (mut boards, mut places) = (Self::default(), HashMap::default());
        for &root in roots {
            let board = tools.copy.lineage(root)?.into_iter().nth_back(1).map(|board| {
                *places.entry(board).or_insert_with(|| {
                    boards.all.push((tools.copy.node(board).id.clone(), 0));
                    boards.all.len() - 1
                })
            });
            boards.queue.push_back((board, 1));
        }
        Ok(boards)
    }

    fn next(&mut self, node: &NodeRecord) -> Option<usize> {
        let (board, left) = self.queue.front_mut()?;
        *left -= 1;
        let mut board = *board;
        self.queue.pop_front_if(|(_, left)| *left == 0);
        if board.is_none() && node.parent.is_some() {
            board = Some(self.all.len());
            self.all.push((node.id.clone(), 0));
        }
        self.queue.extend(Some((board, node.children.len())).filter(|(_, count)| *count > 0));
        board
    }

    /// `Board #home "Home": 3 found`.
    fn heading(&self, tools: &mut ToolContext<'_>, board: usize) -> Result<String> {
        let ((id, count), mut line) = (&self.all[board], String::from("Board "));
        push_id(&mut line, tools, id);
        let node = tools.copy.find(id)?.map(|slot| tools.copy.effective(slot)).transpose()?;
        if let Some(name) = node.as_ref().and_then(|node| node.props.text("name")) {
            push(&mut line, format_args!(" {}", quoted_up_to(name, 60)));
        }
        Ok(format!("{line}: {count} found\n"))
    }
}

/// Writes at most `bytes`, with what the summary adds.
pub(super) fn push_matches(
    out: &mut String,
    tools: &mut ToolContext<'_>,
    roots: &[Slot],
    (query, filter): (&Query, &Filter),
    bytes: usize,
) -> CallResult<Summary> {
    let (problems, mut notes) = problems_by_node(tools, roots, filter)?;
    let (rules, catalog) = (PlacingRules::of(tools), tools.catalog.clone());
    let mut boards = if rules.has_canvas { Boards::of(tools, roots)? } else { Boards::default() };
    let (mut matcher, mut total, mut places) = (filter.matcher(&catalog), 0, Vec::new());
    let twin = filter.for_raw_twin().filter(|_| query.skip == 0);
    let (mut twin_matcher, mut twins) = (twin.as_ref().map(|(twin, _)| twin.matcher(&catalog)), 0);
    let slots = tools.copy.scan(roots, query.depth, &mut |node| {
        let board = boards.next(node);
        if problems.as_ref().is_some_and(|problems| !problems.contains_key(&node.id)) {
            return false;
        }
        if !matcher.matches(node) {
            twins += usize::from(twin_matcher.as_mut().is_some_and(|twin| twin.matches(node)));
            return false;
        }
        total += 1;
        board.into_iter().for_each(|board| boards.all[board].1 += 1);
        let is_kept = total > query.skip && places.len() <= bytes / LEAST_MATCH_BYTES;
        places.extend(is_kept.then_some(board));
        is_kept
    })?;
    if let Some((_, color)) = twin.as_ref().filter(|_| twins > 0) {
        push(
            &mut notes,
            format_args!("\nOther layers with its colour {} raw: {twins}.", quoted_up_to(color, 60)),
        );
    }

    // The first page counts the matches of every board that it has room for.
    let mut room = bytes.saturating_sub(notes.len() + SPARE_BYTES);
    let (mut headings, mut used) = (HashMap::<usize, String>::default(), 0);
    let with_matches =
        || boards.all.iter().enumerate().filter(|(_, (_, count))| *count > 0).map(|(at, _)| at);
    for board in with_matches().take_while(|_| query.skip == 0) {
        let heading = boards.heading(tools, board)?;
        if used + heading.len() > room / 2 {
            break;
        }
        used += heading.len();
        headings.insert(board, heading);
    }
    // Where a token is used all over, the counts are the answer, and tell where to look next.
    if query.skip == 0 && filter.names_a_value() && headings.len() > 1 {
        room = room.min(used + bytes / 4);
    }

    let (mut lines, mut meter, mut said) = (Vec::new(), Meter::default(), Said::default());
    let box_bytes = if query.has_sizes { BOX_BYTES } else { 0 };
    for (slot, board) in slots.into_iter().zip(places) {
        let node = tools.copy.effective(slot)?;
        let heading = board.filter(|board| !headings.contains_key(board));
        let heading =
            heading.map(|board| boards.heading(tools, board).map(|heading| (board, heading))).transpose()?;
        let mut notes = String::new();
        let is_brief = query.is_outline || filter.asks_about_props() || problems.is_some();
        if let Some(parent) = node.parent.as_ref().filter(|_| !is_brief) {
            notes.push_str(" parent=");
            push_id(&mut notes, tools, parent);
        }
        let problems = problems.as_ref().and_then(|problems| problems.get(&node.id));
        let problems = said.lines(tools, problems.map_or(&[], Vec::as_slice), bytes / 4);
        let beside =
            box_bytes + problems.len() + heading.as_ref().map_or(0, |(_, heading)| heading.len()) + 2;
        let line_bytes = room.saturating_sub(beside + notes.len() + if lines.is_empty() { used } else { 0 });
        let props = node.props.folded();
        let (shown, detail): (PropList<'_>, _) = if is_brief {
            let outline = outline_props(&node, false);
            let is_shown = |&(key, value): &(&str, _)| {
                outline.iter().any(|(held, _)| *held == key)
                    || matcher.is_asked_about(key, value)
                    || !problems.is_empty() && matches!(key, "color" | "width" | "height")
            };
            (props.iter().filter(is_shown).collect(), Detail::Matched)
        } else {
            (with_effect(&props, rules, has_idle_offsets(tools, rules, slot, &node)?), Detail::Whole)
        };
        let mut line = Line::new(tools, &node, shown, detail, Room::among_many(line_bytes));
        line.notes += &notes;
        used += meter.cost(&line) + beside;
        if used > room && !lines.is_empty() {
            break;
        }
        headings.extend(heading);
        lines.push((board, slot, line, problems));
    }
    if query.has_sizes {
        let notes = boxes(tools, &lines.iter().map(|(_, slot, ..)| *slot).collect::<Vec<_>>())?;
        lines.iter_mut().zip(notes).for_each(|((_, _, line, _), note)| line.notes += &note);
    }

    lines.sort_by_key(|(board, ..)| *board);
    share_icon_set(out, lines.iter_mut().map(|(_, _, line, _)| line));
    let mut styles = Styles::begin(out, lines.iter().map(|(_, _, line, _)| line));
    let mut rest = lines.iter().peekable();
    for board in std::iter::once(None).chain(with_matches().map(Some)) {
        out.extend(board.and_then(|board| headings.get(&board)).map(String::as_str));
        while let Some((_, _, line, problems)) = rest.next_if(|(own, ..)| *own == board) {
            out.push_str(if board.is_some() { " " } else { "" });
            styles.push(out, line);
            out.extend([problems.as_str(), "\n"]);
        }
    }
    if let (0, left @ 1..) = (query.skip, with_matches().count() - headings.len()) {
        push(out, format_args!("(+{left} more boards)\n"));
    }
    Ok(Summary { total, shown: lines.len(), notes })
}

/// What a page has said of problems, so that it says nothing twice.
#[derive(Default)]
struct Said<'a> {
    remedies: HashSet<&'a str>,
    /// The first node of each group of contrast problems, all of which have the same colours.
    contrasts: HashMap<usize, &'a str>,
}

impl<'a> Said<'a> {
    /// The lines that follow a node, up to about `bytes`.
    fn lines(
        &mut self,
        tools: &mut ToolContext<'_>,
        problems: &'a [(usize, Problem)],
        bytes: usize,
    ) -> String {
        let mut lines = String::new();
        for (group, problem @ Problem { kind, node_id, .. }) in problems {
            if lines.len() >= bytes {
                break;
            }
            push(&mut lines, format_args!("\n  ! {kind}: "));
            if let Some(first) = self.contrasts.get(group) {
                lines.push_str("as on ");
                push_id(&mut lines, tools, first);
                continue;
            }
            self.contrasts.extend((*kind == ProblemKind::Contrast).then_some((*group, node_id.as_str())));
            lines.push_str(problem.message_in_list(&mut self.remedies));
        }
        lines
    }
}

/// If the filter asks for problems: those of each node that has any, and a line on what went unchecked.
fn problems_by_node(
    tools: &mut ToolContext<'_>,
    roots: &[Slot],
    filter: &Filter,
) -> CallResult<(Option<ProblemsByNode>, String)> {
    let Some(is_wanted) = filter.problem_matcher() else { return Ok((None, String::new())) };
    if !tools.can_check()? {
        malformed!("This design has no layout, so problems cannot be found. Leave problem out.");
    }
    let roots: Vec<NodeId> = roots.iter().map(|&slot| tools.copy.node(slot).id.clone()).collect();
    let report = tools.problems_around(&roots)?;
    let mut by_node = ProblemsByNode::default();
    let groups = Problem::grouped(report.problems.iter().filter(|problem| is_wanted(problem)));
    for (group, problems) in groups.into_iter().enumerate() {
        for problem in problems {
            by_node.entry(problem.node_id.clone()).or_default().push((group, problem.clone()));
        }
    }
    let notes = report.unchecked.iter().filter(|note| note.len() < tools.read_budget / 4);
    Ok((Some(by_node), notes.flat_map(|note| ["\n", note]).collect()))
}
