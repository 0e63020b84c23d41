//! Walks the declarations and comments of a style sheet.

use std::ops::Range;

use cssparser::{CowRcStr, ParseError, Parser, SourceLocation, Token};

use crate::error::{Error, Result};

/// The most levels of rules inside rules.
pub const MAX_NESTING: usize = 64;

/// What a walk meets.
#[derive(Clone, Debug)]
pub enum Item<'a, 'i> {
    /// `name: value`.
    Declaration(Declaration<'a, 'i>),
    /// What stands between a comment's marks. One within a declaration comes before it.
    Comment(&'i str),
    /// An at-rule without a block, such as `@import "a.css"`, as written, and the rules around it.
    AtRule(&'i str, &'a [&'i str]),
}

/// One `name: value`.
#[derive(Clone, Debug)]
pub struct Declaration<'a, 'i> {
    /// The rules around it as written, outermost first: `["@media (width > 40em)", ":root, .light"]`.
    pub path: &'a [&'i str],
    /// The property, with escapes decoded.
    pub name: &'a str,
    /// The value as written, without `!important` and the white space and comments around it.
    pub value: &'i str,
    /// The bytes of the sheet that `value` is.
    pub span: Range<usize>,
    /// The offset of the name.
    pub start: usize,
}

/// Visits every declaration and comment in order, passing over malformed statements as a browser does.
///
/// It fails only on rules nested deeper than [`MAX_NESTING`].
pub fn walk<'i>(css: &'i str, visit: impl FnMut(Item<'_, 'i>)) -> Result<()> {
    walk_with(css, false, visit)
}

/// Like [`walk`]. If the sheet `must_be_whole`, it also fails on a bracket or comment that hides the rules after it.
pub fn walk_with<'i>(css: &'i str, must_be_whole: bool, visit: impl FnMut(Item<'_, 'i>)) -> Result<()> {
    let text = css.strip_prefix('\u{feff}').unwrap_or(css);
    let offset = css.len() - text.len();
    Walker { text, offset, must_be_whole, path: Vec::new(), visit }.block(&mut Parser::new(text))
}

struct Walker<'i, V> {
    text: &'i str,
    /// The length of the byte order mark.
    offset: usize,
    must_be_whole: bool,
    path: Vec<&'i str>,
    visit: V,
}

/// What has been read of a declaration, or of the head of a rule.
struct Statement<'i> {
    span: Range<usize>,
    name: Option<CowRcStr<'i>>,
    after_colon: bool,
    value: Option<Range<usize>>,
    /// The end of the value before its last `!`.
    before_bang: Option<usize>,
}

impl<'i, V: FnMut(Item<'_, 'i>)> Walker<'i, V> {
    fn block(&mut self, parser: &mut Parser<'i>) -> Result<()> {
        let mut statement: Option<Statement<'i>> = None;
        loop {
            let (start, location) = (parser.position().byte_index(), parser.current_source_location());
            let Ok(token) = parser.next_including_whitespace_and_comments().cloned() else {
                self.declare(statement);
                return Ok(());
            };
            match token {
                Token::WhiteSpace(_) | Token::CDO | Token::CDC => {}
                Token::Comment(text) => {
                    if start + "/*".len() + text.len() == self.text.len() {
                        self.check_rest(start, location, "a comment")?;
                    }
                    (self.visit)(Item::Comment(text));
                }
                Token::Semicolon => self.declare(statement.take()),
                Token::CurlyBracketBlock if !statement.as_ref().is_some_and(Statement::takes_braces) => {
                    let head = statement.take().map_or("", |head| &self.text[head.span]);
                    self.rule(head, location, parser)?;
                }
                token => {
                    if matches!(
                        token,
                        Token::Function(_)
                            | Token::ParenthesisBlock
                            | Token::SquareBracketBlock
                            | Token::CurlyBracketBlock
                    ) {
                        let mut end_inside = 0;
                        let _ = parser.parse_nested_block(|inside| {
                            while inside.next().is_ok() {}
                            end_inside = inside.position().byte_index();
                            Ok::<_, ParseError<()>>(())
                        });
                        if end_inside == self.text.len() {
                            self.check_rest(start, location, "a bracket")?;
                        }
                    }
                    let span = start..parser.position().byte_index();
                    match &mut statement {
                        Some(statement) => statement.add(&token, span, self.text),
                        None => statement = Some(Statement::new(token, span)),
                    }
                }
            }
        }
    }

    /// `what` is open from `start` to the end of the sheet.
    fn check_rest(&self, start: usize, location: SourceLocation, what: &str) -> Result<()> {
        if self.must_be_whole && self.text.as_bytes()[start + 1..].contains(&b'{') {
            return Err(Error::invalid_input(format!("line {}: {what} is never closed", location.line + 1)));
        }
        Ok(())
    }

