//! One page of a tree: as much as fits, breadth first.

use foldhash::HashMap;

use super::effect::{has_idle_offsets, with_effect};
use super::instances::{MOST_PARTS, Part, parts_of};
use super::line::{Detail, Line, Room, outline_props, push_id};
use super::notes::{BOX_BYTES, boxes, slot_mark};
use super::print::{Row, push_rows};
use super::query::{Family, Query};
use super::quote::push;
use super::styles::{Meter, share_icon_set};
use super::themes::ThemeNotes;
use crate::error::Result;
use crate::tools::context::ToolContext;
use crate::tools::geometry::PlacingRules;
use crate::tools::working_copy::{Slot, Walk};
use crate::tree::{NodeId, NodeRecord};

pub(super) const FETCH_BATCH: usize = 40;
/// Room for a line's count of hidden children.
const COUNT_BYTES: usize = 20;
/// How many nodes a page may read for each line that it may show. An outline and an instance leave most out.
const NODES_PER_LINE: usize = 4;
/// In an instance with more icons, such as a card with five stars, only those that are overridden are shown.
const MOST_ICONS: usize = 2;
/// No line that tells anything is shorter.
const LEAST_LINE_BYTES: usize = 16;

/// How much a page may hold.
#[derive(Clone, Copy)]
pub(super) struct Limits {
    pub bytes: usize,
    pub lines: usize,
    /// Whether each topmost node names its parent.
    pub has_parents: bool,
}

/// A line that is to be shown, and the lines that hang from it.
struct Entry {
    slot: Slot,
    row: Option<Row>,
    /// Its depth below the roots of the read.
    depth: usize,
    children: Vec<usize>,
    /// How many of its node's children the page has not reached.
    hidden: usize,
    /// The bytes of the page up to it.
    end: usize,
}

/// Lines that are shown together or not at all, each with the place of its parent among them.
type Unit = Vec<(Slot, Line, Option<usize>, usize)>;

pub(super) struct Page<'q> {
    query: &'q Query,
    limits: Limits,
    rules: PlacingRules,
    entries: Vec<Entry>,
    tops: Vec<usize>,
    places: HashMap<NodeId, usize>,
    /// The parent of the last topmost node.
    last_parent: Option<NodeId>,
    meter: Meter,
    themes: ThemeNotes,
    theme_lines: String,
    used: usize,
    nodes_read: usize,
    roots_left: usize,
    /// Those of the query's families that are not done.
    families_left: Vec<Family>,
    /// The depth of the first node that did not fit.
    pub cut_at: Option<usize>,
}

impl<'q> Page<'q> {
    /// `roots` are those of the query that no earlier page has shown.
    pub fn gather(
        tools: &mut ToolContext<'_>,
        roots: &[Slot],
        query: &'q Query,
        limits: Limits,
    ) -> Result<Self> {
        let mut page = Self {
            query,
            limits,
            rules: PlacingRules::of(tools),
            entries: Vec::new(),
            tops: Vec::new(),
            places: HashMap::default(),
            last_parent: None,
            meter: Meter::default(),
            themes: ThemeNotes::new(tools),
            theme_lines: String::new(),
            used: 0,
            nodes_read: 0,
            roots_left: roots.len(),
            families_left: Vec::new(),
            cut_at: None,
        };
        page.roots_left -= page.follow(tools, Walk::new(roots, query.depth, FETCH_BATCH), 0)?;
        // One family after another, so that each is shown whole if it can be.
        for family in &query.families {
            let mut family = family.clone();
            if page.cut_at.is_none() {
                let Some(parent) = tools.copy.find(&family.parent)? else { continue };
                let mut walk = Walk::new(&[], query.depth, FETCH_BATCH);
                let count = tools.copy.node(parent).children.len();
                walk.add_children(parent, count.saturating_sub(family.left), family.depth);
                family.left = family.left.min(count) - page.follow(tools, walk, family.depth)?;
            }
            page.families_left.extend((family.left > 0).then_some(family));
        }
        Ok(page)
    }

