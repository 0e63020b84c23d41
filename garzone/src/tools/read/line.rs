//! One node as one line: `#id type "name" props`.

use std::ops::Range;

use smallvec::SmallVec;

use super::effect::{PropList, hides};
use super::notes::icon_set;
use super::quote::{is_word, push, push_word, quoted, quoted_up_to};
use crate::tools::context::ToolContext;
use crate::tools::spelling::{rounded, shortened};
use crate::tree::{NodeRecord, Scalar};

/// However small the budget, a value is cut no shorter.
pub(super) const BRIEF_VALUE: usize = 160;
/// The most bytes of an image's address, which says little, unless its node was asked for by id.
const BRIEF_SOURCE: usize = 64;
/// The most bytes of a text or a name in an outline.
const OUTLINE_VALUE: usize = 40;
/// Room for ` (+1024 more props)`.
const CUT_BYTES: usize = 20;

/// The runs of props in a line, in order. Each of the last two is a style, which other lines may repeat.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Run {
    Name,
    Content,
    Place,
    Font,
    Layout,
    Paint,
}

impl Run {
    fn of(key: &str) -> Self {
        match key {
            "name" => Self::Name,
            "text" | "icon" | "src" | "component" | "theme" | "reusable" => Self::Content,
            "position" | "left" | "top" | "right" | "bottom" => Self::Place,
            "fontFamily" => Self::Font,
            "color" | "fill" | "stroke" | "strokeWidth" | "boxShadow" | "opacity" => Self::Paint,
            _ if key.starts_with("background") || key.starts_with("border") => Self::Paint,
            _ => Self::Layout,
        }
    }
}

/// How much of a node a line says.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Detail {
    /// All its props that have an effect.
    Whole,
    /// What differs from its component.
    Overrides,
    /// The props that a search asked about.
    Matched,
    Outline,
}

/// The most bytes of one value, and of the line.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub value: usize,
    pub source: usize,
    pub line: usize,
}

impl Room {
    /// For one of the many lines that share `bytes`.
    pub fn among_many(bytes: usize) -> Self {
        Self { value: (bytes / 8).max(BRIEF_VALUE), source: BRIEF_SOURCE, line: bytes }
    }

    /// For one of several nodes that were asked for by id.
    pub fn among_named(bytes: usize) -> Self {
        let room = Self::among_many(bytes);
        Self { source: room.value, ..room }
    }

    pub fn alone(bytes: usize) -> Self {
        Self { value: bytes * 3 / 4, source: bytes * 3 / 4, line: bytes }
    }
}

pub(super) struct Line {
    pub detail: Detail,
    pub is_text: bool,
    /// The id, the type unless a prop implies it, and the props. Each but the first starts with a space.
    words: String,
    id_end: usize,
    /// Where each prop ends.
    ends: SmallVec<[usize; 12]>,
    /// Where the props of each run start.
    run_starts: [usize; Run::Paint as usize + 1],
    /// For an icon, the note about its set, which is empty for the usual one.
    pub icon_set: Option<String>,
    /// What follows the props, and is none.
    pub notes: String,
}

/// `#id`, or for a small model `"id"`.
pub(super) fn push_id(out: &mut String, tools: &mut ToolContext<'_>, id: &str) {
    let id = tools.stand_ins.shorten(id);
    let is_bare = |letter: char| letter.is_alphanumeric() || "-_/~:.".contains(letter);
    if !tools.has_plain_reads {
        out.push('#');
        if id.len() <= 200 && id.ends_with(char::is_alphanumeric) && id.chars().all(is_bare) {
            return out.push_str(&id);
        }
    }
    push(out, format_args!("{}", quoted(&id)));
}

