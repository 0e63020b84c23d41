//! SCSS, indented Sass and Less.

use garzone::lint::{Settings, Withheld, lint_source};
use garzone::{Catalog, Reason};

use crate::code::{findings, fixed, run, values};

const PROPERTIES: (&str, &str) = ("tokens.css", ":root { --text-body: #222222; --bg-page: #ffffff }");
const VARIABLES: (&str, &str) = (
    "_tokens.scss",
    "$text-body: #222222 !default;\n$text-link: $text-body-2;\n$bg-page: #ffffff;\n$borders: (line: #dddddd);",
);

fn found(name: &str, text: &str) -> Vec<String> {
    let findings = lint_source(text, name, &Catalog::seed()).unwrap();
    findings.iter().map(|one| format!("{}:{} {}: {}", one.line, one.column, one.key, one.value)).collect()
}

fn failure(name: &str, text: &str) -> String {
    lint_source(text, name, &Catalog::seed()).unwrap_err().message().to_owned()
}

#[test]
fn every_block_of_scss_is_read() {
    let scss = "\u{feff}// é it's\r\n.a { &-b { color: #f00 } font: { size: 1px; family: x }\r\n\
        @include wide { gap: 13px } @if $a { margin: 13px } @else if $b { margin: 14px } @else { margin: 15px } }\r\n\
        @mixin m($c) { border: 1px solid red } @keyframes k { to { fill: rgba(#000, .5) } }";
    let findings = lint_source(scss, "a.SCSS", &Catalog::seed()).unwrap();
    assert_eq!(
        values(&findings),
        ["#f00", "1px", "13px", "13px", "14px", "15px", "1px solid red", "rgba(#000, .5)"]
    );
    assert_eq!(
        (findings[0].line, findings[0].column, findings[0].selector.as_deref()),
        (2, 12, Some(".a &-b"))
    );
}

#[test]
fn what_is_computed_is_left_alone_and_counted() {
    let scss = "@function f() { @return 1px } a { color: darken(#f00, 5%); gap: 13px * $n; margin: -$a #{$b}px;
        #{$side}-color: red; background: rgba(0, 0, 0, $a); fill: var(--#{$name}); stroke: $unknown if($a, !important, null);
        padding: math.div(26px, 2) 13px; box-shadow: 0 0 $c, // red
            0 1px blue }";
    let (report, _) = run(&[PROPERTIES, ("a.scss", scss)], Settings::default());
    assert_eq!(values(&report.findings), ["0 0 $c, // red\n            0 1px blue"]);
    assert_eq!(report.findings[0].message.as_ref(), "blue is a raw colour, not a design token.");
    assert_eq!(report.coverage.computed, 5);
    assert_eq!(found("a.scss", "a { padding: $a 13px }"), ["1:5 padding: $a 13px"]);
}

#[test]
fn a_raw_colour_behind_a_local_variable_is_raw() {
    let scss = "$own: #c0ffee; $same: $own; $line: 1px solid red; $pad: 13px; $fine: var(--surface-raised);
        $logo: #e00; // garzone-disable-line
        a { color: $same; border: $line; gap: $pad; fill: $logo; stroke: rgba($own, .5); color: $fine }
        @mixin m($own) { color: $own }";
    let findings = lint_source(scss, "a.scss", &Catalog::seed()).unwrap();
    assert_eq!(values(&findings), ["$same", "$line", "rgba($own, .5)", "$fine"]);
    assert_eq!(&*findings[0].message, "$same holds the raw colour #c0ffee, not a design token.");
    assert_eq!(findings[3].reason, Reason::WrongRole);
    assert!(findings.iter().all(|one| one.fix.is_none() && one.unsafe_fix.is_none()));
    let less = ".a { color: @own; .m(@own) { color: @own } } @own: #c0ffee;";
    assert_eq!(found("a.less", less), ["1:6 color: @own"]);
}

#[test]
fn less_is_read_in_mixins_guards_and_rulesets() {
    let less = ".m(@a) when (@a > 0) { gap: 13px } @r: { color: red }; .b { .m({ fill: blue }); margin: (@a + 1px) ~'x' }";
    assert_eq!(found("a.less", less), ["1:24 gap: 13px", "1:42 color: red", "1:66 fill: blue"]);
}

#[test]
fn indented_sass_is_read_with_its_shorthands() {
    let sass = "@import base\n/* a comment\n   color: red\n=m($c)\n  color: $c\n  gap: 13px // why\n\n.a,\n.b\n  +m(red)\n  \
        +wide\n    &:hover\n      color: red\n  // garzone-disable-next-line\n  fill: red\n@if $a\n  i\n    gap: 14px\n@else\n  b\n    gap: 15px";
    let expected = ["6:3 gap: 13px", "13:7 color: red", "18:5 gap: 14px", "21:5 gap: 15px"];
    assert_eq!(found("a.sass", sass), expected);
    for ending in ["\r\n", "\r"] {
        assert_eq!(found("a.sass", &sass.replace('\n', ending)), expected);
    }
    assert_eq!(
        fixed(&[PROPERTIES, ("a.sass", "a\n  +b\n  color: #222\n")]),
        "a\n  +b\n  color: var(--text-body)\n"
    );
}

