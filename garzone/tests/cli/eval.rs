//! `garzone eval` and the file of labels, with a model that does nothing.

use std::ffi::OsStr;

use serde_json::{Value, json};

use crate::project::{Project, Ran};
use crate::server::{Reply, Server};

const LABELS: &str = "data/garzone/quality.json";

fn idle() -> Server {
    Server::answering(|_| Reply::text("Done."))
}

fn eval(project: &Project, server: &Server, data: impl AsRef<OsStr>, args: &[&str]) -> Ran {
    let mut command = project.command(&["eval", "--model", "compatible/test", "--base-url", &server.url()]);
    Ran::of(command.args(args).env("XDG_DATA_HOME", data))
}

#[test]
fn a_whole_run_adds_its_label_to_the_others() {
    let project = Project::new();
    project.write(LABELS, "\u{feff}{\"ollama/other\": \"basic\"}");
    eval(&project, &idle(), project.path("data"), &[]).exits(0).tells("from now on");
    assert_eq!(
        serde_json::from_str::<Value>(&project.read(LABELS)).unwrap(),
        json!({"version": 1, "ollama/other": "basic", "compatible/test": "weak"})
    );
}

#[test]
fn labels_that_cannot_be_read_are_kept_and_no_request_is_spent() {
    let (project, server) = (Project::new(), idle());
    for (text, problem) in [(r#"{"ollama/other": "basic",}"#, "line 1"), (r#"{"version": 2}"#, "version 2")] {
        project.write(LABELS, text);
        eval(&project, &server, project.path("data"), &[]).exits(2).tells("quality.json").tells(problem);
        assert_eq!((project.read(LABELS).as_str(), server.requests().len()), (text, 0));
    }
}

#[test]
fn a_trial_of_the_other_examples_setting_costs_no_label() {
    for (label, flag) in [("agent-grade", "--examples"), ("basic", "--examples=false")] {
        let (project, text) = (Project::new(), json!({"compatible/test": label}).to_string());
        project.write(LABELS, &text);
        eval(&project, &idle(), project.path("data"), &[flag]).exits(0).tells("the label stays");
        assert_eq!(project.read(LABELS), text);
    }
}

#[test]
fn without_a_data_folder_it_says_that_the_label_is_not_kept() {
    let project = Project::new();
    eval(&project, &idle(), "data", &[]).exits(0).tells("not kept");
    assert!(!project.path("data").exists());
}

#[test]
fn an_outage_keeps_the_report_so_far() {
    let down = Reply::status(503, "Down").header("x-should-retry", "false");
    let (project, server) =
        (Project::new(), Server::start([Reply::text("Done."), Reply::text("Done."), down]));
    let ran = eval(&project, &server, project.path("data"), &["--json"]);
    let ran = ran.exits(2).tells("Down").tells("for the rest: --only");
    assert_eq!(ran.json()["results"].as_array().unwrap().len(), 2);
    assert!(!project.path(LABELS).exists());
}

#[test]
fn the_command_follows_the_users_label_its_flags_and_the_providers_variable() {
    let (project, server) = (Project::new(), idle());
    project.write(LABELS, r#"{"compatible/test": "basic"}"#);
    let mut command =
        project.command(&["eval", "--only", "swap", "--model", "compatible/test", "--effort", "high"]);
    let options = json!({"baseUrl": server.url(), "effort": "low", "headers": {"x-team": "design"}});
    command.args(["--max-output-tokens", "99"]).env("GARZONE_COMPATIBLE_OPTIONS", options.to_string());
    Ran::of(command.env("XDG_DATA_HOME", project.path("data"))).exits(0);
    let request = server.requests().remove(0);
    let body = request.json();
    assert_eq!(
        json!([body["reasoning_effort"], body["max_tokens"], request.header("x-team")]),
        json!(["high", 99, "design"])
    );
    assert!(body["messages"].as_array().unwrap().len() > 2, "it is shown examples");
}
