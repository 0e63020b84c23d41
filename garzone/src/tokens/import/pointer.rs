//! JSON pointers, and the trees that they may point into.

use std::cell::RefCell;

use compact_str::CompactString;
use foldhash::HashMap;
use percent_encoding::percent_decode_str;

use super::json::Json;

/// An object with more members than this is indexed when a pointer first goes through it.
const MOST_SCANNED: usize = 16;

/// The keys that a reference such as `file#/a/b~1c` has after its `#`.
pub(super) fn keys(reference: &str) -> Vec<String> {
    let pointer = reference.split_once('#').unwrap_or_default().1;
    let key = |key| percent_decode_str(key).decode_utf8_lossy().replace("~1", "/").replace("~0", "~");
    pointer.split('/').skip(1).map(key).collect()
}

/// The trees that a `$ref` may point into. The first that has its target counts.
#[derive(Default)]
pub(super) struct Documents<'a> {
    roots: &'a [&'a Json<'a>],
    /// The place of each key, by the address of its object.
    places: RefCell<HashMap<usize, HashMap<CompactString, usize>>>,
}

impl<'a> Documents<'a> {
    pub(super) fn new(roots: &'a [&'a Json<'a>]) -> Self {
        Self { roots, ..Self::default() }
    }

    /// What `reference` points at, or why there is nothing.
    pub(super) fn follow(&self, reference: &str) -> Result<&'a Json<'a>, String> {
        self.at(&keys(reference)).ok_or_else(|| format!("refers to `{reference}`, which is not defined"))
    }

    pub(super) fn at(&self, keys: &[String]) -> Option<&'a Json<'a>> {
        self.roots.iter().find_map(|&root| keys.iter().try_fold(root, |json, key| self.member(json, key)))
    }

    fn member(&self, json: &'a Json<'a>, key: &str) -> Option<&'a Json<'a>> {
        let entries = json.entries();
        if entries.len() <= MOST_SCANNED {
            return json.get(key).or_else(|| json.items().get(key.parse::<usize>().ok()?));
        }
        let mut places = self.places.borrow_mut();
        let index = || json.keys().map(CompactString::from).zip(0..).collect();
        let at = *places.entry(entries.as_ptr().addr()).or_insert_with(index).get(key)?;
        Some(&entries[at].1)
    }
}
