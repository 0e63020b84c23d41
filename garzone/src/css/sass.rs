//! Parses SCSS and Less, within limits that keep the parser's time and stack in bounds.

use std::borrow::Cow;
use std::ops::Range;

use raffia::ast::{SimpleBlock, Stylesheet};
use raffia::token::Comment;
use raffia::{Parser, ParserBuilder, ParserOptions, Syntax};

use super::sheet::MAX_NESTING;
use super::value::is_among;

/// The most brackets, and rules such as `a:hover`, inside one another. The parser tries each in two ways.
const MAX_AMBIGUOUS: usize = 12;
/// The most operators in one expression. The parser recurses on them.
const MAX_OPERATORS: usize = 200;

/// The offset at which a text does not parse, and why.
pub type Failure = (usize, String);

/// The parser lets a comment run on past a line that ends in a lone carriage return.
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    if !text.contains('\r') {
        return text.into();
    }
    text.split("\r\n").map(|run| run.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n").into()
}

/// `text` has no byte order mark. With a place for `comments` the parse is thorough: the values of custom properties are
/// parsed too, and not kept as tokens.
///
/// What is valid but unknown to the parser is [`masked`] in a copy of the text, which `keep` must hold. So take the head of
/// a rule from `text`, and not from the tree.
pub fn parse<'s>(
    text: &'s str,
    syntax: Syntax,
    mut comments: Option<&mut Vec<Comment<'s>>>,
    keep: impl FnOnce(String) -> &'s str,
) -> Result<Stylesheet<'s>, Failure> {
    scan(text, |_, _| {})?;
    parse_as_it_is(text, syntax, comments.as_deref_mut())
        .or_else(|_| parse_as_it_is(keep(masked(text, syntax)?), syntax, comments))
}

/// `text` with plain words of the same length for the selectors, queries and classes that the parser refuses, and for
/// the hacks for Internet Explorer.
fn masked(text: &str, syntax: Syntax) -> Result<String, Failure> {
    let is_refused = |statement: &str, end: &str| {
        Parser::new(&format!("a{{{statement}{end}}}"), syntax).parse::<Stylesheet<'_>>().is_err()
    };
    let (mut copy, mut copied) = (String::with_capacity(text.len()), 0);
    scan(text, |span, is_head| {
        let statement = text[span.clone()].trim_end();
        let (start, filler) = match is_head {
            true if is_css_head(statement) && is_refused(statement, "{}") => ("", "a"),
            false if statement.starts_with("@apply ") && is_refused(statement, ";") => ("@apply ", "a"),
            false if is_old_hack(statement) => ("", " "),
            _ => return,
        };
        copy.extend([&text[copied..span.start], start, &filler.repeat(statement.len() - start.len())]);
        copied = span.start + statement.len();
    })?;
    Ok(copy + &text[copied..])
}

/// Whether a head is a selector or a query. What starts like `color: red` is a declaration that lacks its `;`.
fn is_css_head(head: &str) -> bool {
    const QUERIES: [&str; 5] = ["media", "supports", "container", "layer", "scope"];
    let (name, rest) = head.split_at(head.find([' ', '\t', '\r', '\n', '(', ':']).unwrap_or(head.len()));
    match name.strip_prefix('@').filter(|name| !name.starts_with('{')) {
        Some(name) => !rest.starts_with(':') && (is_among(name, &QUERIES) || name.ends_with("keyframes")),
        None => !name.starts_with('$') && !rest.starts_with(": "),
    }
}

fn is_old_hack(statement: &str) -> bool {
    let Some((name, value)) = statement.split_once(':') else { return false };
    let is_filter = ["progid:", "alpha("].iter().any(|start| value.trim_start().starts_with(start));
    name.starts_with('*') || name.ends_with("filter") && is_filter
}

fn parse_as_it_is<'s>(
    text: &'s str,
    syntax: Syntax,
    comments: Option<&mut Vec<Comment<'s>>>,
) -> Result<Stylesheet<'s>, Failure> {
    let mut builder = ParserBuilder::new(text).syntax(syntax);
    if let Some(comments) = comments {
        comments.clear();
        let options =
            ParserOptions { try_parsing_value_in_custom_property: true, ..ParserOptions::default() };
        builder = builder.options(options).comments(comments);
    }
    let parsed = builder.build().parse();
    let mut error = match parsed {
        Ok(sheet) => return Ok(sheet),
        Err(error) => error,
    };
    // The parser blames the head of a rule for a mistake within it.
    let mut at = error.span.start;
    while let Some(open) = text.get(at..).and_then(|rest| rest.find(['{', '}', ';'])).map(|next| at + next)
        && text[open..].starts_with('{')
        && !text[..open].ends_with(['#', '@'])
        && let Err(inner) = Parser::new(&text[open..], syntax).parse::<SimpleBlock<'_>>()
        && inner.span.start > 0
    {
        (at, error) = (open + inner.span.start, inner);
    }
    Err((at.min(text.trim_end().len()), error.kind.to_string()))
}

