//! Random calls, valid and not, while callbacks fail and the user edits between them.

use std::collections::BTreeMap;

use fastrand::Rng;
use garzone::{
    Cancel, Catalog, Change, Edit, Error, ErrorKind, Event, Finish, Node, NodeId, NodeRecord, Outcome,
    Request, Result, ScriptedDriver, ScriptedTurn, Selection, ToolPort, respond,
};
use serde_json::{Value, json};

use crate::host::{Host, apply, node};

const FAILURE: &str = "injected failure";
/// Written by the model alone, so that finding one in the host proves a leak.
const REFUSED: [(&str, &str); 4] = [
    ("color", "#bad000"),
    ("color", "var(--surface-page)"),
    ("padding", "13px"),
    ("border", "1px solid orchid"),
];

fn pick<T: Copy>(rng: &mut Rng, options: &[T]) -> T {
    options[rng.usize(..options.len())]
}

fn random_props(rng: &mut Rng) -> Value {
    let good = [
        ("color", "text-quiet"),
        ("text", "model"),
        ("gap", "16px"),
        ("name", "model"),
        ("padding", "4px 8px"),
    ];
    let (key, value) = match rng.u8(..40) {
        0..2 => pick(rng, &REFUSED),
        2 => ("tint", "#bad000"),
        3..6 => return json!({"text": null}),
        _ => pick(rng, &good),
    };
    json!({key: value})
}

fn random_call(rng: &mut Rng, turn: ScriptedTurn) -> ScriptedTurn {
    let frames = ["page", "card", "aside", "card", "aside", "card", "aside", "@x"];
    let nodes = [
        "a",
        "b",
        "c",
        "d",
        "card",
        "aside",
        "a",
        "b",
        "c",
        "d",
        "card",
        "aside",
        "@x",
        "@selection",
        "nowhere",
    ];
    let (id, other, parent) = (pick(rng, &nodes), pick(rng, &nodes), pick(rng, &frames));
    let before = (rng.u8(..4) == 0).then(|| pick(rng, &nodes));
    let name = (rng.u8(..3) == 0).then_some("x");
    let props = random_props(rng);
    let (tool, arguments) = match rng.u8(..25) {
        0..6 => ("setProp", json!({"nodeIds": [id, other], "props": props})),
        6..9 => (
            "insertNode",
            json!({"parentId": parent, "type": "frame", "props": props, "before": before, "as": name}),
        ),
        9..11 => (
            "insertSubtree",
            json!({"parentId": parent, "subtree": {"type": "frame", "children": [{"type": "text", "props": props}]}}),
        ),
        11..13 => ("removeNodes", json!({"nodeIds": [id]})),
        13..16 => ("moveNodes", json!({"nodeIds": [id, other], "parentId": parent, "before": before})),
        16..18 => ("duplicateNode", json!({"nodeId": id, "overrides": {id: props}, "as": name})),
        18..20 => ("wrapNodes", json!({"nodeIds": [id], "props": props, "as": name})),
        20 => ("alignNodes", json!({"nodeIds": [id], "edge": "centerY", "grid": rng.bool()})),
        21 => ("swapToken", json!({"from": "text-strong", "to": pick(rng, &["text-quiet", "surface-page"])})),
        22 => ("readSubtree", json!({"nodeId": id})),
        23 => ("listTokens", json!({})),
        _ => return turn.and_call("setProp", "{\"nodeIds\": ["),
    };
    turn.and_call(tool, arguments)
}

fn random_script(rng: &mut Rng) -> ScriptedDriver {
    let mut turns: Vec<_> = (0..rng.u8(1..4))
        .map(|_| (0..rng.u8(1..3)).fold(ScriptedTurn::default(), |turn, _| random_call(rng, turn)))
        .collect();
    turns.push(match rng.u8(..20) {
        0 => ScriptedTurn { error: Some(ErrorKind::Network), ..ScriptedTurn::default() },
        1 => ScriptedTurn { finish: Some(Finish::Length), ..ScriptedTurn::default() },
        2 => ScriptedTurn::say("QUESTION: Sure?"),
        _ => ScriptedTurn::say("Done."),
    });
    ScriptedDriver::new(turns)
}

/// A host at which something may happen before each callback.
struct Busy {
    host: Host,
    rng: Rng,
    cancel: Cancel,
    /// The tree with the user's edits alone.
    users_tree: Node,
    /// The user's edits, each with whether Garzone had already read its node.
    users_edits: Vec<(Edit, bool)>,
    read: Vec<NodeId>,
}

impl Busy {
    fn meddle(&mut self) -> Result<()> {
        match self.rng.u8(..120) {
            0 => return Err(Error::port(FAILURE)),
            1 => self.cancel.cancel(),
            2..14 => self.edit_as_user(),
            _ => {}
        }
        Ok(())
    }

