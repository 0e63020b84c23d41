//! What a host says that it supports.

use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::prop_spec::{PropSpec, Values};
use crate::error::{Error, Result};
use crate::tokens::{Catalog, Roles, ThemeAxis, deserialize_axes};
use crate::tree::vocabulary::{TYPES, longhands, prop_kind};
use crate::tree::{Library, NodeId, Scalar, Text, host_id};

/// What a host supports, and what a model may reuse.
///
/// In JSON, `props` and `types` are each a list of names, or an object that gives each name its spec.
///
/// ```
/// use garzone::Description;
/// use garzone::port::{PropSpec, TypeSpec};
///
/// let description = Description {
///     type_specs: [
///         ("frame".into(), TypeSpec::with_props(["width", "height"])),
///         ("ellipse".into(), TypeSpec::with_props(["width", "height", "blendMode"])),
///     ]
///     .into(),
///     prop_specs: [("blendMode".into(), PropSpec::words(["normal", "multiply"]))].into(),
///     ..Description::default()
/// };
/// assert_eq!(serde_json::json!(description)["props"]["blendMode"]["words"][1], "multiply");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "DescriptionJson", into = "DescriptionJson")]
pub struct Description {
    /// The props that the host supports, besides those that the specs name. If none is named anywhere, it takes the
    /// whole vocabulary, with values as CSS.
    ///
    /// Otherwise a shorthand is expanded if its longhands are named, and each value is one token, px length,
    /// number, word or text. Only `boxShadow` and `backgroundImage` still arrive as CSS.
    pub props: Option<Vec<Text>>,
    /// The host's own props, and those of the vocabulary that take other values here.
    pub prop_specs: BTreeMap<Text, PropSpec>,
    /// Node types that a model may insert besides the built-in ones.
    pub types: Vec<Text>,
    /// Unless it is empty, all the types that can be edited, built-in ones too.
    pub type_specs: BTreeMap<Text, TypeSpec>,
    /// What an `instance` may point at.
    pub components: Vec<Component>,
    /// Whether the parts of instances have ids of the host's own, and a [`source`](crate::NodeRecord::source).
    pub own_part_ids: bool,
    /// All the pages, if there are several.
    pub pages: Vec<Page>,
    /// Whether the host takes the prop `reusable`, which makes a node a component. Listing it in `props` says so too.
    pub reusable: bool,
    /// Whether nodes may be put into an empty frame of an instance, which then holds them itself.
    pub slots: bool,
    /// Whether the host finds by itself the overrides of a copy that becomes an instance, and so keeps what Garzone
    /// never saw. That instance then has the id of the copy as its `copy_of`.
    pub converts: bool,
    /// Other files whose components and tokens the design uses. The model and the user are told of missing ones.
    pub libraries: Vec<Library>,
    /// Anything else that the model should know, in up to [`MAX_NOTES`](Self::MAX_NOTES) bytes. It is shown as data.
    pub notes: Option<String>,
    /// The rules by which Garzone may lay the host's nodes out. With `None` it does not.
    pub layout: Option<HostLayout>,
    /// Whether the root is a canvas whose children are the boards. Otherwise the root is the one board.
    pub canvas: bool,
    /// Whether `commit` applies a change's [`token_edits`](crate::Change::token_edits).
    pub token_edits: bool,
    /// The axes of its themes, if it takes the prop `theme`. In JSON also `{"Mode": ["Light", "Dark"]}`.
    pub themes: Option<Vec<ThemeAxis>>,
}

/// One type of node.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TypeSpec {
    /// The only props that it takes. By default it takes all, and an instance those of its component's type.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub props: Option<Vec<Text>>,
    /// Whether nodes may be put into it. By default only a `frame` takes any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub children: Option<bool>,
    /// With `false`, a model can edit and duplicate such nodes, but make none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub insert: Option<bool>,
}

impl TypeSpec {
    /// A type that takes only these props.
    pub fn with_props<K: Into<Text>>(props: impl IntoIterator<Item = K>) -> Self {
        Self { props: Some(props.into_iter().map(Into::into).collect()), ..Self::default() }
    }
}

/// Rules that a host's own layout follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum HostLayout {
    /// CSS flexbox and blocks, as in Garzone's own format.
    Css,
}

/// A node that instances are made from.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Component {
    /// The value of an instance's `component` prop.
    #[serde(deserialize_with = "host_id::one")]
    pub id: NodeId,
    /// What people call it.
    #[serde(default)]
    pub name: String,
}

/// One of several trees in a document.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    /// Its root, which has no parent.
    #[serde(deserialize_with = "host_id::one")]
    pub id: NodeId,
    /// What people call it.
    #[serde(default)]
    pub name: String,
}

