//! The standard streams. Results go to stdout; notes, errors, prompts and progress go to stderr.

use std::fmt::{Display, Write as _};
use std::io::{self, IsTerminal, Write};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use anstream::{AutoStream, ColorChoice};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::styled::{BOLD, CYAN, RED, Styled, YELLOW, is_active};
use crate::{Cancel, Error, ErrorKind, Result};

pub struct Console {
    stdout_colour: ColorChoice,
    stderr_colour: ColorChoice,
    /// Why a result could not be printed. The work goes on, so that it is not left half done.
    failure: OnceLock<io::Error>,
}

impl Console {
    pub fn new() -> Self {
        Self {
            stdout_colour: AutoStream::choice(&io::stdout()),
            stderr_colour: AutoStream::choice(&io::stderr()),
            failure: OnceLock::new(),
        }
    }

    /// Prints a result.
    pub fn print(&self, text: &Styled) {
        self.record(match self.stdout_colour {
            ColorChoice::Never => write(io::stdout(), text.as_str(false)),
            colour => write(AutoStream::new(io::stdout(), colour), text.as_str(true)),
        });
    }

    /// Prints a diff: byte for byte, so that it applies, unless a terminal would act on it.
    pub fn patch(&self, diff: &str) {
        if io::stdout().is_terminal() {
            self.print(Styled::new().lines(diff));
        } else {
            self.record(write(io::stdout(), diff));
        }
    }

    /// Prints a result of one line.
    pub fn line(&self, text: impl Display) {
        self.print(Styled::new().plain(text).end());
    }

    /// Prints a result as one line of JSON.
    pub fn json(&self, value: &impl Serialize) {
        self.json_text(&serde_json::to_string(value).expect("results have only string keys"));
    }

    /// Prints compact JSON, escaping the control characters that JSON lets stand.
    pub fn json_text(&self, json: &str) {
        let mut line = String::with_capacity(json.len() + 1);
        for c in json.trim_end().chars() {
            let _ = if is_active(c) { write!(line, "\\u{:04x}", c as u32) } else { line.write_char(c) };
        }
        self.record(write(io::stdout(), &(line + "\n")));
    }

    fn record(&self, written: io::Result<()>) {
        // A reader that has left, such as `head`, has had all that it wanted.
        if let Some(cause) = written.err().filter(|cause| cause.kind() != io::ErrorKind::BrokenPipe) {
            let _ = self.failure.set(cause);
        }
    }

    /// Fails if a result was lost.
    pub fn check(&self) -> Result<()> {
        let lost = |cause| Err(Error::new(ErrorKind::Io, format!("cannot write the output: {cause}")));
        self.failure.get().map_or(Ok(()), lost)
    }

    /// Says something that is no result.
    pub fn tell(&self, text: &Styled) {
        let _ = match self.stderr_colour {
            ColorChoice::Never => write(io::stderr(), text.as_str(false)),
            colour => write(AutoStream::new(io::stderr(), colour), text.as_str(true)),
        };
    }

    pub fn note(&self, text: impl Display) {
        self.tell(Styled::new().paint(YELLOW.bold(), "note: ").plain(text).end());
    }

    pub fn error(&self, error: &Error) {
        self.tell(Styled::new().paint(RED.bold(), "error: ").plain(error).end());
    }

    /// Whether somebody is there to see a prompt and answer it.
    pub fn is_interactive(&self) -> bool {
        io::stdin().is_terminal() && io::stdout().is_terminal() && io::stderr().is_terminal()
    }

    /// The next line typed, or `None` after Ctrl-D.
    pub fn ask(&self, prompt: &Styled, cancel: &Cancel) -> Result<Option<String>> {
        self.tell(prompt);
        // A read cannot be interrupted, so another thread does it while this one watches `cancel`.
        let (sender, typed) = mpsc::channel();
        std::thread::spawn(move || sender.send(io::stdin().lines().next()));
        let answer = loop {
            if let Err(cancelled) = cancel.poll() {
                break Err(cancelled);
            }
            match typed.recv_timeout(Cancel::POLL_INTERVAL) {
                Ok(Some(Ok(line))) => return Ok(Some(line.trim().into())),
                Ok(Some(Err(cause))) => {
                    break Err(Error::new(ErrorKind::Io, format!("cannot read the terminal: {cause}")));
                }
                Ok(None) | Err(mpsc::RecvTimeoutError::Disconnected) => break Ok(None),
                Err(mpsc::RecvTimeoutError::Timeout) => {}
            }
        };
        self.tell(Styled::new().end());
        answer
    }

    /// Asks until it hears yes, no or Ctrl-D. Enter alone is no answer, as it may have been typed ahead.
    pub fn confirm(&self, question: impl Display, cancel: &Cancel) -> Result<Option<bool>> {
        let mut prompt = Styled::new();
        prompt.paint(BOLD, question).paint(CYAN, " [y/n] ");
        loop {
            match self.ask(&prompt, cancel)?.map(|answer| answer.to_lowercase()).as_deref() {
                Some("y" | "yes") => return Ok(Some(true)),
                Some("n" | "no") => return Ok(Some(false)),
                Some(_) => {}
                None => return Ok(None),
            }
        }
    }

    /// A sign of life, shown on a terminal until it is dropped.
    pub fn spinner(&self, doing: &'static str) -> ProgressBar {
        animated(ProgressBar::new_spinner().with_message(doing), "{spinner} {msg} {elapsed}")
    }

    /// A bar over this many files, shown on a terminal until it is dropped.
    pub fn progress(&self, files: usize) -> ProgressBar {
        animated(ProgressBar::new(files as u64), "{bar:30} {pos}/{len} files {elapsed}")
    }
}

fn write(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())?;
    stream.flush()
}

fn animated(bar: ProgressBar, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the templates are fixed");
    let bar = bar.with_style(style).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    bar
}
