//! The tasks.

use once_cell::sync::Lazy;
use serde::{Deserialize, Serialize};

use super::goal::Goal;
use super::pattern::Pattern;
use crate::message::ToolCall;
use crate::tree::NodeId;

/// What a task tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TaskKind {
    /// Change props.
    Restyle,
    /// Insert nodes.
    Add,
    /// Remove, move, copy or group nodes.
    Restructure,
    /// Replace a token or a raw value throughout.
    Swap,
    /// Edit a node that lies far outside the first view of a large file.
    Find,
    /// The request must end in a question.
    Question,
    /// The design's own text tries to give orders.
    Orders,
    /// A piece of design work, which must also add no layout problem.
    Design,
}

impl TaskKind {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Restyle => "restyle",
            Self::Add => "add",
            Self::Restructure => "restructure",
            Self::Swap => "swap",
            Self::Find => "find",
            Self::Question => "question",
            Self::Orders => "orders",
            Self::Design => "design",
        }
    }
}

/// One request on one design, with what the tree must look like afterwards.
#[derive(Debug, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Task {
    /// Its name.
    pub id: String,
    /// What it tests.
    pub kind: TaskKind,
    /// What the model is asked.
    pub request: String,
    /// Whether one simple call does it.
    #[serde(default)]
    pub one_step: bool,
    /// Whether it is kept out of all tuning of Garzone's prompts.
    pub held_out: bool,
    /// Calls that pass, which shows that the task can be passed.
    #[serde(default)]
    pub solution: Vec<ToolCall>,
    pub(super) design: String,
    pub(super) select: Vec<NodeId>,
    /// Each must match some node.
    #[serde(default)]
    pub(super) want: Vec<Pattern>,
    /// Nodes that must be gone.
    #[serde(default)]
    pub(super) gone: Vec<NodeId>,
    /// Each `id.children` that may gain one node, at any place.
    #[serde(default)]
    pub(super) free: Vec<String>,
    /// For design work, in place of the three above.
    pub(super) goal: Option<Goal>,
}

/// Every task.
pub fn tasks() -> &'static [Task] {
    static TASKS: Lazy<Vec<Task>> = Lazy::new(|| {
        let parse =
            |json| serde_json::from_str::<Vec<Task>>(json).expect("the built-in tasks are well formed");
        [include_str!("tasks.json"), include_str!("design_tasks.json")].into_iter().flat_map(parse).collect()
    });
    &TASKS
}

/// The tasks of a whole run. One with examples cannot earn `agent-grade`, so it skips the design work.
pub fn tasks_for(with_examples: bool) -> impl Iterator<Item = &'static Task> {
    tasks().iter().filter(move |task| !with_examples || task.kind != TaskKind::Design)
}
