//! One token, and the roles that it may play.

use serde::{Deserialize, Serialize};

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
        ["text", "surface", "border", "icon", "accent", "primitive", "spacing", "radius"][self as usize]
    }
}

/// A set of roles; in JSON, an array.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Vec<Role>", into = "Vec<Role>")]
pub struct Roles(u8);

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
}
