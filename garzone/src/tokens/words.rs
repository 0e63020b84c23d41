//! A name as whole words.

use compact_str::CompactString;

/// The lower-case words of `name`, split at punctuation, case changes and digits.
pub(crate) fn words(name: &str) -> Vec<CompactString> {
    let mut words = Vec::with_capacity(6);
    let bytes = name.as_bytes();
    let mut at = 0;
    while let Some(first) = bytes.get(at) {
        let run = |from: usize, is_member: fn(&u8) -> bool| {
            from + bytes[from..].iter().take_while(|byte| is_member(byte)).count()
        };
        let start = at;
        at = match first {
            b'0'..=b'9' => run(at, u8::is_ascii_digit),
            b'A'..=b'Z' => match run(at, u8::is_ascii_uppercase) {
                // In `FGColor` the last capital starts the next word.
                end if end > at + 1 => end - usize::from(bytes.get(end).is_some_and(u8::is_ascii_lowercase)),
                end => end_of_letters(name, end),
            },
            _ => end_of_letters(name, at),
        };
        if at == start {
            at = name.ceil_char_boundary(at + 1);
            continue;
        }
        let mut word = CompactString::new(&name[start..at]);
        if first.is_ascii_uppercase() {
            word.make_ascii_lowercase();
        }
        words.push(word);
    }
    words
}

/// The end of the run of small letters, and of letters outside ASCII, that starts at `from`.
#[inline]
fn end_of_letters(name: &str, from: usize) -> usize {
    let is_letter = |c: char| c.is_ascii_lowercase() || (!c.is_ascii() && c.is_alphanumeric());
    name[from..].find(|c| !is_letter(c)).map_or(name.len(), |length| from + length)
}

/// Whether `$words` holds a word that matches the pattern.
macro_rules! has {
    ($words:expr, $pattern:pat) => {
        $words.iter().any(|word| matches!(word.as_str(), $pattern))
    };
}
pub(crate) use has;
