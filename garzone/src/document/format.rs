//! What a file format must tell. It serves formats that are a JSON tree of objects with `children`.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::Serialize;

use super::json::Json;
use super::store::{Index, Item, Layers, ROOT, Store};
use super::usage::Choose;
use crate::error::Result;
use crate::layout::{Rules, StyledNode};
use crate::port::{Description, Veto};
use crate::tokens::{Catalog, Options, Token, TokenEdit};
pub use crate::tokens::{Theme, ThemeAxis};
use crate::tree::{Node, NodeId, NodeRecord, Scalar, Text};

/// A document's file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// One root node as JSON.
    Garzone,
    /// Pencil's `.pen`.
    Pen,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Garzone, Self::Pen];

    /// The extension of its files, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Garzone => "json",
            Self::Pen => "pen",
        }
    }

    /// The format that a file's name suggests. Only its content can tell for sure.
    pub fn from_path(path: &Path) -> Option<Self> {
        let extension = crate::paths::extension(path);
        Self::ALL.iter().copied().find(|format| format.extension() == extension)
    }
}

/// An outline that is stretched over a node's box.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// SVG path data, as the file has it.
    pub path: String,
    /// The x, y, width and height that map to the box; without it, the path's own bounds.
    pub view_box: Option<[f64; 4]>,
    /// Whether it is filled by the even-odd rule.
    pub even_odd: bool,
}

/// Why an edit is refused, in words for a model.
pub(super) type VetoReason = String;

/// Members to set to a JSON value, or to remove.
pub(super) type Patch<'a> = Vec<(&'a str, Option<String>)>;

/// The key and the JSON of each member to override, or else the keys of those that no override can match.
pub(super) type Differences = Result<Vec<(String, String)>, Vec<String>>;

/// Where a layer of a copy is.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    /// It is the copy itself.
    Top,
    /// Its parent's layout places it.
    Flowing,
    Free,
}

/// The members that say what an object is, as the parser met them.
#[derive(Default)]
pub(super) struct Identity<'a> {
    pub is_root: bool,
    /// `None` also for one that is empty or has a slash.
    pub id: Option<NodeId>,
    pub kind: Option<Json<'a>>,
    pub reference: Option<Json<'a>>,
    pub props: Option<Json<'a>>,
}

/// The tokens that edits use and the file has no variable for yet.
#[derive(Default)]
pub(super) struct NewVariables<'a> {
    /// The change's own definitions, by reference.
    pub definitions: HashMap<String, &'a Token>,
    /// The name and JSON of each variable to add.
    pub added: Vec<(Text, String)>,
}

/// Translates between a file's objects and the vocabulary. A value of it may know the variables of one file.
pub(super) trait FileFormat: Send + Sync {
    fn name(&self) -> Format;

    /// The member in which an instance keeps its overrides.
    fn overrides_key(&self) -> &'static str;

