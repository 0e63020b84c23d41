//! A token as its file or host states it, before anything is resolved or inferred.

use std::sync::Arc;

use super::{Diagnostic, DiagnosticKind, Language, Roles, Rule, Theme, ThemedValue, Token, TokenKind};

/// A raw variable, for [`Builder::push`](super::Builder::push). What is not stated is inferred.
#[derive(Clone, Debug, Default)]
pub struct Variable {
    pub(super) name: String,
    /// How many bytes at the start of the name are a library's alias and its colon.
    pub(super) alias_bytes: usize,
    pub(super) value: Value,
    /// As [`Token::themed`], though `value` may stand for the one that holds always.
    pub(super) themed: Vec<ThemedValue>,
    /// The custom property's name without `--`, where it is known.
    pub(super) id: Option<String>,
    pub(super) kind: Option<TokenKind>,
    pub(super) roles: Option<(Roles, Option<Rule>)>,
    pub(super) learned_roles: Roles,
    pub(super) numbers: Numbers,
    pub(super) font_size: Option<bool>,
    pub(super) rank: Rank,
    /// The theme that it holds under, unless that is known to be the default or the chosen one.
    pub(super) theme: Option<Arc<str>>,
    /// Its format says what overrides what, so that is not worth a diagnostic.
    pub(super) layered: bool,
    /// It stands in Tailwind's `@theme`.
    pub(super) in_theme_rule: bool,
    /// The styles in its own sheet use it.
    pub(super) is_styled_with: bool,
    /// Others may refer to it, but it is no token itself.
    pub(super) private: bool,
    /// If it is an alias, it is only another id for its target.
    pub(super) synonym: bool,
    pub(super) synonyms: Vec<String>,
    pub(super) css: Option<String>,
    pub(super) language: Option<Language>,
    pub(super) computed: bool,
    /// What it refers to may be set where nothing that is read shows it. It is then computed, and not broken.
    pub(super) is_in_code: bool,
    pub(super) tailwind: Vec<String>,
    pub(super) description: Option<String>,
    pub(super) deprecated: bool,
    pub(super) file: Option<Arc<str>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    /// CSS, in which `{name}` and `var(--name)` refer to other variables.
    Text(String),
    /// The whole value of the variable of that name.
    Alias(String),
    /// Why it cannot be read.
    Broken(String),
}

impl Value {
    pub(super) fn text(&self) -> &str {
        let (Self::Text(text) | Self::Alias(text) | Self::Broken(text)) = self;
        text
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::Text(String::new())
    }
}

/// How a definition stands against others of its name: the highest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// Inside one component.
    Local,
    /// At some widths, or in some browsers.
    Conditional,
    /// In a theme that was not asked for.
    Other,
    /// In a theme whose name suggests that it is the default.
    Default,
    /// Everywhere. From here up the last of equals wins; below, the first.
    #[default]
    Base,
    /// In a theme whose name holds the chosen one.
    NearChosen,
    /// In the chosen theme.
    Chosen,
}

/// Where some variables come from, and how they stand against others of the same names.
#[derive(Clone, Default)]
pub(super) struct Provenance {
    pub file: Option<Arc<str>>,
    pub rank: Rank,
    /// As [`Variable::theme`].
    pub theme: Option<Arc<str>>,
    /// They are only for references.
    pub private: bool,
    /// Its format says what overrides what, so that is not worth a diagnostic.
    pub layered: bool,
    /// The file was found in a folder rather than named.
    pub is_found: bool,
}

/// Whether a bare number is a length.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Numbers {
    /// If the name says so, as `radius/md` does.
    #[default]
    ByName,
    /// Always.
    Lengths,
    /// If it is too large for a ratio, as with Figma's line heights.
    LineHeight,
    /// Never, and above 1 it counts per cent, as with Figma's opacities.
    Opacity,
    /// Only zero, as in CSS.
    Css,
}

/// A design tool's bare line height is px from here on, and a ratio below.
pub(super) const LEAST_LINE_PX: f64 = 4.0;