#[test]
fn a_fix_leaves_what_sass_computes_with() {
    let scss = "a { border: $w solid; color: #222; background: mix(#fff, #222); fill: rgba(#222, .5) }";
    assert_eq!(fixed(&[PROPERTIES, ("a.scss", scss)]), scss.replacen("#222", "var(--text-body)", 1));
}

#[test]
fn variables_are_tokens_in_their_own_spelling() {
    let scss = "@use 'tokens' as t;\na { color: t.$bg-page; background: #fefefe; border-color: map.get(t.$borders, line) }";
    let found = findings(&[VARIABLES, ("a.scss", scss)]);
    assert_eq!(values(&found), ["t.$bg-page", "#fefefe"]);
    assert!(found[0].message.starts_with("t.$bg-page is meant for backgrounds"));
    assert_eq!(found[1].candidates[0], "t.$bg-page");

    let rule = "a { background: #fff; border-color: #ddd }";
    for (load, fix) in [
        (
            "@use 'tokens';",
            "a { background: tokens.$bg-page; border-color: map-get(tokens.$borders, \"line\") }",
        ),
        (
            "@use 'sass:map'; @use '@/_tokens.scss' as *;",
            "a { background: $bg-page; border-color: map.get($borders, \"line\") }",
        ),
        ("@import 'all';", "a { background: $bg-page; border-color: map-get($borders, \"line\") }"),
        ("b { color: $text-body }", "a { background: $bg-page; border-color: map-get($borders, \"line\") }"),
    ] {
        let files = [VARIABLES, ("_all.scss", "@forward 'tokens';"), ("a.scss", &format!("{load} {rule}"))];
        assert_eq!(fixed(&files), format!("{load} {fix}"));
    }
    let less = [("tokens.less", "@bg-page: #fff;"), ("a.less", "a { background: #fff } @import 'tokens';")];
    assert_eq!(fixed(&less), "a { background: @bg-page } @import 'tokens';");
}

#[test]
fn a_variable_that_may_be_missing_or_differ_is_withheld() {
    let rule = "a { background: #fff }";
    for (other, before, after, why) in [
        ("", "", "", Withheld::Undefined),
        ("", "", "@import 'tokens';", Withheld::Undefined),
        ("@use 'tokens';", "@use 'other';", "", Withheld::Undefined),
        ("", "@import 'tokens'; @mixin m($bg-page) {}", "", Withheld::Undefined),
        ("$bg-page: black;", "@import 'tokens';", "", Withheld::Redefined),
        ("@use 'tokens' with ($bg-page: black);", "@use 'tokens';", "", Withheld::Redefined),
    ] {
        let found =
            findings(&[VARIABLES, ("_other.scss", other), ("a.scss", &format!("{before}\n{rule}\n{after}"))]);
        assert_eq!((found[0].fix.as_deref(), found[0].withheld), (None, Some(why)), "{other} {before}");
    }
    let in_css = findings(&[VARIABLES, ("a.css", rule)]);
    assert_eq!((&in_css[0].fix, &in_css[0].unsafe_fix), (&None, &None));
}

#[test]
fn a_file_that_does_not_parse_is_named_with_its_line_and_the_rest_are_checked() {
    let broken = "a {\n  b {\n    i {\n      color: (red;\n    }\n  }\n}";
    for name in ["a.scss", "a.less"] {
        let (report, _) =
            run(&[PROPERTIES, (name, broken), ("b.scss", "a { color: red }")], Settings::default());
        assert!(report.errors[0].message().contains(&format!("{name}: line 4: ")), "{:?}", report.errors);
        assert_eq!((report.findings.len(), report.exit_status()), (1, 2));
    }
}

#[test]
fn deep_nesting_is_refused_and_what_is_allowed_is_read() {
    for name in ["a.scss", "a.less"] {
        for (start, piece) in [
            ("", "a{"),
            ("", "a:b{"),
            ("a{b:", "("),
            ("a{b:", "f("),
            ("a{b:", "- "),
            ("a{b:", "not "),
            ("a{b:", "1+"),
            ("a{b:", "\"#{"),
            ("", ":is("),
        ] {
            let message = failure(name, &(start.to_owned() + &piece.repeat(100_000)));
            assert!(message.contains("line 1: ") && message.contains("more than"), "{piece} {message}");
        }
        let deepest = format!(
            "{}color: red; gap: {}1{}",
            "a {".repeat(64),
            (if name == "a.less" { "1 + " } else { "- " }).repeat(200),
            "}".repeat(64)
        );
        assert_eq!(found(name, &deepest).first().map(|one| one.ends_with("color: red")), Some(true));
    }
    let indented: String = (0..100).map(|depth| format!("{}a\n", " ".repeat(depth))).collect();
    assert!(failure("a.sass", &indented).contains("line 65: rules are nested more than 64"));
}

