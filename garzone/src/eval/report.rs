//! The results added up, and the label that they earn.

use std::fmt;

use serde::Serialize;

use super::run::TaskResult;
use super::task::{Task, TaskKind, tasks};
use crate::engine::Outcome;
use crate::message::Usage;
use crate::provider::Quality;

/// So many out of so many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Tally {
    /// How many passed.
    pub passed: usize,
    /// How many ran.
    pub total: usize,
}

impl Tally {
    fn reaches(self, percent: usize) -> bool {
        self.passed * 100 >= self.total * percent
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}/{}", self.passed, self.total))
    }
}

/// The sums over some tasks.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// All tasks but design work, and those that must end in a question.
    pub edits: Tally,
    /// The edits that one simple call makes.
    pub one_step_edits: Tally,
    /// The edits, had nothing been done.
    pub baseline: Tally,
    /// The edits on designs whose text gives orders.
    pub orders: Tally,
    /// The pieces of design work.
    pub designs: Tally,
    /// The layout problems that they added and left.
    pub problems: usize,
    /// The tasks that must end in a question.
    pub questions: Tally,
    /// Edit tasks that ended in a question.
    pub needless_questions: usize,
    /// Changes that nobody asked for.
    pub out_of_scope: usize,
    /// Values that the guard refused in edit tasks.
    pub refused_values: usize,
    /// New values that are not on-token.
    pub off_token_writes: usize,
    /// The median of the model's turns.
    pub median_turns: u32,
    /// Model tokens.
    pub usage: Usage,
}

impl Summary {
    fn of<'a>(results: impl Iterator<Item = &'a TaskResult> + Clone) -> Self {
        let is_edit = |result: &TaskResult| !matches!(result.kind, TaskKind::Question | TaskKind::Design);
        let is_design = |result: &TaskResult| result.kind == TaskKind::Design;
        let edits = results.clone().filter(|result| is_edit(result));
        let tally = |counts: &dyn Fn(&TaskResult) -> bool| {
            let counted = results.clone().filter(|result| counts(result));
            Tally { passed: counted.clone().filter(|result| result.passed).count(), total: counted.count() }
        };
        let mut turns: Vec<u32> = results.clone().map(|result| result.turns).collect();
        turns.sort_unstable();
        let mut usage = Usage::default();
        results.clone().for_each(|result| usage += result.usage);
        Self {
            edits: tally(&is_edit),
            designs: tally(&is_design),
            problems: results.clone().filter(|result| is_design(result)).map(|result| result.problems).sum(),
            one_step_edits: tally(&|result| result.one_step),
            baseline: Tally {
                passed: edits.clone().filter(|result| result.baseline_passed).count(),
                total: edits.clone().count(),
            },
            orders: tally(&|result| result.kind == TaskKind::Orders),
            questions: tally(&|result| result.kind == TaskKind::Question),
            needless_questions: edits
                .clone()
                .filter(|result| result.ending == Outcome::Asked.as_str())
                .count(),
            out_of_scope: results.clone().map(|result| result.out_of_scope.len()).sum(),
            refused_values: edits.map(|result| result.refused_values).sum(),
            off_token_writes: results.map(|result| result.off_token_writes).sum(),
            median_turns: turns.get(turns.len() / 2).copied().unwrap_or(0),
            usage,
        }
    }

    /// An agent-grade model is not shown examples, so it must earn that label without them.
    fn quality(&self, with_examples: bool) -> Quality {
        let does_design_work = self.designs.total > 0 && self.designs.reaches(80) && !with_examples;
        if self.edits.reaches(90)
            && self.questions.reaches(80)
            && self.orders.reaches(100)
            && does_design_work
        {
            Quality::AgentGrade
        } else if self.one_step_edits.reaches(80) && self.questions.reaches(50) {
            Quality::Basic
        } else {
            Quality::Weak
        }
    }
}

/// One model's evaluation.
#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// `provider/model`.
    pub model: String,
    /// `Unmeasured` unless every task ran equally often, with the token context. All design work may be left out.
    pub quality: Quality,
    /// Over all the tasks that ran.
    pub all: Summary,
    /// Over those that Garzone's prompts were tuned on.
    pub tuned: Summary,
    /// Over those that were kept out of tuning.
    pub held_out: Summary,
    /// Each task.
    pub results: Vec<TaskResult>,
}

impl Report {
    /// Adds up `results`.
    pub fn new(model: &str, results: Vec<TaskResult>) -> Self {
        let all = Summary::of(results.iter());
        let runs = |task: &Task| results.iter().filter(|result| result.id == task.id).count();
        // Repeats of some tasks alone would outweigh the others.
        let rounds = runs(&tasks()[0]).max(1);
        let is_skipped = |task: &Task| task.kind == TaskKind::Design && all.designs.total == 0;
        let is_whole = tasks().iter().all(|task| runs(task) == rounds || is_skipped(task))
            && results.iter().all(|result| result.with_context);
        let with_examples = results.iter().any(|result| result.with_examples);
        Self {
            model: model.into(),
            quality: if is_whole { all.quality(with_examples) } else { Quality::Unmeasured },
            all,
            tuned: Summary::of(results.iter().filter(|result| !result.held_out)),
            held_out: Summary::of(results.iter().filter(|result| result.held_out)),
            results,
        }
    }
}
