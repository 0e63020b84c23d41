//! The declaration that a class stands for.

use compact_str::{CompactString, format_compact};

use super::class::{Arbitrary, Class, Version};
use super::palette;
use super::theme::Theme;
use super::utilities::{Takes, Utility};
use crate::css::functions::{BLENDS, GRADIENTS, MATH, is_color_function};
use crate::css::value::{Kind, Value};
use crate::guard::{Scale, is_named_color};
use crate::lint::readers::reading::{ON_THEME, has_firm_roles};
use crate::lint::readers::spelling::css_reference;
use crate::tokens::words::words;
use crate::tokens::{Role, Token};
use crate::tree::Text;

const WEIGHTS: &[&str] =
    &["thin", "extralight", "light", "normal", "medium", "semibold", "bold", "extrabold", "black"];
const SHADOWS: &[&str] = &["", "2xs", "xs", "sm", "md", "lg", "xl", "2xl", "inner", "none"];
/// How the values start that set something else than a colour, as in `text-center` and `bg-no-repeat`.
const OTHER_VALUES: &str = "auto balance base blend bottom center clip clone collapse conic contain cover dashed \
    dotted double ellipsis end fixed from gradient hidden inset justify left linear local no none nowrap offset \
    opacity origin position pretty radial repeat right scroll separate size slice solid spacing start top wavy wrap x y";

/// Whether Tailwind has a class of its own that this word would start, as `cover` does after `bg-`.
pub(super) fn is_other_value(word: &str) -> bool {
    OTHER_VALUES.split(' ').any(|other| other == word)
}

/// How a class gives its value.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// By a key of the theme.
    Key,
    /// By a key whose token is held to a role that was guessed from its name.
    GuessedRole,
    /// By a colour of the default palette.
    Palette,
    /// By a key that the theme lacks, as far as it is in sight.
    Unknown,
    /// In brackets.
    Arbitrary,
}

pub(super) struct Meaning<'a> {
    /// With its root, unless the class is an arbitrary property.
    pub utility: Option<(Utility, &'a str)>,
    pub property: &'a str,
    pub value: Text,
    pub form: Form,
}

impl<'a> Meaning<'a> {
    /// `None` for a class in which no token may stand.
    pub fn of(class: &Class<'a>, theme: &Theme) -> Option<Self> {
        let version = theme.grammar.version;
        if class.utility.starts_with('[') {
            let Arbitrary { hint, css } = Arbitrary::parse(class.utility, version)?;
            return Some(Self { utility: None, property: hint?, value: css.into(), form: Form::Arbitrary });
        }
        let (utility, root, value) = Utility::split(class.utility)?;
        let (utility, value, form) = match value.starts_with(['[', '(']) {
            true => {
                let arbitrary = Arbitrary::parse(value, version)?;
                (arbitrary_use(utility, &arbitrary)?, arbitrary.css.into(), Form::Arbitrary)
            }
            false => named(utility, value, theme)?,
        };
        let is_class = (!class.is_negative || utility.property.starts_with("margin"))
            && (!class.has_modifier || !matches!(utility.takes, Takes::Spacing | Takes::Radius));
        is_class.then_some(Self { utility: Some((utility, root)), property: utility.property, value, form })
    }
}

/// What the utility sets when it is given this value. Tailwind tells that from the value's type.
fn arbitrary_use(utility: Utility, Arbitrary { hint, css }: &Arbitrary<'_>) -> Option<Utility> {
    let parsed = Value::parse(css);
    let first = parsed.parts().first()?;
    let is_alone = parsed.parts().only().is_some();
    let is_reference =
        is_alone && (matches!(first.kind, Kind::Var(_)) || first.is_function(&["theme", "--theme"]));
    let is_color = is_alone
        && match first.kind {
            Kind::Hash(_) => true,
            Kind::Word(word) => is_named_color(word),
            Kind::Function(name) => {
                is_color_function(name) || first.is_function(BLENDS) || &**name == "--alpha"
            }
            _ => false,
        };
    let is_size = matches!(first.kind, Kind::Dimension(..) | Kind::Percent(_)) || first.is_function(MATH);
    let is_of_sizes =
        is_reference && ["(fontSize", "(spacing", "(borderWidth"].iter().any(|path| css.contains(path));
    let is = |hints: &[&str], by_value: bool| hint.map_or(by_value, |hint| hints.contains(&hint));
    Some(match utility.takes {
        Takes::Spacing | Takes::Radius | Takes::FontSize => utility,
        Takes::Font if is(&["number", "weight"], matches!(first.kind, Kind::Number(_))) => utility,
        Takes::Font if hint.is_none() && is_reference => return None,
        Takes::Font => Utility { property: "font-family", ..utility },
        Takes::Shadow if is(&["color"], is_color) => Utility::SHADOW_COLOR,
        Takes::Shadow => utility,
        Takes::Text if is(&["length", "size", "percentage"], is_size || is_of_sizes) => Utility::FONT_SIZE,
        Takes::Background if is(&["image"], first.is_function(GRADIENTS)) => {
            Utility { property: "background-image", ..utility }
        }
        _ if is(&["color"], is_color || is_reference && !is_of_sizes) => utility,
        _ => return None,
    })
}

