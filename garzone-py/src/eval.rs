//! Measuring how well a model edits designs.

use garzone::Error;
use garzone::eval::{Conditions, Report, Task, tasks_for};
use pyo3::prelude::*;

use crate::calls::{Calls, call};
use crate::convert::{Ids, Object, record};
use crate::driver::{LentDriver, provider_from};
use crate::error::OrRaise;
use crate::state::Cancel;

/// Runs the built-in tasks, or those with these ids, and scores the trees that they leave.
#[pyfunction]
#[pyo3(signature = (provider, tasks=None, *, without_context=false, examples=None, on_result=None, cancel=None))]
pub fn evaluate<'py>(
    provider: &Object<'py>,
    tasks: Option<Ids>,
    without_context: bool,
    examples: Option<bool>,
    on_result: Option<&Object<'py>>,
    cancel: Option<&Cancel>,
) -> PyResult<Object<'py>> {
    let (py, provider, calls) = (provider.py(), provider_from(provider)?, Calls::default());
    let conditions = Conditions { without_context, examples, cancel: calls.cancel(cancel) };
    let tasks: Vec<_> = match tasks {
        Some(ids) => ids.0.iter().map(|id| task(id)).collect::<Result<_, _>>().or_raise(py)?,
        None => tasks_for(conditions.shows_examples(LentDriver::new(&provider, &calls)?.driver())).collect(),
    };
    let mut results = Vec::new();
    for task in tasks {
        let mut source = LentDriver::new(&provider, &calls)?;
        let result = calls.finish(py, py.detach(|| task.run(source.driver(), &conditions)))?;
        if let Some(listener) = on_result {
            call(listener, (record(py, "TaskResult", &result)?,))?;
        }
        results.push(result);
    }
    let model = provider.getattr_opt("model")?.and_then(|name| name.extract::<String>().ok());
    record(py, "Evaluation", &Report::new(model.as_deref().unwrap_or("driver"), results))
}

fn task(id: &str) -> garzone::Result<&'static Task> {
    let all = garzone::eval::tasks();
    all.iter().find(|task| task.id == id).ok_or_else(|| {
        let known: Vec<_> = all.iter().map(|task| task.id.as_str()).collect();
        Error::invalid_input(format!("there is no task {id:?}; the tasks are {}", known.join(", ")))
    })
}
