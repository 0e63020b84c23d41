//! An instance as its component and what differs from it.

use std::collections::VecDeque;
use std::sync::Arc;

use super::effect::{PropList, has_idle_offsets, hides, with_effect};
use super::line::{Detail, Line, Room, outline_props};
use super::notes::slot_mark;
use super::quote::push_word;
use crate::error::Result;
use crate::tools::context::ToolContext;
use crate::tools::geometry::PlacingRules;
use crate::tools::working_copy::{Slot, Walk};
use crate::tree::vocabulary::is_passed_on;
use crate::tree::{NodeId, NodeRecord};

/// A larger instance is shown layer by layer, as a frame is.
pub(super) const MOST_PARTS: usize = 256;

/// An instance or one of its layers, with the node that it comes from.
pub(super) struct Part {
    pub slot: Slot,
    pub node: Arc<NodeRecord>,
    source: Slot,
    /// Whether its source is a component, and not a layer of one.
    is_top: bool,
    /// Their places among the parts. It has none if its children are not its source's.
    pub children: std::ops::Range<usize>,
    pub has_own_children: bool,
}

/// The instance and its layers, level by level. `None` if they are too many, or do not match a component's.
pub(super) fn parts_of(tools: &mut ToolContext<'_>, instance: Slot) -> Result<Option<Vec<Part>>> {
    let (copy, mut walk) = (&mut tools.copy, Walk::new(&[instance], usize::MAX, MOST_PARTS));
    let (mut parts, mut sources) = (Vec::<Part>::new(), VecDeque::<NodeId>::new());
    while let Some((slot, _)) = walk.next(copy)? {
        let node = copy.effective(slot)?;
        let mut source = sources.pop_front().map(|id| copy.find(&id)).transpose()?.flatten();
        let paired = source.map(|source| copy.effective(source)).transpose()?;
        let component = node.props.text("component").filter(|_| node.kind == "instance");
        let is_top = paired
            .is_none_or(|paired| paired.kind != node.kind || paired.props.text("component") != component);
        if is_top {
            source = component.map(|id| copy.find(id)).transpose()?.flatten();
        }
        let Some(source) = source else { return Ok(None) };
        let (model, first) = (copy.effective(source)?, parts.len() + sources.len() + 1);
        let is_its_part = |(id, source): (&NodeId, &NodeId)| {
            id.strip_suffix(&**source).is_some_and(|rest| rest.ends_with('/'))
        };
        let has_own_children = node.children.len() != model.children.len()
            || !node.children.iter().zip(&model.children).all(is_its_part);
        let count = if has_own_children { 0 } else { model.children.len() };
        if first + count > MOST_PARTS {
            return Ok(None);
        }
        if has_own_children {
            walk.skip_children(slot);
        } else {
            copy.load(&model.children)?;
            sources.extend(model.children.iter().cloned());
        }
        parts.push(Part { slot, node, source, is_top, children: first..first + count, has_own_children });
    }
    Ok(Some(parts))
}

impl Part {
    /// Whether a model has to see it even if nothing of it is overridden.
    fn is_telling(&self, tools: &ToolContext<'_>) -> bool {
        self.is_top
            || self.has_own_children
            || self.node.props.get("text").is_some()
            || !slot_mark(tools, &self.node.id).is_empty()
    }

    pub fn outline(&self, tools: &mut ToolContext<'_>, is_board: bool, room: Room) -> Option<Line> {
        (self.is_telling(tools) || self.is_hidden())
            .then(|| Line::new(tools, &self.node, outline_props(&self.node, is_board), Detail::Outline, room))
    }

    fn is_hidden(&self) -> bool {
        self.node.props.iter().any(|(key, value)| hides(key, value))
    }

    /// Its text or icon, and what differs from its source. `None` if it has nothing to tell.
    pub fn overrides(
        &self,
        tools: &mut ToolContext<'_>,
        rules: PlacingRules,
        shows_icons: bool,
        room: Room,
    ) -> Result<Option<Line>> {
        let (node, source) = (&*self.node, tools.copy.effective(self.source)?);
        let is_telling =
            self.is_telling(tools) || self.is_hidden() || shows_icons && node.props.get("icon").is_some();
        let idle = [
            has_idle_offsets(tools, rules, self.slot, node)?,
            has_idle_offsets(tools, rules, self.source, &source)?,
        ];
        if !is_telling && idle[0] == idle[1] && node.props == source.props {
            return Ok(None);
        }
        let (held, model) = (node.props.folded(), source.props.folded());
        let (own, mut inherited) = (with_effect(&held, rules, idle[0]), with_effect(&model, rules, idle[1]));
        inherited.retain(|(key, _)| *key != "reusable" && (!self.is_top || is_passed_on(key)));
        let has = |props: &PropList<'_>, wanted: &str| props.iter().any(|(key, _)| *key == wanted);
        // A default counts where it undoes a value of the source.
        let differs =
            |prop: &(&str, _)| (has(&own, prop.0) || has(&inherited, prop.0)) && !inherited.contains(prop);
        let lacking = || inherited.iter().filter(|(key, _)| held.get(key).is_none());
        if !is_telling && !held.iter().any(|prop| differs(&prop)) && lacking().next().is_none() {
            return Ok(None);
        }
        let has_content = has(&own, "text") || has(&own, "icon");
        let is_always_shown = |key: &str| match key {
            "text" | "icon" => true,
            "name" => self.is_top || !has_content,
            "component" => self.is_top,
            _ => held.get(key).is_some_and(|value| hides(key, value)),
        };
        let shown = held.iter().filter(|prop| is_always_shown(prop.0) || differs(prop)).collect();
        let mut line = Line::new(tools, node, shown, Detail::Overrides, room);
        for (key, _) in lacking() {
            line.notes.push_str(" (no ");
            push_word(&mut line.notes, key, 40);
            line.notes.push(')');
        }
        if self.has_own_children {
            line.notes.push_str(" (own children)");
        }
        Ok(Some(line))
    }
}
