//! What was given as a port, and its [`ToolPort`].

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use garzone::port::records_from_json;
use garzone::tree::Bounds;
use garzone::{Change, Description, Edit, Error, ErrorKind, NodeId, NodeRecord, Selection, ToolPort};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyString};
use pyo3::{PyTraverseError, PyVisit, intern};

use crate::calls::{Calls, call};
use crate::catalog::{Catalog, catalog_from, paths_in};
use crate::convert::{Id, IdForm, Object, dumps, read, wrong_type};
use crate::document::Document;
use crate::error::OrRaise;
use crate::invoke::{Invoke, helper};
use crate::sync::lock;

const REQUIRED: [&str; 3] = ["get_selection", "read_nodes", "commit"];

/// A `Document` or any object with a port's methods, and what is known of it from one response to the next.
#[pyclass(frozen, module = "garzone._garzone")]
pub struct Host {
    pub object: Py<PyAny>,
    document: Option<Arc<Mutex<garzone::Document>>>,
    has_integer_ids: AtomicBool,
    /// The last tokens that came as dicts and lists, since most hosts give the same ones every time.
    last_tokens: Mutex<Option<(String, garzone::Catalog)>>,
}

#[pymethods]
impl Host {
    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&self.object)
    }
}

impl Host {
    pub fn new(port: &Object<'_>) -> PyResult<Py<Self>> {
        let document = port.cast::<Document>().ok().map(|document| document.get().shared());
        for name in REQUIRED {
            if document.is_none() && !has_method(port, name)? {
                let class = port.get_type().name()?;
                let wanted = format!("a port is a Document, or has the methods {}", REQUIRED.join(", "));
                return Err(PyTypeError::new_err(format!("{wanted}; this {class} has no {name}")));
            }
        }
        let (object, has_integer_ids, last_tokens) = (port.clone().unbind(), false.into(), None.into());
        Py::new(port.py(), Self { object, document, has_integer_ids, last_tokens })
    }

    pub fn id_form(&self) -> IdForm {
        if self.has_integer_ids.load(Ordering::Relaxed) { IdForm::Integer } else { IdForm::Text }
    }

    pub fn set_id_form(&self, form: IdForm) {
        self.has_integer_ids.store(form == IdForm::Integer, Ordering::Relaxed);
    }

    fn catalog(&self, tokens: &Object<'_>) -> PyResult<garzone::Catalog> {
        if tokens.is_instance_of::<Catalog>() || paths_in(tokens)?.is_some() {
            return catalog_from(tokens, None);
        }
        let json = dumps(tokens, ErrorKind::Port, "list_tokens")?;
        if let Some((_, catalog)) = lock(&self.last_tokens).as_ref().filter(|(last, _)| *last == json) {
            return Ok(catalog.clone());
        }
        let catalog = garzone::Catalog::from_json(&json)
            .map_err(|error| Error::port(error.message()).at("list_tokens"))
            .or_raise(tokens.py())?;
        *lock(&self.last_tokens) = Some((json, catalog.clone()));
        Ok(catalog)
    }
}

fn has_method(object: &Object<'_>, name: &str) -> PyResult<bool> {
    Ok(object.getattr_opt(name)?.is_some_and(|method| method.is_callable()))
}

/// A host, lent to work that runs without the GIL.
pub enum Port {
    /// Locked for each call alone, so that callbacks and other threads can use it in between.
    Document(Arc<Mutex<garzone::Document>>),
    Python(PythonPort),
}

impl Port {
    /// `host` is shared, so that an owner that keeps the port can still show the collector its one reference.
    pub fn new(py: Python<'_>, host: &Arc<Py<Host>>, calls: &Calls) -> PyResult<Self> {
        if let Some(document) = &host.get().document {
            return Ok(Self::Document(Arc::clone(document)));
        }
        let object = host.get().object.bind(py);
        // An editor may well have a method of that name for another purpose.
        let takes_two = |name: &str| -> PyResult<bool> {
            Ok(has_method(object, name)?
                && helper!(py, "_convert", "takes_two")?.invoke((object.getattr(name)?,))?.is_truthy()?)
        };
        let (renders, measures) = (takes_two("render")?, takes_two("measure")?);
        let (checks_edits, makes_ids) = (has_method(object, "check_edit")?, has_method(object, "new_id")?);
        Ok(Self::Python(PythonPort {
            host: Arc::clone(host),
            calls: calls.clone(),
            checks_edits,
            checks_calls: has_method(object, "check_edits")?,
            makes_ids,
            renders,
            measures,
        }))
    }

