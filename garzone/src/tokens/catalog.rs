//! A project's tokens, indexed.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use compact_str::CompactString;
use foldhash::HashMap;
use once_cell::sync::OnceCell;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::axes::{Theme, ThemeAxis};
use super::inputs::{KeptInput, TokenFile, TokenInput};
use super::{Diagnostic, DiagnosticKind, Options, Role, Roles, Rule, Token, TokenKind, Unguarded, id, infer};
use crate::css::color::oklab;

/// Two lengths this close are the same step: design tools export float noise.
pub(crate) const SAME_PX: f64 = 0.001;

/// An immutable set of tokens with its options. Clones share it.
///
/// As JSON it is `{"tokens", "options", "diagnostics"}`.
///
/// ```
/// use garzone::tokens::{Catalog, Role};
///
/// let catalog = Catalog::seed();
/// assert_eq!(catalog.resolve("{text.primary}").unwrap().reference(), "var(--text-primary)");
/// assert_eq!(catalog.step(Role::Spacing, 8.0).unwrap().id, "space-8");
/// ```
#[derive(Clone, Debug)]
pub struct Catalog(Arc<Indexed>, Option<Arc<Theming>>);

/// The themes of the design that a catalog serves.
#[derive(Debug)]
pub(super) struct Theming {
    pub axes: Vec<ThemeAxis>,
    /// The one that the catalog's values are under.
    pub theme: Theme,
    /// Whether its token files tell the values under the others.
    pub reads_files: bool,
    pub known: Mutex<HashMap<Theme, Catalog>>,
}

impl Theming {
    /// For a catalog with other tokens.
    pub fn without_known(&self) -> Self {
        Self { axes: self.axes.clone(), theme: self.theme.clone(), known: Mutex::default(), ..*self }
    }
}

#[derive(Debug)]
struct Indexed {
    tokens: Vec<Token>,
    options: Options,
    diagnostics: Vec<Diagnostic>,
    unguarded: Vec<Unguarded>,
    themes: Vec<String>,
    inputs: Option<Arc<KeptInput>>,
    is_seed: bool,
    has_themed_lengths: bool,
    by_id: HashMap<CompactString, usize>,
    by_name: OnceCell<HashMap<CompactString, usize>>,
    by_css: OnceCell<HashMap<CompactString, usize>>,
    by_tailwind_key: OnceCell<HashMap<CompactString, usize>>,
    /// `None` for a name that several libraries have.
    by_name_in_library: OnceCell<HashMap<CompactString, Option<usize>>>,
    by_role: [Vec<usize>; Role::ALL.len()],
    spacing: Scale,
    radius: Scale,
    font_sizes: Scale,
    oklab: OnceCell<Vec<Option<[f32; 4]>>>,
    context: OnceCell<String>,
}

/// The px and the place of each step, ascending. Among equals, the token to offer comes first.
#[derive(Debug)]
struct Scale(Vec<(f64, usize)>);

impl Scale {
    fn new(tokens: &[Token], members: impl Iterator<Item = usize>) -> Self {
        let mut steps: Vec<_> = members.filter_map(|at| Some((tokens[at].px?, at))).collect();
        // A short name is the scale's own step; a long one belongs to a component.
        let rank = |at: usize| (tokens[at].deprecated, tokens[at].id.len(), at);
        steps.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| rank(a.1).cmp(&rank(b.1))));
        Self(steps)
    }
}

impl Catalog {
    /// A catalog of tokens that are already resolved. Nothing is inferred: see [`Catalog::builder`].
    pub fn new(tokens: Vec<Token>, options: Options) -> Self {
        Self::assemble(tokens, options, Vec::new(), Vec::new(), None, false)
    }

