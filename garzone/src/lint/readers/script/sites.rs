//! Where a script has styles and classes: in props, calls, tags, types and names.

use oxc_ast::AstKind;
use oxc_ast::ast::{
    AssignmentExpression, CallExpression, Expression, JSXAttribute, JSXAttributeValue, JSXChild, JSXElement,
    TaggedTemplateExpression,
};
use oxc_span::{GetSpan, Span};

use super::classes::Classes;
use super::index::Binding;
use super::outcomes::{Calls, last_name};
use super::source::{Literal, Source};
use super::styles::Usage;
use crate::guard::stored::is_guarded;
use crate::tokens::words::{has, words};

/// The types of a style, or of a record of styles.
const STYLE_TYPES: &[&str] =
    &["CSSProperties", "CSSObject", "CSS.Properties", "StyleRule", "ViewStyle", "TextStyle", "ImageStyle"];
/// The components of react-native-svg, whose colours are a drawing's.
const SHAPES: &[&str] = &["Svg", "G", "Path", "Rect", "Circle", "Ellipse", "Polygon", "Polyline", "Stop"];

impl<'a> Source<'_, '_, 'a> {
    /// Reads all of it. What is certain comes first, so that no guess takes it.
    pub fn read_all(&mut self) {
        let nodes = std::mem::take(&mut self.values.index.nodes);
        for &(node, owner) in &nodes {
            match node {
                AstKind::JSXElement(element) => self.element(element),
                AstKind::CallExpression(call) => self.call(call, owner),
                AstKind::TaggedTemplateExpression(tagged) => self.tagged(tagged, owner),
                AstKind::AssignmentExpression(assignment) => self.assignment(assignment, owner),
                _ => {}
            }
        }
        // What looks like a style in a test is most often its data.
        let name = self.reading.path.and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
        if name.contains(".test.") || name.contains(".spec.") {
            return;
        }
        nodes.iter().for_each(|&(node, owner)| self.guess(node, owner));
        // A theme's keys, and a story's arguments, may be named like properties.
        let has_data = has!(
            words(&name),
            "theme" | "themes" | "tokens" | "colors" | "colours" | "palette" | "config" | "story" | "stories"
        );
        for &(node, owner) in &nodes {
            if let AstKind::ObjectExpression(object) = node {
                self.guess_members(object, owner, has_data);
            }
        }
    }

    fn element(&mut self, element: &'a JSXElement<'a>) {
        let tag = self.text(element.opening_element.name.span());
        for attribute in element.opening_element.attributes.iter().filter_map(|item| item.as_attribute()) {
            self.attribute(attribute, tag);
        }
        for child in element.children.iter().filter(|_| tag == "style") {
            if let JSXChild::ExpressionContainer(child) = child
                && let Some(css) = child.expression.as_expression()
            {
                self.style(css, Usage::PLAIN);
            }
        }
    }

    fn attribute(&mut self, attribute: &'a JSXAttribute<'a>, tag: &str) {
        let (name, at) = (self.text(attribute.name.span()), self.place(attribute.span).start);
        let (string, expression) = match &attribute.value {
            Some(JSXAttributeValue::StringLiteral(string)) => (Some(Literal::string(string.span)), None),
            Some(JSXAttributeValue::ExpressionContainer(braces)) => (None, braces.expression.as_expression()),
            _ => return,
        };
        let is_component = tag.starts_with(char::is_uppercase) || tag.contains('.');
        let usage = match name {
            // A component may draw its style on a canvas. `motion.div` is an element.
            "style" => {
                let is_element = !tag.rsplit('.').next().unwrap_or(tag).starts_with(char::is_uppercase);
                Some(Usage { is_certain: is_element, ..Usage::PLAIN })
            }
            "css" => Some(Usage::THEMED),
            "sx" => Some(Usage::SX),
            // Motion's.
            "animate" | "initial" | "exit" | "whileHover" | "whileTap" | "whileFocus"
                if expression.is_some() =>
            {
                Some(Usage::GUESSED)
            }
            _ => names_style(name).then_some(Usage::GUESSED),
        };
        if names_classes(name) {
            let classes = if is_component { Classes::open() } else { Classes::default() };
            self.named(tag, |source| {
                source.classes(classes, |source, classes| {
                    string.into_iter().for_each(|string| source.gather_literal(string, classes));
                    expression.into_iter().for_each(|expression| source.gather(expression, classes));
                });
            });
        } else if let Some(usage) = usage {
            self.named(tag, |source| {
                string.into_iter().for_each(|string| source.block(string, usage));
                expression.into_iter().for_each(|expression| source.style(expression, usage));
            });
        } else if is_component
            && !SHAPES.contains(&tag)
            && (name.ends_with("Color")
                || matches!(name, "color" | "fill" | "stroke" | "bg" | "bgcolor" | "background"))
        {
            let outcomes = expression.map(|expression| self.values.outcomes(expression, Calls::Computed));
            let written_here = outcomes.into_iter().flatten().filter(|outcome| outcome.through.is_none());
            let branches = written_here.filter_map(|outcome| Literal::of(outcome.expression));
            self.named(tag, |source| {
                string.into_iter().for_each(|string| source.declare_color(name, at, string));
                branches
                    .for_each(|branch| source.declare_color(name, source.place(branch.span).start, branch));
            });
        }
    }

