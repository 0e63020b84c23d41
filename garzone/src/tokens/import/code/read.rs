//! Hands each file of code to its reader.

use std::path::Path;

use oxc_allocator::Allocator;

use super::super::files::Files;
use super::super::state::Import;
use super::sass_files::Sheets;
use super::sass_rules::Writer;
use super::script_values::Scripts;
use super::sources::Sources;
use super::{script_themes, tailwind_config};
use crate::error::{Error, ErrorKind, Result};
use crate::script_nesting::STACK_BYTES;
use crate::tokens::inputs::TokenFile;
use crate::tokens::variable::Provenance;
use crate::tokens::{DiagnosticKind, Language};

/// Reads the files together, since one may use the variables of another.
pub(in crate::tokens::import) fn read(
    import: &mut Import,
    named: &[(&TokenFile<'_>, Provenance)],
    files: &Files<'_>,
) -> Result<()> {
    on_deep_stack(|| read_together(import, named, files))
}

/// The parsers recurse, and the caller's own stack may be small.
fn on_deep_stack(work: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
        let thread = thread
            .map_err(|cause| Error::new(ErrorKind::Io, format!("no thread could be started: {cause}")))?;
        thread
            .join()
            .unwrap_or_else(|_| Err(Error::invalid_input("the parser failed on one of the token files")))
    })
}

fn read_together(
    import: &mut Import,
    named: &[(&TokenFile<'_>, Provenance)],
    files: &Files<'_>,
) -> Result<()> {
    let arena = Allocator::default();
    let sources = Sources::new(&arena, files);
    let (mut sheets, mut scripts) = (Sheets::new(&sources), Scripts::new(&sources));
    let mut places = Vec::new();
    for (file, provenance) in named {
        let before = import.count();
        let read = if file.language() == Some(Language::Script) {
            scripts.load(&file.path, &file.text).map(|module| {
                match tailwind_config::find(&module, &file.path) {
                    Some(config) => tailwind_config::read(import, provenance, &mut scripts, &config),
                    None => script_themes::read(import, provenance, &mut scripts, &module, &file.path),
                }
                import.note_if_empty(before, provenance);
            })
        } else {
            sheets.load(&file.path, &file.text, provenance).map(|place| places.push(place))
        };
        match read {
            // A folder may hold any file.
            Err(error) if provenance.is_found => {
                import.note(DiagnosticKind::Skipped, provenance, error.message())
            }
            read => read.map_err(|error| error.at(file.path.display()))?,
        }
    }
    Writer::new(&sheets, &places).write(import, &places)?;
    sources.finish(import)
}

pub(in crate::tokens::import) fn read_tailwind_config(
    import: &mut Import,
    path: &Path,
    text: &str,
) -> Result<()> {
    on_deep_stack(|| read_config(import, path, text))
}

fn read_config(import: &mut Import, path: &Path, text: &str) -> Result<()> {
    let (arena, files) = (Allocator::default(), Files::on_disk());
    let sources = Sources::new(&arena, &files);
    let mut scripts = Scripts::new(&sources);
    let module = scripts.load(path, text)?;
    let config = module.exports.get("default").filter(|config| config.group().is_some());
    let config = config
        .ok_or_else(|| Error::invalid_input("exports no config that can be read without running it"))?;
    let provenance = Provenance { file: Some(path.to_string_lossy().into()), ..Provenance::default() };
    tailwind_config::read(import, &provenance, &mut scripts, config);
    sources.finish(import)
}
