//! What the guard lets pass in code that it would not let a model write.

use garzone::lint::lint_css;
use garzone::tokens::{Catalog, Options};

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
    for declaration in ["background: var(--link)", "background: var(--border-soft)", "color: var(--gray-100)"]
    {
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
        ("margin: calc(var(--space-2) * sign(env(safe-area-inset-top)))", ""),
        ("margin: round(var(--space-2), 1px)", ""),
        ("padding: --spacing(4) theme(spacing.2)", ""),
        ("color: --alpha(var(--text-main) / 50%)", ""),
        ("color: --alpha(#123456 / 50%)", "raw-colour"),
        ("color: --theme(--color-bg-card)", "wrong-role"),
        ("background: var(--button-on-bg, var(--bg-page))", ""),
        ("background: var(--button-on-bg, var(--bg-pgae))", "unknown-token"),
        ("background: var(--button-on-bg)", "unknown-token"),
    ] {
        assert_eq!(reason(TOKENS, declaration, false), expected, "{declaration}");
    }
}
