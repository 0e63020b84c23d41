//! A session on a file that others may save meanwhile.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::cancel::Cancel;
use crate::context::compose_token_context_message;
use crate::document::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::tools::{CallStatus, Session, SessionOptions, is_read_tool};

/// First, since clients cut long instructions short.
const USAGE: &str = "These tools edit one design file. Start with readSubtree. Edits collect in a working copy: \
                     commit saves them as one step, and discard drops them. A call that fails or is refused \
                     changes nothing, and earlier edits stand.";
const SEED: &str = "The file has no tokens, so those below are Garzone's seed catalog: tell the user so.";

type Open = Box<dyn Fn() -> Result<Document> + Send>;

pub(super) struct Answer {
    pub text: String,
    pub is_error: bool,
}

pub(super) struct Workbench {
    open: Open,
    path: PathBuf,
    session: Session<Document>,
    /// The file as it was before the session's document was read, if that is known.
    read_at: Option<Stamp>,
    instructions: String,
}

/// A cheap sign of change, for reads. A commit does not rely on it.
type Stamp = (SystemTime, u64);

impl Workbench {
    pub fn open(open: Open, options: SessionOptions) -> Result<Self> {
        let document = open()?;
        let path = document
            .path()
            .ok_or_else(|| Error::invalid_input("the document has no file to save to"))?
            .into();
        let session = Session::open_with(document, options)?;
        let context = compose_token_context_message(session.catalog()).content;
        let seed = session.catalog().is_seed().then_some(SEED);
        let instructions =
            [Some(USAGE), seed, Some(&context)].into_iter().flatten().collect::<Vec<_>>().join("\n\n");
        Ok(Self { open, path, session, read_at: None, instructions })
    }

    pub fn instructions(&self) -> &str {
        &self.instructions
    }

    pub fn uncommitted(&self) -> usize {
        self.session.edits().len()
    }

    fn stamp(&self) -> Option<Stamp> {
        let file = self.path.metadata().ok()?;
        Some((file.modified().ok()?, file.len()))
    }

    fn reload(&mut self) -> Result<()> {
        let stamp = self.stamp();
        *self.session.port_mut() = (self.open)()?;
        self.session.discard();
        self.read_at = stamp;
        Ok(())
    }

    /// Runs one of the twelve tools. It sees the file as it now is, unless edits are waiting.
    pub fn call(&mut self, name: &str, arguments: &str) -> Result<Answer> {
        let is_outdated = self.read_at.is_none() || self.read_at != self.stamp();
        let has_edits = self.uncommitted() > 0;
        if is_outdated && !has_edits {
            self.reload()?;
        }
        let result = self.session.call(name, arguments)?;
        let mut text = result.content;
        if !is_read_tool(name) && self.uncommitted() > 0 {
            text += &format!("\nEdits waiting for commit: {}.", self.uncommitted());
        }
        if is_outdated && has_edits {
            text += "\nThe file has changed on disk, which reads will show after commit or discard. \
                     commit keeps that change, or fails if it clashes with yours.";
        }
        Ok(Answer { text, is_error: result.status != CallStatus::Ok })
    }

    /// Applies the edits to the file as it now is, so that unrelated changes to it are kept.
    pub fn commit(&mut self) -> Answer {
        let proposal = self.session.propose("MCP");
        let edits = proposal.change().edits.len();
        let saved = || {
            let mut latest = (self.open)()?;
            proposal.apply(&mut latest, &Cancel::new())?;
            latest.save()
        };
        if edits > 0
            && let Err(error) = saved()
        {
            let advice = match error.kind() {
                ErrorKind::Conflict => "Call discard, read the design again, and make the edits anew",
                _ => "The edits are still waiting; commit again once that is mended",
            };
            return Answer { text: format!("Error: {error}.\nNothing was saved. {advice}."), is_error: true };
        }
        self.start_afresh();
        let text =
            if edits == 0 { "There is nothing to save.".into() } else { format!("Edits saved: {edits}.") };
        Answer { text, is_error: false }
    }

    pub fn discard(&mut self) -> Answer {
        let text = format!("Edits dropped: {}.", self.uncommitted());
        self.start_afresh();
        Answer { text, is_error: false }
    }

    fn start_afresh(&mut self) {
        self.session.discard();
        self.read_at = None;
    }
}
