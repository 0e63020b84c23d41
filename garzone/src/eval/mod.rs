//! Measures how well a model edits designs: fixed tasks, scored on the tree that they leave.
//!
//! ```no_run
//! let mut provider = garzone::Provider::from_env()?;
//! let tasks = garzone::eval::tasks().iter();
//! let results = tasks.map(|task| task.run(&mut provider, &Default::default())).collect::<Result<_, _>>()?;
//! println!("{}", garzone::eval::Report::new(provider.model(), results).quality.as_str());
//! # Ok::<(), garzone::Error>(())
//! ```

mod designs;
mod goal;
mod pattern;
mod report;
mod run;
mod score;
mod task;

pub use report::{Report, Summary, Tally};
pub use run::{Conditions, TaskResult};
pub use task::{Task, TaskKind, tasks, tasks_for};
