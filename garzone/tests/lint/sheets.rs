use garzone::lint::{fix_css, lint_css};
use garzone::tokens::{Lengths, Options};
use garzone::{Catalog, ErrorKind};

fn found(css: &str, catalog: &Catalog) -> Vec<String> {
    let findings = lint_css(css, catalog).unwrap();
    findings.iter().map(|found| format!("{}:{} {}", found.line, found.column, found.reason)).collect()
}

fn by_reference() -> Catalog {
    Catalog::new(Catalog::seed().tokens().to_vec(), Options { lengths: Lengths::Var, ..Options::default() })
}

#[test]
fn a_finding_has_its_place_reason_and_candidates() {
    let css = "@media (width > 40em) {\n  .card  >  a { padding: 8px 13px !important }\n}";
    let findings = lint_css(css, &Catalog::seed()).unwrap();
    assert_eq!(
        serde_json::json!(findings),
        serde_json::json!([{
            "line": 2, "column": 17, "selector": "@media (width > 40em) .card > a",
            "key": "padding", "value": "8px 13px", "reason": "off-scale",
            "message": "13px is not on the spacing scale.", "candidates": ["space-12", "space-16", "space-8"],
        }])
    );
}

#[test]
fn only_what_a_browser_resolves_is_a_reference() {
    let css = "a{color:text-primary}\na{color:var(--surface-raised)}\na{width:var(--space-9)}\na{gap:8}\na{color:#12345}";
    assert_eq!(
        found(css, &Catalog::seed()),
        ["1:3 unknown-token", "2:3 wrong-role", "3:3 unknown-token", "4:3 unparseable", "5:3 unparseable"]
    );
}

