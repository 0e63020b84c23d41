//! One token, and the roles that it may play.

use serde::de::{IntoDeserializer, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use super::axes::Theme;

/// What a token is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// The colour of text.
    Text,
    /// The fill of a box.
    Surface,
    /// The colour of a line.
    Border,
    /// The colour of an icon.
    Icon,
    /// A brand or status colour, which serves any colour prop.
    Accent,
    /// A palette colour that other tokens refer to, and designs do not.
    Primitive,
    /// A step of the spacing scale.
    Spacing,
    /// A step of the radius scale.
    Radius,
}

impl Role {
    /// Every role.
    pub const ALL: [Self; 8] = {
        use Role::*;
        [Text, Surface, Border, Icon, Accent, Primitive, Spacing, Radius]
    };

    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Surface => "surface",
            Self::Border => "border",
            Self::Icon => "icon",
            Self::Accent => "accent",
            Self::Primitive => "primitive",
            Self::Spacing => "spacing",
            Self::Radius => "radius",
        }
    }
}

/// A set of roles; in JSON, an array. One role alone is read too.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(into = "Vec<Role>")]
pub struct Roles(u8);

impl<'de> Deserialize<'de> for Roles {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOrMany;

        impl<'de> Visitor<'de> for OneOrMany {
            type Value = Roles;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a role or a list of roles")
            }

            fn visit_str<E: serde::de::Error>(self, name: &str) -> Result<Roles, E> {
                Role::deserialize(name.into_deserializer()).map(Roles::from)
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut roles: A) -> Result<Roles, A::Error> {
                std::iter::from_fn(|| roles.next_element::<Role>().transpose()).collect()
            }
        }

        deserializer.deserialize_any(OneOrMany)
    }
}

impl Roles {
    /// The set of these roles.
    pub const fn of(mut roles: &[Role]) -> Self {
        let mut bits = 0;
        while let [role, rest @ ..] = roles {
            bits |= 1 << *role as u8;
            roles = rest;
        }
        Self(bits)
    }

    /// Whether it holds `role`.
    pub fn contains(self, role: Role) -> bool {
        self.intersects(Self::of(&[role]))
    }

    /// Whether the two share a role.
    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether it holds none.
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Each role that it holds.
    pub fn iter(self) -> impl Iterator<Item = Role> {
        Role::ALL.into_iter().filter(move |role| self.contains(*role))
    }
}

impl std::ops::BitOr for Roles {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl From<Role> for Roles {
    fn from(role: Role) -> Self {
        Self::of(&[role])
    }
}

impl FromIterator<Role> for Roles {
    fn from_iter<I: IntoIterator<Item = Role>>(roles: I) -> Self {
        roles.into_iter().fold(Self::default(), |all, role| all | role.into())
    }
}

impl From<Vec<Role>> for Roles {
    fn from(roles: Vec<Role>) -> Self {
        Self::of(&roles)
    }
}

impl From<Roles> for Vec<Role> {
    fn from(roles: Roles) -> Self {
        roles.iter().collect()
    }
}

/// A token's DTCG type.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum TokenKind {
    /// A colour.
    Color,
    /// A length.
    Dimension,
    /// A number without a unit.
    Number,
    /// A font or a list of fonts.
    FontFamily,
    /// A font's weight.
    FontWeight,
    /// One or more shadows.
    Shadow,
    /// Any other type.
    #[default]
    #[serde(other)]
    Other,
}

impl TokenKind {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Color => "color",
            Self::Dimension => "dimension",
            Self::Number => "number",
            Self::FontFamily => "fontFamily",
            Self::FontWeight => "fontWeight",
            Self::Shadow => "shadow",
            Self::Other => "other",
        }
    }
}

/// One design token, with its aliases resolved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Token {
    /// A CSS identifier: the token is `var(--id)`.
    pub id: String,
    /// What its file calls it.
    pub name: String,
    /// Its type.
    pub kind: TokenKind,
    /// What it is for; empty if that could not be told.
    pub roles: Roles,
    /// More roles, in which a document regularly uses a colour whose own were only guessed from its name. They hold
    /// for writes, and not for lint or under `strict`.
    #[serde(default, skip_serializing_if = "has_none")]
    pub learned_roles: Roles,
    /// Its value as CSS.
    pub value: String,
    /// A length's px.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub px: Option<f64>,
    /// A colour's sRGB channels and alpha, each from 0 to 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rgba: Option<[f32; 4]>,
    /// What its file says of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Whether its file advises against new uses.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deprecated: bool,
    /// Whether it is a step of the type scale.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub font_size: bool,
    /// What decided its roles.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<Rule>,
    /// How CSS refers to it, where that is not `var(--id)`: `hsl(var(--id))` for bare channels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub css: Option<String>,
    /// The language whose variable it is, where that is not CSS. Code then refers to it [by its name](Self::in_code).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub language: Option<Language>,
    /// Whether only running its file would give its value. It then has no size or colour, and `value` is as written.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub computed: bool,
    /// The keys of Tailwind's theme that stand for it, each after its namespace: `color-primary`, `radius-lg`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tailwind: Vec<String>,
    /// Other ids that its file gives to the very same token.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub synonyms: Vec<String>,
    /// All its definitions, if a theme may change it. The last whose theme holds counts, and the first holds always.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub themed: Vec<ThemedValue>,
}

