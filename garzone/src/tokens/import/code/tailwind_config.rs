//! The theme of a Tailwind 3 config.

use std::path::Path;

use super::super::state::Import;
use super::data::{Data, Group};
use super::script_values::{Module, Scripts};
use crate::css::functions::is_color_function;
use crate::css::tailwind::{SECTIONS, key_of_path};
use crate::tokens::variable::{Numbers, Provenance};
use crate::tokens::{DiagnosticKind, Language, Role, Rule, TokenKind, Variable, id};

/// The steps of Tailwind 3's spacing, in quarters of a rem.
const SPACING: &str =
    "0 0.5 1 1.5 2 2.5 3 3.5 4 5 6 7 8 9 10 11 12 14 16 20 24 28 32 36 40 44 48 52 56 60 64 72 80 96";
const RADII: &str =
    "none=0px sm=0.125rem DEFAULT=0.25rem md=0.375rem lg=0.5rem xl=0.75rem 2xl=1rem 3xl=1.5rem full=9999px";
const FONT_SIZES: &str = "xs=0.75rem sm=0.875rem base=1rem lg=1.125rem xl=1.25rem 2xl=1.5rem 3xl=1.875rem \
                          4xl=2.25rem 5xl=3rem 6xl=3.75rem 7xl=4.5rem 8xl=6rem 9xl=8rem";

/// The config, if the module exports one.
pub(super) fn find(module: &Module, path: &Path) -> Option<Data> {
    let config = module.exports.get("default").filter(|config| config.map().is_some())?;
    let is_named =
        path.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().contains("tailwind"));
    let theme = config.get("theme");
    let has_files = ["content", "purge", "presets"].iter().any(|key| config.get(key).is_some());
    let is_config = theme.is_some_and(|theme| is_named || has_files || theme.get("extend").is_some());
    (is_config || is_named && has_files).then(|| config.clone())
}

pub(super) fn read(
    import: &mut Import,
    provenance: &Provenance,
    scripts: &mut Scripts<'_, '_>,
    config: &Data,
) {
    let mut reader =
        Reader { import, provenance: &Provenance { layered: true, ..provenance.clone() }, scripts };
    let mut themes = Vec::new();
    reader.collect_themes(config, &mut themes);
    for (section, _) in SECTIONS {
        // The last theme that has a section replaces it, and then each `extend` adds to it.
        let replaced = themes.iter().rev().find_map(|theme| theme.get(section));
        let mut all = if replaced.is_some() { Group::default() } else { defaults(section) };
        for part in
            replaced.into_iter().chain(themes.iter().filter_map(|theme| theme.get("extend")?.get(section)))
        {
            match reader.scripts.result_of(part).map() {
                // What cannot be read of a scale is most often Tailwind's own, spread into it.
                Some(part) if part.is_partial && all.entries.is_empty() => {
                    all = defaults(section);
                    all.merge(part, true);
                }
                Some(part) => all.merge(part, true),
                None => reader.note_unread(&format!("`{section}`")),
            }
        }
        reader.add(section, section, &all.into());
    }
}

fn defaults(section: &str) -> Group {
    let mut group = Group::default();
    let pairs = match section {
        "spacing" => {
            for step in SPACING.split(' ') {
                group.set(step, Data::text(&format!("{}rem", step.parse::<f64>().unwrap_or_default() / 4.0)));
            }
            "px=1px"
        }
        "borderRadius" => RADII,
        "fontSize" => FONT_SIZES,
        _ => "",
    };
    pairs
        .split(' ')
        .filter_map(|pair| pair.split_once('='))
        .for_each(|(key, size)| group.set(key, Data::text(size)));
    group
}

struct Reader<'r, 's, 'a> {
    import: &'r mut Import,
    provenance: &'r Provenance,
    scripts: &'r mut Scripts<'s, 'a>,
}

impl Reader<'_, '_, '_> {
    /// The themes of its presets, and then its own.
    fn collect_themes(&mut self, config: &Data, themes: &mut Vec<Data>) {
        let sources = self.scripts.sources;
        let Some(_level) = sources.enter() else { return };
        for (_, preset) in config.get("presets").and_then(Data::group).iter().flat_map(|list| &list.entries) {
            match self.scripts.result_of(preset) {
                Data::Computed(name) => self.note_unread(&format!("the preset `{name:.60}`")),
                preset => self.collect_themes(&preset, themes),
            }
        }
        match config.get("theme") {
            Some(Data::Computed(_)) => self.note_unread("`theme`"),
            theme => themes.extend(theme.cloned()),
        }
    }

    fn note_unread(&mut self, what: &str) {
        let message = format!("{what} is computed or in a package, so its tokens are not known");
        self.import.note(DiagnosticKind::Skipped, self.provenance, &message);
    }

    fn add(&mut self, section: &str, path: &str, value: &Data) {
        if !self.scripts.sources.spend(1000 + path.len()) {
            return;
        }
        if let Some(map) = value.map() {
            for (key, member) in &map.entries {
                let path = if key.contains('.') { format!("{path}[{key}]") } else { format!("{path}.{key}") };
                self.add(section, &path, member);
            }
            return;
        }
        let value = match value {
            // `["1rem", {lineHeight: …}]`, or a stack of fonts before its settings.
            Data::Group(list)
                if section == "fontSize" || list.get("1").is_some_and(|last| last.map().is_some()) =>
            {
                list.get("0").cloned().unwrap_or_default()
            }
            Data::Text(text) => Data::text(&without_alpha_slot(text)),
            Data::Function(_) => Data::computed("…"),
            _ => value.clone(),
        };
        let (Some(mut variable), Some(key)) = (value.variable(path), key_of_path(path)) else { return };
        let mut role = |role: Role| variable.roles = Some((role.into(), Some(Rule::Metadata)));
        let kind = match section {
            "colors" => TokenKind::Color,
            "textColor" | "backgroundColor" | "borderColor" => {
                role(match section {
                    "textColor" => Role::Text,
                    "backgroundColor" => Role::Surface,
                    _ => Role::Border,
                });
                TokenKind::Color
            }
            "fontFamily" => TokenKind::FontFamily,
            "fontWeight" => TokenKind::FontWeight,
            "boxShadow" => TokenKind::Shadow,
            "fontSize" => TokenKind::Dimension,
            _ => {
                role(if section == "borderRadius" { Role::Radius } else { Role::Spacing });
                TokenKind::Dimension
            }
        };
        let variable = Variable {
            id: Some(id::from_name(&key)),
            kind: Some(kind),
            font_size: Some(section == "fontSize"),
            numbers: Numbers::Css,
            language: Some(Language::Tailwind),
            synonym: true,
            tailwind: vec![key],
            ..variable
        };
        self.import.add(variable, self.provenance);
    }
}

/// A colour without the place that Tailwind fills with an alpha. `hsl(var(--ink))` is then the token `--ink`.
fn without_alpha_slot(text: &str) -> String {
    let text = match text.split_once("<alpha-value>") {
        Some((before, after)) => [before.trim_end_matches([' ', '/', ',']), after.trim_start()].concat(),
        None => text.to_owned(),
    };
    let call = text.strip_suffix(')').and_then(|call| call.split_once('('));
    let channels = call.filter(|(name, _)| is_color_function(name)).map(|(_, channels)| channels.trim());
    let is_one_variable =
        |channels: &&str| channels.starts_with("var(") && channels.find(')') == Some(channels.len() - 1);
    channels.filter(is_one_variable).unwrap_or(&text).to_owned()
}
