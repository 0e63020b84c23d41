//! The check after each write, and what the model is told of it.

use std::sync::Arc;

use foldhash::HashSet;

use super::context::{MeasuredBoards, ToolContext};
use super::faults::short;
use super::read::quote::{push, quoted, some_ids};
use crate::error::Result;
use crate::layout::problems::{Design, Problem, ProblemKind, ProblemReport, measured_layout, problems_on};
use crate::layout::{Layout, Scene, Source, Theme, Version};
use crate::port::Change;
use crate::tree::{NodeId, Text};

/// How many causes one result tells of, and how many nodes of each.
const MAX_CAUSES: usize = 6;
const MAX_NODES_NAMED: usize = 4;

impl ToolContext<'_> {
    /// Checks what the current call has changed, and gives what is to follow its result.
    pub fn check_call(&mut self, keep: bool) -> Result<String> {
        let (edit_count, tokens) = (self.copy.edits().len(), self.copy.token_revision());
        if !self.has_checks
            || (edit_count, tokens) == (self.memory.checks.edits_seen, self.memory.checks.tokens_seen)
            || !self.can_check()?
        {
            return Ok(String::new());
        }
        let revision = self.copy.draft().map(|draft| draft.revision());
        let is_seen = (tokens, revision) == (self.memory.checks.tokens_seen, self.memory.checks.revision);
        let restyled = if is_seen || tokens == 0 { None } else { Some(self.restyled_layers()?) };
        let mut checks =
            if keep { std::mem::take(&mut self.memory.checks) } else { self.memory.checks.clone() };
        if std::mem::replace(&mut checks.revision, revision) != revision {
            checks.restart();
        }
        if let Some(restyled) = restyled {
            checks.tokens_seen = tokens;
            checks.measured.retain(|(version, _), _| *version == Version::Original);
            checks.added.restyle(restyled);
        }
        let (before, unchecked) = (checks.added.count(), checks.added.unchecked_boards());
        let edits = self.copy.edits()[checks.edits_seen..].to_vec();
        let updated =
            checks.added.update(&mut ToolDesign::new(self, checks.is_measured, &mut checks.measured), &edits);
        let mut out = String::new();
        if updated.is_ok() {
            checks.edits_seen += edits.len();
            let news = checks.added.take_news();
            if !news.is_empty() {
                let list = list_problems(&news, |id| self.label_if_new(id));
                out = format!("\nNew or worse problems, to mend unless they are meant:{list}");
            }
            match checks.added.count() {
                0 if before > 0 => out.push_str("\nNo new problem is left."),
                left if left < before && out.is_empty() => {
                    let nodes = name_nodes(checks.added.report().problems.iter(), MAX_NODES_NAMED);
                    push(
                        &mut out,
                        format_args!("\nNew problems left: {left}, on {}.", nodes.unwrap_or_default()),
                    )
                }
                _ => {}
            }
            if let Some(note) =
                checks.added.unchecked_boards().filter(|note| Some(note) != unchecked.as_ref())
            {
                out.extend(["\n", &note]);
            }
        } else {
            // The call is taken back, so the next one starts from the edits that stand.
            checks.restart();
        }
        if keep {
            self.memory.checks = checks;
        }
        updated.map(|()| out)
    }

    /// Whether the host's nodes have boxes, its own or Garzone's.
    pub fn can_check(&mut self) -> Result<bool> {
        if self.memory.checks.is_measured.is_none() {
            self.memory.checks.is_measured = Some(self.copy.port.measure(&Change::default(), &[])?.is_some());
        }
        Ok(self.memory.checks.is_measured == Some(true) || self.has_layout())
    }

    /// All the problems on the boards of these nodes, old ones too. A canvas stands for all its boards.
    pub fn problems_around(&mut self, ids: &[NodeId]) -> Result<ProblemReport> {
        let (is_measured, mut measured) =
            (self.memory.checks.is_measured, self.memory.checks.measured.clone());
        let mut design = ToolDesign::new(self, is_measured, &mut measured);
        let wanted = ids.iter().map(|id| design.tools.board_of(Version::Working, id));
        let wanted: Option<HashSet<NodeId>> = wanted.collect::<Result<Vec<_>>>()?.into_iter().collect();
        let mut boards = design.boards(Version::Working)?;
        if let Some(mut wanted) = wanted {
            boards.retain(|board| wanted.remove(board));
            boards.extend(wanted);
        }
        let mut report = problems_on(&mut design, &boards, true)?;
        let added = self.memory.checks.added.report().problems.into_iter();
        report.problems.extend(added.filter(|problem| problem.kind == ProblemKind::NoEffect));
        Ok(report)
    }

    /// The text or the name of a new node, whose id means nothing to the model yet.
    fn label_if_new(&mut self, id: &str) -> Option<Text> {
        let slot = self.copy.find(id).ok()?.filter(|&slot| self.copy.is_new(slot))?;
        let props = &self.copy.node(slot).props;
        props.text("text").or(props.text("name")).map(Text::from)
    }
}

