// Garzone's C ABI. Made from garzone-ffi by `make header`: do not edit.
//
// These rules hold for every function, and each states what it adds to them.
//
// Errors     A function that can fail returns GARZONE_OK or a GARZONE_ERROR_*. Its last argument may be NULL;
//            otherwise it gets NULL, or an error for garzone_error_free. After a failure, outputs are NULL.
// Ownership  Arguments are borrowed for the call. Each output has its own _free, which accepts NULL; text goes
//            to garzone_string_free, never to free(). A `const char *` result is not yours to free.
// Text       UTF-8 with a closing NUL. JSON may be 128 levels deep. Ids are strings.
// NULL       Allowed where it says so; otherwise GARZONE_ERROR_INVALID_INPUT. Getters give NULL, false or 0.
// Callbacks  They run on the thread of the call that causes them, and must not throw or longjmp. Their
//            arguments last until they return.
// Threads    No handle is tied to a thread. "One call at a time" means that another, from any thread or from
//            a callback, returns GARZONE_ERROR_BUSY at once. A callback may free the handles of its own call;
//            otherwise free a handle only when no other thread is passing it in. Never unload the library.
// Panics     A fault in Garzone is GARZONE_ERROR_INTERNAL. The handles that it struck can then only be freed.

#ifndef GARZONE_H
#define GARZONE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What the library has beside the catalog, the guard and the composer. In the header that is installed with a
// smaller build, what that lacks is not defined.
#define GARZONE_HAS_ENGINE 1  // Ports, agents, sessions, drivers and the providers' wire formats.
#define GARZONE_HAS_NETWORK 1 // Providers over HTTP and TLS, and accounts.
#define GARZONE_HAS_FILES 1   // Documents, lint, the preview and garzone.toml.

// The version of this header.
#define GARZONE_VERSION_MAJOR 0

// See GARZONE_VERSION_MAJOR.
#define GARZONE_VERSION_MINOR 1

// See GARZONE_VERSION_MAJOR.
#define GARZONE_VERSION_PATCH 0

#if (defined(GARZONE_HAS_ENGINE) && defined(GARZONE_HAS_NETWORK))
// One user's conversations, provider keys and usage on a `garzone serve`. Each call on it blocks. A library that
// was built without HTTP lacks its functions.
typedef struct garzone_account garzone_account;
#endif

#if defined(GARZONE_HAS_ENGINE)
// Edits one host's document on request.
typedef struct garzone_agent garzone_agent;

// Stops the work that it was given to. Once cancelled it stays so: make one for each response.
typedef struct garzone_cancel garzone_cancel;
#endif

// A set of design tokens with its options. It never changes.
typedef struct garzone_catalog garzone_catalog;

#if defined(GARZONE_HAS_ENGINE)
// Earlier requests and replies. It holds no key and no system message.
typedef struct garzone_conversation garzone_conversation;

// A design file in memory, Garzone's JSON or .pen, with undo and redo. Put it in a garzone_port to have it edited.
// Calls on it wait for each other and run no callback, so any thread may read or edit it while an agent works on it.
typedef struct garzone_document garzone_document;
#endif

// Why a call failed.
typedef struct garzone_error garzone_error;

#if defined(GARZONE_HAS_ENGINE)
// One step of a response. It lasts until the callback returns.
typedef struct garzone_event garzone_event;

// One turn in a provider's wire format, for a driver that sends the HTTP request itself.
typedef struct garzone_exchange garzone_exchange;
#endif

#if defined(GARZONE_HAS_FILES)
// A node as it was drawn.
typedef struct garzone_picture garzone_picture;
#endif

#if defined(GARZONE_HAS_ENGINE)
// A source of a model's turns.
typedef struct garzone_provider garzone_provider;

// Takes a callback's answer. It lasts until the callback returns.
typedef struct garzone_reply garzone_reply;

// The end of a request that did not fail. It outlives its agent.
typedef struct garzone_response garzone_response;

// The twelve tools on a working copy, for a host that brings its own loop. The port hears no edit until a commit.
typedef struct garzone_session garzone_session;
#endif

// The guard's answer: a value to store, or a question to ask. It never changes.
typedef struct garzone_verdict garzone_verdict;

// GARZONE_OK or a GARZONE_ERROR_*. The numbers never change; new ones may be added.
typedef int32_t garzone_status;

