//! The report for people.

use std::cmp::Reverse;
use std::fmt::Write;

use foldhash::HashMap;

use super::finding::Finding;
use super::report::{Report, printable};
use crate::guard::{Reason, push_short};

const MOST_PLACES: usize = 10;

/// Findings with the same message and candidates stand together, the commonest first.
pub(super) fn render(report: &Report) -> String {
    let (mut groups, mut places) = (Vec::<Vec<&Finding>>::new(), HashMap::default());
    for finding in &report.findings {
        let at = *places.entry((&finding.message, &finding.candidates)).or_insert(groups.len());
        if at == groups.len() {
            groups.push(Vec::new());
        }
        groups[at].push(finding);
    }
    groups.sort_by_key(|group| Reverse(group.len()));

    let mut out =
        report.coverage.warning().map_or_else(String::new, |warning| format!("warning: {warning}\n\n"));
    for group in groups {
        let times = if group.len() > 1 { format!(" ({} times)", group.len()) } else { String::new() };
        let _ = writeln!(out, "{}: {}{times}", group[0].rule(), printable(&advice(group[0])));
        for finding in group.iter().take(MOST_PLACES) {
            let file = printable(finding.file.as_deref().unwrap_or_default());
            let _ = write!(out, "  {file}:{}:{}  {}", finding.line, finding.column, subject(finding));
            if finding.reason != Reason::Layout {
                out.push_str(": ");
                push_short(&mut out, &finding.value);
            }
            if let Some(fix) = finding.fix.as_ref().or(finding.unsafe_fix.as_ref()) {
                out.push_str(if finding.fix.is_some() { "  (fixable: " } else { "  (withheld: " });
                push_short(&mut out, fix);
                if let Some(why) = finding.withheld.filter(|_| finding.fix.is_none()) {
                    out.extend([", as ", why.explanation()]);
                }
                out.push(')');
            }
            out.push('\n');
        }
        if group.len() > MOST_PLACES {
            let _ = writeln!(out, "  and {} more, which --format json lists", group.len() - MOST_PLACES);
        }
        out.push('\n');
    }
    for error in &report.errors {
        out.extend(["error: ", &printable(error.message()), "\n"]);
    }
    out + &report.counts() + "\n"
}

/// The message, with the candidates.
pub(super) fn advice(finding: &Finding) -> String {
    match &finding.candidates[..] {
        [] => finding.message.to_string(),
        ids => format!("{} Nearest: {}.", finding.message, ids.join(", ")),
    }
}

/// The node, if there is one, and the prop: `n1 "Card" gap`.
pub(super) fn subject(finding: &Finding) -> String {
    let mut out = String::new();
    for (text, before, after) in [(&finding.node, "", " "), (&finding.name, "\"", "\" ")] {
        if let Some(text) = text {
            out.push_str(before);
            push_short(&mut out, text);
            out.push_str(after);
        }
    }
    match finding.reason {
        Reason::Layout => out.truncate(out.trim_end().len()),
        _ => push_short(&mut out, &finding.key),
    }
    out
}
