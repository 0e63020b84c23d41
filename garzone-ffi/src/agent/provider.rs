//! Sources of a model's turns: a provider over HTTP, a host's callback, or a script.

use std::ffi::c_void;

use garzone::engine::{OnProgress, OnText, Progress};
use garzone::provider::Quality;
use garzone::{Driver, ErrorKind, Event, Message, ScriptedDriver, ToolSpec, Turn, TurnRequest};

use super::cancel::{cancel_of, garzone_cancel};
use super::event::{Events, garzone_event_callback};
use super::reply::{Answer, Callback, UserData, garzone_reply};
use crate::base::prelude::*;
use crate::base::shared::{Shared, retain};

/// A host's own way to a model: its networking, or a model in its process. Start from all zeros.
#[repr(C)]
pub struct garzone_driver {
    /// sizeof(garzone_driver).
    pub struct_size: usize,
    /// Passed to each callback.
    pub user_data: *mut c_void,
    /// Optional. Called once, when the provider and all agents that use it have let go.
    pub destroy: Option<unsafe extern "C" fn(user_data: *mut c_void)>,
    /// Blocks for one turn on {"messages", "tools"}. It may call garzone_reply_stream meanwhile, and answers
    /// {"message": {"role": "assistant", "content", "toolCalls": [{"id", "name", "arguments"}]}, "finish", "usage"},
    /// where "finish" is "stop", "tool-calls", "length" or "content-filter".
    pub turn: Option<
        unsafe extern "C" fn(
            user_data: *mut c_void,
            request_json: *const c_char,
            reply: *mut garzone_reply,
        ) -> garzone_status,
    >,
    /// Not 0 if `turn` shows its model the "images" of a message: [{"mediaType", "data"}], in base64.
    pub takes_images: usize,
}

/// A driver's `request_json`.
#[derive(serde::Serialize, serde::Deserialize)]
pub struct Asked<M, T> {
    pub messages: M,
    pub tools: T,
}

struct HostDriver {
    user_data: UserData,
    turn: unsafe extern "C" fn(*mut c_void, *const c_char, *mut garzone_reply) -> garzone_status,
}

impl Driver for HostDriver {
    fn turn(&mut self, request: TurnRequest<'_>, on_text: OnText<'_>) -> Result<Turn> {
        const TURN: Callback = Callback { name: "the driver's turn", kind: ErrorKind::Provider };
        let json = c_json(&Asked { messages: request.messages, tools: request.tools })?;
        let turn = |reply| unsafe { (self.turn)(self.user_data.pointer, json.as_ptr(), reply) };
        match TURN.call(Some((&mut |text| on_text(text), request.cancel)), turn)? {
            Answer::Turn(turn) => Ok(turn),
            answer => TURN.read(&answer),
        }
    }
}

/// A source of a model's turns.
#[derive(Clone)]
pub struct garzone_provider(Source);

#[derive(Clone)]
enum Source {
    #[cfg(feature = "network")]
    Http(garzone::Provider),
    Host {
        driver: Shared<HostDriver>,
        takes_images: bool,
    },
    Script(ScriptedDriver),
}

#[cfg(feature = "network")]
impl garzone_provider {
    pub fn http(&self) -> Result<&garzone::Provider> {
        match &self.0 {
            Source::Http(provider) => Ok(provider),
            _ => Err(Error::new(ErrorKind::Config, "this provider is a driver or a script, not a server")),
        }
    }
}

impl Driver for garzone_provider {
    fn turn(&mut self, request: TurnRequest<'_>, on_text: OnText<'_>) -> Result<Turn> {
        match &mut self.0 {
            #[cfg(feature = "network")]
            Source::Http(provider) => provider.stream(request, on_text),
            Source::Host { driver, .. } => driver.enter()?.turn(request, on_text),
            Source::Script(script) => script.turn(request, on_text),
        }
    }

    fn turn_with_progress(&mut self, request: TurnRequest<'_>, on_progress: OnProgress<'_>) -> Result<Turn> {
        match &mut self.0 {
            #[cfg(feature = "network")]
            Source::Http(provider) => provider.turn_with_progress(request, on_progress),
            Source::Host { driver, .. } => driver.enter()?.turn_with_progress(request, on_progress),
            Source::Script(script) => script.turn_with_progress(request, on_progress),
        }
    }

    fn needs_examples(&mut self) -> bool {
        match &mut self.0 {
            #[cfg(feature = "network")]
            Source::Http(provider) => provider.needs_examples(),
            _ => false,
        }
    }

    fn takes_images(&mut self) -> bool {
        match &mut self.0 {
            #[cfg(feature = "network")]
            Source::Http(provider) => provider.takes_images(),
            Source::Host { takes_images, .. } => *takes_images,
            Source::Script(script) => script.takes_images(),
        }
    }
}

