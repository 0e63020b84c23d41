use garzone::Reason;
use garzone::lint::{Finding, Settings, Withheld};
use garzone::tokens::{Lengths, Options};

use crate::code::{findings, fixed, run, values};

const TOKENS: (&str, &str) = (
    "tokens.css",
    ":root { --text-ink: #111111; --surface-page: #ffffff; --border-line: #dddddd; --space-4: 4px; --space-8: 8px;
             --space-16: 16px; --space-24: 24px; --font-size-sm: 12px; --font-size-md: 14px; --font-size-lg: 18px }",
);
const THEME: (&str, &str) = (
    "theme.ts",
    r##"const ink = "#111111"; export const theme = { text: ink, background: "#fff", textMuted: "#666" };"##,
);

fn in_script(source: &str) -> Vec<Finding> {
    findings(&[TOKENS, ("app.tsx", source)])
}

#[test]
fn styles_are_found_wherever_a_library_takes_them() {
    for source in [
        "<a style={{ color: 'RAW' }} />",
        "<a style={open ? { ...base, color: `RAW` } : undefined} />",
        "<a style={[base, open && { 'color': 'RAW' }]} />",
        "<a style='color: RAW' />",
        "<Box sx={{ '&:hover': { bgcolor: 'RAW' } }} />",
        "<Box sx={{ color: { xs: 'text.primary', md: 'RAW' } }} />",
        "<a css={(theme) => ({ color: 'RAW' })} />",
        "<Icon color='RAW' />",
        "<motion.a whileHover={{ scale: 1.1, color: 'RAW' }} />",
        "<Chart contentStyle={{ color: 'RAW' }} />",
        "<style jsx>{`a { color: RAW }`}</style>",
        "styled.div({ color: 'RAW' })",
        "styled('div', { name: 'A' })(({ theme }) => ({ [theme.up('md')]: { color: 'RAW' } }))",
        "styled('a', { variants: { color: { red: { color: 'RAW' } } }, defaultVariants: { color: 'red' } })",
        "styled.a.attrs({ color: 'red' })<Props>`color: RAW;`",
        "import make from '@emotion/styled'; make(Link)`\n  &:hover { color: RAW }`",
        "createGlobalStyle`body { color: RAW }`",
        "keyframes`to { color: RAW }`",
        "import { css as c } from 'lit'; class A { static styles = [c`:host { color: RAW }`] }",
        "StyleSheet.create({ card: { shadowRadius: 3, shadowOffset: { width: 0 }, color: 'RAW' } })",
        "makeStyles((theme) => createStyles({ root: { color: 'RAW' } }))",
        "makeStyles()(function (theme) { return { root: { color: (props) => 'RAW' } } })",
        "import { style } from '@vanilla-extract/css'; style([base, { selectors: { '&:focus': { color: 'RAW' } } }])",
        "stylex.create({ a: { color: { default: null, ':hover': 'RAW' } } })",
        "const a: React.CSSProperties = { color: 'RAW' }",
        "const a = { b: { color: 'RAW' } } satisfies Record<string, CSSProperties>",
        "function a(): CSSProperties { return { color: 'RAW' } }",
        "Editor.theme({ '.cm-line': { labelColor: ink, color: 'RAW' } })",
        "highlight([{ tag: keyword, color: 'RAW' }])",
        "const a = useMemo(() => ({ color: 'RAW' }), []); <b style={a} />; <i style={a} />",
        "const look = () => ({ color: 'RAW' }); <b style={look()} />",
        "const ellipsis = () => `\n  overflow: hidden;\n  color: RAW;\n`",
        "node.style.color = 'RAW'",
        "node.style.setProperty('color', 'RAW')",
        "Object.assign(node.style, { color: 'RAW' })",
    ] {
        let source = source.replace("RAW", "#c0ffee");
        let found = in_script(&source);
        assert_eq!(values(&found), ["#c0ffee"], "{source}");
        assert_eq!(found[0].reason, Reason::RawColour);
    }
}

