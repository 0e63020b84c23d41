//! Checks a host's [`ToolPort`] against the contract, with no model.

mod edits;
mod fixture;
mod reads;
mod replica;
mod report;

pub use report::{Note, Report};

use self::fixture::Fixture;
use crate::error::Result;
use crate::port::{ToolPort, live_catalog};

/// Reads the page, tries each kind of edit, and reports what the port got wrong.
///
/// The edits happen inside a frame that is added to the page and removed again, so the nodes end as they
/// were, but the host's undo stack grows. Two of the commits are meant to fail. A faulty port can damage its
/// document, so give it one made for testing.
///
/// ```
/// let mut document = garzone::Document::parse(r#"{"id": "page", "type": "frame"}"#)?;
/// let report = garzone::conformance::check_port(&mut document)?;
/// assert!(report.ok, "{report}");
/// # Ok::<(), garzone::Error>(())
/// ```
///
/// # Errors
/// If `get_selection`, `describe` or `list_tokens` fails, or a callback is cancelled. Any other failure of
/// the port is a problem in the report.
pub fn check_port(port: &mut dyn ToolPort) -> Result<Report> {
    let (selection, host, catalog) = (port.get_selection()?, port.describe()?, live_catalog(port)?);
    let mut report = Report::new();
    let Some(page) = report.record("tree", reads::page(port, &selection.root))? else {
        return Ok(report.without_edits());
    };
    report.record("selection", reads::selection(port, &selection))?;
    report.record("batch", reads::batch(port, &page))?;
    report.record("describe", reads::description(port, &host, &catalog))?;
    report.record("new-id", reads::new_ids(port))?;
    report.record("stable", reads::stable(port, &page, &catalog))?;
    if !report.ok {
        return Ok(report.without_edits());
    }

    let mut fixture = Fixture::new(port, &page, &host, &catalog);
    for (name, check) in edits::ALL {
        let result = fixture.run(*check);
        let cleared = fixture.clear();
        report.record(name, result)?;
        if cleared.is_err() {
            report.record("remove", cleared)?;
            break;
        }
    }
    report.restored = report.record("restored", page.compare(port))?.is_some();
    Ok(report)
}