#[test]
fn valid_heads_and_hacks_that_the_parser_lacks_are_read() {
    let of_both = ["a /deep/ b", "::part(a b)", "@keyframes :global(é)"];
    let of_scss = ["@media screen and #{$q}", "@media #{$a} and #{$b}", "@media ($a: $b)", "@supports #{$a}"];
    let of_less = ["@media screen and @phone", "@media ~\"screen\"", "@supports (@a: @b)"];
    for (name, heads) in [("a.scss", &of_scss[..]), ("a.less", &of_less)] {
        for head in heads.iter().chain(&of_both) {
            let text = format!(
                "// garzone-disable-next-line\n{head} {{ fill: red;\nto {{ filter: alpha(opacity=50); color: red; *zoom: 1 }} }}"
            );
            let findings = lint_source(&text, name, &Catalog::seed()).unwrap();
            let places: Vec<_> =
                findings.iter().map(|one| (one.line, one.column, one.selector.as_deref())).collect();
            assert_eq!(places, [(3, 33, Some(&*format!("{head} to")))], "{name}");
        }
    }
    assert_eq!(found("a.scss", "@keyframes k { 0% { fill: red } #{$at}% { color: red } }").len(), 2);
    let theme = ("tokens.css", "@import 'tailwindcss'; @theme { --color-ink: #222 }");
    let applied = findings(&[theme, ("a.scss", "a { @apply [&>a]:p-[13px] hover:bg-[#f00]; }")]);
    assert_eq!(values(&applied), ["[&>a]:p-[13px]", "hover:bg-[#f00]"]);
    // A mistake stays one, also beside such a head.
    for mistake in ["a:not(b {}", "@if {}", "$a: 1 @ b {}", "top: ) b {}"] {
        let message = failure("a.scss", &format!("a /deep/ b {{\n{mistake} }}"));
        assert!(message.contains("line 2: "), "{message}");
    }
}

#[test]
fn a_variable_for_a_custom_property_is_fixed_only_if_that_is_constant() {
    let (tokens, sheet) = (("_t.scss", "$text-body: var(--ink, #222);"), "@use 't'; a { color: #222 }");
    for (other, why) in [
        ("", Some(Withheld::Undefined)),
        (":root { --ink: #222 } .night { --ink: #fff }", Some(Withheld::Redefined)),
        (":root { --ink: #222 }", None),
    ] {
        let found = findings(&[tokens, ("other.css", other), ("a.scss", sheet)]);
        assert_eq!((found[0].withheld, found[0].fix.is_some()), (why, why.is_none()), "{other}");
    }
}

#[test]
fn a_forwarded_variable_is_fixed_with_its_prefix() {
    let files = [
        ("_index.scss", "@forward 'text' as text-*;\n@forward 'bg' as bg-*;"),
        ("_text.scss", "$main: #222;"),
        ("_bg.scss", "$main: #fff;"),
        ("a.scss", "@use 'index' as t; a { color: #222; background: #fff }"),
    ];
    assert_eq!(fixed(&files), "@use 'index' as t; a { color: t.$text-main; background: t.$bg-main }");
}

#[test]
fn a_variable_that_follows_a_changed_one_is_withheld() {
    let withheld = |tokens: &str, head: &str| {
        let sheet = format!("{head} a {{ color: #111111 }}");
        findings(&[("_t.scss", tokens), ("a.scss", &sheet)])[0].withheld
    };
    let computed = "$grey: 17 !default; $mid: $grey; $text-main: rgb($mid, $mid, $mid);";
    let chosen = "$dark: false !default; $text-main: #111111; @if $dark { $text-main: #eeeeee; }";
    let global = "$text-main: #111111; @mixin dark { $text-main: #eeeeee !global; }";
    for (tokens, head) in [
        (computed, "$grey: 99; @import 't';"),
        (chosen, "@use 't' as * with ($dark: true);"),
        (global, "@use 't' as *; @include dark;"),
    ] {
        assert_eq!(withheld(tokens, head), Some(Withheld::Redefined), "{head}");
    }
    assert_eq!(withheld(computed, "$other: 99; @import 't';"), None);
}

#[test]
fn a_declaration_that_less_reads_back_gets_no_custom_property() {
    let tokens = ("t.css", ":root { --text-main: #111111 }");
    for (sheet, why) in [
        ("@rules: { color: #111111; }; a { top: luma(@rules[color]) }", Some(Withheld::SideEffect)),
        ("a { color: #111111; border-color: fade($color, 50%) }", Some(Withheld::SideEffect)),
        ("a[href] { color: #111111 }", None),
    ] {
        assert_eq!(findings(&[tokens, ("a.less", sheet)])[0].withheld, why, "{sheet}");
    }
}

#[test]
fn jekylls_front_matter_is_passed_over() {
    let found = findings(&[VARIABLES, ("main.scss", "---\ntitle: a\n---\na { color: red }")]);
    assert_eq!((found.len(), found[0].line), (1, 4));
}
