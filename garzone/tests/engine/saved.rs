//! What the model reads is what is saved: random calls, with refusals and dry runs between them.

use std::collections::BTreeSet;

use fastrand::Rng;
use garzone::document::Format;
use garzone::port::{Draft, HostLayout};
use garzone::tokens::Role;
use garzone::{
    CallStatus, Catalog, Change, Description, Document, Node, NodeId, NodeRecord, Result, Selection, Session,
    SessionOptions, ToolPort,
};
use serde_json::{Value, json};

use crate::corpus::{Designs, design_tests};
use crate::folder::folder;
use crate::pen_schema;

pub const LIBRARY: &str = include_str!("data/library.pen");
/// It imports `LIBRARY`.
const SCREEN: &str = include_str!("data/screen.pen");
const PRICING: &str = include_str!("../../../examples/pricing.pen");

design_tests! { own_designs() => random_calls_save_what_they_read, random_token_edits_save_what_they_read }

fn own_designs() -> Designs {
    let bare = LIBRARY.replace("\"variables\"", "\"unused\"");
    let designs = [("library", LIBRARY.into()), ("no variables", bare), ("pricing", PRICING.into())];
    let mut designs = Vec::from(designs.map(|(name, text)| (name.to_owned(), text)));
    designs.push(("Garzone's format".into(), native_library()));
    designs.push(("themed library".into(), themed_library()));
    designs.push(("imports".into(), SCREEN.into()));
    designs.push(("missing library".into(), SCREEN.replace("library.pen", "gone.pen")));
    designs
}

/// The library with two axes, one of which changes the spacing scale.
fn themed_library() -> String {
    let mut file: Value = serde_json::from_str(LIBRARY).unwrap();
    file["themes"] = json!({"Mode": ["Light", "Dark"], "Density": ["Normal", "Compact"]});
    let choices = json!([{"value": 6}, {"value": 3, "theme": {"Density": "Compact"}}]);
    file["variables"]["space-themed"] = json!({"type": "number", "value": choices});
    format!("{file:#}")
}

fn native_library() -> String {
    let text =
        |id: &str| json!({"id": id, "type": "text", "props": {"text": id, "color": "var(--text-primary)"}});
    let instance = |id: &str, of: &str, overrides| json!({"id": id, "type": "instance", "props": {"component": of}, "overrides": overrides});
    let frame = |id: &str, children| json!({"id": id, "type": "frame", "props": {"display": "flex", "gap": "8px"}, "children": children});
    let mut outline = instance("outline", "button", json!({"label": {"text": "Outline"}}));
    let mut button = frame("button", json!([text("label"), frame("badge", json!([text("count")]))]));
    let mut card = frame("card", json!([text("title"), instance("action", "outline", json!({}))]));
    for component in [&mut outline, &mut button, &mut card] {
        component["reusable"] = true.into();
    }
    let plain =
        instance("plain", "card", json!({"title": {"text": "Plain"}, "action/label": {"text": "Open"}}));
    let screen = frame(
        "screen",
        json!([plain, instance("go", "button", json!({"count": {"text": "2"}})), text("legal")]),
    );
    let mut page = frame("page", json!([button, outline, card, screen]));
    page["themes"] = json!({"Mode": ["Light", "Dark"], "Density": ["Normal", "Compact"]});
    page.to_string()
}

/// A document whose new ids follow from the number of the call, so that two runs can be compared.
struct Numbered {
    document: Document,
    has_draft: bool,
    call: usize,
    made: usize,
}

impl ToolPort for Numbered {
    fn get_selection(&mut self) -> Result<Selection> {
        self.document.get_selection()
    }
    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        self.document.read_nodes(ids)
    }
    fn list_tokens(&mut self) -> Result<Option<Catalog>> {
        self.document.list_tokens()
    }
    fn commit(&mut self, change: &Change) -> Result<()> {
        self.document.commit(change)
    }
    fn describe(&mut self) -> Result<Description> {
        let description = self.document.describe()?;
        Ok(Description { layout: (!self.has_draft).then_some(HostLayout::Css), ..description })
    }
    fn draft(&mut self) -> Result<Option<Box<dyn Draft>>> {
        if self.has_draft { self.document.draft() } else { Ok(None) }
    }
    fn new_id(&mut self) -> Result<Option<NodeId>> {
        self.made += 1;
        Ok(Some(format!("n{}-{}", self.call, self.made).into()))
    }
}