    /// Adds the nodes of a walk while they fit. Gives how many of those were at `top_depth`.
    fn follow(&mut self, tools: &mut ToolContext<'_>, mut walk: Walk, top_depth: usize) -> Result<usize> {
        let most_lines = self.limits.lines.min(self.limits.bytes / LEAST_LINE_BYTES);
        let mut tops = 0;
        while let Some((slot, depth)) = walk.next(&mut tools.copy)? {
            let node = tools.copy.effective(slot)?;
            let parent = node.parent.as_ref().and_then(|parent| self.places.get(parent).copied());
            let is_exhausted = self.nodes_read > NODES_PER_LINE * most_lines;
            if is_exhausted || !self.add(tools, &mut walk, (slot, &node), parent, depth)? {
                self.cut_at = Some(depth);
                break;
            }
            match parent.filter(|_| depth > top_depth) {
                Some(parent) => {
                    let hidden = &mut self.entries[parent].hidden;
                    // With its last child, a line needs no room for a count.
                    self.used -= if *hidden == 1 { COUNT_BYTES } else { 0 };
                    *hidden = hidden.saturating_sub(1);
                }
                None => tops += usize::from(depth == top_depth),
            }
        }
        Ok(tops)
    }

    /// Adds the lines of one node, and tells whether they fit.
    fn add(
        &mut self,
        tools: &mut ToolContext<'_>,
        walk: &mut Walk,
        (slot, node): (Slot, &NodeRecord),
        parent: Option<usize>,
        depth: usize,
    ) -> Result<bool> {
        self.nodes_read += 1;
        let is_board = self.rules.has_canvas && depth <= 1 && self.is_on_canvas(tools, slot)?;
        let is_detail = node.children.is_empty()
            && ["text", "component", "reusable"].iter().all(|key| node.props.get(key).is_none());
        if self.query.is_outline && !self.query.has_every_leaf && is_detail && depth > 0 && !is_board {
            return Ok(true);
        }
        let level =
            parent.and_then(|parent| self.entries[parent].row.as_ref()).map_or(0, |row| row.level + 1);
        let (heading, parent_note) =
            if parent.is_none() { self.introduce(tools, node) } else { Default::default() };
        let mut theme_lines = String::new();
        let folded = self.folded(tools, (slot, node), depth, is_board, &mut theme_lines)?;
        let is_folded = folded.is_some();
        let mut unit = match folded {
            Some(unit) => unit,
            None => {
                let taken = heading.len() + parent_note.len();
                vec![(
                    slot,
                    self.line(tools, (slot, node), depth, is_board, taken, &mut theme_lines)?,
                    None,
                    node.children.len(),
                )]
            }
        };
        unit[0].1.notes += &parent_note;
        if parent.is_none() && !self.query.is_outline {
            unit[0].1.notes += &self.themes.inherited(tools, slot, node, &mut theme_lines)?;
        }

        let (indent, mut cost) = (1 + usize::from(tools.has_plain_reads), heading.len() + theme_lines.len());
        let mut levels = Vec::with_capacity(unit.len());
        for (_, line, above, hidden) in &unit {
            let level = above.map_or(level, |above| levels[above] + 1);
            levels.push(level);
            cost += self.meter.cost(line) + indent * level + 2 + self.box_bytes();
            cost += if *hidden > 0 { COUNT_BYTES } else { 0 };
        }
        let is_over =
            self.used + cost > self.limits.bytes || self.entries.len() + unit.len() > self.limits.lines;
        if is_over && !self.entries.is_empty() {
            return Ok(false);
        }
        self.used += cost;
        self.theme_lines += &theme_lines;
        if is_folded {
            walk.skip_children(slot);
        }
        let (first, mut heading) = (self.entries.len(), heading);
        if parent.is_none() {
            self.last_parent.clone_from(&node.parent);
        }
        for ((slot, line, above, hidden), level) in unit.into_iter().zip(levels) {
            let place = self.entries.len();
            match above.map(|above| first + above).or(parent) {
                Some(parent) => self.entries[parent].children.push(place),
                None => self.tops.push(place),
            }
            if hidden > 0 {
                self.places.insert(tools.copy.node(slot).id.clone(), place);
                if is_folded && depth < self.query.depth {
                    walk.add_children(slot, 0, depth + 1);
                }
            }
            let row = Some(Row { line, level, heading: std::mem::take(&mut heading) });
            self.entries.push(Entry { slot, row, depth, children: Vec::new(), hidden, end: self.used });
        }
        Ok(true)
    }

