//! Turns indented Sass into SCSS by adding to it. The parser's own support lacks `=mixin` and `+include`.

use std::ops::Range;

/// SCSS with the lines of the text that it was made from.
#[derive(Default)]
pub struct Converted {
    pub scss: String,
    /// The bytes of `scss` that were added, each with how many were added up to its end.
    added: Vec<(Range<usize>, usize)>,
}

impl Converted {
    /// Where an offset of `scss` is in the original.
    pub fn original(&self, at: usize) -> usize {
        match self.added[..self.added.partition_point(|(span, _)| span.start < at)].last() {
            Some((span, total)) => at.max(span.end) - total,
            None => at,
        }
    }
}

/// One statement, which may go on over several lines.
struct Statement {
    indent: usize,
    /// From its first letter to its last, without a comment after it.
    code: Range<usize>,
}

pub fn to_scss(sass: &str) -> Converted {
    let mut additions: Vec<(usize, String)> = Vec::new();
    let statements = statements(sass, &mut additions);
    // The indent of each rule that is open.
    let mut open = Vec::new();
    for (at, Statement { indent, code }) in statements.iter().enumerate() {
        let (text, next) = (&sass[code.clone()], statements.get(at + 1).map_or(0, |next| next.indent));
        let is_call = text
            .strip_prefix('+')
            .is_some_and(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'));
        let mut end = String::new();
        if is_call || text.starts_with('=') {
            additions.push((code.start, if is_call { "@include" } else { "@mixin" }.into()));
        } else if text.starts_with("@import ") && !text.contains(['"', '\'', '(']) {
            additions.push((code.start + "@import ".len(), "\"".into()));
            end.push('"');
        }
        if next > *indent {
            open.push(*indent);
            end.push_str(" {");
        } else {
            end.push_str(if is_call || text.starts_with('@') || text.contains(':') { ";" } else { " {}" });
            while open.pop_if(|outer| *outer >= next).is_some() {
                end.push('}');
            }
        }
        additions.push((code.end, end));
    }
    additions.sort_by_key(|(at, _)| *at);

    let (mut converted, mut copied, mut total) = (Converted::default(), 0, 0);
    for (at, addition) in additions {
        converted.scss.extend([&sass[copied..at], &addition]);
        (copied, total) = (at, total + addition.len());
        converted.added.push((converted.scss.len() - addition.len()..converted.scss.len(), total));
        // A space takes the place of the `+` or `=`.
        if addition.starts_with('@') {
            converted.scss.push(' ');
            copied += 1;
        }
    }
    converted.scss.push_str(&sass[copied..]);
    converted
}

/// Adds the `//` that each line of a comment needs.
fn statements(sass: &str, additions: &mut Vec<(usize, String)>) -> Vec<Statement> {
    let (mut found, mut start) = (Vec::<Statement>::new(), 0);
    let (mut comment_indent, mut brackets, mut goes_on) = (None, 0, false);
    for line in sass.split_inclusive('\n') {
        let (text, line_start) = (line.trim(), start);
        let indent = line.len() - line.trim_start().len();
        start += line.len();
        if text.is_empty() {
            continue;
        }
        // A comment holds the lines that are indented under it.
        comment_indent.take_if(|outer| indent <= *outer);
        if comment_indent.is_some() || text.starts_with("//") || text.starts_with("/*") {
            additions.extend((!text.starts_with("//")).then(|| (line_start + indent, "//".into())));
            comment_indent = comment_indent.or((!goes_on).then_some(indent));
            continue;
        }
        let text = code_of(text, &mut brackets);
        let code = line_start + indent..line_start + indent + text.len();
        match found.last_mut().filter(|_| goes_on) {
            Some(statement) => statement.code.end = code.end,
            None => found.push(Statement { indent, code }),
        }
        goes_on = brackets > 0 || text.ends_with(',');
    }
    found
}

/// A line without the `//` comment at its end. `brackets` counts those that are open.
fn code_of<'t>(line: &'t str, brackets: &mut usize) -> &'t str {
    let (mut quote, mut is_escaped) = (None, false);
    for (at, letter) in line.char_indices() {
        match (letter, quote) {
            _ if std::mem::take(&mut is_escaped) => {}
            ('\\', _) => is_escaped = true,
            (_, Some(end)) => quote = quote.filter(|_| letter != end),
            ('"' | '\'', _) => quote = Some(letter),
            ('(', _) if line[..at].ends_with("url") && !line[at + 1..].starts_with(['"', '\'']) => {
                quote = Some(')')
            }
            ('(' | '[', _) => *brackets += 1,
            (')' | ']', _) => *brackets = brackets.saturating_sub(1),
            ('/', _) if line[at..].starts_with("//") => return line[..at].trim_end(),
            _ => {}
        }
    }
    line
}
