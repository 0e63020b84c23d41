//! A project's Tailwind theme: its tokens, with the keys by which classes name them.

use std::path::{Path, PathBuf};

use compact_str::CompactString;
use foldhash::{HashMap, HashSet};

use super::class::{Grammar, Version};
use super::utilities::{Takes, Utility};
use crate::css::sheet::{Item, walk};
use crate::error::Result;
use crate::guard::Scale;
use crate::tokens::words::words;
use crate::tokens::{Catalog, DiagnosticKind, Language, Options, Roles, Rule, Token, TokenKind};

/// The scales of Tailwind 4, which a project has unless it resets them.
const DEFAULT_SCALES: &str = "@theme default { --spacing: 0.25rem;
    --radius-xs: 0.125rem; --radius-sm: 0.25rem; --radius-md: 0.375rem; --radius-lg: 0.5rem; --radius-xl: 0.75rem;
    --radius-2xl: 1rem; --radius-3xl: 1.5rem; --radius-4xl: 2rem;
    --text-xs: 0.75rem; --text-sm: 0.875rem; --text-base: 1rem; --text-lg: 1.125rem; --text-xl: 1.25rem;
    --text-2xl: 1.5rem; --text-3xl: 1.875rem; --text-4xl: 2.25rem; --text-5xl: 3rem; --text-6xl: 3.75rem;
    --text-7xl: 4.5rem; --text-8xl: 6rem; --text-9xl: 8rem }";
/// Each scale, with its namespace and its section in a config.
const SCALES: [(Scale, &str, &str); 3] = [
    (Scale::Spacing, "spacing", "spacing"),
    (Scale::Radius, "radius", "borderRadius"),
    (Scale::Type, "text", "fontSize"),
];
/// Fewer tokens are some components' sizes, and no scale to hold Tailwind's own steps to.
const FEWEST_STEPS: usize = 4;

/// The files that set Tailwind up, with their texts.
pub(super) struct Setup {
    pub version: Version,
    pub config: Option<(PathBuf, String)>,
    /// For Tailwind 4, those that are not token files already.
    pub sheets: Vec<(PathBuf, String)>,
}

pub struct Theme {
    pub(super) grammar: Grammar,
    /// The project's tokens, and those that only Tailwind has.
    pub(super) catalog: Catalog,
    /// Whether every key is known: no preset or import is out of sight.
    pub(super) is_complete: bool,
    /// Whether a config and `@theme` both give it keys, so that a step's size is in doubt.
    pub(super) is_mixed: bool,
    /// The scales that the project has apart from Tailwind. Tailwind's steps are plain lengths there.
    pub(super) own_scales: Vec<Scale>,
    /// The words in the names of the colours, if there may be keys that are out of sight.
    pub(super) color_words: HashSet<CompactString>,
    /// The text of Tailwind 4's sheets.
    css: String,
}

