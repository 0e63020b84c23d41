// The static library links beside another Rust library, and both work.
#include "check.h"

bool other_library_works(void);

int main(void) {
  garzone_provider *provider;
  CHECK(other_library_works());
  CHECK(garzone_provider_new("ollama/any", NULL, &provider, NULL) == GARZONE_OK);
  garzone_provider_free(provider);
}
