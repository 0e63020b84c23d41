//! A small host that can be given one fault at a time.

use std::collections::BTreeMap;

use garzone::port::Component;
use garzone::{Change, Description, Edit, Error, Node, NodeId, NodeRecord, Result, Selection, ToolPort};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    None,
    Cycle,
    MissingChild,
    WrongParent,
    DropsUnknownIds,
    SortsAnswers,
    StaleSelection,
    DriftingReads,
    RepeatsIds,
    UnknownProp,
    InsertAppends,
    InsertDropsProps,
    MoveCountsBeforeLeaving,
    MoveKeepsParent,
    RemoveKeepsDescendants,
    RemoveDoesNothing,
    NullIsIgnored,
    NullIsEmptyText,
    SetKeepsOldValue,
    TokenBecomesHex,
    RemovesFirst,
    CopyClonesChildren,
    InstanceHasNoParts,
    HalfCommit,
    IgnoresUnknownNodes,
    VetoesAll,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Host {
    pub nodes: BTreeMap<NodeId, NodeRecord>,
    pub props: Option<Vec<&'static str>>,
    fault: Fault,
    counter: i32,
}

impl Host {
    pub fn new(fault: Fault) -> Self {
        let mut host = Self { nodes: BTreeMap::new(), props: None, fault, counter: 100 };
        let page = r#"{"id": "1", "type": "frame", "children": [
            {"id": "2", "type": "frame", "props": {"backgroundColor": "var(--surface-raised)"}, "children": [
                {"id": "3", "type": "text", "props": {"text": "Hi", "color": "var(--text-primary)"}}]}]}"#;
        host.add(&serde_json::from_str(page).unwrap(), None);
        match fault {
            Fault::Cycle => host.node("3").unwrap().children.push("1".into()),
            Fault::MissingChild => host.node("2").unwrap().children.push("9".into()),
            Fault::WrongParent => host.node("3").unwrap().parent = Some("1".into()),
            _ => {}
        }
        host
    }

    fn node(&mut self, id: &str) -> Result<&mut NodeRecord> {
        self.nodes.get_mut(id).ok_or_else(|| Error::port(format!("no node {id}")))
    }

    fn add(&mut self, node: &Node, parent: Option<&NodeId>) {
        let mut record = NodeRecord { id: node.id.clone(), kind: node.kind.clone(), ..NodeRecord::default() };
        record.parent = parent.cloned();
        record.children = node.children.iter().map(|child| child.id.clone()).collect();
        if self.fault != Fault::InsertDropsProps {
            record.props = node.props.clone();
        }
        if let Some(source) = node.copy_of.as_ref().filter(|_| self.fault == Fault::CopyClonesChildren) {
            record.children.extend(self.nodes[source].children.clone());
        }
        self.nodes.insert(node.id.clone(), record);
        node.children.iter().for_each(|child| self.add(child, Some(&node.id)));
    }

    fn detach(&mut self, id: &str) -> Result<(NodeId, usize)> {
        let parent = self.node(id)?.parent.clone().unwrap();
        let siblings = &mut self.node(&parent)?.children;
        let at = siblings.iter().position(|child| child == id).unwrap();
        siblings.remove(at);
        Ok((parent, at))
    }

    fn apply(&mut self, edit: &Edit) -> Result<()> {
        let fault = self.fault;
        match edit {
            Edit::Set { id, key, value, was } => {
                assert!(self.props.as_ref().is_none_or(|listed| listed.contains(&key.as_str())), "{key}");
                let value = match (fault, value) {
                    (Fault::NullIsIgnored, None) => return Ok(()),
                    (Fault::NullIsEmptyText, None) => Some("".into()),
                    (Fault::SetKeepsOldValue, Some(_)) if was.is_some() => was.clone(),
                    (Fault::TokenBecomesHex, Some(value)) if value.to_string().starts_with("var(") => {
                        Some("#111".into())
                    }
                    _ => value.clone(),
                };
                self.node(id)?.props.set(key, value);
            }
            Edit::Insert { parent, index, node } => {
                let siblings = &mut self.node(parent)?.children;
                siblings.insert(
                    if fault == Fault::InsertAppends { siblings.len() } else { *index },
                    node.id.clone(),
                );
                self.add(node, Some(parent));
            }
            Edit::Move { id, parent, index } => {
                let (from, at) = self.detach(id)?;
                let early = fault == Fault::MoveCountsBeforeLeaving && from == *parent && at < *index;
                self.node(parent)?.children.insert(index - usize::from(early), id.clone());
                if fault != Fault::MoveKeepsParent {
                    self.node(id)?.parent = Some(parent.clone());
                }
            }
            Edit::Remove { .. } if fault == Fault::RemoveDoesNothing => {}
            Edit::Remove { id } => {
                self.detach(id)?;
                let mut leaving = vec![id.clone()];
                while let Some(id) = leaving.pop() {
                    let children = self.nodes.remove(&id).into_iter().flat_map(|node| node.children);
                    leaving.extend(children.filter(|_| fault != Fault::RemoveKeepsDescendants));
                }
            }
        }
        Ok(())
    }
}

impl ToolPort for Host {
    fn get_selection(&mut self) -> Result<Selection> {
        let selected = if self.fault == Fault::StaleSelection { "9" } else { "2" };
        Ok(Selection { root: "1".into(), ids: vec![selected.into()] })
    }

    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        if self.fault == Fault::DriftingReads {
            self.counter += 1;
            self.nodes.get_mut("3").unwrap().props.set("left", Some(self.counter.into()));
        }
        let mut answers: Vec<_> = ids.iter().map(|id| self.nodes.get(id).cloned()).collect();
        match self.fault {
            Fault::DropsUnknownIds => answers.retain(Option::is_some),
            Fault::SortsAnswers => answers.sort_by_key(|node| node.as_ref().map(|node| node.id.clone())),
            _ => {}
        }
        Ok(answers)
    }

    fn commit(&mut self, change: &Change) -> Result<()> {
        let mut edits: Vec<_> = change.edits.iter().collect();
        if self.fault == Fault::RemovesFirst {
            edits.sort_by_key(|edit| !matches!(edit, Edit::Remove { .. }));
        }
        let before = self.clone();
        let result = edits.into_iter().try_for_each(|edit| self.apply(edit));
        match self.fault {
            Fault::IgnoresUnknownNodes => return Ok(()),
            Fault::HalfCommit => {}
            _ if result.is_err() => *self = before,
            _ => {}
        }
        result
    }

    fn check_edit(&mut self, _: &Edit) -> Result<Option<String>> {
        Ok((self.fault == Fault::VetoesAll).then(|| "locked".into()))
    }

    fn new_id(&mut self) -> Result<Option<NodeId>> {
        self.counter += i32::from(self.fault != Fault::RepeatsIds);
        Ok(Some(self.counter.to_string().into()))
    }

    fn describe(&mut self) -> Result<Description> {
        let mut description = Description::default();
        let listed =
            if self.fault == Fault::UnknownProp { Some(vec!["bgColour"]) } else { self.props.clone() };
        description.props = listed.map(|keys| keys.into_iter().map(Into::into).collect());
        if self.fault == Fault::InstanceHasNoParts {
            description.components.push(Component { id: "2".into(), name: "Card".into() });
        }
        Ok(description)
    }
}
