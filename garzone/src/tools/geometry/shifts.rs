//! Tells whether a write has moved nodes on their boards.

use foldhash::HashMap;
use kurbo::Rect;

use crate::error::Result;
use crate::tools::context::ToolContext;
use crate::tools::layouts::{Version, unless_too_large};
use crate::tools::read::quote::quoted;
use crate::tools::working_copy::Slot;
use crate::tree::NodeId;

/// Lengths that differ by less than this look the same.
pub(in crate::tools) const TOLERANCE: f64 = 0.5;

/// The boxes that some nodes had on their boards. Only Garzone's own layout gives them.
#[derive(Default)]
pub(in crate::tools) struct BoardBoxes(Vec<(Slot, NodeId, Rect)>);

impl BoardBoxes {
    pub fn of(tools: &mut ToolContext<'_>, slots: &[Slot]) -> Result<Self> {
        let (mut boxes, mut layouts) = (Vec::new(), HashMap::default());
        for &slot in if tools.has_layout() { slots } else { &[] } {
            let id = tools.copy.node(slot).id.clone();
            let Some(board) = tools.board_of(Version::Working, &id)? else { continue };
            if !layouts.contains_key(&board) {
                let layout = unless_too_large(tools.layout(Version::Working, &board))?;
                layouts.insert(board.clone(), layout);
            }
            let own = layouts[&board].as_ref().and_then(|layout| layout.get(&id));
            boxes.extend(own.filter(|own| own.is_enabled).map(|own| (slot, board, own.bounds)));
        }
        Ok(Self(boxes))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The first node that is now seen otherwise on the same board, with its box then and now.
    pub fn first_shift(&self, tools: &mut ToolContext<'_>) -> Result<Option<(Slot, Rect, Rect)>> {
        let slots: Vec<Slot> = self.0.iter().map(|(slot, ..)| *slot).collect();
        let now: HashMap<_, _> =
            Self::of(tools, &slots)?.0.into_iter().map(|(slot, board, rect)| (slot, (board, rect))).collect();
        Ok(self.0.iter().find_map(|(slot, board, then)| {
            let (_, now) = now.get(slot).filter(|(own, _)| own == board)?;
            let edges = [now.x0 - then.x0, now.y0 - then.y0, now.x1 - then.x1, now.y1 - then.y1];
            edges.iter().any(|px| px.abs() > TOLERANCE).then_some((*slot, *then, *now))
        }))
    }

    /// A sentence for the model, if one of them has not stayed.
    pub fn shift_note(&self, tools: &mut ToolContext<'_>) -> Result<String> {
        let told =
            |rect: Rect| format!("{:.0}x{:.0} at {:.0},{:.0}", rect.width(), rect.height(), rect.x0, rect.y0);
        Ok(self.first_shift(tools)?.map_or_else(String::new, |(slot, then, now)| {
            let id = quoted(&tools.copy.node(slot).id);
            format!(" The layout has changed: {id} was {} and is {}.", told(then), told(now))
        }))
    }
}
