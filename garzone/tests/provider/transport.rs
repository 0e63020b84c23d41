//! The client against a real socket.

use std::io::{BufReader, Read, Write};
use std::net::TcpStream;
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use garzone::{Cancel, Error, ErrorKind, Message, Provider, ProviderOptions, TurnRequest, Usage};
use serde_json::json;

use crate::codec::{CHAT, question};
use crate::server::{Listener, Reply, Request, Server, events};
use crate::streams::{FORMATS, Script, chunk};
use crate::tls::{TlsFront, polled, relay};

#[test]
fn one_connection_serves_many_turns_and_clones() {
    let server = Server::answering(|_| Reply::text("Hello there"));
    let provider = server.provider();
    for provider in [&provider, &provider.clone(), &provider] {
        let turn = provider.turn(&question(), &[]).unwrap();
        assert_eq!((turn.text(), turn.usage), ("Hello there", Usage { input: 10, cached: 0, output: 5 }));
    }
    assert_eq!((server.requests().len(), server.listener.connections()), (3, 1));
}

fn with_retries(server: &Server, retries: u32) -> Provider {
    Provider::with_options(&ProviderOptions { max_retries: Some(retries), ..server.options(CHAT) }).unwrap()
}

#[test]
fn threads_share_a_provider() {
    let server =
        Server::answering(|request| Reply::text(request.json()["messages"][0]["content"].as_str().unwrap()));
    let provider = &server.provider();
    thread::scope(|scope| {
        for name in ["a", "b", "c", "d"] {
            scope.spawn(move || {
                (0..20).for_each(|_| {
                    assert_eq!(provider.turn(&[Message::user(name)], &[]).unwrap().text(), name)
                })
            });
        }
    });
    assert!(server.listener.connections() <= 4);
}

