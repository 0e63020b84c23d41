//! Reads styles: objects of properties, and CSS in strings and templates.

use std::cell::LazyCell;
use std::ops::Range;
use std::rc::Rc;

use compact_str::format_compact;
use oxc_ast::ast::{
    Argument, Expression, ObjectExpression, ObjectProperty, ObjectPropertyKind, UnaryOperator,
};
use oxc_span::{GetSpan, Span};

use super::keys::{css_name, is_common_property, is_condition, is_unitless};
use super::outcomes::{Calls, Outcome};
use super::source::{Literal, Source};
use super::spelling::{Form, InScript};
use crate::css::value::{Kind, Value};
use crate::lint::readers::css;
use crate::lint::readers::holes::{self, Hole};
use crate::lint::readers::local::raw_color_in;
use crate::lint::readers::reading::{COMPUTED, Declaration, ON_THEME, has_firm_roles};
use crate::lint::readers::spelling::{Spelling, css_reference};
use crate::tokens::Language;
use crate::tree::Text;

/// How the library that takes a style reads it.
#[derive(Clone, Copy)]
pub struct Usage {
    /// Whether a bare number is px. In `sx` it is a step of the theme, and in Vue no length at all.
    pub counts_px: bool,
    /// Whether a word may name something of a theme, as `text.secondary` and `$gray` do.
    pub has_theme_keys: bool,
    /// Whether an interpolated function is given the theme.
    pub passes_theme: bool,
    /// Whether its values are known to reach a browser as CSS, and nothing else.
    pub is_certain: bool,
}

impl Usage {
    pub const PLAIN: Self =
        Self { counts_px: true, has_theme_keys: false, passes_theme: false, is_certain: true };
    pub const WITHOUT_PX: Self = Self { counts_px: false, ..Self::PLAIN };
    /// Set on an object's `style`, which may be a canvas library's or another document's, and may be read back.
    pub const ASSIGNED: Self = Self { is_certain: false, ..Self::WITHOUT_PX };
    pub const THEMED: Self = Self { has_theme_keys: true, ..Self::PLAIN };
    pub const SX: Self = Self { counts_px: false, ..Self::THEMED };
    /// Only its name or its type says that it is a style.
    pub const GUESSED: Self = Self { is_certain: false, ..Self::THEMED };
}

impl<'a> Source<'_, '_, 'a> {
    /// Reads an object, a list of them, or a string of CSS.
    pub fn style(&mut self, expression: &'a Expression<'a>, usage: Usage) {
        for Outcome { expression, through } in self.values.outcomes(expression, Calls::Followed) {
            let usage = Usage { is_certain: usage.is_certain && through.is_none(), ..usage };
            match expression {
                Expression::ObjectExpression(object) => self.object(object, usage),
                Expression::ArrayExpression(list) => self.once(list.span, |source| {
                    let items = list.elements.iter().filter_map(|item| item.as_expression());
                    items.for_each(|item| source.style(item, usage));
                }),
                _ => {
                    let literal = Literal::of(expression).filter(|_| !self.is_read(expression));
                    if let Some(literal) = literal.filter(|literal| starts_as_css(self.text(literal.span))) {
                        // Without a tag, an interpolated function is not called.
                        self.block(literal, Usage { passes_theme: false, ..usage });
                    }
                }
            }
        }
    }

    /// Reads a literal that holds declarations and rules.
    pub fn block(&mut self, literal: Literal<'a>, usage: Usage) {
        self.once(literal.span, |source| {
            let holes = source.holes(literal);
            let form = if usage.passes_theme { Form::Styled } else { Form::Text };
            let (inside, spelling) = (source.inside(literal), source.spelling(None, form, usage));
            if let Err(error) = css::read_template(source.reading, inside, &holes, Some(&spelling)) {
                source.error.get_or_insert(error);
            }
            for (_, expression) in source.interpolations(literal) {
                source.style(expression, usage);
            }
        });
    }

