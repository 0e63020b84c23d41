//! Runs one response: takes the model's turns, runs their calls, and commits at most once.
//!
//! `Run::start` opens a session and builds the first messages. `Run::converse` then loops: it takes a turn from the
//! driver, runs the turn's calls on the session's working copy, and adds their results to the messages. The loop
//! ends when a turn has no calls, or when there is a question for the user.
//!
//! After a malformed call, the rest of that turn's writes are skipped, and the model is told to send them again. A
//! value that the guard refuses stops all writing: later writes of that turn are only checked, so that their
//! questions come together, and the model gets one more turn to relay them.
//!
//! `Run::finish` decides the outcome. It commits only if there is no question and no failed write was left
//! unmended. Any error before the commit drops the working copy, which leaves the host's design as it was.

use std::borrow::Cow;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::conversation::{Conversation, size, trimmed};
use super::driver::{Driver, Progress, TurnRequest};
use super::event::Event;
use super::examples::worked_examples;
use super::lost::{Lost, Resends};
use super::reply::{ReplyFilter, lacks_opening_tag};
use super::request::{Listener, Request, RunOptions};
use super::response::{Outcome, Response};
use super::{images, prompt};
use crate::cancel::Cancel;
use crate::context::Audience;
use crate::error::{Error, ErrorKind, Result};
use crate::guard::{Clarification, Reason};
use crate::layout::problems::ProblemReport;
use crate::message::{Finish, Image, Message, Speaker, ToolCall, ToolSpec, Turn, Usage};
use crate::port::ToolPort;
use crate::tools::{
    CallStatus, Session, SessionOptions, StandIns, StreamExpander, ToolOffer, ToolResult, View, is_read_tool,
    tokens_of,
};

/// Runs one request on a port with a driver. [`Agent::run`](super::Agent::run) is a thin wrapper around it.
///
/// # Errors
/// Nothing is committed then, unless the error says [`committed`](Error::committed).
pub fn respond<'a>(
    port: &mut dyn ToolPort,
    driver: &mut dyn Driver,
    request: impl Into<Request<'a>>,
) -> Result<Response> {
    run(port, driver, request.into())
}

fn run(port: &mut dyn ToolPort, driver: &mut dyn Driver, request: Request<'_>) -> Result<Response> {
    let Request { text, images, mut options, cancel, conversation, listener } = request;
    options.examples.get_or_insert_with(|| driver.needs_examples());
    let mut output = Output {
        listener,
        has_failed: false,
        text: String::new(),
        usage: Usage::default(),
        ids: StreamExpander::default(),
    };
    let ended = Run::start(port, &mut output, text, &options, &cancel, conversation.as_deref())
        .and_then(|run| run.with_images(text, images, driver.takes_images(), &options))
        .and_then(|run| run.finish(driver, text, &options));
    let (response, messages, stand_ins) = match ended {
        Ok(ended) => ended,
        Err(error) => {
            let error = error.with_usage(output.usage);
            // The first failure is the one to report.
            let _ = output.emit(Event::Error(&error));
            return Err(error);
        }
    };
    let heard = output.emit(Event::Done(&response));
    let is_committed = response.outcome == Outcome::Committed;
    if let Some(conversation) = conversation.filter(|_| heard.is_ok() || is_committed) {
        conversation.record(messages, Arc::clone(&response.is_held_back), &stand_ins);
    }
    let heard = heard.map_err(|error| if is_committed { error.after_commit() } else { error });
    heard.map(|()| response).map_err(|error| error.with_usage(output.usage))
}

/// Where events, the reply and its cost go.
struct Output<'a> {
    listener: Option<Listener<'a>>,
    /// Whether the listener has failed. Its errors come back through the driver, and look like the driver's own.
    has_failed: bool,
    text: String,
    /// Replaces the short stand-ins that the model uses for long ids, so that the user reads real ids.
    ids: StreamExpander,
    usage: Usage,
}

impl Output<'_> {
    fn emit(&mut self, event: Event<'_>) -> Result<()> {
        let heard = self.listener.as_mut().map_or(Ok(()), |listener| listener(&event));
        self.has_failed |= heard.is_err();
        heard
    }

    /// Passes on what the filter has ready. `turn_start` is where this turn's text begins.
    fn show(&mut self, filter: &mut ReplyFilter, turn_start: usize) -> Result<()> {
        let (is_retracted, text) = filter.take_visible();
        if is_retracted {
            self.text.truncate(turn_start);
            self.ids.take_rest();
        }
        let text = self.ids.push(text);
        self.say(&text, turn_start)
    }

    fn say(&mut self, text: &str, turn_start: usize) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        }
        if self.text.len() == turn_start && self.text.ends_with(|c: char| !c.is_whitespace()) {
            self.say("\n\n", usize::MAX)?;
        }
        self.text.push_str(text);
        self.emit(Event::TextDelta { text })
    }
}

