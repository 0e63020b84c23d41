//! Server-sent events, or lines of JSON, from bytes that are split anywhere.

use std::mem;

use super::failure::Failure;
use super::format::WireFormat;

/// The longest line, and the longest event.
pub(super) const MAX_EVENT: usize = 16 << 20;

/// A line or an event went past [`MAX_EVENT`].
pub(super) struct TooLong;

/// Yields each event's data. Names are dropped, since every format repeats them in the data.
#[derive(Default)]
pub(super) struct EventReader {
    /// The start of a line whose end has not come.
    line: Vec<u8>,
    /// The data lines of the open event, each followed by a line feed.
    data: Vec<u8>,
    /// Lines that are no part of an event. Gemini ends a failed stream with bare JSON.
    stray: Vec<u8>,
    after_cr: bool,
    /// Whether each line is an event's data, with no framing.
    is_bare: bool,
}

impl EventReader {
    pub fn new(format: WireFormat) -> Self {
        Self { is_bare: format == WireFormat::Ollama, ..Self::default() }
    }

    /// The next whole event, which it takes off `input`; `None` once the input is used up.
    pub fn next<'a: 'b, 'b>(
        &mut self,
        input: &mut &'a [u8],
        scratch: &'b mut Vec<u8>,
    ) -> Result<Option<&'b [u8]>, TooLong> {
        while !input.is_empty() {
            if mem::take(&mut self.after_cr) && input[0] == b'\n' {
                *input = &input[1..];
                continue;
            }
            let Some(end) = memchr::memchr2(b'\n', b'\r', input) else {
                append(&mut self.line, mem::take(input))?;
                break;
            };
            let (line, rest) = input.split_at(end);
            // Nearly every event is one line that arrived whole, and needs no copy.
            if !self.is_bare
                && self.line.is_empty()
                && self.data.is_empty()
                && end <= MAX_EVENT
                && let (Some(data), Some(rest)) = (line.strip_prefix(b"data:"), rest.strip_prefix(b"\n\n"))
            {
                *input = rest;
                return Ok(Some(data));
            }
            self.after_cr = rest[0] == b'\r';
            *input = &rest[1..];
            if self.end_line(line)? && !self.data.is_empty() {
                scratch.clear();
                mem::swap(scratch, &mut self.data);
                return Ok(Some(scratch));
            }
        }
        Ok(None)
    }

    /// At the end of the stream: the data of an event that was left open, and the stray lines.
    pub fn finish(&mut self) -> Result<(Vec<u8>, Vec<u8>), TooLong> {
        self.end_line(&[])?;
        Ok((mem::take(&mut self.data), mem::take(&mut self.stray)))
    }

    /// Takes in the line that `tail` completes, and says whether it ends an event.
    fn end_line(&mut self, tail: &[u8]) -> Result<bool, TooLong> {
        let line = if self.line.is_empty() && tail.len() <= MAX_EVENT {
            tail
        } else {
            append(&mut self.line, tail)?;
            &self.line
        };
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        let blank = line.is_empty();
        if self.is_bare {
            append(&mut self.data, line)?;
        } else if let Some(data) = line.strip_prefix(b"data:") {
            append(&mut self.data, data)?;
            self.data.push(b'\n');
        } else if !blank
            && ![&b":"[..], b"event:", b"id:", b"retry:"].iter().any(|name| line.starts_with(name))
        {
            let room = Failure::MAX_BODY - self.stray.len();
            self.stray.extend(line.iter().chain(b"\n").take(room));
        }
        self.line.clear();
        Ok(blank || self.is_bare)
    }
}

fn append(buffer: &mut Vec<u8>, bytes: &[u8]) -> Result<(), TooLong> {
    if buffer.len() + bytes.len() > MAX_EVENT {
        return Err(TooLong);
    }
    buffer.extend_from_slice(bytes);
    Ok(())
}