#[derive(Clone, Copy, PartialEq)]
enum Open {
    Rule {
        is_ambiguous: bool,
    },
    Bracket,
    /// A string or an address, with the byte that ends it.
    Text(u8),
}

/// Checks the limits, and visits each statement from its first letter, with whether a block follows it.
fn scan(text: &str, mut visit: impl FnMut(Range<usize>, bool)) -> Result<(), Failure> {
    let bytes = text.as_bytes();
    let (mut open, mut first_letter) = (Vec::new(), None);
    let (mut at, mut statement, mut operators) = (0, 0, 0);
    let skip_to = |from: usize, mark: &str| text[from..].find(mark).map_or(text.len(), |end| from + end);
    while let Some(&byte) = bytes.get(at) {
        let (depth, next) = (open.len(), bytes.get(at + 1).copied().unwrap_or_default());
        if first_letter.is_none()
            && !byte.is_ascii_whitespace()
            && !matches!([byte, next], [b'/', b'/' | b'*'])
        {
            first_letter = Some(at);
        }
        match (byte, open.last().copied()) {
            (b'\\', _) => at += 1,
            (b'#' | b'@', _) if next == b'{' => {
                open.push(Open::Bracket);
                at += 1;
            }
            (_, Some(Open::Text(end))) if byte == end || byte == b'\n' => _ = open.pop(),
            (_, Some(Open::Text(_))) => {}
            (b'"' | b'\'', _) => open.push(Open::Text(byte)),
            (b'/', _) if next == b'/' => at = skip_to(at, "\n") - 1,
            (b'/', _) if next == b'*' => at = skip_to(at + 2, "*/") + 1,
            (b'(', _) if text[..at].ends_with("url") && is_address(&text[at + 1..]) => {
                open.push(Open::Text(b')'))
            }
            (b'(' | b'[', _) => open.push(Open::Bracket),
            (b')' | b']' | b'}', Some(Open::Bracket)) => _ = open.pop(),
            (b'{' | b'}' | b';', within) => {
                // Less has blocks and semicolons among a mixin's arguments.
                if within != Some(Open::Bracket) {
                    first_letter.take().into_iter().for_each(|start| visit(start..at, byte == b'{'));
                } else if byte == b'{' {
                    first_letter = None;
                }
                match byte {
                    b'{' => open.push(Open::Rule { is_ambiguous: is_ambiguous(&text[statement..at]) }),
                    b'}' => _ = open.pop(),
                    _ => {}
                }
                (statement, operators) = (at + 1, 0);
            }
            (b',', _) => operators = 0,
            // A hyphen within a name is none.
            (b'-', _) if at > 0 && bytes[at - 1].is_ascii_alphabetic() && next.is_ascii_alphanumeric() => {}
            (b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'=' | b'~', _) => operators += 1,
            (b'n' | b'a' | b'o', _) => operators += usize::from(is_operator_word(bytes, at)),
            _ => {}
        }
        if operators > MAX_OPERATORS {
            return Err((at, format!("an expression has more than {MAX_OPERATORS} operators")));
        }
        if open.len() > depth {
            let count = |wanted: fn(&&Open) -> bool| open.iter().filter(wanted).count();
            if count(|one| matches!(one, Open::Rule { .. })) > MAX_NESTING {
                return Err((at, format!("rules are nested more than {MAX_NESTING} levels deep")));
            }
            if count(|one| matches!(one, Open::Bracket | Open::Rule { is_ambiguous: true })) > MAX_AMBIGUOUS {
                let what = "brackets, and rules that begin like `a:hover`,";
                return Err((at, format!("{what} are nested more than {MAX_AMBIGUOUS} levels deep")));
            }
        }
        at += 1;
    }
    Ok(())
}

/// Whether what follows `url(` is a bare address, and no string or expression.
fn is_address(rest: &str) -> bool {
    rest.find(['(', ')', '"', '\'', '$']).is_some_and(|end| rest[end..].starts_with(')'))
}

/// Whether the head of a rule could be a declaration too.
fn is_ambiguous(head: &str) -> bool {
    let is_in_name = |letter: char| letter.is_alphanumeric() || "-_#{}$@".contains(letter);
    let first_lines = head.lines().filter_map(|line| line.rsplit("*/").next()).map(str::trim_start);
    first_lines
        .filter(|line| line.starts_with(is_in_name))
        .any(|line| line.trim_start_matches(is_in_name).trim_start().starts_with(':'))
}

fn is_operator_word(bytes: &[u8], at: usize) -> bool {
    let is_letter = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_alphabetic);
    let is_here = |word: &&str| bytes[at..].starts_with(word.as_bytes()) && !is_letter(at + word.len());
    !is_letter(at.wrapping_sub(1)) && ["not", "and", "or"].iter().any(is_here)
}