/// A turn that ended cleanly, and what its text amounts to.
struct ReadTurn {
    turn: Turn,
    has_spoken: bool,
    question: Option<String>,
    lost: Option<Lost>,
}

struct Run<'r, 'a> {
    session: Session<&'r mut dyn ToolPort>,
    output: &'r mut Output<'a>,
    cancel: &'r Cancel,
    tools: &'static [ToolSpec],
    /// Why the model can be shown no picture, if it cannot.
    no_pictures: Option<&'static str>,
    /// The system message, any examples, the history, then this response.
    messages: Vec<Message>,
    /// Where the history starts.
    history_start: usize,
    /// Where the request is.
    request_at: usize,
    clarifications: Vec<Clarification>,
    /// Why a write failed, in the last turn that had writes. While it is set, nothing can be committed.
    unmended: Option<String>,
    /// The question for the user, if that failure was the host's veto.
    veto: Option<Clarification>,
    resends: Resends,
    /// Whether this model has been seen to think with no opening tag.
    lacks_opening_tag: bool,
    turns: u32,
}

impl<'r, 'a> Run<'r, 'a> {
    fn start(
        port: &'r mut dyn ToolPort,
        output: &'r mut Output<'a>,
        text: &str,
        options: &RunOptions,
        cancel: &'r Cancel,
        conversation: Option<&Conversation>,
    ) -> Result<Self> {
        if text.trim().is_empty() || text.len() > Request::MAX_BYTES {
            let (bytes, most) = (text.trim().len(), Request::MAX_BYTES);
            return Err(Error::invalid_input(format!(
                "a request takes 1 to {most} bytes, and this one has {bytes}"
            )));
        }
        if options.max_turns == 0 {
            return Err(Error::invalid_input("the turn limit must be at least 1"));
        }
        cancel.check()?;
        let bounds = SessionOptions {
            within: options.within.clone(),
            read_budget: options.read_budget,
            checks: options.checks,
            edit_tokens: options.edit_tokens.clone(),
            instructions: options.instructions.clone(),
            cancel: cancel.clone(),
        };
        let mut session = Session::open_with(port, bounds)?;
        for id in conversation.map_or(&[][..], Conversation::long_ids) {
            session.stand_ins().shorten(id);
        }
        let with_examples = options.examples == Some(true);
        let audience = if with_examples { Audience::SmallModel } else { Audience::CapableModel };
        let mut messages = vec![session.system_message_for(audience)?];
        if with_examples {
            messages.extend(worked_examples(session.catalog())?);
        }
        let history_start = messages.len();
        messages.extend(trimmed(conversation.map_or(&[], Conversation::messages), options.history_budget));
        let edits_not_applied = conversation.is_some_and(Conversation::edits_not_applied);
        let overview = session.overview_as(if with_examples { View::SMALL_MODEL } else { View::WHOLE })?;
        let (raw_colors, grant) = (session.raw_colors(text), session.grant_note());
        messages.push(prompt::user_message(overview, text, &raw_colors, edits_not_applied, grant));
        let mut history = messages[history_start..].iter();
        let lacks_opening_tag =
            history.any(|message| message.role == Speaker::Assistant && lacks_opening_tag(&message.content));
        Ok(Self {
            tools: ToolOffer { pictures: false, is_brief: with_examples, ..session.offer() }.specs(),
            session,
            output,
            cancel,
            no_pictures: None,
            request_at: messages.len() - 1,
            messages,
            history_start,
            clarifications: Vec::new(),
            unmended: None,
            veto: None,
            resends: Resends::default(),
            lacks_opening_tag,
            turns: 0,
        })
    }

    /// Adds the request's images in place of earlier ones, and decides whether the model may ask for pictures.
    fn with_images(
        mut self,
        text: &str,
        given: Vec<Image>,
        takes_images: bool,
        options: &RunOptions,
    ) -> Result<Self> {
        if !takes_images || !given.is_empty() {
            images::remove(&mut self.messages);
        }
        self.session.allow_images_of(text, &given);
        self.messages[self.request_at].images = images::for_request(given, takes_images)?;
        self.no_pictures = (!takes_images).then_some("you cannot be shown images here");
        // A model that needs examples does better with fewer arguments.
        if takes_images && options.examples != Some(true) && self.session.can_draw() {
            self.tools = self.session.tool_specs();
        }
        Ok(self)
    }

