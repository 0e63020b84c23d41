//! Reads HTML, Vue, Svelte and Astro: their style and script blocks, and their `style` and `class` attributes.

mod attributes;
mod expressions;
mod tags;

use std::ops::Range;
use std::rc::Rc;

pub use self::expressions::Flavor;
use self::tags::Tag;
use super::holes::{self, Hole};
use super::reading::{COMPUTED, Declaration, Reading};
use super::sass::{self, Syntax};
use super::script::{self, Dialect};
use super::spelling::{Access, Spelling, Written};
use super::{css, front_matter};
use crate::error::Result;
use crate::lint::coverage::estimate;
use crate::lint::mentions::defined_by_astro;
use crate::tokens::Token;

/// `span` reaches to the end of the file.
pub fn read(reading: &mut Reading<'_>, span: Range<usize>, flavor: Flavor) -> Result<()> {
    let (text, mut start) = (reading.text, span.start);
    if flavor == Flavor::Astro
        && let Some(script) = front_matter::find(text, start)
    {
        start = script.end;
        script::read(reading, script, Dialect::TypeScript)?;
    }
    let (mut is_page, mut loads_styles) = (false, false);
    tags::each(reading, start, flavor, |reading, tag, holes| {
        let name = text[tag.name.clone()].to_ascii_lowercase();
        let attribute = |wanted: &str| attribute(text, tag, wanted);
        is_page |= matches!(&*name, "html" | "head" | "body");
        loads_styles |=
            name == "link" && attribute("rel") == "stylesheet" && !attribute("href").contains("//");
        match (&*name, tag.content.clone()) {
            ("style", Some(content)) => {
                let Range { start, end } = tag.span;
                for name in defined_by_astro(&text[start..end]) {
                    reading.declare(Declaration::new(start, name, COMPUTED, start..start));
                }
                read_style(reading, content, &attribute("lang"), flavor, holes)
            }
            ("script", Some(content)) => {
                let is_script =
                    matches!(&*attribute("type"), "" | "module" | "text/javascript" | "text/babel");
                let usual = if flavor == Flavor::Astro { Dialect::TypeScript } else { Dialect::JavaScript };
                let dialect = Some(attribute("lang")).filter(|lang| !lang.is_empty());
                match dialect.map_or(Some(usual), |lang| Dialect::named(&lang)).filter(|_| is_script) {
                    // A script that a server completes need not parse yet.
                    Some(dialect) => script::read(reading, content.clone(), dialect).or_else(|error| {
                        let is_template =
                            flavor == Flavor::Html && !holes::within(holes, &content).is_empty();
                        if is_template { Ok(()) } else { Err(error) }
                    }),
                    None => Ok(()),
                }
            }
            ("template", _) if flavor == Flavor::Vue && !matches!(&*attribute("lang"), "" | "html") => {
                let end = expressions::end_tag(text, tag.span.end, "template").unwrap_or(tag.span.end);
                reading
                    .unread
                    .push((format!("{} templates", attribute("lang")), estimate(&text[tag.span.end..end])));
                Ok(())
            }
            _ => attributes::read(reading, tag, flavor, holes),
        }
    })?;
    if flavor == Flavor::Html && is_page && !loads_styles {
        withhold_unless_tokens_are_used(reading);
    }
    Ok(())
}

/// The value in lower case, or nothing.
fn attribute(text: &str, tag: &Tag, name: &str) -> String {
    let found = tag.attributes.iter().find(|one| text[one.name.clone()].eq_ignore_ascii_case(name));
    found.map(|one| text[one.value.clone()].to_ascii_lowercase()).unwrap_or_default()
}

fn read_style(
    reading: &mut Reading<'_>,
    span: Range<usize>,
    lang: &str,
    flavor: Flavor,
    holes: &[Hole],
) -> Result<()> {
    match lang {
        "scss" => sass::read(reading, span, Syntax::Scss),
        "sass" => sass::read(reading, span, Syntax::Sass),
        "less" => sass::read(reading, span, Syntax::Less),
        "" | "css" if flavor == Flavor::Html => {
            let holes = holes::inside(holes, &span);
            css::read_template(reading, span, holes, None)
        }
        "" | "css" | "postcss" | "pcss" => css::read_postcss(reading, span),
        _ => {
            reading.unread.push((format!("{lang} blocks"), estimate(&reading.text[span])));
            Ok(())
        }
    }
}

/// A whole page that links no sheet of the project, such as an email, may well be shown without the tokens.
fn withhold_unless_tokens_are_used(reading: &mut Reading<'_>) {
    struct Standalone;

    impl Spelling for Standalone {
        fn access(&self, _: Written<'_>, _: &Token) -> Access {
            Access::Unknown
        }
    }

    let uses_token = |value: &str| value.starts_with("var(") && reading.catalog.resolve(value).is_some();
    if !reading.declarations.iter().any(|(_, one)| uses_token(&reading.text[one.span.clone()])) {
        let standalone: Rc<dyn Spelling> = Rc::new(Standalone);
        for (_, declaration) in &mut reading.declarations {
            declaration.spelling.get_or_insert_with(|| standalone.clone());
        }
    }
}
