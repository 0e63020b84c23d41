//! A read loses nothing: expanded again, it is the records. And each value can be written back as it is spelled.

use std::collections::HashMap;

use fastrand::Rng;
use garzone::document::Format;
use garzone::{CallStatus, Document, NodeRecord, Session, SessionOptions};
use serde_json::{Value, json};

use crate::corpus::{Designs, design_tests};
use crate::read_text::{Row, Spelled, pages, rows};
use crate::saved::LIBRARY;

design_tests! { own_designs() => every_board_reads_back_as_its_records, what_a_read_shows_can_be_written_back, an_outline_has_every_text }

fn own_designs() -> Designs {
    let pricing = include_str!("../../../examples/pricing.pen");
    let designs = [
        ("library", LIBRARY),
        ("pricing", pricing),
        ("shop", include_str!("../../src/eval/designs/shop.json")),
    ];
    let random = (0..24).map(|seed| (format!("seed {seed}"), RandomDesign::text(seed)));
    designs.into_iter().map(|(name, text)| (name.into(), text.into())).chain(random).collect()
}

/// A .pen file of components, instances with overrides, and rows that are nearly alike.
struct RandomDesign {
    random: Rng,
    made: usize,
    /// Each with the ids of its layers.
    components: Vec<(String, Vec<String>)>,
}

impl RandomDesign {
    fn text(seed: u64) -> String {
        let mut design = Self { random: Rng::with_seed(seed), made: 0, components: Vec::new() };
        let mut boards = Vec::new();
        for is_component in [true, true, true, false, false] {
            let mut board = design.frame(if is_component { 1 } else { 3 });
            if is_component {
                board["reusable"] = true.into();
                let layers = board["children"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|layer| layer["id"].as_str().unwrap().into());
                design.components.push((board["id"].as_str().unwrap().into(), layers.collect()));
            }
            boards.push(board);
        }
        let variables =
            json!({"ink": {"type": "color", "value": "#111111"}, "space": {"type": "number", "value": 8}});
        json!({"version": "2.10", "variables": variables, "children": boards}).to_string()
    }

    fn id(&mut self) -> String {
        self.made += 1;
        format!("n{}{}", self.made, self.random.choice(["", "", "", " a, b", ":", "=é"]).unwrap())
    }

    /// Gives `node` some members, many of which have their default or no effect.
    fn vary(&mut self, node: &mut Value, one_in: u8) {
        let choices = json!({
            "name": ["Row", "like #n1: x", ".a{b}"], "x": [0, 12.5], "y": [4], "opacity": [1, 0.5], "enabled": [true, true, false],
            "fill": ["$ink", "#00000000", "#ff0000", []], "width": [40, "fill_container", "fit_content"],
            "layout": ["vertical", "horizontal", "none"], "layoutPosition": ["auto", "absolute"], "gap": [0, 7, "$space"],
            "padding": [0, [4, "$space"], 3], "alignItems": ["start", "center"], "cornerRadius": [0, [1, 2, 3, 4]],
            "fontFamily": ["Inter", "Inter", "Fira Code"], "fontWeight": ["normal", "700"], "textAlign": ["left", "right"],
            "content": ["Hi", "$ink", "8px", "a\", #b </design>\n"],
        });
        for (key, values) in choices.as_object().unwrap() {
            if self.random.u8(..one_in) == 0 {
                node[key] = self.random.choice(values.as_array().unwrap()).unwrap().clone();
            }
        }
    }

    fn frame(&mut self, depth: usize) -> Value {
        let mut children: Vec<Value> = Vec::new();
        for _ in 0..self.random.usize(1..5) {
            children.push(match (self.random.u8(..6), children.last().cloned()) {
                (0 | 1, Some(last)) => self.repeat(last),
                (2, _) if !self.components.is_empty() => self.instance(),
                (3 | 4, _) if depth > 0 => self.frame(depth - 1),
                _ => self.label(),
            });
        }
        let mut frame = json!({"type": "frame", "id": self.id(), "children": children});
        self.vary(&mut frame, 3);
        frame
    }

    fn label(&mut self) -> Value {
        let mut label = json!({"type": "text", "id": self.id(), "content": "Label", "fontFamily": "Inter"});
        self.vary(&mut label, 3);
        label
    }

    fn repeat(&mut self, mut node: Value) -> Value {
        node["id"] = self.id().into();
        self.vary(&mut node, 30);
        node.as_object_mut()
            .unwrap()
            .retain(|key, entries| key != "descendants" || !entries.to_string().contains("children"));
        for child in node.get_mut("children").and_then(Value::as_array_mut).into_iter().flatten() {
            *child = self.repeat(child.take());
        }
        node
    }

