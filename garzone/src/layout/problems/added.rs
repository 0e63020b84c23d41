//! The problems that a change adds or worsens, kept up to date as its edits arrive.
//!
//! Real designs already have many problems, so each one is compared with the original. After a write, `update`
//! finds the boards that the edits touch, which include those with instances of an edited component. It lays each
//! out, within a budget of nodes, and finds its defects. The defects of the original board are found once and kept.
//!
//! A defect is old if the original has one with the same `Identity`, which is its class and its nodes, and it has
//! not become noticeably worse. A new copy or instance has no original, so `sources` records what each was made
//! from, and the defects of that source count as old.
//!
//! Three checks come on top: writes that have no effect, boards that now overlap on the canvas, and, after a token
//! has changed, the same comparison under the other themes that it reaches. `take_news` gives only what the model
//! has not been told yet, and `report` gives all that remains.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use compact_str::format_compact;
use foldhash::{HashMap, HashSet};

use super::canvas::{self, MovedBoard, PlacedBoard};
use super::defect::{Class, Defect, Severity, TOLERANCE};
use super::design::{BUDGET, Design, unless_too_large};
use super::find::defects;
use super::no_effect::{self, WrittenProp};
use super::problem::{Problem, ProblemReport};
use super::wording;
use crate::error::Result;
use crate::layout::{Layout, Scene, Version, board_of};
use crate::tokens::{Theme, spell_theme};
use crate::tree::quote::quoted;
use crate::tree::vocabulary::PLACEMENT;
use crate::tree::{Edit, MAX_DEPTH, NodeId, Text};

/// What makes a problem the same one in two versions.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Identity {
    class: Class,
    /// The node, and for an overlap the other node. They are sorted, since either may be the upper one.
    ids: [Text; 2],
}

impl Identity {
    fn new(class: Class, node: &str, other: Option<&str>) -> Self {
        let mut ids = [node, other.unwrap_or_default()].map(Text::from);
        ids.sort_unstable();
        Self { class, ids }
    }

    fn of(layout: &Layout, node: usize, defect: &Defect) -> Self {
        let id = |node: usize| layout.scene[node].id.as_str();
        Self::new(defect.class(), id(node), defect.other().map(id))
    }
}

#[derive(Clone)]
struct AddedProblem {
    identity: Identity,
    severity: Severity,
    problem: Problem,
}

/// A board that the edits have touched, as it now is.
#[derive(Clone)]
struct CheckedBoard {
    layout: Arc<Layout>,
    added: Arc<[AddedProblem]>,
    moved: Option<MovedBoard>,
}

/// A board before the edits.
struct OriginalBoard {
    layout: Arc<Layout>,
    defects: HashMap<Identity, Severity>,
}

/// The most themes, besides the one that is shown, under which a change of tokens is checked.
const MAX_OTHER_THEMES: usize = 4;

/// The nodes whose look a change of tokens affects: under the theme that is shown, and under other themes, the
/// likeliest theme first.
#[derive(Default)]
pub(crate) struct Restyled {
    pub followers: Vec<NodeId>,
    pub other_themes: Vec<(Theme, Vec<NodeId>)>,
}

#[derive(Clone, Default)]
pub(crate) struct AddedProblems {
    /// `None` for a board that went unchecked.
    boards: BTreeMap<NodeId, Option<CheckedBoard>>,
    on_canvas: Vec<AddedProblem>,
    originals: HashMap<NodeId, Option<Arc<OriginalBoard>>>,
    /// What each new copy or instance was made from.
    sources: HashMap<NodeId, NodeId>,
    /// The keys of `sources` that are new instances, and not copies.
    instances: HashSet<NodeId>,
    /// Every node that was set or inserted, with those of its props that may have no effect.
    written: HashMap<NodeId, Vec<WrittenProp>>,
    /// The nodes that the next update is to count as edited, since their tokens have changed.
    restyled: Vec<NodeId>,
    /// A check like this one for each other theme that those tokens reach. `elsewhere` has the problems that only
    /// they found.
    other_themes: BTreeMap<Theme, AddedProblems>,
    elsewhere: Vec<AddedProblem>,
    has_more_themes: bool,
    /// How bad each problem was when [`take_news`](Self::take_news) gave it.
    told: HashMap<Identity, Severity>,
}

