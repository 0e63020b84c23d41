//! On a host with any description, a call is either refused to the model or commits.

use std::collections::BTreeMap;

use fastrand::Rng;
use garzone::conformance::check_port;
use garzone::tree::vocabulary::{PROPS, PropKind, prop_kind};
use garzone::{CallStatus, Session, ToolPort};
use serde_json::{Map, Value, json};

use crate::editor::Editor;

const TYPES: [&str; 7] = ["frame", "text", "icon", "image", "instance", "ellipse", "group"];
const OTHER_SPELLINGS: [&str; 8] =
    ["flex", "x", "y", "bg", "content", "cornerRadius", "paddingInline", "font-size"];
const OWN_PROPS: [&str; 6] = ["glow", "bleed", "blendMode", "sides", "blur", "locked"];

fn some<T>(random: &mut Rng, share: f32, items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().filter(|_| random.f32() < share).collect()
}

fn prop_spec(random: &mut Rng, key: &str) -> Value {
    match (key, prop_kind(key)) {
        ("glow", _) => json!({"roles": "border"}),
        ("bleed", _) => json!({"roles": "spacing"}),
        ("blendMode", _) => json!({"words": ["normal", "multiply"]}),
        ("sides", _) => json!({"kind": "integer", "min": 3}),
        ("blur", _) => json!({"kind": "length", "min": 0, "max": 20}),
        ("locked", _) => json!({"kind": "flag"}),
        _ if random.bool() => json!({}),
        ("lineHeight", _) => json!({"kind": random.choice(["number", "length"])}),
        ("fontWeight", _) => json!({"kind": "word", "words": ["400", "700"]}),
        ("fontFamily" | "icon" | "name" | "text", _) => json!({"words": ["A B", "star"]}),
        (_, Some(PropKind::Keyword(words))) => json!({"words": [random.choice(words), random.choice(words)]}),
        (_, Some(PropKind::Size)) => {
            json!({"words": some(random, 0.4, ["fill", "hug", "auto"]), "max": random.choice([100, 300])})
        }
        (_, Some(PropKind::Length)) => json!({"min": random.u8(0..6), "max": random.u8(6..40)}),
        (_, Some(PropKind::Color)) => json!({"words": some(random, 0.4, ["transparent", "none"])}),
        _ => json!({}),
    }
}

fn description(random: &mut Rng) -> Value {
    let share = random.f32();
    let usual = PROPS.iter().copied().filter(|key| !matches!(*key, "theme" | "reusable" | "component"));
    let mut keys = some(random, share, usual);
    let shared = json!({"canvas": random.bool(), "reusable": random.bool(), "slots": random.bool(),
        "layout": random.bool().then_some("css"), "components": [{"id": "chip"}, {"id": "tag"}], "pages": [{"id": "other"}]});
    let mut described = shared;
    if random.u8(0..4) == 0 {
        keys.push("component");
        (described["props"], described["types"]) = (json!(keys), json!(["ellipse", "group"]));
        return described;
    }
    keys.extend(some(random, 0.7, OWN_PROPS));
    let mut types = Map::new();
    for kind in some(random, 0.8, TYPES).into_iter().chain(["ellipse"]) {
        let is_own = matches!(kind, "ellipse" | "group");
        let spec = json!({"props": (random.u8(0..4) > 0).then(|| some(random, 0.7, &keys)),
            "children": is_own.then(|| random.bool()), "insert": random.u8(0..8) > 0});
        types.insert(kind.into(), spec);
    }
    described["props"] = keys.iter().chain(&["name"]).map(|key| (*key, prop_spec(random, key))).collect();
    described["types"] = types.into();
    described
}

