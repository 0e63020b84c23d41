//! The sections that list colours.

use compact_str::format_compact;
use foldhash::HashMap;

use super::section::{Entry, Section, is_offered, title};
use crate::css::color::{hue_name, oklab};
use crate::tokens::{Catalog, Role, Token};

const ROLES: [(Role, &str, &str); 5] = [
    (Role::Text, "Text", "color"),
    (Role::Surface, "Surface", "backgroundColor, fill"),
    (Role::Border, "Border", "borderColor, stroke"),
    (Role::Icon, "Icon", "color, fill, stroke"),
    (Role::Accent, "Accents", "any colour prop"),
];

pub(super) fn sections(catalog: &Catalog) -> Vec<Section> {
    let mut sections: Vec<_> = (ROLES.iter())
        .map(|&(role, name, props)| {
            let learned = catalog.tokens().iter().filter(|token| token.learned_roles.contains(role));
            let learned = learned.filter(|_| !catalog.options().strict);
            let entries = catalog.with_role(role).chain(learned).filter_map(entry).collect();
            let weight = if role == Role::Icon { 2 } else { 3 };
            Section { weight, ..Section::new(title(name, props, role, catalog), entries) }
        })
        .collect();
    if catalog.options().strict {
        return sections;
    }
    let unassigned = catalog.unassigned().filter_map(entry).collect();
    sections.push(Section::new("Other colours (any colour prop)".to_owned(), unassigned));

    let props = ["color", "backgroundColor", "borderColor"];
    let open: Vec<_> = props.into_iter().filter(|key| crate::guard::takes_primitives(key, catalog)).collect();
    if !open.is_empty() {
        sections.push(Section {
            weight: 3,
            ..Section::new(format!("Palette ({})", open.join(", ")), ramps(catalog))
        });
    }
    sections
}

/// A request says "blue", so each colour that has a hue is shown with it. A hex value would invite copying.
fn entry(token: &Token) -> Option<Entry> {
    Entry::of(token, hue(token).filter(|hue| !token.id.to_ascii_lowercase().contains(hue)))
}

pub(super) fn hue(token: &Token) -> Option<&'static str> {
    let [lightness, a, b, _] = oklab(token.rgba?);
    // A pale tint shows its hue at a chroma that leaves a darker colour grey.
    let least_chroma = if lightness > 0.93 { 0.02 } else { 0.05 };
    (a.hypot(b) >= least_chroma).then(|| hue_name(b.atan2(a).to_degrees()))
}

/// The primitives, with each numbered ramp as one entry: `red-N`. Its steps are given where they change.
fn ramps(catalog: &Catalog) -> Vec<Entry> {
    let mut ramps: Vec<(&Token, &str, Vec<&str>)> = Vec::new();
    let mut places = HashMap::default();
    for token in catalog.with_role(Role::Primitive).filter(|token| is_offered(token)) {
        let stem = token.id.trim_end_matches(|letter: char| letter.is_ascii_digit());
        let at = *places.entry(stem).or_insert(ramps.len());
        if at == ramps.len() {
            ramps.push((token, stem, Vec::new()));
        }
        ramps[at].2.push(&token.id[stem.len()..]);
    }
    const MOST_STEPS: usize = 16;
    let mut last = None;
    let entries = ramps.iter().filter_map(|(first, stem, steps)| {
        let text = match steps.len() {
            1 => return entry(first).map(|entry| Entry { rank: 0, ..entry }),
            _ if last.replace(steps) == Some(steps) => format_compact!("{stem}N"),
            _ => format_compact!("{stem}N (N is {})", steps[..steps.len().min(MOST_STEPS)].join("|")),
        };
        Some(Entry { text, rank: 0, tokens: steps.len() })
    });
    entries.collect()
}
