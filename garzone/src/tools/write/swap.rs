//! `swapToken`.

use compact_str::ToCompactString;
use foldhash::HashMap;

use super::divider::move_uses;
use super::longhands::Setting;
use super::set::apply_computed;
use super::swap_uses::{Use, Wanted, own_uses};
use super::values::prepare_swapped;
use crate::css::color::to_bytes;
use crate::guard::{Reason, Source, check_scalar};
use crate::tokens::{Catalog, Role, Token};
use crate::tools::args::Args;
use crate::tools::call_error::{CallError, CallResult, malformed};
use crate::tools::context::ToolContext;
use crate::tools::read::quote::quoted;
use crate::tools::subject::Subject;
use crate::tools::working_copy::Slot;
use crate::tree::memo::PropMemo;
use crate::tree::vocabulary::{shorthand_of, split_nested};
use crate::tree::{Scalar, Text};

pub(in crate::tools) fn swap_token(tools: &mut ToolContext<'_>, args: &Args<'_>) -> CallResult<String> {
    let catalog = tools.catalog.clone();
    let (from, to) = (args.require("from", Args::text)?, args.require("to", Args::text)?);
    let token = catalog.resolve(&to).or_else(|| step_like(&from, &to, &catalog));
    let Some(wanted) = Wanted::parse(&from, token, &catalog) else {
        malformed!(
            "from must be a token, a colour or a length, and {} is none. {}",
            quoted(&from),
            hint(&from, &catalog)
        );
    };
    let roots = match args.ids("within")?.or_else(|| tools.within.clone()) {
        Some(ids) => tools.resolve_all(&ids)?,
        None => tools.pages()?,
    };
    let roots = tools.copy.outermost(&roots)?;
    let Some(token) = token else {
        ask_about_target(tools, &roots, &wanted, &to)?;
        malformed!("to must be the name of a token, and {} is none. {}", quoted(&to), hint(&to, &catalog));
    };
    let (mut count, mut left) = (0, 0);
    let binds_only = stands_for(tools, token, &wanted);
    for (theme, mut uses) in own_uses(tools, &roots, &wanted, token)? {
        move_uses(tools, &mut uses)?;
        if binds_only {
            left += drop_other_roles(&mut uses, &catalog);
        }
        let prepared = tools.under(&theme, |tools| prepare(tools, &uses, token))?;
        for (one, at) in uses.iter().zip(prepared.places) {
            apply_computed(tools, one.slot, &prepared.settings[at])?;
        }
        count += count_values(&uses);
    }
    if left > 0 {
        tools
            .memory
            .notes
            .push(format!("Left raw, in props that {} is not meant for: {left}.", quoted(&token.id)));
    }
    Ok(match count {
        0 => format!("Nothing uses {} there, so nothing changed.", quoted(&from)),
        1 => format!("Done: 1 value now uses {}.", quoted(&token.id)),
        _ => format!("Done: {count} values now use {}.", quoted(&token.id)),
    })
}

/// Whether `wanted` is the colour that the token was extracted from, or had before this response set it.
fn stands_for(tools: &ToolContext<'_>, token: &Token, wanted: &Wanted) -> bool {
    let Wanted::Value(Source::Color(color)) = wanted else { return false };
    let original = tools.original_catalog();
    (original.is_extracted() || tools.memory.tokens.steps.iter().any(|step| step.id == token.id))
        && original.get(&token.id).and_then(|first| first.rgba).map(to_bytes) == Some(to_bytes(*color))
}

/// The white of a card and that of a label are two tokens, so a use in another role is none of this one's.
///
/// Gives how many values are left out. If the token suits none they all stay, and the guard asks.
fn drop_other_roles(uses: &mut Vec<Use>, catalog: &Catalog) -> usize {
    let mut known = PropMemo::new();
    let mut suits = |Use { key, swapped, .. }: &Use| {
        known.get(key, swapped, || {
            !check_scalar(key, swapped, catalog).is_err_and(|asked| asked.reason == Reason::WrongRole)
        })
    };
    let all = count_values(uses);
    if uses.iter().any(&mut suits) {
        uses.retain(suits);
    }
    all - count_values(uses)
}

fn count_values(uses: &[Use]) -> usize {
    uses.chunk_by(|a, b| a.slot == b.slot && prop_of(&a.key) == prop_of(&b.key)).count()
}

/// The prop that a person sees: the four corners of a box are one radius.
fn prop_of(key: &str) -> &str {
    shorthand_of(key).unwrap_or(key)
}

/// The step of the scale of the token `from` that has the px `to`.
fn step_like<'c>(from: &str, to: &str, catalog: &'c Catalog) -> Option<&'c Token> {
    catalog.step(catalog.resolve(from)?.roles.iter().next()?, Scalar::from(to).as_px()?)
}

