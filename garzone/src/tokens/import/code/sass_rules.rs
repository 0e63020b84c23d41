//! The tokens of Sass and Less: their variables, and the custom properties in their rules and mixins.

use foldhash::{HashMap, HashSet};
use raffia::ast::{
    AtRule, AtRulePrelude, ComponentValue, Declaration, SassEach, SassIfAtRule, SassInclude, SassParameter,
    SimpleBlock, Statement,
};
use raffia::{Span, Spanned, Syntax};

use super::super::sheet::{self, Blocks};
use super::super::state::Import;
use super::super::theme::{is_default, is_variant};
use super::data::Data;
use super::sass_files::Sheets;
use super::sass_values::{Scope, Variables, key, truth};
use crate::error::Result;
use crate::tokens::variable::{Numbers, Provenance};
use crate::tokens::words::{has, words};
use crate::tokens::{Language, Variable, id};

/// Stands for a rule whose condition cannot be told.
const CONDITIONAL: &str = "@supports";

#[derive(Clone, Copy)]
struct Mixin<'f, 'a> {
    sheet: usize,
    parameters: &'f [SassParameter<'a>],
    body: &'f SimpleBlock<'a>,
}

pub(super) struct Writer<'f, 'a> {
    variables: Variables<'f, 'a>,
    mixins: HashMap<String, Mixin<'f, 'a>>,
    included: HashSet<String>,
    path: Vec<&'a str>,
    /// The block that each open `@include` was given.
    contents: Vec<Option<(&'f SimpleBlock<'a>, Scope<'a>)>>,
    blocks: Blocks<'a>,
}

impl<'f, 'a> Writer<'f, 'a> {
    pub fn new(sheets: &'f Sheets<'f, 'a>, named: &[usize]) -> Self {
        Self {
            variables: Variables::new(sheets, named),
            mixins: (0..sheets.all.len()).flat_map(|sheet| mixins_of(sheets, sheet)).collect(),
            included: HashSet::default(),
            path: Vec::new(),
            contents: Vec::new(),
            blocks: Blocks::default(),
        }
    }

    /// Adds the tokens of the `named` sheets, and of those that they load.
    pub fn write(mut self, import: &mut Import, named: &[usize]) -> Result<()> {
        let sheets = self.variables.sheets;
        let is_public: Vec<_> = self.variables.prefixes.iter().map(Option::is_some).collect();
        let mut has_variables = vec![false; sheets.all.len()];
        for (at, definition) in self.variables.definitions.iter().enumerate() {
            if is_public[definition.sheet]
                && !definition.name.starts_with("$-")
                && !definition.name.starts_with("$_")
            {
                has_variables[definition.sheet] = true;
                self.add_variable(import, at);
            }
        }

        let mut properties = Vec::new();
        for (place, sheet) in sheets.all.iter().enumerate() {
            self.statements(&sheet.statements, &mut self.variables.scope(place));
            properties.push(std::mem::take(&mut self.blocks));
        }
        for (place, blocks) in properties.into_iter().enumerate() {
            let (sheet, before) = (&sheets.all[place], import.count());
            self.blocks = blocks;
            // A mixin that the token files leave to others to include is a theme, if its name says so.
            for (name, mixin) in mixins_of(sheets, place).filter(|_| is_public[place]) {
                if !self.included.contains(&name) {
                    let mut scope = self.scope_of(mixin, &[], &self.variables.scope(place));
                    self.rule(&selector_for(&name), mixin.body, &mut scope);
                }
            }
            // Beside variables, a few properties on a class are a component's.
            let is_found = sheet.provenance.is_found || has_variables[place];
            sheet::read_blocks(
                import,
                &Provenance { is_found, ..sheet.provenance.clone() },
                std::mem::take(&mut self.blocks),
            );
            let is_used =
                has_variables[place] || !sheet.loads.is_empty() || mixins_of(sheets, place).next().is_some();
            if named.contains(&place) && !is_used {
                import.note_if_empty(before, &sheet.provenance);
            }
            import.check_size()?;
        }
        Ok(())
    }