#if defined(GARZONE_HAS_ENGINE)
// A host's document. Start from all zeros. It needs `get_selection`, `read_nodes` and `commit`, or else a
// `document`. A callback answers through `reply` and returns GARZONE_OK; any other status fails the response.
typedef struct garzone_port {
  // sizeof(garzone_port).
  size_t struct_size;
  // Passed to each callback.
  void *user_data;
  // Optional. Called once, when an agent or a session that took this port lets go of it.
  void (*destroy)(void *user_data);
  // Optional. It answers in place of each callback that is NULL, and is kept alive as long as it is needed.
  struct garzone_document *document;
  // Answers {"root": id, "ids": [id]}.
  garzone_status (*get_selection)(void *user_data, struct garzone_reply *reply);
  // Answers an array with one entry for each id: {"id", "type", "props", "parent", "children": [id]}, or null.
  garzone_status (*read_nodes)(void *user_data, const char *ids_json, struct garzone_reply *reply);
  // Optional. Answers a catalog, or JSON as for garzone_catalog_from_json. No answer means the seed catalog.
  garzone_status (*list_tokens)(void *user_data, struct garzone_reply *reply);
  // Applies {"label", "edits", "tokens"} as one undo step, or fails having applied none of it. If
  // `describe` says "tokenEdits": true, it may also have "tokenEdits", which come first.
  garzone_status (*commit)(void *user_data, const char *change_json, struct garzone_reply *reply);
  // Optional. Answers nothing, or a JSON string that tells the model why the edit would be refused.
  garzone_status (*check_edit)(void *user_data, const char *edit_json, struct garzone_reply *reply);
  // Optional. Answers an unused id as a JSON string, or nothing to have Garzone make one.
  garzone_status (*new_id)(void *user_data, struct garzone_reply *reply);
  // Optional. Answers {"props", "types", "components", ...} as in docs/port.md, each of them optional.
  garzone_status (*describe)(void *user_data, struct garzone_reply *reply);
  // Optional. Draws the node `id` as it would be after {"label", "edits", "tokens"}, which it must not apply.
  // Answers with garzone_reply_set_image, or nothing if it has no picture.
  garzone_status (*render)(void *user_data,
                           const char *change_json,
                           const char *id,
                           struct garzone_reply *reply);
  // Optional. Answers an array with one entry for each id: the {"x", "y", "width", "height"} that the node would
  // have in its parent after the change, or null. With it, each write is checked for problems. It is first asked
  // for no ids, where no answer means that the host cannot measure.
  garzone_status (*measure)(void *user_data,
                            const char *change_json,
                            const char *ids_json,
                            struct garzone_reply *reply);
  // Optional. Takes the place of `check_edit` for the array of all the edits of one tool call. Answers an array
  // with null or a string for each. With no answer, `check_edit` is asked about each.
  garzone_status (*check_edits)(void *user_data, const char *edits_json, struct garzone_reply *reply);
} garzone_port;

// A host's own way to a model: its networking, or a model in its process. Start from all zeros.
typedef struct garzone_driver {
  // sizeof(garzone_driver).
  size_t struct_size;
  // Passed to each callback.
  void *user_data;
  // Optional. Called once, when the provider and all agents that use it have let go.
  void (*destroy)(void *user_data);
  // Blocks for one turn on {"messages", "tools"}. It may call garzone_reply_stream meanwhile, and answers
  // {"message": {"role": "assistant", "content", "toolCalls": [{"id", "name", "arguments"}]}, "finish", "usage"},
  // where "finish" is "stop", "tool-calls", "length" or "content-filter".
  garzone_status (*turn)(void *user_data, const char *request_json, struct garzone_reply *reply);
  // Not 0 if `turn` shows its model the "images" of a message: [{"mediaType", "data"}], in base64.
  size_t takes_images;
} garzone_driver;

// Hears an event. Any status but GARZONE_OK stops the response, which then fails with that status.
typedef garzone_status (*garzone_event_callback)(void *user_data, const struct garzone_event *event);

// A GARZONE_OUTCOME_*.
typedef int32_t garzone_outcome;

// A PNG, JPEG, WebP or GIF: either the file at `path`, or `length` bytes in memory.
typedef struct garzone_image {
  // NULL if it is in memory.
  const char *path;
  // NULL if it is a file.
  const void *bytes;
  // How many bytes there are.
  size_t length;
} garzone_image;

// What goes along with a request. Start from all zeros; all but `struct_size` is optional.
typedef struct garzone_run_options {
  // sizeof(garzone_run_options).
  size_t struct_size;
  // {"commit", "within", "maxTurns", "readBudget", "historyBudget", "label", "examples", "checks",
  // "editTokens", "instructions"}, each optional. "editTokens" is true, or a list of the values that tokens may be
  // given.
  const char *options_json;
  // The conversation to continue. A response that fails adds nothing to it, unless it was committed.
  struct garzone_conversation *conversation;
  // Stops the response.
  const struct garzone_cancel *cancel;
  // Hears each event.
  garzone_event_callback on_event;
  // Passed to `on_event`.
  void *user_data;
  // What the model is shown with the request.
  const struct garzone_image *images;
  // How many `images` there are: up to 8.
  size_t image_count;
} garzone_run_options;
#endif

// Success.
#define GARZONE_OK 0

// A host callback failed, or its answers contradict each other.
#define GARZONE_ERROR_PORT 1

// An argument or a file's content is malformed, or past a stated limit.
#define GARZONE_ERROR_INVALID_INPUT 2

// A file could not be read or written.
#define GARZONE_ERROR_IO 3

// A model, key or option is missing or wrong.
#define GARZONE_ERROR_CONFIG 4

// What the work relied on changed meanwhile: the document, its tokens or its file.
#define GARZONE_ERROR_CONFLICT 5

// The model stopped without mending a write that failed.
#define GARZONE_ERROR_INCOMPLETE 6

// The model used all the turns that it was allowed.
#define GARZONE_ERROR_TURN_LIMIT 7

// The model's turn was cut off at its output limit.
#define GARZONE_ERROR_TRUNCATED 8

// The caller cancelled.
#define GARZONE_ERROR_CANCELLED 9

// The handle is in use, on another thread or further up the stack.
#define GARZONE_ERROR_BUSY 10

// The provider refused the key.
#define GARZONE_ERROR_AUTH 11

// Too many requests for now.
#define GARZONE_ERROR_RATE_LIMIT 12

// The account's credit or allowance is used up.
#define GARZONE_ERROR_QUOTA 13

// The conversation does not fit the model's context.
#define GARZONE_ERROR_CONTEXT_LENGTH 14

// The provider withheld its answer.
#define GARZONE_ERROR_CONTENT_FILTER 15

// The connection failed, broke or stalled.
#define GARZONE_ERROR_NETWORK 16

// The provider's reply does not follow its wire format.
#define GARZONE_ERROR_PROTOCOL 17

// The provider reported some other failure.
#define GARZONE_ERROR_PROVIDER 18

// A fault in Garzone itself.
#define GARZONE_ERROR_INTERNAL 19

