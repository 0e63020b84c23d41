//! Which layer of one subtree stands for which of another.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::{Node, NodeId};

/// How one layer of a component shows in a copy of it.
pub(crate) enum Pair<'a> {
    /// The two differ only in their values. The top pair has no `parent`, which is the copy's.
    Same { copy: &'a Node, source: &'a Node, parent: Option<&'a Node> },
    /// The copy lacks it.
    Missing { source: &'a Node },
    /// It is a slot, and the copy has other children there.
    Filled { copy: &'a Node, source: &'a Node },
    /// The copy has another node in its place.
    Replaced { copy: &'a Node, source: &'a Node },
}

/// What an instance may hold itself. By default, nothing.
pub(crate) trait OwnNodes {
    /// Whether it may hold the children of `copy` in place of those of `source`.
    fn can_fill(&self, _copy: &Node, _source: &Node) -> bool {
        false
    }

    /// Whether it may hold `copy` in place of `source`.
    fn can_replace(&self, _copy: &Node, _source: &Node) -> bool {
        false
    }
}

/// A copy laid over its component. The type of an instance in either must be the one that it is drawn as.
#[derive(Default)]
pub(crate) struct Pairing<'a> {
    /// Parents come first.
    pub pairs: Vec<Pair<'a>>,
    /// The differences that no override can make.
    pub faults: Vec<String>,
}

impl<'a> Pairing<'a> {
    pub fn of(copy: &'a Node, component: &'a Node, own: &dyn OwnNodes) -> Self {
        let mut pairing = Self::default();
        pairing.add(copy, component, None, own);
        pairing
    }

    fn add(&mut self, copy: &'a Node, source: &'a Node, parent: Option<&'a Node>, own: &dyn OwnNodes) {
        let component = copy.props.text("component");
        if copy.kind != source.kind || component.is_some() && component != source.props.text("component") {
            match parent.is_some() && own.can_replace(copy, source) {
                true => self.pairs.push(Pair::Replaced { copy, source }),
                false => self.faults.push(format!("{}, but {}", what_is(copy), what_is(source))),
            }
            return;
        }
        self.pairs.push(Pair::Same { copy, source, parent });
        let (pairs, faults) = (self.pairs.len(), self.faults.len());
        match places(&copy.children, &source.children) {
            Some(places) => {
                let mut children = places.into_iter().zip(&copy.children).peekable();
                for (at, source) in source.children.iter().enumerate() {
                    match children.next_if(|(place, _)| *place == at) {
                        Some((_, child)) => self.add(child, source, Some(copy), own),
                        None => self.pairs.push(Pair::Missing { source }),
                    }
                }
            }
            None => {
                let extra = unplaced(&copy.children, &source.children);
                self.faults.push(format!("{} has no layer for {}", source.id, extra.id));
            }
        }
        let is_unlike = self.faults.len() > faults || copy.children.is_empty() && !source.children.is_empty();
        if is_unlike && own.can_fill(copy, source) {
            self.pairs.truncate(pairs);
            self.faults.truncate(faults);
            self.pairs.push(Pair::Filled { copy, source });
        }
    }
}

/// The first few faults as one sentence, unless there are none.
pub(crate) fn explain(faults: &[String]) -> Option<String> {
    const LISTED: usize = 4;
    let listed = faults[..faults.len().min(LISTED)].join("; ");
    match faults.len() {
        0 => None,
        1..=LISTED => Some(listed),
        count => Some(format!("{listed}; and {} more", count - LISTED)),
    }
}

/// The fault of a layer that leaves out values which an override cannot take away.
pub(crate) fn lacking(copy: &Node, source: &Node, keys: &[impl AsRef<str>]) -> String {
    let keys: Vec<&str> = keys.iter().map(AsRef::as_ref).collect();
    format!("{} does not set {} as {} does", copy.id, keys.join(", "), source.id)
}

fn what_is(node: &Node) -> String {
    match node.props.text("component") {
        Some(component) => format!("{} is an instance of {component}", node.id),
        None => format!("{} is of type {}", node.id, node.kind),
    }
}

