//! Tailwind's classes. `make test-tailwind` holds the fixes and the default theme to Tailwind itself.

use garzone::lint::{Finding, Settings, Withheld, lint_paths};
use garzone::tokens::Options;
use garzone::{Catalog, Reason};

use crate::code::{findings, fixed, run, values};
use crate::folder;

const FOUR: (&str, &str) = (
    "app.css",
    r#"@import "tailwindcss";
    :root { --background: #ffffff; --foreground: #111111; --primary: #2456d6; --border: #dddddd; --text-faint: #999 }
    .dark { --primary: #88aaff }
    @theme inline {
        --color-background: var(--background); --color-foreground: var(--foreground);
        --color-primary: var(--primary); --color-border: var(--border); --color-red-500: #e11; --radius-card: 10px;
    }"#,
);
const VARIABLES: (&str, &str) = ("tokens.css", ":root { --background: #ffffff; --foreground: #111111 }");
const THREE: (&str, &str) = (
    "tailwind.config.js",
    r##"const colors = require("tailwindcss/colors");
    module.exports = { content: [], theme: { extend: {
        colors: { background: "var(--background)", brand: { DEFAULT: "#2456d6" }, gray: colors.zinc },
        spacing: { gutter: "18px" },
    } } }"##,
);

fn element(classes: &str) -> String {
    format!("<a className=\"{classes}\" />")
}

fn in_four(classes: &str) -> Vec<Finding> {
    findings(&[FOUR, ("a.jsx", &element(classes))])
}

fn in_three(classes: &str) -> Vec<Finding> {
    findings(&[VARIABLES, THREE, ("src/a.jsx", &element(classes))])
}

fn assert_each(lint: fn(&str) -> Vec<Finding>, classes: &str, reason: Reason) {
    let found = lint(classes);
    assert_eq!(values(&found), classes.split_whitespace().collect::<Vec<_>>());
    assert!(found.iter().all(|finding| finding.reason == reason), "{found:#?}");
}

#[test]
fn the_palette_and_arbitrary_colours_are_raw_under_any_variant() {
    let classes = "bg-blue-500 text-white md:hover:!border-t-slate-200/50 [&>a:not(.b)]:ring-black from-sky-50
        data-[a=b/c]:fill-[#c0ffee] group-hover/item:text-[rgb(1_2_3)]/[.3] shadow-[0_1px_rgba(0,0,0,.3)]
        shadow-rose-900 bg-[linear-gradient(red,blue)] [color:red] divide-[color:#c0ffee] placeholder-lime-950";
    assert_each(in_three, classes, Reason::RawColour);
    assert_each(in_four, &format!("{classes} bg-blue-500! text-mauve-50/10!"), Reason::RawColour);
    assert_eq!(
        &*in_four("hover:bg-white")[0].message,
        "bg-white is a colour of Tailwind's palette, not a design token."
    );
}

#[test]
fn lengths_are_held_to_the_scales_of_the_theme() {
    let classes =
        "p-[13px] -mt-[3px] gap-x-[0.3rem] space-y-[7px] rounded-tl-[5px] text-[13px]/5 text-[length:11px]
        [padding:0_13px] mx-[calc(100%-13px)]";
    assert_each(in_three, classes, Reason::OffScale);
    assert_each(in_four, &format!("{classes} p-1.25"), Reason::OffScale);
    assert_eq!(*in_four("-mt-[13px]")[0].candidates, ["-mt-3", "-mt-3.5", "-mt-2.5"]);
    assert_eq!(in_three("p-[19px]")[0].candidates[0], "p-gutter");
}

#[test]
fn the_theme_and_all_that_takes_no_token_pass() {
    let classes = "flex p-4 -m-px mx-auto gap-0.5 p-[1rem] rounded rounded-full rounded-2xl text-sm/6 font-bold
        font-[650] shadow shadow-md bg-background/50 bg-transparent text-current text-center bg-no-repeat border-2
        border-t border-[3px] ring-[3px] w-[13px] bg-[url(/a_b.png)] bg-[center_top] from-[10%] from-10% stroke-[1.5]
        bg-[var(--background)] p-[var(--own)] forced-colors:text-[Highlight] -p-[13px] text-link my-card bg-[#fff";
    assert_eq!(in_three(&format!("{classes} bg-brand text-gray-500 p-gutter bg-[--background]")), []);
    assert_eq!(in_four(&format!("{classes} bg-red-500 rounded-card p-100 text-(--text-faint)")), []);
}

#[test]
fn a_key_is_held_to_the_role_of_its_token_and_a_slip_is_unknown() {
    assert_each(in_four, "bg-(--text-faint)", Reason::WrongRole);
    assert_each(in_four, "text-border", Reason::WrongRole);
    assert_eq!(in_four("bg-foreground text-background before:bg-border border-background"), []);
    let options = Options { strict: true, ..Options::default() };
    let (report, _) =
        run(&[FOUR, ("a.jsx", &element("bg-border p-2"))], Settings { options, ..Settings::default() });
    assert_eq!(values(&report.findings), ["bg-border"]);
    assert_each(in_four, "bg-backgruond text-primary-fg", Reason::UnknownToken);
    assert_eq!(in_four("bg-backgruond")[0].candidates[0], "bg-background");
    let preset = (
        "tailwind.config.ts",
        "import preset from 'ui'; export default { presets: [preset], theme: { colors: { primary: 'red' } } }",
    );
    assert_eq!(
        values(&findings(&[VARIABLES, preset, ("a.jsx", &element("text-primary-fg p-[13px]"))])),
        ["p-[13px]"]
    );
    // The preset may have a `foregrounds` or a `backdrop`, but it has no key with a slip in it.
    let classes = element("bg-backgruond text-primry-fg text-foregrounds bg-backdrop");
    assert_eq!(
        values(&findings(&[VARIABLES, preset, ("a.jsx", &classes)])),
        ["bg-backgruond", "text-primry-fg"]
    );
}

#[test]
fn where_the_tokens_are_a_theme_all_code_has_its_scales() {
    let css =
        "a { padding: 8px; margin: 13px; border-radius: 6px; font-size: var(--text-sm); font: 15px Inter }";
    let object = "<a style={{ borderRadius: 10, gap: 12, fontSize: 15 }} />";
    assert_eq!(values(&findings(&[FOUR, ("a.css", css), ("b.jsx", object)])), ["13px", "15px Inter", "15"]);
    // Here Tailwind is only one more way to style, beside the tokens.
    assert_eq!(findings(&[VARIABLES, THREE, ("a.css", css), ("b.jsx", object)]), []);
}

#[test]
fn a_scale_of_the_projects_own_holds_tailwinds_steps() {
    let tokens = (
        "app.css",
        "@import 'tailwindcss'; :root { --space-1: 4px; --space-2: 8px; --space-3: 16px; --space-4: 32px }",
    );
    let found = findings(&[tokens, ("a.jsx", &element("p-4 p-5 p-0 rounded-xl"))]);
    assert_eq!(values(&found), ["p-5"]);
    assert_eq!(&*found[0].message, "p-5 (1.25rem) is not on the spacing scale.");
    assert_eq!(found[0].candidates[0], "p-(--space-3)");
}

#[test]
fn classes_are_found_in_helpers_constants_and_apply() {
    for source in [
        "<a class={on ? 'RAW' : 'flex'} />",
        "<a className={`flex bg-${hue}-500 ${on && 'RAW'} text-white${shade}`} />",
        "<a className={'flex RAW bg-white' + shade} />",
        "<Tabs classNames={{ tab: ['flex', 'RAW'].join(' ') }} />",
        "cn('flex', { 'RAW': on === 'x' })",
        "import join from 'classnames'; join(['RAW'])",
        "cva('flex', { variants: { tone: { bad: 'RAW' } } })",
        "tv({ slots: { base: twMerge(clsx('RAW')) } })",
        "tw.div`flex RAW`",
        "const tones = new Map([['bad', 'flex RAW']]); alert('Never use bg-white in a page like this')",
        "css`@apply flex RAW;`",
    ] {
        let source = source.replace("RAW", "bg-blue-500");
        assert_eq!(values(&findings(&[FOUR, ("a.tsx", &source)])), ["bg-blue-500"], "{source}");
    }
    let sheet = "a {\n  @apply flex bg-[#fff] !important;\n}";
    assert_eq!(fixed(&[FOUR, ("a.css", sheet)]), sheet.replace("[#fff]", "background"));
}

#[test]
fn a_prefix_is_needed_where_the_project_has_one() {
    let config =
        ("tailwind.config.cjs", "module.exports = {\n// prefix: 'old-',\nprefix: 'tw-', content: [] }");
    let found =
        findings(&[VARIABLES, config, ("a.jsx", &element("bg-white hover:!tw-bg-white -tw-m-[3px]"))]);
    assert_eq!(values(&found), ["hover:!tw-bg-white", "-tw-m-[3px]"]);
    assert_eq!(found[0].fix.as_deref(), Some("hover:!tw-bg-[var(--background)]"));
    let sheet = FOUR.1.replace("\"tailwindcss\"", "\"tailwindcss\" prefix(tw)");
    let found = findings(&[("app.css", &sheet), ("a.jsx", &element("bg-white tw:hover:bg-[#fff]"))]);
    assert_eq!(values(&found), ["tw:hover:bg-[#fff]"]);
    assert_eq!(found[0].candidates[0], "tw:bg-background");
}

#[test]
fn a_fix_is_a_class_with_the_same_variants() {
    assert_eq!(
        fixed(&[FOUR, ("a.jsx", &element("md:bg-[#fff]/50! bg-white text-[#999] [border:1px_solid_#ddd]"))]),
        element("md:bg-background/50! bg-background text-(--text-faint) [border:1px_solid_var(--border)]")
    );
    assert_eq!(
        fixed(&[VARIABLES, THREE, ("a.jsx", &element("!bg-[#fff] text-[#2456d6]/50 md:bg-white/50"))]),
        element("!bg-background text-brand/50 md:bg-white/50")
    );
}

#[test]
fn a_fix_that_may_change_the_look_is_withheld() {
    let withheld = |source: &str| findings(&[FOUR, ("a.jsx", source)])[0].withheld;
    assert_eq!(withheld(&element("text-[#2456d6]")), Some(Withheld::Themed));
    for source in [
        "<a className='bg-[#fff] bg-primary' />",
        "<a className={`bg-[#fff] ${more}`} />",
        "<Card className='bg-[#fff]' />",
        "const look = 'bg-[#fff]'",
    ] {
        assert_eq!(withheld(source), Some(Withheld::SideEffect), "{source}");
    }
    assert_eq!(withheld("<Card className={cn('bg-[#fff]', more)} />"), None);
    assert_eq!(in_three("bg-white bg-opacity-50")[0].withheld, Some(Withheld::SideEffect));
}

#[test]
fn tailwind_is_found_from_the_file_and_only_where_it_is() {
    let page = element("bg-white bg-red-500");
    let folder = folder(&[
        VARIABLES,
        ("four/package.json", r#"{"devDependencies": {"tailwindcss": "^4.1.0"}}"#),
        ("four/styles/app.css", "@import 'tailwindcss'; @theme { --color-red-500: #e11 }"),
        ("four/src/a.jsx", &page),
        ("three/tailwind.config.mjs", "export default { content: [] }"),
        ("three/src/a.jsx", &page),
        ("bootstrap/a.jsx", &page),
    ]);
    let tokens = Some(Catalog::load([folder.path().join(VARIABLES.0)]).unwrap());
    let settings = Settings { tokens, ..Settings::default() };
    let lint = |path: &str| lint_paths([folder.path().join(path)], &settings).unwrap().findings;
    assert_eq!(values(&lint("")), ["bg-white", "bg-white", "bg-red-500"]);
    assert_eq!(lint(""), [lint("four/src/a.jsx"), lint("three/src/a.jsx")].concat());
}

#[test]
fn a_config_that_cannot_be_read_is_an_error() {
    let files =
        [VARIABLES, ("tailwind.config.js", "module.exports = {\n theme: {"), ("a.jsx", &element("p-2"))];
    let (report, _) = run(&files, Settings::default());
    assert!(report.errors.iter().all(|error| error.message().contains("tailwind.config.js")));
    assert_eq!(report.exit_status(), 2);
}

#[test]
fn a_sheet_that_is_built_without_the_theme_gets_no_key_of_it() {
    for (name, head, why) in [
        ("a.css", "@reference 'tailwindcss';", Some(Withheld::Undefined)),
        ("a.module.css", "", Some(Withheld::Undefined)),
        ("a.module.css", "@reference './app.css';", None),
        ("a.css", "", None),
    ] {
        let found = findings(&[FOUR, (name, &format!("{head} a {{ @apply bg-[#fff] }}"))]);
        assert_eq!(found[0].withheld, why, "{name} {head}");
    }
}

#[test]
fn a_key_that_is_also_a_class_of_tailwind_is_no_fix() {
    let config = ("tailwind.config.js", "module.exports = { theme: { colors: { cover: '#333333' } } }");
    let found = findings(&[config, ("a.jsx", &element("bg-[#333333]"))]);
    assert_eq!((&found[0].fix, &found[0].unsafe_fix), (&None, &None));
}