#if defined(GARZONE_HAS_ENGINE)
// The edits were applied, as one undo step.
#define GARZONE_OUTCOME_COMMITTED 1

// The edits wait to be applied.
#define GARZONE_OUTCOME_PENDING 2

// The user must answer a question. Nothing was applied.
#define GARZONE_OUTCOME_ASKED 3

// There was nothing to apply.
#define GARZONE_OUTCOME_UNCHANGED 4
#endif

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The version of the library that is loaded, such as "0.1.0".
//
// Ownership: static. Threads: any.
const char *garzone_version(void);

// "ok", or an error's kind as JSON and the other languages spell it, such as "rate_limit", or "unknown".
//
// Ownership: static. Threads: any.
const char *garzone_status_name(garzone_status status);

// The status that the failed call returned.
//
// Ownership: borrows. Threads: any.
garzone_status garzone_error_status(const struct garzone_error *error);

// Text for a person. It names the cause, and never holds a key.
//
// Ownership: the text lasts as long as `error`. Threads: any.
const char *garzone_error_message(const struct garzone_error *error);

// Whether the document was changed all the same: the event callback failed after the commit.
//
// Ownership: borrows. Threads: any.
bool garzone_error_committed(const struct garzone_error *error);

// {"input", "cached", "output"}: the model tokens that were used before the failure.
//
// Ownership: the text lasts as long as `error`. Threads: any.
const char *garzone_error_usage(const struct garzone_error *error);

// Ownership: frees `error`. Threads: any.
void garzone_error_free(struct garzone_error *error);

// Ownership: frees text that Garzone gave as `char *`. Threads: any.
void garzone_string_free(char *text);

// The built-in catalog, for a host that has no tokens yet.
//
// Ownership: free `*out` with garzone_catalog_free. Threads: any.
garzone_status garzone_catalog_seed(struct garzone_catalog **out, struct garzone_error **error);

// Reads tokens from JSON: a token file's text, a list of variables, or what garzone_catalog_to_json wrote.
//
// Ownership: free `*out` with garzone_catalog_free. Threads: any.
garzone_status garzone_catalog_from_json(const char *json,
                                         struct garzone_catalog **out,
                                         struct garzone_error **error);

// Like garzone_catalog_load, from memory: `contents[i]` is the text of the file `names[i]`, such as "app.css".
//
// Ownership: free `*out` with garzone_catalog_free. Threads: any.
garzone_status garzone_catalog_from_sources(const char *const *names,
                                            const char *const *contents,
                                            size_t count,
                                            const char *options_json,
                                            struct garzone_catalog **out,
                                            struct garzone_error **error);

// Reads token files and folders of any supported format.
// `options_json` holds the keys of garzone.toml, and may be NULL.
//
// Ownership: free `*out` with garzone_catalog_free. Threads: any.
garzone_status garzone_catalog_load(const char *const *paths,
                                    size_t count,
                                    const char *options_json,
                                    struct garzone_catalog **out,
                                    struct garzone_error **error);

// The same tokens under other options, such as {"strict": true}. NULL gives the defaults.
//
// Ownership: free `*out` with garzone_catalog_free. Threads: any.
garzone_status garzone_catalog_with_options(const struct garzone_catalog *catalog,
                                            const char *options_json,
                                            struct garzone_catalog **out,
                                            struct garzone_error **error);

// {"tokens", "options", "diagnostics"}.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_catalog_to_json(const struct garzone_catalog *catalog,
                                       char **out,
                                       struct garzone_error **error);

// Ownership: frees `catalog`. What it was given to keeps the tokens. Threads: any, once no other uses it.
void garzone_catalog_free(struct garzone_catalog *catalog);

// Checks a value that is about to be written, such as "color" and "text.primary". A refusal is a verdict, not
// an error.
//
// Ownership: free `*out` with garzone_verdict_free. Threads: any.
garzone_status garzone_check_prop(const char *key,
                                  const char *value,
                                  const struct garzone_catalog *catalog,
                                  struct garzone_verdict **out,
                                  struct garzone_error **error);

// Like garzone_check_prop, for any JSON value: a number, null, or the object of a "style".
//
// Ownership: free `*out` with garzone_verdict_free. Threads: any.
garzone_status garzone_check_prop_json(const char *key,
                                       const char *value_json,
                                       const struct garzone_catalog *catalog,
                                       struct garzone_verdict **out,
                                       struct garzone_error **error);

// What to store, such as "var(--text-primary)", or NULL if the value was refused. What is no text is spelled as
// JSON.
//
// Ownership: the text lasts as long as `verdict`. Threads: any.
const char *garzone_verdict_value(const struct garzone_verdict *verdict);

// What to ask the user, or NULL if the value passed.
//
// Ownership: the text lasts as long as `verdict`. Threads: any.
const char *garzone_verdict_question(const struct garzone_verdict *verdict);

// {"status": "ok", "value"} or {"status": "needs-clarification", "reason", "question", "detail", "candidates"}.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_verdict_to_json(const struct garzone_verdict *verdict,
                                       char **out,
                                       struct garzone_error **error);

// Ownership: frees `verdict`. Threads: any, once no other uses it.
void garzone_verdict_free(struct garzone_verdict *verdict);

// The system message that tells a model the tokens and the rules: {"role": "system", "content"}.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_compose_token_context_message(const struct garzone_catalog *catalog,
                                                     char **out,
                                                     struct garzone_error **error);

// Like garzone_compose_token_context_message, for a model that writes styles in code: it names no design tool, and
// gives lengths as variables.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_compose_token_context_message_for_code(const struct garzone_catalog *catalog,
                                                              char **out,
                                                              struct garzone_error **error);