impl AddedProblems {
    /// Forgets everything but what the model was told. It is for when the edits must be checked again from the
    /// start.
    pub fn restart(&mut self) {
        *self = Self { told: std::mem::take(&mut self.told), ..Self::default() };
    }

    /// Notes that the tokens have changed. What was checked before is checked again.
    pub fn restyle(&mut self, Restyled { followers, mut other_themes }: Restyled) {
        self.has_more_themes = other_themes.len() > MAX_OTHER_THEMES;
        other_themes.truncate(MAX_OTHER_THEMES);
        let mut earlier = std::mem::take(&mut self.other_themes);
        for (theme, followers) in other_themes {
            let mut check = earlier.remove(&theme).unwrap_or_else(|| Self {
                sources: self.sources.clone(),
                instances: self.instances.clone(),
                ..Self::default()
            });
            check.restyle(Restyled { followers, other_themes: Vec::new() });
            self.other_themes.insert(theme, check);
        }
        self.restyled = followers;
        self.restyled.extend(self.boards.keys().cloned());
    }

    /// Takes in the edits since the last call, and checks the boards that they touch.
    pub fn update(&mut self, design: &mut impl Design, edits: &[Edit]) -> Result<()> {
        self.update_boards(design, edits)?;
        // A host measures only what it shows.
        self.other_themes.retain(|_, _| !design.is_measured());
        #[cfg(feature = "layout")]
        for (theme, check) in &mut self.other_themes {
            check.update_boards(&mut super::under_theme::UnderTheme::new(design, theme), edits)?;
        }
        self.elsewhere.clear();
        if self.other_themes.is_empty() {
            return Ok(());
        }
        let mut known: HashSet<_> = self.all().map(|added| added.identity.clone()).collect();
        for (theme, check) in &self.other_themes {
            for mut added in check.all().filter(|added| known.insert(added.identity.clone())).cloned() {
                added.problem.message.insert_str(0, &format!("Under {}: ", quoted(&spell_theme(theme))));
                self.elsewhere.push(added);
            }
        }
        Ok(())
    }

    fn update_boards(&mut self, design: &mut impl Design, edits: &[Edit]) -> Result<()> {
        let mut has_converted = false;
        for (at, edit) in edits.iter().enumerate() {
            if let (Some(Edit::Remove { id }), Edit::Insert { node, .. }) = (edits[..at].last(), edit)
                && *id == node.id
            {
                has_converted = true;
                continue;
            }
            self.note(edit);
            self.pair_held_nodes(design, edit)?;
        }
        let keeps_shape =
            edits.iter().all(|edit| matches!(edit, Edit::Set { key, .. } if key != "component"));
        let (mut left, mut has_moved) = (BUDGET, false);
        for board in self.touched_boards(design, edits)? {
            let earlier = self.boards.remove(&board).flatten();
            let place = |board: Option<&CheckedBoard>| Some(board?.moved.as_ref()?.now.rect);
            if existing_board_of(design, Version::Working, &board)?.as_ref() != Some(&board) {
                has_moved = true;
                continue;
            }
            let size = match &earlier {
                Some(earlier) if keeps_shape => earlier.layout.boxes.len(),
                _ => design.count_nodes(&board, left)?,
            };
            if has_converted && size <= left {
                let mut layout = |version| Ok(unless_too_large(design.layout(version, &board))?.flatten());
                let before: Result<_> = match &earlier {
                    Some(earlier) => Ok(Some(Arc::clone(&earlier.layout))),
                    None => layout(Version::Original),
                };
                if let Some((before, now)) = before?.zip(layout(Version::Working)?) {
                    self.pair_renamed(&before.scene, &now.scene);
                }
            }
            let checked =
                if size <= left { unless_too_large(self.check(design, &board))?.flatten() } else { None };
            left -= checked.as_ref().map_or(0, |_| size);
            has_moved |= place(checked.as_ref()) != place(earlier.as_ref());
            self.boards.insert(board, checked);
        }
        if has_moved || edits.iter().any(|edit| matches!(edit, Edit::Move { .. })) {
            self.check_canvas(design)?;
        }
        Ok(())
    }

