//! The `grid` of `alignNodes`: the only snap in Garzone, made on request and reported value by value.

use foldhash::{HashMap, HashSet};

use super::set::set_computed;
use crate::css::split_values;
use crate::guard::scale_of;
use crate::tokens::{Catalog, Role};
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::geometry::{Placing, PlacingRules};
use crate::tools::read::quote::{push, quoted, some_ids};
use crate::tools::themes::ThemeWrite;
use crate::tools::working_copy::Slot;
use crate::tree::{Edit, NodeId, Scalar};

/// Steps below this are for fine work, and would make a grid that everything is on already. It is also the grid of a
/// project without a scale.
const LEAST_GRID_PX: f64 = 4.0;
/// How many nodes a line of the report names.
const MOST_NAMED: usize = 4;

/// The lengths that values go to.
struct Grid {
    /// Those of the spacing scale, rising. Without any, each multiple of the unit is one.
    steps: Vec<f64>,
    unit: f64,
}

impl Grid {
    /// With `step`, only its multiples count.
    fn of(catalog: &Catalog, step: Option<f64>) -> CallResult<Self> {
        let scale = catalog.with_role(Role::Spacing).filter_map(|token| token.px);
        let mut steps: Vec<f64> = scale.filter(|px| *px > 0.0).collect();
        steps.sort_by(f64::total_cmp);
        if let Some(step) = step.filter(|_| !steps.is_empty()) {
            steps.retain(|px| px % step == 0.0);
            if steps.is_empty() {
                malformed!("The spacing scale has no multiple of {step}px. Leave step out.");
            }
        }
        let coarse = steps.iter().find(|px| **px >= LEAST_GRID_PX).or(steps.last()).copied();
        Ok(Self { unit: step.or(coarse).unwrap_or(LEAST_GRID_PX), steps })
    }

    /// `None` for a gap or a padding that is negative or far past the end of the scale, where the nearest step would be another design.
    ///
    /// A tie goes down, so that less can overflow.
    fn nearest(&self, px: f64, is_position: bool) -> Option<f64> {
        if px < 0.0 && !is_position {
            return None;
        }
        let past_end = self.steps.last().map(|largest| px.abs() - largest);
        // A page is larger than any scale, so positions go on in multiples of the unit.
        if past_end.is_none_or(|past| is_position && past > 0.0) {
            return Some(((px.abs() / self.unit - 0.5).ceil() * self.unit).copysign(px) + 0.0);
        }
        let distance = |step: &f64| (step - px.abs()).abs();
        let steps = [0.0].into_iter().chain(self.steps.iter().copied());
        let nearest = steps.min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
        (past_end <= Some(nearest / 4.0)).then(|| nearest.copysign(px) + 0.0)
    }
}

/// Gives the lines that are to follow the list of changes.
pub(super) fn snap_to_grid(
    tools: &mut ToolContext<'_>,
    slots: &[Slot],
    step: Option<f64>,
) -> CallResult<String> {
    let rules = PlacingRules::of(tools);
    let reached = reach(tools, rules, slots)?;
    let (given, has_position): (HashSet<_>, HashMap<_, _>) =
        (slots.iter().copied().collect(), reached.iter().copied().collect());
    let reached: Vec<Slot> = reached.into_iter().map(|(slot, _)| slot).collect();
    let (mut left, mut has_scale) = (Vec::new(), false);
    for (theme, slots) in tools.by_theme(&reached, &ThemeWrite::default())? {
        let catalog = tools.catalog.under(&theme);
        let (grid, nodes) =
            (Grid::of(&catalog, step)?, slots.into_iter().map(|slot| (slot, has_position[&slot])));
        has_scale |= !grid.steps.is_empty();
        left.extend(snap_nodes(tools, nodes, &given, &catalog, &grid)?);
    }
    left.dedup();
    Ok(match () {
        _ if !left.is_empty() => {
            format!(
                "\nLeft, since they are negative or far past the scale: spacing of {}.",
                some_ids(&left, MOST_NAMED)
            )
        }
        _ if !has_scale && step.is_none() => {
            format!("\nThere is no spacing scale, so the grid is {LEAST_GRID_PX}px.")
        }
        _ => String::new(),
    })
}

