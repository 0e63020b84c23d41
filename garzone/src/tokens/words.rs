//! A name as whole words.

use compact_str::CompactString;

/// The lower-case words of `name`, split at punctuation, case changes and digits.
pub(super) fn words(name: &str) -> Vec<CompactString> {
    let mut words = Vec::with_capacity(6);
    let mut push = |word: &str| {
        if !word.is_empty() {
            let mut word = CompactString::new(word);
            word.make_ascii_lowercase();
            words.push(word);
        }
    };
    let (mut start, mut last) = (0, '-');
    for (at, c) in name.char_indices() {
        if !c.is_alphanumeric() {
            push(&name[start..at]);
            start = at + c.len_utf8();
        } else if c.is_ascii_digit() != last.is_ascii_digit()
            || (c.is_ascii_uppercase()
                && (last.is_ascii_lowercase()
                    || name.as_bytes().get(at + 1).is_some_and(u8::is_ascii_lowercase)))
        {
            push(&name[start..at]);
            start = at;
        }
        last = c;
    }
    push(&name[start..]);
    words
}

/// Whether `$words` holds a word that matches the pattern.
macro_rules! has {
    ($words:expr, $pattern:pat) => {
        $words.iter().any(|word| matches!(word.as_str(), $pattern))
    };
}
pub(super) use has;