    pub(super) fn assemble(
        tokens: Vec<Token>,
        options: Options,
        mut diagnostics: Vec<Diagnostic>,
        themes: Vec<String>,
        inputs: Option<Arc<KeptInput>>,
        is_seed: bool,
    ) -> Self {
        let places = || tokens.iter().zip(0..);
        let mut by_id: HashMap<_, _> = places().map(|(token, at)| (token.id.as_str().into(), at)).collect();
        let mut by_role: [Vec<usize>; Role::ALL.len()] = Default::default();
        for (token, at) in places() {
            token.roles.iter().for_each(|role| by_role[role as usize].push(at));
            for synonym in &token.synonyms {
                by_id.entry(synonym.into()).or_insert(at);
            }
        }
        // A few lengths of single components are no scale that every other length must be on.
        let [spacing_steps, radius_steps] = [Role::Spacing, Role::Radius].map(|role| {
            let places = &by_role[role as usize][..];
            let mut members = places.iter().map(|&at| &tokens[at]);
            let is_sure = options.strict || members.clone().any(|token| token.rule != Some(Rule::Word));
            if is_sure || infer::is_scale(&mut members, &mut tokens.iter()) { places } else { &[] }
        });
        let scale = |steps: &[usize]| Scale::new(&tokens, steps.iter().copied());
        let (spacing, radius) = (scale(spacing_steps), scale(radius_steps));
        let font_sizes = Scale::new(&tokens, (0..tokens.len()).filter(|&at| tokens[at].font_size));
        // Steps in `em` or `clamp()` have no px, and are a scale all the same.
        let lacks_steps = |steps: &[usize]| steps.iter().all(|&at| tokens[at].computed);

        let lacks = |role: Role| by_role[role as usize].is_empty();
        let unguarded: Vec<_> = [
            (Unguarded::Text, lacks(Role::Text) && lacks(Role::Icon)),
            (Unguarded::Surface, lacks(Role::Surface)),
            (Unguarded::Border, lacks(Role::Border)),
            (Unguarded::Spacing, lacks_steps(spacing_steps)),
            (Unguarded::Radius, lacks_steps(radius_steps)),
            (Unguarded::FontSize, !tokens.iter().any(|token| token.font_size && !token.computed)),
        ]
        .into_iter()
        .filter_map(|(gap, is_open)| is_open.then_some(gap))
        .collect();
        diagnostics.extend(report_computed(&tokens));
        diagnostics.extend(report_unassigned(&tokens));
        diagnostics
            .extend(unguarded.iter().map(|gap| Diagnostic::new(DiagnosticKind::Unguarded, gap.to_string())));

        let indexed = Indexed {
            has_themed_lengths: tokens.iter().any(|token| {
                token.px.is_some() && (token.themed.len() > 1 || inputs.is_some() && !themes.is_empty())
            }),
            tokens,
            options,
            diagnostics,
            unguarded,
            themes,
            inputs,
            is_seed,
            by_id,
            by_name: OnceCell::new(),
            by_css: OnceCell::new(),
            by_tailwind_key: OnceCell::new(),
            by_name_in_library: OnceCell::new(),
            by_role,
            spacing,
            radius,
            font_sizes,
            oklab: OnceCell::new(),
            context: OnceCell::new(),
        };
        Self(Arc::new(indexed), None)
    }

    /// The same catalog with other tokens.
    pub(super) fn reindexed(&self, tokens: Vec<Token>) -> Self {
        let Indexed { options, themes, inputs, is_seed, .. } = &*self.0;
        let (notes, is_seed) = (self.notes_from_loading(), *is_seed && tokens == self.tokens());
        Self::assemble(tokens, options.clone(), notes, themes.clone(), inputs.clone(), is_seed)
            .with_theming(self.theming().map(|theming| Arc::new(theming.without_known())))
    }

    /// The same catalog with one more diagnostic.
    pub(crate) fn with_note(&self, kind: DiagnosticKind, message: &str) -> Self {
        let Indexed { tokens, options, themes, inputs, is_seed, .. } = &*self.0;
        let notes = self.notes_from_loading().into_iter().chain([Diagnostic::new(kind, message)]).collect();
        Self::assemble(tokens.clone(), options.clone(), notes, themes.clone(), inputs.clone(), *is_seed)
            .with_theming(self.theming().map(|theming| Arc::new(theming.without_known())))
    }

