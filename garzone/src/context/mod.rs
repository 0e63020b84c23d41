//! The system message that tells a model which tokens there are, and how to use them.

mod code;
mod colors;
mod instructions;
mod rules;
mod section;

use compact_str::format_compact;

pub use self::code::compose_token_context_message_for_code;
pub(crate) use self::instructions::instructions_paragraph;
pub(crate) use self::rules::{Audience, JOB};
use self::rules::{METHOD, for_small_model, rules};
pub(crate) use self::section::is_offered;
use self::section::{Entry, Section, fit, title};
use crate::message::Message;
use crate::tokens::{Catalog, Role, Token, TokenKind};

/// What a system message holds besides its catalog. None of it comes from a design, or from a token file.
pub(crate) struct Briefing<'a> {
    pub audience: Audience,
    /// From [`instructions_paragraph`].
    pub instructions: Option<&'a str>,
    /// What the document's format can and cannot hold.
    pub format_rules: Option<&'static str>,
}

/// The system message for a catalog: the rules, then its colours by role, its scales and its type tokens.
///
/// It is the same, byte for byte, for equal catalogs, and stays under about 2,000 model tokens: what does not
/// fit is counted and left to `listTokens`. Of a token file's text, only ids appear in it.
///
/// ```
/// let message = garzone::compose_token_context_message(&garzone::Catalog::seed());
/// assert!(message.content.contains("text-primary"));
/// ```
pub fn compose_token_context_message(catalog: &Catalog) -> Message {
    system_message(
        catalog,
        &Briefing { audience: Audience::CapableModel, instructions: None, format_rules: None },
    )
}

pub(crate) fn system_message(catalog: &Catalog, briefing: &Briefing<'_>) -> Message {
    let Briefing { audience, instructions, format_rules } = *briefing;
    let (tokens, example) = (catalog.context_text(|| token_lists(catalog)), example_token(catalog));
    let join = |parts: &[Option<&str>]| parts.iter().flatten().copied().collect::<Vec<_>>().join("\n\n");
    Message::system(if audience == Audience::SmallModel {
        join(&[Some(&for_small_model(tokens, example)), instructions])
    } else {
        // What matters most comes first, since MCP clients cut long instructions short.
        let job = (audience == Audience::CapableModel).then_some(JOB);
        let rules = rules(audience, example);
        join(&[job, Some(&rules), instructions, Some(METHOD), format_rules, Some(tokens)])
    })
}

/// A model copies an example letter for letter, so it must be one that passes.
fn example_token(catalog: &Catalog) -> &str {
    (Role::ALL.into_iter().flat_map(|role| catalog.with_role(role)).chain(catalog.unassigned()))
        .find(|token| token.kind == TokenKind::Color && is_offered(token))
        .map_or("name", |token| &token.id)
}

fn token_lists(catalog: &Catalog) -> String {
    let mut sections = colors::sections(catalog);
    sections.extend([
        scale("Spacing in px", "padding, margin, gap", Role::Spacing, catalog),
        scale("Radius in px", "borderRadius", Role::Radius, catalog),
        listed("Font sizes (fontSize)", catalog.type_scale()),
    ]);
    for (title, kind) in [
        ("Font weights (fontWeight)", TokenKind::FontWeight),
        ("Fonts (fontFamily)", TokenKind::FontFamily),
        ("Shadows (boxShadow)", TokenKind::Shadow),
    ] {
        sections.push(listed(title, catalog.tokens().iter().filter(|token| token.kind == kind)));
    }
    format!("Design tokens, with the props that take them:\n{}", fit(sections))
}

fn scale(name: &str, props: &str, role: Role, catalog: &Catalog) -> Section {
    let mut sizes: Vec<f64> =
        catalog.scale(role).filter_map(|step| step.px).filter(|px| *px > 0.0).map(rounded).collect();
    sizes.dedup();
    let relative = catalog.with_role(role).filter(|step| step.px.is_none() && sizes.is_empty());
    let entries = runs(&sizes).into_iter().chain(relative.filter_map(|step| Entry::of(step, None)));
    Section { weight: 2, ..Section::new(title(name, props, role, catalog), entries.collect()) }
}

/// One entry for each size, or for each long run of even steps, such as the multiples of Tailwind's unit.
fn runs(mut sizes: &[f64]) -> Vec<Entry> {
    const SHORTEST_RUN: usize = 10;
    let mut entries = Vec::new();
    while let [first, rest @ ..] = sizes {
        let step = rest.first().map(|next| rounded(next - first));
        let length = 1 + sizes.windows(2).take_while(|pair| Some(rounded(pair[1] - pair[0])) == step).count();
        let (text, tokens) = match step.filter(|_| length >= SHORTEST_RUN) {
            Some(step) => (format_compact!("{first} to {} in steps of {step}", sizes[length - 1]), length),
            None => (format_compact!("{first}"), 1),
        };
        entries.push(Entry { text, rank: 0, tokens });
        sizes = &sizes[tokens..];
    }
    entries
}

fn listed<'c>(title: &str, tokens: impl Iterator<Item = &'c Token>) -> Section {
    let size = |token: &Token| token.px.map(|px| format_compact!("{}px", rounded(px)));
    let entries = tokens.filter_map(|token| Entry::of(token, size(token).as_deref()));
    Section::new(title.to_owned(), entries.collect())
}

fn rounded(px: f64) -> f64 {
    (px * 1e3).round() / 1e3
}
