//! From raw variables to a catalog.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use foldhash::HashMap;

use super::alias::{self, Resolution};
use super::infer::{self, Subject};
use super::inputs::{KeptInput, TokenInput};
use super::value::PartialToken;
use super::variable::{Rank, Value};
use super::{Catalog, Diagnostic, DiagnosticKind, Options, Rule, Token, Variable, id};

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
    pub(super) themes: Vec<String>,
    pub(super) is_seed: bool,
}

impl Catalog {
    /// An empty [`Builder`].
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// The same tokens under other options.
    ///
    /// `theme` and `unitless` act while files are read, so pass those to [`Catalog::load_with`].
    #[must_use]
    pub fn with_options(&self, options: Options) -> Self {
        let old = self.options();
        let (old_prefix, prefix) = (id::prefix(old.prefix.as_deref()), id::prefix(options.prefix.as_deref()));
        let mut diagnostics = self.notes_from_loading();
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
        Builder {
            variables: variables.collect(),
            options,
            diagnostics,
            themes: self.themes().to_vec(),
            is_seed: self.is_seed(),
        }
        .build_keeping(|_| self.inputs().cloned())
        .with_theming(self.theming().map(|theming| Arc::new(theming.without_known())))
    }
}

impl Extend<Variable> for Builder {
    fn extend<I: IntoIterator<Item = Variable>>(&mut self, variables: I) {
        self.variables.extend(variables);
    }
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

    #[cfg(feature = "document")]
    pub(crate) fn note(&mut self, kind: DiagnosticKind, message: String) {
        self.diagnostics.push(Diagnostic::new(kind, message));
    }

    /// The catalog. A variable that cannot be read is left out, with a [`Diagnostic`].
    pub fn build(self) -> Catalog {
        let has_themes = self.variables.iter().any(|one| one.is_light_dark() || !one.themed.is_empty());
        let definitions = has_themes.then(|| self.variables.clone());
        self.build_with_themes(definitions)
    }

    /// Like [`build`](Self::build), for variables that have these `definitions` over all their themes.
    pub(crate) fn build_with_themes(self, definitions: Option<Vec<Variable>>) -> Catalog {
        self.build_keeping(|_| definitions.map(|all| Arc::new(TokenInput::Variables(all).into())))
    }

    /// `inputs` is told whether any definition was overridden.
    pub(super) fn build_keeping(self, inputs: impl FnOnce(bool) -> Option<Arc<KeptInput>>) -> Catalog {
        let Self { variables, options, mut diagnostics, themes, is_seed } = self;
        let stated = variables.len();
        let mut variables = winners(variables, &mut diagnostics);
        let inputs = inputs(variables.len() < stated);
        let is_themed = variables.iter().any(|variable| !variable.themed.is_empty());
        let drafts = draft(&mut variables, &options);

        let mut kept = Vec::with_capacity(drafts.len());
        let mut kept_variables = Vec::with_capacity(drafts.len());
        for (draft, variable) in
            drafts.into_iter().zip(&mut variables).filter(|(_, variable)| !variable.private)
        {
            match draft {
                Ok(draft) => {
                    kept.push(draft);
                    kept_variables.push(variable);
                }
                Err(why) => diagnostics.push(variable.diagnostic(DiagnosticKind::Broken, why)),
            }
        }
        id::assign(&mut kept_variables, &options, &mut diagnostics);

        let mut subjects = Vec::with_capacity(kept.len());
        for (PartialToken { token, words, is_aliased, function }, variable) in
            kept.iter_mut().zip(kept_variables)
        {
            token.id = variable.id.take().unwrap_or_default();
            token.name = take(&mut variable.name);
            token.description = variable.description.take();
            token.deprecated = variable.deprecated;
            token.synonyms = take(&mut variable.synonyms);
            token.css = variable.css.take();
            token.language = variable.language;
            token.tailwind = take(&mut variable.tailwind);
            if is_themed {
                token.themed = variable.take_definitions();
            }
            if let Some(function) = function {
                token.css = Some(format!("{function}({})", token.reference()));
            }
            subjects.push(Subject { token, words, variable, is_aliased: *is_aliased });
        }
        infer::assign_roles(&mut subjects, &options, &mut diagnostics);
        diagnostics.extend(subjects.iter().find_map(doubt_unit));
        let tokens = kept.into_iter().map(|draft| draft.token).collect();
        Catalog::assemble(tokens, options, diagnostics, themes, inputs, is_seed)
    }
}

