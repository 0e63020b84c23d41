//! Answers about props, worked out once: a design or a style sheet repeats a few values many times.

use std::borrow::Borrow;
use std::hash::Hash;

use foldhash::HashMap;

use super::{Scalar, Text};

/// The most values of one prop that are remembered, so that texts and positions cannot fill the memory.
const MAX_VALUES: usize = 1_024;

/// By key. A prop that is of no interest has `None`.
pub(crate) struct PropMemo<T>(HashMap<Text, Option<Answers<T>>>);

/// The answers about one prop.
pub(crate) struct Answers<T> {
    texts: HashMap<Text, T>,
    numbers: HashMap<u64, T>,
}

impl<T: Clone> PropMemo<T> {
    pub fn new() -> Self {
        Self(HashMap::default())
    }

    /// What `answer` gives, or gave before for this key and value.
    pub fn get(&mut self, key: &str, value: &Scalar, answer: impl FnOnce() -> T) -> T {
        match self.0.get_mut(key) {
            Some(Some(answers)) => answers.get(value, answer),
            _ => self.0.entry(key.into()).or_default().insert(Answers::new()).get(value, answer),
        }
    }

    /// What `ask` gets from the prop's answers, if the prop `matters`. That is asked once for each key.
    pub fn ask<R>(
        &mut self,
        key: &str,
        matters: impl FnOnce() -> bool,
        ask: impl FnOnce(&mut Answers<T>) -> R,
    ) -> Option<R> {
        match self.0.get_mut(key) {
            Some(answers) => answers.as_mut().map(ask),
            None => self.0.entry(key.into()).or_insert(matters().then(Answers::new)).as_mut().map(ask),
        }
    }
}

impl<T: Clone> Answers<T> {
    fn new() -> Self {
        Self { texts: HashMap::default(), numbers: HashMap::default() }
    }

    pub fn get(&mut self, value: &Scalar, answer: impl FnOnce() -> T) -> T {
        match value {
            Scalar::Text(text) => self.get_text(text, answer),
            Scalar::Number(number) => remembered(&mut self.numbers, &number.to_bits(), |bits| *bits, answer),
            Scalar::Bool(_) => answer(),
        }
    }

    pub fn get_text(&mut self, text: &str, answer: impl FnOnce() -> T) -> T {
        remembered(&mut self.texts, text, |text| text.into(), answer)
    }
}

fn remembered<K: Borrow<V> + Eq + Hash, V: Eq + Hash + ?Sized, T: Clone>(
    known: &mut HashMap<K, T>,
    value: &V,
    to_key: impl FnOnce(&V) -> K,
    answer: impl FnOnce() -> T,
) -> T {
    if let Some(known) = known.get(value) {
        return known.clone();
    }
    let answer = answer();
    if known.len() < MAX_VALUES {
        known.insert(to_key(value), answer.clone());
    }
    answer
}
