//! What every tool works in: the copy, the catalog, the selection, the fence, and the names given so far.

use std::path::PathBuf;
use std::sync::Arc;

use compact_str::format_compact;
use foldhash::{HashMap, HashSet};

use super::call_error::{CallError, CallResult, Questions, malformed};
use super::faults::Faults;
use super::layout_cache::LayoutCache;
use super::read::query::Query;
use super::read::quote::quoted;
use super::stand_ins::StandIns;
use super::token_grant::TokenGrant;
use super::token_uses::TokenUses;
use super::working_copy::{Precondition, Slot, WorkingCopy};
use crate::cancel::Cancel;
use crate::context::instructions_paragraph;
use crate::error::{Error, Result};
use crate::layout::problems::AddedProblems;
use crate::layout::{Layout, Version};
use crate::message::Image;
use crate::port::{Description, Page, Selection, ToolPort, catalog_and_description};
use crate::tokens::{Catalog, Theme};
use crate::tree::layer_names::LayerNames;
use crate::tree::{NodeId, Text};

/// How many new ids in a row an old one is followed through.
const MAX_FORWARDS: usize = 8;
/// How many wrong ids of one list a model is told of.
const MAX_WRONG_IDS: usize = 8;

/// The bounds of a [`Session`](super::Session).
#[derive(Clone, Debug)]
pub struct SessionOptions {
    /// Only these subtrees may be written. Reads are not fenced.
    pub within: Option<Vec<NodeId>>,
    /// The most bytes that one read returns; at least 1,024.
    pub read_budget: usize,
    /// Whether each write is checked for the [problems](crate::Problem) that it adds.
    pub checks: bool,
    /// Whether `setTokenValue` exists, and which values it takes.
    pub edit_tokens: TokenGrant,
    /// The caller's house rules, for the [system message](super::Session::system_message). They are trusted.
    pub instructions: Option<String>,
    /// Stops a long call.
    pub cancel: Cancel,
}

impl SessionOptions {
    /// The default of `read_budget`.
    pub const READ_BUDGET: usize = 8 << 10;
    const MIN_READ_BUDGET: usize = 1 << 10;
}

impl Default for SessionOptions {
    fn default() -> Self {
        Self {
            within: None,
            read_budget: Self::READ_BUDGET,
            checks: true,
            edit_tokens: TokenGrant::None,
            instructions: None,
            cancel: Cancel::new(),
        }
    }
}

/// The boards that the host has measured, each with the count of the edits that it had then.
pub(super) type MeasuredBoards = HashMap<(Version, NodeId), (Arc<Layout>, usize)>;

/// What the checks of a response have found so far.
#[derive(Clone, Default)]
pub(super) struct CheckState {
    pub added: AddedProblems,
    pub edits_seen: usize,
    /// The revision of the token edits that was checked.
    pub tokens_seen: u64,
    /// Of the draft that was checked.
    pub revision: Option<u64>,
    /// Whether the host has `measure`, once it was asked.
    pub is_measured: Option<bool>,
    pub measured: MeasuredBoards,
}

impl CheckState {
    pub fn restart(&mut self) {
        self.added.restart();
        self.measured.clear();
        (self.edits_seen, self.tokens_seen) = (0, 0);
    }
}

/// One call of `setTokenValue`, with the catalog before and after it.
#[derive(Clone)]
pub(super) struct TokenStep {
    pub id: String,
    pub theme: Theme,
    pub before: Catalog,
    pub after: Catalog,
}

#[derive(Default)]
pub(super) struct TokenState {
    pub steps: Vec<TokenStep>,
    /// How many of them came before the current call.
    steps_kept: usize,
    /// With the count of the edits and the revision of the draft that they were read under.
    pub uses: Option<((usize, Option<u64>), TokenUses)>,
}

/// What lasts from one commit to the next.
#[derive(Default)]
pub(super) struct ResponseState {
    /// What each `@name` stands for.
    names: HashMap<Text, NodeId>,
    /// The names given by the current call, which lapse if it fails.
    new_names: Vec<Text>,
    /// Sentences that are to follow the result of the current call.
    pub notes: Vec<String>,
    pub faults: Faults,
    /// The components under each name in lower case, once the current call has needed them.
    pub components_by_name: Option<HashMap<String, Vec<NodeId>>>,
    /// Whether the current call has an edit that the host does not describe, or has vetoed.
    pub is_unaccepted: bool,
    pub layouts: LayoutCache,
    pub checks: CheckState,
    pub tokens: TokenState,
    pub cursors: Vec<Query>,
    /// Whether the model has been shown the components, libraries and themes.
    pub has_shown_host_facts: bool,
    id_prefix: Text,
    ids_made: u32,
}

