//! OpenAI Responses streams. An item is told up to three times: in deltas, when done, and at the end.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::message::{Finish, ToolCall, Usage};
use crate::provider::failure::RawFailure;
use crate::provider::wire::chat::stream::Cached;
use crate::provider::wire::json::{self, JsonStr, List};
use crate::provider::wire::partial::PartialTurn;
use crate::provider::wire::replay::{PartMetadata, Reasoning, ReplayPart};
use crate::provider::wire::template::EventTemplate;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event<'a> {
    #[serde(borrow)]
    r#type: JsonStr<'a>,
    output_index: Option<u64>,
    item_id: JsonStr<'a>,
    // These stay raw until the type is known, since other events use the names for other shapes.
    delta: Option<&'a RawValue>,
    item: Option<&'a RawValue>,
    response: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
    sequence_number: Option<&'a RawValue>,
    obfuscation: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Response<'a> {
    #[serde(borrow)]
    output: List<&'a RawValue>,
    status: JsonStr<'a>,
    usage: Option<Counts>,
    incomplete_details: Option<Incomplete<'a>>,
    error: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Incomplete<'a> {
    #[serde(borrow)]
    reason: JsonStr<'a>,
}

#[derive(Deserialize)]
struct Counts {
    input_tokens: Option<u64>,
    input_tokens_details: Option<Cached>,
    output_tokens: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ItemFields<'a> {
    #[serde(borrow)]
    id: JsonStr<'a>,
    phase: JsonStr<'a>,
    status: JsonStr<'a>,
    call_id: JsonStr<'a>,
    name: JsonStr<'a>,
    arguments: Option<&'a RawValue>,
    content: List<Piece<'a>>,
    summary: List<Piece<'a>>,
    encrypted_content: JsonStr<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Piece<'a> {
    #[serde(borrow)]
    text: JsonStr<'a>,
    refusal: JsonStr<'a>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Message,
    Call,
    Reasoning,
}

#[derive(Default)]
pub struct State {
    items: Vec<Item>,
    /// For the item at that position, or for deltas that are not kept.
    template: EventTemplate<Option<usize>>,
}

struct Item {
    kind: Kind,
    index: Option<u64>,
    done: bool,
    metadata: PartMetadata,
    /// How many bytes of the turn's text are this item's.
    said: usize,
    call: ToolCall,
    reasoning: Reasoning,
}

impl State {
    pub fn read(&mut self, data: &str, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        if let Some((position, piece)) = self.template.read(data) {
            return position.map_or(Ok(()), |position| self.items[position].grow(piece, partial));
        }
        let event: Event<'_> = serde_json::from_str(data)?;
        if event.error.is_some() || &*event.r#type == "error" {
            return Err(RawFailure::from_event(data));
        }
        match event.r#type.strip_prefix("response.").unwrap_or_default() {
            "output_text.delta" => self.read_delta(Kind::Message, data, &event, partial),
            "refusal.delta" => {
                partial.end(Finish::ContentFilter);
                self.read_delta(Kind::Message, data, &event, partial)
            }
            "function_call_arguments.delta" => self.read_delta(Kind::Call, data, &event, partial),
            name @ ("output_item.added" | "output_item.done") => {
                let Some((kind, fields)) = event.item.map(parse_item).transpose()?.flatten() else {
                    return Ok(());
                };
                let id = if fields.id.is_empty() { &fields.call_id } else { &fields.id };
                let position = self.position(kind, event.output_index, id, partial)?;
                let item = &mut self.items[position];
                if name == "output_item.done" {
                    item.complete(&fields, partial)
                } else {
                    item.label(&fields, partial)
                }
            }
            ending @ ("completed" | "incomplete" | "failed") => {
                let response = event.response.map(|raw| serde_json::from_str(raw.get())).transpose()?;
                self.end(ending, &response.unwrap_or_default(), partial)
            }
            name if name.ends_with(".delta") => {
                self.template.record(
                    data,
                    None,
                    None,
                    &[event.delta, event.sequence_number, event.obfuscation],
                );
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn read_delta(
        &mut self,
        kind: Kind,
        data: &str,
        event: &Event<'_>,
        partial: &mut PartialTurn,
    ) -> Result<(), RawFailure> {
        let position = self.position(kind, event.output_index, &event.item_id, partial)?;
        let noise = [event.sequence_number, event.obfuscation];
        self.template.record(data, Some(position), event.delta.map(RawValue::get), &noise);
        self.items[position].grow(&json::text(event.delta)?, partial)
    }

    /// The item that an event is about, new if need be. Copilot rotates ids, and llama.cpp sends no index.
    fn position(
        &mut self,
        kind: Kind,
        index: Option<u64>,
        id: &str,
        partial: &mut PartialTurn,
    ) -> Result<usize, RawFailure> {
        let found = self.items.iter().rposition(|item| {
            let same_id = item.metadata.id.as_ref().is_none_or(|own| own == id) || item.call.id == id;
            item.kind == kind && if index.is_some() { item.index == index } else { id.is_empty() || same_id }
        });
        let position = found.unwrap_or(self.items.len());
        if found.is_none() {
            self.items.push(Item::new(kind, index, partial)?);
        }
        Ok(position)
    }

    fn end(
        &mut self,
        ending: &str,
        response: &Response<'_>,
        partial: &mut PartialTurn,
    ) -> Result<(), RawFailure> {
        if let Some(counts) = &response.usage {
            let cached = counts.input_tokens_details.as_ref().and_then(|details| details.cached_tokens);
            let [input, cached, output] =
                [counts.input_tokens, cached, counts.output_tokens].map(|n| n.unwrap_or(0));
            partial.usage = Usage { input, cached, output };
        }
        if let Some(error) = response.error {
            return Err(RawFailure::from_event(error.get()));
        }
        let status = if ending == "completed" { &response.status } else { ending };
        let reason = response.incomplete_details.as_ref().map_or("", |details| &details.reason);
        match (status, reason) {
            ("incomplete", "content_filter") => partial.end(Finish::ContentFilter),
            ("incomplete", _) => partial.end(Finish::Length),
            _ => {
                // The event itself says that the turn is whole, unless its fields say otherwise.
                partial.end(Finish::Stop);
                partial.end_for(status)?;
                partial.end_for(reason)?;
            }
        }
        partial.done = true;
        self.fill_gaps(&response.output, partial)
    }

    /// Takes from the final list what the stream left out. The list may itself be empty or partial.
    fn fill_gaps(&mut self, output: &List<&RawValue>, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        let streamed_text = !partial.text.is_empty();
        let mut next = 0;
        for raw in output.iter() {
            let Some((kind, fields)) = parse_item(raw)? else { continue };
            let same_call = self
                .items
                .iter()
                .position(|item| !fields.call_id.is_empty() && item.call.id == *fields.call_id);
            let same_kind = || Some(next + self.items[next..].iter().position(|item| item.kind == kind)?);
            let position = match same_call.or_else(same_kind) {
                Some(position) => position,
                None if kind == Kind::Message && streamed_text => continue,
                None => {
                    self.items.insert(next, Item::new(kind, None, partial)?);
                    next
                }
            };
            self.items[position].complete(&fields, partial)?;
            next = next.max(position + 1);
        }
        Ok(())
    }

    pub fn close(self, partial: &mut PartialTurn) {
        // An id alone names something stored, and nothing is. So do the ids of the items that depend on it.
        let replayable = |item: &Item| item.reasoning.encrypted.is_some() || !item.reasoning.text.is_empty();
        let keep_ids = self.items.iter().any(replayable);
        for mut item in self.items {
            item.metadata.id.take_if(|_| !keep_ids);
            match item.kind {
                Kind::Message => partial.slots.push(ReplayPart::Text(item.said, item.metadata)),
                Kind::Call => partial.push_call(item.call, item.metadata),
                Kind::Reasoning if replayable(&item) => {
                    partial
                        .slots
                        .push(ReplayPart::Reasoning(Reasoning { id: item.metadata.id, ..item.reasoning }));
                }
                Kind::Reasoning => {}
            }
        }
    }
}

/// An item of a kind that Garzone knows.
fn parse_item(raw: &RawValue) -> serde_json::Result<Option<(Kind, ItemFields<'_>)>> {
    #[derive(Deserialize)]
    struct Typed<'a> {
        #[serde(borrow, default)]
        r#type: JsonStr<'a>,
    }

