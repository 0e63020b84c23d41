//! A plain host: a tree of `Node`s, with snapshots for undo.

use garzone::{
    CallStatus, Catalog, Change, Description, Edit, Error, Node, NodeId, NodeRecord, Response, Result,
    ScriptedDriver, ScriptedTurn, Selection, Session, ToolPort,
};
use serde_json::{Value, json};

pub struct Host {
    pub root: Node,
    pub selected: Vec<NodeId>,
    pub catalog: Catalog,
    pub description: Description,
    pub locked: Vec<NodeId>,
    pub undo: Vec<Node>,
}

pub fn catalog() -> Catalog {
    let group = |kind: &str, tokens: &[(&str, &str)]| {
        let tokens =
            tokens.iter().map(|(name, value)| (name.to_string(), json!({"$type": kind, "$value": value})));
        Value::Object(tokens.collect())
    };
    let tree = json!({
        "text": group("color", &[("strong", "#111111"), ("quiet", "#666666")]),
        "surface": group("color", &[("card", "#ffffff"), ("page", "#f0f0f0")]),
        "border": group("color", &[("line", "#dddddd")]),
        "space": group("dimension", &[("s", "4px"), ("m", "8px"), ("l", "16px")]),
        "radius": group("dimension", &[("s", "6px"), ("l", "12px")]),
    });
    Catalog::from_json(&tree.to_string()).unwrap()
}

pub fn node(id: &str, kind: &str, props: Value, children: Vec<Node>) -> Node {
    Node {
        id: id.into(),
        kind: kind.into(),
        props: serde_json::from_value(props).unwrap(),
        children,
        copy_of: None,
    }
}

pub fn text(id: &str) -> Node {
    node(id, "text", json!({"text": id.to_uppercase(), "color": "var(--text-strong)"}), vec![])
}

impl Host {
    pub fn new(root: Node) -> Self {
        let description = Description::default();
        Self { root, selected: vec![], catalog: catalog(), description, locked: vec![], undo: vec![] }
    }

    /// `page[card[a b c] aside[d]]`
    pub fn sample() -> Self {
        let card = json!({"display": "flex", "gap": "8px", "backgroundColor": "#fafafa"});
        let card = node("card", "frame", card, vec![text("a"), text("b"), text("c")]);
        Self::new(node(
            "page",
            "frame",
            json!({}),
            vec![card, node("aside", "frame", json!({}), vec![text("d")])],
        ))
    }

    pub fn get(&self, id: &str) -> &Node {
        self.root.walk().find(|node| node.id == id).unwrap()
    }

    pub fn props(&self, id: &str) -> Value {
        json!(self.get(id).props)
    }

    /// The tree's shape, with `+` for each node that the sample did not have.
    pub fn outline(&self) -> String {
        fn outline(node: &Node) -> String {
            let id = if node.id.ends_with(|c: char| c.is_ascii_digit()) { "+" } else { &node.id };
            let children: Vec<_> = node.children.iter().map(outline).collect();
            if children.is_empty() { id.into() } else { format!("{id}[{}]", children.join(" ")) }
        }
        outline(&self.root)
    }

    /// Runs and commits one call that must succeed, and returns what the model is told.
    pub fn call(&mut self, tool: &str, arguments: Value) -> String {
        commit_calls(self, &[(tool, arguments)])
    }

    pub fn run(&mut self, turns: Vec<ScriptedTurn>) -> Result<Response> {
        garzone::respond(self, &mut ScriptedDriver::new(turns), "Do it")
    }
}

/// Runs calls that must succeed, commits them, and returns the answer to the last.
pub fn commit_calls(port: &mut dyn ToolPort, calls: &[(&str, Value)]) -> String {
    let mut session = Session::open(port).unwrap();
    let mut answer = String::new();
    for (tool, arguments) in calls {
        let result = session.call(tool, &arguments.to_string()).unwrap();
        assert_eq!(result.status, CallStatus::Ok, "{tool} {arguments}: {}", result.content);
        answer = result.content;
    }
    session.commit("test").unwrap();
    answer
}

/// Runs a call that must be malformed, change nothing, and teach `lesson`.
#[track_caller]
pub fn assert_malformed(port: &mut dyn ToolPort, tool: &str, arguments: impl ToString, lesson: &str) {
    let mut session = Session::open(port).unwrap();
    let result = session.call(tool, &arguments.to_string()).unwrap();
    assert_eq!(result.status, CallStatus::Malformed, "{}: {}", arguments.to_string(), result.content);
    assert!(result.content.contains(lesson), "{:?} lacks {lesson:?}", result.content);
    assert_eq!(session.edits(), []);
}

