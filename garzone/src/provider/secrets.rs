//! Taking keys out of what a server says.

const REMOVED: &str = "[redacted]";
/// This many characters of a secret in a row give a word away.
const FRAGMENT: usize = 8;
/// Shorter keys are placeholders such as `ollama`, which a model may well write.
const REAL_KEY: usize = 20;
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
        self.add_long(key);
        self.add(key);
    }

    pub fn add(&mut self, value: &str) {
        for word in value.split(is_separator).filter(|word| !word.is_empty() && *word != "Bearer") {
            self.add_long(word);
            self.words.push(word.trim_end_matches('.').to_owned());
        }
    }

    fn add_long(&mut self, secret: &str) {
        if secret.len() >= REAL_KEY && secret.is_ascii() && !self.long.iter().any(|held| held == secret) {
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
