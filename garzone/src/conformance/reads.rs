//! The checks that change nothing.

use super::replica::Replica;
use super::report::{CheckResult, NotPassed, require};
use crate::port::{Description, Selection, ToolPort, live_catalog, read_checked};
use crate::tokens::Catalog;
use crate::tree::vocabulary::prop_kind;
use crate::tree::{NodeId, NodeRecord};

/// An id that no node has. It is a number, so that a host with integer ids can parse it.
pub(super) const UNKNOWN_ID: &str = "2147480021";

pub(super) fn exists(port: &mut dyn ToolPort, id: &NodeId) -> CheckResult<bool> {
    Ok(read_checked(port, std::slice::from_ref(id))?[0].is_some())
}

pub(super) fn page(port: &mut dyn ToolPort, root: &NodeId) -> CheckResult<Replica> {
    let page = Replica::read(port, root)?;
    for NodeRecord { id, props, inherited, .. } in page.records() {
        let stray = inherited.iter().find(|key| props.get(key).is_none());
        require!(
            stray.is_none(),
            "{id:?} lists {:?} as inherited, but has no such prop",
            stray.map_or("", |key| key)
        );
    }
    if let Some(parent) = page.get(root).and_then(|root| root.parent.as_ref()) {
        require!(
            page.get(parent).is_none(),
            "the page {root:?} has its own descendant {parent:?} as its parent"
        );
        require!(exists(port, parent)?, "the page {root:?} has the parent {parent:?}, which reads as null");
    }
    Ok(page)
}

/// The pages besides the one being worked on.
pub(super) fn other_pages(
    port: &mut dyn ToolPort,
    host: &Description,
    root: &NodeId,
) -> CheckResult<Vec<Replica>> {
    let read = |id: &NodeId| {
        let tree = page(port, id)?;
        require!(
            tree.get(id).is_some_and(|top| top.parent.is_none()),
            "the page {id:?} should have no parent"
        );
        Ok(tree)
    };
    host.pages.iter().map(|page| &page.id).filter(|id| *id != root).map(read).collect()
}

pub(super) fn selection(port: &mut dyn ToolPort, selection: &Selection) -> CheckResult {
    for (id, record) in selection.ids.iter().zip(read_checked(port, &selection.ids)?) {
        require!(record.is_some(), "{id:?} is selected, but reads as null");
    }
    Ok(())
}

/// Answers follow the ids: in any order, with repeats, and with null for those that a model made up.
pub(super) fn batch(port: &mut dyn ToolPort, page: &Replica) -> CheckResult {
    let known = page.ids.iter().take(8).rev().cloned();
    let unknown = [UNKNOWN_ID, "no such node"].map(NodeId::from);
    let ids: Vec<_> = known.clone().chain(unknown).chain(known).collect();
    for (id, record) in ids.iter().zip(read_checked(port, &ids)?) {
        match (page.get(id), record) {
            (Some(_), None) => return Err(NotPassed::Wrong(format!("{id:?} reads as null among other ids"))),
            (None, Some(_)) => {
                return Err(NotPassed::Wrong(format!("there is no node {id:?}, so it should be null")));
            }
            _ => {}
        }
    }
    Ok(())
}

pub(super) fn description(port: &mut dyn ToolPort, host: &Description, catalog: &Catalog) -> CheckResult {
    for key in host.props.iter().flatten() {
        require!(
            prop_kind(key).is_some() || catalog.options().props.contains_key(key.as_str()),
            "the prop {key:?} is not in the vocabulary, so give it a kind, words, a range or roles in `props`"
        );
    }
    for component in &host.components {
        require!(exists(port, &component.id)?, "the component {:?} reads as null", component.id);
    }
    Ok(())
}

pub(super) fn new_ids(port: &mut dyn ToolPort) -> CheckResult {
    let (Some(first), Some(second)) = (port.new_id()?, port.new_id()?) else { return Ok(()) };
    require!(first != second, "new_id gave {first:?} twice; an id is taken once given, even before a commit");
    for id in [first, second] {
        require!(!id.is_empty() && !exists(port, &id)?, "new_id gave {id:?}, which is empty or in use");
    }
    Ok(())
}

/// What changes between reads would make every commit a conflict.
pub(super) fn stable(port: &mut dyn ToolPort, page: &Replica, catalog: &Catalog) -> CheckResult {
    require!(live_catalog(port)? == *catalog, "list_tokens gave other tokens the second time");
    page.compare(port).map_err(|failure| failure.because("reads must not change unless the document does"))
}
