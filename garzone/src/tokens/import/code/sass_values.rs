//! The values of Sass and Less: variables, maps, arithmetic and interpolation.

use std::cell::OnceCell;

use foldhash::HashMap;
use raffia::ast::{
    ComponentValue, DelimiterKind, Function, LessOperationOperatorKind, LessVariableDeclaration,
    SassBinaryExpression, SassBinaryOperatorKind, SassFlag, SassModuleMemberName, SassUnaryOperatorKind,
    SassVariableDeclaration, Statement,
};
use raffia::{Parser, Span, Spanned, Syntax};

use super::data::{Data, Group};
use super::sass_files::{Sheets, configuration};
use crate::css::functions::{BLENDS, GRADIENTS, MATH, is_color_function};
use crate::css::value::is_among;

/// Functions that a preprocessor hands to the page, besides those for colours and arithmetic.
const PLAIN_FUNCTIONS: &[&str] = &[
    "var",
    "env",
    "cubic-bezier",
    "steps",
    "blur",
    "drop-shadow",
    "theme",
    "--theme",
    "--alpha",
    "--spacing",
];

/// A variable outside any rule.
pub(super) struct Definition<'f, 'a> {
    /// With its `$` or `@`.
    pub name: String,
    pub node: &'f ComponentValue<'a>,
    pub sheet: usize,
    value: OnceCell<Data>,
    is_open: std::cell::Cell<bool>,
}

/// Where an expression stands.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    pub sheet: usize,
    /// The text that its spans count in.
    pub text: &'a str,
    /// How many definitions come before it.
    position: usize,
    pub locals: Vec<(String, Data)>,
}

impl<'a> Scope<'a> {
    pub fn source(&self, span: &Span) -> &'a str {
        self.text.get(span.start..span.end).unwrap_or_default()
    }
}

pub(super) struct Variables<'f, 'a> {
    pub sheets: &'f Sheets<'f, 'a>,
    pub definitions: Vec<Definition<'f, 'a>>,
    /// As [`Sheets::public`] gives them.
    pub prefixes: Vec<Option<String>>,
    by_name: HashMap<String, Vec<usize>>,
}

/// To Sass, `$a_b` is `$a-b`.
pub(super) fn key(name: &str) -> String {
    if name.starts_with('@') { name.to_owned() } else { name.replace('_', "-") }
}

