//! The ways to load a catalog, and which importer a file goes to.

use std::path::Path;

use super::files::Files;
use super::json::Json;
use super::pointer::Documents;
use super::state::Import;
use super::theme::Themes;
use super::{figma, list, resolver, sheet, studio, tree};
use crate::error::{Error, ErrorKind, Result};
use crate::paths::normalized;
use crate::tokens::constant::constant_values;
use crate::tokens::inputs::{InAllThemes, TokenFile, TokenInput};
use crate::tokens::variable::{Provenance, Rank};
use crate::tokens::{Catalog, Diagnostic, DiagnosticKind, Language, Options, Token, Variable};

impl Catalog {
    /// Loads token files and folders of any supported format as one catalog, in their default theme.
    ///
    /// A broken token is left out with a [`Diagnostic`]. A file that cannot be read or parsed is an error, and
    /// so is finding no token at all. Nothing is fetched.
    ///
    /// ```no_run
    /// let catalog = garzone::Catalog::load(["light.tokens.json", "space.css"])?;
    /// # Ok::<(), garzone::Error>(())
    /// ```
    pub fn load(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self> {
        Self::load_with(paths, Options::default())
    }

    /// Like [`load`](Self::load), with options.
    pub fn load_with(paths: impl IntoIterator<Item = impl AsRef<Path>>, options: Options) -> Result<Self> {
        let (files, mut sources, mut names) = (Files::on_disk(), Vec::new(), Vec::new());
        for path in paths {
            files.collect(path.as_ref(), &mut sources)?;
            names.push(path.as_ref().display().to_string());
        }
        load(sources, Some(files), options, &names)
    }

    /// Like [`load_with`](Self::load_with), from pairs of a file's name and its text. The disk is not touched:
    /// the files that a resolver names must be among the sources.
    ///
    /// ```
    /// use garzone::tokens::{Catalog, Options};
    ///
    /// let catalog = Catalog::from_sources([("app.css", ":root { --gap-md: 0.5rem }")], Options::default())?;
    /// assert_eq!(catalog.get("gap-md").unwrap().px, Some(8.0));
    /// # Ok::<(), garzone::Error>(())
    /// ```
    pub fn from_sources<'a>(
        sources: impl IntoIterator<Item = (&'a str, &'a str)>,
        options: Options,
    ) -> Result<Self> {
        let source = |(name, text): (&str, &'a str)| TokenFile {
            path: name.into(),
            text: text.into(),
            in_folder: None,
        };
        let sources: Vec<_> = sources.into_iter().map(source).collect();
        let names: Vec<_> = sources.iter().map(|source| source.path.display().to_string()).collect();
        load(sources, None, options, &names)
    }

    /// Reads what a host answers to `list_tokens()`, or a catalog that was serialized.
    ///
    /// That is a list of `{id, name?, kind?, roles?, value}`, a tree of tokens such as DTCG's, or either one as
    /// `{"tokens", "options"}`. `null`, `[]` and `{}` give an empty catalog; anything else without a sound
    /// token is an error.
    ///
    /// ```
    /// use garzone::tokens::{Catalog, Role};
    ///
    /// let catalog = Catalog::from_json(r##"[{"id": "ink", "roles": ["text"], "value": "#111"}]"##)?;
    /// assert_eq!(catalog.with_role(Role::Text).count(), 1);
    /// # Ok::<(), garzone::Error>(())
    /// ```
    pub fn from_json(text: &str) -> Result<Self> {
        Self::from_json_with(text, &Ok)
    }

