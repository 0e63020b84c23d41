use garzone::Catalog;
use garzone::lint::{Finding, Format, Report, lint_css};
use serde_json::{Value, json};

fn report(file: &str, css: &str) -> Report {
    let findings = lint_css(css, &Catalog::seed()).unwrap().into_iter();
    let findings = findings.map(|finding| Finding { file: Some(file.into()), ..finding }).collect();
    Report { findings, checked: vec![file.into()], ..Report::default() }
}

#[test]
fn text_groups_repeats_with_the_commonest_first() {
    let css = "a { border-radius: 5px }\nb { gap: 13px }\ni { padding: 0 13px }";
    assert_eq!(
        report("a.css", css).render(Format::Text),
        "off-scale: 13px is not on the spacing scale. Nearest: space-12, space-16, space-8. (2 times)\n  \
           a.css:2:5  gap: 13px\n  a.css:3:5  padding: 0 13px\n\n\
         off-scale: 5px is not on the radius scale. Nearest: radius-sm, radius-md.\n  \
           a.css:1:5  border-radius: 5px\n\n\
         3 findings in 1 file.\n"
    );
    assert!(report("a.css", &"a{gap:13px}".repeat(25)).render(Format::Text).contains("and 15 more"));
}

#[test]
fn a_files_text_stays_text_in_a_terminal_and_an_annotation() {
    let report = report("a,b:\n::c.css", "a { color: rgb(1%\n::error::\u{1b}[2J) }");
    assert!(!report.render(Format::Text).contains('\u{1b}'));
    let annotations = report.render(Format::Github);
    assert_eq!(annotations.lines().count(), 2);
    let start = "::error file=a%2Cb%3A %3A%3Ac.css,line=1,col=5,title=garzone ";
    assert!(annotations.starts_with(start) && annotations.contains("rgb(1%25 "), "{annotations}");
}

#[test]
fn sarif_has_a_rule_and_a_place_for_each_result() {
    let sarif: Value =
        serde_json::from_str(&report("my app/a.css", "\n a{gap:13px}").render(Format::Sarif)).unwrap();
    let run = &sarif["runs"][0];
    assert_eq!(run["results"][0]["ruleId"], "off-scale");
    assert_eq!(run["tool"]["driver"]["rules"][0]["id"], "off-scale");
    assert_eq!(
        run["results"][0]["locations"][0]["physicalLocation"],
        json!({"artifactLocation": {"uri": "my%20app/a.css"}, "region": {"startLine": 2, "startColumn": 4}})
    );
}

#[test]
fn sarif_names_an_absolute_path_by_its_file_uri() {
    let cases: &[(&str, &str)] = if cfg!(windows) {
        &[
            ("C:/my app/a.css", "file:///C:/my%20app/a.css"),
            ("//?/C:/a.css", "file:///C:/a.css"),
            ("//box/share/a.css", "file://box/share/a.css"),
            ("//?/UNC/box/share/a.css", "file://box/share/a.css"),
        ]
    } else {
        &[("/my app/c:/a.css", "file:///my%20app/c%3A/a.css")]
    };
    for (file, uri) in cases {
        let sarif: Value = serde_json::from_str(&report(file, "a{gap:13px}").render(Format::Sarif)).unwrap();
        let place = &sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"];
        assert_eq!(place["artifactLocation"]["uri"], *uri);
    }
}

#[test]
fn formats_parse_from_their_names() {
    assert_eq!("sarif".parse(), Ok(Format::Sarif));
    assert!("xml".parse::<Format>().unwrap_err().message().contains("text, json, github or sarif"));
}
