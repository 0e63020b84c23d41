//! Refuses a script that the parser, which recurses without a limit, has no stack for.
//!
//! Only the parser can tell code from strings, patterns and JSX for sure. So what looks like text is measured as
//! well, but apart: a `)` or a `,` in it ends nothing in the code. The limits are far above what people write.

/// The stack that holds the parser, and a walk of its tree, for any script that is not [`too_deep`].
pub const STACK_BYTES: usize = 256 << 20;
/// The most operators and statements that lie within each other.
pub const MOST_LEVELS: usize = 20_000;
/// A bracket counts as this many levels, so 1,000 may be open.
const BRACKET: usize = 20;
pub const TOO_DEEP: &str = "the code is nested too deeply: the limit is 1,000 brackets, or 20,000 operators";

/// The words after which the parser goes one level down.
const NESTING_WORDS: [&[u8]; 16] = [
    b"if",
    b"else",
    b"for",
    b"while",
    b"do",
    b"with",
    b"new",
    b"typeof",
    b"void",
    b"delete",
    b"await",
    b"yield",
    b"extends",
    b"keyof",
    b"readonly",
    b"infer",
];

/// The levels that are open within one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Open {
    operators: usize,
    /// Elements, which a comma does not end.
    elements: usize,
    /// Whether one of them is surely an element, and no list of types. Then a `;` may be its text.
    has_markup: bool,
    /// What may be lists of types. The parser tries each as one and as a comparison, so they count as brackets.
    types: usize,
}

impl Open {
    fn levels(self) -> usize {
        self.operators + 2 * self.elements + BRACKET * self.types
    }
}

/// The offset at which the source nests too deeply, if it does.
pub fn too_deep(source: &str) -> Option<usize> {
    let bytes = source.as_bytes();
    let (mut code, mut text) = (Depth::default(), Depth { is_text: true, ..Depth::default() });
    let (mut at, mut last) = (0, b';');
    while let Some(&byte) = bytes.get(at) {
        let (start, next) = (at, bytes.get(at + 1).copied().unwrap_or_default());
        let is_comment = byte == b'/' && matches!(next, b'/' | b'*');
        let in_template = byte == b'`' || byte == b'}' && code.close_interpolation();
        let end_of_text = match byte {
            _ if in_template => Some(end_in_template(bytes, at + 1)),
            _ if is_comment => Some(end_of_comment(bytes, at)),
            b'"' | b'\'' => end_on_line(bytes, at),
            b'/' if b"(,=:[!&|?;".contains(&last) => end_on_line(bytes, at),
            _ => None,
        };
        let Some(end) = end_of_text else {
            at = code.read(bytes, at) + usize::from(byte == b'\\');
            last = if byte.is_ascii_whitespace() { last } else { byte };
            if code.levels() + text.outside > MOST_LEVELS {
                return Some(start);
            }
            continue;
        };
        (text.open, at) = (Open::default(), at + 1);
        while at < end {
            at = text.read(&bytes[..end], at);
            if code.levels() + text.levels() > MOST_LEVELS {
                return Some(start);
            }
        }
        if in_template && bytes[end..].starts_with(b"${") {
            code.enter(b'$');
            (at, last, code.follows_operand) = (end + 2, b'(', false);
        } else if !is_comment {
            (last, code.follows_operand, code.starts_line) = (b'"', true, false);
        }
    }
    None
}

/// Past the backtick that ends a template, or at its next `${`.
fn end_in_template(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match bytes.get(at..).unwrap_or_default() {
            [] => return bytes.len(),
            [b'`', ..] => return at + 1,
            [b'$', b'{', ..] => return at,
            [byte, ..] => at += 1 + usize::from(*byte == b'\\'),
        }
    }
}

fn end_of_comment(bytes: &[u8], start: usize) -> usize {
    let (is_block, inside) = (bytes[start + 1] == b'*', &bytes[start + 2..]);
    let length = match is_block {
        true => memchr::memmem::find(inside, b"*/").map(|at| at + 2),
        false => memchr::memchr2(b'\n', b'\r', inside),
    };
    start + 2 + length.unwrap_or(inside.len())
}

/// Past the mark that ends the string or pattern at `start`. Without one on its line, it is none.
fn end_on_line(bytes: &[u8], start: usize) -> Option<usize> {
    let mut at = start + 1;
    loop {
        match *bytes.get(at)? {
            b'\n' | b'\r' => return None,
            mark if mark == bytes[start] => return Some(at + 1),
            byte => at += 1 + usize::from(byte == b'\\'),
        }
    }
}

