//! Reports for continuous integration: GitHub's annotations, and SARIF.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};

use super::files::display;
use super::finding::Finding;
use super::report::{Report, printable};
use super::text::{advice, subject};
use crate::guard::Reason;
use crate::paths::normalized;

/// A finding in words that stand alone.
fn sentence(finding: &Finding) -> String {
    subject(finding) + ": " + &advice(finding)
}

/// A finding's file as GitHub looks for it: from the root of the repository.
fn in_repository(finding: &Finding, report: &Report) -> String {
    let file = finding.file.as_deref().unwrap_or_default();
    if report.folder.as_os_str().is_empty() {
        file.to_owned()
    } else {
        display(&normalized(&report.folder.join(file)))
    }
}

pub(super) fn github(report: &Report) -> String {
    let data = |text: &str| printable(text).replace('%', "%25");
    let warning =
        report.coverage.warning().map(|warning| format!("::warning title=garzone::{}\n", data(&warning)));
    let mut out = warning.unwrap_or_default();
    for finding in &report.findings {
        let file = data(&in_repository(finding, report)).replace(':', "%3A").replace(',', "%2C");
        let _ = write!(out, "::error file={file},line={},col={},", finding.line, finding.column);
        let _ = writeln!(out, "title=garzone {}::{}", finding.rule(), data(&sentence(finding)));
    }
    for error in &report.errors {
        let _ = writeln!(out, "::error title=garzone::{}", data(error.message()));
    }
    out + "::notice title=garzone::" + &data(&report.counts()) + "\n"
}

pub(super) fn sarif(report: &Report) -> impl Serialize {
    #[derive(Serialize)]
    struct Log {
        #[serde(rename = "$schema")]
        schema: &'static str,
        version: &'static str,
        runs: [Run; 1],
    }
    #[derive(Serialize)]
    struct Run {
        tool: Value,
        invocations: Value,
        #[serde(rename = "columnKind")]
        column_kind: &'static str,
        /// Kept as text, which is a tenth of the size of a `Value`.
        results: Vec<Box<RawValue>>,
    }

    let reasons: BTreeSet<_> =
        report.findings.iter().map(|finding| (finding.reason, finding.rule())).collect();
    let rules: Vec<_> = reasons
        .into_iter()
        .map(|(reason, id)| {
            let (rule, help) = (rule(reason, id), help(reason));
            json!({
                "id": id,
                "shortDescription": {"text": rule},
                "fullDescription": {"text": format!("{rule} {help}")},
                "help": {"text": help},
            })
        })
        .collect();
    let errors =
        report.errors.iter().map(|error| json!({"level": "error", "message": {"text": error.message()}}));
    let notes: Vec<_> =
        errors.chain([json!({"level": "note", "message": {"text": report.summary()}})]).collect();
    let run = Run {
        tool: json!({"driver": {"name": "garzone", "version": env!("CARGO_PKG_VERSION"), "rules": rules}}),
        invocations: json!([{"executionSuccessful": report.errors.is_empty(), "toolExecutionNotifications": notes}]),
        column_kind: "utf16CodeUnits",
        results: report
            .findings
            .iter()
            .filter_map(|finding| to_raw_value(&result(finding, report)).ok())
            .collect(),
    };
    Log { schema: "https://json.schemastore.org/sarif-2.1.0.json", version: "2.1.0", runs: [run] }
}

fn result(finding: &Finding, report: &Report) -> Value {
    let artifact = json!({"uri": uri(&in_repository(finding, report))});
    let region = json!({"startLine": finding.line, "startColumn": finding.column});
    let mut location = json!({"physicalLocation": {"artifactLocation": artifact, "region": region}});
    if let Some(node) = &finding.node {
        let name = finding.name.as_ref().unwrap_or(node);
        location["logicalLocations"] = json!([{"name": name, "fullyQualifiedName": node, "kind": "element"}]);
    }
    // In a message, square brackets would make a link.
    let text = sentence(finding).replace('[', "\\[").replace(']', "\\]");
    json!({
        "ruleId": finding.rule(),
        "level": "error",
        "message": {"text": text},
        "locations": [location],
        "properties": {"candidates": finding.candidates},
    })
}

fn uri(file: &str) -> String {
    const RESERVED: &AsciiSet =
        &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');
    let encoded = |path: &str| utf8_percent_encode(path, RESERVED).to_string();
    if !Path::new(file).is_absolute() {
        return encoded(file);
    }
    if cfg!(not(windows)) {
        return format!("file://{}", encoded(file));
    }
    // RFC 8089: a drive keeps its colon, and a share's server is the host.
    let path = file.trim_start_matches("//?/UNC").trim_start_matches("//?").trim_start_matches('/');
    match path.split_once(':') {
        Some((drive, path)) => format!("file:///{}:{}", encoded(drive), encoded(path)),
        None => format!("file://{}", encoded(path)),
    }
}

fn help(reason: Reason) -> &'static str {
    match reason {
        Reason::Layout => "Change the node as the message says. `garzone render` shows the result.",
        Reason::RawColour | Reason::RawLength => {
            "Use one of the tokens that the message names. `garzone lint --fix` does so where the look stays the same."
        }
        Reason::WrongRole | Reason::PrimitiveToken | Reason::WrongKind => {
            "Use one of the tokens that the message names, or state this token's roles under `[roles]` in garzone.toml."
        }
        Reason::UnknownToken => {
            "Correct the name, or add the token. `garzone tokens` lists those that exist."
        }
        Reason::OffScale => "Use one of the steps that the message names, or add this one to the scale.",
        Reason::Unparseable | Reason::TokenWrite | Reason::Ambiguous | Reason::Vetoed => {
            "Correct the value, which is now ignored."
        }
    }
}

fn rule(reason: Reason, id: &str) -> &'static str {
    match reason {
        Reason::Layout => match id {
            "overflow" => "Text and flowing nodes stay inside what holds them.",
            "overlap" => "Text is clear of other nodes, and boards of each other.",
            "contrast" => "Text has the contrast of WCAG AA.",
            _ => "Content has a size and a colour.",
        },
        Reason::RawColour => "Colours come from design tokens.",
        Reason::WrongRole => "A colour token is used on the props that it is meant for.",
        Reason::PrimitiveToken => "Designs do not use palette colours directly.",
        Reason::WrongKind => "A token is of the kind and scale that its prop takes.",
        Reason::UnknownToken => "A reference names a token that exists.",
        Reason::OffScale => "Spacing, radius and font size are steps of their scales.",
        Reason::RawLength => "Steps of a scale are written as references.",
        Reason::Unparseable | Reason::TokenWrite | Reason::Ambiguous | Reason::Vetoed => {
            "A value is valid for its prop."
        }
    }
}
