//! Tells each token's roles: from the caller's map, then metadata, then whole words in its name.

mod color;
mod length;
mod neighbours;
mod pattern;
mod scale;
mod vocabulary;

use compact_str::CompactString;

pub(super) use self::length::{Measure, measure};
use self::neighbours::Neighbours;
use self::pattern::RoleMap;
pub(super) use self::scale::is_scale;
use self::vocabulary::is_known;
use super::words::words;
use super::{Diagnostic, Options, Role, Roles, Rule, Token, TokenKind, Variable};

/// So many palette colours in a sheet's own styles are a habit, and no slip.
const OPEN_PALETTE: usize = 8;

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
    let neighbours =
        Neighbours::new(subjects.iter().filter(is_color).map(|subject| (subject.words, subject.token.rgba)));
    let mut map = RoleMap::new(&options.roles);
    for Subject { token, words, variable, is_aliased } in subjects.iter_mut() {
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
                _ => color::roles(words, token, *is_aliased, &neighbours),
            };
            inferred.map_or_else(Default::default, |(roles, rule)| (roles, Some(rule)))
        });
        token.learned_roles =
            if token.rule == Some(Rule::Option) { Roles::default() } else { variable.learned_roles };
        token.font_size = token.kind == TokenKind::Dimension
            && variable.font_size.unwrap_or(measure == Measure::FontSize && token.roles.is_empty());
    }
    diagnostics.extend(map.unused());
    // A palette that the token sheet itself styles with is not only for other tokens to refer to.
    let is_palette = |one: &Subject<'_>| one.token.rule == Some(Rule::Palette);
    if subjects.iter().filter(|one| is_palette(one) && one.variable.is_styled_with).count() >= OPEN_PALETTE {
        subjects.iter_mut().filter(|one| is_palette(one)).for_each(|one| one.token.rule = Some(Rule::Hint));
    }
    // A font size has no `rule` to say later that it was only guessed.
    let sizes = || subjects.iter().filter(|one| one.token.font_size);
    let is_sure = options.strict || sizes().any(|one| one.variable.font_size.is_some());
    if !is_sure && !is_scale(&mut sizes().map(|one| &*one.token), &mut subjects.iter().map(|one| &*one.token))
    {
        subjects.iter_mut().for_each(|one| one.token.font_size = false);
    }
}

/// The words of a variable's name; or of its id, where only that says anything, as with `Soft` and `border-soft`.
pub(super) fn telling_words(variable: &Variable) -> Vec<CompactString> {
    let tells = |words: &[CompactString]| {
        measure(words) != Measure::Unknown || words.iter().any(|word| is_known(word))
    };
    if let Some(id) = variable.language.and(variable.id.as_deref()) {
        return words(id);
    }
    let name = &variable.name[variable.alias_bytes..];
    let own = if name.contains(['&', '+', ',']) {
        words(&name.replace(['&', '+', ','], " and "))
    } else {
        words(name)
    };
    match variable.id.as_deref().filter(|id| !variable.name.ends_with(id) && !tells(&own)).map(words) {
        Some(other) if tells(&other) => other,
        _ => own,
    }
}

/// The kind of token that can play `role`.
fn kind_of(role: Role) -> TokenKind {
    if matches!(role, Role::Spacing | Role::Radius) { TokenKind::Dimension } else { TokenKind::Color }
}