/// Snaps nodes that have one theme. `given` are those that the call names. Gives those with a value that was left.
fn snap_nodes(
    tools: &mut ToolContext<'_>,
    nodes: impl Iterator<Item = (Slot, bool)>,
    given: &HashSet<Slot>,
    catalog: &Catalog,
    grid: &Grid,
) -> CallResult<Vec<NodeId>> {
    let mut left = Vec::new();
    let rules = PlacingRules::of(tools);
    for (slot, has_position) in nodes {
        let node = tools.copy.effective(slot)?;
        let has_position = has_position && rules.placing_of(tools, slot)? == Placing::Free;
        for (key, value) in node.props.iter() {
            // On a screen, what an instance takes from its component is left to that.
            if node.inherited.iter().any(|inherited| inherited == key) && !given.contains(&slot) {
                continue;
            }
            let is_position = has_position && matches!(key, "left" | "top");
            if !is_position && (scale_of(key, catalog) != Some(Role::Spacing) || key.starts_with("margin")) {
                continue;
            }
            let text = value.to_string();
            let mut has_moved = false;
            let parts = split_values(&text).into_iter().map(|part| {
                let step = || catalog.resolve(part).filter(|token| token.roles.contains(Role::Spacing))?.px;
                match Scalar::from(part).as_px().or_else(step).map(|px| (px, grid.nearest(px, is_position))) {
                    // A hairline of space is meant.
                    Some((px, Some(nearest))) if nearest != px && (nearest != 0.0 || is_position) => {
                        has_moved = true;
                        return Scalar::px(nearest).to_string();
                    }
                    Some((_, None)) => left.push(node.id.clone()),
                    _ => {}
                }
                part.to_owned()
            });
            let snapped = parts.collect::<Vec<_>>().join(" ");
            if has_moved {
                set_computed(tools, slot, key, snapped.into())?;
            }
        }
    }
    Ok(left)
}

/// The nodes to snap, each with whether its position counts. A board stands for all on it, and stays where it is.
///
/// What lies freely below a board's own children is mostly part of a drawing, or centred by eye, and stays too.
fn reach(tools: &mut ToolContext<'_>, rules: PlacingRules, slots: &[Slot]) -> CallResult<Vec<(Slot, bool)>> {
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    let is_board = |tools: &mut ToolContext<'_>, slot: Slot| -> CallResult<bool> {
        let is_top = tools.copy.parent(slot)?.is_none_or(|parent| rules.is_canvas(tools.copy.node(parent)));
        let node = tools.copy.node(slot);
        Ok((is_top || node.id == tools.selection.root) && !node.children.is_empty())
    };
    let given: HashSet<Slot> = slots.iter().copied().collect();
    for &slot in slots {
        let depth = if is_board(tools, slot)? { usize::MAX } else { 0 };
        for inner in tools.copy.subtrees(&[slot], depth)? {
            if seen.insert(inner) {
                let parent = tools.copy.parent(inner)?;
                let is_on_board = parent.map(|parent| is_board(tools, parent)).transpose()? == Some(true);
                found.push((inner, (is_on_board || given.contains(&inner)) && !is_board(tools, inner)?));
            }
        }
    }
    Ok(found)
}

/// Each move of a value once, with the nodes that made it, as far as the budget goes.
pub(super) fn list_changes(edits: &[Edit], budget: usize) -> String {
    let (mut moves, mut places) = (Vec::<(String, Vec<NodeId>)>::new(), HashMap::default());
    for edit in edits {
        let Edit::Set { id, key, value, was } = edit else { continue };
        let [was, value] = [was, value].map(|value| value.as_ref().map_or("unset".into(), Scalar::to_string));
        let key = if key.starts_with("padding") { "padding" } else { key };
        let change = format!("{key}: {} to {}", quoted(&was), quoted(&value));
        let place = *places.entry(change).or_insert_with_key(|change| {
            moves.push((change.clone(), Vec::new()));
            moves.len() - 1
        });
        let ids = &mut moves[place].1;
        ids.extend((ids.last() != Some(id)).then(|| id.clone()));
    }
    let mut report = String::from(if edits.is_empty() { "Done: it was already so." } else { "Done:" });
    for (shown, (change, ids)) in moves.iter().enumerate() {
        let line = format!("\n{} {change}", some_ids(ids, MOST_NAMED));
        if report.len() + line.len() + 32 > budget {
            let rest: usize = moves[shown..].iter().map(|(_, ids)| ids.len()).sum();
            push(&mut report, format_args!("\nand {rest} more"));
            break;
        }
        report += &line;
    }
    report
}