impl Line {
    /// Leaves out the props that `room` cannot hold, and says how many those are.
    pub fn new(
        tools: &mut ToolContext<'_>,
        node: &NodeRecord,
        props: PropList<'_>,
        detail: Detail,
        room: Room,
    ) -> Self {
        let is_plain = tools.has_plain_reads;
        let mut words = String::with_capacity(128);
        words.push_str(if is_plain { "id=" } else { "" });
        push_id(&mut words, tools, &node.id);
        let id_end = words.len();
        let has = |wanted: &str| props.iter().any(|(key, _)| *key == wanted);
        let is_implied = match node.kind.as_str() {
            _ if detail == Detail::Overrides => true,
            "frame" => detail == Detail::Outline && has("name"),
            "instance" => detail == Detail::Outline && has("component"),
            kind @ ("text" | "icon") => has(kind),
            _ => false,
        };
        if is_plain || !is_implied {
            words.push_str(if is_plain { " type=" } else { " " });
            push_word(&mut words, &node.kind, 40);
        }
        let (props_start, is_text) = (words.len(), node.kind == "text");
        let mut line = Self {
            detail,
            is_text,
            words,
            id_end,
            ends: SmallVec::new(),
            run_starts: [props_start; _],
            icon_set: None,
            notes: String::new(),
        };

        if detail != Detail::Outline && node.props.get("icon").is_some() {
            line.icon_set = Some(icon_set(tools, &node.id));
        }
        let mut props: SmallVec<[_; 16]> =
            props.into_iter().map(|(key, value)| (Run::of(key), key, value)).collect();
        props.sort_by_key(|(run, ..)| *run);
        let has_styles = !is_plain && detail != Detail::Outline;
        for (shown, &(run, key, value)) in props.iter().enumerate() {
            let before = line.words.len();
            line.push_prop(tools, key, value, room);
            if line.words.len() + line.notes_len() + CUT_BYTES > room.line {
                line.words.truncate(before);
                push(&mut line.notes, format_args!(" (+{} more props)", props.len() - shown));
                break;
            }
            line.ends.push(line.words.len());
            let run = if has_styles { run } else { Run::Content };
            line.run_starts[run as usize + 1..].fill(line.words.len());
        }
        line
    }

    fn push_prop(&mut self, tools: &mut ToolContext<'_>, key: &str, value: &Scalar, room: Room) {
        let (out, is_plain) = (&mut self.words, tools.has_plain_reads);
        out.push(' ');
        if is_plain || key != "name" || value.as_str().is_none() {
            push_word(out, key, 40);
            out.push('=');
        }
        let text = match value {
            Scalar::Text(text) => text,
            Scalar::Number(number) => return push(out, format_args!("{}", Scalar::Number(rounded(*number)))),
            Scalar::Bool(_) => return push(out, format_args!("{value}")),
        };
        match key {
            "component" => push(out, format_args!("{}", quoted(&tools.stand_ins.shorten(text)))),
            "name" | "text" if self.detail == Detail::Outline && text.len() > OUTLINE_VALUE => {
                push(
                    out,
                    format_args!("{}…", quoted_up_to(&text[..text.floor_char_boundary(OUTLINE_VALUE)], 400)),
                );
            }
            "name" | "text" => push(out, format_args!("{}", quoted_up_to(text, room.value))),
            "src" => push(out, format_args!("{}", quoted_up_to(text, room.source))),
            _ if !is_plain && let Some(short) = shortened(key, text, &tools.catalog) => {
                match short.strip_prefix('$').filter(|name| name.len() <= room.value && is_word(name)) {
                    Some(_) => out.push_str(&short),
                    None => push_word(out, &short, room.value),
                }
            }
            "icon" | "theme" | "fontFamily" => push(out, format_args!("{}", quoted_up_to(text, room.value))),
            _ => push_word(out, text, room.value),
        }
    }

    pub fn notes_len(&self) -> usize {
        self.icon_set.as_ref().map_or(0, String::len) + self.notes.len()
    }

    pub fn push_notes(&self, out: &mut String) {
        out.extend([self.icon_set.as_deref().unwrap_or_default(), &self.notes]);
    }

    pub fn id(&self) -> &str {
        &self.words[..self.id_end]
    }

    /// The type with the space before it, or nothing if that is implied.
    pub fn kind(&self) -> &str {
        &self.words[self.id_end..self.start_of(Run::Name)]
    }

    fn start_of(&self, run: Run) -> usize {
        self.run_starts[run as usize]
    }

    /// All that comes before the styles.
    pub fn head(&self) -> &str {
        &self.words[..self.start_of(Run::Font)]
    }

    pub fn runs(&self, runs: Range<Run>) -> &str {
        &self.words[self.start_of(runs.start)..self.start_of(runs.end)]
    }

    /// Its layout and type from the run `first` on, and its paint. Either may be empty.
    pub fn styles(&self, first: Run) -> [&str; 2] {
        [self.runs(first..Run::Paint), &self.words[self.start_of(Run::Paint)..]]
    }

    /// Each prop as it is written, with the space before it.
    pub fn props(&self) -> impl Iterator<Item = &str> + Clone {
        let starts = std::iter::once(self.start_of(Run::Name)).chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, end)| &self.words[start..*end])
    }
}

/// What tells a node from its neighbours: its text, or else its name and what it is.
pub(super) fn outline_props(node: &NodeRecord, is_board: bool) -> PropList<'_> {
    let has_text = node.props.get("text").is_some() && node.children.is_empty();
    let is_shown = |key: &str, value: &Scalar| match key {
        "text" | "icon" | "component" | "theme" | "reusable" => true,
        "name" => !has_text,
        "width" | "height" => is_board,
        _ => hides(key, value),
    };
    node.props.iter().filter(|(key, value)| is_shown(key, value)).collect()
}
