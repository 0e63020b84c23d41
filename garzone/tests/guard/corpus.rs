use garzone::check_prop;
use serde_json::Value;

#[test]
fn every_labelled_case_agrees() {
    let catalog = crate::catalog();
    let cases: Vec<Value> =
        include_str!("data/cases.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(cases.len(), 232);
    let disagreements = cases.iter().filter_map(|case| {
        let verdict = check_prop(case["prop"].as_str().unwrap(), &case["value"], &catalog);
        let verdict = serde_json::to_value(verdict).unwrap();
        let agrees = match case["verdict"].as_str().unwrap() {
            "apply" => verdict["status"] == "ok" && verdict["value"] == case["applied"],
            _ => verdict["status"] == "needs-clarification" && verdict["reason"] == case["reason"],
        };
        (!agrees).then(|| format!("{case}\n  gave {verdict}\n"))
    });
    let report: String = disagreements.collect();
    assert!(report.is_empty(), "{report}");
}
