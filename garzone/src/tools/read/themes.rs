//! What a read tells of themes besides the `theme` prop: the one that a node inherits, and the scales under it.

use super::line::BRIEF_VALUE;
use super::quote::{push, push_word, quoted_up_to};
use crate::error::Result;
use crate::layout::Source;
use crate::tokens::{Theme, TokenKind, spell_theme};
use crate::tools::context::ToolContext;
use crate::tools::working_copy::Slot;
use crate::tree::NodeRecord;

/// The most themes whose lengths one read lists.
const MOST_THEMES: usize = 3;
const THEME_BYTES: usize = 120;

/// A line with the design's axes, if it has any.
pub(super) fn push_axes(out: &mut String, tools: &ToolContext<'_>, budget: usize) {
    if tools.has_themes() {
        push(out, format_args!("Themes, for the prop theme: {}\n", tools.list_axes(budget)));
    }
}

/// The notes of one read.
pub(super) struct ThemeNotes {
    /// Whether a theme may change a text.
    has_themed_words: bool,
    seen: Vec<Theme>,
}

impl ThemeNotes {
    pub fn new(tools: &ToolContext<'_>) -> Self {
        let mut tokens = tools.catalog.tokens().iter().take_while(|_| tools.has_themes());
        let has_themed_words = tokens.any(|token| token.kind == TokenKind::Other && token.themed.len() > 1);
        Self { has_themed_words, seen: Vec::new() }
    }

    /// The most bytes that [`inherited`](Self::inherited) adds to a read.
    pub fn room(tools: &ToolContext<'_>) -> usize {
        if tools.has_themes() { 2 * THEME_BYTES + tools.read_budget / 16 } else { 0 }
    }

    /// What follows a node's line. The lengths under a theme that it sets go to `lines`.
    pub fn of(
        &mut self,
        tools: &mut ToolContext<'_>,
        slot: Slot,
        node: &NodeRecord,
        lines: &mut String,
    ) -> Result<String> {
        let text = node.props.text("text").filter(|_| self.has_themed_words);
        if !tools.has_themes() || text.is_none() && tools.own_theme(node).is_empty() {
            return Ok(String::new());
        }
        let theme = tools.theme_at(slot)?;
        let shown = text.and_then(|text| shown_text(tools, node, &theme).filter(|shown| shown != text));
        self.list_lengths(tools, theme, lines);
        Ok(shown
            .map_or_else(String::new, |shown| format!(" (shown as {})", quoted_up_to(&shown, BRIEF_VALUE))))
    }

    /// Likewise, the theme that a node takes from a parent which is not shown.
    pub fn inherited(
        &mut self,
        tools: &mut ToolContext<'_>,
        slot: Slot,
        node: &NodeRecord,
        lines: &mut String,
    ) -> Result<String> {
        let theme = if tools.has_themes() { tools.theme_at(slot)? } else { Theme::new() };
        if theme.is_empty() || theme == tools.own_theme(node) {
            return Ok(String::new());
        }
        let note = format!(" (under theme {})", quoted_up_to(&spell_theme(&theme), THEME_BYTES));
        self.list_lengths(tools, theme, lines);
        Ok(note)
    }

    fn list_lengths(&mut self, tools: &ToolContext<'_>, theme: Theme, lines: &mut String) {
        if !theme.is_empty() && self.seen.len() < MOST_THEMES && !self.seen.contains(&theme) {
            let line = lengths_under(tools, &theme);
            self.seen.extend((!line.is_empty()).then_some(theme));
            lines.push_str(&line);
        }
    }
}

/// A .pen text may be a variable, which its `text` prop gives under the document's own theme.
fn shown_text(tools: &ToolContext<'_>, node: &NodeRecord, theme: &Theme) -> Option<String> {
    let styled = Source::styled(&mut *tools.copy.draft()?.source()?, &node.id, theme)?;
    Some(styled.style.text()?.text.clone())
}

/// The lengths that the theme changes. A model writes those in px, from the scales of the system message, while a
/// colour goes by its name under every theme.
fn lengths_under(tools: &ToolContext<'_>, theme: &Theme) -> String {
    let themed = tools.catalog.under(theme);
    let pairs = tools.catalog.tokens().iter().zip(themed.tokens());
    let mut changed =
        pairs.filter_map(|(plain, token)| Some((&token.id, token.px.filter(|_| token.px != plain.px)?)));
    let mut list = String::new();
    while let Some((id, px)) = changed.next() {
        if list.len() > tools.read_budget / 16 {
            push(&mut list, format_args!(" (+{} more: use listTokens with theme)", 1 + changed.count()));
            break;
        }
        list.push(' ');
        push_word(&mut list, id, 60);
        push(&mut list, format_args!("={px}px"));
    }
    if list.is_empty() {
        return list;
    }
    format!("Under theme {}:{list}\n", quoted_up_to(&spell_theme(theme), THEME_BYTES))
}
