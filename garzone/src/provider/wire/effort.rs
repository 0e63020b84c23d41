//! The one option for reasoning effort, as each provider spells it.

use serde_json::{Value, json};

use super::anthropic;
use crate::error::{Error, Result};
use crate::provider::format::WireFormat;
use crate::provider::options::Effort;

/// The fields that ask `model` of the provider `service` for this effort, within the output `limit`.
pub fn settings(
    effort: Effort,
    format: WireFormat,
    service: &str,
    model: &str,
    limit: Option<u32>,
) -> Result<Value> {
    let (model, is_off) = (model.to_ascii_lowercase(), effort == Effort::None);
    // For models that take a number of tokens.
    let budget: u32 = match effort {
        Effort::None => 0,
        Effort::Low => 1_024,
        Effort::Medium => 8_192,
        Effort::High => 24_576,
    };
    Ok(match (format, service) {
        (WireFormat::Responses, _) | (WireFormat::Chat, "openrouter") => {
            json!({ "reasoning": { "effort": effort } })
        }
        (WireFormat::Anthropic, _) | (WireFormat::Chat, "deepseek") if is_off => {
            json!({ "thinking": { "type": "disabled" } })
        }
        // Its smaller models only reason or do not.
        (WireFormat::Chat, "mistral") if !is_off && !model.contains("large") => {
            json!({ "reasoning_effort": Effort::High })
        }
        (WireFormat::Chat, _) => json!({ "reasoning_effort": effort }),
        (WireFormat::Anthropic, _) if version(&model, "claude").is_some_and(|version| version < (4, 6)) => {
            // Thinking counts towards the limit, and must leave room for the answer.
            let budget = budget.min(limit.unwrap_or(anthropic::request::DEFAULT_LIMIT) / 4 * 3);
            if budget < 1_024 {
                return Err(Error::config(
                    "with an effort, this model needs an output limit of 1,368 or more",
                ));
            }
            json!({ "thinking": { "type": "enabled", "budget_tokens": budget } })
        }
        (WireFormat::Anthropic, _) => {
            json!({ "thinking": { "type": "adaptive" }, "output_config": { "effort": effort } })
        }
        (WireFormat::Gemini, _) => {
            let thinking = match effort {
                _ if version(&model, "gemini").is_some_and(|version| version < (3, 0)) => {
                    json!({ "thinkingBudget": budget })
                }
                Effort::None => json!({ "thinkingLevel": "MINIMAL" }),
                Effort::Low => json!({ "thinkingLevel": "LOW" }),
                Effort::Medium => json!({ "thinkingLevel": "MEDIUM" }),
                Effort::High => json!({ "thinkingLevel": "HIGH" }),
            };
            json!({ "generationConfig": { "thinkingConfig": thinking } })
        }
        (WireFormat::Ollama, _) if is_off => json!({ "think": false }),
        (WireFormat::Ollama, _) => json!({ "think": effort }),
        (WireFormat::Proxy, _) => json!({ "effort": effort }),
    })
}

/// The major and minor version in a name such as `claude-haiku-4-5-20251001` or `gemini-2.5-pro`. Dates are too large.
fn version(model: &str, family: &str) -> Option<(u8, u8)> {
    let mut numbers = model.split_once(family)?.1.split(['-', '.', '@']).filter_map(|part| part.parse().ok());
    Some((numbers.next()?, numbers.next().unwrap_or(0)))
}
