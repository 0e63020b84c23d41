//! Finds the expressions in markup, which may hold quotes and `>`, and so must be hidden from a parser of HTML.

use std::ops::Range;

/// The marks around what a server or a framework fills into HTML.
const TEMPLATE_MARKS: [(&str, &str); 5] =
    [("{{", "}}"), ("{%", "%}"), ("${", "}"), ("<%", "%>"), ("<?", "?>")];
/// The elements whose content is not markup.
pub const RAW_ELEMENTS: [&str; 2] = ["script", "style"];

#[derive(Clone, Copy, PartialEq)]
pub enum Flavor {
    Html,
    Vue,
    Svelte,
    Astro,
}

/// A stretch of markup that ends where the content of a script or style does, or with the file.
pub struct Stretch {
    pub span: Range<usize>,
    /// The bytes of each expression with its marks, in order.
    pub expressions: Vec<Range<usize>>,
}

/// For each pair of marks, the offset before which its end is known not to come. It is searched for only once.
pub type MissingEnds = [usize; TEMPLATE_MARKS.len()];

/// The stretch that starts at `start`, or the offset of an expression that is never closed.
pub fn stretch(
    text: &str,
    start: usize,
    flavor: Flavor,
    missing: &mut MissingEnds,
) -> Result<Stretch, usize> {
    let (mut at, mut end, mut expressions, mut is_raw) = (start, text.len(), Vec::new(), false);
    while let Some(next) = text[at..end].find(['<', '{', '$', '`']).map(|next| at + next) {
        let (before, rest) = (&text[start..next], &text[next..end]);
        let is_value = || before.trim_end().ends_with('=');
        let is_script = match flavor {
            Flavor::Svelte => rest.starts_with('{'),
            // Astro's other expressions hold markup, which is read like any other.
            Flavor::Astro => {
                rest.starts_with(['{', '`']) && is_value()
                    || rest.starts_with("{...")
                    || rest.starts_with("{/*")
            }
            Flavor::Html | Flavor::Vue => false,
        };
        let marks = match flavor {
            Flavor::Html => &TEMPLATE_MARKS[..],
            Flavor::Vue => &TEMPLATE_MARKS[..1],
            Flavor::Svelte | Flavor::Astro => &[],
        };
        at = next + 1;
        let mut length = None;
        if is_script {
            length = script_length(rest);
            match length {
                None if is_raw => break,
                None => return Err(next),
                Some(_) => {}
            }
        } else if let Some(mark) = marks.iter().position(|(open, _)| rest.starts_with(open)) {
            let close = marks[mark].1;
            length = (next >= missing[mark])
                .then(|| rest[2..].find(close))
                .flatten()
                .map(|at| 2 + at + close.len());
            if length.is_none() {
                missing[mark] = missing[mark].max(end);
            }
        } else if rest.starts_with("<!--") && !is_raw {
            at = rest.find("-->").map_or(end, |close| next + close);
        } else if let Some(name) = RAW_ELEMENTS
            .iter()
            .find(|name| !is_raw && rest.starts_with('<') && starts_with_name(&rest[1..], name))
        {
            (end, is_raw) = (end_tag(text, next, name).unwrap_or(end), true);
        }
        if let Some(length) = length {
            expressions.push(next..next + length);
            at = next + length;
        }
    }
    Ok(Stretch { span: start..end, expressions })
}

fn starts_with_name(text: &str, name: &str) -> bool {
    text.split_at_checked(name.len()).is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(name)
            && rest.starts_with(|next: char| next.is_ascii_whitespace() || "/>".contains(next))
    })
}

/// The offset of the next `</name>`.
pub fn end_tag(text: &str, from: usize, name: &str) -> Option<usize> {
    let mut starts = memchr::memmem::find_iter(&text.as_bytes()[from..], "</").map(|at| from + at);
    starts.find(|at| starts_with_name(&text[at + 2..], name))
}

/// The length of the `{…}` or the template literal that `text` starts with.
fn script_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut open, mut at, mut last) = (Vec::new(), 0, b'{');
    // The end of a string or a regular expression. Without one on its line, the mark was just a letter.
    let end_on_line = |from: usize, mark: u8| {
        let mut is_escaped = false;
        let mut line = bytes[from + 1..].iter().take_while(|byte| !matches!(byte, b'\n' | b'\r'));
        let is_end = |&byte: &u8| {
            !std::mem::replace(&mut is_escaped, false) && {
                is_escaped = byte == b'\\';
                byte == mark
            }
        };
        line.position(is_end).map_or(from, |end| from + 1 + end)
    };
    loop {
        let (byte, next) = (*bytes.get(at)?, bytes.get(at + 1).copied());
        match (byte, open.last() == Some(&b'`')) {
            (b'\\', _) => at += 1,
            (b'`', true) | (b'}', false) => _ = open.pop(),
            (b'$', true) if next == Some(b'{') => {
                open.push(b'{');
                at += 1;
            }
            (_, true) => {}
            (b'{' | b'`', _) => open.push(byte),
            (b'"' | b'\'', _) => at = end_on_line(at, byte),
            (b'/', _) if next == Some(b'/') => at += text[at..].find(['\n', '\r'])?,
            (b'/', _) if next == Some(b'*') => at += text[at..].find("*/")? + 1,
            (b'/', _) if b"(,=:[!&|?".contains(&last) || text[..at].ends_with("if ") => {
                at = end_on_line(at, byte)
            }
            _ => {}
        }
        at += 1;
        last = if byte.is_ascii_whitespace() { last } else { byte };
        if open.is_empty() {
            return Some(at);
        }
    }
}
