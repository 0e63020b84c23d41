//! All that is wrong with one call, so that a model can mend it in one turn.

use foldhash::HashMap;

use super::call_error::{CallError, CallResult};
use super::read::quote::quoted;
use crate::tree::{NodeId, Text};

/// A call is not followed past this many faults.
const MAX_FOUND: usize = 100;
/// How many different ones are told, and how many places of each.
const MAX_TOLD: usize = 12;
const MAX_PLACES: usize = 4;

/// A node that the call makes. If the call fails, the model never learns its id.
#[derive(Debug)]
pub(super) struct NewLayer {
    pub kind: Text,
    /// Its name or its text.
    pub label: Option<Text>,
    /// Its parent among the new layers, and its index there.
    pub parent: Option<(usize, usize)>,
}

#[derive(Debug)]
struct Fault {
    advice: String,
    /// The argument that it is in, such as `each[2]`.
    path: String,
    /// The new layer that it is on.
    layer: Option<usize>,
}

/// The faults that a call has gone on after. Any one voids the call when it ends.
#[derive(Debug, Default)]
pub(super) struct Faults {
    found: Vec<Fault>,
    /// How many values the guard has refused. The questions are kept elsewhere.
    refusals: usize,
    layers: Vec<NewLayer>,
    layer_ids: Vec<(NodeId, usize)>,
    /// The id of each copy, with that of its source.
    copies: Vec<(NodeId, NodeId)>,
}

/// How much had gone wrong at some point of a call.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Mark {
    found: usize,
    refusals: usize,
}

