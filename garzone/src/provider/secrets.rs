//! Taking keys out of what a server says.

const REMOVED: &str = "[redacted]";
/// This many characters of a secret in a row give a word away.
const FRAGMENT: usize = 8;
/// Shorter keys are placeholders such as `ollama`, which a model may well write.
const REAL_KEY: usize = 20;
const MAX_QUOTE: usize = 1_000;

/// The key, and the other values that must not be shown.
#[derive(Default)]
pub(super) struct Secrets {
    key: Option<String>,
    words: Vec<String>,
}

impl Secrets {
    pub fn add_key(&mut self, key: &str) {
        self.key = (key.len() >= REAL_KEY).then(|| key.to_owned());
        self.add(key);
    }

    pub fn add(&mut self, value: &str) {
        let words = value.split(is_separator).filter(|word| !word.is_empty() && *word != "Bearer");
        self.words.extend(words.map(|word| word.trim_end_matches('.').to_owned()));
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

    /// Takes the key out of a reply's text from `start` on: some gateways report failures as text.
    pub fn scrub(&self, text: &mut String, start: usize) {
        if let Some(key) = &self.key
            && text.len() - start >= key.len()
            && text[start..].contains(key)
        {
            let clean = text[start..].replace(key, REMOVED);
            text.replace_range(start.., &clean);
        }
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

fn is_separator(c: char) -> bool {
    !(c.is_alphanumeric() || matches!(c, '-' | '_' | '.' | '*' | '+' | '/' | '%' | '~'))
}
