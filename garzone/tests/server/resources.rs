//! One user cannot take more of a replica's memory or time than the limits suggest.

use std::io::{Read, Write};
use std::net::TcpStream;

use garzone::Message;
use serde_json::json;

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

/// Or each would wait for the database with many times its body in memory.
#[test]
fn a_turn_of_very_many_messages_or_calls_is_refused_at_once() {
    let site = Site::greeting();
    let (replica, token) = (site.start(), site.token("ann"));
    let calling = json!({"role": "assistant", "toolCalls": vec![json!({"name": ""}); 20_001]});
    for messages in [vec![json!({"role": "user"}); 20_001], vec![calling]] {
        let answer = replica.send("POST", "stream", &token, json!({"messages": messages}).to_string());
        assert!(answer.status == 400 && answer.body.contains("may have 20000 messages"), "{answer:?}");
    }
}

/// Copying the text anew for each message would move 300 GB, and outlast the client.
#[test]
fn many_system_messages_are_joined_in_one_pass() {
    let site = Site::greeting().with("GARZONE_MAX_BODY_BYTES", 20 << 20);
    let messages = [vec![Message::system("x".repeat(16 << 20))], vec![Message::system("x"); 19_000], hello()];
    let body = json!({"messages": messages.concat()}).to_string();
    assert_eq!(site.start().send("POST", "stream", &site.token("ann"), body).refusal(), "413 too_large");
}

#[test]
#[cfg(target_os = "linux")]
fn opaque_replay_data_takes_no_more_room_than_its_text() {
    let site = Site::greeting();
    let (replica, token) = (site.start(), site.token("ann"));
    let objects = format!("[{}{{}}]", r#"{"":0},"#.repeat(500_000));
    for slot in [json!({"reasoning": {"details": "OBJECTS"}}), json!({"call": {"extra": "OBJECTS"}})] {
        let replay =
            json!({"model": "compatible/small", "data": {"version": 1, "format": "chat", "slots": [slot]}});
        let messages = json!([
            {"role": "assistant", "toolCalls": [{"id": "c", "name": "n", "arguments": "{}"}], "replay": replay},
            {"role": "tool", "toolCallId": "c", "content": "ok"},
        ]);
        let body = json!({"messages": messages}).to_string().replace(r#""OBJECTS""#, &objects);
        let answer = replica.send("POST", "stream", &token, body);
        // Only a request that carries the data is too large for a day.
        assert!(answer.body.contains("this request may take"), "{answer:?}");
    }
    let status = std::fs::read_to_string(format!("/proc/{}/status", replica.process.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB")).unwrap();
    assert!(peak.trim().parse::<u32>().unwrap() < 150_000, "{peak} kB");
}
