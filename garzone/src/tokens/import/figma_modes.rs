//! Which mode of each of Figma's collections is read, and which extension of it.

use foldhash::HashMap;

use super::json::Json;
use super::theme::Themes;

/// The most collections that extend one another in a row.
const MAX_CHAIN: usize = 32;

/// Where the variables of one collection get their values.
#[derive(Default)]
pub(super) struct Choice<'a> {
    pub name: &'a str,
    pub mode: Option<&'a str>,
    /// The overrides of the chosen extension and then of those that it extends, each with its mode.
    pub overrides: Vec<(&'a Json<'a>, &'a str)>,
}

pub(super) fn name_of<'a>(item: &'a Json<'a>) -> &'a str {
    item.at("name").str().unwrap_or_default()
}

/// The choice for each collection, by its id.
pub(super) fn choose<'a>(
    collections: &[(&'a str, &'a Json<'a>)],
    themes: &mut Themes,
) -> HashMap<&'a str, Choice<'a>> {
    let by_id: HashMap<_, _> = collections.iter().copied().collect();
    let parent =
        |collection: &Json<'_>| by_id.get_key_value(collection.at("parentVariableCollectionId").str()?);
    let mut choices = HashMap::default();
    for &(mut id, mut collection) in collections {
        let (name, modes) = (name_of(collection), collection.at("modes").items());
        let chosen = themes.pick(Some(name), modes.iter().map(name_of));
        let mut mode = chosen.map_or(collection.at("defaultModeId"), |at| modes[at].at("modeId")).str();
        if parent(collection).is_none() {
            choices.entry(id).or_insert(Choice { name, mode, overrides: Vec::new() });
            continue;
        }
        // A bare `dark` is no choice of a brand.
        if themes.pick_exactly([name].into_iter()).is_none()
            && !themes.names_axis(name, modes.iter().map(name_of))
        {
            continue;
        }
        let mut overrides = Vec::new();
        while let Some((above_id, above)) = parent(collection).filter(|_| overrides.len() < MAX_CHAIN) {
            overrides.push((collection.at("variableOverrides"), mode.unwrap_or_default()));
            let own = collection.at("modes").items().iter().find(|one| one.at("modeId").str() == mode);
            mode = own.and_then(|own| own.at("parentModeId").str()).or(above.at("defaultModeId").str());
            (id, collection) = (above_id, above);
        }
        choices.insert(id, Choice { name: name_of(collection), mode, overrides });
    }
    choices
}
