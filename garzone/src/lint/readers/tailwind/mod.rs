//! Reads Tailwind's classes, of versions 3 and 4, as the declarations that they stand for.

mod class;
mod config;
mod meaning;
mod palette;
pub mod project;
mod spelling;
pub mod theme;
mod utilities;

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashMap;

use self::class::{Class, Version};
use self::meaning::{Form, Meaning};
use self::spelling::AsClass;
pub use self::spelling::Company;
use super::reading::{Declaration, ON_THEME, Reading};

/// A longer word is data, and no class.
const LONGEST_CLASS: usize = 1_000;

/// Reads what follows `@apply`.
pub fn read_applied(reading: &mut Reading<'_>, span: Range<usize>) {
    let Some(theme) = reading.tailwind.get() else { return };
    let is_apart =
        theme.grammar.version == Version::Four && *reading.lacks_theme.get_or_init(|| lacks_theme(reading));
    read_lists(reading, &[span], if is_apart { Company::Apart } else { Company::Known });
}

/// Tailwind 4 builds a CSS module or a component's block alone, with the theme that its `@reference` names.
fn lacks_theme(reading: &Reading<'_>) -> bool {
    let reference =
        reading.text.split_once("@reference").and_then(|(_, rest)| rest.split(['"', '\'']).nth(1));
    let name = reading.path.and_then(|path| path.file_name()).unwrap_or_default().to_string_lossy();
    match reference {
        Some(sheet) => sheet.starts_with("tailwindcss"),
        None => name.contains(".module.") || reading.text.contains("</style"),
    }
}

/// Reads the classes of one element, which may be written in several places. Without Tailwind there are none.
pub fn read_lists(reading: &mut Reading<'_>, lists: &[Range<usize>], company: Company) {
    let Some(theme) = reading.tailwind.get().cloned() else { return };
    let (mut found, mut setters, mut has_opacity) = (Vec::new(), HashMap::<_, usize>::default(), false);
    for (at, word) in words(reading.text, lists) {
        let Some(class) = Class::parse(word, &theme.grammar) else { continue };
        // Tailwind 3's `bg-opacity-50` fades only a colour that it can see.
        has_opacity |= class.utility.contains("-opacity-");
        // Where the user has chosen the colours, a page is meant to use system colours.
        let is_exempt = class.variants().split(':').any(|variant| variant == "forced-colors");
        if let Some(meaning) = Meaning::of(&class, &theme).filter(|_| !is_exempt) {
            let setter = (class.variants(), meaning.property);
            *setters.entry(setter).or_default() += 1;
            found.push((
                setter,
                meaning.form == Form::GuessedRole,
                Declaration::new(at, meaning.property, meaning.value, at..at + word.len()),
            ));
        }
    }
    let [alone, contested] =
        [company, Company::Unknown].map(|company| Rc::new(AsClass { theme: theme.clone(), company }));
    let has_background = setters.keys().any(|(_, property)| *property == "background-color");
    for (setter, is_guessed, mut declaration) in found {
        // As in `bg-foreground text-background`.
        if is_guessed && has_background {
            declaration.value = ON_THEME.into();
        }
        let is_contested = setters[&setter] > 1 || has_opacity;
        reading.declare(declaration.spelled(if is_contested { contested.clone() } else { alone.clone() }));
    }
}

/// Whether a text that nothing marks as classes is some: it has a utility, and no word of prose.
pub fn are_classes(reading: &Reading<'_>, lists: &[Range<usize>]) -> bool {
    let Some(theme) = reading.tailwind.get() else { return false };
    let (mut utilities, mut plain_words) = (0, 0);
    for (_, word) in words(reading.text, lists) {
        let Some(class) = Class::parse(word, &theme.grammar) else { continue };
        let name = class.utility.split(['[', '(']).next().unwrap_or_default();
        if name.ends_with('.')
            || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.@%".contains(&byte))
        {
            return false;
        }
        match Meaning::of(&class, theme) {
            Some(meaning) if meaning.form != Form::Unknown && word.contains(['-', '#']) => utilities += 1,
            _ => plain_words += usize::from(!word.contains(['-', ':'])),
        }
    }
    utilities > 0 && plain_words <= utilities + 1
}

/// Each word of the lists, with its offset.
fn words<'t>(text: &'t str, lists: &[Range<usize>]) -> impl Iterator<Item = (usize, &'t str)> {
    let words = lists.iter().flat_map(move |list| text[list.clone()].split_ascii_whitespace());
    words
        .filter(|word| word.len() <= LONGEST_CLASS)
        .map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}
