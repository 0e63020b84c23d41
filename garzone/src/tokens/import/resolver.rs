//! A DTCG resolver: which files make up a theme, and in what order.

use std::path::{Path, PathBuf};

use super::json::{Json, pointer_keys};
use super::source::{Files, normalized};
use super::{Import, Origin, tree};
use crate::error::{Error, Result};

/// The most sets inside one another.
const MAX_DEPTH: usize = 32;
/// The most sets and sources that one resolver goes through.
const MAX_STEPS: usize = 10_000;

pub(super) fn is_resolver(root: &Json<'_>) -> bool {
    matches!(root.at("resolutionOrder"), Json::Array(_))
}

/// Every file that the resolver at `path` names, for whichever theme.
pub(super) fn files_of(node: &Json<'_>, path: &Path, found: &mut Vec<PathBuf>) {
    found.extend(node.at("$ref").str().and_then(|reference| split(reference, path).0));
    for child in node.entries().iter().map(|(_, child)| child).chain(node.items()) {
        files_of(child, path, found);
    }
}

/// The file of a reference, unless it is the resolver itself, and the pointer into it.
fn split<'a>(reference: &'a str, resolver: &Path) -> (Option<PathBuf>, &'a str) {
    let (file, pointer) = reference.split_once('#').unwrap_or((reference, ""));
    let folder = resolver.parent().unwrap_or(Path::new(""));
    ((!file.is_empty()).then(|| normalized(&folder.join(file.replace("%20", " ")))), pointer)
}

/// Merges the sources of the chosen contexts in order.
pub(super) fn read(
    import: &mut Import,
    origin: &Origin,
    root: &Json<'_>,
    path: &Path,
    files: &Files<'_>,
) -> Result<()> {
    let mut resolver =
        Resolver { import, origin: Origin { layered: true, ..origin.clone() }, root, path, files, steps: 0 };
    resolver.each(root.at("resolutionOrder"), 0)
}

struct Resolver<'a> {
    import: &'a mut Import,
    origin: Origin,
    root: &'a Json<'a>,
    path: &'a Path,
    files: &'a Files<'a>,
    steps: usize,
}

impl Resolver<'_> {
    fn each(&mut self, sources: &Json<'_>, depth: usize) -> Result<()> {
        sources.items().iter().try_for_each(|source| self.step(source, source.at("name").str(), depth + 1))
    }

    fn step(&mut self, node: &Json<'_>, name: Option<&str>, depth: usize) -> Result<()> {
        self.steps += 1;
        if depth > MAX_DEPTH || self.steps > MAX_STEPS {
            let message = format!(
                "its sets form a cycle, nest over {MAX_DEPTH} deep or add up to over {MAX_STEPS} sources"
            );
            return Err(Error::invalid_input(message));
        }
        if let Some(reference) = node.at("$ref").str() {
            return self.follow(reference, depth);
        }
        if let sources @ Json::Array(_) = node.at("sources") {
            return self.each(sources, depth);
        }
        let contexts = node.at("contexts");
        if matches!(contexts.entries(), [(_, Json::Array(_)), ..]) {
            let default = contexts.keys().position(|context| Some(context) == node.at("default").str());
            let light = contexts.keys().position(|context| matches!(context, "light" | "default"));
            let chosen = self.import.themes.pick(name, contexts.keys()).or(default).or(light).unwrap_or(0);
            return self.each(&contexts.entries()[chosen].1, depth);
        }
        tree::read(self.import, &self.origin, node);
        self.import.check_size()
    }

    fn follow(&mut self, reference: &str, depth: usize) -> Result<()> {
        if reference.contains("://") || reference.starts_with("//") || reference.starts_with(r"\\") {
            let message = format!(
                "`{reference}` is remote, and nothing is fetched: save the file and refer to its path"
            );
            return Err(Error::invalid_input(message));
        }
        let (file, pointer) = split(reference, self.path);
        let keys = pointer_keys(pointer);
        let missing = || Error::invalid_input(format!("refers to `{reference}`, which is not defined"));
        let Some(file) = file else {
            let target = self.root.follow(&keys).ok_or_else(missing)?;
            return self.step(target, keys.last().map(String::as_str), depth + 1);
        };
        let text = self.files.read(&file)?;
        let json = Json::parse(&text).map_err(|error| error.at(file.display()))?;
        let origin = Origin { file: Some(file.to_string_lossy().into()), ..self.origin.clone() };
        tree::read(self.import, &origin, json.follow(&keys).ok_or_else(missing)?);
        self.import.check_size()
    }
}
