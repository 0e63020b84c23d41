//! A host's table of callbacks as a [`ToolPort`].

use std::ffi::c_void;

use garzone::conformance::check_port;
use garzone::port::{Draft, records_from_json};
use garzone::tree::Bounds;
use garzone::{Catalog, Change, Description, Edit, ErrorKind, NodeId, NodeRecord, Selection, ToolPort};

use super::document::{Document, garzone_document};
use super::reply::{Answer, Callback, UserData, garzone_reply};
use crate::base::prelude::*;
use crate::base::shared::Shared;

/// A host's document. Start from all zeros. It needs `get_selection`, `read_nodes` and `commit`, or else a
/// `document`. A callback answers through `reply` and returns GARZONE_OK; any other status fails the response.
#[repr(C)]
pub struct garzone_port {
    /// sizeof(garzone_port).
    pub struct_size: usize,
    /// Passed to each callback.
    pub user_data: *mut c_void,
    /// Optional. Called once, when an agent or a session that took this port lets go of it.
    pub destroy: Option<unsafe extern "C" fn(user_data: *mut c_void)>,
    /// Optional. It answers in place of each callback that is NULL, and is kept alive as long as it is needed.
    pub document: *mut garzone_document,
    /// Answers {"root": id, "ids": [id]}.
    pub get_selection:
        Option<unsafe extern "C" fn(user_data: *mut c_void, reply: *mut garzone_reply) -> garzone_status>,
    /// Answers an array with one entry for each id: {"id", "type", "props", "parent", "children": [id]}, or null.
    pub read_nodes: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            ids_json: *const c_char,
            reply: *mut garzone_reply,
        ) -> garzone_status,
    >,
    /// Optional. Answers a catalog, or JSON as for garzone_catalog_from_json. No answer means the seed catalog.
    pub list_tokens:
        Option<unsafe extern "C" fn(user_data: *mut c_void, reply: *mut garzone_reply) -> garzone_status>,
    /// Applies {"label", "edits", "tokens"} as one undo step, or fails having applied none of it. If
    /// `describe` says "tokenEdits": true, it may also have "tokenEdits", which come first.
    pub commit: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            change_json: *const c_char,
            reply: *mut garzone_reply,
        ) -> garzone_status,
    >,
    /// Optional. Answers nothing, or a JSON string that tells the model why the edit would be refused.
    pub check_edit: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            edit_json: *const c_char,
            reply: *mut garzone_reply,
        ) -> garzone_status,
    >,
    /// Optional. Answers an unused id as a JSON string, or nothing to have Garzone make one.
    pub new_id:
        Option<unsafe extern "C" fn(user_data: *mut c_void, reply: *mut garzone_reply) -> garzone_status>,
    /// Optional. Answers {"props", "types", "components", ...} as in docs/port.md, each of them optional.
    pub describe:
        Option<unsafe extern "C" fn(user_data: *mut c_void, reply: *mut garzone_reply) -> garzone_status>,
    /// Optional. Draws the node `id` as it would be after {"label", "edits", "tokens"}, which it must not apply.
    /// Answers with garzone_reply_set_image, or nothing if it has no picture.
    pub render: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            change_json: *const c_char,
            id: *const c_char,
            reply: *mut garzone_reply,
        ) -> garzone_status,
    >,
    /// Optional. Answers an array with one entry for each id: the {"x", "y", "width", "height"} that the node would
    /// have in its parent after the change, or null. With it, each write is checked for problems. It is first asked
    /// for no ids, where no answer means that the host cannot measure.
    pub measure: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            change_json: *const c_char,
            ids_json: *const c_char,
            reply: *mut garzone_reply,
        ) -> garzone_status,
    >,
    /// Optional. Takes the place of `check_edit` for the array of all the edits of one tool call. Answers an array
    /// with null or a string for each. With no answer, `check_edit` is asked about each.
    pub check_edits: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            edits_json: *const c_char,
            reply: *mut garzone_reply,
        ) -> garzone_status,
    >,
}