/// The pictures that the model asks for.
#[derive(Default)]
pub(super) struct Pictures {
    /// Why it is to get none, if so.
    pub withheld: Option<&'static str>,
    /// How many the earlier calls of this turn have got.
    pub earlier_in_turn: usize,
    /// The user's words, and the files that came with them. An image that either names may be drawn.
    pub request: String,
    pub request_files: Vec<PathBuf>,
    /// Images that the design has only because a model's edit was saved with no review.
    pub unreviewed: HashSet<Text>,
    /// Those of the current call.
    pub drawn: Vec<Image>,
}

pub(super) struct SessionState<P: ?Sized> {
    pub catalog: Catalog,
    pub host: Description,
    pub selection: Selection,
    pub read_budget: usize,
    pub has_checks: bool,
    pub edit_tokens: TokenGrant,
    /// As a paragraph of the system message.
    pub instructions: Option<String>,
    pub within: Option<Vec<NodeId>>,
    /// The ids of `within`, which may be as many as a selection.
    fence: HashSet<NodeId>,
    pub memory: ResponseState,
    pub questions: Questions,
    pub pictures: Pictures,
    pub stand_ins: StandIns,
    /// Whether reads are for a small model, which follows no reference.
    pub has_plain_reads: bool,
    pub copy: WorkingCopy<P>,
}

/// The scope as the tools take it, so that they are compiled once for all ports.
pub(super) type ToolContext<'p> = SessionState<dyn ToolPort + 'p>;

impl<P: ToolPort> SessionState<P> {
    pub fn open(mut port: P, options: SessionOptions) -> Result<Self> {
        let SessionOptions { within, read_budget, checks, edit_tokens, instructions, cancel } = options;
        if read_budget < SessionOptions::MIN_READ_BUDGET {
            let least = SessionOptions::MIN_READ_BUDGET;
            return Err(Error::invalid_input(format!(
                "the read budget is {read_budget} bytes; the least is {least}"
            )));
        }
        let (catalog, host) = catalog_and_description(&mut port)?;
        let mut state = Self {
            catalog,
            host,
            selection: port.get_selection()?,
            read_budget,
            has_checks: checks,
            edit_tokens,
            instructions: instructions_paragraph(&instructions.unwrap_or_default())?,
            fence: HashSet::default(),
            within,
            memory: ResponseState::default(),
            questions: Questions::default(),
            pictures: Pictures::default(),
            stand_ins: StandIns::default(),
            has_plain_reads: false,
            copy: WorkingCopy::new(port, cancel),
        };
        state.adopt_ids()?;
        state.copy.renew_draft()?;
        state.copy.load(state.within.iter().flatten())?;
        for id in state.within.iter().flatten() {
            if state.copy.find(id)?.is_none() {
                return Err(Error::invalid_input(format!("within: there is no node {id:?}")));
            }
        }
        Ok(state)
    }

    /// Reads again what [`open`](Self::open) read.
    pub fn refresh(&mut self) -> Result<()> {
        (self.catalog, self.host) = catalog_and_description(&mut self.copy.port)?;
        self.selection = self.copy.port.get_selection()?;
        self.adopt_ids()
    }

    /// Names the selection and the fence as the tools do.
    fn adopt_ids(&mut self) -> Result<()> {
        self.copy.set_own_part_ids(self.host.own_part_ids);
        self.copy.adopt_ids(&mut self.selection.ids)?;
        self.copy.adopt_ids(self.within.as_deref_mut().unwrap_or_default())?;
        self.fence = self.within.iter().flatten().cloned().collect();
        Ok(())
    }
}

impl<P: ToolPort + ?Sized> SessionState<P> {
    /// Whether `setTokenValue` exists: the caller has granted it, and the host takes token edits.
    pub fn may_edit_tokens(&self) -> bool {
        self.edit_tokens.is_given() && self.host.token_edits
    }
}

