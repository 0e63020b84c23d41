//! A problem as it is reported.

use std::fmt;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::tree::{NodeId, Text};

/// What sort of thing is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ProblemKind {
    /// A node with content has no width or height, or a text has no colour.
    Collapsed,
    /// Text or a flowing node sticks out of its box, its parent or its board, or text is cut by a clip.
    Overflow,
    /// Text runs into other text or under another node, or a board lies on a board.
    Overlap,
    /// Text is below WCAG AA against what lies behind it.
    Contrast,
    /// A write to a place or layout prop cannot count where it stands.
    NoEffect,
}

impl ProblemKind {
    /// Every kind.
    pub const ALL: [Self; 5] =
        [Self::Collapsed, Self::Overflow, Self::Overlap, Self::Contrast, Self::NoEffect];

    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Collapsed => "collapsed",
            Self::Overflow => "overflow",
            Self::Overlap => "overlap",
            Self::Contrast => "contrast",
            Self::NoEffect => "no-effect",
        }
    }
}

impl fmt::Display for ProblemKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// One thing that is wrong with the look of one node.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    /// What sort of thing it is.
    pub kind: ProblemKind,
    /// The node.
    pub node_id: NodeId,
    /// The board that the node is on.
    pub board: NodeId,
    /// The numbers, and a likely remedy. What it quotes comes from the design.
    pub message: String,
    /// Equal for the problems of one kind that one remedy is likely to mend.
    #[serde(skip)]
    pub(super) cause: Text,
    /// For a node of an instance: equal for the same problem in the component's other instances.
    #[serde(skip)]
    pub(super) origin: Option<Text>,
}

impl Problem {
    /// A message ends in its remedy, which a list need say only once. `remedies` are those that it has said.
    pub(crate) fn message_in_list<'a>(&'a self, remedies: &mut foldhash::HashSet<&'a str>) -> &'a str {
        match self.message.rsplit_once(". ") {
            Some((facts, remedy)) if !remedies.insert(remedy) => &self.message[..=facts.len()],
            _ => &self.message,
        }
    }

    /// The problems by their cause, in the order of each group's first. Say a group once, with that one's message.
    pub fn grouped<'a>(problems: impl IntoIterator<Item = &'a Self>) -> Vec<Vec<&'a Self>> {
        let (mut groups, mut places) = (Vec::<Vec<&Self>>::new(), HashMap::default());
        for problem in problems {
            let keys = [(false, Some(&problem.cause)), (true, problem.origin.as_ref())];
            let keys = keys.into_iter().filter_map(|(is_origin, key)| Some((problem.kind, is_origin, key?)));
            let at = keys.clone().find_map(|key| places.get(&key).copied()).unwrap_or(groups.len());
            keys.for_each(|key| _ = places.entry(key).or_insert(at));
            match groups.get_mut(at) {
                Some(group) => group.push(problem),
                None => groups.push(vec![problem]),
            }
        }
        groups
    }
}

/// What a check found, and what it could not look at.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ProblemReport {
    /// Board by board.
    pub problems: Vec<Problem>,
    /// A sentence for the boards that were left out, and one for the fonts that were missing.
    pub unchecked: Vec<String>,
}
