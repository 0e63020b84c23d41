//! Findings and fixes as classes.

use std::sync::Arc;

use compact_str::format_compact;

use super::class::{Class, Version, encode};
use super::meaning::{Form, Meaning, is_other_value};
use super::theme::Theme;
use super::utilities::{Takes, Utility};
use crate::guard::stored::bind;
use crate::guard::{Reason, push_short};
use crate::lint::readers::spelling::{Access, Complaint, Match, Spelling, Written};
use crate::tokens::{Catalog, Language, Token};
use crate::tree::Text;

/// What else decides whether a class applies.
#[derive(Clone, Copy, PartialEq)]
pub enum Company {
    /// Only the classes that were read with it.
    Known,
    /// tailwind-merge, which drops a class when a later one sets the same property.
    Merged,
    /// Classes that are out of sight. Tailwind orders its rules by name, so under a new name another may win.
    Unknown,
    /// The sheet is built apart, without the project's theme.
    Apart,
}

/// It keeps nothing of one class, so that those of an element can share it.
pub(super) struct AsClass {
    pub theme: Arc<Theme>,
    pub company: Company,
}

impl AsClass {
    fn read<'a>(&self, written: Written<'a>) -> Option<(Class<'a>, Meaning<'a>)> {
        let class = Class::parse(written.text, &self.theme.grammar)?;
        Some((class, Meaning::of(&class, &self.theme)?))
    }

    /// The key with which the utility names the token, unless Tailwind would also take it for something else.
    fn key<'t>(&self, utility: Utility, token: &'t Token) -> Option<&'t str> {
        let is_size = |key: &str| self.theme.token(Utility::FONT_SIZE, key).is_some();
        let is_taken = |key: &str| {
            token.rgba.is_some() && is_other_value(key) || utility.takes == Takes::Text && is_size(key)
        };
        self.theme.key(utility, token).filter(|key| !is_taken(key))
    }

    /// The utility whose whole value is the token: by its key, or else by its variable.
    fn with_token(&self, utility: Utility, root: &str, token: &Token) -> Option<String> {
        if let Some(key) = self.key(utility, token) {
            return Some([root, if key.is_empty() { "" } else { "-" }, key].concat());
        }
        let hint = match utility {
            Utility::FONT_SIZE => "length:",
            Utility::SHADOW_COLOR => "color:",
            _ if utility.property == "font-family" => "family-name:",
            _ => "",
        };
        token.language.is_none().then(|| match (self.theme.grammar.version, &token.css) {
            (Version::Four, None) => format!("{root}-({hint}--{})", token.id),
            _ => format!("{root}-[{hint}{}]", encode(&token.reference())),
        })
    }
}

/// Whether the utility's value has more than one colour or length, so that a token can only be a part of it.
fn has_parts(utility: Utility, value: &str) -> bool {
    utility.takes == Takes::Shadow || utility.property == "background-image" || value.contains("color-mix(")
}

impl Spelling for AsClass {
    fn catalog(&self) -> Option<&Catalog> {
        Some(&self.theme.catalog)
    }

    fn message(&self, written: Written<'_>, complaint: &Complaint<'_>) -> Option<String> {
        let (class, meaning) = self.read(written)?;
        let mut message = String::new();
        push_short(&mut message, class.utility);
        match (meaning.form, complaint.reason) {
            (Form::Arbitrary, _) => return None,
            (Form::Palette, _) => message.push_str(" is a colour of Tailwind's palette, not a design token."),
            (Form::Unknown, _) => message.push_str(" names no colour of the theme."),
            (Form::Key, Reason::OffScale | Reason::RawLength) => {
                message.extend([" (", written.value, ") is ", complaint.message.split_once(" is ")?.1]);
            }
            (Form::Key | Form::GuessedRole, _) => {
                message.extend([" uses a token that is ", complaint.message.split_once(" is ")?.1])
            }
        }
        Some(message)
    }

    fn candidate(&self, written: Written<'_>, token: &Token) -> Option<String> {
        let (class, meaning) = self.read(written)?;
        let grammar = &self.theme.grammar;
        let Some((utility, root)) =
            meaning.utility.filter(|(utility, _)| !has_parts(*utility, written.value))
        else {
            return Some(encode(&token.in_code()));
        };
        let (sign, name) = (if class.is_negative { "-" } else { "" }, self.with_token(utility, root, token)?);
        Some(match grammar.version {
            Version::Four if !grammar.prefix.is_empty() => format!("{}:{sign}{name}", grammar.prefix),
            _ => format!("{sign}{}{name}", grammar.prefix),
        })
    }

    fn fix(&self, written: Written<'_>, matches: &[Match<'_>]) -> Option<Text> {
        let (class, meaning) = self.read(written)?;
        let utility = match (meaning.utility, matches) {
            (Some((utility, root)), [(part, token)]) if part.len() == written.value.len() => {
                // Tailwind 3 can only add an alpha to a colour that it can see, and else drops the class.
                let hides_color = token.language.is_none() && self.theme.grammar.version == Version::Three;
                if class.has_modifier && utility != Utility::FONT_SIZE && hides_color {
                    return None;
                }
                self.with_token(utility, root, token)?
            }
            (utility, _) => {
                let variables = matches.iter().filter(|(_, token)| token.language.is_none()).cloned();
                let css = encode(&bind(written.value, variables)?);
                match utility {
                    Some((Utility::FONT_SIZE, root)) => format!("{root}-[length:{css}]"),
                    Some((_, root)) => format!("{root}-[{css}]"),
                    None => format!("[{}:{css}]", meaning.property),
                }
            }
        };
        Some(format_compact!("{}{utility}{}", class.head, class.tail))
    }

    fn access(&self, written: Written<'_>, token: &Token) -> Access {
        let utility = self.read(written).and_then(|(_, meaning)| meaning.utility).map(|(utility, _)| utility);
        let key = utility.and_then(|utility| self.key(utility, token));
        let does_more = match (utility.map(|utility| utility.takes), key) {
            // A font size of the theme brings its line height.
            (Some(Takes::FontSize), Some(_)) => true,
            (Some(Takes::Spacing | Takes::Radius), Some(key)) => {
                let is_standard = key.parse::<f64>().is_ok() || ["", "sm", "md", "lg", "xl"].contains(&key);
                self.theme.is_mixed || self.company == Company::Merged && !is_standard
            }
            // Tailwind finds the colours of a shadow, for `shadow-red-500` to replace, by their look.
            (Some(Takes::Shadow), _) => true,
            // Tailwind 3 ends a gradient in its first colour made transparent, if it can see that colour.
            _ if written.name == "stop-color" => {
                self.theme.grammar.version == Version::Three && token.language.is_none()
            }
            _ => false,
        };
        if self.company == Company::Apart {
            Access::Unknown
        } else if does_more || self.company == Company::Unknown {
            Access::SideEffect
        } else if token.language == Some(Language::Tailwind) || self.theme.is_default(token) {
            Access::Direct
        } else {
            Access::Property
        }
    }

    fn has_fallbacks(&self) -> bool {
        false
    }
}
