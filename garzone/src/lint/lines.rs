//! The line and column of an offset, as editors count them.

use std::cell::{Cell, OnceCell};

pub struct Lines<'a> {
    text: &'a str,
    /// The offset of each line but the first. A file without findings needs none.
    starts: OnceCell<Vec<usize>>,
    /// The last offset whose column was asked for, and that column. A minified file is one long line.
    latest: Cell<(usize, usize)>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, starts: OnceCell::new(), latest: Cell::new((usize::MAX, 1)) }
    }

    fn starts(&self) -> &[usize] {
        self.starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends = memchr::memchr2_iter(b'\n', b'\r', bytes);
            ends.filter(|&at| !bytes[at..].starts_with(b"\r\n")).map(|at| at + 1).collect()
        })
    }

    /// From 1.
    pub fn line(&self, at: usize) -> usize {
        self.starts().partition_point(|&start| start <= at) + 1
    }

    /// From 1, in UTF-16 units.
    pub fn column(&self, at: usize) -> usize {
        let start = match self.line(at) {
            1 if self.text[..at].starts_with('\u{feff}') => '\u{feff}'.len_utf8(),
            1 => 0,
            line => self.starts()[line - 2],
        };
        let latest = Some(self.latest.get()).filter(|(from, _)| (start..=at).contains(from));
        let (from, before) = latest.unwrap_or((start, 1));
        let column = before + self.text[from..at].encode_utf16().count();
        self.latest.set((at, column));
        column
    }
}
