//! The texts of the files of code, those that they import, and the limits on reading them.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use oxc_allocator::Allocator;

use super::super::files::Files;
use super::super::state::Import;
use crate::error::{Error, Result};
use crate::paths::normalized;
use crate::tokens::{Diagnostic, DiagnosticKind};

/// The most brackets inside one another. The parsers recurse on them.
const MAX_BRACKETS: usize = 48;
/// The most expressions, calls and imports inside one another.
const MAX_DEPTH: usize = 100;
/// The most work on all files, in bytes of the values that are gone through.
const MAX_WORK: usize = 256 << 20;
/// What one expression or statement counts for.
const STEP: usize = 100;

type ReadText<'a> = dyn Fn(&Path) -> Option<&'a str> + 'a;

pub(super) struct Sources<'a> {
    pub arena: &'a Allocator,
    read: Box<ReadText<'a>>,
    depth: Cell<usize>,
    work: Cell<usize>,
    /// Each file, with what it holds that could not be read.
    unread: RefCell<BTreeSet<(PathBuf, String)>>,
}

/// One level of recursion, for as long as it lives.
pub(super) struct Level<'a>(&'a Cell<usize>);

impl Drop for Level<'_> {
    fn drop(&mut self) {
        self.0.set(self.0.get() - 1);
    }
}

impl<'a> Sources<'a> {
    pub fn new(arena: &'a Allocator, files: &'a Files<'_>) -> Self {
        let read = Box::new(move |path: &Path| Some(arena.alloc_str(&files.read(path).ok()?)));
        Self { arena, read, depth: Cell::new(0), work: Cell::new(0), unread: RefCell::default() }
    }

    /// The text to parse, unless it would take a parser too deep.
    pub fn admit(&self, text: &str) -> Result<&'a str> {
        let mut depth = 0_usize;
        for (at, byte) in text.bytes().enumerate() {
            match byte {
                b'(' | b'[' | b'{' => depth += 1,
                b')' | b']' | b'}' => depth = depth.saturating_sub(1),
                _ => {}
            }
            if depth > MAX_BRACKETS {
                return Err(error_at(
                    text,
                    at,
                    format_args!("brackets are nested more than {MAX_BRACKETS} deep"),
                ));
            }
        }
        Ok(self.arena.alloc_str(text.trim_start_matches('\u{feff}')))
    }

    /// The first of these files beside `from` that there is. The text is left out if the file `is_loaded`.
    pub fn find(
        &self,
        from: &Path,
        names: impl IntoIterator<Item = String>,
        is_loaded: impl Fn(&Path) -> bool,
    ) -> Option<(PathBuf, &'a str)> {
        let folder = from.parent().unwrap_or(Path::new(""));
        // A package's variables are not the project's tokens.
        names.into_iter().filter(|name| !name.contains("node_modules")).find_map(|name| {
            let path = normalized(&folder.join(name));
            let text = if is_loaded(&path) { "" } else { (self.read)(&path)? };
            Some((path, text))
        })
    }

    /// Goes one level deeper, unless a limit is reached.
    pub fn enter(&self) -> Option<Level<'_>> {
        (self.depth.get() < MAX_DEPTH && self.spend(STEP)).then(|| {
            self.depth.set(self.depth.get() + 1);
            Level(&self.depth)
        })
    }

    /// Counts work, and tells whether more may be done.
    pub fn spend(&self, bytes: usize) -> bool {
        self.work.set(self.work.get().saturating_add(bytes));
        self.work.get() <= MAX_WORK
    }

    pub fn note_unread(&self, file: &Path, what: String) {
        self.unread.borrow_mut().insert((file.to_owned(), what));
    }

    pub fn finish(&self, import: &mut Import) -> Result<()> {
        if !self.spend(0) {
            return Err(Error::invalid_input(
                "the loops, calls and values in the token files expand to too much",
            ));
        }
        import.builder.diagnostics.extend(self.unread.take().into_iter().map(|(file, message)| Diagnostic {
            file: Some(file.to_string_lossy().into_owned()),
            ..Diagnostic::new(DiagnosticKind::Skipped, message)
        }));
        import.check_size()
    }
}

pub(super) fn error_at(text: &str, offset: usize, why: impl Display) -> Error {
    let line = memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() + 1;
    Error::invalid_input(format!("line {line}: {why}"))
}
