//! Tells a file's format and cuts its text into a [`Store`].

use compact_str::format_compact;
use serde::de::IgnoredAny;

use super::instances::too_deep;
use super::json::{Json, Style, key_at, next_in, skip_space, value_end};
use super::store::{Index, Item, List, MADE_UP, ROOT, Store};
use super::{Document, Format, native};
use crate::error::{Error, Result};
use crate::tree::{MAX_DEPTH, NodeId, Text};

pub(super) fn parse(text: &str) -> Result<Store> {
    if text.len() > Document::MAX_BYTES {
        return Err(too_large());
    }
    let body = text.strip_prefix('\u{feff}').unwrap_or(text);
    serde_json::from_str::<IgnoredAny>(body)
        .map_err(|cause| Error::invalid_input(format!("not a design file in plain JSON: {cause}")))?;
    let start = skip_space(text, text.len() - body.len());
    let store = Store {
        format: format_of(text, start)?,
        style: Style::of(text, start),
        items: Vec::new(),
        ids: Default::default(),
        uses: Default::default(),
        reusable: Default::default(),
    };
    let mut parser = Parser { text, store, shells: String::new() };
    parser.item(0, start, None, ROOT, 1)?;
    let mut store = parser.store;
    register(&mut store)?;
    store.measure(&store[ROOT].id, 0).map_err(Error::invalid_input)?;
    Ok(store)
}

pub(super) fn too_large() -> Error {
    Error::invalid_input(format!("the file is larger than {} MiB", Document::MAX_BYTES >> 20))
}

/// A native root has an id, a type or props. A version alone tells nothing, since token files have one too.
fn format_of(text: &str, start: usize) -> Result<Format> {
    let (mut has_pen_version, mut has_children) = (false, false);
    let mut at = text[start..].starts_with('{').then_some(start + 1);
    while let Some(Ok(member)) = at.map(|at| next_in(text, at)) {
        let (key, value_start) = key_at(text, member);
        match &*key {
            "id" | "type" | "props" if !has_pen_version => return Ok(Format::Garzone),
            "version" => {
                let version =
                    Json(&text[value_start..value_end(text, value_start)]).text().unwrap_or_default();
                let major = version.split('.').next().and_then(|major| major.parse::<u32>().ok());
                has_pen_version = major.is_some_and(|major| major >= 2);
            }
            // A respelled key is refused later, with its place.
            _ => has_children |= key.eq_ignore_ascii_case("children"),
        }
        // This spares a pass over the children, which are most of the file.
        if has_pen_version && has_children {
            break;
        }
        at = Some(value_end(text, value_start));
    }
    has_children.then_some(Format::Pen).ok_or_else(|| {
        Error::invalid_input(
            "not a design file: expected a .pen document, with \"version\" and \"children\", \
             or a Garzone node, with \"id\" and \"type\"",
        )
    })
}

fn respelled_structure(name: &str) -> Option<&'static str> {
    let keys = ["type", "props", "children", "descendants", "overrides"];
    keys.into_iter().find(|key| key.eq_ignore_ascii_case(name) && *key != name)
}

struct Parser<'a> {
    text: &'a str,
    store: Store,
    /// The text so far of each item that is open, outermost first.
    shells: String,
}

