//! The bounds of undo, and many overrides on one instance.

use super::*;

#[test]
fn the_oldest_steps_are_dropped_and_the_rest_still_undo() {
    let mut document = pen("2.17", json!([{"type": "frame", "id": "page"}]));
    let mut texts = vec![document.to_text()];
    for step in 0..Document::MAX_UNDO_STEPS + 10 {
        let new = insert("page", 0, json!({"id": format!("n{step}"), "type": "frame"}));
        commit(
            &mut document,
            [new].into_iter().chain(step.checked_sub(1).map(|last| remove(&format!("n{last}")))),
        );
        texts.push(document.to_text());
    }
    for text in texts[10..].iter().rev().skip(1) {
        assert!(document.undo().is_some() && document.to_text() == *text);
    }
    assert_eq!(document.undo(), None);
    assert!(document.is_modified());
}

#[test]
fn a_commit_that_fails_leaves_what_can_be_redone() {
    let mut document = pen("2.17", json!([{"type": "frame", "id": "page"}]));
    let frame = |id| insert("page", 0, json!({"id": id, "type": "frame", "props": {"name": id}}));
    commit(&mut document, [frame("first")]);
    let text = document.to_text();
    document.undo();
    document.commit(&change([frame("second"), remove("nothing")])).unwrap_err();
    assert!(document.redo().is_some() && document.to_text() == text);
    document.undo();
    commit(&mut document, [frame("third")]);
    assert_eq!((document.redo(), document.to_text()), (None, text.replace("first", "third")));
}

#[test]
fn many_overrides_are_found_added_and_dropped() {
    let ids = || (0..200).map(|at| format!("t{at}"));
    let texts: Vec<_> = ids().map(|id| json!({"type": "text", "id": id, "content": "Own"})).collect();
    let overrides: Value = ids().step_by(2).map(|id| (id.clone(), json!({"content": id}))).collect();
    let mut document = pen(
        "2.17",
        json!([
            {"type": "frame", "id": "list", "reusable": true, "children": texts},
            {"type": "ref", "id": "one", "ref": "list", "descendants": overrides},
        ]),
    );
    let text = document.to_text();
    commit(&mut document, [set("one/t1", "text", "New"), unset("one/t2", "text"), remove("t4")]);
    let read = ["one/t0", "one/t1", "one/t2", "one/t3"].map(|id| prop(&document, id, "text").unwrap());
    assert_eq!(read, ["t0", "New", "Own", "Own"]);
    assert_eq!(saved(&document, "/children/1/descendants").as_object().unwrap().len(), 99);
    document.undo();
    assert_eq!((document.to_text(), prop(&document, "one/t4", "text").unwrap()), (text, "t4".into()));
}
