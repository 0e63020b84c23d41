//! Values that hold colours.

use super::pieces::PieceKind;
use super::rule::{ANY_COLOR, PaintForm, Rule};
use super::walk::{CheckMode, Found, ValueProblem, Walk};
use super::words;
use crate::css::functions::{BLENDS, GRADIENTS, is_color_function};
use crate::css::tailwind::Call;
use crate::css::value::{Kind, Part, Parts, is_among};
use crate::tokens::{self, Catalog, Role, Roles, Token, TokenKind};

/// Why a prop that takes colours of `roles` does not take this token.
pub(super) fn color_problem<'c>(
    token: &'c Token,
    roles: Roles,
    catalog: &Catalog,
) -> Option<ValueProblem<'c>> {
    let lenient = !catalog.options().strict;
    if token.kind != TokenKind::Color {
        Some(ValueProblem::WrongKind(token))
    } else if token.roles.intersects(roles) || token.roles.contains(Role::Accent) {
        None
    } else if token.roles.contains(Role::Primitive) {
        (has_own_colors(roles, catalog) || !lenient).then_some(ValueProblem::Primitive(token))
    } else {
        (!token.roles.is_empty() || !lenient).then_some(ValueProblem::WrongRole(token))
    }
}

/// Whether only a doubtful guess speaks against a use. A model is told the guesses, but code was written without them.
fn rests_on_doubt(problem: ValueProblem<'_>, roles: Roles, catalog: &Catalog) -> bool {
    let is_doubtful = |token: &Token| token.rule.is_some_and(tokens::Rule::is_doubtful);
    match problem {
        ValueProblem::WrongRole(token) => {
            // Code draws lines and masked icons as boxes. Its borders match the text, or are gaps that match what lies behind.
            let is_usual = roles.contains(Role::Border)
                || roles.contains(Role::Surface)
                    && token.roles.intersects(Roles::of(&[Role::Border, Role::Icon]));
            is_doubtful(token) || token.rule == Some(tokens::Rule::Word) && is_usual
        }
        ValueProblem::Primitive(token) => {
            // A ramp that follows the theme is made to be used as it is.
            is_doubtful(token)
                || token.rule == Some(tokens::Rule::Palette) && catalog.varies(token) == Ok(true)
                || roles.iter().flat_map(|role| catalog.with_role(role)).all(is_doubtful)
        }
        _ => false,
    }
}

/// Whether a write may use the token in one of these roles, since its document regularly does.
pub(super) fn is_learned(token: &Token, roles: Roles, catalog: &Catalog) -> bool {
    token.learned_roles.intersects(roles) && !catalog.options().strict
}

/// Whether the catalog has colours made for props of these roles. Accents do not count: none is body text.
fn has_own_colors(roles: Roles, catalog: &Catalog) -> bool {
    roles.iter().any(|role| catalog.has_role(role))
}

/// Whether the catalog has no colours made for this prop, so that primitives must do.
pub(crate) fn takes_primitives(key: &str, catalog: &Catalog) -> bool {
    matches!(Rule::of(key, catalog), Rule::Paint(roles, _) if !has_own_colors(roles, catalog))
}

/// What may stand beside the colours in one place of a value.
#[derive(Clone, Copy)]
struct Allowed {
    roles: Roles,
    words: &'static [&'static str],
    images: bool,
    numbers: bool,
}

