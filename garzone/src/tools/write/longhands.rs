//! Spares a host that lists its props from parsing CSS: each piece of a shorthand goes to its longhand, and each
//! value is one plain thing.

use super::advice::instead_of;
use crate::guard::{Piece, PieceKind, split_at_commas};
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::read::quote::quoted;
use crate::tree::vocabulary::{
    BORDER_SIDES, BORDER_STYLES, PropKind, four_sides, longhands, prop_kind, shorthand_of,
};
use crate::tree::{Scalar, Text};

/// A prop to set, or with `None` to unset.
pub(super) type Setting = (Text, Option<Scalar>);

/// A value that has passed the guard.
#[derive(Clone, Copy)]
pub(super) struct Parsed<'a> {
    pub stored: &'a Scalar,
    pub pieces: &'a [Piece],
}

/// Adds to `settings` what a host that lists its props is to be given for `key`.
pub(super) fn expand(
    tools: &ToolContext<'_>,
    key: &str,
    value: Option<Parsed<'_>>,
    settings: &mut Vec<Setting>,
) -> CallResult<()> {
    let mut expansion = Expansion { tools, settings };
    let pieces = value.map_or(&[][..], |value| value.pieces);
    match (key, value) {
        ("background", _) => expansion.background(pieces),
        ("border", _) => expansion.border(Border::of(key, pieces)?),
        _ if BORDER_SIDES.contains(&key) => expansion.border_side(key, Border::of(key, pieces)?),
        (_, None) => expansion.set_all_sides(key, None),
        (_, Some(value)) => expansion.spread(key, value),
    }
}

/// The pieces of a border's shorthand.
#[derive(Default)]
struct Border<'a> {
    width: Option<&'a Piece>,
    style: Option<&'a Piece>,
    color: Option<&'a Piece>,
}

impl<'a> Border<'a> {
    fn of(key: &str, pieces: &'a [Piece]) -> CallResult<Self> {
        let mut border = Self::default();
        for piece in pieces {
            let slot = match (piece.kind, piece.text.as_str()) {
                _ if piece.px().is_some_and(|px| px >= 0.0) => &mut border.width,
                (PieceKind::Color, _) => &mut border.color,
                (PieceKind::Keyword, word) if BORDER_STYLES.contains(&word) => &mut border.style,
                (PieceKind::Keyword, "thin" | "medium" | "thick") => {
                    malformed!("Give the width of {key} in px.")
                }
                (_, text) => malformed!(
                    "{key} cannot have {} here. Give a width in px, a colour token and one of: {}.",
                    quoted(text),
                    BORDER_STYLES.join(", ")
                ),
            };
            if slot.replace(piece).is_some() {
                malformed!("{key} takes one width, one style and one colour.");
            }
        }
        Ok(border)
    }

    fn is_none(&self) -> bool {
        let has_no_width = self.width.is_none_or(|width| width.px() == Some(0.0));
        self.style.map_or(has_no_width && self.color.is_none(), |style| style.is_keyword("none"))
    }
}

struct Expansion<'a, 'p> {
    tools: &'a ToolContext<'p>,
    settings: &'a mut Vec<Setting>,
}

impl Expansion<'_, '_> {
    fn lists(&self, key: &str) -> bool {
        self.tools.host.lists(key)
    }

    /// Sets a longhand of a shorthand. As in CSS, one that the shorthand leaves out is unset.
    fn set_or_reset(&mut self, key: &str, piece: Option<&Piece>) -> CallResult<()> {
        if piece.is_some() || self.tools.host.supports(key) { self.set_all_sides(key, piece) } else { Ok(()) }
    }

    fn background(&mut self, pieces: &[Piece]) -> CallResult<()> {
        let (mut images, mut color) = (Vec::new(), None);
        for layer in split_at_commas(pieces) {
            let images_above = images.len();
            // Only the last layer has a colour, and no layer has two images.
            let mut fits = color.is_none();
            for piece in layer {
                match piece.kind {
                    PieceKind::Color => color = Some(piece),
                    PieceKind::Gradient(_) | PieceKind::Image => images.push(piece.text.as_str()),
                    _ => fits &= piece.is_keyword("none"),
                }
            }
            if !fits || images.len() > images_above + 1 {
                malformed!(
                    "background takes only images and a colour token here. Use backgroundImage or backgroundColor."
                );
            }
        }
        match images[..] {
            [] => self.set_or_reset("backgroundImage", None)?,
            _ => self.set("backgroundImage", || Ok(Some(images.join(", ").into())))?,
        }
        self.set_or_reset("backgroundColor", color)
    }

    /// A width or a colour that is left out stays, since a border without either would not be seen.
    fn border(&mut self, border: Border<'_>) -> CallResult<()> {
        if border.is_none() {
            return ["borderWidth", "borderColor", "borderStyle"]
                .iter()
                .try_for_each(|key| self.set_or_reset(key, None));
        }
        for (key, piece) in [("borderWidth", border.width), ("borderColor", border.color)] {
            piece.map_or(Ok(()), |piece| self.set_all_sides(key, Some(piece)))?;
        }
        self.set_or_reset("borderStyle", self.needed_style(border.style))
    }

