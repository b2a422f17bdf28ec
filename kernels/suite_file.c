#include "kernels/suite_file.h"
#include "checks/names.h"
#include "kernels/source.h"
#include <yaml.h>

enum { DEEPEST_NESTING = 32, MOST_SUBJECTS = 20000 };

struct reader {
    struct suite *suite;
    const char *path, *folder;
    yaml_document_t document;
    GHashTable *identities;
    GError **error;
};

// The keys that may hold a list, of which every combination becomes a subject.
enum axis { AXIS_OP, AXIS_FORMAT, AXIS_FROM, AXIS_ROUND, AXES };
static const char *const axis_keys[] = {"op", "format", "from", "round"};

// What a group hands down to its members.
struct scope {
    struct subject subject;
    yaml_node_t *axes[AXES], *types;
};

// Puts the place in front of an error that is already set.
static bool at(struct reader *r, yaml_mark_t mark) {
    g_prefix_error(r->error, "%s:%zu: ", r->path, mark.line + 1);
    return false;
}

#define REFUSE(r, node, ...) (fail((r)->error, FAULT_INPUT, __VA_ARGS__), at(r, (node)->start_mark))

static yaml_node_t *node_at(struct reader *r, int index) {
    return yaml_document_get_node(&r->document, index);
}

static bool read_text(struct reader *r, const yaml_node_t *node, const char **text) {
    if (node->type != YAML_SCALAR_NODE)
        return REFUSE(r, node, "expected text here; put it in quotes if it has brackets, commas or colons");
    *text = suite_keep(r->suite, (const char *)node->data.scalar.value);
    return true;
}

static bool read_flag(struct reader *r, const yaml_node_t *node, bool *flag) {
    const char *text = "";
    if (!read_text(r, node, &text))
        return false;
    *flag = !g_ascii_strcasecmp(text, "true") || !g_ascii_strcasecmp(text, "yes");
    return *flag || !g_ascii_strcasecmp(text, "false") || !g_ascii_strcasecmp(text, "no") ||
           REFUSE(r, node, "expected true or false, not '%s'", text);
}

// A single value counts as a list of one.
static size_t item_count(const yaml_node_t *node) {
    return node->type == YAML_SEQUENCE_NODE
               ? (size_t)(node->data.sequence.items.top - node->data.sequence.items.start)
               : 1;
}

static yaml_node_t *item(struct reader *r, yaml_node_t *node, size_t i) {
    return node->type == YAML_SEQUENCE_NODE ? node_at(r, node->data.sequence.items.start[i]) : node;
}

static bool read_type(struct reader *r, yaml_node_t *types, const struct format *format, const char **type) {
    if (types->type != YAML_MAPPING_NODE)
        return REFUSE(r, types, "types maps formats to C types, as in {f16: _Float16, f32: float}");
    for (yaml_node_pair_t *pair = types->data.mapping.pairs.start; pair < types->data.mapping.pairs.top;
         pair++) {
        const char *name = "";
        const struct format *key = NULL;
        if (!read_text(r, node_at(r, pair->key), &name))
            return false;
        if (!parse_format(name, &key, r->error))
            return at(r, node_at(r, pair->key)->start_mark);
        if (key == format && !read_text(r, node_at(r, pair->value), type))
            return false;
    }
    return true;
}

static const char *substituted(struct reader *r, const char *pattern, const struct check *check) {
    g_autoptr(GString) text = g_string_new(pattern);
    g_string_replace(text, "$op", check->op->name, 0);
    g_string_replace(text, "$format", check->format->name, 0);
    g_string_replace(text, "$from", check_operand(check)->name, 0);
    g_string_replace(text, "$round", rounding_names[check->contract.round], 0);
    return suite_keep(r->suite, text->str);
}