type Ask = unsafe extern "C" fn(*mut c_void, *mut garzone_reply) -> garzone_status;
type AskAbout = unsafe extern "C" fn(*mut c_void, *const c_char, *mut garzone_reply) -> garzone_status;

const fn callback(name: &'static str) -> Callback {
    Callback { name, kind: ErrorKind::Port }
}

pub struct Port {
    table: garzone_port,
    user_data: UserData,
    document: Option<Shared<Document>>,
    /// The last JSON of `list_tokens` with its catalog: it is asked for twice in each response.
    tokens: Option<(String, Catalog)>,
}

// SAFETY: of the table's pointers only the callbacks are used; see `UserData` for those.
unsafe impl Send for Port {}

impl Port {
    /// The host still owns `user_data`, until [`adopt`](Self::adopt).
    pub unsafe fn borrow(port: *const garzone_port) -> Result<Self> {
        let table = unsafe { sized("port", port) }?;
        let document = unsafe { table.document.as_ref() }.map(|document| document.0.clone());
        let required = [
            ("port.get_selection", table.get_selection.is_some()),
            ("port.read_nodes", table.read_nodes.is_some()),
            ("port.commit", table.commit.is_some()),
        ];
        if let Some((name, _)) = required.into_iter().find(|(_, is_set)| !is_set && document.is_none()) {
            return Err(missing(name));
        }
        Ok(Self {
            user_data: UserData { pointer: table.user_data, destroy: None },
            table,
            document,
            tokens: None,
        })
    }

    /// Takes over `user_data`. Call it when nothing can fail any more.
    pub fn adopt(&mut self) {
        self.user_data.destroy = self.table.destroy;
    }

    fn ask<T: serde::de::DeserializeOwned>(&self, name: &'static str, ask: Ask) -> Result<T> {
        callback(name)
            .read(&callback(name).call(None, |reply| unsafe { ask(self.user_data.pointer, reply) })?)
    }

    fn ask_about<T: serde::de::DeserializeOwned>(
        &self,
        name: &'static str,
        ask: AskAbout,
        subject: &(impl serde::Serialize + ?Sized),
    ) -> Result<T> {
        let json = c_json(subject)?;
        let ask = |reply| unsafe { ask(self.user_data.pointer, json.as_ptr(), reply) };
        callback(name).read(&callback(name).call(None, ask)?)
    }

    /// The answer where a callback is NULL. Without a document, that callback is an optional one.
    fn otherwise<T: Default>(&self, ask: impl FnOnce(&mut Document) -> Result<T>) -> Result<T> {
        self.document.as_ref().map_or_else(|| Ok(T::default()), |document| ask(&mut *document.wait()?))
    }
}

