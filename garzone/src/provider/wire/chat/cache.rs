//! Each turn of a response sends the last request again with a little more. Only that much is encoded.

use std::borrow::Cow;
use std::sync::Mutex;

use super::request::append;
use crate::message::{Message, Speaker};
use crate::provider::wire::history::{History, Step};
use crate::provider::wire::json::Body;
use crate::provider::wire::model::Model;

/// A larger request is not worth the memory that it would hold while the provider is idle.
const MAX_KEPT: usize = 1 << 20;

/// The latest request that ended in tool results. A thread that finds it in use does without.
#[derive(Default)]
pub struct RequestCache(Mutex<Option<(Vec<Message>, Body)>>);

impl RequestCache {
    /// Keeps a body whose last field is `messages`, unless a message's form depends on those around it.
    pub fn keep(&self, model: &Model, messages: &[Message], body: &Body) {
        let is_under_way = messages.last().is_some_and(|last| last.role == Speaker::Tool);
        let stands_alone = !model.claude && !model.dialect.short_ids;
        if let Ok(mut kept) = self.0.try_lock() {
            *kept = (is_under_way && stands_alone && body.len() <= MAX_KEPT)
                .then(|| (messages.to_vec(), body.with_room(0)));
        }
    }

    /// The body for `messages`, with `room` for more, if they continue the kept ones with a turn of the model.
    pub fn continued(&self, model: &Model, messages: &[Message], room: usize) -> Option<Body> {
        let mut kept = self.0.try_lock().ok()?;
        let (earlier, body) = kept.as_mut()?;
        let new = messages.strip_prefix(earlier.as_slice())?;
        let history = History::new(model, new, &[]).ok()?;
        // A replaced id counts the calls before it, and system messages are joined at the start.
        let keeps_ids = |step: &Step<'_>| match step {
            Step::Model(reply) => reply.calls.iter().all(|call| matches!(call.id, Cow::Borrowed(_))),
            Step::User(_) => true,
        };
        let follows = matches!(history.steps[0], Step::Model(_))
            && history.steps.iter().all(keeps_ids)
            && new.iter().all(|message| message.role != Speaker::System);
        if !follows {
            return None;
        }
        append(body, model, &history);
        if body.len() > MAX_KEPT {
            return kept.take().map(|(_, body)| body);
        }
        earlier.extend_from_slice(new);
        Some(body.with_room(room))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::ToolCall;
    use crate::provider::wire::chat::request::write;
    use crate::provider::{Service, WireFormat};

    #[test]
    fn a_request_is_kept_only_until_it_outgrows_the_limit() {
        let model = Model::new(Service::named("groq").unwrap(), "m", WireFormat::Chat);
        let cache = RequestCache::default();
        let mut messages = vec![Message::user("Go")];
        for (length, is_kept) in [(1, true), (1, true), (MAX_KEPT, false)] {
            let call = ToolCall { id: "a".into(), ..ToolCall::default() };
            messages
                .extend([Message::assistant("", vec![call]), Message::tool("a", "x".repeat(length), false)]);
            let body = cache.continued(&model, &messages, 0).unwrap_or_else(|| {
                let mut body = Body::new("{}", 0);
                write(&mut body, &model, &History::new(&model, &messages, &[]).unwrap());
                cache.keep(&model, &messages, &body);
                body
            });
            assert!(body.close().ends_with(b"x\"}]}"));
            assert_eq!(cache.0.lock().unwrap().is_some(), is_kept);
        }
    }
}
