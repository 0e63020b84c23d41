//! Events. Their JSON is made only for a host that asks for it.

use std::ffi::{CString, c_void};
use std::ptr;
use std::sync::OnceLock;

use garzone::{ErrorKind, Event};

use super::reply::Callback;
use crate::base::prelude::*;

/// One step of a response. It lasts until the callback returns.
pub struct garzone_event<'a> {
    event: &'a Event<'a>,
    /// The type and, for a delta, its text, each with a closing NUL.
    texts: &'a str,
    json: OnceLock<Option<CString>>,
}

/// Hears an event. Any status but GARZONE_OK stops the response, which then fails with that status.
pub type garzone_event_callback =
    Option<unsafe extern "C" fn(user_data: *mut c_void, event: *const garzone_event) -> garzone_status>;

pub struct Events {
    on_event: garzone_event_callback,
    user_data: *mut c_void,
    texts: String,
}

impl Events {
    pub unsafe fn new(on_event: garzone_event_callback, user_data: *mut c_void) -> Self {
        Self { on_event, user_data, texts: String::new() }
    }

    pub fn emit(&mut self, event: &Event<'_>) -> Result<()> {
        let Some(on_event) = self.on_event else { return Ok(()) };
        self.texts.clear();
        self.texts.extend([event.type_name(), "\0"]);
        match event {
            Event::TextDelta { text } if text.contains('\0') => self.texts += &text.replace('\0', "\u{fffd}"),
            Event::TextDelta { text } => self.texts += text,
            _ => {}
        }
        self.texts.push('\0');
        let event = garzone_event { event, texts: &self.texts, json: OnceLock::new() };
        const ON_EVENT: Callback = Callback { name: "on_event", kind: ErrorKind::Port };
        ON_EVENT.judge(unsafe { on_event(self.user_data, &event) }, None)
    }

    pub fn say(&mut self, text: &str) -> Result<()> {
        self.emit(&Event::TextDelta { text })
    }
}

/// "text-delta", "retry", "tool-call", "tool-result", "edit", "token-edit", "needs-clarification" or "turn-end", and
/// last exactly one "done" or "error". Ignore any other.
///
/// Ownership: the text lasts as long as `event`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_event_type(event: *const garzone_event) -> *const c_char {
    unsafe { event.as_ref() }.map_or(ptr::null(), |event| event.texts.as_ptr().cast())
}

/// The piece of the reply in a "text-delta", or NULL for any other event.
///
/// Ownership: the text lasts as long as `event`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_event_text(event: *const garzone_event) -> *const c_char {
    match unsafe { event.as_ref() } {
        Some(garzone_event { event: event @ Event::TextDelta { .. }, texts, .. }) => {
            texts[event.type_name().len() + 1..].as_ptr().cast()
        }
        _ => ptr::null(),
    }
}

/// The whole event, such as {"type": "edit", "edit": {...}, "tokens": [...]}.
///
/// Ownership: the text lasts as long as `event`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_event_json(event: *const garzone_event) -> *const c_char {
    let json =
        unsafe { event.as_ref() }.and_then(|held| held.json.get_or_init(|| c_json(held.event).ok()).as_ref());
    json.map_or(ptr::null(), |json| json.as_ptr())
}
