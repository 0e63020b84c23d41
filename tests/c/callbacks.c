// Who owns what, and what a callback may do to the handles that led to it.
#include "host.h"

static garzone_response *response;

static void a_port_in_c_gets_one_commit_and_is_destroyed_once(void) {
  host self = new_host();
  garzone_agent *agent = scripted_agent(port_of(&self), RETITLE_SCRIPT);
  OK(garzone_agent_run, agent, "Retitle", NULL, &response);
  CHECK(self.commits == 1 && self.destroyed == 0);
  CHECK_HAS(self.change, "{\"op\":\"set\",\"id\":\"title\",\"key\":\"text\",\"value\":\"New\",\"was\":\"Old\"}");
  garzone_agent_free(agent);
  CHECK(self.destroyed == 1 && garzone_response_outcome(response) == GARZONE_OUTCOME_COMMITTED);
  CHECK_HAS(garzone_response_text(response), "All done.");
  garzone_response_free(response);
}

static void after_a_failure_the_host_still_owns_its_data(void) {
  host self = new_host();
  const garzone_port port = port_of(&self);
  garzone_session *session;
  FAILS(GARZONE_ERROR_INVALID_INPUT, "`out`", configure_garzone, &port, NULL);
  self.selection = "[";
  FAILS(GARZONE_ERROR_PORT, "get_selection", garzone_session_open, &port, NULL, NULL, &session);
  CHECK(self.destroyed == 0);
}

static void reenter(host *self) {
  garzone_response *inner;
  const garzone_port port = port_of(self);
  FAILS(GARZONE_ERROR_BUSY, "the agent is in use", garzone_agent_run, self->agent, "Again", NULL, &inner);
  FAILS(GARZONE_ERROR_BUSY, "the agent is in use", garzone_agent_set_port, self->agent, &port);
  FAILS(GARZONE_ERROR_BUSY, "the agent is in use", garzone_agent_unsubscribe_config, self->agent, 1);
  self->on_read = NULL;
}

static void reentry_is_busy_and_does_no_harm(void) {
  host self = new_host();
  self.on_read = reenter;
  self.agent = scripted_agent(port_of(&self), RETITLE_SCRIPT);
  OK(garzone_agent_run, self.agent, "Retitle", NULL, &response);
  CHECK(!self.on_read && self.commits == 1 && self.destroyed == 0);
  garzone_response_free(response);
  garzone_agent_free(self.agent);
}

static garzone_run_options doomed = {.struct_size = sizeof doomed};

static void free_everything(host *self) {
  garzone_agent_free(self->agent);
  garzone_conversation_free(doomed.conversation);
  garzone_cancel_free((garzone_cancel *)doomed.cancel);
  CHECK(self->destroyed == 0);
  self->on_read = NULL;
}

static void freeing_from_a_callback_waits_for_the_call(void) {
  host self = new_host();
  self.on_read = free_everything;
  self.agent = scripted_agent(port_of(&self), RETITLE_SCRIPT);
  doomed.cancel = garzone_cancel_new();
  OK(garzone_conversation_new, NULL, &doomed.conversation);
  OK(garzone_agent_run, self.agent, "Retitle", &doomed, &response);
  CHECK(self.commits == 1 && self.destroyed == 1);
  garzone_response_free(response);
}

static void note_change(void *self, const char *changed) { strcat(strcat(((host *)self)->change, changed), " "); }

static void listeners_hear_of_a_new_port_and_provider(void) {
  host first = new_host(), second = new_host(), listener = new_host(), stayer = new_host();
  const garzone_port port = port_of(&second);
  garzone_agent *agent = scripted_agent(port_of(&first), "[]");
  garzone_provider *provider;
  uint64_t subscription;
  OK(garzone_agent_subscribe_config, agent, note_change, &listener, destroy, &subscription);
  OK(garzone_agent_subscribe_config, agent, note_change, &stayer, destroy, NULL);
  OK(garzone_agent_set_port, agent, &port);
  CHECK(first.destroyed == 1 && listener.destroyed == 0);
  OK(garzone_agent_unsubscribe_config, agent, subscription);
  OK(garzone_provider_scripted, "[]", &provider);
  OK(garzone_agent_set_provider, agent, provider);
  CHECK(!strcmp(listener.change, "port ") && !strcmp(stayer.change, "port provider ") && listener.destroyed == 1);
  garzone_provider_free(provider);
  garzone_agent_free(agent);
  CHECK(first.destroyed == 1 && second.destroyed == 1 && listener.destroyed == 1 && stayer.destroyed == 1);
}

static garzone_status fail_on(void *type, const garzone_event *event) {
  CHECK_HAS(garzone_event_json(event), garzone_event_type(event));
  return strcmp(garzone_event_type(event), type) ? GARZONE_OK : GARZONE_ERROR_IO;
}

static void an_event_callback_that_fails_learns_whether_it_was_too_late(void) {
  for (int is_late = 0; is_late < 2; is_late++) {
    host self = new_host();
    garzone_agent *agent = scripted_agent(port_of(&self), RETITLE_SCRIPT);
    const garzone_run_options options = {
        .struct_size = sizeof options, .on_event = fail_on, .user_data = is_late ? "done" : "edit"};
    garzone_error *error;
    CHECK(garzone_agent_run(agent, "Retitle", &options, &response, &error) == GARZONE_ERROR_IO);
    CHECK(garzone_error_committed(error) == is_late && self.commits == is_late);
    garzone_error_free(error);
    garzone_agent_free(agent);
  }
}

