//! TCP for ureq that waits in short slices, so that no thread stands between a reply and its caller.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use http::Uri;
use ureq::config::Config;
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, Either, LazyBuffers, NextTimeout, Transport,
};

use super::deadlines::{Deadlines, SLICE};
use crate::provider::endpoint::bare_host;

/// Output is held back up to this size, so that a request's head and body leave in one write.
const BATCH: usize = 64 * 1024;
/// The time for an address that is not the host's last, so that a dead IPv6 route costs little.
const PER_ADDRESS: Duration = Duration::from_secs(3);

/// ureq resolves before every request, even on a kept connection. [`TcpConnector`] does it only to connect.
#[derive(Debug)]
pub struct DeferredResolver;

impl Resolver for DeferredResolver {
    fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        Ok(self.empty())
    }
}

#[derive(Debug)]
pub struct TcpConnector(pub Deadlines);

impl<In: Transport> Connector<In> for TcpConnector {
    type Out = Either<In, Socket>;

    fn connect(
        &self,
        details: &ConnectionDetails<'_>,
        tunnel: Option<In>,
    ) -> Result<Option<Self::Out>, ureq::Error> {
        if let Some(tunnel) = tunnel {
            return Ok(Some(Either::A(tunnel)));
        }
        let host = bare_host(details.uri).to_owned();
        let port = details.uri.port_u16().unwrap_or(if details.needs_tls() { 443 } else { 80 });
        let deadline = Instant::now() + self.0.connecting();
        let stream = self.0.wait_for(move || dial(&host, port, deadline))??;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(SLICE))?;
        stream.set_write_timeout(Some(SLICE))?;
        let buffers =
            LazyBuffers::new(details.config.input_buffer_size(), details.config.output_buffer_size());
        Ok(Some(Either::B(Socket { stream, buffers, unsent: Vec::new(), deadlines: self.0.clone() })))
    }
}

fn dial(host: &str, port: u16, deadline: Instant) -> io::Result<TcpStream> {
    let mut addresses = (host, port).to_socket_addrs()?.peekable();
    let mut result = Err(io::Error::new(ErrorKind::NotFound, "the host has no address"));
    while let (Err(_), Some(address)) = (&result, addresses.next()) {
        // `Deadlines` reports the time-out; this one only ends the thread.
        let left = deadline.saturating_duration_since(Instant::now()) + 2 * SLICE;
        result = TcpStream::connect_timeout(
            &address,
            if addresses.peek().is_some() { left.min(PER_ADDRESS) } else { left },
        );
    }
    result
}

#[derive(Debug)]
pub struct Socket {
    stream: TcpStream,
    buffers: LazyBuffers,
    unsent: Vec<u8>,
    deadlines: Deadlines,
}

impl Socket {
    fn flush(&mut self) -> io::Result<()> {
        let mut rest = &self.unsent[..];
        while !rest.is_empty() {
            match patiently(&self.deadlines, || self.stream.write(rest)) {
                Ok(0) => return Err(ErrorKind::WriteZero.into()),
                Ok(length) => rest = &rest[length..],
                // A server may refuse a request before it has read it all. Its reply says why.
                Err(cause) if matches!(cause.kind(), ErrorKind::BrokenPipe | ErrorKind::ConnectionReset) => {
                    break;
                }
                Err(cause) => return Err(cause),
            }
        }
        self.unsent.clear();
        Ok(())
    }
}

/// Repeats a call that timed out for as long as the deadlines allow.
fn patiently(deadlines: &Deadlines, mut call: impl FnMut() -> io::Result<usize>) -> io::Result<usize> {
    let since = Instant::now();
    loop {
        deadlines.check(since)?;
        match call() {
            Err(cause)
                if matches!(
                    cause.kind(),
                    ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted
                ) => {}
            result => return result,
        }
    }
}

impl Transport for Socket {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, _: NextTimeout) -> Result<(), ureq::Error> {
        self.unsent.extend_from_slice(&self.buffers.output()[..amount]);
        if self.unsent.len() >= BATCH {
            self.flush()?;
        }
        Ok(())
    }

    fn await_input(&mut self, _: NextTimeout) -> Result<bool, ureq::Error> {
        self.flush()?;
        let space = self.buffers.input_append_buf();
        let length = patiently(&self.deadlines, || self.stream.read(space))?;
        self.buffers.input_appended(length);
        Ok(length > 0)
    }

    /// A probe would cost three system calls and still lose the race, so a stale connection is found by use.
    fn is_open(&mut self) -> bool {
        true
    }
}
