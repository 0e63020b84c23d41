//! One request and its reply, in HTTP/1.1's framing (RFC 9112).

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};

use http::header::{CONNECTION, CONTENT_LENGTH, TRANSFER_ENCODING};
use http::{HeaderMap, HeaderName, Method, Response, StatusCode};
use httparse::Status;

use super::deadlines::{Abort, Deadlines};
use super::socket::Stream;

const MAX_HEAD: u64 = 64 * 1024;
const MAX_HEADERS: usize = 128;

pub type Connection = BufReader<Box<dyn Stream>>;

/// A request's bytes, which leave in one write.
pub fn encode(method: &Method, target: &str, headers: &HeaderMap, body: &[u8]) -> Vec<u8> {
    let mut bytes = format!("{method} {target} HTTP/1.1\r\n").into_bytes();
    for (name, value) in headers {
        bytes.extend([name.as_str().as_bytes(), b": ", value.as_bytes(), b"\r\n"].into_iter().flatten());
    }
    if !body.is_empty() {
        bytes.extend(format!("{CONTENT_LENGTH}: {}\r\n", body.len()).bytes());
    }
    [&bytes[..], b"\r\n", body].concat()
}

pub fn exchange(mut connection: Connection, request: &[u8]) -> io::Result<Response<Body>> {
    send(&mut connection, request)?;
    receive(connection)
}

/// Sends a request, and waits for the first byte of a reply.
pub fn send(connection: &mut Connection, request: &[u8]) -> io::Result<()> {
    connection.get_mut().write_all(request)?;
    connection.get_mut().flush()?;
    if connection.fill_buf()?.is_empty() { Err(closed()) } else { Ok(()) }
}

/// Reads the head of the final reply.
pub fn receive(mut connection: Connection) -> io::Result<Response<Body>> {
    let (head, lasts) = loop {
        match read_head(&mut connection)? {
            (head, _) if head.status().is_informational() => {}
            last => break last,
        }
    };
    let rest = if matches!(head.status(), StatusCode::NO_CONTENT | StatusCode::NOT_MODIFIED) {
        Rest::Bytes(0)
    } else if lists(head.headers(), TRANSFER_ENCODING, "chunked") {
        Rest::Chunk(0)
    } else if let Some(length) = head.headers().get(CONTENT_LENGTH) {
        let length = length.to_str().ok().and_then(|length| length.parse().ok());
        Rest::Bytes(length.ok_or_else(|| not_http("invalid content length"))?)
    } else {
        Rest::UntilClosed
    };
    let lasts = lasts && !asks_to_close(head.headers());
    Ok(head.map(|()| Body { connection, rest, lasts, line: Vec::new() }))
}

pub fn asks_to_close(headers: &HeaderMap) -> bool {
    lists(headers, CONNECTION, "close")
}

fn lists(headers: &HeaderMap, name: HeaderName, word: &str) -> bool {
    let values = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    values.flat_map(|value| value.split(',')).any(|item| item.trim().eq_ignore_ascii_case(word))
}

/// A head, and whether its version of HTTP keeps connections open.
fn read_head(connection: &mut Connection) -> io::Result<(Response<()>, bool)> {
    let mut bytes = Vec::new();
    loop {
        // Parsed line by line, so that another protocol's greeting is refused at once.
        let whole_line = read_line(connection, &mut bytes)?;
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut parsed = httparse::Response::new(&mut headers);
        if parsed.parse(&bytes).map_err(not_http)?.is_complete() {
            let head = Response::builder().status(parsed.code.unwrap_or_default());
            let head =
                parsed.headers.iter().fold(head, |head, header| head.header(header.name, header.value));
            return Ok((head.body(()).map_err(not_http)?, parsed.version == Some(1)));
        }
        if !whole_line {
            return Err(closed());
        }
    }
}

/// Adds a line to `bytes`. False if the connection closed before the line's end.
fn read_line(connection: &mut Connection, bytes: &mut Vec<u8>) -> io::Result<bool> {
    let length = connection.take(MAX_HEAD - bytes.len() as u64).read_until(b'\n', bytes)?;
    if bytes.len() as u64 == MAX_HEAD {
        return Err(not_http("a head over 64 KiB"));
    }
    Ok(length > 0 && bytes.ends_with(b"\n"))
}

fn not_http(cause: impl ToString) -> io::Error {
    Abort::NotHttp(cause.to_string()).into()
}

fn closed() -> io::Error {
    io::Error::new(ErrorKind::UnexpectedEof, "it closed before the reply was whole")
}

/// What is left of a body.
#[derive(Clone, Copy, PartialEq)]
enum Rest {
    Bytes(u64),
    /// So many bytes of this chunk, and then further chunks.
    Chunk(u64),
    /// Whatever follows the last chunk.
    Trailers,
    UntilClosed,
}

pub struct Body {
    connection: Connection,
    rest: Rest,
    lasts: bool,
    line: Vec<u8>,
}

impl Body {
    pub fn deadlines(&mut self) -> &mut Deadlines {
        self.connection.get_mut().deadlines()
    }

    /// The connection, if the body has been read and another request may follow it.
    pub fn into_idle(self) -> Option<Connection> {
        let idle = self.lasts && self.rest == Rest::Bytes(0) && self.connection.buffer().is_empty();
        idle.then_some(self.connection)
    }

    /// What a proxy's consent to `CONNECT` leaves.
    pub fn into_tunnel(self) -> Box<dyn Stream> {
        self.connection.into_inner()
    }

    /// Reads a line of the framing between chunks.
    fn next_chunk(&mut self) -> io::Result<Rest> {
        self.line.clear();
        let whole_line = read_line(&mut self.connection, &mut self.line)?;
        let blank = self.line.trim_ascii().is_empty();
        Ok(match self.rest {
            Rest::Trailers if !whole_line => Rest::UntilClosed,
            Rest::Trailers if blank => Rest::Bytes(0),
            _ if !whole_line => return Err(closed()),
            rest if blank || rest == Rest::Trailers => rest,
            _ => match httparse::parse_chunk_size(&self.line) {
                Ok(Status::Complete((_, 0))) => Rest::Trailers,
                Ok(Status::Complete((_, length))) => Rest::Chunk(length),
                _ => return Err(not_http("invalid chunk size")),
            },
        })
    }
}

impl Read for Body {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match &mut self.rest {
                Rest::Bytes(0) => return Ok(0),
                Rest::Chunk(0) | Rest::Trailers => self.rest = self.next_chunk()?,
                Rest::UntilClosed => return self.connection.read(buffer),
                Rest::Bytes(left) | Rest::Chunk(left) => {
                    let length = self.connection.by_ref().take(*left).read(buffer)?;
                    *left -= length as u64;
                    return if length == 0 && !buffer.is_empty() { Err(closed()) } else { Ok(length) };
                }
            }
        }
    }
}
