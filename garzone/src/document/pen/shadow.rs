//! The shadows among a node's effects, as `boxShadow`.

use super::fill::{css_list, with_color};
use super::{Binder, Bindings};
use crate::css::value::{Kind, Parts};
use crate::document::format::Refusal;
use crate::document::json::Json;
use crate::tree::Scalar;

/// The offsets, the blur and the spread.
fn lengths(shadow: Json, bindings: &Bindings) -> [Scalar; 4] {
    let offset = |axis| shadow.get("offset")?.get(axis);
    [offset("x"), offset("y"), shadow.get("blur"), shadow.get("spread")].map(|length| {
        length.and_then(|length| bindings.length(bindings.literal(length))).unwrap_or(Scalar::px(0.0))
    })
}

pub(super) fn css(effects: Json, bindings: &Bindings) -> Option<Scalar> {
    css_list(effects, "shadow", |shadow| {
        let [x, y, blur, spread] = lengths(shadow, bindings);
        let inset = if shadow.has("shadowType", "inner") { "inset " } else { "" };
        let spread = if spread.as_px() == Some(0.0) { String::new() } else { format!(" {spread}") };
        let color =
            shadow.get("color").and_then(|color| bindings.css(color)).map(|color| format!(" {color}"));
        format!("{inset}{x} {y} {blur}{spread}{}", color.unwrap_or_default())
    })
}

/// A shadow from CSS, with whatever else `held` says of it.
pub(super) fn shadow(held: Option<Json>, css: Parts, binder: &mut Binder) -> Result<String, Refusal> {
    const FORM: &str = "write boxShadow as 0 2px 8px var(--colour)";
    let mut shadow = held.map_or(r#"{"type":"shadow","shadowType":"outer"}"#, |held| held.0).to_owned();
    let (mut given, mut is_inset, mut colors) = (Vec::new(), false, 0);
    for part in css {
        let is_zero = matches!(part.kind, Kind::Number(0.0));
        if let Some(px) = part.px(16.0).or(is_zero.then_some(0.0)).or_else(|| binder.token(part.text())?.px) {
            given.push(px);
        } else if part.is_word(&["inset"]) {
            is_inset = true;
        } else {
            shadow = with_color(Json(&shadow), part, binder).map_err(|why| format!("{why}; {FORM}"))?;
            colors += 1;
        }
    }
    if !(2..=4).contains(&given.len()) || colors > 1 || Json(&shadow).get("color").is_none() {
        return Err(FORM.into());
    }
    given.resize(4, 0.0);
    let held = lengths(Json(&shadow), binder.bindings);
    let differs = |at: usize| held[at].as_px() != Some(given[at]);
    let mut put = |key, value: &str| shadow = Json(&shadow).with(key, Some(value));
    if differs(0) || differs(1) {
        put("offset", &format!(r#"{{"x":{},"y":{}}}"#, given[0], given[1]));
    }
    for (at, key) in [(2, "blur"), (3, "spread")].into_iter().filter(|(at, _)| differs(*at)) {
        put(key, &given[at].to_string());
    }
    if is_inset != Json(&shadow).has("shadowType", "inner") {
        shadow = Json(&shadow).with("shadowType", Some(if is_inset { "\"inner\"" } else { "\"outer\"" }));
    }
    Ok(shadow)
}
