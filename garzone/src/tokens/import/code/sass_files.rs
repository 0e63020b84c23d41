//! Parses sheets of Sass and Less, and the project's own sheets that they load.

use std::path::{Path, PathBuf};

use foldhash::HashMap;
use raffia::Syntax;
use raffia::ast::{
    AtRule, AtRulePrelude, ImportPreludeHref, InterpolableStr, SassModuleConfig, SassUseNamespaceKind,
    Statement,
};

use super::sources::{Sources, error_at};
use crate::css::indented::to_scss;
use crate::css::sass::{parse, with_line_feeds};
use crate::error::Result;
use crate::paths::{extension, normalized};
use crate::tokens::variable::Provenance;

pub(super) struct Sheet<'a> {
    pub text: &'a str,
    pub syntax: Syntax,
    pub statements: Vec<Statement<'a>>,
    pub provenance: Provenance,
    pub loads: Vec<Load>,
}

/// One sheet that another loads.
pub(super) struct Load {
    /// The place of the rule among the statements.
    pub statement: usize,
    pub sheet: usize,
    /// Of `@use`, which does not pass the variables on, as `@forward` and `@import` do.
    pub namespace: Option<String>,
}

pub(super) struct Sheets<'s, 'a> {
    pub sources: &'s Sources<'a>,
    pub all: Vec<Sheet<'a>>,
    places: HashMap<PathBuf, usize>,
}

impl<'s, 'a> Sheets<'s, 'a> {
    pub fn new(sources: &'s Sources<'a>) -> Self {
        Self { sources, all: Vec::new(), places: HashMap::default() }
    }

    /// The place of a sheet that is among the token files.
    pub fn load(&mut self, path: &Path, text: &str, provenance: &Provenance) -> Result<usize> {
        let place = self.parse(&normalized(path), text, provenance)?;
        self.all[place].provenance = provenance.clone();
        Ok(place)
    }

    /// The sheets whose variables the `named` ones pass on, each with what `@forward … as` puts before their names.
    pub fn public(&self, named: &[usize]) -> Vec<Option<String>> {
        let (mut prefixes, mut open) = (vec![None; self.all.len()], named.to_vec());
        named.iter().for_each(|&place| prefixes[place] = Some(String::new()));
        while let Some(place) = open.pop() {
            let (sheet, prefix) = (&self.all[place], prefixes[place].clone().unwrap_or_default());
            for load in sheet.loads.iter().filter(|load| load.namespace.is_none()) {
                let own = match prelude(&sheet.statements[load.statement]) {
                    Some(AtRulePrelude::SassForward(rule)) => rule.prefix.as_ref().map(|one| &*one.name.name),
                    _ => None,
                };
                let whole = [prefix.as_str(), own.unwrap_or_default()].concat();
                // A folder names every file, and its index may still rename one.
                if prefixes[load.sheet].as_ref().is_none_or(|held| held.is_empty() && !whole.is_empty()) {
                    prefixes[load.sheet] = Some(whole);
                    open.push(load.sheet);
                }
            }
        }
        prefixes
    }

    fn parse(&mut self, path: &Path, text: &str, provenance: &Provenance) -> Result<usize> {
        if let Some(&place) = self.places.get(path) {
            return Ok(place);
        }
        let syntax = match extension(path).as_str() {
            "less" => Syntax::Less,
            _ => Syntax::Scss,
        };
        let text = &*with_line_feeds(text.trim_start_matches('\u{feff}'));
        let converted = (extension(path) == "sass").then(|| to_scss(text).scss);
        let text = self.sources.admit(converted.as_deref().unwrap_or(text))?;
        let arena = self.sources.arena;
        let parsed = parse(text, syntax, None, |copy| arena.alloc_str(&copy));
        let statements = parsed.map_err(|(at, cause)| error_at(text, at, cause))?.statements;
        let wanted: Vec<_> = (statements.iter().enumerate())
            .flat_map(|(at, statement)| loaded_by(statement).into_iter().map(move |load| (at, load)))
            .collect();
        let place = self.all.len();
        self.places.insert(path.to_owned(), place);
        self.all.push(Sheet { text, syntax, statements, provenance: provenance.clone(), loads: Vec::new() });

        let sources = self.sources;
        let Some(_level) = sources.enter() else { return Ok(place) };
        for (statement, (name, namespace)) in wanted {
            let found = sources.find(path, file_names(&name, syntax), |path| self.places.contains_key(path));
            let Some((file, text)) = found else { continue };
            let provenance = Provenance {
                file: Some(file.to_string_lossy().into()),
                is_found: true,
                ..provenance.clone()
            };
            match self.parse(&file, text, &provenance) {
                Ok(sheet) => self.all[place].loads.push(Load { statement, sheet, namespace }),
                Err(error) => sources.note_unread(&file, error.message().to_owned()),
            }
        }
        Ok(place)
    }
}

