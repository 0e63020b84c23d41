//! An event that repeats the one before but for a piece and some padding is not parsed again.

use crate::codec::*;

/// Draws runs of events from `shapes`, with a piece for each `@` and padding for each `%`. A serial number that no
/// format knows has every event parsed, and the turn or the failure must be the same.
fn assert_as_parsed(model: &str, opening: &[&str], shapes: &[&str], closing: &str) {
    let pieces =
        [r#""a""#, r#""{}""#, r#""""#, r#""\"é\":\"""#, r#""\"\\\n\ud83c\udfa8""#, "null", r#""b","x":"c""#];
    let paddings = [r#""""#, r#""Zq""#, r#""\"""#, "0", "17", "null", "[1]", "1.5"];
    let damaged = [r#""\x""#, r#""\""#, "\"\t\"", "07", "7", "", r#""","error":"no""#];
    let mut random = fastrand::Rng::with_seed(8);
    let mut turns = 0;
    for _ in 0..400 {
        let mut events: Vec<String> = opening.iter().map(|event| event.to_string()).collect();
        for shape in [(); 3].map(|()| random.choice(shapes).unwrap()) {
            for _ in 0..4 {
                let mut draw = |values: &[&'static str]| {
                    let values = if random.u8(..50) == 0 { &damaged } else { values };
                    values[random.usize(..values.len())]
                };
                let event = shape.replace('@', draw(&pieces)).replace('%', draw(&paddings));
                events.push(event + &" ".repeat(random.usize(..3)));
            }
        }
        events.push(closing.into());
        let [repeated, numbered] = [0, 1].map(|step| {
            let event = |(n, fields)| format!("data: {{\"n\":{},{fields}}}\n\n", n * step);
            decode(model, events.iter().enumerate().map(event).collect::<String>())
                .map_err(|error| error.kind())
        });
        assert_eq!(repeated, numbered, "{events:#?}");
        turns += usize::from(repeated.is_ok());
    }
    assert!((200..400).contains(&turns), "{turns} streams were sound");
}

#[test]
fn chat() {
    let deltas = [
        r#"{"content":@}"#,
        r#"{"content":"","reasoning_content":@}"#,
        r#"{"content":"","reasoning":@}"#,
        r#"{"reasoning":%,"reasoning_content":@}"#,
        r#"{"content":@,"reasoning_content":"r"}"#,
        r#"{"content":@,"refusal":""}"#,
        r#"{"tool_calls":[{"index":0,"function":{"arguments":@}}]}"#,
        r#"{"tool_calls":[{"index":1,"function":{"arguments":@}}]}"#,
        r#"{"tool_calls":[{"function":{"name":"g","arguments":@}}]}"#,
        r#"{"tool_calls":[{"index":0,"function":{"arguments":@}},{"index":1,"function":{"arguments":"!"}}]}"#,
    ];
    let calls =
        r#"[{"index":0,"id":"a","function":{"name":"f"}},{"index":1,"id":"b","function":{"name":"g"}}]"#;
    let opening = format!(r#""choices":[{{"delta":{{"tool_calls":{calls}}}}}]"#);
    for (before, after) in [("", ""), (r#""p":%,"#, r#","obfuscation":%"#)] {
        let shapes = deltas.map(|delta| format!(r#"{before}"choices":[{{"delta":{delta}}}]{after}"#));
        let closing = r#""choices":[{"finish_reason":"stop"}]"#;
        assert_as_parsed(CHAT, &[&opening], &shapes.each_ref().map(String::as_str), closing);
    }
}

#[test]
fn responses() {
    let opening = [
        r#""type":"response.output_item.added","output_index":1,"item":{"type":"function_call","name":"f"}"#,
        r#""type":"response.output_item.added","output_index":2,"item":{"type":"function_call","name":"g"}"#,
    ];
    let shapes = [
        r#""type":"response.output_text.delta","sequence_number":%,"output_index":0,"delta":@,"obfuscation":%"#,
        r#""delta":@,"obfuscation":%,"output_index":1,"type":"response.function_call_arguments.delta""#,
        r#""type":"response.function_call_arguments.delta","delta":@,"output_index":2,"sequence_number":%"#,
        r#""type":"response.reasoning_summary_text.delta","delta":@,"sequence_number":%"#,
    ];
    assert_as_parsed(RESPONSES, &opening, &shapes, r#""type":"response.completed""#);
}

#[test]
fn anthropic() {
    let opening =
        [r#""type":"content_block_start","index":2,"content_block":{"type":"tool_use","name":"f"}"#];
    let shapes = [
        r#""type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":@}"#,
        r#""type":"content_block_delta","index":0,"delta":{"type":"thinking_delta","thinking":@,"signature":"s"}"#,
        r#""type":"content_block_delta","index":1,"delta":{"type":"text_delta","text":@}"#,
        r#""type":"content_block_delta","index":2,"delta":{"type":"input_json_delta","partial_json":@}"#,
    ];
    assert_as_parsed(ANTHROPIC, &opening, &shapes, r#""type":"message_stop""#);
}
