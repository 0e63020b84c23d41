//! Turns written out in each wire format, with the reasoning and signatures that a provider would add.

use garzone::provider::Frame;
use garzone::{ToolCall, Turn};
use serde_json::{Value, json};

use crate::codec::*;
use crate::server::events;

pub const FORMATS: [&str; 6] = [CHAT, RESPONSES, ANTHROPIC, GEMINI, OLLAMA, PROXY];

/// What a model says and calls in one turn. Its ids and its signature are made from `tag`.
pub struct Script<'a> {
    pub tag: &'a str,
    pub text: &'a str,
    pub calls: &'a [(&'a str, Value)],
}

impl Script<'_> {
    pub fn signature(&self) -> String {
        format!("c2lnbmVk{:A<8}", self.tag)
    }

    pub fn stream(&self, model: &str) -> String {
        match model.split('/').next() {
            Some("openai") => self.responses(),
            Some("anthropic") => self.anthropic(),
            Some("google") => self.gemini(),
            Some("ollama") => self.ollama(),
            Some("proxy") => self.proxy(),
            _ => self.chat(),
        }
    }

    fn tool_calls(&self) -> impl Iterator<Item = ToolCall> {
        self.calls.iter().enumerate().map(|(index, (name, arguments))| ToolCall {
            id: format!("call_{}_{index}", self.tag),
            name: name.to_string(),
            arguments: arguments.to_string(),
        })
    }

    fn chat(&self) -> String {
        let mut deltas = vec![json!({"role": "assistant", "content": self.text})];
        for (index, call) in self.tool_calls().enumerate() {
            let (head, tail) = call.arguments.split_at(1);
            deltas.push(call_delta(json!({"index": index, "id": call.id}), &call.name, head));
            deltas.push(call_delta(json!({"index": index}), "", tail));
        }
        chat(deltas, if self.calls.is_empty() { "stop" } else { "tool_calls" })
    }

    fn responses(&self) -> String {
        let tag = self.tag;
        let mut items = vec![
            json!({"type": "reasoning", "id": format!("rs_{tag}"), "encrypted_content": self.signature(),
                   "summary": [{"type": "summary_text", "text": "Hm."}]}),
            json!({"type": "message", "id": format!("msg_{tag}"), "phase": "commentary",
                   "content": [{"type": "output_text", "text": self.text}]}),
        ];
        items.extend(self.tool_calls().map(|call| {
            json!({"type": "function_call", "id": format!("fc_{}", call.id), "call_id": call.id,
                   "name": call.name, "arguments": call.arguments})
        }));
        let done = items.iter().enumerate().map(|(index, item)| item_event("done", index, item.clone()));
        events(done.chain([completed(json!([]))]))
    }

    fn anthropic(&self) -> String {
        let mut blocks = vec![
            (
                json!({"type": "thinking", "thinking": "Hm."}),
                json!({"type": "signature_delta", "signature": self.signature()}),
            ),
            (json!({"type": "text", "text": ""}), json!({"type": "text_delta", "text": self.text})),
        ];
        blocks.extend(self.tool_calls().map(|call| {
            let start = json!({"type": "tool_use", "id": call.id, "name": call.name, "input": {}});
            (start, json!({"type": "input_json_delta", "partial_json": call.arguments}))
        }));
        let blocks = blocks.into_iter().enumerate().flat_map(|(index, (start, delta))| {
            [
                json!({"type": "content_block_start", "index": index, "content_block": start}),
                json!({"type": "content_block_delta", "index": index, "delta": delta}),
            ]
        });
        let reason = if self.calls.is_empty() { "end_turn" } else { "tool_use" };
        let end = [
            json!({"type": "message_delta", "delta": {"stop_reason": reason}}),
            json!({"type": "message_stop"}),
        ];
        events(blocks.chain(end))
    }

    fn gemini(&self) -> String {
        let mut parts = vec![json!({"text": self.text})];
        parts.extend(
            self.calls.iter().map(|(name, args)| json!({"functionCall": {"name": name, "args": args}})),
        );
        parts[self.calls.len().min(1)]["thoughtSignature"] = self.signature().into();
        let chunks = parts.into_iter().map(|part| json!({"candidates": [{"content": {"parts": [part]}}]}));
        events(chunks.chain([json!({"candidates": [{"finishReason": "STOP"}]})]))
    }

    fn ollama(&self) -> String {
        let calls = self.calls.iter().map(
            |(name, arguments)| json!({"tool_calls": [{"function": {"name": name, "arguments": arguments}}]}),
        );
        ollama(
            [json!({"thinking": "Hm."}), json!({"content": self.text})].into_iter().chain(calls),
            "stop",
            5,
        )
    }

    fn proxy(&self) -> String {
        let closing = Frame::closing(Turn::new(self.text, self.tool_calls().collect()));
        let frames = [Frame::TextDelta { text: self.text.into() }].into_iter().chain(closing);
        frames.map(|frame| frame.to_event()).collect()
    }
}

pub fn chunk(delta: Value) -> Value {
    json!({"choices": [{"delta": delta}]})
}

pub fn finish(reason: &str) -> Value {
    json!({"choices": [{"delta": {}, "finish_reason": reason}]})
}

/// A whole Chat Completions stream.
pub fn chat(deltas: impl IntoIterator<Item = Value>, reason: &str) -> String {
    events(deltas.into_iter().map(chunk).chain([finish(reason)])) + "data: [DONE]\n\n"
}

/// A whole stream of Ollama's, which says that the model wrote so many `tokens`.
pub fn ollama(messages: impl IntoIterator<Item = Value>, reason: &str, tokens: u64) -> String {
    let last = json!({"done": true, "done_reason": reason, "prompt_eval_count": 10, "eval_count": tokens, "eval_duration": 1});
    let lines = messages.into_iter().map(|message| json!({"message": message, "done": false}));
    lines.chain([last]).map(|line| format!("{line}\n")).collect()
}

/// A Chat Completions delta for one call, with these `fields` beside its function.
pub fn call_delta(mut fields: Value, name: &str, arguments: impl Into<Value>) -> Value {
    fields["function"] = json!({"name": name, "arguments": arguments.into()});
    json!({"tool_calls": [fields]})
}

pub fn item_event(stage: &str, index: usize, item: Value) -> Value {
    json!({"type": format!("response.output_item.{stage}"), "output_index": index, "item": item})
}

pub fn completed(output: Value) -> Value {
    json!({"type": "response.completed", "response": {"status": "completed", "output": output}})
}
