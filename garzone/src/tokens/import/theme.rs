//! Which of the themes in the files is wanted.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::error::{Error, ErrorKind, Result};
use crate::tokens::Variable;
use crate::tokens::theme::{NameFit, ThemeChoice, ambiguity};
use crate::tokens::variable::{Provenance, Rank};
use crate::tokens::words::{has, words};

/// The `theme` option, and the themes that the files turned out to have.
#[derive(Default)]
pub(super) struct Themes {
    /// Each with the rank of its best fit so far.
    choices: Vec<(ThemeChoice, Option<Rank>)>,
    offered: BTreeSet<String>,
    /// Why the option chooses no single theme, if it does not.
    ambiguity: Option<String>,
    /// Every theme's values are wanted, and none is chosen.
    pub(super) wants_all: bool,
    /// A choice that the files lack, or that fits several themes, is no error.
    pub(super) is_lenient: bool,
}

/// Whether a theme of this name is seldom the default.
pub(super) fn is_variant(name: &str) -> bool {
    let words = words(name);
    has!(words, "dark" | "darker" | "darkest" | "night" | "dimmed" | "contrast" | "hc" | "colorblind")
        || has!(words, "tritanopia" | "compact" | "mobile" | "print")
}

/// Whether a theme of this name is likely to be the default.
pub(super) fn is_default(name: &str) -> bool {
    matches!(name, "light" | "default" | "white" | "medium" | "100%")
}

impl Themes {
    pub(super) fn new(option: Option<&str>) -> Self {
        let choices = ThemeChoice::list(option).into_iter().map(|choice| (choice, None));
        Self { choices: choices.collect(), ..Self::default() }
    }

    /// Notes that the files have this theme.
    fn offer(&mut self, name: &str) {
        if !self.offered.contains(name) {
            self.offered.insert(name.to_owned());
        }
    }

    /// How the theme `name` stands if a choice fits it. It is the chosen one from a fit of `whole` up.
    fn rank(&mut self, name: &str, whole: NameFit) -> Option<Rank> {
        let ranks = self.choices.iter_mut().filter_map(|(choice, best)| {
            let rank = if choice.fit(None, name)? >= whole { Rank::Chosen } else { Rank::NearChosen };
            *best = Some(rank).max(*best);
            Some(rank)
        });
        ranks.max()
    }

