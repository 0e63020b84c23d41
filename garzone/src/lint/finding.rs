//! One value that the guard would refuse, and where it is.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::guard::Reason;
use crate::tree::{NodeId, Text};

/// A declaration or prop that is off-token, or a problem of layout. In JSON, the fields that are `None` are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// The file, if a file was checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<Arc<str>>,
    /// The line, from 1.
    pub line: usize,
    /// The column, from 1.
    pub column: usize,
    /// In code, the rules around it, outermost first, or its element.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selector: Option<Arc<str>>,
    /// In a document, the node.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<NodeId>,
    /// That node's name, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Text>,
    /// The prop, or for the reason `layout`, the kind of problem.
    pub key: Text,
    /// Its whole value. A problem has none.
    pub value: Text,
    /// Why the guard would refuse it.
    pub reason: Reason,
    /// One sentence on what is wrong.
    pub message: Arc<str>,
    /// Tokens that the prop takes, nearest first: their ids, or how the file's language writes them.
    pub candidates: Arc<[String]>,
    /// The value that fixing would write, if a part of it can be bound to a token without changing its look.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Text>,
    /// The value with every part bound that exactly one token has, if that is more than `fix` does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unsafe_fix: Option<Text>,
    /// Why `unsafe_fix` may change the look.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub withheld: Option<Withheld>,
}

/// Which fixes to make.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Fixes {
    /// Those that change nothing that anyone can see.
    #[default]
    Safe,
    /// The [withheld](Withheld) ones too.
    All,
}

impl Fixes {
    /// All of them if `unsafe_fixes` is set, else the safe ones.
    pub fn new(unsafe_fixes: bool) -> Self {
        if unsafe_fixes { Self::All } else { Self::Safe }
    }
}

/// Why a raw value is not bound to the one token that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Withheld {
    /// The token has another value in some theme, or at some width.
    Themed,
    /// A rule or a script gives the token, or one that it refers to, another value.
    Redefined,
    /// Nothing that was read defines the variable for every element of the rule.
    Undefined,
    /// The token is written in another unit or colour space, as `0.5rem` is for `8px`.
    Notation,
    /// The declaration is a fallback, has one, or stands where a browser may not resolve `var()`.
    Fallback,
    /// A file that may define the token cannot be read.
    Unread,
    /// The new class may bring a line height or lose to another class, or a script may use the value as more than CSS.
    SideEffect,
}

impl Withheld {
    /// A clause that says it to a person.
    pub fn explanation(self) -> &'static str {
        match self {
            Self::Themed => "the token differs by theme or breakpoint",
            Self::Redefined => "a rule or script redefines the token",
            Self::Undefined => "no checked file defines the variable there",
            Self::Notation => "the token has another unit or colour space",
            Self::Fallback => "some browsers need the raw value",
            Self::Unread => "a file that may redefine the token cannot be read",
            Self::SideEffect => "more than the value may change",
        }
    }
}

impl Finding {
    /// One without a place, candidates or a fix.
    pub(super) fn new(key: &str, value: &str, reason: Reason, message: String) -> Self {
        Self {
            file: None,
            line: 1,
            column: 1,
            selector: None,
            node: None,
            name: None,
            key: key.into(),
            value: value.into(),
            reason,
            message: message.into(),
            candidates: Arc::default(),
            fix: None,
            unsafe_fix: None,
            withheld: None,
        }
    }

    pub(super) fn fixed_value(&self, fixes: Fixes) -> Option<&Text> {
        self.unsafe_fix.as_ref().filter(|_| fixes == Fixes::All).or(self.fix.as_ref())
    }

    /// The name of the rule that it breaks: its reason, or the kind of its problem.
    pub(super) fn rule(&self) -> &str {
        if self.reason == Reason::Layout { &self.key } else { self.reason.as_str() }
    }

    /// What identifies its place when lines have moved.
    pub(super) fn scope(&self) -> &str {
        self.node.as_deref().or(self.selector.as_deref()).unwrap_or_default()
    }
}
