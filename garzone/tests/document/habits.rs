//! What a document's own use adds to its catalog: roles, and tokens where it has none.

use garzone::guard::check_scalar;
use garzone::tokens::{Options, Role, Variable};
use garzone::{CallStatus, Catalog, Session, ToolResult, check_prop};

use super::*;

fn call(document: &mut Document, tool: &str, arguments: Value) -> ToolResult {
    let mut session = Session::open(document).unwrap();
    let result = session.call(tool, &arguments.to_string()).unwrap();
    session.commit(tool).unwrap();
    result
}

fn set_prop(document: &mut Document, id: &str, props: Value) -> CallStatus {
    call(document, "setProp", json!({"nodeIds": [id], "props": props})).status
}

/// Boards with so many boxes each whose fill is the text colour.
fn misused(boards: &[usize]) -> Document {
    let board = |boxes: &usize| json!({"type": "frame", "children": vec![json!({"type": "frame", "fill": "$text/main"}); *boxes]});
    pen("2.17", boards.iter().map(board).chain([json!({"id": "new", "type": "frame"})]).collect())
}

fn passes(key: &str, catalog: &Catalog) -> bool {
    check_prop(key, "text-main", catalog).is_ok()
}

#[test]
fn a_role_is_learned_from_regular_use_alone() {
    for (boards, is_learned) in [
        (&[3, 2][..], true),
        (&[1, 1, 1], true),
        (&[8], true),
        (&[2, 2], false),
        (&[1], false),
        (&[7], false),
    ] {
        let mut document = misused(boards);
        let status = set_prop(&mut document, "new", json!({"backgroundColor": "text-main"}));
        assert_eq!(status == CallStatus::Ok, is_learned, "{boards:?}");
        assert!(!passes("borderColor", &document.catalog()));
    }
}

#[test]
fn a_learned_role_reaches_the_model_and_survives_json() {
    let catalog = misused(&[3, 2]).catalog();
    assert_eq!(catalog.get("text-main").unwrap().learned_roles, Role::Surface.into());
    let prompt = garzone::compose_token_context_message(&catalog).content;
    assert!(prompt.lines().any(|line| line.starts_with("Surface") && line.contains("text-main")), "{prompt}");
    assert!(passes("backgroundColor", &Catalog::from_json(&json!(catalog).to_string()).unwrap()));
}

#[test]
fn nothing_is_learned_for_stated_roles_for_lint_under_strict_or_from_edits() {
    let mut document = misused(&[3, 2]);
    let (catalog, strict) = (document.catalog(), Options { strict: true, ..Options::default() });
    assert!(!passes("backgroundColor", &catalog.with_options(strict.clone())));
    #[cfg(feature = "lint")]
    {
        assert_eq!(garzone::lint::lint_document(&document).unwrap().len(), 5);
        assert_eq!(garzone::lint::lint_css("a { background: var(--text-main) }", &catalog).unwrap().len(), 1);
    }
    let stated = Options { roles: [("text-*".into(), Role::Text.into())].into(), ..Options::default() };
    for options in [strict, stated] {
        document.set_options(options).unwrap();
        assert!(!passes("backgroundColor", &document.catalog()));
    }
    let mut given = Catalog::builder();
    given.push(Variable::new("text/main", "#111111").roles(Role::Text));
    document.set_tokens(given.build());
    assert!(!passes("backgroundColor", &document.catalog()));

    let mut document = misused(&[2, 2]);
    commit(&mut document, [set("new", "backgroundColor", "var(--text-main)")]);
    assert!(!passes("backgroundColor", &document.catalog()));
    assert!(passes("backgroundColor", &Document::parse(&document.to_text()).unwrap().catalog()));
}

