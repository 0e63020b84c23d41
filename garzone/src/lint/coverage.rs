//! How much of a project's styling a run saw.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::disk::read_text;
use crate::paths::extension;

/// The extensions of style sheets and templates for which there is no reader.
const UNREAD: &str = "styl stylus sss pug jade haml slim erb ejs hbs handlebars mustache njk twig liquid jinja jinja2 j2 \
                      php cshtml razor jsp heex eex gohtml tmpl templ mdx marko gjs gts qml";
const MAX_ESTIMATED_BYTES: u64 = 1 << 20;

/// How many style values a run met. A value is a declaration, a Tailwind class or a member of a style object.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// Those that the guard judged.
    pub checked: usize,
    /// Those that were left alone because they are computed.
    pub computed: usize,
    /// A rough count of those in files or blocks that were not read, by their kind, such as `.styl files`.
    pub unread: BTreeMap<String, usize>,
}

impl Coverage {
    pub(super) fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub(super) fn add(&mut self, other: Self) {
        self.checked += other.checked;
        self.computed += other.computed;
        other.unread.into_iter().for_each(|(kind, count)| self.add_unread(kind, count));
    }

    pub(super) fn add_unread(&mut self, kind: String, count: usize) {
        if count > 0 {
            *self.unread.entry(kind).or_default() += count;
        }
    }

    /// A sentence to put before all else, if less than two thirds were checked.
    pub fn warning(&self) -> Option<String> {
        /// A few computed values in one small file are no cause for alarm.
        const FEWEST_MISSED: usize = 10;
        let missed = self.computed + self.unread.values().sum::<usize>();
        if missed < FEWEST_MISSED || missed * 2 <= self.checked {
            return None;
        }
        let mut unread: Vec<_> = self.unread.iter().collect();
        unread.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        let unread = unread.iter().take(4).map(|(kind, count)| format!("about {count} in {kind}"));
        let computed = (self.computed > 0).then(|| format!("{} computed at run time", self.computed));
        let (share, causes) = (self.checked * 100 / (self.checked + missed), unread.chain(computed));
        let causes = causes.collect::<Vec<_>>().join(", ");
        Some(format!("Only about {share}% of the styling was checked. Values not checked: {causes}."))
    }
}

/// Whether files like this one hold styling, although lint does not read them.
pub(super) fn has_no_reader(path: &Path) -> bool {
    let own = extension(path);
    UNREAD.split_whitespace().any(|known| known == own)
}

pub(super) fn estimate_file(path: &Path) -> usize {
    let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_ESTIMATED_BYTES);
    is_small.then(|| read_text(path).ok()).flatten().map_or(0, |(_, text)| estimate(&text))
}

/// How many words of a text look like a guarded property or like a Tailwind class for one.
pub(super) fn estimate(text: &str) -> usize {
    const PROPERTIES: [&str; 8] =
        ["color", "background", "border", "padding", "margin", "gap", "font-size", "box-shadow"];
    const CLASSES: [&str; 17] = [
        "bg", "text", "rounded", "p", "px", "py", "pt", "pb", "pl", "pr", "m", "mx", "my", "mt", "mb", "ml",
        "mr",
    ];
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '-');
    let is_styling = |word: &&str| {
        let first = word.split_once('-').map(|(first, _)| first);
        PROPERTIES.contains(word)
            || first.is_some_and(|first| PROPERTIES.contains(&first) || CLASSES.contains(&first))
    };
    words.filter(is_styling).count()
}