#[test]
fn what_is_no_style_or_is_computed_is_left_alone() {
    for source in [
        "const user = { name, color: '#c0ffee', padding: 13 }; send({ color: 'red' })",
        "const shades = { background: '#c0ffee', dim: '#0ffee0' }, chart = { lineColor: '#c0ffee' }",
        "<Badge color='red' />; <path fill='#c0ffee' />",
        "<Box sx={{ p: 13, color: 'text.secondary', fontSize: '2xl', borderRadius: 3, bg: '$gray' }} />",
        "<a style={{ color, padding: gap * 13, margin: `${gap}px`, background: darken(0.1, '#c0ffee') }} />",
        "<a style={{ lineHeight: 1.3, opacity: 0.3, fontWeight: 450, zIndex: 13, width: 13 }} />",
        "styled.a`color: ${(props) => props.color}; background: rgba(0, 0, 0, ${alpha}); ${side}: 13px;`",
        "sql`select color: #c0ffee;`; style({ color: 'red', padding: 13 })",
        "console.log('%cHi', `\n color: #c0ffee;\n`)",
        "const color = '#c0ffee'; function A({ color }) { return <a style={{ color }} /> }",
        "let color = '#c0ffee'; <a style={{ color }} />",
        "const a = b, b = a; <i style={{ ...a, color: a }} />",
        "<a className='bg-red-500 p-[13px]' />",
    ] {
        assert_eq!(in_script(source), [], "{source}");
    }
}

#[test]
fn a_finding_has_the_place_and_the_words_of_its_file() {
    let source = "\u{feff}const é = 1;\r\n<div style={{ marginTop: -13, fontSize: '15px !important' }} />";
    let found = in_script(source);
    let said: Vec<_> = found.iter().map(|one| (one.line, one.column, &*one.key, &*one.value)).collect();
    assert_eq!(said, [(2, 15, "marginTop", "-13"), (2, 31, "fontSize", "15px")]);
    assert_eq!((found[0].reason, found[0].selector.as_deref()), (Reason::OffScale, Some("div")));
}