    fn note(&mut self, edit: &Edit) {
        match edit {
            Edit::Set { id, key, value, .. } => {
                let written = self.written.entry(id.clone()).or_default();
                written.retain(|prop| prop.key != *key);
                if value.as_ref().is_some_and(|value| no_effect::is_watched(key, value, false)) {
                    written.push(WrittenProp { key: key.clone(), is_initial: false });
                }
            }
            Edit::Insert { node, .. } => {
                for node in node.walk() {
                    let source =
                        node.copy_of.clone().or_else(|| node.props.text("component").map(Into::into));
                    self.sources.extend(source.map(|source| (node.id.clone(), source)));
                    self.instances
                        .extend((node.copy_of.is_none() && node.kind == "instance").then(|| node.id.clone()));
                    let own = node.props.iter().filter(|(key, value)| {
                        node.copy_of.is_none() && no_effect::is_watched(key, value, true)
                    });
                    let own = own.map(|(key, _)| WrittenProp { key: key.into(), is_initial: true });
                    self.written.insert(node.id.clone(), own.collect());
                }
            }
            Edit::Move { .. } | Edit::Remove { .. } => {}
        }
    }

    /// Records the sources of the nodes that a copied instance holds itself, as in a slot. The edit does not list
    /// those nodes, so they are paired with their sources by position.
    fn pair_held_nodes(&mut self, design: &mut impl Design, edit: &Edit) -> Result<()> {
        let Edit::Insert { node, .. } = edit else { return Ok(()) };
        let instances = node.walk().filter(|node| node.kind == "instance");
        let (mut copies, mut sources): (Vec<_>, Vec<_>) =
            instances.filter_map(|node| Some((node.id.clone(), node.copy_of.clone()?))).unzip();
        for _ in 0..MAX_DEPTH {
            if copies.is_empty() {
                break;
            }
            let [made, held] = [&copies, &sources]
                .map(|ids| design.with_source(Version::Working, |source| source.records(ids)));
            let children = made?
                .into_iter()
                .zip(held?)
                .filter_map(|(copy, source)| Some((copy?.children, source?.children)));
            let alike = children.filter(|(copies, sources)| copies.len() == sources.len());
            (copies, sources) = alike.flat_map(|(copies, sources)| copies.into_iter().zip(sources)).unzip();
            let own = copies.iter().zip(&sources).filter(|(copy, _)| !copy.contains('/'));
            self.sources.extend(own.map(|(copy, source)| (copy.clone(), source.clone())));
        }
        Ok(())
    }

    /// Turning a copy into an instance gives its layers new ids, in outer instances too. This pairs each new id
    /// with the old one at the same position.
    fn pair_renamed(&mut self, before: &Scene, now: &Scene) {
        // A layer that the copy lacked is a hidden part.
        let shown = |scene: &Scene, node: usize| -> Vec<usize> {
            scene.children(node).filter(|&child| !scene[child].style.is_disabled).collect()
        };
        let mut pairs = vec![(0, 0)];
        while let Some((old, new)) = pairs.pop() {
            if before.find(&now[new].id).is_none() {
                self.sources.insert(now[new].id.clone(), before[old].id.clone());
            }
            let (old, new) = (shown(before, old), shown(now, new));
            if old.len() == new.len() {
                pairs.extend(old.into_iter().zip(new));
            }
        }
    }

