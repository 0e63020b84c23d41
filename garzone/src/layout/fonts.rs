//! Finding fonts: in the caller's folders, then the embedded Inter, then among the installed ones.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};
use std::{env, fmt, fs};

use foldhash::{HashMap, HashSet};
use parley::fontique::{
    Blob, Collection, FamilyInfo, FontInfo, FontInfoOverride, GenericFamily, SourceCache, SourceKind,
};
use parley::{FontContext, FontData, LayoutContext};
use skrifa::FontRef;

use crate::tree::Text;

/// The embedded Inter is registered under a name of its own, so that it never mixes with another Inter.
const EMBEDDED: &str = "Embedded Inter";
const MAX_FOLDER_DEPTH: usize = 8;
const MAX_WOFF2_BYTES: u64 = 32 << 20;
/// The share of a text's width that is in doubt when its font is missing.
const GUESS_MARGIN: f64 = 0.25;

const SERIF: &[&str] = &["Times New Roman", "Liberation Serif", "Noto Serif", "Times", "DejaVu Serif"];
const MONOSPACE: &[&str] =
    &["Menlo", "Consolas", "DejaVu Sans Mono", "Liberation Mono", "Noto Sans Mono", "Courier New"];
/// Fonts with the same widths, which browsers also take for each other.
const SAME_METRICS: &[(&str, &[&str])] = &[
    ("arial", &["Liberation Sans", "Arimo"]),
    ("helvetica", &["Arial", "Liberation Sans", "Arimo"]),
    ("timesnewroman", &["Liberation Serif", "Tinos"]),
    ("couriernew", &["Liberation Mono", "Cousine"]),
];
/// Where a character that a text's own fonts lack is looked for first, by the start of a family's key.
const FALLBACKS: &[&str] = &[
    "notosanssc",
    "notosanscjksc",
    "pingfangsc",
    "microsoftyahei",
    "notosans",
    "segoeui",
    "arial",
    "dejavusans",
];

/// The fonts that text is measured and drawn with. Clones share what has been loaded, and nothing is loaded
/// until a text needs it.
#[derive(Clone, Default)]
pub struct Fonts(Arc<Shared>);

#[derive(Default)]
struct Shared {
    folders: Vec<PathBuf>,
    /// Files that a design calls by names of its own, each with that name's [`family_key`].
    aliases: Vec<(String, PathBuf)>,
    given: OnceLock<FontFiles>,
    loaded: Mutex<Option<Loaded>>,
}

/// What parley has been given so far.
struct Loaded {
    fonts: FontContext,
    layouts: LayoutContext<u32>,
    embedded: FamilyInfo,
    files: HashSet<Arc<Path>>,
    blobs: HashSet<u64>,
    stacks: HashMap<Vec<Text>, Arc<Stack>>,
    /// For each character, the family that has it and that family's rank.
    fallbacks: HashMap<char, Option<(usize, FamilyInfo)>>,
}

/// The families that a style's list comes to.
struct Stack {
    families: Vec<FamilyInfo>,
    missing: Option<String>,
}

/// What a text needed and no font had. Its widths are then guesses.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MissingFonts {
    /// The families that others stand in for.
    pub families: BTreeSet<String>,
    /// The characters that are drawn as boxes.
    pub characters: BTreeSet<char>,
}

impl MissingFonts {
    /// Whether every font was found.
    pub fn is_empty(&self) -> bool {
        self.families.is_empty() && self.characters.is_empty()
    }

    /// The share of the width of `text` that is a guess.
    pub(super) fn doubt(&self, text: &str) -> f64 {
        if self.is_empty() {
            return 0.0;
        }
        let unknown = text.chars().filter(|c| !self.families.is_empty() || self.characters.contains(c));
        (unknown.count() as f64 / text.chars().count().max(1) as f64).min(GUESS_MARGIN)
    }
}

impl Fonts {
    /// Fonts that are looked for in these folders or files first.
    pub fn new(folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self::with_aliases(folders.into_iter().map(Into::into).collect(), Vec::new())
    }

    /// Likewise. A name that no family has stands for those in the files that `aliases` give it.
    pub(crate) fn with_aliases(folders: Vec<PathBuf>, aliases: Vec<(Text, PathBuf)>) -> Self {
        let aliases = aliases.into_iter().map(|(name, file)| (family_key(&name), file)).collect();
        Self(Arc::new(Shared { folders, aliases, ..Shared::default() }))
    }

