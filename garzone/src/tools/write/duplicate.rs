//! `duplicateNode`.

use std::collections::BTreeMap;

use compact_str::format_compact;
use foldhash::{HashMap, HashSet};

use super::copies::{copy, copy_plainly, detach_parts, drop_unused_offsets};
use super::longhands::Setting;
use super::meanings::{Target, flow_in, may_rewrite, plain_props};
use super::place::{InsertionPoint, first_node, parent_of};
use super::position::{NO_FREE_SPACE, free_space, is_board, set_offset};
use super::set::prepare_for;
use super::set_prop::set_props;
use super::sizes::sizes_of_copy;
use super::slots::{refuse_shown_by, resolve_movable};
use super::wrapping::{may_need_wrapping, wrap_long_texts};
use crate::tokens::Theme;
use crate::tools::args::Args;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::geometry::{Axis, px};
use crate::tools::raw_props::{Overrides, RawProps};
use crate::tools::read::nodes::push_parts;
use crate::tools::read::quote::quoted;
use crate::tools::subject::Subject;
use crate::tools::themes::ThemeWrite;
use crate::tools::working_copy::{Precondition, Slot};
use crate::tree::layer_names::LayerNames;
use crate::tree::{Edit, NodeId, Scalar, Text};

pub(in crate::tools) fn duplicate_node(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
    let is_first = tools.copy.edits_of_call().is_empty();
    let (Overrides(mut drafts), own) = (args.overrides()?, args.props()?);
    drafts.extend((!own.0.is_empty()).then(|| (Overrides::SELF.into(), own)));
    let source = args.require("nodeId", Args::text).and_then(|id| {
        // Beside its source, the copy of what a slot shows is in that slot too.
        if args.text("parentId")?.is_none() {
            resolve_movable(tools, std::slice::from_ref(&id))?;
        }
        tools.resolve(&id)
    });
    let tree = source.as_ref().ok().filter(|_| !drafts.is_empty()).map(|&slot| tools.copy.tree(slot));
    let tree = tree.transpose()?.unwrap_or_default();
    let (layers, ids) = (LayerNames::of(&tree), tree.walk().map(|node| &node.id).collect::<HashSet<_>>());
    // By id, so that their order does not count.
    let mut by_node: BTreeMap<NodeId, RawProps> = BTreeMap::new();
    for (id, draft) in drafts {
        let id = match (tools.resolve(&id), layers.find(&id)) {
            (Ok(original), _) if ids.contains(&tools.copy.node(original).id) => {
                tools.copy.node(original).id.clone()
            }
            _ if id == Overrides::SELF => tree.id.clone(),
            (_, [layer]) => layer.id.clone(),
            (_, []) if layers.names_top(&id) => tree.id.clone(),
            (_, several @ [_, _, ..]) => {
                let ids: Vec<_> = several.iter().take(8).map(|layer| quoted(&layer.id).to_string()).collect();
                let (name, ids) = (quoted(&id), ids.join(", "));
                tools
                    .memory
                    .faults
                    .add(&format!("overrides names {name}, which is several layers. Use one id of: {ids}."));
                continue;
            }
            _ => id,
        };
        by_node.entry(id).or_default().0.extend(draft.0);
    }
    let names_reusable = |props: &RawProps| props.0.iter().any(|(key, _)| key == "reusable");
    let stays_plain = by_node.get(&tree.id).is_some_and(names_reusable);
    let mut overrides = Vec::new();
    let themes = by_node.iter().map(|(id, draft)| (id.clone(), tools.theme_write(draft))).collect();
    let ways =
        by_node.iter().filter_map(|(id, draft)| Some((id.clone(), draft.get("flexDirection")?.clone())));
    let (ways, start) = (ways.collect(), tools.memory.faults.mark());
    for (id, mut draft) in by_node {
        let (original, mark) = (tools.resolve(&id), tools.memory.faults.mark());
        let targets = original.as_ref().map_or(&[][..], std::slice::from_ref);
        let theme = theme_in_copy(tools, args, targets.first().copied(), &themes)?;
        if let Some(&original) = targets.first().filter(|_| may_rewrite(tools, &draft)) {
            let (node, flow) = (tools.copy.effective(original)?, flow_in_copy(tools, args, original, &ways)?);
            let target = Target { kind: &node.kind, held: &node.props, flow };
            draft = tools.under(&theme, |tools| plain_props(tools, draft, target));
        }
        let settings = tools.under(&theme, |tools| prepare_for(tools, targets, draft));
        if let Ok(original) = original {
            tools.questions.are_about(|| Subject::copy_of(tools.copy.node(original)));
        }
        let settings = tools.memory.faults.note(settings)?;
        tools.memory.faults.are_in(mark, || Overrides::place(&id));
        if source.is_ok() {
            overrides.extend(tools.memory.faults.note(original)?.zip(settings));
        }
    }
    tools.memory.faults.stop_if_refused(start)?;

    let source = source?;
    let place = place(tools, source, args)?;
    let originals = tools.copy.subtrees(&[source], usize::MAX)?;
    originals.iter().for_each(|&slot| tools.copy.require(slot, Precondition::Content));
    let mut copies = HashMap::default();
    let mut node = (if stays_plain { copy_plainly } else { copy })(tools, source, &mut copies)?;
    for (key, size) in sizes_of_copy(tools, source, place.parent)? {
        node.props.set(key, Some(size));
    }
    let is_placed = |(original, settings): &(Slot, Vec<Setting>)| {
        *original == source && settings.iter().any(|(key, _)| key == "left" || key == "top")
    };
    let needs_space = !overrides.iter().any(is_placed) && is_board(tools, place.parent);
    let mut ids = originals.iter().map(|&slot| &tools.copy.node(slot).id);
    let holds_own_nodes = ids.any(|id| !id.contains('/') && !copies.contains_key(id));
    let (id, mut report) = (node.id.clone(), format!("Done. The new id is {}.", quoted(&node.id)));
    if node.copy_of.is_none() {
        drop_unused_offsets(tools, &mut node, place.parent)?;
        report += " It is an instance. For a separate copy, give reusable in its overrides.";
    }
    if tools.copy.draft().is_none() && tools.copy.owner(source)?.is_some() {
        detach_parts(&mut node, &tools.copy.host_ids())?;
    }
    tools.memory.faults.add_copies(&copies);
    place.insert(tools, node)?;
    if holds_own_nodes {
        pair_up(tools, &originals, &id, &mut copies)?;
    }
    if let Some(name) = args.text("as")? {
        tools.give_name(&name, &id)?;
        for (original, copy) in &copies {
            tools.give_name(&format!("{name}/{original}"), copy)?;
        }
    }

    // As edits of their own, overrides also reach a host that clones by `copyOf` alone.
    let mut reworded = Vec::new();
    // A frame's own props may store the places and sizes of its children, so theirs come later.
    if overrides.len() > 1 {
        let places: HashMap<Slot, usize> = originals.iter().copied().zip(0..).collect();
        overrides.sort_by_key(|(original, _)| places.get(original).copied());
    }
    for (original, settings) in overrides {
        let original = tools.copy.node(original).id.clone();
        let in_instance = || {
            let (instance, child) = original.split_once('/')?;
            Some(Text::from(format!("{}/{child}", copies.get(instance)?)))
        };
        let Some(copy) = copies.get(&original).cloned().or_else(in_instance) else {
            let fault =
                format!("overrides names {}, which is not in the node that is copied.", quoted(&original));
            tools.memory.faults.add(&fault);
            continue;
        };
        reworded.extend(settings.iter().any(|(key, _)| key == "text").then(|| copy.clone()));
        let set = tools.resolve(&copy).and_then(|copy| set_props(tools, vec![(vec![copy], settings)]));
        tools.memory.faults.note(set)?;
    }
    let mut long = Vec::new();
    for id in reworded {
        let Some(slot) = tools.copy.find(&id)? else { continue };
        long.extend(may_need_wrapping(&tools.copy.effective(slot)?.props).then_some(id));
    }
    wrap_long_texts(tools, &long)?;
    if needs_space {
        let board = tools.resolve(&id)?;
        let was = px(&tools.copy.effective(board)?.props, "left", &tools.catalog).or(Some(0.0));
        match free_space(tools, place.parent, Some(board))? {
            Some([left, _]) => set_offset(tools, board, Axis::X, was, left)?,
            None => report += NO_FREE_SPACE,
        }
    }
    for (original, copy) in &copies {
        tools.forward(&format_compact!("{id}/{original}"), copy);
    }
    let copy = tools.resolve(&id)?;
    // A call with many copies names the parts of the first only. The second tells how to reach the others'.
    let is_second =
        tools.copy.edits_of_call().iter().filter(|edit| matches!(edit, Edit::Insert { .. })).count() == 2;
    // The parts of an instance have the ids of its source's.
    let is_instance = tools.copy.node(source).props.get("component").is_some();
    if originals.len() > 1
        && if is_first {
            is_instance || !push_parts(&mut report, tools, copy)?
        } else {
            is_second && !is_instance
        }
    {
        let pattern = format!("{}/ID", tools.stand_ins.shorten(&id));
        report += &format!(" Until saved, {} is its copy of the layer ID.", quoted(&pattern));
    }
    Ok(report)
}

