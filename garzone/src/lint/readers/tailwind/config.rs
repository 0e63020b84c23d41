//! What a Tailwind 3 config says besides its theme.

use std::path::Path;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Expression, ObjectExpression};
use oxc_ast_visit::{Visit, walk};
use oxc_parser::Parser;
use oxc_span::SourceType;

/// The `prefix` of a config that has been read as a theme, and so is within the parser's limits.
pub(super) fn prefix(path: &Path, text: &str) -> Option<String> {
    let (allocator, mut found) = (Allocator::default(), Prefix(None));
    let source_type = SourceType::from_path(path).ok().filter(|_| text.contains("prefix"))?;
    found.visit_program(&Parser::new(&allocator, text, source_type).parse().program);
    found.0
}

struct Prefix(Option<String>);

impl<'a> Visit<'a> for Prefix {
    fn visit_object_expression(&mut self, object: &ObjectExpression<'a>) {
        let get = |key: &str| {
            let mut members = object.properties.iter().filter_map(|member| member.as_property());
            members.find(|member| member.key.is_specific_static_name(key)).map(|member| &member.value)
        };
        // The options of a plugin, which lie within the config, may have a prefix too.
        if !["content", "theme", "presets", "purge"].iter().any(|key| get(key).is_some()) {
            walk::walk_object_expression(self, object);
        } else if let Some(Expression::StringLiteral(prefix)) = get("prefix") {
            self.0 = Some(prefix.value.to_string());
        }
    }
}
