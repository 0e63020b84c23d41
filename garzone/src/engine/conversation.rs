//! The history that carries from one response to the next.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::{Error, Result};
use crate::message::{Message, Speaker, ToolCall};
use crate::tools::StandIns;
use crate::tree::NodeId;

/// Earlier requests and replies. It holds no system message and no key, so it outlives a catalog or a model.
///
/// ```
/// let saved = garzone::Conversation::new().to_json();
/// assert!(garzone::Conversation::from_json(&saved)?.messages().is_empty());
/// # Ok::<(), garzone::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Conversation {
    messages: Vec<Message>,
    /// Whether the last response's edits are missing from the document.
    is_held_back: Arc<AtomicBool>,
    /// The ids that the messages have stand-ins for.
    long_ids: Vec<NodeId>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ConversationJson<M> {
    version: u32,
    messages: M,
    #[serde(default)]
    edits_not_applied: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    long_ids: Vec<NodeId>,
}

impl Conversation {
    /// The version of the JSON form.
    pub const VERSION: u32 = 1;

    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads what [`to_json`](Self::to_json) wrote.
    pub fn from_json(json: &str) -> Result<Self> {
        serde_json::from_str(json.trim_start_matches('\u{feff}')).map_err(|error| {
            Error::invalid_input(format!("cannot read the conversation: {error}")).with_source(error)
        })
    }

    /// `{"version", "messages", "editsNotApplied"}`, and `longIds` if the model was shown stand-ins for any.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("messages are plain data")
    }

    /// The messages, oldest first.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// Has the next request tell the model that its last edits are gone. Call it when the user undoes them.
    pub fn mark_undone(&mut self) {
        self.is_held_back = Arc::new(AtomicBool::new(!self.messages.is_empty()));
    }

    pub(super) fn edits_not_applied(&self) -> bool {
        self.is_held_back.load(Ordering::Acquire)
    }

    pub(super) fn long_ids(&self) -> &[NodeId] {
        &self.long_ids
    }

    pub(super) fn record(
        &mut self,
        messages: Vec<Message>,
        is_held_back: Arc<AtomicBool>,
        stand_ins: &StandIns,
    ) {
        let long_ids = stand_ins.ids_in(messages.iter().flat_map(|message| {
            message.tool_calls.iter().map(|call| &*call.arguments).chain([&*message.content])
        }));
        *self = Self { messages, is_held_back, long_ids };
    }
}

impl PartialEq for Conversation {
    fn eq(&self, other: &Self) -> bool {
        self.messages == other.messages && self.edits_not_applied() == other.edits_not_applied()
    }
}

impl Serialize for Conversation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ConversationJson {
            version: Self::VERSION,
            messages: &self.messages,
            edits_not_applied: self.edits_not_applied(),
            long_ids: self.long_ids.clone(),
        }
        .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Conversation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let ConversationJson::<Vec<Message>> { version, messages, edits_not_applied, long_ids } =
            ConversationJson::deserialize(deserializer)?;
        if version != Self::VERSION {
            let known = Self::VERSION;
            return Err(serde::de::Error::custom(format!(
                "it has version {version}, and this Garzone reads {known}"
            )));
        }
        check_order(&messages).map_err(serde::de::Error::custom)?;
        Ok(Self { messages, is_held_back: Arc::new(AtomicBool::new(edits_not_applied)), long_ids })
    }
}

/// Providers reject a call without its result, and a stored system message would outrank the real one.
fn check_order(messages: &[Message]) -> Result<(), String> {
    let mut unanswered = [].iter();
    for (at, message) in messages.iter().enumerate() {
        let expected = unanswered.next().map(|call: &ToolCall| &call.id);
        let problem = match message.role {
            Speaker::System => "is a system message",
            Speaker::Assistant if !message.images.is_empty() => "is the model's, and has images",
            role if at == 0 && role != Speaker::User => "is not the user's",
            Speaker::Tool if expected.is_some() && expected == message.tool_call_id.as_ref() => continue,
            Speaker::Tool => "answers no call",
            _ if expected.is_some() => "comes before an earlier call's result",
            _ => {
                unanswered = message.tool_calls.iter();
                continue;
            }
        };
        return Err(format!("message {at} {problem}"));
    }
    unanswered.next().map_or(Ok(()), |call| Err(format!("the call {:?} has no result", call.id)))
}

pub(super) fn size(messages: &[Message]) -> usize {
    let size = |message: &Message| {
        let calls: usize = message.tool_calls.iter().map(|call| call.name.len() + call.arguments.len()).sum();
        message.content.len() + calls + message.replay.as_ref().map_or(0, |replay| replay.data.get().len())
    };
    messages.iter().map(size).sum()
}

/// The newest whole responses that fit in `budget` bytes.
///
/// A cut goes down to half the budget, so that the prefix, which providers cache, changes seldom.
pub(super) fn trimmed(messages: &[Message], budget: usize) -> Vec<Message> {
    if size(messages) <= budget {
        return messages.to_vec();
    }
    let mut responses = messages.chunk_by(|_, next| next.role != Speaker::User).rev();
    let Some(newest) = responses.next() else { return Vec::new() };
    let (mut kept, mut used) = (newest.len(), size(newest));
    if used > budget {
        // The next request may answer this one's question, so its two ends are worth keeping.
        let reply = Message::assistant(newest[newest.len() - 1].content.clone(), Vec::new());
        let ends = vec![newest[0].clone(), reply];
        return if newest.len() > 1 && size(&ends) <= budget { ends } else { Vec::new() };
    }
    for response in responses {
        used += size(response);
        if used > budget / 2 {
            break;
        }
        kept += response.len();
    }
    messages[messages.len() - kept..].to_vec()
}
