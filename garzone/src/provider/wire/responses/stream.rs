//! OpenAI Responses streams. An item is told up to three times: in deltas, when done, and at the end.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::message::{Finish, ToolCall, Usage};
use crate::provider::failure::Fault;
use crate::provider::wire::chat::stream::Cached;
use crate::provider::wire::draft::Draft;
use crate::provider::wire::json::{self, List, Text};
use crate::provider::wire::replay::{Marks, Reasoning, Slot};
use crate::provider::wire::stencil::Stencil;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Event<'a> {
    #[serde(borrow)]
    r#type: Text<'a>,
    output_index: Option<u64>,
    item_id: Text<'a>,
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
    status: Text<'a>,
    usage: Option<Counts>,
    incomplete_details: Option<Incomplete<'a>>,
    error: Option<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Incomplete<'a> {
    #[serde(borrow)]
    reason: Text<'a>,
}

#[derive(Deserialize)]
struct Counts {
    input_tokens: Option<u64>,
    input_tokens_details: Option<Cached>,
    output_tokens: Option<u64>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Told<'a> {
    #[serde(borrow)]
    id: Text<'a>,
    phase: Text<'a>,
    call_id: Text<'a>,
    name: Text<'a>,
    arguments: Option<&'a RawValue>,
    content: List<Piece<'a>>,
    summary: List<Piece<'a>>,
    encrypted_content: Text<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Piece<'a> {
    #[serde(borrow)]
    text: Text<'a>,
    refusal: Text<'a>,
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
    stencil: Stencil<Option<usize>>,
}

struct Item {
    kind: Kind,
    index: Option<u64>,
    done: bool,
    marks: Marks,
    /// How many bytes of the draft's text are this item's.
    said: usize,
    call: ToolCall,
    reasoning: Reasoning,
}

impl State {
    pub fn read(&mut self, data: &str, draft: &mut Draft) -> Result<(), Fault> {
        if let Some((position, piece)) = self.stencil.read(data) {
            return position.map_or(Ok(()), |position| self.items[position].grow(piece, draft));
        }
        let event: Event<'_> = serde_json::from_str(data)?;
        if event.error.is_some() || &*event.r#type == "error" {
            return Err(Fault::from_event(data));
        }
        match event.r#type.strip_prefix("response.").unwrap_or_default() {
            "output_text.delta" => self.read_delta(Kind::Message, data, &event, draft),
            "refusal.delta" => {
                draft.end(Finish::ContentFilter);
                self.read_delta(Kind::Message, data, &event, draft)
            }
            "function_call_arguments.delta" => self.read_delta(Kind::Call, data, &event, draft),
            name @ ("output_item.added" | "output_item.done") => {
                let Some((kind, told)) = event.item.map(parse_item).transpose()?.flatten() else {
                    return Ok(());
                };
                let id = if told.id.is_empty() { &told.call_id } else { &told.id };
                let position = self.position(kind, event.output_index, id, draft)?;
                let item = &mut self.items[position];
                if name == "output_item.done" {
                    item.complete(&told, draft)
                } else {
                    item.label(&told, draft)
                }
            }
            ending @ ("completed" | "incomplete" | "failed") => {
                let response = event.response.map(|raw| serde_json::from_str(raw.get())).transpose()?;
                self.end(ending, &response.unwrap_or_default(), draft)
            }
            name if name.ends_with(".delta") => {
                self.stencil.cut(data, None, None, &[event.delta, event.sequence_number, event.obfuscation]);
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
        draft: &mut Draft,
    ) -> Result<(), Fault> {
        let position = self.position(kind, event.output_index, &event.item_id, draft)?;
        let noise = [event.sequence_number, event.obfuscation];
        self.stencil.cut(data, Some(position), event.delta.map(RawValue::get), &noise);
        self.items[position].grow(&json::text(event.delta)?, draft)
    }

    /// The item that an event is about, new if need be. Copilot rotates ids, and llama.cpp sends no index.
    fn position(
        &mut self,
        kind: Kind,
        index: Option<u64>,
        id: &str,
        draft: &mut Draft,
    ) -> Result<usize, Fault> {
        let found = self.items.iter().rposition(|item| {
            let same_id = item.marks.id.as_ref().is_none_or(|own| own == id) || item.call.id == id;
            item.kind == kind && if index.is_some() { item.index == index } else { id.is_empty() || same_id }
        });
        let position = found.unwrap_or(self.items.len());
        if found.is_none() {
            self.items.push(Item::new(kind, index, draft)?);
        }
        Ok(position)
    }

    fn end(&mut self, ending: &str, response: &Response<'_>, draft: &mut Draft) -> Result<(), Fault> {
        if let Some(counts) = &response.usage {
            let cached = counts.input_tokens_details.as_ref().and_then(|details| details.cached_tokens);
            let [input, cached, output] =
                [counts.input_tokens, cached, counts.output_tokens].map(|n| n.unwrap_or(0));
            draft.usage = Usage { input, cached, output };
        }
        if let Some(error) = response.error {
            return Err(Fault::from_event(error.get()));
        }
        let status = if ending == "completed" { &response.status } else { ending };
        let reason = response.incomplete_details.as_ref().map_or("", |details| &details.reason);
        match (status, reason) {
            ("failed" | "cancelled", _) => return Err(Fault::gave_up(status)),
            ("incomplete", "content_filter") => draft.end(Finish::ContentFilter),
            ("incomplete", _) => draft.end(Finish::Length),
            _ => draft.end(Finish::Stop),
        }
        draft.done = true;
        self.fill_gaps(&response.output, draft)
    }

