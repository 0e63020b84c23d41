//! Declarations that only work as long as they hold no `var()`.
//!
//! A browser drops a declaration that it does not understand, and an earlier one shows. It cannot tell that of
//! one with a `var()`, which so wins, and then resets the property.

use foldhash::{HashMap, HashSet};

use crate::css::sheet::{Declaration, Item, walk};
use crate::tree::Text;

/// Where the values start whose property is declared twice in a rule, or is declared again for browsers that
/// have custom properties.
pub(super) fn repeated(css: &str) -> HashSet<usize> {
    // `background: #fff` is a fallback for `background-color: var(--a)` too.
    let identity = |declaration: &Declaration<'_, '_>| {
        let heads = declaration.path.iter().filter(|head| !tests_for_variables(head));
        let name = declaration.name.strip_suffix("-color").unwrap_or(declaration.name);
        heads.flat_map(|head| head.split_whitespace()).chain([name]).collect::<Vec<_>>().join(" ")
    };
    let (mut starts, mut firsts, mut enhanced) = (HashSet::default(), HashMap::default(), HashMap::default());
    // The sheet was walked before, so this cannot fail.
    let _ = walk(css, |item| {
        let Item::Declaration(declaration) = item else { return };
        let Declaration { path, name, value, ref span, .. } = declaration;
        // Heads are slices of the sheet, so their address tells one rule from another.
        let key = (path.last().map(|head| head.as_ptr()), Text::from_str_to_lowercase(name));
        let first = *firsts.entry(key).or_insert(span.start);
        if first != span.start {
            starts.extend([first, span.start]);
        }
        if value.contains("var(") || path.iter().any(|head| tests_for_variables(head)) {
            enhanced.insert(identity(&declaration), span.start);
        }
    });
    if !enhanced.is_empty() {
        let _ = walk(css, |item| {
            if let Item::Declaration(declaration) = item
                && enhanced.get(&identity(&declaration)).is_some_and(|&later| later > declaration.span.start)
            {
                starts.insert(declaration.span.start);
            }
        });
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
