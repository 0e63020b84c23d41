//! The values of JavaScript and TypeScript: literals, constants, spreads, and functions that only return those.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::HashMap;
use oxc_ast::ast::{
    ArrayExpressionElement, ArrowFunctionBody, BinaryOperator, BindingPattern, CallExpression, Declaration,
    ExportDefaultDeclarationKind, Expression, FormalParameters, Function, ImportDeclarationSpecifier,
    LogicalOperator, ObjectExpression, ObjectPropertyKind, Program, PropertyKey, Statement, UnaryOperator,
};
use oxc_parser::Parser;
use oxc_span::{GetSpan, SourceType, Span};

use super::data::{Data, Group};
use super::sources::{Sources, error_at};
use crate::error::Result;
use crate::paths::{extension, normalized};
use crate::script_nesting::{TOO_DEEP, too_deep};
use crate::tokens::words::{has, words};

const EXTENSIONS: [&str; 8] = ["ts", "tsx", "js", "jsx", "mjs", "cjs", "mts", "cts"];

/// What a file exports. `module.exports` is its `default`.
#[derive(Clone, Default)]
pub(super) struct Module {
    pub exports: Data,
    /// The constant that is the default export, if that has a name.
    pub default_name: Option<String>,
}

/// The names of one file or function.
struct Scope<'a> {
    names: HashMap<&'a str, Data>,
    outer: Option<usize>,
    file: Rc<File<'a>>,
}

struct File<'a> {
    path: PathBuf,
    text: &'a str,
    module: RefCell<(Group, Option<String>)>,
}

#[derive(Clone, Copy)]
struct Closure<'a> {
    parameters: &'a FormalParameters<'a>,
    statements: &'a [Statement<'a>],
    /// The body of an arrow function that has no braces.
    result: Option<&'a Expression<'a>>,
    scope: usize,
}

pub(super) struct Scripts<'s, 'a> {
    pub sources: &'s Sources<'a>,
    modules: HashMap<PathBuf, Module>,
    scopes: Vec<Scope<'a>>,
    closures: Vec<Closure<'a>>,
}

impl<'s, 'a> Scripts<'s, 'a> {
    pub fn new(sources: &'s Sources<'a>) -> Self {
        Self { sources, modules: HashMap::default(), scopes: Vec::new(), closures: Vec::new() }
    }

    pub fn load(&mut self, path: &Path, text: &str) -> Result<Module> {
        let path = normalized(path);
        if let Some(module) = self.modules.get(&path) {
            return Ok(module.clone());
        }
        let text = self.sources.admit(text)?;
        if let Some(at) = too_deep(text) {
            return Err(error_at(text, at, TOO_DEEP));
        }
        let kind = match extension(&path).as_str() {
            "ts" | "mts" | "cts" => SourceType::ts(),
            "tsx" => SourceType::tsx(),
            _ => SourceType::unambiguous().with_jsx(true),
        };
        let parsed = Parser::new(self.sources.arena, text, kind).parse();
        if let Some(error) = parsed.diagnostics.errors().next() {
            let offset = error.labels.first().map_or(0, |label| label.offset());
            return Err(error_at(text, offset as usize, &error.message));
        }
        let program: &'a Program<'a> = self.sources.arena.alloc(parsed.program);
        // A file that imports itself, through others, finds nothing.
        self.modules.insert(path.clone(), Module::default());
        let file = Rc::new(File { path: path.clone(), text, module: RefCell::default() });
        self.scopes.push(Scope { names: HashMap::default(), outer: None, file: file.clone() });
        self.block(&program.body, self.scopes.len() - 1);
        let (exports, default_name) = file.module.take();
        let module = Module { exports: exports.into(), default_name };
        self.modules.insert(path, module.clone());
        Ok(module)
    }

    /// The exports of one of the project's own files. A package's are computed.
    fn import(&mut self, name: &str, scope: usize) -> Data {
        let (sources, file) = (self.sources, self.scopes[scope].file.clone());
        // TypeScript imports `a.ts` as `a.js`.
        let stem =
            name.rsplit_once('.').filter(|(_, end)| EXTENSIONS.contains(end)).map_or(name, |(stem, _)| stem);
        let names =
            ["", "/index"].into_iter().flat_map(|index| EXTENSIONS.map(|end| format!("{stem}{index}.{end}")));
        let names = names.filter(|_| name.starts_with('.'));
        let found =
            sources.enter().zip(sources.find(&file.path, names, |path| self.modules.contains_key(path)));
        let Some((_level, (path, text))) = found else { return Data::computed(name) };
        self.load(&path, text).map(|module| module.exports).unwrap_or_else(|error| {
            sources.note_unread(&path, error.message().to_owned());
            Data::computed(name)
        })
    }

