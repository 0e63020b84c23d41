//! `garzone edit FILE -m REQUEST`.

use std::path::PathBuf;

use super::desk::Desk;
use crate::cli::{ATTENTION, DONE};
use crate::{Outcome, Response, Result};

/// How far it got, even if it then failed.
#[derive(Default)]
pub struct Ending {
    pub response: Option<Response>,
    pub saved: Option<PathBuf>,
}

pub fn run(mut desk: Desk<'_>, request: &str, ending: &mut Ending) -> Result<u8> {
    let response = ending.response.insert(desk.ask(request, None, desk.cancel)?);
    // A page or a conversation that cannot be written is no reason to drop the change.
    let previewed = desk.preview(response);
    let settled = settle(&mut desk, response);
    if settled == Ok(true) {
        ending.saved = Some(desk.target.clone());
    }
    let kept = desk.keep_conversation();
    settled.and(previewed).and(kept)?;
    Ok(if response.outcome == Outcome::Asked { ATTENTION } else { DONE })
}

/// Saves if told to, and says whether it did.
fn settle(desk: &mut Desk<'_>, response: &mut Response) -> Result<bool> {
    match response.outcome {
        Outcome::Pending if is_wanted(desk)? => {
            response.apply(&mut desk.document)?;
            desk.save().map(|()| true).inspect_err(|_| {
                desk.protect();
                desk.note_unsaved();
            })
        }
        // Whoever gave -o goes on to read that file.
        Outcome::Unchanged if desk.args.output.is_some() => desk.save().map(|()| true),
        Outcome::Asked if !desk.args.json => {
            desk.console.line(match desk.args.conversation {
                Some(_) => "To answer, run this again with -m \"your answer\".",
                None => "To answer, run this again with a fuller request, or without -m to chat.",
            });
            Ok(false)
        }
        _ => Ok(false),
    }
}

fn is_wanted(desk: &Desk<'_>) -> Result<bool> {
    if desk.args.saves_unasked() || desk.args.json {
        return desk.cancel.poll().map(|()| desk.args.saves_unasked());
    }
    if !desk.console.is_interactive() {
        desk.console.line("Not saved: add --write to save, or -o OUT for a copy.");
        return Ok(false);
    }
    let answer = desk.console.confirm(format_args!("Save to {}?", desk.target.display()), desk.cancel);
    if answer != Ok(Some(true)) {
        desk.console.line("Not saved.");
    }
    Ok(answer? == Some(true))
}
