//! Lints a design document.

use std::collections::BTreeMap;

use compact_str::ToCompactString;

use super::finding::Finding;
use super::judge::Judge;
use crate::css::color::{parse_rgba, to_bytes};
use crate::document::{Document, Stated, Theme};
use crate::error::{Error, ErrorKind, Result};
use crate::guard::stored::CheckMode;
use crate::guard::tokens_in;
use crate::port::{Change, ToolPort};
use crate::tokens::{Catalog, Token};
use crate::tree::{Edit, Scalar};

/// The findings in a document, against its own tokens or those that were [set](Document::set_tokens).
///
/// A value that an instance takes from its component is reported once, at the component. Fails if the document
/// has no tokens: the seed catalog is never used in their place.
pub fn lint_document(document: &Document) -> Result<Vec<Finding>> {
    let mut findings = unplaced(document)?;
    let places = document.locate(findings.iter().map(|finding| (finding.scope(), finding.key.as_str())));
    for (finding, place) in findings.iter_mut().zip(places) {
        (finding.line, finding.column) = place.map_or((1, 1), |place| (place.line, place.column));
    }
    Ok(findings)
}

/// Binds each raw value that exactly one token has under its node's theme, as one undo step.
///
/// Gives how many props changed. The document is not saved.
pub fn fix_document(document: &mut Document) -> Result<usize> {
    let catalog = document.catalog();
    let (mut edits, mut tokens) = (Vec::new(), BTreeMap::new());
    for finding in unplaced(document)? {
        let Finding { node: Some(id), key, fix: Some(fix), .. } = finding else { continue };
        let was = document.node(&id).and_then(|node| node.props.get(&key).cloned());
        let value = Scalar::Text(fix);
        let used = tokens_in(&key, &value, &catalog);
        let edit = Edit::Set { id, key, value: Some(value), was };
        if document.check_edit(&edit)?.is_none() {
            tokens.extend(used.into_iter().map(|token| (&token.id, token)));
            edits.push(edit);
        }
    }
    let change = Change {
        label: "Bind raw values to tokens".into(),
        edits,
        tokens: tokens.into_values().cloned().collect(),
    };
    document.commit(&change)?;
    Ok(change.edits.len())
}

fn unplaced(document: &Document) -> Result<Vec<Finding>> {
    if !document.has_tokens() {
        return Err(Error::new(
            ErrorKind::Config,
            "the document has no tokens to check against; give a token file",
        ));
    }
    let mut plain = Themed::new(document, &Theme::new());
    let mut themed: BTreeMap<Theme, Themed> = BTreeMap::new();
    let mut findings = Vec::new();
    for Stated { id, props, .. } in document.stated() {
        let start = findings.len();
        findings.extend(props.iter().filter_map(|(key, value)| plain.judge(key, value)));
        // A node's theme takes time to find, and matters only to what is said of a finding.
        if let Some(theme) =
            (findings.len() > start).then(|| document.theme_at(&id)).filter(|theme| !theme.is_empty())
        {
            let under = themed.entry(theme).or_insert_with_key(|theme| Themed::new(document, theme));
            findings.truncate(start);
            findings.extend(props.iter().filter_map(|(key, value)| under.judge(key, value)));
        }
        for finding in &mut findings[start..] {
            (finding.node, finding.name) = (Some(id.clone()), props.text("name").map(Into::into));
        }
    }
    Ok(findings)
}

/// What holds under one theme.
struct Themed {
    catalog: Catalog,
    /// What a reference would give, which for a token from elsewhere may be a variable of the file's.
    values: BTreeMap<String, String>,
    judge: Judge,
}

impl Themed {
    fn new(document: &Document, theme: &Theme) -> Self {
        Self {
            catalog: document.catalog_under(theme),
            values: document.values_under(theme),
            judge: Judge::default(),
        }
    }

    fn judge(&mut self, key: &str, value: &Scalar) -> Option<Finding> {
        let may_bind = |token: &Token| {
            self.values.get(&token.id).is_some_and(|held| {
                let same_color =
                    parse_rgba(held).zip(token.rgba).is_some_and(|(a, b)| to_bytes(a) == to_bytes(b));
                *held == token.value
                    || same_color
                    || token.px.is_some() && Scalar::from(&**held).as_px() == token.px
            })
        };
        match value {
            Scalar::Text(text) => self.judge.judge(key, text, &self.catalog, CheckMode::Document, may_bind),
            other => self.judge.judge(
                key,
                &other.to_compact_string(),
                &self.catalog,
                CheckMode::Document,
                may_bind,
            ),
        }
    }
}
