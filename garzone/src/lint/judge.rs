//! Judges stored values against one catalog. Files repeat their values, so each is explained once.

use foldhash::HashMap;

use super::finding::Finding;
use crate::guard::stored::{Origin, audit};
use crate::tokens::{Catalog, Token};
use crate::tree::Text;

#[derive(Default)]
pub(super) struct Judge {
    explained: HashMap<(Text, Text), Finding>,
}

impl Judge {
    /// The value's finding, without a place. Every call must give the same `catalog`, `origin` and `may_bind`.
    pub fn judge<'c>(
        &mut self,
        key: &str,
        value: &str,
        catalog: &'c Catalog,
        origin: Origin<'_, 'c>,
        may_bind: impl Fn(&Token) -> bool,
    ) -> Option<Finding> {
        let audit = audit(key, value, catalog, origin)?;
        let explain = || {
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
        };
        Some(self.explained.entry((key.into(), value.into())).or_insert_with(explain).clone())
    }
}