pub(super) fn unquoted(text: &str) -> &str {
    let inside =
        |quote| text.strip_prefix(quote)?.strip_suffix(quote).filter(|inside| !inside.contains(quote));
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

impl<'f, 'a> Variables<'f, 'a> {
    pub fn new(sheets: &'f Sheets<'f, 'a>, named: &[usize]) -> Self {
        let mut variables = Self {
            sheets,
            definitions: Vec::new(),
            prefixes: sheets.public(named),
            by_name: HashMap::default(),
        };
        let mut seen = vec![false; sheets.all.len()];
        named.iter().for_each(|&sheet| variables.declare(sheet, &mut seen));
        // In this order, a long chain of variables takes no deep recursion.
        (0..variables.definitions.len()).for_each(|at| _ = variables.value_of(at));
        variables
    }

    fn declare(&mut self, place: usize, seen: &mut [bool]) {
        if std::mem::replace(&mut seen[place], true) {
            return;
        }
        let sheet = &self.sheets.all[place];
        let mut loads = sheet.loads.iter().peekable();
        for (at, statement) in sheet.statements.iter().enumerate() {
            match statement {
                Statement::SassVariableDeclaration(one) => {
                    self.define(self.name_in(place, &one.name.name.name), &one.value, &one.flags, place);
                }
                Statement::LessVariableDeclaration(one) => {
                    self.define(format!("@{}", one.name.name.name), &one.value, &[], place);
                }
                _ => {}
            }
            let loaded = loads.peek().filter(|load| load.statement == at).map_or(place, |load| load.sheet);
            for item in configuration(statement).iter().flat_map(|config| &config.items) {
                self.define(self.name_in(loaded, &item.variable.name.name), &item.value, &item.flags, place);
            }
            while let Some(load) = loads.next_if(|load| load.statement == at) {
                self.declare(load.sheet, seen);
            }
        }
    }

    /// How others write a sheet's variable of Sass. A private one is not renamed.
    fn name_in(&self, sheet: usize, name: &str) -> String {
        let prefix = self.prefixes[sheet].as_deref().filter(|_| !name.starts_with(['-', '_']));
        format!("${}{name}", prefix.unwrap_or_default())
    }

    fn define(&mut self, name: String, node: &'f ComponentValue<'a>, flags: &[SassFlag<'_>], sheet: usize) {
        let theme = |sheet: usize| &self.sheets.all[sheet].provenance.theme;
        let earlier = self.by_name.entry(key(&name)).or_default();
        let is_set = earlier.last().is_some_and(|&at| {
            let Definition { sheet: other, node, .. } = self.definitions[at];
            theme(other) == theme(sheet)
                && self.sheets.all[other].text.get(node.span().start..node.span().end) != Some("null")
        });
        if !(is_set && flags.iter().any(|flag| flag.keyword.name == "default")) {
            earlier.push(self.definitions.len());
            self.definitions.push(Definition {
                name,
                node,
                sheet,
                value: OnceCell::new(),
                is_open: false.into(),
            });
        }
    }

    /// The scope of a rule, which sees each variable's last value.
    pub fn scope(&self, sheet: usize) -> Scope<'a> {
        Scope { sheet, text: self.sheets.all[sheet].text, position: usize::MAX, locals: Vec::new() }
    }

    pub fn value_of(&self, at: usize) -> Data {
        let definition = &self.definitions[at];
        if let Some(value) = definition.value.get() {
            return value.clone();
        }
        if definition.is_open.replace(true) {
            return Data::computed(&definition.name);
        }
        let value = self.value(definition.node, &Scope { position: at, ..self.scope(definition.sheet) });
        definition.value.get_or_init(|| value).clone()
    }

    fn variable(&self, name: &str, namespace: Option<&str>, scope: &Scope<'a>) -> Option<Data> {
        /// Of a name's definitions, no more than the last so many are looked at.
        const MOST_RIVALS: usize = 64;
        let name = key(name);
        if let Some((_, local)) =
            scope.locals.iter().rfind(|(local, _)| *local == name && namespace.is_none())
        {
            return Some(local.clone());
        }
        // In Less the last definition counts everywhere. In Sass one that comes later is in a file that loads this one.
        let is_less = name.starts_with('@');
        let loads = &self.sheets.all[scope.sheet].loads;
        let home = match namespace {
            Some(namespace) => {
                loads.iter().find(|load| load.namespace.as_deref() == Some(namespace)).map(|load| load.sheet)
            }
            None => Some(scope.sheet).filter(|_| !is_less),
        };
        let renamed = home.filter(|_| !is_less).map(|home| key(&self.name_in(home, &name[1..])));
        let all = renamed.and_then(|renamed| self.by_name.get(&renamed)).or_else(|| self.by_name.get(&name));
        // A sheet may also see those of one that it uses `as *`.
        let all = all.or_else(|| {
            let mut bare = loads.iter().filter(|load| load.namespace.as_deref() == Some(""));
            bare.find_map(|load| self.by_name.get(&key(&self.name_in(load.sheet, &name[1..]))))
        })?;
        let before = all.partition_point(|&at| at < scope.position);
        let rivals = if is_less || before == 0 { &all[..] } else { &all[..before] };
        let best = rivals.iter().rev().take(MOST_RIVALS).max_by_key(|&&at| {
            let sheet = self.definitions[at].sheet;
            (Some(sheet) == home, self.sheets.all[sheet].provenance.rank, at)
        });
        best.map(|&at| self.value_of(at))
    }

    pub fn value(&self, node: &ComponentValue<'a>, scope: &Scope<'a>) -> Data {
        let sources = self.sheets.sources;
        let known = sources.enter().and_then(|_level| self.known_value(node, scope));
        let known = known.filter(|value| value.group().is_some() || sources.spend(value.bytes()));
        known.unwrap_or_else(|| Data::computed(scope.source(node.span())))
    }

    fn literal(&self, node: &ComponentValue<'a>, scope: &Scope<'a>) -> Option<String> {
        let value = self.value(node, scope);
        self.sheets.sources.spend(value.bytes()).then(|| value.literal())?
    }

    fn known_value(&self, node: &ComponentValue<'a>, scope: &Scope<'a>) -> Option<Data> {
        use ComponentValue as Node;
        let source = scope.source(node.span());
        let list = |items: &[Node<'a>], has_commas: bool| {
            Group::list(if has_commas { ", " } else { " " }, items.iter().map(|item| self.value(item, scope)))
        };
        Some(match node {
            Node::SassVariable(one) => self.variable(&format!("${}", one.name.name), None, scope)?,
            Node::LessVariable(one) => self.variable(&format!("@{}", one.name.name), None, scope)?,
            Node::SassQualifiedName(name) => match &name.member {
                SassModuleMemberName::Variable(one) => {
                    self.variable(&format!("${}", one.name.name), Some(&name.module.name), scope)?
                }
                SassModuleMemberName::Ident(_) => return None,
            },
            Node::SassList(items) => list(&items.elements, items.comma_spans.is_some()).into(),
            Node::LessList(items) => list(&items.elements, items.comma_spans.is_some()).into(),
            Node::SassMap(items) => {
                let mut map = Group::default();
                for item in &items.items {
                    match self.literal(&item.key, scope) {
                        Some(key) => map.set(unquoted(&key), self.value(&item.value, scope)),
                        None => map.is_partial = true,
                    }
                }
                map.into()
            }
            Node::SassParenthesizedExpression(inner) => match &*inner.expr {
                Node::SassBinaryExpression(operation) => self.operation(operation, scope)?,
                inner => self.value(inner, scope),
            },
            Node::LessParenthesizedOperation(inner) => self.value(&inner.operation, scope),
            // `12px/1.5` is a size and a line height.
            Node::SassBinaryExpression(_) | Node::LessBinaryOperation(_)
                if source.contains('/') && !source.contains(['$', '@', '(', '*', '+']) =>
            {
                Data::text(source)
            }
            Node::SassBinaryExpression(operation) => self.operation(operation, scope)?,
            Node::LessBinaryOperation(operation) => {
                let sign = match operation.op.kind {
                    LessOperationOperatorKind::Multiply => '*',
                    LessOperationOperatorKind::Division => '/',
                    LessOperationOperatorKind::Plus => '+',
                    LessOperationOperatorKind::Minus => '-',
                };
                arithmetic(
                    &self.literal(&operation.left, scope)?,
                    sign,
                    &self.literal(&operation.right, scope)?,
                )?
            }
            Node::SassUnaryExpression(unary) => match unary.op.kind {
                SassUnaryOperatorKind::Plus => self.value(&unary.expr, scope),
                SassUnaryOperatorKind::Minus => arithmetic(&self.literal(&unary.expr, scope)?, '*', "-1")?,
                SassUnaryOperatorKind::Not => Data::Bool(!truth(&self.value(&unary.expr, scope))?),
            },
            Node::LessNegativeValue(inner) => arithmetic(&self.literal(&inner.value, scope)?, '*', "-1")?,
            Node::LessEscapedStr(escaped) => Data::text(&self.interpolated(&escaped.str.value, scope)?),
            Node::Calc(calc) => self.spliced(node.span(), [&*calc.left, &*calc.right], scope)?,
            Node::Function(call) => self.call(call, scope)?,
            Node::InterpolableIdent(_) if source == "null" => Data::Null,
            Node::InterpolableIdent(_) if matches!(source, "true" | "false") => Data::Bool(source == "true"),
            Node::InterpolableIdent(_) | Node::InterpolableStr(_) | Node::Url(_) => {
                Data::text(&self.interpolated(source, scope)?)
            }
            Node::Delimiter(_)
            | Node::Dimension(_)
            | Node::HexColor(_)
            | Node::Number(_)
            | Node::Percentage(_) => Data::text(source),
            Node::ImportantAnnotation(_) => Data::Null,
            _ => return None,
        })
    }

    fn operation(&self, operation: &SassBinaryExpression<'a>, scope: &Scope<'a>) -> Option<Data> {
        use SassBinaryOperatorKind as Sign;
        let (left, right) = (self.value(&operation.left, scope), self.value(&operation.right, scope));
        let text = |value: &Data| match value {
            Data::Null => Some("null".to_owned()),
            _ => Some(unquoted(&value.literal()?).to_owned()),
        };
        let sign = match operation.op.kind {
            Sign::Multiply => '*',
            Sign::Division => '/',
            Sign::Plus => '+',
            Sign::Minus => '-',
            Sign::EqualsEquals => return Some(Data::Bool(text(&left)? == text(&right)?)),
            Sign::ExclamationEquals => return Some(Data::Bool(text(&left)? != text(&right)?)),
            Sign::And => return Some(if truth(&left)? { right } else { left }),
            Sign::Or => return Some(if truth(&left)? { left } else { right }),
            _ => return None,
        };
        arithmetic(&left.literal()?, sign, &right.literal()?)
    }

    fn call(&self, call: &Function<'a>, scope: &Scope<'a>) -> Option<Data> {
        let name = scope.source(&call.span).split('(').next()?;
        let is_comma = |node: &ComponentValue<'_>| matches!(node, ComponentValue::Delimiter(one) if one.kind == DelimiterKind::Comma);
        if is_color_function(name)
            || [BLENDS, GRADIENTS, MATH, PLAIN_FUNCTIONS].iter().any(|names| is_among(name, names))
        {
            return self.spliced(&call.span, &call.args, scope);
        }
        let arguments = call.args.split(is_comma).filter(|argument| !argument.is_empty());
        let arguments: Vec<Data> = arguments.map(|argument| self.values(argument, scope)).collect();
        match (name, &arguments[..]) {
            ("map-get" | "map.get", [map, keys @ ..]) => keys.iter().try_fold(map.clone(), |map, key| {
                let map = map.group()?;
                map.get(unquoted(&key.literal()?)).cloned().or((!map.is_partial).then_some(Data::Null))
            }),
            ("map-merge" | "map.merge", [first, second]) => {
                self.sheets.sources.spend(first.bytes() + second.bytes());
                let mut both = Group::default();
                both.merge(first.group()?, false);
                both.merge(second.group()?, false);
                Some(both.into())
            }
            ("math.div", [left, right]) => arithmetic(&left.literal()?, '/', &right.literal()?),
            ("unquote" | "string.unquote" | "e", [text]) => Some(Data::text(unquoted(&text.literal()?))),
            ("inspect" | "meta.inspect", [value]) => Some(value.clone()),
            ("if", [condition, yes, no]) => Some(if truth(condition)? { yes } else { no }.clone()),
            _ => None,
        }
    }

    /// Values side by side, as one.
    pub fn values(&self, nodes: &[ComponentValue<'a>], scope: &Scope<'a>) -> Data {
        match nodes {
            [only] => self.value(only, scope),
            _ => Group::list(" ", nodes.iter().map(|node| self.value(node, scope))).into(),
        }
    }

    /// The text of `span` with the value of each of `parts` in its place.
    fn spliced<'n>(
        &self,
        span: &Span,
        parts: impl IntoIterator<Item = &'n ComponentValue<'a>>,
        scope: &Scope<'a>,
    ) -> Option<Data>
    where
        'a: 'n,
    {
        let (mut text, mut from) = (String::new(), span.start);
        for part in parts {
            text.push_str(scope.text.get(from..part.span().start)?);
            let source = scope.source(part.span());
            // Arithmetic on what only the page knows stays as it is.
            let plain =
                || (!source.contains(['$', '@', '{']) && source.contains("var(")).then(|| source.to_owned());
            text.push_str(&self.literal(part, scope).or_else(plain)?);
            from = part.span().end;
        }
        Some(Data::text(&(text + scope.text.get(from..span.end)?)))
    }

    /// `text` with the value of each `#{…}` or `@{…}` in its place.
    pub fn interpolated(&self, text: &str, scope: &Scope<'a>) -> Option<String> {
        let is_less = self.sheets.all[scope.sheet].syntax == Syntax::Less;
        let (mut out, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once(if is_less { "@{" } else { "#{" }) {
            let mut depth = 1;
            let end = after.bytes().position(|byte| {
                depth += i32::from(byte == b'{') - i32::from(byte == b'}');
                depth == 0
            })?;
            let value = match &after[..end] {
                name if is_less => self.variable(&format!("@{name}"), None, scope)?,
                "&" => Data::text("&"),
                expression => self.expression(expression, scope)?,
            };
            let value = if let Data::Null = value { String::new() } else { value.literal()? };
            self.sheets.sources.spend(value.len()).then_some(())?;
            out.extend([before, unquoted(&value)]);
            rest = &after[end + 1..];
        }
        Some(out + rest)
    }

    /// The value of an expression that the parser has left as text.
    pub fn expression(&self, expression: &str, scope: &Scope<'a>) -> Option<Data> {
        let is_less = self.sheets.all[scope.sheet].syntax == Syntax::Less;
        let text = self
            .sheets
            .sources
            .arena
            .alloc_concat_strs_array([if is_less { "@a: " } else { "$a: " }, expression]);
        let node = if is_less {
            Parser::new(text, Syntax::Less).parse::<LessVariableDeclaration<'a>>().ok()?.value
        } else {
            Parser::new(text, Syntax::Scss).parse::<SassVariableDeclaration<'a>>().ok()?.value
        };
        Some(self.value(&node, &Scope { text, ..scope.clone() }))
    }
}

pub(super) fn truth(value: &Data) -> Option<bool> {
    (!matches!(value, Data::Computed(_))).then_some(!matches!(value, Data::Null | Data::Bool(false)))
}

/// Arithmetic on two numbers whose units agree.
fn arithmetic(left: &str, sign: char, right: &str) -> Option<Data> {
    fn split(text: &str) -> Option<(f64, &str)> {
        let digits = text.trim_end_matches(|letter: char| letter.is_ascii_alphabetic() || letter == '%');
        Some((digits.parse().ok()?, &text[digits.len()..]))
    }
    let ((a, unit), (b, other)) = (split(left)?, split(right)?);
    let (result, unit) = match (sign, unit, other) {
        ('*', "", unit) | ('*', unit, "") => (a * b, unit),
        ('/', unit, "") => (a / b, unit),
        ('/', ..) if unit == other => (a / b, ""),
        ('+' | '-', ..) if unit == other || unit.is_empty() || other.is_empty() => {
            (if sign == '+' { a + b } else { a - b }, unit.max(other))
        }
        _ => return None,
    };
    result.is_finite().then(|| Data::text(&format!("{}{unit}", (result * 1e10).round() / 1e10 + 0.0)))
}
