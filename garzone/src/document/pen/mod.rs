//! Pencil's `.pen` format, translated to and from the vocabulary. docs/documents.md has the table.

mod fields;
mod fill;
mod nested;
mod read;
mod schema;
mod shadow;
mod shape;
mod stroke;
mod variables;
mod write;

pub(super) use self::format::Pen;
pub(super) use read::read;
pub(super) use shape::shape;
pub(super) use stroke::default_stroke_width;
pub(super) use variables::{Binder, Bindings};
pub(super) use write::write;

use self::fields::{Field, Fields};
use super::format::Refusal;
use super::json::{Json, quote};
use super::store::Layers;
use super::store::{Index, Store};
use crate::tree::vocabulary::{BORDER_WIDTHS, CORNERS, PADDINGS};

/// Members to set to a JSON value, or to remove.
pub(super) type Patch = Vec<(&'static str, Option<String>)>;

/// The props that a .pen file can hold, in the order that Pencil writes their members.
pub(super) fn props() -> impl Iterator<Item = &'static str> {
    let words = |keys: &'static str| keys.split(' ');
    words("component position left top name opacity rotate overflow width height icon src objectFit")
        .chain(words("backgroundColor backgroundImage color fill"))
        .chain(CORNERS)
        .chain(BORDER_WIDTHS)
        .chain(words("strokeWidth borderColor stroke borderStyle boxShadow flexDirection display gap"))
        .chain(PADDINGS)
        .chain(words("justifyContent alignItems text lineHeight textAlign verticalAlign fontFamily fontSize"))
        .chain(words("fontWeight fontStyle letterSpacing textDecoration"))
}

pub(super) fn write_order(key: &str) -> Option<usize> {
    props().position(|prop| prop == key)
}

/// The member that holds a prop.
pub(super) fn member_of(store: &Store, layers: &Layers, key: &str) -> &'static str {
    Fields::of(store, layers).holding(key).map_or("id", Field::key)
}

pub(super) fn check_container(kind: &str) -> Result<(), Refusal> {
    match kind {
        "frame" | "group" | "document" => Ok(()),
        _ => Err(format!("{} holds no children; use a frame", with_article(kind))),
    }
}

fn with_article(kind: &str) -> String {
    format!("{} {kind}", if kind.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

/// A node without props or children.
pub(super) fn blank(id: &str, kind: &str, bindings: &Bindings) -> Result<String, Refusal> {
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
) -> Result<Patch, Refusal> {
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
