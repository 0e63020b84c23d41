//! Answers about props, worked out once: a design repeats a few values many times.

use foldhash::HashMap;

use crate::tree::{Scalar, Text};

/// The most values of one prop that are remembered, so that texts and positions cannot fill the memory.
const MAX_VALUES: usize = 1_024;

pub(super) struct PropMemo<T>(HashMap<Text, Answers<T>>);

struct Answers<T> {
    texts: HashMap<Text, T>,
    numbers: HashMap<u64, T>,
}

impl<T: Clone> PropMemo<T> {
    pub fn new() -> Self {
        Self(HashMap::default())
    }

    /// What `answer` gives, or gave before for this key and value.
    pub fn get(&mut self, key: &str, value: &Scalar, answer: impl FnOnce() -> T) -> T {
        let Some(Answers { texts, numbers }) = self.0.get_mut(key) else {
            self.0.insert(key.into(), Answers { texts: HashMap::default(), numbers: HashMap::default() });
            return self.get(key, value, answer);
        };
        match value {
            Scalar::Text(text) => remembered(texts, text, answer),
            Scalar::Number(number) => remembered(numbers, &number.to_bits(), answer),
            Scalar::Bool(_) => answer(),
        }
    }
}

fn remembered<K: Clone + Eq + std::hash::Hash, T: Clone>(
    known: &mut HashMap<K, T>,
    value: &K,
    answer: impl FnOnce() -> T,
) -> T {
    if let Some(known) = known.get(value) {
        return known.clone();
    }
    let answer = answer();
    if known.len() < MAX_VALUES {
        known.insert(value.clone(), answer.clone());
    }
    answer
}
