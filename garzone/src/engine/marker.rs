//! Hides the `QUESTION:` that starts a model's own question, however its text is cut into pieces.

const MARKER: &str = "QUESTION:";

/// Reads the start of one turn's text.
#[derive(Default)]
pub(super) struct MarkerFilter {
    /// The start of the text, held back while it may still become the marker.
    held: String,
    state: State,
    is_question: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Undecided,
    AfterMarker,
    Passing,
}

/// Models like to set the marker in bold.
fn is_decoration(c: char) -> bool {
    c.is_whitespace() || c == '*'
}

impl MarkerFilter {
    pub fn is_question(&self) -> bool {
        self.is_question
    }

    /// What can be shown now that `piece` has arrived.
    pub fn push<'a>(&'a mut self, piece: &'a str) -> &'a str {
        /// So that endless white space is not searched again and again.
        const MAX_HELD: usize = 64;
        let mut text = piece;
        if self.state == State::Undecided {
            self.held.push_str(piece);
            text = &self.held;
            let start = text.trim_start_matches(is_decoration);
            let common = start.len().min(MARKER.len());
            let may_be_marker = start.as_bytes()[..common].eq_ignore_ascii_case(&MARKER.as_bytes()[..common]);
            if may_be_marker && common == MARKER.len() {
                (self.state, self.is_question, text) = (State::AfterMarker, true, &start[common..]);
            } else if may_be_marker && text.len() < MAX_HELD {
                return "";
            } else {
                self.state = State::Passing;
            }
        }
        if self.state == State::AfterMarker {
            text = text.trim_start_matches(is_decoration);
            if !text.is_empty() {
                self.state = State::Passing;
            }
        }
        text
    }

    /// What was still held back when the turn ended.
    pub fn finish(&self) -> &str {
        if self.state == State::Undecided { &self.held } else { "" }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_cut_gives_the_same_text() {
        for (text, shown, is_question) in [
            ("QUESTION: Which blue?", "Which blue?", true),
            ("\n**Question:** Which é?", "Which é?", true),
            ("Questions welcome", "Questions welcome", false),
            ("Done. QUESTION: no", "Done. QUESTION: no", false),
            ("QUEST", "QUEST", false),
            ("**é", "**é", false),
        ] {
            for (cut, _) in text.char_indices() {
                let mut filter = MarkerFilter::default();
                let mut seen = filter.push(&text[..cut]).to_owned();
                seen += filter.push(&text[cut..]);
                seen += filter.finish();
                assert_eq!((seen.as_str(), filter.is_question()), (shown, is_question), "{text:?} at {cut}");
            }
        }
    }
}
