//! From a value as a model wrote it to a token.

use super::name;
use crate::css::color::to_bytes;
use crate::guard::Source;
use crate::tokens::{Catalog, DiagnosticKind, Role, Roles, Token, TokenKind, Variable};
use crate::tools::call_error::{CallResult, malformed};
use crate::tools::read::quote::{quoted, quoted_up_to};

const MAX_BYTES: usize = 1 << 10;

/// The token whose value is meant, if `value` names one. A bare `white` is the colour.
pub(super) fn alias_target<'c>(value: &str, catalog: &'c Catalog) -> Option<&'c Token> {
    let is_raw = matches!(Source::parse(value, catalog), Some(Source::Color(_) | Source::Length(_)));
    name::find(value, catalog).filter(|_| !is_raw)
}

/// `held` with another value of its kind.
pub(super) fn changed(held: &Token, value: &str, catalog: &Catalog) -> CallResult<Token> {
    let read = read(Variable::new(&held.name, checked(value)?).kind(held.kind), &[], catalog)?;
    if read.kind != held.kind {
        let (id, was) = (quoted(&held.id), quoted_up_to(&held.value, 80));
        malformed!("{id} is {was}, and takes another value of that kind, not {}.", quoted(value));
    }
    is_usable(Token { value: read.value, px: read.px, rgba: read.rgba, ..held.clone() })
}

/// A new token. Without `roles`, its name and its neighbours tell them.
pub(super) fn new(name: &str, value: &str, roles: Roles, catalog: &Catalog) -> CallResult<Token> {
    let mut variable = Variable::new(name, checked(value)?);
    if roles.intersects(Roles::of(&[Role::Spacing, Role::Radius])) {
        variable = variable.length();
    }
    let token =
        read(if roles.is_empty() { variable } else { variable.roles(roles) }, catalog.tokens(), catalog)?;
    if token.kind == TokenKind::Other {
        malformed!(
            "{} is no colour, length or number. For a font, a weight or a shadow, put that word in the name.",
            quoted(value)
        );
    }
    if !serves(&token, roles) || token.roles.is_empty() && !roles.is_empty() {
        malformed!(
            "{} cannot have these roles: spacing and radius are for lengths, the others for colours.",
            quoted(value)
        );
    }
    is_usable(token)
}

/// Whether the guard lets the token be used in each of these roles.
pub(super) fn serves(token: &Token, roles: Roles) -> bool {
    let suits_any_color =
        token.kind == TokenKind::Color && (token.roles.is_empty() || token.roles.contains(Role::Accent));
    roles.iter().all(|role| {
        token.roles.contains(role)
            || suits_any_color && !matches!(role, Role::Spacing | Role::Radius)
            // An icon's colour is its `color`, as a text's is.
            || role == Role::Icon && token.roles.contains(Role::Text)
    })
}

pub(super) fn is_same(a: &Token, b: &Token) -> bool {
    let numbers = |token: &Token| (token.rgba.map(to_bytes), token.px);
    a.value == b.value || numbers(a) != (None, None) && numbers(a) == numbers(b)
}

/// A host may put the value into a style sheet, where it must stay one value and load nothing.
fn checked(value: &str) -> CallResult<&str> {
    let lowercase = value.to_ascii_lowercase();
    let is_plain = !value.contains(|c: char| c.is_control() || ";{}<>\\!".contains(c))
        && !["url(", "var(", "image", "src(", "/*"].iter().any(|part| lowercase.contains(part))
        && value.matches('(').count() == value.matches(')').count()
        && ['"', '\''].iter().all(|quote| value.matches(*quote).count().is_multiple_of(2));
    if value.len() > MAX_BYTES || !is_plain {
        malformed!("value must be one plain value, such as #1a73e8 or 12px, or the name of a token.");
    }
    Ok(value.trim())
}

fn read(variable: Variable, beside: &[Token], catalog: &Catalog) -> CallResult<Token> {
    let mut builder = Catalog::builder().options(catalog.options().clone());
    builder.extend(beside.iter().map(|token| Token { themed: Vec::new(), ..token.clone() }.into()));
    let name = variable.name().to_owned();
    builder.push(variable);
    let built = builder.build();
    if let Some(token) = built.named(&name) {
        return Ok(token.clone());
    }
    let mut broken = built.diagnostics().iter().filter(|note| note.kind == DiagnosticKind::Broken);
    let why = broken.next_back().map_or("it cannot be read", |note| &note.message);
    malformed!("value is wrong: {}.", quoted_up_to(why, 200))
}

/// The guard and the checks need a colour's channels and a length's px.
fn is_usable(token: Token) -> CallResult<Token> {
    let is_step = token.font_size || token.roles.intersects(Roles::of(&[Role::Spacing, Role::Radius]));
    match (token.kind, token.rgba, token.px) {
        (TokenKind::Color, None, _) => malformed!("value must be a fixed colour, such as #1a73e8."),
        (TokenKind::Dimension, _, px) if !px.is_some_and(|px| px.abs() <= 1e6 && (px >= 0.0 || !is_step)) => {
            malformed!("value must be a length from 0 to 1000000px.")
        }
        _ => Ok(token),
    }
}
