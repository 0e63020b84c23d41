//! Which fixes of style sheets are safe, and what a run does with the others.

use std::fs;

use garzone::lint::Withheld::{self, *};
use garzone::lint::{Fixes, Format, Report, Settings, fix_css, fix_css_with, lint_css, lint_paths};
use garzone::tokens::{Lengths, Options};
use garzone::{Catalog, Document, ErrorKind};
use tempfile::TempDir;

use crate::folder;

const TOKENS: &str = ":root { --text-main: #111; --space-2: 0.5rem; --space-3: 12px }";
const RULE: &str = "a { color: #111 }";

/// Runs over a folder whose first file has the tokens.
fn run(files: &[(&str, &str)], settings: Settings) -> (TempDir, Report) {
    let folder = folder(files);
    let options = Options { lengths: Lengths::Var, ..Options::default() };
    let tokens = Some(Catalog::load_with([folder.path().join(files[0].0)], options).unwrap());
    let report = lint_paths([folder.path()], &Settings { tokens, ..settings }).unwrap();
    (folder, report)
}

fn fixing() -> Settings {
    Settings { fix: true, ..Settings::default() }
}

/// Why a fixing run leaves `sheet` as it is, or `None` if it fixes it.
fn withheld(tokens: (&str, &str), sheet: &str, others: &[(&str, &str)]) -> Option<Withheld> {
    let (folder, report) = run(&[&[tokens, ("a.css", sheet)], others].concat(), fixing());
    let is_unchanged = fs::read_to_string(folder.path().join("a.css")).unwrap() == sheet;
    let why = report.findings.iter().find_map(|finding| finding.withheld);
    assert_eq!(is_unchanged, why.is_some(), "{tokens:?} {sheet} {others:?}");
    why
}

fn in_css(tokens: &str, sheet: &str) -> Option<Withheld> {
    withheld(("tokens.css", tokens), sheet, &[])
}

