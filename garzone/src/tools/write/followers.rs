//! Tells a model that has changed a component how many instances follow.

use foldhash::{HashMap, HashSet};

use crate::error::Result;
use crate::layout::Source;
use crate::tools::context::ToolContext;
use crate::tools::read::quote::quoted;
use crate::tools::working_copy::Walk;
use crate::tree::vocabulary::is_passed_on;
use crate::tree::{Edit, MAX_DEPTH, NodeId};

const MAX_COMPONENTS: usize = 4;
/// How many of a host's nodes are read to find its instances.
const MAX_SEARCHED: usize = 2_000;

/// A sentence for each component that the edits from `first` on have changed.
pub(in crate::tools) fn followers(tools: &mut ToolContext<'_>, first: usize) -> Result<Vec<String>> {
    let is_new_component = |edit: &Edit| match edit {
        Edit::Set { key, .. } => key == "reusable",
        Edit::Insert { node, .. } => node.walk().any(|node| node.props.get("reusable").is_some()),
        _ => false,
    };
    let edits = tools.copy.edits();
    if edits.len() == first || tools.host.components.is_empty() && !edits.iter().any(is_new_component) {
        return Ok(Vec::new());
    }
    let mut sentences = Vec::new();
    for id in changed_components(tools, first)? {
        let by_source = |mut source: Box<dyn Source + '_>| shown(&mut *source, &id, &mut HashMap::default());
        let (count, bound) = match tools.copy.draft().and_then(|draft| draft.source()).map(by_source) {
            Some(Ok(Some(count))) => (count, ""),
            _ => on_page(tools, &id).map(|(instances, bound)| (instances.len(), bound))?,
        };
        let (noun, verb) = if count == 1 { ("instance", "follows") } else { ("instances", "follow") };
        sentences.extend((count > 0).then(|| format!("{bound}{count} {noun} of {} {verb}.", quoted(&id))));
    }
    Ok(sentences)
}

/// The nearest component at or above each changed node.
fn changed_components(tools: &mut ToolContext<'_>, first: usize) -> Result<Vec<NodeId>> {
    let (mut changed, mut departed) = (Vec::new(), Vec::new());
    for edit in &tools.copy.edits()[first..] {
        match edit {
            Edit::Set { id, key, .. } => changed.push((id.clone(), is_passed_on(key))),
            Edit::Insert { parent, .. } | Edit::Move { parent, .. } => changed.push((parent.clone(), true)),
            Edit::Remove { .. } => {}
        }
        departed
            .extend(matches!(edit, Edit::Move { .. } | Edit::Remove { .. }).then(|| edit.target().clone()));
    }
    changed.extend(departed.iter().filter_map(|id| Some((tools.copy.first_parent(id)?.clone(), true))));
    changed.dedup();
    let (mut seen, mut components) = (HashSet::default(), Vec::new());
    for (id, counts_itself) in changed {
        let Some(slot) = tools.copy.find(&id)? else { continue };
        let mut next = if counts_itself { Some(slot) } else { tools.copy.parent(slot)? };
        while let Some(slot) = next.filter(|&slot| seen.insert(slot) && components.len() < MAX_COMPONENTS) {
            if tools.copy.is_component(slot, &tools.host) {
                components.push(tools.copy.node(slot).id.clone());
                break;
            }
            next = tools.copy.parent(slot)?;
        }
    }
    Ok(components)
}

/// How often a component is shown: by its instances, and by those of the components that are or hold one of them.
fn shown(source: &mut dyn Source, id: &NodeId, known: &mut HashMap<NodeId, usize>) -> Result<Option<usize>> {
    let Some(instances) = source.instances_of(id) else { return Ok(None) };
    let mut count = instances.len();
    for instance in instances {
        // `known` has how often each node is shown in instances, as a part or as their component.
        let (mut path, mut next) = (Vec::new(), Some(instance));
        while let Some(id) = next.take_if(|id| !known.contains_key(id) && path.len() <= MAX_DEPTH) {
            next = source.parent(&id)?;
            path.push(id);
        }
        let mut times = next.map_or(0, |id| known[&id]);
        for id in path.into_iter().rev() {
            known.insert(id.clone(), times);
            times = times.saturating_add(shown(source, &id, known)?.unwrap_or(0));
            known.insert(id, times);
        }
        count = count.saturating_add(times);
    }
    Ok(Some(count))
}

/// The instances on the pages, and the words that say if there may be more.
pub(super) fn on_page(tools: &mut ToolContext<'_>, id: &NodeId) -> Result<(Vec<NodeId>, &'static str)> {
    let (mut walk, mut instances) = (Walk::new(&tools.pages()?, usize::MAX, 256), Vec::new());
    for _ in 0..MAX_SEARCHED {
        let Some((slot, _)) = walk.next(&mut tools.copy)? else { return Ok((instances, "")) };
        let node = tools.copy.node(slot);
        instances.extend((node.props.text("component") == Some(id)).then(|| node.id.clone()));
    }
    Ok((instances, "At least "))
}
