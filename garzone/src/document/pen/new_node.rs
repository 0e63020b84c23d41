//! A new node: its blank object, and the defaults without which it could not be seen.

use super::fields::{Field, Fields};
use super::fill;
use super::variables::{Binder, Bindings};
use crate::document::format::{Patch, VetoReason};
use crate::document::json::{Json, quote};
use crate::document::store::{Index, Store};

/// A node without props or children.
pub(super) fn blank(id: &str, kind: &str, bindings: &Bindings) -> Result<String, VetoReason> {
    let kind = match kind {
        "frame" | "text" | "rectangle" | "ellipse" => kind,
        "icon" if bindings.schema.is_recent => "icon",
        "icon" => "icon_font",
        "image" => "rectangle",
        "instance" => "ref",
        _ => {
            return Err(format!(
                "a new node is a frame, text, icon, image, instance, rectangle or ellipse, not {kind}"
            ));
        }
    };
    Ok(format!(r#"{{"type":"{kind}","id":{}}}"#, quote(id)))
}

/// What a new node needs to be seen at all, and its props did not give.
pub(super) fn complete(
    store: &Store,
    node: Index,
    kind: &str,
    binder: &mut Binder,
) -> Result<Patch<'static>, VetoReason> {
    let fields = Fields::of(store, &store.layers_of(node));
    let mut patch = Patch::new();
    let mut default = |field: Field, value: Option<&str>| {
        if fields.get(field).is_none() && value.is_some() {
            patch.push((field.key(), value.map(Into::into)));
        }
    };
    if kind == "image" && fields.get(Field::Fill).is_none_or(|fills| fill::image(fills).is_none()) {
        return Err("an image needs the prop src; for a placeholder, insert a rectangle".into());
    }
    if kind == "icon" {
        let side = fields.get(Field::Width).or(fields.get(Field::Height)).map_or("24", |side| side.0);
        default(Field::Width, Some(side));
        default(Field::Height, Some(side));
        let is_font = fields.get(Field::Type).is_some_and(|kind| kind.is("icon_font"));
        default(if is_font { Field::IconFontFamily } else { Field::Library }, Some("\"lucide\""));
    }
    // Nothing cascades in a .pen file, and text without a fill is invisible.
    if matches!(kind, "text" | "icon") && fields.get(Field::Fill).is_none() {
        let bindings = binder.bindings;
        let near =
            nearest_text(store, node, |text| text.get("fill").filter(|fill| bindings.suits_text(*fill)));
        default(Field::Fill, near.map(String::from).or_else(|| binder.first_text_color()).as_deref());
    }
    if kind == "text" {
        default(
            Field::FontFamily,
            nearest_text(store, node, |text| text.get("fontFamily").filter(|font| font.text().is_some())),
        );
    }
    Ok(patch)
}

/// The first value that `pick` finds in a text near `node`.
fn nearest_text<'a>(
    store: &'a Store,
    node: Index,
    pick: impl Fn(Json<'a>) -> Option<Json<'a>>,
) -> Option<&'a str> {
    const MOST_SEARCHED: usize = 64;
    let near = store.ancestry(node).skip(1).flat_map(|above| {
        let children = move |item: Index| store[item].children.iter().take(MOST_SEARCHED);
        children(above).chain(children(above).flat_map(children)).take(MOST_SEARCHED)
    });
    let is_text = |item: &Json| item.get("type").and_then(Json::node_type).is_some_and(|kind| kind == "text");
    let mut texts = near.map(|item| store[item].json()).filter(is_text);
    texts.find_map(pick).map(|value| value.0)
}