    fn box_bytes(&self) -> usize {
        if self.query.has_sizes { BOX_BYTES } else { 0 }
    }

    fn is_on_canvas(&self, tools: &mut ToolContext<'_>, slot: Slot) -> Result<bool> {
        let parent = if self.query.is_outline { tools.copy.parent(slot)? } else { None };
        Ok(parent.is_some_and(|parent| self.rules.is_canvas(tools.copy.node(parent))))
    }

    /// Names the parent of a topmost node: the line before it, and what follows it.
    fn introduce(&self, tools: &mut ToolContext<'_>, node: &NodeRecord) -> (String, String) {
        let Some(parent) = node.parent.as_ref().filter(|_| self.limits.has_parents) else {
            return Default::default();
        };
        let mut id = String::new();
        push_id(&mut id, tools, parent);
        match () {
            _ if tools.has_plain_reads => (String::new(), format!(" parent={id}")),
            _ if self.last_parent == node.parent => Default::default(),
            _ => (format!("In {id}:\n"), String::new()),
        }
    }

    fn line(
        &mut self,
        tools: &mut ToolContext<'_>,
        (slot, node): (Slot, &NodeRecord),
        depth: usize,
        is_board: bool,
        taken: usize,
        theme_lines: &mut String,
    ) -> Result<Line> {
        let notes = self.notes(tools, slot, node, theme_lines)?;
        let taken = taken + notes.len() + theme_lines.len() + 2 * COUNT_BYTES + self.box_bytes();
        let bytes = self.limits.bytes.saturating_sub(
            taken + if depth == 0 && !self.query.is_outline { ThemeNotes::room(tools) } else { 0 },
        );
        let room = match (depth, self.query.roots.len()) {
            (0, 1) => Room::alone(bytes),
            (0, _) => Room::among_named(bytes),
            _ => Room::among_many(bytes),
        };
        let mut line = if self.query.is_outline {
            Line::new(tools, node, outline_props(node, is_board), Detail::Outline, room)
        } else {
            let (props, has_idle_offsets) =
                (node.props.folded(), has_idle_offsets(tools, self.rules, slot, node)?);
            Line::new(tools, node, with_effect(&props, self.rules, has_idle_offsets), Detail::Whole, room)
        };
        line.notes += &notes;
        Ok(line)
    }

    fn notes(
        &mut self,
        tools: &mut ToolContext<'_>,
        slot: Slot,
        node: &NodeRecord,
        theme_lines: &mut String,
    ) -> Result<String> {
        if self.query.is_outline {
            return Ok(slot_mark(tools, &node.id).into());
        }
        Ok(slot_mark(tools, &node.id).to_owned() + &self.themes.of(tools, slot, node, theme_lines)?)
    }