    fn add_variable(&self, import: &mut Import, at: usize) {
        let (definition, value) = (&self.variables.definitions[at], self.variables.value_of(at));
        let (name, sheet) = (&definition.name, &self.variables.sheets.all[definition.sheet]);
        let language = if sheet.syntax == Syntax::Less { Language::Less } else { Language::Sass };
        let provenance = Provenance { layered: true, ..sheet.provenance.clone() };
        let mut open = vec![(Vec::<String>::new(), &value)];
        while let Some((keys, value)) = open.pop() {
            if !self.variables.sheets.sources.spend(if value.map().is_some() {
                0
            } else {
                value.bytes() + 1000
            }) {
                return;
            }
            if let Some(map) = value.map() {
                // Only what a map spells out is new. `("primary": $primary)` repeats a token.
                let ComponentValue::SassMap(written) = definition.node else { return };
                for (at, (key, inner)) in map.entries.iter().enumerate().rev() {
                    let node = written.items.get(at).filter(|_| keys.is_empty()).map(|item| &item.value);
                    if !matches!(node, Some(ComponentValue::SassVariable(_))) {
                        open.push(([&keys[..], &[key.to_string()]].concat(), inner));
                    }
                }
                continue;
            }
            let spelled =
                |key: &String| if key.parse::<f64>().is_ok() { key.clone() } else { format!("\"{key}\"") };
            let whole = match &keys[..] {
                [] => name.clone(),
                _ => format!("map.get({name}, {})", keys.iter().map(spelled).collect::<Vec<_>>().join(", ")),
            };
            if let Some(variable) = value.variable(&whole) {
                let id = Some(id::from_name(&format!("{name} {}", keys.join(" "))));
                import.add(
                    Variable { id, language: Some(language), numbers: Numbers::Css, ..variable },
                    &provenance,
                );
            }
        }
    }

    fn statements(&mut self, statements: &'f [Statement<'a>], scope: &mut Scope<'a>) {
        let sources = self.variables.sheets.sources;
        let Some(_level) = sources.enter() else { return };
        for statement in statements.iter().take_while(|_| sources.spend(100)) {
            let is_nested = !self.path.is_empty() || !scope.locals.is_empty();
            match statement {
                Statement::Declaration(declaration) => self.declaration(declaration, scope),
                Statement::QualifiedRule(rule) => {
                    self.rule(scope.source(&rule.selector.span), &rule.block, scope)
                }
                Statement::AtRule(rule) => self.at_rule(rule, scope),
                Statement::SassIfAtRule(rule) => self.choice(rule, scope),
                Statement::SassVariableDeclaration(one) if is_nested => {
                    let value = self.variables.value(&one.value, scope);
                    scope.locals.push((key(&format!("${}", one.name.name.name)), value));
                }
                Statement::LessVariableDeclaration(one) if is_nested => {
                    let value = self.variables.value(&one.value, scope);
                    scope.locals.push((format!("@{}", one.name.name.name), value));
                }
                Statement::LessMixinCall(call) => {
                    self.include(scope.source(&call.callee.span), &[], None, scope)
                }
                _ => {}
            }
        }
    }

    fn rule(&mut self, head: &str, block: &'f SimpleBlock<'a>, scope: &mut Scope<'a>) {
        let head = self.variables.interpolated(head, scope).unwrap_or_else(|| "*".into());
        let sources = self.variables.sheets.sources;
        sources.spend(head.len());
        self.path.push(sources.arena.alloc_str(head.trim()));
        let outer = scope.locals.len();
        self.statements(&block.statements, scope);
        scope.locals.truncate(outer);
        self.path.pop();
    }

