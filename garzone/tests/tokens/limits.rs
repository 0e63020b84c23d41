//! Inputs that are too deep, too large or scrambled.

use garzone::tokens::{Catalog, DiagnosticKind, Options};

use crate::{load, notes};

fn failure(text: &str) -> String {
    Catalog::from_sources([("tokens", text)], Options::default()).unwrap_err().to_string()
}

fn object(members: impl Iterator<Item = String>) -> String {
    format!("{{{}}}", members.collect::<Vec<_>>().join(","))
}

#[test]
fn ten_thousand_levels_are_refused() {
    for open in [r#"{"a":"#, "{a:", "["] {
        assert!(failure(&open.repeat(10_000)).contains("nested more than 100 levels"), "{open}");
    }
    assert!(failure(&"a{".repeat(10_000)).contains("nested more than 64 levels"));
    let value = |open: &str| {
        load(&format!(":root {{ --ok: 1px; --gap: {}1px{} }}", open.repeat(10_000), ")".repeat(10_000)))
    };
    for open in ["var(--no,", "calc(", "light-dark(red,"] {
        assert!(notes(&value(open), DiagnosticKind::Broken)[0].contains("--gap: nests more than"), "{open}");
    }
}

#[test]
fn a_long_chain_resolves_and_a_long_cycle_names_every_member() {
    let links = || (0..10_000).map(|at| format!(r#""t{at}": {{"$value": "{{t{}}}"}}"#, at + 1));
    let ending =
        |value: &str| load(&object(links().chain([format!(r#""t10000": {{"$value": "{value}"}}"#)])));
    assert_eq!(ending("8px").get("t0").unwrap().px, Some(8.0));
    let broken = notes(&ending("{t0}"), DiagnosticKind::Broken);
    assert_eq!(broken.len(), 10_001);
    assert!(broken.iter().all(|note| note.contains("cycle") && note.len() < 200));
}

#[test]
fn an_alias_bomb_breaks_only_its_own_tokens() {
    let doubling = (1..60).map(|at| format!("--b{at}: var(--b{0}) var(--b{0});", at - 1));
    let catalog = load(&format!(":root {{ --b0: lol; {} --gap: 4px }}", doubling.collect::<String>()));
    assert_eq!(
        notes(&catalog, DiagnosticKind::Broken)[0],
        "tokens: --b13: its references add up to more than 16 KiB"
    );
    assert!(catalog.get("gap").is_some());

    let pointer = |at: usize| format!(r##"{{"$ref": "#/p{at}/$value/0"}}"##);
    let parts = (1..40).map(|at| format!(r#""p{at}": {{"$value": [[{0}, {0}]]}}"#, pointer(at - 1)));
    let catalog = load(&object(parts.chain([r#""p0": {"$value": ["x"]}"#.to_owned()])));
    assert!(
        notes(&catalog, DiagnosticKind::Broken)
            .iter()
            .any(|note| note.contains("p39: has more than 400 parts"))
    );
}

#[test]
fn bombs_of_groups_and_sets_are_refused() {
    let groups = (1..40).map(|at| {
        format!(r#""g{at}": {{"a": {{"$extends": "{{g{0}}}"}}, "b": {{"$extends": "{{g{0}}}"}}}}"#, at - 1)
    });
    assert!(
        failure(&object(groups.chain([r#""g0": {"t": {"$value": 1}}"#.to_owned()])))
            .contains("inherit more than")
    );

    let resolver = r##"{"sets": {"a": {"sources": [{"$ref": "#/sets/a"}]}}, "resolutionOrder": [{"$ref": "#/sets/a"}]}"##;
    assert!(failure(resolver).contains("cycle"));
}

#[test]
fn whatever_loads_has_unique_ids_and_round_trips() {
    let names = ["a", "b", "text", "gap", "a.b", "a-b", "radius", "é", "$root", "value", "font", "weight"];
    let values = [
        "#123",
        "8",
        "{a}",
        "{gap} * 2",
        "{a.b}",
        "1rem",
        "0 0% 9%",
        "red",
        "2em",
        "{text} {b}",
        "",
        "50%",
        "x",
    ];
    let kinds = ["color", "dimension", "number", "spacing", "fontFamily", "string", "string", "string"];
    let mut random = fastrand::Rng::with_seed(5);
    let mut loaded = 0;
    for _ in 0..400 {
        let mut pick = |among: &[&'static str]| among[random.usize(..among.len())];
        let text = object((0..8).map(|at| {
            let token = format!(
                r#""{}": {{"$type": "{}", "$value": "{}"}}"#,
                pick(&names),
                pick(&kinds),
                pick(&values)
            );
            if at % 3 == 0 { format!(r#""{}": {{{token}}}"#, pick(&names)) } else { token }
        }));
        let Ok(catalog) = Catalog::from_json(&text) else { continue };
        assert!(
            catalog.tokens().iter().all(|token| std::ptr::eq(catalog.get(&token.id).unwrap(), token)),
            "{text}"
        );
        let again = Catalog::from_json(&serde_json::to_string(&catalog).unwrap()).unwrap();
        assert_eq!(again.tokens(), catalog.tokens(), "{text}");
        loaded += catalog.tokens().len();
    }
    assert!(loaded > 400);
}

#[test]
fn pointers_into_one_huge_group_each_find_their_own_value() {
    const COUNT: usize = 20_000;
    let sizes = (0..COUNT).map(|at| format!(r#""s{at}": {{"$value": {{"value": {at}, "unit": "px"}}}}"#));
    let gaps = (0..=COUNT).map(|at| {
        format!(r##""gap{at}": {{"$value": {{"value": {{"$ref": "#/s{at}/$value/value"}}, "unit": "px"}}}}"##)
    });
    let catalog = load(&object(sizes.chain(gaps)));
    assert!((0..COUNT).all(|at| catalog.get(&format!("gap{at}")).unwrap().px == Some(at as f64)));
    assert!(
        notes(&catalog, DiagnosticKind::Broken)[0].contains("`#/s20000/$value/value`, which is not defined")
    );
}
