//! Tells each token's roles: from the caller's map, then metadata, then whole words in its name.

mod color;
mod length;
mod neighbours;
mod pattern;
mod vocabulary;

use compact_str::CompactString;

pub(super) use self::length::{Measure, measure};
use self::neighbours::Neighbours;
use self::pattern::RoleMap;
use self::vocabulary::is_known;
use super::words::words;
use super::{Diagnostic, Options, Role, Roles, Rule, Token, TokenKind, Variable};

/// A token whose kind is settled, with the evidence for its roles.
pub(super) struct Subject<'a> {
    pub(super) token: &'a mut Token,
    pub(super) words: &'a [CompactString],
    pub(super) variable: &'a Variable,
    /// Whether another token has this one as its value.
    pub(super) is_aliased: bool,
}

/// Sets the roles of each token, the rule that decided, and whether it is a font size.
pub(super) fn assign_roles(
    subjects: &mut [Subject<'_>],
    options: &Options,
    diagnostics: &mut Vec<Diagnostic>,
) {
    let is_color = |subject: &&Subject<'_>| subject.token.kind == TokenKind::Color;
    let neighbours = Neighbours::new(subjects.iter().filter(is_color).map(|subject| subject.words));
    let mut map = RoleMap::new(&options.roles);
    for Subject { token, words, variable, is_aliased } in subjects {
        let measure = if token.kind == TokenKind::Dimension { measure(words) } else { Measure::Unknown };
        // Roles for another kind say nothing: `button-*` may match a colour and a radius alike.
        let fitting = |roles: Roles| {
            let kept: Roles = roles.iter().filter(|role| kind_of(*role) == token.kind).collect();
            (roles.is_empty() || !kept.is_empty()).then_some(kept)
        };
        let mapped = map.roles_for(token, fitting).map(|roles| (roles, Some(Rule::Option)));
        let stated = variable.roles.and_then(|(roles, rule)| Some((fitting(roles)?, rule)));
        (token.roles, token.rule) = mapped.or(stated).unwrap_or_else(|| {
            let inferred = match measure {
                Measure::Spacing => Some((Role::Spacing.into(), Rule::Word)),
                Measure::Radius => Some((Role::Radius.into(), Rule::Word)),
                _ if token.kind != TokenKind::Color => None,
                _ => color::roles(words, *is_aliased, &neighbours),
            };
            inferred.map_or_else(Default::default, |(roles, rule)| (roles, Some(rule)))
        });
        token.learned_roles =
            if token.rule == Some(Rule::Option) { Roles::default() } else { variable.learned_roles };
        token.font_size = token.kind == TokenKind::Dimension
            && variable.font_size.unwrap_or(measure == Measure::FontSize && token.roles.is_empty());
    }
    diagnostics.extend(map.unused());
}

/// The words of a variable's name; or of its id, where only that says anything, as with `Soft` and `border-soft`.
pub(super) fn telling_words(variable: &Variable) -> Vec<CompactString> {
    let tells = |words: &[CompactString]| {
        measure(words) != Measure::Unknown || words.iter().any(|word| is_known(word))
    };
    if let Some(id) = variable.language.and(variable.id.as_deref()) {
        return words(id);
    }
    let own = words(&variable.name[variable.alias_bytes..]);
    match variable.id.as_deref().filter(|id| !variable.name.ends_with(id) && !tells(&own)).map(words) {
        Some(other) if tells(&other) => other,
        _ => own,
    }
}

/// The kind of token that can play `role`.
fn kind_of(role: Role) -> TokenKind {
    if matches!(role, Role::Spacing | Role::Radius) { TokenKind::Dimension } else { TokenKind::Color }
}
