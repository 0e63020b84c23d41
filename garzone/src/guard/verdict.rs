//! What goes into the guard, and what comes out.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::tree::{NodeId, Scalar, Text};

/// A value to check: text, a number, a flag, a [`Scalar`] or JSON, each through `From`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input<'a> {
    /// Unsets the prop.
    Null,
    /// Text, or a CSS value.
    Text(&'a str),
    /// On a length it counts px.
    Number(f64),
    /// A flag.
    Bool(bool),
    /// Any JSON, such as a `style` object.
    Json(&'a Value),
}

macro_rules! input_from {
    ($($source:ty => $convert:expr;)+) => {$(
        impl<'a> From<$source> for Input<'a> {
            fn from(value: $source) -> Self {
                $convert(value)
            }
        }
    )+};
}
input_from! {
    &'a str => Input::Text;
    &'a String => |text: &'a String| Input::Text(text);
    f64 => Input::Number;
    i32 => |number: i32| Input::Number(number.into());
    bool => Input::Bool;
    &'a Value => Input::Json;
    &'a Scalar => |scalar: &'a Scalar| match scalar {
        Scalar::Text(text) => Input::Text(text),
        Scalar::Number(number) => Input::Number(*number),
        Scalar::Bool(flag) => Input::Bool(*flag),
    };
}

/// A value that passed, in the form to store.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum CheckedValue {
    /// Text, a number or a flag.
    Scalar(Scalar),
    /// Null, a `style` object, or the JSON of a prop that is not guarded.
    Json(Value),
}

impl CheckedValue {
    /// The text, if it is one.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::Scalar(scalar) => scalar.as_str(),
            Self::Json(json) => json.as_str(),
        }
    }
}

/// The guard's answer. In JSON, `status` is `ok` or `needs-clarification`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "status", rename_all = "kebab-case")]
#[must_use]
pub enum Verdict {
    /// The value may be written.
    Ok {
        /// What to store.
        value: CheckedValue,
    },
    /// The value must not be written: ask the user.
    NeedsClarification(Clarification),
}

impl Verdict {
    /// Whether the value may be written.
    pub fn is_ok(&self) -> bool {
        matches!(self, Self::Ok { .. })
    }

    /// What to store, if the value passed.
    pub fn value(&self) -> Option<&CheckedValue> {
        match self {
            Self::Ok { value } => Some(value),
            Self::NeedsClarification(_) => None,
        }
    }

    /// What to ask, if it did not.
    pub fn clarification(&self) -> Option<&Clarification> {
        match self {
            Self::Ok { .. } => None,
            Self::NeedsClarification(clarification) => Some(clarification),
        }
    }
}

/// A question for the user, in place of a write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Clarification {
    /// Why it is asked.
    pub reason: Reason,
    /// What to show the user.
    pub question: String,
    /// The rule that was broken.
    #[serde(default)]
    pub detail: String,
    /// Ids of tokens that the prop takes, nearest first. They are offered, never applied.
    #[serde(default)]
    pub candidates: Vec<String>,
    /// The prop.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<Text>,
    /// The value that was refused.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub value: Option<Scalar>,
    /// The first node that it was meant for, unless that is yet to be made. For a duplicate, the original.
    #[serde(default, rename = "nodeId", skip_serializing_if = "Option::is_none")]
    pub node_id: Option<NodeId>,
    /// The part of it that a token could be given, were that [granted](crate::TokenGrant). Only the tools set it.
    #[serde(default, rename = "tokenValue", skip_serializing_if = "Option::is_none")]
    pub token_value: Option<String>,
}

/// Why a value was not written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reason {
    /// A hex, named or system colour, or a colour function.
    RawColour,
    /// A colour token that is meant for other props.
    WrongRole,
    /// A palette colour that designs do not use directly.
    PrimitiveToken,
    /// A token of another kind or scale.
    WrongKind,
    /// A reference or word that names no token.
    UnknownToken,
    /// A length that is no step of its scale.
    OffScale,
    /// A step that is written as a length where `lengths = "var"`. Only lint reports it.
    RawLength,
    /// A write to a custom property.
    TokenWrite,
    /// Not a valid value of the prop.
    Unparseable,
    /// The model's own question.
    Ambiguous,
    /// The host refused an edit, as for a locked layer, and the model found no other way.
    Vetoed,
    /// A problem with the look of a design, and not with one value. Only lint reports it.
    Layout,
}

impl Reason {
    /// Its name in JSON, such as `wrong-role`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::RawColour => "raw-colour",
            Self::WrongRole => "wrong-role",
            Self::PrimitiveToken => "primitive-token",
            Self::WrongKind => "wrong-kind",
            Self::UnknownToken => "unknown-token",
            Self::OffScale => "off-scale",
            Self::RawLength => "raw-length",
            Self::TokenWrite => "token-write",
            Self::Unparseable => "unparseable",
            Self::Ambiguous => "ambiguous",
            Self::Vetoed => "vetoed",
            Self::Layout => "layout",
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