impl Faults {
    /// What a step gave, or `None` if the call is to go on without it.
    pub fn note<T>(&mut self, step: CallResult<T>) -> CallResult<Option<T>> {
        match step {
            Ok(value) => return Ok(Some(value)),
            Err(CallError::Malformed(advice)) if self.found.len() < MAX_FOUND => self.add(&advice),
            Err(CallError::Refused(_)) => self.refusals += 1,
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    pub fn add(&mut self, advice: &str) {
        if self.found.len() < MAX_FOUND {
            self.found.push(Fault { advice: advice.into(), path: String::new(), layer: None });
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { found: self.found.len(), refusals: self.refusals }
    }

    pub fn has_any_since(&self, mark: Mark) -> bool {
        self.mark() != mark
    }

    /// Ends a step whose values the guard has refused, before any of it is written.
    pub fn stop_if_refused(&self, since: Mark) -> CallResult<()> {
        if self.refusals > since.refusals { Err(CallError::Refused(Vec::new())) } else { Ok(()) }
    }

    /// Places the faults since `mark` inside an argument.
    pub fn are_in(&mut self, mark: Mark, argument: impl Fn() -> String) {
        for fault in &mut self.found[mark.found..] {
            fault.path = joined(argument(), &fault.path);
        }
    }

    /// Places the faults since `mark` on a new layer, unless they are on one already.
    pub fn are_on(&mut self, mark: Mark, layer: usize) {
        self.found[mark.found..].iter_mut().for_each(|fault| _ = fault.layer.get_or_insert(layer));
    }

    /// Gives the number that the other methods know the layer by.
    pub fn add_layer(&mut self, layer: NewLayer) -> usize {
        self.layers.push(layer);
        self.layers.len() - 1
    }

    pub fn set_id(&mut self, layer: usize, id: &NodeId) {
        self.layer_ids.push((id.clone(), layer));
    }

    pub fn add_copies<'a>(&mut self, copies: impl IntoIterator<Item = (&'a NodeId, &'a NodeId)>) {
        self.copies.extend(copies.into_iter().map(|(source, copy)| (copy.clone(), source.clone())));
    }

    /// The outcome of the call: one error that tells of all its faults, if it has any.
    pub fn settle<T>(mut self, attempt: CallResult<T>) -> CallResult<T> {
        match &attempt {
            Err(CallError::Malformed(advice)) => self.add(advice),
            Err(CallError::Fatal(_)) => return attempt,
            _ => {}
        }
        if self.found.is_empty() { attempt } else { Err(CallError::Malformed(self.tell())) }
    }

    fn tell(mut self) -> String {
        self.replace_new_ids();
        let mut told: Vec<(&str, Vec<String>)> = Vec::new();
        for fault in &self.found {
            let place = self.place(fault);
            match told.iter_mut().find(|(advice, _)| *advice == fault.advice) {
                Some((_, places)) if places.contains(&place) => {}
                Some((_, places)) => places.push(place),
                None => told.push((&fault.advice, vec![place])),
            }
        }
        let line = |(advice, places): &(&str, Vec<String>)| {
            let named: Vec<&str> =
                places.iter().map(String::as_str).filter(|place| !place.is_empty()).collect();
            match named.len() {
                0 => (*advice).to_owned(),
                1..=MAX_PLACES => format!("{}: {advice}", named.join(", ")),
                all => format!("{} and {} more: {advice}", named[..MAX_PLACES].join(", "), all - MAX_PLACES),
            }
        };
        let mut lines: Vec<String> = told.iter().take(MAX_TOLD).map(line).collect();
        lines.extend((told.len() > MAX_TOLD).then(|| "There are more.".into()));
        match &lines[..] {
            [line] => line.clone(),
            _ => format!(
                "Nothing was changed. Mend these, and send the whole call again:\n{}",
                lines.join("\n")
            ),
        }
    }

    /// As in `each[0].children[1] (text "Sale")`. The top of an insert needs no place.
    fn place(&self, fault: &Fault) -> String {
        let Some(layer) = fault.layer.map(|layer| &self.layers[layer]).filter(|layer| layer.parent.is_some())
        else {
            return fault.path.clone();
        };
        let above = std::iter::successors(layer.parent, |(parent, _)| self.layers[*parent].parent);
        let path = above.fold(String::new(), |path, (_, index)| joined(format!("children[{index}]"), &path));
        // The overrides of a new instance lie inside it, and an item of `each` around it.
        let (outer, inner) = fault.path.split_at(fault.path.find("overrides").unwrap_or(fault.path.len()));
        let path = joined(joined(outer.trim_end_matches('.').into(), &path), inner);
        match &layer.label {
            Some(label) => format!("{path} ({})", short(label)),
            None => path,
        }
    }

    /// Puts words in the place of each id that the model has not seen.
    fn replace_new_ids(&mut self) {
        let layers: HashMap<&str, usize> = self.layer_ids.iter().map(|(id, at)| (id.as_str(), *at)).collect();
        let copies: HashMap<&str, &str> = self.copies.iter().map(|(id, of)| (&**id, &**of)).collect();
        for fault in &mut self.found {
            let original = fault.advice.clone();
            // A host's reason is quoted, so the quotes inside it are escaped.
            for word in original.split('"').map(|word| word.trim_end_matches('\\')) {
                let (id, part) = word.split_once('/').unwrap_or((word, ""));
                let node = match (layers.get(id), copies.get(id)) {
                    (Some(&layer), _) => {
                        fault.layer.get_or_insert(layer);
                        format!("the new {}", self.layers[layer].kind)
                    }
                    (_, Some(source)) => format!("the copy of {}", quoted(source)),
                    _ => continue,
                };
                let node = if part.is_empty() { node } else { format!("\"{part}\" in {node}") };
                fault.advice = fault
                    .advice
                    .replace(&format!("\\\"{word}\\\""), &node)
                    .replace(&format!("\"{word}\""), &node);
            }
            if fault.advice.starts_with("the ") && !original.starts_with("the ") {
                fault.advice.replace_range(..1, "T");
            }
        }
    }
}

/// The start of a layer's text or name, in quotes.
pub(super) fn short(label: &str) -> String {
    let start = &label[..label.floor_char_boundary(24)];
    quoted(&if start.len() < label.len() { format!("{start}…") } else { label.into() }).to_string()
}

fn joined(outer: String, inner: &str) -> String {
    if outer.is_empty() || inner.is_empty() { outer + inner } else { format!("{outer}.{inner}") }
}