fn pages() -> [Value; 2] {
    let text = |id: &str| json!({"id": id, "type": "text", "props": {"text": id, "name": "Label", "color": "var(--text-ink)"}});
    let frame = |id: &str, props: Value, children: Vec<Value>| json!({"id": id, "type": "frame", "props": props, "children": children});
    let instance =
        |id: &str, component: &str| json!({"id": id, "type": "instance", "props": {"component": component}});
    let place = |at: u32| json!({"left": format!("{at}px"), "top": "7px", "width": "30px", "height": "20px"});
    let row = json!({"display": "flex", "flexDirection": "row", "gap": "8px", "alignItems": "center"});
    let free = vec![
        json!({"id": "dot", "type": "ellipse", "props": place(3)}),
        json!({"id": "path", "type": "path", "props": place(50)}),
        frame("box", place(100), vec![]),
    ];
    let page = vec![
        frame(
            "row",
            row,
            vec![text("a"), text("b"), instance("use", "chip"), frame("copy", json!({}), vec![text("c")])],
        ),
        frame("free", json!({"left": "400px", "width": "200px"}), free),
    ];
    let components = vec![
        frame("tag", json!({}), vec![text("word")]),
        frame(
            "chip",
            json!({}),
            vec![text("label"), instance("inner", "tag"), frame("slot", json!({}), vec![])],
        ),
    ];
    [frame("page", json!({}), page), frame("other", json!({}), components)]
}

fn value(random: &mut Rng, key: &str) -> Value {
    let odd = json!([
        null,
        true,
        "",
        "inherit",
        "revert-layer",
        "auto",
        "none",
        "normal",
        "thin",
        "min-content",
        "50%",
        "2em",
        "1rem",
        "calc(4px + 4px)",
        "8px 4px",
        "8px !important",
        -4,
        0,
        0.5,
        3,
        8,
        1e9,
        "45deg",
        "bold",
        "bolder",
        "FILL",
        "hug",
        "transparent",
        "currentColor",
        "#f00",
        "color-mix(in srgb, var(--border-line) 50%, transparent)",
        "1px solid border-line",
        "'A B', serif",
        "font-weight-bold",
        "font-family-ui",
        "font-size-s",
        "var(--nothing)",
        "100%",
        "-8px",
        "stretch",
        "semibold",
        "$space-1 8",
        [8, 4],
        1,
        24
    ]);
    let likely = match (key, prop_kind(key)) {
        _ if random.u8(0..3) == 0 => odd,
        (_, Some(PropKind::Keyword(words))) => json!(words),
        ("component", _) => json!(["chip", "tag"]),
        ("locked" | "reusable", _) => json!([true, "false"]),
        ("blendMode", _) => json!(["multiply", "Normal", "screen"]),
        ("glow", _) | (_, Some(PropKind::Color)) => json!(["text-ink", "surface-card", "border-line"]),
        (_, Some(PropKind::Composite)) => json!(["surface-card", "2px dashed border-line", "0 1px text-ink"]),
        (_, Some(PropKind::Content)) => json!(["star", "A B", 7]),
        (_, Some(PropKind::Number)) => json!([1, "0.5", 700, "16px"]),
        _ => json!([8, "4px", "space-2", "radius-1", 12, "fill"]),
    };
    random.choice(likely.as_array().unwrap()).unwrap().clone()
}

