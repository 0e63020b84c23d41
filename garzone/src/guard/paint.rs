//! Values that hold colours.

use super::rule::{ANY_COLOR, Rule, Shape};
use super::walk::{Found, Origin, Problem, Walk};
use super::words;
use crate::css::functions::{BLENDS, GRADIENTS, is_color_function};
use crate::css::value::{Kind, Part, Parts, is_among};
use crate::tokens::{Catalog, Role, Roles, Token, TokenKind};

/// Why a prop that takes colours of `roles` does not take this token.
pub(super) fn misfit<'c>(token: &'c Token, roles: Roles, catalog: &Catalog) -> Option<Problem<'c>> {
    let lenient = !catalog.options().strict;
    if token.kind != TokenKind::Color {
        Some(Problem::WrongKind(token))
    } else if token.roles.intersects(roles) || token.roles.contains(Role::Accent) {
        None
    } else if token.roles.contains(Role::Primitive) {
        (is_served(roles, catalog) || !lenient).then_some(Problem::Primitive(token))
    } else {
        (!token.roles.is_empty() || !lenient).then_some(Problem::WrongRole(token))
    }
}

/// Whether the catalog has colours made for props of these roles. Accents do not count: none is body text.
fn is_served(roles: Roles, catalog: &Catalog) -> bool {
    roles.iter().any(|role| catalog.has_role(role))
}

/// Whether the catalog has no colours made for this prop, so that primitives must do.
pub(crate) fn takes_primitives(key: &str, catalog: &Catalog) -> bool {
    matches!(Rule::of(key, catalog), Rule::Paint(roles, _) if !is_served(roles, catalog))
}

/// What may stand beside the colours in one place of a value.
#[derive(Clone, Copy)]
struct Place {
    roles: Roles,
    words: &'static [&'static str],
    images: bool,
    numbers: bool,
}