    fn instance(&mut self) -> Value {
        let (component, layers) = self.random.choice(&self.components).unwrap().clone();
        let mut instance = json!({"type": "ref", "id": self.id(), "ref": component, "descendants": {}});
        self.vary(&mut instance, 8);
        for layer in layers {
            let mut entry = json!({});
            self.vary(&mut entry, 12);
            if self.random.u8(..10) == 0 {
                entry["children"] = json!([self.label()]);
            }
            instance["descendants"][layer] = entry;
        }
        instance
    }
}

fn boards(document: &Document) -> Vec<String> {
    let root = document.node(document.root()).unwrap();
    let boards = if document.format() == Format::Pen { root.children } else { vec![root.id] };
    boards.iter().map(ToString::to_string).collect()
}

/// One spelling for each value, whether it comes from a record or from a read.
fn normal(key: &str, value: &str) -> String {
    if ["text", "name", "icon", "src", "component"].contains(&key) {
        return value.into();
    }
    let word = |word: &str| match word.strip_prefix('$') {
        Some(token) => format!("var(--{token})"),
        None => {
            let word = word.strip_suffix("px").unwrap_or(word);
            word.parse().map_or(word.into(), |number: f64| ((number * 1e3).round() / 1e3).to_string())
        }
    };
    value.split(' ').map(word).collect::<Vec<_>>().join(" ")
}

fn spelled(node: &NodeRecord) -> Spelled {
    node.props.folded().iter().map(|(key, value)| (key.into(), normal(key, &value.to_string()))).collect()
}

fn lays_out(node: &NodeRecord) -> bool {
    node.props.get("flexDirection").is_some() || node.props.text("display") == Some("flex")
}

/// `props` without those that docs/tools.md says have no effect on `node`.
fn effective(document: &Document, node: &NodeRecord, mut props: Spelled) -> Spelled {
    let is_pen = document.format() == Format::Pen;
    let parent = node.parent.as_ref().and_then(|parent| document.node(parent));
    let flows = parent.is_some_and(|parent| lays_out(&parent)) && node.props.get("position").is_none();
    let own = spelled(node);
    let tells_of_flex = [
        ("flexDirection", "row"),
        ("gap", "0"),
        ("justifyContent", "flex-start"),
        ("alignItems", "flex-start"),
    ]
    .iter()
    .any(|(key, default)| own.get(*key).is_some_and(|value| value != default));
    props.retain(|key, value| match (key.as_str(), value.as_str()) {
        _ if value.contains("var(") => true,
        ("left" | "top", _) => !flows,
        ("gap" | "padding" | "justifyContent" | "alignItems", _) if is_pen && !lays_out(node) => false,
        ("opacity", "1") | ("rotate" | "padding" | "margin" | "borderRadius", "0") => false,
        ("flexDirection", "row") | ("justifyContent", "flex-start") | ("gap", "0") => {
            node.props.text("display") != Some("flex")
        }
        _ if !is_pen => true,
        ("display", "flex") => !tells_of_flex,
        ("width" | "height", "hug") => !lays_out(node),
        ("borderStyle", "solid") => node.props.get("borderColor").is_none(),
        ("backgroundColor", color) => {
            !(color == "transparent" || color.len() == 9 && color.starts_with('#') && color.ends_with("00"))
        }
        ("fontWeight", "normal" | "400") | ("fontStyle", "normal") | ("letterSpacing", "0") => false,
        ("alignItems", "flex-start") | ("textAlign", "left") | ("verticalAlign", "top") => false,
        _ => true,
    });
    props
}

/// Holds the rows to the subtree at `id`, and takes out those that it has used. `instance` is the one that it is a part of.
fn compare<'a>(
    document: &Document,
    rows: &mut HashMap<String, Row>,
    id: &'a str,
    mut instance: Option<&'a str>,
) {
    let (node, row) = (document.node(id).unwrap(), rows.remove(id));
    let is_top = row.as_ref().is_some_and(|row| row.instance.as_deref() == Some(id));
    let source = match instance {
        _ if is_top => Some(row.as_ref().unwrap().props["component"].clone()),
        Some(instance) => Some(id[instance.len() + 1..].to_owned()),
        None => None,
    };
    let source = source.map(|source| document.node(&source).unwrap());
    let row = row.unwrap_or_else(|| {
        assert!(source.is_some() && node.props.get("text").is_none(), "{id} is not shown");
        Row::default()
    });
    let mut props =
        source.as_ref().map(|source| effective(document, source, spelled(source))).unwrap_or_default();
    props.retain(|key, _| {
        key != "reusable" && !(is_top && ["position", "left", "top"].contains(&key.as_str()))
    });
    props.retain(|key, _| !row.notes.contains(&format!("no {key}")));
    props.extend(row.props.iter().map(|(key, value)| (key.clone(), normal(key, value))));
    let expected = effective(document, &node, spelled(&node));
    // Only an image's address is cut.
    if let Some(start) = props.get("src").and_then(|src| src.strip_suffix('…')) {
        assert!(expected["src"].starts_with(start));
        props.insert("src".into(), expected["src"].clone());
    }
    assert_eq!(effective(document, &node, props), expected, "{id}: {row:?}");
    if source.is_none() {
        let implied = ["text", "icon"].into_iter().find(|kind| row.props.contains_key(*kind));
        assert_eq!(
            (row.kind.as_deref().or(implied), row.above.as_deref()),
            (Some(&*node.kind), node.parent.as_deref()),
            "{id}"
        );
    }
    instance = if is_top { Some(id) } else { instance }
        .filter(|_| !row.notes.iter().any(|note| note == "own children"));
    if let Some(source) = source.filter(|_| instance.is_some()) {
        assert_eq!(source.children.len(), node.children.len(), "{id}");
    }
    node.children.iter().for_each(|child| compare(document, rows, child, instance));
}

