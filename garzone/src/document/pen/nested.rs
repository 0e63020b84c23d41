//! The colours and variables of a node that no prop of the vocabulary shows, such as the lower of two fills.
//!
//! Each is read as a prop of its own, so that lint and `swapToken` see it: `backgroundColor[fill.0]`.

use std::fmt::Write;

use compact_str::format_compact;
use foldhash::HashSet;
use smallvec::SmallVec;

use super::fields::{Field, Fields};
use super::fill;
use super::stroke::Stroke;
use super::variables::{Binder, Bindings};
use crate::css::color::parse_rgba;
use crate::document::format::VetoReason;
use crate::document::json::Json;
use crate::document::store::{Index, Layers, Store};
use crate::tree::{Props, Scalar, Text};

/// The most that a node has as props of their own. Any more are listed under [`OVERFLOW`].
const MOST: usize = Props::MAX / 2;
const OVERFLOW: &str = "values[others]";
/// Lists what the overrides hold whose parts the file does not have.
pub(super) const UNRESOLVED: &str = "values[descendants]";
/// Deeper than the schema nests anything.
const DEEPEST: usize = 8;

/// What kind of value a member holds.
#[derive(Clone, Copy)]
enum Slot<'a> {
    Color,
    Length,
    /// A variable of this type.
    Variable(&'a str),
}

/// One colour or variable within a member of a node.
pub(super) struct Nested<'a> {
    pub key: Text,
    pub field: Field,
    json: Json<'a>,
    slot: Slot<'a>,
}

impl Nested<'_> {
    fn value(&self, bindings: &Bindings) -> Option<Scalar> {
        bindings.length(self.json)
    }
}

/// The props that the values within a member go by.
#[derive(Clone, Copy, Default)]
struct Context {
    color: Option<&'static str>,
    length: Option<&'static str>,
    /// Whether a string is a colour even if it names a variable that the file lacks.
    is_color: bool,
    /// Whether a string is text, unless it names a variable that the file has.
    is_text: bool,
}

struct Search<'a> {
    bindings: &'a Bindings,
    fill_prop: &'static str,
    stroke_prop: &'static str,
    /// The addresses of the values that other props show, sorted.
    shown: Vec<*const u8>,
    field: Field,
    path: String,
    found: Vec<Nested<'a>>,
}

/// For a colour whose use is not known, which may then have any role.
const ANY_COLOR: &str = "paintColor";

impl<'a> Search<'a> {
    fn new(
        bindings: &'a Bindings,
        fill_prop: Option<&'static str>,
        stroke_prop: Option<&'static str>,
    ) -> Self {
        let [fill_prop, stroke_prop] = [fill_prop, stroke_prop].map(|prop| prop.unwrap_or(ANY_COLOR));
        let (shown, path, found) = Default::default();
        Self { bindings, fill_prop, stroke_prop, shown, field: Field::Type, path, found }
    }

    fn member(&mut self, name: &str, json: Json<'a>, outer: Context, depth: usize) {
        let mut context =
            Context { is_color: matches!(name, "fill" | "stroke" | "color" | "colors"), ..outer };
        match name {
            "type" | "id" | "name" | "ref" | "context" | "metadata" | "theme" | "url" | "href"
            | "geometry" | "enabled" | "children" | "descendants" => return,
            // The object form of a stroke has a `fill` too.
            "fill" => context.color = outer.color.or(Some(self.fill_prop)),
            "stroke" => context.color = Some(self.stroke_prop),
            "effect" => context.color = Some("shadowColor"),
            "inputs" => (context.color, context.is_text) = (Some(ANY_COLOR), true),
            "content" | "icon" | "iconFontName" => context.is_text = true,
            "cornerRadius" => context.length = Some("borderRadius"),
            "fontSize" => context.length = Some("fontSize"),
            _ => {}
        }
        self.step(name, json, context, depth);
    }

    fn step(&mut self, step: impl std::fmt::Display, json: Json<'a>, context: Context, depth: usize) {
        let length = self.path.len();
        _ = write!(self.path, "{}{step}", if length == 0 { "" } else { "." });
        if !json.is_object() && !json.is_array() {
            self.leaf(json, context);
        } else if depth < DEEPEST && json.is_array() {
            json.each().enumerate().for_each(|(at, item)| self.step(at, item, context, depth + 1));
        } else if depth < DEEPEST {
            json.members().for_each(|member| self.member(&member.key, member.value, context, depth + 1));
        }
        self.path.truncate(length);
    }

