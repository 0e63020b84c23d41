//! Asking for an effort, and sending reasoning back.

use garzone::provider::Endpoint;
use garzone::{Message, ProviderOptions, Result};
use serde_json::{Value, json};

use crate::codec::*;
use crate::streams::*;

fn body_with(options: Value) -> Result<Value> {
    let options = ProviderOptions {
        base_url: Some("https://host.test".into()),
        ..ProviderOptions::from_json(&options.to_string())?
    };
    let (body, _) = Endpoint::new(&options, &|_| None)?.request(&question(), &[])?;
    Ok(serde_json::from_slice(&body).unwrap())
}

#[test]
fn each_provider_is_asked_for_an_effort_in_its_own_words() {
    let budget = |tokens| json!({"thinking": {"type": "enabled", "budget_tokens": tokens}});
    let adaptive = json!({"thinking": {"type": "adaptive"}, "output_config": {"effort": "low"}});
    let gemini = |config| json!({"generationConfig": {"thinkingConfig": config}});
    for (model, effort, added) in [
        (RESPONSES, "high", json!({"reasoning": {"effort": "high"}})),
        (CHAT, "low", json!({"reasoning_effort": "low"})),
        ("openrouter/a/b", "none", json!({"reasoning": {"effort": "none"}})),
        ("deepseek/m", "none", json!({"thinking": {"type": "disabled"}})),
        ("deepseek/m", "high", json!({"reasoning_effort": "high"})),
        ("mistral/mistral-small-latest", "low", json!({"reasoning_effort": "high"})),
        ("anthropic/claude-opus-4-6", "low", adaptive.clone()),
        ("anthropic/claude-sonnet-5", "low", adaptive),
        ("anthropic/claude-sonnet-5", "none", json!({"thinking": {"type": "disabled"}})),
        ("anthropic/claude-sonnet-4-20250514", "low", budget(1_024)),
        ("anthropic/claude-haiku-4-5-20251001", "high", budget(12_288)),
        ("google/gemini-2.5-flash", "none", gemini(json!({"thinkingBudget": 0}))),
        ("google/gemini-3.1-pro", "medium", gemini(json!({"thinkingLevel": "MEDIUM"}))),
        (OLLAMA, "none", json!({"think": false})),
        (OLLAMA, "medium", json!({"think": "medium"})),
        (PROXY, "low", json!({"effort": "low"})),
    ] {
        let usual = body_with(json!({"model": model})).unwrap();
        let mut asked = body_with(json!({"model": model, "effort": effort})).unwrap();
        asked.as_object_mut().unwrap().retain(|key, value| usual.get(key) != Some(value));
        assert_eq!(asked, added, "{model}");
    }
    let own = json!({"model": CHAT, "effort": "low", "extraBody": {"reasoning_effort": "default"}});
    assert_eq!(body_with(own).unwrap()["reasoning_effort"], "default");
    let cramped = json!({"model": "anthropic/claude-haiku-4-5", "effort": "low", "maxOutputTokens": 1_367});
    assert!(body_with(cramped).unwrap_err().message().contains("output limit of 1,368"));
}

#[test]
fn reasoning_goes_back_once_where_it_came_and_only_to_its_model() {
    let thinking = |text| json!({"type": "thinking", "thinking": [{"type": "text", "text": text}]});
    let details = json!([{"type": "reasoning.text", "text": "A plan"}]);
    for (deltas, expected) in [
        (vec![json!({"reasoning": "A "}), json!({"reasoning": "plan"})], json!({"reasoning": "A plan"})),
        (
            vec![json!({"reasoning": "A plan", "reasoning_content": "A plan"})],
            json!({"reasoning_content": "A plan"}),
        ),
        (
            vec![json!({"reasoning": "A plan", "reasoning_details": details})],
            json!({"reasoning_details": details}),
        ),
        (
            vec![json!({"content": [thinking("A ")]}), json!({"content": [thinking("plan")]})],
            json!({"content": [thinking("A plan"), {"type": "text", "text": "Hi"}]}),
        ),
    ] {
        let turn = decode(CHAT, chat(deltas.into_iter().chain([json!({"content": "Hi"})]), "stop")).unwrap();
        let mut message = json!({"role": "assistant", "content": "Hi"});
        assert_eq!(next_body("groq/other", &turn)["messages"][2], message);
        message.as_object_mut().unwrap().extend(expected.as_object().unwrap().clone());
        assert_eq!(next_body(CHAT, &turn)["messages"][2], message);
    }
}

#[test]
fn reasoning_that_was_stored_without_its_place_is_reasoning_content() {
    let data = json!({"version": 1, "format": "chat", "slots": [{"reasoning": {"text": "A plan"}}]});
    let stored = json!({"role": "assistant", "content": "Hi", "replay": {"model": CHAT, "data": data}});
    let messages = [Message::user("Go"), serde_json::from_str(&stored.to_string()).unwrap()];
    assert_eq!(body(CHAT, &messages, &[])["messages"][1]["reasoning_content"], "A plan");
}

#[test]
fn deepseek_gets_the_field_on_a_reply_without_calls_too() {
    let messages = [Message::user("Go"), Message::assistant("Hi", Vec::new()), Message::user("More")];
    assert_eq!(body("deepseek/m", &messages, &[])["messages"][1]["reasoning_content"], "");
}
