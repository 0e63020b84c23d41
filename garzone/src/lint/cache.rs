//! The findings of stored values against one catalog. Files repeat their values, so each is audited once.

use std::ops::Range;
use std::rc::Rc;

use compact_str::ToCompactString;
use smallvec::SmallVec;

use super::finding::{Finding, Withheld};
use crate::guard::stored::{CheckMode, audit, bind, is_guarded};
use crate::tokens::{Catalog, Token};
use crate::tree::Scalar;
use crate::tree::memo::PropMemo;

/// What is wrong with a value, wherever it stands.
pub(super) struct Audited {
    /// Without a place, and with every exact match bound in its `fix`.
    finding: Finding,
    /// The bytes of each raw part that exactly one token has, and that token.
    pub matches: Vec<(Range<usize>, Token)>,
    /// Whether the guard understood all of it.
    pub is_well_formed: bool,
}

impl Audited {
    /// The finding, with the parts bound that `check` passes. It is given a token and the raw text.
    pub fn finding(&self, mut check: impl FnMut(&Token, &str) -> Result<(), Withheld>) -> Finding {
        let mut finding = self.finding.clone();
        let mut safe = SmallVec::<[_; 4]>::new();
        for (span, token) in &self.matches {
            match check(token, &finding.value[span.clone()]) {
                Ok(()) => safe.push((span.clone(), token)),
                Err(why) => _ = finding.withheld.get_or_insert(why),
            }
        }
        if finding.withheld.is_some() {
            finding.unsafe_fix = std::mem::replace(&mut finding.fix, bind(&finding.value, safe));
        }
        finding
    }
}

/// Every call must give the same catalog and the same way to read values.
pub(super) struct FindingCache(PropMemo<Option<Rc<Audited>>>);

impl FindingCache {
    pub fn new() -> Self {
        Self(PropMemo::new())
    }

    pub fn declaration<'c>(
        &mut self,
        key: &str,
        value: &str,
        catalog: &'c Catalog,
        mode: CheckMode<'_, 'c>,
    ) -> Option<Rc<Audited>> {
        let audit = || audited(key, value, catalog, mode, |_| true);
        self.0.ask(key, || is_guarded(key, catalog), |known| known.get_text(value, audit))?
    }

    /// `can_hold` tells whether the document can refer to a token.
    pub fn prop(
        &mut self,
        key: &str,
        value: &Scalar,
        catalog: &Catalog,
        can_hold: impl Fn(&Token) -> bool,
    ) -> Option<Rc<Audited>> {
        let audit = || audited(key, &value.to_compact_string(), catalog, CheckMode::Document, can_hold);
        self.0.ask(key, || is_guarded(key, catalog), |known| known.get(value, audit))?
    }
}

fn audited<'c>(
    key: &str,
    value: &str,
    catalog: &'c Catalog,
    mode: CheckMode<'_, 'c>,
    can_hold: impl Fn(&Token) -> bool,
) -> Option<Rc<Audited>> {
    let audit = audit(key, value, catalog, mode)?;
    let refusal = audit.refusal();
    let mut matches = audit.exact_matches();
    matches.retain(|(_, token)| can_hold(token));
    let finding = Finding {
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
        fix: bind(value, matches.iter().cloned()),
        unsafe_fix: None,
        withheld: None,
    };
    let matches = matches.into_iter().map(|(span, token)| (span, token.clone())).collect();
    Some(Rc::new(Audited { finding, matches, is_well_formed: audit.is_well_formed }))
}
