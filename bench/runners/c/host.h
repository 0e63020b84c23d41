// A port with callbacks over the tree.
#pragma once

#include "tree.h"

static garzone_catalog *catalog;
static slice selection;
// The last commit's JSON, which the tree points into.
static char *change;
static const node *pristine;
static int pristine_count;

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

// `selected` is a JSON array of ids.
static garzone_port open_host(const char *tree_path, const char *tokens_path, slice selected) {
  MUST(garzone_catalog_load, &tokens_path, 1, NULL, &catalog);
  selection = selected;
  const char *tree = read_file(tree_path);
  const jsmntok_t *token = tokenize(tree);
  add_subtree(tree, &token, 0);
  pristine_count = node_count;
  const size_t size = (size_t)node_count * sizeof *nodes;
  pristine = memcpy(resize(NULL, size), nodes, size);
  return (garzone_port){.struct_size = sizeof(garzone_port),
                        .get_selection = get_selection,
                        .read_nodes = read_nodes,
                        .list_tokens = list_tokens,
                        .commit = commit};
}

// Forgets the last commit.
static void restore_host(void) {
  if (change) restore(pristine, pristine_count), free(change), change = NULL;
}
