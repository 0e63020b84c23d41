//! What a document's own use of values adds to its catalog: roles, and tokens where it has none.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};

use super::extract::{Plan, is_extracted_name};
use super::format::{FileFormat, Theme};
use super::store::Store;
use super::survey::{Survey, Tally, spelling};
use super::usage::{Usage, Written};
use crate::tokens::{Catalog, DiagnosticKind, Role, Roles, Rule, Token, TokenEdit, TokenKind};
use crate::tree::{Edit, Text, for_each_value};

const EXTRACTED: &str =
    "these tokens are made of the design's raw values; the file gets each when an edit first uses it";

const FEWEST_STEPS: usize = 3;

/// It is read once, from the file as it was opened, so that no edit can teach the guard.
#[derive(Debug, Default)]
pub(super) struct Habits {
    /// By the token's id.
    regular_uses: HashMap<Text, Vec<Usage>>,
    /// The catalog of a design that has no colours as tokens. The file gets each token when an edit first uses it.
    extracted: Vec<Token>,
    /// The ids of the seed's tokens that the file refers to, and does not define.
    borrowed: Vec<String>,
}

/// A file with its tokens.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub store: &'a Store,
    pub format: &'a dyn FileFormat,
    /// Those that it defines.
    pub variables: &'a Catalog,
    /// Those that its references resolve in.
    pub catalog: &'a Catalog,
}

impl Subject<'_> {
    pub fn survey(self) -> Survey {
        Survey::of(self.store, self.format, self.catalog)
    }

    pub fn plan(self, survey: &Survey) -> Plan {
        let Self { store, format, variables, catalog } = self;
        let mut varying: BTreeSet<String> = format.varying_tokens(store, &Theme::new());
        let themed = variables.tokens().iter().filter(|token| variables.varies(token).unwrap_or(true));
        varying.extend(themed.map(|token| token.id.clone()));
        Plan::new(store, survey, variables, &varying, catalog)
    }
}

impl Habits {
    /// `may_extract` is false where the tokens come from elsewhere.
    pub fn of(subject: Subject, may_extract: bool) -> Self {
        let is_seeded = |token: &Token| {
            Catalog::seed()
                .get(&token.name)
                .is_some_and(|seeded| (seeded.rgba, seeded.px) == (token.rgba, token.px))
        };
        let colors = subject.variables.tokens().iter().filter(|token| token.kind == TokenKind::Color);
        let own: Vec<&Token> = colors.filter(|token| !is_seeded(token)).collect();
        let may_extract =
            may_extract && own.iter().all(|token| is_extracted_name(&token.name) && token.themed.is_empty());
        let survey = subject.survey();
        let mut habits = Self { regular_uses: regular_uses(&survey), ..Self::default() };
        if may_extract && is_still_raw(&survey, &own) {
            let plan = subject.plan(&survey);
            habits.borrowed =
                plan.tokens[plan.defined..plan.known].iter().map(|token| token.id.clone()).collect();
            habits.extracted = as_catalog(plan, !own.is_empty());
        }
        habits
    }

    pub fn has_tokens(&self) -> bool {
        !self.extracted.is_empty()
    }

    /// `catalog` with what the habits add to it, unless that is nothing. `variables` are the file's by now.
    pub fn add_to(&self, catalog: &Catalog, variables: &Catalog) -> Option<Catalog> {
        let learns = !catalog.options().strict && !catalog.is_seed();
        let learned = |token: &Token| -> Roles {
            let is_guessed = token.rule.is_some_and(|rule| !matches!(rule, Rule::Option | Rule::Metadata));
            let is_open =
                learns && is_guessed && token.kind == TokenKind::Color && !token.roles.contains(Role::Accent);
            let uses = self.regular_uses.get(token.id.as_str()).filter(|_| is_open).into_iter().flatten();
            let refused = uses.filter(|usage| !usage.is_length() && !token.roles.intersects(usage.roles()));
            refused.filter_map(|usage| usage.role()).collect()
        };
        let mut tokens: Vec<&Token> = catalog.tokens().iter().collect();
        if self.has_tokens() {
            let ids: HashSet<&str> = self.extracted.iter().map(|token| token.id.as_str()).collect();
            tokens = self.extracted.iter().map(|token| variables.get(&token.id).unwrap_or(token)).collect();
            tokens.extend(variables.tokens().iter().filter(|token| !ids.contains(token.id.as_str())));
        } else if tokens.iter().all(|token| learned(token).is_empty()) {
            return None;
        }
        let taught = |token: &Token| Token { learned_roles: learned(token), ..token.clone() };
        let catalog = catalog.with_tokens(tokens.into_iter().map(taught).collect());
        let lacks_some = self.extracted.iter().any(|token| variables.get(&token.id).is_none());
        Some(if lacks_some { catalog.with_note(DiagnosticKind::Extracted, EXTRACTED) } else { catalog })
    }

