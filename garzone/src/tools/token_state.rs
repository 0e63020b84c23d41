//! What a response remembers of its token edits, and which layers follow them.

use super::context::ToolContext;
use super::proposal::change_of;
use super::token_uses::TokenUses;
use crate::error::Result;
use crate::layout::problems::Restyled;
use crate::port::Change;
use crate::tokens::{Catalog, Theme, TokenEdit};
use crate::tree::NodeId;

impl ToolContext<'_> {
    /// The catalog without the response's token edits.
    pub fn original_catalog(&self) -> &Catalog {
        self.memory.tokens.steps.first().map_or(&self.catalog, |step| &step.before)
    }

    /// The edits and token edits so far, for a host to measure or draw.
    pub fn change_so_far(&self) -> Change {
        let token_edits = self.copy.token_edits().to_vec();
        Change { token_edits, ..change_of("", self.copy.edits().to_vec(), &self.catalog) }
    }

    /// The references in the whole tree, as the edits so far leave it.
    pub fn token_uses(&mut self) -> Result<&TokenUses> {
        let state = (self.copy.edits().len(), self.copy.draft().map(|draft| draft.revision()));
        let uses = match self.memory.tokens.uses.take().filter(|(seen, _)| *seen == state) {
            Some((_, uses)) => uses,
            None => {
                let (mut tops, mut uses) = (Vec::new(), TokenUses::default());
                for page in self.pages()? {
                    tops.extend(self.copy.lineage(page)?.pop());
                }
                tops.dedup();
                self.copy.scan(&tops, usize::MAX, &mut |node| {
                    uses.note(node, &self.catalog);
                    false
                })?;
                uses
            }
        };
        Ok(&self.memory.tokens.uses.insert((state, uses)).1)
    }

    /// The layers that follow the edit of this token under this theme.
    pub fn followers_of(&mut self, id: &str, theme: &Theme) -> Result<Vec<NodeId>> {
        let steps = self.memory.tokens.steps.iter().filter(|step| step.id == id && step.theme == *theme);
        let (steps, catalog): (Vec<_>, _) = (steps.cloned().collect(), self.catalog.clone());
        let pairs = steps.iter().map(|step| (&step.before, &step.after));
        Ok(self.token_uses()?.followers(pairs, catalog.axes(), theme))
    }

    /// The layers that look otherwise for all the token edits together.
    pub fn restyled_layers(&mut self) -> Result<Restyled> {
        let edits = self.copy.token_edits().to_vec();
        if edits.is_empty() {
            return Ok(Restyled::default());
        }
        let (before, after) = (self.original_catalog().clone(), self.catalog.clone());
        Ok(self.token_uses()?.restyled(&before, &after, &edits))
    }

    /// Counts each edit's layers again, as later calls may have bound more.
    pub fn count_followers(&mut self) -> Result<()> {
        for (at, edit) in
            self.copy.token_edits().to_vec().iter().enumerate().filter(|(_, edit)| !edit.is_kept())
        {
            let TokenEdit { token, theme, .. } = edit;
            let layers = self.followers_of(&token.id, theme)?.len();
            self.copy.set_follower_count(at, layers);
        }
        Ok(())
    }
}
