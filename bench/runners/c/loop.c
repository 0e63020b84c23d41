// The loop suite through the C ABI, with callbacks over the host's own tree. Usage: loop BASE_URL WORKLOAD REPEATS
#include "tree.h"

static garzone_catalog *catalog;
static slice selection;
// The last commit's JSON, which the tree points into.
static char *change;
static size_t text_chars, tool_calls;

static struct {
  char *start;
  size_t length, capacity;
} out;

static void put(slice text) {
  if (out.length + text.length > out.capacity)
    out.start = resize(out.start, out.capacity = 2 * (out.length + text.length));
  memcpy(out.start + out.length, text.start, text.length);
  out.length += text.length;
}

static garzone_status send_out(garzone_reply *reply) {
  const garzone_status status = garzone_reply_set(reply, out.start, out.length);
  out.length = 0;
  return status;
}

static void put_record(const node *record) {
  put(LITERAL("{\"id\":")), put(record->id), put(LITERAL(",\"type\":")), put(record->type);
  if (record->parent) put(LITERAL(",\"parent\":")), put(nodes[record->parent].id);
  put(LITERAL(",\"props\":{"));
  for (int i = 0; i < record->prop_count; i++) {
    if (i) put(LITERAL(","));
    put(record->props[i].key), put(LITERAL(":")), put(record->props[i].value);
  }
  put(LITERAL("},\"children\":["));
  for (int child = record->first_child; child; child = nodes[child].next_sibling) {
    if (child != record->first_child) put(LITERAL(","));
    put(nodes[child].id);
  }
  put(LITERAL("]}"));
}

static garzone_status get_selection(void *user_data, garzone_reply *reply) {
  (void)user_data;
  put(LITERAL("{\"root\":")), put(nodes[1].id), put(LITERAL(",\"ids\":")), put(selection), put(LITERAL("}"));
  return send_out(reply);
}

static garzone_status read_nodes(void *user_data, const char *json, garzone_reply *reply) {
  (void)user_data;
  const jsmntok_t *ids = tokenize(json);
  put(LITERAL("["));
  for (int i = 1; i <= ids->size; i++) {
    if (i > 1) put(LITERAL(","));
    const int at = find(slice_of(json, ids + i));
    at ? put_record(&nodes[at]) : put(LITERAL("null"));
  }
  put(LITERAL("]"));
  return send_out(reply);
}

static garzone_status list_tokens(void *user_data, garzone_reply *reply) {
  (void)user_data;
  return garzone_reply_set_catalog(reply, catalog);
}

static garzone_status commit(void *user_data, const char *json, garzone_reply *reply) {
  (void)user_data, (void)reply;
  require((change = strdup(json)), "out of memory");
  const jsmntok_t *edit = member(change, tokenize(change), QUOTED("edits"));
  for (int left = edit++->size; left; left--, edit = skip(edit)) apply_edit(change, edit);
  return GARZONE_OK;
}

static garzone_status on_event(void *user_data, const garzone_event *event) {
  (void)user_data;
  const char *text = garzone_event_text(event);
  if (text)
    text_chars += strlen(text);
  else if (!strcmp(garzone_event_type(event), "tool-result"))
    tool_calls += strstr(garzone_event_json(event), "\"status\":\"ok\"") != NULL;
  return GARZONE_OK;
}

static char *read_input(const char *name) {
  char path[4096];
  require(getenv("PEERS_INPUTS"), "PEERS_INPUTS is not set");
  snprintf(path, sizeof path, "%s/%s", getenv("PEERS_INPUTS"), name);
  return read_file(path);
}

int main(int count, char **arguments) {
  require(count == 4, "usage: loop BASE_URL WORKLOAD REPEATS");
  MUST(garzone_catalog_from_json, read_input("tokens.json"), &catalog);

  char *request = read_input("request.json");
  const jsmntok_t *token = tokenize(request), *words = member(request, token, QUOTED("prompt"));
  selection = slice_of(request, member(request, token, QUOTED("selection")));
  request[words->end] = '\0';
  const char *prompt = request + words->start, *document = read_input("document.json");
  token = tokenize(document);
  add_subtree(document, &token, 0);
  const int pristine_count = node_count;
  const size_t size = (size_t)node_count * sizeof *nodes;
  const node *pristine = memcpy(resize(NULL, size), nodes, size);

  char settings[1024];
  snprintf(settings, sizeof settings, "{\"model\": \"compatible/%s\", \"baseUrl\": \"%s\", \"apiKey\": \"any-key\"}",
           arguments[2], arguments[1]);
  const garzone_port port = {.struct_size = sizeof port,
                             .get_selection = get_selection,
                             .read_nodes = read_nodes,
                             .list_tokens = list_tokens,
                             .commit = commit};
  const garzone_run_options options = {
      .struct_size = sizeof options, .options_json = "{\"maxTurns\": 1000000}", .on_event = on_event};
  garzone_provider *provider;
  garzone_agent *agent;
  MUST(garzone_provider_new, NULL, settings, &provider);
  MUST(configure_garzone, &port, &agent);
  MUST(garzone_agent_set_provider, agent, provider);

  for (int repeats = atoi(arguments[3]); repeats > 0; repeats--) {
    garzone_response *response;
    text_chars = tool_calls = 0;
    MUST(garzone_agent_run, agent, prompt, &options, &response);
    garzone_response_free(response);
    if (change) restore(pristine, pristine_count), free(change), change = NULL;
  }
  printf("{\"text_chars\": %zu, \"tool_calls\": %zu}\n", text_chars, tool_calls);
}
