//! Most events of a stream are the event before with one string changed. Comparing is cheaper than parsing.

use serde_json::value::RawValue;

use crate::provider::wire::json::Text;

/// An event with a hole where one of its strings was.
#[derive(Default)]
pub struct Stencil {
    before: String,
    after: String,
}

impl Stencil {
    /// Cuts `string`, which must be borrowed from `event`, out of it.
    pub fn cut(&mut self, event: &str, string: &RawValue) {
        let start = string.get().as_ptr().addr() - event.as_ptr().addr();
        event[..start].clone_into(&mut self.before);
        event[start + string.get().len()..].clone_into(&mut self.after);
    }

    /// The string in the hole, if the rest of the event is the same byte for byte.
    pub fn read<'a>(&self, event: &'a str) -> Option<Text<'a>> {
        let hole = event.strip_prefix(&self.before)?.strip_suffix(&self.after)?;
        let inner = hole.strip_prefix('"')?.strip_suffix('"')?;
        if inner.bytes().any(|byte| matches!(byte, b'"' | b'\\' | ..b' ')) {
            serde_json::from_str(hole).ok()
        } else {
            Some(inner.into())
        }
    }
}
