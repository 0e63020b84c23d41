// The static library links beside another Rust library, and both work.
#include "check.h"

bool other_library_works(void);

int main(void) {
  garzone_catalog *catalog;
  CHECK(other_library_works());
  CHECK(garzone_catalog_seed(&catalog, NULL) == GARZONE_OK);
  garzone_catalog_free(catalog);
#ifdef GARZONE_HAS_NETWORK
  garzone_provider *provider;
  CHECK(garzone_provider_new("ollama/any", NULL, &provider, NULL) == GARZONE_OK);
  garzone_provider_free(provider);
#endif
}
