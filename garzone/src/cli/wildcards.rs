//! `*` and `?` in paths, which Windows' shells leave to the program.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use glob::MatchOptions;

/// The ids of the arguments that take any number of paths. A request with a `?` in it is no pattern.
const LISTS_OF_PATHS: [&str; 2] = ["paths", "files"];

/// The command line, with each pattern among its paths replaced by what it matches.
pub fn expand(command: clap::Command, args: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let args = Vec::from_iter(args);
    let parsed = command.try_get_matches_from(&args);
    let Some((_, given)) = parsed.as_ref().ok().and_then(|parsed| parsed.subcommand()) else { return args };
    let paths: Vec<&OsStr> =
        LISTS_OF_PATHS.iter().filter_map(|id| given.try_get_raw(id).ok()?).flatten().collect();
    let expanded = |arg: &OsString| paths.contains(&&**arg).then(|| matches(arg))?;
    args.iter().flat_map(|arg| expanded(arg).unwrap_or_else(|| vec![arg.clone()])).collect()
}

/// `None` without any, so that the command reports the pattern as a missing file.
fn matches(pattern: &OsStr) -> Option<Vec<OsString>> {
    let pattern =
        pattern.to_str().filter(|pattern| pattern.contains(['*', '?']) && !Path::new(pattern).exists())?;
    let options =
        MatchOptions { case_sensitive: false, require_literal_leading_dot: true, ..MatchOptions::new() };
    // To Windows a bracket is a letter like any other.
    let found = glob::glob_with(&pattern.replace('[', "[[]"), options).ok()?;
    Some(Vec::from_iter(found.flatten().map(Into::into))).filter(|found| !found.is_empty())
}
