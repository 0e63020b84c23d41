//! The agent.

use std::ffi::c_void;

use garzone::engine::Subscription;
use garzone::{Agent, Image, Request};

use super::cancel::{cancel_of, garzone_cancel};
use super::conversation::garzone_conversation;
use super::event::{Events, garzone_event_callback};
use super::port::{Port, garzone_port};
use super::provider::garzone_provider;
use super::reply::UserData;
use super::response::garzone_response;
use crate::base::prelude::*;
use crate::base::shared::{Shared, retain};

/// Edits one host's document on request.
#[derive(Clone)]
pub struct garzone_agent(Shared<Agent<Port>>);

/// A PNG, JPEG, WebP or GIF: either the file at `path`, or `length` bytes in memory.
#[repr(C)]
pub struct garzone_image {
    /// NULL if it is in memory.
    pub path: *const c_char,
    /// NULL if it is a file.
    pub bytes: *const c_void,
    /// How many bytes there are.
    pub length: usize,
}

impl garzone_image {
    unsafe fn read(&self) -> Result<Image> {
        match (unsafe { optional_text("path", self.path) }?, self.bytes.is_null()) {
            (Some(path), true) => Image::open(path),
            (None, false) => Image::from_bytes(unsafe { items("bytes", self.bytes.cast(), self.length) }?),
            _ => Err(Error::invalid_input("set either `path` or `bytes`")),
        }
    }
}

/// What goes along with a request. Start from all zeros; all but `struct_size` is optional.
#[repr(C)]
pub struct garzone_run_options {
    /// sizeof(garzone_run_options).
    pub struct_size: usize,
    /// {"commit", "within", "maxTurns", "readBudget", "historyBudget", "label", "examples", "checks",
    /// "editTokens", "instructions"}, each optional. "editTokens" is true, or a list of the values that tokens may be
    /// given.
    pub options_json: *const c_char,
    /// The conversation to continue. A response that fails adds nothing to it, unless it was committed.
    pub conversation: *mut garzone_conversation,
    /// Stops the response.
    pub cancel: *const garzone_cancel,
    /// Hears each event.
    pub on_event: garzone_event_callback,
    /// Passed to `on_event`.
    pub user_data: *mut c_void,
    /// What the model is shown with the request.
    pub images: *const garzone_image,
    /// How many `images` there are: up to 8.
    pub image_count: usize,
}

/// An agent for a host's document. Unless it is given a provider, it uses the model that GARZONE_MODEL names when
/// it first runs.
///
/// Ownership: copies `port`, and on success takes its `user_data`. Free `*out` with garzone_agent_free.
/// Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn configure_garzone(
    port: *const garzone_port,
    out: *mut *mut garzone_agent,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let mut agent = garzone::configure_garzone(Port::borrow(port)?);
            agent.port_mut().adopt();
            Ok(boxed(garzone_agent(Shared::new("agent", agent))))
        })
    }
}

/// Replaces the port, tells the listeners, and destroys the old one.
///
/// Ownership: as configure_garzone. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_agent_set_port(
    agent: *mut garzone_agent,
    port: *const garzone_port,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        attempt(error, || {
            let (agent, mut port) = (retain("agent", agent)?, Port::borrow(port)?);
            let mut held = agent.0.enter()?;
            port.adopt();
            held.set_port(port);
            Ok(())
        })
    }
}

/// Replaces the provider, and tells the listeners.
///
/// Ownership: `provider` stays yours, and may be freed at once. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_agent_set_provider(
    agent: *mut garzone_agent,
    provider: *const garzone_provider,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        attempt(error, || {
            retain("agent", agent)?.0.enter()?.set_provider(retain("provider", provider)?);
            Ok(())
        })
    }
}

/// Calls `listener` with "port" or "provider" whenever one is replaced. `subscription` may be NULL.
///
/// Ownership: on success, `destroy`, which may be NULL, is called once when the subscription or the agent ends.
/// Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_agent_subscribe_config(
    agent: *mut garzone_agent,
    listener: Option<unsafe extern "C" fn(user_data: *mut c_void, changed: *const c_char)>,
    user_data: *mut c_void,
    destroy: Option<unsafe extern "C" fn(user_data: *mut c_void)>,
    subscription: *mut u64,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        put(subscription, 0);
        attempt(error, || {
            let (agent, listener) = (retain("agent", agent)?, listener.ok_or_else(|| missing("listener"))?);
            let mut held = agent.0.enter()?;
            let user_data = UserData { pointer: user_data, destroy };
            let made = garzone::subscribe_garzone_config(&mut held, move |changed| {
                // Naming it whole moves its destructor into the closure along with the pointer.
                let user_data = &user_data;
                listener(user_data.pointer, c_text(changed.as_str()).as_ptr());
            });
            put(subscription, made.0);
            Ok(())
        })
    }
}

