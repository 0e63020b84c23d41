//! Puts each reference's value in its place, without recursion, so that no chain is too long.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;

use super::variable::{LEAST_LINE_PX, Numbers, Rank, Value};
use super::{TokenKind, Variable};
use crate::css::calc::{Quantity, fold_parts};
use crate::css::value::Value as Parsed;

/// The longest value that references may add up to.
const MAX_VALUE_BYTES: usize = 16 << 10;
/// The most text that the references of one catalog may add up to.
const MAX_TOTAL_BYTES: usize = 64 << 20;
/// The most brackets inside one another.
const MAX_DEPTH: usize = 32;

/// A value without references.
pub(super) struct Resolved {
    pub(super) text: String,
    /// The variable that the value is wholly a reference to.
    pub(super) target: Option<usize>,
    /// Whether some of the text is code that was not run.
    pub(super) is_computed: bool,
}

/// The variables' values or faults, and an order in which each comes after those that it refers to.
pub(super) struct Resolution {
    pub(super) values: Vec<Result<Resolved, String>>,
    pub(super) order: Vec<usize>,
}

/// A span of a value's text, and the variable whose value takes its place; none if it is dropped.
type Splice = (Range<usize>, Option<usize>);

struct Names<'a>(HashMap<&'a str, usize>);

impl<'a> Names<'a> {
    fn new(variables: &'a [Variable]) -> Self {
        let ids = variables.iter().zip(0..).filter(|(variable, _)| variable.language.is_none());
        let ids = ids.filter_map(|(variable, at)| Some((variable.id.as_deref()?, at)));
        Self(
            ids.chain(variables.iter().zip(0..).map(|(variable, at)| (variable.name.as_str(), at))).collect(),
        )
    }

    /// A path may end in `.$root`, or in Style Dictionary's `.value`.
    fn path(&self, path: &str) -> Option<usize> {
        let shorter = || [".$root", ".value", ".$value"].iter().find_map(|end| path.strip_suffix(end));
        self.0.get(path).or_else(|| self.0.get(shorter()?)).copied()
    }

    fn property(&self, property: &str) -> Option<usize> {
        self.0.get(property).or_else(|| self.0.get(property.strip_prefix("--")?)).copied()
    }

    fn splices(&self, value: &Value, variables: &[Variable]) -> Result<Vec<Splice>, String> {
        let missing = |name: &str| format!("refers to `{name}`, which is not defined");
        let text = match value {
            Value::Broken(why) => return Err(why.clone()),
            Value::Alias(name) => {
                return Ok(vec![(0..name.len(), Some(self.path(name).ok_or_else(|| missing(name))?))]);
            }
            Value::Text(text) => text,
        };
        let bytes = text.as_bytes();
        if bytes.len() > MAX_DEPTH && deepest(bytes) > MAX_DEPTH {
            return Err(format!("nests more than {MAX_DEPTH} brackets"));
        }
        let mut splices = Vec::new();
        // The closing brackets of the `var()`s whose fallback is in use, innermost last.
        let mut closers: Vec<usize> = Vec::new();
        let mut at = 0;
        while at < bytes.len() {
            let start = at;
            at += 1;
            match bytes[start] {
                b'"' | b'\'' => at = end_of_string(bytes, start),
                b'{' => {
                    let length = text[at..].find('}').ok_or("has a `{` that is never closed")?;
                    let path = text[at..at + length].trim();
                    at += length + 1;
                    splices.push((start..at, Some(self.path(path).ok_or_else(|| missing(path))?)));
                }
                b')' if closers.pop_if(|closer| *closer == start).is_some() => {
                    splices.push((start..at, None))
                }
                b'v' | b'V' if bytes[at..].get(..3).is_some_and(|rest| rest.eq_ignore_ascii_case(b"ar(")) => {
                    let close = closing_bracket(bytes, at + 3).ok_or("has a `var(` that is never closed")?;
                    let inner = &text[at + 3..close];
                    let (property, fallback) =
                        inner.split_once(',').map_or((inner, None), |(a, b)| (a, Some(b)));
                    let target = self.property(&property.trim().replace('\\', ""));
                    // What only a component sets is unset on the page, so there the fallback shows.
                    let target = target.filter(|&at| fallback.is_none() || variables[at].rank != Rank::Local);
                    at = match (target, fallback) {
                        (Some(_), _) => close + 1,
                        (None, None) => return Err(missing(property.trim())),
                        (None, Some(fallback)) => {
                            closers.push(close);
                            close - fallback.trim_start().len()
                        }
                    };
                    splices.push((start..at, target));
                }
                _ => {}
            }
        }
        Ok(splices)
    }
}