#[test]
fn a_project_with_one_theme_is_fixed() {
    let sheet = "@media (width > 40em) { a:hover { color: rgb(17 17 17) !important; padding: .5rem 12px } }
        @keyframes fade { to { color: #111 } } b { background: none; box-shadow: inset 0 1px #111, 0 0 2px #111 }";
    let (folder, report) = run(&[("tokens.css", TOKENS), ("a.css", sheet)], fixing());
    assert_eq!(report.summary(), "0 findings in 2 files; 4 fixed.");
    let bound = sheet.replace("rgb(17 17 17)", "#111").replace("#111", "var(--text-main)");
    let bound = bound.replace(".5rem 12px", "var(--space-2) var(--space-3)");
    assert_eq!(fs::read_to_string(folder.path().join("a.css")).unwrap(), bound);
}

#[test]
fn a_token_that_no_theme_changes_is_fixed_beside_one_that_a_theme_does() {
    let tokens = ":root { --border-ink: #111; --text-main: var(--border-ink); --bg-page: #fff }
        .dark { --text-main: #111111; --bg-page: #000 }";
    let sheet = ".dark a { color: #111; background: #fff } b { color: light-dark(red, #111) }";
    let catalog = Catalog::from_sources([("tokens.css", tokens)], Options::default()).unwrap();
    assert_eq!(fix_css(sheet, &catalog).unwrap(), (sheet.replace("#111", "var(--text-main)"), 2));
    let all = sheet.replace("#111", "var(--text-main)").replace("#fff", "var(--bg-page)");
    assert_eq!(fix_css_with(sheet, &catalog, Fixes::All).unwrap(), (all, 3));
}

#[test]
fn a_token_that_a_theme_or_a_breakpoint_changes_is_withheld() {
    for other in [
        ".dark { --text-main: #eee }",
        "[data-theme=sepia] { --text-main: #321 }",
        "@media (prefers-color-scheme: dark) { :root { --text-main: #eee } }",
        "@media (width < 40em) { :root { --text-main: #222 } }",
        "@supports (color: oklch(0 0 0)) { :root { --text-main: oklch(0.3 0.1 20) } }",
        ":root { --text-main: light-dark(#111, #eee) }",
    ] {
        assert_eq!(in_css(&format!("{TOKENS} {other}"), RULE), Some(Themed), "{other}");
    }
    let channels = ":root { --rgb: 17 17 17; --text-main: rgb(var(--rgb)) }";
    assert_eq!(in_css(channels, RULE), None);
    assert_eq!(in_css(&format!("{channels} .dark {{ --rgb: 9 9 9 }}"), RULE), Some(Themed));
    assert_eq!(in_css(":root { --text-main: light-dark(#111, #111111) }", RULE), None);
    assert_eq!(in_css(TOKENS, ".dark a { color: #111 }"), Some(Themed), "its values are out of sight");
    assert_eq!(in_css(TOKENS, ".lightbox a { color: #111 }"), None);
}

#[test]
fn the_themes_of_every_format_count() {
    let set = |main: &str| {
        format!(
            r##"{{"text": {{"main": {{"value": "{main}", "type": "color"}}, "link": {{"value": "#00c"}}}}}}"##
        )
    };
    let (light, dark) = (set("#111"), set("#eee"));
    let resolver = r#"{"resolutionOrder": [{"name": "mode", "contexts":
        {"light": [{"$ref": "one.json"}], "dark": [{"$ref": "two.json"}]}}]}"#;
    let studio = format!(
        r#"{{"one": {light}, "two": {dark}, "$themes": [{{"name": "Day", "selectedTokenSets": {{"one": "enabled"}}}},
        {{"name": "Dusk", "selectedTokenSets": {{"two": "enabled"}}}}]}}"#
    );
    let figma = r##"{"variableCollections": {"c": {"defaultModeId": "1", "modes": [{"modeId": "1", "name": "A"},
        {"modeId": "2", "name": "B"}]}}, "variables": {
        "m": {"name": "text/main", "variableCollectionId": "c", "valuesByMode": {"1": "#111", "2": "#eee"}},
        "l": {"name": "text/link", "variableCollectionId": "c", "valuesByMode": {"1": "#00c", "2": "#00c"}}}}"##;
    let inherited = r##"{"border": {"main": {"$value": "#111", "$extensions": {"mode": {"Sea": "#eee"}}},
        "link": {"$value": "#00c"}}, "text": {"$extends": "{border}"}}"##;
    let pen = r##"{"version": "2.17", "children": [], "themes": {"Mode": ["A", "B"]}, "variables": {
        "text-main": {"type": "color", "value": [{"value": "#111"}, {"value": "#eee", "theme": {"Mode": "B"}}]},
        "text-link": {"type": "color", "value": "#00c"}}}"##;
    let sources = |files: &[(&str, &str)]| Catalog::from_sources(files.iter().copied(), Options::default());
    let catalogs = [
        sources(&[("a.resolver.json", resolver), ("one.json", &light), ("two.json", &dark)]),
        Catalog::load([folder(&[("light.json", &light), ("dark.json", &dark)]).path()]),
        sources(&[("studio.json", &studio)]),
        sources(&[("figma.json", figma)]),
        Catalog::from_json(inherited),
        Document::parse(pen).map(|design| design.catalog()),
    ];
    let sheet = "a { color: #111 } b { color: #00c }";
    for (catalog, at) in catalogs.into_iter().zip(0..) {
        let findings = lint_css(sheet, &catalog.unwrap()).unwrap();
        assert_eq!((findings[0].withheld, &findings[0].fix), (Some(Themed), &None), "{at}");
        assert_eq!(findings[1].fix.as_deref(), Some("var(--text-link)"), "{at}");
    }
    let half = sources(&[("a.resolver.json", resolver), ("one.json", &light)]).unwrap();
    assert_eq!(lint_css(sheet, &half).unwrap()[1].withheld, Some(Unread));
}

