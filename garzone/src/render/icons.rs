//! Icons by set and name, as outlines in a unit box.
//!
//! Every set is a font whose ligatures spell its names. Lucide's is embedded, and holds the former names too.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};
use kurbo::{Affine, BezPath, Circle, RoundedRect, Shape as _};
use parley::FontData;
use parley::fontique::Blob;
use skrifa::instance::Size;
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::raw::TableProvider;
use skrifa::raw::tables::gsub::{LigatureSubst, SubstitutionSubtables};
use skrifa::{FontRef, GlyphId, MetadataProvider};

use crate::layout::embedded;

/// The weight of an icon that states none, where its font has that axis. Pencil draws this one.
const DEFAULT_WEIGHT: f32 = 200.0;
/// A font's tables can refer to one another many times over, so reading them needs an end.
const MAX_NAMES: usize = 100_000;
const MAX_NAME_LENGTH: usize = 64;
const MAX_SUGGESTIONS: usize = 5;

static LUCIDE: LazyLock<Arc<IconFont>> = LazyLock::new(|| {
    let bytes = embedded::lucide().1;
    let mut font = IconFont::new(FontData::new(Blob::new(Arc::new(bytes)), 0), "");
    // Lucide grew out of Feather, and dropped this name of it.
    font.glyphs.extend(font.glyphs.get("wrench").map(|glyph| ("tool".into(), *glyph)));
    // A name of one letter is no ligature.
    let x = FontRef::new(bytes).ok().and_then(|font| font.charmap().map('x'));
    font.glyphs.extend(x.map(|glyph| ("x".into(), glyph)));
    Arc::new(font)
});

/// The drawings that Pencil has, brands among them. A name that it lacks comes from the current Lucide.
static LUCIDE_0: LazyLock<Arc<IconFont>> = LazyLock::new(|| {
    Arc::new(IconFont::new(FontData::new(Blob::new(Arc::new(embedded::lucide().0)), 0), ""))
});

/// The Lucide that draws this name.
fn lucide(name: &str) -> &'static Arc<IconFont> {
    if LUCIDE_0.glyphs.contains_key(&plain_name(name)) { &LUCIDE_0 } else { &LUCIDE }
}

/// Gives the font of a family, if there is one. It is not asked for Lucide.
pub type FindFont<'a> = dyn FnMut(&str) -> Option<FontData> + 'a;

/// Why an icon has no outline. It completes a sentence such as "The icon "hous" is not drawn: ...".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum MissingIcon {
    Font { family: String },
    Name { set: String, nearest: Vec<String> },
}

impl fmt::Display for MissingIcon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Font { family } => write!(f, "the font {family:?} was not found"),
            Self::Name { set, nearest } if nearest.is_empty() => write!(f, "{set} has no such name"),
            Self::Name { set, nearest } => {
                write!(f, "{set} has no such name (nearest: {})", nearest.join(", "))
            }
        }
    }
}

/// The icon fonts in use. Each is read when its first icon is asked for.
#[derive(Default)]
pub struct Icons {
    by_family: HashMap<String, Option<Arc<IconFont>>>,
    /// By set and name. Finding the nearest names is slow, and a design may repeat one icon many times.
    unknown: HashMap<(String, String), MissingIcon>,
}

impl Icons {
    /// The icon as a path to fill (non-zero), in a box from 0 to 1 with y down. An empty `set` is Lucide.
    pub fn outline(
        &mut self,
        set: &str,
        name: &str,
        weight: Option<f32>,
        find_font: &mut FindFont,
    ) -> Result<BezPath, MissingIcon> {
        let (font, glyph) = self.glyph(set, name, weight, find_font)?;
        Ok(font.outline(glyph, weight.unwrap_or(DEFAULT_WEIGHT)).unwrap_or_else(placeholder))
    }

    /// Whether the set has this name, and if not, its nearest ones.
    pub fn check(&mut self, set: &str, name: &str, find_font: &mut FindFont) -> Result<(), MissingIcon> {
        self.glyph(set, name, None, find_font).map(drop)
    }