#[test]
fn the_declarations_around_an_interpolation_are_judged() {
    let source = "const Card = styled.div`
        ${mixin}
        padding: ${gap}px 13px; // color: red;
        ${Other}:hover & { color: #111; }
        ${(props) => props.on && `margin: 5px;`}
        ${(props) => props.off && css`gap: 7px;`};
        ${media('wide')`font-size: 15px;`}
        border: 1px solid ${(props) => (props.on ? '#c0ffee' : props.color)};
    `";
    let found = in_script(source);
    assert_eq!(found.iter().map(|one| one.line).collect::<Vec<_>>(), [3, 4, 5, 6, 7, 8]);
    assert_eq!(found[1].selector.as_deref(), Some("Card ${Other}:hover &"));
}

#[test]
fn a_raw_colour_behind_a_constant_is_still_raw() {
    let source = "const INK = '#111', GAP = 13, tones = { bad: INK } as const;
        <a style={{ color: tones.bad, padding: GAP }} />; css`border: 1px solid ${INK};`";
    let found = in_script(source);
    assert_eq!(values(&found), ["tones.bad", "1px solid ${INK}"]);
    assert_eq!(&*found[0].message, "tones.bad holds the raw colour #111, not a design token.");
    assert_eq!((&found[0].fix, &found[0].unsafe_fix), (&None, &None));
}

#[test]
fn an_object_without_a_mark_is_data_in_a_theme_a_config_or_a_test() {
    let object = "export const theme = { text: ink, color: '#c0ffee' }";
    for name in ["app.config.ts", "app.test.ts", "app.stories.ts"] {
        assert_eq!(findings(&[TOKENS, (name, object)]), [], "{name}");
    }
    assert_eq!(findings(&[("theme.ts", object)]), []);
    assert_eq!(values(&in_script(object)), ["#c0ffee"]);
    assert_eq!(findings(&[TOKENS, ("editor-theme.ts", "add({ color: 'var(--text-inc)' })")]).len(), 1);
    assert_eq!(values(&in_script("add({ name, color: 'var(--text-inc)' })")), ["var(--text-inc)"]);
}

#[test]
fn a_message_is_one_line() {
    let found = in_script("styled.a`color: ${(props) =>\n    props.on ? '#c0ffee' : ink};`");
    assert!(found[0].message.starts_with("${(props) => props.on ?"), "{}", found[0].message);
}

#[test]
fn fixes_are_written_as_the_script_needs_them() {
    let source =
        "<a style={{ color: '#111', padding: 8 }} />; css`${base}; border: 1px solid #ddd; gap: 4px`";
    let options = Options { lengths: Lengths::Var, ..Options::default() };
    let (report, text) =
        run(&[TOKENS, ("a.jsx", source)], Settings { fix: true, options, ..Settings::default() });
    assert_eq!(
        text,
        "<a style={{ color: 'var(--text-ink)', padding: 'var(--space-8)' }} />; \
         css`${base}; border: 1px solid var(--border-line); gap: var(--space-4)`"
    );
    assert_eq!((report.findings, report.errors), (vec![], vec![]));
}

#[test]
fn a_value_that_may_be_more_than_css_is_not_fixed() {
    let shared = "const look = { color: '#111' }; <a style={look} />; canvas.fillStyle = look.color";
    assert_eq!(in_script(shared)[0].withheld, Some(Withheld::SideEffect));
    assert_eq!(fixed(&[TOKENS, ("a.jsx", shared)]), shared);
    for source in ["label.style.fill = '#111'", "<GeoJSON style={{ color: '#111' }} />"] {
        assert_eq!(in_script(source)[0].withheld, Some(Withheld::SideEffect), "{source}");
    }
    assert_eq!(in_script("<motion.div style={{ color: '#111' }} />")[0].withheld, None);
    let native = in_script("import { View } from 'react-native'; <View style={{ color: '#111' }} />");
    assert_eq!((&native[0].fix, &native[0].unsafe_fix), (&None, &None));
}

#[test]
fn the_tokens_of_a_theme_are_named_as_it_names_them() {
    let source = "styled.a`color: #111; background: ${(p) => p.theme.background}; fill: ${s('text')};`;
        <a style={{ color: '#111' }} />; styled.b`color: ${({ theme }) => theme.background};`";
    let found = findings(&[THEME, ("a.tsx", source)]);
    assert_eq!(values(&found), ["#111", "#111"]);
    let options = Options { strict: true, ..Options::default() };
    let (report, _) = run(&[THEME, ("a.tsx", source)], Settings { options, ..Settings::default() });
    assert_eq!(report.findings[2].reason, Reason::WrongRole);
    assert_eq!(found[0].candidates[0], "theme.text");
    assert_eq!(found[0].unsafe_fix.as_deref(), Some("${({ theme }) => theme.text}"));
    assert_eq!((&found[0].fix, &found[1].fix, &found[1].unsafe_fix), (&None, &None, &None));
    let theme = ("theme.ts", "export const theme = { text: '#111', white: '#fff' }");
    let found = findings(&[theme, ("a.tsx", "styled.a`color: white;`")]);
    assert!(!found[0].message.contains("var("), "{}", found[0].message);
}

#[test]
fn comments_waive_lines() {
    let source = "// garzone-disable-next-line: the logo
        const a = <p style={{ color: 'red' }}>
          {/* garzone-disable-next-line */}
          <b style={{ color: 'red' }} />
          <b style={{ color: 'blue' }} />
        </p>;
        css`color: red; /* garzone-disable-line */`";
    let (report, _) = run(&[TOKENS, ("a.js", source)], Settings::default());
    assert_eq!((values(&report.findings), report.waived), (vec!["blue"], 3));
}

#[test]
fn a_file_that_does_not_parse_is_named_with_its_line_and_the_rest_are_checked() {
    let files = [
        TOKENS,
        ("broken.ts", "const a = 1;\n\nconst = 2;"),
        ("cast.ts", "const a = <Thing>b; css`color: red`"),
        ("old.js", "with (a) { var await = 010 } return"),
        ("typed.js", "const a = (b: string) => <i />"),
        ("types.d.ts", "export const a: string"),
    ];
    let (report, _) = run(&files, Settings::default());
    assert_eq!((report.findings.len(), report.errors.len()), (1, 1), "{:?}", report.errors);
    assert!(report.errors[0].message().contains("broken.ts: line 3: the script does not parse"));
}

#[test]
fn deep_nesting_is_read_or_refused_and_never_overflows_the_stack() {
    for (open, middle, close) in [
        ("(", "a", ")"),
        ("[", "a", "]"),
        ("{", "", "}"),
        ("`${", "a", "}`"),
        ("<a>,", "", "</a>"),
        ("<a b={", "1", "}/>"),
        ("<a>;", "", "</a>"),
        ("(<a>){", "1", "}</a>)"),
        ("[']',", "a", "]"),
        ("[/]/,", "a", "]"),
        ("[`]`,", "a", "]"),
        ("(/*)*/", "a", ")"),
        ("(//)\n", "a", ")"),
        ("a?',':", "c", ""),
        ("css({a:", "1", "})"),
        ("!", "a", ""),
        ("- ", "a", ""),
        ("a=", "a", ""),
        ("a=>", "a", ""),
        ("a?b:", "c", ""),
        ("a**", "a", ""),
        ("f<A>(", "a", ")"),
        ("new\n", "a", ""),
        ("if(a)\n", ";", ""),
        ("if(a);else ", ";", ""),
        ("", "a", "+a"),
        ("", "a", ".a()"),
    ] {
        for (depth, is_refused) in
            [(300, Some(false)), (990, None), (9_900, None), (19_900, None), (50_000, Some(true))]
        {
            let source = [open.repeat(depth), middle.into(), close.repeat(depth)].concat();
            let (report, _) = run(&[TOKENS, ("a.tsx", &source)], Settings::default());
            assert!(
                report.errors.iter().all(|error| error.message().contains("nested")),
                "{:?}",
                report.errors
            );
            assert!(
                is_refused.is_none_or(|is_refused| is_refused != report.errors.is_empty()),
                "{open} {depth}"
            );
        }
    }
}

#[test]
fn brackets_in_text_that_do_not_pair_up_refuse_no_script() {
    let source = "f('(' + a + ')', /[(]\\)/, `${b})`); // :)\n<p>It's {g('x')} (so</p>;\n".repeat(20);
    let source = format!("function a() {{ {source} }}\n").repeat(200) + "css`color: red`";
    assert_eq!(values(&in_script(&source)), ["red"]);
}

#[test]
fn a_chain_that_may_be_types_counts_as_brackets() {
    let (report, _) = run(&[TOKENS, ("a.ts", &("a<".repeat(5_000) + "b"))], Settings::default());
    assert!(report.errors[0].message().contains("line 1: the code is nested too deeply"));
}

#[test]
fn a_long_flat_script_is_not_taken_for_a_deep_one() {
    let source = "export const a = b ? <i c='d'>(-1)</i> : !e\n".repeat(15_000) + "css`color: red`";
    assert_eq!(values(&in_script(&source)), ["red"]);
}

#[test]
fn whatever_is_cut_out_of_a_script_its_fixes_leave_it_parsing() {
    let source = "const A = styled.a`color: #111; ${b}; gap: ${c}px 8px; é: ${`#111`} /* d */`;
        <a style={{ color: ' #111 ', border: `1px solid ${e} #ddd;`, padding: -8, margin: '\\38px' }} />";
    let (letters, mut random): (Vec<_>, _) = (source.chars().collect(), fastrand::Rng::with_seed(7));
    for _ in 0..200 {
        let start = random.usize(..letters.len() - 8);
        let cut: String = letters[..start].iter().chain(&letters[start + random.usize(..8)..]).collect();
        let (before, _) = run(&[TOKENS, ("a.jsx", &cut)], Settings::default());
        let (after, _) =
            run(&[TOKENS, ("a.jsx", &cut)], Settings { unsafe_fixes: true, ..Settings::default() });
        assert_eq!(before.errors.len(), after.errors.len(), "{cut}");
    }
}

#[test]
fn qts_translations_are_no_typescript() {
    let translations = ("app_de.ts", "<?xml version='1.0'?>\n<!DOCTYPE TS><TS></TS>");
    assert_eq!(findings(&[TOKENS, translations]), []);
}
