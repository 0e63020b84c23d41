//! Ids: one CSS identifier for each token, and never the same for two.

use foldhash::HashMap;

use super::{Diagnostic, DiagnosticKind, Options, Variable};

/// A letter, digit or mark of any script, or what joins them.
fn is_kept(c: char) -> bool {
    c.is_alphanumeric()
        || matches!(c, '-' | '_' | '\u{300}'..='\u{36f}' | '\u{900}'..='\u{e7f}' | '\u{3099}' | '\u{309a}')
}

/// `name` with one hyphen for each run of other characters than those of an id.
pub(super) fn from_name(name: &str) -> String {
    // A plain dotted path, which most names are.
    let is_plain =
        |pair: &[u8]| matches!(pair, [b'a'..=b'z' | b'0'..=b'9', _] | [b'.', b'a'..=b'z' | b'0'..=b'9']);
    let is_word = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    if is_word(name.as_bytes().first())
        && is_word(name.as_bytes().last())
        && name.as_bytes().windows(2).all(is_plain)
    {
        return name.replace('.', "-");
    }
    let mut id = String::with_capacity(name.len());
    for part in name.trim_start_matches('-').split(|c| !is_kept(c)).filter(|part| !matches!(*part, "" | "-"))
    {
        if !id.is_empty() {
            id.push('-');
        }
        id.push_str(part);
    }
    if id.is_empty() {
        id.push_str("token");
    }
    id
}

/// What the `prefix` option puts before an id.
pub(super) fn prefix(option: Option<&str>) -> String {
    match option.map(|prefix| prefix.trim_matches('-')) {
        None | Some("") => String::new(),
        Some(prefix) => from_name(prefix) + "-",
    }
}

/// The id of `name` under a [`prefix`], which it gets only once.
pub(super) fn prefixed(name: &str, prefix: &str) -> String {
    let id = from_name(name);
    if id.starts_with(prefix) { id } else { format!("{prefix}{id}") }
}

/// Sets the id of each variable. Where two want the same, a stated id or an exact name keeps it.
pub(super) fn assign(variables: &mut [&mut Variable], options: &Options, diagnostics: &mut Vec<Diagnostic>) {
    let prefix = prefix(options.prefix.as_deref());
    let (mut exact, mut made) = (Vec::new(), Vec::new());
    for (at, variable) in variables.iter_mut().enumerate() {
        if let Some(id) = options.names.get(&variable.name) {
            variable.id = Some(id.trim_start_matches("--").to_owned());
        }
        let is_stated = variable.id.is_some() && variable.language.is_none();
        let id = match variable.id.take() {
            Some(id) if !id.is_empty() && id.chars().all(is_kept) => id,
            Some(property) => {
                let mut css = String::from("var(--");
                let _ = cssparser::serialize_name(&property, &mut css);
                variable.css.get_or_insert(css + ")");
                from_name(&property)
            }
            None if variable.alias_bytes > 0 => prefixed(&variable.name.replace(":--", ":"), &prefix),
            None => prefixed(&variable.name, &prefix),
        };
        let list = if is_stated || id == variable.name && variable.language.is_none() {
            &mut exact
        } else {
            &mut made
        };
        list.push((at, id));
    }

    // The holder of each id, and the last number that was put after it.
    let mut taken = HashMap::with_capacity_and_hasher(variables.len(), Default::default());
    let wanted = exact.into_iter().chain(made);
    let late: Vec<_> = wanted
        .filter_map(|(at, id)| {
            if taken.contains_key(&id) {
                return Some((at, id));
            }
            taken.insert(id, (at, 1));
            None
        })
        .collect();
    for (at, wanted) in late {
        let (holder, mut number) = taken[&wanted];
        // An id that was stated twice gives way to the token's own name.
        let language = variables[at].language;
        let mut id = match language {
            Some(language) => format!("{}-{wanted}", language.as_str()),
            None => prefixed(&variables[at].name, &prefix),
        };
        while taken.contains_key(&id) {
            number += 1;
            id = format!("{wanted}-{number}");
        }
        let message =
            format!("`{}` has the id `{wanted}` already, so this token is `{id}`", variables[holder].name);
        // Code refers to `$brand` by its name, so it does not clash with `--brand`.
        if language.is_none() {
            diagnostics.push(variables[at].diagnostic(DiagnosticKind::Collision, message));
        }
        taken.insert(wanted, (holder, number));
        taken.insert(id, (at, 1));
    }
    for (id, (at, _)) in taken {
        variables[at].id = Some(id);
    }
}