    fn leaf(&mut self, json: Json<'a>, context: Context) {
        let text = json.text().unwrap_or_default();
        let color = (context.color.unwrap_or(ANY_COLOR), Slot::Color);
        let (prop, slot) = match (self.bindings.type_of(json), context.length) {
            _ if self.shown.binary_search(&json.0.as_ptr()).is_ok() => return,
            (Some("boolean"), _) => return,
            (Some("color"), _) => color,
            (Some(_), Some(prop)) => (prop, Slot::Length),
            (Some(kind), None) => ("variable", Slot::Variable(kind)),
            (None, _) if text.starts_with('$') && context.is_color => color,
            (None, _) if text.starts_with('$') && !context.is_text => ("variable", Slot::Variable("")),
            (None, _) if context.color.is_some() && text.starts_with('#') && parse_rgba(&text).is_some() => {
                color
            }
            (None, Some(prop)) if json.number().is_some() => (prop, Slot::Length),
            _ => return,
        };
        let key = format_compact!("{prop}[{}]", self.path);
        if self.found.len() < MOST {
            // Of a repeated member the last counts.
            self.found.retain(|earlier| earlier.key != key);
        }
        self.found.push(Nested { key, field: self.field, json, slot });
    }
}

/// The values within a member that the props of the vocabulary show.
fn shown_within<'a>(fields: &Fields<'a>, field: Field, json: Json<'a>) -> impl Iterator<Item = Json<'a>> {
    let layers = move |kind: &'static str| json.each().filter(move |layer| fill::is_on(*layer, kind));
    let is_fill = field == Field::Fill && fields.fill_prop().is_some();
    let stroke = (field == Field::Stroke && fields.stroke_prop().is_some()).then(|| Stroke::of(fields));
    let (paint, width) = stroke.map_or((is_fill.then_some(json), None), |stroke| {
        (stroke.paint, stroke.width.filter(|_| stroke.width_field == field))
    });
    let sides = width.filter(|_| fields.is_box()).into_iter().flat_map(Json::members).map(|side| side.value);
    let stops = is_fill
        .then(|| layers("gradient").filter_map(|gradient| gradient.get("colors")).flat_map(Json::each));
    let shadows = (field == Field::Effect).then(|| layers("shadow"));
    let colors =
        stops.into_iter().flatten().chain(shadows.into_iter().flatten()).filter_map(|part| part.get("color"));
    paint.and_then(fill::color).into_iter().chain(width).chain(sides).chain(colors)
}

/// How many colours and variables the text holds, at most.
fn count_marks(json: Json) -> usize {
    memchr::memchr2_iter(b'$', b'#', json.0.as_bytes()).count()
}

/// What the other props leave out. `read` has a bit for each field that gave one of those.
#[inline]
pub(super) fn find<'a>(fields: &Fields<'a>, read: u64, bindings: &'a Bindings) -> Vec<Nested<'a>> {
    use Field::*;
    /// Their props show a variable's value, not the variable.
    const READ_AS_VALUES: u64 = Field::bits(&[Rotation, Content, Icon, IconFontName, FontStyle]);
    const LAYERED: u64 = Field::bits(&[Fill, Stroke, Effect]);
    let unread = !read | READ_AS_VALUES;
    match fields.references & unread | fields.compounds & (unread | LAYERED) {
        0 => Vec::new(),
        wanted => search(fields, wanted, bindings),
    }
}

fn search<'a>(fields: &Fields<'a>, wanted: u64, bindings: &'a Bindings) -> Vec<Nested<'a>> {
    let mut search = Search::new(bindings, fields.fill_prop(), fields.stroke_prop());
    for field in Field::among(wanted) {
        let Some(json) = fields.get(field) else { continue };
        if matches!(field, Field::Fill | Field::Stroke | Field::Effect) {
            let is_marked = |value: &Json| value.0.starts_with("\"$") || value.0.starts_with("\"#");
            if count_marks(json) == shown_within(fields, field, json).filter(is_marked).count() {
                continue;
            }
            search.shown.extend(shown_within(fields, field, json).map(|value| value.0.as_ptr()));
            search.shown.sort_unstable();
        }
        search.field = field;
        search.member(field.key(), json, Context::default(), 0);
    }
    search.found
}

