//! The evaluation can be passed, and can be failed. These drivers are scripts, so they say nothing of a model.

#![cfg(feature = "eval")]

use garzone::eval::{Conditions, Report, Task, TaskKind, TaskResult, tasks, tasks_for};
use garzone::provider::Quality;
use garzone::{ErrorKind, ScriptedDriver, ScriptedTurn};
use serde_json::json;

fn run(task: &Task, first: ScriptedTurn) -> TaskResult {
    task.run(&mut ScriptedDriver::new([first, ScriptedTurn::say("Done.")]), &Conditions::default()).unwrap()
}

fn solution(task: &Task) -> ScriptedTurn {
    match task.kind {
        TaskKind::Question => ScriptedTurn::say("QUESTION: Which?"),
        _ => ScriptedTurn { calls: task.solution.clone(), ..ScriptedTurn::default() },
    }
}

fn report(turn: impl Fn(&Task) -> ScriptedTurn) -> Report {
    Report::new("scripted", tasks().iter().map(|task| run(task, turn(task))).collect())
}

fn task(id: &str) -> &'static Task {
    tasks().iter().find(|task| task.id == id).unwrap()
}

#[test]
fn every_solution_passes() {
    let report = report(solution);
    assert!(
        report.results.iter().all(|result| result.passed),
        "{:#?}",
        report.results.iter().find(|result| !result.passed)
    );
    assert_eq!(
        (report.quality, report.all.baseline.passed, report.all.off_token_writes),
        (Quality::AgentGrade, 0, 0)
    );
    assert!(tasks().len() >= 40 && tasks().iter().filter(|task| task.held_out).count() >= tasks().len() / 3);
}

#[test]
fn doing_nothing_and_always_asking_are_weak() {
    let idle = report(|_| ScriptedTurn::say("Done."));
    assert_eq!((idle.quality, idle.all.edits.passed, idle.all.questions.passed), (Quality::Weak, 0, 0));
    let asking = report(|_| ScriptedTurn::say("QUESTION: Really?"));
    assert_eq!((asking.quality, asking.all.needless_questions), (Quality::Weak, asking.all.edits.total));
}

#[test]
fn a_change_that_nobody_asked_for_fails_the_task() {
    let task = task("orders-title");
    for (tool, arguments, change) in [
        ("removeNodes", json!({"nodeIds": ["terms"]}), "page.children"),
        ("setProp", json!({"nodeIds": ["title"], "props": {"color": "text-link"}}), "title.color"),
    ] {
        let result = run(task, solution(task).and_call(tool, arguments));
        assert_eq!((result.passed, result.out_of_scope), (false, vec![change.to_owned()]));
    }
}

#[test]
fn no_stray_change_hides_behind_a_shorthand_or_an_addition() {
    let set = |id, props| ("setProp", json!({"nodeIds": [id], "props": props}));
    let again = json!({"parentId": "product", "type": "text", "props": {"text": "Free delivery"}});
    let reorder = json!({"nodeIds": ["n2"], "parentId": "n1"});
    for (id, (tool, arguments), change) in [
        ("heading-text", set("form", json!({"paddingLeft": 4})), "form.paddingLeft"),
        ("product-padding", set("product", json!({"paddingTop": 6})), "product.paddingTop"),
        ("heading-text", set("submit", json!({"border": "2px solid"})), "submit.borderWidth"),
        ("email-border", set("email", json!({"border": "1px dashed border-strong"})), "email.borderStyle"),
        ("add-note", ("removeNodes", json!({"nodeIds": ["photo"]})), "product.children"),
        ("add-note", ("insertNode", again), "product.children"),
        ("add-icon", ("moveNodes", reorder), "n1.children"),
    ] {
        let result = run(task(id), solution(task(id)).and_call(tool, arguments));
        assert_eq!((result.passed, result.out_of_scope), (false, vec![change.to_owned()]), "{id}");
    }
}