    /// Like [`from_json`](Self::from_json), but `adjust` may change the options that the text states.
    pub fn from_json_with(text: &str, adjust: &dyn Fn(Options) -> Result<Options>) -> Result<Self> {
        let root = Json::parse(text)?;
        let (tokens, options) = match envelope(&root, true) {
            Some(tokens) => (tokens, root.at("options").to::<Option<Options>>()),
            None => (&root, Ok(None)),
        };
        let options =
            options.map_err(|why| Error::new(ErrorKind::Config, why).at("options"))?.unwrap_or_default();
        let options = adjust(options)?;
        options.validate()?;
        let mut import = Import::new(options);
        if let Json::Array(_) = tokens {
            // A list's theme was chosen when it was written.
            import.themes = Themes::default();
        }
        read_json(&mut import, &Provenance::default(), tokens, &[], Path::new(""), &Files::in_memory(&[]))?;
        let catalog = import.finish(|| TokenInput::Json(text.to_owned()))?;
        let is_blank = match tokens {
            Json::Array(items) => items.is_empty(),
            _ => matches!(tokens, Json::Null) || (tokens.is_object() && is_only_groups(tokens)),
        };
        if is_blank || !catalog.is_empty() {
            return Ok(catalog);
        }
        let fault = catalog.diagnostics().iter().find(|note| note.kind == DiagnosticKind::Broken);
        let hint = r#"expected a list such as [{"id": "text-primary", "value": "black"}], or a DTCG tree"#;
        Err(Error::invalid_input(format!(
            "no token could be read: {}",
            fault.map_or(hint.into(), Diagnostic::to_string)
        )))
    }

    /// The same tokens, with the theme of a Tailwind 3 config for [`tailwind`](Self::tailwind) to look up.
    ///
    /// An entry such as `hsl(var(--card))` becomes a key of that token, and any other a token of its own. Tailwind's
    /// default scales are added unless the config replaces them. The files that it imports are read beside `path`.
    #[cfg(feature = "lint-code")]
    pub fn with_tailwind_config(&self, path: impl AsRef<Path>, text: &str) -> Result<Self> {
        let (path, mut import) = (path.as_ref(), Import::new(self.options().clone()));
        super::code::read_tailwind_config(&mut import, path, text)
            .map_err(|error| error.at(path.display()))?;
        let mut builder = import.builder;
        builder.variables.retain(|variable| self.named(&variable.name).is_none());
        builder.variables.splice(..0, self.tokens().iter().cloned().map(Variable::from));
        builder.diagnostics.splice(..0, self.notes_from_loading());
        builder.themes = self.themes().to_vec();
        Ok(builder.build_keeping(|_| self.inputs().cloned()))
    }

    /// Whether a theme or a breakpoint of its files gives the token another value. It fails if one of the
    /// themes cannot be read. The first call reads them all.
    pub(crate) fn varies(&self, token: &Token) -> Result<bool> {
        let all = self.in_all_themes().transpose()?;
        Ok(all.is_some_and(|all| all.varying.contains(&token.name)))
    }

    /// The CSS that a variable of Sass or Less compiles to, if that holds a `var()`.
    pub(crate) fn deferred_css(&self, token: &Token) -> Option<&str> {
        token.language?;
        self.in_all_themes()?.ok()?.deferred.get(&token.name).map(String::as_str)
    }

    fn in_all_themes(&self) -> Option<Result<&InAllThemes>> {
        let inputs = self.inputs()?;
        let all = inputs.in_all_themes.get_or_init(|| {
            let definitions = every_definition(&inputs.input)?.into_iter();
            let definitions: Vec<_> = definitions.flat_map(Variable::with_each_value).collect();
            let values = constant_values(&definitions).into_iter();
            let deferred = definitions.iter().filter(|one| {
                matches!(one.language, Some(Language::Sass | Language::Less))
                    && one.value.text().contains("var(")
            });
            Ok(InAllThemes {
                varying: values.filter_map(|(name, value)| value.is_none().then_some(name)).collect(),
                deferred: deferred.map(|one| (one.name.clone(), one.value.text().to_owned())).collect(),
            })
        });
        Some(all.as_ref().map_err(Error::clone))
    }

    /// The catalog that its files give under another `theme` option, if they have themes.
    pub(in crate::tokens) fn loaded_again(&self, theme: &str) -> Option<Self> {
        let input = &self.inputs().filter(|_| !self.themes().is_empty())?.input;
        let mut import = Import::new(Options { theme: Some(theme.into()), ..self.options().clone() });
        import.themes.is_lenient = true;
        read_input(&mut import, input).ok()?;
        import.finish(|| TokenInput::Variables(Vec::new())).ok()
    }
}

