//! Tokens in Sass, Less, Qt themes and scripts.

use garzone::check_prop;
use garzone::tokens::{Catalog, DiagnosticKind, Language, Options, Role, TokenKind};

use crate::{notes, themed};

fn read(files: &[(&str, &str)]) -> Catalog {
    Catalog::from_sources(files.iter().copied(), Options::default()).unwrap()
}

fn read_dark(files: &[(&str, &str)]) -> Catalog {
    Catalog::from_sources(files.iter().copied(), themed("dark")).unwrap()
}

/// Each token as `name=value`, or as `name?` if it is computed.
fn named(catalog: &Catalog) -> Vec<String> {
    let tokens = catalog.tokens().iter();
    tokens
        .map(
            |one| if one.computed { format!("{}?", one.name) } else { format!("{}={}", one.name, one.value) },
        )
        .collect()
}

#[test]
fn sass_variables_keep_their_spelling() {
    let catalog = read(&[(
        "_tokens.scss",
        "@use 'sass:math'; @use 'sass:map'; // Don't change these.
         $brand: #2456d6 !default; $brand: red !default; $text_link: $brand; $-own: 1px;
         $unit: 4px; $unit: $unit * 2; $space-sm: math.div($unit, 2); $space-lg: ($unit + 4) * 2; $pull: -$unit;
         $scrim: rgba($brand, .5); $font-body: 'Source Sans 3', sans-serif; $type: 12px/1.5 Inter; $none: null;
         $radii: (sm: 2px, 'lg': (inner: $unit * 1), same: $unit); $radius-card: map.get($radii, sm);
         $wide: calc((100% - #{$unit}) / 2); .card { $local: 3px; padding: $local }",
    )]);
    assert_eq!(
        named(&catalog),
        [
            "$brand=#2456d6",
            "$text_link=#2456d6",
            "$unit=8px",
            "$space-sm=4px",
            "$space-lg=24px",
            "$pull=-8px",
            "$scrim=rgba(36, 86, 214, 0.5)",
            "$font-body='Source Sans 3', sans-serif",
            "$type=12px/1.5 Inter",
            "map.get($radii, \"sm\")=2px",
            "map.get($radii, \"lg\", \"inner\")=8px",
            "$radius-card=2px",
            "$wide=calc((100% - 8px) / 2)",
        ]
    );
    let link = catalog.resolve("$text_link").unwrap();
    assert_eq!((link.language, link.in_code().as_str()), (Some(Language::Sass), "$text_link"));
    assert_eq!(
        (link.roles, catalog.get("radii-sm").unwrap().roles),
        (Role::Text.into(), Role::Radius.into())
    );
}

#[test]
fn a_computed_value_is_named_and_passes_by_name() {
    let catalog = read(&[(
        "a.scss",
        "$ink: #111; $text-soft: lighten($ink, 20%); $gap: step(2); $a: $b; $b: $a;
         :root { --text-soft: #{$text-soft}; --hover: var(--text-soft) }",
    )]);
    assert_eq!(
        named(&catalog),
        ["$ink=#111", "$text-soft?", "$gap?", "$a?", "$b?", "--text-soft?", "--hover?"]
    );
    let soft = catalog.get("text-soft").unwrap();
    assert_eq!((soft.name.as_str(), soft.kind, soft.rgba), ("--text-soft", TokenKind::Color, None));
    assert!(check_prop("color", "var(--hover)", &catalog).value().is_some());
    assert!(notes(&catalog, DiagnosticKind::Computed)[0].contains("$text-soft, $gap"));
    assert!(notes(&catalog, DiagnosticKind::Collision).is_empty());
    assert_eq!(Catalog::from_json(&serde_json::to_string(&catalog).unwrap()).unwrap(), catalog);
    assert_eq!(catalog.with_options(Options::default()), catalog);
}

#[test]
fn custom_properties_come_from_rules_loops_and_mixins() {
    let files = [(
        "theme.scss",
        "$prefix: ui-; $-hues: (red: #f00, 'blue': #00f);
         @mixin colors($bg, $ink: #111) { --#{$prefix}bg: #{$bg}; --ink: #{$ink} }
         @mixin mode($name) { @if $name == 'auto' { @media print { @content } } @else { [data-theme='#{$name}'] { @content } } }
         :root { @include colors(#fff); @each $name, $hue in $-hues { --#{$name}: #{$hue}; } }
         @include mode(dark) { @include colors($ink: #eee, $bg: #000) }
         .card { --own: 1px }",
    )];
    assert_eq!(named(&read(&files))[1..], ["--ui-bg=#fff", "--ink=#111", "--red=#f00", "--blue=#00f"]);
    assert_eq!(named(&read_dark(&files))[1..3], ["--ui-bg=#000", "--ink=#eee"]);
}

#[test]
fn a_mixin_that_nothing_includes_is_a_theme() {
    for file in [
        (
            "a.scss",
            "@mixin base-theme { --gap: 4px } @mixin dark-theme { --bg: #000 } @mixin light-theme { --bg: #fff } @mixin button { --pad: 1px }",
        ),
        ("a.sass", "@mixin base\n  --gap: 4px\n@mixin dark\n  --bg: #000\n@mixin light\n  --bg: #fff\n"),
        ("a.less", ".vars() { --gap: 4px } .dark() { --bg: #000 } .light() { --bg: #fff }"),
    ] {
        assert_eq!(named(&read(&[file])), ["--gap=4px", "--bg=#fff"], "{file:?}");
        assert_eq!(named(&read_dark(&[file])), ["--gap=4px", "--bg=#000"], "{file:?}");
    }
}

#[test]
fn a_sheet_passes_on_what_it_forwards_but_not_what_it_uses() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        (
            "index.scss",
            "@use 'light' as l; @use 'night'; @use 'package'; @forward 'sizes' with ($gap: 8px); $bg: l.$bg;",
        ),
        ("_light.scss", "\u{feff}@use 'index';\r\n$bg: #fff; $hidden: red;"),
        ("night.scss", "$bg: #000;"),
        ("_sizes.scss", "$gap: 4px !default; $gap-lg: $gap * 2;"),
    ] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let catalog = Catalog::load([folder.path().join("index.scss")]).unwrap();
    assert_eq!(named(&catalog), ["$gap=8px", "$gap-lg=16px", "$bg=#fff"]);
}

#[test]
fn in_less_the_last_definition_counts_everywhere() {
    let catalog = read(&[(
        "a.less",
        "@link: @brand; @brand: red; @brand: #00f; @gap: (@unit * 2); @unit: 4px; @hover: darken(@link, 5%);
         @tall: ~'calc(100% - @{gap})'; :root { --link: @link; --gap: @{gap} }",
    )]);
    let expected =
        "@link=#00f @brand=#00f @gap=8px @unit=4px @hover? @tall=calc(100% - 8px) --link=#00f --gap=8px";
    assert_eq!(named(&catalog).join(" "), expected);
}

#[test]
fn a_theme_of_obs_has_qts_colours_and_the_apps_variables() {
    let catalog = read(&[(
        "Yami.obt",
        "@OBSThemeMeta { name: 'Yami' } @OBSThemeVars { --bg_base: #80112233; --text: rgba(0, 0, 0, 51);
         --padding_base: calc(0.5px * var(--obsPadding)); --padding_wide: calc(var(--padding_base) * 2) } QLabel { color: var(--text) }",
    )]);
    assert_eq!(
        named(&catalog),
        ["--bg_base=#11223380", "--text=rgba(0, 0, 0, 0.200)", "--padding_base?", "--padding_wide?"]
    );
}

#[test]
fn a_scripts_theme_follows_constants_spreads_and_its_own_functions() {
    let files = [(
        "theme.ts",
        "import { darken } from 'polished'; import { more } from 'package';
         const hues = { ink: '#111', gray: { 100: '#eee', 'x-y': '#ddd' } } as const;
         const unit = 4;
         const base = (input: Partial<Hues>) => { const { ink } = { ...hues, ...input }; return { text: ink, gray: hues.gray }; };
         export const space = [0, unit, `${unit * 2}px`];
         export const fonts = { body: ['Inter', 'sans-serif'] };
         export function buildDarkTheme(input) { return { ...base(input), text: '#fff', isDark: true }; }
         export const light: Theme = createTheme({ ...base({}), ...more, hover: darken(0.1, hues.ink) });
         export default light satisfies Theme;",
    )];
    let catalog = read(&files);
    assert_eq!(
        named(&catalog),
        [
            "space[0]=0px",
            "space[1]=4px",
            "space[2]=8px",
            "fonts.body=Inter, sans-serif",
            "theme.text=#111",
            "theme.gray[100]=#eee",
            "theme.gray[\"x-y\"]=#ddd",
            "theme.hover?"
        ]
    );
    assert_eq!(catalog.get("hover").unwrap().kind, TokenKind::Color);
    assert_eq!(
        notes(&catalog, DiagnosticKind::Skipped),
        ["theme.ts: `...more` is computed, so its tokens are not known"]
    );
    assert_eq!(read_dark(&files).get("text").unwrap().value, "#fff");
}

#[test]
fn what_depends_on_an_argument_is_computed() {
    let theme = "const colors = require('./colors');
                 module.exports = (mode) => ({ text: mode === 'dark' ? '#fff' : '#000', link: colors.blue })";
    let catalog = read(&[("theme.js", theme), ("colors.js", "exports.blue = '#00f'")]);
    assert_eq!(named(&catalog), ["theme.text?", "theme.link=#00f", "blue=#00f"]);
}

const PAGE: (&str, &str) = ("app.css", ":root { --primary: 222 47% 11%; --line: #ddd; --radius: 8px }");
const CONFIG: &str = "
    import colors from 'tailwindcss/colors'; import preset from '@acme/preset';
    export default { presets: [preset], theme: {
      fontSize: { body: ['15px', { lineHeight: '20px' }] },
      extend: {
        colors: { primary: { DEFAULT: 'hsl(var(--primary) / <alpha-value>)', soft: '#eef' }, divider: 'var(--line)', brand: colors.sky },
        borderRadius: { lg: 'var(--radius)', md: 'calc(var(--radius) - 2px)' },
        spacing: { '4.5': '18px' },
    } } } satisfies Config";

#[test]
fn a_key_of_tailwind_3_stands_for_a_token() {
    let added = read(&[PAGE]).with_tailwind_config("tailwind.config.ts", CONFIG).unwrap();
    for catalog in [read(&[PAGE, ("tailwind.config.ts", CONFIG)]), added] {
        for (namespace, key, name, px) in [
            ("color", "primary", "--primary", None),
            ("color", "divider", "--line", None),
            ("color", "primary-soft", "colors.primary.soft", None),
            ("color", "brand-500", "colors.brand", None),
            ("radius", "lg", "--radius", Some(8.0)),
            ("radius", "md", "borderRadius.md", Some(6.0)),
            ("radius", "", "borderRadius.DEFAULT", Some(4.0)),
            ("spacing", "4.5", "spacing[4.5]", Some(18.0)),
            ("spacing", "4", "spacing.4", Some(16.0)),
            ("text", "body", "fontSize.body", Some(15.0)),
        ] {
            let token = catalog.tailwind(namespace, key).unwrap_or_else(|| panic!("no {namespace} {key}"));
            assert_eq!((token.name.as_str(), token.px), (name, px));
        }
        assert!(
            catalog.tailwind("text", "sm").is_none() && catalog.tailwind("color", "primary-typo").is_none()
        );
        assert!(catalog.get("color-primary").is_none());
        assert!(notes(&catalog, DiagnosticKind::Skipped)[0].contains("the preset `@acme/preset`"));
    }
}

#[test]
fn the_function_theme_reads_the_config_or_is_computed() {
    let sheet = ("a.css", r#":root { --a: theme("colors.primary.soft"); --b: theme(colors.gray.50) }"#);
    let catalog = read(&[PAGE, sheet, ("tailwind.config.ts", CONFIG)]);
    let [a, b] = ["a", "b"].map(|id| catalog.get(id).unwrap());
    assert_eq!((a.value.as_str(), b.computed, b.kind), ("#eef", true, TokenKind::Color));
}

#[test]
fn code_that_does_not_parse_or_never_ends_is_an_error() {
    let doubling: String = (1..60).map(|at| format!("const a{at} = a{0} + a{0};", at - 1)).collect();
    for (name, text, expected) in [
        ("a.scss", "$a: 1px;\n$b: (;".to_owned(), "a.scss: line 2"),
        ("a.ts", "\n\nexport const = 1".to_owned(), "a.ts: line 3"),
        ("a.less", "a{".repeat(10_000), "nested more than 48"),
        ("a.js", format!("export const a = {}", "[".repeat(10_000)), "nested more than 48"),
        (
            "a.js",
            format!("export const a = {}1", "!".repeat(1_000_000)),
            "line 1: the code is nested too deeply",
        ),
        (
            "a.ts",
            format!("export const a = {}", "[']',".repeat(200_000)),
            "line 1: the code is nested too deeply",
        ),
        (
            "a.scss",
            "@mixin a { @include a; @include a } :root { @include a }".to_owned(),
            "expand to too much",
        ),
        ("a.js", "const f = () => [f(), f()]; export const a = f()".to_owned(), "expand to too much"),
        ("a.js", format!("const a0 = 'x'; {doubling} export default {{ a59 }}"), "expand to too much"),
    ] {
        let error = Catalog::from_sources([(name, text.as_str())], Options::default()).unwrap_err();
        assert!(error.message().contains(expected), "{error}");
    }
}

#[test]
fn the_deepest_nesting_that_is_allowed_is_read() {
    let nested = |depth: usize| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    let (sass, script) = (format!("$a: {};", nested(12)), format!("export const b = {}", nested(48)));
    assert_eq!(named(&read(&[("a.scss", &sass), ("b.js", &script)])), ["b=1", "$a=1"]);
}

#[test]
fn forwarded_variables_take_their_prefix() {
    let catalog = read(&[
        ("_index.scss", "@forward 'bg' as bg-*; @forward 'text' as text-* with ($soft: #555);"),
        ("_text.scss", "$main: #111 !default; $soft: #999 !default; $_own: $main; $link: $_own;"),
        ("_bg.scss", "@use 'text'; $main: #fff !default; $card: $main; $inverse: text.$main;"),
    ]);
    let mut tokens = named(&catalog);
    tokens.sort();
    assert_eq!(
        tokens,
        [
            "$bg-card=#fff",
            "$bg-inverse=#111",
            "$bg-main=#fff",
            "$text-link=#111",
            "$text-main=#111",
            "$text-soft=#555"
        ]
    );
}

#[test]
fn line_endings_and_unusual_queries_change_no_token() {
    for (name, text) in [
        ("a.scss", "// Ink\n$text: #111; // dark\n@media screen and #{$wide} { a { top: 0 } }\n$gap: 4px;"),
        ("a.sass", "// Ink\n$text: #111 // dark\n$gap: 4px"),
        ("a.less", "// Ink\n@text: #111; // dark\n@media screen and @wide { a { top: 0 } }\n@gap: 4px;"),
    ] {
        for ending in ["\n", "\r\n", "\r"] {
            let catalog = read(&[(name, &text.replace('\n', ending))]);
            assert_eq!(catalog.tokens().iter().map(|one| &*one.value).collect::<Vec<_>>(), ["#111", "4px"]);
        }
    }
}
