//! The attributes that style an element.

use std::ops::Range;

use super::super::holes::{self, Hole};
use super::super::reading::{Declaration, Reading};
use super::super::script::{self, Bound};
use super::super::{css, tailwind};
use super::expressions::Flavor;
use super::tags::{Attribute, Tag};
use crate::error::Result;

pub fn read(reading: &mut Reading<'_>, tag: &Tag, flavor: Flavor, holes: &[Hole]) -> Result<()> {
    let text = reading.text;
    let mut styling =
        tag.attributes.iter().filter_map(|one| Some((one, kind(text, one, flavor)?))).peekable();
    if styling.peek().is_none() {
        return Ok(());
    }
    if !reading.comments.is_empty() {
        reading.tags.push(tag.span.clone());
    }
    reading.enter_named(&format!("<{}>", &text[tag.name.clone()]));
    let mut lists = Vec::new();
    for (Attribute { name, value }, kind) in styling {
        let holes = holes::inside(holes, value);
        let expression = match holes {
            [only] if only.span == *value => script_of(text, only, flavor),
            _ => None,
        };
        match (kind, expression) {
            (Kind::InVue(bound), _) => read_bound(reading, value.clone(), bound)?,
            (Kind::Holds(bound), Some(script)) => read_bound(reading, script, bound)?,
            (Kind::Holds(Bound::Classes), None) => read_classes(reading, value, holes, flavor, &mut lists)?,
            (Kind::Holds(Bound::Style), None) => read_style(reading, value.clone(), holes)?,
            (Kind::Holds(Bound::Property(property, at)), None) if !value.is_empty() => {
                let masked = holes::masked_value(text, value.clone(), holes);
                let parts = holes::replacements(&masked, value.start, holes);
                reading.declare(Declaration::with_parts(at, property, text, value.clone(), parts));
            }
            (Kind::Holds(_), None) => reading.computed += 1,
            (Kind::NamesClass, _) => {
                let class = name.start + "class:".len()..name.end;
                tailwind::read_lists(reading, &[class], tailwind::Company::Unknown);
            }
        }
    }
    // Where classes are also bound, one of those may set the same property.
    let class_count = tag.attributes.iter().filter(|one| text[one.name.clone()].contains("class")).count();
    let is_all = class_count <= 1 && lists.len() <= 1;
    tailwind::read_lists(
        reading,
        &lists,
        if is_all { tailwind::Company::Known } else { tailwind::Company::Unknown },
    );
    reading.leave();
    Ok(())
}

#[derive(Clone, Copy)]
enum Kind<'t> {
    /// Text, in which there may be expressions.
    Holds(Bound<'t>),
    /// An expression without marks, as in `:class="…"`.
    InVue(Bound<'t>),
    /// Svelte's `class:name`.
    NamesClass,
}

fn kind<'t>(text: &'t str, attribute: &Attribute, flavor: Flavor) -> Option<Kind<'t>> {
    let name = &text[attribute.name.clone()];
    // Components take more lists, such as `enter-active-class` and `inputClass`.
    let bound = |name: &str| match &*name.to_ascii_lowercase() {
        "style" => Some(Bound::Style),
        "class:list" if flavor == Flavor::Astro => Some(Bound::Classes),
        name if name.contains(':') => None,
        name => {
            ["class", "classname", "classes"].iter().any(|end| name.ends_with(end)).then_some(Bound::Classes)
        }
    };
    // Alpine binds as Vue does.
    if let Some(name) = [":", "v-bind:", "x-bind:"].iter().find_map(|mark| name.strip_prefix(mark)) {
        let is_blank = text[attribute.value.clone()].trim().is_empty();
        return bound(name).filter(|_| !is_blank).map(Kind::InVue);
    }
    match name.split_once(':').filter(|_| flavor == Flavor::Svelte) {
        Some(("class", _)) => Some(Kind::NamesClass),
        Some(("style", rest)) => {
            Some(Kind::Holds(Bound::Property(rest.split('|').next()?, attribute.name.start)))
        }
        _ => bound(name).map(Kind::Holds),
    }
}

/// The script within an expression, unless it is a server's.
fn script_of(text: &str, hole: &Hole, flavor: Flavor) -> Option<Range<usize>> {
    let Range { start, end } = hole.span;
    let script = if text[start..].starts_with('`') { start..end } else { start + 1..end - 1 };
    matches!(flavor, Flavor::Svelte | Flavor::Astro).then_some(script)
}

fn read_bound(reading: &mut Reading<'_>, span: Range<usize>, bound: Bound<'_>) -> Result<()> {
    let script = &reading.text[span.clone()];
    // It is written for a server to complete, or with references such as `&amp;`, and is no script as it stands.
    let is_encoded = ["&amp;", "&quot;", "&lt;", "&gt;", "&#", "{{", "{%", "<%", "<?"]
        .iter()
        .any(|mark| script.contains(mark));
    match script::read_bound(reading, span, bound) {
        Err(_) if is_encoded => reading.computed += 1,
        read => read?,
    }
    Ok(())
}

/// Adds the whole words between the expressions to `lists`, and reads each expression that stands apart.
fn read_classes(
    reading: &mut Reading<'_>,
    value: &Range<usize>,
    holes: &[Hole],
    flavor: Flavor,
    lists: &mut Vec<Range<usize>>,
) -> Result<()> {
    let (text, mut start) = (reading.text, value.start);
    let is_in_word = |letter: char| !letter.is_ascii_whitespace();
    for (at, hole) in holes.iter().enumerate() {
        let next = holes.get(at + 1).map_or(value.end, |next| next.span.start);
        // The tags of `{% if a %}b{% endif %}` add nothing to a word.
        let is_statement = text[hole.span.clone()].starts_with("{%");
        let (before, after) = (&text[start..hole.span.start], &text[hole.span.end..next]);
        let (whole_before, whole_after) = match is_statement {
            true => (before, after),
            false => (before.trim_end_matches(is_in_word), after.trim_start_matches(is_in_word)),
        };
        lists.push(start..start + whole_before.len());
        start = next - whole_after.len();
        let is_apart = !text[value.start..hole.span.start].ends_with(is_in_word)
            && !text[hole.span.end..value.end].starts_with(is_in_word);
        if let Some(script) = script_of(text, hole, flavor).filter(|_| is_apart) {
            read_bound(reading, script, Bound::Classes)?;
        }
    }
    lists.push(start..value.end);
    Ok(())
}

fn read_style(reading: &mut Reading<'_>, span: Range<usize>, holes: &[Hole]) -> Result<()> {
    // The `;` of `&quot;` ends no declaration.
    let style = &reading.text[span.clone()];
    let references = style.match_indices('&').filter_map(|(at, _)| {
        let length = style[at + 1..].find(|letter: char| !letter.is_ascii_alphanumeric() && letter != '#')?;
        let reference = span.start + at..span.start + at + length + 2;
        let is_reference =
            style[at + 1 + length..].starts_with(';') && holes::within(holes, &reference).is_empty();
        is_reference.then_some(Hole { span: reference, css: None })
    });
    let mut holes: Vec<_> = holes.iter().cloned().chain(references).collect();
    holes.sort_by_key(|hole| hole.span.start);
    css::read_template(reading, span, &holes, None)
}