    fn call(&mut self, call: &'a CallExpression<'a>, owner: &str) {
        let mut arguments = call.arguments.iter().filter_map(|argument| argument.as_expression());
        let method = last_name(&call.callee);
        let object = call.callee.as_member_expression().map_or("", |member| last_name(member.object()));
        let typed = call.type_arguments.as_ref().and_then(|types| self.usage_of_type(types.span));
        if let Some(usage) = self.usage_of_function(&call.callee, false).or(typed) {
            self.named(owner, |source| arguments.for_each(|argument| source.style(argument, usage)));
        } else if self.class_function(&call.callee).is_some() {
            self.named(owner, |source| {
                source.classes(Classes::default(), |source, classes| source.gather_call(call, classes));
            });
        } else if (object, method) == ("style", "setProperty")
            && let (Some(Expression::StringLiteral(key)), Some(value)) = (arguments.next(), arguments.next())
        {
            let at = self.place(key.span).start;
            self.named(owner, |source| source.declare(key.value.as_str(), at, value, Usage::ASSIGNED));
        } else if (object, method) == ("Object", "assign") && arguments.next().map(last_name) == Some("style")
        {
            self.named(owner, |source| {
                arguments.for_each(|argument| source.style(argument, Usage::ASSIGNED))
            });
        } else if object == "console" {
            // The styles of `%c` are not the page's.
            arguments.filter_map(Literal::of).for_each(|literal| self.once(literal.span, |_| {}));
        }
    }

    fn tagged(&mut self, tagged: &'a TaggedTemplateExpression<'a>, owner: &str) {
        let literal = Literal::template(&tagged.quasi);
        if let Some(usage) = self.usage_of_function(&tagged.tag, true) {
            self.named(owner, |source| source.block(literal, usage));
        } else if self.class_function(&tagged.tag).is_some() || last_name(first_of_chain(&tagged.tag)) == "tw"
        {
            self.named(owner, |source| {
                source.classes(Classes::default(), |source, classes| source.gather_literal(literal, classes));
            });
        }
    }

    /// How the function or the tag reads its styles, if it takes any.
    fn usage_of_function(&self, callee: &'a Expression<'a>, is_tag: bool) -> Option<Usage> {
        let first = first_of_chain(callee);
        let (module, name) = match self.values.binding(first) {
            Some(Binding::Import(module @ "@emotion/styled", _)) => (module, "styled"),
            Some(Binding::Import(module, name)) => (module, name),
            _ => ("", last_name(first)),
        };
        let method = Some(last_name(callee)).filter(|_| callee.is_member_expression());
        // Stitches and Panda have functions of the same names, with keys of their themes for values.
        let plain = if is_tag { Usage::PLAIN } else { Usage::THEMED };
        Some(match (name, method) {
            (_, Some("attrs" | "withConfig")) => return None,
            ("styled" | "createGlobalStyle", _) => Usage { passes_theme: true, ..plain },
            // Any program may have an object of that name.
            ("css", Some(_)) if !is_tag => return None,
            ("css", _) if module.contains("styled-system") => Usage::SX,
            ("css", _) => Usage { passes_theme: module.starts_with("styled-components"), ..plain },
            ("keyframes" | "injectGlobal" | "globalCss", None) => plain,
            _ if is_tag => return (method == Some("css")).then_some(plain),
            ("StyleSheet" | "stylex", Some("create")) => plain,
            ("makeStyles" | "createStyles" | "withStyles" | "createUseStyles" | "styleMap", None) => plain,
            ("style" | "globalStyle" | "styleVariants" | "recipe" | "globalKeyframes", None)
                if module.starts_with("@vanilla-extract/") =>
            {
                plain
            }
            _ => return None,
        })
    }

    fn usage_of_type(&self, span: Span) -> Option<Usage> {
        /// A longer type is one of props, of which a style is one among others.
        const LONGEST: u32 = 80;
        let text = if span.size() <= LONGEST { self.text(span) } else { "" };
        if text.contains('{') && !text.contains('[') {
            None
        } else if text.contains("SxProps") {
            Some(Usage { is_certain: false, ..Usage::SX })
        } else {
            STYLE_TYPES.iter().any(|name| text.contains(name)).then_some(Usage::GUESSED)
        }
    }

    fn assignment(&mut self, assignment: &'a AssignmentExpression<'a>, owner: &str) {
        let Some(target) = assignment.left.as_member_expression() else { return };
        let (value, at) = (&assignment.right, self.place(assignment.span).start);
        match (last_name(target.object()), target.static_property_name()) {
            ("style", Some("cssText")) => self.named(owner, |source| source.style(value, Usage::ASSIGNED)),
            ("style", Some(key)) => {
                self.named(owner, |source| source.declare(key, at, value, Usage::ASSIGNED))
            }
            (_, Some("className")) => self.named(owner, |source| {
                source.classes(Classes::default(), |source, classes| source.gather(value, classes));
            }),
            _ => {}
        }
    }

