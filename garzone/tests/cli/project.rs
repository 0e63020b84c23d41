//! A folder with a design in it, and the command run there.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::{Reply, Server};

pub const CARD: &str = r##"{
  "version": "2.17",
  "children": [
    {"type": "frame", "id": "card", "name": "Card", "layout": "vertical", "padding": 8, "children": [
      {"type": "text", "id": "title", "name": "Title", "content": "Pro", "fill": "$text-primary"},
      {"type": "text", "id": "price", "name": "Price", "content": "12", "fill": "$text-primary"}
    ]},
    {"type": "text", "id": "legal", "name": "Legal", "content": "Terms", "fill": "#555555"}
  ],
  "variables": {
    "text-primary": {"type": "color", "value": "#111111"},
    "text-muted": {"type": "color", "value": "#555555"},
    "surface-card": {"type": "color", "value": "#ffffff"},
    "space-8": {"type": "number", "value": 8},
    "space-16": {"type": "number", "value": 16}
  }
}
"##;

pub struct Project(TempDir);

pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// With `card.pen` in it.
    pub fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        project.write("card.pen", CARD);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_garzone"));
        command.current_dir(self.0.path()).env_clear().args(args);
        // Windows opens no socket without it.
        command.envs(std::env::var_os("SystemRoot").map(|root| ("SystemRoot", root)));
        command
    }

    pub fn edit_command(&self, server: &Server, args: &[&str]) -> Command {
        let mut command = self.command(&["edit", "--model", "compatible/test", "--base-url", &server.url()]);
        command.args(args);
        command
    }

    pub fn run(&self, args: &[&str]) -> Ran {
        Ran::of(&mut self.command(args))
    }

    pub fn edit(&self, server: &Server, args: &[&str]) -> Ran {
        Ran::of(&mut self.edit_command(server, args))
    }
}

impl Ran {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: output.status.code().unwrap(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    pub fn exits(&self, status: i32) -> &Self {
        assert_eq!(self.status, status, "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn prints(&self, text: &str) -> &Self {
        assert!(self.stdout.contains(text), "{text:?} is not in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn tells(&self, text: &str) -> &Self {
        assert!(self.stderr.contains(text), "{text:?} is not in:\n{}", self.stderr);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}

/// A model that makes these calls for each request, and then says "Done."
pub fn model(calls: &[(&'static str, Value)]) -> Server {
    let calls = calls.to_vec();
    Server::answering(move |request| {
        let is_answered = request.json()["messages"].as_array().unwrap().last().unwrap()["role"] == "tool";
        if is_answered { Reply::text("Done.") } else { Reply::calls(&calls) }
    })
}

pub fn set(id: &str, props: Value) -> (&'static str, Value) {
    ("setProp", json!({"nodeIds": [id], "props": props}))
}

pub fn mute_title() -> Server {
    model(&[set("title", json!({"color": "text-muted"}))])
}

/// [`CARD`] after [`mute_title`].
pub fn muted_card() -> String {
    CARD.replacen("$text-primary", "$text-muted", 1)
}
