// The guard alone: cc guard.c $(pkg-config --cflags --libs garzone)
#include <garzone.h>
#include <stdio.h>

int main(void) {
  garzone_catalog *catalog;
  garzone_verdict *verdict;
  if (garzone_catalog_seed(&catalog, NULL) || garzone_check_prop("color", "#f00", catalog, &verdict, NULL)) return 1;
  const char *value = garzone_verdict_value(verdict);
  puts(value ? value : garzone_verdict_question(verdict));
  garzone_verdict_free(verdict);
  garzone_catalog_free(catalog);
}
