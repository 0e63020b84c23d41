//! The check of token edits. No edit removes a token, so it changes one and puts its value back.

use super::fixture::{Fixture, TestNodes, remove};
use super::reads::UNKNOWN_ID;
use super::report::{CheckResult, NotPassed, require};
use crate::css::color::{parse_rgba, to_bytes};
use crate::error::ErrorKind;
use crate::port::{Change, live_catalog};
use crate::tokens::{Token, TokenEdit};

pub(super) fn token_edits(fixture: &mut Fixture<'_>, _: &TestNodes) -> CheckResult {
    let catalog = fixture.catalog;
    // A host would keep a seed token that it is given, and an alias would not be one afterwards.
    let is_stored = !catalog.is_seed() && !catalog.is_extracted();
    let is_plain = |token: &&Token| {
        let is_imported =
            fixture.host.libraries.iter().any(|library| library.unqualified(&token.name).is_some());
        let is_unique = catalog.tokens().iter().filter(|other| other.rgba == token.rgba).count() == 1;
        token.rgba.is_some() && token.themed.is_empty() && !is_imported && is_unique
    };
    let none = || {
        NotPassed::Skipped("the catalog has no colour of its own that is neither themed nor shared".into())
    };
    let old = catalog.tokens().iter().filter(|_| is_stored).find(is_plain).ok_or_else(none)?;
    let value = if old.value == "#123456" { "#654321" } else { "#123456" };
    let new = Token { value: value.into(), rgba: parse_rgba(value), ..old.clone() };
    let change = |from: &Token, to: &Token| Change {
        token_edits: vec![TokenEdit { was: Some(from.value.clone()), ..TokenEdit::new(to.clone()) }],
        ..fixture.change(Vec::new())
    };
    let (forth, back) = (change(old, &new), change(&new, old));

    let bad = Change { edits: vec![remove(&UNKNOWN_ID.into())], ..forth.clone() };
    if let Err(error) = fixture.port.commit(&bad)
        && error.kind() == ErrorKind::Cancelled
    {
        return Err(error.into());
    }
    let is_atomic = require_value(fixture, old)
        .map_err(|failure| failure.because("a commit that fails applies no token edit"));
    fixture.port.commit(&forth).map_err(|error| error.at("a valid commit failed"))?;
    let is_applied =
        require_value(fixture, &new).map_err(|failure| failure.because("commit applies tokenEdits"));
    fixture.port.commit(&back).map_err(|error| error.at("a valid commit failed"))?;
    is_atomic.and(is_applied)?;
    require_value(fixture, old)
}

fn require_value(fixture: &mut Fixture<'_>, token: &Token) -> CheckResult {
    let live = live_catalog(fixture.port)?;
    let now = live.get(&token.id);
    require!(
        now.and_then(|now| now.rgba).map(to_bytes) == token.rgba.map(to_bytes),
        "list_tokens should give {} for {:?}, not {}",
        token.value,
        token.id,
        now.map_or("nothing", |now| &now.value)
    );
    Ok(())
}