impl<'c> Walk<'_, 'c> {
    pub fn paint(&mut self, parts: Parts<'_>, roles: Roles, shape: Shape) {
        let (words, images) = match shape {
            Shape::Colors(most, words) => return self.colors(parts, roles, most, words),
            Shape::Line(words) => (words, false),
            Shape::Layers(words) | Shape::Sliced(words) => (words, true),
        };
        let place = Place { roles, words, images, numbers: matches!(shape, Shape::Sliced(_)) };
        let mut colors = 0;
        self.each(parts, |walk, part| {
            if images && part.is_delim(',') {
                colors = 0;
                return walk.copy(part);
            }
            colors += usize::from(walk.ingredient(part, place));
            if colors > 1 {
                walk.syntax(part.span(), "it has two colours where one fits");
            }
        });
        if parts.split(',').any(Parts::is_empty) {
            self.syntax(parts.span(), "it has a stray comma");
        }
    }

    fn colors(&mut self, parts: Parts<'_>, roles: Roles, most: u8, words: &[&str]) {
        match parts.only() {
            Some(part) if part.is_word(words) => self.copy(part),
            Some(part) => self.color(part, roles),
            None => {
                self.each(parts, |walk, part| walk.color(part, roles));
                if parts.count() > most.into() {
                    self.syntax(parts.span(), "it has too many values");
                }
            }
        }
    }

    /// A part that must be a colour.
    fn color(&mut self, part: Part<'_>, roles: Roles) {
        match part.kind {
            Kind::Word(word) if is_among(word, words::NEUTRAL_COLORS) => self.copy(part),
            Kind::Function(name) if is_among(name, BLENDS) => self.blend(name, part, roles),
            Kind::Function(name) if is_color_function(name) => self.channels(name, part, roles),
            _ => {
                match self.look_up(part) {
                    Found::Token(token) => self.color_token(part, token, roles),
                    Found::Own => {}
                    _ => self.stray(part),
                }
                self.fallback(part, |walk, part| walk.color(part, roles));
            }
        }
    }

    fn color_token(&mut self, part: Part<'_>, token: &'c Token, roles: Roles) {
        match misfit(token, roles, self.catalog) {
            Some(problem) => self.fault(part, problem),
            None => self.write_var(token),
        }
    }

    /// A colour function is raw, unless one variable gives all its channels, as in `hsl(var(--ink) / 50%)`.
    fn channels(&mut self, name: &str, part: Part<'_>, roles: Roles) {
        let mut rest = part.inside;
        let first = rest.next().filter(|first| matches!(first.kind, Kind::Var(_)));
        let has_alpha = rest.next().map(|mark| mark.is_delim('/') || mark.is_delim(','));
        let alpha = rest.only().filter(|_| has_alpha == Some(true));
        let Some(first) = first.filter(|_| has_alpha.is_none() || alpha.is_some()) else {
            return self.fault(part, Problem::RawColor);
        };
        let is_plain = |alpha: Part<'_>| matches!(alpha.kind, Kind::Number(_) | Kind::Percent(_));
        let in_sheet = matches!(self.origin, Origin::Sheet(_));
        match self.look_up(first) {
            Found::Token(token)
                if let Some(channels) = channels_for(name, token)
                    && (in_sheet || alpha.is_none_or(is_plain) && first.inside.is_empty()) =>
            {
                if let Some(problem) = misfit(token, roles, self.catalog) {
                    self.fault(first, problem);
                }
                self.call(name, |walk| {
                    walk.each(part.inside, |walk, part| match part.kind {
                        Kind::Var(_) => walk.out.push_str(channels),
                        _ => walk.copy(part),
                    });
                });
            }
            Found::Own => {}
            Found::Foreign | Found::Nothing if in_sheet => self.fault(first, Problem::Unknown),
            _ => self.fault(part, Problem::RawColor),
        }
    }

    fn blend(&mut self, name: &str, part: Part<'_>, roles: Roles) {
        let place = Place { roles, words: words::ARGUMENTS, images: false, numbers: true };
        let (mut colors, mut is_open) = (0, false);
        self.call(name, |walk| {
            walk.each(part.inside, |walk, part| {
                is_open |= matches!(walk.look_up(part), Found::Own);
                colors += usize::from(walk.argument(part, place));
            });
        });
        let operands =
            part.inside.split(',').filter(|run| !run.first().is_some_and(|first| first.is_word(&["in"])));
        if !is_open && (colors == 0 || colors != operands.count()) {
            self.syntax(part.span(), "each operand must be one colour");
        }
    }

    fn argument(&mut self, part: Part<'_>, place: Place) -> bool {
        if matches!(part.kind, Kind::Delim(',' | '+' | '-' | '*' | '/')) {
            self.copy(part);
            return false;
        }
        self.ingredient(part, place)
    }

    /// A part that may be a colour, or something that goes with one. Tells whether it is a colour.
    fn ingredient(&mut self, part: Part<'_>, place: Place) -> bool {
        match part.kind {
            Kind::Dimension(_, unit) if is_among(unit, words::UNITS) => self.copy(part),
            Kind::Number(_) if place.numbers || part.text() == "0" => self.copy(part),
            Kind::Url | Kind::Delim('/') if place.images => self.copy(part),
            Kind::Percent(_) => self.copy(part),
            Kind::Word(word) if is_among(word, place.words) => self.copy(part),
            Kind::Function(name) if self.function(name, part, place) => {}
            _ => {
                match self.look_up(part) {
                    Found::Token(token) if is_measure(token, place) => self.write_measure(token),
                    Found::Token(token) if is_composite(token, place) => self.write_var(token),
                    Found::Own => {}
                    _ => {
                        self.color(part, place.roles);
                        // A stray word is reported as such, and not as a second colour.
                        return !self.faults.last().is_some_and(|fault| {
                            fault.problem == Problem::Unknown && fault.span == part.span()
                        });
                    }
                }
                self.fallback(part, |walk, part| _ = walk.argument(part, Place { numbers: true, ..place }));
            }
        }
        false
    }

    /// Walks a function that is no colour, and tells whether it is one of those.
    fn function(&mut self, name: &str, part: Part<'_>, place: Place) -> bool {
        let inside = Place { words: words::ARGUMENTS, numbers: true, ..place };
        let unprefixed = ["-webkit-", "-moz-", "-o-"].iter().find_map(|vendor| name.strip_prefix(vendor));
        let is_gradient = is_among(unprefixed.unwrap_or(name), GRADIENTS);
        let holds_files = is_among(name, words::IMAGE_FUNCTIONS);
        if is_among(name, words::ENV) {
            self.env(part, |walk, part| _ = walk.argument(part, inside));
        } else if place.images && is_among(name, words::OPAQUE_FUNCTIONS) && part.inside.only().is_some() {
            self.call(name, |walk| match part.inside.only() {
                Some(file) if matches!(file.kind, Kind::String) => walk.copy(file),
                _ => walk.syntax(part.span(), "it needs one quoted name"),
            });
        } else if is_among(name, words::MATH_FUNCTIONS)
            || place.images && (is_gradient || holds_files || is_among(name, words::EFFECT_FUNCTIONS))
        {
            self.call(name, |walk| {
                walk.each(part.inside, |walk, part| match part.kind {
                    Kind::String if holds_files => walk.copy(part),
                    _ => _ = walk.argument(part, inside),
                });
            });
        } else {
            return false;
        }
        true
    }
}

/// The `var()` that gives a token's bare channels, if `function` or its form with alpha is the one to read them.
fn channels_for<'c>(function: &str, token: &'c Token) -> Option<&'c str> {
    let (own, channels) = token.css.as_deref()?.strip_suffix(')')?.split_once('(')?;
    let bare = function.strip_suffix(['a', 'A']).unwrap_or(function);
    (own.eq_ignore_ascii_case(function) || own.eq_ignore_ascii_case(bare)).then_some(channels)
}

fn is_measure(token: &Token, place: Place) -> bool {
    let is_paint = place.words == words::PAINT;
    matches!(token.kind, TokenKind::Dimension | TokenKind::Number) && !is_paint
}

/// Whether the token is a whole shadow, border or gradient, and may stand here.
fn is_composite(token: &Token, place: Place) -> bool {
    match token.kind {
        TokenKind::Shadow => place.roles == ANY_COLOR,
        kind => kind == TokenKind::Other,
    }
}