/// The axis that the copy of `original` will flow along, where the overrides give frames these directions.
fn flow_in_copy(
    tools: &mut ToolContext<'_>,
    args: &Args<'_>,
    original: Slot,
    ways: &HashMap<NodeId, Scalar>,
) -> CallResult<Option<Axis>> {
    let is_top = first_node(tools, args, "nodeId")? == Some(original);
    let parent = first_node(tools, args, "parentId")?.filter(|_| is_top).or(tools.copy.parent(original)?);
    match parent.and_then(|parent| ways.get(&tools.copy.node(parent).id)) {
        Some(way) => Ok(Some(if way.to_string().starts_with("column") { Axis::Y } else { Axis::X })),
        None => {
            let node = tools.copy.effective(original)?;
            Ok(flow_in(tools, parent, &node)?)
        }
    }
}

/// The theme that the copy of `original` will have, where the overrides make these `writes`.
fn theme_in_copy(
    tools: &mut ToolContext<'_>,
    args: &Args<'_>,
    original: Option<Slot>,
    writes: &HashMap<NodeId, ThemeWrite>,
) -> CallResult<Theme> {
    let Some((original, source)) =
        original.filter(|_| tools.has_themes()).zip(first_node(tools, args, "nodeId")?)
    else {
        return Ok(Theme::new());
    };
    let parent = first_node(tools, args, "parentId")?.or(tools.copy.parent(source)?);
    let mut theme = tools.theme_inside(parent)?;
    for slot in tools.copy.lineage(original)?.into_iter().rev().skip_while(|&slot| slot != source) {
        let write = writes.get(&tools.copy.node(slot).id).cloned().unwrap_or_default();
        theme = tools.theme_after(slot, theme, &write)?;
    }
    Ok(theme)
}

