//! Any text as a design file. If it opens, it must save as it was, and edits must keep it sound.

#![no_main]

use garzone::{Change, Document, Edit, Node, ToolPort, preview};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut document) = Document::parse(text) else { return };
    assert_eq!(document.to_text(), text);
    assert!(!preview::page(&document).contains("<script"));
    let stated: Vec<_> = document.stated().collect();
    document.locate(stated.iter().map(|node| (node.id.as_str(), "name")));

    let tree = document.tree();
    let nodes: Vec<_> = tree.walk().take(64).collect();
    let pick = |step: usize| nodes[(text.len() / (step + 1)) % nodes.len()];
    for node in &nodes {
        assert!(node.children.iter().all(|child| document.node(&child.id).is_some()));
    }
    let set = |(key, value): (&str, &garzone::Scalar)| Edit::Set {
        id: pick(0).id.clone(),
        key: key.into(),
        value: Some(value.clone()),
        was: None,
    };
    let unset =
        |(key, _): (&str, _)| Edit::Set { id: pick(1).id.clone(), key: key.into(), value: None, was: None };
    let copy =
        Node { id: "copy".into(), children: vec![], copy_of: Some(pick(2).id.clone()), ..pick(2).clone() };
    let edits = pick(1).props.iter().map(set).chain(pick(1).props.iter().map(unset)).chain([
        Edit::Insert { parent: pick(3).id.clone(), index: 0, node: copy },
        Edit::Move { id: pick(4).id.clone(), parent: pick(5).id.clone(), index: 0 },
        Edit::Remove { id: pick(6).id.clone() },
    ]);
    for edit in edits {
        let _ = document.commit(&Change { edits: vec![edit], ..Change::default() });
    }
    Document::parse(&document.to_text()).unwrap();
    while document.undo().is_some() {}
    assert_eq!(document.to_text(), text);
});
