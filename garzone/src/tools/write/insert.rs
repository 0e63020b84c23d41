//! `insertNode` and `insertSubtree`.

use super::component_names::component_id;
use super::divider::{is_divider, move_color};
use super::fit::check_new;
use super::host_values::state_implied_layout;
use super::meanings::{Target, flow_in, plain_props};
use super::new_fills::NewFills;
use super::new_node::NewNode;
use super::overrides;
use super::place::{InsertionPoint, first_node, is_leaf_type};
use super::position::{NO_FREE_SPACE, free_space, is_board};
use super::set::set_computed;
use super::sizes::{check_fills, is_unsized_frame, size_free_instances, sizes_of_new, take_heights};
use super::slots::{Fillings, fill, list_slots, take_fillings};
use super::text_color::{readable_colors, uncolored};
use super::values::{OrderedProps, prepare};
use super::vetoes::note_vetoes;
use super::wrapping::{may_need_wrapping, wrap_long_texts};
use crate::tokens::Theme;
use crate::tools::args::{Args, as_text};
use crate::tools::call_error::{CallError, CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::described::type_fault;
use crate::tools::faults::NewLayer;
use crate::tools::geometry::{Axis, PlacingRules, is_flex, rounded};
use crate::tools::raw_props::Overrides;
use crate::tools::read::quote::quoted;
use crate::tools::subject::Subject;
use crate::tools::working_copy::Slot;
use crate::tree::{Edit, Node, NodeId, NodeRecord, Props, Scalar, Text};

/// The overrides of new instances, whose layers exist only once they are inserted, each with its [`NewLayer`].
type Pending = Vec<(NodeId, usize, Overrides)>;

/// Where a new node is to stand.
#[derive(Clone, Copy)]
struct Position {
    /// As in [`NewLayer`].
    parent: Option<(usize, usize)>,
    /// As in [`Target`].
    flow: Option<Axis>,
    is_pencil: bool,
}

impl NewNode {
    /// Guards every node under the theme of `parent`, and leaves out what is wrong. That is noted as a fault, so the
    /// call can go on to find its others.
    pub fn build_in(
        self,
        tools: &mut ToolContext<'_>,
        parent: Option<Slot>,
        pending: &mut Pending,
    ) -> CallResult<Node> {
        let (theme, mark) = (tools.theme_inside(parent)?, tools.memory.faults.mark());
        let flow = flow_in(tools, parent, &NodeRecord::default())?;
        let position = Position { parent: None, flow, is_pencil: PlacingRules::of(tools).is_pencil() };
        let node = tools.under(&theme, |tools| self.build(tools, position, pending))?;
        tools.memory.faults.stop_if_refused(mark).map(|()| node)
    }

    fn build(
        self,
        tools: &mut ToolContext<'_>,
        position: Position,
        pending: &mut Pending,
    ) -> CallResult<Node> {
        let mut theme = tools.theme_write(&self.props).theme();
        if theme.is_empty() && tools.has_themes() {
            theme = self.theme_of_component(tools)?;
        }
        tools.under(&theme, |tools| self.build_under_own_theme(tools, position, pending))
    }

    /// A `component` that names none is refused when the props are checked.
    fn theme_of_component(&self, tools: &mut ToolContext<'_>) -> CallResult<Theme> {
        let Some((_, Some(reference))) = self.props.0.iter().find(|(key, _)| key == "component") else {
            return Ok(Theme::new());
        };
        match component_id(tools, as_text(reference.clone())).and_then(|id| tools.resolve(&id)) {
            Ok(component) => Ok(tools.theme_after(component, Theme::new(), &Default::default())?),
            Err(fatal @ CallError::Fatal(_)) => Err(fatal),
            Err(_) => Ok(Theme::new()),
        }
    }

    fn build_under_own_theme(
        mut self,
        tools: &mut ToolContext<'_>,
        position: Position,
        pending: &mut Pending,
    ) -> CallResult<Node> {
        let mark = tools.memory.faults.mark();
        self.faults.iter().for_each(|fault| tools.memory.faults.add(fault));
        let kind = self.known_type(tools);
        let known = tools.memory.faults.note(kind)?;
        self.kind = known.clone().unwrap_or_else(|| self.likely_type().into());
        if position.is_pencil {
            self.pass_down();
        }
        let Self { mut kind, props, children: drafts, overrides, name, .. } = self;
        let label = props.get("name").or(props.get("text")).cloned().map(as_text);
        let layer = NewLayer { kind: kind.clone(), label: label.clone(), parent: position.parent };
        let layer = tools.memory.faults.add_layer(layer);
        let names_component =
            props.0.iter().any(|(key, value)| key.eq_ignore_ascii_case("component") && value.is_some());

        let props =
            plain_props(tools, props, Target { kind: &kind, held: &Props::new(), flow: position.flow });
        let settings = OrderedProps::new(tools, props).and_then(|mut props| {
            if drafts.is_empty()
                && is_divider(&NodeRecord { kind: kind.clone(), ..NodeRecord::default() }, &props)
            {
                move_color(tools, &mut props)?;
            }
            prepare(tools, props)
        });
        tools.questions.are_about(|| Subject::new_node(&kind, label.as_deref()));
        let mut props = Props::new();
        for (key, value) in tools.memory.faults.note(settings)?.unwrap_or_default() {
            props.set(&key, value);
        }
        if known.is_some() {
            let checked = check_node(&kind, !drafts.is_empty(), names_component, !overrides.0.is_empty());
            let is_sound = tools.memory.faults.note(checked)?.is_some();
            // A frame stands in for it, so that the nodes around it are still checked.
            if !is_sound || kind == "instance" && props.get("component").is_none() {
                (kind, props) = ("frame".into(), Props::new());
            }
            check_new(&mut tools.memory.faults, &kind, !drafts.is_empty(), &mut props);
        }
        tools.memory.faults.are_on(mark, layer);

        state_implied_layout(tools, &kind, &mut props);
        let has_flow = match props.text("display") {
            None => position.is_pencil || props.get("flexDirection").is_some(),
            Some(_) => is_flex(&props),
        };
        let flow = (has_flow && kind != "instance").then(|| Axis::main(&props));
        let build = |(index, draft): (usize, Self)| {
            draft.build(tools, Position { parent: Some((layer, index)), flow, ..position }, pending)
        };
        let children = drafts.into_iter().enumerate().map(build).collect::<CallResult<_>>()?;
        let (id, mark) = (tools.new_id()?, tools.memory.faults.mark());
        tools.memory.faults.set_id(layer, &id);
        pending
            .extend((kind == "instance" && !overrides.0.is_empty()).then(|| (id.clone(), layer, overrides)));
        if let Some(name) = name.filter(|name| !name.is_empty()) {
            let named = tools.give_name(&name, &id);
            tools.memory.faults.note(named)?;
            tools.memory.faults.are_on(mark, layer);
        }
        Ok(Node { id, kind, props, children, copy_of: None })
    }

    /// Its type as the vocabulary or the host spells it. Only an instance may leave that out.
    fn known_type(&self, tools: &ToolContext<'_>) -> CallResult<Text> {
        let types = || tools.host.insertable();
        let given = if self.kind.is_empty() && self.props.has("component") { "instance" } else { &self.kind };
        if let Some(kind) = types()
            .find(|kind| *kind == given)
            .or_else(|| types().find(|kind| kind.eq_ignore_ascii_case(given)))
        {
            return Ok(kind.into());
        }
        if given.is_empty() {
            malformed!("type is missing. Use one of: {}.", types().collect::<Vec<_>>().join(", "));
        }
        malformed!("{}", type_fault(tools, given))
    }

    /// The type under which the props of a node without a known one are checked.
    fn likely_type(&self) -> &'static str {
        ["text", "icon"]
            .into_iter()
            .find(|key| self.children.is_empty() && self.props.has(key))
            .unwrap_or("frame")
    }
}

