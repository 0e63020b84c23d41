//! No files of a crate import each other, directly or through others.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use syn::visit::{self, Visit};
use syn::{Item, UseTree, Visibility};

use crate::folder::folder;
use crate::{files, read, root};

/// A path such as `crate::a::B`, or a module's path from the crate's root.
type Names = Vec<String>;

#[derive(Default)]
struct Module {
    file: String,
    defined: BTreeSet<String>,
    imported: BTreeMap<String, Names>,
    globs: Vec<Names>,
    /// Every path in its code. A re-export alone is none.
    used: BTreeSet<Names>,
    /// How many inline modules are around the code being read.
    depth: usize,
}

impl Module {
    /// Inline modules count as part of their file.
    fn as_from_the_file(&self, mut path: Names) -> Names {
        let inner = path.iter().take(self.depth).take_while(|name| *name == "super").count();
        path.drain(..inner);
        path
    }

    fn import(&mut self, tree: &UseTree, mut path: Names, is_private: bool) {
        let (last, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(&step.tree, path, is_private);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, path.clone(), is_private));
            }
            UseTree::Glob(_) => return self.globs.push(self.as_from_the_file(path)),
            UseTree::Name(leaf) => (&leaf.ident, None),
            UseTree::Rename(leaf) => (&leaf.ident, Some(leaf.rename.to_string())),
        };
        path.extend((last != "self").then(|| last.to_string()));
        let name = name.unwrap_or_else(|| path[path.len() - 1].clone());
        let path = self.as_from_the_file(path);
        self.used.extend(is_private.then(|| path.clone()));
        self.imported.insert(name, path);
    }

    /// The paths among a macro's arguments, which are only tokens.
    fn scan(&mut self, tokens: TokenStream) {
        let (mut path, mut colons) = (Names::new(), 0);
        for token in tokens {
            match &token {
                TokenTree::Ident(name) if colons == 2 => path.push(name.to_string()),
                TokenTree::Ident(name) => path = vec![name.to_string()],
                TokenTree::Punct(mark) if mark.as_char() == ':' => {
                    colons += 1;
                    continue;
                }
                TokenTree::Group(group) => self.scan(group.stream()),
                _ => path.clear(),
            }
            colons = 0;
            self.used.insert(self.as_from_the_file(path.clone()));
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let name = match item {
            Item::Const(item) => Some(&item.ident),
            Item::Enum(item) => Some(&item.ident),
            Item::Fn(item) => Some(&item.sig.ident),
            Item::Macro(item) => item.ident.as_ref(),
            Item::Static(item) => Some(&item.ident),
            Item::Struct(item) => Some(&item.ident),
            Item::Trait(item) => Some(&item.ident),
            Item::Type(item) => Some(&item.ident),
            _ => None,
        };
        self.defined.extend(name.map(ToString::to_string));
        visit::visit_item(self, item);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        // A unit test may use anything.
        if item.ident != "tests" {
            self.depth += 1;
            visit::visit_item_mod(self, item);
            self.depth -= 1;
        }
    }

    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.import(&item.tree, Names::new(), matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|segment| segment.ident.to_string()).collect();
        self.used.insert(self.as_from_the_file(names));
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.scan(call.tokens.clone());
        visit::visit_macro(self, call);
    }
}

enum Target {
    Module(Names),
    /// Something that this module defines.
    ItemOf(Names),
}

struct Crate(BTreeMap<Names, Module>);

impl Crate {
    fn read(source: &Path) -> Self {
        let mut modules = BTreeMap::new();
        for file in files(source) {
            let name = file.strip_prefix(source).unwrap().to_str().unwrap().replace('\\', "/");
            let Some(stem) = name.strip_suffix(".rs").filter(|stem| *stem != "main") else { continue };
            let path = stem.split('/').filter(|name| *name != "mod" && stem != "lib").map(String::from);
            let mut module = Module { file: name.clone(), ..Module::default() };
            module.visit_file(&syn::parse_file(&read(&file)).unwrap());
            modules.insert(path.collect(), module);
        }
        Self(modules)
    }

