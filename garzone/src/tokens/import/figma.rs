//! The answer of Figma's REST API for a file's local variables.

use foldhash::{HashMap, HashSet};

use super::figma_modes::{Choice, choose, name_of};
use super::json::Json;
use super::pointer::Documents;
use super::state::Import;
use super::{literal, metadata};
use crate::tokens::Variable;
use crate::tokens::variable::{Numbers, Provenance, Value};

/// The part that holds the variables, if `root` is such an answer.
pub(super) fn find<'a>(root: &'a Json<'a>) -> Option<&'a Json<'a>> {
    [root.at("meta"), root].into_iter().find(|meta| meta.get("variableCollections").is_some())
}

/// The REST API keys its lists by id; plugins write them as arrays.
fn members<'a>(list: &'a Json<'a>) -> impl Iterator<Item = (&'a str, &'a Json<'a>)> {
    let items = list.items().iter().map(|item| (item.at("id").str().unwrap_or_default(), item));
    list.entries().iter().map(|(id, item)| (&**id, item)).chain(items)
}

pub(super) fn read(import: &mut Import, provenance: &Provenance, meta: &Json<'_>) {
    let collections: Vec<_> = members(meta.at("variableCollections")).collect();
    let (choices, unknown) = (choose(&collections, &mut import.themes), Choice::default());
    let collection_of = |item: &Json<'_>| {
        item.at("variableCollectionId").str().and_then(|id| choices.get(id)).unwrap_or(&unknown)
    };
    let is_deleted = |item: &Json<'_>| item.at("deletedButReferenced").is_set();

    // A name is unique only within its collection. The variable that designers are offered keeps it.
    let mut in_turn: Vec<_> = members(meta.at("variables")).collect();
    in_turn.sort_by_key(|&(id, item)| {
        (is_deleted(item), item.at("remote").is_set(), item.at("scopes").items().is_empty(), id)
    });
    let mut taken = HashSet::default();
    let names: HashMap<_, _> = (in_turn.into_iter())
        .map(|(id, item)| {
            let name = name_of(item);
            let longer =
                [collection_of(item).name, id].into_iter().map(|group| format!("{group:.200}/{name}"));
            let mut spellings = std::iter::once(name.to_owned()).chain(longer);
            (id, spellings.find(|name| taken.insert(name.clone())).unwrap_or_default())
        })
        .collect();

    let overrides = collections.iter().flat_map(|(_, one)| one.at("variableOverrides").entries());
    let by_mode = members(meta.at("variables")).map(|(_, item)| item.at("valuesByMode"));
    let values = by_mode.chain(overrides.map(|(_, by_mode)| by_mode)).flat_map(Json::entries);
    let opacities: HashSet<_> = values.filter_map(|(_, value)| value.at("opacity").at("id").str()).collect();

    for (id, item) in members(meta.at("variables")) {
        let values = item.at("valuesByMode");
        let Choice { mode, overrides, .. } = collection_of(item);
        let value =
            overrides.iter().find_map(|(all, mode)| all.at(id).get(mode)).or_else(|| values.get((*mode)?));
        let value = value.or(values.entries().first().map(|(_, value)| value)).unwrap_or(&Json::Null);
        let read = |value: &Json<'_>| value_of(value, &names);
        if import.themes.wants_all {
            let overrides =
                collections.iter().flat_map(|(_, one)| one.at("variableOverrides").at(id).entries());
            for (_, value) in values.entries().iter().chain(overrides) {
                import.add(
                    Variable { name: names[id].clone(), value: read(value), ..Variable::default() },
                    provenance,
                );
            }
        }
        let mut variable = Variable {
            name: names[id].clone(),
            value: read(value),
            private: is_deleted(item),
            ..Variable::default()
        };
        metadata::apply_type(&mut variable, item.at("resolvedType").str().unwrap_or_default());
        metadata::apply_scopes(&mut variable, item.at("scopes"));
        if opacities.contains(id) {
            variable.numbers = Numbers::Opacity;
        }
        metadata::apply_code_syntax(&mut variable, item.at("codeSyntax"));
        metadata::apply_description(&mut variable, item.at("description"));
        import.add(variable, provenance);
    }
}

/// `names` has the name of each variable by its id.
fn value_of(value: &Json<'_>, names: &HashMap<&str, String>) -> Value {
    let target =
        |value: &Json<'_>| value.at("id").str().map(|id| names.get(id).map_or(id, String::as_str).to_owned());
    if let Some(name) = target(value) {
        return Value::Alias(name);
    }
    let css = |part: &Json<'_>| {
        target(part)
            .map_or_else(|| literal::to_css(part, &Documents::default()), |name| Ok(format!("{{{name}}}")))
    };
    let text = match (value.get("color"), value.get("opacity")) {
        (Some(color), Some(opacity)) => {
            let unit = if opacity.number().is_some() { "%" } else { "" };
            css(color).and_then(|color| Ok(format!("rgba({color}, {}{unit})", css(opacity)?)))
        }
        _ => css(value),
    };
    text.map_or_else(Value::Broken, Value::Text)
}
