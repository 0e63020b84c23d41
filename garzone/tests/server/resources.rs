//! One user cannot take more of a replica's memory or time than the limits suggest.

use std::io::{Read, Write};
use std::net::TcpStream;

use crate::history::saying;
use crate::site::*;

#[test]
fn a_reply_counts_as_open_until_it_is_read() {
    let site = Site::greeting().with("GARZONE_MAX_BODY_BYTES", 16 << 20).with("GARZONE_REQUESTS_AT_ONCE", 2);
    let site = site.with("GARZONE_REQUESTS_PER_MINUTE", 100_000);
    let (replica, token) = (site.start(), site.token("ann"));
    // More than a socket's buffers take.
    replica.account(&token).save("p", "c", &saying(&"x".repeat(12 << 20)), 0, None).unwrap();
    let route = "/api/v1/garzone/projects/p/conversations/c";
    let unread = [(); 3].map(|()| {
        let mut socket = TcpStream::connect(&replica.url["http://".len()..]).unwrap();
        write!(socket, "GET {route} HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {token}\r\n\r\n").unwrap();
        let mut start = String::new();
        (&socket).take("HTTP/1.1 200".len() as u64).read_to_string(&mut start).unwrap();
        (socket, start)
    });
    assert_eq!(unread.each_ref().map(|(_, start)| &start["HTTP/1.1 ".len()..]), ["200", "200", "429"]);
    drop(unread);
    eventually(|| replica.account(&token).keys().is_ok());
}
