// Bad arguments and ports that lie give an error, never a crash.
#include "host.h"

#define INVALID(...) FAILS(GARZONE_ERROR_INVALID_INPUT, __VA_ARGS__)

static garzone_catalog *seed, *catalog;
static garzone_document *page, *document;
static garzone_verdict *verdict;
static garzone_agent *agent;
static garzone_provider *provider;
static garzone_response *response;
static garzone_conversation *conversation;
static garzone_session *session;
static char *text;

static void null_handles(void) {
  INVALID("`out` is NULL", garzone_catalog_seed, NULL);
  INVALID("`paths`", garzone_catalog_load, NULL, 1, NULL, &catalog);
  INVALID("`names`", garzone_catalog_from_sources, NULL, NULL, 1, NULL, &catalog);
  INVALID("`catalog`", garzone_catalog_with_options, NULL, NULL, &catalog);
  INVALID("`catalog`", garzone_catalog_to_json, NULL, &text);
  INVALID("`catalog`", garzone_check_prop, "color", "red", NULL, &verdict);
  INVALID("`catalog`", garzone_check_prop_json, "gap", "8", NULL, &verdict);
  INVALID("`verdict`", garzone_verdict_to_json, NULL, &text);
  INVALID("`catalog`", garzone_compose_token_context_message, NULL, &text);
  INVALID("`catalog`", garzone_compose_token_context_message_for_code, NULL, &text);
  INVALID("`port`", garzone_check_port, NULL, &text);
  INVALID("`driver`", garzone_provider_from_driver, NULL, &provider);
  INVALID("`provider`", garzone_provider_requests, NULL, &text);
  INVALID("`provider`", garzone_provider_turn, NULL, "[]", NULL, NULL, NULL, NULL, &text);
  INVALID("`conversation`", garzone_conversation_to_json, NULL, &text);
  INVALID("`conversation`", garzone_conversation_mark_undone, NULL);
  INVALID("`response`", garzone_response_to_json, NULL, &text);
  INVALID("`response`", garzone_response_apply, NULL, NULL);
  INVALID("`port`", configure_garzone, NULL, &agent);
  INVALID("`agent`", garzone_agent_set_port, NULL, NULL);
  INVALID("`agent`", garzone_agent_set_provider, NULL, NULL);
  INVALID("`agent`", garzone_agent_subscribe_config, NULL, NULL, NULL, NULL, NULL);
  INVALID("`agent`", garzone_agent_unsubscribe_config, NULL, 1);
  INVALID("`agent`", garzone_agent_run, NULL, "Hi", NULL, &response);
  INVALID("`agent`", garzone_agent_apply, NULL, NULL);
  INVALID("`port`", garzone_session_open, NULL, NULL, NULL, &session);
  INVALID("`session`", garzone_session_call, NULL, "getSelection", "{}", &text);
  INVALID("`session`", garzone_session_check, NULL, "getSelection", "{}", &text);
  INVALID("`path`", garzone_catalog_from_config, NULL, &catalog);
  INVALID("`session`", garzone_session_overview, NULL, &text);
  INVALID("`session`", garzone_session_catalog, NULL, &catalog);
  INVALID("`session`", garzone_session_edits, NULL, &text);
  INVALID("`session`", garzone_session_commit, NULL, "Label");
  INVALID("`session`", garzone_session_discard, NULL);
  INVALID("`ids`", garzone_document_select, page, NULL, 1);
  INVALID("`catalog`", garzone_document_set_tokens, page, NULL);
  INVALID("`document`", garzone_document_undo, NULL, &text);
  INVALID("`document`", garzone_document_save, NULL, NULL);
  INVALID("`document`", garzone_lint_document, NULL, &text);
  INVALID("`document`", garzone_fix_document, NULL, NULL);
  INVALID("`paths`", garzone_lint_paths, NULL, 1, NULL, NULL, NULL, &text);
  INVALID("`document`", garzone_preview, NULL, NULL, &text);
  garzone_picture *picture;
  INVALID("`document`", garzone_document_render, NULL, NULL, NULL, &picture);
  CHECK(!picture && !garzone_picture_png(NULL) && !garzone_picture_size(NULL) && !garzone_picture_info(NULL));
  INVALID("`document`", garzone_preview_layers, NULL, NULL, 0, &text);
  INVALID("`provider`", garzone_provider_info, NULL, &text);
  INVALID("`exchange`", garzone_exchange_request, NULL, &text);
  INVALID("`account`", garzone_account_usage, NULL, &text);
  INVALID("`conversation`", garzone_account_save, NULL, "site", "hero", NULL, 0, NULL, &text);
  CHECK(garzone_exchange_feed(NULL, NULL, NULL, 1) && garzone_exchange_finish(NULL, NULL));
  CHECK(garzone_catalog_seed(NULL, NULL) == GARZONE_ERROR_INVALID_INPUT);
  CHECK(garzone_reply_set(NULL, "1", 1) && garzone_reply_set_catalog(NULL, seed) && garzone_reply_fail(NULL, NULL));
  CHECK(garzone_reply_stream(NULL, NULL, 0) == GARZONE_ERROR_INVALID_INPUT);
}

