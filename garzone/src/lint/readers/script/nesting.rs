//! Refuses a script that the parser, which recurses without a limit, has no stack for.
//!
//! Only the parser can tell code from strings, patterns and JSX, so this looks at all the text alike, and its limits
//! are far above what people write.

/// The most operators and statements that lie within each other.
pub const MOST_LEVELS: usize = 20_000;
/// A bracket counts as this many levels, so 1,000 may be open.
const BRACKET: usize = 20;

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
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    let (mut outer, mut outside, mut open) = (Vec::<Open>::new(), 0, Open::default());
    let (mut at, mut follows_operand, mut starts_line, mut has_ended) = (0, false, false, false);
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        if byte.is_ascii_whitespace() {
            starts_line |= byte == b'\n';
            continue;
        }
        if is_word(byte) {
            at += bytes[at..].iter().take_while(|&&byte| is_word(byte)).count();
        }
        let (piece, next) = (&bytes[start..at], bytes.get(at).copied().unwrap_or_default());
        if has_ended && piece != b"else" {
            open = Open::default();
        } else if starts_line && follows_operand && is_word(byte) && piece != b"else" {
            (open.operators, open.types) = (0, 0);
        }
        let is_nesting_word = is_word(byte) && NESTING_WORDS.contains(&piece);
        match byte {
            b'(' | b'[' | b'{' => {
                outside += BRACKET + open.levels();
                outer.push(std::mem::take(&mut open));
            }
            b')' | b']' | b'}' => {
                if let Some(around) = outer.pop() {
                    outside -= BRACKET + around.levels();
                    open = around;
                }
            }
            b',' => open.operators = 0,
            b'<' | b'/' if matches!([byte, next], [b'<', b'/'] | [b'/', b'>']) => {
                open.elements = open.elements.saturating_sub(1);
            }
            b'<' => {
                (open.elements, open.types) = (open.elements + 1, open.types + usize::from(follows_operand))
            }
            b'>' => open.types = open.types.saturating_sub(1),
            // An attribute's value holds nothing else.
            b'=' if matches!(next, b'"' | b'\'' | b'{') => {}
            b'=' | b'?' | b':' | b'!' | b'~' | b'@' => open.operators += 1,
            b'*' if next == b'*' => open.operators += 1,
            b'+' | b'-' if !follows_operand && bytes[..start].last() != Some(&b')') => open.operators += 1,
            _ => open.operators += usize::from(is_nesting_word),
        }
        if outside + open.levels() > MOST_LEVELS {
            return Some(start);
        }
        // After `if (a)` the statement is yet to come, so `)` ends no operand.
        follows_operand =
            is_word(byte) && !is_nesting_word || matches!(byte, b']' | b'}' | b'"' | b'\'' | b'`');
        (starts_line, has_ended) = (false, byte == b';');
    }
    None
}
