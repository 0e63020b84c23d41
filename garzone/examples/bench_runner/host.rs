//! A host with a tree of its own.

use std::fs;

use foldhash::HashMap;
use garzone::{Catalog, Change, Edit, Error, Node, NodeId, NodeRecord, Result, Selection, ToolPort};

type Nodes = HashMap<NodeId, NodeRecord>;

/// Every response starts from `pristine`; a commit copies the nodes that it changes into `changed`.
pub struct Host {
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
    pub fn open(tree: &str, tokens: &str, selected: Vec<NodeId>) -> crate::Result<Self> {
        let root: Node = serde_json::from_slice(&fs::read(tree)?)?;
        let mut pristine = Nodes::default();
        add(&mut pristine, None, &root);
        let selection = Selection { root: root.id, ids: selected };
        Ok(Self { pristine, changed: Nodes::default(), selection, catalog: Catalog::load([tokens])? })
    }

    /// Forgets every commit.
    pub fn restore(&mut self) {
        self.changed.clear();
    }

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
