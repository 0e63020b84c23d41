//! Puts stand-ins into what a model is told, and ids back into its calls.

use std::borrow::Cow;

use super::context::ToolContext;
use super::stand_ins::StandIns;
use crate::error::Result;

impl ToolContext<'_> {
    /// `text` with a stand-in for each long id that it quotes.
    pub fn with_stand_ins(&mut self, text: String) -> Result<String> {
        if !text.split('"').any(StandIns::applies_to) {
            return Ok(text);
        }
        let mut pieces: Vec<Cow<'_, str>> = Vec::new();
        for piece in text.split('"') {
            let is_id = StandIns::applies_to(piece)
                && !pieces.last().is_some_and(|before| before.ends_with(" text="))
                && (self.stand_ins.has_shown(piece)
                    || self.host.components.iter().any(|component| component.id == piece)
                    || self.copy.find(piece)?.is_some());
            pieces.push(if is_id { self.stand_ins.shorten(piece) } else { piece.into() });
        }
        Ok(pieces.join("\""))
    }

    /// A call's arguments with the id for each stand-in. One that an earlier session showed is searched for.
    pub fn with_ids<'a>(&mut self, arguments: &'a str) -> Result<Cow<'a, str>> {
        let unknown = self.stand_ins.unknown_in(arguments);
        if !unknown.is_empty() {
            let root = self.root()?;
            let Self { copy, stand_ins, host, .. } = self;
            host.components.iter().for_each(|component| stand_ins.recall(&component.id, &unknown));
            copy.scan(&[root], usize::MAX, &mut |node| {
                stand_ins.recall(&node.id, &unknown);
                false
            })?;
        }
        Ok(self.stand_ins.expand(arguments))
    }
}
