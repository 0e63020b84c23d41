//! One pass over a whole value, by the rule of its prop.

use super::pieces::{Piece, PieceKind, Recorder};
use super::rule::Rule;
use super::walk::{CheckMode, Fault, Found, ValueProblem, Walk};
use super::words;
use crate::css::value::{Kind, Parts, Value};
use crate::tokens::{Catalog, Token, TokenKind};
use crate::tree::Text;

/// The stored form of `text`, or all its faults, of which there is then at least one.
#[inline]
pub(super) fn inspect<'c>(
    rule: Rule,
    text: &str,
    catalog: &'c Catalog,
    mode: CheckMode<'_, 'c>,
    recorder: Option<&mut Recorder>,
) -> Result<Text, Vec<Fault<'c>>> {
    match rule {
        Rule::Untouched | Rule::Style => return Ok(text.into()),
        Rule::Keyword(words) if words.contains(&text) => return Ok(text.into()),
        Rule::TokenWrite => return Err(vec![Fault::new(ValueProblem::TokenWrite, 0..text.len())]),
        _ => {}
    }
    let needs_tokens = matches!(rule, Rule::Paint(..) | Rule::Steps(_));
    let mut walk = Walk { catalog, mode, needs_tokens, recorder, out: Text::default(), faults: Vec::new() };
    walk.value(rule, text, Value::parse(text).parts());
    if walk.faults.is_empty() { Ok(walk.out) } else { Err(walk.faults) }
}

/// The pieces of a stored value, which need not be on-token. `key` has its meaning in CSS, whatever the options say.
pub(crate) fn stored_pieces(key: &str, text: &str, catalog: &Catalog) -> Vec<Piece> {
    let mut recorder = Recorder::default();
    _ = inspect(Rule::built_in(key), text, catalog, CheckMode::Document, Some(&mut recorder));
    recorder.pieces
}

impl Walk<'_, '_> {
    fn value(&mut self, rule: Rule, text: &str, parts: Parts<'_>) {
        if rule == Rule::FontFamily {
            return self.font_family(text, parts);
        }
        let (parts, flag) = parts.split_once('!');
        match (parts.only(), rule) {
            _ if parts.is_empty() => self.syntax(0..text.len(), "it is empty"),
            (Some(part), _) if part.is_word(words::WIDE) => self.piece(part, |walk| walk.copy(part)),
            (_, Rule::Paint(roles, form)) => self.paint(parts, roles, form),
            (_, Rule::Steps(steps)) => self.steps(parts, steps),
            (_, Rule::AnyTokens) => self.each(parts, |walk, part| match walk.look_up(part) {
                Found::Token(token) => walk.write_var(token),
                _ if part.is_delim(',') => walk.copy(part),
                _ => walk.stray(part),
            }),
            _ => self.each(parts, |walk, part| walk.measure(part, rule, false)),
        }
        let Some(flag) = flag else { return };
        if let Some(recorder) = &mut self.recorder {
            recorder.pieces.push(Piece::new(PieceKind::Other, "!important".into()));
        }
        match flag.only() {
            Some(word) if word.is_word(&["important"]) => {
                self.out.push_str(" !");
                self.copy(word);
            }
            _ => self.syntax(parts.span().end..text.len(), "only `important` may follow `!`"),
        }
    }

    /// A font's name is content, so only what is plainly a reference is looked at.
    fn font_family(&mut self, text: &str, parts: Parts<'_>) {
        let mut copied = 0;
        for part in parts.split_once('!').0.split(',').filter_map(Parts::only) {
            let found = self.look_up(part);
            let is_font = |token: &Token| token.kind == TokenKind::FontFamily;
            if matches!(part.kind, Kind::Word(name) if !name.starts_with("--") && !name.starts_with('$'))
                && (part.is_word(words::GENERIC_FONTS)
                    || !matches!(found, Found::Token(token) if is_font(token)))
                || part.reference().is_none()
            {
                continue;
            }
            self.out.push_str(&text[copied..part.span().start]);
            copied = part.span().end;
            match found {
                Found::Token(token) if is_font(token) || token.kind == TokenKind::Other => {
                    self.write_var(token)
                }
                Found::Token(token) => self.fault(part, ValueProblem::WrongKind(token)),
                Found::Own => {}
                _ => self.fault(part, ValueProblem::Unknown),
            }
        }
        self.out.push_str(&text[copied..]);
    }
}
