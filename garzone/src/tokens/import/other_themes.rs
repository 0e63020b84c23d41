//! Leaves out the themes that were not asked for, so that a token which only they define does not pass for one.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::theme::is_variant;
use crate::tokens::variable::Rank;
use crate::tokens::{Diagnostic, DiagnosticKind, Variable};

/// The theme that a definition needs, if that is neither the default nor the chosen one.
fn other_theme(variable: &Variable) -> Option<&Arc<str>> {
    variable.theme.as_ref().filter(|_| variable.rank <= Rank::Other)
}

/// The names that the catalog has so far, and the files that they come from.
#[derive(Default)]
struct Loaded<'a> {
    names: HashSet<&'a str>,
    files: HashSet<Option<&'a str>>,
}

impl<'a> Loaded<'a> {
    fn add(&mut self, variable: &'a Variable) {
        self.names.insert(&variable.name);
        self.files.insert(variable.file.as_deref());
    }

    /// Whether a theme would stand in place of what is loaded. If not, it is the only source of its tokens, as a
    /// lone `dark.css` is, or the `.app-theme` that holds a page's spacing.
    fn has_rival(&self, theme: &str, members: &[&Variable]) -> bool {
        let redefined = members.iter().filter(|member| self.names.contains(member.name.as_str())).count();
        if !is_variant(theme) {
            return redefined * 2 >= members.len();
        }
        let is_beside_default =
            |one: &&Variable| one.is_property() && self.files.contains(&one.file.as_deref());
        redefined > 0 || members.iter().any(is_beside_default)
    }
}

/// Drops the definitions of each rival theme, with a diagnostic for each token that is then gone.
pub(super) fn leave_out(variables: &mut Vec<Variable>, diagnostics: &mut Vec<Diagnostic>) {
    if !variables.iter().any(|variable| other_theme(variable).is_some()) {
        return;
    }
    let mut loaded = Loaded::default();
    let mut themes: HashMap<&Arc<str>, (usize, Vec<&Variable>)> = HashMap::default();
    for (at, variable) in variables.iter().enumerate().filter(|(_, variable)| !variable.private) {
        match other_theme(variable) {
            Some(theme) => themes.entry(theme).or_insert((at, Vec::new())).1.push(variable),
            None => loaded.add(variable),
        }
    }
    // Where the files name no default, the first theme with a plain name is it.
    let mut themes: Vec<_> = themes.into_iter().collect();
    themes.sort_by_key(|(theme, (first, _))| (is_variant(theme), *first));
    let mut rivals = HashSet::default();
    for (theme, (_, members)) in themes {
        if loaded.has_rival(theme, &members) {
            rivals.insert(theme.clone());
        } else {
            members.into_iter().for_each(|member| loaded.add(member));
        }
    }

    let is_dropped = |variable: &Variable| other_theme(variable).is_some_and(|theme| rivals.contains(theme));
    for variable in variables.iter().filter(|variable| is_dropped(variable) && !variable.private) {
        if loaded.names.insert(&variable.name) {
            let theme = variable.theme.as_deref().unwrap_or_default();
            let message = format!("is left out, since only the theme `{theme:.80}` defines it");
            diagnostics.push(variable.diagnostic(DiagnosticKind::OtherTheme, message));
        }
    }
    variables.retain(|variable| !is_dropped(variable));
}
