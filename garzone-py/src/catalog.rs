//! A project's tokens.

use std::path::PathBuf;

use garzone::ErrorKind;
use garzone::tokens::{Config, Options};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyIterator, PyMapping, PyTuple};

use crate::calls::Calls;
use crate::convert::{Object, dumps, json, plain, read, record};
use crate::error::OrRaise;
use crate::invoke::{Invoke, helper};

pub type Keywords<'py> = Bound<'py, PyDict>;

/// `base` with the keyword arguments laid over it.
pub fn options_over(base: &Options, keywords: Option<&Keywords<'_>>) -> PyResult<Options> {
    let Some(keywords) = keywords else { return Ok(base.clone()) };
    let merged = plain(keywords.py(), base)?;
    merged.cast::<PyDict>()?.update(keywords.as_mapping())?;
    let options: Options = read(&merged, ErrorKind::Config, "options")?;
    options.validate().or_raise(keywords.py())?;
    Ok(options)
}

/// The paths in a path or in a list of paths, or `None` if `value` is something else.
pub fn paths_in(value: &Object<'_>) -> PyResult<Option<Vec<PathBuf>>> {
    helper!(value.py(), "_convert", "paths_in")?.invoke((value,))?.extract()
}

/// The paths among `*paths`, as a list.
pub fn flat_paths<'py>(paths: &Bound<'py, PyTuple>) -> PyResult<Object<'py>> {
    helper!(paths.py(), "_convert", "flat_paths")?.invoke((paths,))
}

/// What is taken wherever a catalog is: one, the paths of its files, or their content as dicts and lists.
pub fn catalog_from(tokens: &Object<'_>, keywords: Option<&Keywords<'_>>) -> PyResult<garzone::Catalog> {
    let py = tokens.py();
    if let Ok(catalog) = tokens.cast::<Catalog>() {
        let catalog = &catalog.get().0;
        return Ok(match keywords {
            Some(_) => catalog.with_options(options_over(catalog.options(), keywords)?),
            None => catalog.clone(),
        });
    }
    if let Some(paths) = paths_in(tokens)? {
        let options = options_over(&Options::default(), keywords)?;
        return py.detach(|| garzone::Catalog::load_with(&paths, options)).or_raise(py);
    }
    let json = dumps(tokens, ErrorKind::InvalidInput, "the tokens")?;
    let (calls, keywords) = (Calls::default(), keywords.map(Bound::as_unbound));
    let adjust = |own| match keywords {
        Some(keywords) => calls.attach(ErrorKind::Config, |py| options_over(&own, Some(keywords.bind(py)))),
        None => Ok(own),
    };
    calls.finish(py, py.detach(|| garzone::Catalog::from_json_with(&json, &adjust)))
}

pub fn catalog_or_seed(value: Option<&Object<'_>>) -> PyResult<garzone::Catalog> {
    value.map_or_else(|| Ok(garzone::Catalog::seed()), |tokens| catalog_from(tokens, None))
}

/// An immutable set of design tokens, with its options.
#[pyclass(frozen, module = "garzone")]
pub struct Catalog(pub garzone::Catalog);

#[pymethods]
impl Catalog {
    #[new]
    #[pyo3(signature = (tokens, **options))]
    fn new(tokens: &Object<'_>, options: Option<&Keywords<'_>>) -> PyResult<Self> {
        catalog_from(tokens, options).map(Self)
    }

    /// Reads token files and folders as one catalog.
    #[staticmethod]
    #[pyo3(signature = (*paths, **options))]
    fn load(paths: &Bound<'_, PyTuple>, options: Option<&Keywords<'_>>) -> PyResult<Self> {
        Self::new(&flat_paths(paths)?, options)
    }

    /// Like `load`, from the text of each file by its name.
    #[staticmethod]
    #[pyo3(signature = (sources, **options))]
    fn from_sources(sources: &Bound<'_, PyMapping>, options: Option<&Keywords<'_>>) -> PyResult<Self> {
        let (py, options) = (sources.py(), options_over(&Options::default(), options)?);
        let sources: Vec<(String, String)> = sources.items()?.extract()?;
        let sources = sources.iter().map(|(name, text)| (name.as_str(), text.as_str()));
        py.detach(|| garzone::Catalog::from_sources(sources, options)).map(Self).or_raise(py)
    }

    /// Loads what a `garzone.toml` names: the file at `path`, or the nearest in that folder or above it.
    #[staticmethod]
    #[pyo3(signature = (path=".".into()), text_signature = "(path='.')")]
    fn from_config(py: Python<'_>, path: PathBuf) -> PyResult<Self> {
        py.detach(|| Config::locate(path)?.catalog()).map(Self).or_raise(py)
    }

    /// Reads what `to_json` wrote, or a list or tree of tokens.
    #[staticmethod]
    fn from_json(py: Python<'_>, text: &str) -> PyResult<Self> {
        py.detach(|| garzone::Catalog::from_json(text)).map(Self).or_raise(py)
    }

    /// The built-in catalog, which covers every role and scale.
    #[staticmethod]
    fn seed() -> Self {
        Self(garzone::Catalog::seed())
    }

    /// The same tokens with some options changed.
    #[pyo3(signature = (**options))]
    fn with_options(&self, options: Option<&Keywords<'_>>) -> PyResult<Self> {
        Ok(Self(self.0.with_options(options_over(self.0.options(), options)?)))
    }

    /// Every token, in the order of its files.
    #[getter]
    fn tokens<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, "Token", self.0.tokens())
    }

    /// What loading had to report.
    #[getter]
    fn diagnostics<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record(py, "Diagnostic", self.0.diagnostics())
    }

    /// The options in force.
    #[getter]
    fn options<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain(py, self.0.options())
    }

    /// The roles and scales that it lacks.
    #[getter]
    fn unguarded<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain(py, self.0.unguarded())
    }

    /// The themes that its files offer.
    #[getter]
    fn themes<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain(py, self.0.themes())
    }

    /// Whether it is the built-in catalog.
    #[getter]
    fn is_seed(&self) -> bool {
        self.0.is_seed()
    }

    /// The token spelled `id`, `var(--id)`, `{a.b}` or as its file names it; else `None`.
    fn get<'py>(&self, py: Python<'py>, spelling: &str) -> PyResult<Object<'py>> {
        record(py, "Token", &self.0.resolve(spelling))
    }

    /// Its tokens, options and diagnostics as dicts and lists.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        plain(py, &self.0)
    }

    /// The same as JSON text.
    fn to_json(&self) -> String {
        json(&self.0)
    }

    fn __getitem__<'py>(&self, py: Python<'py>, spelling: &str) -> PyResult<Object<'py>> {
        record(py, "Token", self.0.resolve(spelling).ok_or_else(|| PyKeyError::new_err(spelling.to_owned()))?)
    }

    fn __contains__(&self, spelling: &str) -> bool {
        self.0.resolve(spelling).is_some()
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        self.tokens(py)?.try_iter()
    }

    fn __len__(&self) -> usize {
        self.0.tokens().len()
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.0 == other.0
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (String,))> {
        Ok((py.get_type::<Self>().getattr("from_json")?, (self.to_json(),)))
    }

    fn __repr__(&self) -> String {
        let seed = if self.is_seed() { " seed" } else { "" };
        format!("<Catalog{seed} tokens={} diagnostics={}>", self.__len__(), self.0.diagnostics().len())
    }
}