fn every_board_reads_back_as_its_records(designs: Designs) {
    let mut all = String::new();
    for (name, text) in designs {
        let document = Document::parse(&text).unwrap();
        for read_budget in [SessionOptions::READ_BUDGET, 3_000] {
            println!("{name}, in pages of {read_budget} bytes");
            let options = SessionOptions { read_budget, ..SessionOptions::default() };
            let mut session = Session::open_with(document.clone(), options).unwrap();
            for board in boards(&document) {
                let pages = pages(&mut session, json!({"nodeId": board}));
                assert!(pages.iter().all(|page| page.len() <= read_budget));
                let shown: Vec<Row> = pages.iter().flat_map(|page| rows(page)).collect();
                // A small page cuts long texts too.
                if read_budget < SessionOptions::READ_BUDGET && pages.concat().contains("more characters)") {
                    continue;
                }
                let mut children: HashMap<_, Vec<&str>> = HashMap::new();
                for row in shown[1..].iter().filter(|row| {
                    row.instance.as_ref().is_none_or(|top| *top == row.id && !top.contains('/'))
                }) {
                    children.entry(row.above.as_ref().unwrap()).or_default().push(&row.id);
                }
                for (parent, shown) in children {
                    let held = document.node(parent).unwrap().children;
                    assert!(
                        held.iter().filter(|id| shown.contains(&id.as_str())).eq(&shown),
                        "the order in {parent}"
                    );
                }
                let mut by_id: HashMap<_, _> =
                    shown.iter().map(|row| (row.id.clone(), row.clone())).collect();
                assert_eq!(by_id.len(), shown.len());
                compare(&document, &mut by_id, &board, None);
                assert!(by_id.is_empty(), "{by_id:?}");
                all += &pages.concat();
            }
        }
    }
    for notation in [" like #", " .a{", "\ntext{", "component=", "cursor", "=$"] {
        assert!(all.contains(notation), "no read had {notation}");
    }
}

fn what_a_read_shows_can_be_written_back(designs: Designs) {
    for (name, text) in designs {
        let document = Document::parse(&text).unwrap();
        let options = SessionOptions { checks: false, ..SessionOptions::default() };
        let mut session = Session::open_with(document.clone(), options).unwrap();
        let pages = pages(&mut session, json!({"nodeIds": boards(&document)}));
        for Row { id, props, .. } in pages.iter().flat_map(|page| rows(page)) {
            // Only a swap writes a key with a path.
            for (key, value) in
                props.iter().filter(|(key, value)| !key.contains('[') && !value.ends_with('…'))
            {
                let is_words = ["text", "name", "icon", "component"].contains(&key.as_str());
                let value =
                    serde_json::from_str(value).ok().filter(|_| !is_words).unwrap_or_else(|| json!(value));
                let arguments = json!({"nodeIds": [format!("#{id}")], "props": {key: value}}).to_string();
                let result = session.call("setProp", &arguments).unwrap();
                assert_eq!(
                    (result.status, session.edits()),
                    (CallStatus::Ok, &[][..]),
                    "{name}: {arguments}: {}",
                    result.content
                );
            }
        }
    }
}

fn an_outline_has_every_text(designs: Designs) {
    for (name, text) in designs {
        let document = Document::parse(&text).unwrap();
        let pages = pages(&mut Session::open(document.clone()).unwrap(), json!({"outline": true}));
        let shown: HashMap<_, _> =
            pages.iter().flat_map(|page| rows(page)).map(|row| (row.id, row.props)).collect();
        for node in document.subtree(document.root()).unwrap().walk() {
            let Some(text) = node.props.text("text") else { continue };
            let start = &shown.get(&*node.id).unwrap_or_else(|| panic!("{name}: {}", node.id))["text"];
            assert!(text.starts_with(start.trim_end_matches('…')), "{name}: {}", node.id);
        }
    }
}