    /// The regular face of a family, with no stand-in.
    pub(crate) fn face(&self, family: &str) -> Option<FontData> {
        self.with(|shaper| {
            let font = shaper.find(family).first()?.default_font()?.clone();
            Some(FontData::new(font.load(Some(&mut shaper.loaded.fonts.source_cache))?, font.index()))
        })
    }

    pub(super) fn with<T>(&self, work: impl FnOnce(&mut Shaper) -> T) -> T {
        let given = self.0.given.get_or_init(|| FontFiles::scan(&self.0.folders));
        let mut loaded = self.0.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        work(&mut Shaper { given, aliases: &self.0.aliases, loaded: loaded.get_or_insert_with(Loaded::new) })
    }
}

impl fmt::Debug for Fonts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Fonts").field(&self.0.folders).finish()
    }
}

impl Loaded {
    fn new() -> Self {
        let mut fonts = FontContext::new();
        let name = FontInfoOverride { family_name: Some(EMBEDDED), ..FontInfoOverride::default() };
        fonts.collection.register_fonts(Blob::new(Arc::new(super::embedded::inter())), Some(name));
        Self {
            embedded: fonts.collection.family_by_name(EMBEDDED).expect("the embedded font is valid"),
            fonts,
            layouts: LayoutContext::new(),
            files: HashSet::default(),
            blobs: HashSet::default(),
            stacks: HashMap::default(),
            fallbacks: HashMap::default(),
        }
    }

    /// Hands these families' files to parley, each once, and returns the families as it has them.
    fn import(&mut self, families: &[&FamilyInfo]) -> Vec<FamilyInfo> {
        let mut fonts: Vec<_> =
            families.iter().flat_map(|family| family.fonts()).filter(|font| is_whole(font)).collect();
        // A web font's other parts repeat a few Latin letters, which would lose their kerning if taken from there.
        fonts.sort_by_cached_key(|font| !has_glyph(font, 'e', None));
        for font in fonts {
            match font.source().kind() {
                SourceKind::Path(path) if self.files.insert(path.clone()) => {
                    self.fonts.collection.load_fonts_from_paths([path]);
                }
                SourceKind::Memory(blob) if self.blobs.insert(blob.id()) => {
                    self.fonts.collection.register_fonts(blob.clone(), None);
                }
                _ => {}
            }
        }
        let mut seen = HashSet::default();
        let names = families.iter().map(|family| family.name()).filter(|name| seen.insert(*name));
        names.filter_map(|name| self.fonts.collection.family_by_name(name)).collect()
    }

    fn covers(&mut self, family: &FamilyInfo, character: char) -> bool {
        let Some(regular) = family.default_font() else { return false };
        // A web font comes in several files of one style, each with some of the characters.
        (family.fonts().iter())
            .filter(|font| (font.weight(), font.style()) == (regular.weight(), regular.style()))
            .any(|font| has_glyph(font, character, Some(&mut self.fonts.source_cache)))
    }
}

/// A file that was cut short still has its names, and would draw nothing.
fn is_whole(font: &FontInfo) -> bool {
    let Some(data) = font.load(None) else { return false };
    FontRef::from_index(data.as_ref(), font.index()).is_ok_and(|font| {
        font.table_directory.table_records().iter().all(|table| font.table_data(table.tag()).is_some())
    })
}

fn has_glyph(font: &FontInfo, character: char, cache: Option<&mut SourceCache>) -> bool {
    let glyph = |data: Blob<u8>| font.charmap_index().charmap(data.as_ref())?.map(character);
    font.load(cache).and_then(glyph).is_some_and(|glyph| glyph != 0)
}

/// The fonts, held for shaping one text.
pub(super) struct Shaper<'a> {
    given: &'a FontFiles,
    aliases: &'a [(String, PathBuf)],
    loaded: &'a mut Loaded,
}

