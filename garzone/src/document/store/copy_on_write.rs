//! A list and a map that are cloned in constant time, and read at the speed of plain ones.
//!
//! Clones share one base. While it is shared, changes go into an overlay, which is merged into the base once that
//! has a single owner again.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use foldhash::HashMap;

use crate::tree::NodeId;

#[derive(Clone, Debug)]
pub struct CowList<T> {
    base: Arc<Vec<T>>,
    overlay: Arc<HashMap<usize, T>>,
    len: usize,
}

impl<T> From<Vec<T>> for CowList<T> {
    fn from(items: Vec<T>) -> Self {
        Self { len: items.len(), base: Arc::new(items), overlay: Arc::default() }
    }
}

impl<T: Clone> CowList<T> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        (0..self.len).map(|at| &self[at])
    }

    /// Merges the overlay, unless the base is shared. Tells whether it did.
    pub fn merge(&mut self) -> bool {
        // The count is cheaper to ask than `get_mut`.
        let Some(base) = (Arc::strong_count(&self.base) == 1).then(|| Arc::get_mut(&mut self.base)).flatten()
        else {
            return false;
        };
        base.truncate(self.len);
        if !self.overlay.is_empty() {
            let mut overlay = Arc::unwrap_or_clone(std::mem::take(&mut self.overlay));
            base.extend((base.len()..self.len).filter_map(|at| overlay.remove(&at)));
            overlay.into_iter().for_each(|(at, item)| base[at] = item);
        }
        true
    }

    pub fn push(&mut self, item: T) {
        if self.merge() {
            Arc::make_mut(&mut self.base).push(item);
        } else {
            Arc::make_mut(&mut self.overlay).insert(self.len, item);
        }
        self.len += 1;
    }

    pub fn truncate(&mut self, len: usize) {
        for at in (len..self.len).filter(|_| !self.overlay.is_empty()).collect::<Vec<_>>() {
            Arc::make_mut(&mut self.overlay).remove(&at);
        }
        self.len = self.len.min(len);
        self.merge();
    }
}

impl<T> Index<usize> for CowList<T> {
    type Output = T;

    #[inline]
    fn index(&self, at: usize) -> &T {
        if self.overlay.is_empty() { &self.base[at] } else { self.look_up(at) }
    }
}

impl<T> CowList<T> {
    #[inline(never)]
    fn look_up(&self, at: usize) -> &T {
        self.overlay.get(&at).unwrap_or_else(|| &self.base[at])
    }
}

impl<T: Clone> IndexMut<usize> for CowList<T> {
    fn index_mut(&mut self, at: usize) -> &mut T {
        if self.merge() {
            return &mut Arc::make_mut(&mut self.base)[at];
        }
        Arc::make_mut(&mut self.overlay).entry(at).or_insert_with(|| self.base[at].clone())
    }
}

/// By node id.
#[derive(Clone, Debug)]
pub struct CowMap<T> {
    base: Arc<HashMap<NodeId, T>>,
    /// `None` hides the base's value.
    overlay: Arc<HashMap<NodeId, Option<T>>>,
}

impl<T> From<HashMap<NodeId, T>> for CowMap<T> {
    fn from(map: HashMap<NodeId, T>) -> Self {
        Self { base: Arc::new(map), overlay: Arc::default() }
    }
}

impl<T: Clone> CowMap<T> {
    #[inline]
    pub fn get(&self, id: &str) -> Option<&T> {
        match (!self.overlay.is_empty()).then(|| self.overlay.get(id)).flatten() {
            Some(value) => value.as_ref(),
            None => self.base.get(id),
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &NodeId> {
        let added = self.overlay.iter().filter(|(_, value)| value.is_some()).map(|(id, _)| id);
        self.base.keys().filter(|id| !self.overlay.contains_key(*id)).chain(added)
    }

    /// Merges the overlay, unless the base is shared. Tells whether it did.
    pub fn merge(&mut self) -> bool {
        let Some(base) = Arc::get_mut(&mut self.base) else { return false };
        if !self.overlay.is_empty() {
            for (id, value) in Arc::unwrap_or_clone(std::mem::take(&mut self.overlay)) {
                match value {
                    Some(value) => base.insert(id, value),
                    None => base.remove(&id),
                };
            }
        }
        true
    }

    /// Replaces the value of `id` with what `change` makes of it.
    pub fn update(&mut self, id: &NodeId, change: impl FnOnce(Option<T>) -> Option<T>) {
        if self.merge() {
            let base = Arc::make_mut(&mut self.base);
            if let Some(value) = change(base.remove(id)) {
                base.insert(id.clone(), value);
            }
        } else {
            let overlay = Arc::make_mut(&mut self.overlay);
            let value = overlay.entry(id.clone()).or_insert_with(|| self.base.get(id).cloned());
            *value = change(value.take());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clones_agree_with_plain_copies_whichever_changes_or_is_dropped() {
        let mut random = fastrand::Rng::with_seed(1);
        let plain: HashMap<NodeId, u32> = HashMap::default();
        let mut copies = vec![(CowList::from(vec![0]), vec![0], CowMap::from(plain.clone()), plain)];
        for step in 0..20_000 {
            let chosen = random.usize(..copies.len());
            let (at, id) =
                (random.usize(..copies[chosen].1.len()), NodeId::from(random.u8(..20).to_string()));
            match random.u8(..12) {
                0 => copies.push(copies[chosen].clone()),
                1 | 2 if copies.len() > 1 => drop(copies.swap_remove(chosen)),
                _ if step % 2 == 0 => {
                    let (list, expected_list, map, expected_map) = &mut copies[chosen];
                    (list[at], expected_list[at]) = (step, step);
                    list.push(step);
                    expected_list.push(step);
                    map.update(&id, |held| Some(held.unwrap_or(0) + 1));
                    *expected_map.entry(id).or_default() += 1;
                }
                _ => {
                    let (list, expected_list, map, expected_map) = &mut copies[chosen];
                    list.truncate(at + 2);
                    expected_list.truncate(at + 2);
                    map.update(&id, |_| None);
                    expected_map.remove(&id);
                }
            }
            for (list, expected_list, map, expected_map) in &copies {
                assert!(list.iter().eq(expected_list));
                assert_eq!(map.keys().count(), expected_map.len());
                assert!(expected_map.iter().all(|(id, value)| map.get(id) == Some(value)));
            }
        }
    }
}
