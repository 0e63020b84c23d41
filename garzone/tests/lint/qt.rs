//! Qt style sheets, and OBS Studio's themes.

use std::fs;

use garzone::Catalog;
use garzone::lint::{Settings, Withheld, lint_paths, lint_source};

use crate::folder;

#[test]
fn qt_values_are_judged_as_qt_reads_them() {
    let qss = "QLabel#a::title:!hover { color: palette(text); border-color: none; padding: 8 0; padding-left: -4px; image: url(:/a b.png);
        background-color: rgba(0, 0, 0, 0); fill: #00ffffff; qproperty-icon: url(a.svg); qproperty-text: 'red';
        spacing: 13; color: hsv(0, 255, 255); color: #ff000000; qproperty-tint: rgb(1, 2, 3);
        background: qlineargradient(x1: 0, y1: 0, stop: 0 palette(base), stop: 1 rgba(9, 9, 9, 128)) }";
    let findings = lint_source(qss, "a.qss", &Catalog::seed()).unwrap();
    let found: Vec<_> = findings.iter().map(|one| format!("{}: {}", one.key, one.message)).collect();
    assert_eq!(
        found,
        [
            "spacing: 13 is not on the spacing scale.",
            "color: hsv(0, 255, 255) is a raw colour, not a design token.",
            "color: #ff000000 is a raw colour, not a design token.",
            "qproperty-tint: rgb(1, 2, 3) is a raw colour, not a design token.",
            "background: rgba(9, 9, 9, 128) is a raw colour, not a design token.",
        ]
    );
}

#[test]
fn only_a_theme_that_has_the_variables_is_fixed() {
    let rule = "QLabel { color: #222222; color: rgba(34, 34, 34, 128) }";
    let base = format!(
        "@OBSThemeMeta {{ id: 'com.example.Base'; }} @OBSThemeVars {{ --text_main: #222222; }} {rule}"
    );
    let variant = format!("@OBSThemeMeta {{ extends: 'com.example.Base'; }} {rule}");
    let folder =
        folder(&[("Base.obt", &base), ("Light.ovt", &variant), ("Other.obt", rule), ("plain.qss", rule)]);
    let tokens = Some(Catalog::load([folder.path().join("Base.obt")]).unwrap());
    let report = lint_paths([folder.path()], &Settings { tokens, fix: true, ..Settings::default() }).unwrap();
    let read = |name| fs::read_to_string(folder.path().join(name)).unwrap();
    for name in ["Base.obt", "Light.ovt"] {
        assert!(read(name).ends_with(&rule.replace("#222222", "var(--text_main)")), "{name}");
    }
    assert_eq!([read("Other.obt"), read("plain.qss")], [rule; 2]);
    assert_eq!(report.withheld, [(Withheld::Undefined, 1)].into());
}

#[test]
fn a_variant_may_add_tokens_and_another_base_theme_is_counted_as_unchecked() {
    let base = "@OBSThemeMeta { id: 'a.Base'; } @OBSThemeVars { --text_main: #222222; }";
    let variant = "@OBSThemeMeta { extends: 'a.Base'; } @OBSThemeVars { --alarm: #ff0000; }
        QLabel { color: var(--alarm); background: #123456 }";
    let other = "@OBSThemeMeta { id: 'a.Other'; } QLabel { color: #654321 }";
    let folder = folder(&[("Base.obt", base), ("Red.ovt", variant), ("Other.obt", other)]);
    let tokens = Some(Catalog::load([folder.path().join("Base.obt")]).unwrap());
    let report = lint_paths([folder.path()], &Settings { tokens, ..Settings::default() }).unwrap();
    assert!(matches!(&report.findings[..], [one] if one.value == "#123456"), "{:?}", report.findings);
    assert_eq!(report.coverage.unread.values().collect::<Vec<_>>(), [&1]);
    // Tokens from elsewhere are meant for any theme.
    assert_eq!(garzone::lint::lint_source(other, "Other.obt", &Catalog::seed()).unwrap().len(), 1);
}
