//! The client against a real socket.

use garzone::Usage;

use crate::codec::question;
use crate::server::{Reply, Server};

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
