//! What Garzone's own server keeps for a user.

use garzone::Account;

use super::cancel::{cancel_of, garzone_cancel};
use super::conversation::{garzone_conversation, give_conversation};
use super::provider::garzone_provider;
use crate::base::prelude::*;
use crate::base::shared::retain;

/// One user's conversations, provider keys and usage on a `garzone serve`. Each call on it blocks. A library that
/// was built without HTTP lacks its functions.
#[derive(Clone)]
pub struct garzone_account(Account);

/// The user of a "proxy" provider, with its address and token. `cancel`, which may be NULL, stops its calls.
///
/// Ownership: free `*out` with garzone_account_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_account_new(
    provider: *const garzone_provider,
    cancel: *const garzone_cancel,
    out: *mut *mut garzone_account,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let account = Account::of(borrow("provider", provider)?.http()?)?;
            Ok(boxed(garzone_account(account.with_cancel(&cancel_of(cancel)))))
        })
    }
}

/// A project's conversations, the last saved first: [{"id", "title", "revision", "updatedAt"}].
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_account_list(
    account: *const garzone_account,
    project: *const c_char,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || give_json(&retain("account", account)?.0.list(text("project", project)?)?))
    }
}

/// A saved conversation, or NULL if there is none by that id. `revision`, which may be NULL, gets what the
/// next save must pass.
///
/// Ownership: free `*out` with garzone_conversation_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_account_load(
    account: *const garzone_account,
    project: *const c_char,
    id: *const c_char,
    revision: *mut u64,
    out: *mut *mut garzone_conversation,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            put(revision, 0);
            let Some(saved) =
                retain("account", account)?.0.load(text("project", project)?, text("id", id)?)?
            else {
                return Ok(std::ptr::null_mut());
            };
            put(revision, saved.info.revision);
            Ok(give_conversation(saved.conversation))
        })
    }
}

/// Saves over `revision`, which is 0 for a new conversation, and gives {"id", "title", "revision",
/// "updatedAt"}. A NULL `title` keeps the old one. If the server holds another revision, it returns
/// GARZONE_ERROR_CONFLICT.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_account_save(
    account: *const garzone_account,
    project: *const c_char,
    id: *const c_char,
    conversation: *const garzone_conversation,
    revision: u64,
    title: *const c_char,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let conversation = borrow("conversation", conversation)?.0.enter()?.clone();
            let (project, id) = (text("project", project)?, text("id", id)?);
            let title = optional_text("title", title)?;
            give_json(&retain("account", account)?.0.save(project, id, &conversation, revision, title)?)
        })
    }
}

/// Deletes a conversation, if there is one.
///
/// Ownership: borrows. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_account_delete(
    account: *const garzone_account,
    project: *const c_char,
    id: *const c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        attempt(error, || {
            retain("account", account)?.0.delete(text("project", project)?, text("id", id)?).map(drop)
        })
    }
}

/// The providers for which the user has set a key: [{"provider", "updatedAt"}].
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_account_keys(
    account: *const garzone_account,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || give_json(&retain("account", account)?.0.keys()?)) }
}

/// Stores the user's own key for a provider, such as "anthropic". It never comes back.
///
/// Ownership: borrows. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_account_set_key(
    account: *const garzone_account,
    provider: *const c_char,
    key: *const c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        attempt(error, || {
            retain("account", account)?.0.set_key(text("provider", provider)?, text("key", key)?).map(drop)
        })
    }
}

/// Deletes the user's key for a provider, if there is one.
///
/// Ownership: borrows. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_account_delete_key(
    account: *const garzone_account,
    provider: *const c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        attempt(error, || retain("account", account)?.0.delete_key(text("provider", provider)?).map(drop))
    }
}

/// Today's use of the operator's pool: {"metering", "requests", "tokens", "resetsAt"}.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_account_usage(
    account: *const garzone_account,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || give_json(&retain("account", account)?.0.usage()?)) }
}

/// Ownership: frees `account`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_account_free(account: *mut garzone_account) {
    unsafe { release(account) }
}
