//! Reads keep to their budget, and their cursors reach everything.

use garzone::tokens::Role;
use garzone::{
    Catalog, Conversation, Outcome, Request, RunOptions, ScriptedDriver, ScriptedTurn, Session,
    SessionOptions, respond,
};
use serde_json::{Value, json};

use crate::host::{Host, Virtual, catalog, done, node, record, set, text};
use crate::read_text::{self, ids};

const BUDGET: usize = 1500;

fn open(host: Host) -> Session<Host> {
    Session::open_with(host, SessionOptions { read_budget: BUDGET, ..SessionOptions::default() }).unwrap()
}

/// Every page of a read, following the quoted value after `argument`.
fn pages(host: Host, tool: &str, mut arguments: Value, argument: &str) -> String {
    let (mut session, mut all) = (open(host), String::new());
    loop {
        let page = session.call(tool, &arguments.to_string()).unwrap().content;
        assert!(page.len() <= BUDGET, "{} bytes", page.len());
        all += &page;
        let Some((_, next)) = page.rsplit_once(&format!("with {argument} \"")) else { return all };
        arguments = json!({argument: next.split('"').next()});
    }
}

fn rows() -> Host {
    let row = |row| {
        node(
            &format!("row{row}"),
            "frame",
            json!({}),
            (0..9).map(|cell| text(&format!("r{row}c{cell}"))).collect(),
        )
    };
    Host::new(node("page", "frame", json!({}), (0..20).map(row).collect()))
}

#[test]
fn a_read_is_one_indented_line_a_node() {
    let expected = "<design>\nIn #page:\n#aside frame\n #d text=\"D\" color=$text-strong\n</design>";
    assert_eq!(Host::sample().call("readSubtree", json!({"nodeId": "aside"})), expected);
    assert!(Host::sample().call("readSubtree", json!({"depth": 1})).contains("#aside frame (+1 children)\n"));
}

#[test]
fn one_call_reads_several_nodes() {
    for argument in ["nodeId", "nodeIds"] {
        let read = Host::sample().call("readSubtree", json!({argument: ["b", "aside", "#d"]}));
        assert_eq!(ids(&[read]), ["b", "aside", "d"]);
    }
}

#[test]
fn styles_and_repeats_are_said_once_and_keep_their_ids() {
    let row = |id: &str, gap: &str| {
        let props = json!({"alignItems": "center", "display": "flex", "gap": gap, "left": 5});
        node(id, "frame", props, (1..=3).map(|cell| text(&format!("{id}{cell}"))).collect())
    };
    let page = node("page", "frame", json!({"display": "flex"}), vec![row("a", "8px"), row("b", "4px")]);
    let expected = "<design>\n#page frame display=flex\n \
        #a frame alignItems=center display=flex gap=8\n  \
        #a1 text=\"A1\" .a{color=$text-strong}\n  #a2 text=\"A2\" .a\n  #a3 text=\"A3\" .a\n \
        #b gap=4 like #a: #b1 text=\"B1\", #b2 text=\"B2\", #b3 text=\"B3\"\n</design>";
    assert_eq!(Host::new(page).call("readSubtree", json!({})), expected);
}

#[test]
fn a_small_model_is_shown_each_node_spelled_out() {
    let mut driver =
        ScriptedDriver::new([ScriptedTurn::call("readSubtree", json!({"nodeId": "aside"})), done()]);
    let mut conversation = Conversation::new();
    let options = RunOptions { examples: Some(true), ..RunOptions::default() };
    let request = Request::new("Look").options(options).conversation(&mut conversation);
    respond(&mut Host::sample(), &mut driver, request).unwrap();
    let [overview, _, read, _] = conversation.messages() else { panic!("{conversation:?}") };
    assert!(overview.content.contains("\n    id=\"c\" type=text text=\"C\" color=var(--text-strong)\n"));
    assert!(read.content.contains("id=\"aside\" type=frame parent=\"page\"\n"), "{}", read.content);
}

#[test]
fn a_short_spelling_writes_what_the_long_one_does() {
    let written = |props: Value| {
        let mut host = Host::sample();
        host.call("setProp", json!({"nodeIds": ["aside"], "props": props}));
        host.props("aside")
    };
    let short = json!({"padding": "0 $space-m 4", "color": "$text-quiet", "name": "$text-quiet 4"});
    let long =
        json!({"padding": "0px var(--space-m) 4px", "color": "var(--text-quiet)", "name": "$text-quiet 4"});
    assert_eq!(written(short), written(long));
}