    /// The vocabulary has one border colour and style, so a side's shorthand sets them for all sides.
    fn border_side(&mut self, key: &str, border: Border<'_>) -> CallResult<()> {
        let width_key = format!("{key}Width");
        if border.is_none() || border.width.and_then(Piece::px) == Some(0.0) {
            return self.set(&width_key, || Ok(Some(Scalar::px(0.0))));
        }
        if border.width.is_none() {
            malformed!("Give the width of {key} in px.");
        }
        self.set_all_sides(&width_key, border.width)?;
        for (shared, piece) in
            [("borderColor", border.color), ("borderStyle", self.needed_style(border.style))]
        {
            let Some(piece) = piece else { continue };
            let mut earlier = self.settings.iter().filter(|(key, _)| key == shared);
            if earlier
                .any(|(_, value)| value.as_ref().is_some_and(|value| value.as_str() != Some(&piece.text)))
            {
                malformed!("This editor has one {shared} for all sides. Give {key} the same as the others.");
            }
            self.set_all_sides(shared, Some(piece))?;
        }
        Ok(())
    }

    /// A host without `borderStyle` draws every border solid.
    fn needed_style<'p>(&self, style: Option<&'p Piece>) -> Option<&'p Piece> {
        style.filter(|style| !style.is_keyword("solid") || self.lists("borderStyle"))
    }

    fn listed_longhands(&self, key: &str) -> Option<&'static [&'static str]> {
        longhands(key).filter(|sides| sides.iter().all(|side| self.lists(side)))
    }

    /// Gives `key` one piece, through its longhands if the host lists those.
    fn set_all_sides(&mut self, key: &str, piece: Option<&Piece>) -> CallResult<()> {
        let own = [key];
        let keys = self.listed_longhands(key).unwrap_or(&own);
        keys.iter().try_for_each(|key| self.set(key, || piece.map(|piece| plain(key, piece)).transpose()))
    }

    fn spread(&mut self, key: &str, Parsed { stored, pieces }: Parsed<'_>) -> CallResult<()> {
        if is_opaque(key) {
            return self.set(key, || Ok(Some(stored.clone())));
        }
        let most = longhands(key).map_or(1, <[_]>::len);
        let fits =
            pieces.len() <= most && !pieces.iter().any(|piece| matches!(piece.kind, PieceKind::Separator(_)));
        match (self.listed_longhands(key), four_sides(pieces).filter(|_| fits)) {
            (Some(keys), Some(sides)) => keys
                .iter()
                .zip(sides)
                .try_for_each(|(key, piece)| self.set(key, || plain(key, piece).map(Some))),
            (Some(_), None) => malformed!("{key} takes at most {most} values here."),
            (None, Some([first, rest @ ..])) if rest.iter().all(|side| side.text == first.text) => {
                self.set(key, || plain(key, first).map(Some))
            }
            (None, _) => self.set(key, || not_plain(key, &stored.to_string())),
        }
    }

    /// A prop that the host lacks is reported before anything is said of its value.
    fn set(&mut self, key: &str, value: impl FnOnce() -> CallResult<Option<Scalar>>) -> CallResult<()> {
        if !self.lists(key) {
            match shorthand_of(key).filter(|shorthand| self.lists(shorthand)) {
                Some(shorthand) => malformed!("This editor has no {key}. Use {shorthand}."),
                None => malformed!("This editor has no {key}. {}", instead_of(self.tools, key)),
            }
        }
        self.settings.push((key.into(), value()?));
        Ok(())
    }
}

/// Whether a prop's value reaches the host as it is stored, unless the prop is a shorthand.
fn is_opaque(key: &str) -> bool {
    matches!(prop_kind(key), None | Some(PropKind::Content | PropKind::Keyword(_) | PropKind::Composite))
}

/// One token, px length, number or keyword.
fn plain(key: &str, piece: &Piece) -> CallResult<Scalar> {
    let is_number = prop_kind(key) == Some(PropKind::Number);
    Ok(match piece.kind {
        _ if piece.is_token && piece.text.starts_with("var(") => piece.text.clone().into(),
        _ if piece.is_token => return not_plain(key, &piece.text),
        PieceKind::Keyword => piece.text.clone().into(),
        PieceKind::Color if piece.inside.is_empty() => piece.text.clone().into(),
        PieceKind::Number(number) | PieceKind::Angle(number) if is_number => number.into(),
        PieceKind::Percent(percent) if is_number => (percent / 100.0).into(),
        PieceKind::Length(px) | PieceKind::Number(px) => Scalar::px(px),
        _ => return not_plain(key, &piece.text),
    })
}

fn not_plain<T>(key: &str, text: &str) -> CallResult<T> {
    match prop_kind(key) {
        Some(PropKind::Size) => malformed!("{key} cannot be {} here. Use px, fill or hug.", quoted(text)),
        Some(PropKind::Color) => malformed!("{key} takes one colour token here, not {}.", quoted(text)),
        Some(PropKind::Number) => malformed!("{key} takes one number here, not {}.", quoted(text)),
        _ => malformed!("{key} takes one length in px here, not {}.", quoted(text)),
    }
}
