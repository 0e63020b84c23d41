//! Asks a port, and holds its answers to the contract.

use super::contract::{Change, ToolPort};
use super::description::Description;
use crate::error::{Error, Result};
use crate::tokens::{Catalog, Options};
use crate::tree::{Bounds, Edit, NodeId, NodeRecord};

/// The port's description, and its catalog with the theme axes and the props that are described.
pub(crate) fn catalog_and_description<P: ToolPort + ?Sized>(port: &mut P) -> Result<(Catalog, Description)> {
    let catalog = live_catalog(port)?;
    let host = port.describe()?.checked(&catalog)?;
    if host.own_part_ids && port.draft()?.is_some() {
        return Err(Error::port("describe: a port with a draft cannot have ownPartIds"));
    }
    Ok((catalog.with_props(&host.own_roles()).with_axes(host.themes.clone().unwrap_or_default()), host))
}

/// The port's catalog, or the seed catalog with the port's options if it has no tokens.
pub(crate) fn live_catalog<P: ToolPort + ?Sized>(port: &mut P) -> Result<Catalog> {
    Ok(match port.list_tokens()? {
        Some(catalog) if !catalog.gives_way_to_seed() => catalog,
        Some(empty) if *empty.options() != Options::default() => {
            Catalog::seed().with_options(empty.options().clone())
        }
        _ => Catalog::seed(),
    })
}

fn is_finite(&Bounds { x, y, width, height }: &Bounds) -> bool {
    (x + y + width + height).is_finite()
}

/// Reads `ids`, and holds the port to one answer for each, in order.
pub(crate) fn read_checked<P: ToolPort + ?Sized>(
    port: &mut P,
    ids: &[NodeId],
) -> Result<Vec<Option<NodeRecord>>> {
    let mut records = port.read_nodes(ids)?;
    records.iter_mut().flatten().for_each(|record| record.bounds = record.bounds.filter(is_finite));
    if records.len() != ids.len() {
        let (asked, given) = (ids.len(), records.len());
        return Err(Error::port(format!(
            "read_nodes: {given} answers for {asked} ids; give null for an unknown id"
        )));
    }
    match ids
        .iter()
        .zip(&records)
        .find_map(|(id, record)| Some((id, record.as_ref().filter(|r| r.id != *id)?)))
    {
        Some((id, record)) => {
            Err(Error::port(format!("read_nodes: asked for {id:?}, but got {:?}", record.id)))
        }
        None => Ok(records),
    }
}

/// Measures `ids`, and holds the port to one answer for each.
pub(crate) fn measure_checked<P: ToolPort + ?Sized>(
    port: &mut P,
    change: &Change,
    ids: &[NodeId],
) -> Result<Vec<Option<Bounds>>> {
    let bounds = port.measure(change, ids)?.unwrap_or_default();
    if bounds.len() != ids.len() {
        let (asked, given) = (ids.len(), bounds.len());
        return Err(Error::port(format!(
            "measure: {given} answers for {asked} ids; give null for a node without a box"
        )));
    }
    Ok(bounds.into_iter().map(|bounds| bounds.filter(is_finite)).collect())
}

/// The edits that the host refuses, each by its place with the reason. One that is asked edit by edit is asked no
/// further after its first veto.
pub(crate) fn vetoes<P: ToolPort + ?Sized>(
    port: &mut P,
    edits: &[Edit],
    mut ask_about_one: impl FnMut(&mut P, &Edit) -> Result<Option<String>>,
) -> Result<Vec<(usize, String)>> {
    let Some(answers) = port.check_edits(edits)? else {
        let veto = |(at, edit)| ask_about_one(port, edit).map(|why| Some((at, why?))).transpose();
        return edits.iter().enumerate().find_map(veto).into_iter().collect();
    };
    if answers.len() != edits.len() {
        let (asked, given) = (edits.len(), answers.len());
        return Err(Error::port(format!(
            "check_edits: {given} answers for {asked} edits; give null for one that you take"
        )));
    }
    Ok(answers.into_iter().enumerate().filter_map(|(at, why)| Some((at, why?))).collect())
}