#[test]
fn cursors_show_every_node_once_and_breadth_first() {
    let pages = read_text::pages(&mut open(rows()), json!({}));
    assert!(pages.len() > 2 && pages.iter().all(|page| page.len() <= BUDGET));
    let (mut shown, mut all): (_, Vec<_>) =
        (ids(&pages), rows().root.walk().map(|node| node.id.to_string()).collect());
    shown.sort();
    all.sort();
    assert_eq!(shown, all);
    assert!(pages[0].contains("#row19 "));
}

#[test]
fn a_search_gives_the_total_and_pages() {
    let pages = read_text::pages(&mut open(rows()), json!({"where": {"type": "text", "text": "c"}}));
    assert!(pages.iter().all(|page| page.len() <= BUDGET && page.contains("\n180 found.")));
    assert_eq!(ids(&pages).len(), 180);
    // Of a match by its props, those props are shown.
    for (filter, found) in [
        (json!({"offToken": true}), "#card frame backgroundColor=#fafafa\n"),
        (json!({"token": "space.m"}), "#card frame gap=8\n"),
        (json!({"token": 8}), "#card frame gap=8\n"),
        (json!({"token": "rgb(250 250 250)"}), "#card frame backgroundColor=#fafafa\n"),
        (json!({"token": "$text-strong", "text": "d"}), "#d text=\"D\" color=$text-strong\n"),
    ] {
        let answer = Host::sample().call("readSubtree", json!({"where": filter}));
        assert!(answer.contains(found) && answer.ends_with("1 found."), "{answer}");
    }
}

#[test]
fn a_search_can_ask_for_props_that_a_node_has_or_lacks() {
    let frame = |id: &str, props: Value| node(id, "frame", props, vec![]);
    let frames = vec![
        frame("odd", json!({"name": "Odd", "paddingTop": "13px", "backgroundColor": "#123456"})),
        frame("even", json!({"name": "", "gap": "8px", "backgroundColor": "#123456"})),
        frame("bare", json!({})),
    ];
    let mut host = Host::new(node("page", "frame", json!({"name": "Page"}), frames));
    let mut find = |filter: Value| host.call("readSubtree", json!({"where": filter}));
    assert_eq!(ids(&[find(json!({"lacks": "name"}))]), ["even", "bare"]);
    assert_eq!(ids(&[find(json!({"has": "gap, padding"}))]), ["odd", "even"]);
    let spacing = find(json!({"has": ["gap", "padding"], "offToken": true}));
    assert!(
        spacing.contains("#odd frame \"Odd\" paddingTop=13\n") && spacing.ends_with("1 found."),
        "{spacing}"
    );
    let unknown = json!({"where": {"has": "spacing"}});
    crate::host::assert_malformed(&mut host, "readSubtree", unknown, "There is no prop \"spacing\"");
}

#[test]
fn a_search_for_a_token_counts_the_layers_with_its_colour_raw() {
    let mut host = Host::sample();
    let color = catalog().get("text-strong").unwrap().value.clone();
    let search = json!({"where": {"token": "text-strong"}});
    assert!(!host.call("readSubtree", search.clone()).contains("raw"));
    host.root.children.push(node("twin", "text", json!({"text": "Twin", "color": color}), vec![]));
    let found = Host::new(host.root).call("readSubtree", search);
    assert!(
        found.ends_with(&format!("its colour \"{color}\" raw: 1.")) && !found.contains("#twin"),
        "{found}"
    );
}

#[test]
fn numbers_are_shown_to_three_decimals() {
    let props = json!({"text": "A", "lineHeight": 20.0 / 14.0, "width": "33.33333333px", "opacity": 0.0004});
    let read = Host::new(node("page", "text", props, vec![])).call("readSubtree", json!({}));
    for shown in ["lineHeight=1.429", "width=33.333", "opacity=0.0004"] {
        assert!(read.split_whitespace().any(|word| word == shown), "{read}");
    }
}

