//! Cancellation, wherever a request may be stuck. Each prints how long it took to return.

use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use garzone::{Cancel, ErrorKind, Message, Provider, ProviderOptions, TurnRequest};
use serde_json::json;

use crate::codec::{CHAT, question};
use crate::server::{Reply, Server, events};
use crate::streams::chunk;

/// Far above the 100 ms that is promised, so that a busy machine passes, and below any time-out.
const GENEROUS: Duration = Duration::from_secs(20);

/// Stops the request once by its flag and once by its probe, 60 ms after the probe was first asked.
fn assert_stops(place: &str, provider: &Provider, messages: &[Message]) {
    for by_probe in [false, true] {
        let (flag, asked) = (Cancel::new(), Arc::new(Mutex::new(None)));
        let (caller, seen) = (thread::current().id(), Arc::clone(&asked));
        let (probed, first_probe) = mpsc::channel();
        let cancel = flag.with_probe(move || {
            let _ = probed.send(());
            assert_eq!(thread::current().id(), caller);
            by_probe && seen.lock().unwrap().is_some()
        });
        let canceller = thread::spawn(move || {
            first_probe.recv().unwrap();
            thread::sleep(Duration::from_millis(60));
            let at = *asked.lock().unwrap().insert(Instant::now());
            if !by_probe {
                flag.cancel();
            }
            at
        });
        let result = provider.stream(TurnRequest { messages, tools: &[], cancel: &cancel }, &mut |_| Ok(()));
        drop(cancel);
        let took = Instant::now() - canceller.join().unwrap();
        println!("{place}: {took:?}");
        assert_eq!(result.unwrap_err().kind(), ErrorKind::Cancelled, "{place}");
        assert!(took < GENEROUS, "{place}: {took:?}");
    }
}

fn at(url: String, connect_timeout: Option<f64>) -> Provider {
    let options = ProviderOptions::new("ollama/m");
    Provider::with_options(&ProviderOptions {
        base_url: Some(url),
        connect_timeout,
        max_retries: Some(0),
        ..options
    })
    .unwrap()
}

#[test]
fn while_the_server_is_silent_busy_or_endless() {
    let word = events([chunk(json!({"content": "a"}))]);
    let replies = [
        ("before the head", Reply::silence()),
        ("in the body", Reply::stream(word.clone()).then_stall()),
        ("in an error's body", Reply::status(500, "{").then_stall()),
        ("in a backoff", Reply::status(429, "").header("retry-after", "50")),
        ("in endless text", Reply::stream("").then_repeat(word.repeat(200), Duration::ZERO)),
        ("in endless comments", Reply::stream("").then_repeat(":\n".repeat(200), Duration::ZERO)),
    ];
    for (place, reply) in replies {
        let server = Server::answering(move |_| reply.clone());
        let options = ProviderOptions { max_retries: Some(1), ..server.options(CHAT) };
        assert_stops(place, &Provider::with_options(&options).unwrap(), &question());
    }
}

#[test]
fn while_nobody_reads() {
    let deaf = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = deaf.local_addr().unwrap();
    assert_stops("in the handshake", &at(format!("https://{address}"), None), &question());
    assert_stops("in sending", &at(format!("http://{address}"), None), &[Message::user("x".repeat(6 << 20))]);

    let error = at(format!("https://{address}"), Some(0.1)).turn(&question(), &[]).unwrap_err();
    assert!(error.message().contains("no connection to"), "{error}");
}

/// Linux leaves a connection unanswered once the listener's backlog is full.
#[cfg(target_os = "linux")]
#[test]
fn while_connecting() {
    use std::{iter, net::TcpStream};
    let full = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = full.local_addr().unwrap();
    let connect = || TcpStream::connect_timeout(&address, Duration::from_millis(100)).ok();
    let _waiting: Vec<_> = iter::from_fn(connect).take(500).collect();
    assert_stops("in connecting", &at(format!("http://{address}"), None), &question());

    let error = at(format!("http://{address}"), Some(0.1)).turn(&question(), &[]).unwrap_err();
    assert!(error.message().contains("no connection to"), "{error}");
}

#[test]
fn the_probe_is_asked_by_the_clock_and_not_for_each_event() {
    let server = Server::start([Reply::text(&"a ".repeat(5_000))]);
    let asked = Arc::new(AtomicUsize::new(0));
    let counter = Arc::clone(&asked);
    let cancel = Cancel::new().with_probe(move || counter.fetch_add(1, Ordering::Relaxed) == usize::MAX);
    let (provider, start) = (server.provider(), Instant::now());
    provider
        .stream(TurnRequest { messages: &question(), tools: &[], cancel: &cancel }, &mut |_| Ok(()))
        .unwrap();
    assert!(asked.load(Ordering::Relaxed) as u128 <= start.elapsed().as_millis() / 10);
    drop(cancel);
    assert_eq!(Arc::strong_count(&asked), 1, "an idle provider holds on to no probe");
}