#[test]
fn a_token_that_any_file_of_the_run_redefines_is_withheld() {
    let tokens = ("tokens.css", ":root { --rgb: 17 17 17; --text-main: rgb(var(--rgb)) }");
    for other in [
        ("b.css", ".banner { --text-main: #fff }"),
        ("b.css", ":root.promo { --rgb: 0 0 0 }"),
        ("b.css", ".card { --text-main: initial }"),
        ("b.css", ".card { --text-main: var(--ink) } .night { --ink: #111 }"),
        ("b.css", "@keyframes pulse { to { --text-main: red } }"),
        ("b.css", "@property --text-main { syntax: '<color>'; inherits: false; initial-value: #111 }"),
        ("b.scss", ".x { // the brand\n --text-main: $red }"),
        ("b.scss", "@each $k, $v in $all { :root { --#{$k}: #{$v} } }"),
        ("b.scss", ".dark { --#{$p}text-main: #fff }"),
        ("b.scss", ".dark { --#{$group}-#{$name}: #fff }"),
        ("b.less", ".dark { --@{p}-main: #fff }"),
        ("b.js", "const name = `--${key}`; style.setProperty(name, ink)"),
        ("b.js", "css += '--' + key + ':' + ink"),
        ("b.html.j2", "<style>.dark { --{{ p }}-main: #fff }</style>"),
        ("b.cshtml", "<style>.dark { --text-main: #fff }</style>"),
        ("b.html", "<p style='--rgb: 1 2 3'>"),
        ("b.ts", "root.style.setProperty('--text-main', ink)"),
        ("b.js", "root.style.setProperty(`--text-${slot}`, ink)"),
        ("b.js", "root.style.setProperty('--' + name, ink)"),
    ] {
        assert_eq!(withheld(tokens, RULE, &[other]), Some(Redefined), "{other:?}");
    }
    for other in [
        ("b.css", ".banner { --text-main: #111111; --text-other: red }"),
        ("b.scss", ".dark { --#{$p}text-other: #fff; color: var(--#{$p}text-main) }"),
        ("b.md", "Set `--text-main: red` to change it."),
        ("b.js", "style.getPropertyValue('--text-main'); run(`--${flag}`, `${block}--${kind}`, i--)"),
    ] {
        assert_eq!(withheld(tokens, RULE, &[other]), None, "{other:?}");
    }
    assert_eq!(in_css(&format!("{TOKENS} .banner {{ --text-main: #fff }}"), RULE), Some(Redefined));
    assert_eq!(withheld(("tokens.scss", TOKENS), RULE, &[]), None);
    let hidden = format!("{TOKENS} .x {{ // the brand\n --text-main: red }}");
    assert_eq!(withheld(("tokens.scss", &hidden), RULE, &[]), Some(Redefined));
}

#[test]
fn what_a_sheet_imports_from_outside_the_run_is_read() {
    let dark = (".dark.css", "@import 'tokens.css'; .dark { --text-main: #fff }");
    let importing = |rule: &str| {
        withheld(
            ("tokens.css", &format!("{rule}; {TOKENS}")),
            RULE,
            &[dark, (".all.css", "@import './.dark'")],
        )
    };
    assert_eq!(importing("@import '.dark.css'"), Some(Redefined));
    assert_eq!(importing("@import url(.all.css) screen"), Some(Redefined));
    assert_eq!(importing("@import './gone.css'"), Some(Unread));
    assert_eq!(importing("@import 'tailwindcss'; @import url(https://example.com/font.css)"), None);
    assert_eq!(
        withheld(("tokens.css", TOKENS), &format!("@import '.dark.css'; {RULE}"), &[dark]),
        Some(Redefined)
    );
}

#[test]
fn only_a_value_whose_parts_are_in_order_is_bound() {
    let tokens = ":root { --accent-ink: #111 }";
    for (declaration, is_valid) in [
        ("background: linear-gradient(180deg, #111 0, red 50% 60%)", true),
        ("background: url(a.png) no-repeat center / cover, #111", true),
        ("background: #111 url(a.png) 0 -4px repeat-x", true),
        ("background-image: radial-gradient(circle at top left, #111, transparent)", true),
        ("background: conic-gradient(from 90deg, #111 10deg, red)", true),
        ("border: thin dashed #111", true),
        ("box-shadow: 0 -1px 2px -1px #111 inset", true),
        ("background: linear-gradient(180, #111, red)", false),
        ("background: linear-gradient(to down, #111, red)", false),
        ("background: linear-gradient(#111 50, red)", false),
        ("background: radial-gradient(ellipse cover, #111, red)", false),
        ("background: #111, url(a.png)", false),
        ("background: #111 url(a.png) cover", false),
        ("border: 1px solid none #111", false),
        ("box-shadow: 0 0 -2px #111", false),
        ("text-shadow: inset 0 0 #111", false),
    ] {
        let why = in_css(tokens, &format!("a {{ {declaration} }}"));
        assert_eq!(why, (!is_valid).then_some(Fallback), "{declaration}");
    }
}

