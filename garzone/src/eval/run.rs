//! One task on one model.

use serde::Serialize;

use super::designs;
use super::goal::Goal;
use super::score::off_token_writes;
use super::task::{Task, TaskKind};
use crate::cancel::Cancel;
use crate::context::JOB;
use crate::engine::{Driver, Event, OnText, Outcome, Request, RunOptions, TurnRequest, respond};
use crate::error::{ErrorKind, Result};
use crate::guard::Reason;
use crate::message::{Message, Turn, Usage};

/// A model that has not finished one small edit by then is going round in circles.
const MAX_TURNS: u32 = 6;
const MAX_DESIGN_TURNS: u32 = 16;

/// How tasks are run.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    /// Withholds the token context from the model, to show what it is worth. The guard stays.
    pub without_context: bool,
    /// As [`RunOptions::examples`].
    pub examples: Option<bool>,
    /// Stops the evaluation.
    pub cancel: Cancel,
}

impl Conditions {
    /// Whether `driver`'s model is shown worked examples.
    pub fn shows_examples(&self, driver: &mut dyn Driver) -> bool {
        self.examples.unwrap_or_else(|| driver.needs_examples())
    }
}

/// What one task showed.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct TaskResult {
    /// The task.
    pub id: String,
    /// What it tests.
    pub kind: TaskKind,
    /// Whether one simple call does it.
    pub one_step: bool,
    /// Whether it was kept out of tuning.
    pub held_out: bool,
    /// Whether the model had the token context.
    pub with_context: bool,
    /// Whether it was shown worked examples.
    pub with_examples: bool,
    /// An edit was made as asked with nothing else changed, or a question task ended as `asked`.
    pub passed: bool,
    /// Whether doing nothing would have passed.
    pub baseline_passed: bool,
    /// The response's outcome, or the kind of its error.
    pub ending: &'static str,
    /// Each `id.prop` or `id.children` that changed though nobody asked.
    pub out_of_scope: Vec<String>,
    /// The layout problems that it added and left. They fail only design work.
    pub problems: usize,
    /// Values that the guard refused.
    pub refused_values: usize,
    /// New values in the tree that are not on-token.
    pub off_token_writes: usize,
    /// The model's turns.
    pub turns: u32,
    /// Its tokens.
    pub usage: Usage,
    /// Its calls, their results and its reply, one a line.
    pub transcript: Vec<String>,
}

struct WithoutContext<'a>(&'a mut dyn Driver);

impl Driver for WithoutContext<'_> {
    fn turn(&mut self, request: TurnRequest<'_>, on_text: OnText<'_>) -> Result<Turn> {
        let mut messages = request.messages.to_vec();
        messages[0] = Message::system(JOB);
        self.0.turn(TurnRequest { messages: &messages, ..request }, on_text)
    }

    fn takes_images(&mut self) -> bool {
        self.0.takes_images()
    }
}

impl Task {
    /// Runs the task on a fresh copy of its design.
    ///
    /// # Errors
    /// Only for what is not the model's doing, such as a bad key or a dead connection.
    pub fn run(&self, driver: &mut dyn Driver, conditions: &Conditions) -> Result<TaskResult> {
        let mut document = designs::open(&self.design)?;
        document.select(&self.select)?;
        let before = document.tree();
        let (mut turns, mut total, mut refused_values, mut transcript) = (0, Usage::default(), 0, Vec::new());
        let with_examples = conditions.shows_examples(driver);
        let (must_ask, is_design) = (self.kind == TaskKind::Question, self.kind == TaskKind::Design);
        let baseline_passed = !must_ask && self.is_done(&before, &before, &document)?;
        let options = RunOptions {
            max_turns: if is_design { MAX_DESIGN_TURNS } else { MAX_TURNS },
            examples: Some(with_examples),
            edit_tokens: self.goal.as_ref().is_some_and(Goal::edits_tokens).into(),
            ..RunOptions::default()
        };
        let request = Request::new(&self.request).options(options).cancel(&conditions.cancel);
        let request = request.on_event(|event| match *event {
            Event::ToolCall(call) => transcript.push(format!("{} {}", call.name, call.arguments)),
            Event::ToolResult { content, .. } => {
                transcript.push(format!("=> {}", content.chars().take(300).collect::<String>()))
            }
            Event::NeedsClarification(asked) => {
                refused_values += usize::from(!matches!(asked.reason, Reason::Ambiguous | Reason::Vetoed))
            }
            Event::TurnEnd { turn, usage, .. } => {
                turns = turn;
                total += usage;
            }
            Event::Done(response) => transcript.push(response.text.clone()),
            _ => {}
        });
        let ended = match conditions.without_context {
            true => respond(&mut document, &mut WithoutContext(driver), request),
            false => respond(&mut document, driver, request),
        };
        let (ending, problems) = match ended {
            Ok(response) => (response.outcome.as_str(), response.problems.len()),
            Err(error) if is_the_models_doing(error.kind()) => (error.kind().as_str(), 0),
            Err(error) => return Err(error.at(format_args!("task {}", self.id))),
        };

        let after = document.tree();
        let out_of_scope = self.out_of_scope(&before, &after, &document.catalog());
        Ok(TaskResult {
            id: self.id.clone(),
            kind: self.kind,
            one_step: self.one_step,
            held_out: self.held_out,
            with_context: !conditions.without_context,
            with_examples,
            passed: if must_ask {
                ending == Outcome::Asked.as_str()
            } else {
                self.is_done(&before, &after, &document)?
                    && out_of_scope.is_empty()
                    && !(is_design && problems > 0)
            },
            baseline_passed,
            ending,
            out_of_scope,
            problems,
            refused_values,
            off_token_writes: off_token_writes(&before, &after, &document.catalog()),
            turns,
            usage: total,
            transcript,
        })
    }
}

fn is_the_models_doing(kind: ErrorKind) -> bool {
    use ErrorKind::*;
    matches!(kind, Incomplete | TurnLimit | Truncated | ContextLength | ContentFilter)
}
