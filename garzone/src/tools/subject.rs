//! The layers that a question is about, as a person would call them.

use crate::guard::{Clarification, Reason, push_short};
use crate::tree::{NodeId, NodeRecord};

/// The most bytes of a layer's name or text in a question.
const LABEL_BYTES: usize = 40;
/// Likewise of a host's reason.
const REASON_BYTES: usize = 300;

#[derive(Clone, Debug)]
pub(super) struct Subject {
    /// Of the first layer, unless the call would have made it.
    id: Option<NodeId>,
    label: String,
    /// How many layers there are.
    pub count: usize,
}

impl Subject {
    /// `node` is the first of `count`.
    pub fn of(node: &NodeRecord, count: usize) -> Self {
        let name = [node.props.text("name"), node.props.text("text")].into_iter().flatten().find(is_telling);
        Self { id: Some(node.id.clone()), label: in_quotes(name.unwrap_or(&node.id)), count }
    }

    pub fn copy_of(node: &NodeRecord) -> Self {
        let original = Self::of(node, 1);
        Self { label: format!("the copy of {}", original.label), ..original }
    }

    /// A node that is to be inserted.
    pub fn new_node(kind: &str, name: Option<&str>) -> Self {
        let mut label = String::from("the new ");
        push_short(&mut label, kind);
        label.extend(name.filter(is_telling).map(|name| format!(" {}", in_quotes(name))));
        Self { id: None, label, count: 1 }
    }

    /// Tells the user why the host has vetoed an edit, which was to `node` if the user has that.
    pub fn ask_after_veto(node: Option<&NodeRecord>, why: &str) -> Clarification {
        let place = node.map(|node| format!(" on {}", Self::of(node, 1).label)).unwrap_or_default();
        let why = why[..why.floor_char_boundary(REASON_BYTES)].replace(char::is_control, " ");
        let detail = format!("The editor refuses the change{place}: {}.", why.trim().trim_end_matches('.'));
        Clarification {
            reason: Reason::Vetoed,
            question: format!("{detail} Nothing was changed. How do you want to go on?"),
            detail,
            candidates: Vec::new(),
            key: None,
            value: None,
            node_id: node.map(|node| node.id.clone()),
            token_value: None,
        }
    }

    /// The guard's question, put about these layers.
    pub fn ask(self, asked: Clarification) -> Clarification {
        let others = match self.count {
            0 | 1 => String::new(),
            2 => " and 1 more layer".into(),
            count => format!(" and {} more layers", count - 1),
        };
        Clarification {
            question: format!("On {}{others}, {}", self.label, asked.question),
            node_id: self.id,
            ..asked
        }
    }
}

fn is_telling(name: &&str) -> bool {
    !name.trim().is_empty()
}

fn in_quotes(name: &str) -> String {
    let (mut out, kept) = (String::from('"'), &name[..name.floor_char_boundary(LABEL_BYTES)]);
    push_short(&mut out, kept);
    out + if kept.len() < name.len() { "…\"" } else { "\"" }
}
