//! Nested groups of tokens: DTCG 2025.10, its older draft, Style Dictionary 3, and a set of Tokens Studio.

use super::extends::{self, Extension};
use super::json::Json;
use super::literal;
use super::metadata;
use super::pointer::Documents;
use super::state::Import;
use super::themed;
use crate::tokens::Variable;
use crate::tokens::variable::{Provenance, Value};

/// The longest name of a token, groups included.
const MAX_NAME_BYTES: usize = 1024;

/// What passes down from a group to its tokens.
#[derive(Clone, Copy, Default)]
struct Inherited<'a> {
    kind: Option<&'a str>,
    deprecated: bool,
}

struct Reader<'a> {
    import: &'a mut Import,
    provenance: &'a Provenance,
    documents: &'a Documents<'a>,
    path: String,
}

/// Reads every token under `root`.
pub(super) fn read(import: &mut Import, provenance: &Provenance, root: &Json<'_>, documents: &Documents<'_>) {
    Reader { import, provenance, documents, path: String::new() }.node(root, Inherited::default());
}

/// The first part of the first `{a.b}` in any value, which shows where the file's paths start.
pub(super) fn first_reference<'a>(node: &'a Json<'_>) -> Option<&'a str> {
    node.entries().iter().find_map(|(key, child)| match (&**key, child.str()) {
        ("$value" | "value", Some(text)) => text.split_once('{')?.1.split(['.', '}']).next(),
        _ => first_reference(child),
    })
}

/// A token's value. Without the `$`, `value` may also be the name of a token or a group.
fn value_of<'a>(node: &'a Json<'a>) -> Option<&'a Json<'a>> {
    fn holds_tokens(value: &Json<'_>) -> bool {
        let is_token =
            value.get("$value").is_some() || (value.get("value").is_some() && value.get("unit").is_none());
        is_token || value.entries().iter().any(|(_, child)| holds_tokens(child))
    }
    node.get("$value").or_else(|| node.get("value").filter(|value| !holds_tokens(value)))
}

impl<'a> Reader<'a> {
    fn node(&mut self, node: &'a Json<'a>, inherited: Inherited<'a>) {
        let extended = extends::target_of(node, self.documents);
        let own = node.at("$type").str().or_else(|| node.at("type").str());
        let inherited = Inherited {
            kind: own.or_else(|| extends::type_from(extended?, self.documents)).or(inherited.kind),
            deprecated: node.get("$deprecated").map_or(inherited.deprecated, Json::is_set),
        };
        // A bare `$ref` is an alias.
        let value = value_of(node)
            .or_else(|| node.get("$ref").filter(|_| extended.is_none()).map(|_| node))
            .filter(|_| !self.path.is_empty());
        if let Some(value) = value {
            self.token(node, value, inherited);
        } else if let Some(target) = extended {
            self.import.extensions.push(Extension::new(&self.path, target, self.provenance));
        } else if node.get("$type").is_some() && !self.path.is_empty() && lacks_value(node) {
            self.broken("has a `$type` but no `$value`".into());
        }
        for (key, child) in node.entries().iter().filter(|(_, child)| child.is_object()) {
            let length = self.path.len();
            match &**key {
                "$root" => {}
                _ if key.starts_with('$') => continue,
                "value" | "original" | "attributes" | "extensions" if value.is_some() => continue,
                _ if length == 0 => self.path.push_str(key),
                _ => self.path.extend([".", key]),
            }
            if self.path.len() > MAX_NAME_BYTES {
                self.path.truncate(self.path.floor_char_boundary(length.max(80)));
                self.broken(format!("holds a name of more than {MAX_NAME_BYTES} bytes"));
            } else {
                self.node(child, inherited);
            }
            self.path.truncate(length);
        }
    }

    fn broken(&mut self, why: String) {
        let variable = Variable { name: self.path.clone(), value: Value::Broken(why), ..Variable::default() };
        self.import.add(variable, self.provenance);
    }

    fn token(&mut self, node: &'a Json<'a>, value: &'a Json<'a>, inherited: Inherited<'a>) {
        let mut variable =
            Variable { name: self.path.clone(), deprecated: inherited.deprecated, ..Variable::default() };
        if let Some(kind) = inherited.kind {
            metadata::apply_type(&mut variable, kind);
        }
        for (key, data) in node.entries() {
            match &**key {
                "$description" | "description" | "comment" => {
                    metadata::apply_description(&mut variable, data)
                }
                "deprecated" => variable.deprecated |= data.is_set(),
                "$extensions" | "extensions" => metadata::apply_extensions(&mut variable, data),
                _ => {}
            }
        }
        let extensions = node.at("$extensions");
        // GitLab keeps themes in the value; Primer and Terrazzo keep them beside it.
        let (default, modes) = match value.get("default") {
            Some(default) => (default, Some(value)),
            None => (value, extensions.get("org.primer.overrides").or_else(|| extensions.get("mode"))),
        };
        let modes = modes.unwrap_or(&Json::Null);
        let read = |mode: Option<&'a Json<'a>>| {
            let value = mode.unwrap_or(default);
            let (holder, value) =
                mode.and_then(|mode| Some((mode, mode.get("$value")?))).unwrap_or((node, value));
            let text = literal::to_css(value, self.documents).and_then(|text| {
                let text = if inherited.kind == Some("letterSpacing") {
                    literal::letter_spacing(text)
                } else {
                    text
                };
                let text = literal::with_alpha(text, holder.at("alpha"));
                literal::modified(text, extensions.at("studio.tokens").at("modify"))
            });
            text.map_or_else(Value::Broken, Value::Text)
        };
        if self.import.themes.wants_all {
            for (_, mode) in modes.entries() {
                self.import.add(Variable { value: read(Some(mode)), ..variable.clone() }, self.provenance);
            }
        }
        let chosen = modes.is_object().then(|| self.import.themes.pick_exactly(modes.keys())).flatten();
        variable.value = read(chosen.map(|at| &modes.entries()[at].1));
        match themed::read(extensions.at("garzone").at("themed"), self.documents) {
            Ok(values) => variable.themed = values,
            Err(why) => variable.value = Value::Broken(why),
        }
        self.import.add(variable, self.provenance);
    }
}

/// Whether a node holds no group or token, yet more than an empty group would.
fn lacks_value(node: &Json<'_>) -> bool {
    let is_member =
        |key: &str, child: &Json<'_>| child.is_object() && (key == "$root" || !key.starts_with('$'));
    !node.entries().iter().any(|(key, child)| is_member(key, child))
        && node.keys().any(|key| !matches!(key, "$type" | "$description" | "$extensions" | "$deprecated"))
}