    fn edit_as_user(&mut self) {
        let nodes: Vec<&Node> = self.host.root.walk().collect();
        let (target, parent) = (pick(&mut self.rng, &nodes), pick(&mut self.rng, &nodes));
        let (id, mark) = (target.id.clone(), format!("user{}", self.users_edits.len()));
        let key = pick(&mut self.rng, &["text", "name"]);
        let edit = match self.rng.u8(..6) {
            0..3 => Edit::Set {
                id,
                key: key.into(),
                value: Some(mark.into()),
                was: target.props.get(key).cloned(),
            },
            3 => Edit::Insert { parent: id, index: 0, node: node(&mark, "frame", json!({}), vec![]) },
            4 => Edit::Move { id, parent: parent.id.clone(), index: 0 },
            _ => Edit::Remove { id },
        };
        let was_read =
            self.read.contains(if let Edit::Insert { parent, .. } = &edit { parent } else { edit.target() });
        let mut root = self.host.root.clone();
        if apply(&mut root, &edit).is_some() {
            (self.users_tree, self.host.root) = (root.clone(), root);
            self.users_edits.push((edit, was_read));
        }
    }
}

impl ToolPort for Busy {
    fn get_selection(&mut self) -> Result<Selection> {
        self.meddle().and_then(|()| self.host.get_selection())
    }
    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        self.meddle()?;
        self.read.extend_from_slice(ids);
        self.host.read_nodes(ids)
    }
    fn list_tokens(&mut self) -> Result<Option<Catalog>> {
        self.meddle().and_then(|()| self.host.list_tokens())
    }
    fn check_edit(&mut self, edit: &Edit) -> Result<Option<String>> {
        assert_on_token(&json!(edit));
        self.meddle().map(|()| (self.rng.u8(..40) == 0).then(|| "locked".into()))
    }
    // The contract lets nothing come between the last read and the commit.
    fn commit(&mut self, change: &Change) -> Result<()> {
        assert_on_token(&json!(change.edits));
        if self.rng.u8(..20) == 0 { Err(Error::port(FAILURE)) } else { self.host.commit(change) }
    }
}

fn assert_on_token(seen: &Value) {
    let seen = seen.to_string();
    assert!(REFUSED.iter().all(|(_, value)| !seen.contains(value)), "{seen}");
}

fn parent_in(root: &Node, id: &str) -> Option<NodeId> {
    root.walk().find(|node| node.children.iter().any(|child| child.id == id)).map(|node| node.id.clone())
}

/// The model may overwrite what it has seen. An edit that came after Garzone read its node must survive.
fn assert_users_edits_survive(busy: &Busy, seed: u64) {
    let find = |root: &Node, id: &str| root.walk().find(|node| node.id == id).cloned();
    for (edit, _) in busy.users_edits.iter().filter(|(_, was_read)| *was_read) {
        let (theirs, now) = (find(&busy.users_tree, edit.target()), find(&busy.host.root, edit.target()));
        let survives = match edit {
            Edit::Set { key, .. } if theirs.as_ref().is_some_and(|node| node.props.get(key).is_some()) => {
                now.and_then(|node| node.props.get(key).cloned()) == theirs.unwrap().props.get(key).cloned()
            }
            // A node that only changed places among its siblings is still the node that the model saw.
            Edit::Move { id, .. }
                if parent_in(&busy.users_tree, id) == parent_in(&Host::sample().root, id) =>
            {
                true
            }
            _ => now.is_some() == theirs.is_some(),
        };
        assert!(survives, "seed {seed}: lost {edit:?}");
    }
}

#[test]
fn all_or_nothing_on_token_and_nothing_lost() {
    let mut endings: BTreeMap<&str, usize> = BTreeMap::new();
    for seed in 0..4000 {
        let mut rng = Rng::with_seed(seed);
        let mut driver = random_script(&mut rng);
        let host = Host { selected: vec![pick(&mut rng, &["card", "a", "page"]).into()], ..Host::sample() };
        let (cancel, users_tree) = (Cancel::new(), host.root.clone());
        let mut busy =
            Busy { host, rng, cancel: cancel.clone(), users_tree, users_edits: vec![], read: vec![] };
        let mut previewed = Vec::new();
        let request = Request::new("Do it").cancel(&cancel).on_event(|event| {
            if let Event::Edit { edit, .. } = event {
                previewed.push((*edit).clone());
            }
        });
        let result = respond(&mut busy, &mut driver, request);

        let mut expected = busy.users_tree.clone();
        match &result {
            Ok(response) if response.outcome == Outcome::Committed => {
                assert_eq!(response.edits(), previewed, "seed {seed}");
                previewed.iter().for_each(|edit| apply(&mut expected, edit).unwrap());
                assert_eq!(busy.host.undo, [busy.users_tree.clone()], "seed {seed}");
                assert_users_edits_survive(&busy, seed);
            }
            Err(error) if error.kind() == ErrorKind::Port => {
                assert_eq!(error.message(), FAILURE, "seed {seed}")
            }
            _ => assert_eq!(busy.host.undo, [], "seed {seed}"),
        }
        assert_eq!(busy.host.root, expected, "seed {seed}");
        *endings
            .entry(result.map_or_else(|error| error.kind().as_str(), |response| response.outcome.as_str()))
            .or_default() += 1;
    }
    for ending in [
        "committed",
        "asked",
        "unchanged",
        "conflict",
        "incomplete",
        "cancelled",
        "port",
        "network",
        "truncated",
    ] {
        assert!(
            endings.get(ending).is_some_and(|count| *count >= 10),
            "too few runs end in {ending}: {endings:?}"
        );
    }
}