    /// The member in which a node keeps its props, if they are not its own members. An override is then such
    /// an object of props, perhaps with `children`, or else a whole node.
    fn props_key(&self) -> Option<&'static str> {
        None
    }

    /// Checks an object that was just parsed, and notes its id and its component.
    fn identify(&self, item: &mut Item, identity: Identity) -> Result<(), String>;

    /// Checks the parsed file, and deals with the nodes whose id is missing or taken.
    fn finish_parsing(&self, store: &mut Store, unnamed: Vec<Index>) -> Result<()>;

    /// The tokens that the file defines, under `theme`.
    fn variables(&self, store: &Store, theme: &Theme, options: &Options) -> Result<Catalog>;

    /// The catalog that those make, if they make one.
    fn own_catalog(&self, variables: &Catalog) -> Option<Catalog>;

    /// This format for one file, whose `variables` are to read as tokens of `catalog`.
    fn bind(
        &self,
        store: &Store,
        theme: &Theme,
        variables: &Catalog,
        catalog: Catalog,
    ) -> Arc<dyn FileFormat>;

    /// The id of the token that a variable reads as, if the variable's value counts over that token's.
    fn token_id<'a>(&'a self, _variable: &'a Token) -> Option<&'a str> {
        None
    }

    /// Whether a token is drawn with the value of the file's variable, whatever catalog is in force.
    fn binds_variables(&self) -> bool {
        false
    }

    fn themes(&self, store: &Store) -> Vec<ThemeAxis>;

    /// The ids of the variables that have several values where only these axes are fixed.
    fn varying_tokens(&self, _store: &Store, _fixed: &Theme) -> BTreeSet<String> {
        BTreeSet::new()
    }

    /// The theme axes that any value of these items may follow.
    fn axes_followed(&self, store: &Store, _items: &HashSet<Index>) -> BTreeSet<String> {
        self.themes(store).into_iter().map(|axis| axis.name).collect()
    }

    /// What a model that knows CSS has to be told of the format.
    fn rules_for_models(&self) -> &'static str;

    /// The props and types that the format holds.
    fn describe(&self) -> Description {
        Description::default()
    }

    /// A node's type and props.
    fn read(&self, store: &Store, layers: &Layers) -> NodeRecord;

    /// Where the node's own item states a prop.
    fn value_of<'a>(&self, store: &'a Store, layers: &Layers, key: &str) -> Option<Json<'a>>;

    /// Shows `choose` each colour, space, radius and font size that the item states. Gives the item's object with
    /// references to the chosen tokens, if any was chosen.
    fn bind_values(
        &self,
        store: &Store,
        item: Index,
        catalog: &Catalog,
        choose: &mut Choose,
    ) -> Option<String>;

    /// The node's outline, if no prop tells it.
    fn shape(&self, _store: &Store, _layers: &Layers) -> Option<Shape> {
        None
    }

    /// Whose rules its nodes are laid out by.
    fn rules(&self) -> Rules {
        Rules::Css
    }

    /// The font files that the file lists, each after the name that it has there.
    fn font_files(&self, _store: &Store) -> Vec<(Option<Text>, Text)> {
        Vec::new()
    }

    /// The node's name, type and style under `theme`, if the format holds more than props can say.
    fn styled(&self, _store: &Store, _layers: &Layers, _theme: &Theme) -> Option<StyledNode> {
        None
    }

    /// What gives the node this value: nothing if it has it. Unsetting an override brings back the component's.
    fn write<'k>(
        &self,
        store: &Store,
        layers: &Layers,
        key: &'k str,
        value: Option<&Scalar>,
        variables: &mut NewVariables,
    ) -> Result<Patch<'k>, VetoReason>;

    /// What points an instance at the node `component`.
    fn point_at(&self, store: &Store, component: Index) -> Result<Patch<'static>, VetoReason>;

    /// Fails if the file cannot hold a copy of these items, which may be a library's.
    fn check_copy(&self, _store: &Store, _items: &[Index]) -> Result<(), VetoReason> {
        Ok(())
    }

    /// What makes an instance or a part that has the layers `source` look as `copy` does.
    fn differences(&self, store: &Store, copy: &Layers, source: &Layers, place: Place) -> Differences;

    /// Whether a frame with children is a slot only if it says so.
    fn marks_slots(&self) -> bool {
        false
    }

    /// The JSON of a node without props or children.
    fn blank(&self, id: &str, kind: &str) -> Result<String, VetoReason>;

    /// Sorts the props of a new node. Equal ones keep their order.
    fn write_order(&self, _key: &str) -> Option<usize> {
        None
    }

    /// What a new node needs to be seen at all, and its props did not give.
    fn complete_node(
        &self,
        _store: &Store,
        _node: Index,
        _written: &Node,
        _variables: &mut NewVariables,
    ) -> Result<Patch<'static>, VetoReason> {
        Ok(Patch::new())
    }

    /// Fails if a node of this type cannot be given children.
    fn check_container(&self, _kind: &str) -> Result<(), VetoReason> {
        Ok(())
    }

    /// The members that belong to the file, and so not to a copy of its root. `None` if the root is no node to copy.
    fn file_members(&self) -> Option<&'static [&'static str]>;

    /// The root's object after these token edits. `shown` is the theme that the catalog is under.
    fn edit_tokens(&self, store: &Store, shown: &Theme, edits: &[TokenEdit]) -> Result<String, Veto>;

    /// The root's object with these variables added.
    fn add_variables(&self, store: &Store, _added: &[(Text, String)]) -> String {
        store[ROOT].json().0.into()
    }
}
