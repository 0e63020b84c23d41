//! Other people's files, which the repository does not hold, from the folder in `GARZONE_CORPUS`.
//!
//! A test that reads them is marked `#[cfg_attr(not(corpus), ignore = "needs GARZONE_CORPUS")]`.

#![allow(dead_code, unused_imports, unused_macros, reason = "each suite uses a part")]

use std::env;
use std::path::PathBuf;

/// The files in a folder of the corpus that have this extension, in order. There is at least one.
pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let folder = PathBuf::from(env::var_os("GARZONE_CORPUS").expect("GARZONE_CORPUS is set")).join(folder);
    let entries = folder.read_dir().unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut files: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    assert!(!files.is_empty(), "{} has no .{extension} file", folder.display());
    files.sort();
    files
}

/// The name and the text of each design.
pub type Designs = Vec<(String, String)>;

pub fn designs() -> Designs {
    let read = |file: &PathBuf| (file.display().to_string(), std::fs::read_to_string(file).unwrap());
    files("documents", "pen").iter().map(read).collect()
}

/// Makes two tests of each `fn(Designs)`: `NAME::own` on the designs given, and `NAME::corpus`.
macro_rules! design_tests {
    ($own:expr => $($test:ident),+ $(,)?) => {$(
        mod $test {
            use super::*;

            #[test]
            fn own() {
                $test($own);
            }

            #[test]
            #[cfg_attr(not(corpus), ignore = "needs GARZONE_CORPUS")]
            fn corpus() {
                $test(crate::corpus::designs());
            }
        }
    )+};
}
pub(crate) use design_tests;