    fn declaration(&mut self, declaration: &Declaration<'a>, scope: &Scope<'a>) {
        let name =
            scope.source(&Span { start: declaration.span.start, end: declaration.colon_span.start }).trim();
        let Some(name) = self.variables.interpolated(name, scope) else { return };
        let Some((first, last)) = declaration.value.first().zip(declaration.value.last()) else { return };
        let source = scope.source(&Span { start: first.span().start, end: last.span().end });
        let source = source.strip_suffix("!important").unwrap_or(source).trim();
        if !name.starts_with("--") {
            return self.blocks.push(&self.path, &name, source, false);
        }
        let sheets = self.variables.sheets;
        // Sass works out only what is interpolated. Less works out the whole value.
        let value = if sheets.all[scope.sheet].syntax == Syntax::Less
            && source.contains('@')
            && !source.contains("@{")
        {
            self.variables.expression(source, scope).and_then(|value| value.literal())
        } else {
            self.variables.interpolated(source, scope)
        };
        let inside = source.strip_prefix("#{").and_then(|open| open.strip_suffix('}')).unwrap_or(source);
        // What a lone variable is computed from tells its kind.
        let origin = value.is_none().then(|| self.variables.expression(inside, scope)).flatten();
        let shown = if let Some(Data::Computed(origin)) = &origin { origin } else { inside };
        sheets.sources.spend(1000);
        let text = sheets.sources.arena.alloc_str(value.as_deref().unwrap_or(shown));
        self.blocks.push(&self.path, &name, text, value.is_none());
    }

    fn at_rule(&mut self, rule: &'f AtRule<'a>, scope: &mut Scope<'a>) {
        match (&rule.prelude, &rule.block) {
            (Some(AtRulePrelude::SassMixin(_) | AtRulePrelude::SassFunction(_)), _) => {}
            (Some(AtRulePrelude::SassInclude(include)), content) => {
                let SassInclude { name, arguments, .. } = &**include;
                let name = scope.source(name.span()).rsplit('.').next().unwrap_or_default();
                self.include(
                    name,
                    arguments.as_ref().map_or(&[], |list| &list.args),
                    content.as_ref(),
                    scope,
                );
            }
            (Some(AtRulePrelude::SassEach(each)), Some(block)) => self.each(each, block, scope),
            (_, Some(block)) => {
                self.rule(
                    scope.source(&Span { start: rule.span.start, end: block.span.start }),
                    block,
                    scope,
                );
            }
            (_, None) if rule.name.name == "content" => {
                // Within the block, `@content` is that of the mixin around the `@include`.
                let Some(content) = self.contents.pop() else { return };
                if let Some((block, scope)) = &content {
                    self.statements(&block.statements, &mut scope.clone());
                }
                self.contents.push(content);
            }
            (_, None) => {}
        }
    }

