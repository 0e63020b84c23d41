//! The shadows among a node's effects, as `boxShadow`.

use super::fill::{css_list, with_color};
use super::variables::{Binder, Bindings};
use crate::document::format::VetoReason;
use crate::document::json::Json;
use crate::guard::{Piece, PieceKind, split_at_commas};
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

/// The pieces of each shadow in a list. No type of variable holds a shadow, so a shadow token gives its value's.
pub(super) fn parse(css: &str, binder: &Binder) -> Vec<Vec<Piece>> {
    let list = |css: &str| -> Vec<Vec<Piece>> {
        split_at_commas(&binder.bindings.pieces("boxShadow", css)).map(<[_]>::to_vec).collect()
    };
    let expand = |shadow: Vec<Piece>| match &shadow[..] {
        [only] if let Some(token) = binder.token(&only.text) => list(&token.value),
        _ => vec![shadow],
    };
    list(css).into_iter().flat_map(expand).collect()
}

/// A shadow from CSS, with whatever else `held` says of it.
pub(super) fn shadow(
    held: Option<Json>,
    pieces: &[Piece],
    binder: &mut Binder,
) -> Result<String, VetoReason> {
    const FORM: &str = "write boxShadow as 0 2px 8px var(--colour)";
    let mut shadow = held.map_or(r#"{"type":"shadow","shadowType":"outer"}"#, |held| held.0).to_owned();
    let (mut given, mut is_inset, mut colors) = (Vec::new(), false, 0);
    for piece in pieces {
        if let Some(px) = piece.px().or_else(|| binder.token(&piece.text)?.px) {
            given.push(px);
        } else if piece.is_keyword("inset") {
            is_inset = true;
        } else if piece.kind == PieceKind::Color {
            shadow = with_color(Json(&shadow), piece, binder).map_err(|why| format!("{why}; {FORM}"))?;
            colors += 1;
        } else {
            return Err(FORM.into());
        }
    }
    if !(2..=4).contains(&given.len()) || colors > 1 || Json(&shadow).get("color").is_none() {
        return Err(FORM.into());
    }
    given.resize(4, 0.0);
    let held = lengths(Json(&shadow), binder.bindings);
    let differs = |at: usize| held[at].as_px() != Some(given[at]);
    if differs(2) && given[2] < 0.0 {
        return Err(format!("a blur cannot be negative; {FORM}"));
    }
    if differs(3) && given[3] != 0.0 && !binder.bindings.schema.shadows_have_spread() {
        return Err(format!(
            "a shadow has no spread in this version of .pen; {FORM}, or for a ring set borderWidth and borderColor"
        ));
    }
    let mut put = |key, value: Option<String>| shadow = Json(&shadow).with(key, value.as_deref());
    if differs(0) || differs(1) {
        put("offset", Some(format!(r#"{{"x":{},"y":{}}}"#, given[0], given[1])));
    }
    if differs(2) {
        put("blur", Some(given[2].to_string()));
    }
    if differs(3) {
        put("spread", (given[3] != 0.0).then(|| given[3].to_string()));
    }
    if is_inset != Json(&shadow).has("shadowType", "inner") {
        shadow = Json(&shadow).with("shadowType", Some(if is_inset { "\"inner\"" } else { "\"outer\"" }));
    }
    Ok(shadow)
}
