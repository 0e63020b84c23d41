//! Reads CSS: a sheet, a style block, a `style` attribute or a tagged template.

use std::ops::Range;
use std::rc::Rc;

use super::holes::{self, Hole};
use super::reading::{Declaration, Reading};
use super::spelling::{Css, Spelling};
use crate::css::sheet::{self, Item, walk_with};
use crate::error::{Error, Result};

/// Reads rules, or bare declarations.
pub fn read(reading: &mut Reading<'_>, span: Range<usize>) -> Result<()> {
    let css = &reading.text[span.clone()];
    read_masked(reading, css, span.start, &[], None)
}

/// Reads the like with expressions in it, which come in order, and with `//` comments.
pub fn read_template(
    reading: &mut Reading<'_>,
    span: Range<usize>,
    holes: &[Hole],
    spelling: Option<&Rc<dyn Spelling>>,
) -> Result<()> {
    let mut css = holes::masked(reading.text, span.clone(), holes);
    for comment in line_comments(&css) {
        reading.comment(span.start + comment.start + 2..span.start + comment.end);
        css.replace_range(comment.clone(), &" ".repeat(comment.len()));
    }
    read_masked(reading, &css, span.start, holes, spelling)
}

/// Reads CSS that a build step completes. Its `$variables`, and Vue's `v-bind()`, are computed.
pub fn read_postcss(reading: &mut Reading<'_>, span: Range<usize>) -> Result<()> {
    let css = &reading.text[span.clone()];
    let (mut holes, mut end) = (Vec::new(), 0);
    for (at, mark) in css.match_indices(['$', '(']) {
        let rest = &css[at + 1..];
        let hole = match mark {
            _ if at < end => continue,
            "(" if css[..at].ends_with("v-bind") => at - "v-bind".len()..at + 1 + length_in_parentheses(rest),
            "$" if rest.starts_with(char::is_alphabetic) => {
                let is_in_name = |letter: char| letter.is_alphanumeric() || matches!(letter, '-' | '_');
                at..css.len() - rest.trim_start_matches(is_in_name).len()
            }
            _ => continue,
        };
        // A definition of such a variable is no value.
        if hole.start >= end && !css[hole.end..].starts_with(':') {
            holes.push(Hole { span: span.start + hole.start..span.start + hole.end, css: None });
        }
        end = hole.end;
    }
    read_template(reading, span, &holes, None)
}

/// The bytes up to and with the `)` that closes what was opened before `text`.
fn length_in_parentheses(text: &str) -> usize {
    let mut depth = 1;
    let is_last = |letter| {
        depth += i32::from(letter == '(') - i32::from(letter == ')');
        depth == 0
    };
    text.find(is_last).map_or(text.len(), |at| at + 1)
}

/// The bytes of each `// comment`, with its mark. The `//` of an address is none.
fn line_comments(css: &str) -> Vec<Range<usize>> {
    let (mut found, mut at) = (Vec::new(), 0);
    let end_of =
        |from: usize, mark: &str| css[from..].find(mark).map_or(css.len(), |end| from + end + mark.len());
    while let Some(next) = css[at..].find(['/', '"', '\'', '(']).map(|next| at + next) {
        let line_end = || css[next..].find(['\n', '\r']).map_or(css.len(), |end| next + end);
        at = match css.as_bytes()[next..] {
            [b'/', b'*', ..] => end_of(next + 2, "*/"),
            [b'/', b'/', ..] => {
                found.push(next..line_end());
                line_end()
            }
            [quote @ (b'"' | b'\''), ..] => {
                css[next + 1..].find([quote.into(), '\n', '\r']).map_or(css.len(), |end| next + end + 2)
            }
            [b'(', ..] if css[..next].ends_with("url") => end_of(next, ")"),
            _ => next + 1,
        };
    }
    found
}

/// `css` stands for the file's bytes from `start`, and is as long as they are.
fn read_masked(
    reading: &mut Reading<'_>,
    css: &str,
    start: usize,
    holes: &[Hole],
    spelling: Option<&Rc<dyn Spelling>>,
) -> Result<()> {
    let text = reading.text;
    let place = |part: &str| {
        let at = start + part.as_ptr().addr() - css.as_ptr().addr();
        at..at + part.len()
    };
    // Heads are slices of the sheet, so their address tells one rule from another.
    let mut entered: Vec<*const u8> = Vec::new();
    let mut enter = |reading: &mut Reading<'_>, path: &[&str]| {
        let shared = entered.iter().zip(path).take_while(|(held, head)| **held == head.as_ptr()).count();
        entered.drain(shared..).for_each(|_| reading.leave());
        for head in &path[shared..] {
            reading.enter(if head.is_empty() { "" } else { &text[place(head)] });
            entered.push(head.as_ptr());
        }
    };
    // A spelling marks a piece of a script, which may only look like CSS.
    let walked = walk_with(css, spelling.is_none(), |item| match item {
        Item::Comment(comment) => reading.comment(place(comment)),
        Item::AtRule(rule, path) => {
            if let Some(classes) = rule.strip_prefix("@apply") {
                enter(reading, path);
                read_apply(reading, place(classes));
            }
        }
        Item::Declaration(sheet::Declaration { path, name, value, span, start: at, .. }) => {
            enter(reading, path);
            let (at, in_file) = (start + at, start + span.start..start + span.end);
            let declaration = match holes::within(holes, &(at..in_file.end)) {
                [] => Declaration::new(at, name, value, span),
                [first, ..] if first.span.start < in_file.start => return reading.computed += 1,
                holes => {
                    let parts = holes::replacements(value, in_file.start, holes).into_iter();
                    let parts = parts.map(|(part, css)| (part.start - start..part.end - start, css));
                    Declaration::with_parts(at, name, css, span, parts)
                }
            };
            // With a spelling, a finding and its fix keep a comment that was masked.
            let is_masked = || *value != text[in_file.clone()];
            let spelling = spelling.cloned().or_else(|| is_masked().then(|| Rc::new(Css) as _));
            reading.declare(Declaration { spelling, span: in_file, ..declaration });
        }
    });
    enter(reading, &[]);
    walked.map_err(|error| on_line_of_file(error, reading.lines.line(start)))
}

/// Reads the classes that follow Tailwind's `@apply`.
pub fn read_apply(reading: &mut Reading<'_>, span: Range<usize>) {
    #[cfg(feature = "lint-code")]
    super::tailwind::read_applied(reading, span);
    #[cfg(not(feature = "lint-code"))]
    reading.unread.push(("@apply rules".into(), crate::lint::coverage::estimate(&reading.text[span])));
}

/// The walk's error names a line of the piece that it was given.
fn on_line_of_file(error: Error, first: usize) -> Error {
    let named = error.message().strip_prefix("line ").and_then(|rest| rest.split_once(':'));
    match named.and_then(|(line, cause)| Some((line.parse::<usize>().ok()?, cause))) {
        Some((line, cause)) => Error::invalid_input(format!("line {}:{cause}", first + line - 1)),
        None => error,
    }
}
