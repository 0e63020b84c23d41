//! Tool calls without a model's loop: open, call, then commit or discard.

use std::fmt;

use serde::Serialize;

use super::authoring::offer_token;
use super::call_error::{CallError, CallResult, malformed};
use super::context::{ResponseState, SessionOptions, SessionState, ToolContext};
use super::described::host_accepts_call;
use super::each::run_each;
use super::proposal::Proposal;
use super::read::nodes::{View, overview};
use super::read::picture::{add_pictures_of_edits, can_draw};
use super::read::quote::{quoted, quoted_up_to};
use super::registry::{GRANTED_TOOL, TOOLS, ToolOffer, is_read_tool};
use super::stand_ins::StandIns;
use super::substitution::{raw_colors, substitution};
use super::working_copy::WorkingCopy;
use super::write::followers::followers;
use crate::context::{Audience, Briefing, system_message};
use crate::error::Result;
use crate::guard::Clarification;
use crate::layout::problems::ProblemReport;
use crate::message::{Image, Message, ToolSpec};
use crate::port::{Change, Draft, ToolPort};
use crate::tokens::{Catalog, TokenEdit};
use crate::tree::{Edit, Library};

/// How a call went.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum CallStatus {
    /// It ran.
    Ok,
    /// It was malformed, or the host vetoed it. The model may try again.
    Malformed,
    /// The guard refused a value.
    Refused,
    /// It was not run, because an earlier call failed.
    Skipped,
}

/// The answer to one call.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ToolResult {
    /// How it went. Unless it is `Ok`, the call changed nothing.
    pub status: CallStatus,
    /// What the model is told.
    pub content: String,
    /// What the model is shown with it: the picture that `readSubtree` was asked for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Image>,
    /// The guard's questions, if it refused.
    pub clarifications: Vec<Clarification>,
}

impl ToolResult {
    pub(crate) fn new(status: CallStatus, content: impl Into<String>) -> Self {
        Self { status, content: content.into(), images: Vec::new(), clarifications: Vec::new() }
    }

    fn refused(clarifications: Vec<Clarification>) -> Self {
        let mut content =
            String::from("Refused, and nothing was changed. Do not try another value. Ask the user:");
        for clarification in &clarifications {
            content += &format!("\n{}", quoted_up_to(&clarification.question, 400));
        }
        Self { clarifications, ..Self::new(CallStatus::Refused, content) }
    }
}

/// The twelve tools on a working copy, for a caller that brings its own loop.
///
/// Each call is atomic and guarded, later reads see earlier writes, and the host hears nothing until `commit`.
///
/// ```
/// use garzone::{CallStatus, Document, Session};
///
/// let mut document = Document::parse(r#"{"id": "title", "type": "text"}"#)?;
/// let mut session = Session::open(&mut document)?;
/// let raw = session.call("setProp", r#"{"nodeIds": ["title"], "props": {"color": "red"}}"#)?;
/// assert_eq!(raw.status, CallStatus::Refused);
/// session.call("setProp", r#"{"nodeIds": ["title"], "props": {"color": "text-primary"}}"#)?;
/// assert_eq!(session.commit("Colour the title")?.edits.len(), 1);
/// # Ok::<(), garzone::Error>(())
/// ```
pub struct Session<P> {
    /// Whether a commit or a discard has outdated the catalog and the selection.
    is_stale: bool,
    state: SessionState<P>,
}

impl<P: ToolPort> Session<P> {
    /// Reads the port's catalog and selection. Pass `&mut port` to keep the port.
    pub fn open(port: P) -> Result<Self> {
        Self::open_with(port, SessionOptions::default())
    }

    /// Like [`open`](Self::open), with a fence, a read budget or a way to cancel.
    pub fn open_with(port: P, options: SessionOptions) -> Result<Self> {
        Ok(Self { is_stale: false, state: SessionState::open(port, options)? })
    }