impl Theme {
    pub(super) fn new(tokens: &Catalog, setup: &Setup) -> Result<Self> {
        let Setup { version, config, sheets } = setup;
        let mut catalog = match (config, version) {
            (Some((path, text)), _) => tokens.with_tailwind_config(path, text)?,
            // The config is a token file, or else out of sight.
            (None, Version::Three) if !has_config(tokens) => {
                tokens.with_tailwind_config("tailwind.config.js", "export default { presets: [unknown] }")?
            }
            (None, _) => tokens.clone(),
        };
        let mut is_complete = !has_unread_parts(&catalog);
        let mut prefix = config.as_ref().and_then(|(path, text)| super::config::prefix(path, text));
        let mut css = String::new();
        if *version == Version::Four {
            let token_sheets = tokens.sheets().map(|sheet| (&*sheet.path, &*sheet.text));
            let all: Vec<_> =
                token_sheets.chain(sheets.iter().map(|(path, text)| (&**path, &**text))).collect();
            let theme = read_sheets(&all, tokens.options())?;
            css.extend(all.iter().flat_map(|(_, text)| [text, "\n"]));
            let imports = Imports::of(&css);
            is_complete &= !has_unread_parts(&theme) && imports.has_tailwind && !imports.has_packages;
            prefix = imports.prefix.or(prefix);
            catalog = merged(&catalog, &theme);
        }
        let config = config.as_ref().map(|(_, text)| text);
        let is_own = |(scale, namespace, section): &(Scale, &str, &str)| {
            let is_keyed = |token: &Token| catalog.get(&token.id).is_some_and(|one| !one.tailwind.is_empty());
            is_complete
                && scale.steps(tokens).count() >= FEWEST_STEPS
                && !scale.steps(tokens).any(is_keyed)
                && !config.is_some_and(|config| config.contains(section))
                && !catalog.tokens().iter().any(|token| has_key_in(token, namespace) && defines(&css, token))
        };
        let own_scales: Vec<_> = SCALES.into_iter().filter(is_own).map(|(scale, ..)| scale).collect();
        let colors = catalog.tokens().iter().filter(|token| !is_complete && token.kind == TokenKind::Color);
        let names = colors.flat_map(|token| token.tailwind.iter().chain([&token.id]));
        Ok(Self {
            color_words: names.flat_map(|name| words(name)).collect(),
            grammar: Grammar { version: *version, prefix: prefix.unwrap_or_default() },
            catalog: with_scales(&catalog, &own_scales),
            is_complete,
            is_mixed: *version == Version::Four && config.is_some(),
            own_scales,
            css,
        })
    }

    /// The token behind a utility's value, if it is a colour, a step, a weight or a shadow of the theme.
    pub(super) fn token(&self, utility: Utility, key: &str) -> Option<&Token> {
        namespaces(utility).find_map(|namespace| self.catalog.tailwind(namespace, key))
    }

    /// The value with which the utility names the token. It is empty for a class such as `rounded`.
    pub(super) fn key<'t>(&self, utility: Utility, token: &'t Token) -> Option<&'t str> {
        let keys = token.tailwind.iter().flat_map(|whole| {
            namespaces(utility).filter_map(move |namespace| match whole.strip_prefix(namespace)? {
                "" => (utility.takes == Takes::Radius).then_some(""),
                rest => rest.strip_prefix('-'),
            })
        });
        keys.filter(|key| self.token(utility, key).is_some_and(|named| named.id == token.id))
            .min_by_key(|key| key.len())
    }

    /// Whether the token is one of Tailwind 4's own, for which no file of the project has a definition.
    pub(super) fn is_default(&self, token: &Token) -> bool {
        self.grammar.version == Version::Four && !token.tailwind.is_empty() && !defines(&self.css, token)
    }
}

/// Where a utility's keys are, the first that has one counting.
fn namespaces(utility: Utility) -> impl Iterator<Item = &'static str> + Clone {
    let shared = match utility.takes {
        Takes::Color if utility.namespace == "divide-color" => &["border-color", "color"][..],
        Takes::Color | Takes::Background | Takes::Text => &["color"],
        Takes::Spacing => &["spacing"],
        Takes::Shadow | Takes::Radius | Takes::Font | Takes::FontSize => &[],
    };
    [utility.namespace].into_iter().chain(shared.iter().copied())
}

fn has_config(tokens: &Catalog) -> bool {
    tokens.tokens().iter().any(|token| token.language == Some(Language::Tailwind))
}

fn has_unread_parts(catalog: &Catalog) -> bool {
    catalog.diagnostics().iter().any(|note| {
        note.kind == DiagnosticKind::Broken
            || note.kind == DiagnosticKind::Skipped && note.message.contains("not known")
    })
}

fn has_key_in(token: &Token, namespace: &str) -> bool {
    let is_in = |key: &String| {
        key.strip_prefix(namespace).is_some_and(|rest| {
            (rest.is_empty() || rest.starts_with('-'))
                && !rest.contains("--")
                && !["-color-", "-shadow"].iter().any(|other| rest.starts_with(other))
        })
    };
    token.rgba.is_none() && token.tailwind.iter().any(is_in)
}

