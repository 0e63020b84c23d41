//! What readers yield: declarations, the rules around them, and comments.

#[cfg(feature = "lint-code")]
use std::fmt::Display;
use std::ops::Range;
use std::path::Path;
use std::rc::Rc;

use smallvec::SmallVec;

use super::spelling::{Css, Replaced, Spelling, Written};
#[cfg(feature = "lint-code")]
use super::tailwind::project::{FileTheme, Themes};
use crate::css::sheet::MAX_NESTING;
#[cfg(feature = "lint-code")]
use crate::error::Error;
use crate::lint::lines::Lines;
use crate::tokens::Catalog;
use crate::tree::Text;

/// Stands in a value for a part that is only known when the program runs. It passes wherever it is.
pub const COMPUTED: &str = "var(--garzone-computed)";

/// Stands for a value that a theme gives, as it does that of `shadow-md`. It passes too, and counts as checked.
#[cfg(feature = "lint-code")]
pub const ON_THEME: &str = "var(--garzone-computed, initial)";

/// Whether a token's roles are more than a guess from its name, or the project wants guesses enforced.
#[cfg(feature = "lint-code")]
pub fn has_firm_roles(token: &crate::tokens::Token, catalog: &Catalog) -> bool {
    use crate::tokens::Rule;
    catalog.options().strict || matches!(token.rule, None | Some(Rule::Option | Rule::Metadata))
}

/// A property and its value, as CSS would have them.
pub struct Declaration {
    /// The offset that a finding points to.
    pub at: usize,
    pub name: Text,
    /// CSS, in which a token is `var(--id)`.
    pub value: Text,
    /// The bytes that a finding shows and a fix replaces. Declarations that share them give one finding.
    pub span: Range<usize>,
    /// If `value` is those bytes but for some parts, these parts, in order.
    pub replaced: Box<[Replaced]>,
    /// `None` if the bytes are CSS.
    pub spelling: Option<Rc<dyn Spelling>>,
}

impl Declaration {
    /// One that is written in CSS, or without `spelling` is reported as if it were.
    pub fn new(at: usize, name: impl Into<Text>, value: impl Into<Text>, span: Range<usize>) -> Self {
        Self { at, name: name.into(), value: value.into(), span, replaced: Box::default(), spelling: None }
    }

    /// One whose value is the `span` of `text`, with CSS in the place of some of those bytes. They come in order.
    pub fn with_parts<S: AsRef<str>>(
        at: usize,
        name: impl Into<Text>,
        text: &str,
        span: Range<usize>,
        parts: impl IntoIterator<Item = (Range<usize>, S)>,
    ) -> Self {
        let (mut value, mut copied, mut replaced) = (Text::default(), span.start, Vec::new());
        for (part, css) in parts {
            value.push_str(&text[copied..part.start]);
            let start = value.len();
            value.push_str(css.as_ref());
            let written = part.start - span.start..part.end - span.start;
            replaced.push(Replaced { written, value: start..value.len() });
            copied = part.end;
        }
        value.push_str(&text[copied..span.end]);
        Self { replaced: replaced.into(), ..Self::new(at, name, value, span) }
    }

    pub fn spelled(self, spelling: Rc<dyn Spelling>) -> Self {
        Self { spelling: Some(spelling), ..self }
    }

    pub fn spelling(&self) -> &dyn Spelling {
        self.spelling.as_deref().unwrap_or(&Css)
    }
}

/// A rule's number, or `None` outside all rules.
pub type RuleId = Option<u32>;

struct Rule {
    parent: RuleId,
    head: Text,
    /// Whether the head is a selector or an at-rule, and not just a name.
    is_css: bool,
}

/// One file, and what has been read of it.
pub struct Reading<'a> {
    pub text: &'a str,
    /// Where the file is, or would be.
    #[cfg_attr(not(feature = "lint-code"), allow(dead_code))]
    pub path: Option<&'a Path>,
    pub catalog: &'a Catalog,
    pub lines: Lines<'a>,
    pub declarations: Vec<(RuleId, Declaration)>,
    /// The bytes of each comment that may be a waiver.
    pub comments: Vec<Range<usize>>,
    /// The bytes of start tags. No comment can stand within one, so a waiver of its first line covers it all.
    pub tags: Vec<Range<usize>>,
    /// How many values were left alone because they are computed.
    pub computed: usize,
    /// Each block that has no reader, as a plural such as `Stylus blocks`, with a rough count of its values.
    pub unread: Vec<(String, usize)>,
    #[cfg(feature = "lint-code")]
    pub tailwind: FileTheme<'a>,
    /// Whether `@apply` is built without the project's theme, once that has been asked.
    #[cfg(feature = "lint-code")]
    pub lacks_theme: std::cell::OnceCell<bool>,
    rules: Vec<Rule>,
    current: RuleId,
}