#if defined(GARZONE_HAS_ENGINE)
// A token that is not cancelled.
//
// Ownership: free it with garzone_cancel_free. Threads: any.
struct garzone_cancel *garzone_cancel_new(void);

// Asks the work to stop, and does not wait. That work then fails with GARZONE_ERROR_CANCELLED, unless it has
// already committed.
//
// Ownership: borrows. Threads: any, and also a signal handler.
void garzone_cancel_request(const struct garzone_cancel *cancel);

// Whether garzone_cancel_request was called.
//
// Ownership: borrows. Threads: any.
bool garzone_cancel_is_requested(const struct garzone_cancel *cancel);

// Ownership: frees `cancel`. Work that has begun with it goes on. Threads: any.
void garzone_cancel_free(struct garzone_cancel *cancel);

// Answers with `length` bytes of JSON, in place of any earlier answer. Return its status from the callback.
//
// Ownership: copies `json`. Threads: any, one call at a time, while the callback has not returned.
garzone_status garzone_reply_set(struct garzone_reply *reply, const char *json, size_t length);

// Answers `list_tokens` with a catalog, which costs nothing however large it is.
//
// Ownership: `catalog` stays yours. Threads: as garzone_reply_set.
garzone_status garzone_reply_set_catalog(struct garzone_reply *reply, const struct garzone_catalog *catalog);

// Answers `render` with `length` bytes of a PNG, JPEG or WebP.
//
// Ownership: copies `bytes`. Threads: as garzone_reply_set.
garzone_status garzone_reply_set_image(struct garzone_reply *reply, const void *bytes, size_t length);

// Says why the callback fails, and returns a status for it to return. It may return another GARZONE_ERROR_*
// instead, which becomes the kind of the failure.
//
// Ownership: copies `reason`. Threads: as garzone_reply_set.
garzone_status garzone_reply_fail(struct garzone_reply *reply, const char *reason);

// For a driver: passes on `length` bytes of the model's text, whole characters only, and looks for a
// cancellation. While there is no text, call it every 20 ms with a length of 0. Unless it returns GARZONE_OK,
// stop and return its status.
//
// Ownership: borrows. Threads: the callback's own, since it runs the event callback.
garzone_status garzone_reply_stream(struct garzone_reply *reply, const char *text, size_t length);

// Checks a port against the contract, with no model: {"ok", "restored", "problems", "skipped", "passed"}.
// It commits edits and takes them out again, so give it a document made for testing.
//
// Ownership: `port` stays yours, and is not destroyed. Free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_check_port(const struct garzone_port *port, char **out, struct garzone_error **error);

// A model behind an HTTP API. `model` is "provider/model", or NULL for GARZONE_MODEL. `options_json` may be NULL,
// or hold "apiKey", "baseUrl", "effort", "proxy" and the other options of a provider. Nothing is sent yet.
// A library that was built without HTTP returns GARZONE_ERROR_CONFIG.
//
// Ownership: free `*out` with garzone_provider_free. Threads: any; any number may then use it at once.
garzone_status garzone_provider_new(const char *model,
                                    const char *options_json,
                                    struct garzone_provider **out,
                                    struct garzone_error **error);

// A provider whose turns come from a callback.
//
// Ownership: copies `driver`, and on success takes its `user_data`. Free `*out` with garzone_provider_free.
// Threads: any; it then takes one turn at a time.
garzone_status garzone_provider_from_driver(const struct garzone_driver *driver,
                                            struct garzone_provider **out,
                                            struct garzone_error **error);

// A provider that plays [{"text", "calls": [{"name", "arguments"}]}, ...], to test a host without a model.
//
// Ownership: free `*out` with garzone_provider_free. Threads: any.
garzone_status garzone_provider_scripted(const char *turns_json,
                                         struct garzone_provider **out,
                                         struct garzone_error **error);

// {"model", "quality"}: "provider/model", or null for a driver or a script, and its label from `garzone
// eval`: "agent-grade", "basic", "weak" or "unmeasured".
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_provider_info(const struct garzone_provider *provider,
                                     char **out,
                                     struct garzone_error **error);

// What a scripted provider was asked so far: an array of messages for each turn.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_provider_requests(const struct garzone_provider *provider,
                                         char **out,
                                         struct garzone_error **error);

// Blocks for one turn of the model, and runs no tool. It gives {"message", "finish", "usage"}. `messages_json` is
// [{"role", "content"}, ...]. `tools_json`, `cancel` and `on_event`, which hears "text-delta" and "retry", may be NULL.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_provider_turn(const struct garzone_provider *provider,
                                     const char *messages_json,
                                     const char *tools_json,
                                     const struct garzone_cancel *cancel,
                                     garzone_event_callback on_event,
                                     void *user_data,
                                     char **out,
                                     struct garzone_error **error);

// Ownership: frees `provider`. Agents that were given it go on using it. Threads: any.
void garzone_provider_free(struct garzone_provider *provider);

// An empty conversation for NULL, or else the one that garzone_conversation_to_json wrote.
//
// Ownership: free `*out` with garzone_conversation_free. Threads: any.
garzone_status garzone_conversation_new(const char *json,
                                        struct garzone_conversation **out,
                                        struct garzone_error **error);

// {"version", "messages", "editsNotApplied"}.
//
// Ownership: free `*out` with garzone_string_free. Threads: one call at a time, and a run is one.
garzone_status garzone_conversation_to_json(const struct garzone_conversation *conversation,
                                            char **out,
                                            struct garzone_error **error);

// Has the next request tell the model that its last edits are gone. Call it when the user undoes them.
//
// Ownership: borrows. Threads: one call at a time, and a run is one.
garzone_status garzone_conversation_mark_undone(struct garzone_conversation *conversation,
                                                struct garzone_error **error);

