// A host's tree. Ids and values stay slices of the JSON that they came in.
#pragma once

#include "common.h"

enum { MAX_PROPS = 8, BUCKETS = 1 << 14 };

typedef struct slice {
  const char *start;
  size_t length;
} slice;

// Links are indices, and 0 is none.
typedef struct node {
  slice id, type;
  int parent, first_child, next_sibling, next_in_bucket, prop_count;
  struct {
    slice key, value;
  } props[MAX_PROPS];
} node;

static node *nodes;
static int node_count = 1, node_capacity, buckets[BUCKETS];

// A value's JSON, with the quotes of a string.
static slice slice_of(const char *json, const jsmntok_t *token) {
  const int quotes = token->type == JSMN_STRING;
  return (slice){json + token->start - quotes, (size_t)(token->end - token->start + 2 * quotes)};
}

static bool same(slice a, slice b) { return a.length == b.length && !memcmp(a.start, b.start, a.length); }

#define LITERAL(text) ((slice){text, sizeof text - 1})
#define QUOTED(text) LITERAL("\"" text "\"")

static const jsmntok_t *member(const char *json, const jsmntok_t *object, slice key) {
  const jsmntok_t *token = object + 1;
  for (int left = object->size; left; left--, token = skip(token))
    if (same(slice_of(json, token), key)) return token + 1;
  require(false, "a member is missing");
  return NULL;
}

static int *bucket(slice id) {
  unsigned hash = 0;
  for (size_t i = 0; i < id.length; i++) hash = hash * 31 + (unsigned char)id.start[i];
  return &buckets[hash % BUCKETS];
}

static int find(slice id) {
  int at = *bucket(id);
  while (at && !same(nodes[at].id, id)) at = nodes[at].next_in_bucket;
  return at;
}

static void set_prop(node *target, slice key, slice value) {
  int at = 0;
  while (at < target->prop_count && !same(target->props[at].key, key)) at++;
  require(at < MAX_PROPS, "too many props");
  target->prop_count += at == target->prop_count;
  target->props[at].key = key;
  target->props[at].value = value;
}

// Adds the subtree at `*cursor`, and moves the cursor past it.
static int add_subtree(const char *json, const jsmntok_t **cursor, int parent) {
  if (node_count >= node_capacity)
    nodes = resize(nodes, (size_t)(node_capacity += node_capacity + 256) * sizeof *nodes);
  const int at = node_count++;
  nodes[at].parent = parent;
  nodes[at].first_child = nodes[at].next_sibling = nodes[at].prop_count = 0;
  const jsmntok_t *token = *cursor;
  for (int members = token++->size; members; members--) {
    const slice key = slice_of(json, token++);
    if (same(key, QUOTED("props"))) {
      for (int left = token++->size; left; left--, token += 2)
        set_prop(&nodes[at], slice_of(json, token), slice_of(json, token + 1));
    } else if (same(key, QUOTED("children"))) {
      for (int left = token++->size, last = 0; left; left--) {
        const int child = add_subtree(json, &token, at);
        *(last ? &nodes[last].next_sibling : &nodes[at].first_child) = child;
        last = child;
      }
    } else if (same(key, QUOTED("id"))) {
      int *head = bucket(nodes[at].id = slice_of(json, token++));
      nodes[at].next_in_bucket = *head;
      *head = at;
    } else {
      if (same(key, QUOTED("type"))) nodes[at].type = slice_of(json, token);
      token = skip(token);
    }
  }
  *cursor = token;
  return at;
}

// The nodes that edits have changed since the last `restore`.
static int *touched, touched_count, touched_capacity;

static node *touch(int at) {
  if (touched_count == touched_capacity)
    touched = resize(touched, (size_t)(touched_capacity += touched_capacity + 256) * sizeof *touched);
  return &nodes[touched[touched_count++] = at];
}

// The workloads only set and insert.
static void apply_edit(const char *json, const jsmntok_t *edit) {
#define FIELD(name) slice_of(json, member(json, edit, QUOTED(name)))
  const bool is_set = same(FIELD("op"), QUOTED("set"));
  require(is_set || same(FIELD("op"), QUOTED("insert")), "an edit that this host lacks");
  const int target = find(is_set ? FIELD("id") : FIELD("parent"));
  require(target, "an edit of an unknown node");
  if (is_set) {
    set_prop(touch(target), FIELD("key"), FIELD("value"));
    return;
  }
  const jsmntok_t *subtree = member(json, edit, QUOTED("node"));
  const int added = add_subtree(json, &subtree, target);
  int before = 0;
  for (int index = atoi(FIELD("index").start); index; index--)
    before = before ? nodes[before].next_sibling : nodes[target].first_child;
  int *link = before ? &touch(before)->next_sibling : &touch(target)->first_child;
  nodes[added].next_sibling = *link;
  *link = added;
}

// Back to the first `count` nodes, as they were in `pristine`.
static void restore(const node *pristine, int count) {
  for (; node_count > count; node_count--) *bucket(nodes[node_count - 1].id) = nodes[node_count - 1].next_in_bucket;
  while (touched_count) {
    const int at = touched[--touched_count];
    if (at < count) nodes[at] = pristine[at];
  }
}