/// Finds the copies of what instances hold themselves, which the host has made and named.
fn pair_up(
    tools: &mut ToolContext<'_>,
    originals: &[Slot],
    copy: &NodeId,
    copies: &mut HashMap<NodeId, NodeId>,
) -> CallResult<()> {
    let copy = tools.resolve(copy)?;
    let made = tools.copy.subtrees(&[copy], usize::MAX)?;
    // The two trees have one shape, so a walk meets their nodes in one order.
    if made.len() == originals.len() {
        let id = |&slot: &Slot| tools.copy.node(slot).id.clone();
        copies.extend(originals.iter().map(id).zip(made.iter().map(id)));
    }
    Ok(())
}

/// Where the call says, or else after the source and the copies that the call has made there.
fn place(tools: &mut ToolContext<'_>, source: Slot, args: &Args<'_>) -> CallResult<InsertionPoint> {
    let is_part = tools.copy.owner(source)?.is_some();
    let own_parent = if is_part { None } else { Some(parent_of(tools, source)?) };
    let Some(parent) = args.text("parentId")?.map(|id| tools.resolve(&id)).transpose()?.or(own_parent) else {
        let id = quoted(&tools.copy.node(source).id);
        malformed!(
            "{id} is inside an instance, which can hold no copy of it. Give a parentId outside, or a slot."
        );
    };
    refuse_shown_by(tools, parent, &[source])?;
    if args.text("parentId")?.is_some() || args.text("before")?.is_some() {
        return InsertionPoint::in_parent(tools, parent, args);
    }
    let index = tools.copy.index_in(parent, source)?;
    let edits = tools.copy.edits_of_call().iter();
    let made: HashSet<_> =
        edits.filter(|edit| matches!(edit, Edit::Insert { .. })).map(Edit::target).collect();
    let next = tools.copy.node(parent).children[index + 1..].iter().find(|id| !made.contains(id)).cloned();
    let next = next.map(|id| tools.resolve(&id)).transpose()?;
    InsertionPoint::new(tools, parent, next)
}
