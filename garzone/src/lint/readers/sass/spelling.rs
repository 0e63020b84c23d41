//! How a sheet of Sass or Less refers to a token, and whether it can.

use std::cell::{Cell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::super::spelling::{Access, Match, Spelling, Written, offered, variable_of};
use crate::lint::imports::{exported_variables, find};
use crate::tokens::{Catalog, Language, Token};
use crate::tree::Text;

/// The most uses of tokens that are kept as signs of what a sheet can see.
const MOST_USES: usize = 16;

/// A sheet that `@use` or `@import` names, or a token that is used, with the `name.` before its variables.
struct Sign {
    name: String,
    prefix: String,
    /// How many sheets were loaded before it.
    order: usize,
}

/// The signs of which token files a sheet can see. The files are read when a finding first needs them.
#[derive(Default)]
pub struct Modules {
    path: Option<PathBuf>,
    is_less: bool,
    loads: RefCell<Vec<Sign>>,
    /// A bundler, or the sheet that imports this one, may load the tokens for it.
    uses: RefCell<Vec<Sign>>,
    /// The tokens' variables that the sheet sets at its top, and those that it sets within a block.
    defined: RefCell<HashSet<String>>,
    hidden: RefCell<HashSet<String>>,
    has_map_module: Cell<bool>,
    exports: RefCell<HashMap<PathBuf, HashSet<String>>>,
    prefixes: RefCell<HashMap<(String, usize), Option<String>>>,
}

fn prefix(namespace: &str) -> String {
    if namespace.is_empty() { String::new() } else { format!("{namespace}.") }
}

/// `colors` for `~/styles/_colors.scss`, and `theme` for `theme/_index.scss`.
fn module_name(path: &str) -> &str {
    let names = path.rsplit(['/', '\\']).filter_map(|name| name.trim_start_matches('_').split('.').next());
    names.into_iter().find(|name| *name != "index").unwrap_or_default()
}

impl Modules {
    pub fn new(path: Option<&Path>, is_less: bool) -> Self {
        Self { path: path.map(Path::to_owned), is_less, ..Self::default() }
    }

    pub fn load_count(&self) -> usize {
        self.loads.borrow().len()
    }

    pub fn load(&self, name: String, namespace: Option<&str>) {
        self.has_map_module.update(|has| has || name == "sass:map" && namespace.is_none());
        let (prefix, order) = (prefix(namespace.unwrap_or_else(|| module_name(&name))), self.load_count());
        self.loads.borrow_mut().push(Sign { name, prefix, order });
    }

    pub fn note_use(&self, namespace: &str, token: &Token) {
        let (mut uses, name) = (self.uses.borrow_mut(), variable_of(token).unwrap_or_default());
        if uses.len() < MOST_USES && uses.iter().all(|known| known.name != name) {
            uses.push(Sign { name: name.into(), prefix: prefix(namespace), order: self.load_count() });
        }
    }

    pub fn define(&self, name: &str) {
        self.defined.borrow_mut().insert(name.into());
    }

    pub fn hide(&self, name: &str) {
        self.hidden.borrow_mut().insert(name.into());
    }

    /// What comes before a variable where `loads_before` sheets are loaded, if it is visible there.
    fn prefix_of(&self, variable: &str, loads_before: usize, catalog: &Catalog) -> Option<String> {
        // The variables of Less hold above their definitions too.
        let loads_before = if self.is_less { self.load_count() } else { loads_before };
        let mut prefixes = self.prefixes.borrow_mut();
        let known = prefixes.entry((variable.into(), loads_before));
        known.or_insert_with(|| self.find_prefix(variable, loads_before, catalog)).clone()
    }

    fn find_prefix(&self, variable: &str, loads_before: usize, catalog: &Catalog) -> Option<String> {
        if self.hidden.borrow().contains(variable) || self.defined.borrow().contains(variable) {
            return None;
        }
        let exports = |path: &Path, text: Option<&str>, variable: &str| {
            let mut known = self.exports.borrow_mut();
            known.entry(path.into()).or_insert_with(|| exported_variables(path, text)).contains(variable)
        };
        let sheets = || catalog.sheets().filter(|sheet| exports(&sheet.path, Some(&sheet.text), variable));
        let (loads, uses) = (self.loads.borrow(), self.uses.borrow());
        let loaded = loads.iter().filter(|load| load.order < loads_before).find(|load| {
            match self.path.as_ref().and_then(|path| find(path, &load.name)) {
                Some(file) => exports(&file, None, variable),
                // An alias, or a path that the build adds.
                None => sheets()
                    .any(|sheet| module_name(&sheet.path.to_string_lossy()) == module_name(&load.name)),
            }
        });
        let is_from_same_sheet = |used: &&Sign| {
            // What a load explains says nothing of the other tokens.
            let is_explained = loads.iter().filter_map(|load| find(self.path.as_ref()?, &load.name));
            used.order <= loads_before
                && !is_explained.into_iter().any(|file| exports(&file, None, &used.name))
                && sheets().any(|sheet| exports(&sheet.path, Some(&sheet.text), &used.name))
        };
        loaded.or_else(|| uses.iter().find(is_from_same_sheet)).map(|sign| sign.prefix.clone())
    }
}

/// The spelling at one place of a sheet.
#[derive(Clone)]
pub struct AsSass {
    pub modules: Rc<Modules>,
    pub loads_before: usize,
    /// Whether Less may compute with the declaration's value, which it cannot do with a `var()`.
    pub is_read_back: bool,
}

impl AsSass {
    fn prefix(&self, token: &Token, catalog: &Catalog) -> Option<String> {
        self.modules.prefix_of(variable_of(token)?, self.loads_before, catalog)
    }

    /// `None` for a variable of another language.
    fn reference(&self, token: &Token, catalog: &Catalog) -> Option<String> {
        let own = if self.modules.is_less { Language::Less } else { Language::Sass };
        match token.language {
            None => Some(token.reference()),
            Some(language) if language == own => {
                let variable = self.prefix(token, catalog).unwrap_or_default() + "$";
                let getter = if self.modules.has_map_module.get() { "map.get(" } else { "map-get(" };
                Some(token.name.replacen('$', &variable, 1).replacen("map.get(", getter, 1))
            }
            Some(_) => None,
        }
    }
}

impl Spelling for AsSass {
    fn candidate(&self, written: Written<'_>, token: &Token) -> Option<String> {
        token.language.and_then(|_| self.reference(token, written.catalog)).or_else(|| Some(offered(token)))
    }

    fn fix(&self, written: Written<'_>, matches: &[Match<'_>]) -> Option<Text> {
        // Beside a variable, `/` divides, and `-` or `+` may add up.
        let is_beside_operator = |(part, token): &Match<'_>| {
            let (before, after) =
                (written.value[..part.start].trim_end(), written.value[part.end..].trim_start());
            token.language.is_some() && (before.ends_with('/') || after.starts_with(['/', '+']))
                || written.value[part.end..].starts_with(|next: char| next.is_alphanumeric() || next == '-')
        };
        let apart: Vec<_> = matches.iter().filter(|one| !is_beside_operator(one)).cloned().collect();
        written.bind(&apart, |token| self.reference(token, written.catalog))
    }

    fn access(&self, written: Written<'_>, token: &Token) -> Access {
        match token.language {
            None if self.is_read_back => Access::SideEffect,
            None => Access::Property,
            Some(_) if self.prefix(token, written.catalog).is_some() => Access::Direct,
            Some(_) => Access::Unknown,
        }
    }
}