static bool add_subject(struct reader *r, const yaml_node_t *node, struct scope scope) {
    static const char *const argument_lists[] = {"", "(a)", "(a, b)", "(a, b, c)"};
    struct subject s = scope.subject;
    if (!s.check.op || !s.check.format || !(s.name || s.code))
        return REFUSE(r, node, "this subject has no %s",
                      !s.check.op       ? "op"
                      : !s.check.format ? "format"
                                        : "name or code");
    if (!check_validate(&s.check, r->error))
        return at(r, node->start_mark);
    g_autofree char *call =
        g_strconcat(s.name ? s.name : "", argument_lists[operation_arity(s.check.op)], NULL);
    if (!s.code)
        s.line = (int)node->start_mark.line + 1;
    s.code = substituted(r, s.code ? s.code : call, &s.check);
    s.name = s.name ? substituted(r, s.name, &s.check) : s.code;
    if (scope.types && (!read_type(r, scope.types, check_operand(&s.check), &s.operand_type) ||
                        (s.check.op->kind != OPERATION_COMPARE &&
                         !read_type(r, scope.types, s.check.format, &s.result_type))))
        return false;
    char *identity = g_strjoin("\n", s.name, substituted(r, "$op $format $from $round", &s.check), NULL);
    if (!g_hash_table_add(r->identities, identity))
        return REFUSE(r, node, "'%s' is listed twice for %s", s.name,
                      substituted(r, "$op in $format", &s.check));
    if (r->suite->subjects->len == MOST_SUBJECTS)
        return REFUSE(r, node, "a suite holds at most %d subjects", MOST_SUBJECTS);
    g_array_append_val(r->suite->subjects, s);
    return true;
}

static bool set_axis(struct check *check, enum axis axis, const char *name, GError **error) {
    switch (axis) {
    case AXIS_OP: return parse_operation(name, &check->op, error);
    case AXIS_FORMAT: return parse_format(name, &check->format, error);
    case AXIS_FROM: return parse_format(name, &check->from, error);
    default: return parse_rounding(name, &check->contract.round, error);
    }
}

static bool add_combinations(struct reader *r, const yaml_node_t *node, struct scope scope, enum axis axis) {
    if (axis == AXES)
        return add_subject(r, node, scope);
    yaml_node_t *values = scope.axes[axis];
    if (!values)
        return add_combinations(r, node, scope, axis + 1);
    if (!item_count(values))
        return REFUSE(r, values, "this list is empty");
    for (size_t i = 0; i < item_count(values); i++) {
        const char *name = "";
        if (!read_text(r, item(r, values, i), &name))
            return false;
        if (!set_axis(&scope.subject.check, axis, name, r->error))
            return at(r, item(r, values, i)->start_mark);
        if (!add_combinations(r, node, scope, axis + 1))
            return false;
    }
    return true;
}

// The keys of one mapping. Whatever nobody asks for is unknown.
struct keys {
    yaml_node_t *mapping;
    GPtrArray *known;
};

static bool has_name(const yaml_node_t *key, const char *name) {
    return key->type == YAML_SCALAR_NODE && !g_ascii_strcasecmp((const char *)key->data.scalar.value, name);
}

static yaml_node_t *take(struct reader *r, struct keys keys, const char *name) {
    g_ptr_array_add(keys.known, (char *)name);
    for (yaml_node_pair_t *pair = keys.mapping->data.mapping.pairs.start;
         pair < keys.mapping->data.mapping.pairs.top; pair++)
        if (has_name(node_at(r, pair->key), name))
            return node_at(r, pair->value);
    return NULL;
}

static bool take_text(struct reader *r, struct keys keys, const char *name, const char **text) {
    yaml_node_t *node = take(r, keys, name);
    return !node || read_text(r, node, text);
}

static bool take_flag(struct reader *r, struct keys keys, const char *name, bool *flag) {
    yaml_node_t *node = take(r, keys, name);
    return !node || read_flag(r, node, flag);
}

