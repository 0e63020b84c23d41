//! The syntax of one class, such as `md:hover:!-mt-[3px]`.

use std::borrow::Cow;

use crate::css::functions::MATH;

/// How a project writes its classes.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Grammar {
    pub version: Version,
    /// `tw-` before each utility in Tailwind 3, and the first variant `tw` in Tailwind 4.
    pub prefix: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Version {
    Three,
    Four,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Class<'a> {
    /// All that comes before the utility: variants, `!`, the sign and the prefix.
    pub head: &'a str,
    /// Such as `bg-red-500`, `bg-[#fff]` or `[color:red]`.
    pub utility: &'a str,
    /// All that comes after it: the modifier and `!`.
    pub tail: &'a str,
    pub is_negative: bool,
    pub has_modifier: bool,
}

impl<'a> Class<'a> {
    /// `None` if Tailwind would not take it for a class of its own.
    pub fn parse(text: &'a str, grammar: &Grammar) -> Option<Self> {
        let (mut depth, mut start, mut slash) = (0_usize, 0, None);
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                b'[' | b'(' => depth += 1,
                b']' | b')' => depth = depth.checked_sub(1)?,
                b':' if depth == 0 => (start, slash) = (at + 1, None),
                b'/' if depth == 0 => slash = Some(at),
                _ => {}
            }
        }
        let Grammar { version, prefix } = grammar;
        let rest = text[start..].strip_prefix('!').unwrap_or(&text[start..]);
        let mut name = rest.strip_prefix('-').unwrap_or(rest);
        let mut is_negative = name.len() < rest.len();
        match version {
            _ if prefix.is_empty() => {}
            Version::Four => _ = text.strip_prefix(prefix.as_str())?.strip_prefix(':')?,
            Version::Three if name.starts_with('[') => {}
            Version::Three => {
                let bare = name.strip_prefix(prefix.as_str())?;
                name = bare.strip_prefix('-').unwrap_or(bare);
                is_negative |= name.len() < bare.len();
            }
        }
        let start = text.len() - name.len();
        let end = slash.unwrap_or(text.len() - usize::from(*version == Version::Four && name.ends_with('!')));
        let utility = text.get(start..end).filter(|utility| depth == 0 && !utility.is_empty())?;
        Some(Self {
            head: &text[..start],
            utility,
            tail: &text[end..],
            is_negative,
            has_modifier: slash.is_some(),
        })
    }

    /// Its variants, each with its colon.
    pub fn variants(&self) -> &'a str {
        &self.head[..self.head.rfind(':').map_or(0, |colon| colon + 1)]
    }
}

/// A value in square or round brackets.
#[derive(Debug, PartialEq)]
pub(super) struct Arbitrary<'a> {
    /// The `length` of `[length:var(--a)]`.
    pub hint: Option<&'a str>,
    pub css: Cow<'a, str>,
}

impl<'a> Arbitrary<'a> {
    pub fn parse(text: &'a str, version: Version) -> Option<Self> {
        let square = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
        let round = || text.strip_prefix('(')?.strip_suffix(')').filter(|_| version == Version::Four);
        let inside = square.or_else(round)?;
        let is_hint = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let (hint, value) = match inside.split_once(':') {
            Some((hint, value)) if is_hint(hint) => (Some(hint), value),
            _ => (None, inside),
        };
        let is_variable = value.starts_with("--") && !value.split(',').next()?.contains('(');
        let css = match (is_variable, square.is_some(), version) {
            (true, true, Version::Four) | (false, false, _) => return None,
            (true, ..) => decode(&format!("var({value})")).into_owned().into(),
            (false, true, _) => decode(value),
        };
        (!css.is_empty()).then_some(Self { hint, css })
    }
}

/// The CSS of an arbitrary value: `_` is a space, and the operators of `calc()` need none.
fn decode(value: &str) -> Cow<'_, str> {
    if !value.contains(['_', '(']) {
        return value.into();
    }
    let (mut css, mut functions) = (String::with_capacity(value.len() + 8), Vec::new());
    // Where the word that is being read starts in `css`.
    let mut word = 0;
    let mut letters = value.chars().peekable();
    while let Some(letter) = letters.next() {
        let within = functions.last().copied().unwrap_or(Within::Other);
        let is_variable = css[word..].starts_with("--");
        let follows_operand = || {
            css[word..].trim_start_matches(['-', '.']).starts_with(|first: char| first.is_ascii_digit())
                || css.ends_with(')')
        };
        match letter {
            '\\' if letters.next_if_eq(&'_').is_some() => css.push('_'),
            '_' if within != Within::Url && !is_variable => {
                css.push(' ');
                word = css.len();
            }
            '+' | '-' | '*' | '/' if within == Within::Math && follows_operand() => {
                css.extend([' ', letter]);
                letters.next_if_eq(&'_');
                css.push(' ');
                word = css.len();
            }
            '(' | ')' | ',' => {
                match (letter, &css[word..]) {
                    ('(', "") => functions.push(within),
                    ('(', "url") => functions.push(Within::Url),
                    ('(', name) => {
                        functions.push(if MATH.contains(&name) { Within::Math } else { Within::Other })
                    }
                    (')', _) => _ = functions.pop(),
                    _ => {}
                }
                css.push(letter);
                word = css.len();
            }
            _ => css.push(letter),
        }
    }
    css.trim().to_owned().into()
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    Math,
    Url,
    Other,
}

/// CSS as it is written between square brackets.
pub(super) fn encode(css: &str) -> String {
    css.replace(", ", ",").replace(' ', "_")
}
