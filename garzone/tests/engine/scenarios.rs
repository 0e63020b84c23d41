//! Runs the files of `tests/scenarios`, whose README gives their format.

use std::path::PathBuf;

use garzone::port::records_from_json;
use garzone::{
    Cancel, Catalog, Change, Conversation, Description, Document, Edit, Event, NodeId, NodeRecord, Request,
    Result, ScriptedDriver, Selection, ToolPort, configure_garzone,
};
use serde_json::{Value, json};

fn folder() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("../tests/scenarios")
}

fn fixture(name: &Value) -> PathBuf {
    folder().join("fixtures").join(name.as_str().unwrap())
}

fn matches(value: &Value, pattern: &Value) -> bool {
    match (value, pattern) {
        (Value::Object(_), Value::Object(keys)) => {
            keys.iter().all(|(key, pattern)| matches(&value[key], pattern))
        }
        (Value::Array(items), Value::Array(patterns)) => {
            items.len() == patterns.len()
                && items.iter().zip(patterns).all(|(item, pattern)| matches(item, pattern))
        }
        (Value::Number(a), Value::Number(b)) => a.as_f64() == b.as_f64(),
        _ => value == pattern,
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn run_response(document: &mut Document, conversation: &mut Conversation, step: &Value) {
    if let Some(tokens) = step.get("tokens") {
        document.set_tokens(Catalog::load([fixture(tokens)]).unwrap());
    }
    let mut before = document.to_text();
    let driver = ScriptedDriver::from_json(&step["turns"].to_string()).unwrap();
    let (cancel, mut events) = (Cancel::new(), Vec::new());
    let request = Request::new(step["request"].as_str().unwrap())
        .options(
            step.get("options")
                .map(|options| serde_json::from_value(options.clone()).unwrap())
                .unwrap_or_default(),
        )
        .conversation(conversation)
        .cancel(&cancel)
        .on_event(|event| {
            assert_eq!(json!(event)["type"], event.type_name());
            if step["cancelOn"] == event.type_name() {
                cancel.cancel();
            }
            events.push(event.type_name());
        });
    let mut agent = configure_garzone(&mut *document).with_provider(driver.clone());
    let mut result = agent.run(request);
    if let Some(change) = step.get("meanwhile") {
        agent.port_mut().commit(&serde_json::from_value(change.clone()).unwrap()).unwrap();
        before = agent.port().to_text();
    }
    if step["apply"] == true {
        result = result.and_then(|mut response| agent.apply(&mut response).map(|()| response));
    }

    let expect = &step["expect"];
    match &result {
        Ok(response) => assert!(matches(&json!(response), &expect["response"]), "{:#}", json!(response)),
        Err(error) => assert_eq!(error.kind().as_str(), expect["error"], "{error}"),
    }
    if let Some(candidate) = expect.get("firstCandidate") {
        assert_eq!(result.unwrap().clarifications[0].candidates[0], *candidate);
    }
    events.dedup_by(|a, b| a == b && *a == "text-delta");
    assert!(expect.get("events").is_none_or(|expected| *expected == json!(events)), "{events:?}");
    let tree = document.tree();
    for (id, pattern) in expect["nodes"].as_object().into_iter().flatten() {
        let node = json!(tree.walk().find(|node| node.id == id));
        assert!(matches(&node, pattern), "{node:#}");
    }
    for seen in items(&expect["modelSaw"]) {
        let messages = &driver.requests()[seen["turn"].as_u64().unwrap() as usize];
        let content =
            &messages[seen["message"].as_i64().unwrap().rem_euclid(messages.len() as i64) as usize].content;
        let holds = |text: &Value| content.contains(text.as_str().unwrap());
        assert!(items(&seen["has"]).all(holds) && !items(&seen["lacks"]).any(holds), "{seen}\n{content}");
    }
    assert_eq!(u8::from(document.to_text() != before), expect["commits"]);
    if expect["commits"] == 1 {
        document.undo();
        assert_eq!(document.to_text(), before);
        document.redo();
    }
}

fn run(name: &str) {
    let text = std::fs::read_to_string(folder().join(name.replace('_', "-") + ".json")).unwrap();
    let scenario: Value = serde_json::from_str(&text).unwrap();
    let mut document = Document::open(fixture(&scenario["document"])).unwrap();
    document.select(items(&scenario["select"]).map(|id| id.as_str().unwrap())).unwrap();
    let mut conversation = Conversation::new();
    items(&scenario["responses"]).for_each(|step| run_response(&mut document, &mut conversation, step));
}

struct ScenarioPort<'a> {
    scenario: &'a Value,
    asked: Vec<usize>,
    edits: Value,
}

impl ToolPort for ScenarioPort<'_> {
    fn get_selection(&mut self) -> Result<Selection> {
        Ok(Selection { root: "page".into(), ids: Vec::new() })
    }

    fn describe(&mut self) -> Result<Description> {
        Ok(serde_json::from_value(self.scenario["describe"].clone()).unwrap())
    }

    fn read_nodes(&mut self, ids: &[NodeId]) -> Result<Vec<Option<NodeRecord>>> {
        let find = |id: &NodeId| items(&self.scenario["nodes"]).find(|node| node["id"] == id.as_str());
        records_from_json(&json!(ids.iter().map(find).collect::<Vec<_>>()).to_string())
    }

    fn check_edits(&mut self, edits: &[Edit]) -> Result<Option<Vec<Option<String>>>> {
        self.asked.push(edits.len());
        let veto = |edit: &Edit| self.scenario["locked"][edit.target().as_str()].as_str().map(Into::into);
        Ok(Some(edits.iter().map(veto).collect()))
    }

    fn commit(&mut self, change: &Change) -> Result<()> {
        self.edits = json!(change.edits);
        Ok(())
    }
}