/// Whether the sheets define the token, or the unit that it is a multiple of.
fn defines(css: &str, token: &Token) -> bool {
    let name = if token.rule == Some(Rule::Multiple) { "--spacing" } else { &token.name };
    css.match_indices(name).any(|(at, _)| css[at + name.len()..].trim_start().starts_with(':'))
}

fn read_sheets(sheets: &[(&Path, &str)], options: &Options) -> Result<Catalog> {
    let names: Vec<_> = sheets.iter().map(|(path, _)| path.to_string_lossy()).collect();
    let sources = names.iter().zip(sheets).map(|(name, (_, text))| (&**name, *text));
    // With every namespace reset there would be no token at all, which is an error.
    let around = [("tailwindcss.css", DEFAULT_SCALES), ("root.css", ":root { --tailwind: 0 }")];
    Catalog::from_sources(around.into_iter().chain(sources), Options { theme: None, ..options.clone() })
}

/// `tokens` with the keys that `theme` has for them, and with the tokens of its other keys.
fn merged(tokens: &Catalog, theme: &Catalog) -> Catalog {
    let mut all = tokens.tokens().to_vec();
    let places: HashMap<_, _> = tokens.tokens().iter().map(|token| token.id.as_str()).zip(0..).collect();
    for token in theme.tokens().iter().filter(|token| !token.tailwind.is_empty()) {
        match tokens.named(&token.name).or_else(|| tokens.get(&token.id)) {
            Some(same) => all[places[same.id.as_str()]].tailwind.extend_from_slice(&token.tailwind),
            None => all.push(token.clone()),
        }
    }
    Catalog::new(all, tokens.options().clone())
}

/// Puts each step of the theme on its scale, whatever its name suggests, unless the project has its own.
fn with_scales(catalog: &Catalog, own: &[Scale]) -> Catalog {
    let mut all = catalog.tokens().to_vec();
    for (scale, namespace, _) in SCALES {
        for token in all.iter_mut().filter(|token| has_key_in(token, namespace)) {
            match (scale.role(), own.contains(&scale)) {
                (Some(_), true) => token.roles = Roles::default(),
                (Some(role), false) => token.roles = token.roles | role.into(),
                (None, is_own) => token.font_size = !is_own,
            }
        }
    }
    Catalog::new(all, catalog.options().clone())
}

/// What Tailwind 4's sheets import.
#[derive(Default)]
struct Imports {
    has_tailwind: bool,
    /// Whether a package or a plugin may add colours. Those for animations and prose add none.
    has_packages: bool,
    prefix: Option<String>,
}

impl Imports {
    fn of(css: &str) -> Self {
        let mut imports = Self::default();
        // The sheets were read before, so this cannot fail.
        let _ = walk(css, |item| {
            let rule = match item {
                Item::AtRule(rule, _) if rule.starts_with("@import") || rule.starts_with("@plugin") => rule,
                Item::Declaration(found)
                    if found.path.last().is_some_and(|head| head.starts_with("@plugin")) =>
                {
                    return imports.has_packages = true;
                }
                _ => return,
            };
            let target = rule.split(['"', '\'']).nth(1).unwrap_or_default();
            if target == "tailwindcss" || target.starts_with("tailwindcss/") {
                imports.has_tailwind = true;
                let prefix = rule.split_once("prefix(").and_then(|(_, rest)| rest.split_once(')'));
                imports.prefix = imports.prefix.take().or(prefix.map(|(prefix, _)| prefix.trim().to_owned()));
            } else {
                let is_local = rule.starts_with("@import") && target.starts_with("./");
                let is_harmless =
                    ["animate", "@tailwindcss/", "font", "://"].iter().any(|part| target.contains(part));
                imports.has_packages |= !is_local && !is_harmless;
            }
        });
        imports
    }
}