static void a_pending_response_outlives_its_agent_and_notices_conflicts(void) {
  host self = new_host();
  const garzone_port port = port_of(&self);
  garzone_agent *agent = scripted_agent(port, RETITLE_SCRIPT);
  const garzone_run_options review = {.struct_size = sizeof review, .options_json = JSON({"commit": false})};
  OK(garzone_agent_run, agent, "Retitle", &review, &response);
  self.title = JSON({"id": "title", "type": "text", "parent": "page", "props": {"text": "Typed meanwhile"}});
  FAILS(GARZONE_ERROR_CONFLICT, "title", garzone_agent_apply, agent, response);
  garzone_agent_free(agent);
  CHECK(garzone_response_outcome(response) == GARZONE_OUTCOME_PENDING && self.commits == 0);
  self.title = new_host().title;
  OK(garzone_response_apply, response, &port);
  FAILS(GARZONE_ERROR_INVALID_INPUT, "committed", garzone_response_apply, response, &port);
  CHECK(garzone_response_outcome(response) == GARZONE_OUTCOME_COMMITTED && self.commits == 1 && self.destroyed == 1);
  garzone_response_free(response);
}

static void tokens_given_as_json_are_live(void) {
  host self = new_host();
  const garzone_port port = port_of(&self);
  garzone_session *session;
  self.tokens = JSON([{"id": "ink", "roles": ["text"], "value": "#111"}]);
  OK(garzone_session_open, &port, NULL, NULL, &session);
  GIVES("ink", garzone_session_call, session, "listTokens", "{}");
  self.tokens = JSON([{"id": "soot", "roles": ["text"], "value": "#111"}]);
  OK(garzone_session_discard, session);
  GIVES("soot", garzone_session_call, session, "listTokens", "{}");
  self.tokens = "null";
  OK(garzone_session_discard, session);
  GIVES("text-primary", garzone_session_call, session, "listTokens", "{}");
  garzone_session_free(session);
  CHECK(self.destroyed == 1);
}

static garzone_status lock_all(void *self, const char *edit, garzone_reply *reply) {
  garzone_document *document = self;
  GIVES("Old", garzone_document_to_text, document);
  CHECK_HAS(edit, "\"op\":\"set\"");
  return answer(reply, JSON("it is locked"));
}

static void a_callback_can_stand_beside_a_document(void) {
  garzone_port port = {.struct_size = sizeof port, .check_edit = lock_all};
  garzone_session *session;
  OK(garzone_document_parse, PAGE, &port.document);
  port.user_data = port.document;
  OK(garzone_session_open, &port, NULL, NULL, &session);
  GIVES("it is locked", garzone_session_call, session, "setProp", RETITLE);
  garzone_document_free(port.document);
  GIVES("Old", garzone_session_overview, session);
  garzone_session_free(session);
}

static garzone_reply *open_reply;

// It ignores what garzone_reply_stream returns, as a careless host would.
static garzone_status speak(void *self, const char *request, garzone_reply *reply) {
  (void)self;
  CHECK_HAS(request, "{\"messages\":[{\"role\":\"user\",\"content\":\"Hi\"}],\"tools\":[]}");
  open_reply = reply;
  garzone_reply_stream(reply, "Hel\0o", 5);
  answer(reply, JSON({"message": {"role": "assistant", "content": "Hello"}, "finish": "stop"}));
  return GARZONE_OK;
}

static garzone_status hear_text(void *status, const garzone_event *event) {
  CHECK(!strcmp(garzone_event_text(event), "Hel\xef\xbf\xbdo"));
  CHECK(garzone_reply_stream(open_reply, "x", 1) == GARZONE_ERROR_BUSY);
  return *(garzone_status *)status;
}

static void a_driver_streams_and_cannot_hide_a_failure(void) {
  host self = new_host();
  const garzone_driver driver = {.struct_size = sizeof driver, .user_data = &self, .destroy = destroy, .turn = speak};
  const char *messages = JSON([{"role": "user", "content": "Hi"}]);
  garzone_provider *provider;
  garzone_status status = GARZONE_OK;
  char *turn;
  OK(garzone_provider_from_driver, &driver, &provider);
  GIVES("\"content\":\"Hello\"", garzone_provider_turn, provider, messages, NULL, NULL, hear_text, &status);
  status = GARZONE_ERROR_CANCELLED;
  FAILS(status, "on_event", garzone_provider_turn, provider, messages, NULL, NULL, hear_text, &status, &turn);
  garzone_provider_free(provider);
  CHECK(self.destroyed == 1);
}

int main(void) {
  RUN(a_port_in_c_gets_one_commit_and_is_destroyed_once);
  RUN(after_a_failure_the_host_still_owns_its_data);
  RUN(reentry_is_busy_and_does_no_harm);
  RUN(freeing_from_a_callback_waits_for_the_call);
  RUN(listeners_hear_of_a_new_port_and_provider);
  RUN(an_event_callback_that_fails_learns_whether_it_was_too_late);
  RUN(a_pending_response_outlives_its_agent_and_notices_conflicts);
  RUN(tokens_given_as_json_are_live);
  RUN(a_callback_can_stand_beside_a_document);
  RUN(a_driver_streams_and_cannot_hide_a_failure);
}