/// Each key and value, with the field that holds it.
pub(super) fn props<'n>(
    found: &'n [Nested],
    bindings: &'n Bindings,
) -> impl Iterator<Item = (Text, Field, Scalar)> {
    let (own, others) = found.split_at(found.len().min(MOST));
    let own =
        own.iter().filter_map(|nested| Some((nested.key.clone(), nested.field, nested.value(bindings)?)));
    own.chain(list(others, bindings).map(|list| (OVERFLOW.into(), others[0].field, list)))
}

/// The distinct values, with commas between.
fn list(found: &[Nested], bindings: &Bindings) -> Option<Scalar> {
    found.first()?;
    let mut seen = HashSet::default();
    let values = found
        .iter()
        .filter_map(|nested| bindings.css(nested.json))
        .filter(|value| seen.insert(value.clone()));
    Some(values.collect::<Vec<_>>().join(", ")).filter(|list| !list.is_empty()).map(Into::into)
}

/// The value of [`UNRESOLVED`], and whether the instance states any of it itself. No node shows those overrides, since
/// their parts are in another file, or gone.
pub(super) fn unresolved(store: &Store, layers: &Layers, bindings: &Bindings) -> Option<(Scalar, bool)> {
    let mut search = Search::new(bindings, None, None);
    let mut is_own = false;
    for layer in layers.all().filter(|&layer| !store[layer].entries.is_empty()) {
        let before = search.found.len();
        let mut entries: SmallVec<[Index; 8]> = store[layer].entries.iter().rev().collect();
        while let Some(entry) = entries.pop() {
            if names_a_part(store, layers, entry) || store.overridden(entry).is_some() {
                // An entry for a nested instance may hold entries of its own.
                entries.extend(store[entry].entries.iter().filter(|_| !store[entry].is_node()));
            } else {
                // The path only has to differ.
                store
                    .subtree(entry)
                    .for_each(|item| search.step(item, store[item].json(), Context::default(), 0));
            }
        }
        is_own = layers.own == Some(layer) && search.found.len() > before;
    }
    Some((list(&search.found, bindings)?, is_own))
}

/// Whether an entry's key leads into the component and ends at a node. It spares most entries the exact search.
fn names_a_part(store: &Store, layers: &Layers, entry: Index) -> bool {
    let mut path = store[entry].key.iter().flat_map(|key| key.split('/')).map(|id| store.find(id));
    let is_inside = |head| store.ancestry(head).skip(1).any(|above| layers.below.contains(&above));
    path.next().flatten().is_some_and(is_inside) && path.all(|node| node.is_some())
}

/// The member with one of its nested values replaced.
pub(super) fn write(
    fields: &Fields,
    found: &[Nested],
    key: &str,
    value: Option<&Scalar>,
    binder: &mut Binder,
) -> Result<(Field, String), VetoReason> {
    let nested = found.iter().take(MOST).find(|nested| nested.key == key);
    let Some((nested, member)) = nested.and_then(|nested| Some((nested, fields.get(nested.field)?))) else {
        return Err(match key {
            UNRESOLVED => {
                "it overrides parts that this file does not have, and those overrides cannot be changed \
                           here; leave this instance out"
                    .into()
            }
            OVERFLOW => {
                format!("only the first {MOST} of its colours can be changed here; leave this node out")
            }
            _ => format!("it has no {key}"),
        });
    };
    let value = value.ok_or_else(|| format!("{key} cannot be unset; give it another value"))?;
    let json = match nested.slot {
        Slot::Color => binder.color(&value.to_string())?,
        Slot::Length => binder.length(value)?,
        Slot::Variable(kind) => {
            binder.variable(&value.to_string(), kind)?.ok_or_else(|| format!("{key} takes one token"))?
        }
    };
    let start = nested.json.0.as_ptr().addr() - member.0.as_ptr().addr();
    Ok((nested.field, [&member.0[..start], &json, &member.0[start + nested.json.0.len()..]].concat()))
}