impl Shaper<'_> {
    pub fn contexts(&mut self) -> (&mut FontContext, &mut LayoutContext<u32>) {
        (&mut self.loaded.fonts, &mut self.loaded.layouts)
    }

    /// The families to set `text` in: those that its list comes to, then any that other characters need.
    pub fn families(&mut self, list: &[Text], text: &str, missing: &mut MissingFonts) -> Vec<FamilyInfo> {
        let stack = self.stack(list);
        missing.families.extend(stack.missing.clone());
        let mut fallbacks = Vec::new();
        let unusual = text.chars().filter(|&character| !character.is_ascii() && !is_invisible(character));
        for character in unusual.collect::<BTreeSet<_>>() {
            if !stack.families.iter().any(|family| self.loaded.covers(family, character)) {
                match self.fallback(character) {
                    Some(ranked) => fallbacks.push(ranked),
                    None => _ = missing.characters.insert(character),
                }
            }
        }
        fallbacks.sort_by_key(|(rank, family)| (!is_emoji_family(family), *rank));
        fallbacks.dedup_by_key(|(_, family)| family.id());
        stack.families.iter().cloned().chain(fallbacks.into_iter().map(|(_, family)| family)).collect()
    }

    fn stack(&mut self, list: &[Text]) -> Arc<Stack> {
        if let Some(stack) = self.loaded.stacks.get(list) {
            return stack.clone();
        }
        let (mut families, mut missing) = (Vec::new(), None);
        for name in list {
            let found = match GenericFamily::parse(name) {
                None => self.named(name),
                Some(GenericFamily::Serif | GenericFamily::UiSerif) => self.first_of(SERIF),
                Some(GenericFamily::Monospace | GenericFamily::UiMonospace) => self.first_of(MONOSPACE),
                Some(_) => self.find("Inter"),
            };
            // The rest of the list is not searched, as that would scan the installed fonts for most lists.
            if !found.is_empty() {
                families = found;
                break;
            }
            missing.get_or_insert_with(|| name.to_string());
        }
        if families.is_empty() {
            let key = family_key(missing.as_deref().unwrap_or_default());
            let is_monospace = ["mono", "code", "courier", "consol"].iter().any(|word| key.contains(word));
            families = self.first_of(if is_monospace { MONOSPACE } else { &["Inter"] });
        }
        families.push(self.loaded.embedded.clone());
        let stack = Arc::new(Stack { families, missing });
        self.loaded.stacks.insert(list.into(), stack.clone());
        stack
    }

    fn named(&mut self, name: &str) -> Vec<FamilyInfo> {
        let key = family_key(name);
        let found =
            self.find(if matches!(&*key, "applesystem" | "blinkmacsystemfont") { "Inter" } else { name });
        match SAME_METRICS.iter().find(|(original, _)| *original == key) {
            Some((_, equals)) if found.is_empty() => self.first_of(equals),
            _ => found,
        }
    }

    fn first_of(&mut self, names: &[&str]) -> Vec<FamilyInfo> {
        names.iter().map(|name| self.find(name)).find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn find(&mut self, name: &str) -> Vec<FamilyInfo> {
        let key = family_key(name);
        let mut found = self.given.matching(&key, false);
        let aliased = self.aliases.iter().filter(|(alias, _)| *alias == key && found.is_empty());
        let aliased = FontFiles::scan(&aliased.map(|(_, file)| file.clone()).collect::<Vec<_>>());
        let packed = aliased.packed.iter().flat_map(Woff2::families);
        found.extend(aliased.families.iter().chain(packed).map(|(_, family)| family));
        if found.is_empty() && key == "inter" {
            return vec![self.loaded.embedded.clone()];
        }
        if found.is_empty() {
            found = INSTALLED.matching(&key, false);
        }
        if found.is_empty() {
            found = self.given.matching(&key, true);
        }
        found.sort_by_key(|family| !family.name().eq_ignore_ascii_case(name));
        self.loaded.import(&found)
    }

    fn fallback(&mut self, character: char) -> Option<(usize, FamilyInfo)> {
        if let Some(known) = self.loaded.fallbacks.get(&character) {
            return known.clone();
        }
        let given = self.given;
        let candidates = || {
            let installed = std::iter::once(&INSTALLED).flat_map(|installed| &installed.families);
            let packed = given.packed.iter().flat_map(Woff2::families);
            given.families.iter().chain(installed).chain(packed).map(|(_, family)| family).enumerate()
        };
        // Text fonts have outlines for some emoji, which are meant to be in colour.
        let is_emoji = matches!(character, '\u{2600}'..='\u{27bf}' | '\u{2b50}' | '\u{1f000}'..='\u{1faff}');
        let found = [true, false].into_iter().skip(usize::from(!is_emoji)).find_map(|only_emoji| {
            candidates().find(|(_, family)| {
                (!only_emoji || is_emoji_family(family)) && self.loaded.covers(family, character)
            })
        });
        let found =
            found.and_then(|(rank, family)| Some((rank, self.find(family.name()).into_iter().next()?)));
        self.loaded.fallbacks.insert(character, found.clone());
        found
    }
}

fn is_emoji_family(family: &FamilyInfo) -> bool {
    family.name().contains("Emoji")
}

/// Spaces, joiners, marks of direction and variation selectors, which a shaper handles without a glyph.
fn is_invisible(character: char) -> bool {
    character.is_whitespace()
        || character.is_control()
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
}

