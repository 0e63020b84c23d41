//! The wire formats without the I/O, for a driver on a host's own HTTP stack.

use std::collections::BTreeMap;

use garzone::provider::{Decoder, Endpoint};
use garzone::{Message, ToolSpec};

use super::provider::{Asked, provider_options};
use super::reply::{drive, garzone_reply};
use crate::base::prelude::*;
use crate::base::shared::{Shared, retain};

/// One turn in a provider's wire format, for a driver that sends the HTTP request itself.
#[derive(Clone)]
pub struct garzone_exchange(Shared<Exchange>);

struct Exchange {
    endpoint: Endpoint,
    body: Vec<u8>,
    decoder: Decoder,
}

impl Exchange {
    fn request(&self) -> serde_json::Value {
        let lossy = String::from_utf8_lossy;
        let headers =
            self.endpoint.headers().iter().map(|(name, value)| (name.as_str(), lossy(value.as_bytes())));
        serde_json::json!({
            "url": self.endpoint.url().to_string(),
            "headers": BTreeMap::from_iter(headers),
            "body": lossy(&self.body),
        })
    }
}

/// Encodes a driver's `request_json`. `model` and `options_json` are as for garzone_provider_new.
///
/// Ownership: free `*out` with garzone_exchange_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_exchange_new(
    model: *const c_char,
    options_json: *const c_char,
    request_json: *const c_char,
    out: *mut *mut garzone_exchange,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let asked: Asked<Vec<Message>, Vec<ToolSpec>> = json("request_json", request_json)?;
            let endpoint =
                Endpoint::new(&provider_options(model, options_json)?, &|name| std::env::var(name).ok())?;
            let (body, decoder) = endpoint.request(&asked.messages, &asked.tools)?;
            Ok(boxed(garzone_exchange(Shared::new("exchange", Exchange { endpoint, body, decoder }))))
        })
    }
}

/// What to POST: {"url", "headers", "body"}. The key is among the headers, so do not log it, and follow no
/// redirect.
///
/// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_exchange_request(
    exchange: *const garzone_exchange,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || give_json(&retain("exchange", exchange)?.0.enter()?.request())) }
}

/// Takes the next bytes of a 2xx response, cut anywhere, and streams the text in them to the driver's `reply`.
/// Unless it returns GARZONE_OK, stop and return its status.
///
/// Ownership: borrows. Threads: as garzone_reply_stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_exchange_feed(
    exchange: *mut garzone_exchange,
    reply: *mut garzone_reply,
    bytes: *const c_char,
    length: usize,
) -> garzone_status {
    unsafe {
        drive(reply, |on_text| {
            let bytes = items("bytes", bytes.cast(), length)?;
            retain("exchange", exchange)?.0.enter()?.decoder.feed(bytes, on_text)?;
            Ok(None)
        })
    }
}

/// Answers the driver's `reply` with the turn, once a 2xx response has ended. Return its status from the driver.
///
/// Ownership: borrows. Threads: as garzone_reply_stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_exchange_finish(
    exchange: *mut garzone_exchange,
    reply: *mut garzone_reply,
) -> garzone_status {
    unsafe {
        drive(reply, |on_text| Ok(Some(retain("exchange", exchange)?.0.enter()?.decoder.finish(on_text)?)))
    }
}

/// Fails the driver's `reply` with what any other response means, such as GARZONE_ERROR_AUTH, and with no key in
/// the message. Return its status from the driver.
///
/// Ownership: borrows. Threads: as garzone_reply_stream.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_exchange_fail(
    exchange: *mut garzone_exchange,
    reply: *mut garzone_reply,
    http_status: u16,
    body: *const c_char,
    length: usize,
) -> garzone_status {
    unsafe {
        drive(reply, |_| {
            let (exchange, body) = (retain("exchange", exchange)?, items("body", body.cast(), length)?);
            Err(exchange.0.enter()?.endpoint.failure(http_status, &Default::default(), body).into())
        })
    }
}

/// Ownership: frees `exchange`. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_exchange_free(exchange: *mut garzone_exchange) {
    unsafe { release(exchange) }
}