impl ToolPort for Port {
    fn get_selection(&mut self) -> Result<Selection> {
        match self.table.get_selection {
            Some(ask) => self.ask("get_selection", ask),
            None => self.otherwise(Document::get_selection),
        }
    }

    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        let Some(ask) = self.table.read_nodes else {
            return self.otherwise(|document| document.read_nodes(ids));
        };
        let (ids, callback) = (c_json(ids)?, callback("read_nodes"));
        match callback.call(None, |reply| unsafe { ask(self.user_data.pointer, ids.as_ptr(), reply) })? {
            Answer::Json(json) => {
                records_from_json(&json).map_err(|cause| callback.unreadable(cause.message()))
            }
            other => callback.read(&other),
        }
    }

    fn list_tokens(&mut self) -> Result<Option<Catalog>> {
        let Some(ask) = self.table.list_tokens else { return self.otherwise(Document::list_tokens) };
        let callback = callback("list_tokens");
        match callback.call(None, |reply| unsafe { ask(self.user_data.pointer, reply) })? {
            Answer::Catalog(catalog) => Ok(Some(catalog)),
            Answer::Json(json) => {
                if self.tokens.as_ref().is_none_or(|(known, _)| *known != json) {
                    let catalog = Catalog::from_json(&json).map_err(|cause| callback.unreadable(cause))?;
                    self.tokens = Some((json, catalog));
                }
                Ok(self.tokens.as_ref().map(|(_, catalog)| catalog.clone()))
            }
            _ => Ok(None),
        }
    }

    fn commit(&mut self, change: &Change) -> Result<()> {
        let Some(commit) = self.table.commit else {
            return self.otherwise(|document| document.commit(change));
        };
        let json = c_json(change)?;
        callback("commit")
            .call_for_status(|reply| unsafe { commit(self.user_data.pointer, json.as_ptr(), reply) })
    }

    fn check_edit(&mut self, edit: &Edit) -> Result<Option<String>> {
        // A host's veto adds to its document's, which stands for what the file cannot hold.
        self.check_drafted_edit(edit)?
            .map_or_else(|| self.otherwise(|document| document.check_edit(edit)), |why| Ok(Some(why)))
    }

    fn check_edits(&mut self, edits: &[Edit]) -> Result<Option<Vec<Option<String>>>> {
        let Some(ask) = self.table.check_edits else { return Ok(None) };
        let mut vetoes: Option<Vec<Option<String>>> = self.ask_about("check_edits", ask, edits)?;
        // Without its draft, the document has yet to see these edits.
        if self.table.read_nodes.is_some() {
            for (veto, edit) in vetoes.iter_mut().flatten().zip(edits).filter(|(veto, _)| veto.is_none()) {
                *veto = self.otherwise(|document| document.check_edit(edit))?;
            }
        }
        Ok(vetoes)
    }

    fn draft(&mut self) -> Result<Option<Box<dyn Draft>>> {
        // A host's own `commit` is taken to pass the change on to the document that it reads from.
        if self.table.read_nodes.is_some() { Ok(None) } else { self.otherwise(Document::draft) }
    }

    fn check_drafted_edit(&mut self, edit: &Edit) -> Result<Option<String>> {
        self.table.check_edit.map_or(Ok(None), |ask| self.ask_about("check_edit", ask, edit))
    }

    fn new_id(&mut self) -> Result<Option<NodeId>> {
        match self.table.new_id {
            Some(ask) => self.ask("new_id", ask),
            None => self.otherwise(Document::new_id),
        }
    }

    fn describe(&mut self) -> Result<Description> {
        match self.table.describe {
            Some(ask) => self.ask("describe", ask).map(Option::unwrap_or_default),
            None => self.otherwise(Document::describe),
        }
    }

    fn render_node(&mut self, change: &Change, id: &NodeId) -> Result<Option<Vec<u8>>> {
        let Some(render) = self.table.render else { return Ok(None) };
        let (callback, json, id) = (callback("render"), c_json(change)?, c_text(id.as_str()));
        match callback.call(None, |reply| unsafe {
            render(self.user_data.pointer, json.as_ptr(), id.as_ptr(), reply)
        })? {
            Answer::Image(bytes) => Ok(Some(bytes)),
            Answer::Nothing => Ok(None),
            _ => Err(callback.unreadable("answer with garzone_reply_set_image")),
        }
    }

    fn can_render(&mut self) -> bool {
        self.table.render.is_some()
    }

    fn measure(&mut self, change: &Change, ids: &[NodeId]) -> Result<Option<Vec<Option<Bounds>>>> {
        let Some(measure) = self.table.measure else { return Ok(None) };
        let (change, ids, callback) = (c_json(change)?, c_json(ids)?, callback("measure"));
        let ask = |reply| unsafe { measure(self.user_data.pointer, change.as_ptr(), ids.as_ptr(), reply) };
        callback.read(&callback.call(None, ask)?)
    }

    fn exclusively(&mut self, work: &dyn Fn(&mut dyn ToolPort) -> Result<()>) -> Option<Result<()>> {
        let has_own_tree = self.table.read_nodes.is_some() || self.table.commit.is_some();
        (!has_own_tree).then(|| self.otherwise(|document| work(document)))
    }
}

/// Checks a port against the contract, with no model: {"ok", "restored", "problems", "skipped", "passed"}.
/// It commits edits and takes them out again, so give it a document made for testing.
///
/// Ownership: `port` stays yours, and is not destroyed. Free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_check_port(
    port: *const garzone_port,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || give_json(&check_port(&mut Port::borrow(port)?)?)) }
}