// Ownership: frees `conversation`. Threads: any.
void garzone_conversation_free(struct garzone_conversation *conversation);

// "text-delta", "retry", "tool-call", "tool-result", "edit", "token-edit", "needs-clarification" or "turn-end", and
// last exactly one "done" or "error". Ignore any other.
//
// Ownership: the text lasts as long as `event`. Threads: any.
const char *garzone_event_type(const struct garzone_event *event);

// The piece of the reply in a "text-delta", or NULL for any other event.
//
// Ownership: the text lasts as long as `event`. Threads: any.
const char *garzone_event_text(const struct garzone_event *event);

// The whole event, such as {"type": "edit", "edit": {...}, "tokens": [...]}.
//
// Ownership: the text lasts as long as `event`. Threads: any.
const char *garzone_event_json(const struct garzone_event *event);

// How it ended. A pending response becomes committed when it is applied.
//
// Ownership: borrows. Threads: any.
garzone_outcome garzone_response_outcome(const struct garzone_response *response);

// All that the model said.
//
// Ownership: the text lasts as long as `response`. Threads: any.
const char *garzone_response_text(const struct garzone_response *response);

// {"outcome", "finishReason", "text", "label", "edits", "tokens", "tokenEdits", "clarifications", "problems",
// "unchecked", "usage", "turns", "usedSeedCatalog"}.
//
// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
garzone_status garzone_response_to_json(const struct garzone_response *response,
                                        char **out,
                                        struct garzone_error **error);

// Commits a pending response through `port`, and needs no agent. If what the edits rely on has changed, it
// returns GARZONE_ERROR_CONFLICT and applies nothing.
//
// Ownership: `port` stays yours, and is not destroyed. Threads: one call at a time. Call it where the user edits,
// so that nothing comes between the check and the commit.
garzone_status garzone_response_apply(struct garzone_response *response,
                                      const struct garzone_port *port,
                                      struct garzone_error **error);

// Ownership: frees `response`, and discards its edits if they are pending. Threads: any.
void garzone_response_free(struct garzone_response *response);

// An agent for a host's document. Unless it is given a provider, it uses the model that GARZONE_MODEL names when
// it first runs.
//
// Ownership: copies `port`, and on success takes its `user_data`. Free `*out` with garzone_agent_free.
// Threads: any.
garzone_status configure_garzone(const struct garzone_port *port,
                                 struct garzone_agent **out,
                                 struct garzone_error **error);

// Replaces the port, tells the listeners, and destroys the old one.
//
// Ownership: as configure_garzone. Threads: one call at a time.
garzone_status garzone_agent_set_port(struct garzone_agent *agent,
                                      const struct garzone_port *port,
                                      struct garzone_error **error);

// Replaces the provider, and tells the listeners.
//
// Ownership: `provider` stays yours, and may be freed at once. Threads: one call at a time.
garzone_status garzone_agent_set_provider(struct garzone_agent *agent,
                                          const struct garzone_provider *provider,
                                          struct garzone_error **error);

// Calls `listener` with "port" or "provider" whenever one is replaced. `subscription` may be NULL.
//
// Ownership: on success, `destroy`, which may be NULL, is called once when the subscription or the agent ends.
// Threads: one call at a time.
garzone_status garzone_agent_subscribe_config(struct garzone_agent *agent,
                                              void (*listener)(void *user_data, const char *changed),
                                              void *user_data,
                                              void (*destroy)(void *user_data),
                                              uint64_t *subscription,
                                              struct garzone_error **error);

// Ends a subscription, if it has not ended.
//
// Ownership: destroys its `user_data`. Threads: one call at a time.
garzone_status garzone_agent_unsubscribe_config(struct garzone_agent *agent,
                                                uint64_t subscription,
                                                struct garzone_error **error);

// Blocks until the response to `request` has ended. `options` may be NULL. After a failure nothing was committed,
// unless garzone_error_committed says so.
//
// Ownership: free `*out` with garzone_response_free. Threads: one call at a time.
garzone_status garzone_agent_run(struct garzone_agent *agent,
                                 const char *request,
                                 const struct garzone_run_options *options,
                                 struct garzone_response **out,
                                 struct garzone_error **error);

// garzone_response_apply on the agent's own port.
//
// Ownership: borrows. Threads: one call at a time, which need not be on the thread of the run.
garzone_status garzone_agent_apply(struct garzone_agent *agent,
                                   struct garzone_response *response,
                                   struct garzone_error **error);

// Ownership: frees `agent` and destroys its port; during a call, once that call ends. Threads: any.
void garzone_agent_free(struct garzone_agent *agent);

// The tools as a model is told of them: [{"name", "description", "parameters"}].
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_tool_specs(char **out, struct garzone_error **error);

// Reads the port's catalog and selection. `options_json`, {"within", "readBudget", "checks", "editTokens",
// "instructions"}, and `cancel` may be NULL.
//
// Ownership: copies `port`, and on success takes its `user_data`. Free `*out` with garzone_session_free.
// Threads: any.
garzone_status garzone_session_open(const struct garzone_port *port,
                                    const char *options_json,
                                    const struct garzone_cancel *cancel,
                                    struct garzone_session **out,
                                    struct garzone_error **error);

// Runs one tool, and gives {"status", "content", "clarifications"}, and for a picture "images": [{"mediaType",
// "data"}], in base64. A call that is malformed or refused is such a result, not an error, and changes nothing.
//
// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
garzone_status garzone_session_call(struct garzone_session *session,
                                    const char *name,
                                    const char *arguments_json,
                                    char **out,
                                    struct garzone_error **error);