    /// The boards of the edited nodes, then the boards with an instance of a component that contains one of them.
    fn touched_boards(&mut self, design: &mut impl Design, edits: &[Edit]) -> Result<Vec<NodeId>> {
        let has_canvas = design.with_source(Version::Working, |source| source.has_canvas());
        let mut queue = std::mem::take(&mut self.restyled);
        let (mut boards, mut listed) = (Vec::new(), HashSet::default());
        let mut list = |board: NodeId| boards.extend(listed.insert(board.clone()).then_some(board));
        for edit in edits {
            let id = edit.target();
            match edit {
                Edit::Set { key, .. } if key == "name" || key == "reusable" => {}
                // Instances do not inherit their component's position, so those of this node are not affected.
                Edit::Set { key, .. } if PLACEMENT.contains(&key.as_str()) => {
                    let parent = design.with_source(Version::Working, |source| source.parent(id))?;
                    design
                        .with_source(Version::Working, |source| board_of(source, id))?
                        .into_iter()
                        .for_each(&mut list);
                    queue.extend(parent);
                }
                Edit::Set { .. } | Edit::Insert { .. } => queue.push(id.clone()),
                Edit::Move { .. } | Edit::Remove { .. } => {
                    queue.push(id.clone());
                    // Its former parents too: the original one, and the one that it had when its board was last
                    // checked.
                    queue.extend(design.with_source(Version::Original, |source| source.parent(id))?);
                    for CheckedBoard { layout, .. } in self.boards.values().flatten() {
                        let parent = layout.scene.find(id).and_then(|node| layout.scene[node].parent);
                        queue.extend(parent.map(|parent| layout.scene[parent].id.clone()));
                    }
                    if self.boards.contains_key(id) || !self.on_canvas.is_empty() {
                        list(id.clone());
                    }
                }
            }
        }
        // Climbs from each node to its board, queueing instances on the way. `visited` says whether a node is a
        // root.
        let (mut visited, mut next) = (HashMap::<NodeId, bool>::default(), 0);
        while let Some(mut id) = queue.get(next).cloned() {
            next += 1;
            let mut below = None;
            let is_root = loop {
                if let Some(&is_root) = visited.get(&id) {
                    break is_root;
                }
                let parent = design.with_source(Version::Working, |source| source.parent(&id))?;
                queue.extend(design.instances_of(&id)?);
                visited.insert(id.clone(), parent.is_none());
                let Some(parent) = parent else { break true };
                below = Some(std::mem::replace(&mut id, parent));
            };
            if is_root {
                if has_canvas { below } else { Some(id) }.into_iter().for_each(&mut list);
            }
        }
        Ok(boards)
    }