    fn with<T>(&mut self, work: impl FnOnce(&mut dyn ToolPort) -> T) -> T {
        match self {
            Self::Document(document) => work(&mut *lock(document)),
            Self::Python(port) => work(port),
        }
    }
}

impl ToolPort for Port {
    fn get_selection(&mut self) -> garzone::Result<Selection> {
        self.with(|port| port.get_selection())
    }
    fn read_nodes(&mut self, ids: &[NodeId]) -> garzone::Result<Vec<Option<NodeRecord>>> {
        self.with(|port| port.read_nodes(ids))
    }
    fn list_tokens(&mut self) -> garzone::Result<Option<garzone::Catalog>> {
        self.with(|port| port.list_tokens())
    }
    fn commit(&mut self, change: &Change) -> garzone::Result<()> {
        self.with(|port| port.commit(change))
    }
    fn check_edit(&mut self, edit: &Edit) -> garzone::Result<Option<String>> {
        self.with(|port| port.check_edit(edit))
    }
    fn check_edits(&mut self, edits: &[Edit]) -> garzone::Result<Option<Vec<Option<String>>>> {
        self.with(|port| port.check_edits(edits))
    }
    fn draft(&mut self) -> garzone::Result<Option<Box<dyn garzone::port::Draft>>> {
        self.with(|port| port.draft())
    }
    fn check_drafted_edit(&mut self, edit: &Edit) -> garzone::Result<Option<String>> {
        self.with(|port| port.check_drafted_edit(edit))
    }
    fn new_id(&mut self) -> garzone::Result<Option<NodeId>> {
        self.with(|port| port.new_id())
    }
    fn describe(&mut self) -> garzone::Result<Description> {
        self.with(|port| port.describe())
    }
    fn render_node(&mut self, change: &Change, id: &NodeId) -> garzone::Result<Option<Vec<u8>>> {
        self.with(|port| port.render_node(change, id))
    }
    fn can_render(&mut self) -> bool {
        self.with(|port| port.can_render())
    }
    fn measure(&mut self, change: &Change, ids: &[NodeId]) -> garzone::Result<Option<Vec<Option<Bounds>>>> {
        self.with(|port| port.measure(change, ids))
    }
    fn exclusively(
        &mut self,
        work: &dyn Fn(&mut dyn ToolPort) -> garzone::Result<()>,
    ) -> Option<garzone::Result<()>> {
        matches!(self, Self::Document(_)).then(|| self.with(work))
    }
}

pub struct PythonPort {
    host: Arc<Py<Host>>,
    calls: Calls,
    /// These two are asked once for each node, which is too often to take the GIL for nothing.
    checks_edits: bool,
    makes_ids: bool,
    checks_calls: bool,
    renders: bool,
    measures: bool,
}

impl PythonPort {
    fn ask<T>(&self, ask: impl FnOnce(&Object<'_>, &Host) -> PyResult<T>) -> garzone::Result<T> {
        let host = self.host.get();
        self.calls.attach(ErrorKind::Port, |py| ask(host.object.bind(py), host))
    }
}

/// What an optional method without arguments gives, unless that is `None`.
fn optional<'py>(port: &Object<'py>, name: &Bound<'py, PyString>) -> PyResult<Option<Object<'py>>> {
    let method = port.getattr_opt(name)?.filter(|method| !method.is_none());
    Ok(method.map(|method| call(&method, ())).transpose()?.filter(|answer| !answer.is_none()))
}

impl ToolPort for PythonPort {
    fn get_selection(&mut self) -> garzone::Result<Selection> {
        self.ask(|port, host| {
            let answer = call(&port.getattr(intern!(port.py(), "get_selection"))?, ())?;
            let selection: Selection = read(&answer, ErrorKind::Port, "get_selection")?;
            let is_integer =
                helper!(port.py(), "_convert", "has_integer_root")?.invoke((answer,))?.is_truthy()?;
            host.set_id_form(if is_integer { IdForm::Integer } else { IdForm::Text });
            Ok(selection)
        })
    }