    /// Binds the names of a block, and gives what it returns.
    fn block(&mut self, statements: &'a [Statement<'a>], scope: usize) -> Option<Data> {
        let sources = self.sources;
        let Some(_level) = sources.enter() else { return Some(Data::computed("…")) };
        for statement in statements {
            let declaration = match statement {
                Statement::ExportDeclaration(export) => Some(&export.declaration),
                _ => statement.as_declaration(),
            };
            // A function may be called before it is declared.
            if let Some(function @ Declaration::FunctionDeclaration(_)) = declaration {
                self.declare(function, scope);
            }
        }
        for (at, statement) in statements.iter().enumerate().take_while(|_| sources.spend(100)) {
            match statement {
                Statement::ReturnStatement(end) => {
                    return Some(end.argument.as_ref().map_or(Data::Null, |value| self.value(value, scope)));
                }
                Statement::BlockStatement(inner) => {
                    if let Some(result) = self.block(&inner.body, scope) {
                        return Some(result);
                    }
                }
                Statement::IfStatement(choice) => {
                    let test = truth(&self.value(&choice.test, scope));
                    let [yes, no] = [(Some(&choice.consequent), false), (choice.alternate.as_ref(), true)]
                        .map(|(branch, unless)| {
                            self.block(std::slice::from_ref(branch.filter(|_| test != Some(unless))?), scope)
                        });
                    match (yes, no) {
                        (None, None) => {}
                        (Some(one), Some(other)) => return Some(self.either(&one, &other)),
                        (Some(only), None) | (None, Some(only)) if test.is_some() => return Some(only),
                        (Some(one), None) | (None, Some(one)) => {
                            let other = self.block(&statements[at + 1..], scope).unwrap_or_default();
                            return Some(self.either(&one, &other));
                        }
                    }
                }
                _ => match statement.as_declaration() {
                    Some(declaration) => _ = self.declare(declaration, scope),
                    None => self.module_statement(statement, scope),
                },
            }
        }
        None
    }

    fn module_statement(&mut self, statement: &'a Statement<'a>, scope: usize) {
        let file = self.scopes[scope].file.clone();
        let export = |name: &str, value: Data| file.module.borrow_mut().0.set(name, value);
        let export_default = |this: &mut Self, value: &'a Expression<'a>| {
            export("default", this.value(value, scope));
            if let Expression::Identifier(name) = value.get_inner_expression() {
                file.module.borrow_mut().1 = Some(name.name.to_string());
            }
        };
        match statement {
            Statement::ImportDeclaration(import) if !import.import_kind.is_type() => {
                let exports = self.import(&import.source.value, scope);
                for specifier in import.specifiers.iter().flatten() {
                    let value = match specifier {
                        ImportDeclarationSpecifier::ImportSpecifier(one) => {
                            exported(&exports, &one.imported.name())
                        }
                        ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => {
                            exported(&exports, "default")
                        }
                        ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => exports.clone(),
                    };
                    self.scopes[scope].names.insert(specifier.local().name.as_str(), value);
                }
            }
            Statement::ExportDeclaration(one) => {
                for name in self.declare(&one.declaration, scope) {
                    export(name, self.look_up(name, scope));
                }
            }
            Statement::ExportNamedDeclaration(list) => {
                for one in list
                    .specifiers
                    .iter()
                    .filter(|one| !list.export_kind.is_type() && !one.export_kind.is_type())
                {
                    export(&one.exported.name(), self.look_up(&one.local.name(), scope));
                }
            }
            Statement::ExportFromDeclaration(list) if !list.export_kind.is_type() => {
                let exports = self.import(&list.source.value, scope);
                for one in list.specifiers.iter().filter(|_| exports.group().is_some()) {
                    export(&one.exported.name(), exported(&exports, &one.local.name()));
                }
            }
            Statement::ExportAllDeclaration(all) => {
                let exports = self.import(&all.source.value, scope);
                match (&all.exported, exports.group()) {
                    (Some(name), Some(_)) => export(&name.name(), exports.clone()),
                    (None, Some(group)) => (group.entries.iter().filter(|(name, _)| &**name != "default"))
                        .for_each(|(name, value)| export(name, value.clone())),
                    (_, None) => {}
                }
            }
            Statement::ExportDefaultDeclaration(one) => {
                match (&one.declaration, one.declaration.as_expression()) {
                    (ExportDefaultDeclarationKind::FunctionDeclaration(function), _) => {
                        export("default", self.function(function, scope));
                    }
                    (_, Some(value)) => export_default(self, value),
                    _ => {}
                }
            }
            Statement::TSExportAssignment(one) => export_default(self, &one.expression),
            Statement::ExpressionStatement(one) => {
                let Expression::AssignmentExpression(assignment) = &one.expression else { return };
                let target = assignment.left.span().source_text(file.text);
                match target.strip_prefix("module.").unwrap_or(target).strip_prefix("exports") {
                    Some("") => export_default(self, &assignment.right),
                    Some(member) if member.starts_with('.') => {
                        export(&member[1..], self.value(&assignment.right, scope))
                    }
                    _ => self.assign(target, &assignment.right, scope),
                }
            }
            _ => {}
        }
    }

    /// `a = value` or `a.b.c = value`, where `a` is of this scope.
    fn assign(&mut self, target: &'a str, value: &'a Expression<'a>, scope: usize) {
        fn with(held: Option<&Data>, keys: &[&str], value: Data) -> Data {
            let Some((key, rest)) = keys.split_first() else { return value };
            let mut group = held.and_then(Data::group).cloned().unwrap_or_default();
            group.set(key, with(group.get(key), rest, value));
            group.into()
        }
        let keys: Vec<_> = target.splitn(32, '.').collect();
        let Some(held) = self.scopes[scope].names.get(keys[0]).cloned().filter(|_| !target.contains('['))
        else {
            return;
        };
        if self.sources.spend(held.bytes()) && (keys.len() == 1 || held.group().is_some()) {
            let value = with(Some(&held), &keys[1..], self.value(value, scope));
            let mut module = self.scopes[scope].file.module.borrow_mut();
            if self.scopes[scope].outer.is_none() && module.0.get(keys[0]).is_some() {
                module.0.set(keys[0], value.clone());
            }
            drop(module);
            self.scopes[scope].names.insert(keys[0], value);
        }
    }

    /// Binds what a declaration declares, and gives the names.
    fn declare(&mut self, declaration: &'a Declaration<'a>, scope: usize) -> Vec<&'a str> {
        let mut bound = Vec::new();
        match declaration {
            Declaration::VariableDeclaration(list) => {
                for one in &list.declarations {
                    let value = one.init.as_ref().map_or(Data::Null, |value| self.value(value, scope));
                    self.bind(&one.id, value, scope, &mut bound);
                }
            }
            Declaration::FunctionDeclaration(function) => {
                if let Some(name) = &function.id {
                    let value = self.function(function, scope);
                    self.scopes[scope].names.insert(name.name.as_str(), value);
                    bound.push(name.name.as_str());
                }
            }
            Declaration::TSEnumDeclaration(list) => {
                let mut group = Group::default();
                for member in &list.body.members {
                    if let Some(value) = &member.initializer {
                        group.set(&member.id.static_name(), self.value(value, scope));
                    }
                }
                self.scopes[scope].names.insert(list.id.name.as_str(), group.into());
                bound.push(list.id.name.as_str());
            }
            _ => {}
        }
        bound
    }

    fn bind(&mut self, pattern: &'a BindingPattern<'a>, value: Data, scope: usize, bound: &mut Vec<&'a str>) {
        match pattern {
            BindingPattern::BindingIdentifier(name) => {
                self.scopes[scope].names.insert(name.name.as_str(), value);
                bound.push(name.name.as_str());
            }
            BindingPattern::AssignmentPattern(one) => {
                let value = if let Data::Null = value { self.value(&one.right, scope) } else { value };
                self.bind(&one.left, value, scope, bound);
            }
            BindingPattern::ObjectPattern(object) => {
                for one in &object.properties {
                    let key = self.key(&one.key, scope).unwrap_or_default();
                    self.bind(
                        &one.value,
                        member(&value, &key).unwrap_or_else(|| Data::computed(&key)),
                        scope,
                        bound,
                    );
                }
            }
            BindingPattern::ArrayPattern(_) => {}
        }
    }

    fn look_up(&self, name: &str, scope: usize) -> Data {
        let mut scopes =
            std::iter::successors(Some(&self.scopes[scope]), |scope| Some(&self.scopes[scope.outer?]));
        let found = scopes.find_map(|scope| scope.names.get(name).cloned());
        found.unwrap_or_else(|| if name == "undefined" { Data::Null } else { Data::computed(name) })
    }

    fn function(&mut self, function: &'a Function<'a>, scope: usize) -> Data {
        let statements = function.body.as_ref().map_or(&[][..], |body| &body.statements);
        self.closure(Closure { parameters: &function.params, statements, result: None, scope })
    }

    fn closure(&mut self, closure: Closure<'a>) -> Data {
        self.closures.push(closure);
        Data::Function(self.closures.len() - 1)
    }

    /// What a function returns whatever it is given; any other value as it is.
    pub fn result_of(&mut self, value: &Data) -> Data {
        if let Data::Function(function) = *value { self.apply(function, None) } else { value.clone() }
    }

    fn apply(&mut self, function: usize, arguments: Option<&[Data]>) -> Data {
        let Closure { parameters, statements, result, scope: outer } = self.closures[function];
        let (scope, file) = (self.scopes.len(), self.scopes[outer].file.clone());
        self.sources.spend(2000);
        self.scopes.push(Scope { names: HashMap::default(), outer: Some(outer), file });
        for (at, parameter) in parameters.items.iter().enumerate() {
            let given = arguments.and_then(|all| all.get(at)).filter(|given| !matches!(given, Data::Null));
            let value = match (given, &parameter.initializer) {
                (Some(given), _) => given.clone(),
                (None, Some(default)) => self.value(default, scope),
                (None, None) if arguments.is_some() => Data::Null,
                (None, None) => Data::computed(""),
            };
            self.bind(&parameter.pattern, value, scope, &mut Vec::new());
        }
        match result {
            Some(result) => self.value(result, scope),
            None => self.block(statements, scope).unwrap_or_else(|| Data::computed("…")),
        }
    }

    fn source(&self, span: Span, scope: usize) -> &'a str {
        span.source_text(self.scopes[scope].file.text)
    }

    fn value(&mut self, expression: &'a Expression<'a>, scope: usize) -> Data {
        let (sources, expression) = (self.sources, expression.get_inner_expression());
        let known = sources.enter().and_then(|_level| self.known_value(expression, scope));
        let known = known.filter(|value| value.group().is_some() || sources.spend(value.bytes()));
        known.unwrap_or_else(|| Data::computed(self.source(expression.span(), scope)))
    }

    fn known_value(&mut self, expression: &'a Expression<'a>, scope: usize) -> Option<Data> {
        Some(match expression {
            Expression::StringLiteral(text) => Data::text(&text.value),
            Expression::NumericLiteral(number) => Data::Number(number.value),
            Expression::BooleanLiteral(flag) => Data::Bool(flag.value),
            Expression::NullLiteral(_) => Data::Null,
            Expression::Identifier(name) => self.look_up(&name.name, scope),
            Expression::TemplateLiteral(template) => {
                let mut text = String::new();
                for (at, piece) in template.quasis.iter().enumerate() {
                    text.push_str(piece.value.cooked.as_ref()?);
                    if let Some(inner) = template.expressions.get(at) {
                        text.push_str(&scalar(&self.value(inner, scope))?);
                    }
                }
                Data::text(&text)
            }
            Expression::ObjectExpression(object) => self.object(object, scope),
            Expression::ArrayExpression(array) => {
                let mut list = Group::list(", ", []);
                for element in &array.elements {
                    match (element, element.as_expression()) {
                        (ArrayExpressionElement::SpreadElement(spread), _) => {
                            let more = self.value(&spread.argument, scope);
                            self.sources.spend(more.bytes() * 8).then_some(())?;
                            list.is_partial |= more.group().is_none_or(|more| more.is_partial);
                            more.group()
                                .iter()
                                .flat_map(|more| &more.entries)
                                .for_each(|(_, item)| list.push(item.clone()));
                        }
                        (_, item) => list.push(item.map_or(Data::Null, |item| self.value(item, scope))),
                    }
                }
                list.into()
            }
            Expression::StaticMemberExpression(one) => {
                member(&self.value(&one.object, scope), &one.property.name)?
            }
            Expression::ComputedMemberExpression(one) => {
                member(&self.value(&one.object, scope), &scalar(&self.value(&one.expression, scope))?)?
            }
            Expression::UnaryExpression(unary) => {
                match (unary.operator, self.value(&unary.argument, scope)) {
                    (UnaryOperator::UnaryNegation, Data::Number(number)) => Data::Number(-number),
                    (UnaryOperator::LogicalNot, value) => Data::Bool(!truth(&value)?),
                    _ => return None,
                }
            }
            Expression::BinaryExpression(one) => {
                binary(&self.value(&one.left, scope), one.operator, &self.value(&one.right, scope))?
            }
            Expression::LogicalExpression(one) => {
                let left = self.value(&one.left, scope);
                let is_left = match one.operator {
                    LogicalOperator::And => !truth(&left)?,
                    LogicalOperator::Or => truth(&left)?,
                    LogicalOperator::Coalesce => truth(&left).map(|_| !matches!(left, Data::Null))?,
                };
                if is_left { left } else { self.value(&one.right, scope) }
            }
            Expression::ConditionalExpression(choice) => match truth(&self.value(&choice.test, scope)) {
                Some(holds) => self.value(if holds { &choice.consequent } else { &choice.alternate }, scope),
                None => {
                    let (one, other) =
                        (self.value(&choice.consequent, scope), self.value(&choice.alternate, scope));
                    self.either(&one, &other)
                }
            },
            Expression::FunctionExpression(function) => self.function(function, scope),
            Expression::ArrowFunctionExpression(arrow) => {
                let statements = match &arrow.body {
                    ArrowFunctionBody::FunctionBody(body) => &body.statements[..],
                    _ => &[],
                };
                self.closure(Closure {
                    parameters: &arrow.params,
                    statements,
                    result: arrow.body.as_expression(),
                    scope,
                })
            }
            Expression::CallExpression(call) => self.call(call, scope)?,
            _ => return None,
        })
    }

    fn key(&mut self, key: &'a PropertyKey<'a>, scope: usize) -> Option<String> {
        match key.as_expression() {
            Some(expression) => scalar(&self.value(expression, scope)),
            None => key.static_name().map(Into::into),
        }
    }

    fn object(&mut self, object: &'a ObjectExpression<'a>, scope: usize) -> Data {
        let mut group = Group::default();
        for property in &object.properties {
            let is_read = match property {
                ObjectPropertyKind::ObjectProperty(one) => self
                    .key(&one.key, scope)
                    .map(|key| group.set(&key, self.value(&one.value, scope)))
                    .is_some(),
                ObjectPropertyKind::SpreadProperty(spread) => match self.value(&spread.argument, scope) {
                    more @ Data::Group(_) if self.sources.spend(more.bytes()) => {
                        more.group().into_iter().for_each(|more| group.merge(more, false));
                        true
                    }
                    // What a caller may pass in only overrides the tokens.
                    Data::Computed(source) => source.is_empty(),
                    _ => true,
                },
            };
            if !is_read {
                group.is_partial = true;
                let what = format!(
                    "`{:.60}` is computed, so its tokens are not known",
                    self.source(property.span(), scope)
                );
                self.sources.note_unread(&self.scopes[scope].file.path, what);
            }
        }
        group.into()
    }

    fn call(&mut self, call: &'a CallExpression<'a>, scope: usize) -> Option<Data> {
        let arguments =
            call.arguments.iter().map(|argument| Some(self.value(argument.as_expression()?, scope)));
        let arguments = arguments.collect::<Option<Vec<_>>>()?;
        let method = call.callee.as_member_expression();
        let object = method.map(|method| self.value(method.object(), scope));
        let name = method.and_then(|method| method.static_property_name());
        let callee = match object.as_ref().zip(name) {
            Some((object, name)) => member(object, name).unwrap_or_default(),
            None => self.value(&call.callee, scope),
        };
        if let Data::Function(function) = callee {
            return Some(self.apply(function, Some(&arguments)))
                .filter(|result| !matches!(result, Data::Computed(_)));
        }
        let name = name.or_else(|| Some(call.callee.get_identifier_reference()?.name.as_str()))?;
        match (name, &arguments[..]) {
            ("require", [Data::Text(file)]) => {
                let exports = self.import(file, scope);
                Some(exports.get("default").cloned().unwrap_or(exports))
            }
            ("join", [Data::Text(separator)]) => {
                let list = object.as_ref()?.group().filter(|list| !list.is_partial)?;
                let items = list.entries.iter().map(|(_, item)| scalar(item)).collect::<Option<Vec<_>>>()?;
                Some(Data::text(&items.join(separator)))
            }
            // A library's `createTheme({…})` or `merge(a, b)` gives at least what it is given.
            _ if has!(
                words(name),
                "theme" | "config" | "tokens" | "freeze" | "assign" | "merge" | "deepmerge" | "with"
            ) =>
            {
                let mut all = Group::default();
                for map in
                    arguments.iter().filter(|one| self.sources.spend(one.bytes())).filter_map(Data::map)
                {
                    all.merge(map, name != "assign");
                }
                (!all.entries.is_empty()).then(|| all.into())
            }
            _ => None,
        }
    }

    /// What is known of a value that is one of two.
    fn either(&self, one: &Data, other: &Data) -> Data {
        match (one.map(), other.map()) {
            _ if !self.sources.spend(100) => Data::computed("…"),
            (Some(first), Some(second)) => {
                let mut both = second.clone();
                for (key, value) in &first.entries {
                    both.set(
                        key,
                        second.get(key).map_or_else(|| value.clone(), |other| self.either(value, other)),
                    );
                }
                both.into()
            }
            (Some(_), None) => one.clone(),
            (None, Some(_)) => other.clone(),
            _ => match (one.literal(), other.literal()) {
                (Some(first), Some(second)) if first == second => one.clone(),
                (first, second) => Data::computed(
                    &[first, second].map(|text| text.unwrap_or_else(|| "…".into())).join(" or "),
                ),
            },
        }
    }
}