    fn check(&mut self, design: &mut impl Design, board: &NodeId) -> Result<Option<CheckedBoard>> {
        let Some(layout) = design.layout(Version::Working, board)? else { return Ok(None) };
        let (scene, mut added) = (&layout.scene, Vec::new());
        for (node, defect) in defects(design, Version::Working, &layout) {
            if self.is_old(design, &layout, node, &defect)? {
                continue;
            }
            let is_written = |node: usize| self.written.contains_key(&scene[node].id);
            // Of two texts, the one that was edited ran into the other.
            let problem = match defect {
                Defect::Overlap { other, is_covered: false, size, share }
                    if !is_written(node) && is_written(other) && scene[other].style.text().is_some() =>
                {
                    wording::problem(
                        &layout,
                        other,
                        Defect::Overlap { other: node, is_covered: false, size, share },
                    )
                }
                _ => wording::problem(&layout, node, defect),
            };
            added.push(AddedProblem {
                identity: Identity::of(&layout, node, &defect),
                severity: defect.severity(),
                problem,
            });
        }
        // Worst first, since a group with one cause is shown with the message of its first problem.
        added.sort_by(|a, b| {
            a.problem.kind.cmp(&b.problem.kind).then(b.severity.amount.total_cmp(&a.severity.amount))
        });
        let has_canvas = design.with_source(Version::Working, |source| source.has_canvas());
        let before =
            if has_canvas || design.is_measured() { design.layout(Version::Original, board)? } else { None };
        for (node, own) in scene.nodes().iter().enumerate() {
            let Some(written) = self.written.get(&own.id).filter(|written| !written.is_empty()) else {
                continue;
            };
            let stayed = |node: usize| {
                let then = before.as_ref().and_then(|before| before.get(&scene[node].id));
                then.is_some_and(|then| then.bounds == layout.boxes[node].bounds)
            };
            // A host that measures may lay out by other rules, so a write counts as having no effect only if no box
            // moved. Boxes do not show alignment of text or paint, so for such a host those props are not judged.
            let is_proven = |prop: &&WrittenProp| {
                let is_unseen =
                    prop.key.ends_with("Align") || prop.key == "fill" || prop.key.starts_with("stroke");
                !design.is_measured() || !is_unseen && stayed(node) && scene.children(node).all(stayed)
            };
            added.extend(no_effect::find(&layout, node, written.iter().filter(is_proven)).into_iter().map(
                |problem| {
                    let identity = Identity::new(Class::NoEffect, &problem.node_id, Some(&problem.cause));
                    AddedProblem { identity, severity: Severity::default(), problem }
                },
            ));
        }
        let moved = MovedBoard {
            now: PlacedBoard::of(&layout),
            before: before.map(|before| PlacedBoard::of(&before).rect),
        };
        let moved = Some(moved).filter(|moved| has_canvas && moved.before != Some(moved.now.rect));
        Ok(Some(CheckedBoard { layout, added: added.into(), moved }))
    }

