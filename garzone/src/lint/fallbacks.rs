//! Declarations that only work as long as they hold no `var()`.
//!
//! A browser drops a declaration that it does not understand, and an earlier one shows. It cannot tell that of
//! one with a `var()`, which so wins, and then resets the property.

use foldhash::{HashMap, HashSet};

use super::readers::reading::{Reading, RuleId};
use crate::tree::Text;

/// Where the values start whose property is declared twice in a rule, or is declared again for browsers that
/// have custom properties.
pub(super) fn repeated(reading: &Reading<'_>) -> HashSet<usize> {
    // `background: #fff` is a fallback for `background-color: var(--a)` too.
    let identity = |rule: RuleId, name: &str| {
        let heads = reading.path(rule).into_iter().filter(|head| !tests_for_variables(head));
        let name = name.strip_suffix("-color").unwrap_or(name);
        (
            reading.named(rule),
            heads.flat_map(str::split_whitespace).chain([name]).collect::<Vec<_>>().join(" "),
        )
    };
    let declarations = || reading.declarations.iter().filter(|(_, one)| one.spelling().has_fallbacks());
    let (mut starts, mut firsts, mut enhanced) = (HashSet::default(), HashMap::default(), HashMap::default());
    for (rule, one) in declarations() {
        let start = one.span.start;
        let first = *firsts.entry((*rule, Text::from_str_to_lowercase(&one.name))).or_insert(start);
        if first != start {
            starts.extend([first, start]);
        }
        if reading.text[one.span.clone()].contains("var(")
            || reading.path(*rule).iter().any(|head| tests_for_variables(head))
        {
            enhanced.insert(identity(*rule, &one.name), start);
        }
    }
    if !enhanced.is_empty() {
        let is_enhanced_later =
            |rule, name, start| enhanced.get(&identity(rule, name)).is_some_and(|&later| later > start);
        let earlier =
            declarations().filter(|(rule, one)| is_enhanced_later(*rule, &one.name, one.span.start));
        starts.extend(earlier.map(|(_, one)| one.span.start));
    }
    starts
}

fn tests_for_variables(head: &str) -> bool {
    head.get(..9).is_some_and(|name| name.eq_ignore_ascii_case("@supports")) && head.contains("--")
}

/// Whether these rules are for browsers without custom properties, or for a `::backdrop`, which inherited
/// none until 2024.
pub(super) fn lacks_variables(path: &[&str]) -> bool {
    path.iter().any(|head| {
        let lowercase = head.to_ascii_lowercase();
        tests_for_variables(head) && lowercase.split([' ', '(', '\n', '\t']).any(|word| word == "not")
            || ["::backdrop", ":-webkit-backdrop", ":-ms-", "(-ms-"]
                .iter()
                .any(|mark| lowercase.contains(mark))
    })
}
