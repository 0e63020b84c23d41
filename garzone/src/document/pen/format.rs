//! `.pen` as a [`FileFormat`].

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

use compact_str::format_compact;
use foldhash::{HashMap, HashSet};

use super::fields::{self, Field, Fields};
use super::variables::{self, Binder, Bindings};
use super::{new_node, read, shape, versions, write};
use crate::document::format::{
    Differences, FileFormat, Format, Identity, NewVariables, Patch, Place, Shape, Theme, ThemeAxis,
    VetoReason,
};
use crate::document::json::{Json, MemberPosition, quote};
use crate::document::store::{Index, Item, Layers, MADE_UP, ROOT, Store};
use crate::document::themes;
use crate::document::usage::Choose;
use crate::error::Result;
use crate::layout::{Rules, StyledNode};
use crate::port::{Description, Veto};
use crate::tokens::{Catalog, Options, Token, TokenEdit, constant_values};
use crate::tree::{Node, NodeRecord, Scalar, Text};

#[derive(Default)]
pub(in crate::document) struct Pen(Bindings, Mutex<HashMap<Theme, Arc<Bindings>>>);

impl Pen {
    /// The bindings under a theme, each made once.
    fn under(&self, store: &Store, theme: &Theme) -> Arc<Bindings> {
        const MOST_KEPT: usize = 64;
        let mut known = self.1.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(bindings) = known.get(theme) {
            return Arc::clone(bindings);
        }
        if known.len() == MOST_KEPT {
            known.clear();
        }
        let whole = self.0.theme.clone().into_iter().chain(theme.clone()).collect();
        let bindings = Arc::new(self.0.under(store, &whole));
        Arc::clone(known.entry(theme.clone()).or_insert(bindings))
    }
}

impl FileFormat for Pen {
    fn name(&self) -> Format {
        Format::Pen
    }

