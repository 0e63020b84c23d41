//! What a read asks for, which is also what a cursor remembers.

use serde::{Deserialize, Deserializer};

use crate::css::color::{is_transparent, to_bytes};
use crate::guard::{PropRule, Source, Use, check_scalar, each_use, refused_spans, tokens_in};
use crate::layout::problems::{Problem, ProblemKind};
use crate::port::Description;
use crate::tokens::Catalog;
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::read::quote::quoted;
use crate::tree::memo::PropMemo;
use crate::tree::vocabulary::{TYPES, covers, prop_kind};
use crate::tree::{NodeId, NodeRecord, Scalar};

#[derive(Clone, Debug)]
pub(in crate::tools) struct Query {
    pub roots: Vec<NodeId>,
    pub depth: usize,
    pub filter: Option<Filter>,
    /// Whether each line ends in its node's box.
    pub has_sizes: bool,
    pub is_outline: bool,
    /// Whether an outline also has the icons and shapes.
    pub has_every_leaf: bool,
    /// How many matches earlier pages showed.
    pub skip: usize,
    /// What earlier pages left of the nodes that they showed.
    pub families: Vec<Family>,
}

impl Query {
    /// For all that is in `roots`.
    pub fn of(roots: Vec<NodeId>) -> Self {
        Self {
            roots,
            depth: usize::MAX,
            filter: None,
            has_sizes: false,
            is_outline: false,
            has_every_leaf: false,
            skip: 0,
            families: Vec::new(),
        }
    }
}

/// The last children of a node.
#[derive(Clone, Debug)]
pub(in crate::tools) struct Family {
    pub parent: NodeId,
    /// How many they are.
    pub left: usize,
    pub depth: usize,
}

/// The `where` of a read. A node must meet all of it.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(in crate::tools) struct Filter {
    #[serde(rename = "type")]
    kind: Option<String>,
    name: Option<String>,
    text: Option<String>,
    token: Option<Scalar>,
    /// What `token` stands for.
    #[serde(skip)]
    value: Option<Source>,
    component: Option<String>,
    reusable: Option<bool>,
    off_token: Option<bool>,
    problem: Option<WantedProblem>,
    /// Props, of which a node must have one. `token` and `offToken` then look only at those.
    #[serde(default, deserialize_with = "listed")]
    has: Option<String>,
    /// Props, of which a node must have none.
    #[serde(default, deserialize_with = "listed")]
    lacks: Option<String>,
}

/// Words as one text, also where they came as a list.
fn listed<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "has and lacks are lists of props")]
    enum Words {
        Text(String),
        List(Vec<String>),
    }
    Ok(Option::deserialize(deserializer)?.map(|words| match words {
        Words::Text(text) => text,
        Words::List(list) => list.join(","),
    }))
}

/// Any problem, or one of a kind.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(untagged, expecting = "problem is true, or a kind of problem")]
enum WantedProblem {
    Any(bool),
    Kind(String),
}

impl Filter {
    /// Puts each part in the form that `matcher` compares. `None` if it asks for nothing.
    pub fn prepare(mut self, catalog: &Catalog, host: &Description) -> CallResult<Option<Self>> {
        let Self { kind, name, text, component, has, lacks, .. } = &mut self;
        for part in [kind, name, text, component, has, lacks] {
            part.take_if(|text| text.is_empty());
        }
        let is_prop =
            |key: &&str| prop_kind(key).is_some() || host.props.iter().flatten().any(|own| own == key);
        if let Some(key) = keys(&self.has).chain(keys(&self.lacks)).find(|key| !is_prop(key)) {
            malformed!(
                "There is no prop {}. Give props as a read shows them, such as \"gap, padding\".",
                quoted(key)
            );
        }
        self.reusable.take_if(|wanted| !*wanted);
        self.off_token.take_if(|wanted| !*wanted);
        if let Some(WantedProblem::Kind(name)) = &self.problem {
            let kinds = ProblemKind::ALL.map(ProblemKind::as_str);
            match name.as_str() {
                "" | "false" => self.problem = None,
                "true" => self.problem = Some(WantedProblem::Any(true)),
                name if kinds.contains(&name) => {}
                _ => malformed!(
                    "There is no problem {}. Give true, or one of: {}.",
                    quoted(name),
                    kinds.join(", ")
                ),
            }
        }
        self.problem.take_if(|wanted| *wanted == WantedProblem::Any(false));
        for part in [&mut self.name, &mut self.text].into_iter().flatten() {
            *part = part.to_lowercase();
        }
        if let Some(spelling) =
            self.token.take().map(|token| token.to_string()).filter(|text| !text.is_empty())
        {
            let token = catalog.resolve(&spelling).map(|token| Source::Token(Box::new(token.clone())));
            self.value = token.or_else(|| Source::parse(&spelling, catalog));
            if self.value.is_none() {
                malformed!(
                    "There is no token {}. Give a token, a raw colour or a length.",
                    quoted(&spelling)
                );
            }
        }
        if let Some(reference) = &mut self.component
            && let Some(component) =
                host.component(reference).or_else(|| host.component(reference.strip_prefix('#')?))
        {
            *reference = component.id.to_string();
        }
        Ok(Some(self).filter(|filter| *filter != Self::default()))
    }

    /// Tells whether a problem is of a kind that it asks for, if it asks for any.
    pub fn problem_matcher(&self) -> Option<impl Fn(&Problem) -> bool> {
        let wanted = self.problem.as_ref()?;
        Some(
            move |problem: &Problem| !matches!(wanted, WantedProblem::Kind(name) if name != problem.kind.as_str()),
        )
    }