fn deepest(bytes: &[u8]) -> usize {
    let depths = memchr::memchr2_iter(b'(', b')', bytes).scan(0_usize, |depth, at| {
        *depth = if bytes[at] == b'(' { *depth + 1 } else { depth.saturating_sub(1) };
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

/// `text` as one part of a larger value. Tokens Studio writes bare sums, and `{a} * 2` must double all of `1 + 2`.
fn as_operand(text: &str) -> Cow<'_, str> {
    let parsed = text.contains(['+', '-', '*', '/']).then(|| Parsed::parse(text));
    let terms = parsed.as_ref().map(Parsed::parts).filter(|parts| parts.only().is_none());
    match terms.and_then(|terms| fold_parts(terms, 1.0, &mut |_| None)) {
        Some(Quantity::Number(number)) => number.to_string().into(),
        Some(_) => format!("calc({text})").into(),
        None => text.into(),
    }
}

/// The unit that a design tool's bare number needs as a part of a colour or a font.
fn unit_within(whole: &Variable, part: &Variable, text: &str) -> &'static str {
    match (whole.kind, part.numbers, text.parse::<f64>()) {
        (Some(TokenKind::Color), Numbers::Opacity, Ok(number)) if number > 1.0 => "%",
        (Some(TokenKind::Other), Numbers::LineHeight, Ok(LEAST_LINE_PX..)) => "px",
        _ => "",
    }
}

/// Just past the string that opens at `start`. A lone quote, as in a font's name, is only itself.
fn end_of_string(bytes: &[u8], start: usize) -> usize {
    memchr::memchr(bytes[start], &bytes[start + 1..]).map_or(start + 1, |length| start + length + 2)
}

/// The `)` that closes the bracket which is open at `from`.
pub(super) fn closing_bracket(bytes: &[u8], from: usize) -> Option<usize> {
    let mut depth = 1_usize;
    (from..bytes.len()).find(|&at| {
        depth = depth + usize::from(bytes[at] == b'(') - usize::from(bytes[at] == b')');
        depth == 0
    })
}

enum State {
    Waiting,
    /// On the stack, at this depth.
    Open(usize),
    Done(Result<Resolved, String>),
}

/// A variable on the stack, with the number of its splices that are settled.
struct Frame {
    at: usize,
    splices: Vec<Splice>,
    settled: usize,
}

/// Resolves every variable. A fault fails those that depend on it, and no other.
pub(super) fn resolve(variables: &[Variable]) -> Resolution {
    let names = Names::new(variables);
    let mut states: Vec<_> = variables.iter().map(|_| State::Waiting).collect();
    let mut order = Vec::with_capacity(variables.len());
    let mut stack: Vec<Frame> = Vec::new();
    let mut budget = MAX_TOTAL_BYTES;
    for root in 0..variables.len() {
        let mut next = Some(root);
        loop {
            match next.map(|at| (at, &states[at])) {
                Some((at, State::Waiting)) => match names.splices(&variables[at].value, variables) {
                    Ok(splices) if !variables[at].computed => {
                        states[at] = State::Open(stack.len());
                        stack.push(Frame { at, splices, settled: 0 });
                    }
                    Err(why) if !variables[at].computed && !variables[at].is_in_code => {
                        states[at] = State::Done(Err(why));
                    }
                    _ => {
                        let text = variables[at].value.text().to_owned();
                        states[at] = State::Done(Ok(Resolved { text, target: None, is_computed: true }));
                        order.push(at);
                    }
                },
                Some((_, &State::Open(depth))) => {
                    let why = describe_cycle(&stack[depth..], variables);
                    stack.drain(depth..).for_each(|frame| states[frame.at] = State::Done(Err(why.clone())));
                }
                _ => {}
            }
            let Some(frame) = stack.last_mut() else { break };
            next = frame.splices.get(frame.settled).and_then(|splice| splice.1);
            frame.settled += 1;
            if let Some(frame) = stack.pop_if(|frame| frame.settled > frame.splices.len()) {
                states[frame.at] = State::Done(splice(&frame, variables, &states, &mut budget));
                order.push(frame.at);
            }
        }
    }
    let values = states.into_iter().map(|state| match state {
        State::Done(value) => value,
        State::Waiting | State::Open(_) => unreachable!("the stack is emptied for each variable"),
    });
    Resolution { values: values.collect(), order }
}

/// Each variable that refers to another, with that other.
pub(super) fn references(variables: &[Variable]) -> Vec<(usize, usize)> {
    let names = Names::new(variables);
    let splices = |variable: &Variable| names.splices(&variable.value, variables).unwrap_or_default();
    let pairs = variables.iter().zip(0..).flat_map(|(variable, user)| {
        splices(variable).into_iter().filter_map(move |(_, target)| Some((user, target?)))
    });
    pairs.collect()
}

pub(super) fn broken_target(target: &Variable) -> String {
    format!("refers to `{:.80}`, which is broken", target.name)
}

fn describe_cycle(members: &[Frame], variables: &[Variable]) -> String {
    let shown = members.iter().take(6).map(|frame| format!("{:.80} → ", variables[frame.at].name));
    let gap = if members.len() > 6 { "… → " } else { "" };
    format!(
        "is in a cycle of aliases: {}{gap}{:.80}",
        shown.collect::<String>(),
        variables[members[0].at].name
    )
}

fn splice(
    frame: &Frame,
    variables: &[Variable],
    states: &[State],
    budget: &mut usize,
) -> Result<Resolved, String> {
    let source = variables[frame.at].value.text();
    let (mut text, mut from, mut targets) = (String::new(), 0, 0);
    let (mut target, mut is_whole, mut is_computed) = (None, true, false);
    for (span, reference) in &frame.splices {
        let between = &source[from..span.start];
        is_whole &= between.trim().is_empty();
        text.push_str(between);
        from = span.end;
        let Some(at) = *reference else { continue };
        let State::Done(Ok(value)) = &states[at] else {
            return Err(broken_target(&variables[at]));
        };
        if text.len() + value.text.len() > MAX_VALUE_BYTES {
            return Err(format!("its references add up to more than {} KiB", MAX_VALUE_BYTES >> 10));
        }
        *budget = (budget.checked_sub(value.text.len())).ok_or_else(|| {
            format!("the catalog's references add up to more than {} MiB", MAX_TOTAL_BYTES >> 20)
        })?;
        let is_operand = span.len() < source.len() && source[span.start..].starts_with('{');
        text.push_str(&if is_operand { as_operand(&value.text) } else { Cow::from(&value.text) });
        if is_operand {
            text.push_str(unit_within(&variables[frame.at], &variables[at], &value.text));
        }
        is_computed |= value.is_computed;
        (target, targets) = (Some(at), targets + 1);
    }
    text.push_str(&source[from..]);
    is_whole &= targets == 1 && source[from..].trim().is_empty();
    if text.trim().len() < text.len() {
        text = text.trim().to_owned();
    }
    Ok(Resolved { text, target: target.filter(|_| is_whole), is_computed })
}