static bool refuse_other_keys(struct reader *r, struct keys keys) {
    g_ptr_array_add(keys.known, NULL);
    const char *const *known = (const char *const *)keys.known->pdata;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (yaml_node_pair_t *pair = keys.mapping->data.mapping.pairs.start;
         pair < keys.mapping->data.mapping.pairs.top; pair++) {
        const yaml_node_t *key = node_at(r, pair->key);
        const char *name = "";
        if (!read_text(r, key, &name))
            return false;
        char *folded = g_ascii_strdown(name, -1);
        if (!g_hash_table_add(seen, folded))
            return REFUSE(r, key, "'%s' is given twice", name);
        if (!g_strv_contains(known, folded))
            return strchr(name, ')')
                       ? REFUSE(r, key, "a comma split the code before '%s'; put the code in quotes", name)
                       : REFUSE(r, key, "unknown key '%s'; did you mean '%s'?", name,
                                nearest_choice(name, known));
    }
    return true;
}

static int first_line(const yaml_node_t *text) {
    return (int)text->start_mark.line + (text->data.scalar.style >= YAML_LITERAL_SCALAR_STYLE ? 2 : 1);
}

static bool take_preamble(struct reader *r, struct keys keys, const char **preamble) {
    g_autoptr(GString) longer = g_string_new(*preamble);
    yaml_node_t *includes = take(r, keys, "include"), *prelude = take(r, keys, "prelude");
    const char *text = "";
    for (size_t i = 0; includes && i < item_count(includes); i++) {
        if (!read_text(r, item(r, includes, i), &text))
            return false;
        append_line_mark(longer, r->path, first_line(item(r, includes, i)));
        if (!append_include(longer, r->folder, text, r->error))
            return at(r, includes->start_mark);
    }
    if (prelude) {
        if (!read_text(r, prelude, &text))
            return false;
        append_line_mark(longer, r->path, first_line(prelude));
        g_string_append_printf(longer, "%s\n", text);
    }
    *preamble = suite_keep(r->suite, longer->str);
    return true;
}

static bool take_contract(struct reader *r, struct keys keys, struct contract *contract) {
    for (const struct contract_term *term = contract_terms; term->name; term++)
        if (!take_flag(r, keys, term->name, contract_flag(contract, term)))
            return false;
    yaml_node_t *ulp = take(r, keys, "ulp");
    const char *text = "";
    return !ulp || (read_text(r, ulp, &text) &&
                    (parse_ulp(text, &contract->ulp, r->error) || at(r, ulp->start_mark)));
}

static bool take_suite_keys(struct reader *r, struct keys keys) {
    static const char *const languages[] = {
        [LANGUAGE_C] = "c", [LANGUAGE_CXX] = "c++", [LANGUAGE_CUDA] = "cuda", NULL};
    struct suite *suite = r->suite;
    const char *language = "c";
    if (!take_text(r, keys, "suite", &suite->name) || !take_text(r, keys, "language", &language) ||
        !take_text(r, keys, "flags", &suite->flags) || !take_text(r, keys, "x86_flags", &suite->x86_flags) ||
        !take_text(r, keys, "gpu_flags", &suite->gpu_flags))
        return false;
    for (suite->language = 0; languages[suite->language]; suite->language++)
        if (!g_ascii_strcasecmp(language, languages[suite->language]))
            return true;
    return fail_unknown(r->error, "language", language, languages) ||
           at(r, take(r, keys, "language")->start_mark);
}