/// How deep the code, or the text within it, is at one place.
#[derive(Default)]
struct Depth {
    is_text: bool,
    /// Each open bracket, with `$` for a template's `${`, and what was open before it.
    outer: Vec<(u8, Open)>,
    /// The levels of those.
    outside: usize,
    open: Open,
    follows_operand: bool,
    starts_line: bool,
    has_ended: bool,
}

impl Depth {
    fn levels(&self) -> usize {
        self.outside + self.open.levels()
    }

    fn enter(&mut self, bracket: u8) {
        self.outside += BRACKET + self.open.levels();
        self.outer.push((bracket, std::mem::take(&mut self.open)));
    }

    /// Closes the open bracket of this number, and those within it.
    fn leave(&mut self, number: usize) {
        for (_, around) in self.outer.drain(number..).rev() {
            self.outside -= BRACKET + around.levels();
            self.open = around;
        }
    }

    fn innermost_brace(&self) -> Option<usize> {
        self.outer.iter().rposition(|(bracket, _)| matches!(bracket, b'{' | b'$'))
    }

    fn close_interpolation(&mut self) -> bool {
        let found = self.innermost_brace().filter(|&number| self.outer[number].0 == b'$');
        found.map(|number| self.leave(number)).is_some()
    }

    /// The text of JSX may hold any bracket but a brace, so only a brace closes more than its own kind.
    fn close(&mut self, closer: u8) {
        let innermost = self.outer.len().checked_sub(1);
        let number = match closer {
            _ if self.is_text => innermost,
            b'}' => self.innermost_brace(),
            _ => innermost
                .filter(|&number| matches!([self.outer[number].0, closer], [b'(', b')'] | [b'[', b']'])),
        };
        number.into_iter().for_each(|number| self.leave(number));
    }

    /// Takes the word or the sign at `start`, and gives its end.
    fn read(&mut self, bytes: &[u8], start: usize) -> usize {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
        let (byte, mut end) = (bytes[start], start + 1);
        if byte.is_ascii_whitespace() {
            self.starts_line |= matches!(byte, b'\n' | b'\r');
            return end;
        }
        if is_word(byte) {
            end += bytes[end..].iter().take_while(|&&byte| is_word(byte)).count();
        }
        let (piece, next) = (&bytes[start..end], bytes.get(end).copied().unwrap_or_default());
        let (open, follows_operand) = (&mut self.open, self.follows_operand);
        if self.has_ended && piece != b"else" {
            *open = if open.has_markup { Open { operators: 0, types: 0, ..*open } } else { Open::default() };
        } else if self.starts_line && follows_operand && is_word(byte) && piece != b"else" {
            (open.operators, open.types) = (0, 0);
        }
        let is_nesting_word = is_word(byte) && NESTING_WORDS.contains(&piece);
        match byte {
            b'(' | b'[' | b'{' => self.enter(byte),
            b')' | b']' | b'}' => self.close(byte),
            b',' => open.operators = 0,
            b'<' | b'/' if matches!([byte, next], [b'<', b'/'] | [b'/', b'>']) => {
                open.elements = open.elements.saturating_sub(1);
                open.has_markup &= open.elements > 0;
            }
            b'<' if follows_operand => (open.elements, open.types) = (open.elements + 1, open.types + 1),
            b'<' => {
                open.elements += 1;
                open.has_markup |= !self.is_text && (is_word(next) || next == b'>');
            }
            b'>' => open.types = open.types.saturating_sub(1),
            // An attribute's value holds nothing else.
            b'=' if matches!(next, b'"' | b'\'' | b'{') => {}
            b'=' | b'?' | b':' | b'!' | b'~' | b'@' => open.operators += 1,
            b'*' if next == b'*' => open.operators += 1,
            b'+' | b'-' if !follows_operand && bytes[..start].last() != Some(&b')') => open.operators += 1,
            _ => open.operators += usize::from(is_nesting_word),
        }
        // After `if (a)` the statement is yet to come, so `)` ends no operand.
        self.follows_operand =
            is_word(byte) && !is_nesting_word || matches!(byte, b']' | b'}' | b'"' | b'\'' | b'`');
        (self.starts_line, self.has_ended) = (false, byte == b';');
        end
    }
}
