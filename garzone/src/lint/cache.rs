//! The findings of stored values against one catalog. Files repeat their values, so each is audited once.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use compact_str::ToCompactString;
use smallvec::SmallVec;

use super::finding::{Finding, Withheld};
use super::readers::reading::COMPUTED;
use super::readers::spelling::{Complaint, Match, Spelling, Written, held_color};
use crate::guard::Reason;
use crate::guard::stored::{CheckMode, audit, bind, is_guarded};
use crate::tokens::{Catalog, Token};
use crate::tree::memo::PropMemo;
use crate::tree::{Scalar, Text};

/// What is wrong with a value, wherever it stands.
pub(super) struct Audited {
    /// Without a place, and with every exact match bound in its `fix`.
    finding: Finding,
    /// The bytes of each raw part that exactly one token has, and that token.
    pub matches: Vec<(Range<usize>, Token)>,
    /// The bytes that the message is about.
    part: Range<usize>,
    /// Whether the guard understood all of it.
    pub is_well_formed: bool,
    /// Whether each token that it offers is a custom property.
    pub is_all_css: bool,
}

impl Audited {
    /// The finding, with the parts bound that `check` passes. It is given a token and the raw text.
    pub fn finding(&self, check: impl FnMut(&Token, &str) -> Result<(), Withheld>) -> Finding {
        let bound = |matches: &[Match<'_>]| bind(&self.finding.value, matches.iter().cloned());
        self.with_fixes(self.finding.clone(), |_| true, check, bound)
    }

    /// The [finding](Self::finding) of a declaration that is not plain CSS, in the language of its file.
    pub fn spelled(
        &self,
        spelling: &dyn Spelling,
        written: Written<'_>,
        check: impl FnMut(&Token, &str) -> Result<(), Withheld>,
    ) -> Finding {
        let Finding { reason, message, .. } = &self.finding;
        let complaint = Complaint { reason: *reason, part: self.part.clone(), message };
        let is_written = |part: &Range<usize>| written.replaced_at(part).is_none();
        let bound = |matches: &[Match<'_>]| matches.first().and_then(|_| spelling.fix(written, matches));
        let matches = self.matches.iter().filter(|(part, _)| is_written(part));
        let (key, value) = spelling.subject(written);
        let finding = Finding {
            key,
            value,
            message: spelling.message(written, &complaint).map_or_else(|| message.clone(), Into::into),
            candidates: self.candidates(spelling, written),
            fix: bound(&matches.map(|(part, token)| (part.clone(), token)).collect::<Vec<_>>()),
            ..self.finding.clone()
        };
        if finding.fix.is_none() { finding } else { self.with_fixes(finding, is_written, check, bound) }
    }

    pub fn reason(&self) -> Reason {
        self.finding.reason
    }

    /// The finding of a declaration that has this raw colour behind `reference`. Its fix is not at this place.
    pub fn behind(&self, reference: &str, spelling: &dyn Spelling, written: Written<'_>) -> Finding {
        let (key, value) = spelling.subject(written);
        let message = held_color(reference, &self.finding.value[self.part.clone()]).into();
        let candidates = self.candidates(spelling, written);
        Finding { key, value, message, candidates, fix: None, ..self.finding.clone() }
    }

    fn candidates(&self, spelling: &dyn Spelling, written: Written<'_>) -> Arc<[String]> {
        let tokens = self.finding.candidates.iter().filter_map(|id| written.catalog.get(id));
        tokens.filter_map(|token| spelling.candidate(written, token)).collect()
    }

    /// `finding` has every match bound that `is_fixable`. Those that fail the `check` move to its `unsafe_fix`.
    fn with_fixes(
        &self,
        mut finding: Finding,
        is_fixable: impl Fn(&Range<usize>) -> bool,
        mut check: impl FnMut(&Token, &str) -> Result<(), Withheld>,
        bound: impl Fn(&[Match<'_>]) -> Option<Text>,
    ) -> Finding {
        let mut safe = SmallVec::<[_; 4]>::new();
        for (span, token) in self.matches.iter().filter(|(span, _)| is_fixable(span)) {
            match check(token, &self.finding.value[span.clone()]) {
                Ok(()) => safe.push((span.clone(), token)),
                Err(why) => _ = finding.withheld.get_or_insert(why),
            }
        }
        if finding.withheld.is_some() {
            finding.unsafe_fix = std::mem::replace(&mut finding.fix, bound(&safe));
        }
        finding
    }
}

/// Every call must give the same catalog and the same way to read values.
pub(super) struct FindingCache {
    known: PropMemo<Option<Rc<Audited>>>,
    disabled: Vec<String>,
}

impl FindingCache {
    pub fn new() -> Self {
        Self::without(&[])
    }

    /// One that passes over these kinds of finding.
    pub fn without(disabled: &[String]) -> Self {
        Self { known: PropMemo::new(), disabled: disabled.to_vec() }
    }

    /// `None` if the prop is not guarded.
    pub fn declaration<'c>(
        &mut self,
        key: &str,
        value: &str,
        catalog: &'c Catalog,
        mode: CheckMode<'_, 'c>,
    ) -> Option<Option<Rc<Audited>>> {
        let audit = || audited(key, value, catalog, mode, &self.disabled, |_| true);
        self.known.ask(key, || is_guarded(key, catalog), |known| known.get_text(value, audit))
    }

    /// `can_hold` tells whether the document can refer to a token.
    pub fn prop(
        &mut self,
        key: &str,
        value: &Scalar,
        catalog: &Catalog,
        can_hold: impl Fn(&Token) -> bool,
    ) -> Option<Rc<Audited>> {
        let audit = || {
            audited(key, &value.to_compact_string(), catalog, CheckMode::Document, &self.disabled, can_hold)
        };
        self.known.ask(key, || is_guarded(key, catalog), |known| known.get(value, audit))?
    }
}

fn audited<'c>(
    key: &str,
    value: &str,
    catalog: &'c Catalog,
    mode: CheckMode<'_, 'c>,
    disabled: &[String],
    can_hold: impl Fn(&Token) -> bool,
) -> Option<Rc<Audited>> {
    let is_off = |reason: Reason| {
        disabled.iter().any(|kind| kind == reason.as_str())
            // A computed part may be any number of words, or `!important`.
            || reason == Reason::Unparseable && value.contains(COMPUTED)
            // It hides the declaration from all but an old Internet Explorer.
            || matches!(reason, Reason::UnknownToken | Reason::Unparseable) && value.ends_with("\\9")
    };
    let audit = audit(key, value, catalog, mode)?.without(is_off)?;
    let refusal = audit.refusal();
    let mut matches = audit.exact_matches();
    matches.retain(|(_, token)| can_hold(token));
    // A value may span lines.
    let message = refusal.statement().split_whitespace().collect::<Vec<_>>().join(" ");
    let finding = Finding {
        candidates: refusal.candidates().map(|token| token.id.clone()).collect(),
        fix: bind(value, matches.iter().cloned()),
        ..Finding::new(key, value, refusal.fault.problem.reason(), message)
    };
    let is_all_css =
        refusal.candidates().chain(matches.iter().map(|(_, token)| *token)).all(|one| one.language.is_none());
    let matches = matches.into_iter().map(|(span, token)| (span, token.clone())).collect();
    Some(Rc::new(Audited {
        finding,
        matches,
        part: refusal.fault.span.clone(),
        is_well_formed: audit.is_well_formed,
        is_all_css,
    }))
}