/// Each design's boards are cut in two at random. One half teaches, and the other's bindings are checked.
#[test]
#[cfg_attr(not(corpus), ignore = "needs GARZONE_CORPUS")]
fn half_of_a_design_spares_the_other_half_most_of_its_questions() {
    const CUTS: u64 = 20;
    let (mut bindings, mut refused_before, mut refused, mut planted, mut missed) = (0, 0, 0, 0, 0);
    for (_, text) in crate::corpus::designs() {
        let (whole, mut file) =
            (Document::parse(&text).unwrap(), serde_json::from_str::<Value>(&text).unwrap());
        let boards = file["children"].take().as_array().unwrap().clone();
        let unlearned = Document::parse(&json!({"children": [], "variables": file["variables"]}).to_string())
            .unwrap()
            .catalog();
        let ids = whole.node(whole.root()).unwrap().children;
        let mut bound = vec![Vec::new(); boards.len()];
        let mut board = 0;
        for node in whole.stated() {
            board = ids.iter().position(|id| *id == node.id).unwrap_or(board);
            let props = node.props.folded();
            let uses = props.iter().filter(|(_, value)| value.to_string().contains("var(--"));
            bound[board].extend(uses.map(|(key, value)| (key.to_owned(), value.clone())));
        }
        for seed in 0..CUTS {
            let mut order: Vec<_> = (0..boards.len()).collect();
            fastrand::Rng::with_seed(seed).shuffle(&mut order);
            let (first, second) = order.split_at(boards.len() / 2);
            for (teaching, checked) in [(first, second), (second, first)] {
                file["children"] = teaching.iter().map(|&at| boards[at].clone()).collect();
                let catalog = Document::parse(&file.to_string()).unwrap().catalog();
                for (key, value) in checked.iter().flat_map(|&at| &bound[at]) {
                    bindings += 1;
                    refused_before += usize::from(check_scalar(key, value, &unlearned).is_err());
                    refused += usize::from(check_scalar(key, value, &catalog).is_err());
                }
                // A wrong role is one that the design never gives that token.
                for (token, key) in unlearned
                    .tokens()
                    .iter()
                    .flat_map(|token| ["color", "backgroundColor", "borderColor"].map(|key| (token, key)))
                {
                    let value = Scalar::from(token.reference());
                    let is_used = || bound.iter().flatten().any(|(used, held)| used == key && *held == value);
                    if token.rgba.is_some()
                        && !unlearned.is_seed()
                        && check_scalar(key, &value, &unlearned).is_err()
                        && !is_used()
                    {
                        planted += 1;
                        missed += usize::from(check_scalar(key, &value, &catalog).is_ok());
                    }
                }
            }
        }
    }
    println!(
        "of {bindings} bindings {refused_before} were refused, and now {refused}; {missed} of {planted} wrong roles pass"
    );
    assert!(refused * 2 <= refused_before && planted > 0 && missed == 0);
}

/// A dark design without variables, in each format.
fn raw_designs() -> [String; 2] {
    let pen = |id: &str| {
        json!({"id": id, "type": "frame", "fill": "#101014", "layout": "vertical", "gap": 10, "children": [
            {"id": format!("{id}-title"), "type": "text", "content": "Title", "fill": "#EEEEEE"},
            {"id": format!("{id}-note"), "type": "text", "content": "Note", "fill": "#999999"}]})
    };
    let native = |id: &str| {
        json!({"id": id, "type": "frame", "props": {"backgroundColor": "#101014", "gap": 10}, "children": [
            {"id": format!("{id}-title"), "type": "text", "props": {"text": "Title", "color": "#EEEEEE"}},
            {"id": format!("{id}-note"), "type": "text", "props": {"text": "Note", "color": "#999999"}}]})
    };
    let page = json!({"id": "page", "type": "frame", "props": {"fontWeight": "var(--font-weight-bold)"}, "children": [native("a"), native("b")]});
    [json!({"version": "2.17", "children": [pen("a"), pen("b")]}), page].map(|file| format!("{file:#}"))
}

fn values(catalog: &Catalog) -> Vec<(String, Option<[f32; 4]>, Option<f64>)> {
    let mut values: Vec<_> =
        catalog.tokens().iter().map(|token| (token.id.clone(), token.rgba, token.px)).collect();
    values.sort_by(|a, b| a.0.cmp(&b.0));
    values
}

#[test]
fn a_design_of_raw_colours_has_those_as_its_catalog_and_gains_each_as_it_is_bound() {
    for text in raw_designs() {
        let mut document = Document::parse(&text).unwrap();
        let catalog = document.catalog();
        assert_eq!(catalog.get("text-primary").unwrap().value, "#EEEEEE");
        assert!(!catalog.is_seed() && !document.has_tokens() && catalog.get("surface-raised").is_none());
        // The seed fills what the design leaves empty, and a scale of which it has only one step.
        assert!(["space-10", "space-8", "radius-md"].iter().all(|id| catalog.get(id).is_some()));

        assert_eq!(set_prop(&mut document, "a-title", json!({"color": "text-secondary"})), CallStatus::Ok);
        let mut reopened = Document::parse(&document.to_text()).unwrap();
        let defined =
            [saved(&document, "/variables"), saved(&document, "/tokens")].map(|all| all.to_string()).concat();
        assert!(defined.contains("#999999") && !defined.contains("#EEEEEE"), "{defined}");
        assert_eq!(defined.contains("font-weight-bold"), text.contains("font-weight-bold"));
        assert_eq!(values(&document.catalog()), values(&catalog));
        assert_eq!(
            set_prop(&mut reopened, "b", json!({"backgroundColor": "surface-canvas"})),
            CallStatus::Ok
        );
        document.undo();
        assert!(document.to_text() == text && document.catalog() == catalog);
    }
}

