//! How a project regularly uses its colours, which a guess from their names must not forbid.

use foldhash::{HashMap, HashSet};

use super::mentions::split_name;
use super::readers::spelling::variable_of;
use crate::tokens::{Catalog, Role, Rule, Token, TokenKind};

/// A habit shows in this many files.
const FEWEST_FILES: usize = 3;
/// That of the palette also takes this many of its colours, and one in so many of all uses of colours.
const FEWEST_COLORS: usize = 8;
const ONE_IN: usize = 20;

pub(super) const NOTE: &str = "Some palette or text colours passed because the code regularly uses them so; \
                               `strict` or stated roles make them findings.";

#[derive(Clone)]
pub(super) struct Habits {
    uses_palette: bool,
    /// In how many files each text colour is a background.
    fills: HashMap<String, usize>,
}

fn is_palette(token: &Token) -> bool {
    token.rule == Some(Rule::Palette) && token.roles.contains(Role::Primitive)
}

fn is_text_as_fill(token: &Token, property: &str) -> bool {
    token.rule == Some(Rule::Word)
        && token.roles.contains(Role::Text)
        && property.get(.."background".len()).is_some_and(|start| start.eq_ignore_ascii_case("background"))
}

impl Habits {
    /// Those of these files, of any language.
    pub fn of(catalog: &Catalog, texts: impl Iterator<Item = String>) -> Self {
        let colors = catalog.tokens().iter().filter(|token| token.kind == TokenKind::Color);
        let variables: HashMap<_, _> =
            colors.filter_map(|token| Some((variable_of(token)?, token))).collect();
        let (mut palette, mut files, mut of_palette, mut of_all) = (HashSet::default(), 0, 0, 0);
        let mut fills = HashMap::default();
        for text in texts {
            let (before, mut filled) = (of_palette, HashSet::default());
            for (property, name) in used_in(&text) {
                let token = variables.get(name).copied().or_else(|| catalog.property(name));
                let Some(token) = token.filter(|token| token.kind == TokenKind::Color) else { continue };
                of_all += 1;
                if is_palette(token) {
                    palette.insert(&token.id);
                    of_palette += 1;
                } else if is_text_as_fill(token, property) && filled.insert(&token.id) {
                    *fills.entry(token.id.clone()).or_default() += 1;
                }
            }
            files += usize::from(of_palette > before);
        }
        let uses_palette =
            palette.len() >= FEWEST_COLORS && files >= FEWEST_FILES && of_palette * ONE_IN >= of_all;
        Self { uses_palette, fills }
    }

    /// Whether any project's habits could allow this use. If not, none need be read.
    pub fn may_allow(token: &Token, property: &str) -> bool {
        is_palette(token) || is_text_as_fill(token, property)
    }

    pub fn allow(&self, token: &Token, property: &str) -> bool {
        is_palette(token) && self.uses_palette
            || is_text_as_fill(token, property)
                && self.fills.get(&token.id).is_some_and(|&files| files >= FEWEST_FILES)
    }
}

/// Each `--name`, `$name` and `@name` that stands outside the definition of another variable, after its property.
fn used_in(text: &str) -> impl Iterator<Item = (&str, &str)> {
    memchr::memchr3_iter(b'(', b'$', b'@', text.as_bytes()).filter_map(|at| {
        /// A declaration starts within so many bytes, unless it is too odd to count.
        const NEAR: usize = 200;
        let (start, name) = (at + usize::from(text.as_bytes()[at] == b'('), split_name(&text[at + 1..]).0);
        if start > at && !name.starts_with("--") {
            return None;
        }
        let (before, _) = text[text.ceil_char_boundary(at.saturating_sub(NEAR))..at].rsplit_once(':')?;
        let property = before
            .trim_end()
            .rsplit(|letter: char| letter.is_whitespace() || "{;\"'".contains(letter))
            .next()?;
        let is_defined_here = text[at + 1 + name.len()..].starts_with(':');
        (!is_defined_here && !property.starts_with(['-', '$', '@']))
            .then(|| (property, &text[start..at + 1 + name.len()]))
    })
}
