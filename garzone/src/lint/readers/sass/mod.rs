//! Reads SCSS, indented Sass and Less. Nothing is evaluated: what is no literal, token or local colour is computed.

mod spelling;
mod values;
mod variables;

use std::cell::OnceCell;
use std::ops::Range;
use std::rc::Rc;

use foldhash::HashSet;
use raffia::Spanned;
pub use raffia::Syntax;
use raffia::ast::{
    self, AtRule, AtRulePrelude, ComponentValue, ImportPreludeHref, InterpolableIdent, InterpolableStr,
    LessMixinParameter, LessMixinParameterName, SassParameters, SassUseNamespaceKind, SimpleBlock, Statement,
};
use raffia::token::CommentKind;

use self::spelling::{AsSass, Modules};
use self::values::{Places, Values};
use self::variables::Variables;
use super::css;
use super::reading::{COMPUTED, Reading};
use crate::css::indented::to_scss;
use crate::css::sass::{parse, with_line_feeds};
use crate::error::Result;
use crate::lint::mentions::split_name;
use crate::lint::waiver::Waivers;
use crate::tree::Text;

pub fn read(reading: &mut Reading<'_>, span: Range<usize>, syntax: Syntax) -> Result<()> {
    // The parser would drop a byte order mark, and count from after it.
    let text = reading.text[span.clone()].trim_start_matches('\u{feff}');
    let start = span.end - text.len();
    let (text, masked) = (&*with_line_feeds(text), OnceCell::new());
    let converted = if syntax == Syntax::Sass { Some(to_scss(text)) } else { None };
    let (places, mut comments) = (Places { start, converted: converted.as_ref() }, Vec::new());
    let (text, syntax) =
        converted.as_ref().map_or((text, syntax), |converted| (&converted.scss, Syntax::Scss));
    let sheet = parse(text, syntax, Some(&mut comments), |copy| masked.get_or_init(|| copy).as_str())
        .map_err(|(at, cause)| reading.error(places.offset(at), cause))?;
    let mut line_comments = Vec::new();
    for comment in comments {
        let start = comment.span.start + "//".len();
        reading.comment(places.offset(start)..places.offset(start + comment.content.len()));
        line_comments.extend((comment.kind == CommentKind::Line).then(|| places.of(&comment.span)));
    }
    let modules = Rc::new(Modules::new(reading.path, syntax == Syntax::Less));
    let spelling = Rc::new(AsSass { modules: modules.clone(), loads_before: 0, is_read_back: false });
    let (waivers, variables) = (Waivers::of(reading), Variables::new(reading.catalog, modules));
    let accessors = text.split(['$', '[']).skip(1).filter(|_| syntax == Syntax::Less);
    let read_back = accessors.map(|rest| split_name(rest).0.into()).collect();
    Walker { reading, places, line_comments, waivers, variables, spelling, read_back }
        .statements(&sheet.statements, "");
    Ok(())
}

struct Walker<'r, 't> {
    reading: &'r mut Reading<'t>,
    places: Places<'r>,
    line_comments: Vec<Range<usize>>,
    waivers: Waivers,
    variables: Variables<'t>,
    spelling: Rc<AsSass>,
    /// The properties that Less reads as values: `$color`, or `@rules[color]`.
    read_back: HashSet<Text>,
}

