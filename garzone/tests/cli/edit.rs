use serde_json::json;

use crate::project::{CARD, Project, model, mute_title, muted_card, set};
use crate::server::{Reply, Server};

#[test]
fn shows_the_change_and_saves_only_when_told() {
    let (project, server) = (Project::new(), mute_title());
    let ran = project.edit(&server, &["card.pen", "-m", "Mute the title"]);
    assert_eq!(
        ran.exits(0).stdout,
        "Done.\n\n~ Title (title)\n    color: var(--text-primary) → var(--text-muted)\n\n\
         1 edit. 2 turns, 20 model tokens in, 10 out.\nNot saved: add --write to save, or -o OUT for a copy.\n"
    );
    assert_eq!((project.read("card.pen").as_str(), ran.stderr.as_str()), (CARD, ""));

    project.edit(&server, &["card.pen", "-m", "Mute", "-o", "out.pen"]).exits(0).prints("Saved out.pen.");
    assert_eq!((project.read("card.pen"), project.read("out.pen")), (CARD.into(), muted_card()));

    project.edit(&server, &["card.pen", "-m", "Mute", "--write"]).exits(0).prints("Saved card.pen.");
    assert_eq!(project.read("card.pen"), muted_card());
}

#[test]
fn the_model_can_be_reached_through_a_proxy() {
    let (project, proxy) = (Project::new(), mute_title());
    let model = ["--model", "compatible/test", "--base-url", "http://models.test", "--proxy", &proxy.url()];
    project.run(&[&["edit", "card.pen", "-m", "Mute", "--write"], &model[..]].concat()).exits(0);
    assert_eq!(project.read("card.pen"), muted_card());
    assert_eq!(proxy.requests()[0].target, "http://models.test/chat/completions");
}

#[test]
fn an_output_is_written_even_if_nothing_changed() {
    let project = Project::new();
    let server = Server::start([Reply::text("It already is.")]);
    project
        .edit(&server, &["card.pen", "-m", "Dark title", "-o", "out.pen"])
        .exits(0)
        .prints("Nothing changed.");
    assert_eq!(project.read("out.pen"), CARD);
}

#[test]
fn a_question_comes_with_candidates_and_saves_nothing() {
    let project = Project::new();
    let server = model(&[set("card", json!({"gap": 16})), set("title", json!({"color": "#565656"}))]);
    let ran = project.edit(&server, &["card.pen", "-m", "Grey title", "--write"]);
    ran.exits(1).prints("? ").prints("   1  text-muted    #555555\n   2  text-primary  #111111\n");
    assert_eq!(project.read("card.pen"), CARD);
}

#[test]
fn the_models_own_question_is_shown_once() {
    let server = Server::start([Reply::text("QUESTION: Which blue?")]);
    let ran = Project::new().edit(&server, &["card.pen", "-m", "Blue"]);
    assert_eq!(ran.exits(1).stdout.matches("Which blue?").count(), 1);
    assert!(!ran.stdout.contains("QUESTION"));
}

#[test]
fn json_is_one_object_whatever_happens() {
    let (project, server) = (Project::new(), mute_title());
    let pending = project.edit(&server, &["card.pen", "-m", "Mute", "--json"]).exits(0).json();
    assert_eq!((&pending["outcome"], &pending["saved"]), (&json!("pending"), &json!(null)));
    assert_eq!(pending["edits"][0]["value"], "var(--text-muted)");

    let saved = project.edit(&server, &["card.pen", "-m", "Mute", "--json", "--write"]).exits(0).json();
    assert_eq!((&saved["outcome"], &saved["saved"]), (&json!("committed"), &json!("card.pen")));

    let refusing = Server::start([Reply::status(401, "no")]);
    let failed = project.edit(&refusing, &["card.pen", "-m", "Mute", "--json"]).exits(2).json();
    assert_eq!(failed["error"]["kind"], "auth");
    assert_eq!(
        project.edit(&server, &["gone.pen", "-m", "Mute", "--json"]).exits(2).json()["error"]["kind"],
        "io"
    );
}

