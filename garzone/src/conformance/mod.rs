//! Checks a host's [`ToolPort`] against the contract, with no model.

mod components;
mod edits;
mod fixture;
mod path_port;
mod reads;
mod replica;
mod report;
mod samples;
mod sight;
mod token_edits;
mod values;

pub use report::{Note, Report};

use self::fixture::{EditCheck, Fixture};
use self::path_port::PathPort;
use crate::error::Result;
use crate::port::{Change, ToolPort, catalog_and_description, live_catalog};

const AFTER_READS: &str = "they are tried once the reads are right";

/// Reads the page, tries each kind of edit and value, and reports what the port got wrong.
///
/// The edits happen inside a frame that is added to the page and removed again, so the nodes end as they
/// were, but the host's undo stack grows. Some of the commits are meant to fail. A faulty port can damage its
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
    let (catalog, host) = catalog_and_description(port)?;
    let port = &mut PathPort::new(port, &host);
    let (selection, listed) = (port.get_selection()?, live_catalog(port)?);
    let mut report = Report::new();
    let Some(page) = report.record("tree", reads::page(port, &selection.root))? else {
        return Ok(report.without_edits(AFTER_READS));
    };
    report.record("selection", reads::selection(port, &selection))?;
    report.record("batch", reads::batch(port, &page))?;
    report.record("describe", reads::description(port, &host, &catalog))?;
    report.record("new-id", reads::new_ids(port))?;
    report.record("stable", reads::stable(port, &page, &listed))?;
    let mut pages = Vec::new();
    if !host.pages.is_empty() {
        pages = report.record("pages", reads::other_pages(port, &host, &selection.root))?.unwrap_or_default();
    }
    if !report.ok {
        return Ok(report.without_edits(AFTER_READS));
    }

    // A failure here is the check's to report.
    let measures = !matches!(port.measure(&Change::default(), &[]), Ok(None));
    let renders = port.can_render();
    let Some(mut fixture) = Fixture::new(port, &page, &host, &catalog) else {
        return Ok(report.without_edits("describe has no type to insert that takes children"));
    };
    let takes_instances = fixture.takes_instances();
    let optional: [(bool, &str, EditCheck); 8] = [
        (true, "values", values::values),
        (true, "instance", components::instance),
        (takes_instances && host.components.len() > 1, "swap", components::swap),
        (takes_instances && host.takes(fixture.frame_type, "reusable"), "reusable", components::reusable),
        (!pages.is_empty(), "move-page", edits::move_to_page),
        (measures, "measure", sight::measure),
        (renders, "render", sight::render),
        (host.token_edits, "token-edits", token_edits::token_edits),
    ];
    let optional = optional.into_iter().filter_map(|(applies, name, check)| applies.then_some((name, check)));
    for (name, check) in edits::ALL.iter().copied().chain(optional) {
        let result = fixture.run(check);
        let cleared = fixture.clear();
        report.record(name, result)?;
        if cleared.is_err() {
            report.record("remove", cleared)?;
            break;
        }
    }
    let restored = [&page].into_iter().chain(&pages).try_for_each(|page| page.compare(port));
    report.restored = report.record("restored", restored)?.is_some();
    Ok(report)
}