impl<'c> Walk<'_, 'c> {
    pub fn paint(&mut self, parts: Parts<'_>, roles: Roles, shape: PaintForm) {
        let (words, images) = match shape {
            PaintForm::Colors(most, words) => return self.colors(parts, roles, most, words),
            PaintForm::Line(words) => (words, false),
            PaintForm::Layers(words) | PaintForm::Sliced(words) => (words, true),
        };
        let allowed = Allowed { roles, words, images, numbers: matches!(shape, PaintForm::Sliced(_)) };
        let mut colors = 0;
        self.each(parts, |walk, part| {
            if images && part.is_delim(',') {
                colors = 0;
                return walk.copy(part);
            }
            colors += usize::from(walk.paint_part(part, allowed));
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
            Some(part) if part.is_word(words) => self.piece(part, |walk| walk.copy(part)),
            Some(part) => self.piece(part, |walk| walk.color(part, roles)),
            None => {
                self.each(parts, |walk, part| walk.color(part, roles));
                if parts.count() > usize::from(most) {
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
            Kind::Function(_)
                if self.is_in_code()
                    && let Some(Call::Alpha(color, _)) = Call::of(part) =>
            {
                self.each(color, |walk, part| walk.color(part, roles));
            }
            _ => {
                self.note(|| PieceKind::Color);
                match self.look_up(part) {
                    Found::Token(token) => self.color_token(part, token, roles),
                    Found::Own => {}
                    _ => self.stray(part),
                }
                return self.fallback(part, |walk, part| walk.color(part, roles));
            }
        }
        self.note(|| PieceKind::Color);
    }

    fn color_problem(&self, token: &'c Token, roles: Roles) -> Option<ValueProblem<'c>> {
        color_problem(token, roles, self.catalog).filter(|problem| match self.mode {
            CheckMode::Write => !is_learned(token, roles, self.catalog),
            CheckMode::Document => true,
            CheckMode::Sheet(_) => {
                self.catalog.options().strict || !rests_on_doubt(*problem, roles, self.catalog)
            }
        })
    }

    fn color_token(&mut self, part: Part<'_>, token: &'c Token, roles: Roles) {
        match self.color_problem(token, roles) {
            Some(problem) => self.fault(part, problem),
            None => self.write_var(token),
        }
    }

    /// A colour function is raw, unless one variable gives all its channels, as in `hsl(var(--ink) / 50%)`.
    fn channels(&mut self, name: &str, part: Part<'_>, roles: Roles) {
        let mut rest = part.inside;
        if self.is_in_code()
            && let Some(origin) = origin_of(part)
        {
            return self.color(origin, roles);
        }
        let first = rest.next().filter(|first| matches!(first.kind, Kind::Var(_)));
        let has_alpha = rest.next().map(|mark| mark.is_delim('/') || mark.is_delim(','));
        let alpha = rest.only().filter(|_| has_alpha == Some(true));
        let Some(first) = first.filter(|_| has_alpha.is_none() || alpha.is_some()) else {
            return self.split_channels(part);
        };
        let is_plain = |alpha: Part<'_>| matches!(alpha.kind, Kind::Number(_) | Kind::Percent(_));
        let in_sheet = matches!(self.mode, CheckMode::Sheet(_));
        match self.look_up(first) {
            Found::Token(token)
                if let Some(channels) = channels_for(name, token)
                    && (in_sheet || alpha.is_none_or(is_plain) && first.inside.is_empty()) =>
            {
                if let Some(problem) = self.color_problem(token, roles) {
                    self.fault(first, problem);
                }
                self.call(name, |walk| {
                    walk.each(part.inside, |walk, part| match part.kind {
                        Kind::Var(_) => walk.out.push_str(channels),
                        _ => walk.copy(part),
                    });
                });
            }
            // Sass and Less give a whole colour an alpha in this way.
            Found::Token(token) if in_sheet && token.language.is_some() && token.kind == TokenKind::Color => {
                self.color_token(first, token, roles);
            }
            Found::Token(token) if in_sheet && token.kind == TokenKind::Color => {
                self.syntax(
                    part.span(),
                    "its token holds no channels for that function, so use the token alone",
                );
            }
            Found::Own => {}
            Found::Foreign | Found::Nothing if in_sheet => self.fault(first, ValueProblem::Unknown),
            _ => self.fault(part, ValueProblem::RawColor),
        }
    }

    /// Code may work a colour out of a variable for each channel, as in `hsl(var(--hue) var(--saturation) 40%)`.
    fn split_channels(&mut self, function: Part<'_>) {
        let channels = function.inside.filter(|part| !part.is_delim(',')).take(3);
        let mut variables = channels.filter(|part| matches!(part.kind, Kind::Var(_))).peekable();
        let is_relative = function.inside.first().is_some_and(|first| first.is_word(&["from"]));
        if !self.is_in_code() || is_relative || variables.peek().is_none() {
            return self.fault(function, ValueProblem::RawColor);
        }
        for variable in variables {
            if let Found::Foreign | Found::Nothing = self.look_up(variable) {
                self.fault(variable, ValueProblem::Unknown);
            }
        }
    }

    fn blend(&mut self, name: &str, part: Part<'_>, roles: Roles) {
        let allowed = Allowed { roles, words: words::ARGUMENTS, images: false, numbers: true };
        let (mut colors, mut is_open) = (0, false);
        self.call(name, |walk| {
            walk.each(part.inside, |walk, part| {
                is_open |= matches!(walk.look_up(part), Found::Own);
                colors += usize::from(walk.argument(part, allowed));
            });
        });
        let operands =
            part.inside.split(',').filter(|run| !run.first().is_some_and(|first| first.is_word(&["in"])));
        if !is_open && (colors == 0 || colors != operands.count()) {
            self.syntax(part.span(), "each operand must be one colour");
        }
    }

    fn argument(&mut self, part: Part<'_>, allowed: Allowed) -> bool {
        if matches!(part.kind, Kind::Delim(',' | '+' | '-' | '*' | '/')) {
            self.copy(part);
            return false;
        }
        self.paint_part(part, allowed)
    }

    /// A part that may be a colour, or something that goes with one. Tells whether it is a colour.
    fn paint_part(&mut self, part: Part<'_>, allowed: Allowed) -> bool {
        match part.kind {
            Kind::Dimension(_, unit) if is_among(unit, words::UNITS) => self.copy(part),
            Kind::Number(_) if allowed.numbers || part.text() == "0" => self.copy(part),
            Kind::Url | Kind::Delim('/') if allowed.images => self.copy(part),
            Kind::Percent(_) => self.copy(part),
            Kind::Word(word) if is_among(word, allowed.words) => self.copy(part),
            Kind::Function(name) if self.function(name, part, allowed) => {}
            _ => {
                match self.look_up(part) {
                    Found::Token(token) if is_measure(token, allowed) => self.write_measure(token),
                    Found::Token(token) if is_composite(token, allowed) => self.write_var(token),
                    Found::Own => {}
                    _ => {
                        self.color(part, allowed.roles);
                        // A stray word is reported as such, and not as a second colour.
                        return !self.faults.last().is_some_and(|fault| {
                            fault.problem == ValueProblem::Unknown && fault.span == part.span()
                        });
                    }
                }
                self.fallback(part, |walk, part| {
                    _ = walk.argument(part, Allowed { numbers: true, ..allowed })
                });
            }
        }
        false
    }

    /// Walks a function that is no colour, and tells whether it is one of those.
    fn function(&mut self, name: &str, part: Part<'_>, allowed: Allowed) -> bool {
        let inside = Allowed { words: words::ARGUMENTS, numbers: true, ..allowed };
        let unprefixed = ["-webkit-", "-moz-", "-o-"].iter().find_map(|vendor| name.strip_prefix(vendor));
        let is_gradient = is_among(unprefixed.unwrap_or(name), GRADIENTS);
        let holds_files = is_among(name, words::IMAGE_FUNCTIONS);
        if is_among(name, words::ENV) {
            self.env(part, |walk, part| _ = walk.argument(part, inside));
        } else if allowed.images && is_among(name, words::OPAQUE_FUNCTIONS) && part.inside.only().is_some() {
            self.call(name, |walk| match part.inside.only() {
                Some(file) if matches!(file.kind, Kind::String) => walk.copy(file),
                _ => walk.syntax(part.span(), "it needs one quoted name"),
            });
        } else if is_among(name, words::MATH_FUNCTIONS)
            || allowed.images && (is_gradient || holds_files || is_among(name, words::EFFECT_FUNCTIONS))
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
        self.note(|| match GRADIENTS.iter().find(|gradient| gradient.eq_ignore_ascii_case(name)) {
            Some(gradient) => PieceKind::Gradient(gradient),
            None if is_gradient || holds_files || is_among(name, &["url", "src"]) => PieceKind::Image,
            None => PieceKind::Other,
        });
        true
    }
}

/// The colour after `from` in a relative colour that keeps something of it: `rgb(from var(--ink) r g b / 50%)`.
fn origin_of(function: Part<'_>) -> Option<Part<'_>> {
    fn reads_channel(mut parts: Parts<'_>) -> bool {
        parts.any(|part| {
            matches!(part.kind, Kind::Word(word) if word.len() == 1) || reads_channel(part.inside)
        })
    }
    let mut parts = function.inside;
    let origin = parts.next().filter(|first| first.is_word(&["from"])).and(parts.next())?;
    reads_channel(parts).then_some(origin)
}

/// The `var()` that gives a token's bare channels, if `function` or its form with alpha is the one to read them.
fn channels_for<'c>(function: &str, token: &'c Token) -> Option<&'c str> {
    let (own, channels) = token.css.as_deref()?.strip_suffix(')')?.split_once('(')?;
    let bare = function.strip_suffix(['a', 'A']).unwrap_or(function);
    (own.eq_ignore_ascii_case(function) || own.eq_ignore_ascii_case(bare)).then_some(channels)
}

fn is_measure(token: &Token, allowed: Allowed) -> bool {
    let is_paint = allowed.words == words::PAINT;
    matches!(token.kind, TokenKind::Dimension | TokenKind::Number) && !is_paint
}

/// Whether the token is a whole shadow, border or gradient, and may stand here.
fn is_composite(token: &Token, allowed: Allowed) -> bool {
    match token.kind {
        TokenKind::Shadow => allowed.roles == ANY_COLOR,
        kind => kind == TokenKind::Other,
    }
}
