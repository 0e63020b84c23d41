//! The guard and the composer.

use std::ffi::CString;
use std::ptr;
use std::sync::OnceLock;

use garzone::guard::CheckedValue;
use garzone::{Verdict, check_prop, compose_token_context_message, compose_token_context_message_for_code};
use serde_json::Value;

use super::catalog::{catalog_of, garzone_catalog};
use crate::base::prelude::*;

/// The guard's answer: a value to store, or a question to ask. It never changes.
pub struct garzone_verdict {
    verdict: Verdict,
    /// A value that is short, as most are, ready for C without a second allocation; else all zeros.
    short: [u8; 32],
    /// Any other value, or the question, once it is asked for.
    long: OnceLock<CString>,
}

impl garzone_verdict {
    #[inline]
    fn give(verdict: Verdict) -> *mut Self {
        let mut made = Box::new(Self { verdict, short: [0; _], long: OnceLock::new() });
        if let Some(value) = made.verdict.value().and_then(CheckedValue::as_str).map(str::as_bytes)
            && value.len() < made.short.len()
            && !value.contains(&0)
        {
            made.short[..value.len()].copy_from_slice(value);
        }
        Box::into_raw(made)
    }

    fn text(&self) -> *const c_char {
        if self.short[0] != 0 {
            return self.short.as_ptr().cast();
        }
        let spell = || match &self.verdict {
            Verdict::Ok { value } => value.as_str().map_or_else(|| c_json(value).unwrap_or_default(), c_text),
            Verdict::NeedsClarification(asked) => c_text(asked.question.as_str()),
        };
        self.long.get_or_init(spell).as_ptr()
    }
}

/// Checks a value that is about to be written, such as "color" and "text.primary". A refusal is a verdict, not
/// an error.
///
/// Ownership: free `*out` with garzone_verdict_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_check_prop(
    key: *const c_char,
    value: *const c_char,
    catalog: *const garzone_catalog,
    out: *mut *mut garzone_verdict,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let catalog = &borrow("catalog", catalog)?.0;
            Ok(garzone_verdict::give(check_prop(text("key", key)?, text("value", value)?, catalog)))
        })
    }
}

/// Like garzone_check_prop, for any JSON value: a number, null, or the object of a "style".
///
/// Ownership: free `*out` with garzone_verdict_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_check_prop_json(
    key: *const c_char,
    value_json: *const c_char,
    catalog: *const garzone_catalog,
    out: *mut *mut garzone_verdict,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let value: Value = json("value_json", value_json)?;
            Ok(garzone_verdict::give(check_prop(text("key", key)?, &value, &catalog_of(catalog)?)))
        })
    }
}

/// What to store, such as "var(--text-primary)", or NULL if the value was refused. What is no text is spelled as
/// JSON.
///
/// Ownership: the text lasts as long as `verdict`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_verdict_value(verdict: *const garzone_verdict) -> *const c_char {
    unsafe { verdict.as_ref() }.filter(|held| held.verdict.is_ok()).map_or(ptr::null(), garzone_verdict::text)
}

/// What to ask the user, or NULL if the value passed.
///
/// Ownership: the text lasts as long as `verdict`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_verdict_question(verdict: *const garzone_verdict) -> *const c_char {
    unsafe { verdict.as_ref() }
        .filter(|held| !held.verdict.is_ok())
        .map_or(ptr::null(), garzone_verdict::text)
}

/// {"status": "ok", "value"} or {"status": "needs-clarification", "reason", "question", "detail", "candidates"}.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_verdict_to_json(
    verdict: *const garzone_verdict,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || give_json(&borrow("verdict", verdict)?.verdict)) }
}

/// Ownership: frees `verdict`. Threads: any, once no other uses it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_verdict_free(verdict: *mut garzone_verdict) {
    unsafe { release(verdict) }
}

/// The system message that tells a model the tokens and the rules: {"role": "system", "content"}.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_compose_token_context_message(
    catalog: *const garzone_catalog,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || give_json(&compose_token_context_message(&catalog_of(catalog)?))) }
}

/// Like garzone_compose_token_context_message, for a model that writes styles in code: it names no design tool, and
/// gives lengths as variables.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_compose_token_context_message_for_code(
    catalog: *const garzone_catalog,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || give_json(&compose_token_context_message_for_code(&catalog_of(catalog)?)))
    }
}
