//! The values that one prop of a host takes.

use serde::{Deserialize, Serialize};

use crate::css::color::{parse_rgba, to_hex};
use crate::css::value::is_among;
use crate::tokens::{Catalog, Lengths, Role, Roles};
use crate::tree::vocabulary::{LARGEST_LINE_HEIGHT, PropKind, prop_kind};
use crate::tree::{Scalar, Text};

/// What a prop takes. For one of the vocabulary, what is left out is as the vocabulary has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct PropSpec {
    /// By default it follows from the prop's name, or else from `roles`, a range or `words`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<ValueKind>,
    /// The only words that it takes, besides any length, number or colour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub words: Option<Vec<Text>>,
    /// The least number or px.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    /// The greatest number or px.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max: Option<f64>,
    /// The roles of the tokens that the guard lets it have.
    #[serde(skip_serializing_if = "no_roles")]
    pub roles: Roles,
}

/// A range that is NaN is refused before it is used.
impl Eq for PropSpec {}

fn no_roles(roles: &Roles) -> bool {
    roles.is_empty()
}

/// The form in which a prop's values reach the host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ValueKind {
    /// Any string.
    Text,
    /// Only its `words`.
    Word,
    /// A string such as `"8px"`.
    Length,
    /// A number.
    Number,
    /// A whole number.
    Integer,
    /// `var(--id)`.
    Color,
    /// `true` or `false`.
    Flag,
}

/// A [`ValueKind`], or a form that only some prop of the vocabulary has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Kind(ValueKind),
    /// A multiple of the font size, or px.
    LineHeight,
    /// The name of one font.
    Font,
    /// CSS, or a prop of the host's of which nothing is known.
    Any,
}

impl PropSpec {
    /// A prop that takes only these words, besides any length, number or colour.
    pub fn words<W: Into<Text>>(words: impl IntoIterator<Item = W>) -> Self {
        Self { words: Some(words.into_iter().map(Into::into).collect()), ..Self::default() }
    }

    /// The kind of a prop outside the vocabulary, if anything tells it.
    fn own_kind(&self, roles: Roles) -> Option<ValueKind> {
        self.kind.or(match () {
            _ if roles.intersects(Roles::of(&[Role::Spacing, Role::Radius])) => Some(ValueKind::Length),
            _ if !roles.is_empty() => Some(ValueKind::Color),
            _ if self.min.or(self.max).is_some() => Some(ValueKind::Number),
            _ => self.words.as_ref().map(|_| ValueKind::Word),
        })
    }

    /// The roles that the guard is to hold `key` to, unless those are the vocabulary's.
    pub(super) fn guarded_roles(&self, key: &str) -> Option<Roles> {
        const ANY_COLOR: Roles = Roles::of(&[Role::Text, Role::Surface, Role::Border, Role::Icon]);
        match prop_kind(key) {
            _ if !self.roles.is_empty() => Some(self.roles),
            Some(_) => None,
            None => self
                .own_kind(self.roles)
                .map(|kind| if kind == ValueKind::Color { ANY_COLOR } else { Roles::default() }),
        }
    }

