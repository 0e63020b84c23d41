//! The suites that have peers. They are timed from outside, and print a tally of their last repeat.

use std::hint::black_box;
use std::{env, fs};

use garzone::tokens::TokenKind;
use garzone::{CallStatus, Catalog, Event, NodeId, Provider, ProviderOptions, Request, check_prop, respond};

use crate::Result;
use crate::host::Host;

#[derive(serde::Deserialize)]
struct Job {
    prompt: String,
    selection: Vec<NodeId>,
}

pub fn responses(base_url: &str, workload: &str, repeats: usize) -> Result {
    let inputs = env::var("PEERS_INPUTS")?;
    let job: Job = serde_json::from_slice(&fs::read(format!("{inputs}/request.json"))?)?;
    let mut host =
        Host::open(&format!("{inputs}/document.json"), &format!("{inputs}/tokens.json"), job.selection)?;
    let model = ProviderOptions::new(format!("compatible/{workload}"));
    let mut provider = Provider::with_options(&ProviderOptions { base_url: Some(base_url.into()), ..model })?;

    let (mut text_chars, mut tool_calls) = (0, 0);
    for _ in 0..repeats {
        (text_chars, tool_calls) = (0, 0);
        host.restore();
        let request = Request::new(&job.prompt).max_turns(u32::MAX).on_event(|event| match event {
            Event::TextDelta { text } => text_chars += text.len(),
            Event::ToolResult { status: CallStatus::Ok, .. } => tool_calls += 1,
            _ => {}
        });
        respond(&mut host, &mut provider, request)?;
    }
    println!(r#"{{"text_chars": {text_chars}, "tool_calls": {tool_calls}}}"#);
    Ok(())
}

pub fn guard(tokens: &str, declarations: &str, repeats: usize) -> Result {
    let catalog = Catalog::load([tokens])?;
    let declarations: Vec<(String, String)> = serde_json::from_slice(&fs::read(declarations)?)?;
    let mut accepted = 0;
    for _ in 0..repeats {
        let verdicts = declarations.iter().map(|(key, value)| black_box(check_prop(key, value, &catalog)));
        accepted = verdicts.filter(|verdict| verdict.is_ok()).count();
    }
    println!(r#"{{"accepted": {accepted}, "rejected": {}}}"#, declarations.len() - accepted);
    Ok(())
}

pub fn catalog(tokens: &str, repeats: usize) -> Result {
    let (mut colors, mut total_px) = (0, 0.0);
    for _ in 0..repeats {
        let catalog = Catalog::load([tokens])?;
        colors = catalog.tokens().iter().filter(|token| token.kind == TokenKind::Color).count();
        total_px = catalog.tokens().iter().filter_map(|token| token.px).sum();
    }
    println!(r#"{{"colors": {colors}, "total_px": {total_px}}}"#);
    Ok(())
}