#[test]
fn a_transparent_colour_is_not_off_token() {
    let frame = |id: &str, props: Value| node(id, "frame", props, vec![]);
    let frames = vec![
        frame("spacer", json!({"backgroundColor": "#00000000", "border": "1px solid rgba(9, 9, 9, 0)"})),
        frame("fade", json!({"backgroundImage": "linear-gradient(#00000000, #000000)"})),
    ];
    let mut host = Host::new(node("page", "frame", json!({}), frames));
    assert_eq!(ids(&[host.call("readSubtree", json!({"where": {"offToken": true}}))]), ["fade"]);
}

/// A canvas of `count` boards, of which the nth has n rows.
fn canvas(count: usize) -> Host {
    let row = |board: usize, row: usize| {
        node(&format!("b{board}r{row}"), "frame", json!({}), vec![text(&format!("b{board}t{row}"))])
    };
    let board = |at: usize| {
        node(
            &format!("b{at}"),
            "frame",
            json!({"name": format!("Screen {at}")}),
            (0..at).map(|n| row(at, n)).collect(),
        )
    };
    let mut host = Host::new(node("page", "frame", json!({}), (0..count).map(board).collect()));
    host.description.canvas = true;
    host
}

#[test]
fn a_first_read_is_whole_if_that_is_short_and_else_reaches_every_board() {
    assert!(canvas(4).call("readSubtree", json!({})).contains("color=$text-strong"));
    let levels = canvas(11).call("readSubtree", json!({}));
    assert!(levels.contains("#b10 \"Screen 10\" (+10 children)\n") && !levels.contains("#b1r0"), "{levels}");
    let many = read_text::pages(&mut open(canvas(60)), json!({}));
    assert!(many.len() > 1 && ids(&many).len() == 61, "{many:?}");
    let mut session = Session::open(canvas(30)).unwrap();
    for read in [session.call("readSubtree", "{}").unwrap().content, session.overview().unwrap()] {
        assert!((0..30).all(|at| read.contains(&format!("#b{at} \"Screen {at}\""))), "{read}");
        assert!(read.contains("outline") && !read.contains("cursor"), "{read}");
    }
}

#[test]
fn a_search_counts_every_board_at_once_and_puts_each_match_under_its_own() {
    let pages =
        read_text::pages(&mut Session::open(canvas(24)).unwrap(), json!({"where": {"token": "text-strong"}}));
    assert!(
        (1..24).all(|at| pages[0].contains(&format!("Board #b{at} \"Screen {at}\": {at} found\n"))),
        "{}",
        pages[0]
    );
    assert!(pages.len() > 1 && !pages[0].contains("#b0 "));
    let (all, mut board) = (pages.concat(), "");
    for line in all.lines() {
        match line.strip_prefix("Board ") {
            Some(rest) => board = rest.split(' ').next().unwrap(),
            None => assert!(
                !line.starts_with(" #") || line.starts_with(&format!(" {board}t")),
                "{line} in {board}"
            ),
        }
    }
    assert_eq!(ids(&pages).len(), (0..24).sum::<usize>());
    let inside = canvas(5)
        .call("readSubtree", json!({"nodeIds": ["b3r0", "b4r1", "b3r2"], "where": {"type": "text"}}));
    assert!(inside.contains("\"Screen 3\": 2 found") && inside.contains("\"Screen 4\": 1 found"), "{inside}");
}

#[test]
fn the_parts_of_a_duplicate_can_be_edited_from_its_result() {
    let mut session = Session::open(rows()).unwrap();
    let mut call = |tool: &str, arguments: Value| session.call(tool, &arguments.to_string()).unwrap().content;
    let small = call("duplicateNode", json!({"nodeId": "row0", "overrides": {"r0c1": {"text": "Mine"}}}));
    let part = &read_text::rows(&small)[2];
    assert_eq!(part.props["text"], "Mine");
    assert!(call("readSubtree", json!({"nodeId": part.id})).contains("\"Mine\""));

    call("wrapNodes", json!({"nodeIds": ["row1", "row2", "row3"], "as": "all"}));
    let large = call("duplicateNode", json!({"nodeId": "@all"}));
    let id = large.split('"').nth(3).unwrap().replace("ID", "r2c5");
    call("setProp", json!({"nodeIds": [id], "props": {"text": "Changed"}}));
    session.commit("test").unwrap();
    let changed: Vec<_> =
        session.port().root.walk().filter(|node| node.props.text("text") == Some("Changed")).collect();
    assert!(changed.len() == 1 && changed[0].id != "r2c5", "{large}");
}