/// A model behind an HTTP API. `model` is "provider/model", or NULL for GARZONE_MODEL. `options_json` may be NULL,
/// or hold "apiKey", "baseUrl", "effort", "proxy" and the other options of a provider. Nothing is sent yet.
/// A library that was built without HTTP returns GARZONE_ERROR_CONFIG.
///
/// Ownership: free `*out` with garzone_provider_free. Threads: any; any number may then use it at once.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_provider_new(
    model: *const c_char,
    options_json: *const c_char,
    out: *mut *mut garzone_provider,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || connect(&provider_options(model, options_json)?).map(boxed)) }
}

pub unsafe fn provider_options(
    model: *const c_char,
    options_json: *const c_char,
) -> Result<garzone::ProviderOptions> {
    let json = unsafe { optional_text("options_json", options_json) }?;
    let mut options = garzone::ProviderOptions::from_json(json.unwrap_or("{}"))?;
    options.model = unsafe { optional_text("model", model) }?.map(Into::into).or(options.model);
    Ok(options)
}

#[cfg(feature = "network")]
fn connect(options: &garzone::ProviderOptions) -> Result<garzone_provider> {
    Ok(garzone_provider(Source::Http(garzone::Provider::with_options(options)?)))
}

#[cfg(not(feature = "network"))]
fn connect(_: &garzone::ProviderOptions) -> Result<garzone_provider> {
    Err(Error::new(
        ErrorKind::Config,
        "this library was built without HTTP; use garzone_provider_from_driver",
    ))
}

/// A provider whose turns come from a callback.
///
/// Ownership: copies `driver`, and on success takes its `user_data`. Free `*out` with garzone_provider_free.
/// Threads: any; it then takes one turn at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_provider_from_driver(
    driver: *const garzone_driver,
    out: *mut *mut garzone_provider,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let garzone_driver { user_data: pointer, destroy, turn, takes_images, .. } =
                sized("driver", driver)?;
            let turn = turn.ok_or_else(|| missing("driver.turn"))?;
            let driver = Shared::new("driver", HostDriver { user_data: UserData { pointer, destroy }, turn });
            Ok(boxed(garzone_provider(Source::Host { driver, takes_images: takes_images != 0 })))
        })
    }
}

/// A provider that plays [{"text", "calls": [{"name", "arguments"}]}, ...], to test a host without a model.
///
/// Ownership: free `*out` with garzone_provider_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_provider_scripted(
    turns_json: *const c_char,
    out: *mut *mut garzone_provider,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let script = ScriptedDriver::from_json(text("turns_json", turns_json)?)?;
            Ok(boxed(garzone_provider(Source::Script(script))))
        })
    }
}

/// {"model", "quality"}: "provider/model", or null for a driver or a script, and its label from `garzone
/// eval`: "agent-grade", "basic", "weak" or "unmeasured".
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_provider_info(
    provider: *const garzone_provider,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let (model, quality): (Option<&str>, _) = match &borrow("provider", provider)?.0 {
                #[cfg(feature = "network")]
                Source::Http(provider) => (Some(provider.model()), provider.quality()),
                _ => (None, Quality::default()),
            };
            give_json(&serde_json::json!({"model": model, "quality": quality}))
        })
    }
}

/// What a scripted provider was asked so far: an array of messages for each turn.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_provider_requests(
    provider: *const garzone_provider,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || match &borrow("provider", provider)?.0 {
            Source::Script(script) => give_json(&script.requests()),
            _ => Err(Error::invalid_input("only a scripted provider keeps its requests")),
        })
    }
}

/// Blocks for one turn of the model, and runs no tool. It gives {"message", "finish", "usage"}. `messages_json` is
/// [{"role", "content"}, ...]. `tools_json`, `cancel` and `on_event`, which hears "text-delta" and "retry", may be NULL.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_provider_turn(
    provider: *const garzone_provider,
    messages_json: *const c_char,
    tools_json: *const c_char,
    cancel: *const garzone_cancel,
    on_event: garzone_event_callback,
    user_data: *mut c_void,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let messages: Vec<Message> = json("messages_json", messages_json)?;
            let tools: Vec<ToolSpec> =
                parse("tools_json", optional_text("tools_json", tools_json)?.unwrap_or("[]"))?;
            let (cancel, mut events) = (cancel_of(cancel), Events::new(on_event, user_data));
            cancel.check()?;
            let request = TurnRequest { messages: &messages, tools: &tools, cancel: &cancel };
            let mut hear = |progress: Progress<'_>| match progress {
                Progress::Text(text) => events.say(text),
                Progress::Retry(retry) => events.emit(&Event::Retry(retry)),
                _ => Ok(()),
            };
            give_json(&retain("provider", provider)?.turn_with_progress(request, &mut hear)?)
        })
    }
}

/// Ownership: frees `provider`. Agents that were given it go on using it. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_provider_free(provider: *mut garzone_provider) {
    unsafe { release(provider) }
}