    /// The extracted tokens that `edits` refer to and the file does not define yet.
    pub fn tokens_to_add(&self, edits: &[Edit], variables: &Catalog) -> Vec<TokenEdit> {
        if !self.has_tokens() {
            return Vec::new();
        }
        let mut ids = HashSet::default();
        for_each_value(edits, |key, value| {
            let css = value
                .as_str()
                .filter(|_| crate::guard::stored::is_guarded(key, variables))
                .unwrap_or_default();
            ids.extend(
                css.split("var(--").skip(1).filter_map(|rest| rest.split([')', ',']).next()).map(Text::from),
            );
        });
        if ids.iter().all(|id| variables.get(id).is_some()) {
            return Vec::new();
        }
        // Once the file has tokens, the seed no longer answers for those that it borrowed.
        ids.extend(self.borrowed.iter().map(Text::from));
        let needed = |token: &&Token| ids.contains(token.id.as_str()) && variables.get(&token.id).is_none();
        self.extracted.iter().filter(needed).cloned().map(TokenEdit::new).collect()
    }
}

/// The ways in which each token is used regularly.
fn regular_uses(survey: &Survey) -> HashMap<Text, Vec<Usage>> {
    let regular = |tallies: &BTreeMap<Usage, Tally>| {
        tallies.iter().filter(|(_, tally)| is_regular(**tally)).map(|(usage, _)| *usage).collect()
    };
    survey.bound.iter().map(|(id, tallies)| (id.clone(), regular(tallies))).collect()
}

/// Eight uses on one board, five on two, or any on three: a slip is seldom repeated, and less often elsewhere.
fn is_regular(Tally { uses, boards, .. }: Tally) -> bool {
    uses + 3 * boards.saturating_sub(1) >= 8
}

/// Whether the design's colours are its raw values, and the variables in `own` only some that edits bound.
///
/// A file has no place to say where a variable came from. So one counts as extracted if its value is still written
/// raw, or if it is in use and more colours than the file has variables are still waiting for theirs.
fn is_still_raw(survey: &Survey, own: &[&Token]) -> bool {
    let mut uses: HashMap<&Text, usize> = HashMap::default();
    for value in survey.raw.iter().filter(|value| value.rgba.is_some_and(|[.., alpha]| alpha > 0.0)) {
        *uses.entry(&value.css).or_default() += value.places.all;
    }
    let repeated = uses.values().filter(|uses| **uses > 1).count();
    if own.is_empty() {
        // A design that was made with the seed's colours keeps all of them, though a few raw ones have crept in.
        let seed = Catalog::seed();
        let colors = seed.tokens().iter().filter(|token| token.kind == TokenKind::Color);
        let seeded: usize = colors.map(|token| survey.uses_of(&token.id, |_| true)).sum();
        return repeated > 0 && uses.values().sum::<usize>() > seeded;
    }
    let is_extracted = |token: &&&Token| {
        spelling(Written::Color(&token.value)).is_some_and(|css| uses.contains_key(&css))
            || repeated > own.len() && survey.uses_of(&token.id, |_| true) > 1
    };
    repeated > 0 && own.iter().filter(is_extracted).count() * 2 > own.len()
}

/// The plan's tokens, with the seed's for each role and scale that they leave empty. Empty if it has no colours.
fn as_catalog(plan: Plan, has_own_colors: bool) -> Vec<Token> {
    let (known, mut tokens) = (plan.known, plan.tokens);
    if !has_own_colors && tokens[known..].iter().all(|token| token.kind != TokenKind::Color) {
        return Vec::new();
    }
    let group = |token: &Token| {
        let glyphs = token.roles.iter().map(|role| if role == Role::Icon { Role::Text } else { role });
        (token.kind, glyphs.collect::<Roles>(), token.font_size)
    };
    // The seed's tokens that an edit has bound must not keep out the rest of their group.
    let seed = Catalog::seed();
    let is_own = |(at, token): &(usize, &Token)| {
        *at >= known
            || seed.get(&token.id).is_none_or(|seeded| (seeded.rgba, seeded.px) != (token.rgba, token.px))
    };
    let mut groups: HashMap<_, Vec<Token>> = HashMap::default();
    for (_, token) in tokens.iter().enumerate().filter(is_own) {
        groups.entry(group(token)).or_default().push(token.clone());
    }
    // A length or two that a design happens to repeat are no scale yet.
    let has_room = |own: &Vec<Token>, seeded: &Token| {
        own.len() < FEWEST_STEPS
            && own
                .iter()
                .all(|step| step.px.is_some() && step.px != seeded.px && is_extracted_name(&step.name))
    };
    let ids: HashSet<String> = tokens.iter().map(|token| token.id.clone()).collect();
    let missing = seed.tokens().iter().filter(|token| {
        groups.get(&group(token)).is_none_or(|own| has_room(own, token)) && !ids.contains(&token.id)
    });
    tokens.extend(missing.cloned());
    tokens
}
