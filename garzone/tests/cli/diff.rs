use serde_json::{Value, json};

use crate::project::{Project, model, set};

fn diff_of(calls: &[(&'static str, Value)]) -> String {
    let ran = Project::new().edit(&model(calls), &["card.pen", "-m", "Go"]);
    ran.exits(0).stdout.split("\n\n").nth(1).unwrap().into()
}

#[test]
fn sides_fold_into_their_shorthand() {
    assert_eq!(
        diff_of(&[set("card", json!({"padding": "8px 16px"}))]),
        "~ Card (card)\n    padding: 8px → var(--space-8) var(--space-16)"
    );
}

#[test]
fn only_the_net_change_is_shown_and_like_changes_stand_together() {
    let calls = [
        set("title", json!({"text": "Draft", "color": "text-muted"})),
        set("title", json!({"text": "Pro"})),
        set("price", json!({"color": "text-muted"})),
    ];
    assert_eq!(
        diff_of(&calls),
        "~ Title (title)\n~ Price (price)\n    color: var(--text-primary) → var(--text-muted)"
    );
}

#[test]
fn moves_and_removals_name_their_places() {
    let moved =
        diff_of(&[("moveNodes", json!({"nodeIds": ["price"], "parentId": "card", "before": "title"}))]);
    assert_eq!(moved, "> Price (price) moves from Card (card) at 2 of 2 to Card (card) at 1 of 2");
    let removed = diff_of(&[("removeNodes", json!({"nodeIds": ["card"]}))]);
    assert!(removed.starts_with("- Card (card) and 2 layers inside it, from "), "{removed}");
}

#[test]
fn a_new_subtree_is_shown_as_it_ends_up() {
    let label = json!({"type": "text", "as": "label", "props": {"name": "Label", "text": "Draft"}});
    let subtree = json!({"type": "frame", "props": {"name": "Button"}, "children": [label]});
    let diff = diff_of(&[
        ("insertSubtree", json!({"parentId": "card", "subtree": subtree})),
        set("@label", json!({"text": "Buy"})),
    ]);
    for part in ["+ Button (", " in Card (card) at 3 of 3\n", "+   Label (", "      text: \"Buy\""] {
        assert!(diff.contains(part), "{part:?} is not in:\n{diff}");
    }
    assert!(!diff.contains("Draft"), "{diff}");
}

#[test]
fn a_copy_shows_only_how_it_differs() {
    let diff =
        diff_of(&[("duplicateNode", json!({"nodeId": "card", "overrides": {"price": {"text": "24"}}}))]);
    assert!(diff.contains("a copy of Card (card)") && diff.contains("text: \"12\" → \"24\""), "{diff}");
    assert!(!diff.contains("Title"), "{diff}");
}

#[test]
fn wrapped_layers_move_and_are_not_new() {
    let diff = diff_of(&[("wrapNodes", json!({"nodeIds": ["title", "price"], "props": {"name": "Row"}}))]);
    let marks: String =
        diff.lines().filter_map(|line| line.chars().next()).filter(|mark| *mark != ' ').collect();
    assert_eq!(marks, "+>>", "{diff}");
}

#[test]
fn a_part_of_a_copied_instance_is_compared_with_the_instance() {
    let project = Project::new();
    project.write("pricing.pen", include_str!("../../../examples/pricing.pen"));
    let copy = json!({"nodeId": "free-card", "overrides": {"free-button/label": {"text": "Talk"}}});
    let ran = project.edit(&model(&[("duplicateNode", copy)]), &["pricing.pen", "-m", "Go"]);
    ran.exits(0)
        .prints("+   Free button (")
        .prints("+     Label (")
        .prints("text: \"Start free\" → \"Talk\"");
}