/// What a file exports under a name. The members of `module.exports` count too.
fn exported(exports: &Data, name: &str) -> Data {
    let found = exports.get(name).or_else(|| exports.get("default")?.get(name));
    found.cloned().unwrap_or_else(|| if name == "default" { exports.clone() } else { Data::computed(name) })
}

fn member(object: &Data, key: &str) -> Option<Data> {
    let group = object.group()?;
    group.get(key).cloned().or((!group.is_partial && group.separator.is_none()).then_some(Data::Null))
}

fn scalar(value: &Data) -> Option<String> {
    value.group().is_none().then(|| value.literal())?
}

fn truth(value: &Data) -> Option<bool> {
    Some(match value {
        Data::Computed(_) => return None,
        Data::Null => false,
        Data::Bool(flag) => *flag,
        Data::Number(number) => *number != 0.0,
        Data::Text(text) => !text.is_empty(),
        Data::Group(_) | Data::Function(_) => true,
    })
}

fn binary(left: &Data, operator: BinaryOperator, right: &Data) -> Option<Data> {
    use BinaryOperator as Sign;
    Some(match (left, operator, right) {
        (Data::Number(a), Sign::Addition, Data::Number(b)) => Data::Number(a + b),
        (Data::Number(a), Sign::Subtraction, Data::Number(b)) => Data::Number(a - b),
        (Data::Number(a), Sign::Multiplication, Data::Number(b)) => Data::Number(a * b),
        (Data::Number(a), Sign::Division, Data::Number(b)) => Data::Number(a / b),
        (_, Sign::Addition, _) => Data::text(&(scalar(left)? + &scalar(right)?)),
        (_, Sign::Equality | Sign::StrictEquality | Sign::Inequality | Sign::StrictInequality, _) => {
            truth(left).and(truth(right))?;
            Data::Bool(
                (scalar(left) == scalar(right)) == matches!(operator, Sign::Equality | Sign::StrictEquality),
            )
        }
        _ => return None,
    })
}
