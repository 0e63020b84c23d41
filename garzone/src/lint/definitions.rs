//! Every definition of a custom property that is in sight, and what follows for a `var()` of it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::assignments::Assignments;
use super::disk::real_path;
use super::finding::Withheld;
use super::mentions::{Name, defined_by_astro, named_outside_var};
use super::own::defined_by;
use super::reach::Reach;
use super::readers::language::Language;
use super::readers::spelling::variable_of;
use crate::css::sheet::{Item, walk};
use crate::css::value::{Kind, Parts, Value};
use crate::error::Result;
use crate::paths::extension;
use crate::tokens::{Catalog, Token, Variable, computes_alike, constant_values};
use crate::tree::Text;

/// The most rules that are asked whether they define a property for an element.
const MOST_SITES: usize = 64;

/// Which sheets a sheet's rules are loaded with.
#[derive(Clone, Default)]
pub(super) struct SheetOwner {
    /// The number of its project in the run. Another project's sheets are on other pages.
    project: usize,
    /// Its path if it is a CSS module, whose classes are no other sheet's.
    module: Option<Arc<Path>>,
}

impl SheetOwner {
    pub fn new(project: usize, path: &Path) -> Self {
        let is_module = path.file_stem().is_some_and(|stem| extension(Path::new(stem)) == "module");
        Self { project, module: is_module.then(|| real_path(path).into()) }
    }
}

/// A rule of a sheet.
pub(super) struct Site {
    pub owner: SheetOwner,
    pub reach: Reach,
}

struct Definition {
    name: Text,
    /// `None` if it may be anything.
    value: Option<Text>,
    site: Option<Arc<Site>>,
}

#[derive(Default)]
pub(super) struct Definitions {
    all: Vec<Definition>,
    /// The starts of names that a script completes, as in `--color-${name}`.
    prefixes: HashSet<Text>,
    /// The ends of those that it starts, as in `--${prefix}ink`.
    suffixes: HashSet<Text>,
    pub assignments: Assignments,
}

impl Definitions {
    pub fn read_token_sheets(&mut self, catalog: &Catalog, project: usize) -> Result<()> {
        for sheet in catalog.sheets() {
            let start = self.all.len();
            self.read_sheet(&sheet.text, &SheetOwner::new(project, &sheet.path), Some(catalog))?;
            if !Language::of(&sheet.path).is_some_and(Language::is_plain) {
                self.assignments.read_token_sheet(&sheet.text);
                // Sass and Less have syntax that hides a declaration from a parser of CSS.
                let mut read: HashMap<Text, usize> = HashMap::default();
                self.all[start..].iter().for_each(|one| *read.entry(one.name.clone()).or_default() += 1);
                for name in named_outside_var(&sheet.text) {
                    match name.whole().and_then(|name| read.get_mut(name)).filter(|left| **left > 0) {
                        Some(left) => *left -= 1,
                        None => self.add_unknown(name),
                    }
                }
            }
        }
        Ok(())
    }

    pub fn read_sheet(&mut self, css: &str, owner: &SheetOwner, catalog: Option<&Catalog>) -> Result<()> {
        let mut latest: Option<(Option<*const u8>, Arc<Site>)> = None;
        walk(css, |item| {
            let Item::Declaration(declaration) = item else { return };
            let Some(name) = defined_by(declaration.name, declaration.path.last().copied()) else { return };
            let (value, innermost) = (declaration.value, declaration.path.last());
            if name != declaration.name {
                // Of `@property`. One that is not inherited has its initial value on most elements.
                match declaration.name.to_ascii_lowercase().as_str() {
                    "initial-value" => {
                        self.all.push(Definition { name: name.into(), value: Some(value.into()), site: None })
                    }
                    "inherits" if !value.eq_ignore_ascii_case("true") => {
                        self.all.push(Definition { name: name.into(), value: None, site: None });
                    }
                    _ => {}
                }
                return;
            }
            // Tailwind may write a variable of `@theme` under a prefix.
            let in_theme = catalog.filter(|_| innermost.is_some_and(|head| head.starts_with("@theme")));
            let token = in_theme.and_then(|catalog| catalog.named(name)).filter(|token| token.css.is_none());
            let name = token.map_or(name.into(), |token| ["--", &token.id].into_iter().collect());
            let rule = innermost.map(|head| head.as_ptr());
            latest.take_if(|(held, _)| *held != rule);
            let (_, site) = latest.get_or_insert_with(|| {
                (rule, Arc::new(Site { owner: owner.clone(), reach: Reach::of(declaration.path) }))
            });
            self.all.push(Definition { name, value: Some(value.into()), site: Some(site.clone()) });
        })
    }