/// The tokens that a misspelt name may stand for, or else where to find them.
fn hint(wrong: &str, catalog: &Catalog) -> String {
    const LONGEST: usize = 100;
    const LEAST_LIKENESS: f64 = 0.7;
    let wrong = wrong[..wrong.floor_char_boundary(LONGEST)].to_lowercase();
    let wrong = wrong.trim_start_matches("var(").trim_matches(|c: char| !c.is_alphanumeric());
    let likeness = |id: &str| {
        let to = |name: &str| strsim::normalized_damerau_levenshtein(wrong, name);
        // `primry` is also like `text-primary`, though less than like `primary`.
        id.split('-').map(|word| 0.9 * to(word)).fold(to(id), f64::max)
    };
    let scored = catalog.tokens().iter().map(|token| (likeness(&token.id.to_lowercase()), &token.id));
    let mut alike: Vec<_> = scored.filter(|(likeness, _)| *likeness >= LEAST_LIKENESS).collect();
    alike.sort_by(|a, b| b.0.total_cmp(&a.0));
    let alike: Vec<String> = alike.iter().take(3).map(|(_, id)| quoted(id).to_string()).collect();
    if alike.is_empty() {
        "listTokens shows the tokens.".into()
    } else {
        format!("Did you mean {}?", alike.join(" or "))
    }
}

struct Prepared {
    /// For each distinct prop and value. Empty if the guard refused it, which voids the call.
    settings: Vec<Vec<Setting>>,
    /// For each use, its place in `settings`.
    places: Vec<usize>,
}

/// Guards each distinct value once, and names the layers of those that are refused.
fn prepare(tools: &mut ToolContext<'_>, uses: &[Use], to: &Token) -> CallResult<Prepared> {
    let mut known: HashMap<(&str, Text), usize> = HashMap::default();
    // The first use of each, and how many there are.
    let mut distinct: Vec<(&Use, usize)> = Vec::new();
    let mut places = Vec::with_capacity(uses.len());
    for one in uses {
        let at = *known.entry((&one.key, one.swapped.to_compact_string())).or_insert(distinct.len());
        distinct.extend((at == distinct.len()).then_some((one, 0)));
        distinct[at].1 += 1;
        places.push(at);
    }
    let mut settings = vec![Vec::new(); distinct.len()];
    let mut last_refused = None;
    for ((one, count), settings) in distinct.into_iter().zip(&mut settings) {
        let place = Some((one.slot, prop_of(&one.key), &one.swapped));
        if place == last_refused {
            continue;
        }
        // A question speaks of the radius, and not of its first corner.
        let whole = shorthand_of(&one.key).filter(|_| one.swapped.as_str() == Some(&to.reference()));
        let refused = whole.filter(|key| check_scalar(key, &one.swapped, &tools.catalog).is_err());
        match prepare_swapped(tools, refused.unwrap_or(&one.key).into(), one.swapped.clone(), to, settings) {
            Ok(()) => {}
            // Other uses may raise other questions.
            Err(CallError::Refused(_)) => {
                last_refused = place;
                tools.questions.are_about(|| Subject::of(tools.copy.node(one.slot), count));
            }
            Err(fault) => return Err(fault),
        }
    }
    Ok(Prepared { settings, places })
}

/// Puts the guard's question about a `to` that is no token, on the first prop that it would go on.
fn ask_about_target(
    tools: &mut ToolContext<'_>,
    roots: &[Slot],
    wanted: &Wanted,
    to: &Text,
) -> CallResult<()> {
    let catalog = tools.catalog.clone();
    // The uses are those that any fitting token would replace.
    let stand_ins = match wanted {
        Wanted::Value(Source::Token(token)) => vec![Some(&**token)],
        Wanted::Value(Source::Length(_)) => {
            vec![
                catalog.scale(Role::Spacing).next(),
                catalog.scale(Role::Radius).next(),
                catalog.type_scale().next(),
            ]
        }
        _ => vec![catalog.tokens().first()],
    };
    for stand_in in stand_ins.into_iter().flatten() {
        let uses: Vec<Use> =
            own_uses(tools, roots, wanted, stand_in)?.into_iter().flat_map(|(_, uses)| uses).collect();
        let Some(first) = uses.first() else { continue };
        let key = prop_of(split_nested(&first.key).map_or(&first.key, |(prop, _)| prop));
        if let Err(question) = check_scalar(key, &to.clone().into(), &tools.catalog_at(first.slot)?) {
            let count = uses.chunk_by(|a, b| a.slot == b.slot).count();
            tools.questions.add(question);
            tools.questions.are_about(|| Subject::of(tools.copy.node(first.slot), count));
        }
        break;
    }
    Ok(())
}