fn every_definition(input: &TokenInput) -> Result<Vec<Variable>> {
    if let TokenInput::Variables(variables) = input {
        return Ok(variables.clone());
    }
    let mut import = Import::new(Options::default());
    import.themes.wants_all = true;
    read_input(&mut import, input)?;
    import.into_definitions()
}

fn read_input(import: &mut Import, input: &TokenInput) -> Result<()> {
    match input {
        TokenInput::Variables(_) => Ok(()),
        TokenInput::Files { files, on_disk: true } => read_files(import, files, &Files::on_disk()),
        TokenInput::Files { files, on_disk: false } => read_files(import, files, &Files::in_memory(files)),
        TokenInput::Json(text) => {
            let root = Json::parse(text)?;
            let (tokens, files) = (envelope(&root, true).unwrap_or(&root), Files::in_memory(&[]));
            read_json(import, &Provenance::default(), tokens, &[], Path::new(""), &files)
        }
    }
}

/// Whether a text is a design in JSON or JSON5, and so not a token file. A token file's `children` is never a list.
#[cfg(feature = "lint")]
pub(crate) fn is_design(text: &str) -> bool {
    Json::parse(text).is_ok_and(|root| {
        matches!(root.at("children"), Json::Array(_))
            || root.at("id").str().and(root.at("type").str()).is_some()
    })
}

fn is_only_groups(node: &Json<'_>) -> bool {
    node.entries()
        .iter()
        .all(|(key, child)| key.starts_with('$') || (child.is_object() && is_only_groups(child)))
}

/// The tokens of `{"tokens", "options"}`. In a file, a lone `tokens` is more likely the name of a group.
fn envelope<'a>(root: &'a Json<'a>, may_be_alone: bool) -> Option<&'a Json<'a>> {
    let tokens = root.get("tokens")?;
    let is_envelope = matches!(tokens, Json::Array(_))
        || (root.keys().all(|key| matches!(key, "tokens" | "options" | "diagnostics"))
            && (may_be_alone || root.get("options").is_some())
            && tree::first_reference(tokens) != Some("tokens"));
    is_envelope.then_some(tokens)
}

/// Reads `root`, whose `$ref`s may also point into `others`.
fn read_json(
    import: &mut Import,
    provenance: &Provenance,
    root: &Json<'_>,
    others: &[&Json<'_>],
    path: &Path,
    files: &Files<'_>,
) -> Result<()> {
    if let Json::Array(tokens) = root {
        list::read(import, provenance, tokens);
    } else if resolver::is_resolver(root) {
        resolver::read(import, provenance, root, path, files)?;
    } else if let Some(meta) = figma::find(root) {
        figma::read(import, provenance, meta);
    } else if studio::is_export(root) {
        studio::read_export(import, provenance, root);
    } else {
        tree::read(import, provenance, root, &Documents::new(&[&[root], others].concat()));
    }
    import.check_size()
}

/// A source, parsed unless it is CSS.
type Parsed<'a> = (&'a TokenFile<'a>, Option<Json<'a>>);

/// Without `disk`, the files that a resolver names are among the sources.
fn load(
    sources: Vec<TokenFile<'_>>,
    disk: Option<Files<'_>>,
    options: Options,
    names: &[String],
) -> Result<Catalog> {
    options.validate()?;
    let (mut import, on_disk) = (Import::new(options), disk.is_some());
    read_files(&mut import, &sources, &disk.unwrap_or_else(|| Files::in_memory(&sources)))?;
    if import.builder.variables.iter().all(|variable| variable.private) {
        let place = if names.is_empty() { "an empty list of files".to_owned() } else { names.join(", ") };
        let formats = "DTCG, Tokens Studio, Style Dictionary or Figma JSON, CSS with custom properties, \
                       Sass or Less with variables, or a script that exports a theme";
        return Err(Error::invalid_input(format!("no tokens were found in {place}: expected {formats}")));
    }
    import.finish(|| TokenInput::Files {
        files: sources.into_iter().map(TokenFile::into_owned).collect(),
        on_disk,
    })
}