/// Style Dictionary reads bare sizes as rem and most other tools as px. No text is set in 2px.
fn doubt_unit(Subject { token, variable, .. }: &Subject<'_>) -> Option<Diagnostic> {
    let px = token.px.filter(|px| token.font_size && *px > 0.0 && *px < 4.0)?;
    let Value::Text(written) = &variable.value else { return None };
    written.parse::<f64>().is_ok_and(|number| number == px).then(|| {
        let message = format!("was read as {px}px; if bare sizes are rem, set `unitless = \"rem\"`");
        Diagnostic { token: Some(token.name.clone()), ..variable.diagnostic(DiagnosticKind::NoUnit, message) }
    })
}

/// The definition that wins for each name, in the place of the first.
fn winners(mut variables: Vec<Variable>, diagnostics: &mut Vec<Diagnostic>) -> Vec<Variable> {
    let mut places = HashMap::with_capacity_and_hasher(variables.len(), Default::default());
    // A host's tokens may share a name as long as their ids differ.
    let firsts: Vec<usize> = (variables.iter().zip(0..))
        .map(|(one, at)| {
            *places.entry((one.name.as_str(), one.id.as_deref().filter(|_| one.file.is_none()))).or_insert(at)
        })
        .collect();
    let mut overridden = BTreeMap::new();
    for (at, &first) in firsts.iter().enumerate().filter(|(at, first)| at != *first) {
        let (later, earlier) = (take(&mut variables[at]), &mut variables[first]);
        let follows = later.rank == earlier.rank && later.rank >= Rank::Base;
        if follows && later.value != earlier.value && !later.layered && later.file.is_some() {
            overridden
                .entry((later.file.clone(), earlier.file.clone()))
                .or_insert((later.name.clone(), 0))
                .1 += 1;
        }
        if later.rank > earlier.rank || follows {
            // `:root` may set what `@theme` declares, and the key is Tailwind's all the same.
            let tailwind = take(&mut earlier.tailwind);
            *earlier = later;
            if earlier.tailwind.is_empty() {
                earlier.tailwind = tailwind;
            }
        } else if earlier.tailwind.is_empty() {
            earlier.tailwind = later.tailwind;
        }
    }
    diagnostics.extend(overridden.into_iter().map(|((file, earlier), (name, count))| {
        let others = if count > 1 { format!(", as do {} more tokens", count - 1) } else { String::new() };
        let message = format!("replaces the value in {}{others}", earlier.as_deref().unwrap_or_default());
        Variable { name, file, ..Variable::default() }.diagnostic(DiagnosticKind::Collision, message)
    }));
    let mut is_first = firsts.iter().enumerate().map(|(at, &first)| at == first);
    variables.retain(|_| is_first.next().unwrap_or_default());
    variables
}

/// Resolves and reads each variable's value, targets before their aliases.
pub(super) fn draft(variables: &mut [Variable], options: &Options) -> Vec<Result<PartialToken, String>> {
    let Resolution { values, order } = alias::resolve(variables);
    let targets: Vec<_> = values.iter().map(|value| value.as_ref().ok()?.target).collect();
    let mut drafts: Vec<_> = (values.into_iter().zip(&*variables))
        .map(|(value, variable)| {
            let value = value?;
            let token = Token { value: value.text, computed: value.is_computed, ..Token::default() };
            Ok(PartialToken { token, words: infer::telling_words(variable), ..PartialToken::default() })
        })
        .collect();
    for at in order {
        if let Some(target) = targets[at] {
            match drafts.get_disjoint_mut([at, target]) {
                Ok([Ok(alias), Ok(original)]) if variables[at].synonym && !variables[target].private => {
                    alias.inherit(original);
                    variables[at].private = true;
                    let synonym =
                        variables[at].language.is_none().then(|| id::from_name(&variables[at].name));
                    variables[target].synonyms.extend(synonym);
                    let keys = take(&mut variables[at].tailwind);
                    variables[target].tailwind.extend(keys);
                }
                Ok([Ok(alias), Ok(original)]) => {
                    alias.inherit(original);
                    original.is_aliased = true;
                }
                _ => drafts[at] = Err(alias::broken_target(&variables[target])),
            }
        }
        if let Ok(draft) = &mut drafts[at]
            && let Err(why) = draft.settle(&variables[at], targets[at].is_some(), options)
        {
            drafts[at] = Err(why);
        }
    }
    drafts
}
