// The loop suite through the C ABI, with callbacks over the host's own tree. Usage: loop BASE_URL WORKLOAD REPEATS
#include "host.h"

static size_t text_chars, tool_calls;

static garzone_status on_event(void *user_data, const garzone_event *event) {
  (void)user_data;
  const char *text = garzone_event_text(event);
  if (text)
    text_chars += strlen(text);
  else if (!strcmp(garzone_event_type(event), "tool-result"))
    tool_calls += strstr(garzone_event_json(event), "\"status\":\"ok\"") != NULL;
  return GARZONE_OK;
}

static char *input(const char *name) {
  const char *folder = getenv("PEERS_INPUTS");
  require(folder, "PEERS_INPUTS is not set");
  char *path = resize(NULL, strlen(folder) + strlen(name) + 2);
  sprintf(path, "%s/%s", folder, name);
  return path;
}

int main(int count, char **arguments) {
  require(count == 4, "usage: loop BASE_URL WORKLOAD REPEATS");
  char *request = read_file(input("request.json"));
  const jsmntok_t *token = tokenize(request), words = *member(request, token, QUOTED("prompt"));
  const slice selected = slice_of(request, member(request, token, QUOTED("selection")));
  request[words.end] = '\0';
  const char *prompt = request + words.start;
  const garzone_port port = open_host(input("document.json"), input("tokens.json"), selected);

  char settings[1024];
  snprintf(settings, sizeof settings, "{\"model\": \"compatible/%s\", \"baseUrl\": \"%s\", \"apiKey\": \"any-key\"}",
           arguments[2], arguments[1]);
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
    restore_host();
  }
  printf("{\"text_chars\": %zu, \"tool_calls\": %zu}\n", text_chars, tool_calls);
}
