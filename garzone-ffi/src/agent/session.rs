//! The tools without the loop.

use garzone::{NodeId, Session, SessionOptions, TokenGrant, tool_specs};

use super::cancel::{cancel_of, garzone_cancel};
use super::port::{Port, garzone_port};
use crate::base::prelude::*;
use crate::base::shared::{Shared, retain};
use crate::guard::catalog::{garzone_catalog, give_catalog};

/// The twelve tools on a working copy, for a host that brings its own loop. The port hears no edit until a commit.
#[derive(Clone)]
pub struct garzone_session(Shared<Session<Port>>);

#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct Bounds {
    within: Option<Vec<NodeId>>,
    read_budget: Option<usize>,
    checks: Option<bool>,
    edit_tokens: TokenGrant,
    instructions: Option<String>,
}

unsafe fn with<T>(
    session: *const garzone_session,
    body: impl FnOnce(&mut Session<Port>) -> Result<T>,
) -> Result<T> {
    body(&mut *unsafe { retain("session", session) }?.0.enter()?)
}

/// The tools as a model is told of them: [{"name", "description", "parameters"}].
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_tool_specs(
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || give_json(tool_specs())) }
}

/// Reads the port's catalog and selection. `options_json`, {"within", "readBudget", "checks", "editTokens",
/// "instructions"}, and `cancel` may be NULL.
///
/// Ownership: copies `port`, and on success takes its `user_data`. Free `*out` with garzone_session_free.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_open(
    port: *const garzone_port,
    options_json: *const c_char,
    cancel: *const garzone_cancel,
    out: *mut *mut garzone_session,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let Bounds { within, read_budget, checks, edit_tokens, instructions } =
                json_or_default(options_json)?;
            let read_budget = read_budget.unwrap_or(SessionOptions::READ_BUDGET);
            let options = SessionOptions {
                within,
                read_budget,
                checks: checks.unwrap_or(true),
                edit_tokens,
                instructions,
                cancel: cancel_of(cancel),
            };
            let mut session = Session::open_with(Port::borrow(port)?, options)?;
            session.port_mut().adopt();
            Ok(boxed(garzone_session(Shared::new("session", session))))
        })
    }
}

/// Runs one tool, and gives {"status", "content", "clarifications"}, and for a picture "images": [{"mediaType",
/// "data"}], in base64. A call that is malformed or refused is such a result, not an error, and changes nothing.
///
/// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_call(
    session: *mut garzone_session,
    name: *const c_char,
    arguments_json: *const c_char,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let (name, arguments) = (text("name", name)?, text("arguments_json", arguments_json)?);
            give_json(&with(session, |session| session.call(name, arguments))?)
        })
    }
}

/// Like garzone_session_call, but keeps none of its edits.
///
/// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_check(
    session: *mut garzone_session,
    name: *const c_char,
    arguments_json: *const c_char,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let (name, arguments) = (text("name", name)?, text("arguments_json", arguments_json)?);
            give_json(&with(session, |session| session.check(name, arguments))?)
        })
    }
}

/// The selection, or else the page, as text to send along with a user's request.
///
/// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_overview(
    session: *mut garzone_session,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || with(session, Session::overview).map(give_text)) }
}

/// The catalog that values are held to.
///
/// Ownership: free `*out` with garzone_catalog_free. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_catalog(
    session: *const garzone_session,
    out: *mut *mut garzone_catalog,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || with(session, |session| Ok(give_catalog(session.catalog().clone())))) }
}

/// The edits so far, as a JSON array.
///
/// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_edits(
    session: *const garzone_session,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || with(session, |session| give_json(session.edits()))) }
}

/// The token edits so far, as a JSON array.
///
/// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_token_edits(
    session: *const garzone_session,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || with(session, |session| give_json(session.token_edits()))) }
}

/// The system message, {"role", "content"}: the rules, the "instructions", what the document's format can hold, and
/// the tokens.
///
/// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_system_message(
    session: *mut garzone_session,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || with(session, |session| give_json(&session.system_message()?))) }
}

/// Like garzone_tool_specs, with setTokenValue if "editTokens" grants it and the port takes token edits.
///
/// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_tool_specs(
    session: *const garzone_session,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || with(session, |session| give_json(session.tool_specs()))) }
}

/// The problems that the edits so far add or worsen: {"problems": [{"kind", "nodeId", "board", "message"}],
/// "unchecked": [sentence]}.
///
/// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_problems(
    session: *mut garzone_session,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || give_json(&with(session, Session::problems)?)) }
}

/// Applies the edits, if there are any, as one undo step named `label`, and starts afresh. After a failure, such
/// as GARZONE_ERROR_CONFLICT, the edits are kept.
///
/// Ownership: borrows. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_commit(
    session: *mut garzone_session,
    label: *const c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { attempt(error, || with(session, |session| session.commit(text("label", label)?).map(drop))) }
}

/// Drops the edits and all that was read, and starts afresh.
///
/// Ownership: borrows. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_discard(
    session: *mut garzone_session,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { attempt(error, || retain("session", session)?.0.enter().map(|mut held| held.discard())) }
}

/// Ownership: frees `session`, drops its edits and destroys its port; during a call, once that ends. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_session_free(session: *mut garzone_session) {
    unsafe { release(session) }
}