/// A language whose variables are no custom properties.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Language {
    /// `$brand`, or `map.get($colors, "brand")`.
    Sass,
    /// `@brand`.
    Less,
    /// `theme.text`, in JavaScript or TypeScript.
    Script,
    /// `colors.brand`, in a Tailwind 3 config.
    Tailwind,
}

impl Language {
    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Sass => "sass",
            Self::Less => "less",
            Self::Script => "script",
            Self::Tailwind => "tailwind",
        }
    }
}

fn has_none(roles: &Roles) -> bool {
    roles.is_empty()
}

/// What a token is under one theme.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ThemedValue {
    /// It holds where each of these axes has this value.
    #[serde(default, skip_serializing_if = "Theme::is_empty")]
    pub theme: Theme,
    /// CSS, in which `{name}` refers to another token.
    pub value: String,
}

impl Token {
    /// Gives it a definition for exactly this theme, which counts once it is put [in a catalog](super::Catalog::with_tokens).
    pub fn set_value(&mut self, theme: &Theme, value: impl Into<String>) {
        if self.themed.is_empty() {
            self.themed.push(ThemedValue { theme: Theme::new(), value: self.value.clone() });
        }
        match self.themed.iter_mut().rfind(|choice| choice.theme == *theme) {
            Some(choice) => choice.value = value.into(),
            None => self.themed.push(ThemedValue { theme: theme.clone(), value: value.into() }),
        }
    }

    /// The CSS that refers to it, which is what a document stores: `var(--id)` as a rule.
    pub fn reference(&self) -> String {
        let mut text = String::with_capacity(self.id.len() + 7);
        self.push_reference(&mut text);
        text
    }

    /// How a project's code refers to it: `var(--brand)`, `$brand`, `theme.text` or `theme("colors.brand")`.
    pub fn in_code(&self) -> String {
        match self.language {
            None => self.reference(),
            Some(Language::Tailwind) => format!("theme(\"{}\")", self.name),
            Some(_) => self.name.clone(),
        }
    }

    /// What follows the alias in a name such as `ui:--primary`, without its dashes.
    pub(super) fn name_in_library(&self) -> Option<&str> {
        self.name.rsplit_once(':').map(|(_, name)| name.trim_start_matches('-'))
    }

    /// Appends [`reference`](Self::reference) to `text`.
    pub fn push_reference<'a>(&'a self, text: &mut impl Extend<&'a str>) {
        match &self.css {
            Some(css) => text.extend([css.as_str()]),
            None => text.extend(["var(--", &self.id, ")"]),
        }
    }
}

/// What decided a token's roles. The first that applies wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Rule {
    /// A pattern of the `roles` option.
    Option,
    /// Its host or file: stated roles, Figma scopes, a Tokens Studio type.
    Metadata,
    /// A word that names a role, such as `background` or `radius`.
    Word,
    /// A neighbour: `card-color` beside `card-bg` is text.
    Pair,
    /// A word that suggests a role, such as `link`, `overlay` or a lone `green` that others refer to.
    Hint,
    /// It is a step of a numbered ramp, or belongs to a palette.
    Palette,
    /// A brand or status word, such as `primary` or `danger`.
    Brand,
    /// It is a multiple of Tailwind's spacing unit.
    Multiple,
}

impl Rule {
    /// Whether the roles that it gives are too doubtful to call a person's use of the token wrong.
    pub(crate) fn is_doubtful(self) -> bool {
        matches!(self, Self::Pair | Self::Hint)
    }

    /// Its name in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Option => "option",
            Self::Metadata => "metadata",
            Self::Word => "word",
            Self::Pair => "pair",
            Self::Hint => "hint",
            Self::Palette => "palette",
            Self::Brand => "brand",
            Self::Multiple => "multiple",
        }
    }
}