    let kind = match &*serde_json::from_str::<Typed<'_>>(raw.get())?.r#type {
        "message" => Kind::Message,
        "function_call" => Kind::Call,
        "reasoning" => Kind::Reasoning,
        _ => return Ok(None),
    };
    Ok(Some((kind, serde_json::from_str(raw.get())?)))
}

impl Item {
    fn new(kind: Kind, index: Option<u64>, partial: &mut PartialTurn) -> Result<Self, RawFailure> {
        partial.open_part()?;
        partial.calling |= kind == Kind::Call;
        let (metadata, call, reasoning) = Default::default();
        Ok(Self { kind, index, done: false, metadata, said: 0, call, reasoning })
    }

    fn grow(&mut self, piece: &str, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        if self.kind == Kind::Call {
            return partial.grow(&mut self.call.arguments, piece);
        }
        self.said += piece.len();
        partial.say(piece)
    }

    fn label(&mut self, fields: &ItemFields<'_>, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        partial.hold(fields.id.len() + fields.phase.len() + fields.call_id.len() + fields.name.len())?;
        self.metadata.id = fields.id.some().or(self.metadata.id.take());
        self.metadata.phase = fields.phase.some().or(self.metadata.phase.take());
        fields.call_id.some().into_iter().for_each(|id| self.call.id = id);
        fields.name.some().into_iter().for_each(|name| self.call.name = name);
        Ok(())
    }

    /// Takes the item's final form, once: later copies of encrypted reasoning differ.
    fn complete(&mut self, fields: &ItemFields<'_>, partial: &mut PartialTurn) -> Result<(), RawFailure> {
        if std::mem::replace(&mut self.done, true) {
            return Ok(());
        }
        self.label(fields, partial)?;
        if &*fields.status == "incomplete" {
            partial.end(Finish::Length);
        }
        match self.kind {
            Kind::Message if self.said > 0 => {}
            Kind::Message => {
                for piece in fields.content.iter() {
                    self.said += piece.text.len() + piece.refusal.len();
                    partial.say(&piece.text)?;
                    partial.say(&piece.refusal)?;
                    if !piece.refusal.is_empty() {
                        partial.end(Finish::ContentFilter);
                    }
                }
            }
            Kind::Call => {
                if let Some(whole) = json::text(fields.arguments)?.some() {
                    partial.hold(whole.len().saturating_sub(self.call.arguments.len()))?;
                    self.call.arguments = whole;
                }
            }
            Kind::Reasoning => {
                let summary = fields.summary.iter().map(|piece| piece.text.len() + size_of::<String>());
                partial.hold(fields.encrypted_content.len() + summary.sum::<usize>())?;
                self.reasoning.encrypted = fields.encrypted_content.some();
                self.reasoning.summary = fields.summary.iter().map(|piece| piece.text.to_string()).collect();
                fields
                    .content
                    .iter()
                    .try_for_each(|piece| partial.grow(&mut self.reasoning.text, &piece.text))?;
            }
        }
        Ok(())
    }
}