impl Parser<'_> {
    fn error(&self, at: usize, message: impl std::fmt::Display) -> Error {
        let before = &self.text[..at];
        let line = before.matches('\n').count() + 1;
        let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
        Error::invalid_input(format!("{message} at line {line} column {column}"))
    }

    /// Reads the object at `start`, whose text begins at `lead`, and gives the offset after it.
    fn item(
        &mut self,
        lead: usize,
        start: usize,
        key: Option<Text>,
        parent: Index,
        depth: usize,
    ) -> Result<usize> {
        let text = self.text;
        if !text[start..].starts_with('{') {
            return Err(self.error(start, "expected an object"));
        }
        if depth > MAX_DEPTH {
            return Err(self.error(start, too_deep()));
        }
        let is_pen = self.store.format == Format::Pen;
        // A Garzone entry holds props alone, whatever they are called.
        let is_props = key.is_some() && !is_pen;
        let home = if key.is_some() { List::Entries } else { List::Children };
        let index = self.store.add(Item { start: (start - lead) as u32, parent, key, ..Item::default() });
        if index != ROOT {
            self.store[parent].list_mut(home).push(index);
        }
        let (mark, mut copied, mut at) = (self.shells.len(), lead, start + 1);
        let [mut id, mut kind, mut component, mut props] = [None; 4];
        let mut seen = [false; 2];
        let mut end = loop {
            let (name, value_start) = match next_in(text, at) {
                Ok(member) => key_at(text, member),
                Err(close) => break close + 1,
            };
            let list =
                [List::Children, List::Entries].into_iter().find(|&list| name == self.store.list_key(list));
            if let Some(list) = list.filter(|_| !is_props) {
                if std::mem::replace(&mut seen[list as usize], true) {
                    return Err(self.error(value_start, format_args!("\"{name}\" is given twice")));
                }
                if !text[value_start..].starts_with("null") {
                    self.shells.push_str(&text[copied..value_start]);
                    (copied, at) = self.list(list, value_start, index, depth)?;
                    continue;
                }
            }
            at = value_end(text, value_start);
            let value = Some(Json(&text[value_start..at]));
            match &*name {
                "id" => id = value,
                "type" => kind = value,
                "ref" => component = value,
                "props" => props = value,
                "theme" => self.store[index].has_theme = index != ROOT,
                "reusable" => self.store[index].reusable = &text[value_start..at] == "true",
                // Kept as an unknown member, it would hide a node's content from every reader.
                _ if !is_props && let Some(meant) = respelled_structure(&name) => {
                    return Err(
                        self.error(value_start, format_args!("\"{name}\" must be spelled \"{meant}\""))
                    );
                }
                _ => {}
            }
        };
        let after = skip_space(text, end);
        if index == ROOT || text[after..].starts_with(',') {
            end = after;
        }
        self.shells.push_str(&text[copied..end]);
        let item = &mut self.store[index];
        item.text = self.shells[mark..].into();
        self.shells.truncate(mark);

        let id = id.and_then(Json::text).map(NodeId::from).filter(|id| !id.is_empty() && !id.contains('/'));
        if is_pen {
            let is_node = index != ROOT && (home == List::Children || kind.is_some());
            item.reusable &= is_node;
            item.id =
                if is_node { id.unwrap_or_else(|| format_compact!("{MADE_UP}")) } else { NodeId::default() };
            if is_node && kind.and_then(Json::node_type).is_some_and(|kind| kind == "ref") {
                item.component = Some(component.and_then(Json::text).unwrap_or_default().into());
            }
        } else {
            item.has_children = !item.children.is_empty();
            item.reusable &= !is_props;
            let checked = if is_props {
                native::check_props(item.json())
            } else {
                native::identify(item, id, kind, props)
            };
            checked.map_err(|fault| self.error(start, fault))?;
        }
        Ok(end)
    }

    /// Reads the list that opens at `open`. Gives the offsets after its last item and after its end.
    fn list(&mut self, list: List, open: usize, parent: Index, depth: usize) -> Result<(usize, usize)> {
        let (bracket, shape) = if list == List::Children { ('[', "an array") } else { ('{', "an object") };
        if !self.text[open..].starts_with(bracket) {
            return Err(self.error(open, format_args!("\"{}\" must be {shape}", self.store.list_key(list))));
        }
        self.shells.push(bracket);
        self.store[parent].has_children |= list == List::Children;
        let mut at = open + 1;
        loop {
            let start = match next_in(self.text, at) {
                Ok(start) => start,
                Err(close) => return Ok((at, close + 1)),
            };
            let lead = if at == open + 1 { at } else { at + 1 };
            at = if list == List::Children {
                self.item(lead, start, None, parent, depth + 1)?
            } else {
                let (key, start) = key_at(self.text, start);
                self.item(lead, start, Some(key.into()), parent, depth + 1)?
            };
        }
    }
}

/// Fills the store's tables. A .pen file has no root node, and its nodes may lack or repeat ids.
fn register(store: &mut Store) -> Result<()> {
    store.ids.reserve(store.items.len());
    let mut unnamed = Vec::new();
    for index in 0..store.items.len() as Index {
        store.count(index, true);
        let id = store[index].id.clone();
        if id.is_empty() {
            continue;
        }
        if id.strip_prefix(MADE_UP) == Some("") || *store.ids.entry(id).or_insert(index) != index {
            unnamed.push(index);
        }
    }
    if let (Format::Garzone, Some(&index)) = (store.format, unnamed.first()) {
        return Err(Error::invalid_input(format!("two nodes have the id {:?}", store[index].id)));
    }
    if store.format == Format::Pen {
        store[ROOT].id = "document".into();
        if *store.ids.entry("document".into()).or_insert(ROOT) != ROOT {
            unnamed.push(ROOT);
        }
    }
    let mut serials = 1..;
    for index in unnamed {
        let stem = store[index].id.trim_end_matches(MADE_UP);
        let mut fresh = serials.by_ref().map(|serial: u64| format_compact!("{stem}{MADE_UP}{serial}"));
        let id = fresh.find(|id| store.find(id).is_none()).unwrap_or_default();
        store.ids.insert(id.clone(), index);
        store[index].id = id;
    }
    Ok(())
}
