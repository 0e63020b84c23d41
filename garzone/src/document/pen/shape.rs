//! The outlines that no prop tells.

use std::f64::consts::TAU;

use super::variables::Bindings;
use crate::document::format::Shape;
use crate::document::json::Json;
use crate::document::store::{Layers, Store};

pub(super) fn shape(store: &Store, layers: &Layers, bindings: &Bindings) -> Option<Shape> {
    let member = |key| layers.all().rev().find_map(|layer| store[layer].json().get(key));
    let number = |key| bindings.literal(member(key)?).number();
    let circle = Some([-1.0, -1.0, 2.0, 2.0]);
    let point = |turns: f64, radius: f64| {
        format!("{:.4} {:.4}", radius * (turns * TAU).cos(), -radius * (turns * TAU).sin())
    };
    let (path, view_box) = match &*store[layers.all().next()?].json().get("type")?.node_type()? {
        "path" => {
            let view_box =
                member("viewBox").map(|numbers| numbers.each().filter_map(Json::number).collect::<Vec<_>>());
            (member("geometry")?.text()?.into(), view_box.and_then(|numbers| numbers.try_into().ok()))
        }
        "line" => ("M0 0L1 1".into(), None),
        "polygon" => {
            let count = number("polygonCount").unwrap_or(3.0).clamp(3.0, 360.0) as u32;
            let corners: Vec<_> =
                (0..count).map(|at| point(0.25 + f64::from(at) / f64::from(count), 1.0)).collect();
            (format!("M{}Z", corners.join("L")), circle)
        }
        "ellipse" => {
            let inner = number("innerRadius").unwrap_or(0.0).clamp(0.0, 1.0);
            let start = number("startAngle").unwrap_or(0.0) / 360.0;
            let sweep = number("sweepAngle").unwrap_or(360.0).clamp(-360.0, 360.0) / 360.0;
            if inner == 0.0 && sweep.abs() == 1.0 {
                return None;
            }
            // In halves, since one SVG arc cannot make a whole circle.
            let arc = |radius: f64, from: f64, by: f64| {
                let half =
                    |to| format!("A{radius} {radius} 0 0 {} {}", u8::from(by < 0.0), point(to, radius));
                [point(from, radius), half(from + by / 2.0), half(from + by)].concat()
            };
            let join = if sweep.abs() == 1.0 { "ZM" } else { "L" };
            (format!("M{}{join}{}Z", arc(1.0, start, sweep), arc(inner, start + sweep, -sweep)), circle)
        }
        _ => return None,
    };
    Some(Shape { path, view_box, even_odd: member("fillRule").is_some_and(|rule| rule.is("evenodd")) })
}