fn named(utility: Utility, key: &str, theme: &Theme) -> Option<(Utility, Text, Form)> {
    let on_theme = || Some((utility, ON_THEME.into(), Form::Key));
    let keyed = |utility: Utility| {
        theme.token(utility, key).filter(|_| !key.is_empty() || utility.takes == Takes::Radius)
    };
    match utility.takes {
        Takes::Font => on_theme().filter(|_| WEIGHTS.contains(&key) || keyed(utility).is_some()),
        Takes::Shadow if SHADOWS.contains(&key) || keyed(utility).is_some() => on_theme(),
        Takes::Shadow => color(Utility::SHADOW_COLOR, key, theme),
        Takes::Spacing | Takes::Radius if matches!(key, "0" | "px" | "auto" | "none" | "full") => on_theme(),
        Takes::Spacing | Takes::Radius | Takes::FontSize => match keyed(utility) {
            Some(token) => Some((utility, step(token, utility, theme), Form::Key)),
            None if utility.takes == Takes::Radius => on_theme().filter(|_| key.is_empty()),
            None => multiple(key, theme).map(|value| (utility, value, Form::Key)),
        },
        Takes::Text if keyed(utility).is_none() && keyed(Utility::FONT_SIZE).is_some() => {
            named(Utility::FONT_SIZE, key, theme)
        }
        Takes::Color | Takes::Background | Takes::Text => color(utility, key, theme),
    }
}

fn step(token: &Token, utility: Utility, theme: &Theme) -> Text {
    let scale = match utility.takes {
        Takes::Spacing => Scale::Spacing,
        Takes::Radius => Scale::Radius,
        _ => Scale::Type,
    };
    if theme.own_scales.contains(&scale) { token.value.as_str().into() } else { ON_THEME.into() }
}

/// Tailwind 4 takes any quarter of its unit, of which the whole and half ones are the scale.
fn multiple(key: &str, theme: &Theme) -> Option<Text> {
    let is_number =
        theme.grammar.version == Version::Four && key.starts_with(|first: char| first.is_ascii_digit());
    let units = key.parse::<f64>().ok().filter(|units| is_number && (units * 4.0).fract() == 0.0)?;
    let unit = theme.catalog.tailwind("spacing", "")?.px?;
    let is_step = (units * 2.0).fract() == 0.0 && !theme.own_scales.contains(&Scale::Spacing);
    Some(if is_step { ON_THEME.into() } else { format_compact!("{}px", units * unit) })
}

fn color(utility: Utility, key: &str, theme: &Theme) -> Option<(Utility, Text, Form)> {
    let first_word = key.split('-').next().filter(|word| word.starts_with(char::is_alphabetic))?;
    let (value, form) = if matches!(key, "transparent" | "current" | "inherit") {
        (ON_THEME.into(), Form::Key)
    } else if let Some(token) = theme.token(utility, key) {
        // Classes draw lines, dots and tints with any colour of the theme, so a guessed role counts only for text.
        // A palette colour is offered for use by having a key.
        let is_text = utility.takes == Takes::Text && !token.roles.contains(Role::Primitive);
        match token.rgba {
            Some(_) if has_firm_roles(token, &theme.catalog) => (css_reference(token), Form::Key),
            Some(_) if is_text => (css_reference(token), Form::GuessedRole),
            _ => (ON_THEME.into(), Form::Key),
        }
    } else if let Some(css) = palette::color(key, theme.grammar.version) {
        (css.into(), Form::Palette)
    } else if is_other_value(first_word) {
        return None;
    } else if !theme.is_complete && !is_slip(key, theme) {
        (ON_THEME.into(), Form::Unknown)
    } else {
        // A bare word is an unknown token to the guard.
        ((!theme.is_complete || is_meant_as_key(key, theme)).then(|| key.into())?, Form::Unknown)
    };
    Some((utility, value, form))
}

/// Whether a key is a colour's name with two letters swapped, or one dropped or added within a word. A preset that is
/// out of sight has no such key, though it may have one that goes on from a known one.
fn is_slip(key: &str, theme: &Theme) -> bool {
    /// Shorter words are often one letter apart.
    const SHORTEST: usize = 5;
    let is_swap = |own: &str, known: &str| own.len() == known.len() && strsim::hamming(own, known) == Ok(2);
    let is_near = |own: &str, known: &str| {
        known.len() >= SHORTEST
            && (is_swap(own, known) || own.len().abs_diff(known.len()) == 1)
            && !own.starts_with(known)
            && !known.starts_with(own)
            && strsim::osa_distance(own, known) == 1
    };
    let own = words(key);
    let is_unknown = |word: &&CompactString| word.len() + 1 >= SHORTEST && !theme.color_words.contains(*word);
    let mut unknown = own.iter().filter(is_unknown);
    !is_named_color(key) && unknown.any(|word| theme.color_words.iter().any(|known| is_near(word, known)))
}

/// Whether a word that is no colour of the theme was meant to be, and is not a class of the project's own: it goes
/// on from a key, as `primary-fg` does, or is one slip from one.
fn is_meant_as_key(word: &str, theme: &Theme) -> bool {
    /// Shorter words are often one letter apart.
    const SHORTEST: usize = 6;
    const LONGEST: usize = 64;
    let mut keys = theme
        .catalog
        .tokens()
        .iter()
        .flat_map(|token| &token.tailwind)
        .filter_map(|key| key.strip_prefix("color-"));
    let group = word.rsplit_once('-').map(|(group, _)| group);
    word.len() <= LONGEST
        && word.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
        && !is_named_color(word)
        && keys.any(|key| {
            group == Some(key)
                || key.len() >= SHORTEST
                    && key.len().abs_diff(word.len()) <= 1
                    && strsim::osa_distance(key, word) == 1
        })
}