// Like garzone_session_call, but keeps none of its edits.
//
// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
garzone_status garzone_session_check(struct garzone_session *session,
                                     const char *name,
                                     const char *arguments_json,
                                     char **out,
                                     struct garzone_error **error);

// The selection, or else the page, as text to send along with a user's request.
//
// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
garzone_status garzone_session_overview(struct garzone_session *session,
                                        char **out,
                                        struct garzone_error **error);

// The catalog that values are held to.
//
// Ownership: free `*out` with garzone_catalog_free. Threads: one call at a time.
garzone_status garzone_session_catalog(const struct garzone_session *session,
                                       struct garzone_catalog **out,
                                       struct garzone_error **error);

// The edits so far, as a JSON array.
//
// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
garzone_status garzone_session_edits(const struct garzone_session *session,
                                     char **out,
                                     struct garzone_error **error);

// The token edits so far, as a JSON array.
//
// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
garzone_status garzone_session_token_edits(const struct garzone_session *session,
                                           char **out,
                                           struct garzone_error **error);

// The system message, {"role", "content"}: the rules, the "instructions", what the document's format can hold, and
// the tokens.
//
// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
garzone_status garzone_session_system_message(struct garzone_session *session,
                                              char **out,
                                              struct garzone_error **error);

// Like garzone_tool_specs, with setTokenValue if "editTokens" grants it and the port takes token edits.
//
// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
garzone_status garzone_session_tool_specs(const struct garzone_session *session,
                                          char **out,
                                          struct garzone_error **error);

// The problems that the edits so far add or worsen: {"problems": [{"kind", "nodeId", "board", "message"}],
// "unchecked": [sentence]}.
//
// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
garzone_status garzone_session_problems(struct garzone_session *session,
                                        char **out,
                                        struct garzone_error **error);

// Applies the edits, if there are any, as one undo step named `label`, and starts afresh. After a failure, such
// as GARZONE_ERROR_CONFLICT, the edits are kept.
//
// Ownership: borrows. Threads: one call at a time.
garzone_status garzone_session_commit(struct garzone_session *session,
                                      const char *label,
                                      struct garzone_error **error);

// Drops the edits and all that was read, and starts afresh.
//
// Ownership: borrows. Threads: one call at a time.
garzone_status garzone_session_discard(struct garzone_session *session, struct garzone_error **error);

// Ownership: frees `session`, drops its edits and destroys its port; during a call, once that ends. Threads: any.
void garzone_session_free(struct garzone_session *session);

// Encodes a driver's `request_json`. `model` and `options_json` are as for garzone_provider_new.
//
// Ownership: free `*out` with garzone_exchange_free. Threads: any.
garzone_status garzone_exchange_new(const char *model,
                                    const char *options_json,
                                    const char *request_json,
                                    struct garzone_exchange **out,
                                    struct garzone_error **error);

// What to POST: {"url", "headers", "body"}. The key is among the headers, so do not log it, and follow no
// redirect.
//
// Ownership: free `*out` with garzone_string_free. Threads: one call at a time.
garzone_status garzone_exchange_request(const struct garzone_exchange *exchange,
                                        char **out,
                                        struct garzone_error **error);

// Takes the next bytes of a 2xx response, cut anywhere, and streams the text in them to the driver's `reply`.
// Unless it returns GARZONE_OK, stop and return its status.
//
// Ownership: borrows. Threads: as garzone_reply_stream.
garzone_status garzone_exchange_feed(struct garzone_exchange *exchange,
                                     struct garzone_reply *reply,
                                     const char *bytes,
                                     size_t length);

// Answers the driver's `reply` with the turn, once a 2xx response has ended. Return its status from the driver.
//
// Ownership: borrows. Threads: as garzone_reply_stream.
garzone_status garzone_exchange_finish(struct garzone_exchange *exchange,
                                       struct garzone_reply *reply);

// Fails the driver's `reply` with what any other response means, such as GARZONE_ERROR_AUTH, and with no key in
// the message. Return its status from the driver.
//
// Ownership: borrows. Threads: as garzone_reply_stream.
garzone_status garzone_exchange_fail(struct garzone_exchange *exchange,
                                     struct garzone_reply *reply,
                                     uint16_t http_status,
                                     const char *body,
                                     size_t length);

// Ownership: frees `exchange`. Threads: any.
void garzone_exchange_free(struct garzone_exchange *exchange);
#endif

#if (defined(GARZONE_HAS_ENGINE) && defined(GARZONE_HAS_NETWORK))
// The user of a "proxy" provider, with its address and token. `cancel`, which may be NULL, stops its calls.
//
// Ownership: free `*out` with garzone_account_free. Threads: any.
garzone_status garzone_account_new(const struct garzone_provider *provider,
                                   const struct garzone_cancel *cancel,
                                   struct garzone_account **out,
                                   struct garzone_error **error);

// A project's conversations, the last saved first: [{"id", "title", "revision", "updatedAt"}].
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_account_list(const struct garzone_account *account,
                                    const char *project,
                                    char **out,
                                    struct garzone_error **error);

// A saved conversation, or NULL if there is none by that id. `revision`, which may be NULL, gets what the
// next save must pass.
//
// Ownership: free `*out` with garzone_conversation_free. Threads: any.
garzone_status garzone_account_load(const struct garzone_account *account,
                                    const char *project,
                                    const char *id,
                                    uint64_t *revision,
                                    struct garzone_conversation **out,
                                    struct garzone_error **error);

// Saves over `revision`, which is 0 for a new conversation, and gives {"id", "title", "revision",
// "updatedAt"}. A NULL `title` keeps the old one. If the server holds another revision, it returns
// GARZONE_ERROR_CONFLICT.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_account_save(const struct garzone_account *account,
                                    const char *project,
                                    const char *id,
                                    const struct garzone_conversation *conversation,
                                    uint64_t revision,
                                    const char *title,
                                    char **out,
                                    struct garzone_error **error);

