//! The page's style sheet. Every value from a document enters it through [`Sheet::value`] or [`Sheet::fonts`].

use std::collections::BTreeMap;
use std::fmt::Write;

use foldhash::HashMap;

use super::themes::ThemeSwitches;
use crate::css::functions::{BLENDS, COLORS, GRADIENTS, MATH};
use crate::css::value::{Kind, Parts, Value};
use crate::document::{Document, Theme};
use crate::tokens::Catalog;
use crate::tree::Scalar;

/// The functions that a value may call, after plain brackets. None of them can load anything.
const FUNCTIONS: &[&[&str]] = &[&[""], MATH, COLORS, BLENDS, GRADIENTS];

/// What a bare number means.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Unit {
    Px,
    None,
}

/// Things that the page refers to by number, so that it needs none of their names.
struct Numbered<T> {
    numbers: HashMap<T, usize>,
}

impl<T: Eq + std::hash::Hash> Numbered<T> {
    fn new() -> Self {
        Self { numbers: HashMap::default() }
    }

    fn number(&mut self, thing: T) -> usize {
        let next = self.numbers.len();
        *self.numbers.entry(thing).or_insert(next)
    }

    fn in_order(&self) -> impl Iterator<Item = (usize, &T)> {
        self.numbers.iter().map(|(thing, number)| (*number, thing)).collect::<BTreeMap<_, _>>().into_iter()
    }
}

pub(super) struct Sheet<'a> {
    pub themes: ThemeSwitches<'a>,
    catalog: Catalog,
    /// Each token's value under the default theme.
    defaults: BTreeMap<String, String>,
    tokens: Numbered<(String, Unit)>,
    /// The declarations of a node, and those of the layer over it.
    classes: Numbered<(String, String)>,
}

impl<'a> Sheet<'a> {
    pub fn new(document: &'a Document) -> Self {
        Self {
            themes: ThemeSwitches::new(document),
            catalog: document.catalog(),
            defaults: document.values_under(&Theme::new()),
            tokens: Numbered::new(),
            classes: Numbered::new(),
        }
    }

    /// The number of the class `c<number>` with these declarations.
    pub fn class(&mut self, declarations: String, overlay: String) -> usize {
        self.classes.number((declarations, overlay))
    }

    /// A value as CSS that is safe anywhere in a declaration, or `None` if it has a part that is not.
    pub fn value(&mut self, value: &Scalar, unit: Unit) -> Option<String> {
        let text = value.to_string();
        // A token of bare channels is referred to as `hsl(var(--id))`, and its value is the whole colour.
        let wrapped = text.contains("(var(").then(|| self.catalog.resolve(&text)).flatten();
        let text = wrapped.map_or(text, |token| format!("var(--{})", token.id));
        rewrite(&text, unit, &mut |id, unit| Some(format!("--t{}", self.tokens.number((id.into(), unit)))))
    }

    /// A token's value under the default theme, or else the value itself.
    pub fn literal<'v>(&'v self, value: &'v str) -> &'v str {
        let id = value.strip_prefix("var(--").and_then(|rest| rest.strip_suffix(')'));
        id.and_then(|id| self.defaults.get(id)).map_or(value, String::as_str)
    }

    /// A list of fonts, ending in a generic family, since the page loads none.
    pub fn fonts(&self, fonts: &str) -> String {
        let fonts = self.literal(fonts);
        let mut css = String::new();
        for font in fonts.split(',') {
            let name: String =
                font.chars().filter(|c| c.is_alphanumeric() || matches!(c, ' ' | '-')).collect();
            let _ = write!(css, "\"{}\",", name.trim());
        }
        let has = |words: &[&str]| words.iter().any(|word| fonts.to_lowercase().contains(word));
        css + if has(&["mono", "code", "courier", "menlo", "consolas"]) {
            "ui-monospace,monospace"
        } else if has(&["serif", "georgia", "times", "garamond"]) && !has(&["sans"]) {
            "serif"
        } else {
            "Inter,system-ui,sans-serif"
        }
    }

    pub fn rules(&self) -> String {
        let mut css = self.themes.rules(|values| {
            let declare = |(number, (id, unit)): (usize, &(String, Unit))| {
                let value = values.get(id).map(|value| value.as_str());
                let value = value.and_then(|value| rewrite(value, *unit, &mut |_, _| None));
                format!("--t{number}:{};", value.as_deref().unwrap_or("initial"))
            };
            self.tokens.in_order().map(declare).collect()
        });
        for (number, (declarations, overlay)) in self.classes.in_order() {
            let _ = writeln!(css, ".c{number}{{{declarations}}}");
            if !overlay.is_empty() {
                let _ = writeln!(
                    css,
                    ".c{number}::after{{content:\"\";position:absolute;inset:0;pointer-events:none;border-radius:inherit;border:0 solid;{overlay}}}"
                );
            }
        }
        css
    }
}

type NameToken<'a> = dyn FnMut(&str, Unit) -> Option<String> + 'a;

/// Writes a value anew from its parsed parts, so that nothing of its own spelling but plain words survives.
fn rewrite(text: &str, unit: Unit, name_token: &mut NameToken) -> Option<String> {
    let mut css = String::new();
    write_parts(Value::parse(text).parts(), unit, name_token, &mut css)?;
    (!css.is_empty()).then_some(css)
}

fn write_parts(parts: Parts, unit: Unit, name_token: &mut NameToken, css: &mut String) -> Option<()> {
    let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    for (at, part) in parts.enumerate() {
        if at > 0 {
            css.push(' ');
        }
        match part.kind {
            Kind::Word(word) if is_plain(word) => css.push_str(word),
            Kind::Hash(digits) if is_plain(digits) => css.extend(["#", digits]),
            Kind::Number(number) => {
                write!(css, "{number}{}", if unit == Unit::Px { "px" } else { "" }).ok()?
            }
            Kind::Percent(number) => write!(css, "{number}%").ok()?,
            Kind::Dimension(number, unit) if is_plain(unit) => write!(css, "{number}{unit}").ok()?,
            Kind::Delim(delim @ (',' | '/' | '+' | '-' | '*')) => css.push(*delim),
            Kind::Var(name) => {
                css.extend(["var(", &name_token(name.strip_prefix("--")?, unit)?]);
                if !part.inside.is_empty() {
                    css.push(',');
                    write_parts(part.inside, unit, name_token, css)?;
                }
                css.push(')');
            }
            Kind::Function(name) if FUNCTIONS.iter().any(|names| part.is_function(names)) => {
                css.extend([name, "("]);
                write_parts(part.inside, Unit::None, name_token, css)?;
                css.push(')');
            }
            _ => return None,
        }
    }
    Some(())
}

#[cfg(test)]
mod tests {
    /// The lists are shared. Before adding a name here, make sure that it can load nothing.
    #[test]
    fn a_page_calls_only_these_functions() {
        let allowed = "calc min max clamp rgb rgba hsl hsla hwb lab lch oklab oklch color color-mix light-dark \
            contrast-color linear-gradient radial-gradient conic-gradient repeating-linear-gradient \
            repeating-radial-gradient repeating-conic-gradient";
        assert_eq!(super::FUNCTIONS.concat().join(" ").trim_start(), allowed);
    }
}
