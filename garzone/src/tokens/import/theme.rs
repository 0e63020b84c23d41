//! Which of the themes in the files is wanted.

use std::collections::BTreeSet;

use compact_str::CompactString;

use super::Origin;
use crate::error::{Error, ErrorKind, Result};
use crate::tokens::variable::Rank;
use crate::tokens::words::{has, words};

/// The `theme` option, and the themes that the files turned out to have.
#[derive(Default)]
pub(super) struct Themes {
    choices: Vec<Choice>,
    offered: BTreeSet<String>,
}

/// One part of `dark, density=compact`.
struct Choice {
    text: String,
    axis: Option<Vec<CompactString>>,
    words: Vec<CompactString>,
    /// The best fit so far.
    best: Option<Rank>,
}

/// Whether a theme of this name is seldom the default.
pub(super) fn is_variant(name: &str) -> bool {
    let words = words(name);
    has!(words, "dark" | "darker" | "darkest" | "night" | "dimmed" | "contrast" | "hc" | "colorblind")
        || has!(words, "tritanopia" | "compact" | "mobile" | "print")
}

impl Themes {
    pub(super) fn new(option: Option<&str>) -> Self {
        let parts = option.unwrap_or_default().split(',').map(str::trim);
        let choices = parts.map(|text| {
            let (axis, name) =
                text.split_once('=').map_or((None, text), |(axis, name)| (Some(words(axis)), name));
            Choice { text: text.to_owned(), axis, words: words(name), best: None }
        });
        Self { choices: choices.filter(|choice| !choice.words.is_empty()).collect(), ..Self::default() }
    }

    /// Notes that the files have this theme.
    fn offer(&mut self, name: &str) {
        if !self.offered.contains(name) {
            self.offered.insert(name.to_owned());
        }
    }

    /// How well `name`, a theme along `axis`, fits a choice: wholly, or as `dark-dimmed` fits `dark`.
    fn fit(&mut self, axis: Option<&str>, name: &str) -> Option<Rank> {
        let fits = self.choices.iter_mut().filter_map(|choice| {
            let name = words(name);
            let is_other_axis = choice.axis.as_ref().zip(axis).is_some_and(|(own, axis)| *own != words(axis));
            if is_other_axis || !name.windows(choice.words.len()).any(|run| run == choice.words) {
                return None;
            }
            let rank = Some(if name == choice.words { Rank::Chosen } else { Rank::NearChosen });
            choice.best = choice.best.max(rank);
            rank
        });
        fits.max()
    }

    /// The place of the chosen one among the themes of one axis.
    pub(super) fn pick<'a>(
        &mut self,
        axis: Option<&str>,
        names: impl Iterator<Item = &'a str>,
    ) -> Option<usize> {
        let fits = names.enumerate().filter_map(|(at, name)| {
            self.offer(name);
            Some((std::cmp::Reverse(self.fit(axis, name)?), at))
        });
        fits.min().map(|(_, at)| at)
    }

    /// Like [`pick`](Self::pick), among the modes of one token. It may lack the theme that others have, so a
    /// near name will not do.
    pub(super) fn pick_exactly<'a>(&mut self, names: impl Iterator<Item = &'a str> + Clone) -> Option<usize> {
        let at = self.pick(None, names.clone())?;
        (self.fit(None, names.clone().nth(at)?) == Some(Rank::Chosen)).then_some(at)
    }

    /// How a file or a set stands that nothing but its path ties to a theme.
    pub(super) fn origin_of_path(&mut self, path: &str) -> Origin {
        let parts = || path.split(['/', '\\', '.']);
        let variant = parts().rfind(|part| is_variant(part)).inspect(|name| self.offer(name));
        let rank = match parts().filter_map(|part| self.fit(None, part)).max() {
            // `light-high-contrast` is not what `light` asks for.
            Some(Rank::NearChosen) if variant.is_some_and(|name| self.is_only_variant_of_default(name)) => {
                Rank::Other
            }
            Some(rank) => rank,
            None if variant.is_some() => Rank::Other,
            None => Rank::Base,
        };
        Origin { rank, theme: variant.filter(|_| rank != Rank::Chosen).map(Into::into), ..Origin::default() }
    }

    /// How a rule stands that holds under the theme `name`.
    pub(super) fn rank_of_rule(&mut self, name: &str) -> Rank {
        self.offer(name);
        let wants_dark = self.choices.iter().any(|choice| has!(choice.words, "dark"));
        match (self.fit(None, name), name) {
            (Some(Rank::NearChosen), _) if self.is_only_variant_of_default(name) => Rank::Other,
            (Some(rank), _) => rank,
            (None, "light") if wants_dark => Rank::Other,
            (None, "light" | "default" | "white" | "medium" | "100%") => Rank::Default,
            (None, _) => Rank::Other,
        }
    }

    /// Whether `name` merely holds the word `light`, which was asked for and which the base already is.
    fn is_only_variant_of_default(&self, name: &str) -> bool {
        self.choices.iter().any(|choice| choice.words == ["light"]) && words(name).len() > 1
    }

    /// Whether each choice has met a theme of just that name, so that near names do not count.
    pub(super) fn are_all_exact(&self) -> bool {
        !self.choices.is_empty() && self.choices.iter().all(|choice| choice.best == Some(Rank::Chosen))
    }

    /// The themes on offer, or an error if one that was asked for is not among them.
    pub(super) fn finish(self) -> Result<Vec<String>> {
        let offered: Vec<_> = self.offered.into_iter().collect();
        // Files seldom name the theme that they start from.
        let is_base = |choice: &Choice| choice.words == ["default"] || choice.words == ["light"];
        let Some(missing) = self.choices.iter().find(|choice| choice.best.is_none() && !is_base(choice))
        else {
            return Ok(offered);
        };
        let known = if offered.is_empty() { "none".to_owned() } else { offered.join(", ") };
        let message = format!("the token files have no theme `{}`; they have {known:.400}", missing.text);
        Err(Error::new(ErrorKind::Config, message))
    }
}