static bool read_group(struct reader *r, yaml_node_t *node, struct scope scope, bool top) {
    if (node->type != YAML_MAPPING_NODE)
        return REFUSE(r, node, "expected keys and values, such as '%s'", top ? "subjects:" : "op: add");
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    struct keys keys = {node, known};
    struct subject *s = &scope.subject;
    yaml_node_t *members = take(r, keys, "subjects"), *types = take(r, keys, "types"),
                *code = take(r, keys, "code");
    scope.types = types ? types : scope.types;
    for (enum axis axis = 0; axis < AXES; axis++) {
        yaml_node_t *values = take(r, keys, axis_keys[axis]);
        scope.axes[axis] = values ? values : scope.axes[axis];
    }
    if ((top && !take_suite_keys(r, keys)) || (code && !read_text(r, code, &s->code)) ||
        !take_text(r, keys, "name", &s->name) || !take_text(r, keys, "source", &s->source) ||
        !take_text(r, keys, "needs", &s->needs) || !take_text(r, keys, "lacks", &s->lacks) ||
        !take_flag(r, keys, "slow", &s->slow) || !take_preamble(r, keys, &s->preamble) ||
        !take_contract(r, keys, &s->check.contract) || !refuse_other_keys(r, keys))
        return false;
    s->line = code ? first_line(code) : s->line;
    if (!members && !top)
        return add_combinations(r, node, scope, 0);
    if (!members || members->type != YAML_SEQUENCE_NODE || !item_count(members))
        return REFUSE(r, members ? members : node, "expected 'subjects:' with a list of at least one");
    for (size_t i = 0; i < item_count(members); i++)
        if (!read_group(r, item(r, members, i), scope, false))
            return false;
    return true;
}

// A first pass, for what the tree would hide: unquoted code that starts with ! or & loses that word silently,
// and a second document would never run.
static bool check_events(struct reader *r, yaml_parser_t *parser) {
    for (int depth = 0, documents = 0;;) {
        yaml_event_t event;
        if (!yaml_parser_parse(parser, &event))
            return fail(r->error, FAULT_INPUT, "%s %s", parser->problem,
                        parser->context ? parser->context : "") ||
                   at(r, parser->problem_mark);
        yaml_event_type_t type = event.type;
        yaml_mark_t mark = event.start_mark;
        bool marked = type == YAML_ALIAS_EVENT ||
                      (type == YAML_SCALAR_EVENT && (event.data.scalar.tag || event.data.scalar.anchor));
        yaml_event_delete(&event);
        depth += (type == YAML_SEQUENCE_START_EVENT || type == YAML_MAPPING_START_EVENT) -
                 (type == YAML_SEQUENCE_END_EVENT || type == YAML_MAPPING_END_EVENT);
        documents += type == YAML_DOCUMENT_START_EVENT;
        const char *problem = marked                    ? "put text that starts with !, & or * in quotes"
                              : depth > DEEPEST_NESTING ? "the file is nested more than 32 deep"
                              : documents > 1           ? "a file holds one suite; remove this ---"
                              : type == YAML_STREAM_END_EVENT && !documents ? "the file is empty"
                                                                            : NULL;
        if (problem)
            return fail(r->error, FAULT_INPUT, "%s", problem) || at(r, mark);
        if (type == YAML_STREAM_END_EVENT)
            return true;
    }
}

static bool load_document(struct reader *r, yaml_parser_t *parser) {
    return yaml_parser_load(parser, &r->document) || fail(r->error, FAULT_INPUT, "%s", parser->problem) ||
           at(r, parser->problem_mark);
}

static bool with_parser(struct reader *r, const char *text, size_t size,
                        bool (*pass)(struct reader *, yaml_parser_t *)) {
    yaml_parser_t parser;
    yaml_parser_initialize(&parser);
    yaml_parser_set_input_string(&parser, (const unsigned char *)text, size);
    bool passed = pass(r, &parser);
    yaml_parser_delete(&parser);
    return passed;
}

struct suite *suite_parse(const char *path, const char *folder, const char *text, size_t size,
                          GError **error) {
    g_autofree char *name = g_path_get_basename(path);
    name[strcspn(name, ".")] = '\0';
    g_autoptr(Suite) suite = suite_new(name);
    g_autoptr(GHashTable) identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct reader r = {.suite = suite,
                       .path = suite_keep(suite, path),
                       .folder = folder,
                       .identities = identities,
                       .error = error};
    if (!with_parser(&r, text, size, check_events) || !with_parser(&r, text, size, load_document))
        return NULL;
    struct scope scope = {.subject = {.source = "the suite's own choice", .preamble = "", .file = r.path}};
    bool read = read_group(&r, yaml_document_get_root_node(&r.document), scope, true);
    yaml_document_delete(&r.document);
    return read ? g_steal_pointer(&suite) : NULL;
}
