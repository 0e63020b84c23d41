//! Sends a host each type and each kind of value that its description lets through.

use foldhash::HashSet;

use super::fixture::{Fixture, TestNodes, add, set};
use super::replica::{is_same, shown};
use super::report::{CheckResult, NotPassed, require};
use super::samples::samples;
use crate::error::ErrorKind;
use crate::port::{Form, read_checked};
use crate::tree::vocabulary::{PROPS, PropKind, longhands, prop_kind};
use crate::tree::{Edit, Node, NodeId, Props, Scalar};

const MAX_FAULTS_LISTED: usize = 12;

pub(super) fn values(fixture: &mut Fixture<'_>, nodes: &TestNodes) -> CheckResult {
    let host = fixture.host;
    let fixed = host.type_specs.iter().filter(|(_, spec)| spec.insert == Some(false));
    let kinds = host.insertable().chain(fixed.map(|(kind, _)| kind.as_str()));
    let mut trial = Trial { fixture, frame: &nodes.frame, faults: Vec::new(), tried: HashSet::default() };
    kinds.filter(|kind| *kind != "instance").try_for_each(|kind| trial.try_type(kind))?;
    let (mut faults, most) = (trial.faults, MAX_FAULTS_LISTED);
    if faults.len() > most {
        let more = format!("and {} more", faults.len() - most);
        faults.splice(most.., [more]);
    }
    require!(faults.is_empty(), "{}. Take each, or leave it out of describe", faults.join("; "));
    Ok(())
}

struct Trial<'a, 'f> {
    fixture: &'a mut Fixture<'f>,
    frame: &'a NodeId,
    faults: Vec<String>,
    /// The props that some type has had all the values of.
    tried: HashSet<&'f str>,
}

impl<'f> Trial<'_, 'f> {
    fn try_type(&mut self, kind: &str) -> CheckResult {
        let Some(node) = self.new_node(kind)? else { return Ok(()) };
        let id = node.id.clone();
        if !self.commit(add(self.frame, 0, node), format!("inserting a {kind}"))? {
            return Ok(());
        }
        let mut props = Props::new();
        for key in self.keys_of(kind) {
            let mut values = samples(self.fixture, key);
            if !self.tried.insert(key) {
                values.truncate(2);
            }
            props.set(key, self.try_prop(kind, &id, key, &values)?);
        }
        let Some(node) = self.new_node(kind)?.filter(|node| node.copy_of.is_none()) else { return Ok(()) };
        let node = Node { props, ..node };
        if self.commit(
            add(self.frame, 0, node.clone()),
            format!("inserting a {kind} with {}", shown(&node.props)),
        )? {
            for (key, value) in node.props.iter() {
                let held = self.read(&node.id, key)?;
                if self.must_read_back(key) && held.as_ref().is_some_and(|held| !is_same(held, value)) {
                    self.faults.push(format!(
                        "a {kind} inserted with {key} {} has {}",
                        shown(value),
                        shown(held)
                    ));
                }
            }
        }
        Ok(())
    }

    /// A bare node, or else a duplicate of one that a model cannot insert.
    fn new_node(&mut self, kind: &str) -> CheckResult<Option<Node>> {
        let node = self.fixture.node(kind, Vec::new())?;
        if self.fixture.host.insertable().any(|insertable| insertable == kind) {
            return Ok(Some(node));
        }
        let mut sources = self.fixture.page.records().skip(1).filter(|node| !node.id.contains('/'));
        let source = sources.find(|source| source.kind == kind && source.children.is_empty());
        Ok(source.map(|source| Node {
            props: source.props.clone(),
            copy_of: Some(source.id.clone()),
            ..node
        }))
    }

    /// The props that the type lists, or else those that a model would most likely give it.
    fn keys_of(&self, kind: &str) -> Vec<&'f str> {
        let host = self.fixture.host;
        let is_likely = |key: &str| {
            let usual = match key {
                "icon" => "icon",
                "src" | "objectFit" => "image",
                "color" | "lineHeight" | "letterSpacing" | "verticalAlign" => "text",
                _ if key.starts_with("text") || key.starts_with("font") => "text",
                _ => self.fixture.frame_type,
            };
            kind == usual
        };
        let has_list = host.type_specs.get(kind).is_some_and(|spec| spec.props.is_some());
        let is_expanded = |key: &str| {
            longhands(key).is_some_and(|sides| sides.iter().all(|side| host.lists(side)))
                || prop_kind(key) == Some(PropKind::Composite)
                    && !matches!(key, "boxShadow" | "backgroundImage")
        };
        let own = host.props.iter().flatten().map(|key| key.as_str()).filter(|key| prop_kind(key).is_none());
        let keys = PROPS.iter().copied().chain(own).filter(|key| host.takes(kind, key) && !is_expanded(key));
        keys.filter(|key| has_list || is_likely(key)).collect()
    }

    /// Sets each value and then unsets the prop. Gives the first value that the host took.
    fn try_prop(
        &mut self,
        kind: &str,
        id: &NodeId,
        key: &str,
        values: &[Scalar],
    ) -> CheckResult<Option<Scalar>> {
        let (mut taken, mut unread) = (None, Vec::new());
        for value in values {
            let what = format!("{key} {} on a {kind}", shown(value));
            let was = self.read(id, key)?;
            if !self.commit(set(id, key, Some(value), was.as_ref()), what.clone())? {
                continue;
            }
            taken = taken.or(Some(value.clone()));
            match self.read(id, key)? {
                _ if !self.must_read_back(key) => {}
                Some(held) if is_same(&held, value) => {}
                Some(held) => self.faults.push(format!("{what} reads back as {}", shown(held))),
                None => unread.push(what),
            }
        }
        // One value may be the host's default, which it need not show.
        if unread.len() > usize::from(values.len() > 1) {
            self.faults.push(format!("{} does not read back", unread.join(" or ")));
        }
        if let Some(was) = self.read(id, key)? {
            self.commit(set(id, key, None, Some(&was)), format!("unsetting {key} on a {kind}"))?;
        }
        Ok(taken)
    }

    /// A host that only names its props has promised no more than to take their values.
    fn must_read_back(&self, key: &str) -> bool {
        let Fixture { host, catalog, .. } = &*self.fixture;
        host.has_specs() && host.values(key, catalog).form != Form::Any
    }

    fn read(&mut self, id: &NodeId, key: &str) -> CheckResult<Option<Scalar>> {
        match read_checked(self.fixture.port, std::slice::from_ref(id))?.remove(0) {
            Some(node) => Ok(node.props.get(key).cloned()),
            None => Err(NotPassed::Wrong(format!("{id:?} should be there, but reads as null"))),
        }
    }

    /// Whether the host took the edit. A veto is no fault.
    fn commit(&mut self, edit: Edit, what: String) -> CheckResult<bool> {
        if self.fixture.veto(&edit)?.is_some() {
            return Ok(false);
        }
        match self.fixture.port.commit(&self.fixture.change(vec![edit])) {
            Err(error) if error.kind() == ErrorKind::Cancelled => Err(error.into()),
            Err(error) => {
                self.faults.push(format!("{what} failed ({error})"));
                Ok(false)
            }
            Ok(()) => Ok(true),
        }
    }
}