    /// What makes it impossible for `key`, if anything.
    pub(super) fn fault(&self, key: &str) -> Option<&'static str> {
        use ValueKind::*;
        let Values { form, min, max, .. } = Values::of(key, Some(self), self.roles);
        let is_compatible = |kind| match (prop_kind(key), kind) {
            (None, _) | (Some(PropKind::Number), Integer | Word) | (Some(PropKind::Content), Word) => true,
            _ if key == "lineHeight" => matches!(kind, Number | Length),
            _ => Values::of(key, None, Roles::default()).form == Form::Kind(kind),
        };
        let scales = Roles::of(&[Role::Spacing, Role::Radius]);
        let has_fitting_roles = self.roles.iter().all(|role| match form {
            Form::Kind(Length) => scales.contains(role),
            form => form == Form::Kind(Color) && !scales.contains(role),
        });
        let words = self.words.as_deref().unwrap_or_default();
        let is_keyword =
            |word: &self::Text| word.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'-');
        let is_neutral = |word: &self::Text| matches!(word.as_str(), "transparent" | "currentColor" | "none");
        Some(match form {
            _ if !self.kind.is_none_or(is_compatible) => "its kind does not fit that prop of the vocabulary",
            _ if !has_fitting_roles => "a length takes the roles spacing or radius, and a colour the others",
            _ if [self.min, self.max].iter().flatten().any(|end| !end.is_finite()) => {
                "its range is no number"
            }
            _ if min.zip(max).is_some_and(|(min, max)| min > max) => "its min is above its max",
            _ if self.min.or(self.max).is_some() && !form.has_range() => {
                "only a length or a number has a range"
            }
            Form::Kind(Word) if Values::of(key, Some(self), self.roles).words.is_empty() => "it has no words",
            Form::Kind(Color) if !words.iter().all(is_neutral) => {
                "the words of a colour can be transparent, currentColor and none"
            }
            Form::Kind(Length) if !words.iter().all(is_keyword) => "the words of a length have only letters",
            Form::Any | Form::Kind(Flag | Text) if self.words.is_some() => "it cannot have words",
            _ => return None,
        })
    }
}

impl Form {
    pub fn has_range(self) -> bool {
        use ValueKind::*;
        matches!(self, Self::Kind(Length | Number | Integer) | Self::LineHeight)
    }
}

/// All that is known of a prop's values, from the vocabulary, its spec and its roles.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Values<'a> {
    key: &'a str,
    pub form: Form,
    pub words: Vec<&'a str>,
    pub min: Option<f64>,
    pub max: Option<f64>,
}

impl<'a> Values<'a> {
    pub fn of(key: &'a str, spec: Option<&'a PropSpec>, roles: Roles) -> Self {
        use ValueKind::*;
        let is_signed = key.starts_with("margin")
            || matches!(key, "left" | "top" | "right" | "bottom" | "letterSpacing" | "rotate");
        let least = (!is_signed).then_some(0.0);
        let (form, words, min, max): (_, &[&str], _, _) = match (key, prop_kind(key)) {
            ("fontFamily", _) => (Form::Font, &[], None, None),
            ("lineHeight", _) => (Form::LineHeight, &[], least, None),
            ("opacity", _) => (Form::Kind(Number), &[], least, Some(1.0)),
            ("fontWeight", _) => (Form::Kind(Number), &[], Some(1.0), Some(1000.0)),
            (_, Some(PropKind::Number)) => (Form::Kind(Number), &[], least, None),
            (_, Some(PropKind::Size)) => (Form::Kind(Length), &["fill", "hug"], least, None),
            _ if key.starts_with("margin") && prop_kind(key).is_some() => {
                (Form::Kind(Length), &["auto"], None, None)
            }
            (_, Some(PropKind::Length)) => (Form::Kind(Length), &[], least, None),
            (_, Some(PropKind::Keyword(words))) => (Form::Kind(Word), words, None, None),
            (_, Some(PropKind::Color)) => (Form::Kind(Color), &["transparent"], None, None),
            (_, Some(PropKind::Content)) => (Form::Kind(Text), &[], None, None),
            (_, Some(PropKind::Flag)) => (Form::Kind(Flag), &[], None, None),
            (_, Some(PropKind::Composite)) => (Form::Any, &[], None, None),
            (_, None) => match spec.unwrap_or(&PropSpec::default()).own_kind(roles) {
                Some(Color) => (Form::Kind(Color), &["transparent"], None, None),
                kind => (kind.map_or(Form::Any, Form::Kind), &[], None, None),
            },
        };
        let usual = Self { key, form, words: words.into(), min, max };
        let Some(spec) = spec else { return usual };
        let is_choice = spec.words.is_some() && prop_kind(key) == Some(PropKind::Content);
        Self {
            key,
            form: spec.kind.or(is_choice.then_some(Word)).map_or(form, Form::Kind),
            words: spec
                .words
                .as_ref()
                .map_or(usual.words, |words| words.iter().map(|word| &**word).collect()),
            min: spec.min.or(min),
            max: spec.max.or(max),
        }
    }

