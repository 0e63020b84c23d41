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