    /// A sentence, if the type that it asks for may be misspelt. A design can hold types that nobody lists.
    pub fn note_on_type(&self, host: &Description) -> Option<String> {
        let types: Vec<&str> = TYPES.iter().copied().chain(host.types.iter().map(|own| &**own)).collect();
        let kind =
            self.kind.as_ref().filter(|kind| !types.iter().any(|known| known.eq_ignore_ascii_case(kind)))?;
        Some(format!(" {} may be no type. The usual ones are: {}.", quoted(kind), types.join(", ")))
    }

    pub fn names_a_value(&self) -> bool {
        self.value.is_some()
    }

    /// Whether it is certain props of a node that match.
    pub fn asks_about_props(&self) -> bool {
        self.value.is_some() || self.off_token.is_some() || self.has.is_some()
    }

    /// If it names a colour token: the same search for that colour written raw, which looks alike and does not follow.
    pub fn for_raw_twin(&self) -> Option<(Self, &str)> {
        let Some(Source::Token(token)) = &self.value else { return None };
        Some((Self { value: Some(Source::Color(token.rgba?)), ..self.clone() }, &token.value))
    }

    /// For the rest of the filter.
    pub fn matcher<'a>(&'a self, catalog: &'a Catalog) -> Matcher<'a> {
        Matcher { filter: self, catalog, uses: PropMemo::new(), refusals: PropMemo::new() }
    }
}

pub(in crate::tools) struct Matcher<'a> {
    filter: &'a Filter,
    catalog: &'a Catalog,
    uses: PropMemo<bool>,
    refusals: PropMemo<bool>,
}

impl Matcher<'_> {
    pub fn matches(&mut self, node: &NodeRecord) -> bool {
        let filter = self.filter;
        let has = |key: &str, wanted: &Option<String>| {
            wanted
                .as_ref()
                .is_none_or(|wanted| node.props.text(key).is_some_and(|text| mentions(text, wanted)))
        };
        let held = || node.props.iter().filter(|(_, value)| value.as_str() != Some(""));
        let wanted = || held().filter(|(key, _)| filter.has.is_none() || names(&filter.has, key));
        filter.kind.as_ref().is_none_or(|kind| node.kind.eq_ignore_ascii_case(kind))
            && filter.component.as_deref().is_none_or(|id| node.props.text("component") == Some(id))
            && (filter.reusable.is_none() || node.props.get("reusable") == Some(&true.into()))
            && has("name", &filter.name)
            && has("text", &filter.text)
            && (filter.lacks.is_none() || !held().any(|(key, _)| names(&filter.lacks, key)))
            && (filter.has.is_none() || wanted().next().is_some())
            && (filter.value.is_none() || wanted().any(|(key, value)| self.has_value(key, value)))
            && (filter.off_token.is_none() || wanted().any(|(key, value)| self.is_off_token(key, value)))
    }

    /// Whether this prop is why its node matches.
    pub fn is_asked_about(&mut self, key: &str, value: &Scalar) -> bool {
        let Filter { has, value: wanted, off_token, .. } = self.filter;
        if wanted.is_none() && off_token.is_none() {
            return names(has, key);
        }
        (has.is_none() || names(has, key))
            && (self.has_value(key, value) || off_token.is_some() && self.is_off_token(key, value))
    }

    fn has_value(&mut self, key: &str, value: &Scalar) -> bool {
        let (Some(wanted), catalog) = (&self.filter.value, self.catalog) else { return false };
        self.uses.get(key, value, || {
            if let Source::Token(wanted) = wanted {
                return tokens_in(key, value, catalog).iter().any(|token| token.id == wanted.id);
            }
            let mut is_found = false;
            each_use(PropRule::of(key, catalog), value, catalog, |_, _, used| {
                is_found |= match (used, wanted) {
                    (Use::Color(used), Source::Color(wanted)) => to_bytes(used) == to_bytes(*wanted),
                    (Use::Length(used), Source::Length(wanted)) => (used - wanted).abs() < 0.005,
                    _ => false,
                };
            });
            is_found
        })
    }

    /// A fully transparent colour is how a file spells "none", and no token should replace it.
    fn is_off_token(&mut self, key: &str, value: &Scalar) -> bool {
        let catalog = self.catalog;
        let is_only_transparent = |text: &str| {
            let spans = refused_spans(key, text, catalog);
            !spans.is_empty() && spans.into_iter().all(|span| is_transparent(&text[span]))
        };
        self.refusals.get(key, value, || {
            check_scalar(key, value, catalog).is_err() && !value.as_str().is_some_and(is_only_transparent)
        })
    }
}

fn keys(list: &Option<String>) -> impl Iterator<Item = &str> {
    list.iter().flat_map(|list| list.split([',', ' ', '|'])).filter(|key| !key.is_empty())
}

/// Whether the list has the prop, a shorthand of it, or one of its longhands.
fn names(list: &Option<String>, key: &str) -> bool {
    keys(list).any(|named| named == key || covers(named, key) || covers(key, named))
}

/// Whether `text` holds `wanted`, which is in lower case and not empty, in any case.
fn mentions(text: &str, wanted: &str) -> bool {
    /// Up to this length, comparing at every place is cheaper than a copy.
    const SHORT: usize = 64;
    if text.len() <= SHORT && text.is_ascii() {
        return text.as_bytes().windows(wanted.len()).any(|run| run.eq_ignore_ascii_case(wanted.as_bytes()));
    }
    text.to_lowercase().contains(wanted)
}
