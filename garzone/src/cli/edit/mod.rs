//! `garzone edit`: one request on one file, a chat, or one request on many files.

mod args;
mod chat;
mod exchange;
mod once;
mod reply;
mod session;

use std::path::Path;

pub use args::Args;

use self::session::EditSession;
use super::batch::{Batch, PendingChange};
use super::console::Console;
use super::interrupt::Interrupt;
use super::options::Opener;
use super::outcome::FileJson;
use crate::{Cancel, Error, Event, Request, Result, respond};

pub fn run(args: &Args, console: &Console, cancel: &Cancel, interrupt: &Interrupt) -> Result<u8> {
    match (&args.files[..], &args.message) {
        ([file], Some(request)) => one_request(args, file, request, console, cancel),
        ([file], None) if console.is_interactive() => {
            chat::run(EditSession::open(args, file, console, cancel)?, interrupt)
        }
        ([_], None) => Err(Error::invalid_input("a chat needs a terminal; give the request with -m \"...\"")),
        (_, Some(request)) => many_files(args, request, console, cancel),
        (_, None) => {
            Err(Error::invalid_input("a chat is about one file; for several, give a request with -m \"...\""))
        }
    }
}

fn one_request(args: &Args, file: &Path, request: &str, console: &Console, cancel: &Cancel) -> Result<u8> {
    let mut progress = once::Progress::default();
    let ran = EditSession::open(args, file, console, cancel)
        .and_then(|session| once::run(session, request, &mut progress));
    if args.json {
        console.json(&FileJson::new(
            file,
            progress.saved.as_deref(),
            progress.response.as_ref(),
            ran.as_ref().err(),
        ));
    }
    ran
}

fn many_files(args: &Args, request: &str, console: &Console, cancel: &Cancel) -> Result<u8> {
    let for_one_file =
        [("-o", &args.output), ("--preview", &args.preview), ("--conversation", &args.conversation)];
    if let Some((option, _)) = for_one_file.iter().find(|(_, path)| path.is_some()) {
        return Err(Error::invalid_input(format!(
            "{option} goes with one FILE, and {} were given",
            args.files.len()
        )));
    }
    let (images, provider) = (args.images()?, args.model.provider()?);
    let (opener, jobs) = (Opener::new(&args.tokens).with_fonts(&args.checks.fonts), args.jobs.into());
    let batch = Batch { files: &args.files, opener, jobs, write: args.write, json: args.json, console };
    batch.run(cancel, |document, stop, used| {
        let options = args.select_and_fence(document)?;
        let request =
            Request::new(request).images(images.clone()).options(options).cancel(stop).on_event(|event| {
                match event {
                    Event::Done(response) => *used += response.usage,
                    Event::Error(error) => *used += error.usage(),
                    Event::Retry(retry) => console.note(retry),
                    _ => {}
                }
            });
        let response = respond(document, &mut provider.clone(), request)?;
        let (change, clarifications) = (response.change().clone(), response.clarifications.clone());
        let (problems, unchecked) = (response.problems.clone(), response.unchecked.clone());
        Ok(PendingChange { change, clarifications, problems, unchecked, response: Some(response) })
    })
}