/// The name of each sheet that a statement loads, with its namespace if it has one.
fn loaded_by(statement: &Statement<'_>) -> Vec<(String, Option<String>)> {
    let name = |name: &InterpolableStr<'_>| match name {
        InterpolableStr::Literal(name) => Some(name.value.to_string()),
        _ => None,
    };
    let href = |href: &ImportPreludeHref<'_>| {
        if let ImportPreludeHref::Str(path) = href { name(path) } else { None }
    };
    let passed_on = |name: Option<String>| name.map(|name| (name, None)).into_iter().collect();
    match prelude(statement) {
        Some(AtRulePrelude::SassImport(rule)) => {
            rule.paths.iter().map(|path| (path.value.to_string(), None)).collect()
        }
        Some(AtRulePrelude::SassForward(rule)) => passed_on(name(&rule.path)),
        Some(AtRulePrelude::Import(rule)) => passed_on(href(&rule.href)),
        Some(AtRulePrelude::LessImport(rule)) => passed_on(href(&rule.href)),
        Some(AtRulePrelude::SassUse(rule)) => {
            let Some(name) = name(&rule.path) else { return Vec::new() };
            let namespace = match rule.namespace.as_ref().map(|namespace| &namespace.kind) {
                Some(SassUseNamespaceKind::Named(alias)) => alias.name.to_string(),
                Some(SassUseNamespaceKind::Unnamed(_)) => String::new(),
                None => {
                    let file = name.rsplit('/').next().unwrap_or_default().trim_start_matches('_');
                    file.split('.').next().unwrap_or_default().to_owned()
                }
            };
            vec![(name, Some(namespace))]
        }
        _ => Vec::new(),
    }
}

pub(super) fn prelude<'f, 'a>(statement: &'f Statement<'a>) -> Option<&'f AtRulePrelude<'a>> {
    if let Statement::AtRule(AtRule { prelude, .. }) = statement { prelude.as_ref() } else { None }
}

/// The `with (…)` of a rule that loads a sheet.
pub(super) fn configuration<'f, 'a>(statement: &'f Statement<'a>) -> Option<&'f SassModuleConfig<'a>> {
    match prelude(statement)? {
        AtRulePrelude::SassUse(rule) => rule.config.as_ref(),
        AtRulePrelude::SassForward(rule) => rule.config.as_ref(),
        _ => None,
    }
}

/// The files that a name may mean, in the order in which they are tried.
fn file_names(name: &str, syntax: Syntax) -> Vec<String> {
    let (folder, file) = name.split_at(name.rfind('/').map_or(0, |slash| slash + 1));
    if name.contains(':') || name.starts_with('/') {
        return Vec::new();
    }
    let kinds: &[&str] = if syntax == Syntax::Less { &["less"] } else { &["scss", "sass"] };
    if kinds.contains(&extension(Path::new(file)).as_str()) {
        return vec![name.to_owned(), format!("{folder}_{file}")];
    }
    let stems =
        [name.to_owned(), format!("{folder}_{file}"), format!("{name}/_index"), format!("{name}/index")];
    stems.iter().flat_map(|stem| kinds.iter().map(move |kind| format!("{stem}.{kind}"))).collect()
}
