//! What a host sees that turns on every level of the `log` crate.

use std::cell::RefCell;
use std::fmt::Write;

use garzone::{Account, Provider, ProviderOptions};
use log::{LevelFilter, Log, Metadata, Record};

use crate::codec::{PROXY, question};
use crate::keys::{HEADER, KEY, QUERY, assert_clean};
use crate::server::{Reply, Server};
use crate::streams::{FORMATS, Script};
use crate::tls::TlsFront;

thread_local! {
    /// Set only on a thread that listens, so that the other tests' traffic is not dumped.
    static LOGGED: RefCell<Option<String>> = const { RefCell::new(None) };
}

struct Logger;

impl Log for Logger {
    fn enabled(&self, _: &Metadata<'_>) -> bool {
        LOGGED.with_borrow(Option::is_some)
    }

    fn log(&self, record: &Record<'_>) {
        LOGGED.with_borrow_mut(|logged| logged.as_mut().map(|logged| write!(logged, "{}", record.args())));
    }

    fn flush(&self) {}
}

fn assert_logs_no_secret(work: impl FnOnce()) -> String {
    // It fails only if another test has set it.
    let _ = log::set_logger(&Logger);
    log::set_max_level(LevelFilter::Trace);
    LOGGED.set(Some(String::new()));
    work();
    let logged = LOGGED.take().unwrap();
    assert!(!logged.contains("HTTP/1.1"), "the wire is dumped: {logged}");
    assert_clean(&logged);
    logged
}

fn with_secrets(model: &str, origin: &str) -> ProviderOptions {
    ProviderOptions {
        api_key: Some(KEY.into()),
        base_url: Some(format!("{origin}/{QUERY}?token={QUERY}")),
        headers: [("cf-aig-authorization".into(), HEADER.into())].into(),
        ..ProviderOptions::new(model)
    }
}

fn assert_secrets_arrived(server: &Server, count: usize) {
    assert_eq!(server.requests().len(), count);
    for sent in server.requests() {
        assert!(sent.headers.iter().any(|(_, value)| value.ends_with(KEY)), "{sent:?}");
        assert_eq!(sent.header("cf-aig-authorization"), Some(HEADER));
        assert!(sent.target.contains(&format!("/{QUERY}/")) && sent.target.ends_with(QUERY), "{sent:?}");
    }
}

#[test]
fn no_secret_of_a_turn_is_logged_in_the_clear_over_tls_or_through_a_proxy() {
    for model in FORMATS {
        let stream = Script { tag: "a", text: "Hi", calls: &[] }.stream(model);
        let server = Server::answering(move |_| Reply::stream(stream.clone()));
        let front = TlsFront::start(server.listener.address);
        let env = |name: &str| (name == "http_proxy").then(|| server.url());
        for origin in [server.url(), front.url(), "http://models.test".into()] {
            let root_certificate = Some(front.certificate.clone());
            let options = ProviderOptions { root_certificate, ..with_secrets(model, &origin) };
            let provider = Provider::with_env(&options, &env).unwrap();
            // The second turn takes the kept connection.
            assert_logs_no_secret(|| {
                (0..2).for_each(|_| assert_eq!(provider.turn(&question(), &[]).unwrap().text(), "Hi"));
            });
        }
        assert_secrets_arrived(&server, 6);
    }
}

#[test]
fn nor_is_the_token_of_an_account_or_the_key_that_it_stores() {
    let replies = [r#"{"keys":[]}"#, r#"{"provider":"groq","updatedAt":1}"#];
    let server = Server::start(replies.map(|json| Reply::status(200, json)));
    let account = Account::of(&Provider::with_options(&with_secrets(PROXY, &server.url())).unwrap()).unwrap();
    assert_logs_no_secret(|| {
        account.keys().unwrap();
        account.set_key("groq", KEY).unwrap();
    });
    assert_secrets_arrived(&server, 2);
    assert_eq!(server.requests()[1].json()["key"], KEY);
}

#[test]
fn nor_is_the_password_of_an_http_proxy() {
    let proxy = Server::start([Reply::text("Hi")]);
    let env =
        |name: &str| (name == "http_proxy").then(|| format!("http://me:hunter2@{}", proxy.listener.address));
    let provider = Provider::with_env(&with_secrets("groq/m", "http://models.test"), &env).unwrap();
    let logged = assert_logs_no_secret(|| drop(provider.turn(&question(), &[]).unwrap()));
    assert_eq!(proxy.requests()[0].header("proxy-authorization"), Some("Basic bWU6aHVudGVyMg=="));
    assert!(!logged.contains("aHVudGVy") && !logged.contains("hunter"));
}

#[test]
fn nor_is_a_key_that_the_server_repeats() {
    let server = Server::start([Reply::status(401, format!("{KEY} is wrong")).header("x-key", KEY)]);
    let provider = Provider::with_options(&with_secrets("groq/m", &server.url())).unwrap();
    assert_logs_no_secret(|| drop(provider.turn(&question(), &[]).unwrap_err()));
}
