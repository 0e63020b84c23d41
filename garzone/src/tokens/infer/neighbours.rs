//! What the other colours of a catalog say about one: its ramp, and the pairs that it is part of.

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};

use super::vocabulary::{is_hue, slot};
use crate::css::color::{Rgba, oklab};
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
    /// The sum of a unit vector for the hue of each step that has one, and how many do.
    hues: ([f32; 2], f32),
}

impl Steps {
    /// `brand-1` to `brand-3` are three colours, not shades of one, and `status-404` is a code.
    fn is_ramp(self) -> bool {
        let is_long = self.count >= 6 || (self.count >= 3 && self.most >= 20);
        is_long && (self.most <= 100 || self.round * 2 > self.count) && self.has_one_hue()
    }

    /// A ramp's hue drifts, as from yellow to brown. That of a set of accents goes round the circle.
    fn has_one_hue(self) -> bool {
        let ([a, b], count) = self.hues;
        a.hypot(b) >= count * 0.8
    }

    fn add(&mut self, step: u32, color: Option<Rgba>) {
        self.count += 1;
        self.round += usize::from(step.is_multiple_of(5));
        (self.least, self.most) = (self.least.min(step), self.most.max(step));
        let [_, a, b, _] = color.map_or([0.0; 4], oklab);
        let (chroma, ([sum_a, sum_b], count)) = (a.hypot(b), self.hues);
        if chroma > 0.04 {
            self.hues = ([sum_a + a / chroma, sum_b + b / chroma], count + 1.0);
        }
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
    pub(super) fn new(colors: impl Iterator<Item = (&'a Words, Option<Rgba>)> + Clone) -> Self {
        let (mut all, names) = (Self::default(), colors.clone().map(|(words, _)| words));
        for (words, color) in colors {
            if let Some((stem, step)) = numbered(words).filter(|(stem, _)| stem.len() + 1 == words.len()) {
                let first = Steps { count: 0, round: 0, least: step, most: step, hues: ([0.0; 2], 0.0) };
                all.steps.entry(stem).or_insert(first).add(step, color);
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
        self.steps
            .get(stem)
            .is_some_and(|steps| (steps.count, steps.least, steps.most) == (12, 1, 12) && steps.has_one_hue())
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
}