fn read_files(import: &mut Import, sources: &[TokenFile<'_>], files: &Files<'_>) -> Result<()> {
    let mut parsed: Vec<Parsed<'_>> = Vec::new();
    let mut resolved = Vec::new();
    for source in sources {
        if source.language() == Some(Language::Script) && !cfg!(feature = "lint-code") {
            let message = "is a script, which only a build with the feature `lint-code` reads";
            return Err(Error::invalid_input(message).at(source.path.display()));
        }
        let json =
            (!source.is_css() && source.language().is_none()).then(|| Json::parse(&source.text)).transpose();
        let json = json.map_err(|error| error.at(source.path.display()))?;
        if let Some(root) = json.as_ref().filter(|root| resolver::is_resolver(root)) {
            resolver::files_of(root, &source.path, &mut resolved);
        }
        parsed.push((source, json));
    }
    // A resolver says when each of its files applies.
    parsed.retain(|(source, json)| {
        json.as_ref().is_some_and(resolver::is_resolver) || !resolved.contains(&normalized(&source.path))
    });
    read_studio_folder(import, &mut parsed);

    let trees: Vec<_> = parsed.iter().rev().filter_map(|(_, json)| json.as_ref()).collect();
    #[cfg(feature = "lint-code")]
    let mut code: Vec<_> = sources.iter().filter(|source| source.language().is_some()).collect();
    for (source, json) in &parsed {
        #[cfg(feature = "lint-code")]
        if source.language().is_some() {
            let named: Vec<_> =
                code.drain(..).map(|file| (file, provenance_of(file, &mut import.themes))).collect();
            if !named.is_empty() {
                super::code::read(import, &named, files)?;
            }
            continue;
        }
        let (provenance, before) = (provenance_of(source, &mut import.themes), import.count());
        let read = match json {
            Some(root) => read_json(
                import,
                &provenance,
                envelope(root, false).unwrap_or(root),
                &trees,
                &source.path,
                files,
            ),
            None => sheet::read(import, &provenance, &source.text).and_then(|()| import.check_size()),
        };
        read.map_err(|error| error.at(source.path.display()))?;
        import.note_if_empty(before, &provenance);
    }
    Ok(())
}

fn provenance_of(source: &TokenFile<'_>, themes: &mut Themes) -> Provenance {
    let file = Some(source.path.to_string_lossy().into());
    if let Some(path) = &source.in_folder {
        return Provenance { file, is_found: true, ..themes.provenance_of_path(path) };
    }
    // A file that the caller named applies in the order given, even if its name suggests a theme. Only the chosen
    // theme's files outrank it.
    let name = source.path.file_name().unwrap_or_default().to_string_lossy();
    Provenance { file, rank: themes.provenance_of_path(&name).rank.max(Rank::Base), ..Provenance::default() }
}

/// Tokens Studio syncs each set to a file of its own, beside `$themes.json` and `$metadata.json`. Takes those out
/// of `parsed` and reads them.
fn read_studio_folder(import: &mut Import, parsed: &mut Vec<Parsed<'_>>) {
    let is_index = |source: &TokenFile<'_>| {
        source.path.ends_with("$themes.json") || source.path.ends_with("$metadata.json")
    };
    while let Some(index) = parsed.iter().find(|(source, _)| is_index(source)).map(|(source, _)| *source) {
        let folder = index.path.parent().unwrap_or(Path::new(""));
        let members: Vec<_> = (parsed
            .extract_if(.., |(source, json)| json.is_some() && source.path.starts_with(folder)))
        .map(|(source, json)| {
            let name = source.path.strip_prefix(folder).unwrap_or(&source.path).with_extension("");
            let provenance =
                Provenance { file: Some(source.path.to_string_lossy().into()), ..Provenance::default() };
            (name.to_string_lossy().replace('\\', "/"), json.unwrap_or(Json::Null), provenance)
        })
        .collect();
        let part = |wanted: &str| {
            members.iter().find(|(name, ..)| name == wanted).map_or(&Json::Null, |(_, json, _)| json)
        };
        let sets = members.iter().filter(|(name, ..)| !name.starts_with('$'));
        let sets = sets.map(|(name, json, provenance)| (name.as_str(), json, provenance.clone())).collect();
        studio::read_sets(import, sets, part("$themes"), part("$metadata"));
    }
}
