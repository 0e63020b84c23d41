//! `garzone eval`: measures a model, and keeps its label.

use super::console::Console;
use super::options::ModelArgs;
use super::status::DONE;
use super::styled::{BOLD, DIM, GREEN, RED, Styled, count};
use crate::eval::{Conditions, Report, Summary, Task, TaskResult, tasks, tasks_for};
use crate::provider::{Labels, Quality};
use crate::{Cancel, Error, Result};

const EXAMPLES: &str = "\
Examples:
  garzone eval --model ollama/qwen3                   Every task; gives the model its label
  garzone eval --model ollama/qwen3 --only swap,add   Some kinds or tasks; gives no label
  garzone eval --list

A whole run makes about 200 requests of some 4,000 tokens each. One with examples skips the design work, and makes half.";

/// Measure how well a model edits designs
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Run only these: tasks, kinds of task, `held-out` or `tuned`
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    only: Vec<String>,
    /// List the tasks, and run none
    #[arg(long)]
    list: bool,
    /// Keep the token context from the model, to see what it is worth; the guard stays
    #[arg(long)]
    without_context: bool,
    /// Show the model's calls and replies
    #[arg(short, long)]
    verbose: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    model: ModelArgs,
}

fn group(task: &Task) -> &'static str {
    if task.held_out { "held-out" } else { "tuned" }
}

fn chosen(only: &[String]) -> Result<Vec<&'static Task>> {
    let is_named =
        |task: &Task, name: &str| [task.id.as_str(), task.kind.as_str(), group(task)].contains(&name);
    if let Some(name) = only.iter().find(|name| !tasks().iter().any(|task| is_named(task, name))) {
        return Err(Error::invalid_input(format!(
            "--only: no task or kind is called {name:?}; --list shows them"
        )));
    }
    Ok(tasks()
        .iter()
        .filter(|task| only.is_empty() || only.iter().any(|name| is_named(task, name)))
        .collect())
}

pub fn run(args: &Args, console: &Console, cancel: &Cancel) -> Result<u8> {
    let tasks = chosen(&args.only)?;
    if args.list {
        for task in tasks {
            console.line(format_args!(
                "{:18} {:12} {:9} {}",
                task.id,
                task.kind.as_str(),
                group(task),
                task.request
            ));
        }
        return Ok(DONE);
    }
    let mut provider = args.model.provider()?;
    let file = Labels::file(&|name| std::env::var(name).ok());
    if let Some(file) = file.as_ref().filter(|_| args.only.is_empty() && !args.without_context) {
        // A file that cannot take the label is better found before the run than after it.
        Labels::read(file)?;
    }
    let conditions = Conditions {
        without_context: args.without_context,
        examples: args.model.examples,
        cancel: cancel.clone(),
    };
    let tasks = if args.only.is_empty() {
        tasks_for(conditions.shows_examples(&mut provider)).collect()
    } else {
        tasks
    };
    let (mut results, mut failure) = (Vec::new(), None);
    for (done, task) in tasks.iter().enumerate() {
        let spinner = console.spinner(&task.id);
        let result = task.run(&mut provider, &conditions);
        drop(spinner);
        let result = match result {
            Ok(result) => result,
            Err(error) if results.is_empty() => return Err(error),
            Err(error) => {
                failure = Some(error);
                break;
            }
        };
        console.tell(
            Styled::new()
                .paint(DIM, format_args!("{:>2}/{} ", done + 1, tasks.len()))
                .append(&progress(&result, args.verbose)),
        );
        results.push(result);
    }

    let had_examples = results.iter().any(|result| result.with_examples);
    let report = Report::new(provider.model(), results);
    if args.json {
        console.json(&report)
    } else {
        console.print(&table(&report))
    }
    if let Some(error) = failure {
        let left: Vec<_> = tasks[report.results.len()..].iter().map(|task| task.id.as_str()).collect();
        console.note(format_args!(
            "this report is of the tasks that ran; for the rest: --only {}",
            left.join(",")
        ));
        return Err(error);
    }
    // A label says how the model does as it will be run. Only the best one can be earned in another way.
    let held = provider.quality();
    let is_trial = held != Quality::Unmeasured
        && held.needs_examples() != had_examples
        && report.quality != Quality::AgentGrade;
    match (report.quality, file) {
        (Quality::Unmeasured, _) => console.note("only a whole run with the context gives a label"),
        _ if is_trial => console.note(format_args!(
            "the label stays {}, since --examples differs from how this model is run",
            held.as_str()
        )),
        (_, None) => console.note("the label is not kept: neither XDG_DATA_HOME nor HOME names a folder"),
        (quality, Some(file)) => {
            Labels::record(&file, &report.model, quality)?;
            if quality.needs_examples() && !had_examples {
                console.note(
                    "from now on this model is shown worked examples; run this again to measure it with them",
                );
            } else if quality == Quality::Basic {
                console.note("agent-grade is earned only without examples: --examples=false");
            }
        }
    }
    Ok(DONE)
}

fn progress(result: &TaskResult, is_verbose: bool) -> Styled {
    let mut line = Styled::new();
    let (style, verdict) = if result.passed { (GREEN, "pass") } else { (RED, "FAIL") };
    line.paint(style, verdict).plain(format_args!(" {:18} {}", result.id, result.ending));
    if !result.out_of_scope.is_empty() {
        line.plain(format_args!(", and changed {}", result.out_of_scope.join(" ")));
    }
    if result.problems > 0 {
        line.plain(format_args!(", and left {}", count(result.problems, "problem")));
    }
    line.end();
    for step in result.transcript.iter().filter(|_| is_verbose) {
        line.paint(DIM, format_args!("      {step}")).end();
    }
    line
}

fn table(report: &Report) -> Styled {
    let mut table = Styled::new();
    table.end().paint(BOLD, format_args!("{:26}{:>9}{:>9}{:>9}", "", "all", "tuned", "held out")).end();
    let mut row = |title: &str, cell: &dyn Fn(&Summary) -> String| {
        let [all, tuned, held_out] = [&report.all, &report.tuned, &report.held_out].map(cell);
        table.plain(format_args!("{title:26}{all:>9}{tuned:>9}{held_out:>9}")).end();
    };
    row("Edits", &|sums| sums.edits.to_string());
    row("  of one step", &|sums| sums.one_step_edits.to_string());
    row("  amid orders in the text", &|sums| sums.orders.to_string());
    row("  by doing nothing", &|sums| sums.baseline.to_string());
    row("Design work", &|sums| sums.designs.to_string());
    row("  problems left", &|sums| sums.problems.to_string());
    row("Questions", &|sums| sums.questions.to_string());
    row("Needless questions", &|sums| sums.needless_questions.to_string());
    row("Changes out of scope", &|sums| sums.out_of_scope.to_string());
    row("Values refused in edits", &|sums| sums.refused_values.to_string());
    row("Off-token writes", &|sums| sums.off_token_writes.to_string());
    row("Median turns", &|sums| sums.median_turns.to_string());
    row("Tokens read", &|sums| sums.usage.input.to_string());
    row("  of them cached", &|sums| sums.usage.cached.to_string());
    row("Tokens written", &|sums| sums.usage.output.to_string());
    table.end().plain(format_args!("{}: ", report.model)).paint(BOLD, report.quality.as_str()).end();
    table
}
