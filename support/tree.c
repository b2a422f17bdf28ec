#include "support/tree.h"
#include "support/fields.h"
#include <yaml.h>

enum { DEEPEST_NESTING = 32 };

struct loader {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *file, *text;
    size_t size;
    GError **error;
};

void tree_free(struct node *node) {
    if (node) {
        g_free(node->text);
        g_ptr_array_unref(node->children);
    }
    g_free(node);
}

bool node_blame(const struct node *node, GError **error) {
    g_prefix_error(error, "%s:%d: ", node->file, node->line);
    return false;
}

static bool refuse_at(const struct loader *l, yaml_mark_t mark, const char *problem) {
    return fail(l->error, FAULT_INPUT, "%s:%zu: %s", l->file, mark.line + 1, problem);
}

// What pasting from an editor, a page or a chat leaves behind, and libyaml's messages do not name.
static bool refuse_paste(const struct loader *l) {
    static const char *const signs[][2] = {
        {"^ *\t", "this line is indented with a tab; YAML takes spaces only"},
        {"^[^#\n]*\\xc2\\xa0", "this line has a non-breaking space; retype it as a plain one"},
        {"^```", "remove the ``` lines around the text"}};
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++) {
        g_autoptr(GRegex) sign = g_regex_new(signs[i][0], G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        int start = 0;
        if (!g_regex_match_full(sign, l->text, (gssize)l->size, 0, 0, &match, NULL))
            continue;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        yaml_mark_t mark = {0};
        for (int k = 0; k < start; k++)
            mark.line += l->text[k] == '\n';
        if (mark.line <= l->parser.problem_mark.line)
            return !refuse_at(l, mark, signs[i][1]);
    }
    return false;
}

static bool advance(struct loader *l) {
    yaml_event_delete(&l->event);
    if (yaml_parser_parse(&l->parser, &l->event))
        return true;
    g_autofree char *problem = g_strjoin(" ", l->parser.problem, l->parser.context, NULL);
    return !refuse_paste(l) && refuse_at(l, l->parser.problem_mark, problem);
}

// Starts at the current event, and leaves the node's last event current.
static struct node *load_node(struct loader *l, int depth) {
    const yaml_event_t *event = &l->event;
    bool scalar = event->type == YAML_SCALAR_EVENT;
    // Unquoted code that starts with ! or & would silently lose that word.
    if (event->type == YAML_ALIAS_EVENT ||
        (scalar && (event->data.scalar.tag || event->data.scalar.anchor))) {
        refuse_at(l, event->start_mark, "put text that starts with !, & or * in quotes");
        return NULL;
    }
    if (scalar && memchr(event->data.scalar.value, 0, event->data.scalar.length)) {
        refuse_at(l, event->start_mark, "\\0 in double quotes would end the text there; use single quotes");
        return NULL;
    }
    if (depth > DEEPEST_NESTING) {
        refuse_at(l, event->start_mark, "the file is nested more than 32 deep");
        return NULL;
    }
    struct node *node = g_new(struct node, 1);
    *node = (struct node){.kind = scalar                                    ? NODE_TEXT
                                  : event->type == YAML_MAPPING_START_EVENT ? NODE_MAP
                                                                            : NODE_LIST,
                          .file = l->file,
                          .line = (int)event->start_mark.line +
                                  (scalar && event->data.scalar.style >= YAML_LITERAL_SCALAR_STYLE ? 2 : 1),
                          .text = scalar ? g_strdup((const char *)event->data.scalar.value) : NULL,
                          .children = g_ptr_array_new_with_free_func((GDestroyNotify)tree_free)};
    if (scalar)
        return node;
    while (advance(l)) {
        if (event->type == YAML_MAPPING_END_EVENT || event->type == YAML_SEQUENCE_END_EVENT)
            return node;
        struct node *child = load_node(l, depth + 1);
        if (!child)
            break;
        g_ptr_array_add(node->children, child);
    }
    tree_free(node);
    return NULL;
}

