//! The catalog, the roles of its tokens, and the importers.

mod catalog;
#[cfg(feature = "lint-code")]
mod code;
mod design_tools;
mod dtcg;
mod exports;
mod files;
#[path = "../support/folder.rs"]
mod folder;
mod limits;
mod roles;
#[cfg(feature = "document")]
mod sets;
mod sheets;
mod themes;

use garzone::tokens::{Catalog, DiagnosticKind, Options};

fn themed(theme: &str) -> Options {
    Options { theme: Some(theme.to_owned()), ..Options::default() }
}

/// One JSON or CSS text as a catalog.
fn load(text: &str) -> Catalog {
    load_with(text, Options::default())
}

fn load_with(text: &str, options: Options) -> Catalog {
    Catalog::from_sources([("tokens", text)], options).unwrap()
}

/// Each token as `id=value`.
fn values(catalog: &Catalog) -> Vec<String> {
    catalog.tokens().iter().map(|token| format!("{}={}", token.id, token.value)).collect()
}

/// A token's roles, as in `surface+border`.
fn roles(catalog: &Catalog, id: &str) -> String {
    let token = catalog.get(id).unwrap_or_else(|| panic!("no `{id}` among {:?}", values(catalog)));
    token.roles.iter().map(|role| role.as_str()).collect::<Vec<_>>().join("+")
}

fn notes(catalog: &Catalog, kind: DiagnosticKind) -> Vec<String> {
    catalog.diagnostics().iter().filter(|note| note.kind == kind).map(ToString::to_string).collect()
}