impl<'a> Reading<'a> {
    pub fn new(text: &'a str, path: Option<&'a Path>, catalog: &'a Catalog) -> Self {
        Self {
            text,
            path,
            catalog,
            lines: Lines::new(text),
            declarations: Vec::new(),
            comments: Vec::new(),
            tags: Vec::new(),
            computed: 0,
            unread: Vec::new(),
            #[cfg(feature = "lint-code")]
            tailwind: FileTheme::new(catalog, path, None),
            #[cfg(feature = "lint-code")]
            lacks_theme: Default::default(),
            rules: Vec::new(),
            current: None,
        }
    }

    /// With the Tailwind themes that its run has found.
    #[cfg(feature = "lint-code")]
    pub fn with_themes(self, themes: Option<&'a Themes>) -> Self {
        Self { tailwind: FileTheme::new(self.catalog, self.path, themes), ..self }
    }

    /// Adds a declaration to the rule that was entered last. They may come in any order.
    pub fn declare(&mut self, declaration: Declaration) {
        if declaration.value == COMPUTED && !declaration.name.starts_with("--") {
            self.computed += 1;
        } else {
            self.declarations.push((self.current, declaration));
        }
    }

    /// Takes the bytes between a comment's marks.
    pub fn comment(&mut self, span: Range<usize>) {
        if self.text[span.clone()].contains("garzone-") {
            self.comments.push(span);
        }
    }

    /// Opens a rule with a selector or an at-rule as its head.
    pub fn enter(&mut self, head: &str) {
        self.open(head, true);
    }

    /// Opens what holds declarations and has no selector, such as an element. Findings and baselines know it by `name`.
    #[cfg(feature = "lint-code")]
    pub fn enter_named(&mut self, name: &str) {
        self.open(name, false);
    }

    fn open(&mut self, head: &str, is_css: bool) {
        self.rules.push(Rule { parent: self.current, head: head.into(), is_css });
        self.current = Some(self.rules.len() as u32 - 1);
    }

    /// Closes the rule that was entered last.
    pub fn leave(&mut self) {
        self.current = self.current.and_then(|rule| self.rules[rule as usize].parent);
    }

    /// The error of a file that does not parse at this offset.
    #[cfg(feature = "lint-code")]
    pub fn error(&self, at: usize, cause: impl Display) -> Error {
        Error::invalid_input(format!("line {}: {cause}", self.lines.line(at)))
    }

    /// A rule and those around it, innermost first.
    fn lineage(&self, rule: RuleId) -> impl Iterator<Item = (u32, &Rule)> {
        let numbers = std::iter::successors(rule, |&rule| self.rules[rule as usize].parent);
        numbers.take(MAX_NESTING).map(|number| (number, &self.rules[number as usize]))
    }

    /// The selector or at-rule of a rule itself.
    pub fn head(&self, rule: RuleId) -> Option<&str> {
        self.lineage(rule).next().filter(|(_, rule)| rule.is_css).map(|(_, rule)| rule.head.as_str())
    }

    /// The selectors and at-rules of a rule and those around it, outermost first.
    pub fn path(&self, rule: RuleId) -> SmallVec<[&str; 4]> {
        self.heads(rule, |rule| rule.is_css)
    }

    /// The [`path`](Self::path), with the names too.
    pub fn full_path(&self, rule: RuleId) -> SmallVec<[&str; 4]> {
        self.heads(rule, |_| true)
    }

    fn heads(&self, rule: RuleId, is_wanted: impl Fn(&Rule) -> bool) -> SmallVec<[&str; 4]> {
        let rules = self.lineage(rule).map(|(_, rule)| rule).filter(|rule| is_wanted(rule));
        let mut heads: SmallVec<_> = rules.map(|rule| rule.head.as_str()).collect();
        heads.reverse();
        heads
    }

    /// The innermost named rule around a rule, which may be that rule.
    pub fn named(&self, rule: RuleId) -> RuleId {
        self.lineage(rule).find(|(_, rule)| !rule.is_css).map(|(number, _)| number)
    }

    /// The tokens to judge a declaration by, if there are more than the project's. A file has one such set.
    pub fn wider_catalog<'d>(&'d self, declaration: &'d Declaration) -> Option<&'d Catalog> {
        let wider = declaration.spelling().catalog();
        #[cfg(feature = "lint-code")]
        let wider = wider.or_else(|| self.tailwind.scales_for(&declaration.name));
        wider
    }

    pub fn written<'d>(&'d self, declaration: &'d Declaration) -> Written<'d> {
        let Declaration { name, value, span, replaced, .. } = declaration;
        let catalog = self.wider_catalog(declaration).unwrap_or(self.catalog);
        Written { name, value, text: &self.text[span.clone()], replaced, catalog }
    }
}
