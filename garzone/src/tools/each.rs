//! `each`: one call that runs its tool several times, as a whole or not at all.

use super::args::Args;
use super::call_error::CallResult;
use super::context::ToolContext;
use super::registry::Tool;

/// Runs a tool on a call's arguments, or on each of the sets of them that the call gives. Gives the report, and
/// whether any asked for a picture.
pub(super) fn run_each(tools: &mut ToolContext<'_>, tool: &Tool, json: &str) -> CallResult<(String, bool)> {
    let known = &tool.argument_names();
    let args = Args::parse(json, known)?;
    let asks_for_picture = |args: &Args<'_>| args.get("picture").map(|asked| asked == Some(true));
    let mut wants_picture = asks_for_picture(&args)?;
    let items = match args.split(known, &tool.required_names())? {
        Ok(items) => items,
        Err(args) => return Ok(((tool.run)(tools, &args)?, wants_picture)),
    };
    let (start, mut reports) = (tools.memory.faults.mark(), Vec::new());
    for (place, args) in items {
        let mark = tools.memory.faults.mark();
        // What it names may be missing only because an earlier item has failed.
        if mark != start && args.as_ref().is_ok_and(Args::uses_a_given_name) {
            continue;
        }
        let report = args.and_then(|args| {
            wants_picture |= asks_for_picture(&args)?;
            (tool.run)(tools, &args)
        });
        let has_stopped = report.is_err();
        let report = tools.memory.faults.note(report)?;
        tools.memory.faults.are_in(mark, || place.clone());
        reports.extend(report.map(|report| (place, report)));
        // A draft takes each edit whole, but a simulated one may have been left half made.
        if has_stopped && tools.copy.draft().is_none() {
            tools.roll_back_call();
            tools.begin_call();
        }
    }
    Ok((joined(&reports), wants_picture))
}

/// One line for each item that has anything to tell.
fn joined(reports: &[(String, String)]) -> String {
    const SILENT: [&str; 2] = ["Done.", "Done: it was already so."];
    if reports.iter().all(|(_, report)| SILENT.contains(&report.as_str())) {
        return SILENT[usize::from(reports.iter().all(|(_, report)| report == SILENT[1]))].into();
    }
    let told = reports.iter().filter(|(_, report)| !SILENT.contains(&report.as_str()));
    told.fold("Done.".into(), |all, (place, report)| {
        let report = report.strip_prefix("Done. ").or(report.strip_prefix("Done: ")).unwrap_or(report);
        all + "\n" + place + if place.is_empty() { "" } else { ": " } + report
    })
}