    fn object(&mut self, object: &'a ObjectExpression<'a>, usage: Usage) {
        self.once(object.span, |source| {
            for member in &object.properties {
                match member {
                    ObjectPropertyKind::ObjectProperty(member) => source.member(member, usage),
                    ObjectPropertyKind::SpreadProperty(spread) => source.style(&spread.argument, usage),
                }
            }
        });
    }

    fn member(&mut self, member: &'a ObjectProperty<'a>, usage: Usage) {
        let name = member.key.static_name();
        let key = name.as_deref().unwrap_or(self.text(member.key.span()));
        // These choose among variants, whose names may be those of properties.
        if matches!(key, "defaultVariants" | "compoundVariants" | "props") {
            return;
        }
        let outcomes = self.values.outcomes(&member.value, Calls::Computed);
        let property = name.as_deref().and_then(|key| css_name(key, self.reading.catalog));
        let is_rule = |outcome: &Outcome<'_>| matches!(outcome.expression, Expression::ObjectExpression(object) if !has_conditions(object));
        if property.is_some() && !outcomes.iter().any(is_rule) {
            return self.declare(key, self.place(member.key.span()).start, &member.value, usage);
        }
        let has_rules = |outcome: &Outcome<'_>| {
            matches!(outcome.expression, Expression::ObjectExpression(_) | Expression::ArrayExpression(_))
        };
        if !outcomes.iter().any(has_rules) {
            return;
        }
        if name.is_some() && key.contains(['&', ':', '@', '.', '[', ' ']) {
            self.reading.enter(key);
        } else {
            self.reading.enter_named(key);
        }
        self.style(&member.value, usage);
        self.reading.leave();
    }

    /// Declares each value that the expression may give to the property `key`, which is written at `at`.
    pub fn declare(&mut self, key: &str, at: usize, expression: &'a Expression<'a>, usage: Usage) {
        let Some(name) = css_name(key, self.reading.catalog) else { return };
        let outcomes = self.values.outcomes(expression, Calls::Computed);
        for &Outcome { expression, through } in &outcomes {
            let span = self.place(through.unwrap_or(expression.span()));
            let at = if outcomes.len() == 1 { at } else { span.start };
            let with_value = |css: &str| Declaration::new(at, name.clone(), css, span.clone());
            let (declaration, form) = match (expression, through) {
                (Expression::NullLiteral(_) | Expression::BooleanLiteral(_), _) => continue,
                (Expression::Identifier(name), _) if name.name == "undefined" => continue,
                // One value for each breakpoint or state.
                (Expression::ObjectExpression(_) | Expression::ArrayExpression(_), None) => {
                    self.once(expression.span(), |source| {
                        for value in values_of(expression) {
                            source.declare(key, source.place(value.span()).start, value, usage);
                        }
                    });
                    continue;
                }
                (_, None) if let Some(literal) = Literal::of(expression) => {
                    let holes = self.holes(literal);
                    let declaration = self.literal_value(at, &name, literal, &holes);
                    let is_css = !usage.has_theme_keys || !is_theme_key(&declaration.value);
                    (if is_css { declaration } else { with_value(ON_THEME) }, Form::Text)
                }
                (_, None) if let Some(number) = number(expression) => {
                    (with_value(&as_css(&name, number, usage)), Form::Number(self.quote))
                }
                _ => {
                    let outcome = Outcome { expression, through };
                    let css = self.token(outcome).or_else(|| self.raw_color(outcome));
                    let parts = [(span.clone(), css.unwrap_or(COMPUTED.into()))];
                    (Declaration::with_parts(at, name.clone(), self.reading.text, span, parts), Form::Text)
                }
            };
            let spelling = self.spelling(Some(key), form, usage);
            self.reading.declare(declaration.spelled(spelling));
        }
    }

    /// Declares a literal that is given to a component as a prop, if it is plainly a raw colour.
    pub fn declare_color(&mut self, key: &str, at: usize, literal: Literal<'a>) {
        let name = css_name(key, self.reading.catalog).filter(|_| self.interpolations(literal).is_empty());
        let declaration = name.map(|name| self.literal_value(at, &name, literal, &[]));
        if let Some(declaration) = declaration.filter(|one| has_plain_color(&one.value)) {
            let spelling = self.spelling(Some(key), Form::Text, Usage::GUESSED);
            self.reading.declare(declaration.spelled(spelling));
        }
    }

    /// Reads the members of an object that nothing marks as a style, if they are plainly CSS: `{ color: "#f00" }`.
    pub fn guess_members(&mut self, object: &'a ObjectExpression<'a>, owner: &str, is_data: bool) {
        if self.is_read(&object.span) {
            return;
        }
        let members = || {
            let members = object.properties.iter().filter_map(|member| member.as_property());
            members.filter_map(|member| Some((member.key.static_name()?, member)))
        };
        let text_of = |member: &'a ObjectProperty<'a>| match &member.value {
            Expression::StringLiteral(string) => string.value.as_str(),
            _ => "",
        };
        // The colour of a record is its data, and an object with other names for colours is a palette.
        let is_data = LazyCell::new(|| {
            is_data
                || members().any(|(key, member)| {
                    matches!(&*key, "id" | "name" | "label" | "title" | "value")
                        || !is_common_property(&key) && has_plain_color(text_of(member))
                })
        });
        for (key, member) in members().filter(|(key, _)| is_common_property(key)) {
            if text_of(member).contains("var(--") || has_plain_color(text_of(member)) && !*is_data {
                let at = self.place(member.key.span()).start;
                self.named(owner, |source| source.declare(&key, at, &member.value, Usage::GUESSED));
            }
        }
    }

    fn literal_value(&self, at: usize, name: &str, literal: Literal<'a>, holes: &[Hole]) -> Declaration {
        let (text, inside) = (self.reading.text, self.inside(literal));
        let value = text[inside.clone()].trim_end().trim_end_matches(';');
        let value = value.strip_suffix("!important").unwrap_or(value).trim_end();
        let span = inside.start + value.len() - value.trim_start().len()..inside.start + value.len();
        // With an escape, the bytes are not the CSS.
        if span.is_empty() || value.contains('\\') {
            return Declaration::new(at, name, COMPUTED, span);
        }
        let mut masked = text[span.clone()].as_bytes().to_vec();
        for Hole { span: hole, .. } in holes {
            masked[hole.start - span.start..hole.end - span.start].fill(b'_');
        }
        let parts = match holes {
            [] => Vec::new(),
            _ => holes::replacements(&String::from_utf8_lossy(&masked), span.start, holes),
        };
        Declaration::with_parts(at, name, text, span, parts)
    }

    /// A literal's interpolations, each with a raw colour that it may give, or else a token.
    fn holes(&mut self, literal: Literal<'a>) -> Vec<Hole> {
        let interpolations = self.interpolations(literal);
        let hole = |(span, expression): (Range<usize>, _)| {
            let outcomes = self.values.outcomes(expression, Calls::Computed);
            let raw = outcomes.iter().find_map(|outcome| self.raw_color(*outcome));
            Hole { span, css: raw.or_else(|| outcomes.iter().find_map(|outcome| self.token(*outcome))) }
        };
        interpolations.into_iter().map(hole).collect()
    }

    /// The reference to the token that a script names: `props.theme.text`, `colors.ink`, or `themeGet("text")`.
    fn token(&self, Outcome { expression, through }: Outcome<'a>) -> Option<Text> {
        const LONGEST: u32 = 200;
        let catalog = self.reading.catalog;
        let named = |span: Span| {
            let path = Some(self.text(span)).filter(|_| span.size() <= LONGEST)?;
            catalog.named(path.find(".theme.").map_or(path, |dot| &path[dot + 1..]))
        };
        let token = match expression {
            Expression::CallExpression(call) if let [Argument::StringLiteral(key)] = &call.arguments[..] => {
                catalog.named(&format!("theme.{}", key.value))
            }
            _ => through.and_then(named).or_else(|| named(expression.span())),
        };
        let token = token.filter(|token| token.language == Some(Language::Script))?;
        Some(if has_firm_roles(token, catalog) { css_reference(token) } else { ON_THEME.into() })
    }

    /// The CSS of a literal that is a value with a raw colour in it.
    fn raw_color(&self, outcome: Outcome<'a>) -> Option<Text> {
        /// A longer text is no value, and would be read again at each use.
        const LONGEST: u32 = 1_000;
        let literal = Literal::of(outcome.expression).filter(|literal| literal.span.size() <= LONGEST)?;
        if self.token(outcome).is_some() {
            return None;
        }
        let holes: Vec<_> =
            self.interpolations(literal).into_iter().map(|(span, _)| Hole { span, css: None }).collect();
        let value = self.literal_value(0, "", literal, &holes).value;
        (!starts_as_css(&value) && raw_color_in(&value).is_some()).then_some(value)
    }

    fn spelling(&self, key: Option<&str>, form: Form, usage: Usage) -> Rc<dyn Spelling> {
        let (has_variables, is_certain) = (self.has_variables, usage.is_certain);
        Rc::new(InScript { key: key.map(Text::from), form, has_variables, is_certain })
    }
}

