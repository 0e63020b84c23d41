//! The JSON Schemas of the arguments that are objects.
//!
//! OpenAI is reported to hide an object without `properties` from the model, and Gemini to leave it empty. So each
//! lists its commonest members and stays open. A listed prop is declared as a string, since some vendors refuse a
//! list of types; those that are often given as numbers are left out, since others check calls against the schema.

const STRING: &str = r#"{"type":"string"}"#;
const BOOLEAN: &str = r#"{"type":"boolean"}"#;

/// An open object with these members that are strings, and then these others.
fn object(strings: &[&str], others: &[(&str, &str)]) -> String {
    let members = strings.iter().map(|name| (*name, STRING)).chain(others.iter().copied());
    let members: Vec<String> = members.map(|(name, schema)| format!("\"{name}\":{schema}")).collect();
    format!(r#"{{"type":"object","properties":{{{}}},"additionalProperties":true}}"#, members.join(","))
}

fn list(item: &str) -> String {
    format!(r#"{{"type":"array","items":{item}}}"#)
}

/// The schema of a tool's argument in a version of the tools, if it is an object or a list of them.
pub(super) fn shape(tool: &str, argument: &str, version: u32) -> Option<String> {
    Some(match (tool, argument) {
        ("setProp", "props") => object(&["text", "name", "color", "backgroundColor"], &[]),
        ("wrapNodes", "props") => object(&["flexDirection"], &[]),
        (_, "props") => object(&["text", "component"], &[]),
        (_, "where") => object(&["type", "name", "text", "token"], &[("offToken", BOOLEAN)]),
        (_, "subtree") => {
            let (props, child) = (object(&["text"], &[]), object(&["type"], &[]));
            object(&["type"], &[("props", &props), ("children", &list(&child))])
        }
        // Its keys are layers, and the first version has none that is always there.
        (_, "overrides") if version == 1 => r#"{"type":"object","additionalProperties":true}"#.into(),
        (_, "overrides") => object(&[], &[("self", &object(&["name"], &[]))]),
        ("setProp", "each") => list(&object(&["id", "text"], &[])),
        ("swapToken", "each") => list(&object(&["from", "to"], &[])),
        ("setTokenValue", "each") => list(&object(&["token", "value"], &[])),
        ("duplicateNode", "each") => {
            list(&object(&["nodeId"], &[("overrides", &shape(tool, "overrides", version)?)]))
        }
        (_, "each") => list(&object(&["parentId"], &[])),
        _ => return None,
    })
}