    /// The lines of an instance that was not asked for by id, unless they would take half a page.
    fn folded(
        &mut self,
        tools: &mut ToolContext<'_>,
        (slot, node): (Slot, &NodeRecord),
        depth: usize,
        is_board: bool,
        theme_lines: &mut String,
    ) -> Result<Option<Unit>> {
        let is_cut_off = self.query.is_outline && depth >= self.query.depth;
        if node.kind != "instance" || depth == 0 || tools.has_plain_reads || is_cut_off {
            return Ok(None);
        }
        let parts = parts_of(tools, slot)?;
        self.nodes_read += parts.as_ref().map_or(MOST_PARTS, Vec::len);
        let Some(parts) = parts else { return Ok(None) };
        let (mut unit, mut bytes, room) = (Unit::new(), 0, Room::among_many(self.limits.bytes));
        let icons = parts.iter().filter(|part| part.node.props.get("icon").is_some()).count();
        let mut stack = vec![(0, None)];
        while let Some((at, mut above)) = stack.pop() {
            let part: &Part = &parts[at];
            let line = match self.query.is_outline {
                true => part.outline(tools, is_board && at == 0, room),
                false => part.overrides(tools, self.rules, icons <= MOST_ICONS, room)?,
            };
            if let Some(mut line) = line {
                line.notes += &self.notes(tools, part.slot, &part.node, theme_lines)?;
                bytes += Meter::default().cost(&line) + COUNT_BYTES + self.box_bytes();
                unit.push((
                    part.slot,
                    line,
                    above,
                    if part.has_own_children { part.node.children.len() } else { 0 },
                ));
                above = Some(unit.len() - 1);
            }
            stack.extend(part.children.clone().rev().map(|child| (child, above)));
        }
        Ok((bytes <= self.limits.bytes / 2).then_some(unit))
    }

    /// Keeps only whole levels, and below the first only those that end within `bytes`.
    pub fn keep_whole_levels(&mut self, tools: &ToolContext<'_>, bytes: usize) {
        let over = self.entries.iter().find(|entry| entry.end > bytes).map(|entry| entry.depth);
        let Some(cut) = over.or(self.cut_at).map(|depth| depth.max(2)) else { return };
        let kept = self.entries.partition_point(|entry| entry.depth < cut);
        self.entries.truncate(kept);
        for &place in self.places.values() {
            if let Some(entry) = self.entries.get_mut(place).filter(|entry| entry.depth + 1 == cut) {
                entry.children.retain(|child| *child < kept);
                entry.hidden = tools.copy.node(entry.slot).children.len();
            }
        }
    }

    /// The lines, if they are all that the query asks for and take at most `bytes`.
    pub fn text_if_whole(self, tools: &mut ToolContext<'_>, bytes: usize) -> Result<Option<String>> {
        let mut text = String::new();
        let is_whole = self.cut_at.is_none() && self.push(&mut text, tools)?.is_none();
        Ok((is_whole && text.len() <= bytes).then_some(text))
    }

    /// Writes the lines. If nodes are left, gives how many are known and the query for them.
    pub fn push(mut self, out: &mut String, tools: &mut ToolContext<'_>) -> Result<Option<(usize, Query)>> {
        let (mut rows, mut slots, mut families) = (Vec::new(), Vec::new(), Vec::new());
        self.tops.reverse();
        while let Some(place) = self.tops.pop() {
            let Entry { slot, row, depth, children, hidden, .. } = &mut self.entries[place];
            self.tops.extend(children.iter().rev());
            slots.push((*slot, *hidden));
            rows.extend(row.take());
            if *hidden > 0 && *depth < self.query.depth {
                families.push(Family {
                    parent: tools.copy.node(*slot).id.clone(),
                    left: *hidden,
                    depth: *depth + 1,
                });
            }
        }
        if self.query.has_sizes {
            let notes = boxes(tools, &slots.iter().map(|(slot, _)| *slot).collect::<Vec<_>>())?;
            rows.iter_mut().zip(notes).for_each(|(row, note)| row.line.notes += &note);
        }
        for (row, (_, hidden)) in rows.iter_mut().zip(slots).filter(|(_, (_, hidden))| *hidden > 0) {
            push(&mut row.line.notes, format_args!(" (+{hidden} children)"));
        }
        share_icon_set(out, rows.iter_mut().map(|row| &mut row.line));
        push_rows(out, &rows, tools.has_plain_reads);
        out.push_str(&self.theme_lines);

        families.append(&mut self.families_left);
        let left = self.roots_left + families.iter().map(|family| family.left).sum::<usize>();
        let Query { roots, depth, has_sizes, is_outline, .. } = self.query;
        let roots = roots[roots.len() - self.roots_left..].to_vec();
        let rest = Query {
            depth: *depth,
            has_sizes: *has_sizes,
            is_outline: *is_outline,
            families,
            ..Query::of(roots)
        };
        Ok((left > 0).then_some((left, rest)))
    }
}