    /// Of a script, markup or Sass, only the names can be told.
    pub fn read_source(&mut self, source: &str) {
        named_outside_var(source).for_each(|name| self.add_unknown(name));
        defined_by_astro(source).for_each(|name| self.add_unknown(Name::Whole(&name)));
    }

    fn add_unknown(&mut self, name: Name<'_>) {
        match name {
            Name::Whole(name) => self.all.push(Definition { name: name.into(), value: None, site: None }),
            Name::Start(start) => _ = self.prefixes.insert(start.into()),
            Name::End(end) => _ = self.suffixes.insert(end.into()),
        }
    }

    pub fn resolve(self) -> Properties {
        let mut properties = Properties::default();
        for Definition { name, site, .. } in &self.all {
            let Some(site) = site else { continue };
            let sites = properties.sites.entry((site.owner.project, name.clone())).or_default();
            if site.reach.is_everywhere() {
                *sites = vec![site.clone()];
            } else if sites.len() < MOST_SITES {
                sites.push(site.clone());
            }
        }
        let names: HashSet<&str> = self.all.iter().map(|one| one.name.as_str()).collect();
        let is_set_by_script = |name: &str| {
            let fits = |(at, _)| self.prefixes.contains(&name[..at]) || self.suffixes.contains(&name[at..]);
            self.prefixes.len() + self.suffixes.len() > 0
                && (self.prefixes.contains(name) || name.char_indices().any(fits))
        };
        let variables = self.all.iter().map(|Definition { name, value, site }| {
            // A `var()` in a definition is resolved on the element that has the definition.
            let resolves = |value: &&Text| {
                variables_in(value).iter().all(|(used, _)| {
                    !is_set_by_script(used)
                        && (!names.contains(used.as_str())
                            || site.as_ref().is_some_and(|site| properties.is_defined(used, site)))
                })
            };
            match value.as_ref().filter(|_| !is_set_by_script(name)).filter(resolves) {
                Some(value) => Variable::new(name.as_str(), value.as_str()),
                None => Variable::unknown(name.as_str()),
            }
        });
        let values = constant_values(&variables.collect::<Vec<_>>());
        Properties { values, unsettled: self.assignments.unsettled(), ..properties }
    }
}

/// The custom properties in sight, resolved.
#[derive(Default)]
pub(super) struct Properties {
    /// `None` for one that has several values.
    values: HashMap<String, Option<String>>,
    /// The rules that define each, by project.
    sites: HashMap<(usize, Text), Vec<Arc<Site>>>,
    unsettled: HashSet<Text>,
}

impl Properties {
    fn is_defined(&self, name: &str, at: &Site) -> bool {
        self.sites.get(&(at.owner.project, name.into())).into_iter().flatten().any(|site| {
            site.reach.is_everywhere() || site.owner.module == at.owner.module && site.reach.covers(&at.reach)
        })
    }

    /// Whether a file may give a variable of Sass or Less another value. It may be an alias of any token with its value.
    pub fn is_reassigned(&self, token: &Token, catalog: &Catalog) -> bool {
        let is_assigned = |token: &Token| {
            variable_of(token).is_some_and(|name| self.unsettled.contains(&*name.replace('_', "-")))
        };
        !self.unsettled.is_empty()
            && catalog.tokens().iter().any(|one| one.value == token.value && is_assigned(one))
    }

    /// Whether `value`, which refers to `token`, at this site always gives what `raw` does. With `is_trusted`, the token
    /// needs no definition.
    pub fn check(
        &self,
        mut value: String,
        token: &Token,
        raw: &str,
        at: &Site,
        is_trusted: bool,
    ) -> Result<(), Withheld> {
        let [(name, span)] = &variables_in(&value)[..] else { return Err(Withheld::Undefined) };
        match self.values.get(name.as_str()) {
            None if is_trusted => value.clone_from(&token.value),
            Some(None) => return Err(Withheld::Redefined),
            Some(Some(held)) if is_trusted || self.is_defined(name, at) => {
                value.replace_range(span.clone(), held)
            }
            _ => return Err(Withheld::Undefined),
        }
        match (computes_alike(raw, &value), computes_alike(raw, &token.value)) {
            (true, false) if is_trusted => Err(Withheld::Notation),
            (true, _) => Ok(()),
            (false, true) => Err(Withheld::Redefined),
            (false, false) => Err(Withheld::Notation),
        }
    }
}

/// The name and the bytes of each `var()`, also of those in a fallback.
fn variables_in(value: &str) -> Vec<(Text, Range<usize>)> {
    fn collect(parts: Parts<'_>, found: &mut Vec<(Text, Range<usize>)>) {
        for part in parts {
            if let Kind::Var(name) = part.kind {
                found.push((Text::from(&**name), part.span()));
            }
            collect(part.inside, found);
        }
    }
    let mut found = Vec::new();
    collect(Value::parse(value).parts(), &mut found);
    found
}
