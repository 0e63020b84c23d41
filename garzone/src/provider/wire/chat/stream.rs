//! Chat Completions streams, in the many ways that servers write them.

use serde::Deserialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Map, Value};

use crate::message::{Finish, ToolCall, Usage};
use crate::provider::failure::RawFailure;
use crate::provider::wire::arguments::Snapshots;
use crate::provider::wire::finish;
use crate::provider::wire::json::{self, JsonStr, List};
use crate::provider::wire::partial::PartialTurn;
use crate::provider::wire::replay::{PartMetadata, Reasoning, ReasoningPlace, ReplayPart};
use crate::provider::wire::template::EventTemplate;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Chunk<'a> {
    #[serde(borrow)]
    choices: List<Choice<'a>>,
    usage: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
    /// Mistral and vLLM put an error's fields at the top.
    message: Option<&'a RawValue>,
    /// OpenAI's padding.
    obfuscation: Option<&'a RawValue>,
    /// Mistral's padding.
    p: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Choice<'a> {
    #[serde(borrow)]
    delta: Option<Delta<'a>>,
    finish_reason: JsonStr<'a>,
    /// OpenRouter may say `stop` for a turn that failed behind it.
    native_finish_reason: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Delta<'a> {
    #[serde(borrow)]
    content: Option<&'a RawValue>,
    refusal: JsonStr<'a>,
    reasoning_content: Option<&'a RawValue>,
    /// Beside `reasoning_content` it is a copy of that.
    reasoning: Option<&'a RawValue>,
    reasoning_details: Option<&'a RawValue>,
    tool_calls: List<CallDelta<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ContentPart<'a> {
    #[serde(borrow)]
    r#type: JsonStr<'a>,
    text: JsonStr<'a>,
    thinking: Option<&'a RawValue>,
    signature: JsonStr<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct CallDelta<'a> {
    index: Option<i64>,
    #[serde(borrow)]
    id: JsonStr<'a>,
    function: Option<FunctionDelta<'a>>,
    extra_content: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct FunctionDelta<'a> {
    #[serde(borrow)]
    name: JsonStr<'a>,
    arguments: Option<&'a RawValue>,
}

#[derive(Deserialize)]
struct Counts {
    prompt_tokens: Option<u64>,
    completion_tokens: Option<u64>,
    total_tokens: Option<u64>,
    prompt_tokens_details: Option<Cached>,
    prompt_cache_hit_tokens: Option<u64>,
}

#[derive(Deserialize)]
pub struct Cached {
    pub cached_tokens: Option<u64>,
}

#[derive(Default)]
pub struct State {
    calls: Vec<OpenCall>,
    reasoning: Reasoning,
    /// `reasoning_details`, while they grow.
    details: Vec<Map<String, Value>>,
    /// The call that the latest fragment of arguments went to.
    current: usize,
    template: EventTemplate<Field>,
}

#[derive(Clone, Copy)]
enum Field {
    Text,
    Reasoning,
    UnsentReasoning,
    Arguments,
    Nothing,
}

#[derive(Default)]
struct OpenCall {
    index: Option<i64>,
    call: ToolCall,
    snapshots: Snapshots,
    metadata: PartMetadata,
}

impl OpenCall {
    fn grow(&mut self, piece: &str, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        partial.hold(self.snapshots.push(&mut self.call.arguments, piece))
    }
}

impl State {
    pub fn read(&mut self, data: &str, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        if let Some((field, piece)) = self.template.read(data) {
            return match field {
                Field::Text => partial.say(piece),
                Field::Reasoning => partial.grow(&mut self.reasoning.text, piece),
                Field::UnsentReasoning => partial.think(piece),
                Field::Arguments => self.calls[self.current].grow(piece, partial),
                Field::Nothing => Ok(()),
            };
        }
        let chunk: Chunk<'_> = serde_json::from_str(data)?;
        // Counts in some odd form are no reason to lose the turn.
        if let Some(Ok(counts)) = chunk.usage.map(|raw| serde_json::from_str::<Counts>(raw.get())) {
            partial.usage = counts.usage();
        }
        if chunk.error.is_some() || (chunk.message.is_some() && chunk.choices.first.is_none()) {
            return Err(RawFailure::from_event(data));
        }
        let Some(choice) = &chunk.choices.first else { return Ok(()) };
        if let Some(error) = choice.error {
            return Err(RawFailure::from_event(error.get()));
        }
        if let Some(delta) = &choice.delta {
            self.read_delta(delta, partial)?;
            if let Some((field, piece)) = delta.only_piece() {
                let copy = delta.reasoning.filter(|_| matches!(field, Field::Reasoning));
                self.template.record(data, field, piece, &[copy, chunk.obfuscation, chunk.p]);
            }
        }
        if let Some(native) = choice.native_finish_reason {
            finish::parse_native(&json::text(Some(native))?)?
                .into_iter()
                .for_each(|finish| partial.end(finish));
        }
        partial.end_for(&choice.finish_reason)
    }

