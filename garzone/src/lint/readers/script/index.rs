//! One pass over a script's tree, for its names and for the nodes that may hold styles.

use foldhash::HashMap;
use oxc_ast::AstKind;
use oxc_ast::ast::{
    BindingPattern, Expression, ImportDeclaration, ImportDeclarationSpecifier, VariableDeclarationKind,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::{GetSpan, Span};

use crate::script_nesting::MOST_LEVELS;

/// What a name stands for.
#[derive(Clone, Copy)]
pub enum Binding<'a> {
    Constant(&'a Expression<'a>),
    /// A declared function, by its offset.
    Function(u32),
    /// A module, and its name for what is imported.
    Import(&'a str, &'a str),
    /// A parameter, or a variable that may change.
    Unknown,
}

struct Scope {
    span: Span,
    parent: Option<usize>,
}

#[derive(Default)]
pub struct Index<'a> {
    /// In order, each with the name of the variable, function or class that it is in.
    pub nodes: Vec<(AstKind<'a>, &'a str)>,
    pub modules: Vec<&'a str>,
    /// Where a chain such as `a + b + c` became too long to follow.
    pub too_deep: Option<u32>,
    /// In the order of their starts.
    scopes: Vec<Scope>,
    /// By the scope, which is `None` at the top, and the name.
    bindings: HashMap<(Option<usize>, &'a str), Binding<'a>>,
    /// By the offset of the function.
    returns: HashMap<u32, Vec<&'a Expression<'a>>>,
    scope: Option<usize>,
    functions: Vec<u32>,
    owners: Vec<&'a str>,
    depth: usize,
}

impl<'a> Index<'a> {
    /// What `name` means at this offset.
    pub fn binding(&self, name: &'a str, at: u32) -> Option<Binding<'a>> {
        let latest = self.scopes.partition_point(|scope| scope.span.start <= at).checked_sub(1);
        let around = std::iter::successors(latest, |&scope| self.scopes[scope].parent);
        let around = around.filter(|&scope| at < self.scopes[scope].span.end);
        around.map(Some).chain([None]).find_map(|scope| self.bindings.get(&(scope, name))).copied()
    }

    /// What the function at this offset returns.
    pub fn returns(&self, function: u32) -> &[&'a Expression<'a>] {
        self.returns.get(&function).map_or(&[], Vec::as_slice)
    }

    fn import(&mut self, import: &'a ImportDeclaration<'a>) {
        let module = import.source.value.as_str();
        self.modules.push(module);
        for specifier in import.specifiers.iter().flatten() {
            let local = specifier.local().name.as_str();
            let name = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => named.imported.name().as_str(),
                _ => local,
            };
            self.bindings.insert((None, local), Binding::Import(module, name));
        }
    }
}

fn is_scope(kind: AstKind<'_>) -> bool {
    use AstKind::*;
    matches!(
        kind,
        Function(_)
            | ArrowFunctionExpression(_)
            | BlockStatement(_)
            | ForStatement(_)
            | ForInStatement(_)
            | ForOfStatement(_)
            | SwitchStatement(_)
            | CatchClause(_)
    )
}

fn owner_name<'a>(kind: AstKind<'a>) -> Option<&'a str> {
    let name = match kind {
        AstKind::VariableDeclarator(variable) => variable.id.get_binding_identifier(),
        AstKind::Function(function) => function.id.as_ref(),
        AstKind::Class(class) => class.id.as_ref(),
        _ => None,
    };
    name.map(|name| name.name.as_str())
}

impl<'a> Visit<'a> for Index<'a> {
    fn visit_expression(&mut self, expression: &Expression<'a>) {
        if self.depth == MOST_LEVELS {
            self.too_deep = Some(expression.span().start);
            return;
        }
        self.depth += 1;
        walk::walk_expression(self, expression);
        self.depth -= 1;
    }

    fn enter_node(&mut self, kind: AstKind<'a>) {
        use AstKind::*;
        self.owners.extend(owner_name(kind));
        match kind {
            ImportDeclaration(import) => self.import(import),
            BindingIdentifier(name) => {
                self.bindings.entry((self.scope, name.name.as_str())).or_insert(Binding::Unknown);
            }
            VariableDeclaration(all) if all.kind == VariableDeclarationKind::Const => {
                for variable in &all.declarations {
                    if let (BindingPattern::BindingIdentifier(name), Some(value)) =
                        (&variable.id, &variable.init)
                    {
                        self.bindings.insert((self.scope, name.name.as_str()), Binding::Constant(value));
                    }
                }
            }
            ReturnStatement(statement) => {
                if let Some(&function) = self.functions.last() {
                    self.returns.entry(function).or_default().extend(&statement.argument);
                }
            }
            Function(function) => {
                if let Some(name) = owner_name(kind).filter(|_| function.is_declaration()) {
                    self.bindings.insert((self.scope, name), Binding::Function(function.span.start));
                }
                self.functions.push(function.span.start);
            }
            ArrowFunctionExpression(arrow) => {
                self.returns.entry(arrow.span.start).or_default().extend(arrow.body.as_expression());
                self.functions.push(arrow.span.start);
            }
            _ => {}
        }
        if is_scope(kind) {
            self.scopes.push(Scope { span: kind.span(), parent: self.scope });
            self.scope = Some(self.scopes.len() - 1);
        }
        if let JSXElement(_)
        | CallExpression(_)
        | TaggedTemplateExpression(_)
        | VariableDeclarator(_)
        | ObjectExpression(_)
        | ObjectProperty(_)
        | AssignmentExpression(_)
        | TSAsExpression(_)
        | TSSatisfiesExpression(_)
        | Function(_)
        | ArrowFunctionExpression(_)
        | StringLiteral(_)
        | TemplateLiteral(_) = kind
        {
            self.nodes.push((kind, self.owners.last().copied().unwrap_or_default()));
        }
    }

    fn leave_node(&mut self, kind: AstKind<'a>) {
        if owner_name(kind).is_some() {
            self.owners.pop();
        }
        if let AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) = kind {
            self.functions.pop();
        }
        if is_scope(kind) {
            self.scope = self.scope.and_then(|scope| self.scopes[scope].parent);
        }
    }
}
