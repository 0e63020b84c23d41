//! A file's fixes as a patch.

use std::fmt::Write;
use std::path::Path;
use std::time::{Duration, Instant};

use similar::algorithms::{Capture, Compact, Replace, myers};
use similar::udiff::UnifiedHunkHeader;

use super::files::display;

/// After this long, the search for the shortest diff settles for a longer one.
const PATIENCE: Duration = Duration::from_secs(2);
const CONTEXT_LINES: usize = 3;

/// `similar::TextDiff` would do this in one call, but it links in six algorithms, which take 400 KB.
pub(super) fn unified_diff(path: &Path, before: &str, after: &str) -> String {
    let [old, new] = [before, after].map(|text| Vec::from_iter(text.split_inclusive('\n')));
    let (old, new, deadline) = (&old[..], &new[..], Instant::now() + PATIENCE);
    let mut found = Compact::new(Replace::new(Capture::new()), old, new);
    let Ok(()) = myers::diff_deadline(&mut found, old, 0..old.len(), new, 0..new.len(), Some(deadline));
    let hunks = similar::group_diff_ops(found.into_inner().into_inner().into_ops(), CONTEXT_LINES);

    let name = display(path);
    let name = name.trim_start_matches('/');
    let mut patch = if hunks.is_empty() { String::new() } else { format!("--- a/{name}\n+++ b/{name}\n") };
    for hunk in hunks {
        let _ = writeln!(patch, "{}", UnifiedHunkHeader::new(&hunk));
        for change in hunk.iter().flat_map(|op| op.iter_changes(old, new)) {
            let line = change.value();
            let end = if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" };
            let _ = write!(patch, "{}{line}{end}", change.tag());
        }
    }
    patch
}
