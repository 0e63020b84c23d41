//! Garzone's own form: a list of tokens, in which all but a name and a value may be left out.

use super::json::Json;
use super::pointer::Documents;
use super::state::Import;
use super::{literal, metadata, themed};
use crate::tokens::variable::{Numbers, Provenance, Value};
use crate::tokens::{Role, Roles, TokenKind, Variable};

pub(super) fn read(import: &mut Import, provenance: &Provenance, tokens: &[Json<'_>]) {
    for (token, number) in tokens.iter().zip(1..) {
        let id = token.at("id").str();
        let name = token.at("name").str().or(id);
        let mut variable = Variable::new(name.map_or_else(|| format!("token {number}"), str::to_owned), "");
        variable.id = id.map(|id| id.strip_prefix("--").unwrap_or(id).to_owned());
        let filled =
            name.ok_or("has neither an `id` nor a `name`".into()).and_then(|_| fill(&mut variable, token));
        if let Err(why) = filled {
            variable.value = Value::Broken(why);
        }
        import.add(variable, provenance);
    }
}

fn fill(variable: &mut Variable, token: &Json<'_>) -> Result<(), String> {
    let value = token.at("value");
    variable.value = Value::Text(literal::to_css(value, &Documents::default())?);
    variable.themed = themed::read(token.at("themed"), &Documents::default())?;
    for (key, field) in token.entries().iter().filter(|(_, field)| !matches!(field, Json::Null)) {
        let malformed = |why: String| format!("`{key}`: {why}");
        match (&**key, field.str()) {
            ("kind", Some("other")) => variable.kind = Some(TokenKind::Other),
            ("kind" | "type", Some(kind)) => metadata::apply_type(variable, kind),
            ("description", _) => metadata::apply_description(variable, field),
            ("deprecated", _) => variable.deprecated = field.is_set(),
            ("fontSize", _) => variable.font_size = Some(field.is_set()),
            ("css", Some(css)) => variable.css = Some(css.to_owned()),
            ("learnedRoles", _) => variable.learned_roles = field.to().map_err(malformed)?,
            ("language", _) => variable.language = field.to().map_err(malformed)?,
            ("computed", _) => variable.computed = field.is_set(),
            ("tailwind", _) => variable.tailwind = field.to().map_err(malformed)?,
            ("synonyms", _) => variable.synonyms = field.to().map_err(malformed)?,
            _ => {}
        }
    }
    let stated = token.get("roles").or(token.get("role")).unwrap_or(&Json::Null);
    if let Some(roles) = stated.to::<Option<Roles>>().map_err(|why| format!("`roles`: {why}"))? {
        *variable = std::mem::take(variable).roles(roles);
        if let Ok(Some(rule)) = token.at("rule").to() {
            variable.roles = Some((roles, Some(rule)));
        }
        if roles.intersects(Roles::of(&[Role::Spacing, Role::Radius])) {
            variable.numbers = Numbers::Lengths;
        } else if value.str().is_some() && variable.kind.is_some() {
            // All is stated, as when a catalog was written out, so the name must not change the kind.
            variable.numbers = Numbers::Css;
        }
    }
    Ok(())
}
