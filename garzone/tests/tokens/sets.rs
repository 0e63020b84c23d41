//! Real design systems against model-labelled samples. `make test-token-sets` fetches them and runs these.

use std::path::Path;

use garzone::tokens::{Catalog, DiagnosticKind, Options, Role, Token, TokenKind};
use garzone::{Document, Session, compose_token_context_message};
use serde::Deserialize;

const FIRST: &str = include_str!("data/sets.json");
const MORE: &str = include_str!("data/more-sets.json");

#[derive(Deserialize)]
struct Sets {
    sets: Vec<Set>,
}

#[derive(Deserialize)]
struct Set {
    name: String,
    package: String,
    file: String,
    #[serde(default)]
    also: Vec<String>,
    #[serde(default)]
    options: Options,
    colour_tokens: Option<usize>,
    labels: Vec<Label>,
}

#[derive(Deserialize)]
struct Label {
    token: String,
    role: String,
    px: Option<f64>,
}

impl Label {
    fn fits(&self, token: &Token) -> bool {
        let has_role = token.roles.iter().any(|role| role.as_str() == self.role);
        (has_role || (self.role == "none" && token.roles.is_empty())) && self.px == token.px
    }
}

impl Set {
    fn load(&self, options: Options) -> Catalog {
        let cache = std::env::var("GARZONE_TOKEN_SETS").expect("`make test-token-sets` sets it");
        let folder = Path::new(&cache).join(&self.package);
        let files = [&self.file].into_iter().chain(&self.also).map(|file| folder.join(file));
        Catalog::load_with(files, options).unwrap()
    }
}

fn catalogs(labels: &str) -> impl Iterator<Item = (Set, Catalog)> {
    serde_json::from_str::<Sets>(labels).unwrap().sets.into_iter().map(|set| {
        let catalog = set.load(set.options.clone());
        (set, catalog)
    })
}

fn comparable(id: &str) -> String {
    id.to_lowercase()
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("-")
}

/// The share of the labels that are right.
fn score(labels: &str) -> f64 {
    let (mut right, mut all) = (0, 0);
    for (set, catalog) in catalogs(labels) {
        let colours = catalog.tokens().iter().filter(|token| token.kind == TokenKind::Color).count();
        let broken = crate::notes(&catalog, DiagnosticKind::Broken);
        println!(
            "{}: {colours} colours, {} without a role, {} broken",
            set.name,
            catalog.unassigned().count(),
            broken.len()
        );
        if let Some(expected) = set.colour_tokens {
            assert!(
                colours.abs_diff(expected) * 20 <= expected,
                "{}: about {expected} colours expected",
                set.name
            );
        }
        // Labels were drawn from whole files, so a few name a token that only the dark theme has.
        let dark = (!crate::notes(&catalog, DiagnosticKind::OtherTheme).is_empty())
            .then(|| set.load(Options { theme: Some("dark".into()), ..set.options.clone() }));
        for label in &set.labels {
            let mut tokens = [&catalog].into_iter().chain(&dark).flat_map(Catalog::tokens);
            let token = tokens.find(|token| comparable(&token.id) == comparable(&label.token));
            all += 1;
            match token {
                Some(token) if label.fits(token) => right += 1,
                _ => {
                    let found = token.map(|token| (Vec::from(token.roles), token.px, token.rule));
                    println!("  {} is {}, not {found:?}", label.token, label.role);
                }
            }
        }
    }
    println!("{right} of {all} labels are right");
    f64::from(right) / f64::from(all)
}

#[test]
#[ignore = "needs packages from npm"]
fn ten_systems_get_their_roles() {
    assert!(score(FIRST) >= 0.97);
}

#[test]
#[ignore = "needs packages from npm"]
fn five_more_systems_get_their_roles() {
    assert!(score(MORE) >= 0.95);
}

#[test]
#[ignore = "needs packages from npm"]
fn each_catalog_survives_being_written_out() {
    for (set, catalog) in catalogs(FIRST).chain(catalogs(MORE)) {
        let again = Catalog::from_json(&serde_json::to_string(&catalog).unwrap()).unwrap();
        catalog.tokens().iter().zip(again.tokens()).for_each(|(before, after)| assert_eq!(before, after));
        assert!(again == catalog && catalog.with_options(set.options) == catalog, "{}", set.name);
    }
}

#[test]
#[ignore = "needs packages from npm"]
fn each_context_is_short_and_shows_every_role_and_scale() {
    const TITLES: [(Role, &str); 7] = [
        (Role::Text, "\nText ("),
        (Role::Surface, "\nSurface ("),
        (Role::Border, "\nBorder ("),
        (Role::Icon, "\nIcon ("),
        (Role::Accent, "\nAccents ("),
        (Role::Spacing, "\nSpacing "),
        (Role::Radius, "\nRadius "),
    ];
    for (set, catalog) in catalogs(FIRST).chain(catalogs(MORE)) {
        let context = compose_token_context_message(&catalog).content;
        // Tokenizers spend a token on about three bytes of such lists.
        assert!(context.len() < 6000, "{}: {} bytes", set.name, context.len());
        for (role, title) in TITLES {
            assert_eq!(context.contains(title), catalog.has_role(role), "{}: {title}", set.name);
        }
    }
}

#[test]
#[ignore = "needs packages from npm"]
fn list_tokens_reaches_every_token() {
    for (set, catalog) in catalogs(FIRST).chain(catalogs(MORE)) {
        let mut document = Document::parse(r#"{"id": "page", "type": "frame"}"#).unwrap();
        document.set_tokens(catalog.clone());
        let mut session = Session::open(document).unwrap();
        let (mut listed, mut group) = (0, Some(String::new()));
        while let Some(next) = group {
            let page = session.call("listTokens", &format!(r#"{{"group": "{next}"}}"#)).unwrap().content;
            let (tokens, rest) = page.split_once("</tokens>").unwrap();
            listed += tokens.lines().filter(|line| line.contains('=')).count();
            group = rest.split('"').nth(1).map(str::to_owned);
        }
        assert_eq!(listed, catalog.tokens().len(), "{}", set.name);
    }
}