impl Variable {
    /// A variable with a CSS value, in which `{name}` and `var(--name)` may refer to others.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: Value::Text(value.into()), ..Self::default() }
    }

    /// A variable that has the value of the one named `target`.
    pub fn alias(name: impl Into<String>, target: impl Into<String>) -> Self {
        Self { name: name.into(), value: Value::Alias(target.into()), ..Self::default() }
    }

    /// Gives it another value under a theme of the design. Of several that hold, the last counts.
    #[must_use]
    pub fn under(mut self, theme: Theme, value: impl Into<String>) -> Self {
        self.themed.push(ThemedValue { theme, value: value.into() });
        self
    }

    /// States its name in CSS, without `--`. By default that is made from its name.
    #[must_use]
    pub fn id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// States its kind. A number whose name says spacing, radius or size is a length all the same.
    #[must_use]
    pub fn kind(self, kind: TokenKind) -> Self {
        Self { kind: Some(kind), ..self }
    }

    /// States its roles. An empty set means that it has none.
    #[must_use]
    pub fn roles(self, roles: impl Into<Roles>) -> Self {
        let roles = roles.into();
        Self { roles: Some((roles, (!roles.is_empty()).then_some(Rule::Metadata))), ..self }
    }

    /// States that a bare number is a length, whatever the name says.
    #[must_use]
    pub fn length(self) -> Self {
        Self { numbers: Numbers::Lengths, ..self }
    }

    /// States that it is a step of the type scale.
    #[must_use]
    pub fn font_size(self) -> Self {
        Self { font_size: Some(true), ..self.length() }
    }

    /// Says what it is for.
    #[must_use]
    pub fn description(self, description: impl Into<String>) -> Self {
        Self { description: Some(description.into()), ..self }
    }

    /// Advises against new uses.
    #[must_use]
    pub fn deprecated(self) -> Self {
        Self { deprecated: true, ..self }
    }

    /// States that its name starts with a library's alias and a colon, which say nothing of its role.
    #[cfg(feature = "document")]
    pub(crate) fn imported_as(self, alias: Option<&str>) -> Self {
        Self { alias_bytes: alias.map_or(0, |alias| alias.len() + 1), ..self }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// A variable that may hold anything.
    pub(crate) fn unknown(name: impl Into<String>) -> Self {
        Self { name: name.into(), value: Value::Broken(String::new()), ..Self::default() }
    }

    /// Its [`Token::themed`] in a catalog that has themed tokens, which an alias must be able to follow.
    pub(super) fn take_definitions(&mut self) -> Vec<ThemedValue> {
        let mut definitions = std::mem::take(&mut self.themed);
        let value = match &self.value {
            _ if self.computed => None,
            _ if definitions.first().is_some_and(|first| first.theme.is_empty()) => None,
            Value::Alias(target) => Some(format!("{{{target}}}")),
            Value::Text(text) if !definitions.is_empty() || text.contains('{') || text.contains("var(") => {
                Some(text.clone())
            }
            Value::Text(_) | Value::Broken(_) => None,
        };
        definitions.splice(..0, value.map(|value| ThemedValue { theme: Theme::new(), value }));
        definitions
    }

    /// Itself, and one more variable of its name for each of its themed values.
    pub(super) fn with_each_value(self) -> Vec<Self> {
        let others = self.themed.iter().map(|choice| Self::new(&self.name, &choice.value));
        let mut all: Vec<_> = others.collect();
        all.insert(0, self);
        all
    }

    /// Whether its value is a light and a dark colour.
    pub(super) fn is_light_dark(&self) -> bool {
        matches!(&self.value, Value::Text(text) if text.starts_with("light-dark("))
    }

    /// Whether it is a style sheet's custom property.
    pub(super) fn is_property(&self) -> bool {
        self.id.is_some() && self.name.starts_with("--")
    }

    pub(super) fn diagnostic(&self, kind: DiagnosticKind, message: impl Into<String>) -> Diagnostic {
        let file = self.file.as_deref().map(str::to_owned);
        Diagnostic { kind, file, token: Some(self.name.clone()), message: message.into() }
    }
}

/// The variable that builds this very token again.
impl From<Token> for Variable {
    fn from(token: Token) -> Self {
        Self {
            id: Some(token.id),
            kind: Some(token.kind),
            roles: Some((token.roles, token.rule)),
            learned_roles: token.learned_roles,
            numbers: Numbers::Css,
            font_size: Some(token.font_size),
            synonyms: token.synonyms,
            themed: token.themed,
            css: token.css,
            language: token.language,
            computed: token.computed,
            tailwind: token.tailwind,
            description: token.description,
            deprecated: token.deprecated,
            ..Self::new(token.name, token.value)
        }
    }
}