fn open(text: &str, has_draft: bool) -> Session<Numbered> {
    let project = folder(&[("design", text), ("library.pen", LIBRARY)]);
    let document = Document::open(project.path().join("design")).unwrap();
    let port = Numbered { document, has_draft, call: 0, made: 0 };
    Session::open_with(
        port,
        SessionOptions {
            read_budget: 1 << 26,
            checks: false,
            edit_tokens: true.into(),
            ..SessionOptions::default()
        },
    )
    .unwrap()
}

type Call = (&'static str, Value);

fn call(session: &mut Session<Numbered>, number: usize, (tool, arguments): &Call) -> (CallStatus, String) {
    (session.port_mut().call, session.port_mut().made) = (number, 0);
    let result = session
        .call(tool, &arguments.to_string())
        .unwrap_or_else(|error| panic!("{tool} {arguments}: {error}"));
    (result.status, result.content)
}

/// The whole tree and a search of it, each node with its props in one order.
fn read(session: &mut Session<Numbered>) -> Vec<String> {
    let reads =
        ["{}", r#"{"where": {"type": "text"}}"#].map(|query| session.call("readSubtree", query).unwrap());
    assert!(reads.iter().all(|read| read.status == CallStatus::Ok));
    let rows = reads.iter().flat_map(|read| crate::read_text::rows(&read.content));
    let lines = rows.filter_map(|mut row| {
        // Only a draft tells of slots, and so lists a layer of an instance for being one.
        row.notes.retain(|note| note != "slot");
        let is_part = row.instance.as_ref().is_some_and(|instance| *instance != row.id);
        let says_more = !row.notes.is_empty() || row.props.keys().any(|key| key != "name");
        let above = row.above.filter(|_| !is_part);
        (!is_part || says_more)
            .then(|| format!("{} in {above:?}: {:?} {:?} {:?}", row.id, row.kind, row.props, row.notes))
    });
    let others =
        reads.iter().flat_map(|read| read.content.lines()).filter(|line| line.starts_with("Under theme"));
    lines.chain(others.map(Into::into)).collect()
}

/// Each token with its value under each value of each axis.
fn token_values(catalog: &Catalog) -> Vec<String> {
    let axes = catalog.axes().iter();
    let themes =
        axes.flat_map(|axis| axis.values.iter().map(|value| [(axis.name.clone(), value.clone())].into()));
    let mut lines = Vec::new();
    for theme in themes.chain([Default::default()]) {
        for token in catalog.under(&theme).tokens() {
            lines.push(format!("{} {theme:?} {}", token.id, token.value.to_lowercase()));
        }
    }
    lines.sort_unstable();
    lines
}

#[track_caller]
fn assert_same(left: &[String], right: &[String], context: &str) {
    let difference = left.iter().zip(right).find(|(left, right)| left != right);
    assert!(difference.is_none() && left.len() == right.len(), "{difference:#?}\n{context}");
}

struct Caller {
    random: Rng,
    catalog: Catalog,
    /// Calls stay around these, so that they meet each other's results.
    recent: Vec<NodeId>,
}

impl Caller {
    fn token(&mut self, role: Role) -> Value {
        let ids: Vec<&str> = self.catalog.with_role(role).map(|token| token.id.as_str()).collect();
        self.random.choice(ids).map_or(json!(8), Value::from)
    }

    /// One value of one axis. A design without any refuses it.
    fn theme(&mut self) -> Value {
        let Some(axis) = self.random.choice(self.catalog.axes()) else { return json!("Mode=Dark") };
        json!(format!("{}={}", axis.name, self.random.choice(&axis.values).unwrap()))
    }

    fn prop(&mut self, kind: &str, components: &[NodeId]) -> (&'static str, Value) {
        let number = self.random.u8(1..200);
        let word = |random: &mut Rng, words: &[&str]| json!(random.choice(words));
        let (key, value) = match (kind, self.random.u8(..14)) {
            (_, 0) => ("width", json!(number)),
            (_, 1) => ("height", json!(number)),
            (_, 2) if !number.is_multiple_of(4) => ("theme", self.theme()),
            (_, 2) => ("name", json!(format!("Layer {number}"))),
            (_, 3) => ("display", word(&mut self.random, &["none", "flex", "block"])),
            (_, 4) if number.is_multiple_of(4) => ("position", json!("absolute")),
            (_, 4) if number % 4 == 1 => ("width", json!("fill")),
            (_, 4) => ("left", json!(number)),
            ("text", 5..9) => ("text", json!(format!("Words {number}"))),
            ("text" | "icon", 9..12) => ("color", self.token(Role::Text)),
            ("text", _) => ("fontWeight", json!(700)),
            ("instance", 5 | 6) => ("component", json!(self.random.choice(components))),
            (_, 5) => ("src", json!("a.png")),
            (_, 6) => ("objectFit", json!("contain")),
            (_, 7) => ("backgroundColor", self.token(Role::Surface)),
            (_, 8) => ("borderColor", self.token(Role::Border)),
            (_, 9) => (["borderWidth", "borderTopWidth"][usize::from(number % 2)], json!(2)),
            (_, 10) => {
                (["padding", "paddingLeft", "gap"][usize::from(number % 3)], self.token(Role::Spacing))
            }
            (_, 11) => ("flexDirection", word(&mut self.random, &["row", "column"])),
            (_, 12) => ("borderRadius", self.token(Role::Radius)),
            // The guard refuses it.
            _ => ("backgroundColor", json!("#123456")),
        };
        (key, if self.random.u8(..7) == 0 { Value::Null } else { value })
    }

    /// Adds or changes a token, to a value or an alias, now and then under a theme that may be new.
    fn token_edit(&mut self, number: usize) -> Call {
        let role = [Role::Text, Role::Surface, Role::Border, Role::Spacing, Role::Radius][number % 5];
        let is_new = self.random.u8(..3) == 0;
        let token = if is_new { json!(format!("{}-made{number}", role.as_str())) } else { self.token(role) };
        let value = match (self.random.u8(..5), role) {
            (0, _) => self.token(role),
            (_, Role::Spacing | Role::Radius) => json!(self.random.u8(1..60)),
            _ => json!(format!("#{:06x}", self.random.u32(..1 << 24))),
        };
        let theme =
            self.random.choice(["", "", "", "Mode=Dark", "Mode=Light", "Brand=B", "Mode=Dark, Brand=B"]);
        let roles = is_new.then_some([role]);
        ("setTokenValue", json!({"token": token, "value": value, "theme": theme, "roles": roles}))
    }

    fn props(&mut self, kind: &str, components: &[NodeId]) -> Value {
        (0..self.random.u8(1..3)).map(|_| self.prop(kind, components)).collect()
    }

    fn node<'t>(&mut self, nodes: &[&'t Node], is_fit: impl Fn(&Node) -> bool) -> &'t Node {
        let is_near =
            |node: &Node| node.id.split('/').any(|id| self.recent.iter().any(|recent| recent == id));
        let fit = || nodes.iter().copied().filter(|node| is_fit(node));
        let near: Vec<&Node> = fit().filter(|node| is_near(node)).collect();
        let choices = if near.is_empty() || self.random.bool() { fit().collect() } else { near };
        let node = self.random.choice(choices).unwrap_or(nodes[0]);
        self.recent.extend(node.id.split('/').map(Into::into));
        self.recent.extend(node.children.iter().take(2).map(|child| child.id.clone()));
        self.recent.drain(..self.recent.len().saturating_sub(12));
        node
    }

    fn next(&mut self, document: &mut Document, number: usize) -> Call {
        let components: Vec<_> =
            document.describe().unwrap().components.into_iter().map(|part| part.id).collect();
        let tree = document.tree();
        let nodes: Vec<&Node> = tree.walk().collect();
        // Small enough to be copied again and again.
        let is_own = |node: &Node| !node.id.contains('/') && node.walk().nth(40).is_none();
        let (any, own) = (self.node(&nodes, |_| true), self.node(&nodes, is_own));
        let parent = &self.node(&nodes, |node| node.kind == "frame" && !node.id.contains('/')).id;
        self.recent.push(format!("n{number}-1").into());
        let siblings =
            nodes.iter().find(|node| node.children.contains(own)).map_or(&[][..], |node| &node.children);
        let some_siblings: Vec<_> = siblings.iter().take(2).map(|node| &node.id).chain([&own.id]).collect();
        let instance = json!({"type": "instance", "props": {"component": self.random.choice(&components)}});
        let text = json!({"type": "text", "props": {"text": "New"}});
        match self.random.u8(..33) {
            24..=32 if components.is_empty() => {
                ("setProp", json!({"nodeIds": [own.id], "props": {"reusable": true}}))
            }
            24 | 25 => {
                ("setProp", json!({"nodeIds": [own.id], "props": {"reusable": !number.is_multiple_of(4)}}))
            }
            26 | 27 => {
                let component = self.node(&nodes, |node| components.contains(&node.id));
                let is_alike =
                    |node: &Node| is_own(node) && node.kind == component.kind && node.id != component.id;
                let copy = self
                    .node(&nodes, |node| is_alike(node) && node.children.len() <= component.children.len());
                ("setProp", json!({"nodeIds": [copy.id], "props": {"component": component.id}}))
            }
            28 => {
                let component = self.node(&nodes, |node| components.contains(&node.id) && is_own(node));
                let overrides = json!({component.id.as_str(): {"reusable": self.random.bool()}});
                ("duplicateNode", json!({"nodeId": component.id, "overrides": overrides}))
            }
            29 => {
                let component = self.node(&nodes, |node| components.contains(&node.id));
                let layer = self.random.choice(component.walk().collect::<Vec<_>>()).unwrap();
                let overrides = json!({layer.id.as_str(): self.props(&layer.kind, &components)});
                let props = json!({"component": component.id});
                (
                    "insertNode",
                    json!({"parentId": parent, "type": "instance", "props": props, "overrides": overrides}),
                )
            }
            30 => {
                let instance = self.node(&nodes, |node| node.kind == "instance");
                (
                    "setProp",
                    json!({"nodeIds": [instance.id], "props": {"component": self.random.choice(&components)}}),
                )
            }
            31 | 32 => {
                let slot = self.node(&nodes, |node| node.kind == "frame" && node.id.contains('/'));
                match (self.random.u8(..4), slot.children.first()) {
                    (0, Some(shown)) => ("removeNodes", json!({"nodeIds": [shown.id]})),
                    (1, _) => ("moveNodes", json!({"nodeIds": [own.id], "parentId": slot.id})),
                    (2, _) => ("insertSubtree", json!({"parentId": slot.id, "subtree": instance})),
                    (_, first) => {
                        let before = first.map(|node| &node.id);
                        ("insertSubtree", json!({"parentId": slot.id, "before": before, "subtree": text}))
                    }
                }
            }
            0 => ("removeNodes", json!({"nodeIds": [own.id]})),
            1 => ("removeNodes", json!({"nodeIds": [own.id, self.node(&nodes, is_own).id]})),
            2 | 3 => ("moveNodes", json!({"nodeIds": [own.id], "parentId": parent})),
            4 => ("duplicateNode", json!({"nodeId": own.id, "parentId": parent})),
            5 | 6 => {
                let inner = self.random.choice(own.walk().collect::<Vec<_>>()).unwrap();
                let overrides = json!({inner.id.as_str(): self.props(&inner.kind, &components)});
                ("duplicateNode", json!({"nodeId": own.id, "overrides": overrides}))
            }
            7 | 8 => ("insertSubtree", json!({"parentId": parent, "subtree": instance})),
            9 => {
                let children = json!([text, {"type": "icon", "props": {"icon": "star"}}, instance]);
                let row = json!({"type": "frame", "props": self.props("frame", &[]), "children": children});
                ("insertSubtree", json!({"parentId": parent, "subtree": row}))
            }
            10 => {
                ("insertNode", json!({"parentId": parent, "type": "text", "props": self.props("text", &[])}))
            }
            11 => ("wrapNodes", json!({"nodeIds": some_siblings})),
            12 => (
                "alignNodes",
                json!({"nodeIds": some_siblings, "edge": self.random.choice(["left", "centerY"])}),
            ),
            13 => {
                let role = [Role::Text, Role::Surface, Role::Spacing][number % 3];
                ("swapToken", json!({"from": self.token(role), "to": self.token(role), "within": parent}))
            }
            14 => {
                ("setProp", json!({"nodeIds": [own.id, any.id], "props": self.props(&any.kind, &components)}))
            }
            15 => {
                let props = json!({"display": self.random.choice(["flex", "block"])});
                ("wrapNodes", json!({"nodeIds": some_siblings, "props": props}))
            }
            16 => (
                "alignNodes",
                json!({"nodeIds": some_siblings, "distribute": "x", "grid": self.random.bool()}),
            ),
            17 => {
                let props = json!({"display": "block", "backgroundColor": self.token(Role::Accent)});
                let free = json!({"type": "frame", "props": props, "children": [text, {"type": "frame"}]});
                (
                    "insertSubtree",
                    json!({"parentId": self.random.choice([parent, &tree.id]), "subtree": free}),
                )
            }
            18 => ("setProp", json!({"nodeIds": [any.id, parent], "props": {"theme": self.theme()}})),
            _ => ("setProp", json!({"nodeIds": [any.id], "props": self.props(&any.kind, &components)})),
        }
    }
}