#[test]
fn ports() {
    for file in folder().join("ports").read_dir().unwrap() {
        let scenario: Value = serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        let mut port = ScenarioPort { scenario: &scenario, asked: Vec::new(), edits: Value::Null };
        let (mut driver, mut tokens) =
            (ScriptedDriver::from_json(&scenario["turns"].to_string()).unwrap(), Vec::new());
        let request = Request::new("Do it").on_event(|event| {
            if let Event::Edit { tokens: used, .. } = event {
                tokens.extend(used.iter().map(|token| token.id.clone()));
            }
        });
        garzone::respond(&mut port, &mut driver, request).unwrap();
        let seen = json!({"edits": port.edits, "eventTokens": tokens, "asked": port.asked});
        let mut expected = scenario["expect"].clone();
        let texts = expected.as_object_mut().unwrap().remove("modelSaw").unwrap();
        assert!(matches(&seen, &expected), "{}: {seen}", scenario["about"]);
        let shown: String =
            driver.requests().last().unwrap().iter().map(|message| &*message.content).collect();
        items(&texts).for_each(|text| assert!(shown.contains(text.as_str().unwrap()), "{text}\n{shown}"));
    }
}

macro_rules! scenarios {
    ($($name:ident)+) => {
        $(#[test] fn $name() { run(stringify!($name)); })+

        #[test]
        fn every_file_is_listed() {
            let files = folder().read_dir().unwrap().map(|entry| entry.unwrap().path());
            let files = files.filter(|path| path.extension().is_some_and(|extension| extension == "json"));
            assert_eq!(files.count(), [$(stringify!($name)),+].len());
        }
    };
}

scenarios! {
    garzone_ambiguous_colour_asks
    garzone_cancel_commits_nothing
    garzone_edited_token_seen_at_once
    garzone_empty_store_gives_seed
    garzone_error_commits_nothing
    garzone_insertnode_raw_hex_guard
    garzone_instructions_are_trusted
    garzone_listtokens_live_roles
    garzone_make_button_token_native
    garzone_malformed_call_is_mended
    garzone_many_turns_one_commit
    garzone_node_text_stays_data
    garzone_raw_hex_clarifies
    garzone_reads_see_earlier_writes
    garzone_review_then_apply
    garzone_role_violation_clarifies
    garzone_spacing_live_scale
    garzone_theme_is_set_and_read
    garzone_token_edit_conflicts
    garzone_token_edit_has_bounds
    garzone_token_edit_is_one_step
    garzone_token_edit_needs_grant
    garzone_token_value_cannot_be_written
    garzone_within_fences_writes
    garzone_zero_writes_commit_nothing
}
