//! Each way in which HTTP/1.1 frames a reply, and the ways in which a server gets that wrong.

use std::io::{BufReader, Write};
use std::thread;
use std::time::Duration;

use garzone::{ErrorKind, Provider, ProviderOptions};

use crate::codec::{CHAT, question};
use crate::server::{Listener, Reply, Request, Server};

const TEXT: &str = "Añ answer of several words";
const CHUNKED: &str = "HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n";

/// A reply, and whether the server must close the connection to end it.
fn framed(random: &mut fastrand::Rng) -> (Vec<u8>, bool) {
    let body = Reply::text(TEXT).body().to_vec();
    let interim = ["", "HTTP/1.1 100 Continue\r\n\r\n", "HTTP/1.1 103 Early Hints\r\nlink: </a>\r\n\r\n"];
    let mut reply = [interim[random.usize(..3)], "HTTP/1.1 200 OK\r\n"].concat().into_bytes();
    let style = random.usize(..4);
    match style {
        0 => reply.extend([b"\r\n", &body[..]].concat()),
        1 => reply.extend([format!("Content-Length: {}\r\n\r\n", body.len()).into_bytes(), body].concat()),
        _ => {
            reply.extend(b"Transfer-Encoding: Chunked\r\n\r\n");
            for chunk in body.chunks(random.usize(1..200)) {
                let size = format!("{:03X}{}\r\n", chunk.len(), ["", " ", ";a=b"][random.usize(..3)]);
                reply.extend([size.as_bytes(), chunk, b"\r\n"].concat());
            }
            reply.extend(["0\r\n\r\n", "0\r\nx-sum: 1\r\n\r\n"][style - 2].bytes());
        }
    }
    (reply, style == 0)
}

#[test]
fn any_framing_in_any_pieces_gives_the_same_turn() {
    for seed in 0..24 {
        let (reply, closes) = framed(&mut fastrand::Rng::with_seed(seed));
        let listener = Listener::start(move |stream| {
            let (mut reader, mut random) = (BufReader::new(&stream), fastrand::Rng::with_seed(seed));
            while Request::read(&mut reader).is_some() {
                let mut cuts = [0, random.usize(..60), random.usize(..reply.len()), reply.len()];
                cuts.sort();
                for cut in cuts.windows(2) {
                    thread::sleep(Duration::from_millis(1));
                    let _ = (&stream).write_all(&reply[cut[0]..cut[1]]);
                }
                if closes {
                    break;
                }
            }
        });
        let options = ProviderOptions {
            base_url: Some(format!("http://{}", listener.address)),
            max_retries: Some(0),
            ..ProviderOptions::new(CHAT)
        };
        let provider =
            Provider::with_options(&ProviderOptions { api_key: Some("k".into()), ..options }).unwrap();
        (0..2).for_each(|_| assert_eq!(provider.turn(&question(), &[]).unwrap().text(), TEXT, "seed {seed}"));
        assert_eq!(listener.connections(), 1 + usize::from(closes), "seed {seed}");
    }
}

#[test]
fn a_reply_that_is_not_http_or_not_whole_is_told_apart() {
    let cases = [
        ("SSH-2.0-OpenSSH\r\n".to_owned(), ErrorKind::Protocol),
        ("HTTP/1.1 200 OK\r\ncontent-length: many\r\n\r\n".to_owned(), ErrorKind::Protocol),
        (format!("HTTP/1.1 200 OK\r\nx: {}", "a".repeat(64 * 1024 - 20)), ErrorKind::Protocol),
        (format!("{CHUNKED}zz\r\n"), ErrorKind::Protocol),
        (format!("{CHUNKED}fffffffffffffffff\r\n"), ErrorKind::Protocol),
        ("HTTP/1.1 200 OK\r\ncontent-".to_owned(), ErrorKind::Network),
        ("HTTP/1.1 200 OK\r\ncontent-length: 9\r\n\r\n:".to_owned(), ErrorKind::Network),
        (format!("{CHUNKED}9\r\n:"), ErrorKind::Network),
        (format!("{CHUNKED}1\r\n:\r\n"), ErrorKind::Network),
    ];
    for (reply, kind) in cases {
        let error = Server::start([Reply::raw(reply.clone())]).provider().turn(&question(), &[]).unwrap_err();
        assert_eq!(error.kind(), kind, "{reply:.80}: {error}");
    }
}
