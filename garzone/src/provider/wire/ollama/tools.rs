//! Tools as Ollama can take them.
//!
//! It drops an argument's `additionalProperties`, and llama.cpp behind it then holds the model to the listed members.
//! So an open object lists them in its description instead. What is inside `items` is passed on whole.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Map, Value};

use crate::message::ToolSpec;
use crate::provider::wire::chat;
use crate::provider::wire::json::Body;

pub fn write(body: &mut Body, tools: &[ToolSpec]) {
    let mut tools = tools.to_vec();
    for tool in &mut tools {
        if let Some(parameters) = with_open_arguments(tool.parameters.get()) {
            tool.parameters = parameters;
        }
    }
    chat::request::write_tools(body, &tools);
}

/// It is changed as text, which keeps the order of the arguments.
fn with_open_arguments(parameters: &str) -> Option<Box<RawValue>> {
    #[derive(Deserialize)]
    struct Schema<'a> {
        #[serde(borrow)]
        properties: BTreeMap<String, &'a RawValue>,
    }
    let Schema { properties } = serde_json::from_str(parameters).ok()?;
    let start = |argument: &str| argument.as_ptr().addr() - parameters.as_ptr().addr();
    let by_start: BTreeMap<_, _> = properties.values().map(|raw| (start(raw.get()), raw.get())).collect();
    let mut text = parameters.to_owned();
    for (start, argument) in by_start.into_iter().rev() {
        if let Some(open) = described(argument) {
            text.replace_range(start..start + argument.len(), &open);
        }
    }
    RawValue::from_string(text).ok()
}

/// The schema with its members in its description, if it is that of an open object.
fn described(schema: &str) -> Option<String> {
    let mut schema: Map<String, Value> = serde_json::from_str(schema).ok()?;
    schema.remove("additionalProperties").filter(|others| *others != false)?;
    let members = schema.remove("properties")?;
    let names: Vec<&str> = members.as_object()?.keys().map(String::as_str).collect();
    let own = schema.get("description").and_then(Value::as_str).unwrap_or_default();
    let description = format!("{own} Any members, such as {}.", names.join(", "));
    schema.insert("description".into(), description.trim_start().into());
    Some(Value::Object(schema).to_string())
}