static void null_in_getters_and_frees(void) {
  CHECK(!garzone_error_message(NULL) && !garzone_error_committed(NULL) && !garzone_cancel_is_requested(NULL));
  CHECK(!garzone_verdict_value(NULL) && !garzone_verdict_question(NULL));
  CHECK(!garzone_event_type(NULL) && !garzone_event_text(NULL) && !garzone_event_json(NULL));
  CHECK(!garzone_response_outcome(NULL) && !garzone_response_text(NULL));
  CHECK_HAS(garzone_status_name(-7), "unknown");
  garzone_cancel_request(NULL), garzone_cancel_free(NULL), garzone_error_free(NULL), garzone_string_free(NULL);
  garzone_catalog_free(NULL), garzone_verdict_free(NULL), garzone_provider_free(NULL), garzone_agent_free(NULL);
  garzone_conversation_free(NULL), garzone_response_free(NULL), garzone_session_free(NULL);
  garzone_document_free(NULL);
}

static void a_failure_clears_the_output(void) {
  catalog = seed;
  INVALID("`json`", garzone_catalog_from_json, NULL, &catalog);
  CHECK(catalog == NULL);
}

static void each_required_json(const char *bad, const char *said) {
  INVALID(said, garzone_catalog_from_json, bad, &catalog);
  INVALID(said, garzone_check_prop_json, "gap", bad, seed, &verdict);
  INVALID(said, garzone_provider_scripted, bad, &provider);
  INVALID(said, garzone_provider_turn, NULL, bad, NULL, NULL, NULL, NULL, &text);
  INVALID(said, garzone_document_parse, bad, &document);
  INVALID(said, garzone_document_commit, page, bad);
}

static void each_optional_json(const char *bad, const char *said) {
  const garzone_port port = {.struct_size = sizeof port, .document = page};
  const garzone_run_options options = {.struct_size = sizeof options, .options_json = bad};
  INVALID(said, garzone_catalog_with_options, seed, bad, &catalog);
  INVALID(said, garzone_conversation_new, bad, &conversation);
  INVALID(said, garzone_session_open, &port, bad, NULL, &session);
  INVALID(said, garzone_document_set_options, page, bad);
  INVALID(said, garzone_lint_paths, NULL, 0, seed, bad, NULL, &text);
  CHECK(garzone_provider_new("ollama/any", bad, &provider, NULL) != GARZONE_OK);
  garzone_agent *scripted = scripted_agent(port, "[]");
  INVALID(said, garzone_agent_run, scripted, "Hi", &options, &response);
  garzone_agent_free(scripted);
}

static void each_text(const char *bad, const char *said) {
  const garzone_port port = {.struct_size = sizeof port, .document = page};
  INVALID(said, garzone_check_prop, bad, "red", seed, &verdict);
  INVALID(said, garzone_check_prop, "color", bad, seed, &verdict);
  INVALID(said, garzone_catalog_load, &bad, 1, NULL, &catalog);
  INVALID(said, garzone_document_open, bad, &document);
  INVALID(said, garzone_document_select, page, &bad, 1);
  INVALID(said, garzone_document_node, page, bad, &text);
  INVALID(said, garzone_lint_css, bad, seed, &text);
  INVALID(said, garzone_lint_source, bad, "a.css", seed, &text);
  INVALID(said, garzone_lint_source, "", bad, seed, &text);
  INVALID(said, garzone_fix_css, bad, seed, NULL, &text);
  garzone_agent *scripted = scripted_agent(port, "[]");
  INVALID(said, garzone_agent_run, scripted, bad, NULL, &response);
  garzone_agent_free(scripted);
  each_required_json(bad, said);
}

static void null_text(void) { each_text(NULL, "is NULL"); }

static void invalid_utf8(void) {
  each_text("caf\xe9", "not UTF-8");
  each_optional_json("caf\xe9", "not UTF-8");
}

static void malformed_and_deep_json(void) {
  char *deep = deep_json();
  const char *inputs[] = {"{\"a\": ", "nonsense", deep};
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
    each_required_json(inputs[i], "");
    each_optional_json(inputs[i], "");
  }
  const garzone_port port = {.struct_size = sizeof port, .document = page};
  OK(garzone_session_open, &port, NULL, NULL, &session);
  GIVES("malformed", garzone_session_call, session, "insertSubtree", deep);
  garzone_session_free(session);
  free(deep);
}