    fn tools(&mut self) -> Result<&mut ToolContext<'_>> {
        if self.is_stale {
            self.state.refresh()?;
            self.is_stale = false;
        }
        self.state.copy.renew_draft()?;
        Ok(&mut self.state)
    }

    /// Runs one tool on arguments in JSON. A call that fails leaves earlier ones standing.
    ///
    /// # Errors
    /// Only if the port fails or the session is cancelled. A bad call is a [`ToolResult`].
    pub fn call(&mut self, name: &str, arguments: &str) -> Result<ToolResult> {
        run(self.tools()?, name, arguments, true)
    }

    /// Like [`call`](Self::call), but keeps none of its edits.
    pub fn check(&mut self, name: &str, arguments: &str) -> Result<ToolResult> {
        run(self.tools()?, name, arguments, false)
    }

    /// The system message: the rules, the caller's `instructions`, what the document's format can hold, and the tokens.
    pub fn system_message(&mut self) -> Result<Message> {
        self.system_message_for(Audience::CapableModel)
    }

    pub(crate) fn system_message_for(&mut self, audience: Audience) -> Result<Message> {
        let tools = self.tools()?;
        let format_rules = tools.copy.draft().and_then(Draft::format_rules);
        let briefing = Briefing { audience, instructions: tools.instructions.as_deref(), format_rules };
        Ok(system_message(&tools.catalog, &briefing))
    }

    /// The selection, or else the page, and what the host offers for reuse: marked as data, within the budget.
    pub fn overview(&mut self) -> Result<String> {
        self.overview_as(View::WHOLE)
    }

    pub(crate) fn overview_as(&mut self, view: View) -> Result<String> {
        overview(self.tools()?, view)
    }

    /// The stand-ins for long ids that the model was shown.
    pub(crate) fn stand_ins(&mut self) -> &mut StandIns {
        &mut self.state.stand_ins
    }

    /// Whether `readSubtree` can give a picture, from the host or from Garzone's own layout.
    pub(crate) fn can_draw(&mut self) -> bool {
        can_draw(&mut self.state)
    }

    /// `text` with the ids that it quotes as the model knows them.
    #[cfg(feature = "mcp")]
    pub(crate) fn with_stand_ins(&mut self, text: String) -> Result<String> {
        let tools: &mut ToolContext<'_> = &mut self.state;
        tools.with_stand_ins(text)
    }

    /// Lets pictures show the image files that a request names or has.
    pub(crate) fn allow_images_of(&mut self, request: &str, images: &[Image]) {
        self.state.pictures.request = request.into();
        self.state.pictures.request_files = images.iter().filter_map(Image::path).map(Into::into).collect();
    }

    /// Keeps the images that the waiting edits name out of pictures, even once those are saved. `is_used` tells
    /// those that the design has already.
    #[cfg(feature = "mcp")]
    pub(crate) fn withhold_new_images(&mut self, is_used: impl Fn(&str) -> bool) {
        let SessionState { copy, pictures, .. } = &mut self.state;
        crate::tree::for_each_value(copy.edits(), |key, value| {
            let source = value.as_str().filter(|source| key == "src" && !is_used(source));
            pictures.unreviewed.extend(source.map(Into::into));
        });
    }

    /// With a reason to withhold them, the model is told that in place of a picture.
    pub(crate) fn limit_pictures(&mut self, withheld: Option<&'static str>, earlier_in_turn: usize) {
        self.state.pictures.withheld = withheld;
        self.state.pictures.earlier_in_turn = earlier_in_turn;
    }

    /// What the user is to be told, if the host has vetoed an edit since this was last called.
    pub(crate) fn take_veto(&mut self) -> Option<Clarification> {
        self.state.copy.take_veto()
    }

    /// The raw colours in `request`, as far as what was read can tell them from text.
    pub(crate) fn raw_colors<'r>(&self, request: &'r str) -> Vec<&'r str> {
        raw_colors(request, self.state.copy.known_nodes(), self.catalog())
    }

    /// The guard's question, if `request` asks for a raw value and the edits put a token or a step in its place.
    pub(crate) fn substitution(&mut self, request: &str) -> Result<Option<Clarification>> {
        Ok(substitution(&mut self.state, request)?.map(|asked| for_user(asked, &self.state)))
    }

    /// The tools that it runs: the twelve, and `setTokenValue` if that was granted and the host takes token edits.
    pub fn tool_specs(&self) -> &'static [ToolSpec] {
        self.offer().specs()
    }

    pub(crate) fn offer(&self) -> ToolOffer {
        ToolOffer { edit_tokens: self.state.may_edit_tokens(), ..ToolOffer::ALL }
    }

    /// What a model is to be told of the grant, if it has one.
    pub(crate) fn grant_note(&self) -> Option<String> {
        self.state.may_edit_tokens().then(|| self.state.edit_tokens.note())
    }

    /// The catalog that values are held to.
    pub fn catalog(&self) -> &Catalog {
        &self.state.catalog
    }

    /// The edits so far.
    pub fn edits(&self) -> &[Edit] {
        self.state.copy.host_edits()
    }

    /// The token edits so far. Their counts of layers are made when they are [proposed](Self::propose).
    pub fn token_edits(&self) -> &[TokenEdit] {
        self.state.copy.token_edits()
    }

    /// The problems that the edits so far add or worsen, and what went unchecked.
    pub fn problems(&mut self) -> Result<ProblemReport> {
        let tools: &mut ToolContext<'_> = &mut self.state;
        // A check that was cancelled has left work to do.
        tools.check_call(true)?;
        let mut report = tools.memory.checks.added.report();
        tools.copy.restore_ids(report.problems.iter_mut().map(|problem| &mut problem.node_id));
        report.unchecked.extend(Library::unchecked(&tools.host.libraries));
        Ok(report)
    }

    /// The edits so far as a change to apply later, perhaps on another thread. It has no edits if they cancel out.
    pub fn propose(&mut self, label: &str) -> Proposal {
        self.propose_with(label, |copy| copy.host_edits().to_vec())
    }

    /// Like [`propose`](Self::propose), with no copy made of the edits.
    pub(crate) fn finish(mut self, label: &str) -> (Proposal, P) {
        (self.propose_with(label, WorkingCopy::take_edits), self.into_port())
    }

    fn propose_with(&mut self, label: &str, edits: fn(&mut WorkingCopy<P>) -> Vec<Edit>) -> Proposal {
        let tools: &mut ToolContext<'_> = &mut self.state;
        // A port that cannot be read fails the commit too.
        _ = tools.count_followers();
        let catalogs = [tools.original_catalog(), &tools.catalog].map(Catalog::clone);
        let copy = &mut self.state.copy;
        let (is_as_read, read_set) = (copy.is_as_read(), copy.read_set());
        let edits = if is_as_read { Vec::new() } else { edits(copy) };
        Proposal::new(label, edits, copy.token_edits().to_vec(), read_set, catalogs)
    }

    /// Applies the edits as one undo step, if there are any, and starts afresh.
    ///
    /// # Errors
    /// As [`Proposal::apply`]. The edits are kept then.
    pub fn commit(&mut self, label: &str) -> Result<Change> {
        let proposal = self.propose(label);
        if !proposal.change().is_empty() {
            proposal.apply(&mut self.state.copy.port, &self.state.copy.cancel)?;
        }
        self.start_afresh();
        Ok(proposal.into_change())
    }

    /// Drops the edits and all that was read, and starts afresh.
    pub fn discard(&mut self) {
        let tools: &mut ToolContext<'_> = &mut self.state;
        tools.catalog = tools.original_catalog().clone();
        self.start_afresh();
    }

    fn start_afresh(&mut self) {
        self.state.copy.clear();
        self.state.memory = ResponseState::default();
        self.is_stale = true;
    }

    /// The port.
    pub fn port(&self) -> &P {
        &self.state.copy.port
    }

    /// The port. Changing its document counts as an edit by the user.
    pub fn port_mut(&mut self) -> &mut P {
        &mut self.state.copy.port
    }

    /// Ends the session, dropping any edits.
    pub fn into_port(self) -> P {
        self.state.copy.port
    }
}

