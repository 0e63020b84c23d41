//! Lines as an indented tree, in which a subtree that repeats an earlier one takes one line.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::HashMap;
use smallvec::SmallVec;

use super::line::{Detail, Line};
use super::styles::{Styles, least_cost};

/// The layers of a repeat go by their order, which a reader can follow only so far.
const MOST_LAYERS: usize = 16;
/// How many earlier subtrees of its shape a subtree is compared with.
const MOST_MODELS: usize = 3;

/// A line in its place. Rows come in the order of the document.
pub(super) struct Row {
    pub line: Line,
    pub level: usize,
    /// A line that goes before it.
    pub heading: String,
}

/// What stands for a row in the text.
enum Form {
    Own,
    /// The line for it and all its descendants.
    Repeat(String),
    InRepeat,
}

pub(super) fn push_rows(out: &mut String, rows: &[Row], is_plain: bool) {
    let forms = if is_plain { rows.iter().map(|_| Form::Own).collect() } else { forms(rows) };
    let own = rows.iter().zip(&forms).filter(|(_, form)| matches!(form, Form::Own));
    let mut styles = Styles::begin(out, own.map(|(row, _)| &row.line));
    for (at, (row, form)) in rows.iter().zip(&forms).enumerate() {
        if matches!(form, Form::InRepeat) {
            continue;
        }
        match separator(rows, at).filter(|_| !is_plain) {
            Some(separator) => {
                out.pop();
                out.push_str(separator);
            }
            None => {
                out.push_str(&row.heading);
                out.extend(std::iter::repeat_n(if is_plain { "  " } else { " " }, row.level));
            }
        }
        match form {
            Form::Repeat(line) => out.push_str(line),
            _ => styles.push(out, &row.line),
        }
        out.push('\n');
    }
}

/// In an outline, texts go on the line of their parent or of the text before them.
fn separator(rows: &[Row], at: usize) -> Option<&'static str> {
    let is_outlined_text = |row: &Row| row.line.is_text && row.line.detail == Detail::Outline;
    let (row, before) = (&rows[at], &rows[at.checked_sub(1)?]);
    let is_leaf = rows.get(at + 1).is_none_or(|next| next.level <= row.level);
    match row
        .level
        .checked_sub(before.level)
        .filter(|_| is_outlined_text(row) && is_leaf && row.heading.is_empty())?
    {
        0 => is_outlined_text(before).then_some(", "),
        _ => Some(": "),
    }
}

fn forms(rows: &[Row]) -> Vec<Form> {
    let mut models: HashMap<u64, SmallVec<[&[Row]; MOST_MODELS]>> = HashMap::default();
    let mut forms = Vec::with_capacity(rows.len());
    while let Some((top, rest)) = rows[forms.len()..].split_first() {
        let layers = rest.iter().take(MOST_LAYERS + 1).take_while(|row| row.level > top.level).count();
        if !(1..=MOST_LAYERS).contains(&layers) || top.line.detail == Detail::Outline {
            forms.push(Form::Own);
            continue;
        }
        let subtree = &rows[forms.len()..][..=layers];
        let mut hasher = models.hasher().build_hasher();
        shape(subtree).for_each(|layer| layer.hash(&mut hasher));
        let alike = models.entry(hasher.finish()).or_default();
        let as_lines: usize = subtree.iter().map(|row| row.level + least_cost(&row.line) + 1).sum();
        let repeats = alike.iter().filter_map(|model| repeat(subtree, model));
        match repeats.min_by_key(String::len).filter(|line| top.level + line.len() < as_lines) {
            Some(line) => {
                forms.push(Form::Repeat(line));
                forms.extend((0..layers).map(|_| Form::InRepeat));
            }
            None => {
                alike.truncate(MOST_MODELS - 1);
                alike.insert(0, subtree);
                forms.push(Form::Own);
            }
        }
    }
    forms
}

fn shape(subtree: &[Row]) -> impl Iterator<Item = (usize, &str, bool, Detail)> {
    subtree
        .iter()
        .map(|Row { line, level, .. }| (level - subtree[0].level, line.kind(), line.is_text, line.detail))
}

/// `#b "Second" like #a: #b1 text="Two", #b2`: each layer's id and text, and the props in which it differs from the
/// model's. `None` if it lacks one that the model's has.
fn repeat(subtree: &[Row], model: &[Row]) -> Option<String> {
    fn key(prop: &str) -> &str {
        // A name has no key.
        if prop.starts_with(" \"") { "" } else { prop.split('=').next().unwrap_or(prop) }
    }
    if !shape(subtree).eq(shape(model)) {
        return None;
    }
    let mut out = String::new();
    for (at, (Row { line, .. }, other)) in subtree.iter().zip(model).enumerate() {
        // With the same keys in the same order, props can be compared pair by pair.
        let mut theirs = other.line.props().peekable();
        out.push_str(line.id());
        for prop in line.props() {
            if theirs.next_if(|theirs| key(theirs) == key(prop)) != Some(prop) || key(prop) == " text" {
                out.push_str(prop);
            }
        }
        let lacks_set = line.icon_set.as_deref() == Some("") && other.line.icon_set != line.icon_set;
        if theirs.next().is_some() || lacks_set {
            return None;
        }
        line.push_notes(&mut out);
        if at == 0 {
            out.extend([" like ", other.line.id()]);
        }
        out.push_str(if at == 0 { ": " } else { ", " });
    }
    out.truncate(out.len() - ", ".len());
    Some(out)
}