/// The keys of the overrides whose part the instance does not show.
fn dangling(document: &Document) -> BTreeSet<String> {
    fn visit(json: &Value, instance: &str, path: &str, document: &Document, found: &mut BTreeSet<String>) {
        let own_id = json["id"].as_str().filter(|_| json.get("type").is_some());
        let (instance, path) = own_id.map_or((instance, path), |id| (id, ""));
        let entries = ["descendants", "overrides"].iter().filter_map(|key| json[key].as_object()).flatten();
        for (key, entry) in entries {
            let path = format!("{path}/{key}");
            // A part's id also names the variants on the way, which a key does not.
            let leads_to = |id: &str| {
                let mut steps = id.split('/');
                path.split('/').skip(1).all(|step| steps.any(|held| held == step)) && steps.next().is_none()
            };
            let is_it = |node: &Node| leads_to(&node.id) || entry["id"] == node.id.as_str();
            if !document.subtree(instance).is_some_and(|shown| shown.walk().any(is_it)) {
                found.insert(key.clone());
            }
            visit(entry, instance, &path, document, found);
        }
        for child in json["children"].as_array().into_iter().flatten() {
            visit(child, instance, path, document, found);
        }
    }
    let mut found = BTreeSet::new();
    visit(&serde_json::from_str(&document.to_text()).unwrap(), "", "", document, &mut found);
    found
}

