//! Gemini streams, whose parts arrive whole and which have no end marker.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::message::{Finish, ToolCall, Usage};
use crate::provider::failure::RawFailure;
use crate::provider::wire::json::{self, JsonStr, List};
use crate::provider::wire::partial::PartialTurn;
use crate::provider::wire::replay::{PartMetadata, Reasoning, ReplayPart};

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
    finish_reason: JsonStr<'a>,
    finish_message: JsonStr<'a>,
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
    text: JsonStr<'a>,
    thought: Option<bool>,
    thought_signature: JsonStr<'a>,
    function_call: Option<Call<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Call<'a> {
    #[serde(borrow)]
    id: JsonStr<'a>,
    name: JsonStr<'a>,
    args: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Feedback<'a> {
    #[serde(borrow)]
    block_reason: JsonStr<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Counts {
    prompt_token_count: Option<u64>,
    cached_content_token_count: Option<u64>,
    candidates_token_count: Option<u64>,
    thoughts_token_count: Option<u64>,
}

pub fn read(data: &str, partial: &mut PartialTurn) -> Result<(), RawFailure> {
    let chunk: Chunk<'_> = serde_json::from_str(data)?;
    if chunk.error.is_some() {
        return Err(RawFailure::from_event(data));
    }
    if let Some(counts @ Counts { prompt_token_count: Some(input), .. }) = chunk.usage_metadata {
        let (answer, thoughts) = (counts.candidates_token_count, counts.thoughts_token_count);
        let output = answer.unwrap_or(0).saturating_add(thoughts.unwrap_or(0));
        partial.usage = Usage { input, cached: counts.cached_content_token_count.unwrap_or(0), output };
    }
    let is_blocked = |reason: &str| !reason.is_empty() && !reason.ends_with("_UNSPECIFIED");
    if chunk.prompt_feedback.is_some_and(|feedback| is_blocked(&feedback.block_reason)) {
        partial.end(Finish::ContentFilter);
    }
    let Some(candidate) = &chunk.candidates.first else { return Ok(()) };
    for part in candidate.content.iter().flat_map(|content| content.parts.iter()) {
        read_part(part, partial)?;
    }
    let (reason, message) = (&*candidate.finish_reason, &*candidate.finish_message);
    partial.end_for(reason).map_err(|failure| failure.quoting(format_args!("{reason} {message}")))
}

fn read_part(part: &Part<'_>, partial: &mut PartialTurn) -> Result<(), RawFailure> {
    partial.hold(part.thought_signature.len())?;
    let metadata = PartMetadata { signature: part.thought_signature.some(), ..PartMetadata::default() };
    if let Some(call) = &part.function_call {
        let arguments = json::text(call.args)?.to_string();
        partial.open_part()?;
        partial.hold(2 * call.id.len() + call.name.len() + arguments.len())?;
        let metadata = PartMetadata { id: call.id.some(), ..metadata };
        partial.push_call(
            ToolCall { id: call.id.to_string(), name: call.name.to_string(), arguments },
            metadata,
        );
    } else if part.thought == Some(true) {
        // A summary of the thinking, which goes back only to carry a signature.
        if let Some(signature) = metadata.signature {
            partial.open_part()?;
            partial.hold(part.text.len())?;
            let text = part.text.to_string();
            partial.slots.push(ReplayPart::Reasoning(Reasoning { text, signature, ..Reasoning::default() }));
        }
    } else {
        partial.say(&part.text)?;
        match partial.slots.last_mut() {
            // A signed part is never merged with another.
            Some(ReplayPart::Text(length, last))
                if last.signature.is_none() && metadata.signature.is_none() =>
            {
                *length += part.text.len();
            }
            _ => {
                partial.open_part()?;
                partial.slots.push(ReplayPart::Text(part.text.len(), metadata));
            }
        }
    }
    Ok(())
}