    fn read_nodes(&mut self, ids: &[NodeId]) -> garzone::Result<Vec<Option<NodeRecord>>> {
        self.ask(|port, host| {
            let py = port.py();
            let ids = host.id_form().plain(py, ids)?;
            let answers = call(&port.getattr(intern!(py, "read_nodes"))?, (&ids,))?;
            let answers = helper!(py, "_convert", "in_order")?.invoke((answers, ids))?;
            let json = helper!(py, "_convert", "dumps_records")?.invoke((answers,))?;
            records_from_json(json.extract()?).map_err(|error| error.at("read_nodes")).or_raise(py)
        })
    }

    fn list_tokens(&mut self) -> garzone::Result<Option<garzone::Catalog>> {
        self.ask(|port, host| {
            optional(port, intern!(port.py(), "list_tokens"))?.map(|tokens| host.catalog(&tokens)).transpose()
        })
    }

    fn commit(&mut self, change: &Change) -> garzone::Result<()> {
        self.ask(|port, host| {
            let py = port.py();
            let answer = call(&port.getattr(intern!(py, "commit"))?, (host.id_form().plain(py, change)?,))?;
            // No Python code may run from here on: a Ctrl-C would come out of it, and pass for a failed commit.
            if answer.is(PyBool::new(py, false)) {
                return Err(Error::port("commit: the host returned False")).or_raise(py);
            }
            if answer.get_type().is(helper!(py, "_convert", "GeneratorType")?) {
                let name = answer.getattr("__qualname__")?;
                return Err(PyTypeError::new_err(format!(
                    "{name} is a generator, so calling it commits nothing"
                )));
            }
            Ok(())
        })
    }

    fn check_edit(&mut self, edit: &Edit) -> garzone::Result<Option<String>> {
        if !self.checks_edits {
            return Ok(None);
        }
        self.ask(|port, host| {
            let py = port.py();
            let veto = call(&port.getattr(intern!(py, "check_edit"))?, (host.id_form().plain(py, edit)?,))?;
            if veto.is_none() { Ok(None) } else { read(&veto, ErrorKind::Port, "check_edit") }
        })
    }

    fn check_edits(&mut self, edits: &[Edit]) -> garzone::Result<Option<Vec<Option<String>>>> {
        if !self.checks_calls {
            return Ok(None);
        }
        self.ask(|port, host| {
            let py = port.py();
            let vetoes =
                call(&port.getattr(intern!(py, "check_edits"))?, (host.id_form().plain(py, edits)?,))?;
            read(&vetoes, ErrorKind::Port, "check_edits")
        })
    }

    fn new_id(&mut self) -> garzone::Result<Option<NodeId>> {
        if !self.makes_ids {
            return Ok(None);
        }
        self.ask(|port, _| {
            optional(port, intern!(port.py(), "new_id"))?.map(|id| Ok(id.extract::<Id>()?.0)).transpose()
        })
    }

    fn render_node(&mut self, change: &Change, id: &NodeId) -> garzone::Result<Option<Vec<u8>>> {
        if !self.renders {
            return Ok(None);
        }
        self.ask(|port, host| {
            let (py, ids) = (port.py(), host.id_form());
            let picture =
                call(&port.getattr(intern!(py, "render"))?, (ids.plain(py, change)?, ids.plain(py, id)?))?;
            let picture = helper!(py, "_convert", "as_bytes")?.invoke((picture,))?;
            let bytes = picture
                .extract::<Option<&[u8]>>()
                .map_err(|_| wrong_type(&picture, "render gives bytes or None"))?;
            Ok(bytes.map(Into::into))
        })
    }

    fn can_render(&mut self) -> bool {
        self.renders
    }

    fn measure(&mut self, change: &Change, ids: &[NodeId]) -> garzone::Result<Option<Vec<Option<Bounds>>>> {
        if !self.measures || ids.is_empty() {
            return Ok(self.measures.then(Vec::new));
        }
        self.ask(|port, host| {
            let py = port.py();
            let (change, ids) = (host.id_form().plain(py, change)?, host.id_form().plain(py, ids)?);
            let answers = call(&port.getattr(intern!(py, "measure"))?, (change, &ids))?;
            let answers = helper!(py, "_convert", "in_order")?.invoke((answers, ids))?;
            read(&answers, ErrorKind::Port, "measure").map(Some)
        })
    }

    fn describe(&mut self) -> garzone::Result<Description> {
        self.ask(|port, _| {
            let answer = optional(port, intern!(port.py(), "describe"))?;
            answer
                .map_or_else(|| Ok(Description::default()), |given| read(&given, ErrorKind::Port, "describe"))
        })
    }
}
