//! Whole responses against the scripted provider of `bench/peers`, on a host with a tree of its own.
//!
//! `bench_loop BASE_URL WORKLOAD REPEATS` prints the characters of text and the successful calls of the last.

use std::path::PathBuf;

use foldhash::HashMap;
use garzone::{
    CallStatus, Catalog, Change, Edit, Error, Event, Node, NodeId, NodeRecord, Provider, ProviderOptions,
    Request, Result, Selection, ToolPort, respond,
};

type Nodes = HashMap<NodeId, NodeRecord>;

/// Every response starts from `pristine`; a commit copies the nodes that it changes into `changed`.
struct Host {
    pristine: Nodes,
    changed: Nodes,
    selection: Selection,
    catalog: Catalog,
}

fn add(nodes: &mut Nodes, parent: Option<&NodeId>, node: &Node) {
    let record = NodeRecord {
        id: node.id.clone(),
        kind: node.kind.clone(),
        props: node.props.clone(),
        parent: parent.cloned(),
        children: node.children.iter().map(|child| child.id.clone()).collect(),
        ..NodeRecord::default()
    };
    nodes.insert(node.id.clone(), record);
    node.children.iter().for_each(|child| add(nodes, Some(&node.id), child));
}

impl Host {
    fn node_mut(&mut self, id: &NodeId) -> &mut NodeRecord {
        self.changed.entry(id.clone()).or_insert_with(|| self.pristine[id].clone())
    }
}

impl ToolPort for Host {
    fn get_selection(&mut self) -> Result<Selection> {
        Ok(self.selection.clone())
    }

    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        Ok(ids.iter().map(|id| self.changed.get(id).or_else(|| self.pristine.get(id)).cloned()).collect())
    }

    fn list_tokens(&mut self) -> Result<Option<Catalog>> {
        Ok(Some(self.catalog.clone()))
    }

    fn commit(&mut self, change: &Change) -> Result<()> {
        for edit in &change.edits {
            match edit {
                Edit::Set { id, key, value, .. } => drop(self.node_mut(id).props.set(key, value.clone())),
                Edit::Insert { parent, index, node } => {
                    self.node_mut(parent).children.insert(*index, node.id.clone());
                    add(&mut self.changed, Some(parent), node);
                }
                _ => return Err(Error::port("no workload moves or removes a node")),
            }
        }
        Ok(())
    }
}

#[derive(serde::Deserialize)]
struct Job {
    prompt: String,
    selection: Vec<NodeId>,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [base_url, workload, repeats] = &arguments[..] else {
        return Err("usage: bench_loop BASE_URL WORKLOAD REPEATS".into());
    };
    let inputs = PathBuf::from(std::env::var("PEERS_INPUTS")?);
    let job: Job = serde_json::from_slice(&std::fs::read(inputs.join("request.json"))?)?;
    let root: Node = serde_json::from_slice(&std::fs::read(inputs.join("document.json"))?)?;
    let mut host = Host {
        pristine: Nodes::default(),
        changed: Nodes::default(),
        selection: Selection { root: root.id.clone(), ids: job.selection },
        catalog: Catalog::load([inputs.join("tokens.json")])?,
    };
    add(&mut host.pristine, None, &root);
    let model = ProviderOptions::new(format!("compatible/{workload}"));
    let mut provider =
        Provider::with_options(&ProviderOptions { base_url: Some(base_url.clone()), ..model })?;

    let (mut text_chars, mut tool_calls) = (0, 0);
    for _ in 0..repeats.parse::<usize>()? {
        (text_chars, tool_calls) = (0, 0);
        host.changed.clear();
        let request = Request::new(&job.prompt).max_turns(u32::MAX).on_event(|event| match event {
            Event::TextDelta { text } => text_chars += text.len(),
            Event::ToolResult { status: CallStatus::Ok, .. } => tool_calls += 1,
            _ => {}
        });
        respond(&mut host, &mut provider, request)?;
    }
    println!(r#"{{"text_chars": {text_chars}, "tool_calls": {tool_calls}}}"#);
    Ok(())
}
