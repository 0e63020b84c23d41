//! Short stand-ins for long ids, such as `~4kqzmwt` for a UUID. Only a model sees them.
//!
//! A stand-in is a hash of its id, so it is the same in every response.

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::tree::Text;

/// A tilde, a digit and six letters.
const LENGTH: usize = 8;
const SHORTEST_LONG_ID: usize = 20;

/// The id behind each stand-in that a model was shown.
#[derive(Clone, Debug, Default)]
pub(crate) struct StandIns(Arc<HashMap<Text, Text>>);

/// Whether an id is long and made by a machine. One of words tells the model something, and stays.
///
/// It has no character that JSON escapes, so it can replace its stand-in in the text of a call.
fn is_long(id: &str) -> bool {
    let count = |is_counted: fn(&u8) -> bool| id.bytes().filter(is_counted).count();
    id.len() >= SHORTEST_LONG_ID
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_:;.{}".contains(&byte))
        && (count(u8::is_ascii_digit) >= 4 || count(u8::is_ascii_uppercase) >= 6)
}

fn stand_in(id: &str) -> Text {
    // FNV-1a, since stored conversations need a hash that never changes.
    let mix = |hash: u64, byte: u8| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let mut hash = id.bytes().fold(0xcbf2_9ce4_8422_2325, mix);
    let mut next = |first: u8, count: u64| {
        let letter = char::from(first + (hash % count) as u8);
        hash /= count;
        letter
    };
    let digit = next(b'0', 10);
    ['~', digit].into_iter().chain((2..LENGTH).map(|_| next(b'a', 26))).collect()
}

/// Each word of `text` that has the form of a stand-in, with its place.
fn stand_ins_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.match_indices('~').filter_map(|(at, _)| {
        let word = text.get(at..at + LENGTH)?;
        let bytes = word.as_bytes();
        let fits = bytes[1].is_ascii_digit() && bytes[2..].iter().all(u8::is_ascii_lowercase);
        fits.then_some((at, word))
    })
}

impl StandIns {
    /// What a model is shown for `id`. Each side of `instance/child` has a stand-in of its own.
    pub fn shorten<'a>(&mut self, id: &'a str) -> Cow<'a, str> {
        if !Self::applies_to(id) {
            return id.into();
        }
        let parts: Vec<Text> =
            id.split('/').map(|part| self.give(part).unwrap_or_else(|| part.into())).collect();
        parts.join("/").into()
    }

    pub fn applies_to(id: &str) -> bool {
        id.len() >= SHORTEST_LONG_ID && id.split('/').any(is_long)
    }

    /// `None` if the id is short, or another one has its stand-in.
    fn give(&mut self, id: &str) -> Option<Text> {
        let short = is_long(id).then(|| stand_in(id))?;
        if !self.0.contains_key(&short) {
            Arc::make_mut(&mut self.0).insert(short.clone(), id.into());
        }
        (self.0[&short] == id).then_some(short)
    }

    pub fn has_shown(&self, id: &str) -> bool {
        id.split('/').filter(|part| is_long(part)).all(|part| self.0.contains_key(&stand_in(part)))
    }

    /// `text` with the id in the place of each stand-in.
    pub fn expand<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let (mut out, mut copied) = (String::new(), 0);
        for (at, id) in stand_ins_in(text).filter_map(|(at, word)| Some((at, self.0.get(word)?))) {
            out.extend([&text[copied..at], id]);
            copied = at + LENGTH;
        }
        if copied == 0 { text.into() } else { (out + &text[copied..]).into() }
    }

    /// The stand-ins that a call's arguments use as ids, and that were not shown here.
    pub fn unknown_in<'a>(&self, arguments: &'a str) -> HashSet<&'a str> {
        let as_ids = stand_ins_in(arguments).filter(|(at, _)| {
            arguments[..*at].ends_with(['"', '#', '/'])
                && arguments[at + LENGTH..].starts_with(['"', '/', '\\'])
        });
        as_ids.map(|(_, word)| word).filter(|word| !self.0.contains_key(*word)).collect()
    }

    /// Takes in those parts of `id` whose stand-ins are `wanted`.
    pub fn recall(&mut self, id: &str, wanted: &HashSet<&str>) {
        for part in id.split('/').filter(|part| is_long(part) && wanted.contains(&*stand_in(part))) {
            self.give(part);
        }
    }

    /// The ids whose stand-ins are in `texts`, in order.
    pub fn ids_in<'a>(&self, texts: impl Iterator<Item = &'a str>) -> Vec<Text> {
        let words = texts.take_while(|_| !self.0.is_empty()).flat_map(stand_ins_in);
        let mut ids: Vec<Text> = words.filter_map(|(_, word)| self.0.get(word).cloned()).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }
}

/// Expands the stand-ins of a text that comes in pieces.
#[derive(Default)]
pub(crate) struct StreamExpander {
    stand_ins: StandIns,
    /// The start of what may be a stand-in.
    held: String,
}

impl StreamExpander {
    pub fn new(stand_ins: StandIns) -> Self {
        Self { stand_ins, held: String::new() }
    }

    /// What is ready once `piece` has come.
    pub fn push<'a>(&mut self, piece: &'a str) -> Cow<'a, str> {
        if self.stand_ins.0.is_empty() {
            return piece.into();
        }
        let mut text = self.take_rest() + piece;
        if let Some(at) = text.rfind('~').filter(|at| text.len() - at < LENGTH) {
            self.held = text.split_off(at);
        }
        self.stand_ins.expand(&text).into_owned().into()
    }

    pub fn take_rest(&mut self) -> String {
        std::mem::take(&mut self.held)
    }
}
