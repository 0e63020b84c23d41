//! What the guard lets pass in code that it would not let a model write.

use garzone::lint::{Report, Settings, lint_css, lint_paths};
use garzone::tokens::{Catalog, Options};

use crate::folder;

const TOKENS: &str = "
    :root { --text-main: #111; --bg-page: #fff; --border-soft: #ddd; --link: #00f; --button-bg: #eee;
            --blue-100: #ccf; --blue-200: #99f; --blue-300: #66f; --gray-100: #eee; --gray-200: #ccc; --gray-300: #aaa;
            --space-2: 8px; --font-size-md: 14px }
    .dark { --gray-100: #222 }
    @theme { --spacing: 4px; --color-bg-card: #fff }";

/// The reason of the finding in one declaration, if it has one.
fn reason(tokens: &str, declaration: &str, strict: bool) -> &'static str {
    let catalog =
        Catalog::from_sources([("a.css", tokens)], Options { strict, ..Options::default() }).unwrap();
    let findings = lint_css(&format!("a {{ {declaration} }}"), &catalog).unwrap();
    findings.first().map_or("", |finding| finding.reason.as_str())
}

#[test]
fn a_doubtful_guess_refuses_nothing_unless_strict() {
    for declaration in [
        "background: var(--link)",
        "background: var(--border-soft)",
        "border-color: var(--bg-page)",
        "outline: 1px solid var(--text-main)",
        "color: var(--gray-100)",
    ] {
        assert_eq!(reason(TOKENS, declaration, false), "", "{declaration}");
        assert_ne!(reason(TOKENS, declaration, true), "", "{declaration}");
    }
    assert_eq!(reason(TOKENS, "background: var(--text-main)", false), "wrong-role");
    assert_eq!(reason(TOKENS, "color: var(--blue-100)", false), "primitive-token");
}

#[test]
fn a_palette_that_its_own_sheet_styles_with_is_open() {
    let steps = |each: fn(u32) -> String| (1..10).map(each).collect::<String>();
    let tokens =
        format!(":root {{ --text: #111; {} }}", steps(|step| format!("--grey{step}: #{step}{step}{step};")));
    let styled = tokens.clone() + &steps(|step| format!("a {{ color: var(--grey{step}) }}"));
    assert_eq!(
        [&tokens, &styled].map(|tokens| reason(tokens, "color: var(--grey2)", false)),
        ["primitive-token", ""]
    );
}

#[test]
fn a_palette_that_the_project_regularly_uses_is_open_and_the_report_says_so() {
    let ramp = (1..10).map(|step| format!("--grey-{step}00: #{step}{step}{step};")).collect::<String>();
    let tokens = format!(":root {{ --text: #111; {ramp} }}");
    // Three sheets, each with this for so many steps of its own. The run is over `only`.
    let run = |declaration: &str, steps: usize, only: &str, strict: bool| -> Report {
        let sheet = |first: usize| {
            let rule = |step: usize| format!("a{{{declaration}:var(--grey-{step}00)}}");
            (first..first + steps).map(rule).collect::<String>()
        };
        let last = sheet(7) + "b { color: var(--grey-100) }";
        let folder = folder(&[
            (".git/HEAD", ""),
            ("t.css", &tokens),
            ("a.css", &sheet(1)),
            ("b.css", &sheet(4)),
            ("c.css", &last),
        ]);
        let tokens =
            Catalog::load_with([folder.path().join("t.css")], Options { strict, ..Options::default() });
        lint_paths(
            [folder.path().join(only)],
            &Settings { tokens: Some(tokens.unwrap()), ..Settings::default() },
        )
        .unwrap()
    };
    for only in ["", "c.css"] {
        let report = run("color", 3, only, false);
        assert_eq!(report.findings, []);
        assert!(
            matches!(&report.unchecked[..], [note] if note.contains("palette")),
            "{:?}",
            report.unchecked
        );
    }
    let (few, strict) = (run("color", 2, "", false), run("color", 3, "", true));
    assert_eq!((few.findings.len(), few.unchecked.len(), strict.findings.len()), (7, 0, 10));
    // Giving a palette colour a purpose is no use of it.
    assert_eq!(run("--own", 3, "", false).findings.len(), 1);
}

#[test]
fn some_lengths_belong_to_no_scale_unless_strict() {
    let tokens = ":root { --space-1: 4px; --radius-sm: 2px; --radius-lg: 12px; --font-size-md: 14px }";
    for declaration in [
        "border-radius: 999px",
        "width: 20px; font-size: 20px",
        "> .close-icon:not(.big) { font-size: 20px }",
        ".material-icons-round { font-size: 20px }",
    ] {
        assert_eq!(reason(tokens, declaration, false), "", "{declaration}");
        assert_ne!(reason(tokens, declaration, true), "", "{declaration}");
    }
    for declaration in
        ["border-radius: 40px", "width: 200px; font-size: 20px", ".icon-label { font-size: 20px }"]
    {
        assert_eq!(reason(tokens, declaration, false), "off-scale", "{declaration}");
    }
    assert_eq!(
        reason(":root { --radius-sm: 2px; --radius-full: 9999px }", "border-radius: 999px", false),
        "off-scale"
    );
    // One padding is no scale, so it is only a size.
    assert_eq!(reason(":root { --padding: 12px }", "border-radius: var(--padding)", false), "");
    assert_eq!(reason(tokens, "border-radius: var(--space-1)", false), "wrong-kind");
    assert_eq!(reason(tokens, "border-radius: calc(var(--radius-lg) - var(--space-1))", false), "");
}

#[test]
fn a_background_is_inverted_text_only_where_it_can_be_read() {
    let on =
        |behind: &str| reason(TOKENS, &format!("color: var(--bg-page); background: var({behind})"), false);
    assert_eq!([on("--text-main"), on("--button-bg")], ["", "wrong-role"]);
    let tokens = ":root { --text-main: #111; --text-soft: #222; --text-inverse: #fff; --bg-page: #fff }";
    let with =
        |text: &str| reason(tokens, &format!("background: var(--text-main); color: var({text})"), false);
    assert_eq!([with("--text-inverse"), with("--text-soft")], ["", "wrong-role"]);
}

#[test]
fn a_text_colour_that_fills_in_three_files_may_fill() {
    let (fill, other) = (
        "a { BACKGROUND : var(--text-main) }",
        "b { background: var(--text-soft); color: var(--text-main) }",
    );
    let count = |third: &str, stated: &[(&str, &str)]| {
        let tokens = ("t.css", ":root { --text-main: #111; --text-soft: #222; --bg-page: #fff }");
        let folder = folder(
            &[&[tokens, ("a.css", fill), ("b.css", fill), ("c.css", third), ("d.css", other)], stated]
                .concat(),
        );
        let settings = Settings { read_config: true, ..Settings::default() };
        lint_paths([folder.path()], &settings).unwrap().findings.len()
    };
    let guessed = [("garzone.toml", "tokens = 't.css'")];
    assert_eq!([count(fill, &guessed), count("", &guessed)], [1, 3]);
    assert_eq!(count(fill, &[("garzone.toml", "tokens = 't.css'\n[roles]\n'text-*' = 'text'")]), 4);
}

#[test]
fn a_slip_in_a_short_prefix_is_no_other_library() {
    for others in ["", "--code-ink: #333"] {
        let tokens = format!(":root {{ --ui-text-main: #111; --ui-link: #00f; {others} }}");
        let of = |name: &str| reason(&tokens, &format!("color: var(--{name})"), false);
        assert_eq!(["iu-text-main", "i-text-main"].map(of), ["unknown-token"; 2]);
        assert_eq!(["ux-text-main", "mui-link"].map(of), [""; 2]);
    }
}

#[test]
fn code_has_more_ways_to_use_a_token() {
    for (declaration, expected) in [
        ("font: 600 13px/1.2 Inter", "off-scale"),
        ("font: italic 14px Inter", ""),
        ("font: var(--space-2) Inter", "wrong-kind"),
        ("font: inherit", ""),
        ("font-size: larger", ""),
        ("font-size: x-large", "off-scale"),
        ("color: rgb(from var(--text-main) r g b / 50%)", ""),
        ("color: oklch(from var(--bg-page) calc(l / 2) c h)", "wrong-role"),
        ("color: rgb(from #123456 r g b)", "raw-colour"),
        ("color: rgb(from var(--text-main) 255 0 0)", "raw-colour"),
        ("color: hsla(var(--hue), var(--saturation), 40%, 0.5)", ""),
        ("color: hsl(var(--text-hue) 50% 40%)", "unknown-token"),
        ("color: rgba(1, 2, 3, var(--alpha))", "raw-colour"),
        ("color: hsl(var(--text-main))", "unparseable"),
        ("font-size: clamp(var(--font-size-md), 0.3rem + 2vw, 10cqi)", ""),
        ("font-size: clamp(13px, 2vw, 5dvh)", "off-scale"),
        ("margin: calc(var(--space-2) * sign(env(safe-area-inset-top)))", ""),
        ("margin: round(var(--space-2), 1px)", ""),
        ("margin: calc(var(--columns, 3) * var(--space-2))", ""),
        ("margin: var(--columns, 3)", "unparseable"),
        ("padding: --spacing(4) theme(spacing.2)", ""),
        ("color: --alpha(var(--text-main) / 50%)", ""),
        ("color: --alpha(#123456 / 50%)", "raw-colour"),
        ("color: --theme(--color-bg-card)", "wrong-role"),
        ("background: var(--button-on-bg, var(--bg-page))", ""),
        ("background: var(--button-on-bg, var(--bg-pgae))", "unknown-token"),
        ("background: var(--button-on-bg)", "unknown-token"),
        ("border: var(--button-edge, 1px solid var(--border-soft))", ""),
        ("border: var(--button-edge, 1px solid red)", "raw-colour"),
    ] {
        assert_eq!(reason(TOKENS, declaration, false), expected, "{declaration}");
    }
}
