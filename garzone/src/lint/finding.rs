//! One value that the guard would refuse, and where it is.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::guard::Reason;
use crate::tree::{NodeId, Text};

/// A declaration or prop that is off-token. In JSON, the fields that are `None` are left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// The file, if a file was checked.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<Arc<str>>,
    /// The line, from 1.
    pub line: usize,
    /// The column, from 1.
    pub column: usize,
    /// In a style sheet, the rules around it, outermost first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub selector: Option<Arc<str>>,
    /// In a document, the node.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub node: Option<NodeId>,
    /// That node's name, if it has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<Text>,
    /// The prop.
    pub key: Text,
    /// Its whole value.
    pub value: Text,
    /// Why the guard would refuse it.
    pub reason: Reason,
    /// One sentence on what is wrong.
    pub message: Arc<str>,
    /// Ids of tokens that the prop takes, nearest first.
    pub candidates: Arc<[String]>,
    /// The value that fixing would write, if any part of it has exactly one token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<Text>,
}

impl Finding {
    /// What identifies its place when lines have moved.
    pub(super) fn scope(&self) -> &str {
        self.node.as_deref().or(self.selector.as_deref()).unwrap_or_default()
    }
}