    fn glyph(
        &mut self,
        set: &str,
        name: &str,
        weight: Option<f32>,
        find_font: &mut FindFont,
    ) -> Result<(Arc<IconFont>, GlyphId), MissingIcon> {
        let set = if set.is_empty() { "lucide" } else { set };
        let font = self
            .font(set, name, weight, find_font)
            .ok_or_else(|| MissingIcon::Font { family: set.into() })?;
        if let Some(&glyph) = font.glyphs.get(&plain_name(name)) {
            return Ok((font, glyph));
        }
        let unknown = || MissingIcon::Name { set: set.into(), nearest: font.nearest(name) };
        Err(self.unknown.entry((set.into(), name.into())).or_insert_with(unknown).clone())
    }

    fn font(
        &mut self,
        set: &str,
        name: &str,
        weight: Option<f32>,
        find_font: &mut FindFont,
    ) -> Option<Arc<IconFont>> {
        let mut family = |family: &str, suffix: &str| {
            let read = || find_font(family).map(|data| Arc::new(IconFont::new(data, suffix)));
            self.by_family.entry(family.into()).or_insert_with(read).clone()
        };
        match set.to_ascii_lowercase().as_str() {
            "lucide" => Some(lucide(name).clone()),
            "feather" => {
                family(set, "").filter(|font| !font.glyphs.is_empty()).or_else(|| Some(lucide(name).clone()))
            }
            // Each of its weights is a family of its own, whose names end in that weight.
            "phosphor" => match weight.unwrap_or(400.0) {
                ..200.0 => family("Phosphor-Thin", "-thin"),
                ..350.0 => family("Phosphor-Light", "-light"),
                600.0.. => family("Phosphor-Bold", "-bold"),
                _ => None,
            }
            .or_else(|| family("Phosphor", "")),
            _ => family(set, ""),
        }
    }
}

/// What is drawn for a missing icon, in the same unit box. Sets share many names, so it is Lucide's if there is one.
pub fn stand_in(name: &str) -> BezPath {
    let font = lucide(name);
    font.glyphs
        .get(&plain_name(name))
        .and_then(|glyph| font.outline(*glyph, DEFAULT_WEIGHT))
        .unwrap_or_else(placeholder)
}

/// A rounded square with a dot.
fn placeholder() -> BezPath {
    const TOLERANCE: f64 = 0.001;
    let mut path = RoundedRect::new(0.125, 0.125, 0.875, 0.875, 0.2).to_path(TOLERANCE);
    path.extend(RoundedRect::new(0.2, 0.2, 0.8, 0.8, 0.125).to_path(TOLERANCE).reverse_subpaths());
    path.extend(Circle::new((0.5, 0.5), 0.06).path_elements(TOLERANCE));
    path
}

/// `ArrowLeft`, `arrow_left` and `arrow left` are all `arrow-left`.
fn plain_name(name: &str) -> String {
    let (mut plain, mut follows_lower_case) = (String::new(), false);
    for letter in name.trim().chars().take(MAX_NAME_LENGTH + 1) {
        if follows_lower_case && letter.is_ascii_uppercase() {
            plain.push('-');
        }
        follows_lower_case = letter.is_ascii_lowercase();
        plain.push(if matches!(letter, '_' | ' ') { '-' } else { letter.to_ascii_lowercase() });
    }
    plain
}

struct IconFont {
    data: FontData,
    /// By plain name.
    glyphs: HashMap<String, GlyphId>,
    /// What the set's own spelling puts between words.
    separator: &'static str,
}

impl IconFont {
    /// `suffix` is left off each name.
    fn new(data: FontData, suffix: &str) -> Self {
        let names = FontRef::from_index(data.data.data(), data.index).map(|font| names(&font));
        let names = names.unwrap_or_default();
        let separator = if names.iter().any(|(name, _)| name.contains('_')) { "_" } else { "-" };
        let plain =
            |(name, glyph): (String, _)| (plain_name(name.strip_suffix(suffix).unwrap_or(&name)), glyph);
        Self { data, glyphs: names.into_iter().map(plain).collect(), separator }
    }

