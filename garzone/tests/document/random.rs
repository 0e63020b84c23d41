//! Random changes, valid and not, to documents of both formats.

use fastrand::Rng;

use super::*;

const VALUES: &[&str] = &[
    "0px",
    "8px",
    "fill",
    "hug",
    "none",
    "flex",
    "block",
    "column",
    "center",
    "absolute",
    "solid",
    "contain",
    "#123",
    "var(--surface-card)",
    "var(--border-default)",
    "var(--space-8)",
    "button",
    "\"\\\n",
    "0 1px 2px var(--text-primary)",
    "linear-gradient(to right, var(--surface-card), #000)",
];

fn random_edit(random: &mut Rng, tree: &Node, keys: &[garzone::tree::Text]) -> Edit {
    let nodes: Vec<_> = tree.walk().collect();
    let [target, parent] = [(); 2].map(|()| nodes[random.usize(..nodes.len())]);
    let (index, id) = (random.usize(..2), format!("n{}", random.u32(..)));
    let key = &keys[random.usize(..keys.len())];
    match random.u8(..12) {
        0 => remove(&target.id),
        1 | 2 => move_to(&target.id, &parent.id, index),
        3 => Edit::Insert { parent: parent.id.clone(), index, node: duplicate(target, &id) },
        4 => insert(
            &parent.id,
            index,
            json!({"id": id, "type": random.choice(["frame", "text", "icon", "rectangle"])}),
        ),
        5 => {
            insert(&parent.id, index, json!({"id": id, "type": "instance", "props": {"component": "button"}}))
        }
        6 => unset(&target.id, target.props.iter().nth(random.usize(..8)).map_or(key, |(key, _)| key)),
        _ => set(&target.id, key, VALUES[random.usize(..VALUES.len())]),
    }
}

#[test]
fn any_change_is_whole_or_absent_and_is_saved_and_undone() {
    let mut example = Document::parse(EXAMPLE).unwrap();
    let keys = example.describe().unwrap().props.unwrap();
    let texts = [
        EXAMPLE.to_owned(),
        EXAMPLE.replace("2.17", "2.8"),
        Document::from_node(example.tree()).unwrap().to_text(),
    ];
    let mut committed = 0;
    for seed in 0..std::env::var("GARZONE_SEEDS").map_or(12, |count| count.parse().unwrap()) {
        let mut random = Rng::with_seed(seed);
        let mut history = vec![texts[seed as usize % texts.len()].clone()];
        let mut document = Document::parse(&history[0]).unwrap();
        let mut tree = document.tree();
        for _ in 0..150 {
            let edits: Vec<_> =
                (0..random.usize(1..3)).map(|_| random_edit(&mut random, &tree, &keys)).collect();
            document.check_edit(&edits[0]).unwrap();
            if document.commit(&change(edits.clone())).is_err() {
                assert!(Some(&document.to_text()) == history.last(), "seed {seed}: {edits:?}");
                continue;
            }
            history.push(document.to_text());
            tree = document.tree();
            assert!(
                Document::parse(history.last().unwrap()).unwrap().tree() == tree,
                "seed {seed}: {edits:?}"
            );
        }
        committed += history.len();
        for text in history.iter().rev().skip(1) {
            assert!(document.undo().is_some() && document.to_text() == *text, "seed {seed}");
        }
        while document.redo().is_some() {}
        assert!(document.tree() == tree, "seed {seed}");
    }
    assert!(committed > 300, "{committed}");
}
