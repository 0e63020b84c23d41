//! TCP that waits in short slices, so that no thread stands between a reply and its caller.
//!
//! The socket does not block, and has no time-out of its own: after one, Windows leaves a connection unusable.

use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, Interrupted, NotFound, WouldBlock};
use std::io::{self, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};

use mio::{Events, Interest, Poll, Token};

use super::deadlines::{Deadlines, SLICE};

/// The time for an address that is not the host's last, so that a dead IPv6 route costs little.
const PER_ADDRESS: Duration = Duration::from_secs(3);

/// A socket, under any layers of TLS.
pub trait Stream: Read + Write + Send {
    fn deadlines(&mut self) -> &mut Deadlines;
}

pub struct Socket {
    stream: mio::net::TcpStream,
    poll: Poll,
    events: Events,
    interest: Interest,
    deadlines: Deadlines,
}

impl Socket {
    pub fn connect(host: &str, port: u16, mut deadlines: Deadlines) -> io::Result<Self> {
        let (host, deadline) = (host.to_owned(), deadlines.start_connecting());
        let stream = deadlines.wait_for(move || dial(&host, port, deadline))??;
        stream.set_nodelay(true)?;
        stream.set_nonblocking(true)?;
        let (mut stream, poll) = (mio::net::TcpStream::from_std(stream), Poll::new()?);
        poll.registry().register(&mut stream, Token(0), Interest::READABLE)?;
        Ok(Self { stream, poll, events: Events::with_capacity(1), interest: Interest::READABLE, deadlines })
    }

    /// Repeats a call that would block for as long as the deadlines allow.
    fn when_ready(
        &mut self,
        interest: Interest,
        mut call: impl FnMut(&mut mio::net::TcpStream) -> io::Result<usize>,
    ) -> io::Result<usize> {
        let since = Instant::now();
        loop {
            self.deadlines.check(since)?;
            match call(&mut self.stream) {
                Err(cause) if matches!(cause.kind(), WouldBlock | Interrupted) => {}
                result => return result,
            }
            // With both interests at once, Windows would end each wait for input by saying that there is room to write.
            if std::mem::replace(&mut self.interest, interest) != interest {
                self.poll.registry().reregister(&mut self.stream, Token(0), interest)?;
            }
            match self.poll.poll(&mut self.events, Some(SLICE)) {
                Err(cause) if cause.kind() != Interrupted => return Err(cause),
                _ => {}
            }
        }
    }
}

fn dial(host: &str, port: u16, deadline: Instant) -> io::Result<TcpStream> {
    let mut addresses = (host, port).to_socket_addrs()?.peekable();
    let mut result = Err(io::Error::new(NotFound, "the host has no address"));
    while let (Err(_), Some(address)) = (&result, addresses.next()) {
        // `Deadlines` reports the time-out; this one only ends the thread.
        let left = deadline.saturating_duration_since(Instant::now()) + 2 * SLICE;
        let limit = if addresses.peek().is_some() { left.min(PER_ADDRESS) } else { left };
        result = TcpStream::connect_timeout(&address, limit);
    }
    result
}

impl Stream for Socket {
    fn deadlines(&mut self) -> &mut Deadlines {
        &mut self.deadlines
    }
}

impl Read for Socket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.when_ready(Interest::READABLE, |stream| stream.read(buffer))
    }
}

impl Write for Socket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.when_ready(Interest::WRITABLE, |stream| stream.write(bytes)) {
            // A server may refuse a request before it has read it all. Its reply says why.
            Err(cause) if matches!(cause.kind(), BrokenPipe | ConnectionReset | ConnectionAborted) => {
                Ok(bytes.len())
            }
            result => result,
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
