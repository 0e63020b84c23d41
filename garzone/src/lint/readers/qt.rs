//! Reads Qt style sheets, and OBS Studio's themes, which add variables to them.

use std::ops::Range;
use std::rc::Rc;

use super::css;
use super::local::raw_color_in;
use super::reading::{COMPUTED, Declaration, Reading};
use super::spelling::{Access, Complaint, Match, Spelling, Written, short};
use crate::css::value::{Kind, Part, Parts, Value};
use crate::error::Result;
use crate::lint::coverage::estimate;
use crate::tokens::{Catalog, Token, TokenKind};
use crate::tree::Text;

const GRADIENTS: &[&str] = &["qlineargradient", "qradialgradient", "qconicalgradient"];

/// `has_variables` is true of OBS's themes. Qt itself has no `var()`, so its sheets get no fixes.
pub fn read(reading: &mut Reading<'_>, span: Range<usize>, has_variables: bool) -> Result<()> {
    let (text, catalog) = (reading.text, reading.catalog);
    if has_variables && is_another_base(text, catalog) {
        reading.unread.push(("themes that load none of the tokens".into(), estimate(text)));
        return Ok(());
    }
    css::read(reading, span)?;
    let access =
        has_variables.then(|| if has_the_tokens(text, catalog) { Access::Property } else { Access::Unknown });
    for (_, declaration) in &mut reading.declarations {
        let Declaration { at, name, value, span, .. } = &*declaration;
        if name.starts_with("--") {
            continue;
        }
        let (css_name, mut parts) = (css_name(name, value, catalog), Vec::new());
        let has_lengths =
            ["padding", "margin", "gap", "border", "outline"].iter().any(|one| css_name.starts_with(one));
        translate(Value::parse(value).parts(), has_lengths, &mut parts);
        let parts =
            parts.into_iter().map(|(part, css)| (span.start + part.start..span.start + part.end, css));
        let spelling = Rc::new(Qt { name: name.clone(), access });
        *declaration = Declaration::with_parts(*at, css_name, text, span.clone(), parts).spelled(spelling);
    }
    Ok(())
}

/// Whether a theme is one of the token files, or extends one. Any other theme is loaded without them.
fn has_the_tokens(theme: &str, catalog: &Catalog) -> bool {
    let base = theme.split_once("extends:").and_then(|(_, rest)| rest.split(['\'', '"']).nth(1));
    catalog.sheets().any(|sheet| {
        sheet.text == theme || base.is_some_and(|id| sheet.text.split(['\'', '"']).any(|quoted| quoted == id))
    })
}

/// Whether the tokens are those of one base theme, and this is another. OBS never loads two together.
fn is_another_base(theme: &str, catalog: &Catalog) -> bool {
    let is_base = |text: &str| text.contains("@OBSThemeMeta") && !text.contains("extends:");
    is_base(theme) && catalog.sheets().any(|sheet| is_base(&sheet.text)) && !has_the_tokens(theme, catalog)
}

/// The property of CSS whose values a property of Qt takes.
fn css_name<'a>(name: &'a str, value: &str, catalog: &Catalog) -> &'a str {
    let is_color = || {
        let token = catalog.resolve(value).filter(|_| value.starts_with("var("));
        raw_color_in(value) == Some(value) || token.is_some_and(|token| token.kind == TokenKind::Color)
    };
    match name {
        "spacing" => "gap",
        // Qt's padding may be negative.
        _ if name.starts_with("padding") && value.split(' ').any(|side| side.starts_with('-')) => "margin",
        // Qt takes it for a colour too.
        _ if value == "none" => "content",
        // A widget's own property may be of any type, and may paint anything.
        _ if name.starts_with("qproperty-") && is_color() => "accent-color",
        _ if name.starts_with("qproperty-") && !name.to_ascii_lowercase().ends_with("color") => "content",
        // Any brush may be a gradient.
        "background-color" if value.starts_with('q') => "background",
        _ if name.ends_with("color") && value.starts_with('q') => "filter",
        _ => name,
    }
}

