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
    let own = [root];
    let own = Documents::new(&own);
    let mut resolver =
        Resolver { themes: &mut import.themes, own, path, steps: 0, inline: Vec::new(), files: Vec::new() };
    resolver.each(root.at("resolutionOrder"), 0)?;
    let Resolver { inline, files: named, .. } = resolver;

    let texts = named.iter().map(|(_, file, _)| files.read(file)).collect::<Result<Vec<_>>>()?;
    let parsed = (named.iter().zip(&texts))
        .map(|((_, file, _), text)| Json::parse(text).map_err(|error| error.at(file.display())))
        .collect::<Result<Vec<_>>>()?;
    let mut trees: Vec<_> =
        inline.into_iter().map(|(step, tree)| (step, provenance.file.clone(), tree)).collect();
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
struct Resolver<'a, 't> {
    themes: &'t mut Themes,
    own: Documents<'a>,
    path: &'a Path,
    steps: usize,
    inline: Vec<(usize, &'a Json<'a>)>,
    files: Vec<(usize, PathBuf, &'a str)>,
}

impl<'a> Resolver<'a, '_> {
    fn each(&mut self, sources: &'a Json<'a>, depth: usize) -> Result<()> {
        sources.items().iter().try_for_each(|source| self.step(source, source.at("name").str(), depth + 1))
    }

    fn step(&mut self, node: &'a Json<'a>, name: Option<&str>, depth: usize) -> Result<()> {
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
            let chosen = self.themes.pick(name, contexts.keys()).or(default).or(light).unwrap_or(0);
            let wanted = self.themes.wanted(contexts.entries(), chosen);
            return wanted.iter().try_for_each(|(_, sources)| self.each(sources, depth));
        }
        self.inline.push((self.steps, node));
        Ok(())
    }

    fn follow(&mut self, reference: &'a str, depth: usize) -> Result<()> {
        if reference.contains("://") || reference.starts_with("//") || reference.starts_with(r"\\") {
            let message = format!(
                "`{reference}` is remote, and nothing is fetched: save the file and refer to its path"
            );
            return Err(Error::invalid_input(message));
        }
        match file_of(reference, self.path) {
            Some(file) => self.files.push((self.steps, file, reference)),
            None => {
                let target = self.own.follow(reference).map_err(Error::invalid_input)?;
                self.step(target, reference.rsplit('/').next(), depth + 1)?;
            }
        }
        Ok(())
    }
}