    fn read_delta(&mut self, delta: &Delta<'_>, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        if let Some(content) = delta.content {
            if let Some(text) = json::unquote(content)? {
                partial.say(&text)?;
            } else {
                let parts: List<ContentPart<'_>> = serde_json::from_str(content.get())?;
                parts.iter().try_for_each(|part| self.read_part(part, partial))?;
            }
        }
        if !delta.refusal.is_empty() {
            partial.say(&delta.refusal)?;
            partial.end(Finish::ContentFilter);
        }
        partial.grow(&mut self.reasoning.text, &json::text(delta.reasoning_content)?)?;
        partial.think(&json::text(delta.unsent_reasoning())?)?;
        if let Some(details) = delta.reasoning_details {
            for detail in serde_json::from_str::<List<&RawValue>>(details.get())?.iter() {
                self.read_detail(detail, partial)?;
            }
        }
        delta.tool_calls.iter().try_for_each(|call| self.read_call(call, partial))
    }

    fn read_part(&mut self, part: &ContentPart<'_>, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        match (&*part.r#type, part.thinking) {
            ("text", _) => partial.say(&part.text),
            ("thinking", Some(thinking)) if thinking.get().starts_with('[') => {
                self.reasoning.place = Some(ReasoningPlace::Content);
                partial.grow(&mut self.reasoning.signature, &part.signature)?;
                let pieces: List<ContentPart<'_>> = serde_json::from_str(thinking.get())?;
                pieces.iter().try_for_each(|piece| partial.grow(&mut self.reasoning.text, &piece.text))
            }
            _ => Ok(()),
        }
    }

    /// Joins the fragments of one piece of reasoning, whose signature covers the whole.
    fn read_detail(&mut self, raw: &RawValue, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        let detail: Map<String, Value> = partial.keep_json(raw)?;
        let open = self.details.last_mut().filter(|last| {
            ["type", "index"].into_iter().all(|key| last.get(key) == detail.get(key))
                && !detail.contains_key("data")
                && last.get("signature").and_then(Value::as_str).is_none_or(str::is_empty)
        });
        let Some(open) = open else {
            partial.open_part()?;
            self.details.push(detail);
            return Ok(());
        };
        for (key, value) in detail {
            match (open.get_mut(&key), value) {
                (Some(Value::String(text)), Value::String(more)) if key == "text" || key == "summary" => {
                    text.push_str(&more);
                }
                (_, Value::Null) => {}
                (_, value) => drop(open.insert(key, value)),
            }
        }
        Ok(())
    }

    fn read_call(&mut self, delta: &CallDelta<'_>, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        let name = delta.function.as_ref().map_or("", |function| &function.name);
        let fragment = json::text(delta.function.as_ref().and_then(|function| function.arguments))?;
        let position = match self.continued(delta, name, &fragment) {
            Some(position) => position,
            None if delta.id.is_empty() && name.is_empty() && fragment.is_empty() => return Ok(()),
            None => {
                partial.open_part()?;
                partial.calling = true;
                self.calls.push(OpenCall { index: delta.index, ..OpenCall::default() });
                self.calls.len() - 1
            }
        };
        self.current = position;
        let OpenCall { call, metadata, .. } = &mut self.calls[position];
        if call.id.is_empty() {
            partial.grow(&mut call.id, &delta.id)?;
        }
        if !name.is_empty() {
            // A name may come in pieces, or whole each time.
            let new = name.strip_prefix(&call.name).unwrap_or(name);
            partial.grow(&mut call.name, new)?;
        }
        if let Some(extra) = delta.extra_content {
            metadata.extra = Some(to_raw_value(&partial.keep_json::<Value>(extra)?)?);
        }
        self.calls[position].grow(&fragment, partial)
    }

    /// Which call a delta adds to, if it starts none. Servers leave out, repeat and reuse both index and id.
    fn continued(&self, delta: &CallDelta<'_>, name: &str, fragment: &str) -> Option<usize> {
        let at_index =
            |open: &OpenCall| delta.index.is_none() || open.index.is_none() || open.index == delta.index;
        if !delta.id.is_empty()
            && let Some(same) =
                self.calls.iter().rposition(|open| open.call.id == *delta.id && at_index(open))
        {
            return Some(same);
        }
        let position = self.calls.iter().rposition(at_index)?;
        let last = &self.calls[position].call;
        let starts_another = !name.is_empty()
            && if delta.id.is_empty() {
                // A server that gave the first call an id would give the next one too.
                let is_same_again = !last.id.is_empty()
                    && last.name == name
                    && (last.arguments == "{}" || last.arguments.ends_with(fragment));
                !is_same_again
                    && fragment.starts_with('{')
                    && last.arguments.ends_with('}')
                    && json::object(&last.arguments).is_some()
            } else {
                !last.id.is_empty()
            };
        (!starts_another).then_some(position)
    }

    /// Whether the server sends reasoning apart from the text.
    pub fn has_reasoning(&self, partial: &PartialTurn) -> bool {
        !self.reasoning.text.is_empty() || !self.details.is_empty() || !partial.unsent_reasoning.is_empty()
    }

    pub fn close(mut self, partial: &mut PartialTurn) {
        if !self.details.is_empty() {
            self.reasoning.details = Some(to_raw_value(&self.details).expect("plain data"));
        } else if self.reasoning.text.is_empty() {
            self.reasoning.text = std::mem::take(&mut partial.unsent_reasoning);
            self.reasoning.place = Some(ReasoningPlace::Reasoning);
        }
        if !self.reasoning.text.is_empty() || self.reasoning.details.is_some() {
            partial.slots.push(ReplayPart::Reasoning(self.reasoning));
        }
        for OpenCall { mut call, snapshots, metadata, .. } in self.calls {
            snapshots.settle(&mut call.arguments);
            partial.push_call(call, metadata);
        }
    }
}