pub fn set(ids: &[&str], props: Value) -> ScriptedTurn {
    ScriptedTurn::call("setProp", json!({"nodeIds": ids, "props": props}))
}

pub fn done() -> ScriptedTurn {
    ScriptedTurn::say("Done.")
}

fn find_mut<'a>(node: &'a mut Node, id: &str) -> Option<&'a mut Node> {
    if node.id == id { Some(node) } else { node.children.iter_mut().find_map(|child| find_mut(child, id)) }
}

fn detach(node: &mut Node, id: &str) -> Option<Node> {
    match node.children.iter().position(|child| child.id == id) {
        Some(at) => Some(node.children.remove(at)),
        None => node.children.iter_mut().find_map(|child| detach(child, id)),
    }
}

fn attach(root: &mut Node, parent: &str, index: usize, node: Node) -> Option<()> {
    let siblings = &mut find_mut(root, parent)?.children;
    (index <= siblings.len()).then(|| siblings.insert(index, node))
}

/// `None` if the edit does not fit the tree, which may then be half changed.
pub fn apply(root: &mut Node, edit: &Edit) -> Option<()> {
    match edit {
        Edit::Set { id, key, value, was } => {
            (find_mut(root, id)?.props.set(key, value.clone()) == *was).then_some(())
        }
        Edit::Insert { parent, index, node } => attach(root, parent, *index, node.clone()),
        Edit::Move { id, parent, index } => {
            detach(root, id).and_then(|node| attach(root, parent, *index, node))
        }
        Edit::Remove { id } => detach(root, id).map(drop),
    }
}

impl ToolPort for Host {
    fn get_selection(&mut self) -> Result<Selection> {
        Ok(Selection { root: self.root.id.clone(), ids: self.selected.clone() })
    }

    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        let read = |id: &NodeId| {
            let children = self
                .root
                .walk()
                .flat_map(|parent| parent.children.iter().map(move |child| (Some(parent), child)));
            let (parent, node) =
                [(None, &self.root)].into_iter().chain(children).find(|(_, node)| node.id == *id)?;
            Some(NodeRecord {
                id: node.id.clone(),
                kind: node.kind.clone(),
                props: node.props.clone(),
                parent: parent.map(|parent| parent.id.clone()),
                children: node.children.iter().map(|child| child.id.clone()).collect(),
                ..NodeRecord::default()
            })
        };
        Ok(ids.iter().map(read).collect())
    }

    fn list_tokens(&mut self) -> Result<Option<Catalog>> {
        Ok(Some(self.catalog.clone()))
    }

    fn commit(&mut self, change: &Change) -> Result<()> {
        let mut root = self.root.clone();
        for edit in &change.edits {
            apply(&mut root, edit).ok_or_else(|| Error::port(format!("this edit does not fit: {edit:?}")))?;
        }
        self.undo.push(std::mem::replace(&mut self.root, root));
        Ok(())
    }

    fn check_edit(&mut self, edit: &Edit) -> Result<Option<String>> {
        Ok(self.locked.contains(edit.target()).then(|| "it is locked".into()))
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(self.description.clone())
    }
}

/// A host whose `read_nodes` is a function, for trees too large or too broken to hold.
pub struct Virtual<F> {
    pub read: F,
    pub selected: Vec<NodeId>,
    pub nodes_read: usize,
    pub commits: usize,
}

impl<F: FnMut(&str) -> Option<NodeRecord>> Virtual<F> {
    pub fn new(read: F) -> Self {
        Self { read, selected: vec![], nodes_read: 0, commits: 0 }
    }
}

pub fn record<C: Into<NodeId>>(
    id: &str,
    parent: Option<&str>,
    children: impl IntoIterator<Item = C>,
) -> Option<NodeRecord> {
    let children = children.into_iter().map(Into::into).collect();
    Some(NodeRecord {
        id: id.into(),
        kind: "frame".into(),
        parent: parent.map(Into::into),
        children,
        ..NodeRecord::default()
    })
}

impl<F: FnMut(&str) -> Option<NodeRecord>> ToolPort for Virtual<F> {
    fn get_selection(&mut self) -> Result<Selection> {
        Ok(Selection { root: "page".into(), ids: self.selected.clone() })
    }

    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        self.nodes_read += ids.len();
        Ok(ids.iter().map(|id| (self.read)(id)).collect())
    }

    fn commit(&mut self, _: &Change) -> Result<()> {
        self.commits += 1;
        Ok(())
    }
}