/// Runs calls as one response and one by one. Gives how many of them changed something.
fn compare(name: &str, text: &str, seed: u64, has_draft: bool, edits_tokens: bool) -> usize {
    let (mut whole, mut stepwise) = (open(text, has_draft), open(text, true));
    let was_dangling = dangling(&whole.port().document);
    let mut caller =
        Caller { random: Rng::with_seed(seed), catalog: whole.catalog().clone(), recent: Vec::new() };
    let (mut context, mut changes) = (format!("{name}, seed {seed}"), 0);
    for number in 0..30 {
        let next = if edits_tokens && caller.random.u8(..3) == 0 {
            caller.catalog = stepwise.port().document.catalog();
            caller.token_edit(number)
        } else {
            caller.next(&mut stepwise.port_mut().document, number)
        };
        if !has_draft && is_up_to_the_host(&next, &stepwise.port().document) {
            continue;
        }
        context += &format!("\n{} {}", next.0, next.1);
        if caller.random.u8(..6) == 0 {
            context += " (dry run)";
            whole.check(next.0, &next.1.to_string()).unwrap();
            continue;
        }
        let (status, content) = call(&mut stepwise, number, &next);
        context += &format!(" {status:?}");
        // Without a draft, only the host's own `check_edit` could know all of its rules.
        if has_draft || status == CallStatus::Ok {
            let answer = call(&mut whole, number, &next);
            assert_eq!(answer.0, status, "{context}\n{}\n{content}", answer.1);
        }
        let change = stepwise.commit("Step").unwrap_or_else(|error| panic!("{error}\n{context}"));
        changes += usize::from(!change.is_empty());
        if caller.random.u8(..10) == 0 {
            assert_same(&read(&mut whole), &read(&mut stepwise), &context);
        }
    }
    let (before, tokens) = (read(&mut whole), token_values(whole.catalog()));
    whole.commit("Whole").unwrap_or_else(|error| panic!("{error}\n{context}"));
    let saved = whole.port().document.to_text();
    let mut reopened = open(&saved, true);
    assert_same(&before, &read(&mut reopened), &context);
    assert_same(&before, &read(&mut stepwise), &context);
    if edits_tokens {
        assert_same(&tokens, &token_values(reopened.catalog()), &context);
        assert_same(&tokens, &token_values(stepwise.catalog()), &context);
    }
    let now_dangling = dangling(&reopened.port().document);
    assert!(now_dangling.is_subset(&was_dangling), "{now_dangling:?}\n{context}");
    if whole.port().document.format() == Format::Pen && pen_schema::faults(text).is_empty() {
        assert_eq!(pen_schema::faults(&saved), [""; 0], "{context}");
    }
    whole.port_mut().document.undo();
    assert!(whole.port().document.to_text() == text, "{context}");
    changes
}