impl<'t> Walker<'_, 't> {
    fn values(&self) -> Values<'_, 't> {
        Values {
            text: self.reading.text,
            places: self.places,
            variables: &self.variables,
            comments: &self.line_comments,
        }
    }

    /// `prefix` is `font-` within `font: { … }`.
    fn statements(&mut self, statements: &[Statement<'_>], prefix: &str) {
        // A variable of Less holds in its whole block, also above its definition.
        for statement in statements {
            if let Statement::LessVariableDeclaration(one) = statement {
                self.assign(&format!("@{}", one.name.name.name), &one.value);
            }
        }
        for statement in statements {
            let at = statement.span().start;
            match statement {
                Statement::Declaration(declaration) => self.declaration(declaration, prefix),
                Statement::QualifiedRule(rule) => self.rule(at, &rule.block, []),
                Statement::KeyframeBlock(rule) => self.rule(at, &rule.block, []),
                Statement::LessConditionalQualifiedRule(rule) => self.rule(at, &rule.block, []),
                Statement::AtRule(rule) => self.at_rule(rule),
                Statement::UnknownSassAtRule(rule) => {
                    rule.block.iter().for_each(|block| self.rule(at, block, []))
                }
                Statement::SassIfAtRule(rule) => {
                    let others =
                        rule.else_if_clauses.iter().map(|clause| &clause.block).chain(&rule.else_clause);
                    self.rule(at, &rule.if_clause.block, []);
                    rule.else_spans
                        .iter()
                        .zip(others)
                        .for_each(|(head, block)| self.rule(head.start, block, []));
                }
                Statement::SassVariableDeclaration(one) if one.namespace.is_none() => {
                    self.assign(&format!("${}", one.name.name.name), &one.value);
                }
                Statement::LessMixinDefinition(mixin) => {
                    let names = mixin.params.params.iter().filter_map(|parameter| match parameter {
                        LessMixinParameter::Named(one)
                            if let LessMixinParameterName::Variable(name) = &one.name =>
                        {
                            Some(format!("@{}", name.name.name))
                        }
                        _ => None,
                    });
                    self.rule(at, &mixin.block, names);
                }
                Statement::LessVariableDeclaration(one) => self.rulesets(at, [&one.value]),
                Statement::LessFunctionCall(call) => self.rulesets(at, &call.args),
                Statement::LessMixinCall(call) => {
                    let arguments = call.args.iter().flat_map(|all| &all.args).filter_map(|one| match one {
                        ast::LessMixinArgument::Value(value) => Some(value),
                        _ => None,
                    });
                    self.rulesets(at, arguments);
                }
                _ => {}
            }
        }
    }

    /// The blocks among values, which Less hands around.
    fn rulesets<'v, 's: 'v>(&mut self, at: usize, values: impl IntoIterator<Item = &'v ComponentValue<'s>>) {
        for value in values {
            if let ComponentValue::LessDetachedRuleset(ruleset) = value {
                self.rule(at, &ruleset.block, []);
            }
        }
    }

    /// A block whose head starts at `at`. Its `parameters` hide the variables of those names.
    fn rule(&mut self, at: usize, block: &SimpleBlock<'_>, parameters: impl IntoIterator<Item = String>) {
        self.reading.enter(
            self.reading.text[self.places.offset(at)..self.places.offset(block.span.start.max(at))].trim(),
        );
        self.variables.enter(parameters);
        self.statements(&block.statements, "");
        self.variables.leave();
        self.reading.leave();
    }

    fn at_rule(&mut self, rule: &AtRule<'_>) {
        let names = |all: &SassParameters<'_>| -> Vec<_> {
            all.params.iter().map(|one| format!("${}", one.name.name.name)).collect()
        };
        let mut parameters = Vec::new();
        match &rule.prelude {
            Some(AtRulePrelude::SassMixin(mixin)) => {
                parameters.extend(mixin.parameters.iter().flat_map(names))
            }
            Some(AtRulePrelude::SassInclude(call)) => {
                parameters.extend(call.content_block_params.iter().flat_map(|using| names(&using.params)));
            }
            Some(AtRulePrelude::SassEach(each)) => {
                parameters.extend(each.bindings.iter().map(|one| format!("${}", one.name.name)));
            }
            Some(AtRulePrelude::SassFunction(_)) => return,
            Some(classes) if rule.name.name == "apply" => {
                let span = self.places.of(classes.span());
                css::read_apply(self.reading, span);
            }
            Some(prelude) if self.variables.is_at_top() => self.load(prelude),
            _ => {}
        }
        if let Some(block) = &rule.block {
            self.rule(rule.span.start, block, parameters);
        }
    }

    /// Notes the sheets whose variables a rule makes visible.
    fn load(&mut self, prelude: &AtRulePrelude<'_>) {
        let literal = |name: &InterpolableStr<'_>| match name {
            InterpolableStr::Literal(name) => Some(name.value.to_string()),
            _ => None,
        };
        let href = |href: &ImportPreludeHref<'_>| match href {
            ImportPreludeHref::Str(name) => literal(name),
            _ => None,
        };
        let (names, namespace): (Vec<_>, _) = match prelude {
            AtRulePrelude::SassImport(rule) => {
                (rule.paths.iter().map(|one| one.value.to_string()).collect(), Some(""))
            }
            AtRulePrelude::Import(rule) => (href(&rule.href).into_iter().collect(), Some("")),
            AtRulePrelude::LessImport(rule) => (href(&rule.href).into_iter().collect(), Some("")),
            AtRulePrelude::SassUse(rule) => {
                let namespace = rule.namespace.as_ref().map(|namespace| match &namespace.kind {
                    SassUseNamespaceKind::Named(alias) => &*alias.name,
                    SassUseNamespaceKind::Unnamed(_) => "",
                });
                (literal(&rule.path).into_iter().collect(), namespace)
            }
            _ => return,
        };
        let modules = self.spelling.modules.clone();
        names.into_iter().for_each(|name| modules.load(name, namespace));
        self.spelling = Rc::new(AsSass { loads_before: modules.load_count(), modules, is_read_back: false });
    }

    fn assign(&mut self, name: &str, value: &ComponentValue<'_>) {
        let span = self.places.of(value.span());
        let is_waived = self.waivers.covers(self.reading, span.clone());
        let css = self.values().declaration(0, "", std::slice::from_ref(value), span).value;
        self.variables.assign(name, if is_waived { COMPUTED } else { &css });
    }

    fn declaration(&mut self, declaration: &ast::Declaration<'_>, prefix: &str) {
        let InterpolableIdent::Literal(name) = &declaration.name else { return self.reading.computed += 1 };
        let (at, name) = (self.places.offset(name.span.start), [prefix, &name.name].concat());
        let (values, nested) = match declaration.value.split_last() {
            Some((ComponentValue::SassNestingDeclaration(nested), values)) => (values, Some(nested)),
            _ => (&declaration.value[..], None),
        };
        if let Some((first, last)) = values.first().zip(values.last()) {
            let span = self.places.of(first.span()).start..self.places.of(last.span()).end;
            let found = self.values().declaration(at, &name, values, span);
            let spelling = match self.read_back.contains(name.as_str()) {
                true => Rc::new(AsSass { is_read_back: true, ..AsSass::clone(&self.spelling) }),
                false => self.spelling.clone(),
            };
            self.reading.declare(found.spelled(spelling));
        }
        if let Some(nested) = nested {
            self.statements(&nested.block.statements, &(name + "-"));
        }
    }
}
