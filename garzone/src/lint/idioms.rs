//! Rules in which a property paints something other than it usually does, so that a token of another role is right.

use foldhash::HashMap;

use super::readers::reading::{Declaration, Reading, RuleId};
use crate::css::color::oklab;
use crate::css::value::{Kind, Parts, Value};
use crate::tokens::words::{has, words};
use crate::tokens::{Catalog, Role, Token, TokenKind};

/// A box no thicker than this is a line.
const THIN_PX: f64 = 4.0;
/// Text differs from its background by at least this much lightness, where black to white is 1.
const APART: f32 = 0.2;
/// A rule with one of these words in its selector draws a line or a small shape.
const SHAPE_WORDS: &[&str] =
    &["divider", "separator", "hr", "before", "after", "thumb", "arrow", "caret", "progress", "dot"];

/// What a rule says of its element.
#[derive(Clone, Copy, Default)]
struct Element<'a> {
    has_mask: bool,
    is_thin: bool,
    width: Option<&'a str>,
    background: Option<&'a Token>,
    color: Option<&'a Token>,
}

pub(super) struct Idioms<'a> {
    reading: &'a Reading<'a>,
    elements: HashMap<RuleId, Element<'a>>,
    has_mask: bool,
}

/// The colour tokens in a value, in order.
pub(super) fn color_tokens<'c>(value: &str, catalog: &'c Catalog) -> Vec<&'c Token> {
    fn gather<'c>(parts: Parts<'_>, catalog: &'c Catalog, found: &mut Vec<&'c Token>) {
        for part in parts {
            if let Kind::Var(name) = part.kind {
                found.extend(catalog.property(name).filter(|token| token.kind == TokenKind::Color));
            }
            gather(part.inside, catalog, found);
        }
    }
    let mut found = Vec::new();
    gather(Value::parse(value).parts(), catalog, &mut found);
    found
}

fn color_token<'c>(value: &str, catalog: &'c Catalog) -> Option<&'c Token> {
    color_tokens(value, catalog).first().copied()
}

/// Whether one can be read on the other, or may be for all that is known of them.
fn stand_apart(text: &Token, background: &Token) -> bool {
    let lightness = |token: &Token| token.rgba.filter(|[.., alpha]| *alpha == 1.0).map(|rgba| oklab(rgba)[0]);
    lightness(text).zip(lightness(background)).is_none_or(|(one, other)| (one - other).abs() >= APART)
}

impl<'a> Idioms<'a> {
    pub fn of(reading: &'a Reading<'a>) -> Self {
        let mut elements: HashMap<_, Element<'a>> = HashMap::default();
        for (rule, Declaration { name, value, .. }) in &reading.declarations {
            let element = elements.entry(*rule).or_default();
            match name.strip_prefix("-webkit-").unwrap_or(name) {
                "mask" | "mask-image" => element.has_mask = true,
                "background" | "background-color" => element.background = color_token(value, reading.catalog),
                "color" => element.color = color_token(value, reading.catalog),
                "width" | "height" | "max-width" | "max-height" | "inline-size" | "block-size" => {
                    let px = Value::parse(value)
                        .parts()
                        .only()
                        .and_then(|part| part.px(reading.catalog.options().rem));
                    element.width = element.width.or((name == "width").then_some(value));
                    element.is_thin |= value == "0" || px.is_some_and(|px| px <= THIN_PX);
                }
                _ => {}
            }
        }
        Self { reading, has_mask: elements.values().any(|element| element.has_mask), elements }
    }

    /// Whether a font size is that of an icon, which a font draws and no type scale holds.
    pub fn sizes_icon(&self, rule: RuleId, declaration: &Declaration) -> bool {
        let names_icon = || {
            let path = self.reading.full_path(rule);
            let head = path.iter().rev().find(|head| !head.starts_with('@')).map_or("", |head| head);
            let element = head.rsplit([' ', '>']).next().and_then(|last| last.split([':', '[']).next());
            let name = words(element.unwrap_or_default());
            has!(name, "icons") || name.last().is_some_and(|word| matches!(word.as_str(), "icon" | "svg"))
        };
        // A glyph fills a box that is as wide as its font is high.
        declaration.name == "font-size"
            && !self.reading.catalog.options().strict
            && (self.elements[&rule].width == Some(&declaration.value) || names_icon())
    }

    /// Whether the rule shows why a declaration has a token of another role.
    pub fn excuse(&self, rule: RuleId, declaration: &Declaration) -> bool {
        let (catalog, name) = (self.reading.catalog, &declaration.name);
        let (element, token) = (self.elements[&rule], color_token(&declaration.value, catalog));
        let has_role = |token: Option<&Token>, role| token.is_some_and(|token| token.roles.contains(role));
        let is_background = name.starts_with("background");
        // Through a mask, the background is the colour of an icon. Its states may have rules of their own.
        if is_background && (element.has_mask || self.has_mask && has_role(token, Role::Icon)) {
            return true;
        }
        let names_shape = || {
            let head = self.reading.head(rule).and_then(|head| head.rsplit([' ', '>']).next());
            words(head.unwrap_or_default()).iter().any(|word| SHAPE_WORDS.contains(&word.as_str()))
        };
        let is_readable =
            element.color.zip(element.background).is_some_and(|(text, behind)| stand_apart(text, behind));
        !catalog.options().strict
            && match name.as_str() {
                // A separator may be a character.
                "color" => {
                    is_readable && has_role(token, Role::Surface)
                        || has_role(token, Role::Border) && names_shape()
                }
                _ if is_background => is_readable || element.is_thin || names_shape(),
                // A border that continues the background, or that draws a triangle.
                _ if name.starts_with("border") => {
                    token.is_some() && token == element.background
                        || declaration.value.contains("transparent")
                        || element.is_thin
                        || names_shape()
                }
                _ => false,
            }
    }
}