    /// Runs the turns and decides the outcome. Gives the response, the updated history, and the stand-ins for ids
    /// that the history uses.
    fn finish(
        mut self,
        driver: &mut dyn Driver,
        text: &str,
        options: &RunOptions,
    ) -> Result<(Response, Vec<Message>, StandIns)> {
        self.converse(driver, options.max_turns)?;
        self.cancel.check()?;
        // The model cannot get past a veto such as a locked layer, so the user is asked and the response does not
        // fail.
        if let Some(veto) = self.veto.take().filter(|_| self.clarifications.is_empty()) {
            self.ask(veto)?;
        }
        let stand_ins = self.session.stand_ins().clone();
        if let (true, Some(failure)) = (self.clarifications.is_empty(), &self.unmended) {
            let failure = stand_ins.expand(failure);
            let message = format!("the model left a failed call unmended, so nothing was applied. {failure}");
            return Err(Error::new(ErrorKind::Incomplete, message));
        }
        if self.clarifications.is_empty()
            && let Some(question) = self.session.substitution(text)?
        {
            // The user's answer must follow this question, not the model's claim to be done.
            self.messages.pop();
            self.messages.push(Message::assistant(&question.question, Vec::new()));
            self.ask(question)?;
        }
        let ProblemReport { problems, unchecked } = self.session.problems()?;
        let (proposal, port) =
            self.session.finish(&options.label.clone().unwrap_or_else(|| prompt::label(text)));
        let has_edits = !proposal.change().is_empty();
        let outcome = match (self.clarifications.is_empty(), has_edits) {
            (false, _) => Outcome::Asked,
            (true, true) => Outcome::Pending,
            (true, false) => Outcome::Unchanged,
        };
        let mut response = Response {
            outcome,
            real_outcome: outcome,
            text: std::mem::take(&mut self.output.text),
            clarifications: self.clarifications,
            problems,
            unchecked,
            usage: self.output.usage,
            turns: self.turns,
            used_seed_catalog: proposal.used_seed_catalog(),
            proposal,
            is_held_back: Arc::new(AtomicBool::new(has_edits)),
        };
        if outcome == Outcome::Pending && options.commit {
            response.apply_unless(port, self.cancel)?;
        }
        images::remove(&mut self.messages[self.request_at + 1..]);
        self.resends.remove_from(&mut self.messages);
        self.messages.drain(..self.history_start);
        Ok((response, self.messages, stand_ins))
    }

    fn converse(&mut self, driver: &mut dyn Driver, max_turns: u32) -> Result<()> {
        // A question that came with tool calls is asked at the end, unless a later turn goes on writing.
        let mut last_question = None;
        let mut lost_in_a_row = 0;
        while self.clarifications.is_empty() {
            if self.turns == max_turns {
                let message =
                    format!("the model was not done after {max_turns} turns, so nothing was applied");
                return Err(Error::new(ErrorKind::TurnLimit, message));
            }
            let ReadTurn { turn, question, lost, .. } = match self.take_turn(driver) {
                Err(error) if error.kind() == ErrorKind::ContextLength && self.make_room() => {
                    continue;
                }
                taken => taken?,
            };
            let has_calls = !turn.tool_calls().is_empty();
            // A turn that only asks a question commits nothing, so a lost call in it need not be sent again.
            let lost = lost.filter(|_| has_calls || question.is_none());
            if question.is_some() || turn.tool_calls().iter().any(|call| !is_read_tool(&call.name)) {
                last_question = question.map(own_question);
            }
            let is_last = !has_calls && lost.is_none();
            if let Some(question) = last_question.take_if(|_| is_last) {
                self.ask(question)?;
            }
            self.run_calls(turn)?;
            if is_last {
                return Ok(());
            }
            lost_in_a_row = if has_calls { 0 } else { lost_in_a_row + 1 };
            if let Some(lost) = lost.filter(|_| self.clarifications.is_empty()) {
                self.resends.ask(&mut self.messages, &lost, lost_in_a_row)?;
                if lost.may_be_write() {
                    (self.unmended, self.veto) = (Some(lost.cause().into()), None);
                }
            }
        }
        self.relay_questions(driver, max_turns)
    }

    /// Shortens a prompt that was too long for the first turn: halves the history, or drops the examples if there
    /// is no history. Says whether it removed anything.
    fn make_room(&mut self) -> bool {
        if self.turns > 0 {
            return false;
        }
        let history = self.history_start..self.request_at;
        let has_room = match size(&self.messages[history.clone()]) {
            0 => self.messages.drain(1..std::mem::replace(&mut self.history_start, 1)).count() > 0,
            bytes => {
                let kept = trimmed(&self.messages[history.clone()], bytes / 2);
                self.messages.splice(history, kept);
                true
            }
        };
        self.request_at = self.messages.len() - 1;
        has_room
    }

