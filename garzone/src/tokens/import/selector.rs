//! What the rules around a custom property say: whether it holds everywhere, in a theme, or in a component.

use crate::tokens::alias::closing_bracket;
use crate::tokens::words::{has, words};

/// Where the declarations of one block hold.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum RuleScope {
    /// On the whole page.
    Root,
    /// Under the theme of this name.
    Theme(String),
    /// On elements of one class, which may be a theme or a component.
    Class(String),
    /// At some widths or in some browsers, on the whole page or under the theme of this name.
    Conditional(Option<String>),
    /// Inside a component.
    Local,
}

/// The scope of each selector of the innermost rule in `path`. `root_class`, such as `.app`, counts as the root.
pub(super) fn scopes(path: &[&str], root_class: Option<&str>) -> Vec<RuleScope> {
    let selector = |text: &str| {
        let rest = root_class.and_then(|class| without_class(text, class));
        selector(rest.as_deref().unwrap_or(text))
    };
    let mut scopes = vec![RuleScope::Root];
    for head in path.iter().map(|head| head.to_ascii_lowercase()) {
        let inner: Vec<_> = match head.strip_prefix('@') {
            Some(rule) => vec![at_rule(rule)],
            None => plain(&head).split(',').map(selector).collect(),
        };
        // A list inside a list is too rare to be worth every pairing.
        scopes = match &inner[..] {
            [only] => scopes.iter().map(|outer| nested(outer, only)).collect(),
            _ => inner.iter().map(|one| nested(&scopes[0], one)).collect(),
        };
    }
    scopes
}

/// Whether a selector of the list selects elements of `class`.
pub(super) fn names_class(list: &str, class: &str) -> bool {
    plain(&list.to_ascii_lowercase()).split(',').any(|selector| without_class(selector, class).is_some())
}

/// The selector without `class`, if the elements that it selects have that class.
fn without_class(selector: &str, class: &str) -> Option<String> {
    let (before, after) = selector.trim().rsplit_once(class)?;
    let is_whole = !after.starts_with(|next: char| next.is_alphanumeric() || matches!(next, '-' | '_'));
    let is_subject = !after.contains([' ', '\n', '>', '+', '~']);
    (is_whole && is_subject).then(|| [before.trim_end_matches([' ', '>']), after].concat())
}

fn nested(outer: &RuleScope, inner: &RuleScope) -> RuleScope {
    match (outer, inner) {
        (RuleScope::Root, other) | (other, RuleScope::Root) => other.clone(),
        (RuleScope::Theme(_), RuleScope::Theme(_)) => inner.clone(),
        (RuleScope::Conditional(_), RuleScope::Conditional(_)) => outer.clone(),
        (RuleScope::Conditional(_), RuleScope::Theme(name))
        | (RuleScope::Theme(name), RuleScope::Conditional(_)) => RuleScope::Conditional(Some(name.clone())),
        _ => RuleScope::Local,
    }
}

fn at_rule(rule: &str) -> RuleScope {
    if rule == "obsthemevars" {
        return RuleScope::Root;
    }
    let words = words(rule);
    match words.first().map(|word| word.as_str()) {
        Some("layer" | "theme") => RuleScope::Root,
        Some("media") if words.len() == 2 && has!(words, "screen" | "all") => RuleScope::Root,
        Some("media" | "variant") if has!(words, "dark") && !has!(words, "not") => {
            RuleScope::Theme("dark".into())
        }
        Some("media") if has!(words, "light") && !has!(words, "not") => RuleScope::Theme("light".into()),
        Some("media" | "supports" | "container") => RuleScope::Conditional(None),
        _ => RuleScope::Local,
    }
}

/// A selector list without its `:not()`s, and with `:where()` and `:is()` opened up.
fn plain(list: &str) -> String {
    let (mut kept, mut rest) = (String::new(), list);
    while let Some((before, after)) = rest.split_once(":not(") {
        kept.push_str(before);
        rest = closing_bracket(after.as_bytes(), 0).map_or("", |end| &after[end + 1..]);
    }
    (kept + rest).replace(":where(", "").replace(":is(", "").replace(['(', ')'], "")
}

fn selector(text: &str) -> RuleScope {
    let text = text.trim();
    let root = [":root", ":host", "html", "body", "&"].iter().find_map(|root| text.strip_prefix(root));
    let rest = root.unwrap_or(text).trim_start();
    let is_compound =
        rest.split(['[', ']']).step_by(2).all(|outside| !outside.contains([' ', '\n', '>', '+', '~', ':']));
    if rest.is_empty() {
        return RuleScope::Root;
    }
    if !is_compound || !rest.starts_with(['.', '[', '#']) {
        return RuleScope::Local;
    }
    // The last class or attribute is the most particular.
    let name = match rest.strip_suffix(']').and_then(|open| open.rsplit_once('[')) {
        Some((_, attribute)) => attribute.rsplit('=').next(),
        None => rest.rsplit(['.', '#']).next().and_then(|class| class.rsplit("--").next()),
    };
    let name = name.unwrap_or_default().trim_matches(['"', '\'', ' ']);
    let is_theme = root.is_some()
        || matches!(rest, ".light" | ".dark")
        || has!(words(rest), "theme" | "themes" | "mode" | "scheme" | "tokens");
    // Two theme classes on one element make a third theme.
    let themes: Vec<_> = rest.split('.').filter_map(|class| Some(class.split_once("theme-")?.1)).collect();
    let short = match themes.len() {
        2.. => themes.join("-"),
        _ => name.split_once("theme-").map_or(name, |(_, after)| after).to_owned(),
    };
    let short = short.trim_end_matches("-theme").trim_end_matches("-mode").to_owned();
    if is_theme { RuleScope::Theme(short) } else { RuleScope::Class(short) }
}