#[test]
fn huge_values_and_selections_keep_to_the_budget() {
    let mut host = rows();
    host.selected = host.root.walk().skip(1).map(|node| node.id.clone()).collect();
    for at in 0..200 {
        host.root.children[0].props.set(&format!("key{at}"), Some("<é".repeat(5000).into()));
    }
    let mut session = open(host);
    assert!(session.overview().unwrap().len() <= BUDGET);
    for (tool, arguments) in [
        ("getSelection", "{}"),
        ("readSubtree", r#"{"nodeId": "row0"}"#),
        ("readSubtree", r#"{"nodeId": "@selection"}"#),
        ("readSubtree", r#"{"where": {"type": "frame"}}"#),
    ] {
        let answer = session.call(tool, arguments).unwrap().content;
        assert!(answer.len() <= BUDGET && answer.contains("more"), "{} bytes: {answer}", answer.len());
    }
}

#[test]
fn list_tokens_reaches_every_token() {
    let tokens: Vec<_> =
        (0..300).map(|at| json!({"id": format!("text-t{at}x"), "value": "#123456"})).collect();
    let host = Host { catalog: Catalog::from_json(&json!(tokens).to_string()).unwrap(), ..Host::sample() };
    let all = pages(host, "listTokens", json!({}), "group");
    assert!((0..300).all(|at| all.matches(&format!("text-t{at}x=")).count() == 1));
}

#[test]
fn a_one_prop_edit_of_a_huge_host_reads_few_nodes() {
    for (fan_out, selected) in
        [(100_000, None), (100_000, Some("page")), (10, None), (10, Some("7")), (2, Some("99999"))]
    {
        let name = |number: usize| if number == 0 { "page".into() } else { number.to_string() };
        let mut host = Virtual::new(|id| {
            let number: usize = id.parse().unwrap_or(0);
            let children =
                (number * fan_out + 1..=(number + 1) * fan_out).take_while(|child| *child <= 100_000);
            record(
                id,
                number.checked_sub(1).map(|before| name(before / fan_out)).as_deref(),
                children.map(name),
            )
        });
        host.selected.extend(selected.map(Into::into));
        let mut driver = ScriptedDriver::new([set(&["54321"], json!({"gap": "8px"})), done()]);
        assert_eq!(respond(&mut host, &mut driver, "Space it").unwrap().outcome, Outcome::Committed);
        assert!(host.nodes_read < 200, "{} nodes with a fan-out of {fan_out}", host.nodes_read);
    }
}

#[test]
fn each_role_is_a_group_whatever_its_tokens_are_called() {
    for role in Role::ALL {
        let value = if matches!(role, Role::Spacing | Role::Radius) { "6px" } else { "#123456" };
        let tokens = json!([{"id": "wibble", "value": value, "roles": [role.as_str()]}]);
        let mut host = Host { catalog: Catalog::from_json(&tokens.to_string()).unwrap(), ..Host::sample() };
        let answer = host.call("listTokens", json!({"group": role.as_str()}));
        assert!(answer.contains("wibble="), "{answer}");
    }
}

#[test]
fn the_overviews_cursor_outlives_a_selected_id_that_is_gone() {
    let mut session = open(Host { selected: vec!["deleted".into(), "page".into()], ..rows() });
    assert!(session.overview().unwrap().contains("cursor \"c1\""));
    let next = session.call("readSubtree", r#"{"cursor": "c1"}"#).unwrap().content;
    assert!(next.contains("text="), "{next}");
}

#[test]
fn a_duplicate_is_named_in_a_design_with_themes() {
    let card = json!({"type": "frame", "id": "card", "name": "Card", "children": [{"type": "text", "id": "title", "content": "Pro"}]});
    let file = json!({"version": "2.17", "themes": {"Mode": ["Light", "Dark"]}, "children": [card]});
    let mut document = garzone::Document::parse(&file.to_string()).unwrap();
    let result = crate::host::commit_calls(&mut document, &[("duplicateNode", json!({"nodeId": "card"}))]);
    assert_eq!(read_text::rows(&result)[0].props["name"], "Card", "{result}");
}
