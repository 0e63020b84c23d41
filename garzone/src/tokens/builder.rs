//! From raw variables to a catalog.

use std::mem::take;

use compact_str::CompactString;
use foldhash::HashMap;

use super::alias::{self, Resolution};
use super::infer::{self, Subject};
use super::words::words;
use super::{Catalog, Diagnostic, DiagnosticKind, Options, Rule, Token, Variable, id, value};

/// Turns raw variables into a [`Catalog`]: it makes ids, resolves aliases, and infers kinds and roles.
///
/// ```
/// use garzone::tokens::{Catalog, Role, Variable};
///
/// let mut builder = Catalog::builder();
/// builder.push(Variable::new("Blue/600", "#2456d6"));
/// builder.push(Variable::alias("Text/Link", "Blue/600"));
/// builder.push(Variable::new("Radius/md", "8"));
/// let catalog = builder.build();
///
/// let link = catalog.get("Text-Link").unwrap();
/// assert_eq!((link.value.as_str(), link.roles), ("#2456d6", Role::Text.into()));
/// assert_eq!(catalog.step(Role::Radius, 8.0).unwrap().name, "Radius/md");
/// ```
#[derive(Clone, Debug, Default)]
pub struct Builder {
    pub(super) variables: Vec<Variable>,
    pub(super) options: Options,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) is_seed: bool,
}

impl Catalog {
    /// An empty [`Builder`].
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// The same tokens under other options.
    ///
    /// `theme` and `unitless` act while files are read, so pass those to `Catalog::load_with`.
    #[must_use]
    pub fn with_options(&self, options: Options) -> Self {
        let old = self.options();
        let (old_prefix, prefix) = (id::prefix(old.prefix.as_deref()), id::prefix(options.prefix.as_deref()));
        let from_loading =
            |note: &&Diagnostic| !matches!(note.kind, DiagnosticKind::NoRole | DiagnosticKind::Unguarded);
        let mut diagnostics: Vec<_> = self.diagnostics().iter().filter(from_loading).cloned().collect();
        if options.theme.is_some() && options.theme != old.theme {
            let message = "the `theme` option came after the tokens were read, so their values are unchanged";
            diagnostics.push(Diagnostic::new(DiagnosticKind::Skipped, message));
        }
        let variables = self.tokens().iter().map(|token| {
            let mut variable = Variable::from(token.clone());
            if token.rule == Some(Rule::Option) {
                variable.roles = None;
            }
            if prefix != old_prefix && token.id == id::prefixed(&token.name, &old_prefix) {
                variable.id = None;
            }
            variable
        });
        Builder { variables: variables.collect(), options, diagnostics, is_seed: self.is_seed() }.build()
    }
}

impl Extend<Variable> for Builder {
    fn extend<I: IntoIterator<Item = Variable>>(&mut self, variables: I) {
        self.variables.extend(variables);
    }
}

/// A variable that could be read.
struct Draft {
    token: Token,
    words: Vec<CompactString>,
    is_aliased: bool,
}

impl Builder {
    /// Sets the options.
    #[must_use]
    pub fn options(self, options: Options) -> Self {
        Self { options, ..self }
    }

    /// Adds a variable. It replaces an earlier one of the same name.
    pub fn push(&mut self, variable: Variable) {
        self.variables.push(variable);
    }

    /// The catalog. A variable that cannot be read is left out, with a [`Diagnostic`].
    pub fn build(self) -> Catalog {
        let Self { variables, options, mut diagnostics, is_seed } = self;
        let mut variables = last_of_each_name(variables);
        let drafts = draft(&mut variables, &options);

        let mut kept = Vec::with_capacity(drafts.len());
        let mut kept_variables = Vec::with_capacity(drafts.len());
        for (draft, variable) in drafts.into_iter().zip(&mut variables) {
            match draft {
                _ if variable.private => {}
                Ok(draft) => {
                    kept.push(draft);
                    kept_variables.push(variable);
                }
                Err(why) => diagnostics.push(variable.diagnostic(DiagnosticKind::Broken, why)),
            }
        }
        id::assign(&mut kept_variables, &id::prefix(options.prefix.as_deref()), &mut diagnostics);

        let mut subjects = Vec::with_capacity(kept.len());
        for (Draft { token, words, is_aliased }, variable) in kept.iter_mut().zip(kept_variables) {
            token.id = variable.id.take().unwrap_or_default();
            token.name = take(&mut variable.name);
            token.description = variable.description.take();
            token.deprecated = variable.deprecated;
            token.synonyms = take(&mut variable.synonyms);
            value::set_reference(token, variable.css.take());
            subjects.push(Subject { token, words, variable, is_aliased: *is_aliased });
        }
        infer::assign_roles(&mut subjects, &options, &mut diagnostics);
        Catalog::assemble(kept.into_iter().map(|draft| draft.token).collect(), options, diagnostics, is_seed)
    }
}

/// Later definitions win, in the place of the first.
fn last_of_each_name(mut variables: Vec<Variable>) -> Vec<Variable> {
    let mut places = HashMap::with_capacity_and_hasher(variables.len(), Default::default());
    let firsts: Vec<usize> = variables
        .iter()
        .zip(0..)
        .map(|(variable, at)| *places.entry(variable.name.as_str()).or_insert(at))
        .collect();
    for (at, &first) in firsts.iter().enumerate().filter(|(at, first)| at != *first) {
        variables[first] = take(&mut variables[at]);
    }
    let mut is_first = firsts.iter().enumerate().map(|(at, &first)| at == first);
    variables.retain(|_| is_first.next().unwrap_or_default());
    variables
}

/// Resolves and reads each variable's value, targets before their aliases.
fn draft(variables: &mut [Variable], options: &Options) -> Vec<Result<Draft, String>> {
    let Resolution { values, order } = alias::resolve(variables);
    let targets: Vec<_> = values.iter().map(|value| value.as_ref().ok()?.target).collect();
    let mut drafts: Vec<_> = (values.into_iter().zip(&*variables))
        .map(|(value, variable)| {
            let token = Token { value: value?.text, ..Token::default() };
            Ok(Draft { token, words: words(&variable.name), is_aliased: false })
        })
        .collect();
    for at in order {
        let mut hint = None;
        if let Some(target) = targets[at] {
            let is_synonym = variables[at].synonym && !variables[target].private;
            match &mut drafts[target] {
                Ok(original) => {
                    original.is_aliased |= !is_synonym;
                    hint = Some(original.token.kind);
                    // What was worked out for the target, such as a unit or an alpha, holds for its alias.
                    let value = original.token.value.clone();
                    drafts[at].iter_mut().for_each(|draft| draft.token.value.clone_from(&value));
                }
                Err(_) => {
                    drafts[at] = Err(format!("refers to `{:.80}`, which is broken", variables[target].name))
                }
            }
            if is_synonym && drafts[at].is_ok() {
                variables[at].private = true;
                let synonym = id::from_name(&variables[at].name);
                variables[target].synonyms.push(synonym);
            }
        }
        if let Ok(Draft { token, words, .. }) = &mut drafts[at]
            && let Err(why) = value::settle(token, &variables[at], words, hint, options)
        {
            drafts[at] = Err(why);
        }
    }
    drafts
}
