//! Reads JavaScript and TypeScript: style objects, tagged templates, and Tailwind's classes.

mod classes;
mod index;
mod keys;
mod outcomes;
mod sites;
mod source;
mod spelling;
mod styles;

use std::ops::Range;

use oxc_allocator::Allocator;
use oxc_ast::ast::Expression;
use oxc_ast_visit::Visit;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use self::classes::Classes;
use self::index::Index;
use self::outcomes::Values;
use self::source::Source;
use self::styles::Usage;
use super::reading::Reading;
use crate::error::{Error, Result};
use crate::paths::extension;
use crate::script_nesting::{TOO_DEEP, too_deep};

#[derive(Clone, Copy, PartialEq)]
pub enum Dialect {
    /// With JSX.
    JavaScript,
    /// Without JSX, since `<T>value` is a cast there.
    TypeScript,
    Tsx,
}

impl Dialect {
    /// By a file's extension, or by the `lang` of a script block.
    pub fn named(name: &str) -> Option<Self> {
        Some(match name {
            "js" | "jsx" | "mjs" | "cjs" | "javascript" => Self::JavaScript,
            "ts" | "mts" | "cts" | "typescript" => Self::TypeScript,
            "tsx" => Self::Tsx,
            _ => return None,
        })
    }

    /// The ways to parse it, in the order in which they are tried.
    fn source_types(self) -> impl Iterator<Item = SourceType> {
        let own = match self {
            Self::JavaScript => SourceType::jsx(),
            Self::TypeScript => SourceType::ts(),
            Self::Tsx => SourceType::tsx(),
        };
        // Babel takes types in a `.js` file too.
        let typed = (self == Self::JavaScript).then(SourceType::tsx);
        [own.with_module(true), own.with_script(true)].into_iter().chain(typed)
    }
}

/// What an expression in markup is bound to.
#[derive(Clone, Copy)]
pub enum Bound<'a> {
    /// As in `:class="…"`, `class={…}` and `class:list={…}`.
    Classes,
    /// As in `:style="…"` and `style={…}`.
    Style,
    /// One property, with the offset of its name, as in `style:color={…}`.
    Property(&'a str, usize),
}

/// Reads a file in the dialect of its extension.
pub fn read_file(reading: &mut Reading<'_>, span: Range<usize>) -> Result<()> {
    let name = reading.path.and_then(|path| path.file_stem()).unwrap_or_default();
    // A `.d.ts` file has only types.
    if name.as_encoded_bytes().ends_with(b".d") {
        return Ok(());
    }
    let dialect = reading.path.and_then(|path| Dialect::named(&extension(path)));
    read(reading, span, dialect.unwrap_or(Dialect::Tsx))
}

/// Reads a script: a whole file, or a block of one.
pub fn read(reading: &mut Reading<'_>, span: Range<usize>, dialect: Dialect) -> Result<()> {
    let (allocator, text) = (Allocator::default(), shallow(reading, &span)?);
    let options =
        ParseOptions { allow_return_outside_function: true, preserve_parens: false, ..Default::default() };
    let mut furthest = (0, String::new());
    for source_type in dialect.source_types() {
        let parsed = Parser::new(&allocator, text, source_type).with_options(options).parse();
        if let Some(error) = parsed.diagnostics.errors().next() {
            let at = error.labels.first().map_or(0, |label| label.offset() as usize);
            if furthest.1.is_empty() || at > furthest.0 {
                furthest = (at, error.message.to_string());
            }
            continue;
        }
        for comment in parsed.program.comments.iter().map(|comment| comment.content_span()) {
            reading.comment(span.start + comment.start as usize..span.start + comment.end as usize);
        }
        let mut index = Index::default();
        index.visit_program(allocator.alloc(parsed.program));
        let quote = text.chars().find(|letter| matches!(letter, '"' | '\'')).unwrap_or('"');
        return with_source(reading, index, span.start, quote, Source::read_all);
    }
    Err(unparsed(reading, span.start + furthest.0, &furthest.1))
}

/// Reads one expression that markup binds. The caller has entered the element.
pub fn read_bound(reading: &mut Reading<'_>, span: Range<usize>, bound: Bound<'_>) -> Result<()> {
    let (allocator, text) = (Allocator::default(), shallow(reading, &span)?);
    let expression: &Expression<'_> =
        match Parser::new(&allocator, text, SourceType::tsx()).parse_expression() {
            Ok(expression) => allocator.alloc(expression),
            Err(errors) => {
                let label = errors.iter().flat_map(|error| &error.labels).next();
                let message = errors.iter().next().map_or("", |error| &error.message);
                return Err(unparsed(
                    reading,
                    span.start + label.map_or(0, |label| label.offset() as usize),
                    message,
                ));
            }
        };
    let mut index = Index::default();
    index.visit_expression(expression);
    // The attribute's own quote would end it.
    let quote = if reading.text[..span.start].trim_end().ends_with('\'') { '"' } else { '\'' };
    with_source(reading, index, span.start, quote, |source| match bound {
        Bound::Classes => {
            source.classes(Classes::default(), |source, classes| source.gather(expression, classes))
        }
        Bound::Style => source.style(expression, Usage::WITHOUT_PX),
        Bound::Property(key, at) => source.declare(key, at, expression, Usage::WITHOUT_PX),
    })
}

/// The text of `span`, if the parser has the stack for it.
fn shallow<'t>(reading: &Reading<'t>, span: &Range<usize>) -> Result<&'t str> {
    let text = &reading.text[span.clone()];
    too_deep(text).map_or(Ok(text), |at| Err(reading.error(span.start + at, TOO_DEEP)))
}

fn unparsed(reading: &Reading<'_>, at: usize, message: &str) -> Error {
    let mut cause = String::from("the script does not parse: ");
    crate::guard::push_short(&mut cause, message);
    reading.error(at.min(reading.text.len()), cause)
}

fn with_source<'r, 't, 'a>(
    reading: &'r mut Reading<'t>,
    index: Index<'a>,
    offset: usize,
    quote: char,
    read: impl FnOnce(&mut Source<'r, 't, 'a>),
) -> Result<()> {
    if let Some(at) = index.too_deep {
        return Err(reading.error(offset + at as usize, TOO_DEEP));
    }
    let mut source = Source::new(reading, Values::new(index), offset, quote);
    read(&mut source);
    source.error.map_or(Ok(()), Err)
}
