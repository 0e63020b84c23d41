use garzone::css::calc::{Quantity, fold};
use garzone::css::split_values;

fn folded(text: &str) -> Option<Quantity> {
    fold(text, 16.0, |name| match name {
        "--unit" | "{size.unit}" | "$unit" | "size.2xl" => Some(Quantity::px(4.0)),
        "--scaling" => Some(Quantity::Number(0.5)),
        _ => None,
    })
}

#[test]
fn folds_css_and_the_arithmetic_of_token_files() {
    for (text, px) in [
        ("1.1rem", 17.6),
        ("CALC(8PX * var(--scaling))", 4.0),
        ("calc((1rem - 4px) / 3 + 2px * 2)", 8.0),
        ("calc(1px - 2px - 3px)", -4.0),
        ("var(--absent, var(--unit))", 4.0),
        ("{size.unit}*2+1", 9.0),
        ("{size.unit}-1", 3.0),
        ("-{size.unit}", -4.0),
        ("$unit * 3", 12.0),
        ("size.2xl + 1", 5.0),
        ("roundTo({size.unit} * 1.3)", 5.0),
        ("clamp(2px, 1rem, max(3px, 9px))", 9.0),
    ] {
        assert_eq!(folded(text), Some(Quantity::px(px)), "{text}");
    }
    assert_eq!(folded("2 * 3"), Some(Quantity::Number(6.0)));
    assert_eq!(folded("calc(50% - 1rem)"), Some(Quantity::Length { px: -16.0, percent: 50.0 }));
}

#[test]
fn what_has_no_fixed_size_does_not_fold() {
    let deep = format!("{}1px{}", "(".repeat(10_000), ")".repeat(10_000));
    for text in [
        "",
        "1em",
        "4px 8px",
        "4px -2px",
        "calc(1px",
        "1px * 1px",
        "1px / 0",
        "var(--absent)",
        "min(1px, 5%)",
        "1e99px",
        "red",
        "1px +",
        &deep,
    ] {
        assert_eq!(folded(text), None, "{text}");
    }
}

#[test]
fn values_split_at_top_level_white_space() {
    assert_eq!(split_values(" 1px/**/solid  rgb(0 0 0) "), ["1px", "solid", "rgb(0 0 0)"]);
    assert_eq!(
        split_values("{space.1 a} space.50 'a b' 4px/2px"),
        ["{space.1 a}", "space.50", "'a b'", "4px/2px"]
    );
    assert!(split_values(" ").is_empty());
}