// Passes the end or start of the stream, and of a document, and says what must come then.
static bool pass_two_events(struct loader *l, yaml_event_type_t expected, const char *otherwise) {
    for (int i = 0; i < 2; i++)
        if (!advance(l))
            return false;
    return l->event.type == expected || refuse_at(l, l->event.start_mark, otherwise);
}

struct node *tree_load(const char *file, const char *text, size_t size, GError **error) {
    struct loader l = {.file = file, .text = text, .size = size, .error = error};
    yaml_parser_initialize(&l.parser);
    yaml_parser_set_input_string(&l.parser, (const unsigned char *)text, size);
    struct node *root = pass_two_events(&l, YAML_DOCUMENT_START_EVENT, "the file is empty") && advance(&l)
                            ? load_node(&l, 1)
                            : NULL;
    if (root && !pass_two_events(&l, YAML_STREAM_END_EVENT, "a file holds one document; remove this ---"))
        g_clear_pointer(&root, tree_free);
    yaml_event_delete(&l.event);
    yaml_parser_delete(&l.parser);
    return root;
}

bool node_text(const struct node *node, const char **text, GError **error) {
    if (node->kind != NODE_TEXT)
        return node_refuse(node, error,
                           "expected text here; put it in quotes if it has brackets, commas or colons");
    *text = node->text;
    return true;
}

guint node_count(const struct node *node) {
    return !node ? 0 : node->kind == NODE_LIST ? node->children->len : 1;
}

const struct node *node_item(const struct node *node, guint i) {
    return node->kind == NODE_LIST ? node->children->pdata[i] : node;
}

const struct node *keys_take(struct keys keys, const char *name) {
    g_ptr_array_add(keys.known, (char *)name);
    for (guint i = 0; i < keys.map->children->len; i += 2) {
        const struct node *key = keys.map->children->pdata[i];
        if (key->kind == NODE_TEXT && !g_ascii_strcasecmp(key->text, name))
            return keys.map->children->pdata[i + 1];
    }
    return NULL;
}

bool keys_text(struct keys keys, const char *name, const char **text) {
    const struct node *node = keys_take(keys, name);
    return !node || node_text(node, text, keys.error);
}

bool keys_flag(struct keys keys, const char *name, bool *flag) {
    const struct node *node = keys_take(keys, name);
    const char *text = "";
    if (!node || !node_text(node, &text, keys.error))
        return !node;
    return parse_flag(text, flag, keys.error) || node_blame(node, keys.error);
}

bool keys_choice(struct keys keys, const char *name, const char *const *choices, unsigned *choice) {
    const struct node *node = keys_take(keys, name);
    const char *text = "";
    if (!node || !node_text(node, &text, keys.error))
        return !node;
    for (*choice = 0; choices[*choice]; ++*choice)
        if (!g_ascii_strcasecmp(text, choices[*choice]))
            return true;
    return fail_unknown(keys.error, name, text, choices) || node_blame(node, keys.error);
}

bool keys_refuse_others(struct keys keys) {
    g_ptr_array_add(keys.known, NULL);
    const char *const *known = (const char *const *)keys.known->pdata;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < keys.map->children->len; i += 2) {
        const struct node *key = keys.map->children->pdata[i];
        const char *name = "";
        if (!node_text(key, &name, keys.error))
            return false;
        char *folded = g_ascii_strdown(name, -1);
        if (!g_hash_table_add(seen, folded))
            return node_refuse(key, keys.error, "'%s' is given twice", name);
        if (g_strv_contains(known, folded))
            continue;
        if (strchr(name, ')'))
            return node_refuse(key, keys.error, "a comma split the code before '%s'; put the code in quotes",
                               name);
        if (strstr(name, "\u00a0"))
            return node_refuse(key, keys.error,
                               "this line has a non-breaking space; retype it as a plain one");
        return node_refuse(key, keys.error, "unknown key '%s'; did you mean '%s'?", name,
                           nearest_choice(name, known));
    }
    return true;
}
