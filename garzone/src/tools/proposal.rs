//! A change that is ready to commit, with all that must still hold when it does.

use foldhash::HashSet;

use super::working_copy::ReadSet;
use crate::cancel::Cancel;
use crate::error::{Error, ErrorKind, Result};
use crate::guard::{check_scalar, refused_spans, tokens_in};
use crate::port::{Change, ToolPort, live_catalog};
use crate::tokens::{Catalog, Token, TokenEdit};
use crate::tree::{Edit, for_each_value};

/// Edits that have passed the guard and wait to be applied.
#[derive(Clone, Debug)]
pub struct Proposal {
    change: Change,
    read_set: ReadSet,
    /// Before the token edits.
    original: Catalog,
    catalog: Catalog,
}

impl Proposal {
    pub(super) fn new(
        label: &str,
        edits: Vec<Edit>,
        token_edits: Vec<TokenEdit>,
        read_set: ReadSet,
        [original, catalog]: [Catalog; 2],
    ) -> Self {
        let change = Change { token_edits, ..change_of(label, edits, &catalog) };
        Self { change, read_set, original, catalog }
    }

    /// Whether the values were held to the seed catalog.
    pub(crate) fn used_seed_catalog(&self) -> bool {
        self.original.is_seed()
    }

    /// What the host would be given.
    pub fn change(&self) -> &Change {
        &self.change
    }

    pub(super) fn into_change(self) -> Change {
        self.change
    }

    /// Commits, unless something that the edits rely on has changed since it was read.
    ///
    /// # Errors
    /// [`ErrorKind::Conflict`], [`ErrorKind::Cancelled`] or the port's own. Nothing is applied then.
    pub fn apply(&self, port: &mut dyn ToolPort, cancel: &Cancel) -> Result<()> {
        if self.change.token_edits.is_empty() {
            self.verify_tokens(&self.live_catalog(port)?)?;
        }
        cancel.poll()?;
        // A probe is the host's code, which must not run under the document's lock.
        port.exclusively(&|locked| self.commit(locked, || cancel.check()))
            .unwrap_or_else(|| self.commit(port, || cancel.poll()))
    }

    fn commit(&self, port: &mut dyn ToolPort, unless_cancelled: impl Fn() -> Result<()>) -> Result<()> {
        // Under the lock, or it could overwrite what the user gives the same token.
        if !self.change.token_edits.is_empty() {
            self.verify_token_edits(port)?;
        }
        self.read_set.verify(port)?;
        unless_cancelled()?;
        port.commit(&self.change).map_err(|failure| self.read_set.explain(failure))
    }

    fn live_catalog(&self, port: &mut dyn ToolPort) -> Result<Catalog> {
        let live = live_catalog(port)?.with_props(&self.original.options().props);
        // A host's own catalog comes without the axes.
        let axes = if live.axes().is_empty() { self.original.axes() } else { live.axes() };
        Ok(live.with_axes(axes.to_vec()))
    }

    fn verify_token_edits(&self, port: &mut dyn ToolPort) -> Result<()> {
        let (live, edits) = (self.live_catalog(port)?, &self.change.token_edits);
        if !port.describe()?.token_edits {
            return Err(tokens_changed("the editor no longer takes token edits"));
        }
        if live == self.original {
            return Ok(());
        }
        for TokenEdit { token, theme, alias, .. } in edits {
            let [then, now] = [&self.original, &live].map(|catalog| catalog.under(theme));
            let differs = |spelling: &&String| {
                let [then, now] = [&then, &now].map(|catalog| catalog.resolve(spelling));
                then.map(|token| (&token.value, &token.themed))
                    != now.map(|token| (&token.value, &token.themed))
            };
            if let Some(changed) = [&token.id, &token.name].into_iter().chain(alias).find(differs) {
                return Err(tokens_changed(changed));
            }
        }
        let drafted = port.draft()?.map(|draft| draft.with_token_edits(edits)).transpose();
        let drafted = drafted.map_err(|veto| tokens_changed(&veto.reason))?.flatten();
        self.verify_tokens(
            &drafted.map_or_else(
                || live.with_edits(edits),
                |(_, catalog)| catalog.with_props(&live.options().props),
            ),
        )
    }

    fn verify_tokens(&self, live: &Catalog) -> Result<()> {
        if *live == self.catalog {
            return Ok(());
        }
        let is_intact = |token: &&Token| {
            // The first of its themed values only says what it is an alias of, or repeats its value.
            let has_same_themes = |now: &Token| now.themed.iter().skip(1).eq(token.themed.iter().skip(1));
            live.get(&token.id).is_some_and(|now| now.value == token.value && has_same_themes(now))
        };
        let mut changed =
            self.change.tokens.iter().find(|token| !is_intact(token)).map(|token| token.id.clone());
        for_each_value(&self.change.edits, |key, value| {
            let stored = |catalog| check_scalar(key, value, catalog).ok();
            let refused = |catalog| refused_spans(key, value.as_str().unwrap_or_default(), catalog);
            let has_changed = || match stored(&self.catalog) {
                Some(then) => stored(live) != Some(then),
                // A duplicate or a swap may carry parts that never passed. The others still must.
                None => {
                    let then: HashSet<_> = refused(&self.catalog).into_iter().collect();
                    refused(live).iter().any(|span| !then.contains(span))
                }
            };
            if changed.is_none() && has_changed() {
                changed = Some(format!("{key}: {value}"));
            }
        });
        changed.map_or(Ok(()), |what| Err(tokens_changed(&what)))
    }
}

fn tokens_changed(what: &str) -> Error {
    let message = format!("the tokens changed meanwhile ({what}), so nothing was applied; ask again");
    Error::new(ErrorKind::Conflict, message)
}

/// The edits with the tokens that they use.
pub(crate) fn change_of(label: &str, edits: Vec<Edit>, catalog: &Catalog) -> Change {
    let tokens = tokens_of(&edits, catalog);
    Change { label: label.into(), edits, tokens, token_edits: Vec::new() }
}

/// Each token that the edits use, once.
pub(crate) fn tokens_of(edits: &[Edit], catalog: &Catalog) -> Vec<Token> {
    let mut seen_values = HashSet::default();
    let mut seen_tokens = HashSet::default();
    let mut tokens = Vec::new();
    for_each_value(edits, |key, value| {
        // Words seldom repeat, and hold no token.
        if !matches!(key, "text" | "name")
            && value.as_str().is_none_or(|text| seen_values.insert((key, text)))
        {
            let used = tokens_in(key, value, catalog).into_iter();
            tokens.extend(used.filter(|token| seen_tokens.insert(&token.id)).cloned());
        }
    });
    tokens
}

/// How many edits of nodes and tokens a person would count.
#[cfg(any(feature = "cli", feature = "mcp"))]
pub(crate) fn count_all(edits: &[Edit], token_edits: &[TokenEdit]) -> usize {
    crate::tree::count_edits(edits) + token_edits.iter().filter(|edit| !edit.is_kept()).count()
}