    /// The same catalog with these in its `props` option, unless that already names them.
    pub(crate) fn with_props(&self, props: &BTreeMap<String, Roles>) -> Self {
        let Indexed { tokens, options, themes, inputs, is_seed, .. } = &*self.0;
        if props.keys().all(|key| options.props.contains_key(key)) {
            return self.clone();
        }
        let props = props.clone().into_iter().chain(options.props.clone()).collect();
        let (options, notes) = (Options { props, ..options.clone() }, self.notes_from_loading());
        Self::assemble(tokens.clone(), options, notes, themes.clone(), inputs.clone(), *is_seed)
            .with_theming(self.theming().map(|theming| Arc::new(theming.without_known())))
    }

    /// The diagnostics that do not follow from its tokens.
    pub(super) fn notes_from_loading(&self) -> Vec<Diagnostic> {
        let notes = self.diagnostics().iter().cloned();
        notes
            .filter(|note| {
                !matches!(
                    note.kind,
                    DiagnosticKind::Computed | DiagnosticKind::NoRole | DiagnosticKind::Unguarded
                )
            })
            .collect()
    }

    pub(super) fn theming(&self) -> Option<&Theming> {
        self.1.as_deref()
    }

    pub(super) fn with_theming(&self, theming: Option<Arc<Theming>>) -> Self {
        Self(Arc::clone(&self.0), theming)
    }

    /// Whether a theme may change one of its lengths.
    pub(crate) fn has_themed_lengths(&self) -> bool {
        self.0.has_themed_lengths
    }

    /// Every token, in the order of its files.
    pub fn tokens(&self) -> &[Token] {
        &self.0.tokens
    }

    /// Whether it has no tokens.
    pub fn is_empty(&self) -> bool {
        self.0.tokens.is_empty()
    }

    /// The warning about a design's library whose tokens it lacks, if there is one.
    pub(crate) fn missing_library(&self) -> Option<&str> {
        let note = self.diagnostics().iter().find(|note| note.kind == DiagnosticKind::MissingLibrary);
        note.map(|note| note.message.as_str())
    }

    /// Whether the seed catalog is used in its place.
    pub(crate) fn gives_way_to_seed(&self) -> bool {
        self.is_empty() && self.missing_library().is_none()
    }

    /// Whether it is the built-in [`Catalog::seed`].
    pub fn is_seed(&self) -> bool {
        self.0.is_seed
    }

    /// Whether it is made of a design's raw values, and the design lacks some of its tokens.
    pub(crate) fn is_extracted(&self) -> bool {
        self.diagnostics().iter().any(|note| note.kind == DiagnosticKind::Extracted)
    }

    /// The token with this id.
    pub fn get(&self, id: &str) -> Option<&Token> {
        self.0.by_id.get(id).map(|&at| &self.0.tokens[at])
    }

    /// The token that a custom property is, even one such as `--space-1.5`, whose name is no id.
    pub(crate) fn property(&self, name: &str) -> Option<&Token> {
        self.get(name.strip_prefix("--")?).or_else(|| self.named(name).filter(|token| token.css.is_some()))
    }

    /// The token that its file calls `name`.
    pub fn named(&self, name: &str) -> Option<&Token> {
        self.look_up(&self.0.by_name, |token| Some(&token.name), name)
    }

    pub(crate) fn with_tailwind_key(&self, key: &str) -> Option<&Token> {
        self.tailwind_keys().get(key).map(|&at| &self.0.tokens[at])
    }

    /// Whether some of its tokens are a theme of Tailwind.
    #[cfg(feature = "lint-code")]
    pub(crate) fn has_tailwind_keys(&self) -> bool {
        !self.tailwind_keys().is_empty()
    }

    fn tailwind_keys(&self) -> &HashMap<CompactString, usize> {
        let tokens = self.tokens().iter().zip(0..);
        let keys = tokens.flat_map(|(token, at)| token.tailwind.iter().map(move |key| (key.into(), at)));
        self.0.by_tailwind_key.get_or_init(|| keys.collect())
    }