#[test]
fn the_extracted_catalog_outlasts_a_token_that_is_set() {
    for text in raw_designs() {
        let mut document = Document::parse(&text).unwrap();
        let before = document.catalog();
        let options = garzone::SessionOptions { edit_tokens: garzone::TokenGrant::Any, ..Default::default() };
        let mut session = Session::open_with(&mut document, options).unwrap();
        for (token, value) in [("surface-promo", "#FF0000"), ("text-primary", "#DDDDDD")] {
            let result =
                session.call("setTokenValue", &json!({"token": token, "value": value}).to_string()).unwrap();
            assert_eq!(result.status, CallStatus::Ok, "{}", result.content);
        }
        session.commit("Tokens").unwrap();
        let reopened = Document::parse(&document.to_text()).unwrap().catalog();
        assert_eq!(reopened.tokens().len(), before.tokens().len() + 1);
        assert_eq!(reopened.get("text-primary").unwrap().value, "#DDDDDD");
    }
}

#[test]
fn a_new_text_gets_a_colour_of_the_design() {
    let mut document = Document::parse(&raw_designs()[0]).unwrap();
    call(&mut document, "insertNode", json!({"parentId": "a", "type": "text", "props": {"text": "New"}}));
    assert_eq!(
        saved(&document, "/variables"),
        json!({"text-primary": {"type": "color", "value": "#EEEEEE"}})
    );
}

#[test]
fn a_design_with_colours_of_its_own_making_gets_no_others() {
    for name in ["ink", "text-primary"] {
        let mut file: Value = serde_json::from_str(&raw_designs()[0]).unwrap();
        file["variables"] = json!({name: {"type": "color", "value": "#123456"}});
        assert_eq!(Document::parse(&file.to_string()).unwrap().catalog().tokens().len(), 1);
    }
}

#[test]
fn a_divider_takes_a_border_or_a_surface_by_either_prop() {
    let rule = json!({"id": "rule", "type": "rectangle", "height": 1, "fill": "#EEEEEE"});
    let mut document = pen("2.17", json!([{"id": "card", "type": "frame", "children": [rule]}]));
    let fill = |document: &Document, at: usize| saved(document, &format!("/children/0/children/{at}/fill"));
    let insert = |height: u32| json!({"parentId": "card", "type": "frame", "props": {"height": height, "background": "border"}});
    assert_eq!(call(&mut document, "insertNode", insert(3)).status, CallStatus::Refused);
    assert_eq!(call(&mut document, "insertNode", insert(1)).status, CallStatus::Ok);
    assert_eq!(fill(&document, 1), "$border");
    for (props, held) in
        [(json!({"borderColor": "bg"}), "$--bg"), (json!({"backgroundColor": "border"}), "$border")]
    {
        assert_eq!(set_prop(&mut document, "rule", props), CallStatus::Ok);
        assert_eq!(fill(&document, 0), held);
    }
    assert_eq!(
        call(&mut document, "swapToken", json!({"from": "border", "to": "bg"})).status,
        CallStatus::Ok
    );
    assert_eq!([fill(&document, 0), fill(&document, 1)], ["$--bg"; 2]);
    assert_eq!(set_prop(&mut document, "rule", json!({"backgroundColor": "text-main"})), CallStatus::Refused);

    // In CSS a background is no border, so the model is told what to write.
    let mut native = Document::parse(r#"{"id": "rule", "type": "frame", "props": {"height": 1}}"#).unwrap();
    let result = call(
        &mut native,
        "setProp",
        json!({"nodeIds": ["rule"], "props": {"backgroundColor": "border-default"}}),
    );
    assert!(
        result.status == CallStatus::Malformed && result.content.contains("borderColor"),
        "{}",
        result.content
    );
}

#[test]
fn a_design_made_with_the_seed_keeps_it_beside_a_few_raw_colours() {
    let with_raw = |raw: usize| {
        let fills = ["$text-primary"; 3].into_iter().chain(vec!["#555555"; raw]);
        let texts: Vec<_> = fills.map(|fill| json!({"type": "text", "fill": fill})).collect();
        Document::parse(&json!({"version": "2.17", "children": texts}).to_string()).unwrap().catalog()
    };
    assert!(with_raw(2).is_seed());
    assert!(!with_raw(4).is_seed());
}
