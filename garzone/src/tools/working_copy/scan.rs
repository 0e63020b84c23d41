//! A search of whole subtrees, which keeps only the nodes that it finds.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::conflicts::conflict;
use super::store::{MAX_NODES, Slot, WorkingCopy, too_many_nodes};
use crate::error::{Error, Result};
use crate::port::ToolPort;
use crate::tree::{MAX_DEPTH, NodeId, NodeRecord};

/// How many nodes are read at a time: few enough to be looked at while they are in the processor's cache.
const BATCH: usize = 256;
/// A copy with fewer nodes keeps all that it reads, so that searching a page again costs the host nothing.
const SMALL_COPY: usize = 2_048;
/// Once a search has met this many nodes, counting them all first is cheap beside it.
const LARGE: usize = 10_000;

/// A node whose children are still to be visited.
struct Unvisited {
    parent: NodeId,
    children: std::vec::IntoIter<NodeId>,
    depth: usize,
}

impl<P: ToolPort + ?Sized> WorkingCopy<P> {
    /// Shows `is_wanted` each node as [`effective`](Self::effective) would, in the order of
    /// [`subtrees`](Self::subtrees), and gives those that it wants.
    pub fn scan(
        &mut self,
        roots: &[Slot],
        max_depth: usize,
        is_wanted: &mut dyn FnMut(&NodeRecord) -> bool,
    ) -> Result<Vec<Slot>> {
        let (unvisited, found) = Default::default();
        let mut scan =
            Scan { roots: roots.iter().copied().collect(), max_depth, is_wanted, unvisited, found };
        for &root in roots {
            if scan.would_repeat(self.node(root), 0) {
                return Err(self.explain(&self.node(root).id.clone(), roots, max_depth));
            }
            scan.visit_kept(self, root, 0)?;
        }
        let mut count = roots.len();
        while !scan.unvisited.is_empty() {
            match scan.visit_batch(self)? {
                Ok(visited) if count < LARGE && count + visited >= LARGE => {
                    let size = |&root: &Slot| self.draft()?.count_nodes(&self.node(root).id);
                    if max_depth > MAX_DEPTH && roots.iter().filter_map(size).sum::<usize>() > MAX_NODES {
                        return Err(too_many_nodes());
                    }
                    count += visited;
                }
                Ok(visited) => count += visited,
                Err(misfit) => return Err(self.explain(&misfit, roots, max_depth)),
            }
            if count > MAX_NODES {
                return Err(too_many_nodes());
            }
        }
        Ok(scan.found)
    }

    /// Why a node did not fit its place. Only a walk that keeps every node can tell whose fault that is.
    fn explain(&mut self, misfit: &str, roots: &[Slot], max_depth: usize) -> Error {
        let walked = self.subtrees(roots, max_depth);
        walked.err().unwrap_or_else(|| conflict(misfit, "the tree around it changed"))
    }
}

struct Scan<'a> {
    /// Every other node has one parent that lists it once, so only these can be met twice.
    roots: HashSet<Slot>,
    max_depth: usize,
    is_wanted: &'a mut dyn FnMut(&NodeRecord) -> bool,
    unvisited: VecDeque<Unvisited>,
    found: Vec<Slot>,
}

impl Scan<'_> {
    /// Gives how many nodes it visited, or the id of one that does not fit its place.
    fn visit_batch<P: ToolPort + ?Sized>(
        &mut self,
        copy: &mut WorkingCopy<P>,
    ) -> Result<Result<usize, NodeId>> {
        // For each node: its family's place in the queue, and its id if the copy has met it.
        let (mut batch, mut unread) = (Vec::with_capacity(BATCH), Vec::with_capacity(BATCH));
        let follows_components = copy.simulates_reshaping();
        for (place, family) in self.unvisited.iter_mut().enumerate() {
            if family.depth > MAX_DEPTH {
                return Ok(Err(family.parent.clone()));
            }
            for id in family.children.by_ref().take(BATCH - batch.len()) {
                if copy.knows(&id) || follows_components && id.contains('/') {
                    batch.push((place, Some(id)));
                } else {
                    batch.push((place, None));
                    unread.push(id);
                }
            }
            if batch.len() == BATCH {
                break;
            }
        }
        copy.cancel.poll()?;
        copy.load(batch.iter().filter_map(|(_, known)| known.as_ref()))?;
        let records = if unread.is_empty() { Vec::new() } else { copy.read(&unread)? };
        let mut records = records.into_iter();
        let count = batch.len();
        for (place, known) in batch {
            copy.cancel.check()?;
            let Unvisited { parent, depth, .. } = &self.unvisited[place];
            let fits =
                |node: &NodeRecord| node.parent.as_ref() == Some(parent) && !self.would_repeat(node, *depth);
            match known {
                Some(id) => {
                    match copy.loaded(&id).filter(|slot| fits(copy.node(*slot)) && !self.roots.contains(slot))
                    {
                        Some(slot) => self.visit_kept(copy, slot, *depth)?,
                        None => return Ok(Err(id)),
                    }
                }
                None => match records.next().flatten().filter(fits) {
                    Some(record) => self.visit_read(copy, record, *depth)?,
                    None => return Ok(Err(parent.clone())),
                },
            }
        }
        while self.unvisited.pop_front_if(|family| family.children.len() == 0).is_some() {}
        Ok(Ok(count))
    }

    fn visit_kept<P: ToolPort + ?Sized>(
        &mut self,
        copy: &mut WorkingCopy<P>,
        slot: Slot,
        depth: usize,
    ) -> Result<()> {
        let node = copy.effective(slot)?;
        if (self.is_wanted)(&node) {
            self.found.push(slot);
        }
        self.enqueue(&node.id, node.children.clone(), depth);
        Ok(())
    }

    fn visit_read<P: ToolPort + ?Sized>(
        &mut self,
        copy: &mut WorkingCopy<P>,
        node: NodeRecord,
        depth: usize,
    ) -> Result<()> {
        if copy.len() < SMALL_COPY || copy.may_lag(&node) {
            let slot = copy.keep(node)?;
            if copy.simulates_reshaping() {
                copy.follow_component(&copy.node(slot).id.clone())?;
            }
            return self.visit_kept(copy, slot, depth);
        }
        if (self.is_wanted)(&node) {
            self.enqueue(&node.id, node.children.clone(), depth);
            self.found.push(copy.keep(node)?);
        } else {
            self.enqueue(&node.id, node.children, depth);
        }
        Ok(())
    }

    /// Whether the search would go on to a child that the node lists twice.
    fn would_repeat(&self, node: &NodeRecord, depth: usize) -> bool {
        depth < self.max_depth && repeats(&node.children)
    }

    fn enqueue(&mut self, parent: &NodeId, children: Vec<NodeId>, depth: usize) {
        if depth < self.max_depth && !children.is_empty() {
            let (parent, children) = (parent.clone(), children.into_iter());
            self.unvisited.push_back(Unvisited { parent, children, depth: depth + 1 });
        }
    }
}

/// Whether an id is listed twice.
fn repeats(ids: &[NodeId]) -> bool {
    const FEW: usize = 12;
    if ids.len() <= FEW {
        return (1..ids.len()).any(|at| ids[..at].contains(&ids[at]));
    }
    ids.iter().collect::<HashSet<_>>().len() < ids.len()
}
