//! Breadth-first reading that fetches no more than it is asked for, and trusts no link.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::store::{Slot, WorkingCopy};
use crate::error::{Error, Result};
use crate::port::ToolPort;
use crate::tree::{MAX_DEPTH, Node, NodeId};

/// A node whose children are still to be visited.
struct Unvisited {
    parent: Slot,
    next_child: usize,
    depth: usize,
}

/// A walk over subtrees, level by level. The copy must not change while it lasts.
pub(in crate::tools) struct Walk {
    ready: VecDeque<(Slot, usize)>,
    unvisited: VecDeque<Unvisited>,
    seen: HashSet<Slot>,
    max_depth: usize,
    batch: usize,
}

impl Walk {
    /// Visits `roots` and what lies up to `max_depth` below them, fetching `batch` nodes at a time.
    pub fn new(roots: &[Slot], max_depth: usize, batch: usize) -> Self {
        let ready = roots.iter().map(|&root| (root, 0)).collect();
        Self { ready, unvisited: VecDeque::new(), seen: roots.iter().copied().collect(), max_depth, batch }
    }

    /// The next node and its depth.
    pub fn next<P: ToolPort + ?Sized>(&mut self, copy: &mut WorkingCopy<P>) -> Result<Option<(Slot, usize)>> {
        if self.ready.is_empty() {
            self.fetch(copy)?;
        }
        let Some((slot, depth)) = self.ready.pop_front() else { return Ok(None) };
        if depth < self.max_depth && !copy.node(slot).children.is_empty() {
            if depth >= MAX_DEPTH {
                return Err(copy.contradiction(&[slot], format!("lies more than {MAX_DEPTH} levels deep")));
            }
            self.unvisited.push_back(Unvisited { parent: slot, next_child: 0, depth: depth + 1 });
        }
        Ok(Some((slot, depth)))
    }

    /// Leaves out what lies below the node that it has just given.
    pub fn skip_children(&mut self, slot: Slot) {
        self.unvisited.pop_back_if(|family| family.parent == slot);
    }

    /// Also visits the children of `parent` from `next_child` on, as nodes at `depth`.
    pub fn add_children(&mut self, parent: Slot, next_child: usize, depth: usize) {
        self.unvisited.push_back(Unvisited { parent, next_child, depth });
    }

    fn fetch<P: ToolPort + ?Sized>(&mut self, copy: &mut WorkingCopy<P>) -> Result<()> {
        let mut wanted: Vec<(NodeId, Slot, usize)> = Vec::new();
        while wanted.len() < self.batch
            && let Some(family) = self.unvisited.front_mut()
        {
            let left = &copy.node(family.parent).children[family.next_child..];
            let taken = left.len().min(self.batch - wanted.len());
            wanted.extend(left[..taken].iter().map(|id| (id.clone(), family.parent, family.depth)));
            family.next_child += taken;
            if taken == left.len() {
                self.unvisited.pop_front();
            }
        }
        copy.load(wanted.iter().map(|(id, ..)| id))?;
        for (id, parent, depth) in wanted {
            let Some(child) = copy.loaded(&id) else {
                return Err(
                    copy.contradiction(&[parent], format!("lists the child {id:?}, which is missing"))
                );
            };
            if copy.node(child).parent.as_ref() != Some(&copy.node(parent).id) {
                let claim = format!("lists the child {id:?}, which names another parent");
                return Err(copy.contradiction(&[parent, child], claim));
            }
            if !self.seen.insert(child) {
                let claim = format!("lists the child {id:?} twice, or is its own descendant");
                return Err(copy.contradiction(&[parent, child], claim));
            }
            self.ready.push_back((child, depth));
        }
        Ok(())
    }
}

impl<P: ToolPort + ?Sized> WorkingCopy<P> {
    /// All of the subtrees at `roots`, which must not overlap, down to `max_depth`; parents come first.
    pub fn subtrees(&mut self, roots: &[Slot], max_depth: usize) -> Result<Vec<Slot>> {
        let mut walk = Walk::new(roots, max_depth, 1024);
        let mut slots = Vec::new();
        while let Some((slot, _)) = walk.next(self)? {
            slots.push(slot);
        }
        Ok(slots)
    }

    /// A node with all its descendants, as [`effective`](Self::effective) gives each.
    pub fn tree(&mut self, slot: Slot) -> Result<Node> {
        self.subtrees(&[slot], usize::MAX)?;
        self.loaded_tree(slot)
    }

    fn loaded_tree(&mut self, slot: Slot) -> Result<Node> {
        let node = self.effective(slot)?;
        let children: Vec<Slot> = node.children.iter().filter_map(|id| self.loaded(id)).collect();
        let children = children.into_iter().map(|child| self.loaded_tree(child)).collect::<Result<_>>()?;
        Ok(Node {
            id: node.id.clone(),
            kind: node.kind.clone(),
            props: node.props.clone(),
            children,
            copy_of: None,
        })
    }

    /// `slots` without those that lie inside another of them.
    pub fn outermost(&mut self, slots: &[Slot]) -> Result<Vec<Slot>> {
        if slots.len() == 1 {
            return Ok(slots.to_vec());
        }
        let all: HashSet<Slot> = slots.iter().copied().collect();
        let mut outermost = Vec::new();
        for &slot in slots {
            if !self.lineage(slot)?[1..].iter().any(|ancestor| all.contains(ancestor)) {
                outermost.push(slot);
            }
        }
        Ok(outermost)
    }

    /// The node's position among its parent's children.
    pub fn index_in(&mut self, parent: Slot, slot: Slot) -> Result<usize> {
        let id = &self.node(slot).id;
        let index = self.node(parent).children.iter().position(|child| child == id);
        index.ok_or_else(|| self.unlisted(slot, parent))
    }

    /// Children of `parent`, in the order that it has them.
    pub fn in_order(&mut self, parent: Slot, slots: &[Slot]) -> Result<Vec<Slot>> {
        let mut left: HashSet<Slot> = slots.iter().copied().collect();
        let children = self.node(parent).children.iter().filter_map(|id| self.loaded(id));
        let in_order = children.filter(|child| left.remove(child)).collect();
        left.into_iter().min().map_or(Ok(in_order), |slot| Err(self.unlisted(slot, parent)))
    }

    pub(super) fn unlisted(&mut self, slot: Slot, parent: Slot) -> Error {
        self.contradiction(&[slot, parent], "is not among its parent's children".into())
    }
}