/// Ends a subscription, if it has not ended.
///
/// Ownership: destroys its `user_data`. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_agent_unsubscribe_config(
    agent: *mut garzone_agent,
    subscription: u64,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        attempt(error, || {
            retain("agent", agent)?.0.enter()?.unsubscribe(Subscription(subscription));
            Ok(())
        })
    }
}

/// Blocks until the response to `request` has ended. `options` may be NULL. After a failure nothing was committed,
/// unless garzone_error_committed says so.
///
/// Ownership: free `*out` with garzone_response_free. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_agent_run(
    agent: *mut garzone_agent,
    request: *const c_char,
    options: *const garzone_run_options,
    out: *mut *mut garzone_response,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let agent = retain("agent", agent)?;
            let given = if options.is_null() { std::mem::zeroed() } else { sized("options", options)? };
            let conversation = given.conversation.as_ref().map(|conversation| conversation.0.clone());
            let mut held = agent.0.enter()?;
            let mut conversation = conversation.as_ref().map(Shared::enter).transpose()?;
            let mut events = Events::new(given.on_event, given.user_data);
            let images = items("images", given.images, given.image_count)?.iter().enumerate();
            let images = images
                .map(|(at, image)| image.read().map_err(|error| error.at(format_args!("images[{at}]"))));
            let mut request = Request::new(text("request", request)?)
                .images(images.collect::<Result<Vec<_>>>()?)
                .options(json_or_default(given.options_json)?)
                .cancel(&cancel_of(given.cancel))
                .try_on_event(|event| events.emit(event));
            if let Some(conversation) = &mut conversation {
                request = request.conversation(conversation);
            }
            Ok(boxed(garzone_response::new(held.run(request)?)))
        })
    }
}

/// garzone_response_apply on the agent's own port.
///
/// Ownership: borrows. Threads: one call at a time, which need not be on the thread of the run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_agent_apply(
    agent: *mut garzone_agent,
    response: *mut garzone_response,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        attempt(error, || {
            let (agent, response) = (retain("agent", agent)?, retain("response", response)?);
            response.apply(agent.0.enter()?.port_mut())
        })
    }
}

/// Ownership: frees `agent` and destroys its port; during a call, once that call ends. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_agent_free(agent: *mut garzone_agent) {
    unsafe { release(agent) }
}

#[cfg(all(test, feature = "files"))]
mod tests {
    use std::ffi::CStr;
    use std::ptr;

    use garzone::engine::OnText;
    use garzone::{Driver, Turn, TurnRequest};

    use super::*;
    use crate::files::document::{garzone_document_free, garzone_document_parse};

    struct Panics;

    impl Driver for Panics {
        fn turn(&mut self, _: TurnRequest<'_>, _: OnText<'_>) -> Result<Turn> {
            panic!("on purpose")
        }
    }

    /// No input is known to cause one, so it is planted. Were it to reach `extern "C"`, the test would abort.
    #[test]
    fn a_panic_is_an_error_and_poisons_the_handle() {
        unsafe {
            let mut port = garzone_port { struct_size: size_of::<garzone_port>(), ..std::mem::zeroed() };
            let (mut agent, mut response, mut error) = (ptr::null_mut(), ptr::null_mut(), ptr::null_mut());
            garzone_document_parse(
                cr#"{"id": "page", "type": "frame"}"#.as_ptr(),
                &mut port.document,
                &mut error,
            );
            assert_eq!(configure_garzone(&port, &mut agent, &mut error), GARZONE_OK);
            (*agent).0.enter().unwrap().set_provider(Panics);

            for expected in ["on purpose", "an earlier fault struck this agent"] {
                let status = garzone_agent_run(agent, c"Hi".as_ptr(), ptr::null(), &mut response, &mut error);
                assert_eq!((status, response), (GARZONE_ERROR_INTERNAL, ptr::null_mut()));
                assert!(CStr::from_ptr(garzone_error_message(error)).to_string_lossy().contains(expected));
                garzone_error_free(error);
            }
            garzone_agent_free(agent);
            garzone_document_free(port.document);
        }
    }
}
