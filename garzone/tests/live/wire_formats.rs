//! One edit over each wire format that llama.cpp speaks, and one through TLS.

use std::env;

use garzone::{Document, Outcome, Provider, ProviderOptions, Request, WireFormat, respond};

use crate::tls::TlsFront;

const DESIGN: &str = r#"{"id": "title", "type": "text", "props": {"text": "Starter"}}"#;

fn assert_edits(options: &ProviderOptions) {
    let mut options = options.clone();
    options.extra_body.insert("temperature".into(), 0.into());
    let mut provider = Provider::with_options(&options).unwrap();
    let mut document = Document::parse(DESIGN).unwrap();
    document.select(["title"]).unwrap();

    let request = Request::new("Change the text to \"Pro\".").on_event(|event| println!("{event:?}"));
    let response = respond(&mut document, &mut provider, request).unwrap();
    assert_eq!(response.outcome, Outcome::Committed);
    assert!(document.to_text().contains("\"Pro\""), "{}", document.to_text());
    assert!(response.turns >= 2 && response.usage.input > 0 && response.usage.output > 0);
}

/// The server at `GARZONE_BASE_URL`. Any other provider speaks one format, which the other tests cover.
fn local(format: WireFormat) -> Option<ProviderOptions> {
    let is_local = env::var("GARZONE_MODEL").expect("GARZONE_MODEL is set").starts_with("compatible/");
    if !is_local {
        println!("skipped: GARZONE_MODEL is not compatible/MODEL");
    }
    is_local.then(|| ProviderOptions {
        format: Some(format),
        max_output_tokens: Some(200),
        ..Default::default()
    })
}

#[test]
#[ignore = "needs a model"]
fn chat_completions() {
    local(WireFormat::Chat).iter().for_each(assert_edits);
}

#[test]
#[ignore = "needs a model"]
fn responses() {
    local(WireFormat::Responses).iter().for_each(assert_edits);
}

#[test]
#[ignore = "needs a model"]
fn anthropic_messages() {
    local(WireFormat::Anthropic).iter().for_each(assert_edits);
}

#[test]
#[ignore = "needs a model"]
fn through_tls() {
    let Some(options) = local(WireFormat::Chat) else { return };
    let plain = Provider::with_options(&options).unwrap().endpoint().url().clone();
    let address =
        plain.authority().unwrap().as_str().parse().expect("GARZONE_BASE_URL has an IP address and a port");
    let front = TlsFront::start(address);
    let base_url = Some(front.url() + plain.path());
    assert_edits(&ProviderOptions { base_url, root_certificate: Some(front.certificate.clone()), ..options });
}
