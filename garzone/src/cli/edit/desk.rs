//! One open design with its model and conversation: what a single request and a chat have in common.

use std::path::{Path, PathBuf};

use super::Args;
use super::recovery::Recovery;
use super::reply::Reply;
use crate::cli::console::Console;
use crate::cli::diff;
use crate::cli::options::Opener;
use crate::cli::outcome::{check_output, note_seed_catalog, questions, tokens_used};
use crate::cli::styled::{DIM, Styled, count};
use crate::document::write_atomically;
use crate::provider::Quality;
use crate::{
    Cancel, Conversation, Document, Error, Outcome, Provider, Request, Response, Result, RunOptions, Usage,
    preview, respond,
};

pub struct Desk<'a> {
    pub args: &'a Args,
    pub console: &'a Console,
    pub cancel: &'a Cancel,
    pub document: Document,
    pub provider: Provider,
    pub conversation: Conversation,
    /// Where saving writes.
    pub target: PathBuf,
    pub recovery: Recovery,
    options: RunOptions,
}

impl<'a> Desk<'a> {
    pub fn open(args: &'a Args, file: &Path, console: &'a Console, cancel: &'a Cancel) -> Result<Self> {
        let target = args.output.clone().unwrap_or_else(|| file.into());
        let opener = Opener::new(&args.tokens);
        let mut document = opener.open(file)?;
        opener.prepare(file, console)?;
        let options = args.aim(&mut document)?;
        check_output("-o", &target, None)?;
        for (option, output) in [("--preview", &args.preview), ("--conversation", &args.conversation)] {
            for (output, design) in output.iter().flat_map(|output| [(output, file), (output, &target)]) {
                check_output(option, output, Some(design))?;
            }
        }
        let conversation =
            args.conversation.as_deref().map(read_conversation).transpose()?.unwrap_or_default();
        let provider = args.model.provider()?;
        if let label @ (Quality::Basic | Quality::Weak) = provider.quality() {
            console.note(format_args!(
                "{} measured as {} in `garzone eval`: review its edits",
                provider.model(),
                label.as_str()
            ));
        }
        if document.catalog().is_seed() {
            note_seed_catalog(console, file.display());
        }
        if let Some(copy) = Recovery::left_behind(&target) {
            console.note(format_args!("{} holds changes that an earlier run did not save", copy.display()));
        }
        let recovery = Recovery::default();
        Ok(Self { args, console, cancel, document, provider, conversation, target, recovery, options })
    }

    /// Runs a request and shows what came of it. The edits are left pending.
    pub fn ask(&mut self, text: &str, label: Option<String>, cancel: &Cancel) -> Result<Response> {
        let options = RunOptions { label, ..self.options.clone() };
        let mut request =
            Request::new(text).options(options).cancel(cancel).conversation(&mut self.conversation);
        if !self.args.json {
            let mut reply = Reply::new(self.console);
            request = request.on_event(move |event| reply.hear(event));
        }
        let response = respond(&mut self.document, &mut self.provider, request)?;
        if !self.args.json {
            self.console.print(&self.describe(&response)?);
        }
        Ok(response)
    }

    fn describe(&self, response: &Response) -> Result<Styled> {
        let (mut out, summary) = match response.outcome {
            Outcome::Pending | Outcome::Committed => {
                let after = self.document.with_change(response.change())?;
                let summary = format!("{}.", count(response.edits().len(), "edit"));
                (diff::render(&self.document, &after, response.change()), summary)
            }
            Outcome::Asked => {
                let questions = questions(&response.clarifications, &self.document.catalog(), true);
                (questions, "Nothing is changed until the question is answered.".into())
            }
            Outcome::Unchanged => (Styled::new(), "Nothing changed.".into()),
        };
        if !out.is_empty() {
            out.end();
        }
        out.plain(summary);
        if response.usage != Usage::default() {
            let turns = count(response.turns as usize, "turn");
            out.paint(DIM, format_args!(" {turns}, {}.", tokens_used(response.usage)));
        }
        out.end();
        Ok(out)
    }

    /// Writes the page that `--preview` asks for.
    pub fn preview(&self, response: &Response) -> Result<()> {
        let Some(path) = &self.args.preview else { return Ok(()) };
        let page = match response.outcome {
            Outcome::Pending => preview::change(&self.document, response.change())?,
            _ => preview::page(&self.document),
        };
        write_atomically(path, page.as_bytes())?;
        if !self.args.json {
            self.console.line(format_args!("Wrote {}.", path.display()));
        }
        Ok(())
    }

    pub fn save(&mut self) -> Result<()> {
        self.document.save_as(&self.target)?;
        self.recovery.clear();
        if !self.args.json {
            self.console.line(format_args!("Saved {}.", self.target.display()));
        }
        Ok(())
    }

    /// Brings the recovery copy in step with the document.
    pub fn protect(&mut self) {
        if !self.document.is_modified() {
            self.recovery.clear();
        } else if let Err(error) = self.recovery.keep(&self.document, &self.target) {
            self.console.note(format_args!("no copy of the unsaved changes could be kept: {error}"));
        }
    }

    /// Says where the changes are that the design's file did not get.
    pub fn note_unsaved(&self) {
        let target = self.target.display();
        match self.recovery.path() {
            Some(copy) => self
                .console
                .note(format_args!("{target} was not saved; the changes are in {}", copy.display())),
            None if self.document.is_modified() => self.console.note(format_args!("{target} was not saved")),
            None => {}
        }
    }

    /// Writes the file that `--conversation` names, as it should be read if no more is saved.
    pub fn keep_conversation(&self) -> Result<()> {
        let Some(path) = &self.args.conversation else { return Ok(()) };
        let mut conversation = self.conversation.clone();
        if self.document.is_modified() {
            conversation.mark_undone();
        }
        write_atomically(path, conversation.to_json().as_bytes())
    }
}

fn read_conversation(path: &Path) -> Result<Conversation> {
    match std::fs::read_to_string(path) {
        // An empty file is what `mktemp` and `touch` make.
        Ok(json) if json.trim().is_empty() => Ok(Conversation::new()),
        Ok(json) => Conversation::from_json(&json).map_err(|error| error.at(path.display())),
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => Ok(Conversation::new()),
        Err(cause) => Err(Error::io(path, &cause)),
    }
}
