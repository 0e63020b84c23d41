// Edits design.json with the model that GARZONE_MODEL names.
#include <garzone.h>
#include <stdio.h>

int main(void) {
  garzone_port port = {.struct_size = sizeof port};
  garzone_agent *agent = NULL;
  garzone_response *response = NULL;
  garzone_error *error = NULL;
  int failed = garzone_document_open("design.json", &port.document, &error) ||
               configure_garzone(&port, &agent, &error) ||
               garzone_agent_run(agent, "Add a primary button", NULL, &response, &error) ||
               garzone_document_save(port.document, NULL, &error);
  puts(failed ? garzone_error_message(error) : garzone_response_text(response));
  garzone_error_free(error);
  garzone_response_free(response);
  garzone_agent_free(agent);
  garzone_document_free(port.document);
  return failed;
}