#[test]
fn a_connection_that_the_server_closed_costs_no_retry() {
    let server = Server::answering(|_| Reply::text("Hi").then_close());
    let provider = with_retries(&server, 0);
    (0..3).for_each(|_| assert_eq!(provider.turn(&question(), &[]).unwrap().text(), "Hi"));
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_body_left_open_after_the_turn_holds_nothing_up() {
    let server = Server::start([Reply::text("One").then_stall(), Reply::text("Two").then_hang_up()]);
    let provider = server.provider();
    for text in ["One", "Two"] {
        assert_eq!(provider.turn(&question(), &[]).unwrap().text(), text);
    }
}

#[test]
fn retries_wait_as_asked_and_then_give_up() {
    let busy = || Reply::status(429, "slow down").header("retry-after-ms", "60");
    let server =
        Server::start([busy(), Reply::status(503, "").header("retry-after", "0"), Reply::text("Hi")]);
    let start = Instant::now();
    assert_eq!(with_retries(&server, 2).turn(&question(), &[]).unwrap().text(), "Hi");
    assert!(start.elapsed() >= Duration::from_millis(60));

    let server = Server::answering(move |_| busy());
    let provider =
        Provider::with_options(&ProviderOptions { max_retries: None, ..server.options(CHAT) }).unwrap();
    assert_eq!(provider.turn(&question(), &[]).unwrap_err().kind(), ErrorKind::RateLimit);
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn a_broken_connection_is_retried_only_before_output() {
    let server = Server::start([Reply::raw(""), Reply::text("Hi")]);
    assert_eq!(with_retries(&server, 1).turn(&question(), &[]).unwrap().text(), "Hi");

    let server = Server::start([Reply::stream(events([chunk(json!({"content": "H"}))])).then_hang_up()]);
    assert_eq!(with_retries(&server, 1).turn(&question(), &[]).unwrap_err().kind(), ErrorKind::Network);
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn a_head_of_any_size_arrives_whole() {
    let server = Server::answering(|_| Reply::text("Hi"));
    let long = "k".repeat(40_000);
    let mut options = ProviderOptions { api_key: Some(long.clone()), ..server.options(CHAT) };
    options.headers.extend((0..2_000).map(|n| (format!("x-{n}"), n.to_string())));
    options
        .headers
        .extend([("host", "models.test"), ("user-agent", "mine")].map(|(k, v)| (k.into(), v.into())));
    let provider = Provider::with_options(&options).unwrap();
    (0..2).for_each(|_| assert_eq!(provider.turn(&question(), &[]).unwrap().text(), "Hi"));

    options.headers.insert("authorization".into(), format!("Bearer {long}"));
    for request in server.requests() {
        let mut sent = request.headers;
        sent.retain(|(name, _)| options.headers.contains_key(name));
        sent.sort();
        assert!(sent == Vec::from_iter(options.headers.clone()));
    }
}

#[test]
fn a_request_arrives_as_its_endpoint_describes_it() {
    let paths = ["", "/", "/v1/", "/a%20b//c:d"];
    let queries = ["", "?a=b", "?next=/a/x&alt=sse", "?a=?&b"];
    let names = ["x-a", "X-B", "accept", "authorization", "cookie", "expect", "user-agent"];
    let values = ["", "a: b", "GET /x HTTP/1.1", "a\tb", "100-continue"];
    let mut random = fastrand::Rng::with_seed(4);
    for model in FORMATS {
        let stream = Script { tag: "a", text: "Hi", calls: &[] }.stream(model);
        let server = Server::answering(move |_| Reply::stream(stream.clone()));
        for _ in 0..12 {
            let mut draw = |options: &[&'static str]| options[random.usize(..options.len())];
            let base_url = Some([&server.url(), draw(&paths), draw(&queries)].concat());
            let headers = (0..3).map(|_| (draw(&names).into(), draw(&values).into())).collect();
            let options =
                ProviderOptions { base_url, headers, api_key: Some("k".into()), ..server.options(model) };
            let provider = Provider::with_options(&options).unwrap();
            let endpoint = provider.endpoint();
            // The longer body takes several writes, and the second turn takes the kept connection.
            for repeats in [random.usize(1..3_000), 1] {
                let messages = [Message::user("x-a: b\r\n\r\n and so on ".repeat(repeats))];
                provider.turn(&messages, &[]).unwrap();
                let sent = server.requests().pop().unwrap();
                assert_eq!(sent.target, endpoint.url().path_and_query().unwrap().as_str());
                assert!(sent.body == endpoint.request(&messages, &[]).unwrap().0);
                for (name, value) in endpoint.headers() {
                    assert_eq!(sent.header(name.as_str()), value.to_str().ok(), "{name}");
                }
            }
        }
    }
}

#[test]
fn a_connection_that_the_client_said_it_would_close_is_not_used_again() {
    let server = Server::answering(|_| Reply::text("Hi"));
    let headers = [("Connection".into(), "close".into())].into();
    let provider = Provider::with_options(&ProviderOptions { headers, ..server.options(CHAT) }).unwrap();
    (0..2).for_each(|_| assert_eq!(provider.turn(&question(), &[]).unwrap().text(), "Hi"));
    assert_eq!(server.listener.connections(), 2);
}

#[test]
fn a_redirect_is_not_followed() {
    let elsewhere = Server::start([Reply::text("Hi")]);
    let server = Server::start([Reply::status(307, "").header("location", &elsewhere.url())]);
    let error = server.provider().turn(&question(), &[]).unwrap_err();
    assert!(error.message().contains("redirects are not followed"), "{error}");
    assert_eq!(elsewhere.listener.connections(), 0);
}

#[test]
fn the_listeners_error_is_returned_as_it_is() {
    let (server, own) = (Server::start([Reply::text("Hi")]), Error::port("mine"));
    let request = TurnRequest { messages: &question(), tools: &[], cancel: &Cancel::new() };
    assert_eq!(with_retries(&server, 2).stream(request, &mut |_| Err(own.clone())), Err(own));
}

#[test]
fn a_refusal_is_read_though_the_request_was_not() {
    let listener = Listener::start(|mut stream| {
        stream.read_exact(&mut [0; 16]).unwrap();
        stream.write_all(b"HTTP/1.1 413 Too Large\r\ncontent-length: 0\r\n\r\n").unwrap();
    });
    let options = ProviderOptions {
        base_url: Some(format!("http://{}", listener.address)),
        ..ProviderOptions::new("ollama/m")
    };
    let error = Provider::with_options(&options)
        .unwrap()
        .turn(&[Message::user("x".repeat(8 << 20))], &[])
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::ContextLength, "{error}");
}

#[test]
fn tls_needs_a_trusted_certificate_for_the_right_name() {
    let server = Server::answering(|_| Reply::text("Hi"));
    let front = TlsFront::start(server.listener.address);
    let provider = |url: String, root: &str| {
        let options = ProviderOptions {
            base_url: Some(url),
            root_certificate: Some(root.into()),
            ..server.options(CHAT)
        };
        Provider::with_options(&options).unwrap()
    };
    let trusting = provider(front.url(), &format!("\u{feff}{}", front.certificate.replace('\n', "\r\n")));
    for size in [1, 300_000] {
        assert_eq!(trusting.turn(&[Message::user("x".repeat(size))], &[]).unwrap().text(), "Hi");
    }
    assert_eq!(front.listener.connections(), 1);

    let stranger = TlsFront::start(server.listener.address).certificate;
    let by_address = format!("https://{}", front.listener.address);
    for provider in [provider(front.url(), &stranger), provider(by_address, &front.certificate)] {
        let error = provider.turn(&question(), &[]).unwrap_err();
        assert!(error.message().contains("TLS with") && error.message().contains("certificate:"), "{error}");
    }
    assert_eq!(server.requests().len(), 2);
}

#[test]
fn https_goes_through_a_tunnel_that_never_sees_the_key() {
    let server = Server::answering(|_| Reply::text("Hi"));
    let front = TlsFront::start(server.listener.address);
    let (target, (sender, tunnels)) = (front.listener.address, mpsc::channel());
    let proxy = Listener::start(move |mut client| {
        sender.send(Request::read(&mut BufReader::new(&client)).unwrap()).unwrap();
        client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        let _ = relay(polled(client), polled(TcpStream::connect(target).unwrap()));
    });
    let options = ProviderOptions {
        base_url: Some("https://models.test/v1".into()),
        api_key: Some("secret".into()),
        root_certificate: Some(front.certificate.clone()),
        ..server.options(CHAT)
    };
    let env = |name: &str| (name == "HTTPS_PROXY").then(|| format!("http://me:pw@{}", proxy.address));
    let provider = Provider::with_env(&options, &env).unwrap();
    (0..2).for_each(|_| assert_eq!(provider.turn(&question(), &[]).unwrap().text(), "Hi"));

    let [tunnel] = &tunnels.try_iter().collect::<Vec<_>>()[..] else {
        panic!("one tunnel serves both turns")
    };
    assert_eq!((&*tunnel.method, &*tunnel.target), ("CONNECT", "models.test:443"));
    assert_eq!(
        (tunnel.header("proxy-authorization"), tunnel.header("authorization")),
        (Some("Basic bWU6cHc="), None)
    );
    assert_eq!(server.requests()[0].header("authorization"), Some("Bearer secret"));
}

#[test]
fn plain_http_uses_its_own_proxy_but_not_for_loopback() {
    let (proxy, direct) = (Server::start([Reply::text("Proxied")]), Server::start([Reply::text("Direct")]));
    let env = |name: &str| (name == "http_proxy").then(|| proxy.url());
    for (url, text) in [("http://models.test".into(), "Proxied"), (direct.url(), "Direct")] {
        let provider =
            Provider::with_env(&ProviderOptions { base_url: Some(url), ..direct.options(CHAT) }, &env);
        assert_eq!(provider.unwrap().turn(&question(), &[]).unwrap().text(), text);
    }
    assert_eq!(proxy.requests()[0].target, "http://models.test/chat/completions");
}

#[test]
fn the_proxy_option_replaces_the_variables() {
    let (chosen, other) = (Server::answering(|_| Reply::text("Hi")), Server::start([]));
    let with = |url: &str, proxy: String| {
        let options =
            ProviderOptions { base_url: Some(url.into()), proxy: Some(proxy), ..chosen.options(CHAT) };
        Provider::with_env(&options, &|name| (name == "all_proxy").then(|| other.url()))
    };
    let provider = with("http://models.test", format!("me:p%40ss@{}", chosen.listener.address)).unwrap();
    assert_eq!(provider.turn(&question(), &[]).unwrap().text(), "Hi");
    assert_eq!(chosen.requests()[0].header("proxy-authorization"), Some("Basic bWU6cEBzcw=="));
    assert_eq!(other.listener.connections(), 0);

    for bad in ["socks5://me:hunter2@localhost:1", "http://me:hunter2@localhost:port", "http://", "a b"] {
        let message = with("https://models.test", bad.into()).unwrap_err().to_string();
        assert!(message.contains("the proxy option must be") && !message.contains("hunter2"), "{message}");
    }
}

#[test]
fn a_proxy_behind_tls_is_heard_when_it_refuses_a_tunnel() {
    let proxy = Server::start([Reply::status(407, "Who is it?")]);
    let front = TlsFront::start(proxy.listener.address);
    let options = ProviderOptions {
        base_url: Some("https://models.test".into()),
        proxy: Some(front.url()),
        root_certificate: Some(front.certificate.clone()),
        ..proxy.options(CHAT)
    };
    let error = Provider::with_env(&options, &|_| None).unwrap().turn(&question(), &[]).unwrap_err();
    assert!(error.message().contains("the HTTP proxy answered 407 Proxy Authentication"), "{error}");
}

#[test]
fn a_proxy_that_opens_no_tunnel_runs_into_the_connect_time_out() {
    let proxy = Server::start([Reply::silence()]);
    let base_url = Some("https://models.test".into());
    let options = ProviderOptions { base_url, connect_timeout: Some(0.1), ..proxy.options(CHAT) };
    let provider =
        Provider::with_env(&options, &|name| (name == "https_proxy").then(|| proxy.url())).unwrap();
    let error = provider.turn(&question(), &[]).unwrap_err();
    let expected =
        format!("no connection to models.test through the proxy {} within 100ms", proxy.listener.address);
    assert!(error.message().contains(&expected), "{error}");
}

#[test]
fn a_proxys_password_is_not_repeated_and_a_refused_tunnel_is_not_tried_again() {
    let proxy = Server::answering(|request| {
        Reply::status(407, format!("Bad {} for hunter2", request.header("proxy-authorization").unwrap()))
    });
    for (url, requests) in [("https://models.test", 1), ("http://models.test", 2)] {
        let address = Some(format!("bob:hunter2@{}", proxy.listener.address));
        let options = ProviderOptions {
            base_url: Some(url.into()),
            proxy: address,
            max_retries: Some(2),
            ..proxy.options(CHAT)
        };
        let error =
            Provider::with_env(&options, &|_| None).unwrap().turn(&question(), &[]).unwrap_err().to_string();
        assert!(error.contains("407") && !error.contains("hunter2") && !error.contains("Ym9i"), "{error}");
        assert_eq!(proxy.requests().len(), requests);
    }
}

#[test]
fn a_request_whose_reply_had_begun_is_not_sent_again_unasked() {
    let server = Server::start([Reply::text("One"), Reply::raw("HTTP/1.1 200 OK\r\n"), Reply::text("Two")]);
    let provider = with_retries(&server, 0);
    provider.turn(&question(), &[]).unwrap();
    assert_eq!(provider.turn(&question(), &[]).unwrap_err().kind(), ErrorKind::Network);
    assert_eq!(server.requests().len(), 2);
}
