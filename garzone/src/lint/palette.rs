//! Whether a project styles with its palette as a rule, so that a guess from the tokens' names must not forbid it.

use foldhash::{HashMap, HashSet};

use super::mentions::split_name;
use super::readers::spelling::variable_of;
use crate::tokens::{Catalog, Role, Rule, Token, TokenKind};

/// A habit takes this many colours of the palette, in this many files, and one in so many of all uses of colours.
const FEWEST_COLORS: usize = 8;
const FEWEST_FILES: usize = 3;
const ONE_IN: usize = 20;

pub(super) const NOTE: &str =
    "The code regularly uses its palette, so that is no finding; `strict` or stated roles make it one.";

pub(super) fn is_guessed_primitive(token: &Token) -> bool {
    token.rule == Some(Rule::Palette) && token.roles.contains(Role::Primitive)
}

/// Whether these files, of any language, do so.
pub(super) fn is_habit(catalog: &Catalog, texts: impl Iterator<Item = String>) -> bool {
    let colors = catalog.tokens().iter().filter(|token| token.kind == TokenKind::Color);
    let variables: HashMap<_, _> = colors.filter_map(|token| Some((variable_of(token)?, token))).collect();
    let (mut palette, mut files, mut of_palette, mut of_all) = (HashSet::default(), 0, 0, 0);
    for text in texts {
        let before = of_palette;
        for name in used_in(&text) {
            let token = variables.get(name).copied().or_else(|| catalog.property(name));
            let Some(token) = token.filter(|token| token.kind == TokenKind::Color) else { continue };
            of_all += 1;
            if is_guessed_primitive(token) {
                palette.insert(&token.id);
                of_palette += 1;
            }
        }
        files += usize::from(of_palette > before);
    }
    palette.len() >= FEWEST_COLORS && files >= FEWEST_FILES && of_palette * ONE_IN >= of_all
}

/// Each `--name`, `$name` and `@name` that stands outside the definition of another variable.
fn used_in(text: &str) -> impl Iterator<Item = &str> {
    memchr::memchr3_iter(b'(', b'$', b'@', text.as_bytes()).filter_map(|at| {
        /// A declaration starts within so many bytes, unless it is too odd to count.
        const NEAR: usize = 200;
        let (start, name) = (at + usize::from(text.as_bytes()[at] == b'('), split_name(&text[at + 1..]).0);
        if start > at && !name.starts_with("--") {
            return None;
        }
        let (before, _) = text[text.ceil_char_boundary(at.saturating_sub(NEAR))..at].rsplit_once(':')?;
        let property = before.rsplit(|letter: char| letter.is_whitespace() || "{;\"'".contains(letter)).next()?;
        let is_defined_here = text[at + 1 + name.len()..].starts_with(':');
        (!is_defined_here && !property.starts_with(['-', '$', '@'])).then(|| &text[start..at + 1 + name.len()])
    })
}
