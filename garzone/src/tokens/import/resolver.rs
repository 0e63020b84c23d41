//! A DTCG resolver: which files make up a theme, and in what order.

use std::path::{Path, PathBuf};

use percent_encoding::percent_decode_str;

use super::files::Files;
use super::json::Json;
use super::pointer::Documents;
use super::state::Import;
use super::theme::Themes;
use super::tree;
use crate::error::{Error, Result};
use crate::paths::normalized;
use crate::tokens::variable::Provenance;

/// The most sets inside one another.
const MAX_DEPTH: usize = 32;
/// The most sets and sources that one resolver goes through.
const MAX_STEPS: usize = 10_000;

pub(super) fn is_resolver(root: &Json<'_>) -> bool {
    matches!(root.at("resolutionOrder"), Json::Array(_))
}

/// Every file that the resolver at `path` names, for whichever theme.
pub(super) fn files_of(node: &Json<'_>, path: &Path, found: &mut Vec<PathBuf>) {
    found.extend(node.at("$ref").str().and_then(|reference| file_of(reference, path)));
    for child in node.entries().iter().map(|(_, child)| child).chain(node.items()) {
        files_of(child, path, found);
    }
}

/// The file of a reference, unless it is the resolver itself.
fn file_of(reference: &str, resolver: &Path) -> Option<PathBuf> {
    let file = reference.split('#').next().filter(|file| !file.is_empty())?;
    Some(normalized(
        &resolver.parent().unwrap_or(resolver).join(&*percent_decode_str(file).decode_utf8_lossy()),
    ))
}

/// Merges the sources of the chosen contexts in order.
pub(super) fn read(
    import: &mut Import,
    provenance: &Provenance,
    root: &Json<'_>,
    path: &Path,
    files: &Files<'_>,
) -> Result<()> {
    let mut resolver =
        Resolver { themes: &mut import.themes, disk: files, steps: 0, inline: Vec::new(), files: Vec::new() };
    resolver.each(root.at("resolutionOrder"), Place { root, path, depth: 0 })?;
    let Resolver { inline, files: named, .. } = resolver;

    let texts = named.iter().map(|(_, file, _)| files.read(file)).collect::<Result<Vec<_>>>()?;
    let parsed = (named.iter().zip(&texts))
        .map(|((_, file, _), text)| Json::parse(text).map_err(|error| error.at(file.display())))
        .collect::<Result<Vec<_>>>()?;
    let mut trees: Vec<_> =
        inline.iter().map(|(step, tree)| (*step, provenance.file.clone(), tree)).collect();
    let roots: Vec<_> = parsed.iter().collect();
    for ((step, file, reference), root) in named.iter().zip(roots.chunks(1)) {
        let tree = Documents::new(root).follow(reference).map_err(Error::invalid_input)?;
        trees.push((*step, Some(file.to_string_lossy().into()), tree));
    }
    trees.sort_by_key(|(step, ..)| *step);

    // A `$ref` in a token points into the merged whole, where the last source wins.
    let merged: Vec<_> = trees.iter().rev().map(|(.., tree)| *tree).collect();
    let merged = Documents::new(&merged);
    trees.into_iter().try_for_each(|(_, file, tree)| {
        tree::read(import, &Provenance { file, layered: true, ..provenance.clone() }, tree, &merged);
        import.check_size()
    })
}

/// Lists the sources that apply, each with the step at which it was reached.
struct Resolver<'a> {
    themes: &'a mut Themes,
    disk: &'a Files<'a>,
    steps: usize,
    inline: Vec<(usize, Json<'static>)>,
    files: Vec<(usize, PathBuf, String)>,
}

/// The file that a node stands in, and how many references and lists lead to it.
#[derive(Clone, Copy)]
struct Place<'a> {
    root: &'a Json<'a>,
    path: &'a Path,
    depth: usize,
}

fn is_modifier(node: &Json<'_>) -> bool {
    matches!(node.at("contexts").entries(), [(_, Json::Array(_)), ..])
}

fn is_set(node: &Json<'_>) -> bool {
    matches!(node.at("sources"), Json::Array(_))
}

impl Resolver<'_> {
    fn each(&mut self, sources: &Json<'_>, place: Place<'_>) -> Result<()> {
        sources.items().iter().try_for_each(|source| self.step(source, None, None, place))
    }

    /// `name` and `default` are those of the reference that led here, which win over the node's own.
    fn step(
        &mut self,
        node: &Json<'_>,
        name: Option<&str>,
        default: Option<&str>,
        place: Place<'_>,
    ) -> Result<()> {
        self.steps += 1;
        let place = Place { depth: place.depth + 1, ..place };
        if place.depth > MAX_DEPTH || self.steps > MAX_STEPS {
            let message = format!(
                "its sets form a cycle, nest over {MAX_DEPTH} deep or add up to over {MAX_STEPS} sources"
            );
            return Err(Error::invalid_input(message));
        }
        let reference = node.at("$ref").str();
        let name =
            name.or(node.at("name").str()).or(reference.and_then(|reference| reference.rsplit('/').next()));
        let default = default.or(node.at("default").str());
        if is_set(node) {
            return self.each(node.at("sources"), place);
        }
        if is_modifier(node) {
            let contexts = node.at("contexts");
            let default = contexts.keys().position(|context| Some(context) == default);
            let light = contexts.keys().position(|context| matches!(context, "light" | "default"));
            let chosen = self.themes.pick(name, contexts.keys()).or(default).or(light).unwrap_or(0);
            let wanted = self.themes.wanted(contexts.entries(), chosen);
            return wanted.iter().try_for_each(|(_, sources)| self.each(sources, place));
        }
        if let Some(reference) = reference {
            self.follow(reference, name, default, place)?;
        }
        // Groups beside a `$ref` come after what it refers to.
        let groups = node.entries().iter().filter(|(key, _)| key != "$ref");
        let own: Vec<_> = groups.map(|(key, group)| (key.to_string().into(), group.detached())).collect();
        if own.iter().any(|(_, group)| group.is_object()) {
            self.steps += 1;
            self.inline.push((self.steps, Json::Object(own)));
        }
        Ok(())
    }

    fn follow(
        &mut self,
        reference: &str,
        name: Option<&str>,
        default: Option<&str>,
        place: Place<'_>,
    ) -> Result<()> {
        if reference.contains("://") || reference.starts_with("//") || reference.starts_with(r"\\") {
            let message = format!(
                "`{reference}` is remote, and nothing is fetched: save the file and refer to its path"
            );
            return Err(Error::invalid_input(message));
        }
        let Some(file) = file_of(reference, place.path) else {
            let roots = [place.root];
            let target = Documents::new(&roots).follow(reference).map_err(Error::invalid_input)?;
            return self.step(target, name, default, place);
        };
        // A whole file among a set's sources holds tokens. Any other reference may lead to a set or a modifier.
        if place.depth == 1 || reference.contains("#/") {
            let text = self.disk.read(&file)?;
            let root = Json::parse(&text).map_err(|error| error.at(file.display()))?;
            let roots = [&root];
            let target = Documents::new(&roots).follow(reference).map_err(Error::invalid_input)?;
            if is_set(target) || is_modifier(target) || target.at("$ref").str().is_some() {
                return self.step(target, name, default, Place { root: &root, path: &file, ..place });
            }
        }
        self.files.push((self.steps, file, reference.to_owned()));
        Ok(())
    }
}
