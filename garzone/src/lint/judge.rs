//! Judges stored values against one catalog. Files repeat their values, so each is judged once.

use foldhash::HashMap;

use super::finding::Finding;
use crate::guard::stored::{CheckMode, audit, is_guarded};
use crate::tokens::{Catalog, Token};
use crate::tree::Text;

type Values = HashMap<Text, Option<Box<Finding>>>;

#[derive(Default)]
pub(super) struct Judge {
    /// By key, then by value. A key that is not guarded has `None`, so that content is not kept.
    judged: HashMap<Text, Option<Values>>,
}

impl Judge {
    /// The value's finding, without a place. Every call must give the same `catalog`, `origin` and `may_bind`.
    pub fn judge<'c>(
        &mut self,
        key: &str,
        value: &str,
        catalog: &'c Catalog,
        origin: CheckMode<'_, 'c>,
        may_bind: impl Fn(&Token) -> bool,
    ) -> Option<Finding> {
        let values = match self.judged.get_mut(key) {
            Some(values) => values,
            None => self.judged.entry(key.into()).or_insert(is_guarded(key, catalog).then(Values::default)),
        };
        let values = values.as_mut()?;
        if let Some(known) = values.get(value) {
            return known.as_deref().cloned();
        }
        let finding = audit(key, value, catalog, origin).map(|audit| {
            let refusal = audit.refusal();
            Finding {
                file: None,
                line: 1,
                column: 1,
                selector: None,
                node: None,
                name: None,
                key: key.into(),
                value: value.into(),
                reason: refusal.fault.problem.reason(),
                message: refusal.statement().into(),
                candidates: refusal.candidates().map(|token| token.id.clone()).collect(),
                fix: audit.bind(may_bind),
            }
        });
        values.insert(value.into(), finding.clone().map(Box::new));
        finding
    }
}