    fn include(
        &mut self,
        name: &str,
        arguments: &[ComponentValue<'a>],
        content: Option<&'f SimpleBlock<'a>>,
        scope: &mut Scope<'a>,
    ) {
        let name = key(name);
        match (self.mixins.get(&name).copied(), content) {
            (Some(mixin), _) => {
                let mut inner = self.scope_of(mixin, arguments, scope);
                self.contents.push(content.map(|block| (block, scope.clone())));
                self.statements(&mixin.body.statements, &mut inner);
                self.contents.pop();
                self.included.insert(name);
            }
            (None, Some(block)) => {
                let written = arguments.iter().map(|argument| scope.source(argument.span()));
                let is_dark = written.chain([name.as_str()]).any(|text| has!(words(text), "dark"));
                self.rule(if is_dark { "@variant dark" } else { CONDITIONAL }, block, scope);
            }
            (None, None) => {}
        }
    }

    /// The scope of a mixin's body, with its parameters bound.
    fn scope_of(
        &self,
        mixin: Mixin<'f, 'a>,
        arguments: &[ComponentValue<'a>],
        caller: &Scope<'a>,
    ) -> Scope<'a> {
        let mut scope = self.variables.scope(mixin.sheet);
        for (at, parameter) in mixin.parameters.iter().enumerate() {
            let by_name = arguments.iter().find_map(|argument| match argument {
                ComponentValue::SassKeywordArgument(one)
                    if one.name.name.name == parameter.name.name.name =>
                {
                    Some(&*one.value)
                }
                _ => None,
            });
            let by_place =
                arguments.get(at).filter(|one| !matches!(one, ComponentValue::SassKeywordArgument(_)));
            let name = format!("${}", parameter.name.name.name);
            let value = match (by_name.or(by_place), &parameter.default_value) {
                (Some(given), _) => self.variables.value(given, caller),
                (None, Some(default)) => self.variables.value(&default.value, &scope),
                (None, None) => Data::computed(&name),
            };
            scope.locals.push((key(&name), value));
        }
        scope
    }

    fn each(&mut self, each: &SassEach<'a>, block: &'f SimpleBlock<'a>, scope: &mut Scope<'a>) {
        let all = self.variables.value(&each.expr, scope);
        let Some(group) = all.group() else { return };
        let outer = scope.locals.len();
        for (name, value) in &group.entries {
            let values = match value.group() {
                _ if group.separator.is_none() => vec![Data::Text(name.clone()), value.clone()],
                Some(items) if each.bindings.len() > 1 => {
                    items.entries.iter().map(|(_, item)| item.clone()).collect()
                }
                _ => vec![value.clone()],
            };
            scope
                .locals
                .extend(each.bindings.iter().map(|one| key(&format!("${}", one.name.name))).zip(values));
            self.statements(&block.statements, scope);
            scope.locals.truncate(outer);
            if !self.variables.sheets.sources.spend(0) {
                return;
            }
        }
    }

    fn choice(&mut self, rule: &'f SassIfAtRule<'a>, scope: &mut Scope<'a>) {
        let clauses = std::iter::once(&rule.if_clause).chain(&rule.else_if_clauses);
        let clauses = clauses.map(|clause| (Some(&clause.condition), &clause.block));
        let mut is_sure = true;
        for (condition, block) in clauses.chain(rule.else_clause.iter().map(|block| (None, block))) {
            match condition.map_or(Some(true), |condition| truth(&self.variables.value(condition, scope))) {
                Some(false) => {}
                Some(true) if is_sure => return self.statements(&block.statements, scope),
                _ => {
                    is_sure = false;
                    self.rule(CONDITIONAL, block, scope);
                }
            }
        }
    }
}

fn mixins_of<'f, 'a>(
    sheets: &'f Sheets<'f, 'a>,
    sheet: usize,
) -> impl Iterator<Item = (String, Mixin<'f, 'a>)> {
    sheets.all[sheet].statements.iter().filter_map(move |statement| match statement {
        Statement::AtRule(AtRule {
            prelude: Some(AtRulePrelude::SassMixin(mixin)),
            block: Some(body),
            ..
        }) => {
            let parameters = mixin.parameters.as_ref().map_or(&[][..], |list| &list.params);
            Some((key(&mixin.name.name), Mixin { sheet, parameters, body }))
        }
        Statement::LessMixinDefinition(mixin) if mixin.params.params.is_empty() => {
            let Span { start, end } = *mixin.name.span();
            Some((
                key(sheets.all[sheet].text.get(start..end)?),
                Mixin { sheet, parameters: &[], body: &mixin.block },
            ))
        }
        _ => None,
    })
}

/// The selector that a mixin of this name would be included under.
fn selector_for(mixin: &str) -> String {
    let is_filler = |word: &str| {
        matches!(
            word,
            "theme" | "themes" | "mode" | "scheme" | "vars" | "variables" | "tokens" | "properties"
        ) || matches!(word, "props" | "custom" | "css" | "colors" | "colours" | "palette")
    };
    let all = words(mixin);
    let own: Vec<_> = all.iter().map(|word| word.as_str()).filter(|word| !is_filler(word)).collect();
    let name = own.join("-");
    if matches!(name.as_str(), "" | "base" | "root" | "common" | "shared" | "global" | "core") {
        ":root".into()
    } else if has!(all, "theme" | "mode" | "scheme")
        || own.iter().all(|word| is_variant(word) || is_default(word))
    {
        format!(":root.{name}")
    } else {
        format!(".{name}")
    }
}
