//! What a finish reason means. Gateways pass on the words of the provider behind them, so all formats share one list.

use crate::message::Finish;
use crate::provider::failure::RawFailure;

/// What servers send while the turn goes on.
const NONE: &[&str] = &["null", "none", "finish_reason_unspecified"];

const KNOWN: &[(Finish, &[&str])] = &[
    (
        Finish::Stop,
        &[
            "stop",
            "end_turn",
            "stop_sequence",
            "matched_stop",
            "eos",
            "eos_token",
            "endoftext",
            "end",
            "complete",
            "completed",
            "finish",
            "finished",
            "normal",
        ],
    ),
    (Finish::ToolCalls, &["tool_calls", "tool_call", "tool_use", "function_call"]),
    (
        Finish::Length,
        &[
            "length",
            "model_length",
            "max_tokens",
            "max_output_tokens",
            "model_context_window_exceeded",
            "continuation",
            "error_limit",
        ],
    ),
    (
        Finish::ContentFilter,
        &[
            "content_filter",
            "content_filtered",
            "refusal",
            "sensitive",
            "safety",
            "image_safety",
            "recitation",
            "blocklist",
            "prohibited_content",
            "spii",
            "language",
            "guardrail_intervened",
            "error_toxic",
        ],
    ),
];

/// How the turn ended, or `None` if it has not. A reason that is not known to be clean fails the turn.
#[inline]
pub fn parse(reason: &str) -> Result<Option<Finish>, RawFailure> {
    if reason.is_empty() || is_among(reason, NONE) {
        return Ok(None);
    }
    known(reason).map(Some).ok_or_else(|| RawFailure::gave_up(reason))
}

/// Like [`parse`], for the reason that a gateway quotes beside its own. It may be any word, so only bad ones count.
pub fn parse_native(reason: &str) -> Result<Option<Finish>, RawFailure> {
    let lower = reason.to_ascii_lowercase();
    if ["malformed", "unexpected_tool_call", "too_many_tool_calls", "error"]
        .iter()
        .any(|bad| lower.contains(bad))
    {
        return parse(reason);
    }
    Ok(known(reason).filter(|finish| matches!(finish, Finish::Length | Finish::ContentFilter)))
}

fn known(reason: &str) -> Option<Finish> {
    KNOWN.iter().find(|(_, words)| is_among(reason, words)).map(|(finish, _)| *finish)
}

fn is_among(reason: &str, words: &[&str]) -> bool {
    let reason = reason.trim();
    words.iter().any(|word| word.eq_ignore_ascii_case(reason))
}
