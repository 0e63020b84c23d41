// What the runners need: files, JSON as jsmn's tokens, and an exit on any failure.
#pragma once

#include <garzone.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define JSMN_STATIC
#define JSMN_PARENT_LINKS
#include <jsmn.h>

static garzone_error *error;

static inline void require(bool holds, const char *what) {
  if (holds) return;
  fprintf(stderr, "%s\n", error ? garzone_error_message(error) : what);
  exit(1);
}

#define MUST(function, ...) require(function(__VA_ARGS__, &error) == GARZONE_OK, #function)

static inline void *resize(void *memory, size_t size) {
  memory = realloc(memory, size);
  require(memory, "out of memory");
  return memory;
}

static inline char *read_file(const char *path) {
  FILE *file = fopen(path, "rb");
  require(file && !fseek(file, 0, SEEK_END), path);
  const size_t size = (size_t)ftell(file);
  char *text = resize(NULL, size + 1);
  rewind(file);
  require(fread(text, 1, size, file) == size && !fclose(file), path);
  text[size] = '\0';
  return text;
}

// The tokens last until the next call.
static inline const jsmntok_t *tokenize(const char *json) {
  static jsmntok_t *tokens;
  static unsigned capacity;
  const size_t length = strlen(json);
  jsmn_parser parser;
  jsmn_init(&parser);
  int count = JSMN_ERROR_NOMEM;
  while (!tokens || (count = jsmn_parse(&parser, json, length, tokens, capacity)) == JSMN_ERROR_NOMEM)
    tokens = resize(tokens, (capacity = 2 * capacity + 256) * sizeof *tokens);
  require(count > 0, "malformed JSON");
  return tokens;
}

// The token after this value and all that is in it.
static inline const jsmntok_t *skip(const jsmntok_t *token) {
  for (int left = 1; left; token++) left += token->size - 1;
  return token;
}
