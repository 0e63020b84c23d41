use std::fs;

use garzone::lint::{Format, Settings, lint_paths};
use garzone::{Cancel, ErrorKind};

use crate::documents::PEN;
use crate::{folder, seeded};

const RED: &str = "a { color: red }";

#[test]
fn a_folder_is_walked_in_order_without_what_is_ignored_and_the_rest_is_counted() {
    let folder = folder(&[
        (".gitignore", "dist/\n"),
        ("dist/out.css", RED),
        ("node_modules/x/x.css", RED),
        ("b/B.CSS", RED),
        ("a.css", "a { color: red /* garzone-disable-line */ }"),
        ("x.styl", RED),
        ("y.styl", RED),
        ("package.json", r#"{"name": "app", "type": "module"}"#),
    ]);
    let report = lint_paths([folder.path(), &folder.path().join("b/../b/B.CSS")], &seeded()).unwrap();
    assert_eq!(
        report.summary(),
        "1 finding in 2 files; 1 waived. Skipped 3 files: 2 .styl, 1 .json with no readable design."
    );
    assert!(report.checked[0].ends_with("/a.css"));
    assert_eq!(report.exit_status(), 1);
    assert_eq!(lint_paths([folder.path().join("dist/out.css")], &seeded()).unwrap().findings.len(), 1);
    assert_eq!(lint_paths([folder.path().join("a.css")], &seeded()).unwrap().exit_status(), 0);
}

#[test]
fn a_run_that_checks_nothing_fails() {
    let folder =
        folder(&[("css/a.css", RED), ("styl/a.styl", RED), ("bare/a.json", r#"{"id":"a","type":"frame"}"#)]);
    let fail = |name, settings: &Settings| lint_paths([folder.path().join(name)], settings).unwrap_err();
    assert_eq!(fail("css", &Settings::default()).kind(), ErrorKind::Config);
    assert_eq!(fail("bare/a.json", &Settings::default()).kind(), ErrorKind::Config);
    assert!(fail("bare", &Settings::default()).message().ends_with("Skipped 1 file: 1 without tokens."));
    assert!(fail("styl", &seeded()).message().ends_with("Skipped 1 file: 1 .styl."));
    assert!(fail("absent.css", &seeded()).message().contains("absent.css"));
}

#[test]
fn a_broken_file_fails_the_run_but_hides_no_finding() {
    let folder = folder(&[("a.css", RED), ("b.pen", "{"), ("c.css", &"a{".repeat(10_000))]);
    fs::write(folder.path().join("d.css"), b"\xff\xfea\0").unwrap();
    let report = lint_paths([folder.path()], &seeded()).unwrap();
    assert_eq!((report.findings.len(), report.exit_status()), (1, 2));
    for (error, name) in report.errors.iter().zip(["b.pen", "c.css", "d.css"]) {
        assert!(error.message().contains(name), "{error}");
    }
    assert_eq!(report.errors.len(), 3);
}

#[test]
fn a_property_that_another_file_sets_is_no_unknown_token() {
    let names = ["sheet", "typed", "script", "markup", "commented", "read", "scrip"];
    let uses: String = names.map(|name| format!("a {{ color: var(--text-{name}) }}\n")).concat();
    let folder = folder(&[
        ("a.css", &uses),
        (
            "b.css",
            "b { --text-sheet: red; /* --text-commented: red */ } @property --text-typed { inherits: true }",
        ),
        ("c.tsx", "node.style.setProperty('--text-script', ink); const color = 'var(--text-read)'"),
        ("d.html", r#"<p style="--text-markup:red">"#),
    ]);
    let report = lint_paths([folder.path()], &seeded()).unwrap();
    let unknown: Vec<_> = report.findings.iter().map(|finding| names[finding.line - 1]).collect();
    assert_eq!(unknown, ["commented", "read", "scrip"]);
}

#[test]
fn fixing_saves_files_and_reports_what_is_left() {
    let sheet = ":root { --text-primary: #1c1b22 } a { color: #1c1b22; fill: red }";
    let folder = folder(&[("a.css", sheet), ("a.pen", PEN)]);
    let (css, pen) = (folder.path().join("a.css"), folder.path().join("a.pen"));
    for (path, settings, left) in [(&css, seeded(), 1), (&pen, Settings::default(), 2)] {
        let settings = Settings { fix: true, ..settings };
        for fixed in [1, 0] {
            let report = lint_paths([path], &settings).unwrap();
            assert_eq!((report.fixed, report.findings.len()), (fixed, left));
        }
    }
    assert_eq!(
        fs::read_to_string(css).unwrap(),
        sheet.replace("color: #1c1b22", "color: var(--text-primary)")
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_baseline_excuses_old_findings_wherever_they_move_and_no_new_ones() {
    let folder = folder(&[("src/a.css", "a>b{color:red}"), ("src/b.css", RED), ("ci/keep", "")]);
    let (source, baseline) = (folder.path().join("src"), folder.path().join("ci/known.json"));
    let settings = Settings { baseline: Some(baseline.clone()), ..seeded() };
    assert_eq!(lint_paths([&source], &settings).unwrap_err().kind(), ErrorKind::Io);

    let updating = Settings { update_baseline: true, ..settings.clone() };
    assert_eq!(lint_paths([&source], &updating).unwrap().exit_status(), 0);
    lint_paths([source.join("a.css")], &updating).unwrap();
    assert!(fs::read_to_string(&baseline).unwrap().contains(r#""file":"../src/b.css""#));

    fs::write(source.join("a.css"), "\n\na > b {\n color: RED;\n color: red;\n}\ni { color: red }").unwrap();
    let report = lint_paths([&source], &settings).unwrap();
    assert_eq!(report.findings.iter().map(|finding| finding.line).collect::<Vec<_>>(), [5, 7]);
    assert_eq!(report.baselined, 2);
}

#[test]
fn a_json_report_serves_as_a_baseline() {
    let folder = folder(&[("a.css", RED), ("a.pen", PEN)]);
    let baseline = folder.path().join("known.json");
    fs::write(&baseline, lint_paths([folder.path()], &seeded()).unwrap().render(Format::Json)).unwrap();
    let report = lint_paths([folder.path()], &Settings { baseline: Some(baseline), ..seeded() }).unwrap();
    assert_eq!((report.exit_status(), report.baselined), (0, 4));
}

#[test]
fn a_cancelled_run_fixes_no_more_files_and_writes_no_baseline() {
    const BINDABLE: &str = ":root { --text-primary: #1c1b22 } a { color: #1c1b22 }";
    let folder = folder(&[("a.css", BINDABLE)]);
    let baseline = folder.path().join("known.json");
    let (cancelled, probed) = (Cancel::new(), Cancel::new().with_probe(|| true));
    cancelled.cancel();
    for cancel in [cancelled, probed] {
        let baseline = Some(baseline.clone());
        let settings = Settings { cancel, baseline, fix: true, update_baseline: true, ..seeded() };
        assert_eq!(lint_paths([folder.path()], &settings).unwrap_err().kind(), ErrorKind::Cancelled);
    }
    assert_eq!(fs::read_to_string(folder.path().join("a.css")).unwrap(), BINDABLE);
    assert!(!baseline.exists());
}

#[test]
fn a_run_that_saw_little_says_so_first() {
    let stylus = "a\n  color red\n".repeat(30);
    let report = lint_paths([folder(&[("a.css", RED), ("b.styl", &stylus)]).path()], &seeded()).unwrap();
    let warning = "Only about 3% of the styling was checked. Values not checked: about 30 in .styl files.";
    assert!(report.render(Format::Text).starts_with(&format!("warning: {warning}\n")));
    assert!(report.render(Format::Github).starts_with("::warning") && report.summary().starts_with(warning));
    assert!(report.render(Format::Json).contains(warning));

    let report =
        lint_paths([folder(&[("a.css", &RED.repeat(99)), ("b.styl", &stylus)]).path()], &seeded()).unwrap();
    assert_eq!(report.coverage.warning(), None);
}

#[test]
fn a_disabled_kind_is_not_found_or_fixed_and_hides_no_other() {
    let css =
        ":root { --text-primary: #1c1b22 } a { color: #1c1b22; gap: 13px; padding: 13px var(--space-88) }";
    let folder = folder(&[("a.css", css), ("app.pen", PEN)]);
    let disable = vec!["raw-colour".into(), "off-scale".into()];
    let report = lint_paths([folder.path()], &Settings { disable, fix: true, ..seeded() }).unwrap();
    let in_css = report.findings.iter().filter(|finding| finding.node.is_none());
    assert_eq!(in_css.map(|finding| finding.reason.as_str()).collect::<Vec<_>>(), ["unknown-token"]);
    assert!(
        report.findings.iter().all(|finding| !matches!(finding.reason.as_str(), "raw-colour" | "off-scale"))
    );
    assert_eq!(report.fixed, 0);

    let error =
        lint_paths([folder.path()], &Settings { disable: vec!["raw-color".into()], ..seeded() }).unwrap_err();
    assert!(error.message().contains("\"raw-color\"") && error.message().contains("raw-colour"), "{error}");
}

#[test]
fn with_read_config_each_file_is_held_to_its_garzone_toml() {
    let folder = folder(&[
        ("garzone.toml", "tokens = 'a.css'\n[lint]\ndisable = ['off-scale']\nexclude = ['old/']"),
        ("a.css", ":root { --text-own: red; --space-2: 8px }"),
        ("b.css", "a { color: red; gap: 13px }"),
        ("old/c.css", RED),
    ]);
    let fixes = |settings: Settings| {
        let findings = lint_paths([folder.path()], &settings).unwrap().findings.into_iter();
        findings.map(|finding| finding.fix.unwrap_or_default().to_string()).collect::<Vec<_>>()
    };
    assert_eq!(fixes(Settings { read_config: true, ..Settings::default() }), ["var(--text-own)"]);
    assert_eq!(fixes(Settings { read_config: true, ..seeded() }), [""]);
    assert_eq!(fixes(seeded()).len(), 3);
}
