//! The token edits of a working copy.

use super::store::WorkingCopy;
use crate::port::{Draft, ToolPort};
use crate::tokens::{Catalog, TokenEdit};
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::read::quote::quoted_up_to;
use crate::tree::{Edit, Node, Scalar};

impl<P: ToolPort + ?Sized> WorkingCopy<P> {
    pub fn token_edits(&self) -> &[TokenEdit] {
        &self.state.token_edits
    }

    /// Grows whenever the token edits change, also when a call is taken back.
    pub fn token_revision(&self) -> u64 {
        self.state.token_revision
    }

    pub fn set_follower_count(&mut self, edit: usize, layers: usize) {
        self.state.token_edits[edit].layers = layers;
    }

    /// The catalog that these token edits would make of `original`, and the draft for it if the host has those.
    pub fn try_token_edits(
        &self,
        edits: &[TokenEdit],
        original: &Catalog,
    ) -> CallResult<(Catalog, Option<Box<dyn Draft>>)> {
        match self.draft().map(|draft| draft.with_token_edits(edits)) {
            Some(Ok(Some((draft, catalog)))) => {
                Ok((catalog.with_props(&original.options().props), Some(draft)))
            }
            Some(Err(veto)) => malformed!("The editor refuses this: {}", quoted_up_to(&veto.reason, 600)),
            Some(Ok(None)) | None => Ok((original.with_edits(edits), None)),
        }
    }

    /// Replaces the token edits. A commit applies them first, so the other edits are made again on their `draft`.
    pub fn set_token_edits(
        &mut self,
        edits: Vec<TokenEdit>,
        mut draft: Option<Box<dyn Draft>>,
    ) -> CallResult<()> {
        if let Some(draft) = draft.as_mut().filter(|_| !self.state.edits.is_empty()) {
            if let Err(veto) = draft.apply(&self.state.edits) {
                malformed!("An earlier edit would no longer fit: {}", quoted_up_to(&veto.reason, 600));
            }
            draft.keep();
        }
        let replaced = self.swap_tokens(edits, draft);
        // A call may set several, and is taken back to before the first.
        self.state.replaced_tokens.get_or_insert(replaced);
        Ok(())
    }
}

/// The edit as a host can judge it before it has the token edits: with the value of each new token in its place,
/// and without a theme that may be new.
pub(super) fn without_new_tokens(edit: &Edit, token_edits: &[TokenEdit]) -> Edit {
    let known = |key: &str, value: &Scalar| {
        let Some(text) = value.as_str().filter(|_| !matches!(key, "text" | "name")) else {
            return Some(value.clone());
        };
        let mut themes = token_edits.iter().flat_map(|edit| &edit.theme);
        if key == "theme" && themes.any(|(axis, value)| text.contains(&format!("{axis}={value}"))) {
            return None;
        }
        let new = token_edits.iter().filter(|edit| edit.was.is_none()).map(|edit| &edit.token);
        Some(
            new.fold(text.to_owned(), |text, token| text.replace(&token.reference(), &token.value))
                .as_str()
                .into(),
        )
    };
    let mut edit = edit.clone();
    let mut nodes: Vec<&mut Node> = Vec::new();
    match &mut edit {
        Edit::Set { key, value, .. } => *value = value.as_ref().and_then(|value| known(key, value)),
        Edit::Insert { node, .. } => nodes.push(node),
        Edit::Move { .. } | Edit::Remove { .. } => {}
    }
    while let Some(Node { props, children, .. }) = nodes.pop() {
        for (key, value) in props.clone().iter() {
            props.set(key, known(key, value));
        }
        nodes.extend(children);
    }
    edit
}
