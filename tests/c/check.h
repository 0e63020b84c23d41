// Assertions for the C and C++ tests. The first that fails ends the program.
#pragma once

#include <garzone.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(...) check(__VA_ARGS__, #__VA_ARGS__, "", __FILE__, __LINE__)
#define CHECK_HAS(text, part) check_has(text, part, __FILE__, __LINE__)
#define RUN(test) (test(), printf("ok %s\n", #test), fflush(stdout))

static inline void check(bool holds, const char *claim, const char *seen, const char *file, int line) {
  if (holds) return;
  fprintf(stderr, "%s:%d: expected %s\n%s\n", file, line, claim, seen);
  _Exit(1);
}

static inline void check_has(const char *text, const char *part, const char *file, int line) {
  check(text && strstr(text, part), part, text ? text : "NULL", file, line);
}

// Writes JSON without escapes.
#define JSON(...) #__VA_ARGS__

#define PAGE                                                                                                           \
  JSON({"id": "page", "type": "frame", "children": [{"id": "title", "type": "text", "props": {"text": "Old"}}]})
#define RETITLE JSON({"nodeIds": ["title"], "props": {"text": "New"}})
#define RETITLE_SCRIPT "[{\"calls\": [{\"name\": \"setProp\", \"arguments\": " RETITLE "}]}, {\"text\": \"All done.\"}]"