/// Whether a value has a hex colour or a colour function. A word such as `red` is more often the name of a variant.
fn has_plain_color(value: &str) -> bool {
    value.contains(['#', '(']) && raw_color_in(value).is_some()
}

/// Whether a text has a declaration or a rule, and is not just a value.
fn starts_as_css(text: &str) -> bool {
    const LONGEST: usize = 2_000;
    let before_url = text[..text.floor_char_boundary(LONGEST)].split("url(").next().unwrap_or_default();
    before_url.split("${").next().is_some_and(|first| first.contains(':'))
        || before_url.contains(':') && before_url.contains(';')
}

/// Whether the object has a property's values by breakpoint or state, as `{ xs: 1, md: 2 }` does.
fn has_conditions(object: &ObjectExpression<'_>) -> bool {
    object.properties.iter().all(|member| match member {
        ObjectPropertyKind::ObjectProperty(one) => {
            one.key.static_name().is_some_and(|key| is_condition(&key))
                && !matches!(one.value, Expression::ObjectExpression(_))
        }
        ObjectPropertyKind::SpreadProperty(_) => false,
    })
}

fn values_of<'a>(expression: &'a Expression<'a>) -> Vec<&'a Expression<'a>> {
    match expression {
        Expression::ArrayExpression(list) => {
            list.elements.iter().filter_map(|item| item.as_expression()).collect()
        }
        Expression::ObjectExpression(object) => {
            object.properties.iter().filter_map(|member| Some(&member.as_property()?.value)).collect()
        }
        _ => Vec::new(),
    }
}

fn number(expression: &Expression<'_>) -> Option<f64> {
    match expression {
        Expression::NumericLiteral(number) => Some(number.value),
        Expression::UnaryExpression(negated) if negated.operator == UnaryOperator::UnaryNegation => {
            let Expression::NumericLiteral(number) = &negated.argument else { return None };
            Some(-number.value)
        }
        _ => None,
    }
}

fn as_css(name: &str, number: f64, usage: Usage) -> Text {
    if number == 0.0 || is_unitless(name) {
        format_compact!("{number}")
    } else if name.ends_with("color") {
        COMPUTED.into()
    } else if usage.counts_px || usage.has_theme_keys && name == "font-size" {
        format_compact!("{number}px")
    } else {
        ON_THEME.into()
    }
}

/// Whether a value is for the library to look up: it has no colour, length or variable of its own.
fn is_theme_key(value: &str) -> bool {
    let parsed = Value::parse(value);
    let is_css = |kind: &Kind<'_>| matches!(kind, Kind::Dimension(..) | Kind::Var(_) | Kind::Function(_));
    value.contains(['$', '{'])
        || is_condition(value)
        || raw_color_in(value).is_none() && !parsed.parts().any(|part| is_css(part.kind))
}
