//! HTML, Vue, Svelte and Astro.

use garzone::Catalog;
use garzone::lint::{Settings, Withheld, lint_source};

use crate::code::{findings, fixed, run, values};

const TOKENS: (&str, &str) = ("tokens.css", ":root { --text-body: #222222 }");
const TAILWIND: (&str, &str) = ("app.css", "@import 'tailwindcss'; @theme { --color-ink: #222222 }");

fn found(name: &str, text: &str) -> Vec<String> {
    let findings = lint_source(text, name, &Catalog::seed()).unwrap();
    findings.iter().map(|one| format!("{}:{} {}", one.line, one.column, one.value)).collect()
}

#[test]
fn html_has_style_blocks_attributes_and_scripts() {
    let html = "\u{feff}<!doctype html>\r\n<STYLE media=print>a > b { color: red }</Style >\r\n\
        <!-- <p style='color: red'> <style> -->\r\n\
        <p title='é>' STYLE=\"font-family: &quot;A&quot;; color: blue\"><i style=gap:13px>style=\"color: red\"\r\n\
        <script>let a = '<p style=\"x\">'; css`color: green`</script><script type=importmap>{ : }</script>";
    assert_eq!(found("a.html", html), ["2:28 red", "4:50 blue", "4:72 13px", "5:38 green"]);
    let finding = &lint_source("<p style='color: red'>", "a.html", &Catalog::seed()).unwrap()[0];
    assert_eq!((finding.selector.as_deref(), finding.file.as_deref()), (Some("<p>"), Some("a.html")));
}

#[test]
fn what_a_server_fills_in_is_computed() {
    let html = r#"<style>a { color: {{ ink }}; gap: 13px }</style><script>let a = <%= a %>;</script>
<p style="color: {{ c["a"] }}; margin: <?= $a ?>px 14px; {% if a > b %}{{ more }}{% endif %}">"#;
    assert_eq!(found("a.html", html), ["1:30 13px", "2:32 <?= $a ?>px 14px"]);
}

#[test]
fn vue_has_bindings_and_styles_in_any_language() {
    let vue = r#"<script setup lang="ts" generic="T extends A<B>">const a = <T>b</script>
<template><textarea /><Style>{{ a <b }}</Style><p :style="{ color: a > b ? 'red' : c }" style="gap: 13px" /></template>
<style scoped>a { color: v-bind('theme.ink'); margin: v-bind(m) 14px }</style>
<style lang="scss">a { b { color: blue } }</style><style src="a.css" />
<style lang="sass">
a
  color: green
</style>"#;
    let findings = lint_source(vue, "a.vue", &Catalog::seed()).unwrap();
    let values: Vec<_> = values(&findings).iter().map(|value| value.trim_matches('\'')).collect();
    assert_eq!(values, ["red", "13px", "v-bind(m) 14px", "blue", "green"]);
}

