//! A value of Sass or Less as CSS.

use std::ops::Range;

use raffia::Spanned;
use raffia::ast::{
    ComponentValue as Node, Function, FunctionName, InterpolableIdent, InterpolableStr,
    LessOperationOperatorKind, SassBinaryOperatorKind, SassInterpolatedIdentElement, SassModuleMemberName,
    UrlValue,
};

use super::super::holes::{self, Hole};
use super::super::reading::Declaration;
use super::variables::Variables;
use crate::css::functions::{BLENDS, GRADIENTS, MATH, is_color_function};
use crate::css::indented::Converted;
use crate::css::value::is_among;
use crate::tree::Text;

/// The other functions that reach the browser, or Tailwind, and that the guard looks into.
const PASSED_ON: &[&str] = &["var", "env", "drop-shadow", "theme", "--spacing", "--alpha", "--theme"];

/// Where the parser's offsets are in the file.
#[derive(Clone, Copy)]
pub struct Places<'a> {
    pub start: usize,
    /// What the parser was given, if the sheet is indented.
    pub converted: Option<&'a Converted>,
}

impl Places<'_> {
    pub fn offset(self, at: usize) -> usize {
        self.start + self.converted.map_or(at, |converted| converted.original(at))
    }

    pub fn of(self, span: &raffia::Span) -> Range<usize> {
        self.offset(span.start)..self.offset(span.end)
    }
}

pub struct Values<'w, 't> {
    pub text: &'t str,
    pub places: Places<'w>,
    pub variables: &'w Variables<'t>,
    /// The bytes of each `// comment`, in order.
    pub comments: &'w [Range<usize>],
}

