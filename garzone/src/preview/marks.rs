//! Which nodes a change affects, found by comparing the two documents, so that instances count too.

use foldhash::{HashMap, HashSet};

use crate::document::Document;
use crate::tree::{Edit, NodeId};

/// What happened to a node. Each is a class of the page.
const MARKS: [&str; 4] = ["changed", "added", "removed", "moved"];

#[derive(Default)]
pub(super) struct Marks {
    by_id: HashMap<NodeId, &'static str>,
    /// The boards that hold a marked node on either side.
    pub boards: Vec<NodeId>,
}

impl Marks {
    pub fn between(before: &Document, after: &Document, edits: &[Edit]) -> Self {
        let [changed, added, removed, moved] = MARKS;
        let moves: HashSet<_> =
            edits.iter().filter(|edit| matches!(edit, Edit::Move { .. })).map(Edit::target).collect();
        let (mut marks, mut listed) = (Self::default(), HashSet::default());
        for (side, other, absent) in [(after, before, added), (before, after, removed)] {
            for board in super::boards(side) {
                // Each node, with whether its parent is on this side only.
                let mut stack = vec![(board.clone(), false)];
                while let Some((id, is_inside_absent)) = stack.pop() {
                    let Some(node) = side.node(&id) else { continue };
                    let twin = other.node(&id);
                    stack.extend(node.children.into_iter().map(|child| (child, twin.is_none())));
                    let mark = match twin {
                        None if !is_inside_absent => absent,
                        Some(twin) if twin.props != node.props => changed,
                        Some(_) if moves.contains(&id) => moved,
                        _ => continue,
                    };
                    marks.by_id.insert(id, mark);
                    if listed.insert(board.clone()) {
                        marks.boards.push(board.clone());
                    }
                }
            }
        }
        marks
    }

    pub fn of(&self, id: &str) -> Option<&'static str> {
        self.by_id.get(id).copied()
    }

    /// How many nodes have each mark, as HTML.
    pub fn legend(&self) -> String {
        let counts = MARKS.map(|mark| (mark, self.by_id.values().filter(|held| **held == mark).count()));
        let entries = counts.into_iter().filter(|(_, count)| *count > 0);
        let legend: String =
            entries.map(|(mark, count)| format!("<span class={mark}>{count} {mark}</span>")).collect();
        if legend.is_empty() { "<p>Nothing changed.</p>".into() } else { legend }
    }
}