#[test]
fn svelte_has_expressions_and_directives() {
    let svelte = r#"<script>const re = /{/;</script>
{#if a < b}<p on:click={() => { a = "}>" }} style="color: {a ? "x" : "y"}; gap: 13px" style:color="red"
  style:margin|important="{a}px 14px" style:fill={`blue`} style:stroke>{/if}{@html "<style>a{color:red}</style>"}
<style>:global(a) { color: green }</style>"#;
    let findings = lint_source(svelte, "a.svelte", &Catalog::seed()).unwrap();
    let values: Vec<_> = values(&findings).iter().map(|value| value.trim_matches('`')).collect();
    assert_eq!(values, ["13px", "red", "{a}px 14px", "blue", "green"]);
}

#[test]
fn astro_has_front_matter_and_markup_within_expressions() {
    let astro = "---\nconst a: Array<b> = css`color: red`;\n---\n\
        {items.map((item) => <li style={{ gap: '13px' }} {...rest}>It's {item}</li>)}\n\
        {/* garzone-disable-next-line */}\n<p style=\"color: red\" />\n<style define:vars={{ 'text-own': b > c }}>a { color: blue; fill: var(--text-own) }</style>";
    let lines: Vec<_> =
        lint_source(astro, "a.astro", &Catalog::seed()).unwrap().iter().map(|one| one.line).collect();
    assert_eq!(lines, [2, 4, 7]);
}

#[test]
fn classes_are_read_wherever_they_stand() {
    for (name, text) in [
        ("a.html", r#"<p class="p-2 {{ a }} text-{{ b }} bg-red-500">"#),
        ("a.vue", r#"<template><p :class="{ 'bg-red-500': a }" class="text-ink" /></template>"#),
        ("a.vue", r#"<template><Transition enter-active-class="bg-red-500" /></template>"#),
        ("a.vue", "<style lang='scss'>a { b { @apply text-ink hover:p-2 bg-red-500; } }</style>"),
        ("a.svelte", r#"<p class="bg-{a}-500 {b ? 'bg-red-500' : ''}">"#),
        ("a.svelte", "<p class:bg-red-500={a}>"),
        ("a.astro", "<p class:list={['bg-red-500', a]}>"),
        ("a.css", "a { @apply bg-red-500 }"),
    ] {
        assert_eq!(values(&findings(&[TAILWIND, (name, text)])), ["bg-red-500"], "{text}");
    }
}

#[test]
fn a_waiver_before_a_tag_covers_all_its_lines() {
    let html = "<!-- garzone-disable-next-line -->\n<p\n  style='color: red'>\n<p style='color: blue'>";
    assert_eq!(found("a.html", html), ["4:11 blue"]);
}

#[test]
fn a_fix_changes_only_the_value_unless_the_page_stands_alone() {
    let svelte =
        "<p style='border: {a}px solid; color: #222' style:fill=#222>#222</p><style>a{color:#222}</style>";
    assert_eq!(
        fixed(&[TOKENS, ("a.svelte", svelte)]).replace("var(--text-body)", "X"),
        svelte.replace("#222", "X").replace(">X<", ">#222<")
    );
    let email = "<html><body style='color: #222'>";
    assert_eq!(findings(&[TOKENS, ("a.html", email)])[0].withheld, Some(Withheld::Undefined));
    let linked = format!("<link rel=stylesheet href=tokens.css>{email}");
    assert!(fixed(&[TOKENS, ("a.html", &linked)]).ends_with("var(--text-body)'>"));
}

#[test]
fn markup_that_does_not_parse_is_named_with_its_line() {
    for (name, text) in [
        ("a.html", "\n<style>a { color: red }"),
        ("a.html", "\n<p style='color: red>\n"),
        ("a.svelte", "\n<p>{a</p>\n"),
        ("a.vue", "<style lang=scss>\na { color: ( }</style>"),
        ("a.vue", "<script>\nlet = = 1</script>"),
        ("a.vue", &format!("\n<style>{}</style>", "a{".repeat(100))),
    ] {
        let error = lint_source(text, name, &Catalog::seed()).unwrap_err();
        assert!(error.message().starts_with(&format!("{name}: line 2: ")), "{error}");
    }
    assert_eq!(found("a.html", &("<div>".repeat(100_000) + "\n<p style='color: red'>")), ["2:11 red"]);
}

#[test]
fn a_block_without_a_reader_is_counted() {
    let vue = format!("<style lang=stylus>{}</style>", "a\n  color red\n".repeat(20));
    let (report, _) = run(&[TOKENS, ("a.vue", &vue)], Settings::default());
    assert_eq!(report.coverage.unread["stylus blocks"], 20);
}

#[test]
fn no_text_makes_a_reader_panic_or_misplace_a_finding() {
    let pieces: Vec<_> = "<p|<style|</style>|<script>|</script>|>|/>| |\n|\r\n|  |\"|'|`|=|{|}|{{|}}|#{|${|(|)|;|:|,|é|\\|/*|*/|//|\
        <!--|-->|---| style=\"| class=| :style=| style:color=| lang=sass|color: red|a{|$a|@a|+b|=b|&|&quot;|url(|rgba(|v-bind(|\
        qlineargradient(|stop:0 |#fff|13px|@apply |@import |--a:|var(--a)|\u{feff}|\0"
        .split('|')
        .collect();
    let (mut random, catalog, mut count) = (fastrand::Rng::with_seed(7), Catalog::seed(), 0);
    for _ in 0..300 {
        let soup: String = (0..random.usize(1..12)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        for (extensions, text) in [
            ("html vue svelte astro", format!("<p style=\"gap: 13px; color: {soup}\">")),
            ("html vue svelte astro scss sass less", soup.clone()),
            ("scss less qss pcss", format!("a {{ gap: 13px; background: {soup} }}")),
            ("sass", format!("a\n  gap: 13px\n  background: {soup}")),
        ] {
            for extension in extensions.split(' ') {
                for finding in lint_source(&text, format!("a.{extension}"), &catalog).unwrap_or_default() {
                    assert!(text.contains(finding.value.as_str()), "{extension}: {text:?}");
                    count += 1;
                }
            }
        }
    }
    assert!(count > 500, "{count}");
}

#[test]
fn a_server_s_tags_hide_no_attribute_or_declaration() {
    let html =
        r#"<p {% if a %}style="color: red"{% endif %}><b style="{% if a %}top: 0;{% endif %} color: blue">"#;
    assert_eq!(values(&lint_source(html, "a.html", &Catalog::seed()).unwrap()), ["red", "blue"]);
    assert_eq!(found("a.vue", r#"<p :class=" " style="color: red"/>"#), ["1:22 red"]);
}

#[test]
fn a_comment_in_an_expression_ends_with_any_line_ending() {
    for ending in ["\n", "\r\n", "\r"] {
        let svelte = "<p onclick={() => {\n// it's off\n}} style='color: red'/>".replace('\n', ending);
        assert_eq!(found("a.svelte", &svelte), ["3:11 red"]);
    }
}

#[test]
fn markup_that_is_shown_as_text_is_left_alone() {
    let html = "<textarea style='color: red'><p style='color: blue'></textarea><p style='color: green'>";
    assert_eq!(found("a.html", html), ["1:18 red", "1:74 green"]);
    let vue = "<docs>Put `<style>` after <p style='color: blue' /></docs>\n<style>a { color: red }</style>";
    assert_eq!(found("a.vue", vue), ["2:12 red"]);
}

#[test]
fn a_condition_of_svelte_may_start_with_a_regular_expression() {
    assert_eq!(found("a.svelte", "{#if /\"/.test(x)}<p style=\"color: red\" />{/if}"), ["1:28 red"]);
}
