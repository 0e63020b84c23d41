//! Finds the tool calls that a server left in a model's text, where they did not run.

use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map, Value};

use crate::message::{ToolCall, ToolSpec};
use crate::tools::{ToolOffer, is_read_tool};

/// How chat templates begin a call. Each counts whatever follows it, since that may be garbled.
const CALL_TAGS: &[&str] = &[
    "<tool_call",
    "<toolcall>",
    "<tool_use>",
    "<seed:tool_call>",
    "<minimax:tool_call>",
    "<function=",
    "<function_call",
    "<start_function_call>",
    "<invoke name=",
    "<|tool_call",
    "<｜tool▁call",
    "<|python_tag|>",
    "<|START_ACTION|>",
    "<|channel|>commentary to=",
    "<|call|>",
    "[TOOL_CALLS]",
    "[TOOL_REQUEST]",
    "```tool_",
];

/// The words of the markup around a call's name and arguments.
const MARKUP_WORDS: &[&str] = &[
    "action",
    "arg",
    "args",
    "argument",
    "arguments",
    "begin",
    "call",
    "calls",
    "channel",
    "commentary",
    "constrain",
    "end",
    "function",
    "functions",
    "input",
    "invoke",
    "json",
    "key",
    "message",
    "name",
    "parameter",
    "parameters",
    "params",
    "tool",
    "value",
];

/// The most bytes of markup between a call's name and its first argument.
const MAX_MARKUP: usize = 96;

/// A call of one of the tools, written out as text.
pub(super) struct TextCall<'t> {
    /// Empty if only the arguments show that it is a call.
    pub tool: &'t str,
    /// Whether it is spelled as code is quoted in a sentence, and so may only report an earlier call.
    pub may_be_report: bool,
    /// From after the name to the end of the arguments, or else of the text.
    arguments: &'t str,
}

impl TextCall<'_> {
    /// Equal for the same call in any markup.
    pub fn words(&self) -> Vec<&str> {
        own_words(self.tool, self.arguments)
    }
}

/// [`TextCall::words`] for a call that the server did parse: with its tool's name, and without.
pub(super) fn words_of(call: &ToolCall) -> [Vec<&str>; 2] {
    [call.name.as_str(), ""].map(|tool| own_words(tool, &call.arguments))
}

/// Whether `text` holds a call, in any common spelling. The mere name of a tool is none.
pub(crate) fn holds_call(text: &str) -> bool {
    has_call_tag(text) || !text_calls(text).is_empty()
}

pub(super) fn has_call_tag(text: &str) -> bool {
    memchr::memchr3_iter(b'<', b'[', b'`', text.as_bytes()).any(|at| {
        let (before, rest) = text.split_at(at);
        CALL_TAGS.iter().filter(|tag| starts_with_tag(rest, tag)).any(|tag| {
            let after = rest[tag.len()..].trim_start_matches(['s', '|', '>']);
            !is_mention(before, after)
        })
    })
}

pub(super) fn text_calls(text: &str) -> Vec<TextCall<'_>> {
    let bare = text.trim_matches(|c: char| !c.is_alphanumeric());
    let mut found = words(text)
        .filter_map(|(at, word)| {
            let tool = ToolOffer::ALL.specs().iter().find(|tool| tool.name == word)?;
            let (before, after) = (&text[..at], &text[at + word.len()..]);
            let is_field = is_field_value(before, after);
            (is_field || word == bare || leads_to_argument(tool, after)).then_some((at, word, is_field))
        })
        .peekable();
    let (mut calls, mut read) = (Vec::new(), 0);
    while let Some((at, tool, is_field)) = found.next() {
        let rest = &text[at + tool.len()..found.peek().map_or(text.len(), |next| next.0)];
        let is_inside_sentence = text[..at].trim_end_matches('`').ends_with(' ');
        let arguments = up_to_json_end(rest);
        calls.extend(nameless_calls(&text[read..at]));
        calls.push(TextCall { tool, may_be_report: is_inside_sentence && !is_field, arguments });
        read = at + tool.len() + arguments.len();
    }
    calls.extend(nameless_calls(&text[read..]));
    calls
}