impl Values<'_, '_> {
    pub fn declaration(&self, at: usize, name: &str, nodes: &[Node<'_>], span: Range<usize>) -> Declaration {
        let mut holes = Vec::new();
        nodes.iter().for_each(|node| self.gather(node, &mut holes));
        let comments = &self.comments[self.comments.partition_point(|one| one.start < span.start)..];
        let comments = &comments[..comments.partition_point(|one| one.end <= span.end)];
        if holes.is_empty() && comments.is_empty() {
            return Declaration::new(at, name, &self.text[span.clone()], span);
        }
        let mut masked = holes::masked_value(self.text, span.clone(), &holes);
        for comment in comments.iter().filter(|comment| holes::within(&holes, comment).is_empty()) {
            masked.replace_range(
                comment.start - span.start..comment.end - span.start,
                &" ".repeat(comment.len()),
            );
        }
        let mut parts = holes::replacements(&masked, span.start, &holes);
        parts.extend(comments.iter().map(|comment| (comment.clone(), " ".into())));
        parts.sort_by_key(|(part, _)| part.start);
        // A comment may lie within a computed part.
        parts.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
        Declaration::with_parts(at, name, self.text, span, parts)
    }

    /// Adds a hole for each part of `node` that is not CSS.
    fn gather(&self, node: &Node<'_>, holes: &mut Vec<Hole>) {
        let mut each = |nodes: &[Node<'_>]| nodes.iter().for_each(|node| self.gather(node, holes));
        match node {
            _ if is_literal(node) => {}
            Node::SassList(list) => each(&list.elements),
            Node::LessList(list) => each(&list.elements),
            Node::Calc(sum) => {
                self.gather(&sum.left, holes);
                self.gather(&sum.right, holes);
            }
            Node::Function(call) if self.is_css(call) => each(&call.args),
            _ => {
                let span = self.places.of(node.span());
                holes.push(Hole { span, css: self.known(node) });
            }
        }
    }

    fn is_css(&self, call: &Function<'_>) -> bool {
        let FunctionName::Ident(InterpolableIdent::Literal(name)) = &call.name else { return false };
        let name = name.name.strip_prefix("-webkit-").unwrap_or(&name.name);
        if is_color_function(name) {
            return faded(call).is_none_or(|color| self.known(color).is_none());
        }
        [GRADIENTS, BLENDS, MATH, PASSED_ON].iter().any(|names| is_among(name, names))
    }

    /// The CSS that an expression stands for, if it is a token or a local colour.
    fn known(&self, node: &Node<'_>) -> Option<Text> {
        match node {
            Node::InterpolableIdent(InterpolableIdent::SassInterpolated(ident)) => {
                let is_empty = |one: &&SassInterpolatedIdentElement<'_>| matches!(one, SassInterpolatedIdentElement::Static(text) if text.raw.is_empty());
                let mut elements = ident.elements.iter().filter(|one| !is_empty(one));
                match (elements.next()?, elements.next()) {
                    (SassInterpolatedIdentElement::Expression(inner), None) => self.known(inner),
                    _ => None,
                }
            }
            Node::Function(call) => match faded(call) {
                Some(_) if matches!(call.args.last(), Some(Node::Number(alpha)) if alpha.value == 0.0) => {
                    Some("transparent".into())
                }
                Some(color) => self.known(color),
                None => self.entry_of_map(call),
            },
            _ => variable(node).and_then(|(namespace, name)| self.variables.css(namespace, &name)),
        }
    }

    /// The token that `map.get($colors, "brand")` is.
    fn entry_of_map(&self, call: &Function<'_>) -> Option<Text> {
        let written = |span: &raffia::Span| &self.text[self.places.of(span)];
        if !matches!(written(call.name.span()), "map.get" | "map-get") {
            return None;
        }
        let mut arguments = call.args.iter().filter(|node| !matches!(node, Node::Delimiter(_)));
        let (namespace, map) = variable(arguments.next()?)?;
        let keys = arguments.map(|key| written(key.span()).trim_matches(['"', '\'']));
        let keys =
            keys.map(|key| if key.parse::<f64>().is_ok() { key.to_owned() } else { format!("\"{key}\"") });
        self.variables.css(namespace, &format!("map.get({map}, {})", keys.collect::<Vec<_>>().join(", ")))
    }
}

/// The namespace and the name of a variable.
fn variable<'n>(node: &'n Node<'_>) -> Option<(&'n str, String)> {
    match node {
        Node::SassVariable(one) => Some(("", format!("${}", one.name.name))),
        Node::LessVariable(one) => Some(("", format!("@{}", one.name.name))),
        Node::SassQualifiedName(name) if let SassModuleMemberName::Variable(one) = &name.member => {
            Some((&name.module.name, format!("${}", one.name.name)))
        }
        _ => None,
    }
}

/// The colour of `rgba($color, 0.5)`.
fn faded<'n, 's>(call: &'n Function<'s>) -> Option<&'n Node<'s>> {
    match (&call.name, &call.args[..]) {
        (FunctionName::Ident(InterpolableIdent::Literal(name)), [color, Node::Delimiter(_), _]) => {
            is_among(&name.name, &["rgb", "rgba"]).then_some(color)
        }
        _ => None,
    }
}

fn is_literal(node: &Node<'_>) -> bool {
    // The `/` of `font: 12px/1.5` and of `rgb(0 0 0 / 50%)` divides nothing.
    let is_plain = |node: &Node<'_>| {
        matches!(node, Node::Dimension(_) | Node::Number(_) | Node::Percentage(_))
            || matches!(node, Node::InterpolableIdent(InterpolableIdent::Literal(_)))
    };
    match node {
        Node::InterpolableIdent(InterpolableIdent::Literal(word)) => word.name != "null",
        Node::InterpolableStr(text) => matches!(text, InterpolableStr::Literal(_)),
        Node::Url(url) => {
            matches!(url.value, Some(UrlValue::Raw(_) | UrlValue::Str(InterpolableStr::Literal(_))))
        }
        Node::SassBinaryExpression(one) => {
            one.op.kind == SassBinaryOperatorKind::Division && is_plain(&one.left) && is_plain(&one.right)
        }
        Node::LessBinaryOperation(one) => {
            one.op.kind == LessOperationOperatorKind::Division && is_plain(&one.left) && is_plain(&one.right)
        }
        _ => is_plain(node) || matches!(node, Node::Delimiter(_) | Node::HexColor(_) | Node::Ratio(_)),
    }
}
