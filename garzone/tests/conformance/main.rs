//! Hosts of their own: what they are given, and that the conformance check names the fault of each broken one.

#![cfg(feature = "document")]

mod described;
mod editor;
mod host;
mod random;

use garzone::conformance::{Note, check_port};
use host::{Fault, Host};

fn names(notes: &[Note]) -> Vec<&str> {
    notes.iter().map(|note| note.check).collect()
}

#[test]
fn a_sound_host_passes_and_is_left_as_it_was() {
    let mut host = Host::new(Fault::None);
    let report = check_port(&mut host).unwrap();
    assert!(report.ok && report.restored, "{report}");
    assert_eq!(names(&report.skipped), ["instance"]);
    assert_eq!(host.nodes, Host::new(Fault::None).nodes);
    assert_eq!(serde_json::to_value(&report).unwrap()["problems"], serde_json::json!([]));
}

#[test]
fn each_fault_fails_the_check_that_is_named_for_it() {
    for (fault, check) in [
        (Fault::Cycle, "tree"),
        (Fault::MissingChild, "tree"),
        (Fault::WrongParent, "tree"),
        (Fault::DropsUnknownIds, "batch"),
        (Fault::SortsAnswers, "batch"),
        (Fault::StaleSelection, "selection"),
        (Fault::DriftingReads, "stable"),
        (Fault::RepeatsIds, "new-id"),
        (Fault::UnknownProp, "describe"),
        (Fault::InsertAppends, "insert"),
        (Fault::InsertDropsProps, "insert"),
        (Fault::MoveCountsBeforeLeaving, "move-later"),
        (Fault::MoveKeepsParent, "move-across"),
        (Fault::RemoveKeepsDescendants, "remove"),
        (Fault::RemoveDoesNothing, "remove"),
        (Fault::NullIsIgnored, "unset"),
        (Fault::NullIsEmptyText, "unset"),
        (Fault::SetKeepsOldValue, "set"),
        (Fault::TokenBecomesHex, "token"),
        (Fault::RemovesFirst, "order"),
        (Fault::CopyClonesChildren, "copy"),
        (Fault::InstanceHasNoParts, "instance"),
        (Fault::HalfCommit, "atomic"),
        (Fault::IgnoresUnknownNodes, "atomic"),
    ] {
        let report = check_port(&mut Host::new(fault)).unwrap();
        assert!(!report.ok, "{fault:?}");
        assert_eq!(report.problems[0].check, check, "{fault:?}: {report}");
        assert_eq!(report.restored, fault != Fault::RemoveDoesNothing, "{fault:?}: {report}");
    }
}

#[test]
fn only_listed_props_are_written() {
    for (listed, skipped) in [
        (vec!["text", "color"], vec!["instance"]),
        (vec!["rowGap"], vec!["token", "instance"]),
        (vec![], vec!["set", "unset", "token", "instance"]),
    ] {
        let mut host = Host::new(Fault::None);
        host.props = Some(listed);
        let report = check_port(&mut host).unwrap();
        assert!(report.ok, "{report}");
        assert_eq!(names(&report.skipped), skipped);
    }
}

#[test]
fn a_veto_is_respected_and_reported() {
    let report = check_port(&mut Host::new(Fault::VetoesAll)).unwrap();
    assert!(report.ok && report.skipped.len() == 13, "{report}");
    assert!(report.to_string().contains("skipped insert: check_edit refuses it: locked"));
}

#[test]
fn documents_of_both_formats_conform_and_keep_their_text() {
    let own = r#"{"id": "page", "type": "frame", "children": [
        {"id": "chip", "type": "frame", "children": [
            {"id": "label", "type": "text", "props": {"text": "Hi", "color": "var(--text-primary)"}}]},
        {"id": "use", "type": "instance", "props": {"component": "chip"}}]}"#;
    let pen = r##"{"version": "2.17", "variables": {"text-main": {"type": "color", "value": "#111111"}}, "children": [
        {"id": "chip", "type": "frame", "reusable": true, "children": [
            {"id": "label", "type": "text", "content": "Hi", "fill": "$text-main"}]}]}"##;
    for (text, skipped) in [(own, vec!["token-edits"]), (pen, vec![])] {
        let mut document = garzone::Document::parse(text).unwrap();
        let report = check_port(&mut document).unwrap();
        assert!(report.ok && names(&report.skipped) == skipped, "{report}");
        assert_eq!(document.to_text(), text);
    }
}
