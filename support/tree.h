// A YAML file as a tree whose nodes know their place, and the means to read it with errors that name that
// place.
#pragma once
#include "support/error.h"

struct node {
    enum { NODE_TEXT, NODE_LIST, NODE_MAP } kind;
    const char *file; // the caller's
    int line;         // of a block of text, its first line
    char *text;
    GPtrArray *children; // a map's are key, value, key, value
};

struct node *tree_load(const char *file, const char *text, size_t size, GError **error);
void tree_free(struct node *node);

// Puts a node's place in front of an error that is already set, and returns false.
bool node_blame(const struct node *node, GError **error);
#define node_refuse(node, error, ...) (fail(error, FAULT_INPUT, __VA_ARGS__), node_blame(node, error))

bool node_text(const struct node *node, const char **text, GError **error);

// A single value counts as a list of one, and no value as an empty list.
guint node_count(const struct node *node);
const struct node *node_item(const struct node *node, guint i);

// The keys of one map, in any letter case. Whatever nobody takes is unknown.
struct keys {
    const struct node *map;
    GPtrArray *known;
    GError **error;
};

// Each leaves its output alone where the key is absent.
const struct node *keys_take(struct keys keys, const char *name);
bool keys_text(struct keys keys, const char *name, const char **text);
bool keys_flag(struct keys keys, const char *name, bool *flag);
bool keys_choice(struct keys keys, const char *name, const char *const *choices, unsigned *choice);
bool keys_refuse_others(struct keys keys);
