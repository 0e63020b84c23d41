// For the C tests: calls that must pass or fail, and a port whose answers a test can set.
#pragma once

#include "check.h"

// Each takes a function and all its arguments but the error.
#define OK(...) FAILS(GARZONE_OK, "", __VA_ARGS__)
#define FAILS(status, part, function, ...)                                                                             \
  do {                                                                                                                 \
    garzone_error *error_ = (garzone_error *)1;                                                                        \
    const garzone_status returned_ = function(__VA_ARGS__, &error_);                                                   \
    const char *said_ = error_ ? garzone_error_message(error_) : "";                                                   \
    check(returned_ == (status) && garzone_error_status(error_) == (status), #status, said_, __FILE__, __LINE__);      \
    CHECK_HAS(said_, part);                                                                                            \
    garzone_error_free(error_);                                                                                        \
  } while (0)
#define GIVES(part, ...)                                                                                               \
  do {                                                                                                                 \
    char *text_;                                                                                                       \
    OK(__VA_ARGS__, &text_);                                                                                           \
    CHECK_HAS(text_, part);                                                                                            \
    garzone_string_free(text_);                                                                                        \
  } while (0)

typedef struct host {
  const char *selection, *page, *title, *tokens;
  // If set, the whole answer of `read_nodes`.
  const char *nodes;
  garzone_status commit_status;
  int commits, destroyed;
  char change[512];
  void (*on_read)(struct host *);
  garzone_agent *agent;
} host;

// The buffer is gone before Garzone reads the answer, so the sanitizer notices unless it was copied.
static inline garzone_status answer(garzone_reply *reply, const char *json) {
  if (!json) return GARZONE_OK;
  const size_t length = strlen(json);
  char *unterminated = memcpy(malloc(length + 1), json, length);
  const garzone_status status = garzone_reply_set(reply, unterminated, length);
  memset(unterminated, '?', length);
  free(unterminated);
  return status;
}

static inline garzone_status get_selection(void *self, garzone_reply *reply) {
  return answer(reply, ((host *)self)->selection);
}

static inline garzone_status list_tokens(void *self, garzone_reply *reply) {
  return answer(reply, ((host *)self)->tokens);
}

static inline garzone_status read_nodes(void *user_data, const char *ids, garzone_reply *reply) {
  host *self = user_data;
  if (self->on_read) self->on_read(self);
  if (self->nodes) return answer(reply, self->nodes);
  char json[2048] = "[";
  for (const char *id = strchr(ids, '"'); id; id = strchr(strchr(id + 1, '"') + 1, '"')) {
    if (json[1]) strcat(json, ",");
    strcat(json, !strncmp(id, "\"page\"", 6) ? self->page : !strncmp(id, "\"title\"", 7) ? self->title : "null");
  }
  return answer(reply, strcat(json, "]"));
}

static inline garzone_status commit(void *user_data, const char *change, garzone_reply *reply) {
  host *self = user_data;
  if (self->commit_status) return garzone_reply_fail(reply, "the disk is full"), self->commit_status;
  snprintf(self->change, sizeof self->change, "%s", change);
  self->commits++;
  return GARZONE_OK;
}

static inline void destroy(void *self) { ((host *)self)->destroyed++; }

static inline host new_host(void) {
  host self = {0};
  self.selection = JSON({"root": "page", "ids": []});
  self.page = JSON({"id": "page", "type": "frame", "children": ["title"]});
  self.title = JSON({"id": "title", "type": "text", "parent": "page", "props": {"text": "Old"}});
  return self;
}

static inline garzone_port port_of(host *self) {
  return (garzone_port){.struct_size = sizeof(garzone_port),
                        .user_data = self,
                        .destroy = destroy,
                        .get_selection = get_selection,
                        .read_nodes = read_nodes,
                        .list_tokens = list_tokens,
                        .commit = commit};
}

static inline garzone_agent *scripted_agent(garzone_port port, const char *script) {
  garzone_agent *agent;
  garzone_provider *provider;
  OK(configure_garzone, &port, &agent);
  OK(garzone_provider_scripted, script, &provider);
  OK(garzone_agent_set_provider, agent, provider);
  garzone_provider_free(provider);
  return agent;
}

// Arrays nested far deeper than any stack could recurse. Free it.
static inline char *deep_json(void) {
  const size_t depth = 200000;
  char *json = calloc(2 * depth + 1, 1);
  memset(json, '[', depth);
  memset(json + depth, ']', depth);
  return json;
}
