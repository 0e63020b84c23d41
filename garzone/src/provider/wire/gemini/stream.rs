//! Gemini streams, whose parts arrive whole and which have no end marker.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::message::{Finish, ToolCall, Usage};
use crate::provider::failure::Fault;
use crate::provider::wire::draft::Draft;
use crate::provider::wire::json::{self, List, Text};
use crate::provider::wire::replay::{Marks, Reasoning, Slot};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Chunk<'a> {
    #[serde(borrow)]
    candidates: List<Candidate<'a>>,
    prompt_feedback: Option<Feedback<'a>>,
    usage_metadata: Option<Counts>,
    error: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Candidate<'a> {
    #[serde(borrow)]
    content: Option<Content<'a>>,
    finish_reason: Text<'a>,
    finish_message: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Content<'a> {
    #[serde(borrow)]
    parts: List<Part<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Part<'a> {
    #[serde(borrow)]
    text: Text<'a>,
    thought: Option<bool>,
    thought_signature: Text<'a>,
    function_call: Option<Call<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call<'a> {
    #[serde(borrow)]
    id: Text<'a>,
    name: Text<'a>,
    args: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Feedback<'a> {
    #[serde(borrow)]
    block_reason: Text<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Counts {
    prompt_token_count: Option<u64>,
    cached_content_token_count: Option<u64>,
    candidates_token_count: Option<u64>,
    thoughts_token_count: Option<u64>,
}

pub fn read(data: &str, draft: &mut Draft) -> Result<(), Fault> {
    let chunk: Chunk<'_> = serde_json::from_str(data)?;
    if chunk.error.is_some() {
        return Err(Fault::from_event(data));
    }
    if let Some(counts @ Counts { prompt_token_count: Some(input), .. }) = chunk.usage_metadata {
        let (answer, thoughts) = (counts.candidates_token_count, counts.thoughts_token_count);
        let output = answer.unwrap_or(0).saturating_add(thoughts.unwrap_or(0));
        draft.usage = Usage { input, cached: counts.cached_content_token_count.unwrap_or(0), output };
    }
    if chunk.prompt_feedback.is_some_and(|feedback| !feedback.block_reason.is_empty()) {
        draft.end(Finish::ContentFilter);
    }
    let Some(candidate) = &chunk.candidates.first else { return Ok(()) };
    for part in candidate.content.iter().flat_map(|content| content.parts.iter()) {
        read_part(part, draft)?;
    }
    match &*candidate.finish_reason {
        "" | "FINISH_REASON_UNSPECIFIED" => {}
        "STOP" => draft.end(Finish::Stop),
        "MAX_TOKENS" | "CONTINUATION" => draft.end(Finish::Length),
        "SAFETY" | "RECITATION" | "BLOCKLIST" | "PROHIBITED_CONTENT" | "SPII" | "LANGUAGE" => {
            draft.end(Finish::ContentFilter);
        }
        // Such as MALFORMED_FUNCTION_CALL.
        reason => return Err(Fault::gave_up(format_args!("{reason} {}", &*candidate.finish_message))),
    }
    Ok(())
}

fn read_part(part: &Part<'_>, draft: &mut Draft) -> Result<(), Fault> {
    draft.hold(part.thought_signature.len())?;
    let marks = Marks { signature: part.thought_signature.some(), ..Marks::default() };
    if let Some(call) = &part.function_call {
        let arguments = json::text(call.args)?.to_string();
        draft.open_part()?;
        draft.hold(2 * call.id.len() + call.name.len() + arguments.len())?;
        let marks = Marks { id: call.id.some(), ..marks };
        draft.push_call(ToolCall { id: call.id.to_string(), name: call.name.to_string(), arguments }, marks);
    } else if part.thought == Some(true) {
        // A summary of the thinking, which goes back only to carry a signature.
        if let Some(signature) = marks.signature {
            draft.open_part()?;
            draft.hold(part.text.len())?;
            let text = part.text.to_string();
            draft.slots.push(Slot::Reasoning(Reasoning { text, signature, ..Reasoning::default() }));
        }
    } else {
        draft.say(&part.text)?;
        match draft.slots.last_mut() {
            // A signed part is never merged with another.
            Some(Slot::Text(length, last)) if last.signature.is_none() && marks.signature.is_none() => {
                *length += part.text.len();
            }
            _ => {
                draft.open_part()?;
                draft.slots.push(Slot::Text(part.text.len(), marks));
            }
        }
    }
    Ok(())
}