    fn outline(&self, glyph: GlyphId, weight: f32) -> Option<BezPath> {
        let font = FontRef::from_index(self.data.data.data(), self.data.index).ok()?;
        let location = font.axes().location([("wght", weight)]);
        let mut pen = PathPen::default();
        let settings = DrawSettings::unhinted(Size::unscaled(), &location);
        font.outline_glyphs().get(glyph)?.draw(settings, &mut pen).ok()?;

        // An icon fills the em square, which is centred on the line and on the glyph's advance.
        let line = font.metrics(Size::unscaled(), &location);
        let em = f64::from(line.units_per_em.max(1));
        let advance =
            font.glyph_metrics(Size::unscaled(), &location).advance_width(glyph).map_or(em, f64::from);
        let centre = (advance / 2.0, f64::from(line.ascent + line.descent) / 2.0);
        let to_unit_box =
            Affine::translate((-centre.0, -centre.1)).then_scale_non_uniform(1.0 / em, -1.0 / em);
        Some(to_unit_box.then_translate((0.5, 0.5).into()) * pen.0)
    }

    /// The names that are spelt most like `wanted` or share the most words with it, one for each icon.
    fn nearest(&self, wanted: &str) -> Vec<String> {
        let wanted = plain_name(wanted);
        let words: Vec<&str> = wanted.split('-').filter(|word| !word.is_empty()).collect();
        let likeness = |name: &str| {
            let is_shared = |word: &&str| {
                let is_alike = |own: &&str| {
                    own == word || own.len().min(word.len()) > 3 && strsim::osa_distance(own, word) == 1
                };
                words.iter().any(is_alike)
            };
            let (shared, all) = (name.split('-').filter(is_shared).count(), name.split('-').count());
            let by_words = 2.0 * shared as f64 / (all + words.len()) as f64;
            let by_spelling = strsim::normalized_levenshtein(&wanted, name);
            if shared > 0 || by_spelling >= 0.6 { by_words + by_spelling } else { 0.0 }
        };
        let mut ranked: Vec<_> =
            self.glyphs.iter().map(|(name, glyph)| (likeness(name), name, glyph)).collect();
        ranked.retain(|(likeness, ..)| *likeness > 0.0);
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
        let mut seen = HashSet::default();
        let distinct = ranked.into_iter().filter(|(_, _, glyph)| seen.insert(**glyph));
        distinct.take(MAX_SUGGESTIONS).map(|(_, name, _)| name.replace('-', self.separator)).collect()
    }
}

/// A font's ligatures, or else the names of its glyphs.
fn names(font: &FontRef) -> Vec<(String, GlyphId)> {
    let ligatures = ligatures(font).unwrap_or_default();
    if !ligatures.is_empty() {
        return ligatures;
    }
    let named = font.glyph_names().iter().skip(1).filter(|(_, name)| !name.is_synthesized());
    named.map(|(glyph, name)| (name.to_string(), glyph)).collect()
}

fn ligatures(font: &FontRef) -> Option<Vec<(String, GlyphId)>> {
    let charmap = font.charmap();
    // Where both cases share a glyph, the lower comes later and wins.
    let letters: BTreeMap<GlyphId, char> =
        ('!'..='z').filter_map(|letter| Some((charmap.map(letter)?, letter))).collect();
    let lookups = font.gsub().ok()?.lookup_list().ok()?.lookups();
    let tables = lookups.iter().flatten().filter_map(|lookup| match lookup.subtables() {
        Ok(SubstitutionSubtables::Ligature(tables)) => Some(tables),
        _ => None,
    });
    let (mut names, mut room) = (Vec::new(), 0..MAX_NAMES);
    for tables in tables {
        for table in tables.iter() {
            let LigatureSubst::Format1(table) = room.next().and(table.ok())? else { continue };
            for (first, set) in table.coverage().ok()?.iter().zip(table.ligature_sets().iter()) {
                for ligature in room.next().and(set.ok())?.ligatures().iter() {
                    let ligature = room.next().and(ligature.ok())?;
                    let rest = ligature.component_glyph_ids().iter().take(MAX_NAME_LENGTH);
                    let parts = [first].into_iter().chain(rest.map(|glyph| glyph.get().into()));
                    let name: Option<String> = parts.map(|glyph| letters.get(&glyph)).collect();
                    names.extend(name.map(|name| (name, ligature.ligature_glyph().into())));
                }
            }
        }
    }
    Some(names)
}

