//! Findings and fixes as a script writes them.

use compact_str::format_compact;

use crate::lint::readers::spelling::{Access, Match, Spelling, Written};
use crate::tokens::{Language, Token};
use crate::tree::Text;

/// Where a value stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// In a string or a template.
    Text,
    /// In a template whose interpolated functions are given the theme.
    Styled,
    /// It is a number, which a fix makes a string with this quote.
    Number(char),
}

pub struct InScript {
    /// The key of an object, as it is written.
    pub key: Option<Text>,
    pub form: Form,
    pub has_variables: bool,
    /// Whether the value is known to reach a browser as CSS, and nothing else.
    pub is_certain: bool,
}

impl InScript {
    fn reference(&self, token: &Token) -> Option<String> {
        match token.language {
            None => self.has_variables.then(|| token.reference()),
            Some(Language::Script) if self.form == Form::Styled && token.name.starts_with("theme.") => {
                // A bare number is no length in a template.
                token.rgba.map(|_| format!("${{({{ theme }}) => {}}}", token.name))
            }
            Some(_) => None,
        }
    }
}

impl Spelling for InScript {
    fn subject(&self, written: Written<'_>) -> (Text, Text) {
        (self.key.clone().unwrap_or_else(|| written.name.into()), written.text.into())
    }

    fn candidate(&self, _: Written<'_>, token: &Token) -> Option<String> {
        Some(if token.language.is_some() { token.name.clone() } else { token.id.clone() })
    }

    fn fix(&self, written: Written<'_>, matches: &[Match<'_>]) -> Option<Text> {
        match self.form {
            Form::Number(quote) => Some(format_compact!("{quote}{}{quote}", self.reference(matches[0].1)?)),
            _ => written.bind(matches, |token| self.reference(token)),
        }
    }

    fn access(&self, _: Written<'_>, token: &Token) -> Access {
        match token.language {
            // Only the running program shows which theme a component is given.
            Some(_) => Access::Unknown,
            None if self.is_certain => Access::Property,
            None => Access::SideEffect,
        }
    }
}