#[test]
fn says_when_the_seed_catalog_is_used() {
    let project = Project::new();
    project.write("bare.json", r#"{"id": "title", "type": "text"}"#);
    let server = model(&[set("title", json!({"color": "text-secondary"}))]);
    project.edit(&server, &["bare.json", "-m", "Mute"]).exits(0).tells("seed catalog");
}

#[test]
fn house_rules_come_from_a_file() {
    let (project, server) = (Project::new(), mute_title());
    project.write("rules.md", "Buttons are verbs.");
    project.edit(&server, &["card.pen", "-m", "Mute", "--instructions", "rules.md"]).exits(0);
    let system = &server.requests()[0].json()["messages"][0];
    assert!(system["role"] == "system" && system["content"].to_string().contains("Buttons are verbs."));
}

#[test]
fn layers_are_selected_and_fenced_by_name() {
    let (project, server) = (Project::new(), mute_title());
    project.edit(&server, &["card.pen", "-m", "Mute", "--select", "legal"]).exits(0);
    let sent = server.requests()[0].json()["messages"][1]["content"].to_string();
    assert!(sent.contains("Terms") && !sent.contains("Price"), "{sent}");

    project.edit(&server, &["card.pen", "-m", "Mute", "--within", "Price", "--write"]).exits(2);
    assert_eq!(project.read("card.pen"), CARD);
    project.edit(&server, &["card.pen", "-m", "Mute", "--within", "Card", "--write"]).exits(0);
    assert_eq!(project.read("card.pen"), muted_card());
}

#[test]
fn a_conversation_resumes() {
    let (project, server) = (Project::new(), mute_title());
    project.edit(&server, &["card.pen", "-m", "First wish", "--conversation", "chat.json"]).exits(0);
    assert!(project.read("chat.json").contains(r#""editsNotApplied":true"#));
    project.edit(&server, &["card.pen", "-m", "Again", "--conversation", "chat.json", "--write"]).exits(0);
    assert!(server.requests()[2].json()["messages"][1]["content"].to_string().contains("First wish"));
    assert!(project.read("chat.json").contains(r#""editsNotApplied":false"#));
}

#[test]
fn a_file_saved_meanwhile_is_kept_and_so_is_the_change() {
    let project = Project::new();
    let (path, theirs) = (project.path("card.pen"), CARD.replace("Terms", "Their terms"));
    let written = theirs.clone();
    let server = Server::answering(move |request| {
        std::fs::write(&path, &written).unwrap();
        match request.json()["messages"].as_array().unwrap().len() {
            2 => Reply::calls(&[set("title", json!({"color": "text-muted"}))]),
            _ => Reply::text("Done."),
        }
    });
    project.write("card.unsaved.pen", "earlier work");
    let ran = project.edit(&server, &["card.pen", "-m", "Mute", "--write"]);
    ran.exits(2)
        .tells("card.unsaved.pen holds changes")
        .tells("changed on disk")
        .tells("the changes are in card.unsaved-2.pen");
    assert_eq!((project.read("card.pen"), project.read("card.unsaved-2.pen")), (theirs, muted_card()));
    assert_eq!(project.read("card.unsaved.pen"), "earlier work");
}

/// Mutes the title, while another program writes `theirs` to `name`.
fn mute_during_a_write(project: &Project, name: &str, theirs: &'static str) -> Server {
    let path = project.path(name);
    Server::answering(move |request| {
        std::fs::write(&path, theirs).unwrap();
        match request.json()["messages"].as_array().unwrap().len() {
            2 => Reply::calls(&[set("title", json!({"color": "text-muted"}))]),
            _ => Reply::text("Done."),
        }
    })
}

#[test]
fn an_output_that_was_written_meanwhile_is_kept() {
    for existed in [false, true] {
        let project = Project::new();
        if existed {
            project.write("out.pen", CARD);
        }
        let server = mute_during_a_write(&project, "out.pen", "theirs");
        let ran = project.edit(&server, &["card.pen", "-m", "Mute", "-o", "out.pen"]);
        ran.exits(2).tells("the changes are in out.unsaved.pen");
        assert_eq!(
            (project.read("out.pen"), project.read("out.unsaved.pen")),
            ("theirs".into(), muted_card())
        );
    }
    for (option, name) in [("--conversation", "chat.json"), ("--preview", "page.html")] {
        let project = Project::new();
        let server = mute_during_a_write(&project, name, CARD);
        project.edit(&server, &["card.pen", "-m", "Mute", "--write", option, name]).exits(2).tells(name);
        assert_eq!((project.read(name), project.read("card.pen")), (CARD.into(), muted_card()));
    }
}

#[test]
fn a_failed_save_among_many_leaves_a_recovery_copy() {
    let project = Project::new();
    project.write("other.pen", CARD);
    let server = mute_during_a_write(&project, "other.pen", "theirs");
    let ran = project.edit(&server, &["other.pen", "card.pen", "-m", "Mute", "--write", "--jobs", "1"]);
    ran.exits(2).prints("the changes are in other.unsaved.pen").prints("Saved 1 file.");
    assert_eq!(
        (project.read("other.pen"), project.read("other.unsaved.pen")),
        ("theirs".into(), muted_card())
    );
}

#[cfg(unix)]
#[test]
fn what_is_made_from_a_private_design_is_private() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::new();
    project.write("page.html", "an older page");
    std::fs::set_permissions(project.path("card.pen"), PermissionsExt::from_mode(0o600)).unwrap();
    let args =
        ["card.pen", "-m", "Mute", "-o", "out.pen", "--preview", "page.html", "--conversation", "chat.json"];
    project.edit(&mute_title(), &args).exits(0);
    for name in ["out.pen", "page.html", "chat.json"] {
        assert_eq!(project.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o600, "{name}");
    }
}

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let (project, server) = (Project::new(), mute_title());
    let files = [
        ("tokens.json", r##"{"text": {"$type": "color", "$value": "#111111"}}"##),
        ("theme.css", ":root { --text-main: #111111 }"),
        ("other.pen", CARD),
        ("design.html", CARD),
        ("native.json", r#"{"version": 1, "id": "page", "type": "frame"}"#),
        ("broken.pen", "<<<<<<< ours"),
    ];
    for (at, (name, text)) in files.into_iter().enumerate() {
        project.write(name, text);
        project.run(&["preview", "card.pen", "-o", name]).exits(2).tells("would overwrite");
        project.run(&["lint", "card.pen", "--baseline", name, "--update-baseline"]).exits(2).tells(name);
        for option in ["--preview", "--conversation"].into_iter().chain((at < 2).then_some("-o")) {
            project.edit(&server, &["card.pen", "-m", "Mute", option, name]).exits(2).tells(name);
        }
        assert_eq!(project.read(name), text);
    }
    project
        .edit(&server, &["card.pen", "-m", "x", "--preview", "a", "--conversation", "a"])
        .exits(2)
        .tells("too");
    assert!(server.requests().is_empty());
}

#[test]
fn mistakes_are_named_before_the_model_is_asked() {
    let (project, server) = (Project::new(), mute_title());
    project.write("notes.txt", "not a conversation");
    for (args, advice) in [
        (&["card.pen"][..], "-m"),
        (&["card.pen", "card.pen"], "one file"),
        (&[".", "-m", "x"], "that is a folder"),
        (&["card.pen", "card.pen", "-m", "x", "-o", "out.pen"], "-o goes with one FILE"),
        (&["card.pen", "-m", "x", "--select", "Nope"], "--select: no node"),
        (&["card.pen", "-m", "x", "-o", "none/out.pen"], "its folder does not exist"),
        (&["card.pen", "-m", "x", "--preview", "./card.pen"], "would overwrite the design"),
        (
            &["card.pen", "-m", "x", "-o", "new.pen", "--conversation", "./new.pen"],
            "would overwrite the design",
        ),
        (&["card.pen", "-m", "x", "--conversation", "notes.txt"], "notes.txt: cannot read the conversation"),
        (&["card.pen", "-m", "x", "--instructions", "gone.md"], "gone.md"),
        (&["card.pen", "-m", "x", "--tokens", "gone.json"], "gone.json"),
        (&["card.pen", "-m", "x", "--write", "-o", "out.pen"], "cannot be used with"),
    ] {
        project.edit(&server, args).exits(2).tells(advice);
    }
    project.run(&["edit", "card.pen", "-m", "x"]).exits(2).tells("--model");
    assert!(server.requests().is_empty());
}

#[test]
fn images_go_with_the_request_to_each_file() {
    let (project, server) = (Project::new(), Server::answering(|_| Reply::text("It already is.")));
    project.write("other.pen", CARD);
    image::RgbImage::new(4, 3).save(project.path("sketch.png")).unwrap();
    for files in [&["card.pen"][..], &["card.pen", "other.pen"]] {
        project.edit(&server, &[files, &["-m", "Like this", "--image", "sketch.png"]].concat()).exits(0);
    }
    for (image, problem) in
        [("card.pen", "--image: card.pen: it is not a PNG"), ("gone.png", "--image: gone.png: ")]
    {
        project.edit(&server, &["card.pen", "-m", "Like this", "--image", image]).exits(2).tells(problem);
    }
    let sent =
        server.requests().into_iter().map(|sent| sent.json().to_string().matches("data:image/png").count());
    assert_eq!(sent.collect::<Vec<_>>(), [1; 3]);
}