static void an_option_out_of_range(void) {
  const char *options = JSON({"rem": 0});
  FAILS(GARZONE_ERROR_CONFIG, "`rem`", garzone_catalog_with_options, seed, options, &catalog);
  FAILS(GARZONE_ERROR_CONFIG, "`rem`", garzone_document_set_options, page, options);
  FAILS(GARZONE_ERROR_CONFIG, "`rem`", garzone_lint_paths, NULL, 0, NULL, JSON({"options": {"rem": 0}}), NULL, &text);
}

static void a_misplaced_key_is_not_quoted(void) {
  const char *inputs[] = {"\"sk-secret\"", "{\"maxRetries\": \"sk-secret\"}", "{\"sk-secret\": 1}",
                          "{\"format\": \"sk-secret\"}", "{\"headers\": \"sk-secret\"}"};
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
    garzone_error *error;
    CHECK(garzone_provider_new("openai/any", inputs[i], &provider, &error) == GARZONE_ERROR_CONFIG);
    CHECK(!strstr(garzone_error_message(error), "sk-secret"));
    garzone_error_free(error);
  }
}

static void struct_sizes(void) {
  host self = new_host();
  struct {
    garzone_port port;
    void *newer;
  } wide = {port_of(&self), &self};
  wide.port.struct_size = 0;
  INVALID("struct_size is 0", configure_garzone, &wide.port, &agent);
  wide.port.struct_size = sizeof wide;
  INVALID("does not have", configure_garzone, &wide.port, &agent);
  wide.newer = NULL;
  OK(configure_garzone, &wide.port, &agent);
  garzone_agent_free(agent);

  // An older host's struct ends early, and the sanitizer watches the bytes after it.
  wide.port.struct_size = offsetof(garzone_port, check_edit);
  garzone_port *older = memcpy(malloc(wide.port.struct_size), &wide.port, wide.port.struct_size);
  OK(configure_garzone, older, &agent);
  garzone_agent_free(agent);
  free(older);
  wide.port.struct_size = offsetof(garzone_port, commit);
  INVALID("`port.commit` is NULL", configure_garzone, &wide.port, &agent);
  CHECK(self.destroyed == 2);
}

static void run_fails(host self, garzone_status status, const char *said) {
  garzone_agent *scripted = scripted_agent(port_of(&self), RETITLE_SCRIPT);
  const garzone_run_options fenced = {.struct_size = sizeof fenced, .options_json = JSON({"within": ["page"]})};
  FAILS(status, said, garzone_agent_run, scripted, "Retitle", &fenced, &response);
  CHECK(self.commits == 0 && response == NULL);
  garzone_agent_free(scripted);
}

#define LIE(field, value, said)                                                                                        \
  do {                                                                                                                 \
    host self = new_host();                                                                                            \
    self.field = value;                                                                                                \
    run_fails(self, GARZONE_ERROR_PORT, said);                                                                         \
  } while (0)

static void ports_that_lie(void) {
  char *deep = deep_json();
  LIE(title, JSON({"id": "title", "type": "text", "parent": "page", "children": ["page"]}), "read_nodes");
  LIE(title, JSON({"id": "title", "type": "text", "parent": "title"}), "read_nodes");
  LIE(page, JSON({"id": "page", "type": "frame", "children": ["title", "ghost"]}), "ghost");
  LIE(title, JSON({"id": "other", "type": "text"}), "asked for \"title\"");
  LIE(selection, JSON({"root": "ghost"}), "ghost");
  LIE(selection, NULL, "get_selection: cannot read its reply: it set none");
  LIE(selection, "{\"root\": \"caf\xe9\"}", "not UTF-8");
  LIE(nodes, "[]", "0 answers");
  LIE(nodes, "[{", "read_nodes: cannot read its reply");
  LIE(nodes, deep, "read_nodes: cannot read its reply");
  LIE(tokens, deep, "list_tokens: cannot read its reply");
  LIE(commit_status, -1, "commit: the disk is full");
  free(deep);

  host self = new_host();
  self.commit_status = GARZONE_ERROR_CONFLICT;
  run_fails(self, GARZONE_ERROR_CONFLICT, "the disk is full");
}

static void the_conformance_check_finds_a_port_that_applies_nothing(void) {
  host self = new_host();
  const garzone_port port = port_of(&self);
  GIVES("\"ok\":false,\"restored\":true,\"problems\":[{\"check\":\"insert\"", garzone_check_port, &port);
  CHECK(self.destroyed == 0);
}

int main(void) {
  OK(garzone_catalog_seed, &seed);
  OK(garzone_document_parse, PAGE, &page);
  RUN(null_handles);
  RUN(null_in_getters_and_frees);
  RUN(a_failure_clears_the_output);
  RUN(null_text);
  RUN(invalid_utf8);
  RUN(malformed_and_deep_json);
  RUN(an_option_out_of_range);
  RUN(a_misplaced_key_is_not_quoted);
  RUN(struct_sizes);
  RUN(ports_that_lie);
  RUN(the_conformance_check_finds_a_port_that_applies_nothing);
  garzone_document_free(page);
  garzone_catalog_free(seed);
}