    fn overrides_key(&self) -> &'static str {
        "descendants"
    }

    fn identify(&self, item: &mut Item, identity: Identity) -> Result<(), String> {
        let Identity { is_root, id, kind, reference, .. } = identity;
        // An entry with a type replaces its part.
        let is_node = !is_root && (item.key.is_none() || kind.is_some());
        item.reusable &= is_node;
        if is_node {
            item.id = id.unwrap_or_else(|| format_compact!("{MADE_UP}"));
            if kind.and_then(Json::node_type).is_some_and(|kind| kind == "ref") {
                item.component = Some(reference.and_then(Json::text).unwrap_or_default().into());
            }
        }
        Ok(())
    }

    /// The file has no root node, and its nodes may lack or repeat ids.
    fn finish_parsing(&self, store: &mut Store, mut unnamed: Vec<Index>) -> Result<()> {
        store[ROOT].id = "document".into();
        match store.find("document") {
            Some(_) => unnamed.push(ROOT),
            None => store.name(ROOT, "document".into()),
        }
        let mut serials = 1..;
        for node in unnamed {
            let stem = store[node].id.trim_end_matches(MADE_UP);
            let mut fresh = serials.by_ref().map(|serial: u64| format_compact!("{stem}{MADE_UP}{serial}"));
            let id = fresh.find(|id| store.find(id).is_none()).unwrap_or_default();
            store.name(node, id);
        }
        Ok(())
    }

    fn variables(&self, store: &Store, theme: &Theme, options: &Options) -> Result<Catalog> {
        Ok(variables::variables(store, theme, options))
    }

    fn own_catalog(&self, variables: &Catalog) -> Option<Catalog> {
        variables::own_catalog(variables)
    }

    fn bind(
        &self,
        store: &Store,
        theme: &Theme,
        variables: &Catalog,
        catalog: Catalog,
    ) -> Arc<dyn FileFormat> {
        Arc::new(Self(Bindings::new(store, theme, variables, catalog), Mutex::default()))
    }

    fn token_id<'a>(&'a self, variable: &'a Token) -> Option<&'a str> {
        Some(self.0.id_of(&variable.name).unwrap_or(&variable.id))
    }

    fn themes(&self, store: &Store) -> Vec<ThemeAxis> {
        themes::axes(store)
    }

    fn binds_variables(&self) -> bool {
        true
    }

    fn axes_followed(&self, store: &Store, items: &HashSet<Index>) -> BTreeSet<String> {
        variables::axes_followed(store, items.iter().map(|item| store[*item].json()).collect())
    }

    fn varying_tokens(&self, store: &Store, fixed: &Theme) -> BTreeSet<String> {
        let values = constant_values(&variables::possible_values(store, fixed));
        let varying = values.iter().filter(|(_, value)| value.is_none());
        varying.filter_map(|(name, _)| self.0.id_of(name).map(Into::into)).collect()
    }

    fn rules_for_models(&self) -> &'static str {
        "In this file a frame is a flex row that hugs its content, unless it says otherwise; display block places \
         its children by left and top. There is no margin, grow, flexWrap, percentage, or min or max size: use gap, \
         padding and fill. Nothing shrinks. Text wraps and aligns only with a width, in px or fill. A new board \
         without left goes to free space."
    }

    fn describe(&self) -> Description {
        Description {
            props: Some(fields::props().map(Into::into).collect()),
            types: vec!["rectangle".into(), "ellipse".into()],
            ..Description::default()
        }
    }

    fn read(&self, store: &Store, layers: &Layers) -> NodeRecord {
        read::read(store, layers, &self.0)
    }

    fn value_of<'a>(&self, store: &'a Store, layers: &Layers, key: &str) -> Option<Json<'a>> {
        let own = layers.own?;
        store[own].json().get(if own == ROOT {
            key
        } else {
            Fields::of(store, layers).holding(key).map_or("id", Field::key)
        })
    }

    fn bind_values(&self, store: &Store, item: Index, _: &Catalog, choose: &mut Choose) -> Option<String> {
        super::values::bind_values(store, item, &self.0, choose)
    }

    fn shape(&self, store: &Store, layers: &Layers) -> Option<Shape> {
        shape::shape(store, layers, &self.0)
    }

    fn rules(&self) -> Rules {
        Rules::Pencil
    }

    fn font_files(&self, store: &Store) -> Vec<(Option<Text>, Text)> {
        let roots = std::iter::once(ROOT).chain(store.library_roots());
        let fonts = roots.filter_map(|root| store[root].json().get("fonts")).flat_map(Json::each);
        let member = |font: Json, key| Some(Text::from(font.get(key)?.text()?));
        fonts.filter_map(|font| Some((member(font, "name"), member(font, "url")?))).collect()
    }

    fn styled(&self, store: &Store, layers: &Layers, theme: &Theme) -> Option<StyledNode> {
        let themed = (self.0.has_themes && !theme.is_empty()).then(|| self.under(store, theme));
        Some(super::style::styled(store, layers, themed.as_deref().unwrap_or(&self.0)))
    }

    fn write<'k>(
        &self,
        store: &Store,
        layers: &Layers,
        key: &'k str,
        value: Option<&Scalar>,
        variables: &mut NewVariables,
    ) -> Result<Patch<'k>, VetoReason> {
        let patch = write::write(store, layers, key, value, &mut Binder::new(&self.0, variables))?;
        let members = patch.iter().filter_map(|(key, value)| Some(((*key).into(), Json(value.as_deref()?))));
        versions::check_forms(store, self.0.schema, layers.all(), members)?;
        Ok(patch)
    }

    fn check_copy(&self, store: &Store, items: &[Index]) -> Result<(), VetoReason> {
        let copied = items.iter().flat_map(|&item| store.subtree(item));
        let members =
            copied.flat_map(|item| store[item].json().members()).map(|member| (member.key, member.value));
        versions::check_forms(store, self.0.schema, items.iter().copied(), members)
    }

    fn point_at(&self, store: &Store, component: Index) -> Result<Patch<'static>, VetoReason> {
        let Item { id, reusable, .. } = &store[component];
        if !reusable || !store[component].json().has("id", id) {
            return Err(format!("{id} is no component; set reusable on it first, or duplicate it"));
        }
        Ok(vec![("ref", Some(quote(id)))])
    }

    fn differences(&self, store: &Store, copy: &Layers, source: &Layers, place: Place) -> Differences {
        let overrides = super::differences::differences(store, copy, source, place)?;
        let members = overrides.iter().map(|(key, json)| (key.into(), Json(json)));
        versions::check_forms(store, self.0.schema, source.all(), members)
            .map_err(|_| vec!["stroke".into()])?;
        Ok(overrides)
    }

    fn marks_slots(&self) -> bool {
        true
    }

    fn blank(&self, id: &str, kind: &str) -> Result<String, VetoReason> {
        new_node::blank(id, kind, &self.0)
    }

    fn write_order(&self, key: &str) -> Option<usize> {
        fields::write_order(key)
    }

    fn complete_node(
        &self,
        store: &Store,
        node: Index,
        written: &Node,
        variables: &mut NewVariables,
    ) -> Result<Patch<'static>, VetoReason> {
        new_node::complete(store, node, written, &mut Binder::new(&self.0, variables))
    }

    fn check_container(&self, kind: &str) -> Result<(), VetoReason> {
        write::check_container(kind)
    }

    fn file_members(&self) -> Option<&'static [&'static str]> {
        None
    }

    fn edit_tokens(&self, store: &Store, shown: &Theme, edits: &[TokenEdit]) -> Result<String, Veto> {
        super::token_edits::edit_tokens(store, shown, edits)
    }

    fn add_variables(&self, store: &Store, added: &[(Text, String)]) -> String {
        let (style, root) = (&store.style, store[ROOT].json());
        let mut variables =
            root.get("variables").filter(|held| held.is_object()).map_or("{}", |held| held.0).to_owned();
        for (name, definition) in added {
            variables =
                style.put(Json(&variables), name, Some(definition), MemberPosition::Last, &style.line(1));
        }
        style.splice(root, "variables", Some(&variables), MemberPosition::End, &style.line(0))
    }
}
