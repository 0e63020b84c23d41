// The guard suite through the C ABI. Usage: guard TOKENS_FILE DECLARATIONS_FILE REPEATS
#include "common.h"

int main(int count, char **arguments) {
  require(count == 4, "usage: guard TOKENS_FILE DECLARATIONS_FILE REPEATS");
  garzone_catalog *catalog;
  MUST(garzone_catalog_load, (const char *const *)arguments + 1, 1, NULL, &catalog);

  // Each pair is three tokens. The suite's strings have no escapes, so they are cut out where they stand.
  char *json = read_file(arguments[2]);
  const jsmntok_t *token = tokenize(json);
  const int pairs = token++->size;
  struct {
    const char *key, *value;
  } *declarations = resize(NULL, (size_t)pairs * sizeof *declarations);
  for (int i = 0; i < pairs; i++, token += 3) {
    json[token[1].end] = json[token[2].end] = '\0';
    declarations[i].key = json + token[1].start;
    declarations[i].value = json + token[2].start;
  }

  int accepted = 0;
  for (int repeats = atoi(arguments[3]); repeats > 0; repeats--) {
    accepted = 0;
    for (int i = 0; i < pairs; i++) {
      garzone_verdict *verdict;
      MUST(garzone_check_prop, declarations[i].key, declarations[i].value, catalog, &verdict);
      accepted += garzone_verdict_value(verdict) != NULL;
      garzone_verdict_free(verdict);
    }
  }
  printf("{\"accepted\": %d, \"rejected\": %d}\n", accepted, pairs - accepted);
}
