//! A script that is being read.

use std::ops::Range;

use foldhash::HashSet;
use oxc_ast::ast::{Expression, TemplateLiteral};
use oxc_span::{GetSpan, Span};

use super::outcomes::Values;
use crate::error::Error;
use crate::lint::readers::reading::Reading;

/// The most objects, lists and templates that are followed into each other, also through constants.
const MOST_NESTED: usize = 1_000;

pub struct Source<'r, 't, 'a> {
    pub reading: &'r mut Reading<'t>,
    pub values: Values<'a>,
    /// The quote that a fix may write.
    pub quote: char,
    /// Whether its styles are for a browser, and not for a native view, a mail or a PDF, which have no `var()`.
    pub has_variables: bool,
    /// Why the first template that could not be read could not.
    pub error: Option<Error>,
    /// Where the script starts in its file.
    offset: usize,
    read: HashSet<Span>,
    depth: usize,
}

/// A string or a template.
#[derive(Clone, Copy)]
pub struct Literal<'a> {
    /// With its quotes.
    pub span: Span,
    pub template: Option<&'a TemplateLiteral<'a>>,
}

impl<'a> Literal<'a> {
    pub fn of(expression: &'a Expression<'a>) -> Option<Self> {
        match expression {
            Expression::StringLiteral(string) => Some(Self::string(string.span)),
            Expression::TemplateLiteral(template) => Some(Self::template(template)),
            _ => None,
        }
    }

    pub fn string(span: Span) -> Self {
        Self { span, template: None }
    }

    pub fn template(template: &'a TemplateLiteral<'a>) -> Self {
        Self { span: template.span, template: Some(template) }
    }
}

impl<'r, 't, 'a> Source<'r, 't, 'a> {
    pub fn new(reading: &'r mut Reading<'t>, values: Values<'a>, offset: usize, quote: char) -> Self {
        const WITHOUT_VARIABLES: &[&str] = &[
            "react-native",
            "expo",
            "@react-email/",
            "@react-pdf/",
            "oy-vey",
            "next/og",
            "@vercel/og",
            "satori",
        ];
        let lacks_variables = |module: &&str| WITHOUT_VARIABLES.iter().any(|start| module.starts_with(start));
        let has_variables = !values.index.modules.iter().any(lacks_variables);
        Self {
            reading,
            values,
            quote,
            has_variables,
            error: None,
            offset,
            read: HashSet::default(),
            depth: 0,
        }
    }

    /// The bytes of the file that a node is.
    pub fn place(&self, span: Span) -> Range<usize> {
        self.offset + span.start as usize..self.offset + span.end as usize
    }

    pub fn text(&self, span: Span) -> &'t str {
        &self.reading.text[self.place(span)]
    }

    /// The bytes of the file between a literal's quotes.
    pub fn inside(&self, literal: Literal<'_>) -> Range<usize> {
        self.place(literal.span.shrink(1))
    }

    /// Each `${…}` of a literal: its bytes with the marks, and its expression.
    pub fn interpolations(&self, literal: Literal<'a>) -> Vec<(Range<usize>, &'a Expression<'a>)> {
        let Some(TemplateLiteral { quasis, expressions, .. }) = literal.template else { return Vec::new() };
        let between =
            quasis.windows(2).map(|pair| self.place(Span::new(pair[0].span.end, pair[1].span.start)));
        between.zip(expressions).collect()
    }

    pub fn is_read(&self, node: &impl GetSpan) -> bool {
        self.read.contains(&node.span())
    }

    /// Reads the node at `span`, unless another way has led to it before.
    pub fn once(&mut self, span: Span, read: impl FnOnce(&mut Self)) {
        if self.depth < MOST_NESTED && self.read.insert(span) {
            self.depth += 1;
            read(self);
            self.depth -= 1;
        }
    }

    /// Reads what findings and baselines are to know by `name`.
    pub fn named(&mut self, name: &str, read: impl FnOnce(&mut Self)) {
        self.reading.enter_named(name);
        read(self);
        self.reading.leave();
    }
}