    /// Whether the node, or what it was made from, had this defect as badly before.
    fn is_old(
        &mut self,
        design: &mut impl Design,
        layout: &Layout,
        node: usize,
        defect: &Defect,
    ) -> Result<bool> {
        let scene = &layout.scene;
        let others =
            defect.other().map_or(vec![None], |other| self.lineage(&scene[other].id).map(Some).collect());
        let mut ids: Vec<NodeId> = self.lineage(&scene[node].id).collect();
        let own = self.original(design, &scene[0].id)?;
        let is_here = |id: &str| own.as_ref().is_some_and(|own| own.layout.scene.find(id).is_some());
        // A new wrapper sticks out as far as what it holds did.
        if matches!(defect, Defect::Outside { .. }) && !is_here(&scene[node].id) {
            ids.extend(scene.children(node).map(|child| scene[child].id.clone()).filter(|id| is_here(id)));
        }
        for id in ids {
            let original = match is_here(&id) {
                true => own.clone(),
                false => {
                    let board = existing_board_of(design, Version::Original, &id)?;
                    board.map(|board| self.original(design, &board)).transpose()?.flatten()
                }
            };
            let Some(original) = original else { continue };
            let old = |other: &Option<NodeId>| {
                original.defects.get(&Identity::new(defect.class(), &id, other.as_deref()))
            };
            if others.iter().filter_map(old).any(|old| !defect.severity().is_worse_than(*old)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The id, then the id of the node that it was made from, then that node's source, and so on.
    fn lineage(&self, id: &NodeId) -> impl Iterator<Item = NodeId> {
        let source = |id: &NodeId| match id.split_once('/') {
            _ if self.sources.contains_key(id) => self.sources.get(id).cloned(),
            None => None,
            Some((instance, part)) => {
                let source = self.sources.get(instance)?;
                Some(if self.instances.contains(instance) {
                    part.into()
                } else {
                    format_compact!("{source}/{part}")
                })
            }
        };
        std::iter::successors(Some(id.clone()), source).take(MAX_DEPTH)
    }

    fn original(&mut self, design: &mut impl Design, board: &NodeId) -> Result<Option<Arc<OriginalBoard>>> {
        if let Some(known) = self.originals.get(board) {
            return Ok(known.clone());
        }
        let original = unless_too_large(design.layout(Version::Original, board))?.flatten().map(|layout| {
            let found = defects(design, Version::Original, &layout).into_iter();
            let defects = found
                .map(|(node, defect)| (Identity::of(&layout, node, &defect), defect.severity()))
                .collect();
            Arc::new(OriginalBoard { layout, defects })
        });
        Ok(self.originals.entry(board.clone()).or_insert(original).clone())
    }

    fn check_canvas(&mut self, design: &mut impl Design) -> Result<()> {
        let moved = self.boards.iter().filter_map(|(id, board)| Some((id, board.as_ref()?.moved.as_ref()?)));
        let moved: HashMap<&NodeId, &MovedBoard> = moved.collect();
        self.on_canvas.clear();
        if moved.is_empty() {
            return Ok(());
        }
        let boards = canvas::around(design, &moved)?;
        let severity =
            |size: kurbo::Size| Severity { amount: (size.width + size.height) / TOLERANCE, share: None };
        let before =
            |at: usize| moved.get(&boards[at].id).map_or(Some(boards[at].rect), |moved| moved.before);
        let mut overlaps = canvas::overlaps(&boards, |board| moved.contains_key(&board.id));
        overlaps.retain(|&(at, other, size)| {
            let old = before(at).zip(before(other)).and_then(|(a, b)| canvas::shared(a, b));
            old.is_none_or(|old| severity(size).is_worse_than(severity(old)))
        });
        for (problem, (.., size)) in canvas::problems(&boards, overlaps.clone()).zip(overlaps) {
            let identity = Identity::new(Class::Overlap, &problem.node_id, Some(&problem.cause));
            self.on_canvas.push(AddedProblem { identity, severity: severity(size), problem });
        }
        Ok(())
    }

    fn all(&self) -> impl Iterator<Item = &AddedProblem> {
        self.boards
            .values()
            .flatten()
            .flat_map(|board| board.added.iter())
            .chain(&self.on_canvas)
            .chain(&self.elsewhere)
    }

    /// How many there are.
    pub fn count(&self) -> usize {
        self.all().count()
    }

    /// Those that are new or worse since the last call.
    pub fn take_news(&mut self) -> Vec<Problem> {
        let (mut told, mut news) = (HashMap::default(), Vec::new());
        for AddedProblem { identity, severity, problem } in self.all() {
            let known = self.told.get(identity).filter(|known| !severity.is_worse_than(**known));
            news.extend(known.is_none().then(|| problem.clone()));
            told.insert(identity.clone(), *known.unwrap_or(severity));
        }
        self.told = told;
        news
    }

    /// A sentence on the boards that were left out, if any were.
    pub fn unchecked_boards(&self) -> Option<String> {
        let boards = self.boards.iter().chain(self.other_themes.values().flat_map(|check| &check.boards));
        let skipped: BTreeSet<_> = boards.filter(|(_, board)| board.is_none()).map(|(id, _)| id).collect();
        wording::unchecked_boards(&Vec::from_iter(skipped), BUDGET)
    }

    pub fn report(&self) -> ProblemReport {
        let fonts: BTreeSet<_> =
            self.boards.values().flatten().flat_map(|board| wording::missing_fonts(&board.layout)).collect();
        let themes = self.has_more_themes.then(|| {
            format!(
                "The tokens were checked under only {MAX_OTHER_THEMES} of the other themes that they reach."
            )
        });
        ProblemReport {
            problems: self.all().map(|added| added.problem.clone()).collect(),
            unchecked: self
                .unchecked_boards()
                .into_iter()
                .chain(themes)
                .chain(wording::guessed_widths(&fonts))
                .collect(),
        }
    }
}

fn existing_board_of(design: &mut impl Design, version: Version, id: &NodeId) -> Result<Option<NodeId>> {
    design.with_source(version, |source| if source.exists(id)? { board_of(source, id) } else { Ok(None) })
}
