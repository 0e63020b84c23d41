//! Any bytes as a provider's reply, through the SSE reader and the decoder of every wire format.
//!
//! Recorded streams make good seeds.

#![no_main]

use std::sync::LazyLock;

use garzone::provider::{Endpoint, Frame};
use garzone::{Error, Message, ProviderOptions, Turn};

static ENDPOINTS: LazyLock<[Endpoint; 6]> = LazyLock::new(|| {
    ["openrouter/claude", "openai/m", "anthropic/m", "google/m", "ollama/m", "proxy"].map(|model| {
        let options =
            ProviderOptions { base_url: Some("http://localhost".into()), ..ProviderOptions::new(model) };
        Endpoint::new(&options, &|_| Some("sk-fuzz".into())).unwrap()
    })
});

fn decode(endpoint: &Endpoint, reply: &[u8], piece: usize) -> Result<Turn, Error> {
    let (_, mut decoder) = endpoint.request(&[Message::user("Go")], &[])?;
    let mut text = String::new();
    let mut on_text = |delta: &str| {
        text.push_str(delta);
        Ok(())
    };
    reply.chunks(piece).try_for_each(|bytes| decoder.feed(bytes, &mut on_text))?;
    let turn = decoder.finish(&mut on_text)?;
    assert_eq!(turn.text(), text);
    Ok(turn)
}

libfuzzer_sys::fuzz_target!(|reply: &[u8]| {
    for endpoint in &*ENDPOINTS {
        let whole = decode(endpoint, reply, usize::MAX);
        assert_eq!(whole, decode(endpoint, reply, 1 + reply.len() % 61), "the split matters");
        let Ok(turn) = whole else { continue };

        // Whatever was accepted can be relayed, and answered.
        let frames: String = Frame::closing(turn.clone()).map(|frame| frame.to_event()).collect();
        assert_eq!(decode(&ENDPOINTS[4], frames.as_bytes(), usize::MAX).unwrap().finish, turn.finish);
        let mut messages = vec![Message::user("Go"), turn.message.clone()];
        messages.extend(turn.tool_calls().iter().map(|call| Message::tool(&call.id, "ok", false)));
        endpoint.request(&messages, &[]).unwrap();
    }
});
