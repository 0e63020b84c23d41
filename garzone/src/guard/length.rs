//! Values that hold lengths: those held to a scale, and free ones.

use smallvec::SmallVec;

use super::pieces::{PieceKind, degrees};
use super::rule::{Rule, Scale, Steps, Unitless};
use super::walk::{CheckMode, Fault, Found, ValueProblem, Walk, write_number};
use super::words;
use crate::css::calc::{Quantity, fold_parts};
use crate::css::font::named_weight;
use crate::css::value::{Kind, Part, Parts, Value, is_among};
use crate::tokens::{SAME_PX, Token, TokenKind};

/// Whether two lengths count as one.
pub(super) fn same_px(a: f64, b: f64) -> bool {
    (a - b).abs() <= SAME_PX
}

/// The px of a length token, or of a number token where a length is wanted.
fn px_of(token: &Token) -> Option<f64> {
    token.px.or_else(|| token.value.parse().ok().filter(|px: &f64| px.is_finite()))
}

fn is_fluid(unit: &str) -> bool {
    let unit = unit.to_ascii_lowercase();
    unit.starts_with("cq") || unit.trim_start_matches(['s', 'l', 'd']).starts_with('v')
}

impl<'c> Walk<'_, 'c> {
    pub fn steps(&mut self, parts: Parts<'_>, steps: Steps) {
        if let Some(part) = parts.only() {
            if part.reference().is_some() && self.sides(part, steps) {
                return;
            }
            return self.piece(part, |walk| match (part.kind, walk.mode) {
                (&Kind::Number(px), CheckMode::Write | CheckMode::Document) if px != 0.0 => {
                    walk.raw_px(part, px, steps)
                }
                _ => walk.step(part, steps),
            });
        }
        let (across, down) = if steps.scale == Scale::Radius && steps.most == 4 {
            parts.split_once('/')
        } else {
            (parts, None)
        };
        if [Some(across), down]
            .into_iter()
            .flatten()
            .any(|run| !(1..=steps.most.into()).contains(&run.count()))
        {
            self.syntax(parts.span(), "it has the wrong number of values");
        }
        let mut slashes = usize::from(down.is_some());
        self.each(parts, |walk, part| {
            if slashes > 0 && part.is_delim('/') {
                slashes -= 1;
                walk.copy(part);
            } else {
                walk.step(part, steps);
            }
        });
    }

    /// Deals with a token that holds a length for each side, such as `8px 16px`. Tells whether it is one.
    fn sides(&mut self, part: Part<'_>, steps: Steps) -> bool {
        let Found::Token(token) = self.look_up(part) else { return false };
        if token.kind != TokenKind::Other || !part.inside.is_empty() {
            return false;
        }
        let value = Value::parse(&token.value);
        let is_length =
            |side: Part<'_>| matches!(side.kind, Kind::Dimension(..) | Kind::Percent(_) | Kind::Number(0.0));
        if !(2..=usize::from(steps.most)).contains(&value.parts().count()) || !value.parts().all(is_length) {
            return false;
        }
        let (written, found) = (self.out.len(), self.faults.len());
        let recorder = self.recorder.take();
        self.steps(value.parts(), steps);
        self.recorder = recorder;
        // Its reference is on-token whatever its sizes. They would be so only on the scale.
        let stays =
            self.faults.len() > found || self.keeps_references() || !matches!(self.mode, CheckMode::Write);
        self.out.truncate(written);
        self.faults.truncate(found);
        if stays {
            self.piece(part, |walk| walk.write_var(token));
        } else {
            self.steps(value.parts(), steps);
        }
        true
    }

    /// A part that must be on the scale.
    fn step(&mut self, part: Part<'_>, steps: Steps) {
        match *part.kind {
            Kind::Dimension(number, unit) => match part.px(self.catalog.options().rem) {
                Some(px) => self.raw_px(part, px, steps),
                None if !is_among(unit, words::UNITS) => self.stray(part),
                None if number < 0.0 && !steps.negative => self.fault(part, ValueProblem::OffScale(None)),
                None if number == 0.0 || self.lacks(steps.scale) => self.copy(part),
                // These are percentages of the window or of a container.
                None if self.is_in_code() && is_fluid(unit) => self.copy(part),
                // On a font size, `1em` says no more than `inherit`.
                None if steps.scale == Scale::Type && part.text() == "1em" => self.copy(part),
                None => match self.relative_step(part, steps.scale) {
                    Some(_) if !self.keeps_references() || !matches!(self.mode, CheckMode::Write) => {
                        self.copy(part)
                    }
                    Some(step) => self.write_var(step),
                    None => self.fault(part, ValueProblem::OffScale(None)),
                },
            },
            Kind::Number(0.0) => self.out.push('0'),
            Kind::Number(_) => self.syntax(part.span(), "a length among others needs its unit"),
            Kind::Percent(percent) if percent < 0.0 && !steps.negative => {
                self.fault(part, ValueProblem::OffScale(None))
            }
            Kind::Percent(_) => self.copy(part),
            Kind::Word(ref word) if is_among(word, steps.words) => self.copy(part),
            Kind::Word(ref word)
                if steps.scale == Scale::Type
                    && self.lacks(Scale::Type)
                    && is_among(word, words::FONT_SIZES) =>
            {
                self.copy(part);
            }
            // These follow the parent's size, as a percentage does.
            Kind::Word(ref word)
                if steps.scale == Scale::Type && self.is_in_code() && is_among(word, words::FONT_SIZES) =>
            {
                if !is_among(word, &["smaller", "larger"]) {
                    self.fault(part, ValueProblem::OffScale(None));
                }
            }
            Kind::Function(ref name) if is_among(name, &["calc", ""]) => self.sum(part.inside, part, steps),
            Kind::Function(ref name) if is_among(name, &["min", "max", "clamp"]) => {
                self.choice(name, part, steps)
            }
            Kind::Function(_) if part.is_function(words::ENV) => {
                self.env(part, |walk, part| walk.step(part, steps))
            }
            Kind::Function(ref name) if self.is_in_code() && is_among(name, words::MATH_FUNCTIONS) => {
                self.measure(part, Rule::Measure, true);
            }
            _ => {
                match self.look_up(part) {
                    Found::Token(token) => self.step_token(part, token, steps),
                    Found::Own => {}
                    _ => self.stray(part),
                }
                self.fallback(part, |walk, part| walk.step(part, steps));
            }
        }
    }

    /// The step that is this very length, in a unit such as `em`.
    fn relative_step(&self, part: Part<'_>, scale: Scale) -> Option<&'c Token> {
        let is_same =
            |step: &Token| Value::parse(&step.value).parts().only().is_some_and(|own| own.kind == part.kind);
        self.catalog.tokens().iter().find(|step| step.px.is_none() && scale.holds(step) && is_same(step))
    }

    /// Whether the catalog has no such scale, and lets its lengths pass.
    fn lacks(&self, scale: Scale) -> bool {
        !self.catalog.options().strict && !self.has_scale(scale)
    }

    /// Whether a token may be used on a scale: it is one of its steps, or a size that belongs to no scale.
    fn suits(&self, token: &Token, scale: Scale) -> bool {
        scale.holds(token)
            || matches!(token.kind, TokenKind::Dimension | TokenKind::Number)
                && !self.catalog.options().strict
                && Scale::of(token).is_none_or(|own| self.is_in_code() && self.lacks(own))
    }

    fn step_token(&mut self, part: Part<'_>, token: &'c Token, steps: Steps) {
        if !self.suits(token, steps.scale) {
            return self.fault(part, ValueProblem::WrongKind(token));
        }
        let is_step = steps.scale.holds(token);
        // A reference is on-token whatever its size. Its px would be so only on the scale.
        let stays = self.keeps_references() || !matches!(self.mode, CheckMode::Write);
        let Some(px) = px_of(token) else {
            if !is_step && !stays && !self.lacks(steps.scale) {
                self.fault(part, ValueProblem::OffScale(None));
            }
            return self.write_var(token);
        };
        let problem = self.off_scale(px, steps, false);
        if let Some(problem) =
            problem.filter(|problem| !stays || matches!(problem, ValueProblem::Negative(_)))
        {
            self.fault(part, problem);
        } else if stays || steps.scale == Scale::Type && (token.kind == TokenKind::Dimension || is_step) {
            self.write_var(token);
        } else {
            self.write_px(px, steps.scale);
        }
    }

    fn raw_px(&mut self, part: Part<'_>, px: f64, steps: Steps) {
        if let Some(problem) = self.off_scale(px, steps, false) {
            self.fault(part, problem);
        } else if self.wants_reference(px, steps.scale)
            && (steps.scale != Scale::Radius || !self.is_unnamed_pill(px))
        {
            self.fault(part, ValueProblem::RawLength(px));
        } else {
            self.write_px(px, steps.scale);
        }
    }

    /// Whether a length that is already stored should have been a reference.
    fn wants_reference(&self, px: f64, scale: Scale) -> bool {
        self.keeps_references()
            && !matches!(self.mode, CheckMode::Write)
            && px != 0.0
            && self.has_scale(scale)
    }

    fn off_scale(&self, px: f64, steps: Steps, is_offset: bool) -> Option<ValueProblem<'c>> {
        let is_step = |px| steps.scale.step(px, self.catalog).is_some();
        if same_px(px, 0.0) {
            None
        } else if px < 0.0 && !steps.negative && !is_offset {
            Some(ValueProblem::Negative(px))
        } else if steps.scale == Scale::Radius && self.is_unnamed_pill(px)
            || is_step(px)
            || px < 0.0 && is_step(-px)
            || px.abs() < 1e9 && self.lacks(steps.scale)
        {
            None
        } else {
            Some(ValueProblem::OffScale(Some(px)))
        }
    }

    /// Whether code says "fully round" with a huge radius, as it may with `50%`, and no token says that.
    fn is_unnamed_pill(&self, px: f64) -> bool {
        const HUGE_PX: f64 = 99.0;
        px >= HUGE_PX
            && self.is_in_code()
            && !self.catalog.options().strict
            && !Scale::Radius.steps(self.catalog).any(|step| step.px.is_some_and(|px| px >= HUGE_PX))
    }

    /// Writes a length that is on its scale.
    fn write_px(&mut self, px: f64, scale: Scale) {
        if self.keeps_references() && !same_px(px, 0.0) {
            if let Some(step) = scale.step(px, self.catalog) {
                return self.write_var(step);
            }
            if let Some(step) = scale.step(-px, self.catalog) {
                self.call("calc", |walk| {
                    walk.out.push_str("-1 * ");
                    walk.write_var(step);
                });
                // A host that takes no CSS gets its px.
                return self.note(|| PieceKind::Length(px));
            }
        }
        self.write_length(px);
    }

    /// `min()`, `max()` or `clamp()`: any argument may be the result.
    fn choice(&mut self, name: &str, part: Part<'_>, steps: Steps) {
        self.call(name, |walk| {
            for (at, argument) in part.inside.split(',').enumerate() {
                if at > 0 {
                    walk.out.push_str(if argument.first().is_some_and(Part::is_spaced) { ", " } else { "," });
                }
                walk.sum(argument, part, steps);
            }
        });
        if name.eq_ignore_ascii_case("clamp") && part.inside.split(',').count() != 3 {
            self.syntax(part.span(), "clamp() takes three arguments");
        }
    }

    /// Arithmetic within `function`, whose px part must be a step.
    fn sum(&mut self, terms: Parts<'_>, function: Part<'_>, steps: Steps) {
        if let Some(term) = terms.only().filter(|term| !term.is_word(steps.words)) {
            return self.step(term, steps);
        }
        let (faults, mut is_open, mut has_reference) = (self.faults.len(), false, false);
        let mut sizes = SmallVec::<[f64; 2]>::new();
        let total = fold_parts(terms, self.catalog.options().rem, &mut |part| {
            has_reference = true;
            let quantity = self.term(part, steps);
            is_open |= quantity.is_none();
            sizes.extend(quantity.and_then(Quantity::fixed));
            // What has no known size is kept apart from the px, as a percentage is.
            quantity.or(Some(Quantity::Length { px: 0.0, percent: std::f64::consts::PI }))
        });
        if self.faults.len() > faults {
            return;
        }
        let problem = match total.map(Quantity::px_and_percent) {
            None if self.lacks(steps.scale) || matches!(self.mode, CheckMode::Sheet(_)) => None,
            None if terms.count() < 3 => Some(ValueProblem::Syntax("its arithmetic makes no sense")),
            None => Some(ValueProblem::OffScale(None)),
            // An unknown length may make up any difference.
            Some(_) if is_open && matches!(self.mode, CheckMode::Sheet(_)) => None,
            // A stored token, negated or taken from a percentage, is still that token.
            Some((px, percent))
                if !matches!(self.mode, CheckMode::Write)
                    && matches!(sizes[..], [size] if same_px(size, px.abs()))
                    && (steps.negative || px > 0.0 || percent > 0.0) =>
            {
                None
            }
            Some((px, percent)) if percent < 0.0 && px <= 0.0 && !steps.negative && !is_open => {
                Some(ValueProblem::OffScale(None))
            }
            Some((px, percent)) => self.off_scale(px, steps, percent != 0.0).or_else(|| {
                (!has_reference && self.wants_reference(px, steps.scale))
                    .then_some(ValueProblem::RawLength(px))
            }),
        };
        match (problem, total.filter(|_| !is_open).map(Quantity::px_and_percent)) {
            (Some(problem), _) => self.faults.push(Fault::new(problem, function.span())),
            (None, Some((px, percent))) => self.write_sum(px, percent, steps.scale),
            (None, None) => self.call("calc", |walk| {
                walk.each(terms, |walk, part| walk.measure(part, Rule::Measure, true));
            }),
        }
    }

    /// The size of a term that is not plain arithmetic, if it is known.
    fn term(&mut self, part: Part<'_>, steps: Steps) -> Option<Quantity> {
        match self.look_up(part) {
            // A corner within another has the outer radius less the space between them.
            Found::Token(token)
                if self.is_in_code() && steps.scale == Scale::Radius && Scale::Spacing.holds(token) =>
            {
                None
            }
            Found::Token(token) if self.suits(token, steps.scale) => {
                self.fallback(part, |walk, part| walk.measure(part, Rule::Measure, true));
                let is_factor = token.kind == TokenKind::Number && !steps.scale.holds(token);
                px_of(token).map(if is_factor { Quantity::Number } else { Quantity::px })
            }
            // In `var(--columns, 3) * 1em`, the fallback is a factor and no length.
            Found::Own if part.inside.only().is_some_and(|only| matches!(only.kind, Kind::Number(_))) => None,
            _ => {
                let written = self.out.len();
                self.step(part, steps);
                self.out.truncate(written);
                None
            }
        }
    }

    fn write_sum(&mut self, px: f64, percent: f64, scale: Scale) {
        if same_px(percent, 0.0) {
            self.write_px(px, scale);
        } else if same_px(px, 0.0) {
            self.write_percent(percent);
        } else {
            self.call("calc", |walk| {
                walk.write_percent(percent);
                walk.out.push_str(if px < 0.0 { " - " } else { " + " });
                walk.write_px(px.abs(), scale);
            });
        }
    }

    /// A part of a prop that is held to no scale, and takes no colour.
    pub fn measure(&mut self, part: Part<'_>, rule: Rule, is_argument: bool) {
        let is_keyword = matches!(rule, Rule::Keyword(_));
        match part.kind {
            _ if let Rule::Unitless(unitless) = rule
                && self.unitless(part, unitless, is_argument) => {}
            Kind::Number(_) | Kind::Percent(_) | Kind::Delim('/') => self.copy(part),
            Kind::Dimension(_, unit) if is_among(unit, words::UNITS) => self.copy(part),
            Kind::Delim(',' | '+' | '-' | '*') if is_argument => self.copy(part),
            Kind::Word(word) if is_among(word, words::SIZES) => self.copy(part),
            Kind::Function(name) if is_among(name, words::ENV) => {
                self.env(part, |walk, part| walk.measure(part, rule, true));
            }
            Kind::Function(name) if is_among(name, words::MATH_FUNCTIONS) => {
                self.call(name, |walk| walk.each(part.inside, |walk, part| walk.measure(part, rule, true)));
            }
            _ => {
                match (self.look_up(part), part.kind) {
                    (Found::Token(token), Kind::Word(_)) if is_keyword && token.kind != TokenKind::Color => {
                        self.copy(part);
                    }
                    (Found::Token(token), _) if !is_measure_of(token, rule) => {
                        self.fault(part, ValueProblem::WrongKind(token));
                    }
                    (Found::Token(token), _) => self.write_measure(token),
                    (Found::Own, _) => {}
                    (Found::Nothing, Kind::Word(word)) if self.is_free_word(word, rule, is_argument) => {
                        self.copy(part);
                    }
                    _ => self.stray(part),
                }
                self.fallback(part, |walk, part| walk.measure(part, rule, true));
            }
        }
    }

    /// Deals with a part that means something else, or nothing, on a prop that takes no length. Tells whether it did.
    fn unitless(&mut self, part: Part<'_>, unitless: Unitless, is_argument: bool) -> bool {
        match *part.kind {
            Kind::Dimension(number, unit)
                if unitless == Unitless::Angle && degrees(number, unit).is_some() =>
            {
                self.copy(part)
            }
            Kind::Percent(_) if unitless == Unitless::Fraction => self.copy(part),
            Kind::Dimension(..) | Kind::Percent(_) => self.syntax(part.span(), "it cannot have that unit"),
            Kind::Function(_) if part.is_function(words::ENV) => {
                self.syntax(part.span(), "it cannot be a length")
            }
            Kind::Word(ref word) if is_among(word, unitless.words()) && !is_argument => self.copy(part),
            Kind::Word(ref word)
                if unitless == Unitless::FontWeight
                    && let Some(weight) = named_weight(word).map(f64::from)
                    && !matches!(self.look_up(part), Found::Token(token) if is_measure_of(token, Rule::Unitless(unitless))) =>
            {
                write_number(weight, &mut self.out);
                self.note(|| PieceKind::Number(weight));
            }
            Kind::Word(ref word)
                if is_among(word, words::SIZES) && !matches!(self.mode, CheckMode::Sheet(_)) =>
            {
                self.syntax(part.span(), "CSS does not allow that keyword there");
            }
            _ => return false,
        }
        true
    }

    /// Whether a word that names no token is left for the host to judge. On a length it is a misspelt token.
    fn is_free_word(&self, word: &str, rule: Rule, is_argument: bool) -> bool {
        let is_keyword = word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-')
            && !word.starts_with("--")
            && !super::literal::is_named_color(word)
            && !is_among(word, words::SYSTEM_COLORS);
        is_keyword
            && (matches!(rule, Rule::Keyword(_))
                || word.starts_with('-')
                || matches!(self.mode, CheckMode::Sheet(_))
                || is_argument && is_among(word, words::ARGUMENTS))
    }
}

/// Whether a token is of a kind that a prop without a scale or colours takes.
pub(super) fn is_measure_of(token: &Token, rule: Rule) -> bool {
    match token.kind {
        TokenKind::Other => true,
        // A number that is a step of a scale counts px.
        TokenKind::Number if matches!(rule, Rule::Unitless(_)) => Scale::of(token).is_none(),
        TokenKind::Number => !matches!(rule, Rule::Keyword(_)),
        TokenKind::Dimension => rule == Rule::Measure,
        TokenKind::FontWeight => rule == Rule::Unitless(Unitless::FontWeight),
        _ => false,
    }
}