/// Whether the outcome is the host's own to decide: which overrides outlast a change of component, and which
/// nodes are components.
fn is_up_to_the_host((tool, arguments): &Call, document: &Document) -> bool {
    let repoints = *tool == "setProp" && arguments["props"].get("component").is_some();
    let is_overridden = |id: &Value| {
        let id = id.as_str().unwrap();
        let mut stated = document.stated().filter(|stated| stated.id.contains('/'));
        stated.any(|stated| stated.id.split('/').any(|step| step == id))
    };
    // Only a draft can tell what becomes of the parts that a slot shows, or of a nested instance that is swapped.
    let is_part = |id: &Value| id.as_str().is_some_and(|id| id.contains('/'));
    let shows_parts = |id: &str| document.node(id).unwrap().children.iter().any(|child| child.contains('/'));
    let ids = || arguments["nodeIds"].as_array().into_iter().flatten();
    // Records do not tell all that differs between a copy and its component.
    let is_unlike = |id: &Value| {
        let [copy, model] = [id, &arguments["props"]["component"]].map(|id| document.subtree(id.as_str()?));
        let keys = |node: &Node| {
            let keys = |node: &Node| {
                node.props.iter().map(|(key, _)| key.to_owned()).filter(|key| key != "reusable").collect()
            };
            node.walk().map(|node| (node.kind.clone(), keys(node))).collect::<Vec<(_, BTreeSet<_>)>>()
        };
        let is_in_component = |id: &NodeId| {
            let mut lineage =
                std::iter::successors(document.node(id), |node| document.node(node.parent.as_ref()?));
            lineage.any(|node| node.props.get("reusable").is_some())
        };
        let is_plain =
            |copy: &Node| copy.walk().all(|node| node.kind != "instance") && !is_in_component(&copy.id);
        copy.zip(model).is_some_and(|(copy, model)| {
            copy.kind != "instance" && !(is_plain(&copy) && keys(&copy) == keys(&model))
        })
    };
    // The host names the copies of what a slot holds.
    let fills_slot =
        |node: &Node| node.id.contains('/') && node.children.iter().any(|child| !child.id.contains('/'));
    let copied = arguments["nodeId"].as_str().and_then(|id| document.subtree(id));
    copied.is_some_and(|copied| copied.walk().any(fills_slot))
        || is_part(&arguments["parentId"]) && arguments["parentId"].as_str().is_some_and(shows_parts)
        || (repoints || *tool != "setProp") && ids().any(is_part)
        || repoints && ids().any(is_unlike)
        || *tool == "insertNode" && arguments["overrides"].to_string().contains(r#""component":"#)
        || arguments.to_string().contains(r#""component":"n"#)
        || *tool == "duplicateNode" && arguments["overrides"].to_string().contains(r#""component":"#)
        || repoints && arguments["nodeIds"].as_array().unwrap().iter().any(is_overridden)
}

fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("GARZONE_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn random_calls_save_what_they_read(designs: Designs) {
    for (name, text) in designs {
        let seeds = seeds(if text.len() < 20_000 { 8 } else { 1 });
        let changes: usize = seeds.clone().map(|seed| compare(&name, &text, seed, true, false)).sum();
        assert!(changes > 5 * seeds.count(), "{name}: only {changes} calls changed anything");
    }
}

fn random_token_edits_save_what_they_read(designs: Designs) {
    for (name, text) in designs {
        let seeds = seeds(if text.len() < 20_000 { 8 } else { 1 });
        let changes: usize = seeds.clone().map(|seed| compare(&name, &text, seed, true, true)).sum();
        assert!(changes > 5 * seeds.count(), "{name}: only {changes} calls changed anything");
    }
}

#[test]
fn a_host_without_a_draft_is_read_as_it_will_be() {
    let changes: usize =
        seeds(60).map(|seed| compare("no draft", &native_library(), seed, false, false)).sum();
    assert!(changes > 300, "{changes}");
}
