//! The user's message: the design as data, Garzone's notes, then the request.

use crate::message::Message;

pub(super) fn user_message(
    overview: String,
    request: &str,
    raw_colors: &[&str],
    edits_not_applied: bool,
    grant: Option<String>,
) -> Message {
    let mut text = overview;
    if edits_not_applied {
        text += "\nNote: your last edits were not applied. Make again any that are still wanted.";
    }
    text.extend(grant.map(|grant| format!("\nNote: {grant}")));
    text += "\n\nRequest: ";
    text += request;
    // Unquoted: in quotes, a small model takes the colour for a text to write.
    for color in raw_colors.iter().take(3) {
        text += &format!("\nNote: {color} is a raw colour, not a token. Do not choose a token in its place.");
    }
    Message::user(text)
}

/// A name for the undo step: the start of the request, on one line.
pub(super) fn label(request: &str) -> String {
    const MAX_CHARS: usize = 60;
    let words = request.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    let mut chars = words.flat_map(|word| " ".chars().chain(word.chars())).skip(1);
    let start: String = chars.by_ref().take(MAX_CHARS).collect();
    if chars.next().is_some() { start + "…" } else { start }
}