fn check_node(kind: &str, has_children: bool, has_component: bool, has_overrides: bool) -> CallResult<()> {
    if is_leaf_type(kind) && has_children {
        malformed!("A node of type {kind} takes no children. Put them in a frame.");
    }
    if (kind == "instance") != has_component {
        malformed!("An instance needs props.component, and no other type has it.");
    }
    if kind != "instance" && has_overrides {
        malformed!("Only an instance has overrides. Put the props of a {kind} in props.");
    }
    Ok(())
}

pub(in crate::tools) fn insert_node(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
    insert(tools, args, NewNode::from_args(args.text("type")?.unwrap_or_default(), args)?)
}

pub(in crate::tools) fn insert_subtree(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
    let mut top: NewNode = args.require("subtree", Args::get)?;
    top.name = top.name.or(args.text("as")?);
    insert(tools, args, top)
}

fn insert(tools: &mut ToolContext<'_>, args: &Args<'_>, draft: NewNode) -> CallResult<String> {
    let mut pending = Pending::new();
    let is_first = tools.copy.edits_of_call().is_empty();
    let parent = first_node(tools, args, "parentId")?;
    let mut node = draft.build_in(tools, parent, &mut pending)?;
    let mut report = format!("Done. The new id is {}.", quoted(&node.id));
    if is_first && node.walk().skip(1).any(|layer| layer.props.get("name").is_some()) {
        let pattern = format!("{}/NAME", tools.stand_ins.shorten(&node.id));
        report += &format!(" Until saved, {} is its layer of that name.", quoted(&pattern));
    }
    let place = InsertionPoint::from_args(tools, args)?;
    if node.props.get("left").is_none()
        && tools.host.takes(&node.kind, "left")
        && is_board(tools, place.parent)
    {
        match free_space(tools, place.parent, None)? {
            Some([0.0, 0.0]) => {}
            Some([left, top]) => {
                let top = node.props.get("top").cloned().unwrap_or(rounded(top));
                node.props.set("left", Some(rounded(left)));
                node.props.set("top", Some(top));
            }
            None => report += NO_FREE_SPACE,
        }
    }
    let (rules, mut heights, mut free_frames, mut texts) =
        (PlacingRules::of(tools), Vec::new(), Vec::new(), Vec::new());
    if rules.are_stated {
        uncolored(&node, !rules.is_pencil(), &mut texts);
    }
    let mut fills = NewFills::default();
    if rules.is_pencil() {
        let is_in_layout = is_flex(&tools.copy.effective(place.parent)?.props);
        check_fills(&mut tools.memory.faults, &node, is_in_layout);
        fills = NewFills::take(tools, &mut node, place.parent)?;
        take_heights(&mut node, &mut heights);
        free_frames.extend(node.walk().filter(|node| is_unsized_frame(node)).map(|node| node.id.clone()));
    }
    let instances = node.walk().filter(|node| node.kind == "instance");
    let instances: Vec<NodeId> = instances.map(|node| node.id.clone()).collect();
    let long = node.walk().filter(|node| node.kind == "text" && may_need_wrapping(&node.props));
    let long: Vec<NodeId> = long.map(|node| node.id.clone()).collect();
    let is_bare_instance = node.kind == "instance" && node.children.is_empty();
    let (at, mut fillings) = (tools.copy.edits().len(), Fillings::new());
    let whole = tools.copy.draft().is_some().then(|| node.clone());
    take_fillings(&mut node, &mut fillings);
    if let Err(error) = place.insert(tools, node) {
        // What the draft has refused is not among the edits.
        let (mark, is_refused) = (tools.memory.faults.mark(), tools.copy.edits().len() == at);
        if let (CallError::Malformed(_), Some(whole), true) = (&error, whole, is_refused) {
            note_vetoes(tools, &whole, place.parent)?;
        }
        if !tools.memory.faults.has_any_since(mark) {
            return Err(error);
        }
        return apply_overrides(tools, pending).map(|()| report);
    }
    fill(tools, &fillings)?;

    // What could be worked out only with the node in place goes into the insert, which is then made again.
    let mut found = sizes_of_new(tools, &free_frames, heights)?;
    found.extend(readable_colors(tools, &texts)?);
    if !is_first {
        // Only a whole call can be taken back, so here it follows the insert.
        for (id, key, value) in found {
            let slot = tools.resolve(&id)?;
            set_computed(tools, slot, &key, value)?;
        }
    } else if let Some(Edit::Insert { node, .. }) = tools.copy.edits().get(at).filter(|_| !found.is_empty()) {
        let mut node = node.clone();
        found.sort_by(|a, b| a.0.cmp(&b.0));
        complete(&mut node, &found);
        fillings.iter_mut().flat_map(|(_, nodes)| nodes).for_each(|node| complete(node, &found));
        tools.copy.restart_call();
        tools.memory.layouts.roll_back_to(tools.copy.edits().len());
        tools.memory.notes.clear();
        InsertionPoint::from_args(tools, args)?.insert(tools, node)?;
        fill(tools, &fillings)?;
    }
    apply_overrides(tools, pending)?;
    fills.finish(tools)?;
    wrap_long_texts(tools, &long)?;
    size_free_instances(tools, &instances)?;
    if is_bare_instance {
        let instance = tools.resolve(&instances[0])?;
        report.extend(list_slots(tools, instance)?.map(|slots| format!(" Its slots: {slots}.")));
    }
    Ok(report)
}

/// An instance is missing only if the call has a fault already.
fn apply_overrides(tools: &mut ToolContext<'_>, pending: Pending) -> CallResult<()> {
    for (instance, layer, props) in pending {
        if tools.copy.find(&instance)?.is_some() {
            let mark = tools.memory.faults.mark();
            overrides::apply(tools, &instance, props)?;
            tools.memory.faults.are_on(mark, layer);
        }
    }
    Ok(())
}

/// Sets props in a subtree. They are sorted by id.
fn complete(node: &mut Node, props: &[(NodeId, Text, Scalar)]) {
    let first = props.partition_point(|(id, ..)| *id < node.id);
    for (_, key, value) in props[first..].iter().take_while(|(id, ..)| *id == node.id) {
        node.props.set(key, Some(value.clone()));
    }
    node.children.iter_mut().for_each(|child| complete(child, props));
}