    /// Where `path` leads from the module `from`; nowhere if it leaves the crate. `fuel` ends circles of globs.
    fn resolve(&self, from: &Names, path: &[String], fuel: u8) -> Option<Target> {
        let mut module = from.clone();
        for (index, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => module.clear(),
                "super" => drop(module.pop()),
                "self" => {}
                _ => match self.look_up(&module, name, index + 1 < path.len(), fuel)? {
                    Target::Module(inner) => module = inner,
                    item => return Some(item),
                },
            }
        }
        Some(Target::Module(module))
    }

    fn look_up(&self, path: &Names, name: &str, is_prefix: bool, fuel: u8) -> Option<Target> {
        let (module, fuel) = (self.0.get(path)?, fuel.checked_sub(1)?);
        let child = [&path[..], &[name.into()]].concat();
        let child = self.0.contains_key(&child).then_some(Target::Module(child));
        // A module and a function may share a name.
        if is_prefix && child.is_some() {
            return child;
        }
        if module.defined.contains(name) {
            return Some(Target::ItemOf(path.clone()));
        }
        if let Some(import) = module.imported.get(name) {
            return self.resolve(path, import, fuel);
        }
        child.or_else(|| {
            module.globs.iter().find_map(|glob| match self.resolve(path, glob, fuel)? {
                Target::Module(other) => self.look_up(&other, name, is_prefix, fuel),
                Target::ItemOf(_) => None,
            })
        })
    }

    /// Each import that is part of a cycle, as `a.rs -> b.rs (crate::b::Name)`.
    fn imports_in_cycles(&self) -> Vec<String> {
        let mut imports = BTreeMap::new();
        for (from, module) in &self.0 {
            for path in &module.used {
                if let Some(Target::ItemOf(to)) = self.resolve(from, path, 8).filter(|_| !path.is_empty())
                    && to != *from
                {
                    imports.entry((&module.file, &self.0[&to].file)).or_insert(path);
                }
            }
        }
        // A file that imports nothing, or that nothing imports, is in no cycle. What is left is small.
        loop {
            let (sources, targets): (BTreeSet<_>, BTreeSet<_>) = imports.keys().copied().unzip();
            let count = imports.len();
            imports.retain(|(from, to), _| targets.contains(from) && sources.contains(to));
            if imports.len() == count {
                break;
            }
        }
        let leads = |start: &String, end: &String| {
            let (mut seen, mut next) = (BTreeSet::new(), vec![start]);
            while let Some(file) = next.pop() {
                if seen.insert(file) {
                    next.extend(imports.keys().filter(|(from, _)| *from == file).map(|(_, to)| *to));
                }
            }
            seen.contains(end)
        };
        let in_cycles = imports.iter().filter(|((from, to), _)| leads(to, from));
        in_cycles.map(|((from, to), path)| format!("{from} -> {to} ({})", path.join("::"))).collect()
    }
}

#[test]
fn no_crate_has_an_import_cycle() {
    let found = ["garzone", "garzone-ffi", "garzone-py"]
        .map(|name| (name, Crate::read(&root().join(name).join("src")).imports_in_cycles()));
    assert!(found.iter().all(|(_, imports)| imports.is_empty()), "{found:#?}");
}

#[test]
fn a_cycle_is_found_through_re_exports_globs_and_macros() {
    let cycles = |last: &str| {
        let source = folder(&[
            ("lib.rs", "mod a; mod c; pub use a::One;"),
            ("a/mod.rs", "mod one; mod two; pub use one::One; pub use two::*;"),
            ("a/one.rs", "use super::*; pub struct One(Two);"),
            ("a/two.rs", "pub struct Two; fn show() { println!(\"{}\", crate::c::last()) }"),
            ("c.rs", last),
        ]);
        Crate::read(source.path()).imports_in_cycles()
    };
    assert_eq!(cycles("pub fn last() {} mod tests { use crate::One; }"), [""; 0]);
    assert_eq!(
        cycles("use crate::{One as Renamed}; pub fn last() {}"),
        ["a/one.rs -> a/two.rs (Two)", "a/two.rs -> c.rs (crate::c::last)", "c.rs -> a/one.rs (crate::One)"]
    );
}
