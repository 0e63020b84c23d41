use std::sync::atomic::{AtomicUsize, Ordering};

use garzone::Cancel;
use serde_json::json;

use crate::project::{CARD, Project, Ran, mute_title, muted_card, set};
use crate::server::{Reply, Server};

#[test]
fn every_command_has_help_with_examples() {
    let project = Project::new();
    for command in ["edit", "lint", "tokens", "swap", "preview"] {
        project.run(&[command, "--help"]).exits(0).prints(&format!("Examples:\n  garzone {command} "));
    }
    project.run(&[]).exits(2).tells("Examples:");
}

#[test]
fn nobodys_text_reaches_the_terminal_as_a_control_sequence() {
    const LOUD: &str = "a\u{1b}]0;title\u{7}\u{1b}[2J\u{9b}2J\u{202e}\rb";
    let project = Project::new();
    project.write("card.pen", &CARD.replace("\"Title\"", &json!(LOUD).to_string()));
    project.write("tokens.json", &json!({LOUD: {"$value": format!("{{{LOUD}.gone}}")}, "font": {"$type": "fontFamily", "$value": LOUD}}).to_string());
    let server = Server::answering(|request| match request.json()["messages"].as_array().unwrap().len() {
        2 => Reply::calls(&[set("title", json!({"text": LOUD}))]),
        _ => Reply::text(LOUD),
    });
    for mut command in [
        project.edit_command(&server, &["card.pen", "-m", "Go"]),
        project.edit_command(&server, &["card.pen", "-m", "Go", "--json"]),
        project.command(&["tokens", "tokens.json"]),
        project.command(&["tokens", "tokens.json", "--json"]),
        project.command(&["tokens", &format!("{LOUD}.json")]),
    ] {
        // With colour off, sequences could be stripped on the way out, which would prove nothing.
        let ran = Ran::of(command.env("CLICOLOR_FORCE", "1"));
        let all = ran.stdout + &ran.stderr;
        assert!(all.contains("]0;title"), "{all}");
        for active in ["\u{1b}]", "\u{1b}[2J", "\u{7}", "\u{9b}", "\u{202e}", "\r"] {
            assert!(!all.contains(active), "{active:?} is in {all:?}");
        }
    }
}

#[test]
fn a_closed_pipe_does_not_stop_the_work() {
    let (project, server) = (Project::new(), mute_title());
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let ran = Ran::of(project.edit_command(&server, &["card.pen", "-m", "Mute", "--write"]).stdout(writer));
    assert_eq!(ran.exits(0).stderr, "");
    assert_eq!(project.read("card.pen"), muted_card());
}

#[test]
#[cfg(target_os = "linux")]
fn output_lost_to_a_full_disk_is_a_failure() {
    let full = std::fs::File::create("/dev/full").unwrap();
    Ran::of(Project::new().command(&["tokens", "--seed"]).stdout(full))
        .exits(2)
        .tells("cannot write the output");
}

#[test]
fn a_probe_is_asked_on_the_calling_thread_and_one_yes_is_enough() {
    let project = Project::new();
    project.write("other.pen", CARD);
    let server = Server::answering(|_| Reply::silence());
    let (caller, asked) = (std::thread::current().id(), AtomicUsize::new(0));
    let cancel = Cancel::new().with_probe(move || {
        assert_eq!(std::thread::current().id(), caller);
        asked.fetch_add(1, Ordering::Relaxed) == 5
    });
    let words =
        ["garzone", "edit", "-m", "Go", "--json", "--model", "compatible/test", "--base-url", &server.url()];
    let args = words
        .map(Into::into)
        .into_iter()
        .chain(["card.pen", "other.pen"].map(|name| project.path(name).into()));
    assert_eq!(garzone::cli::run(args, &cancel), 130);
}