impl<P: ToolPort> fmt::Debug for Session<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("edits", &self.edits()).finish_non_exhaustive()
    }
}

/// A question as the caller gets it.
fn for_user(mut asked: Clarification, tools: &ToolContext<'_>) -> Clarification {
    tools.copy.restore_ids(&mut asked.node_id);
    offer_token(asked, &tools.catalog)
}

fn run(tools: &mut ToolContext<'_>, name: &str, arguments: &str, keep: bool) -> Result<ToolResult> {
    let arguments = tools.with_ids(arguments)?;
    tools.begin_call();
    let attempt = dispatch(tools, name, &arguments);
    let attempt = std::mem::take(&mut tools.memory.faults).settle(attempt);
    let attempt = std::mem::take(&mut tools.questions).settle(attempt);
    let attempt = attempt.and_then(|content| Ok(content + &tools.check_call(keep)?));
    let images = std::mem::take(&mut tools.pictures.drawn);
    if attempt.is_err() || !keep {
        tools.roll_back_call();
    }
    tools.copy.end_call();
    match attempt {
        Ok(content) => {
            Ok(ToolResult { images, ..ToolResult::new(CallStatus::Ok, tools.with_stand_ins(content)?) })
        }
        Err(CallError::Malformed(advice)) => {
            Ok(ToolResult::new(CallStatus::Malformed, tools.with_stand_ins(format!("Error: {advice}"))?))
        }
        Err(CallError::Refused(questions)) => {
            Ok(ToolResult::refused(questions.into_iter().map(|asked| for_user(asked, tools)).collect()))
        }
        Err(CallError::Fatal(error)) => Err(error),
    }
}

fn dispatch(tools: &mut ToolContext<'_>, name: &str, arguments: &str) -> CallResult<String> {
    let all = TOOLS.iter().chain(tools.edit_tokens.is_given().then_some(&GRANTED_TOOL));
    if name == GRANTED_TOOL.name && tools.edit_tokens.is_given() && !tools.host.token_edits {
        malformed!(
            "The tokens cannot be changed here: they come from another file, or the editor takes no such edit."
        );
    }
    let Some(tool) = all.clone().find(|tool| tool.name == name) else {
        let names: Vec<&str> = all.map(|tool| tool.name).collect();
        malformed!("There is no tool {}. The tools are: {}.", quoted(name), names.join(", "));
    };
    let first_edit = tools.copy.edits().len();
    let (mut report, wants_picture) = run_each(tools, tool, arguments)?;
    host_accepts_call(tools)?;
    // A swap is meant to reach everywhere.
    let followers = if name == "swapToken" { Vec::new() } else { followers(tools, first_edit)? };
    tools.memory.notes.drain(..).chain(followers).for_each(|note| report.extend([" ", &note]));
    #[cfg(feature = "render")]
    report.push_str(&super::write::icon_names::check_icon_names(tools, first_edit)?);
    if wants_picture && !is_read_tool(name) {
        add_pictures_of_edits(&mut report, tools, first_edit)?;
    }
    Ok(report)
}