/// The JSON objects that are the arguments of a write, whatever words lead up to them.
fn nameless_calls(text: &str) -> impl Iterator<Item = TextCall<'_>> {
    #[derive(Deserialize)]
    struct Schema {
        properties: Map<String, Value>,
        required: Vec<String>,
    }
    static WRITES: LazyLock<Vec<Schema>> = LazyLock::new(|| {
        // Only these schemas say which arguments every call needs.
        let offer = ToolOffer { is_brief: true, edit_tokens: false, ..ToolOffer::ALL };
        let writes = offer.specs().iter().filter(|tool| !is_read_tool(&tool.name));
        writes.filter_map(|tool| serde_json::from_str(tool.parameters.get()).ok()).collect()
    });
    text.match_indices('{').filter_map(|(at, _)| {
        // A member of other data, as in `"text": {"from": …}`, is no call.
        let key = text[..at].trim_end().strip_suffix("\":").and_then(|before| before.rsplit('"').next());
        let first = text[at + 1..].trim_start().strip_prefix('"')?.split('"').next()?;
        let may_be_arguments = WRITES.iter().any(|schema| schema.properties.contains_key(first));
        if !may_be_arguments || key.is_some_and(|key| !is_markup_word(key)) {
            return None;
        }
        let mut objects = serde_json::Deserializer::from_str(&text[at..]).into_iter::<Map<String, Value>>();
        let object = objects.next()?.ok()?;
        let fits = |schema: &Schema| {
            schema.required.iter().all(|key| object.contains_key(key))
                && object.keys().all(|key| schema.properties.contains_key(key))
        };
        let arguments = &text[at..at + objects.byte_offset()];
        WRITES.iter().any(fits).then_some(TextCall { tool: "", may_be_report: true, arguments })
    })
}

/// As in `"name": "setProp"`.
fn is_field_value(before: &str, after: &str) -> bool {
    let before = before.strip_suffix("functions.").unwrap_or(before);
    let key = before.strip_suffix(['"', '\'']).and_then(|before| before.trim_end().strip_suffix(':'));
    key.is_some_and(|key| key.trim_end().ends_with(['"', '\''])) && after.starts_with(['"', '\''])
}

/// Whether only markup stands between a tool's name and an argument that is given a value.
fn leads_to_argument(tool: &ToolSpec, after: &str) -> bool {
    let after = &after[..after.floor_char_boundary(MAX_MARKUP)];
    let is_markup = |word: &str| is_markup_word(word) || word.bytes().all(|byte| byte.is_ascii_digit());
    let Some((at, word)) = words(after).find(|(_, word)| !is_markup(word)) else { return false };
    let (markup, rest) = (&after[..at], after[at + word.len()..].trim_start_matches(['"', '\'', '\\', ' ']));
    let is_argument = || tool.parameters.get().contains(&format!("\"{word}\":"));
    match rest.chars().next() {
        _ if markup.starts_with("([\"") || markup.starts_with("(['") => true,
        _ if markup.starts_with(" (") && !markup.contains('{') => false,
        Some(':') => markup.contains('{') || markup.contains('\n') && is_argument(),
        Some('=' | '>' | '<') => markup.contains(['(', '<']) && is_argument(),
        _ => false,
    }
}

fn up_to_json_end(text: &str) -> &str {
    let Some(start) = text.bytes().take(MAX_MARKUP).position(|byte| byte == b'{') else { return text };
    let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter::<IgnoredAny>();
    // In markup that spells each argument apart, the first object is only one of them.
    let is_whole = !text[..start].contains("</") && matches!(values.next(), Some(Ok(_)));
    if is_whole { &text[..start + values.byte_offset()] } else { text }
}

fn own_words<'t>(tool: &'t str, arguments: &'t str) -> Vec<&'t str> {
    [tool]
        .into_iter()
        .chain(words(arguments).map(|(_, word)| word).filter(|word| !is_markup_word(word)))
        .collect()
}

/// Each run of letters and digits, with its offset.
fn words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let runs = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    runs.map(move |word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

fn is_markup_word(word: &str) -> bool {
    MARKUP_WORDS.iter().any(|markup| markup.eq_ignore_ascii_case(word))
}

/// In any letter case.
pub(super) fn starts_with_tag(text: &str, tag: &str) -> bool {
    text.get(..tag.len()).is_some_and(|start| start.eq_ignore_ascii_case(tag))
}

/// Whether a tag between these two is only spoken of: it is quoted, or is a word in a sentence.
pub(super) fn is_mention(before: &str, after: &str) -> bool {
    before.ends_with(is_quote) && after.starts_with(is_quote)
        || before.strip_suffix(' ').is_some_and(|before| before.ends_with(char::is_alphabetic))
            && after.strip_prefix(' ').is_some_and(|after| after.starts_with(char::is_lowercase))
}

pub(super) fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\'' | '`' | '“' | '”' | '„' | '‘' | '’' | '«' | '»' | '「' | '」')
}