impl Description {
    /// The most bytes of `notes`, which go with every request.
    pub const MAX_NOTES: usize = 16 << 10;

    /// The same with all names in `props` and `types`, unless it contradicts itself.
    pub(super) fn checked(mut self, catalog: &Catalog) -> Result<Self> {
        let fail = |fault: String| Err(Error::port(fault).at("describe"));
        let bytes = self.notes.as_ref().map_or(0, String::len);
        if bytes > Self::MAX_NOTES {
            return fail(format!("notes has {bytes} bytes; the most is {}", Self::MAX_NOTES));
        }
        for (key, spec) in &self.prop_specs {
            if let Some(fault) = spec.fault(key) {
                return fail(format!("the prop {key:?}: {fault}"));
            }
        }
        let is_leaf = |kind: &str| kind != "frame" && TYPES.contains(&kind);
        if let Some((kind, _)) =
            self.type_specs.iter().find(|(kind, spec)| spec.children == Some(true) && is_leaf(kind))
        {
            return fail(format!("the type {kind:?} cannot take children; give yours another name"));
        }
        let of_types = self.type_specs.values().filter_map(|spec| spec.props.as_ref());
        let mut named: Vec<Text> =
            of_types.clone().flatten().chain(self.prop_specs.keys()).cloned().collect();
        let own = self.own_roles();
        let is_known = |key: &str| {
            prop_kind(key).is_some() || own.contains_key(key) || catalog.options().props.contains_key(key)
        };
        if let Some(key) = named.iter().find(|key| !is_known(key)) {
            return fail(format!(
                "the prop {key:?} is not in the vocabulary, so give it a kind, words, a range or roles in `props`"
            ));
        }
        if self.props.is_some() || !named.is_empty() || of_types.count() > 0 {
            named.extend(self.type_specs.contains_key("instance").then(|| "component".into()));
            let props = self.props.get_or_insert_default();
            for key in named {
                if !props.contains(&key) {
                    props.push(key);
                }
            }
        }
        if !self.type_specs.is_empty() {
            for kind in std::mem::take(&mut self.types) {
                self.type_specs.entry(kind).or_default();
            }
            self.types =
                self.type_specs.keys().filter(|kind| !TYPES.contains(&kind.as_str())).cloned().collect();
        }
        Ok(self)
    }

    /// What the specs add to the catalog's `props` option.
    pub(super) fn own_roles(&self) -> BTreeMap<String, Roles> {
        self.prop_specs
            .iter()
            .filter_map(|(key, spec)| Some((key.to_string(), spec.guarded_roles(key)?)))
            .collect()
    }

    /// Whether it says more of its props or types than their names.
    pub(crate) fn has_specs(&self) -> bool {
        !self.prop_specs.is_empty() || !self.type_specs.is_empty()
    }

    /// Whether some type of the host takes `key` as it is.
    pub(crate) fn lists(&self, key: &str) -> bool {
        let is_listed = |props: &Vec<Text>| props.iter().any(|listed| listed == key);
        match key {
            "theme" => self.themes.is_some() || self.props.as_ref().is_some_and(is_listed),
            "reusable" => self.reusable || self.props.as_ref().is_some_and(is_listed),
            "component" if !self.type_specs.is_empty() => self.type_specs.contains_key("instance"),
            _ => self.props.as_ref().is_none_or(is_listed),
        }
    }

    /// Whether the host takes `key`, as it is or through its longhands.
    pub(crate) fn supports(&self, key: &str) -> bool {
        self.lists(key) || longhands(key).is_some_and(|longhands| longhands.iter().all(|key| self.lists(key)))
    }

    /// Whether a node of this type takes `key` as it is.
    pub(crate) fn takes(&self, kind: &str, key: &str) -> bool {
        match (self.type_specs.get(kind).map(|spec| &spec.props), key) {
            (None, _) => self.type_specs.is_empty() && self.lists(key),
            (_, "component") => self.lists(key),
            (_, "theme") if self.themes.is_some() => true,
            (_, "reusable") if self.reusable => true,
            (Some(Some(props)), _) => props.iter().any(|listed| listed == key),
            (Some(None), _) => self.lists(key),
        }
    }

    /// Whether a tool may give a node of this type a value that it has worked out.
    pub(crate) fn holds(&self, kind: &str, key: &str, value: &Scalar, catalog: &Catalog) -> bool {
        let has_plain_values = self.has_specs() && self.props.is_some();
        self.takes(kind, key)
            && (!has_plain_values || self.values(key, catalog).convert(value, catalog).is_some())
    }