// Deletes a conversation, if there is one.
//
// Ownership: borrows. Threads: any.
garzone_status garzone_account_delete(const struct garzone_account *account,
                                      const char *project,
                                      const char *id,
                                      struct garzone_error **error);

// The providers for which the user has set a key: [{"provider", "updatedAt"}].
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_account_keys(const struct garzone_account *account,
                                    char **out,
                                    struct garzone_error **error);

// Stores the user's own key for a provider, such as "anthropic". It never comes back.
//
// Ownership: borrows. Threads: any.
garzone_status garzone_account_set_key(const struct garzone_account *account,
                                       const char *provider,
                                       const char *key,
                                       struct garzone_error **error);

// Deletes the user's key for a provider, if there is one.
//
// Ownership: borrows. Threads: any.
garzone_status garzone_account_delete_key(const struct garzone_account *account,
                                          const char *provider,
                                          struct garzone_error **error);

// Today's use of the operator's pool: {"metering", "requests", "tokens", "resetsAt"}.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_account_usage(const struct garzone_account *account,
                                     char **out,
                                     struct garzone_error **error);

// Ownership: frees `account`. Threads: any.
void garzone_account_free(struct garzone_account *account);
#endif

#if defined(GARZONE_HAS_FILES)
// Loads what a garzone.toml names: the file at `path`, or the nearest in that folder or above it.
//
// Ownership: free `*out` with garzone_catalog_free. Threads: any.
garzone_status garzone_catalog_from_config(const char *path,
                                           struct garzone_catalog **out,
                                           struct garzone_error **error);

// Reads a file. Its content tells its format.
//
// Ownership: free `*out` with garzone_document_free. Threads: any.
garzone_status garzone_document_open(const char *path,
                                     struct garzone_document **out,
                                     struct garzone_error **error);

// Reads the text of a file.
//
// Ownership: free `*out` with garzone_document_free. Threads: any.
garzone_status garzone_document_parse(const char *content,
                                      struct garzone_document **out,
                                      struct garzone_error **error);

// An independent copy, with its selection and history: for a live preview, say.
//
// Ownership: free `*out` with garzone_document_free. Threads: any.
garzone_status garzone_document_copy(const struct garzone_document *document,
                                     struct garzone_document **out,
                                     struct garzone_error **error);

// Selects these nodes and no others. If one is unknown, it fails and changes nothing.
//
// Ownership: borrows. Threads: any.
garzone_status garzone_document_select(struct garzone_document *document,
                                       const char *const *ids,
                                       size_t count,
                                       struct garzone_error **error);

// The id of the node that has this id, or else this layer name. It fails if no node or several have the
// name.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_document_resolve(const struct garzone_document *document,
                                        const char *id_or_name,
                                        char **out,
                                        struct garzone_error **error);

// Holds the document to `catalog` instead of its own tokens.
//
// Ownership: `catalog` stays yours. Threads: any.
garzone_status garzone_document_set_tokens(struct garzone_document *document,
                                           const struct garzone_catalog *catalog,
                                           struct garzone_error **error);

// Says how its own tokens are read and enforced, with the keys of garzone.toml. NULL gives the defaults.
//
// Ownership: borrows. Threads: any.
garzone_status garzone_document_set_options(struct garzone_document *document,
                                            const char *options_json,
                                            struct garzone_error **error);

// Looks for fonts in these folders or files first. It fails if one does not exist.
//
// Ownership: borrows. Threads: any.
garzone_status garzone_document_set_fonts(struct garzone_document *document,
                                          const char *const *paths,
                                          size_t count,
                                          struct garzone_error **error);

// {"x", "y", "width", "height"}: the box around the node with this id or layer name, in px from the top left
// corner of its board.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_document_bounds(const struct garzone_document *document,
                                       const char *id_or_name,
                                       char **out,
                                       struct garzone_error **error);

// All that is wrong with its look: {"problems": [{"kind", "nodeId", "board", "message"}], "unchecked": [sentence]}.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_document_problems(const struct garzone_document *document,
                                         char **out,
                                         struct garzone_error **error);

// The catalog in force: the one it was given, its own, those extracted from its raw colours, or the seed.
//
// Ownership: free `*out` with garzone_catalog_free. Threads: any.
garzone_status garzone_document_catalog(const struct garzone_document *document,
                                        struct garzone_catalog **out,
                                        struct garzone_error **error);

// {"format", "path", "root", "selection", "modified", "undo", "redo", "themes", "libraries"}, where "undo" and
// "redo" are labels or null.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_document_info(const struct garzone_document *document,
                                     char **out,
                                     struct garzone_error **error);

// One node as `read_nodes` gives it, or the JSON null.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_document_node(const struct garzone_document *document,
                                     const char *id,
                                     char **out,
                                     struct garzone_error **error);

// A node with its descendants, {"id", "type", "props", "children"}, or the JSON null. NULL is the root.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_document_tree(const struct garzone_document *document,
                                     const char *id,
                                     char **out,
                                     struct garzone_error **error);

// Applies the host's own {"label", "edits"} as one undo step, or none of it. These edits are not guarded.
//
// Ownership: borrows. Threads: any.
garzone_status garzone_document_commit(struct garzone_document *document,
                                       const char *change_json,
                                       struct garzone_error **error);

// Makes tokens of the raw colours, spacing, radii and font sizes that it repeats, and binds them as one undo step.
// It looks the same afterwards. Gives {"added", "reused", "twins", "bound", "left"}.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_document_extract_tokens(struct garzone_document *document,
                                               char **out,
                                               struct garzone_error **error);

