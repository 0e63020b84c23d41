//! Parses SCSS and Less, within limits that keep the parser's time and stack in bounds.

use raffia::ast::{SimpleBlock, Stylesheet};
use raffia::token::Comment;
use raffia::{Parser, ParserBuilder, ParserOptions, Syntax};

use super::sheet::MAX_NESTING;

/// The most brackets, and rules such as `a:hover`, inside one another. The parser tries each in two ways.
const MAX_AMBIGUOUS: usize = 12;
/// The most operators in one expression. The parser recurses on them.
const MAX_OPERATORS: usize = 200;

/// The offset at which a text does not parse, and why.
pub type Failure = (usize, String);

/// `text` has no byte order mark. With a place for `comments` the parse is thorough: the values of custom properties are
/// parsed too, and not kept as tokens.
pub fn parse<'s>(
    text: &'s str,
    syntax: Syntax,
    comments: Option<&mut Vec<Comment<'s>>>,
) -> Result<Stylesheet<'s>, Failure> {
    check_limits(text)?;
    let mut builder = ParserBuilder::new(text).syntax(syntax);
    if let Some(comments) = comments {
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

fn check_limits(text: &str) -> Result<(), Failure> {
    let bytes = text.as_bytes();
    let mut open = Vec::new();
    let (mut at, mut statement, mut operators) = (0, 0, 0);
    let skip_to = |from: usize, mark: &str| text[from..].find(mark).map_or(text.len(), |end| from + end);
    while let Some(&byte) = bytes.get(at) {
        let (depth, next) = (open.len(), bytes.get(at + 1).copied().unwrap_or_default());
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
            (b'{' | b'}' | b';', _) => {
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