    /// Takes from the final list what the stream left out. The list may itself be empty or partial.
    fn fill_gaps(&mut self, output: &List<&RawValue>, draft: &mut Draft) -> Result<(), Fault> {
        let streamed_text = !draft.text.is_empty();
        let mut next = 0;
        for raw in output.iter() {
            let Some((kind, told)) = parse_item(raw)? else { continue };
            let same_call =
                self.items.iter().position(|item| !told.call_id.is_empty() && item.call.id == *told.call_id);
            let same_kind = || Some(next + self.items[next..].iter().position(|item| item.kind == kind)?);
            let position = match same_call.or_else(same_kind) {
                Some(position) => position,
                None if kind == Kind::Message && streamed_text => continue,
                None => {
                    self.items.insert(next, Item::new(kind, None, draft)?);
                    next
                }
            };
            self.items[position].complete(&told, draft)?;
            next = next.max(position + 1);
        }
        Ok(())
    }

    pub fn close(self, draft: &mut Draft) {
        // An id alone names something stored, and nothing is. So do the ids of the items that depend on it.
        let replayable = |item: &Item| item.reasoning.encrypted.is_some() || !item.reasoning.text.is_empty();
        let keep_ids = self.items.iter().any(replayable);
        for mut item in self.items {
            item.marks.id.take_if(|_| !keep_ids);
            match item.kind {
                Kind::Message => draft.slots.push(Slot::Text(item.said, item.marks)),
                Kind::Call => draft.push_call(item.call, item.marks),
                Kind::Reasoning if replayable(&item) => {
                    draft.slots.push(Slot::Reasoning(Reasoning { id: item.marks.id, ..item.reasoning }));
                }
                Kind::Reasoning => {}
            }
        }
    }
}

/// An item of a kind that Garzone knows.
fn parse_item(raw: &RawValue) -> serde_json::Result<Option<(Kind, Told<'_>)>> {
    #[derive(Deserialize)]
    struct Typed<'a> {
        #[serde(borrow, default)]
        r#type: Text<'a>,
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
    fn new(kind: Kind, index: Option<u64>, draft: &mut Draft) -> Result<Self, Fault> {
        draft.open_part()?;
        draft.calling |= kind == Kind::Call;
        let (marks, call, reasoning) = Default::default();
        Ok(Self { kind, index, done: false, marks, said: 0, call, reasoning })
    }

    fn grow(&mut self, piece: &str, draft: &mut Draft) -> Result<(), Fault> {
        if self.kind == Kind::Call {
            return draft.grow(&mut self.call.arguments, piece);
        }
        self.said += piece.len();
        draft.say(piece)
    }

    fn label(&mut self, told: &Told<'_>, draft: &mut Draft) -> Result<(), Fault> {
        draft.hold(told.id.len() + told.phase.len() + told.call_id.len() + told.name.len())?;
        self.marks.id = told.id.some().or(self.marks.id.take());
        self.marks.phase = told.phase.some().or(self.marks.phase.take());
        told.call_id.some().into_iter().for_each(|id| self.call.id = id);
        told.name.some().into_iter().for_each(|name| self.call.name = name);
        Ok(())
    }

    /// Takes the item's final form, once: later copies of encrypted reasoning differ.
    fn complete(&mut self, told: &Told<'_>, draft: &mut Draft) -> Result<(), Fault> {
        if std::mem::replace(&mut self.done, true) {
            return Ok(());
        }
        self.label(told, draft)?;
        match self.kind {
            Kind::Message if self.said > 0 => {}
            Kind::Message => {
                for piece in told.content.iter() {
                    self.said += piece.text.len() + piece.refusal.len();
                    draft.say(&piece.text)?;
                    draft.say(&piece.refusal)?;
                    if !piece.refusal.is_empty() {
                        draft.end(Finish::ContentFilter);
                    }
                }
            }
            Kind::Call => {
                if let Some(whole) = json::text(told.arguments)?.some() {
                    draft.hold(whole.len().saturating_sub(self.call.arguments.len()))?;
                    self.call.arguments = whole;
                }
            }
            Kind::Reasoning => {
                let summary = told.summary.iter().map(|piece| piece.text.len() + size_of::<String>());
                draft.hold(told.encrypted_content.len() + summary.sum::<usize>())?;
                self.reasoning.encrypted = told.encrypted_content.some();
                self.reasoning.summary = told.summary.iter().map(|piece| piece.text.to_string()).collect();
                told.content
                    .iter()
                    .try_for_each(|piece| draft.grow(&mut self.reasoning.text, &piece.text))?;
            }
        }
        Ok(())
    }
}