    /// Gives the model one turn to put the guard's questions in its own words. If the model or the network fails,
    /// the questions are still returned. Cancellation or a failure of the host's own code ends the response.
    fn relay_questions(&mut self, driver: &mut dyn Driver, max_turns: u32) -> Result<()> {
        match (self.turns < max_turns).then(|| self.take_turn(driver)) {
            Some(Err(error))
                if matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::Port)
                    || self.output.has_failed =>
            {
                return Err(error);
            }
            Some(Ok(ReadTurn { turn, has_spoken, .. })) => {
                let has_ended = turn.tool_calls().is_empty();
                if has_ended && !has_spoken {
                    self.end_turn(turn.finish, turn.usage)?;
                } else {
                    self.run_calls(turn)?;
                    if has_ended {
                        return Ok(());
                    }
                }
            }
            _ => {}
        }
        // The user's answer needs its question in the history.
        let questions: Vec<&str> = self.clarifications.iter().map(|asked| asked.question.as_str()).collect();
        self.messages.push(Message::assistant(questions.join("\n"), Vec::new()));
        Ok(())
    }

    /// One turn, which must end cleanly.
    fn take_turn(&mut self, driver: &mut dyn Driver) -> Result<ReadTurn> {
        self.cancel.poll()?;
        let (output, cancel) = (&mut *self.output, self.cancel);
        let start = output.text.len();
        output.ids = StreamExpander::new(self.session.stand_ins().clone());
        let mut filter = ReplyFilter::new(self.lacks_opening_tag);
        let mut has_streamed = false;
        images::remove_old_pictures(&mut self.messages[self.request_at + 1..]);
        let request = TurnRequest { messages: &self.messages, tools: self.tools, cancel };
        let turn = driver.turn_with_progress(request, &mut |progress| {
            match progress {
                Progress::Text(piece) => {
                    has_streamed |= !piece.is_empty();
                    filter.push(piece);
                    output.show(&mut filter, start)?;
                }
                Progress::Retry(retry) => output.emit(Event::Retry(retry))?,
            }
            cancel.check()
        });
        self.output.usage += turn.as_ref().map_or_else(Error::usage, |turn| turn.usage);
        let (turn, garbled) = match turn {
            Ok(turn) => (turn, None),
            Err(error) if error.is_garbled_call() => {
                let message = Message::assistant(&self.output.text[start..], Vec::new());
                (
                    Turn { message, finish: Finish::ToolCalls, usage: error.usage() },
                    Some(Lost::Garbled(error)),
                )
            }
            Err(error)
                if !has_streamed
                    && !self.output.has_failed
                    && images::remove_refused(&mut self.messages, self.request_at, &error) =>
            {
                self.no_pictures = Some("the provider refuses them");
                return self.take_turn(driver);
            }
            Err(error) => return Err(error),
        };
        if !has_streamed {
            filter.push(turn.text());
        }
        filter.finish();
        self.lacks_opening_tag |= filter.lacked_opening_tag();
        self.turns += 1;

        let failure = match turn.finish {
            Finish::Stop | Finish::ToolCalls => None,
            Finish::Length => {
                Some((ErrorKind::Truncated, "the model ran out of output; ask for less, or raise its limit"))
            }
            Finish::ContentFilter => {
                Some((ErrorKind::ContentFilter, "the provider withheld the model's answer"))
            }
        };
        let question =
            filter.question().map(|question| self.session.stand_ins().expand(question).into_owned());
        let (lost, has_call_markup) = Lost::find(&turn, &filter, &self.messages[self.request_at..]);
        if question.is_some() || failure.is_none() && !has_call_markup {
            filter.release();
        }
        self.output.show(&mut filter, start)?;
        let rest = std::mem::take(&mut self.output.ids).take_rest();
        self.output.say(&rest, start)?;
        if let Some((kind, why)) = failure {
            self.end_turn(turn.finish, turn.usage)?;
            return Err(Error::new(kind, format!("{why}. Nothing was applied")));
        }
        let has_spoken = question.is_some() || !self.output.text[start..].trim().is_empty();
        Ok(ReadTurn { turn, has_spoken, question, lost: garbled.or(lost) })
    }

    /// Runs a turn's calls in order, and adds the turn and their results to the history.
    fn run_calls(&mut self, turn: Turn) -> Result<()> {
        let Turn { message, finish, usage } = turn;
        let mut message =
            Message { replay: message.replay, ..Message::assistant(message.content, message.tool_calls) };
        give_unique_ids(&mut message.tool_calls);
        let is_relaying = !self.clarifications.is_empty();
        let mut results = Vec::with_capacity(message.tool_calls.len());
        let (mut failure, mut veto): (Option<String>, _) = (None, None);
        let mut pictures = 0;
        for call in &message.tool_calls {
            self.cancel.check()?;
            match self.session.stand_ins().expand(&call.arguments) {
                Cow::Borrowed(_) => self.output.emit(Event::ToolCall(call))?,
                Cow::Owned(arguments) => {
                    self.output.emit(Event::ToolCall(&ToolCall { arguments, ..call.clone() }))?
                }
            }
            let (edits_before, tokens_before) =
                (self.session.edits().len(), self.session.token_edits().to_vec());
            self.session.limit_pictures(self.no_pictures, pictures);
            let ToolResult { status, content, images, clarifications } =
                self.answer(call, is_relaying, failure.is_some())?;
            pictures += images.len();
            self.output.emit(Event::ToolResult {
                id: &call.id,
                name: &call.name,
                status,
                content: &self.session.stand_ins().expand(&content),
            })?;
            for token_edit in self.session.token_edits().iter().filter(|edit| !tokens_before.contains(edit)) {
                self.output.emit(Event::TokenEdit { token_edit })?;
            }
            let is_heard = self.output.listener.is_some();
            for edit in self.session.edits()[edits_before..].iter().filter(|_| is_heard) {
                let tokens = &tokens_of(std::slice::from_ref(edit), self.session.catalog());
                self.output.emit(Event::Edit { edit, tokens })?;
            }
            clarifications.into_iter().try_for_each(|question| self.ask(question))?;
            let own_veto = self.session.take_veto();
            if status == CallStatus::Malformed && failure.is_none() {
                (failure, veto) = (Some(content.clone()), own_veto);
            }
            // Repeating an earlier call does not make up for a write that was lost.
            let is_repeat =
                || self.unmended.is_some() && self.resends.is_repeat(call, &self.messages, self.request_at);
            if !is_read_tool(&call.name) && (failure.is_some() || !is_repeat()) {
                self.unmended.clone_from(&failure);
                self.veto.clone_from(&veto);
            }
            results.push(Message::tool(&call.id, content, status != CallStatus::Ok).with_images(images));
        }
        self.messages.push(message);
        self.messages.append(&mut results);
        self.end_turn(finish, usage)
    }

    fn answer(&mut self, call: &ToolCall, is_relaying: bool, follows_failure: bool) -> Result<ToolResult> {
        let waiting = || ToolResult::new(CallStatus::Skipped, "Not run: the user must answer first.");
        if is_read_tool(&call.name) {
            self.session.call(&call.name, &call.arguments)
        } else if is_relaying {
            Ok(waiting())
        } else if !self.clarifications.is_empty() {
            let checked = self.session.check(&call.name, &call.arguments)?;
            Ok(if checked.status == CallStatus::Refused { checked } else { waiting() })
        } else if follows_failure {
            Ok(ToolResult::new(
                CallStatus::Skipped,
                "Not run, because an earlier call failed. Send it again.",
            ))
        } else {
            self.session.call(&call.name, &call.arguments)
        }
    }

    fn ask(&mut self, question: Clarification) -> Result<()> {
        // One answer serves every layer that the value was meant for.
        let is_same = |asked: &Clarification| match &asked.value {
            Some(_) => {
                (asked.reason, &asked.key, &asked.value) == (question.reason, &question.key, &question.value)
            }
            None => *asked == question,
        };
        if !self.clarifications.iter().any(is_same) {
            self.output.emit(Event::NeedsClarification(&question))?;
            self.clarifications.push(question);
        }
        Ok(())
    }

    fn end_turn(&mut self, finish_reason: Finish, usage: Usage) -> Result<()> {
        self.output.emit(Event::TurnEnd { turn: self.turns, finish_reason, usage })
    }
}

fn own_question(question: String) -> Clarification {
    Clarification {
        reason: Reason::Ambiguous,
        question,
        detail: "The model could not tell what was meant.".into(),
        candidates: Vec::new(),
        key: None,
        value: None,
        node_id: None,
        token_value: None,
    }
}

/// Some providers give calls no ids, or the same id. A new id is nine letters or digits, which every provider
/// takes.
fn give_unique_ids(calls: &mut [ToolCall]) {
    let mut seen = foldhash::HashSet::default();
    for call in calls {
        if call.id.is_empty() || !seen.insert(call.id.clone()) {
            call.id = std::iter::repeat_with(fastrand::alphanumeric).take(9).collect();
        }
    }
}
