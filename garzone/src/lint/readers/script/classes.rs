//! Finds the lists of classes in an expression.

use std::ops::Range;

use oxc_ast::ast::{
    ArrayExpressionElement, BinaryOperator, CallExpression, Expression, ObjectPropertyKind, PropertyKey,
};

use super::index::Binding;
use super::outcomes::{Calls, Outcome, last_name};
use super::source::{Literal, Source};
use crate::lint::readers::tailwind::{self, Company};

/// The functions that drop a class when a later one sets the same property.
const MERGERS: &[&str] = &["cn", "twMerge", "tv"];
/// The other functions and tags that take classes.
const JOINERS: &[&str] =
    &["clsx", "cx", "cva", "classNames", "classnames", "twJoin", "ctl", "tw", "cls", "cnb"];
/// The modules whose default export is one, under any name.
const MODULES: &[&str] = &["clsx", "clsx/lite", "classnames", "classcat"];

/// The classes of one element.
#[derive(Default)]
pub struct Classes {
    lists: Vec<Range<usize>>,
    /// Whether the element may have others, which are out of sight.
    is_open: bool,
    is_merged: bool,
}

impl Classes {
    /// For a component, which adds classes of its own.
    pub fn open() -> Self {
        Self { is_open: true, ..Self::default() }
    }
}

