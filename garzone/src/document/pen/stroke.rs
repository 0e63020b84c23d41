//! A stroke in either of its forms: one object up to version 2.11, and separate members since.

use super::fields::{Field, Fields};
use crate::document::json::Json;

const SIDES: [&str; 4] = ["top", "right", "bottom", "left"];

pub(super) struct Stroke<'a> {
    pub paint: Option<Json<'a>>,
    pub width: Option<Json<'a>>,
    pub width_field: Field,
    pub is_dashed: bool,
}

impl<'a> Stroke<'a> {
    pub fn of(fields: &Fields<'a>) -> Self {
        let (paint, width) = (fields.get(Field::Stroke), fields.get(Field::StrokeWidth));
        match fields.old_stroke() {
            Some(old) => Self {
                paint: old.get("fill"),
                width: old.get("thickness"),
                width_field: Field::Stroke,
                is_dashed: old.get("dashPattern").is_some_and(|dashes| dashes.each().next().is_some()),
            },
            None => Self { paint, width, width_field: Field::StrokeWidth, is_dashed: false },
        }
    }
}

/// The width of each side.
pub(super) fn sides(width: Json) -> [Json; 4] {
    SIDES.map(|side| if width.is_object() { width.get(side).unwrap_or(Json("0")) } else { width })
}

/// The shortest JSON for these widths.
pub(super) fn join_sides(widths: [&str; 4]) -> String {
    if widths.iter().all(|width| *width == widths[0]) {
        return widths[0].into();
    }
    let given = SIDES.iter().zip(widths).filter(|(_, width)| *width != "0");
    format!("{{{}}}", given.map(|(side, width)| format!("\"{side}\":{width}")).collect::<Vec<_>>().join(","))
}

/// A part of a stroke.
#[derive(Clone, Copy)]
pub(super) enum Aspect {
    Paint,
    Width,
    Dashes,
}

/// The member that sets one aspect and keeps the others, or `None` if the stroke's form has no such aspect.
pub(super) fn with(
    fields: &Fields,
    is_recent: bool,
    aspect: Aspect,
    value: Option<String>,
) -> Option<(Field, Option<String>)> {
    let is_absent = fields.get(Field::Stroke).or(fields.get(Field::StrokeWidth)).is_none();
    let Some(old) = fields.old_stroke().or((is_absent && !is_recent).then_some(Json("{}"))) else {
        return match aspect {
            Aspect::Paint => Some((Field::Stroke, value)),
            Aspect::Width => Some((Field::StrokeWidth, value)),
            Aspect::Dashes => None,
        };
    };
    let key = ["fill", "thickness", "dashPattern"][aspect as usize];
    let mut stroke = old.with(key, value.as_deref());
    // Dashes go with their paint, or the border would still read as dashed.
    if matches!(aspect, Aspect::Paint) && value.is_none() {
        stroke = Json(&stroke).with("dashPattern", None);
    }
    Some((Field::Stroke, Some(stroke).filter(|stroke| stroke != "{}")))
}