#[test]
fn sound_css_has_no_findings() {
    let css = "
        :root { --text-primary: #000; --mine: currentcolor; --unused: #f00; --gutter: 13px; --rgb: var(--js) }
        @property --angle { syntax: '<angle>'; inherits: false; initial-value: 0deg }
        @font-face { font-family: Brown; font-weight: 100 900; font-size: 13px }
        @media (forced-colors: active) { a { border: 1px solid CanvasText } }
        a { color: var(--mine); margin: calc(var(--gutter) * -.5) auto; background: rgba(var(--rgb), .5);
            border-color: #0000; width: -webkit-fill-available; rotate: var(--angle); content: '#f00';
            filter: progid:DXImageTransform.Microsoft.gradient(enabled=false); mask: linear-gradient(#000, #0000);
            outline: var(--gutter) solid var(--mine); padding: env(safe-area-inset-top) 5% }";
    assert_eq!(found(css, &Catalog::seed()), [""; 0]);
}

#[test]
fn a_sheets_own_name_for_a_token_keeps_its_role() {
    let css = "a { --b: var(--surface-raised); --a: var(--b); --loop: var(--loop) }\n\
               a { background: var(--a); fill: var(--loop) }\na { color: var(--a) }";
    assert_eq!(found(css, &Catalog::seed()), ["3:5 wrong-role"]);
}

#[test]
fn an_undefined_variable_is_a_finding_if_it_was_meant_to_be_a_token() {
    let css = "a { width: var(--panel); color: var(--hook, var(--text-link)); fill: var(--text-link, var(--old)) }\n\
               a { color: var(--panel) }\n\
               a { color: var(--hook, red) }\n\
               a { color: var(--text-lnk, #2456d6) }\n\
               a { color: var(--txet-link) }";
    let always = ["3:5 raw-colour", "4:5 unknown-token", "5:5 unknown-token"];
    assert_eq!(found(css, &Catalog::seed()), always);
    let strict = Catalog::seed().with_options(Options { strict: true, ..Options::default() });
    assert_eq!(found(css, &strict), [&["2:5 unknown-token"], &always[..]].concat());

    let prefixed = tokens(":root { --ui-text-body: #111; --ui-gap: 8px }");
    assert_eq!(found("a { color: var(--text-body); gap: var(--ui-row) }", &prefixed), ["1:5 unknown-token"]);
    let colors = tokens(":root { --color-text: #111; --color-bg: #fff }");
    assert_eq!(found("a { color: var(--color-gone) }", &colors), ["1:5 unknown-token"]);
}

#[test]
fn a_token_of_another_theme_is_not_unknown() {
    let catalog = tokens(":root { --text-a: #111; --gap: 8px } .dark { --text-glow: red }");
    let css = ".dark a { color: var(--text-glow) }\na { color: var(--text-gone) }";
    assert_eq!(found(css, &catalog), ["2:5 unknown-token"]);
}

#[test]
fn a_size_token_of_no_scale_is_on_token() {
    let tokens = ":root { --space-8: 8px; --base-size-40: 40px; --body-font-size: 1rem }";
    let folder = crate::folder(&[("tokens.css", tokens)]);
    let catalog = Catalog::load([folder.path().join("tokens.css")]).unwrap();
    let css = "a { gap: var(--base-size-40, 40px); margin: calc(-1 * var(--base-size-40)); font-size: 13px }\n\
               a { gap: calc(var(--base-size-40) + 1px) }\n\
               a { gap: 40px }";
    assert_eq!(found(css, &catalog), ["2:5 off-scale", "3:5 off-scale"]);
}

#[test]
fn comments_waive_lines() {
    let css = "a {
        color: red; /* garzone-disable-line: the logo */
        /* garzone-disable-next-line */
        color: red;
        color: red;
        /* garzone-disable */
        color: red;
        /* garzone-enable */
        color: red; content: '/* garzone-disable-line */';
    }";
    assert_eq!(found(css, &Catalog::seed()), ["5:9 raw-colour", "9:9 raw-colour"]);
}

#[test]
fn a_raw_length_is_a_finding_where_lengths_are_references() {
    let css =
        "a { gap: var(--space-8); margin: 0 calc(-1 * var(--space-8)); width: 8px;\ngap: 8px;\ngap: 9px }";
    assert_eq!(found(css, &by_reference()), ["2:1 raw-length", "3:1 off-scale"]);
    assert_eq!(found(css, &Catalog::seed()), ["3:1 off-scale"]);
}

#[test]
fn a_fix_changes_only_the_value_and_a_second_changes_nothing() {
    let css = "\u{feff}/* é #1c1b22 */\r\na{COLOR :/**/#1C1B22!important;border:1px  solid rgb(221 218 211);gap:8.0px 9px}";
    let (fixed, count) = fix_css(css, &by_reference()).unwrap();
    assert_eq!(
        fixed,
        "\u{feff}/* é #1c1b22 */\r\na{COLOR :/**/var(--text-primary)!important;\
         border:1px  solid var(--border-default);gap:var(--space-8) 9px}"
    );
    assert_eq!(count, 3);
    assert_eq!(fix_css(&fixed, &by_reference()).unwrap(), (fixed, 0));
}

#[test]
fn a_fix_never_guesses() {
    for (css, why) in [
        ("a { color: #1c1b23 }", "it is only near"),
        ("a { color: #1c1b2280 }", "its alpha differs"),
        ("a { border-color: #4652d9 }", "two tokens have it"),
        ("a { border-color: #faf9f7 }", "its token has another role"),
        ("a { color: var(--text-link, #1c1b22) }", "it is a fallback"),
        ("a { color: color(srgb 1.5 1 1) }", "it is white only when clipped"),
        (".dark a { color: #1c1b22 }", "the token differs in that theme"),
        ("@media (prefers-color-scheme: dark) { a { color: #1c1b22 } }", "the token differs in that theme"),
        ("a { --text-primary: red; color: #1c1b22 }", "the sheet gives the token another value"),
        ("a { margin: calc(50% - 8px) }", "it is more than the step"),
    ] {
        assert_eq!(found(css, &by_reference()).len(), 1, "{css}");
        assert_eq!(fix_css(css, &by_reference()).unwrap(), (css.to_owned(), 0), "{why}");
    }
    assert_eq!(fix_css("a { color: #1c1b22 /* garzone-disable-line */ }", &Catalog::seed()).unwrap().1, 0);
}

#[test]
fn an_empty_catalog_is_an_error() {
    let empty = Catalog::new(Vec::new(), Options::default());
    assert_eq!(lint_css("a { color: red }", &empty).unwrap_err().kind(), ErrorKind::Config);
}

fn tokens(css: &str) -> Catalog {
    Catalog::from_sources([("a.css", css)], Options::default()).unwrap()
}

#[test]
fn a_token_whose_name_needs_an_escape_is_known_by_it() {
    let catalog = tokens(r":root { --space-1\.5: 6px; --text-a\/50: #111 }");
    assert_eq!(found(r"a { gap: var(--space-1\.5); color: var(--text-a\/50) }", &catalog), [""; 0]);
    assert_eq!(fix_css("a { color: #111 }", &catalog).unwrap().0, r"a { color: var(--text-a\/50) }");
    assert_eq!(fix_css(r"a { --text-a\/50: red; color: #111 }", &catalog).unwrap().1, 0);
    let stored = garzone::check_prop("color", r"var(--text-a\/50)", &catalog);
    assert_eq!(stored.value().unwrap().as_str(), Some(r"var(--text-a\/50)"));
}

#[test]
fn exports_paper_and_the_text_box_are_no_findings() {
    let css =
        ":export { textColor: #1c1b22 } @page { margin: 1cm } a { background: var(--surface-raised) text }";
    assert_eq!(found(css, &Catalog::seed()), [""; 0]);
}

#[test]
fn a_hook_named_like_the_sheets_own_properties_is_no_misspelt_token() {
    let catalog = tokens(
        ":root { --ui-v6-text-body: #111; --ui-v6-space-sm: 4px; --ui-v6-space-md: 8px; --ui-v6-space-lg: 16px }",
    );
    let css = "a { --ui-v6-button-gap: 0; gap: var(--ui-v6-button-row-gap, 8px) }
b { gap: var(--ui-v6-space-mdd, 8px) }
i { gap: var(--ui-v6-button-column-gap, 9px) }";
    assert_eq!(found(css, &catalog), ["2:5 unknown-token", "3:5 off-scale"]);
}

#[test]
fn a_fix_in_minified_css_does_not_run_into_the_word_before_it() {
    let catalog = tokens(":root { --border-a: #111 }");
    let (fixed, _) =
        fix_css("a{border:1px solid#111;box-shadow:0 0#111,0 1px#111,#111 0 0}", &catalog).unwrap();
    assert_eq!(fixed.replace("var(--border-a)", "X"), "a{border:1px solid X;box-shadow:0 0 X,0 1px X,X 0 0}");
}

#[test]
fn a_raw_colour_behind_a_property_of_the_same_file_is_raw() {
    let css = "a { --own: #c0ffee; --same: var(--own); --rgb: 1, 2, 3; --text-primary: #f00; --none: #0000 }
a { --logo: #e00; /* garzone-disable-line */ fill: var(--logo); color: var(--text-primary); stroke: var(--none) }
a { color: var(--same) }
a { border: 1px solid var(--own) }
a { background: rgba(var(--rgb), .5) }";
    assert_eq!(found(css, &Catalog::seed()), ["3:5 raw-colour", "4:5 raw-colour", "5:5 raw-colour"]);
    let finding = &lint_css(css, &Catalog::seed()).unwrap()[0];
    assert_eq!(&*finding.message, "var(--same) holds the raw colour #c0ffee, not a design token.");
    assert_eq!(fix_css("a { --own: #1c1b22; color: var(--own) }", &Catalog::seed()).unwrap().1, 0);
}

#[test]
fn a_definition_that_refers_to_a_misspelt_token_is_a_finding() {
    let css = "a { --a: var(--text-primry); --b: var(--from-script); --c: var(--text-hook, red); --d: var(--text-link) }";
    let findings = lint_css(css, &Catalog::seed()).unwrap();
    assert_eq!((findings.len(), &*findings[0].key, &*findings[0].candidates[0]), (1, "--a", "text-primary"));
}

#[test]
fn a_rule_may_show_why_a_token_has_another_role() {
    let roles = ":root { --text-main: #111; --bg-page: #fff; --border-line: #ddd; --icon-main: #333 }";
    for css in [
        "i { mask-image: url(a.svg); background-color: var(--text-main) } i:hover { background: var(--icon-main) }",
        "i { height: 1px; background: var(--text-main) }",
        ".menu-divider { background: var(--text-main) }",
        ".separator { color: var(--border-line) }",
        "i { background: var(--bg-page); border: 1px solid var(--bg-page) }",
        "i { background: var(--text-main); color: var(--bg-page) }",
    ] {
        assert_eq!(found(css, &tokens(roles)), [""; 0], "{css}");
    }
    let css = "i { height: 40px; background: var(--text-main) }\ni { color: var(--bg-page) }\n\
               i { height: 1px; background: linear-gradient(var(--border-line), red) }";
    assert_eq!(found(css, &tokens(roles)), ["1:19 wrong-role", "2:5 wrong-role", "3:18 raw-colour"]);
}

#[test]
fn a_text_needs_the_name_of_a_language() {
    let error = garzone::lint::lint_source("", "notes.md", &Catalog::seed()).unwrap_err();
    assert!(error.message().starts_with("notes.md: ") && error.message().contains(".qss"), "{error}");
    let scss = garzone::lint::lint_source("", "a.scss", &Catalog::seed());
    assert_eq!(
        scss.is_err_and(|error| error.message().contains("does not read SCSS")),
        cfg!(not(feature = "lint-code"))
    );
}

#[test]
fn a_bracket_or_comment_that_hides_the_rest_of_a_sheet_is_an_error() {
    for (start, what) in [
        ("a { rotate: calc(3deg; }", "a bracket"),
        (".a:not(.b { top: 0 }", "a bracket"),
        ("@media (min-width: 1px {", "a bracket"),
        ("a[href { top: f(0) }", "a bracket"),
        ("/* old", "a comment"),
    ] {
        let error = lint_css(&format!("\n{start}\nb {{ color: red }}\n"), &Catalog::seed()).unwrap_err();
        assert_eq!(error.message(), format!("line 2: {what} is never closed"));
    }
    for whole in ["a { color: red } /* b { } */", "a { color: red; b: url('{')", "a { color: red; b: f(0"] {
        assert_eq!(lint_css(whole, &Catalog::seed()).unwrap().len(), 1, "{whole}");
    }
}
