//! The CPU time of linting a large .pen file, beside that of parsing it into a `serde_json::Value`.
//!
//! `cargo bench --bench lint [-- FILE.pen]`. Without a file it makes ones of 10,000 and 100,000 nodes.

use std::hint::black_box;
use std::path::Path;

use cpu_time::ProcessTime;
use garzone::lint::{Format, Settings, lint_paths};
use serde_json::{Value, json};

/// A themed file of boards, rows and cards, in which one node in five has a finding.
fn design(nodes: usize) -> Value {
    let mut random = fastrand::Rng::with_seed(1);
    let mut card = |at: usize| {
        let text = |part: &str, fill: String| {
            json!({"type": "text", "id": format!("{part}{at}"), "name": part, "content": format!("Item {at}"),
                   "fill": fill, "fontFamily": "Inter", "fontSize": 14, "fontWeight": "500"})
        };
        let raw = format!("#{:06x}", random.u32(..256) * 0x010101);
        let children = ["title", "price", "note"].map(|part| text(part, "$text-main".into()));
        json!({"type": "frame", "id": format!("card{at}"), "name": "Card", "width": 240, "layout": "vertical",
               "fill": "$surface-card", "gap": 8, "padding": [8, 16], "cornerRadius": 6,
               "children": [children[0], children[1], children[2], text("badge", raw)]})
    };
    let mut level: Vec<Value> = (0..nodes / 5).map(&mut card).collect();
    for name in ["row", "section", "board"] {
        let frame =
            |(at, children)| json!({"type": "frame", "id": format!("{name}{at}"), "children": children});
        level = level.chunks(20).enumerate().map(frame).collect();
    }
    level[0]["theme"] = json!({"Mode": "Dark"});
    let color = |light, dark| {
        json!({"type": "color", "value": [
            {"value": light, "theme": {"Mode": "Light"}}, {"value": dark, "theme": {"Mode": "Dark"}}]})
    };
    let number = |value: u8| json!({"type": "number", "value": value});
    json!({"version": "2.6", "themes": {"Mode": ["Light", "Dark"]}, "children": level, "variables": {
        "text-main": color("#111111", "#eeeeee"), "surface-card": color("#ffffff", "#222222"),
        "space-sm": number(8), "space-md": number(16), "radius-md": number(6), "font-size-md": number(14),
    }})
}

/// The least CPU time of three runs, in milliseconds.
fn cpu<T>(work: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = ProcessTime::now();
        black_box(work());
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..3).map(once).fold(f64::MAX, f64::min)
}

fn measure(label: &str, path: &Path) {
    let parse = cpu(|| serde_json::from_str::<Value>(&std::fs::read_to_string(path).unwrap()).unwrap());
    let run = || lint_paths([path], &Settings::default()).unwrap();
    let lint = cpu(|| run().render(Format::Text));
    println!(
        "{label}: parse {parse:.0} ms, lint {lint:.0} ms, ratio {:.2}; {}",
        lint / parse,
        run().summary()
    );
}

fn main() {
    if let Some(file) = std::env::args().skip(1).find(|argument| !argument.starts_with("--")) {
        return measure(&file, Path::new(&file));
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.pen");
    for nodes in [10_000, 100_000] {
        std::fs::write(&path, serde_json::to_string_pretty(&design(nodes)).unwrap()).unwrap();
        measure(&format!("{nodes} nodes"), &path);
    }
}
