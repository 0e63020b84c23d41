//! A design's problems as findings.

use super::document::lint_document;
use super::finding::Finding;
use crate::cancel::Cancel;
use crate::document::{Document, Position};
use crate::error::Result;
use crate::guard::Reason;
use crate::layout::problems::{Problem, ProblemKind};

/// Like [`lint_document`], and with the document's [problems](Document::problems), which need no tokens.
///
/// Each of those has the reason [`Layout`](Reason::Layout), and its kind as its `key`.
pub fn lint_document_with_layout(document: &Document) -> Result<Vec<Finding>> {
    let mut findings = if document.has_tokens() { lint_document(document)? } else { Vec::new() };
    add_problems(&mut findings, document, &Cancel::new())?;
    Ok(findings)
}

/// Leaves the findings in the order of the text, and gives what went unchecked.
pub(super) fn add_problems(
    findings: &mut Vec<Finding>,
    document: &Document,
    cancel: &Cancel,
) -> Result<Vec<String>> {
    let report = document.problems_unless(cancel)?;
    // A part that its instance does not override has no text of its own.
    let places = document.locate(report.problems.iter().flat_map(|Problem { kind, node_id, .. }| {
        let key = if *kind == ProblemKind::Contrast { "color" } else { "" };
        [(node_id.as_str(), key), (node_id.split('/').next().unwrap_or_default(), "")]
    }));
    let finding = |(problem, places): (Problem, &[Option<Position>])| {
        let place = places.iter().flatten().next();
        Finding {
            line: place.map_or(1, |place| place.line),
            column: place.map_or(1, |place| place.column),
            name: document.node(&problem.node_id).and_then(|node| node.props.text("name").map(Into::into)),
            node: Some(problem.node_id),
            ..Finding::new(problem.kind.as_str(), "", Reason::Layout, problem.message)
        }
    };
    findings.extend(report.problems.into_iter().zip(places.chunks(2)).map(finding));
    findings.sort_by_key(|finding| (finding.line, finding.column));
    Ok(report.unchecked)
}
