//! Design tokens.

use garzone::Catalog;
use garzone::tokens::Options;

use crate::base::prelude::*;

/// A set of design tokens with its options. It never changes.
pub struct garzone_catalog(pub Catalog);

pub fn give_catalog(catalog: Catalog) -> *mut garzone_catalog {
    boxed(garzone_catalog(catalog))
}

/// A clone, to hold for the length of a call.
pub unsafe fn catalog_of(catalog: *const garzone_catalog) -> Result<Catalog> {
    Ok(unsafe { borrow("catalog", catalog) }?.0.clone())
}

/// The keys of garzone.toml as JSON, or for NULL the defaults.
pub unsafe fn token_options(options_json: *const c_char) -> Result<Options> {
    let options: Options = unsafe { json_or_default(options_json) }?;
    options.validate().map(|()| options)
}

/// The built-in catalog, for a host that has no tokens yet.
///
/// Ownership: free `*out` with garzone_catalog_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_catalog_seed(
    out: *mut *mut garzone_catalog,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || Ok(give_catalog(Catalog::seed()))) }
}

/// Reads tokens from JSON: a token file's text, a list of variables, or what garzone_catalog_to_json wrote.
///
/// Ownership: free `*out` with garzone_catalog_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_catalog_from_json(
    json: *const c_char,
    out: *mut *mut garzone_catalog,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || Catalog::from_json(text("json", json)?).map(give_catalog)) }
}

/// Like garzone_catalog_load, from memory: `contents[i]` is the text of the file `names[i]`, such as "app.css".
///
/// Ownership: free `*out` with garzone_catalog_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_catalog_from_sources(
    names: *const *const c_char,
    contents: *const *const c_char,
    count: usize,
    options_json: *const c_char,
    out: *mut *mut garzone_catalog,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            let sources = texts("names", names, count)?.into_iter().zip(texts("contents", contents, count)?);
            Catalog::from_sources(sources, token_options(options_json)?).map(give_catalog)
        })
    }
}

/// Reads token files and folders of any supported format.
/// `options_json` holds the keys of garzone.toml, and may be NULL.
///
/// Ownership: free `*out` with garzone_catalog_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_catalog_load(
    paths: *const *const c_char,
    count: usize,
    options_json: *const c_char,
    out: *mut *mut garzone_catalog,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            Catalog::load_with(texts("paths", paths, count)?, token_options(options_json)?).map(give_catalog)
        })
    }
}

/// The same tokens under other options, such as {"strict": true}. NULL gives the defaults.
///
/// Ownership: free `*out` with garzone_catalog_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_catalog_with_options(
    catalog: *const garzone_catalog,
    options_json: *const c_char,
    out: *mut *mut garzone_catalog,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe {
        produce(out, error, || {
            Ok(give_catalog(catalog_of(catalog)?.with_options(token_options(options_json)?)))
        })
    }
}

/// {"tokens", "options", "diagnostics"}.
///
/// Ownership: free `*out` with garzone_string_free. Threads: any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_catalog_to_json(
    catalog: *const garzone_catalog,
    out: *mut *mut c_char,
    error: *mut *mut garzone_error,
) -> garzone_status {
    unsafe { produce(out, error, || give_json(&catalog_of(catalog)?)) }
}

/// Ownership: frees `catalog`. What it was given to keeps the tokens. Threads: any, once no other uses it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn garzone_catalog_free(catalog: *mut garzone_catalog) {
    unsafe { release(catalog) }
}
