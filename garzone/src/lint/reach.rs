//! Which elements a rule applies to, as far as it takes to tell whether they inherit from another rule's.

use cssparser::{ParseError, Parser, Token};

use super::context::has_theme_word;
use crate::tree::Text;

/// The simple selectors of one element, such as `a`, `.b` and `:hover`.
type Compound = Vec<Text>;

#[derive(Debug, Default, PartialEq)]
pub(super) struct Reach {
    /// The at-rules around it that may not apply.
    conditions: Vec<String>,
    /// The selector lists around it, outermost first.
    heads: Vec<String>,
    /// The last of those lists, parsed: the ones whose elements its own are, or lie within.
    levels: Vec<Vec<Selector>>,
}

#[derive(Debug, Default, PartialEq)]
struct Selector {
    /// The ancestors that it names, and then the element itself.
    lineage: Vec<Compound>,
    has_combinator: bool,
    /// Whether, nested in another rule, it may select what lies outside that rule's elements.
    leaves_parent: bool,
}

impl Reach {
    pub fn of(path: &[&str]) -> Self {
        let mut reach = Self::default();
        for head in path.iter().map(|head| head.split_whitespace().collect::<Vec<_>>().join(" ")) {
            let lowercase = head.to_ascii_lowercase();
            if lowercase.starts_with("@theme") && !lowercase.contains("reference")
                || lowercase == "@obsthemevars"
            {
                reach.enter(":root".into());
            } else if !head.starts_with('@') {
                reach.enter(head);
            } else if lowercase.split(' ').next().is_some_and(|name| name.ends_with("keyframes")) {
                // Any element may run an animation.
                return Self { conditions: reach.conditions, ..Self::default() };
            } else if !lowercase.starts_with("@layer") && lowercase != "@media all" {
                reach.conditions.push(lowercase);
            }
        }
        reach
    }

    fn enter(&mut self, head: String) {
        let wrapped = |one: &Selector| {
            let [only] = one.only()? else { return None };
            let inner = [":where(", ":is(", ":global("].iter().find_map(|name| only.strip_prefix(name))?;
            Some(selectors(inner.strip_suffix(')')?))
        };
        let list = selectors(&head).into_iter().flat_map(|one| wrapped(&one).unwrap_or_else(|| vec![one]));
        let list: Vec<_> = list.collect();
        if list.iter().any(|one| one.leaves_parent) {
            self.levels.clear();
        }
        self.levels.push(list);
        self.heads.push(head);
    }

    /// Whether every element of the page has what this rule defines.
    pub fn is_everywhere(&self) -> bool {
        self.covers(&Self::default())
    }

    /// Whether the elements of `other` have what this rule defines, whenever `other` applies.
    pub fn covers(&self, other: &Self) -> bool {
        // The other at-rules may hold for an element and not for its parent.
        let holds = |rule: &String| {
            (rule.starts_with("@media") || rule.starts_with("@supports")) && other.conditions.contains(rule)
        };
        if self.heads.is_empty() || !self.conditions.iter().all(holds) && self != other {
            return false;
        }
        if other.heads.starts_with(&self.heads) && other.levels.len() + self.heads.len() > other.heads.len() {
            return true;
        }
        let own = self.levels.iter().flatten().filter(|_| self.heads.len() == 1);
        own.filter_map(Selector::only).any(|compound| match compound {
            [only] if only == ":root" || only == "*" => true,
            [only] if only == "body" => other.has_level(Selector::is_in_body),
            _ => other.has_level(|selector| {
                selector.lineage.iter().any(|element| compound.iter().all(|part| element.contains(part)))
            }),
        })
    }

    fn has_level(&self, test: impl Fn(&Selector) -> bool) -> bool {
        self.levels.iter().any(|list| list.iter().all(&test))
    }
}

impl Selector {
    fn only(&self) -> Option<&[Text]> {
        self.lineage.first().filter(|one| !self.has_combinator && !one.is_empty()).map(Vec::as_slice)
    }

    /// Whether it does not select `html`, which is where a theme's class or a bare attribute tends to stand.
    fn is_in_body(&self) -> bool {
        let Some(element) = self.only() else { return self.has_combinator };
        let is_particular = |part: &Text| {
            part.starts_with(char::is_alphabetic) || part.starts_with(['.', '#']) && !has_theme_word(part)
        };
        element.iter().any(is_particular) && !element.iter().any(|part| part == ":root" || part == "&")
    }

    fn finish_element(&mut self, element: Compound, is_ancestor: bool) {
        let is_parent = element.iter().any(|part| part == "&");
        // `:has(&)` and Sass's `&-title` name the parent without being it.
        self.leaves_parent |= element.iter().any(|part| part != "&" && part.contains('&'))
            || !is_ancestor && (is_parent || element.is_empty());
        self.lineage.extend(is_ancestor.then_some(element));
    }
}

fn selectors(list: &str) -> Vec<Selector> {
    let mut parser = Parser::new(list);
    let (mut all, mut selector, mut element) = (Vec::new(), Selector::default(), Compound::new());
    // The last combinator since the element began, and whether it leads downwards.
    let mut combinator = None;
    loop {
        let start = parser.position();
        let token = parser.next_including_whitespace().ok().cloned();
        match token {
            None | Some(Token::Comma) => {
                selector.finish_element(std::mem::take(&mut element), true);
                all.push(std::mem::take(&mut selector));
                combinator = None;
                if token.is_none() {
                    return all;
                }
            }
            Some(Token::WhiteSpace(_)) => combinator = combinator.or((!element.is_empty()).then_some(true)),
            Some(Token::Delim(sign @ ('>' | '+' | '~'))) => combinator = Some(sign == '>'),
            Some(token) => {
                if let Some(leads_down) = combinator.take() {
                    selector.finish_element(std::mem::take(&mut element), leads_down);
                    selector.has_combinator = true;
                }
                if matches!(token, Token::Function(_) | Token::SquareBracketBlock | Token::ParenthesisBlock) {
                    let _ = parser.parse_nested_block(|_| Ok::<_, ParseError<()>>(()));
                }
                let text = parser.slice_from(start);
                match (element.last_mut(), token) {
                    (Some(last), Token::Ident(_) | Token::Function(_)) => last.push_str(text),
                    (Some(last), Token::Colon) if last == ":" => last.push(':'),
                    (None, Token::Ident(tag)) if tag.eq_ignore_ascii_case("html") => {
                        element.push(":root".into())
                    }
                    (None, Token::Ident(tag)) => element.push(tag.to_ascii_lowercase().into()),
                    _ => element.push(text.into()),
                }
            }
        }
    }
}
