//! Tells raw colours from other text.

use cssparser::color::{parse_hash_color, parse_named_color};

use crate::css::functions::is_color_function;

pub(super) fn is_hex_color(digits: &str) -> bool {
    parse_hash_color(digits.as_bytes()).is_ok()
}

pub(crate) fn is_named_color(word: &str) -> bool {
    parse_named_color(word).is_ok()
}

/// The hex colours and colour functions that a person's request holds, in order.
///
/// Colour words are left out, since "the red button" names no value. So are `#price`, the fragments of links,
/// and `#1364`, which is more likely an issue: three or four digits count only as a grey, such as `#333`.
///
/// ```
/// let found = garzone::guard::raw_colors_in_prose("Fix #1364: make #price #f00 or rgb(0 0 0 / 50%).");
/// assert_eq!(found, ["#f00", "rgb(0 0 0 / 50%)"]);
/// ```
pub fn raw_colors_in_prose(text: &str) -> Vec<&str> {
    let found = memchr::memchr2_iter(b'#', b'(', text.as_bytes());
    found
        .filter_map(|at| if text[at..].starts_with('#') { hex_at(text, at) } else { function_at(text, at) })
        .collect()
}

fn is_word_letter(letter: char) -> bool {
    letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_')
}

fn hex_at(text: &str, at: usize) -> Option<&str> {
    let rest = &text[at + 1..];
    let digits = &rest[..rest.bytes().take(9).take_while(u8::is_ascii_hexdigit).count()];
    let after = &rest[digits.len()..];
    // A hyphen may join two colours, but `#add-to-cart` is an id.
    let goes_on = after.starts_with(is_word_letter) && !after.starts_with("-#") && !after.starts_with("- ");
    let is_short_number = digits.len() <= 4 && digits.bytes().all(|digit| digit.is_ascii_digit());
    let is_grey = digits.len() == 3 && digits.bytes().all(|digit| digit == digits.as_bytes()[0]);
    let is_number = is_short_number && !is_grey && !digits.starts_with('0');
    // Only the word before it is looked at, so that the time stays linear.
    let before = text[..at].bytes().rev().take_while(|byte| !byte.is_ascii_whitespace() && *byte != b'#');
    let word = &text[at - before.count()..at];
    let is_fragment = word.contains("://") || word.ends_with('&') || word.ends_with("url(");
    let is_attached = word.ends_with(|last: char| last.is_ascii_alphanumeric()) && !is_hex_color(word);
    (is_hex_color(digits) && !goes_on && !is_number && !is_fragment && !is_attached)
        .then(|| &text[at..=at + digits.len()])
}

fn function_at(text: &str, at: usize) -> Option<&str> {
    /// Longer than any colour's arguments.
    const LONGEST: usize = 120;
    let name = &text[text[..at].trim_end_matches(is_word_letter).len()..at];
    if !is_color_function(name) {
        return None;
    }
    let length = text[at..].bytes().take(LONGEST).position(|byte| byte == b')')?;
    let arguments = &text[at + 1..at + length];
    // "Which color(s)?" is prose.
    let has_channels = arguments.contains(|letter: char| letter.is_ascii_digit()) && !arguments.contains('(');
    has_channels.then(|| &text[at - name.len()..=at + length])
}
