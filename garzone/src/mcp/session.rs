//! A session on a file that others may save meanwhile.

use std::cell::LazyCell;
use std::path::PathBuf;
use std::time::SystemTime;

use serde_json::Value;

use crate::cancel::Cancel;
use crate::context::Audience;
use crate::document::Document;
use crate::error::{Error, ErrorKind, Result};
use crate::file::{RecoveryCopy, retry_conflicts};
use crate::message::{Image, ToolSpec};
use crate::tokens::TokenEdit;
use crate::tools::{CallStatus, Proposal, Session, SessionOptions, count_all, list_problems, some_ids};
use crate::tree::Library;
use crate::tree::quote::quoted_up_to;

/// First, since clients cut long instructions short.
const USAGE: &str = "These tools edit one design file. Start with readSubtree. Edits collect in a working copy \
                     until commit. A call that fails changes nothing, and earlier edits stand.";
const SEED: &str = "The file has no tokens, so those below are Garzone's seed catalog: tell the user so.";

type Open = Box<dyn Fn() -> Result<Document> + Send>;

pub(super) struct ToolReply {
    pub text: String,
    pub images: Vec<Image>,
    pub is_error: bool,
}

impl ToolReply {
    fn ok(text: String) -> Self {
        Self { text, images: Vec::new(), is_error: false }
    }

    pub fn error(text: String) -> Self {
        Self { is_error: true, ..Self::ok(text) }
    }
}

pub(super) struct FileSession {
    open: Open,
    path: PathBuf,
    session: Session<Document>,
    /// The file and its libraries as they were before the session's document was read, if that is known.
    read_at: Option<Vec<Option<FileVersion>>>,
    instructions: String,
}

/// A cheap sign of change, for reads. A commit does not rely on it.
type FileVersion = (SystemTime, u64);

impl FileSession {
    pub fn open(open: Open, options: SessionOptions) -> Result<Self> {
        let document = open()?;
        let path = document
            .path()
            .ok_or_else(|| Error::invalid_input("the document has no file to save to"))?
            .into();
        let mut session = Session::open_with(document, options)?;
        let context = session.system_message_for(Audience::McpAgent)?.content;
        let seed = session.catalog().is_seed().then_some(SEED);
        let missing = session.port().libraries().iter().find_map(Library::warning);
        let missing = missing.map(|warning| format!("Tell the user that {warning}."));
        let grant = session.grant_note();
        let unselected = session.port().selection().is_empty().then_some("Nothing is selected.");
        let parts = [Some(USAGE), unselected, seed, missing.as_deref(), grant.as_deref(), Some(&context)];
        let instructions = parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n");
        Ok(Self { open, path, session, read_at: None, instructions })
    }

    pub fn instructions(&self) -> &str {
        &self.instructions
    }

