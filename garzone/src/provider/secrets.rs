//! Taking keys out of what a server says.

use std::borrow::Cow;

use memchr::memmem;
use serde_json::value::RawValue;

use crate::message::{Message, Replay};

const REMOVED: &str = "[redacted]";
/// This many characters of a secret in a row give a word away.
const FRAGMENT: usize = 8;
/// A shorter value of a header or a query may well be an ordinary word.
const LONG_VALUE: usize = 20;
/// A shorter key is a placeholder such as `ollama`, which a model may well write, unless it has digits.
const LONG_KEY: usize = 12;
/// So much of a secret's start, such as `sk-`, is not worth delaying an answer for.
const HARMLESS: usize = 3;
const MAX_QUOTE: usize = 1_000;

/// The key, and the other values that must not be shown.
#[derive(Default)]
pub(super) struct Secrets {
    /// Those that are too long to be in an answer by chance.
    long: Vec<String>,
    words: Vec<String>,
}

impl Secrets {
    pub fn add_key(&mut self, key: &str) {
        if key.len() >= LONG_KEY || key.len() >= FRAGMENT && key.contains(|c: char| c.is_ascii_digit()) {
            self.add_long(key);
        }
        self.add(key);
    }

    pub fn add(&mut self, value: &str) {
        for word in value.split(is_separator).filter(|word| !word.is_empty() && *word != "Bearer") {
            if word.len() >= LONG_VALUE {
                self.add_long(word);
            }
            self.words.push(word.trim_end_matches('.').to_owned());
        }
    }

    fn add_long(&mut self, secret: &str) {
        if secret.is_ascii() && !self.long.iter().any(|held| held == secret) {
            self.long.push(secret.to_owned());
        }
    }

    /// A server's words, fit for an error: one short line with no secret, whole or in part.
    pub fn quote(&self, said: &str) -> String {
        let said = said.trim();
        let kept = &said[..said.floor_char_boundary(MAX_QUOTE)];
        let mut quote = String::with_capacity(kept.len());
        for piece in kept.split_inclusive(is_separator) {
            let word = piece.trim_end_matches(is_separator).trim_end_matches('.');
            quote.push_str(if self.gives_away(word) { REMOVED } else { word });
            quote.extend(piece[word.len()..].chars().map(|c| if c.is_control() { ' ' } else { c }));
        }
        if kept.len() < said.len() {
            quote.push('…');
        }
        quote
    }

    /// Takes secrets out of a reply's text after the `shown` bytes: some gateways report failures as text.
    ///
    /// Says how much may be shown now, since the end may be the start of a secret.
    pub fn scrub(&self, text: &mut String, shown: usize) -> usize {
        let earliest = shown.saturating_sub(HARMLESS);
        for secret in &self.long {
            if text.len() - earliest < secret.len() {
                continue;
            }
            if let Some(at) =
                (earliest..shown).find(|&at| text.as_bytes()[at..].starts_with(secret.as_bytes()))
            {
                text.replace_range(shown..at + secret.len(), REMOVED);
            }
            if text[shown..].contains(secret) {
                let clean = text[shown..].replace(secret, REMOVED);
                text.replace_range(shown.., &clean);
            }
        }
        let text = text.as_bytes();
        let begun = self.long.iter().map(String::as_bytes).filter_map(|secret| {
            let mut starts =
                earliest.max(text.len().saturating_sub(secret.len()))..text.len().saturating_sub(HARMLESS);
            starts.find(|&at| text[at] == secret[0] && secret.starts_with(&text[at..]))
        });
        begun.min().map_or(text.len(), |at| at.max(shown))
    }

    /// Takes secrets out of all of a finished message but its text, which [`scrub`](Self::scrub) has seen.
    pub fn scrub_calls_and_replay(&self, message: &mut Message) {
        if self.long.is_empty() {
            return;
        }
        for field in
            message.tool_calls.iter_mut().flat_map(|call| [&mut call.id, &mut call.name, &mut call.arguments])
        {
            if let Some(clean) = self.scrubbed_json(field) {
                *field = clean;
            }
        }
        if let Some(clean) = message.replay.as_ref().and_then(|replay| self.scrubbed_json(replay.data.get()))
        {
            let replay = message.replay.take().zip(RawValue::from_string(clean).ok());
            message.replay = replay.map(|(replay, data)| Replay { data, ..replay });
        }
    }

    /// The JSON, which may be malformed, without its secrets, if it holds any.
    fn scrubbed_json(&self, json: &str) -> Option<String> {
        let plain = without_needless_escapes(json);
        let mut held =
            self.long.iter().filter(|secret| memmem::find(plain.as_bytes(), secret.as_bytes()).is_some());
        let clean = plain.replace(held.next()?, REMOVED);
        Some(held.fold(clean, |clean, secret| clean.replace(secret, REMOVED)))
    }

    fn gives_away(&self, word: &str) -> bool {
        // Providers echo a key as its two ends around a mask.
        let masked = word.contains("***") || word.contains("...");
        !word.is_empty()
            && self.words.iter().any(|secret| {
                let secret = secret.as_bytes();
                word.as_bytes() == secret
                    || (masked && word.as_bytes().ends_with(&secret[secret.len().saturating_sub(2)..]))
                    || word
                        .as_bytes()
                        .windows(FRAGMENT)
                        .any(|run| secret.windows(FRAGMENT).any(|own| own == run))
            })
    }
}

/// JSON may spell any character of a key as an escape, and some encoders do so for `/`, `+` and `=`.
fn without_needless_escapes(json: &str) -> Cow<'_, str> {
    if [b"\\u00".as_slice(), b"\\/"].iter().all(|escape| memmem::find(json.as_bytes(), escape).is_none()) {
        return json.into();
    }
    let (mut plain, mut rest) = (String::with_capacity(json.len()), json);
    while let Some((before, after)) = rest.split_once('\\') {
        plain.push_str(before);
        let code = after.strip_prefix("u00").and_then(|digits| u8::from_str_radix(digits.get(..2)?, 16).ok());
        let length = match code.filter(|code| code.is_ascii_graphic() && !b"\"\\".contains(code)) {
            Some(code) => {
                plain.push(code.into());
                "u0000".len()
            }
            None => {
                let escaped = &after[..after.ceil_char_boundary(1)];
                plain.extend([if escaped == "/" { "" } else { "\\" }, escaped]);
                escaped.len()
            }
        };
        rest = &after[length..];
    }
    (plain + rest).into()
}

fn is_separator(c: char) -> bool {
    !(c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '*' | '+' | '/' | '%' | '~'))
}