    /// The word that `value` is, as the host spells it.
    pub fn word(&self, value: &Scalar) -> Option<Scalar> {
        let text = if self.words.is_empty() { return None } else { value.to_string() };
        let is_meant = |word: &&&str| word.eq_ignore_ascii_case(text.trim());
        self.words
            .iter()
            .find(|word| **word == text)
            .or(self.words.iter().find(is_meant))
            .map(|&word| word.into())
    }

    /// A value that has passed the guard in the one form that the host gets, or `None` if it cannot hold it.
    pub fn convert(&self, value: &Scalar, catalog: &Catalog) -> Option<Scalar> {
        use ValueKind::*;
        if let Some(word) = self.word(value) {
            return Some(word);
        }
        let text = value.as_str().map(str::trim).unwrap_or_default();
        let token = text.starts_with("var(").then(|| catalog.resolve(text)).flatten();
        let kept = || token.filter(|_| catalog.options().lengths == Lengths::Var).map(|_| text.into());
        let is_in_range = |number: &f64| {
            number.is_finite()
                && self.min.is_none_or(|min| *number >= min)
                && self.max.is_none_or(|max| *number <= max)
        };
        let number = || match (self.key, token.map_or(text, |token| &token.value), value) {
            (.., Scalar::Number(number)) => Some(*number),
            ("fontWeight", "normal", _) => Some(400.0),
            ("fontWeight", "bold", _) => Some(700.0),
            ("rotate", "none", _) => Some(0.0),
            (_, text, _) => text.parse().ok(),
        };
        let as_number = |number: f64| is_in_range(&number).then(|| kept().unwrap_or(number.into()));
        let as_length = || {
            let px = value.as_px().or_else(|| token?.px).filter(is_in_range)?;
            Some(kept().unwrap_or(Scalar::px(px)))
        };
        let font = || first_font(token.map_or(text, |token| &token.value)).map(Scalar::from);
        match self.form {
            Form::Any if prop_kind(self.key).is_some() && (text.is_empty() || needs_cascade(text)) => None,
            Form::Any => Some(value.clone()),
            Form::Font => kept().or_else(font),
            Form::LineHeight => match number() {
                Some(factor) => as_number(factor).filter(|_| factor <= LARGEST_LINE_HEIGHT),
                None => as_length(),
            },
            // A bare line height is a factor, and must not pass for px.
            Form::Kind(Length) if self.key == "lineHeight" && number().is_some() => None,
            Form::Kind(Length) => as_length(),
            Form::Kind(Number) => as_number(number()?),
            Form::Kind(Integer) => as_number(number().filter(|number| number.fract() == 0.0)?),
            Form::Kind(Word) if self.key == "fontFamily" => self.word(&font()?),
            Form::Kind(Word) => self.word(&number()?.into()),
            Form::Kind(Text) => Some(value.to_string().into()),
            Form::Kind(Flag) => value.to_string().to_ascii_lowercase().parse::<bool>().ok().map(Into::into),
            Form::Kind(Color) if token.is_some() => Some(text.into()),
            Form::Kind(Color) if text.eq_ignore_ascii_case("transparent") => None,
            // The guard passes a raw colour where the catalog has no token for the prop.
            Form::Kind(Color) => parse_rgba(text).map(|rgba| to_hex(rgba).into()),
        }
    }
}

/// The first name in a CSS list of fonts, without its quotes.
fn first_font(list: &str) -> Option<&str> {
    let name = match list.chars().next()? {
        quote @ ('"' | '\'') => list[1..].split(quote).next()?,
        _ => list.split(',').next()?.trim(),
    };
    let is_css = name.contains('(') || needs_cascade(name);
    (!name.is_empty() && !is_css).then_some(name)
}

/// Whether a value means something only in a style sheet.
fn needs_cascade(text: &str) -> bool {
    text.contains('!') || is_among(text, &["inherit", "initial", "unset", "revert", "revert-layer"])
}
