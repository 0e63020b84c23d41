//! The system message for a model that writes code, and so has no design tools.

use compact_str::format_compact;

use super::colors::hue;
use super::section::{Entry, Section, fit_with};
use crate::guard::takes_primitives;
use crate::message::Message;
use crate::tokens::{Catalog, Language, Role, Rule, Token, TokenKind};
use crate::tree::Text;

const COLORS: [(Role, &str); 5] = [
    (Role::Text, "Text (color)"),
    (Role::Surface, "Surface (background, fill)"),
    (Role::Border, "Border (border, outline, stroke)"),
    (Role::Icon, "Icon (color, fill, stroke)"),
    (Role::Accent, "Accents (any colour property)"),
];

/// The system message for a model that writes styles in code: the rules, then the tokens as code spells them.
///
/// Lengths are given as variables, and no design tool is mentioned. Like
/// [`compose_token_context_message`](crate::compose_token_context_message), it is the same for equal catalogs, stays
/// under about 2,000 model tokens, and holds no prose from a token file.
///
/// ```
/// let message = garzone::compose_token_context_message_for_code(&garzone::Catalog::seed());
/// assert!(message.content.contains("--space-8 (8px)"));
/// ```
pub fn compose_token_context_message_for_code(catalog: &Catalog) -> Message {
    let tokens = catalog.tokens();
    let mut rules = vec![
        "Take every colour from these tokens, and so every other value that has a list. Never write a hex, rgb or \
         named colour, not in a variable of your own either.",
        "Write spacing, radii and font sizes as tokens, not as numbers, wherever a list below has a scale for them.",
        "Give each property a token from its own list.",
    ];
    if tokens.iter().any(|token| token.language.is_none()) {
        rules.push("Write --name as var(--name).");
    }
    if tokens.iter().any(|token| !token.tailwind.is_empty()) {
        rules.push(
            "In a Tailwind class write the key in square brackets: [card] gives bg-card, and [lg] rounded-lg. Use no \
             arbitrary value such as p-[13px], and no colour of Tailwind's that is not listed.",
        );
    }
    rules.push(
        "If no token fits, ask the user. Do not take a near one, and do not add or change a token unasked.",
    );

    let mut sections: Vec<_> =
        COLORS.iter().map(|&(role, title)| section(title, &mut catalog.with_role(role))).collect();
    if !catalog.options().strict {
        sections.push(section("Other colours (any colour property)", &mut catalog.unassigned()));
        let props = ["color", "background", "border-color"];
        let open: Vec<_> = props.into_iter().filter(|key| takes_primitives(key, catalog)).collect();
        let mut palette = catalog.with_role(Role::Primitive).filter(|_| !open.is_empty());
        sections.push(section(&format!("Palette ({})", open.join(", ")), &mut palette));
    }
    let mut spacing =
        section("Spacing (padding, margin, gap)", &mut by_size(catalog.with_role(Role::Spacing)));
    // Tailwind's multiples are one rule, and not two hundred entries.
    if let Some(unit) = tokens.iter().any(is_multiple).then(|| catalog.tailwind("spacing", "1")).flatten() {
        let text = format_compact!("calc({} * N) [N] for any whole or half N", unit.reference());
        spacing.entries.insert(0, Entry { text, rank: 0, tokens: 1 });
    }
    sections.extend([
        spacing,
        section("Radius (border-radius)", &mut by_size(catalog.with_role(Role::Radius))),
        section("Font sizes (font-size)", &mut by_size(tokens.iter().filter(|token| token.font_size))),
    ]);
    for (title, kind) in [
        ("Font weights (font-weight)", TokenKind::FontWeight),
        ("Fonts (font-family)", TokenKind::FontFamily),
        ("Shadows (box-shadow)", TokenKind::Shadow),
    ] {
        sections.push(section(title, &mut tokens.iter().filter(|token| token.kind == kind)));
    }
    Message::system(format!(
        "Style this project with its design tokens.\n- {}\n\nThe tokens, with the properties that take them:\n{}",
        rules.join("\n- "),
        fit_with(sections, "the token files")
    ))
}

fn is_multiple(token: &Token) -> bool {
    token.rule == Some(Rule::Multiple)
}

fn by_size<'c>(tokens: impl Iterator<Item = &'c Token>) -> impl Iterator<Item = &'c Token> {
    let mut tokens: Vec<_> = tokens.filter(|token| !is_multiple(token)).zip(0..).collect();
    let size = |token: &Token| token.px.unwrap_or(f64::MAX);
    tokens.sort_unstable_by(|a, b| size(a.0).total_cmp(&size(b.0)).then(usize::cmp(&a.1, &b.1)));
    tokens.into_iter().map(|(token, _)| token)
}

fn section(title: &str, tokens: &mut dyn Iterator<Item = &Token>) -> Section {
    Section { weight: 2, ..Section::new(title.to_owned(), tokens.filter_map(entry).collect()) }
}

fn entry(token: &Token) -> Option<Entry> {
    let rank = Entry::of(token, None)?.rank;
    let key = token.tailwind.first().map(|key| class_key(key));
    let mut text = match token.language {
        None if token.css.is_none() => format_compact!("--{}", token.id),
        // A config's own entries are used through classes.
        Some(Language::Tailwind) => Text::default(),
        _ => token.in_code().into(),
    };
    if let Some(key) = key.filter(|_| token.language.is_some() || token.tailwind[0] != "spacing") {
        text.extend([if text.is_empty() { "[" } else { " [" }, key, "]"]);
    }
    // A name has no room for prose: at most the space after a comma.
    if text.len() > 100 || text.replace(", ", "").replace(" [", "").contains(char::is_whitespace) {
        return None;
    }
    let size = token.px.map(|px| format_compact!("{}px", (px * 1e3).round() / 1e3));
    let hue = hue(token).filter(|hue| !token.id.to_ascii_lowercase().contains(hue));
    text.extend(size.as_deref().or(hue).into_iter().flat_map(|note| [" (", note, ")"]));
    Some(Entry { text, rank, tokens: 1 })
}

/// What a class has of a key: the `card` of `color-card`.
fn class_key(key: &str) -> &str {
    let namespaces = crate::css::tailwind::SECTIONS.iter();
    let own = namespaces.filter_map(|(_, namespace)| key.strip_prefix(namespace)?.strip_prefix('-'));
    own.min_by_key(|own| own.len()).unwrap_or("DEFAULT")
}