type Likeness = fn(&Node, &Node) -> bool;

/// From the surest sign that two siblings are one layer to the weakest.
const LIKENESSES: [Likeness; 3] = [
    |a, b| a.kind == b.kind && a.props.get("name") == b.props.get("name"),
    |a, b| a.kind == b.kind && a.children.len() == b.children.len(),
    |a, b| a.kind == b.kind,
];

/// Where each of `children` is among `sources`, in rising order.
fn places(children: &[Node], sources: &[Node]) -> Option<Vec<usize>> {
    if children.len() == sources.len() {
        return Some((0..children.len()).collect());
    }
    LIKENESSES.into_iter().find_map(|is_like| {
        let mut rest = sources.iter().enumerate();
        children.iter().map(|child| Some(rest.find(|(_, source)| is_like(child, source))?.0)).collect()
    })
}

/// The child that is most likely one too many. There is one, since not all have a place.
fn unplaced<'a>(children: &'a [Node], sources: &[Node]) -> &'a Node {
    let names: HashSet<_> = sources.iter().map(|source| source.props.text("name")).collect();
    let mut strangers = children.iter().filter(|child| !names.contains(&child.props.text("name")));
    let mut rest = sources.iter().peekable();
    let by_type = || children.iter().find(|child| rest.next_if(|source| source.kind == child.kind).is_none());
    strangers.next().filter(|_| strangers.next().is_none()).or_else(by_type).unwrap_or(&children[0])
}

/// For the layers inside the component `old`, their counterparts inside `new`: the same node of a component that
/// both are variants of, or else one of that type under the same names, or else one of that type and name. Last,
/// the only text, icon or image of one stands for the only one of the other.
pub(crate) fn counterparts(old: &Node, new: &Node) -> HashMap<NodeId, NodeId> {
    let [mut old, mut new] = [old, new].map(|component| {
        let mut layers = Vec::new();
        list_layers(component, [0; 2], &mut layers);
        for (sign, kind) in (0..).zip(["text", "icon", "image"]) {
            let mut of_kind = component.walk().skip(1).filter(|node| node.kind == kind);
            if let (Some(only), None) = (of_kind.next(), of_kind.next()) {
                layers
                    .iter_mut()
                    .filter(|(id, _)| **id == only.id)
                    .for_each(|(_, signs)| signs[3] = Some(sign));
            }
        }
        layers
    });
    let mut found = HashMap::default();
    for sign in 0..4 {
        let mut free: HashMap<u64, VecDeque<&NodeId>> = HashMap::default();
        for (id, signs) in &new {
            signs[sign].into_iter().for_each(|sign| free.entry(sign).or_default().push_back(id));
        }
        let mut taken = HashSet::default();
        old.retain(|(id, signs)| {
            let other = signs[sign].and_then(|sign| free.get_mut(&sign)?.pop_front());
            taken.extend(other);
            found.extend(other.map(|other| ((*id).clone(), other.clone())));
            other.is_none()
        });
        new.retain(|(id, _)| !taken.contains(id));
    }
    found
}

/// Each layer inside `parent`, with the hashes of its path of ids, its path of names, and its name alone. One
/// without a name has only the first.
fn list_layers<'a>(parent: &'a Node, paths: [u64; 2], layers: &mut Vec<(&'a NodeId, [Option<u64>; 4])>) {
    use std::hash::BuildHasher;
    let hasher = foldhash::quality::FixedState::default();
    for node in &parent.children {
        let name = node.props.text("name").map(str::to_lowercase);
        let by_id = hasher.hash_one((paths[0], node.id.rsplit('/').next()));
        let by_names = hasher.hash_one((paths[1], &node.kind, &name));
        let by_name = name.map(|name| hasher.hash_one((&node.kind, name)));
        layers.push((&node.id, [Some(by_id), by_name.map(|_| by_names), by_name, None]));
        list_layers(node, [by_id, by_names], layers);
    }
}
