//! Writes the text of results.

use std::fmt::{self, Write};

pub(in crate::tools) use crate::tree::quote::{quoted, quoted_up_to};

const PLAIN_ASCII: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric()
            || matches!(byte, b'-' | b'_' | b'.' | b'#' | b'%' | b'(' | b')' | b'/');
        byte += 1;
    }
    table
};

/// Whether `text` is one plain word, such as `8px` or `var(--x)`.
pub(super) fn is_word(text: &str) -> bool {
    let is_plain = |c: char| if c.is_ascii() { PLAIN_ASCII[c as usize] } else { c.is_alphanumeric() };
    // Nearly all words are ASCII, and a table is several times quicker for those.
    !text.is_empty()
        && (text.bytes().all(|byte| PLAIN_ASCII[usize::from(byte)]) || text.chars().all(is_plain))
}

/// Appends `text` bare if it is one plain word, and quoted otherwise.
pub(super) fn push_word(out: &mut String, text: &str, max_bytes: usize) {
    if text.len() <= max_bytes && is_word(text) {
        out.push_str(text);
    } else {
        push(out, format_args!("{}", quoted_up_to(text, max_bytes)));
    }
}

/// `write!` for a `String`, which cannot fail.
pub(in crate::tools) fn push(out: &mut String, text: fmt::Arguments<'_>) {
    let _ = out.write_fmt(text);
}

/// `"a", "b" and 3 more`.
pub(crate) fn some_ids(ids: &[impl AsRef<str>], most: usize) -> String {
    let named: Vec<String> = ids.iter().take(most).map(|id| quoted(id.as_ref()).to_string()).collect();
    match ids.len() - named.len() {
        0 => named.join(", "),
        more => format!("{} and {more} more", named.join(", ")),
    }
}