    fn rule(&mut self, head: &'i str, location: SourceLocation, parser: &mut Parser<'i>) -> Result<()> {
        let too_deep = || {
            let line = location.line + 1;
            Error::invalid_input(format!("line {line}: rules are nested more than {MAX_NESTING} levels deep"))
        };
        if self.path.len() == MAX_NESTING {
            return Err(too_deep());
        }
        self.path.push(head);
        let mut walked = Ok(());
        let _ = parser.parse_nested_block(|parser| {
            walked = self.block(parser);
            Ok::<_, ParseError<()>>(())
        });
        self.path.pop();
        walked
    }

    fn declare(&mut self, statement: Option<Statement<'i>>) {
        let text = statement.as_ref().map_or("", |statement| &self.text[statement.span.clone()]);
        if text.starts_with('@') {
            return (self.visit)(Item::AtRule(text, &self.path));
        }
        let Some(Statement { name: Some(name), after_colon: true, span, value, before_bang }) = statement
        else {
            return;
        };
        let mut value = value.unwrap_or(span.end..span.end);
        let flag = before_bang.filter(|&end| {
            let after = self.text[end..value.end].rsplit(['!', '/']).next().unwrap_or_default();
            after.trim().eq_ignore_ascii_case("important")
        });
        value.end = flag.unwrap_or(value.end);
        (self.visit)(Item::Declaration(Declaration {
            path: &self.path,
            name: &name,
            span: value.start + self.offset..value.end + self.offset,
            value: &self.text[value],
            start: span.start + self.offset,
        }));
    }
}

impl<'i> Statement<'i> {
    fn new(token: Token<'i>, span: Range<usize>) -> Self {
        let name = if let Token::Ident(name) = token { Some(name) } else { None };
        Self { span, name, after_colon: false, value: None, before_bang: None }
    }

    fn add(&mut self, token: &Token<'i>, span: Range<usize>, text: &'i str) {
        self.span.end = span.end;
        if self.after_colon {
            let value = self.value.get_or_insert(span.start..span.start);
            if matches!(token, Token::Delim('!')) {
                self.before_bang = Some(value.end);
            }
            value.end = span.end;
        } else if matches!(token, Token::Colon) {
            self.after_colon = true;
        } else {
            // Tailwind resets a namespace with `--color-*: initial`.
            let is_namespace = matches!(token, Token::Delim('*')) && self.is_custom();
            self.name = is_namespace.then(|| text[self.span.clone()].into());
        }
    }

    fn is_custom(&self) -> bool {
        self.name.as_ref().is_some_and(|name| name.starts_with("--"))
    }

    /// Whether a `{` here belongs to a value, and opens no rule.
    fn takes_braces(&self) -> bool {
        self.after_colon && self.name.is_some() && (self.is_custom() || self.value.is_none())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn items(css: &str) -> Vec<String> {
        let mut items = Vec::new();
        walk(css, |item| {
            items.push(match item {
                Item::AtRule(rule, _) => rule.to_owned(),
                Item::Comment(comment) => format!("/*{comment}*/"),
                Item::Declaration(found) => {
                    assert_eq!(&css[found.span.clone()], found.value);
                    let path = found.path.join(" > ");
                    assert_eq!(css[found.start..][..1], found.name[..1]);
                    format!("{path} | {}={}", found.name, found.value)
                }
            });
        })
        .unwrap();
        items
    }

    #[test]
    fn declarations_come_with_their_rules_and_places() {
        let css = "\u{feff}@import url(a;b);\r\n@media (a:b){a:hover{color:red ! IMPORTANT;b:focus{gap:calc(1px)}}}\r\n\
                   /* é\r\n*/ :root { --a\\/b: { x: y } /* c */; --empty:; --color-*: initial }";
        assert_eq!(
            items(css),
            [
                "@import url(a;b)",
                "@media (a:b) > a:hover | color=red",
                "@media (a:b) > a:hover > b:focus | gap=calc(1px)",
                "/* é\r\n*/",
                "/* c */",
                ":root | --a/b={ x: y }",
                ":root | --empty=",
                ":root | --color-*=initial",
            ]
        );
    }

    #[test]
    fn malformed_statements_are_passed_over() {
        assert_eq!(items("a{*zoom:1;b c:d;;content:';}';top:0"), ["a | content=';}'", "a | top=0"]);
    }

    #[test]
    fn deep_nesting_is_an_error() {
        let error = walk(&"a{".repeat(10_000), |_| {}).unwrap_err();
        assert_eq!(error.message(), "line 1: rules are nested more than 64 levels deep");
    }
}