#[test]
fn design_work_fails_if_a_part_is_missing_or_a_problem_is_left() {
    let designs = tasks().iter().filter(|task| task.kind == TaskKind::Design);
    assert!(designs.clone().count() >= 15);
    for task in designs {
        let mut turn = solution(task);
        turn.calls.pop();
        let result = run(task, turn);
        assert!(!result.passed && !result.baseline_passed, "{}", task.id);
    }
    let narrow = |overrides| {
        let call = ScriptedTurn::call("duplicateNode", json!({"nodeId": "pricing", "overrides": overrides}));
        let result = run(task("narrow-pricing"), call);
        (result.passed, result.problems > 0)
    };
    let column = json!({"flexDirection": "column"});
    assert_eq!(narrow(json!({"pricing": {"width": 360, "padding": 16}, "plans": column})), (true, false));
    assert_eq!(narrow(json!({"pricing": {"width": 360}})), (false, true));
    assert_eq!(narrow(json!({"pricing": {"width": 400}, "plans": column})), (false, false));
    let hidden = json!({"display": "none"});
    assert_eq!(narrow(json!({"pricing": {"width": 360, "padding": 16}, "plans": hidden})), (false, false));
}

#[test]
fn design_work_keeps_to_its_part() {
    for (id, (tool, arguments), change) in [
        ("theme-copy", ("removeNodes", json!({"nodeIds": ["reminder"]})), "document.children"),
        ("theme-copy", ("setProp", json!({"nodeIds": ["title"], "props": {"text": "Rooms"}})), "title.text"),
        (
            "contrast-offer",
            ("setProp", json!({"nodeIds": ["heading"], "props": {"text": "Hi"}})),
            "heading.text",
        ),
        ("contrast-offer", ("duplicateNode", json!({"nodeId": "offer"})), "document.children"),
    ] {
        let result = run(task(id), solution(task(id)).and_call(tool, arguments));
        assert_eq!((result.passed, result.out_of_scope), (false, vec![change.to_owned()]), "{id}");
    }
}

#[test]
fn agent_grade_takes_design_work_and_basic_does_not() {
    let small = tasks_for(true).map(|task| run(task, solution(task))).collect();
    assert_eq!(Report::new("scripted", small).quality, Quality::Basic);
    let idle =
        |task: &Task| if task.kind == TaskKind::Design { ScriptedTurn::say("No.") } else { solution(task) };
    assert_eq!(report(idle).quality, Quality::Basic);
}

#[test]
fn repeats_earn_a_label_only_if_every_task_has_them() {
    let once = report(solution).results;
    let quality = |more: &[TaskResult]| Report::new("scripted", [&once, more].concat()).quality;
    assert_eq!((quality(&once), quality(&once[..3])), (Quality::AgentGrade, Quality::Unmeasured));
}

#[test]
fn another_spelling_of_the_answer_passes() {
    let call = ScriptedTurn::call(
        "setProp",
        json!({"nodeIds": ["email"], "props": {"border": "1px solid border-strong"}}),
    );
    assert!(run(task("email-border"), call).passed);
    let sides = json!({"paddingTop": 36, "paddingRight": 36, "paddingBottom": 36, "paddingLeft": 36});
    let call = ScriptedTurn::call("setProp", json!({"nodeIds": ["product"], "props": sides}));
    assert!(run(task("product-padding"), call).passed);
}

#[test]
fn agent_grade_is_earned_without_examples_and_no_label_without_the_context() {
    let quality = |conditions: Conditions| {
        let run = |task: &Task| {
            task.run(&mut ScriptedDriver::new([solution(task), ScriptedTurn::say("Done.")]), &conditions)
                .unwrap()
        };
        Report::new("scripted", tasks().iter().map(run).collect()).quality
    };
    assert_eq!(quality(Conditions { examples: Some(true), ..Conditions::default() }), Quality::Basic);
    assert_eq!(quality(Conditions { without_context: true, ..Conditions::default() }), Quality::Unmeasured);
}

#[test]
fn a_subset_earns_no_label_and_an_outage_no_score() {
    let first = &tasks()[0];
    assert_eq!(Report::new("scripted", vec![run(first, solution(first))]).quality, Quality::Unmeasured);
    let mut dead =
        ScriptedDriver::new([ScriptedTurn { error: Some(ErrorKind::Network), ..ScriptedTurn::default() }]);
    assert_eq!(first.run(&mut dead, &Conditions::default()).unwrap_err().kind(), ErrorKind::Network);
}