/// Gathers the CSS for each part that Qt writes or means otherwise.
fn translate(parts: Parts<'_>, has_lengths: bool, found: &mut Vec<(Range<usize>, String)>) {
    for part in parts {
        let css = match *part.kind {
            Kind::Number(px) if has_lengths && px != 0.0 => format!("{px}px"),
            Kind::Hash(ref argb) if argb.len() == 8 && argb.is_ascii() => {
                format!("#{}{}", &argb[2..], &argb[..2])
            }
            Kind::Url => "url(a)".to_owned(),
            _ if part.is_function(&["palette"]) => COMPUTED.to_owned(),
            _ if part.is_function(GRADIENTS) => {
                translate_gradient(part, found);
                continue;
            }
            _ => match color(part) {
                Some(css) => css,
                None => continue,
            },
        };
        found.push((part.span(), css));
    }
}

/// Only the colours of its stops are kept.
fn translate_gradient(gradient: Part<'_>, found: &mut Vec<(Range<usize>, String)>) {
    let (mut copied, mut before) = (gradient.span().start, "linear-gradient(");
    let mut rest = gradient.inside;
    while let Some(part) = rest.next() {
        // `stop: 0.5 red`
        if part.is_word(&["stop"]) && rest.nth(1).is_some() {
            let (one, Some(color)) = (rest, rest.next()) else { break };
            found.push((copied..color.span().start, before.to_owned()));
            let start = found.len();
            translate(one.split_once(',').0, false, found);
            let kept = found[start..].iter().take_while(|(span, _)| *span == color.span()).count();
            found.truncate(start + kept);
            (copied, before) = (color.span().end, ", ");
        }
    }
    found.push((copied..gradient.span().end, if before == ", " { ")" } else { COMPUTED }.to_owned()));
}

/// Qt counts alpha, saturation and value up to 255.
fn color(part: Part<'_>) -> Option<String> {
    let share = |part: Part<'_>| match *part.kind {
        Kind::Number(number) => Some(number / 255.0),
        Kind::Percent(percent) => Some(percent / 100.0),
        _ => None,
    };
    let arguments: Vec<_> = part.inside.filter(|part| !part.is_delim(',')).collect();
    let ([first, second, third], rest) = arguments.split_first_chunk()?;
    let alpha = match rest.first().map(|alpha| (alpha.kind, share(*alpha))) {
        Some((&Kind::Number(fraction), _)) if fraction <= 1.0 => fraction,
        Some((_, alpha)) => alpha?,
        None => 1.0,
    };
    let (a, b) = (share(*second)? * 100.0, share(*third)? * 100.0);
    if part.is_function(&["hsv", "hsva"]) {
        Some(format!("hwb({} {:.1}% {:.1}% / {alpha:.3})", first.text(), (100.0 - a) * b / 100.0, 100.0 - b))
    } else if part.is_function(&["hsl", "hsla"]) {
        Some(format!("hsl({} {a:.1}% {b:.1}% / {alpha:.3})", first.text()))
    } else {
        let has_alpha = part.is_function(&["rgb", "rgba"]) && !rest.is_empty();
        has_alpha.then(|| format!("rgb({} {} {} / {alpha:.3})", first.text(), second.text(), third.text()))
    }
}

struct Qt {
    /// The property as it is written.
    name: Text,
    /// `None` if the sheet cannot refer to tokens.
    access: Option<Access>,
}

impl Spelling for Qt {
    fn subject(&self, written: Written<'_>) -> (Text, Text) {
        (self.name.clone(), written.text.into())
    }

    fn message(&self, written: Written<'_>, complaint: &Complaint<'_>) -> Option<String> {
        let part = &written.text[written.replaced_at(&complaint.part)?.written.clone()];
        Some(format!("{} is {}", short(part), complaint.message.split_once(" is ")?.1))
    }

    fn fix(&self, written: Written<'_>, matches: &[Match<'_>]) -> Option<Text> {
        // A token's value was read as CSS, so it may not be what Qt makes of it.
        let is_read_alike = |token: &Token| {
            let mut parts = Vec::new();
            translate(Value::parse(&token.value).parts(), false, &mut parts);
            parts.is_empty()
        };
        self.access?;
        written.bind(matches, |token| {
            (token.language.is_none() && is_read_alike(token)).then(|| token.reference())
        })
    }

    fn access(&self, _: Written<'_>, _: &Token) -> Access {
        self.access.unwrap_or(Access::Unknown)
    }

    fn has_fallbacks(&self) -> bool {
        false
    }
}