/// The nodes of these problems, each once, unless there are none.
fn name_nodes<'a>(problems: impl Iterator<Item = &'a Problem>, most: usize) -> Option<String> {
    let mut seen = HashSet::default();
    let ids: Vec<&NodeId> = problems.map(|problem| &problem.node_id).filter(|id| seen.insert(*id)).collect();
    (!ids.is_empty()).then(|| some_ids(&ids, most))
}

/// A line for each cause, for a model.
pub(crate) fn list_problems(problems: &[Problem], mut label: impl FnMut(&str) -> Option<Text>) -> String {
    let mut list = String::new();
    let out = &mut list;
    let groups = Problem::grouped(problems);
    let mut remedies = HashSet::default();
    for group in groups.iter().take(MAX_CAUSES) {
        let Problem { kind, node_id, .. } = group[0];
        let label = label(node_id).map(|label| format!(" ({})", short(&label))).unwrap_or_default();
        push(
            out,
            format_args!(
                "\n- {kind} {}{label}: {}",
                quoted(node_id),
                group[0].message_in_list(&mut remedies)
            ),
        );
        let others = group.iter().copied().filter(|problem| problem.node_id != *node_id);
        out.extend(name_nodes(others, MAX_NODES_NAMED - 1).map(|others| format!(" Likewise {others}.")));
    }
    if groups.len() > MAX_CAUSES {
        let rest: usize = groups[MAX_CAUSES..].iter().map(Vec::len).sum();
        push(out, format_args!("\n{rest} more: use readSubtree with where {{\"problem\": true}}."));
    }
    list
}

/// The working copy and the original, with the host's bounds if it measures, and else with Garzone's layout.
struct ToolDesign<'a, 'p> {
    tools: &'a mut ToolContext<'p>,
    measured: Option<&'a mut MeasuredBoards>,
    /// The edits so far, once the host has been asked about them.
    change: Option<Change>,
}

impl<'a, 'p> ToolDesign<'a, 'p> {
    fn new(
        tools: &'a mut ToolContext<'p>,
        is_measured: Option<bool>,
        measured: &'a mut MeasuredBoards,
    ) -> Self {
        Self { tools, measured: (is_measured == Some(true)).then_some(measured), change: None }
    }
}

impl Design for ToolDesign<'_, '_> {
    fn root(&self) -> NodeId {
        self.tools.selection.root.clone()
    }

    fn with_source<T>(&mut self, version: Version, work: impl FnOnce(&mut dyn Source) -> T) -> T {
        self.tools.with_source(version, work)
    }

    fn layout(&mut self, version: Version, board: &NodeId) -> Result<Option<Arc<Layout>>> {
        let Self { tools, measured: Some(measured), change } = self else {
            return self.tools.layout(version, board);
        };
        tools.copy.cancel.check()?;
        let edits = if version == Version::Working { tools.copy.edits() } else { &[] };
        let (key, count) = ((version, board.clone()), edits.len());
        let earlier = match measured.get(&key) {
            Some((layout, seen)) if *seen == count => return Ok(Some(Arc::clone(layout))),
            Some((layout, seen)) => {
                Some((layout, edits[*seen..].iter().map(|edit| edit.target().clone()).collect::<Vec<_>>()))
            }
            None => None,
        };
        let scene = tools.with_source(version, |source| match &earlier {
            _ if !source.exists(board)? => Ok(None),
            Some((layout, changed)) => layout.scene.updated(source, changed).map(Some),
            None => Scene::read(source, board, &Theme::new()).map(Some),
        })?;
        let Some(scene) = scene else { return Ok(None) };
        let unchanged = Change::default();
        let change = match version {
            Version::Original => &unchanged,
            Version::Working => change.get_or_insert_with(|| tools.change_so_far()),
        };
        let ids: Vec<NodeId> = scene.nodes().iter().map(|node| node.id.clone()).collect();
        let bounds = tools.copy.measure(change, &ids)?;
        let layout = Arc::new(measured_layout(scene, &bounds));
        measured.insert(key, (Arc::clone(&layout), count));
        Ok(Some(layout))
    }

    fn is_measured(&self) -> bool {
        self.measured.is_some()
    }

    fn instances_of(&mut self, id: &NodeId) -> Result<Vec<NodeId>> {
        match self.with_source(Version::Working, |source| source.instances_of(id)) {
            Some(instances) => Ok(instances),
            // Only a layout of each board can tell.
            None if self.tools.host.components.iter().any(|component| component.id == *id) => {
                self.boards(Version::Working)
            }
            None => Ok(Vec::new()),
        }
    }
}
