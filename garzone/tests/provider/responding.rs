//! Whole responses, from the loop through each wire format to a document.

use std::path::Path;
use std::{env, fs};

use garzone::engine::OnText;
use garzone::provider::Endpoint;
use garzone::{
    Conversation, Document, Driver, Effort, ErrorKind, Outcome, Provider, ProviderOptions, Request, Result,
    Turn, TurnRequest, respond,
};
use serde_json::{Value, json};

use crate::codec::*;
use crate::server::{Reply, Server};
use crate::streams::{FORMATS, Script};

pub fn document() -> Document {
    let mut document =
        Document::parse(r#"{"id":"page","type":"frame","children":[{"id":"a","type":"text"}]}"#).unwrap();
    document.select(["a"]).unwrap();
    document
}

/// Three turns: two calls, of which one fails; two more; and a last word.
fn streams(model: &str) -> [String; 3] {
    let set = |props| ("setProp", json!({"nodeIds": ["a"], "props": props}));
    [
        Script {
            tag: "a",
            text: "On it.",
            calls: &[set(json!({"text": "Café"})), ("readSubtree", json!({"nodeId": "no"}))],
        },
        Script { tag: "b", text: "", calls: &[set(json!({"text": "Café"})), set(json!({"name": "Sign"}))] },
        Script { tag: "c", text: "Done.", calls: &[] },
    ]
    .map(|script| script.stream(model))
}

/// Replies from memory, which is quick enough to try every offset.
struct Played<'a>(&'a Endpoint, std::vec::IntoIter<&'a [u8]>);

impl Driver for Played<'_> {
    fn turn(&mut self, _: TurnRequest<'_>, on_text: OnText<'_>) -> Result<Turn> {
        let (_, mut decoder) = self.0.request(&question(), &[])?;
        decoder.feed(self.1.next().unwrap_or_default(), on_text)?;
        Ok(decoder.finish(on_text)?)
    }
}

/// Runs the response with `turn` cut short at each offset that `step` reaches, and the other turns whole.
fn assert_all_or_nothing(
    model: &str,
    step: usize,
    run: impl Fn(&mut Document, Vec<&[u8]>) -> Result<Outcome>,
) {
    let streams = streams(model);
    let whole: Vec<&[u8]> = streams.iter().map(String::as_bytes).collect();
    let mut document = document();
    let before = document.to_text();
    assert_eq!(run(&mut document, whole.clone()), Ok(Outcome::Committed));
    let after = document.to_text();
    assert!(after.contains("Café") && after.contains("Sign"));
    document.undo();

    let (mut all, mut none) = (0, 0);
    for turn in 0..whole.len() {
        for offset in (0..whole[turn].len()).step_by(step) {
            let mut cut = whole.clone();
            cut[turn] = &whole[turn][..offset];
            match run(&mut document, cut) {
                Ok(_) => {
                    assert_eq!(document.to_text(), after, "{model}: turn {turn} cut at {offset}");
                    document.undo();
                    all += 1;
                }
                Err(error) => {
                    assert!(matches!(error.kind(), ErrorKind::Network | ErrorKind::Provider), "{error}");
                    none += 1;
                }
            }
            assert_eq!(document.to_text(), before, "{model}: turn {turn} cut at {offset}");
        }
    }
    println!("{model}: {all} cuts committed all, {none} nothing");
    assert!(none > 3 * all);
}

#[test]
fn a_reply_cut_at_any_byte_commits_all_or_nothing() {
    for model in FORMATS {
        let endpoint = endpoint(model);
        assert_all_or_nothing(model, 1, |document, replies| {
            Ok(respond(document, &mut Played(&endpoint, replies.into_iter()), "Go")?.outcome)
        });
    }
}

#[test]
fn so_does_a_connection_that_breaks() {
    for model in FORMATS {
        assert_all_or_nothing(model, 97, |document, replies| {
            let server = Server::start(
                replies.into_iter().map(|body| Reply::raw([b"HTTP/1.1 200 OK\r\n\r\n", body].concat())),
            );
            Ok(respond(document, &mut Provider::with_options(&server.options(model))?, "Go")?.outcome)
        });
    }
}

/// With `GARZONE_WIRE_OUT` set, it leaves the requests there for `tests/wire` to hold to the vendors' types.
#[test]
fn a_conversation_moves_from_format_to_format() {
    let formats = [("chat", CHAT), ("responses", RESPONSES), ("anthropic", ANTHROPIC), ("gemini", GEMINI)];
    let mut shared = Conversation::new();
    let mut bodies: [Vec<Value>; 4] = Default::default();
    // The second round begins with turns of every other model in its history.
    for index in (0..formats.len()).cycle().take(2 * formats.len()) {
        let model = formats[index].1;
        let server = Server::start(streams(model).map(Reply::stream));
        let options = ProviderOptions {
            max_output_tokens: Some(999),
            effort: Some(Effort::Low),
            ..server.options(model)
        };
        let request = Request::new("Go").conversation(&mut shared);
        let response =
            respond(&mut document(), &mut Provider::with_options(&options).unwrap(), request).unwrap();
        assert_eq!(
            (response.outcome, response.turns, &*response.text),
            (Outcome::Committed, 3, "On it.\n\nDone.")
        );
        bodies[index].extend(server.requests().iter().map(|request| request.json()));
        shared = Conversation::from_json(&shared.to_json()).unwrap();
    }
    let signature = Script { tag: "b", text: "", calls: &[] }.signature();
    for ((name, model), bodies) in formats.into_iter().zip(bodies) {
        let own = [0, 2, 3, 5].map(|index| bodies[index].to_string().matches(&signature).count());
        assert_eq!(own, if model == CHAT { [0; 4] } else { [0, 1, 1, 2] }, "{model}");
        if let Some(folder) = env::var_os("GARZONE_WIRE_OUT") {
            fs::write(Path::new(&folder).join(name).with_extension("json"), json!(bodies).to_string())
                .unwrap();
        }
    }
}

#[test]
fn only_a_shipped_label_decides_whether_a_model_is_shown_examples() {
    let data = tempfile::tempdir().unwrap();
    let shown = |model: &str| {
        let server = Server::start([Reply::text("Hi")]);
        let env = |name: &str| (name == "XDG_DATA_HOME").then(|| data.path().display().to_string());
        let mut provider = Provider::with_env(&server.options(model), &env).unwrap();
        respond(&mut document(), &mut provider, "Hello").unwrap();
        (provider.quality().as_str(), server.requests()[0].json()["messages"].as_array().unwrap().len() > 2)
    };
    assert_eq!(shown("compatible/new"), ("unmeasured", false));
    assert!(shown("compatible/smollm2").1);

    fs::create_dir(data.path().join("garzone")).unwrap();
    let labels = json!({"version": 1, "compatible/new": "basic", "compatible/smollm2": "agent-grade"});
    fs::write(data.path().join("garzone/quality.json"), labels.to_string()).unwrap();
    assert_eq!(shown("compatible/new"), ("basic", false));
    assert_eq!(shown("compatible/smollm2"), ("agent-grade", true));
}
