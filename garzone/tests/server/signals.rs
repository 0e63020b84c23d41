//! Stopping on a signal.

use std::net::TcpStream;
use std::time::Duration;

use garzone::{Cancel, ErrorKind, TurnRequest};

use crate::server::{Reply, Server};
use crate::site::*;

#[test]
fn a_signal_closes_the_port_and_lets_a_running_turn_end() {
    for signal in ["TERM", "INT"] {
        let slow = endless().then_repeat(Reply::text(", done").body(), Duration::from_secs(1));
        let site = Site::new(Server::start([slow]));
        let mut replica = site.start();
        let request = TurnRequest { messages: &hello(), tools: &[], cancel: &Cancel::new() };
        let turn = replica.provider(&site.token("ann"), "default").stream(request, &mut |text| {
            if text.starts_with("Well") {
                replica.signal(signal);
                eventually(|| replica.log().contains("stopping"));
                assert!(TcpStream::connect(&replica.url["http://".len()..]).is_err());
            }
            Ok(())
        });
        assert_eq!(turn.unwrap().text(), "Well, done");
        assert!(replica.process.wait().unwrap().success());
    }
}

#[test]
fn a_turn_that_outlasts_the_grace_period_is_cut_off() {
    let site = Site::new(Server::start([endless()])).with("GARZONE_GRACE_SECONDS", 0);
    let mut replica = site.start();
    let request = TurnRequest { messages: &hello(), tools: &[], cancel: &Cancel::new() };
    let turn = replica.provider(&site.token("ann"), "default").stream(request, &mut |_| {
        replica.signal("TERM");
        Ok(())
    });
    assert_eq!(turn.unwrap_err().kind(), ErrorKind::Network);
    assert!(replica.process.wait().unwrap().success());
}