    /// Reads what only a type, a name or its own look marks as a style or as classes.
    fn guess(&mut self, node: AstKind<'a>, owner: &str) {
        let (name, annotation, value) = match node {
            AstKind::VariableDeclarator(variable) => {
                let name = if variable.id.is_binding_identifier() { owner } else { "" };
                (name, variable.type_annotation.as_ref().map(|typed| typed.span), variable.init.as_ref())
            }
            AstKind::ObjectProperty(member) => (self.text(member.key.span()), None, Some(&member.value)),
            AstKind::TSAsExpression(cast) => ("", Some(cast.type_annotation.span()), Some(&cast.expression)),
            AstKind::TSSatisfiesExpression(cast) => {
                ("", Some(cast.type_annotation.span()), Some(&cast.expression))
            }
            AstKind::Function(function) => {
                return self.guess_results(
                    function.span,
                    function.return_type.as_ref().map(|typed| typed.span),
                    owner,
                );
            }
            AstKind::ArrowFunctionExpression(arrow) => {
                return self.guess_results(
                    arrow.span,
                    arrow.return_type.as_ref().map(|typed| typed.span),
                    owner,
                );
            }
            AstKind::StringLiteral(string) => return self.guess_literal(Literal::string(string.span), owner),
            AstKind::TemplateLiteral(template) => {
                return self.guess_literal(Literal::template(template), owner);
            }
            _ => return,
        };
        let by_name = match name {
            "sx" => Some(Usage { is_certain: false, ..Usage::SX }),
            _ if is_selector(name) && matches!(value, Some(Expression::ObjectExpression(_))) => {
                Some(Usage::GUESSED)
            }
            _ => (names_style(name) || matches!(name, "css" | "styleOverrides")).then_some(Usage::GUESSED),
        };
        if let Some((value, usage)) =
            value.zip(annotation.and_then(|span| self.usage_of_type(span)).or(by_name))
        {
            self.named(owner, |source| source.style(value, usage));
        }
    }

    fn guess_results(&mut self, function: Span, annotation: Option<Span>, owner: &str) {
        let Some(usage) = annotation.and_then(|span| self.usage_of_type(span)) else { return };
        let results = self.values.index.returns(function.start).to_vec();
        self.named(owner, |source| results.into_iter().for_each(|result| source.style(result, usage)));
    }

    fn guess_literal(&mut self, literal: Literal<'a>, owner: &str) {
        let text = self.text(literal.span);
        if !text.contains(['-', ':']) || self.is_read(&literal.span) {
            return;
        }
        // A mixin: a line of it is a whole declaration, and nothing before that is markup or code.
        let is_declaration = |line: &str| {
            let name =
                line.trim().strip_suffix(';').and_then(|line| line.split_once(": ")).map(|(name, _)| name);
            name.is_some_and(|name| {
                name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
                    && is_guarded(name, self.reading.catalog)
            })
        };
        let first = literal.template.and_then(|template| template.quasis.first());
        let lines = first.map_or("", |first| self.text(first.span)).lines();
        if lines.take_while(|line| !line.contains(['<', '='])).any(is_declaration) {
            self.named(owner, |source| source.block(literal, Usage::GUESSED));
        } else if self.reading.tailwind.get().is_some() {
            self.named(owner, |source| source.guess_classes(literal));
        }
    }
}

/// The `styled` of `styled(Button).attrs({})`.
fn first_of_chain<'a>(mut expression: &'a Expression<'a>) -> &'a Expression<'a> {
    /// Each call of a long chain asks, so none may look at all of it.
    const LONGEST: usize = 8;
    for _ in 0..LONGEST {
        expression = match expression.get_inner_expression() {
            Expression::CallExpression(call) => &call.callee,
            Expression::StaticMemberExpression(member) => &member.object,
            Expression::ComputedMemberExpression(member) => &member.object,
            first => return first,
        };
    }
    expression
}

fn names_classes(name: &str) -> bool {
    matches!(name, "class" | "className" | "classNames" | "classes" | "classList" | "tw")
        || ["Class", "Classes", "ClassName", "ClassNames"].iter().any(|end| name.ends_with(end))
}

/// Whether a key, with its quotes, is a selector such as `"&:hover"` or `".cm-line"`.
fn is_selector(key: &str) -> bool {
    key.strip_prefix(['"', '\'']).is_some_and(|key| key.starts_with(['&', '.']) && !key.contains('/'))
}

fn names_style(name: &str) -> bool {
    let one = name.strip_suffix(['s', 'S']).unwrap_or(name);
    one == "style" || one.ends_with("Style") || one.ends_with("STYLE")
}