impl ToolContext<'_> {
    pub fn begin_call(&mut self) {
        self.memory.new_names.clear();
        self.memory.tokens.steps_kept = self.memory.tokens.steps.len();
        self.memory.notes.clear();
        self.memory.components_by_name = None;
        self.memory.is_unaccepted = false;
        self.copy.begin_call();
    }

    pub fn roll_back_call(&mut self) {
        for name in self.memory.new_names.drain(..) {
            self.memory.names.remove(&name);
        }
        let TokenState { steps, steps_kept, uses } = &mut self.memory.tokens;
        if let Some(first) = steps.drain(*steps_kept..).next() {
            self.catalog = first.before;
        }
        self.copy.roll_back_call();
        uses.take_if(|((edits, _), _)| *edits > self.copy.edits().len());
        self.memory.layouts.roll_back_to(self.copy.edits().len());
    }

    pub fn root(&mut self) -> Result<Slot> {
        let root = &self.selection.root;
        self.copy
            .find(root)?
            .ok_or_else(|| Error::port(format!("get_selection: its root {root:?} is missing")))
    }

    /// The roots of all the pages, with the one being worked on first.
    pub fn pages(&mut self) -> Result<Vec<Slot>> {
        let mut pages = vec![self.root()?];
        self.copy.load(self.host.pages.iter().map(|page| &page.id))?;
        for Page { id, .. } in &self.host.pages {
            let page = self.copy.find(id)?;
            pages.push(page.ok_or_else(|| Error::port(format!("describe: the page {id:?} is missing")))?);
        }
        let mut seen = HashSet::default();
        pages.retain(|page| seen.insert(*page));
        self.copy.outermost(&pages)
    }

    /// The nodes that ids, `@names` and `@selection` stand for, each once.
    pub fn resolve_all(&mut self, references: &[Text]) -> CallResult<Vec<Slot>> {
        let mut ids = Vec::with_capacity(references.len());
        for reference in references {
            match reference.strip_prefix('@') {
                Some("selection") if self.selection.ids.is_empty() => {
                    malformed!("Nothing is selected. Use ids.")
                }
                Some("selection") => ids.extend(self.selection.ids.iter().cloned()),
                Some(name) => ids.push(self.named(name).unwrap_or_else(|| reference.clone())),
                None => ids.push(reference.clone()),
            }
        }
        self.copy.adopt_ids(&mut ids)?;
        self.copy.load(&ids)?;
        let mut seen = HashSet::default();
        let (mut slots, mut wrong) = (Vec::with_capacity(ids.len()), Vec::new());
        for id in &ids {
            match self.find(id) {
                Err(CallError::Malformed(advice)) => wrong.push(advice),
                found => slots.push(found?),
            }
            if wrong.len() == MAX_WRONG_IDS {
                break;
            }
        }
        if !wrong.is_empty() {
            return Err(CallError::Malformed(wrong.join("\n")));
        }
        slots.retain(|slot| seen.insert(*slot));
        Ok(slots)
    }

    pub fn resolve(&mut self, reference: &Text) -> CallResult<Slot> {
        match self.resolve_all(std::slice::from_ref(reference))?[..] {
            [slot] => Ok(slot),
            ref slots => malformed!("@selection is {} nodes, but one id is needed here.", slots.len()),
        }
    }

    fn named(&self, name: &str) -> Option<NodeId> {
        self.memory.names.get(name).cloned().or_else(|| {
            name.rmatch_indices('/').find_map(|(at, _)| {
                Some(format_compact!("{}{}", self.memory.names.get(&name[..at])?, &name[at..]))
            })
        })
    }

    fn find(&mut self, id: &str) -> CallResult<Slot> {
        let mut found = self.copy.find(id)?;
        // `#id` is how CSS spells it, and `@id` is a small model's slip. Neither can mean anything else.
        if let (None, Some(bare)) = (found, id.strip_prefix(['#', '@'])) {
            found = self.copy.find(bare)?;
        }
        if let Some(slot) = found {
            return Ok(slot);
        }
        let mut latest = NodeId::from(id.strip_prefix('#').unwrap_or(id));
        for _ in 0..MAX_FORWARDS {
            let Some(new) = self.named(&format!("#{latest}")) else { break };
            if let Some(slot) = self.copy.find(&new)? {
                return Ok(slot);
            }
            latest = new;
        }
        match self.part_by_name(&latest)? {
            Some(slot) => Ok(slot),
            None => malformed!("There is no node {}. {}", quoted(id), self.id_hint(id)?),
        }
    }

    /// Reads `instance/Name`, so that a model can use the layers of an instance or a new node without a turn to learn their ids.
    fn part_by_name(&mut self, path: &str) -> CallResult<Option<Slot>> {
        let Some((instance, name)) = path.split_once('/') else { return Ok(None) };
        let found = self.copy.find(instance)?;
        let Some(instance) =
            found.filter(|&slot| self.copy.node(slot).kind == "instance" || self.copy.is_new(slot))
        else {
            return Ok(None);
        };
        let tree = self.copy.tree(instance)?;
        match LayerNames::of(&tree).named(name) {
            [] => Ok(None),
            [layer] => Ok(self.copy.find(&layer.id)?),
            several => {
                let ids: Vec<_> = several.iter().take(8).map(|layer| quoted(&layer.id).to_string()).collect();
                malformed!("{} is several layers. Use one id of: {}.", quoted(path), ids.join(", "))
            }
        }
    }

    fn id_hint(&mut self, wrong: &str) -> Result<String> {
        let mut missing = self.host.libraries.iter().filter(|library| library.missing.is_some());
        if let Some(library) =
            missing.find(|library| wrong.split('/').any(|id| library.unqualified(id).is_some()))
        {
            return Ok(format!("It would be in {library}, which is missing. Tell the user."));
        }
        let wanted = wrong.trim_start_matches(['#', '@', '.']).to_lowercase();
        let resembles = |label: &str| label.len() < 200 && label.to_lowercase().contains(&wanted);
        let alike = self.copy.known_nodes().filter(|node| {
            [Some(node.id.as_str()), node.props.text("name"), node.props.text("text")]
                .into_iter()
                .flatten()
                .any(resembles)
        });
        let known: Vec<NodeId> = alike.take(4).map(|node| node.id.clone()).collect();
        // The parts of an instance that was removed or swapped may still be known.
        let mut alike = Vec::new();
        for id in known {
            alike.extend(self.copy.find(&id)?.map(|_| quoted(&id).to_string()));
        }
        Ok(if alike.is_empty() {
            "Use an id exactly as it was shown, or find it with readSubtree.".into()
        } else {
            format!("Did you mean the id {}?", alike.join(" or "))
        })
    }

    /// Makes `@name` stand for `id` until the response ends.
    pub fn give_name(&mut self, name: &str, id: &NodeId) -> CallResult<()> {
        let name = name.trim_start_matches('@');
        if name == "selection" || self.memory.names.contains_key(name) {
            malformed!("The name {} is taken. Give \"as\" another.", quoted(name));
        }
        self.memory.names.insert(name.into(), id.clone());
        self.memory.new_names.push(name.into());
        Ok(())
    }

    /// Lets a node that got a new id go by its old one until the response ends, for calls that the model has already made.
    pub fn forward(&mut self, old: &NodeId, new: &NodeId) {
        let name = format_compact!("#{old}");
        self.memory.names.insert(name.clone(), new.clone());
        self.memory.new_names.push(name);
    }

    pub fn new_id(&mut self) -> Result<NodeId> {
        if let Some(id) = self.copy.port.new_id()? {
            return if id.is_empty() { Err(Error::port("new_id gave an empty id")) } else { Ok(id) };
        }
        let memory = &mut self.memory;
        if memory.id_prefix.is_empty() {
            memory.id_prefix = std::iter::repeat_with(fastrand::lowercase).take(6).collect();
        }
        memory.ids_made += 1;
        Ok(format_compact!("{}{}", memory.id_prefix, memory.ids_made))
    }

    /// Fails unless the node lies inside the fence.
    pub fn check_fence(&mut self, slot: Slot) -> CallResult<()> {
        if self.within.is_none() {
            return Ok(());
        }
        for ancestor in self.copy.lineage(slot)? {
            if self.fence.contains(&self.copy.node(ancestor).id) {
                return Ok(());
            }
            self.copy.require(ancestor, Precondition::Parent);
        }
        malformed!("{} is outside the part that you may change.", quoted(&self.copy.node(slot).id))
    }
}