/// A family's name without case, spaces and the cut that a file adds to it, as in "DM Sans 9pt" or "Inter Variable".
fn family_key(name: &str) -> String {
    let name = name.to_lowercase();
    let is_cut = |word: &str| {
        matches!(word, "variable" | "var" | "vf")
            || word.strip_suffix("pt").is_some_and(|size| size.parse::<u16>().is_ok())
    };
    let words = name.split(' ').enumerate().take_while(|&(index, word)| index == 0 || !is_cut(word));
    words.flat_map(|(_, word)| word.chars()).filter(|character| character.is_alphanumeric()).collect()
}

static INSTALLED: LazyLock<FontFiles> = LazyLock::new(|| FontFiles::scan(&installed_folders()));

fn installed_folders() -> Vec<PathBuf> {
    let under =
        |variable: &str, folder: &str| env::var_os(variable).map(|base| Path::new(&base).join(folder));
    let folders = if cfg!(windows) {
        vec![under("LOCALAPPDATA", r"Microsoft\Windows\Fonts"), under("SYSTEMROOT", "Fonts")]
    } else if cfg!(target_os = "macos") {
        vec![
            under("HOME", "Library/Fonts"),
            Some("/Library/Fonts".into()),
            Some("/System/Library/Fonts".into()),
        ]
    } else {
        vec![
            under("XDG_DATA_HOME", "fonts").or_else(|| under("HOME", ".local/share/fonts")),
            under("HOME", ".fonts"),
            Some("/usr/local/share/fonts".into()),
            Some("/usr/share/fonts".into()),
        ]
    };
    folders.into_iter().flatten().collect()
}

/// A family with its [`family_key`].
type Keyed = (String, FamilyInfo);

/// The fonts in some folders. Files are mapped, so only the pages with their names are read.
struct FontFiles {
    /// In the order that they are tried for a missing character.
    families: Vec<Keyed>,
    packed: Vec<Woff2>,
}

impl FontFiles {
    fn scan(folders: &[PathBuf]) -> Self {
        let (mut collection, mut packed) = (Collection::default(), Vec::new());
        let entries = folders.iter().flat_map(|folder| {
            walkdir::WalkDir::new(folder).follow_links(true).max_depth(MAX_FOLDER_DEPTH).sort_by_file_name()
        });
        for path in
            entries.flatten().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path())
        {
            match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
                Some("ttf" | "otf" | "ttc" | "otc") => collection.load_fonts_from_paths([path]),
                Some("woff2") => packed.push(Woff2 { path, families: OnceLock::new() }),
                _ => {}
            }
        }
        Self { families: families_of(collection), packed }
    }

    /// A WOFF2 file's name is packed with the rest, so it is opened only if it is named after the family, or `all`.
    fn matching(&self, key: &str, all: bool) -> Vec<&FamilyInfo> {
        let is_likely = |file: &&Woff2| {
            all || family_key(&file.path.file_name().unwrap_or_default().to_string_lossy()).starts_with(key)
        };
        let mut found: Vec<_> = self.families.iter().filter(|(own, _)| own == key).collect();
        if found.is_empty() {
            let packed = self.packed.iter().filter(is_likely).flat_map(Woff2::families);
            found.extend(packed.filter(|(own, _)| own == key));
        }
        found.into_iter().map(|(_, family)| family).collect()
    }
}

struct Woff2 {
    path: PathBuf,
    families: OnceLock<Vec<Keyed>>,
}

impl Woff2 {
    fn families(&self) -> &[Keyed] {
        self.families.get_or_init(|| {
            let mut collection = Collection::default();
            if self.path.metadata().is_ok_and(|file| file.len() <= MAX_WOFF2_BYTES)
                && let Ok(packed) = fs::read(&self.path)
                && let Ok(font) = wuff::decompress_woff2(&packed)
            {
                collection.register_fonts(font.into(), None);
            }
            families_of(collection)
        })
    }
}

fn families_of(mut collection: Collection) -> Vec<Keyed> {
    let ids: Vec<_> = collection.family_ids().collect();
    let families = ids.into_iter().filter_map(|id| collection.family(id));
    let mut families: Vec<Keyed> = families.map(|family| (family_key(family.name()), family)).collect();
    families.sort_by_cached_key(|(key, family)| {
        let rank = FALLBACKS.iter().position(|start| key.starts_with(start)).unwrap_or(FALLBACKS.len());
        (rank, family.name().to_owned())
    });
    families
}
