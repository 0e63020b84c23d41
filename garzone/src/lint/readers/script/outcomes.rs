//! What an expression may come to, as far as that shows without running it.

use std::borrow::Cow;

use foldhash::HashMap;
use oxc_ast::ast::{Expression, LogicalOperator, ObjectExpression, ObjectPropertyKind};
use oxc_span::{GetSpan, Span};
use smallvec::{SmallVec, smallvec};

use super::index::{Binding, Index};

/// The most expressions that are looked at behind the names in one expression. It also ends cycles.
const MOST_STEPS: usize = 256;
/// The functions that give what their first argument is, or returns.
const WRAPPERS: &[&str] = &["useMemo", "useCallback", "computed", "createMemo", "$derived", "freeze"];

#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    pub expression: &'a Expression<'a>,
    /// The name or the call that led to it, if it is written elsewhere.
    pub through: Option<Span>,
}

/// Whether a call of one of the file's own functions gives all that the function returns.
#[derive(Clone, Copy, PartialEq)]
pub enum Calls {
    Followed,
    Computed,
}

pub struct Values<'a> {
    pub index: Index<'a>,
    /// The members of the objects that have been looked into, by the object's offset.
    members: HashMap<u32, HashMap<Cow<'a, str>, &'a Expression<'a>>>,
}

impl<'a> Values<'a> {
    pub fn new(index: Index<'a>) -> Self {
        Self { index, members: HashMap::default() }
    }

    /// Each branch of a choice, each result of a function, and the value of a constant, in order.
    pub fn outcomes(&mut self, expression: &'a Expression<'a>, calls: Calls) -> SmallVec<[Outcome<'a>; 2]> {
        let (mut found, mut steps) = (SmallVec::new(), 0);
        let mut pending: SmallVec<[_; 4]> = smallvec![Outcome { expression, through: None }];
        while let Some(Outcome { expression, through }) = pending.pop() {
            let expression = expression.get_inner_expression();
            let here: SmallVec<[_; 2]> = match expression {
                Expression::ConditionalExpression(choice) => smallvec![&choice.consequent, &choice.alternate],
                Expression::LogicalExpression(both) if both.operator == LogicalOperator::And => {
                    smallvec![&both.right]
                }
                Expression::LogicalExpression(either) => smallvec![&either.left, &either.right],
                Expression::ArrowFunctionExpression(_) | Expression::FunctionExpression(_) => {
                    let most = if through.is_some() { MOST_STEPS } else { usize::MAX };
                    self.index.returns(expression.span().start).iter().take(most).copied().collect()
                }
                Expression::CallExpression(call) if WRAPPERS.contains(&last_name(&call.callee)) => {
                    call.arguments.first().and_then(|first| first.as_expression()).into_iter().collect()
                }
                _ => SmallVec::new(),
            };
            let (next, next_through) = match here.is_empty() {
                true => (self.behind_name(expression, calls), through.or(Some(expression.span()))),
                false => (here, through),
            };
            steps += if next_through.is_some() { next.len() } else { 0 };
            if next.is_empty() || next_through.is_some() && steps > MOST_STEPS {
                found.push(Outcome { expression, through });
            } else {
                pending.extend(
                    next.into_iter().rev().map(|expression| Outcome { expression, through: next_through }),
                );
            }
        }
        found
    }

    fn behind_name(
        &mut self,
        expression: &'a Expression<'a>,
        calls: Calls,
    ) -> SmallVec<[&'a Expression<'a>; 2]> {
        let Expression::CallExpression(call) = expression else {
            return self.constant(expression, 0).into_iter().collect();
        };
        let function = match self.binding(&call.callee).filter(|_| calls == Calls::Followed) {
            Some(Binding::Function(start)) => start,
            Some(Binding::Constant(value)) if value.is_function() => value.span().start,
            _ => return SmallVec::new(),
        };
        self.index.returns(function).iter().take(MOST_STEPS).copied().collect()
    }

    /// What the expression means, if it is a name.
    pub fn binding(&self, expression: &Expression<'a>) -> Option<Binding<'a>> {
        let Expression::Identifier(name) = expression.get_inner_expression() else { return None };
        self.index.binding(name.name.as_str(), name.span.start)
    }

    /// The value of `RED`, `colors.red` or `colors["red"]`.
    fn constant(&mut self, expression: &'a Expression<'a>, depth: usize) -> Option<&'a Expression<'a>> {
        const LONGEST_PATH: usize = 8;
        if let Some(Binding::Constant(value)) = self.binding(expression) {
            return Some(value);
        }
        let member = expression.as_member_expression().filter(|_| depth < LONGEST_PATH)?;
        let key = member.static_property_name()?;
        match self.constant(member.object().get_inner_expression(), depth + 1)?.get_inner_expression() {
            Expression::ObjectExpression(object) => {
                self.members.entry(object.span.start).or_insert_with(|| members(object)).get(key).copied()
            }
            _ => None,
        }
    }
}

/// Those that no later spread may replace.
fn members<'a>(object: &'a ObjectExpression<'a>) -> HashMap<Cow<'a, str>, &'a Expression<'a>> {
    let mut members = HashMap::default();
    for member in &object.properties {
        match member {
            ObjectPropertyKind::ObjectProperty(one) => {
                members.extend(one.key.static_name().zip(Some(&one.value)))
            }
            ObjectPropertyKind::SpreadProperty(_) => members.clear(),
        }
    }
    members
}

/// The `b` of `b` and of `a.b`. It is empty for any other expression.
pub fn last_name<'a>(expression: &Expression<'a>) -> &'a str {
    match expression.get_inner_expression() {
        Expression::Identifier(name) => name.name.as_str(),
        Expression::StaticMemberExpression(member) => member.property.name.as_str(),
        _ => "",
    }
}
