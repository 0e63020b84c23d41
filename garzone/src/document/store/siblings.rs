//! An ordered list of items, in which one edit does not cost the length of the list.

use foldhash::HashMap;

/// An item's place in the store.
pub type Index = u32;

/// The most items that an edit searches or shifts.
const LONGEST_RUN: usize = 512;

#[derive(Clone, Debug)]
pub enum Siblings {
    Plain(Vec<Index>),
    /// A long list, from its first edit on.
    Cut(Box<Runs>),
}

#[derive(Clone, Debug, Default)]
pub struct Runs {
    runs: Vec<Run>,
    /// The name of the run that holds each item.
    homes: HashMap<Index, usize>,
}

#[derive(Clone, Debug)]
struct Run {
    /// Unlike the run's position, this stays as it is when an earlier run is split.
    name: usize,
    items: Vec<Index>,
}

impl Default for Siblings {
    fn default() -> Self {
        Self::Plain(Vec::new())
    }
}

impl Siblings {
    pub fn len(&self) -> usize {
        match self {
            Self::Plain(items) => items.len(),
            Self::Cut(list) => list.homes.len(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Index> {
        let (items, runs): (&[Index], &[Run]) = match self {
            Self::Plain(items) => (items, &[]),
            Self::Cut(list) => (&[], &list.runs),
        };
        items.iter().chain(runs.iter().flat_map(|run| &run.items)).copied()
    }

    pub fn push(&mut self, item: Index) {
        match self {
            Self::Plain(items) => items.push(item),
            Self::Cut(list) => list.insert(list.homes.len(), item),
        }
    }

    pub fn insert(&mut self, position: usize, item: Index) {
        match self.cut_if_long() {
            Self::Plain(items) => items.insert(position, item),
            Self::Cut(list) => list.insert(position, item),
        }
    }

    /// Takes the item out and gives the position that it had, or `None` if it is not there.
    pub fn remove(&mut self, item: Index) -> Option<usize> {
        match self.cut_if_long() {
            Self::Plain(items) => take(items, item),
            Self::Cut(list) => list.remove(item),
        }
    }

    fn cut_if_long(&mut self) -> &mut Self {
        if let Self::Plain(items) = self
            && items.len() > LONGEST_RUN
        {
            let mut list = Runs::default();
            for run in items.chunks(LONGEST_RUN / 2) {
                list.add_run(list.runs.len(), run.into());
            }
            *self = Self::Cut(Box::new(list));
        }
        self
    }
}

impl Runs {
    fn add_run(&mut self, at: usize, items: Vec<Index>) {
        // No run is ever removed, so their count is a fresh name.
        let name = self.runs.len();
        self.homes.extend(items.iter().map(|&item| (item, name)));
        self.runs.insert(at, Run { name, items });
    }

    fn insert(&mut self, mut position: usize, item: Index) {
        let mut at = 0;
        while position > self.runs[at].items.len() {
            position -= self.runs[at].items.len();
            at += 1;
        }
        let Run { name, items } = &mut self.runs[at];
        items.insert(position, item);
        self.homes.insert(item, *name);
        if items.len() > LONGEST_RUN {
            let second_half = items.split_off(LONGEST_RUN / 2);
            self.add_run(at + 1, second_half);
        }
    }

    fn remove(&mut self, item: Index) -> Option<usize> {
        let home = self.homes.remove(&item)?;
        let mut before = 0;
        for run in &mut self.runs {
            if run.name == home {
                return Some(before + take(&mut run.items, item)?);
            }
            before += run.items.len();
        }
        None
    }
}

fn take(items: &mut Vec<Index>, item: Index) -> Option<usize> {
    let position = items.iter().position(|&held| held == item)?;
    items.remove(position);
    Some(position)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_vec_and_keeps_its_runs_short() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut expected: Vec<Index> = (0..1500).collect();
        let mut list = Siblings::Plain(expected.clone());
        // It grows, mostly at one place, then empties, then grows again.
        for item in 1500..11_000 {
            if (4000..10_000).contains(&item) && !expected.is_empty() {
                let position = random.usize(..expected.len());
                assert_eq!(list.remove(expected.remove(position)), Some(position));
            } else {
                let position = random.usize(..=expected.len());
                let position = if item % 4 == 0 { position } else { expected.len().min(300) };
                expected.insert(position, item);
                list.insert(position, item);
            }
            if item % 250 == 0 {
                assert_eq!((list.len(), list.iter().collect()), (expected.len(), expected.clone()));
                let Siblings::Cut(cut) = &list else { panic!("a long list is cut") };
                assert!(cut.runs.iter().all(|run| run.items.len() <= LONGEST_RUN));
            }
        }
        assert_eq!(list.remove(Index::MAX), None);
    }
}
