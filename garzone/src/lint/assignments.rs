//! Which variables of Sass and Less may have another value in a build than in the token files.

use foldhash::{HashMap, HashSet};

use super::mentions::split_name;
use crate::tree::Text;

/// A longer value is read only this far.
const LONGEST_VALUE: usize = 4_000;

#[derive(Default)]
pub(super) struct Assignments {
    /// The variables that are set outside the token files.
    outside: HashSet<Text>,
    /// The values that the token files give each variable, as they are written.
    values: HashMap<Text, HashSet<Text>>,
}

/// Each variable that a text names, with what follows it. Sass takes `_` and `-` for the same letter.
fn variables(source: &str) -> impl Iterator<Item = (Text, &str)> {
    memchr::memchr2_iter(b'$', b'@', source.as_bytes()).map(|at| {
        let (name, after) = split_name(&source[at + 1..]);
        (source[at..at + 1 + name.len()].replace('_', "-").into(), after)
    })
}

fn assignments(source: &str) -> impl Iterator<Item = (Text, &str)> {
    variables(source)
        .filter_map(|(name, after)| Some((name, after.trim_start_matches(' ').strip_prefix(':')?)))
}

impl Assignments {
    pub fn read(&mut self, source: &str) {
        self.outside.extend(assignments(source).map(|(name, _)| name));
    }

    pub fn read_token_sheet(&mut self, source: &str) {
        // The indented syntax ends a statement with its line.
        let end = if source.contains(';') { ';' } else { '\n' };
        for (name, rest) in assignments(source) {
            let value = rest[..rest.floor_char_boundary(LONGEST_VALUE)].split(end).next().unwrap_or_default();
            self.values.entry(name).or_default().insert(value.into());
        }
    }

    /// Those that are set from outside or by a mixin, and all that are computed from one of them.
    pub fn unsettled(self) -> HashSet<Text> {
        let Self { outside, values } = self;
        // A flag such as `$dark` may choose among a variable's values.
        let is_configured = values.keys().any(|name| outside.contains(name));
        let (mut next, mut users) = (Vec::from_iter(outside), HashMap::<Text, Vec<&Text>>::default());
        for (name, own) in &values {
            if is_configured && own.len() > 1 || own.iter().any(|value| value.contains("!global")) {
                next.push(name.clone());
            }
            for (used, _) in own.iter().flat_map(|value| variables(value)) {
                users.entry(used).or_default().push(name);
            }
        }
        let mut found = HashSet::default();
        while let Some(name) = next.pop() {
            next.extend(users.remove(&name).into_iter().flatten().cloned());
            found.insert(name);
        }
        found
    }
}