    /// Whether a node of this type may hold others, as far as the description tells.
    pub(crate) fn takes_children(&self, kind: &str) -> bool {
        self.type_specs.is_empty()
            || self.type_specs.get(kind).is_some_and(|spec| spec.children.unwrap_or(kind == "frame"))
    }

    /// The types that a model may insert, built-in ones first.
    pub(crate) fn insertable(&self) -> impl Iterator<Item = &str> {
        TYPES.iter().copied().chain(self.types.iter().map(Text::as_str)).filter(|kind| {
            self.type_specs.is_empty()
                || self.type_specs.get(*kind).is_some_and(|spec| spec.insert != Some(false))
        })
    }

    /// What `key` takes, if the host names its props.
    pub(crate) fn values<'a>(&'a self, key: &'a str, catalog: &Catalog) -> Values<'a> {
        let roles = catalog.options().props.get(key).copied().unwrap_or_default();
        Values::of(key, self.prop_specs.get(key), roles)
    }

    /// The component with this id, or else the only one with this name.
    pub(crate) fn component(&self, reference: &str) -> Option<&Component> {
        let mut named =
            self.components.iter().filter(|component| component.name.eq_ignore_ascii_case(reference));
        let by_name = || named.next().filter(|_| named.next().is_none());
        self.components.iter().find(|component| component.id == reference).or_else(by_name)
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase", expecting = "a description")]
struct DescriptionJson {
    props: Option<Names<PropSpec>>,
    types: Names<TypeSpec>,
    components: Vec<Component>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    own_part_ids: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pages: Vec<Page>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    reusable: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    slots: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    converts: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    libraries: Vec<Library>,
    notes: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    layout: Option<HostLayout>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    canvas: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    token_edits: bool,
    #[serde(deserialize_with = "deserialize_axes", skip_serializing_if = "Option::is_none")]
    themes: Option<Vec<ThemeAxis>>,
}

/// Converts between the two forms, which differ only in how they hold `props` and `types`.
macro_rules! convert_with {
    ($($same:ident)+) => {
        impl From<DescriptionJson> for Description {
            fn from(json: DescriptionJson) -> Self {
                let (types, type_specs) = json.types.split();
                let (props, prop_specs) = json.props.map(Names::split).unzip();
                Self { props, prop_specs: prop_specs.unwrap_or_default(), types, type_specs, $($same: json.$same),+ }
            }
        }

        impl From<Description> for DescriptionJson {
            fn from(Description { props, prop_specs, types, type_specs, $($same),+ }: Description) -> Self {
                let has_props = props.is_some() || !prop_specs.is_empty();
                let props = has_props.then(|| Names::join(props.unwrap_or_default(), prop_specs));
                Self { props, types: Names::join(types, type_specs), $($same),+ }
            }
        }
    };
}
convert_with!(components own_part_ids pages reusable slots converts libraries notes layout canvas token_edits themes);

/// A list of names, or an object with a spec for each.
#[derive(Serialize)]
#[serde(untagged)]
enum Names<S> {
    List(Vec<Text>),
    Specs(BTreeMap<Text, S>),
}

impl<S> Default for Names<S> {
    fn default() -> Self {
        Self::List(Vec::new())
    }
}

impl<S: Default> Names<S> {
    fn split(self) -> (Vec<Text>, BTreeMap<Text, S>) {
        match self {
            Self::List(names) => (names, BTreeMap::new()),
            Self::Specs(specs) => (Vec::new(), specs),
        }
    }

    fn join(names: Vec<Text>, mut specs: BTreeMap<Text, S>) -> Self {
        if specs.is_empty() {
            return Self::List(names);
        }
        names.into_iter().for_each(|name| _ = specs.entry(name).or_default());
        Self::Specs(specs)
    }
}

/// An untagged enum would hide what is wrong inside a spec.
impl<'de, S: Deserialize<'de>> Deserialize<'de> for Names<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct ListOrSpecs<S>(PhantomData<S>);
        impl<'de, S: Deserialize<'de>> Visitor<'de> for ListOrSpecs<S> {
            type Value = Names<S>;
            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a list of names, or an object with a spec for each")
            }
            fn visit_seq<A: SeqAccess<'de>>(self, names: A) -> Result<Names<S>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(names)).map(Names::List)
            }
            fn visit_map<A: MapAccess<'de>>(self, specs: A) -> Result<Names<S>, A::Error> {
                BTreeMap::deserialize(MapAccessDeserializer::new(specs)).map(Names::Specs)
            }
        }
        deserializer.deserialize_any(ListOrSpecs(PhantomData))
    }
}