    /// The place of the chosen one among the themes of one axis.
    pub(super) fn pick<'a>(
        &mut self,
        axis: Option<&str>,
        names: impl Iterator<Item = &'a str>,
    ) -> Option<usize> {
        self.pick_from(axis, names, NameFit::Partly)
    }

    /// Like [`pick`](Self::pick), among the modes of one token. It may lack the theme that others have, so a
    /// near name will not do.
    pub(super) fn pick_exactly<'a>(&mut self, names: impl Iterator<Item = &'a str>) -> Option<usize> {
        self.pick_from(None, names, NameFit::WithoutFiller)
    }

    /// Whether the option chooses one of these themes by the name of their axis.
    pub(super) fn names_axis<'a>(&self, axis: &str, mut names: impl Iterator<Item = &'a str>) -> bool {
        names.any(|name| {
            self.choices.iter().any(|(one, _)| one.has_axis() && one.fit(Some(axis), name).is_some())
        })
    }

    fn pick_from<'a>(
        &mut self,
        axis: Option<&str>,
        names: impl Iterator<Item = &'a str>,
        least: NameFit,
    ) -> Option<usize> {
        let mut fitting = Vec::new();
        for (at, name) in names.enumerate() {
            self.offer(name);
            for (choice, best) in &mut self.choices {
                let Some(fit) = choice.fit(axis, name) else { continue };
                *best = Some(if fit > NameFit::Partly { Rank::Chosen } else { Rank::NearChosen }).max(*best);
                if fit >= least {
                    fitting.push(((choice.has_axis(), fit), at, name, choice.text.clone()));
                }
            }
        }
        let best = fitting.iter().map(|(score, ..)| *score).max()?;
        fitting.retain(|(score, ..)| *score == best);
        fitting.dedup_by_key(|(_, _, name, _)| *name);
        if fitting.len() > 1 {
            let mut wanted: Vec<_> = fitting.iter().map(|(.., text)| text.as_str()).collect();
            wanted.dedup();
            let axis = axis.map(|axis| format!("{axis}=")).unwrap_or_default();
            let themes: Vec<_> = fitting.iter().map(|(_, _, name, _)| format!("{axis}{name}")).collect();
            self.ambiguity.get_or_insert(ambiguity(&wanted.join(", "), &themes));
        }
        fitting.first().map(|(_, at, ..)| *at)
    }

    /// Those of an axis's themes that are read.
    pub(super) fn wanted<'a, T>(&self, themes: &'a [T], chosen: usize) -> &'a [T] {
        if self.wants_all { themes } else { &themes[chosen..=chosen] }
    }

    /// How a file or a set stands that nothing but its path ties to a theme.
    pub(super) fn provenance_of_path(&mut self, path: &str) -> Provenance {
        let parts = || path.split(['/', '\\', '.']);
        let variant = parts().rfind(|part| is_variant(part)).inspect(|name| self.offer(name));
        // `theme-dark.json` is no more the dark theme than `shadows-dark.json` beside it.
        let rank = match parts().filter_map(|part| self.rank(part, NameFit::SameWords)).max() {
            // `light-high-contrast` is not what `light` asks for.
            Some(Rank::NearChosen) if variant.is_some_and(|name| self.is_only_variant_of_default(name)) => {
                Rank::Other
            }
            Some(rank) => rank,
            None if variant.is_some() => Rank::Other,
            None => Rank::Base,
        };
        let theme = variant.filter(|_| rank != Rank::Chosen).map(Into::into);
        Provenance { rank, theme, ..Provenance::default() }
    }

    /// How a rule stands that holds under the theme `name`.
    pub(super) fn rank_of_rule(&mut self, name: &str) -> Rank {
        self.offer(name);
        let wants_dark = self.choices.iter().any(|(choice, _)| choice.is_dark());
        match (self.rank(name, NameFit::WithoutFiller), name) {
            (Some(Rank::NearChosen), _) if self.is_only_variant_of_default(name) => Rank::Other,
            (Some(rank), _) => rank,
            (None, "light") if wants_dark => Rank::Other,
            (None, _) if is_default(name) => Rank::Default,
            (None, _) => Rank::Other,
        }
    }

    /// Whether `name` merely holds the word `light`, which was asked for and which the base already is.
    fn is_only_variant_of_default(&self, name: &str) -> bool {
        self.choices.iter().any(|(choice, _)| choice.is("light")) && words(name).len() > 1
    }

    /// A theme with a near name counts only where no theme that fits better defines the same tokens.
    pub(super) fn settle_near_names(&mut self, variables: &mut [Variable]) {
        if self.choices.is_empty() {
            return;
        }
        let are_all_exact = self.choices.iter().all(|(_, best)| *best == Some(Rank::Chosen));
        let mut beaten: HashSet<Arc<str>> = HashSet::default();
        for (choice, _) in self.choices.iter().filter(|(_, best)| *best == Some(Rank::NearChosen)) {
            let (mut fits, mut definers) = (HashMap::default(), HashMap::default());
            let near = variables.iter().filter(|variable| variable.rank == Rank::NearChosen);
            let mut near: Vec<_> = near
                .filter_map(|variable| {
                    let theme = variable.theme.as_ref()?;
                    Some((
                        (*fits.entry(theme).or_insert_with(|| choice.fit(None, theme)))?,
                        theme,
                        &variable.name,
                    ))
                })
                .collect();
            near.sort_by_key(|(fit, ..)| std::cmp::Reverse(*fit));
            for (fit, theme, name) in near {
                let (best, first) = *definers.entry(name).or_insert((fit, theme));
                if fit < best {
                    beaten.insert(theme.clone());
                } else if first != theme && !beaten.contains(theme) && !beaten.contains(first) {
                    let themes = [first.to_string(), theme.to_string()];
                    self.ambiguity.get_or_insert_with(|| ambiguity(&choice.text, &themes));
                }
            }
        }
        for variable in variables.iter_mut().filter(|variable| variable.rank == Rank::NearChosen) {
            if are_all_exact || variable.theme.as_ref().is_some_and(|theme| beaten.contains(theme)) {
                variable.rank = Rank::Other;
            }
        }
    }

    /// The themes on offer, or an error if the option names none of them, or several at once.
    pub(super) fn finish(self) -> Result<Vec<String>> {
        let offered: Vec<_> = self.offered.into_iter().collect();
        // Files seldom name the theme that they start from.
        let is_base = |choice: &ThemeChoice| choice.is("default") || choice.is("light");
        let missing = self.choices.iter().find(|(choice, best)| best.is_none() && !is_base(choice));
        let missing = missing.map(|(choice, _)| {
            let known = if offered.is_empty() { "none".to_owned() } else { offered.join(", ") };
            format!("the token files have no theme `{}`; they have {known:.400}", choice.text)
        });
        missing
            .or(self.ambiguity)
            .filter(|_| !self.is_lenient)
            .map_or(Ok(offered), |why| Err(Error::new(ErrorKind::Config, why)))
    }
}