    /// The token whose `field` is `wanted`. Few catalogs are asked, so `index` is made on first use.
    fn look_up(
        &self,
        index: &OnceCell<HashMap<CompactString, usize>>,
        field: fn(&Token) -> Option<&str>,
        wanted: &str,
    ) -> Option<&Token> {
        let entries =
            self.tokens().iter().zip(0..).filter_map(|(token, at)| Some((field(token)?.into(), at)));
        index.get_or_init(|| entries.collect()).get(wanted).map(|&at| &self.0.tokens[at])
    }

    /// The token spelled `id`, `--id`, `var(--id)`, `a.b`, `{a.b}`, `$name`, by its file's name for it, or by its
    /// [`reference`](Token::reference). Letter case matters.
    pub fn resolve(&self, spelling: &str) -> Option<&Token> {
        let spelling = spelling.trim();
        if let Some((before, inner)) = spelling.strip_suffix(')').and_then(|call| call.split_once('('))
            && !before.contains(' ')
        {
            if before.eq_ignore_ascii_case("var")
                && let Some(token) = inner.trim().strip_prefix("--").and_then(|id| self.get(id))
            {
                return Some(token);
            }
            let by_reference = self.look_up(&self.0.by_css, |token| token.css.as_deref(), spelling);
            return by_reference.or_else(|| self.named(spelling));
        }
        if let Some(name) = spelling.strip_prefix('$') {
            return self.named(spelling).or_else(|| self.named(name)).or_else(|| self.get(name));
        }
        if let Some(id) = spelling.strip_prefix("--") {
            return self.get(id).or_else(|| self.named(spelling));
        }
        match spelling.strip_prefix('{').and_then(|path| path.strip_suffix('}')) {
            Some(path) => self.named(path.trim()).or_else(|| self.at_path(path.trim())),
            None => (self.get(spelling).or_else(|| self.named(spelling)).or_else(|| self.at_path(spelling)))
                .or_else(|| self.in_one_library(spelling)),
        }
    }

    /// The token that only one library calls `name`.
    pub(crate) fn in_one_library(&self, name: &str) -> Option<&Token> {
        let index = self.0.by_name_in_library.get_or_init(|| {
            let mut index = HashMap::default();
            for (token, at) in self.tokens().iter().zip(0..) {
                if let Some(name) = token.name_in_library() {
                    index.entry(name.into()).and_modify(|only| *only = None).or_insert(Some(at));
                }
            }
            index
        });
        index.get(name).copied().flatten().map(|at| &self.0.tokens[at])
    }

    fn at_path(&self, path: &str) -> Option<&Token> {
        let id: CompactString = path.chars().map(|c| if matches!(c, '.' | '/') { '-' } else { c }).collect();
        self.get(&id)
    }

    /// The tokens that have this role, in the order of their files.
    pub fn with_role(&self, role: Role) -> impl ExactSizeIterator<Item = &Token> + Clone {
        self.0.by_role[role as usize].iter().map(|&at| &self.0.tokens[at])
    }

    /// Whether any token has this role.
    pub fn has_role(&self, role: Role) -> bool {
        !self.0.by_role[role as usize].is_empty()
    }

    /// The colours whose role could not be told.
    pub fn unassigned(&self) -> impl Iterator<Item = &Token> + Clone {
        self.tokens().iter().filter(is_unassigned)
    }

    /// The steps of the spacing or radius scale that have a px, smallest first; none for another role.
    pub fn scale(&self, role: Role) -> impl DoubleEndedIterator<Item = &Token> + ExactSizeIterator + Clone {
        self.in_order(self.steps(role))
    }

    /// The font sizes, smallest first.
    pub fn type_scale(&self) -> impl DoubleEndedIterator<Item = &Token> + ExactSizeIterator + Clone {
        self.in_order(&self.0.font_sizes.0)
    }

    /// The step of the spacing or radius scale within 0.001px of `px`.
    pub fn step(&self, role: Role, px: f64) -> Option<&Token> {
        self.step_among(self.steps(role), px)
    }

    /// The font size within 0.001px of `px`.
    pub fn type_step(&self, px: f64) -> Option<&Token> {
        self.step_among(&self.0.font_sizes.0, px)
    }

    fn steps(&self, role: Role) -> &[(f64, usize)] {
        match role {
            Role::Spacing => &self.0.spacing.0,
            Role::Radius => &self.0.radius.0,
            _ => &[],
        }
    }