    pub fn tool_specs(&self) -> &'static [ToolSpec] {
        self.session.tool_specs()
    }

    pub fn uncommitted(&self) -> usize {
        count_all(self.session.edits(), self.session.token_edits())
    }

    fn file_version(&self) -> Option<Vec<Option<FileVersion>>> {
        let version =
            |path: &PathBuf| path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        let libraries = self.session.port().library_files().iter().map(version);
        Some([Some(version(&self.path)?)].into_iter().chain(libraries).collect())
    }

    fn reload(&mut self) -> Result<()> {
        let file_version = self.file_version();
        *self.session.port_mut() = (self.open)()?;
        self.session.discard();
        self.read_at = file_version;
        Ok(())
    }

    /// Runs one of the tools. It sees the file as it now is, unless edits are waiting.
    pub fn call(&mut self, name: &str, arguments: &str) -> Result<ToolReply> {
        let is_outdated = self.read_at.is_none() || self.read_at != self.file_version();
        let has_edits = self.uncommitted() > 0;
        if is_outdated && !has_edits {
            self.reload()?;
        }
        let result = self.session.call(name, arguments)?;
        let mut text = result.content;
        if !has_edits && self.uncommitted() > 0 {
            text += "\nNothing is saved until commit.";
        }
        if is_outdated && has_edits {
            text += "\nThe file has changed on disk, which reads will show after commit or discard. \
                     commit keeps that change, or fails if it clashes with yours.";
        }
        Ok(ToolReply { text, images: result.images, is_error: result.status != CallStatus::Ok })
    }

    /// Applies the edits to the file as it now is, so that unrelated changes to it are kept.
    pub fn commit(&mut self) -> ToolReply {
        let proposal = self.session.propose("MCP");
        let edits = count_all(&proposal.change().edits, &proposal.change().token_edits);
        // A save that comes between the read and this one's is no clash yet: the next read tells.
        let mut gained = Vec::new();
        let saved = || {
            retry_conflicts(|| match self.latest_with(&proposal) {
                Ok(mut latest) => {
                    gained = latest.variables_gained(self.session.port(), &proposal.change().token_edits);
                    latest.save().map(Ok)
                }
                Err(error) => Ok(Err(error)),
            })
        };
        let failure = match (edits > 0).then(saved) {
            None | Some(Ok(Ok(()))) => None,
            Some(Ok(Err(error))) if error.kind() == ErrorKind::Conflict => {
                Some((error, "Call discard, read the design again, and make the edits anew"))
            }
            Some(Ok(Err(error)) | Err(error)) => {
                Some((error, "The edits are still waiting; commit again once that is mended"))
            }
        };
        if let Some((error, advice)) = failure {
            return ToolReply::error(format!("Error: {error}.\nNothing was saved. {advice}."));
        }
        let mut text = list_token_edits(&proposal.change().token_edits);
        text +=
            &if edits == 0 { "There is nothing to save.".into() } else { format!("Edits saved: {edits}.") };
        // Others may have been saved meanwhile by someone else.
        gained.retain(|variable| proposal.change().tokens.iter().any(|used| used.id == variable.id));
        if !gained.is_empty() {
            let names: Vec<_> = gained.iter().map(|variable| &variable.name).collect();
            text += &format!(" The file gains the variables that they use: {}.", some_ids(&names, 8));
        }
        let report = self.session.problems().unwrap_or_default();
        if !report.problems.is_empty() {
            text += "\nThey add these problems, which the user should know of:";
            let list = list_problems(&report.problems, |_| None);
            text += &self.session.with_stand_ins(list.clone()).unwrap_or(list);
        }
        text.extend(report.unchecked.iter().flat_map(|note| ["\n", note]));
        let before = self.session.port().clone();
        let before = LazyCell::new(|| before.to_text());
        self.session.withhold_new_images(|source| before.contains(&Value::from(source).to_string()));
        self.start_afresh();
        ToolReply::ok(text)
    }

    fn latest_with(&self, proposal: &Proposal) -> Result<Document> {
        let mut latest = (self.open)()?;
        proposal.apply(&mut latest, &Cancel::new())?;
        Ok(latest)
    }

    /// Keeps the waiting edits beside the file: on top of what it now holds, or after a clash, of what was read.
    pub fn write_recovery_copy(&mut self) -> Result<Option<PathBuf>> {
        let proposal = self.session.propose("MCP");
        if proposal.change().is_empty() {
            return Ok(None);
        }
        let edited =
            self.latest_with(&proposal).or_else(|_| self.session.port().with_change(proposal.change()))?;
        RecoveryCopy::default().write(&edited.to_text(), &self.path, edited.file()).map(Some)
    }

    pub fn discard(&mut self) -> ToolReply {
        let text = format!("Edits dropped: {}.", self.uncommitted());
        self.start_afresh();
        ToolReply::ok(text)
    }

    fn start_afresh(&mut self) {
        self.session.discard();
        self.read_at = None;
    }
}

/// A line for each token that was added or changed.
fn list_token_edits(edits: &[TokenEdit]) -> String {
    let lines = TokenEdit::summary(edits).map(|line| format!("- {}\n", quoted_up_to(&line, 300)));
    let list: String = lines.collect();
    if list.is_empty() { list } else { format!("Tokens saved, which the user should know of:\n{list}") }
}
