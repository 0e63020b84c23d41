//! A model's reply as it arrives, with a spinner whenever the model is silent.

use indicatif::ProgressBar;

use crate::Event;
use crate::cli::console::Console;
use crate::cli::styled::Styled;
use crate::tools::is_read_tool;

pub struct ReplyPrinter<'a> {
    console: &'a Console,
    spinner: Option<ProgressBar>,
    /// White space that waits for more text, so that none trails.
    gap: String,
    has_spoken: bool,
    is_line_open: bool,
}

impl<'a> ReplyPrinter<'a> {
    pub fn new(console: &'a Console) -> Self {
        let spinner = Some(console.spinner("Thinking"));
        Self { console, spinner, gap: String::new(), has_spoken: false, is_line_open: false }
    }

    pub fn on_event(&mut self, event: &Event<'_>) {
        match event {
            Event::TextDelta { text } => self.say(text),
            Event::Retry(retry) => {
                self.spinner = None;
                self.end_line();
                self.console.note(retry);
                self.spinner = Some(self.console.spinner("Waiting"));
            }
            Event::ToolCall(call) => {
                self.end_line();
                let doing = if is_read_tool(&call.name) { "Reading the design" } else { "Editing" };
                self.spinner.get_or_insert_with(|| self.console.spinner(doing)).set_message(doing);
            }
            Event::Done(_) | Event::Error(_) => {
                self.spinner = None;
                self.end_line();
                if self.has_spoken {
                    self.console.line("");
                }
            }
            _ => {}
        }
    }

    fn say(&mut self, text: &str) {
        let words = text.trim_end();
        if !words.is_empty() {
            self.spinner = None;
            let piece = std::mem::take(&mut self.gap) + words;
            self.console.print(Styled::new().lines(if self.is_line_open {
                &piece
            } else {
                piece.trim_start()
            }));
            (self.has_spoken, self.is_line_open) = (true, true);
        }
        self.gap += &text[words.len()..];
    }

    fn end_line(&mut self) {
        if std::mem::take(&mut self.is_line_open) {
            self.console.line("");
        }
    }
}