#[test]
fn a_token_is_used_only_where_it_is_defined() {
    let under = |scope: &str, rule: &str| {
        let close = |text: &str| "}".repeat(text.matches('{').count() + 1);
        in_css(
            &format!("{scope} {{ --text-main: #111 {}", close(scope)),
            &format!("{rule} {{ color: #111 {}", close(rule)),
        )
    };
    for (scope, rule) in [
        (".widget", ".widget"),
        (".widget", "div.widget:hover > a + b, .page .widget i::before"),
        (".widget", ".widget { .title"),
        (".widget", ".widget { @media print { &:hover"),
        ("body", ".card"),
        ("BODY", "html a"),
        (":where(html), :host", "html"),
        ("@layer base { :root", "*"),
        ("@theme", "a"),
        ("@media print { :root", "@media print { a"),
    ] {
        assert_eq!(under(scope, rule), None, "{scope} | {rule}");
    }
    for (scope, rule) in [
        (".widget", "html"),
        (".widget", ".widget-title"),
        (".widget", ".widget a, b"),
        (".widget", ".widget + p"),
        (".widget", ":not(.widget) a"),
        (".widget", ".widget { & ~ p"),
        (".widget", ".widget { :has(&)"),
        (".widget", "@keyframes a { to"),
        ("body", "html"),
        ("body", ":root.home"),
        ("body", "*"),
        ("body", "[dir=rtl]"),
        (":host", "a"),
        (":root.theme-sea", "a"),
        ("@media print { :root", "a"),
        ("@supports (gap: 0) { :root", "a"),
    ] {
        assert_eq!(under(scope, rule), Some(Undefined), "{scope} | {rule}");
    }
    let module = ("tokens.module.css", ".widget { --text-main: #111 }");
    assert_eq!(withheld(module, ".widget a { color: #111 }", &[]), Some(Undefined));
}

