//! What the other colours of a catalog say about one: its ramp, and the pairs that it is part of.

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};

use super::vocabulary::{is_hue, slot};
use crate::tokens::Role;

type Words = [CompactString];

/// The numbers that follow one stem, as 50 to 900 follow `blue`.
#[derive(Clone, Copy)]
struct Steps {
    count: usize,
    /// How many are multiples of five.
    round: usize,
    least: u32,
    most: u32,
}

impl Steps {
    /// `brand-1` to `brand-3` are three colours, not shades of one, and `status-404` is a code.
    fn is_ramp(self) -> bool {
        let is_long = self.count >= 6 || (self.count >= 3 && self.most >= 20);
        is_long && (self.most <= 100 || self.round * 2 > self.count)
    }
}

#[derive(Default)]
pub(super) struct Neighbours<'a> {
    steps: HashMap<&'a Words, Steps>,
    /// What comes before the hue of a ramp: `bs` for `bs-gray-100`.
    palettes: HashSet<&'a Words>,
    /// What comes before `bg` or `background` in some name.
    with_background: HashSet<&'a Words>,
    /// The names that have a twin with `color` after them.
    with_color: HashSet<&'a Words>,
    /// What comes before a final `foreground`.
    with_foreground: HashSet<&'a Words>,
}

/// The words before a name's last number, and that number. A variant may follow it: `blue-60-hover`.
pub(super) fn numbered(words: &Words) -> Option<(&Words, u32)> {
    words.iter().enumerate().rev().take(2).find_map(|(at, word)| Some((&words[..at], word.parse().ok()?)))
}

impl<'a> Neighbours<'a> {
    pub(super) fn new(names: impl Iterator<Item = &'a Words> + Clone) -> Self {
        let mut all = Self::default();
        for words in names.clone() {
            if let Some((stem, step)) = numbered(words).filter(|(stem, _)| stem.len() + 1 == words.len()) {
                let steps =
                    all.steps.entry(stem).or_insert(Steps { count: 0, round: 0, least: step, most: step });
                *steps = Steps {
                    count: steps.count + 1,
                    round: steps.round + usize::from(step % 5 == 0),
                    least: steps.least.min(step),
                    most: steps.most.max(step),
                };
            }
            if let Some(at) = words.iter().position(|word| slot(word) == Some(Role::Surface)) {
                all.with_background.insert(&words[..at]);
            }
            if let Some((_, stem)) = words.split_last().filter(|(last, _)| *last == "foreground") {
                all.with_foreground.insert(stem);
            }
        }
        let stems = names.clone().filter_map(<[_]>::split_last).filter(|(last, _)| *last == "color");
        let stems: HashSet<_> = stems.map(|(_, stem)| stem).collect();
        all.with_color = names.filter(|words| stems.contains(words)).collect();
        let ramps =
            all.steps.iter().filter(|(_, steps)| steps.is_ramp()).filter_map(|(stem, _)| stem.split_last());
        all.palettes = ramps.filter(|(last, _)| is_hue(last)).map(|(_, group)| group).collect();
        all
    }

    pub(super) fn is_ramp(&self, stem: &Words) -> bool {
        self.steps.get(stem).is_some_and(|steps| steps.is_ramp())
    }

    /// Radix numbers its ramps from 1 to 12, and gives each step a use.
    pub(super) fn is_twelve_steps(&self, stem: &Words) -> bool {
        self.steps.get(stem).is_some_and(|steps| (steps.count, steps.least, steps.most) == (12, 1, 12))
    }

    pub(super) fn is_palette(&self, group: &Words) -> bool {
        self.palettes.contains(group)
    }

    pub(super) fn has_background(&self, stem: &Words) -> bool {
        self.with_background.contains(stem)
    }

    /// Whether there are both `x` and `x-color`, which makes them a fill and its text.
    pub(super) fn has_color(&self, stem: &Words) -> bool {
        self.with_color.contains(stem)
    }

    pub(super) fn has_foreground(&self, stem: &Words) -> bool {
        self.with_foreground.contains(stem)
    }

    /// Whether names are built as CSS props are, so that a final `color` means text.
    pub(super) fn names_backgrounds(&self) -> bool {
        self.with_background.len() >= 3
    }
}
