//! The history that carries from one response to the next.

use garzone::Conversation;

use crate::base::prelude::*;
use crate::base::shared::Shared;

/// Earlier requests and replies. It holds no key and no system message.
pub struct garzone_conversation(pub Shared<Conversation>);

pub fn give_conversation(conversation: Conversation) -> *mut garzone_conversation {
    boxed(garzone_conversation(Shared::new("conversation", conversation)))
}

/// An empty conversation for NULL, or else the one that garzone_conversation_to_json wrote.
///
/// Ownership: free `*out` with garzone_conversation_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_conversation_new(
    json: *const c_char,
    out: *mut *mut garzone_conversation,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let saved = optional_text("json", json)?.map(Conversation::from_json).transpose()?;
            Ok(give_conversation(saved.unwrap_or_default()))
        })
    }
}

/// {"version", "messages", "editsNotApplied"}.
///
/// Ownership: free `*out` with garzone_string_free. Threads: one call at a time, and a run is one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_conversation_to_json(
    conversation: *const garzone_conversation,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || Ok(give_text(borrow("conversation", conversation)?.0.enter()?.to_json())))
    }
}

/// Has the next request tell the model that its last edits are gone. Call it when the user undoes them.
///
/// Ownership: borrows. Threads: one call at a time, and a run is one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_conversation_mark_undone(
    conversation: *mut garzone_conversation,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        attempt(error, || borrow("conversation", conversation)?.0.enter().map(|mut held| held.mark_undone()))
    }
}

/// Ownership: frees `conversation`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_conversation_free(conversation: *mut garzone_conversation) {
    unsafe { release(conversation) }
}