#[test]
fn a_run_needs_a_definition_of_the_name_and_a_text_in_memory_does_not() {
    let tokens = ("tokens.json", r##"{"text": {"mainInk": {"$value": "#111"}}}"##);
    let built = |css| withheld(tokens, RULE, &[("built.css", css)]);
    assert_eq!(built(":root { --text-mainInk: #111 }"), None);
    assert_eq!(built(":root { --text-main-ink: #111 }"), Some(Undefined));
    assert_eq!(built(":root { --text-mainInk: #222 }"), Some(Redefined));
    assert_eq!(fix_css(RULE, &Catalog::from_json(tokens.1).unwrap()).unwrap().1, 1);
}

#[test]
fn another_unit_or_colour_space_is_withheld() {
    assert_eq!(in_css(TOKENS, "a { gap: 8px }"), Some(Notation));
    assert_eq!(in_css(TOKENS, "a { gap: 0.75rem }"), Some(Notation));
    let oklch = ":root { --bg-page: oklch(1 0 0) }";
    assert_eq!(in_css(oklch, "a { background: linear-gradient(#fff, blue) }"), Some(Notation));
    assert_eq!(in_css(oklch, "a { background: OKLCH(100% 0 0) }"), None);
    assert_eq!(in_css("@theme { --spacing: 0.25rem }", "a { gap: 1rem }"), None);

    let (folder, report) = run(&[("tokens.css", TOKENS), ("a.css", "a { gap: 8px 12px }")], fixing());
    assert_eq!(fs::read_to_string(folder.path().join("a.css")).unwrap(), "a { gap: 8px var(--space-3) }");
    assert_eq!(report.findings[0].unsafe_fix.as_deref(), Some("var(--space-2) var(--space-3)"));
}

#[test]
fn what_a_browser_may_drop_or_fall_back_to_stays_raw() {
    for sheet in [
        "a { color: #111; i { top: 0 } COLOR: var(--text-main) }",
        "a { color: var(--text-main) } a { color: red; color: color-mix(in srgb, #111, red) }",
        "a { color: #111 } @supports (--a: b) { a { color: var(--text-main) } }",
        "a { color: #111 } a { color: var(--text-main) }",
        "a { text-decoration: underline #111; text-decoration-color: var(--text-main) }",
        "@supports not (color: var(--a)) { a { color: #111 } }",
        "dialog::backdrop { color: #111 }",
        "a { filter: -moz-linear-gradient(#111, red) }",
        "a { filter: linear-gradient(top, #111, red) }",
        "a { text-decoration: underlined #111 }",
        "a { box-shadow: 1px #111 }",
        "a { padding: 12px -12px }",
        r"a { color: #111 \9 }",
    ] {
        assert_eq!(in_css(TOKENS, sheet), Some(Fallback), "{sheet}");
    }
    assert_eq!(
        in_css(TOKENS, "a { color: #111 } a { color: #111 } @supports (gap: 0) { a { color: #111 } }"),
        None
    );
}

#[test]
fn nothing_is_fixed_beside_a_file_that_cannot_be_read() {
    for name in ["theme.css", "theme.js"] {
        let folder = folder(&[("a.css", &format!("{TOKENS} {RULE}"))]);
        fs::write(folder.path().join(name), b"\xff\xfe-\0-\0").unwrap();
        let tokens = Catalog::load([folder.path().join("a.css")]).ok();
        let report = lint_paths([folder.path()], &Settings { tokens, ..fixing() }).unwrap();
        assert_eq!((report.fixed, report.withheld[&Unread], report.errors.len()), (0, 1, 1));
        assert!(report.errors[0].message().contains(name));
    }
}

#[test]
fn the_report_counts_what_was_withheld_and_unsafe_fixes_makes_it() {
    let files = [("tokens.css", TOKENS), ("a.css", "a { gap: 8px; color: #111 } ::backdrop { color: #111 }")];
    let (_, report) = run(&files, fixing());
    assert_eq!(
        report.summary(),
        "2 findings in 2 files; 1 fixed. 2 fixes withheld, which --unsafe-fixes makes: \
         1 because the token has another unit or colour space, 1 because some browsers need the raw value."
    );
    assert!(report.render(Format::Text).contains("gap: 8px  (withheld: var(--space-2), as the token has"));
    let json: serde_json::Value = serde_json::from_str(&report.render(Format::Json)).unwrap();
    assert_eq!(json["withheld"], serde_json::json!({"notation": 1, "fallback": 1}));
    assert_eq!(json["findings"][0]["unsafeFix"], "var(--space-2)");

    let (_, report) = run(&files, Settings { unsafe_fixes: true, ..Settings::default() });
    assert_eq!(report.summary(), "0 findings in 2 files; 3 fixed.");
}

#[test]
fn a_diff_shows_the_fixes_and_writes_nothing() {
    let files = [("tokens.css", TOKENS), ("a.css", "a {\r\n\tcolor: #111;\r\n\tgap: 8px }")];
    let diff = |unsafe_fixes| {
        let (folder, report) = run(&files, Settings { diff: true, unsafe_fixes, ..Settings::default() });
        assert_eq!(fs::read_to_string(folder.path().join("a.css")).unwrap(), files[1].1);
        assert_eq!((report.fixed, report.findings.len()), (0, 2));
        report.diff.unwrap().split_once("/a.css\n@@").unwrap().1.to_owned()
    };
    assert_eq!(
        diff(false),
        " -1,3 +1,3 @@\n a {\r\n-\tcolor: #111;\r\n+\tcolor: var(--text-main);\r\n \tgap: 8px }\n\
         \\ No newline at end of file\n"
    );
    assert!(diff(true).contains("+\tgap: var(--space-2) }"));
    let updating = Settings { diff: true, update_baseline: true, baseline: Some("a".into()), ..fixing() };
    assert_eq!(lint_paths(["a.css"], &updating).unwrap_err().kind(), ErrorKind::Config);
}

#[test]
fn what_the_baseline_holds_is_not_fixed() {
    let design = r##"{"id": "a", "type": "text", "props": {"color": "#111"}}"##;
    let (folder, report) =
        run(&[("tokens.css", TOKENS), ("a.css", RULE), ("a.json", design)], Settings::default());
    let path = |name| folder.path().join(name);
    fs::write(path(".known"), report.render(Format::Json)).unwrap();
    fs::write(path("a.css"), RULE.repeat(2)).unwrap();
    let tokens = Catalog::load([path("tokens.css")]).ok();
    let report =
        lint_paths([folder.path()], &Settings { tokens, baseline: Some(path(".known")), ..fixing() });
    assert_eq!(report.unwrap().summary(), "0 findings in 3 files; 1 fixed; 2 in the baseline.");
    assert_eq!(fs::read_to_string(path("a.css")).unwrap(), format!("{RULE}a {{ color: var(--text-main) }}"));
    assert_eq!(fs::read_to_string(path("a.json")).unwrap(), design);
}
