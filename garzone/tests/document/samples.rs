//! Whole files: the project's example, and real ones from `$GARZONE_CORPUS/documents`.

use garzone::conformance::check_port;
use garzone::guard::check_scalar;

use super::*;
use crate::corpus::{Designs, design_tests};

design_tests! {
    vec![("pricing.pen".into(), EXAMPLE.into())] =>
    an_unedited_file_saves_byte_for_byte,
    writing_every_prop_back_changes_nothing,
    every_prop_reads_the_same_when_it_is_unset_and_written_again,
    one_changed_prop_changes_only_its_own_line,
    copies_and_moves_keep_the_layout_and_are_undone_byte_for_byte,
    the_guard_passes_the_bindings_that_designers_made,
    a_document_keeps_the_contract_of_a_port,
}

/// The lines that are left of each text without their common start and end.
fn differing<'a>(old: &'a str, new: &'a str) -> [Vec<&'a str>; 2] {
    let (old, new): (Vec<_>, Vec<_>) = (old.lines().collect(), new.lines().collect());
    let start = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let end = old[start..].iter().rev().zip(new[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    [old[start..old.len() - end].to_vec(), new[start..new.len() - end].to_vec()]
}

fn an_unedited_file_saves_byte_for_byte(designs: Designs) {
    for (name, text) in designs {
        assert!(Document::parse(&text).unwrap().to_text() == text, "{name}");
    }
}

fn writing_every_prop_back_changes_nothing(designs: Designs) {
    for (name, text) in designs {
        let mut document = Document::parse(&text).unwrap();
        let tree = document.tree();
        let props = tree
            .walk()
            .flat_map(|node| node.props.iter().map(|(key, value)| set(&node.id, key, value.clone())));
        commit(&mut document, props);
        assert!(document.to_text() == text && !document.is_modified(), "{name}");
    }
}

/// Unlike writing a value back, this goes through the translation of every prop.
fn every_prop_reads_the_same_when_it_is_unset_and_written_again(designs: Designs) {
    for (name, text) in designs {
        let mut document = Document::parse(&text).unwrap();
        for node in document.stated().skip(1).collect::<Vec<_>>() {
            // Neither a component nor a nested value can be unset.
            for (key, value) in node.props.iter().filter(|(key, _)| *key != "component" && !key.contains('['))
            {
                commit(&mut document, [unset(&node.id, key), set(&node.id, key, value.clone())]);
                let read = document.node(&node.id).unwrap().props;
                // A colour is written as hex.
                let is_respelled = value.as_str() == Some("transparent");
                assert!(
                    read.get(key) == Some(value) || is_respelled,
                    "{name} {} {key}: {value} {read:?}",
                    node.id
                );
                document.undo();
            }
        }
        assert!(document.to_text() == text, "{name}");
    }
}

fn one_changed_prop_changes_only_its_own_line(designs: Designs) {
    for (name, text) in designs {
        let mut document = Document::parse(&text).unwrap();
        let tree = document.tree();
        let own: Vec<_> = tree.walk().skip(1).filter(|node| !node.id.contains('/')).collect();
        for node in own.iter().step_by(own.len().div_ceil(25)) {
            for (key, value, line) in [
                ("name", Scalar::from("Renamed"), "\"name\": \"Renamed\""),
                ("opacity", 0.125.into(), "\"opacity\": 0.125"),
            ] {
                commit(&mut document, [set(&node.id, key, value)]);
                let edited = document.to_text();
                let [old, new] = differing(&text, &edited);
                assert!(old.iter().all(|old| old.contains(key)) && old.len() <= 1, "{name}: {old:?}");
                assert_eq!(
                    new.iter().map(|new| new.trim().trim_end_matches(',')).collect::<Vec<_>>(),
                    [line]
                );
                document.undo();
            }
        }
    }
}

fn copies_and_moves_keep_the_layout_and_are_undone_byte_for_byte(designs: Designs) {
    for (name, text) in designs {
        let mut document = Document::parse(&text).unwrap();
        let (root, tree) = (document.root().clone(), document.tree());
        let board = tree.children.iter().find(|board| board.kind == "frame").unwrap();
        let edits = [
            insert(&root, 0, json!({"id": "holder", "type": "frame"})),
            Edit::Insert { parent: "holder".into(), index: 0, node: duplicate(board, "-copy") },
            move_to(&board.id, "holder", 0),
        ];
        commit(&mut document, edits);
        let edited = document.to_text();
        let without_ids = |index: usize| {
            let json = format!("{:#}", saved(&document, &format!("/children/0/children/{index}")));
            json.lines().filter(|line| !line.contains("\"id\":")).collect::<String>()
        };
        assert!(without_ids(0) == without_ids(1), "{name}");
        let mut depth = 0;
        for line in edited.lines() {
            depth -= usize::from(line.trim_start().starts_with(['}', ']']));
            assert_eq!(line.len() - line.trim_start().len(), 2 * depth, "{name}: {line}");
            depth += usize::from(line.ends_with(['{', '[']));
        }
        document.undo();
        assert!(document.to_text() == text, "{name}");
        document.redo();
        assert!(document.to_text() == edited, "{name}");
    }
}

fn the_guard_passes_the_bindings_that_designers_made(designs: Designs) {
    let (mut bindings, mut refused) = (0, 0);
    for (name, text) in designs {
        let document = Document::parse(&text).unwrap();
        let catalog = document.catalog();
        for node in document.stated() {
            // One variable on four sides is one binding.
            for (key, value) in
                node.props.folded().iter().filter(|(_, value)| value.to_string().contains("var(--"))
            {
                let is_own = name == "pricing.pen";
                bindings += usize::from(!is_own);
                if check_scalar(key, value, &catalog).is_err() {
                    println!("{name}: {} {key} {value}", node.kind);
                    assert!(!is_own);
                    refused += 1;
                }
            }
        }
    }
    println!("refused {refused} of {bindings} bindings");
    assert!(refused * 20 <= bindings);
}

fn a_document_keeps_the_contract_of_a_port(designs: Designs) {
    let native = ("native".to_owned(), r#"{"id": "page", "type": "frame"}"#.to_owned());
    for (name, text) in designs.into_iter().chain([native]) {
        let report = check_port(&mut Document::parse(&text).unwrap()).unwrap();
        assert!(report.ok, "{name}: {report}");
    }
}
