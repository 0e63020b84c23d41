//! One value of each kind that a model's write can bring a host for a prop.

use super::fixture::Fixture;
use crate::guard::{check_scalar, tokens_in};
use crate::port::{Form, ValueKind};
use crate::tokens::{Role, Token};
use crate::tree::Scalar;

const MAX_WORDS: usize = 12;

/// Each has passed the guard, and is in the form that the host takes.
pub(super) fn samples(fixture: &Fixture<'_>, key: &str) -> Vec<Scalar> {
    let (catalog, values) = (fixture.catalog, fixture.host.values(key, fixture.catalog));
    let ends = || values.min.into_iter().chain(values.max);
    let candidates: Vec<Scalar> = match (key, values.form) {
        ("component" | "reusable", _) => Vec::new(),
        ("theme", _) => {
            let theme =
                |axis: &crate::tokens::ThemeAxis| Some(format!("{}={}", axis.name, axis.values.last()?));
            catalog.axes().first().and_then(theme).map(Into::into).into_iter().collect()
        }
        (_, Form::Kind(ValueKind::Word)) => Vec::new(),
        ("icon", _) => vec!["star".into()],
        ("src", _) => vec!["picture.png".into()],
        ("fontWeight", _) => vec![700.into(), 400.into()],
        ("boxShadow", _) => css_with_color(fixture, key, |color| format!("0px 2px 4px {color}")),
        ("backgroundImage", _) => {
            css_with_color(fixture, key, |color| format!("linear-gradient({color}, transparent)"))
        }
        (_, Form::Kind(ValueKind::Length) | Form::LineHeight) => {
            let is_some = |step: &&Token| step.px > Some(0.0);
            let scales = [Role::Spacing, Role::Radius].map(|role| catalog.scale(role).find(is_some));
            let steps = scales.into_iter().flatten().chain(catalog.type_scale().next());
            let step = steps
                .map(|step| Scalar::from(step.reference()))
                .find(|step| check_scalar(key, step, catalog).is_ok());
            let factor = (values.form == Form::LineHeight).then_some(1.5.into());
            let px = [12.5, 0.0, -4.0].into_iter().chain(ends()).map(Scalar::px);
            step.into_iter().chain(factor).chain(px).collect()
        }
        (_, Form::Kind(ValueKind::Number | ValueKind::Integer)) => {
            [0.5, 3.0, -45.0].into_iter().chain(ends()).map(Into::into).collect()
        }
        (_, Form::Kind(ValueKind::Color)) => {
            css_with_color(fixture, key, |color| color).into_iter().chain(["#336699".into()]).collect()
        }
        (_, Form::Kind(ValueKind::Flag)) => vec![true.into(), false.into()],
        (_, Form::Font) => vec!["Source Sans 3".into()],
        (_, Form::Kind(ValueKind::Text) | Form::Any) => vec!["Caffè \"due\" \\ 日本 🙂".into()],
    };
    let passed = candidates
        .iter()
        .filter_map(|value| values.convert(&check_scalar(key, value, catalog).ok()?, catalog));
    let mut samples = Vec::new();
    for value in passed.chain(values.words.iter().take(MAX_WORDS).map(|&word| word.into())) {
        if !samples.contains(&value) {
            samples.push(value);
        }
    }
    samples
}

/// At most one value with a colour token. One that the page uses comes first, since a host may keep the definition of
/// a new one.
fn css_with_color(fixture: &Fixture<'_>, key: &str, spell: impl Fn(String) -> String) -> Vec<Scalar> {
    let catalog = fixture.catalog;
    let held = fixture.page.records().filter_map(|node| node.props.get(key));
    let tokens = held.flat_map(|value| tokens_in(key, value, catalog)).chain(catalog.tokens());
    let mut values =
        tokens.filter(|token| token.rgba.is_some()).map(|token| Scalar::from(spell(token.reference())));
    values.find(|value| check_scalar(key, value, catalog).is_ok()).into_iter().collect()
}