impl<'a> Source<'_, '_, 'a> {
    /// The name of the function for classes that this is, if it is one.
    pub fn class_function(&self, callee: &Expression<'a>) -> Option<&'a str> {
        let name = match self.values.binding(callee) {
            Some(Binding::Import(module, _)) if MODULES.contains(&module) => "clsx",
            Some(Binding::Import(_, name)) => name,
            _ => last_name(callee),
        };
        (MERGERS.contains(&name) || JOINERS.contains(&name)).then_some(name)
    }

    /// Reads the classes that `gather` adds.
    pub fn classes(&mut self, mut classes: Classes, gather: impl FnOnce(&mut Self, &mut Classes)) {
        if self.reading.tailwind.get().is_some() {
            gather(self, &mut classes);
            let company = match classes {
                Classes { is_merged: true, .. } => Company::Merged,
                Classes { is_open: true, .. } => Company::Unknown,
                _ => Company::Known,
            };
            tailwind::read_lists(self.reading, &classes.lists, company);
        }
    }

    pub fn gather(&mut self, expression: &'a Expression<'a>, classes: &mut Classes) {
        for Outcome { expression, through } in self.values.outcomes(expression, Calls::Computed) {
            // A constant may serve other elements too, so it is read where it is written.
            if through.is_some() {
                classes.is_open = true;
            } else if let Some(literal) = Literal::of(expression) {
                self.gather_literal(literal, classes);
            } else {
                self.gather_within(expression, classes);
            }
        }
    }

    pub fn gather_call(&mut self, call: &'a CallExpression<'a>, classes: &mut Classes) {
        match (self.class_function(&call.callee), call.callee.as_member_expression()) {
            (Some(name), _) => classes.is_merged |= MERGERS.contains(&name),
            // As in `[…].filter(Boolean).join(" ")`.
            (None, Some(method)) if matches!(last_name(&call.callee), "join" | "filter" | "trim") => {
                return self.once(call.span, |source| source.gather(method.object(), classes));
            }
            (None, _) => return classes.is_open = true,
        }
        self.once(call.span, |source| {
            for argument in &call.arguments {
                match argument.as_expression() {
                    Some(argument) => source.gather(argument, classes),
                    None => classes.is_open = true,
                }
            }
        });
    }

    fn gather_within(&mut self, expression: &'a Expression<'a>, classes: &mut Classes) {
        match expression {
            Expression::CallExpression(call) => self.gather_call(call, classes),
            Expression::ArrayExpression(list) => self.once(list.span, |source| {
                for item in &list.elements {
                    classes.is_open |= matches!(item, ArrayExpressionElement::SpreadElement(_));
                    item.as_expression().into_iter().for_each(|item| source.gather(item, classes));
                }
            }),
            // `clsx` has its classes in the keys, and `cva` in the values.
            Expression::ObjectExpression(object) => self.once(object.span, |source| {
                for member in &object.properties {
                    let ObjectPropertyKind::ObjectProperty(member) = member else {
                        classes.is_open = true;
                        continue;
                    };
                    if !matches!(member.key, PropertyKey::StaticIdentifier(_)) {
                        member.key.as_expression().into_iter().for_each(|key| source.gather(key, classes));
                    }
                    let was_open = classes.is_open;
                    source.gather(&member.value, classes);
                    classes.is_open = was_open;
                }
            }),
            Expression::BinaryExpression(sum) if sum.operator == BinaryOperator::Addition => {
                self.once(sum.span, |source| source.gather_sum(expression, classes));
            }
            Expression::NullLiteral(_) | Expression::BooleanLiteral(_) => {}
            _ => classes.is_open |= last_name(expression) != "undefined",
        }
    }

    /// In `"p-2 bg-" + color`, the word at a joint is computed.
    fn gather_sum(&mut self, sum: &'a Expression<'a>, classes: &mut Classes) {
        let (mut terms, mut rest) = (Vec::new(), sum);
        while let Expression::BinaryExpression(pair) = rest
            && pair.operator == BinaryOperator::Addition
        {
            terms.push(&pair.right);
            rest = &pair.left;
        }
        terms.push(rest);
        terms.reverse();
        let text = |term: Option<&&'a Expression<'a>>| match term {
            Some(Expression::StringLiteral(string)) => string.value.as_str(),
            Some(_) => "",
            None => " ",
        };
        for (at, term) in terms.iter().enumerate() {
            let Expression::StringLiteral(string) = term else {
                self.gather(term, classes);
                continue;
            };
            let joins_before =
                !text(at.checked_sub(1).map(|before| &terms[before])).ends_with(char::is_whitespace);
            let joins_after = !text(terms.get(at + 1)).starts_with(char::is_whitespace);
            self.once(string.span, |source| {
                let inside = source.inside(Literal::string(string.span));
                classes.lists.push(source.whole_words(inside, joins_before, joins_after));
            });
        }
    }

    pub fn gather_literal(&mut self, literal: Literal<'a>, classes: &mut Classes) {
        self.once(literal.span, |source| {
            classes.lists.extend(source.lists_of(literal));
            for (_, expression) in source.interpolations(literal) {
                source.gather(expression, classes);
            }
        });
    }

    /// Reads a literal that nothing marks as classes, if it looks like them. Tailwind finds classes in any text.
    pub fn guess_classes(&mut self, literal: Literal<'a>) {
        let lists = self.lists_of(literal);
        if tailwind::are_classes(self.reading, &lists) {
            self.once(literal.span, |source| tailwind::read_lists(source.reading, &lists, Company::Unknown));
        }
    }

    /// The runs of whole words between a literal's interpolations.
    fn lists_of(&self, literal: Literal<'a>) -> Vec<Range<usize>> {
        let inside = self.inside(literal);
        let (mut lists, mut start) = (Vec::new(), inside.start);
        for (hole, _) in self.interpolations(literal) {
            lists.push(self.whole_words(start..hole.start, start > inside.start, true));
            start = hole.end;
        }
        lists.push(self.whole_words(start..inside.end, start > inside.start, false));
        lists
    }

    /// `span` without the words that run on into what comes before or after it.
    fn whole_words(&self, span: Range<usize>, joins_before: bool, joins_after: bool) -> Range<usize> {
        let is_in_word = |letter: char| !letter.is_whitespace();
        let text = &self.reading.text[span.clone()];
        let rest = if joins_before { text.trim_start_matches(is_in_word) } else { text };
        let kept = if joins_after { rest.trim_end_matches(is_in_word) } else { rest };
        span.end - rest.len()..span.end - rest.len() + kept.len()
    }
}
