//! Props that several lines of a read have: `.a{gap=8 padding=12}` the first time, and `.a` after that.

use foldhash::{HashMap, HashSet};

use super::line::{Detail, Line, Run};

/// The bytes of ` .a`.
const USE_BYTES: usize = 3;
/// The most bytes that a style takes once it is defined.
const MOST_USE_BYTES: usize = 6;
/// The bytes that a definition adds, and that its uses must therefore save.
const DEFINITION_BYTES: usize = 8;
/// With fewer texts, a line about their font saves nothing.
const FEWEST_TEXTS: usize = 3;

/// Counts the most bytes that lines can take, one by one.
#[derive(Default)]
pub(super) struct Meter(HashSet<u64>);

impl Meter {
    pub fn cost(&mut self, line: &Line) -> usize {
        let mut cost = |style: &str| match style.len() {
            0 => 0,
            bytes if self.0.insert(std::hash::BuildHasher::hash_one(self.0.hasher(), style)) => {
                bytes + DEFINITION_BYTES
            }
            _ => MOST_USE_BYTES,
        };
        let [layout, paint] = line.styles(Run::Font);
        line.head().len() + cost(layout) + cost(paint) + line.notes_len()
    }
}

/// The bytes of a line whose styles are all defined.
pub(super) fn least_cost(line: &Line) -> usize {
    let styles = line.styles(Run::Font).into_iter().filter(|style| !style.is_empty());
    line.head().len() + USE_BYTES * styles.count() + line.notes_len()
}

pub(super) struct Styles<'a> {
    /// The `fontFamily` of the texts that give none.
    font: Option<&'a str>,
    /// How many lines have each, and its number once it is defined.
    uses: HashMap<&'a str, (usize, Option<usize>)>,
    defined: usize,
}

impl<'a> Styles<'a> {
    /// For the lines that are about to be pushed. Writes the line about their usual font, if they have one.
    pub fn begin(out: &mut String, lines: impl Iterator<Item = &'a Line> + Clone) -> Self {
        let mut styles = Self { font: usual_font(lines.clone()), uses: HashMap::default(), defined: 0 };
        if let Some(font) = styles.font {
            out.extend(["text{", &font[1..], "}\n"]);
        }
        for line in lines {
            for style in styles.of(line) {
                styles.uses.entry(style).or_default().0 += 1;
            }
        }
        styles
    }

    fn of(&self, line: &'a Line) -> impl Iterator<Item = &'a str> + use<'a> {
        let has_usual_font = is_whole_text(line) && self.font == Some(line.runs(Run::Font..Run::Layout));
        line.styles(if has_usual_font { Run::Layout } else { Run::Font })
            .into_iter()
            .filter(|style| !style.is_empty())
    }

    pub fn push(&mut self, out: &mut String, line: &'a Line) {
        out.push_str(line.head());
        for style in self.of(line) {
            match self.uses.get_mut(style) {
                Some((_, Some(number))) => push_name(out, *number),
                Some((count, number))
                    if (*count - 1) * style.len().saturating_sub(USE_BYTES) > DEFINITION_BYTES =>
                {
                    push_name(out, *number.insert(self.defined));
                    self.defined += 1;
                    out.extend(["{", &style[1..], "}"]);
                }
                _ => out.push_str(style),
            }
        }
        line.push_notes(out);
    }
}

/// Says once which set the icons are from, if several are shown and all have the same.
pub(super) fn share_icon_set<'a>(out: &mut String, lines: impl Iterator<Item = &'a mut Line>) {
    let mut sets: Vec<&mut String> = lines.filter_map(|line| line.icon_set.as_mut()).collect();
    if sets.len() > 1 && !sets[0].is_empty() && sets.iter().all(|set| *set == sets[0]) {
        out.extend(["All icons:", sets[0].as_str(), "\n"]);
        sets.iter_mut().for_each(|set| set.clear());
    }
}

fn is_whole_text(line: &Line) -> bool {
    line.is_text && line.detail == Detail::Whole
}

/// The commonest font, if every text has one.
fn usual_font<'a>(lines: impl Iterator<Item = &'a Line>) -> Option<&'a str> {
    let mut counts: HashMap<&str, usize> = HashMap::default();
    for line in lines.filter(|line| is_whole_text(line)) {
        let font = Some(line.runs(Run::Font..Run::Layout)).filter(|font| !font.is_empty())?;
        *counts.entry(font).or_default() += 1;
    }
    let (font, count) = counts.into_iter().max_by_key(|&(font, count)| (count, font))?;
    (count >= FEWEST_TEXTS).then_some(font)
}

/// ` .a` to ` .z`, then ` .ab` and so on.
fn push_name(out: &mut String, number: usize) {
    out.push_str(" .");
    let digits = std::iter::successors(Some(number), |rest| Some(rest / 26).filter(|rest| *rest > 0));
    out.extend(digits.map(|rest| char::from(b'a' + (rest % 26) as u8)));
}