impl<'a> Delta<'a> {
    fn unsent_reasoning(&self) -> Option<&'a RawValue> {
        self.reasoning.filter(|_| self.reasoning_content.is_none_or(|content| content.get() == "\"\""))
    }

    /// The one piece that this delta adds, if it does nothing else.
    fn only_piece(&self) -> Option<(Field, Option<&'a str>)> {
        let mut calls = self.tool_calls.iter();
        let arguments = match calls.next() {
            None => None,
            Some(call) if call.id.is_empty() && call.extra_content.is_none() => {
                call.function.as_ref().filter(|function| function.name.is_empty())?.arguments
            }
            Some(_) => return None,
        };
        let fields = [
            (Field::Text, self.content),
            (Field::Reasoning, self.reasoning_content),
            (Field::UnsentReasoning, self.unsent_reasoning()),
            (Field::Arguments, arguments),
        ];
        let mut filled = fields
            .into_iter()
            .map(|(field, raw)| (field, raw.map(RawValue::get)))
            .filter(|(_, piece)| piece.is_some_and(|piece| piece != "\"\""));
        let only = filled.next().unwrap_or((Field::Nothing, None));
        let more = filled.next().is_some() || calls.next().is_some() || self.reasoning_details.is_some();
        (!more && self.refusal.is_empty()).then_some(only)
    }
}

impl Counts {
    fn usage(&self) -> Usage {
        let input = self.prompt_tokens.unwrap_or(0);
        let cached = self.prompt_tokens_details.as_ref().and_then(|details| details.cached_tokens);
        // xAI counts reasoning only in the total.
        let rest = self.total_tokens.unwrap_or(0).saturating_sub(input);
        let output = self.completion_tokens.unwrap_or(0).max(rest);
        Usage { input, cached: cached.or(self.prompt_cache_hit_tokens).unwrap_or(0), output }
    }
}
