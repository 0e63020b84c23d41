//! A value as typed pieces, which the guard hands on so that nothing parses it again.

use super::words;
use crate::css::value::{Kind, Part, is_among};
use crate::tokens::{Token, TokenKind};
use crate::tree::Text;

/// What a piece is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum PieceKind {
    Color,
    /// A gradient, with its CSS function in lower case.
    Gradient(&'static str),
    /// Any other image.
    Image,
    /// In px, by the catalog's `rem`.
    Length(f64),
    Number(f64),
    Percent(f64),
    /// In degrees.
    Angle(f64),
    /// Its text is in lower case.
    Keyword,
    /// A comma or a slash, or an operator within a function.
    Separator(char),
    /// A relative length, arithmetic that stays open, a composite token or `!important`.
    Other,
}

/// One part of a value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Piece {
    pub kind: PieceKind,
    /// As it is stored.
    pub text: Text,
    /// Whether the text is a reference to a token.
    pub is_token: bool,
    /// The arguments of a function.
    pub inside: Vec<Piece>,
}

impl Piece {
    pub(super) fn new(kind: PieceKind, text: Text) -> Self {
        Self { kind, text, is_token: false, inside: Vec::new() }
    }

    /// The px of a length. Among other values, only zero needs no unit.
    pub fn px(&self) -> Option<f64> {
        match self.kind {
            PieceKind::Length(px) | PieceKind::Number(px @ 0.0) => Some(px),
            _ => None,
        }
    }

    pub fn is_keyword(&self, word: &str) -> bool {
        self.kind == PieceKind::Keyword && self.text == word
    }
}

/// The runs between the commas.
pub(crate) fn split_at_commas(pieces: &[Piece]) -> impl DoubleEndedIterator<Item = &[Piece]> {
    pieces.split(|piece| piece.kind == PieceKind::Separator(','))
}

impl PieceKind {
    /// What a part is if it names no token.
    pub(super) fn of_literal(part: Part<'_>, rem: f64) -> Self {
        match *part.kind {
            Kind::Number(number) => Self::Number(number),
            Kind::Percent(percent) => Self::Percent(percent),
            Kind::Dimension(number, unit) => part
                .px(rem)
                .map(Self::Length)
                .or_else(|| degrees(number, unit).map(Self::Angle))
                .unwrap_or(Self::Other),
            Kind::Url => Self::Image,
            Kind::Word(ref word) if is_among(word, words::NEUTRAL_COLORS) => Self::Color,
            Kind::Word(_) => Self::Keyword,
            Kind::Delim(sign) => Self::Separator(sign),
            _ => Self::Other,
        }
    }

    pub(super) fn of_token(token: &Token) -> Self {
        match (token.kind, token.px) {
            (TokenKind::Color, _) => Self::Color,
            (_, Some(px)) => Self::Length(px),
            (TokenKind::Number, _) => token.value.parse().map_or(Self::Other, Self::Number),
            _ => Self::Other,
        }
    }
}

/// The degrees of an angle, or `None` for any other unit.
pub(super) fn degrees(number: f64, unit: &str) -> Option<f64> {
    let turns = [("deg", 360.0), ("grad", 400.0), ("rad", std::f64::consts::TAU), ("turn", 1.0)];
    let (_, turn) = turns.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(unit))?;
    Some(number * (360.0 / turn))
}

/// Collects the pieces of a value while the guard walks it.
#[derive(Default)]
pub(super) struct Recorder {
    /// The finished pieces at the level that is being walked.
    pub pieces: Vec<Piece>,
    /// The pieces that are being walked, outermost first, each with its offset in the stored form. Until it is
    /// closed, a piece's `inside` holds its earlier siblings.
    open: smallvec::SmallVec<[(Piece, usize); 2]>,
}

impl Recorder {
    pub fn open(&mut self, kind: PieceKind, offset: usize) {
        let inside = std::mem::take(&mut self.pieces);
        self.open.push((Piece { inside, ..Piece::new(kind, Text::default()) }, offset));
    }

    /// The innermost open piece.
    pub fn current(&mut self) -> Option<&mut Piece> {
        self.open.last_mut().map(|(piece, _)| piece)
    }

    /// `text_from` gives the piece's text, from its offset.
    pub fn close<'t>(&mut self, text_from: impl FnOnce(usize) -> &'t str) {
        let Some((mut piece, offset)) = self.open.pop() else { return };
        std::mem::swap(&mut piece.inside, &mut self.pieces);
        piece.text = text_from(offset).into();
        if piece.kind == PieceKind::Keyword {
            piece.text.make_ascii_lowercase();
        }
        self.pieces.push(piece);
    }
}