fn call(random: &mut Rng, keys: &[String]) -> (&'static str, Value) {
    let ids =
        "page row a b use use/label use/inner use/inner/word copy free dot path box other word label @new";
    let ids: Vec<&str> = ids.split(' ').collect();
    let props = |random: &mut Rng| -> Value {
        let key = |random: &mut Rng| match random.u8(0..8) {
            0 => random.choice(PROPS).unwrap().to_string(),
            1 => random.choice(OTHER_SPELLINGS).unwrap().into(),
            _ => random.choice(keys).unwrap().clone(),
        };
        (0..random.u8(0..3))
            .map(|_| key(random))
            .collect::<Vec<_>>()
            .iter()
            .map(|key| (key.as_str(), value(random, key)))
            .collect()
    };
    let id = *random.choice(&ids).unwrap();
    let parent = random.choice(["page", "row", "free", "box", "dot", "path", "other", "use/slot", "@new"]);
    let siblings =
        random.choice([["a", "b"], ["dot", "box"], ["dot", "path"], ["row", "free"], ["b", "use"]]);
    let kind = random.choice(TYPES).unwrap();
    let mut own = props(random);
    if kind == "instance" {
        own["component"] = "chip".into();
    }
    match random.u8(0..20) {
        0 => ("insertNode", json!({"parentId": parent, "type": kind, "props": own, "as": "new"})),
        1 | 15 => (
            "insertSubtree",
            json!({"parentId": parent, "subtree": {"type": random.choice(["frame", "group"]), "props": props(random), "children": [{"type": kind, "props": own}]}}),
        ),
        2 => ("wrapNodes", json!({"nodeIds": siblings, "props": props(random)})),
        3 => {
            ("alignNodes", json!({"nodeIds": siblings, "edge": random.choice(["left", "centerY", "right"])}))
        }
        4 => ("alignNodes", json!({"nodeIds": [id], "grid": true})),
        5 => ("duplicateNode", json!({"nodeId": id, "overrides": {id: props(random)}})),
        6 => ("moveNodes", json!({"nodeIds": [id], "parentId": parent})),
        7 => ("removeNodes", json!({"nodeIds": [random.choice(["a", "dot", "use", "label"])]})),
        8 => {
            let swaps = [("space-2", "space-1"), ("8px", "space-2"), ("text-ink", "surface-card")];
            let (from, to) = random.choice(swaps).unwrap();
            ("swapToken", json!({"from": from, "to": to}))
        }
        9 => (
            "setProp",
            json!({"nodeIds": [random.choice(["copy", "use", "use/inner"])], "props": {"component": random.choice(["chip", "tag"])}}),
        ),
        10 => {
            let each = siblings.unwrap().map(|id| json!({"id": id, "props": props(random)}));
            ("setProp", json!({"each": each}))
        }
        11 => {
            let each = [props(random), props(random)].map(|props| json!({"overrides": {"self": props}}));
            ("duplicateNode", json!({"nodeId": id, "parentId": parent, "each": each}))
        }
        12 => (
            "insertNode",
            json!({"parentId": parent, "props": {"component": "chip"}, "overrides": {"label": props(random)}}),
        ),
        13 => (
            "alignNodes",
            json!({"nodeIds": ["dot", "path", "box"], "distribute": random.choice(["x", "y"])}),
        ),
        14 => ("duplicateNode", json!({"nodeId": random.choice(["chip", "tag"]), "parentId": parent})),
        _ => ("setProp", json!({"nodeIds": [id], "props": props(random)})),
    }
}

fn editor(random: &mut Rng) -> Editor {
    let mut editor = Editor::new(description(random), &pages());
    if random.u8(0..3) == 0 {
        editor.bind_lengths();
    }
    editor
}

#[test]
fn any_call_is_refused_to_the_model_or_commits() {
    let (mut committed, mut refused) = (BTreeMap::<&str, usize>::new(), 0);
    for seed in 0..150 {
        let random = &mut Rng::with_seed(seed);
        let mut editor = editor(random);
        editor.has_canvas = random.bool();
        let host = editor.describe().unwrap();
        let keys = host.props.iter().flatten().chain(host.prop_specs.keys());
        let keys: Vec<String> = keys.map(ToString::to_string).collect();
        for _ in 0..8 {
            let (mut editor, mut calls) = (editor.clone(), Vec::new());
            let mut session = Session::open(&mut editor).unwrap();
            for _ in 0..4 {
                let (tool, arguments) = call(random, &keys);
                let edits = session.edits().len();
                calls.push(format!("{tool} {arguments}"));
                let result = session.call(tool, &arguments.to_string());
                let result = result.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{calls:#?}"));
                refused += usize::from(result.status != CallStatus::Ok);
                *committed.entry(tool).or_default() += usize::from(session.edits().len() > edits);
            }
            session.commit("test").unwrap_or_else(|error| panic!("seed {seed}: {error}\n{calls:#?}"));
        }
    }
    assert!(refused > 1500 && committed.len() == 9, "{refused}");
    assert!(committed.values().all(|count| *count > 20), "{committed:?}");
}

#[test]
fn a_strict_host_with_any_description_passes_the_check() {
    for seed in 0..50 {
        let mut editor = editor(&mut Rng::with_seed(seed));
        editor.has_canvas = true;
        let report = check_port(&mut editor).unwrap();
        assert!(report.ok, "seed {seed}: {report}");
    }
}