    fn in_order<'a>(
        &'a self,
        steps: &'a [(f64, usize)],
    ) -> impl DoubleEndedIterator<Item = &'a Token> + ExactSizeIterator + Clone {
        steps.iter().map(|&(_, at)| &self.0.tokens[at])
    }

    fn step_among(&self, steps: &[(f64, usize)], px: f64) -> Option<&Token> {
        let &(nearest, at) = steps.get(steps.partition_point(|step| step.0 < px - SAME_PX))?;
        (nearest <= px + SAME_PX).then(|| &self.0.tokens[at])
    }

    /// How it is enforced.
    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// What loading had to report: broken tokens first, then colours without a role and what is unguarded.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.0.diagnostics
    }

    /// The ids of the tokens that only another theme has.
    pub(crate) fn ids_in_other_themes(&self) -> impl Iterator<Item = String> {
        let prefix = id::prefix(self.options().prefix.as_deref());
        let notes = self.diagnostics().iter().filter(|note| note.kind == DiagnosticKind::OtherTheme);
        notes.filter_map(|note| note.token.as_deref()).map(move |name| match name.strip_prefix("--") {
            Some(id) => id.to_owned(),
            None => id::prefixed(name, &prefix),
        })
    }

    /// The themes that its files offer, by name.
    pub fn themes(&self) -> &[String] {
        &self.0.themes
    }

    pub(super) fn inputs(&self) -> Option<&Arc<KeptInput>> {
        self.0.inputs.as_ref()
    }

    /// The style sheets among its files.
    pub(crate) fn sheets(&self) -> impl Iterator<Item = &TokenFile<'static>> {
        let files = match self.inputs().map(|inputs| &inputs.input) {
            Some(TokenInput::Files { files, .. }) => &files[..],
            _ => &[],
        };
        files.iter().filter(|file| file.is_css())
    }

    /// The roles and scales that it lacks.
    pub fn unguarded(&self) -> &[Unguarded] {
        &self.0.unguarded
    }

    /// The Oklab coordinates of each of its [`tokens`](Self::tokens) that is a colour.
    pub(crate) fn oklab(&self) -> &[Option<[f32; 4]>] {
        self.0.oklab.get_or_init(|| self.tokens().iter().map(|token| token.rgba.map(oklab)).collect())
    }

    /// The lists of tokens in a model's context, composed on first use and then shared by all clones.
    pub(crate) fn context_text(&self, compose: impl FnOnce() -> String) -> &str {
        self.0.context.get_or_init(compose)
    }
}

fn is_unassigned(token: &&Token) -> bool {
    token.kind == TokenKind::Color && token.roles.is_empty()
}

fn report_unassigned(tokens: &[Token]) -> Option<Diagnostic> {
    let ids = first_few(&mut tokens.iter().filter(is_unassigned).map(|token| token.id.as_str()))?;
    let message = format!("no role could be told for {ids}; such colours pass on any colour prop");
    Some(Diagnostic::new(DiagnosticKind::NoRole, message))
}

fn report_computed(tokens: &[Token]) -> Option<Diagnostic> {
    let names =
        first_few(&mut tokens.iter().filter(|token| token.computed).map(|token| token.name.as_str()))?;
    let message = format!("no code is run, so no value is known for {names}; such tokens pass by name");
    Some(Diagnostic::new(DiagnosticKind::Computed, message))
}

fn first_few(names: &mut dyn Iterator<Item = &str>) -> Option<String> {
    let shown = (&mut *names).take(5).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => (!shown.is_empty()).then_some(shown),
        count => Some(format!("{shown} and {count} more")),
    }
}

/// Equal tokens and options. Clones compare at once.
impl PartialEq for Catalog {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.options() == other.options() && self.tokens() == other.tokens())
    }
}

impl Serialize for Catalog {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_struct("Catalog", 3)?;
        fields.serialize_field("tokens", self.tokens())?;
        fields.serialize_field("options", self.options())?;
        fields.serialize_field("diagnostics", self.diagnostics())?;
        fields.end()
    }
}