#[derive(Default)]
struct PathPen(BezPath);

impl OutlinePen for PathPen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.0.move_to((x, y));
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.0.line_to((x, y));
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.0.quad_to((cx, cy), (x, y));
    }

    fn curve_to(&mut self, cx0: f32, cy0: f32, cx1: f32, cy1: f32, x: f32, y: f32) {
        self.0.curve_to((cx0, cy0), (cx1, cy1), (x, y));
    }

    fn close(&mut self) {
        self.0.close_path();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(set: &str, name: &str) -> Result<BezPath, MissingIcon> {
        Icons::default().outline(set, name, None, &mut |_| None)
    }

    fn nearest(name: &str) -> Vec<String> {
        match Icons::default().check("lucide", name, &mut |_| None) {
            Err(MissingIcon::Name { nearest, .. }) => nearest,
            other => panic!("{name}: {other:?}"),
        }
    }

    #[test]
    fn lucides_grid_of_24_fills_the_unit_box() {
        // A line from 5 to 19 with round ends, and a corner at (4, 12), both in strokes of 2.
        for (name, expected) in [("minus", [4.0, 11.0, 20.0, 13.0]), ("check", [3.0, 5.0, 21.0, 18.0])] {
            let bounds = outline("lucide", name).unwrap().bounding_box().scale_from_origin(24.0);
            let sides = [bounds.x0, bounds.y0, bounds.x1, bounds.y1];
            assert!(
                sides.iter().zip(expected).all(|(side, expected)| (side - expected).abs() < 0.1),
                "{sides:?}"
            );
        }
    }

    #[test]
    fn every_name_that_lucide_lists_is_drawn() {
        let listed = ('\u{e000}'..='\u{f8ff}').filter_map(|code| lucide_icons::Icon::try_from(code).ok());
        let missing: Vec<_> = listed.filter(|icon| outline("", &icon.to_string()).is_err()).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }

    #[test]
    fn former_names_other_spellings_and_feathers_names_give_the_same_icon() {
        for (set, name, today) in [
            ("lucide", "home", "house"),
            ("Lucide", "alert-circle", "circle-alert"),
            ("lucide", "ArrowLeft", "arrow-left"),
            ("lucide", "arrow_left", "arrow-left"),
            ("feather", "more-horizontal", "ellipsis"),
            ("feather", "tool", "wrench"),
        ] {
            assert_eq!(outline(set, name).unwrap(), outline("lucide", today).unwrap(), "{name}");
        }
    }

    #[test]
    fn another_set_comes_from_its_font() {
        let missing = MissingIcon::Font { family: "Signs".into() };
        assert_eq!(outline("Signs", "house"), Err(missing));
        let font = |bytes: &'static [u8]| Some(FontData::new(Blob::new(Arc::new(bytes)), 0));
        let found =
            Icons::default().outline("Signs", "house", None, &mut |_| font(lucide_icons::LUCIDE_FONT_BYTES));
        assert_eq!(found, outline("lucide", "house"));
        assert!(Icons::default().check("Signs", "house", &mut |_| font(b"no font")).is_err());
    }

    #[test]
    fn an_unknown_name_gets_the_nearest_by_spelling_and_by_words() {
        assert_eq!(nearest("serach")[0], "search");
        assert_eq!(nearest("cart-shopping")[0], "shopping-cart");
        assert!(nearest("arrow_back").iter().all(|name| name.contains("arrow")));
        assert!(nearest("qqqqqq").is_empty() && nearest("").is_empty());
    }
}
