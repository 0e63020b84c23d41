use serde_json::{Value, json};

use crate::project::{CARD, Project, mute_title, muted_card, set};
use crate::server::{Reply, Server};

/// A model whose answer depends on the design's price.
fn moody() -> Server {
    Server::answering(|request| {
        let messages = request.json()["messages"].clone();
        let design = messages[1]["content"].to_string();
        match messages.as_array().unwrap().len() {
            2 if design.contains("Fine") => Reply::text("Nothing to do."),
            2 if design.contains("Odd") => Reply::calls(&[set("title", json!({"color": "red"}))]),
            2 => Reply::calls(&[set("title", json!({"color": "text-muted"}))]),
            _ if design.contains("Doomed") => Reply::status(400, "no"),
            _ => Reply::text("Done."),
        }
    })
}

const FILES: [&str; 5] = ["card.pen", "Fine.pen", "Odd.pen", "Doomed.pen", "broken.pen"];

fn mixed() -> Project {
    let project = Project::new();
    for mood in ["Fine", "Odd", "Doomed"] {
        project.write(&format!("{mood}.pen"), &CARD.replace("12", mood));
    }
    project.write("broken.pen", "{");
    project
}

#[test]
fn one_files_failure_harms_no_other() {
    let project = mixed();
    let ran = project.edit(&moody(), &[&FILES[..], &["-m", "Mute", "--write"]].concat());
    ran.exits(2)
        .prints("5 files: 1 changed, 1 unchanged, 1 asked, 2 failed. Used 60 model tokens in, 30 out.");
    ran.prints("card.pen    changed        1            30\n").prints("Saved 1 file.");
    assert_eq!(project.read("card.pen"), muted_card());
    assert_eq!(project.read("Doomed.pen"), CARD.replace("12", "Doomed"));
    project.edit(&moody(), &["Fine.pen", "Odd.pen", "-m", "Mute"]).exits(1);
}

#[test]
fn json_has_a_line_for_each_file() {
    let ran = mixed().edit(&moody(), &[&FILES[..], &["-m", "Mute", "--json", "--jobs", "1"]].concat());
    let lines: Vec<Value> =
        ran.exits(2).stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let ends: Vec<_> =
        lines.iter().map(|line| line["outcome"].as_str().or(line["error"]["kind"].as_str())).collect();
    assert_eq!(ends, ["pending", "unchanged", "asked", "provider", "invalid_input"].map(Some));
    assert_eq!(lines.iter().map(|line| &line["file"]).collect::<Vec<_>>(), FILES);
}

#[test]
fn nothing_is_saved_unasked_and_a_file_named_twice_is_edited_once() {
    let (project, server) = (Project::new(), mute_title());
    project.write("other.pen", CARD);
    let ran = project.edit(&server, &["card.pen", "./card.pen", "other.pen", "-m", "Mute"]);
    ran.exits(0).prints("2 files: 2 changed").prints("Not saved: add --write");
    assert_eq!((project.read("card.pen"), server.requests().len()), (CARD.into(), 4));
}