// Takes back the last commit, and gives its label, or NULL if there is none.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_document_undo(struct garzone_document *document,
                                     char **out,
                                     struct garzone_error **error);

// Makes the last undone commit again, and gives its label, or NULL if there is none.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_document_redo(struct garzone_document *document,
                                     char **out,
                                     struct garzone_error **error);

// The text that saving writes. What no edit touched is as it was read, byte for byte.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_document_to_text(const struct garzone_document *document,
                                        char **out,
                                        struct garzone_error **error);

// Saves wholly or not at all, to `path`, or for NULL to its own file. If its own file has changed meanwhile, it
// returns GARZONE_ERROR_CONFLICT.
//
// Ownership: borrows. Threads: any.
garzone_status garzone_document_save(struct garzone_document *document,
                                     const char *path,
                                     struct garzone_error **error);

// Ownership: frees `document`. Agents and sessions that were given it go on using it. Threads: any.
void garzone_document_free(struct garzone_document *document);

// The off-token values of a style sheet, as a JSON array of findings.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_lint_css(const char *css,
                                const struct garzone_catalog *catalog,
                                char **out,
                                struct garzone_error **error);

// The off-token values in the text of a file that need not exist, as a JSON array of findings. The extension of
// `filename` tells the language. The C libraries read CSS and Qt style sheets, and refuse the others by name.
//
// Ownership: free `*out` with garzone_string_free. Threads: any. It works on a thread of its own, and joins it.
garzone_status garzone_lint_source(const char *source,
                                   const char *filename,
                                   const struct garzone_catalog *catalog,
                                   char **out,
                                   struct garzone_error **error);

// The sheet with raw values bound to tokens where that keeps the look. `fixed`, which may be NULL, gets how many.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_fix_css(const char *css,
                               const struct garzone_catalog *catalog,
                               size_t *fixed,
                               char **out,
                               struct garzone_error **error);

// Like garzone_fix_css. `options_json` may be NULL, or hold "unsafeFixes", which binds every exact match.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_fix_css_with(const char *css,
                                    const struct garzone_catalog *catalog,
                                    const char *options_json,
                                    size_t *fixed,
                                    char **out,
                                    struct garzone_error **error);

// The off-token values of a document, as a JSON array of findings. It fails if the document has no tokens.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_lint_document(const struct garzone_document *document,
                                     char **out,
                                     struct garzone_error **error);

// Binds raw values to tokens where that keeps the look, as one undo step. `fixed`, if not NULL, gets how many.
//
// Ownership: borrows. Threads: any.
garzone_status garzone_fix_document(struct garzone_document *document,
                                    size_t *fixed,
                                    struct garzone_error **error);

// Like garzone_fix_document. `options_json` may be NULL, or hold "unsafeFixes", which binds every exact match.
//
// Ownership: borrows. Threads: any.
garzone_status garzone_fix_document_with(struct garzone_document *document,
                                         const char *options_json,
                                         size_t *fixed,
                                         struct garzone_error **error);

// Lints files and folders, and gives the report. `catalog` may be NULL if there are only documents. `options_json`
// may be NULL, or hold "format" ("json", the default, "text", "github" or "sarif"), "fix", "unsafeFixes",
// "diff", "baseline", "updateBaseline", "disable", "exclude", "layout", "fonts", and the "options" for a document's
// own tokens. With "readConfig" each file is held to its nearest garzone.toml, and `catalog` may be NULL for code too.
// `cancel` may be NULL.
//
// Ownership: free `*out` with garzone_string_free. Threads: any. It works on threads of its own, and joins them.
garzone_status garzone_lint_paths(const char *const *paths,
                                  size_t count,
                                  const struct garzone_catalog *catalog,
                                  const char *options_json,
                                  const struct garzone_cancel *cancel,
                                  char **out,
                                  struct garzone_error **error);

// Draws exactly the box of the node `id`. With NULL, that is the document's only board. `options_json` is NULL or
// `{"scale", "maxSide", "inPlace"}`, each optional.
//
// Ownership: free `*out` with garzone_picture_free. Threads: any.
garzone_status garzone_document_render(const struct garzone_document *document,
                                       const char *id,
                                       const char *options_json,
                                       struct garzone_picture **out,
                                       struct garzone_error **error);

// The bytes of a PNG file, of which there are garzone_picture_size.
//
// Ownership: they last as long as the picture. Threads: any.
const uint8_t *garzone_picture_png(const struct garzone_picture *picture);

// How many bytes garzone_picture_png has.
//
// Ownership: borrows. Threads: any.
size_t garzone_picture_size(const struct garzone_picture *picture);

// `{"width", "height", "standIns"}`. Each stand-in is `{"kind", "nodeId", "message"}`, for a `font`, an `image` or an
// `icon` that was missing.
//
// Ownership: it lasts as long as the picture. Threads: any.
const char *garzone_picture_info(const struct garzone_picture *picture);

// Ownership: frees `picture`. Threads: any.
void garzone_picture_free(struct garzone_picture *picture);

// A self-contained HTML page with no script: the document, or with a `response` that is pending or was
// committed to it, what that affects before and after. `response` may be NULL.
//
// Ownership: free `*out` with garzone_string_free. Threads: one call at a time on `response`.
garzone_status garzone_preview(const struct garzone_document *document,
                               const struct garzone_response *response,
                               char **out,
                               struct garzone_error **error);

// The page of only these boards or layers, each by id or name. With none, it is that of the whole document.
//
// Ownership: free `*out` with garzone_string_free. Threads: any.
garzone_status garzone_preview_layers(const struct garzone_document *document,
                                      const char *const *layers,
                                      size_t count,
                                      char **out,
                                      struct garzone_error **error);
#endif

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* GARZONE_H */
