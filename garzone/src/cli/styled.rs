//! Text for the terminal. There is no other way to print, so nobody's text can arrive as a control sequence.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, RgbColor, Style};

use crate::Token;

pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

/// The same text with and without colour.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Styled {
    bare: String,
    coloured: String,
}

impl Styled {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds to the line. A line break in `text` is spelled out, like any other control character.
    pub fn paint(&mut self, style: Style, text: impl Display) -> &mut Self {
        let start = self.bare.len();
        for c in text.to_string().chars() {
            if is_active(c) { self.bare.extend(c.escape_default()) } else { self.bare.push(c) }
        }
        if start < self.bare.len() {
            let _ = write!(self.coloured, "{style}{}{style:#}", &self.bare[start..]);
        }
        self
    }

    pub fn plain(&mut self, text: impl Display) -> &mut Self {
        self.paint(Style::new(), text)
    }

    /// Adds text whose line breaks are its own.
    pub fn lines(&mut self, text: &str) -> &mut Self {
        for (at, line) in text.split('\n').enumerate() {
            if at > 0 {
                self.end();
            }
            self.plain(line.trim_end_matches('\r').replace('\t', "    "));
        }
        self
    }

    /// Adds a sample of a colour token, where there is colour.
    pub fn swatch(&mut self, token: Option<&Token>) -> &mut Self {
        if let Some([red, green, blue, _]) = token.and_then(|token| token.rgba) {
            let byte = |channel: f32| (channel * 255.0).round() as u8;
            let style = RgbColor(byte(red), byte(green), byte(blue)).on_default();
            let _ = write!(self.coloured, "{style}██{style:#} ");
        }
        self
    }

    pub fn append(&mut self, other: &Self) -> &mut Self {
        self.bare += &other.bare;
        self.coloured += &other.coloured;
        self
    }

    /// Ends the line.
    pub fn end(&mut self) -> &mut Self {
        self.bare.push('\n');
        self.coloured.push('\n');
        self
    }

    pub fn is_empty(&self) -> bool {
        self.bare.is_empty()
    }

    pub fn as_str(&self, has_colour: bool) -> &str {
        if has_colour { &self.coloured } else { &self.bare }
    }
}

/// Whether a terminal would act on the character, or reorder the line for it.
pub fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// `1 file`, `2 files`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The start of `text`, with an ellipsis if there was more.
pub fn shortened(text: &str, most_chars: usize) -> String {
    match text.char_indices().nth(most_chars) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// The width of a column that holds these cells, but for the odd very long one.
pub fn column_width<S: AsRef<str>>(cells: impl IntoIterator<Item = S>) -> usize {
    const WIDEST: usize = 48;
    cells
        .into_iter()
        .map(|cell| cell.as_ref().chars().count())
        .filter(|&width| width <= WIDEST)
        .max()
        .unwrap_or(0)
}
