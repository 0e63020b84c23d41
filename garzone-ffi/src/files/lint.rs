//! The guard over what is already written.

use garzone::lint::{self, Fixes, Settings};

use super::document::with_document;
use crate::agent::cancel::{cancel_of, garzone_cancel};
use crate::agent::document::garzone_document;
use crate::base::prelude::*;
use crate::guard::catalog::{catalog_of, garzone_catalog};

#[derive(Default, serde::Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
struct FixOptions {
    unsafe_fixes: bool,
}

/// The off-token values of a style sheet, as a JSON array of findings.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_lint_css(
    css: *const c_char,
    catalog: *const garzone_catalog,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || give_json(&lint::lint_css(text("css", css)?, &catalog_of(catalog)?)?)) }
}

/// The off-token values in the text of a file that need not exist, as a JSON array of findings. The extension of
/// `filename` tells the language. The C libraries read CSS and Qt style sheets, and refuse the others by name.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any. It works on a thread of its own, and joins it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_lint_source(
    source: *const c_char,
    filename: *const c_char,
    catalog: *const garzone_catalog,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            give_json(&lint::lint_source(
                text("source", source)?,
                text("filename", filename)?,
                &catalog_of(catalog)?,
            )?)
        })
    }
}

/// The sheet with raw values bound to tokens where that keeps the look. `fixed`, which may be NULL, gets how many.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_fix_css(
    css: *const c_char,
    catalog: *const garzone_catalog,
    fixed: *mut usize,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { garzone_fix_css_with(css, catalog, std::ptr::null(), fixed, out, error) }
}

/// Like garzone_fix_css. `options_json` may be NULL, or hold "unsafeFixes", which binds every exact match.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_fix_css_with(
    css: *const c_char,
    catalog: *const garzone_catalog,
    options_json: *const c_char,
    fixed: *mut usize,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        put(fixed, 0);
        produce(out, error, || {
            let FixOptions { unsafe_fixes } = json_or_default(options_json)?;
            let (css, count) =
                lint::fix_css_with(text("css", css)?, &catalog_of(catalog)?, Fixes::new(unsafe_fixes))?;
            put(fixed, count);
            Ok(give_text(css))
        })
    }
}

/// The off-token values of a document, as a JSON array of findings. It fails if the document has no tokens.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_lint_document(
    document: *const garzone_document,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || give_json(&with_document(document, |held| lint::lint_document(held))?)) }
}

/// Binds raw values to tokens where that keeps the look, as one undo step. `fixed`, if not NULL, gets how many.
///
/// Ownership: borrows. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_fix_document(
    document: *mut garzone_document,
    fixed: *mut usize,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { garzone_fix_document_with(document, std::ptr::null(), fixed, error) }
}

/// Like garzone_fix_document. `options_json` may be NULL, or hold "unsafeFixes", which binds every exact match.
///
/// Ownership: borrows. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_fix_document_with(
    document: *mut garzone_document,
    options_json: *const c_char,
    fixed: *mut usize,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        put(fixed, 0);
        attempt(error, || {
            let FixOptions { unsafe_fixes } = json_or_default(options_json)?;
            let fix = |held: &mut _| lint::fix_document_with(held, Fixes::new(unsafe_fixes));
            with_document(document, fix).map(|count| put(fixed, count))
        })
    }
}

/// Lints files and folders, and gives the report. `catalog` may be NULL if there are only documents. `options_json`
/// may be NULL, or hold "format" ("json", the default, "text", "github" or "sarif"), "fix", "unsafeFixes",
/// "diff", "baseline", "updateBaseline", "disable", "exclude", "layout", "fonts", and the "options" for a document's
/// own tokens. With "readConfig" each file is held to its nearest garzone.toml, and `catalog` may be NULL for code too.
/// `cancel` may be NULL.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any. It works on threads of its own, and joins them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_lint_paths(
    paths: *const *const c_char,
    count: usize,
    catalog: *const garzone_catalog,
    options_json: *const c_char,
    cancel: *const garzone_cancel,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let mut options: serde_json::Map<String, serde_json::Value> = json_or_default(options_json)?;
            let refuse = |cause| Error::invalid_input(format!("`options_json`: {cause}"));
            let format =
                serde_json::from_value::<Option<String>>(options.remove("format").into()).map_err(refuse)?;
            let format = format.as_deref().unwrap_or("json").parse()?;
            let settings = serde_json::from_value(options.into()).map_err(refuse)?;
            let settings =
                Settings { tokens: catalog_of(catalog).ok(), cancel: cancel_of(cancel), ..settings };
            Ok(give_text(lint::lint_paths(texts("paths", paths, count)?, &settings)?.render(format)))
        })
    }
}
