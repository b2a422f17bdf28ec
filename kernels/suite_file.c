#include "kernels/suite_file.h"
#include "kernels/embedded.h"
#include "kernels/suite_formats.h"
#include "kernels/suite_paths.h"
#include "kernels/suite_scope.h"
#include "kernels/wrapper.h"
#include "support/files.h"

enum { DEEPEST_IMPORT = 8, MOST_STEPS = 2000000 };

static const char *const axis_keys[AXES] = {"op", "format", "from", "round"};

// The file that a group is in. A built-in one has no folder.
struct origin {
    const char *folder;
    int imports;
    const struct node *root;
};

// conform's own kernel can then call a user's, which finds the same grid and block around it.
static const char kernels_as_functions[] =
    "#pragma push_macro(\"__global__\")\n#pragma push_macro(\"__launch_bounds__\")\n"
    "#undef __global__\n#undef __launch_bounds__\n"
    "#define __global__ __device__\n#define __launch_bounds__(...)\n",
                  kernels_restored[] =
                      "#pragma pop_macro(\"__global__\")\n#pragma pop_macro(\"__launch_bounds__\")\n";

static bool take_preamble(struct reader *r, struct keys keys, struct origin origin, struct scope *scope) {
    const struct node *includes = keys_take(keys, "include"), *prelude = keys_take(keys, "prelude");
    bool kernels = false;
    if (!keys_flag(keys, "kernels", &kernels))
        return false;
    if (!includes && !prelude)
        return !kernels || node_refuse(keys.map, r->error,
                                       "'kernels' goes beside the 'include' or 'prelude' that has them");
    g_autoptr(GString) longer = g_string_new(scope->subject.preamble);
    const char *text = "";
    g_string_append(longer, kernels ? kernels_as_functions : "");
    for (guint i = 0; i < node_count(includes); i++) {
        const struct node *include = node_item(includes, i);
        if (!node_text(include, &text, r->error))
            return false;
        append_line_mark(longer, include->file, include->line);
        if (!append_include(longer, origin.folder, scope_expand(r, scope, text), r->error))
            return node_blame(include, r->error);
    }
    if (prelude) {
        if (!node_text(prelude, &text, r->error))
            return false;
        append_line_mark(longer, prelude->file, prelude->line);
        g_string_append_printf(longer, "%s\n", text);
    }
    g_string_append(longer, kernels ? kernels_restored : "");
    r->steps_left -= (long)longer->len / 64;
    scope->subject.preamble = suite_keep(r->suite, longer->str);
    return true;
}

static bool take_suite_keys(struct suite *suite, struct keys keys) {
    const char **const texts[] = {&suite->name, &suite->flags, &suite->x86_flags, &suite->gpu_flags,
                                  &suite->install};
    static const char *const names[] = {"suite", "flags", "x86_flags", "gpu_flags", "install"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (!keys_text(keys, names[i], texts[i]))
            return false;
        *texts[i] = *texts[i] ? suite_keep(suite, *texts[i]) : NULL;
    }
    return keys_flag(keys, "portable", &suite->portable);
}

static bool take_language(struct suite *suite, struct keys keys, struct subject *s, bool top) {
    if (!keys_choice(keys, "language", language_names, &s->language))
        return false;
    suite->language = top ? s->language : suite->language;
    return s->language == suite->language || MAX(s->language, suite->language) == LANGUAGE_CXX ||
           node_refuse(keys_take(keys, "language"), keys.error, "only c and c++ mix in one suite");
}

static bool refuse_unused(struct reader *r, const struct node *node, const struct contract_term *term) {
    g_autofree char *operations_text = term_operations_text(term);
    return node_refuse(node, r->error, "'%s' goes with %s, and no subject here is one; remove it",
                       term->field.name, operations_text);
}

// A term that no subject of its group has a use for is a promise that nothing checks.
static bool check_terms_apply(struct reader *r, struct keys keys, guint first_subject) {
    for (const struct contract_term *term = contract_terms; term->field.name; term++) {
        const struct node *node = keys_take(keys, term->field.name);
        bool used = !node;
        for (guint i = first_subject; i < r->suite->subjects->len && !used; i++)
            used = term_goes_with(term, g_array_index(r->suite->subjects, struct subject, i).check.op);
        if (!used)
            return refuse_unused(r, node, term);
    }
    return true;
}

static bool take_convention(struct keys keys, enum convention *convention) {
    bool chosen[CONVENTION_COUNT] = {0};
    chosen[*convention] = true;
    for (enum convention next = CONVENTION_PLAIN + 1; next < CONVENTION_COUNT; next++)
        if (!keys_flag(keys, conventions[next].key, &chosen[next]))
            return false;
    return convention_choose(chosen, convention, keys.error) || node_blame(keys.map, keys.error);
}

static bool take_call(struct keys keys, struct subject *s) {
    const struct node *code = keys_take(keys, "code");
    unsigned packed = s->check.packed;
    if (code) {
        s->file = code->file;
        s->line = code->line;
    }
    bool taken = keys_text(keys, "code", &s->code) && keys_text(keys, "name", &s->name) &&
                 keys_text(keys, "needs", &s->needs) && keys_text(keys, "lacks", &s->lacks) &&
                 keys_text(keys, "runs_if", &s->runs_if) && keys_flag(keys, "slow", &s->slow) &&
                 keys_flag(keys, "offline", &s->offline) && keys_flag(keys, "optional", &s->optional) &&
                 keys_flag(keys, "on_request", &s->on_request) &&
                 keys_choice(keys, "lanes", (const char *const[]){"1", "2", NULL}, &packed) &&
                 keys_choice(keys, "answer", answer_names, &s->check.answer) &&
                 take_convention(keys, &s->convention);
    s->check.packed = packed;
    return taken;
}

static bool check_table(struct reader *r, const struct node *table, const char *example) {
    const char *text = "";
    if (table->kind != NODE_MAP)
        return node_refuse(table, r->error, "expected names and values, as in %s", example);
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < table->children->len; i++) {
        const struct node *node = table->children->pdata[i];
        if (!node_text(node, &text, r->error))
            return false;
        if (i % 2 == 0 && !g_hash_table_add(names, node->text))
            return node_refuse(node, r->error, "'%s' is given twice", text);
    }
    return true;
}

static bool check_amended_terms(struct reader *r, struct keys keys, bool applied) {
    for (const struct contract_term *term = contract_terms; term->field.name; term++) {
        const struct node *node = take_term(keys, term);
        if (node && applied && !g_hash_table_contains(r->amended, node))
            return refuse_unused(r, node, term);
    }
    keys_take(keys, "source");
    return keys_refuse_others(keys);
}

// Once before the group's members, for their form, and once after, since a pattern that matched nothing is a
// contract that never applied.
static bool check_amendments(struct reader *r, const struct node *amendments, bool applied) {
    for (guint i = 0; i < node_count(amendments); i++) {
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        struct keys keys = {node_item(amendments, i), known, r->error};
        const struct node *patterns = keys.map->kind == NODE_MAP ? keys_take(keys, "match") : NULL;
        if (!node_count(patterns) || keys.map->children->len == 2)
            return node_refuse(keys.map, r->error, "expected an amendment such as {match: my_exp*, ulp: 2}");
        for (guint k = 0; k < node_count(patterns); k++) {
            const char *text = "";
            if (!node_text(node_item(patterns, k), &text, r->error))
                return false;
            if (applied && !g_hash_table_contains(r->amended, node_item(patterns, k)))
                return node_refuse(node_item(patterns, k), r->error, "'%s' matches no subject of this group",
                                   text);
        }
        if (!check_amended_terms(r, keys, applied))
            return false;
    }
    return true;
}

static bool read_group(struct reader *r, const struct node *node, struct origin origin, struct scope scope,
                       bool top);

static bool read_file(struct reader *r, const char *path, const char *text, size_t size, struct origin origin,
                      struct scope scope) {
    struct node *root = tree_load(suite_keep(r->suite, path), text, size, r->error);
    if (!root)
        return false;
    g_ptr_array_add(r->trees, root);
    r->steps_left -= (long)size / 16;
    origin.root = root;
    return read_group(r, root, origin, scope, !origin.imports);
}

static bool read_import(struct reader *r, const struct node *node, struct origin origin, struct scope scope) {
    const char *name = "";
    if (!node_text(node, &name, r->error))
        return false;
    if (++origin.imports > DEEPEST_IMPORT)
        return node_refuse(node, r->error, "imports are nested more than %d deep; does a file import itself?",
                           DEEPEST_IMPORT);
    const char *built_in = g_str_has_prefix(name, "shared/") ? embedded_text(embedded_suites, name) : NULL;
    if (built_in) {
        g_autofree char *label = g_strconcat(name, ".yaml", NULL);
        return read_file(r, label, built_in, strlen(built_in), (struct origin){NULL, origin.imports}, scope);
    }
    g_autofree char *path = g_path_is_absolute(name) || !origin.folder
                                ? g_strdup(name)
                                : g_build_filename(origin.folder, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    size_t size = 0;
    g_autofree char *text = read_small_file("the import", path, &size, r->error);
    return text ? read_file(r, path, text, size, (struct origin){folder, origin.imports}, scope)
                : node_blame(node, r->error);
}

// One round of a group, with its variables set.
static bool read_round(struct reader *r, struct keys keys, struct origin origin, struct scope scope,
                       bool top) {
    const struct node *members = keys_take(keys, "subjects"), *imports = keys_take(keys, "import");
    const struct node *formats_table = keys_take(keys, "formats");
    if (formats_table && keys.map != origin.root)
        return node_refuse(formats_table, r->error,
                           "'formats' goes at the top of a file; a subject has 'format'");
    struct layer types = {keys_take(keys, "types"), scope.types},
                 amendments = {keys_take(keys, "amend"), scope.amendments};
    scope.types = types.node ? &types : scope.types;
    scope.amendments = amendments.node ? &amendments : scope.amendments;
    for (enum axis axis = 0; axis < AXES; axis++) {
        const struct node *values = keys_take(keys, axis_keys[axis]);
        scope.axes[axis] = values ? values : scope.axes[axis];
    }
    if (!take_formula(keys, &scope.definition, &scope.axes[AXIS_OP]) || !reader_step(r, keys.map) ||
        !define_formats(formats_table, r->error) ||
        (top && !(take_suite_keys(r->suite, keys) && take_paths(r->suite, keys, origin.folder))) ||
        !take_language(r->suite, keys, &scope.subject, top) || !take_call(keys, &scope.subject) ||
        !take_preamble(r, keys, origin, &scope) || !take_contract(r, keys, &scope, &scope.subject) ||
        !keys_refuse_others(keys) ||
        (types.node && !check_table(r, types.node, "{f16: _Float16, f32: float}")) ||
        !check_amendments(r, amendments.node, false))
        return false;
    if (!members && !imports && formats_table && !scope.subject.name && !scope.subject.code)
        return true;
    if (!members && !imports && !top)
        return scope_add_subjects(r, keys.map, scope);
    if (members ? members->kind != NODE_LIST || !node_count(members) : !node_count(imports))
        return node_refuse(members ? members : keys.map, r->error,
                           "expected 'subjects:' with a list of at least one");
    for (guint i = 0; i < node_count(imports); i++)
        if (!read_import(r, node_item(imports, i), origin, scope))
            return false;
    for (guint i = 0; i < node_count(members); i++)
        if (!read_group(r, node_item(members, i), origin, scope, false))
            return false;
    return true;
}

static bool read_group(struct reader *r, const struct node *node, struct origin origin, struct scope scope,
                       bool top) {
    if (node->kind != NODE_MAP)
        return node_refuse(node, r->error, "expected keys and values, such as '%s'",
                           top ? "subjects:" : "op: add");
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    struct keys keys = {node, known, r->error};
    const struct node *rounds = keys_take(keys, "let"), *amendments = keys_take(keys, "amend");
    if (rounds && !node_count(rounds))
        return node_refuse(rounds, r->error, "this list is empty");
    guint first_subject = r->suite->subjects->len;
    for (guint i = 0; i < MAX(node_count(rounds), 1); i++) {
        struct layer variables = {rounds ? node_item(rounds, i) : NULL, scope.variables};
        struct scope inner = scope;
        inner.variables = rounds ? &variables : scope.variables;
        g_ptr_array_set_size(known, 1);
        if ((rounds && !check_table(r, variables.node, "{half: bfloat16}")) ||
            !read_round(r, keys, origin, inner, top))
            return false;
    }
    return check_amendments(r, amendments, true) && check_terms_apply(r, keys, first_subject);
}

struct suite *suite_parse(const char *path, const char *folder, const char *text, size_t size,
                          GError **error) {
    g_autofree char *name = g_path_get_basename(path);
    name[strcspn(name, ".")] = '\0';
    g_autoptr(Suite) suite = suite_new(name);
    suite->built_in = !folder;
    g_autoptr(GHashTable) identities = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) amended = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func((GDestroyNotify)tree_free);
    struct reader r = {suite, identities, amended, trees, MOST_STEPS, error};
    struct scope scope = {.subject = {.source = "the suite's own choice", .preamble = ""}};
    return read_file(&r, path, text, size, (struct origin){folder, 0}, scope) ? g_steal_pointer(&suite)
                                                                              : NULL;
}

struct suite *suite_open(const char *name, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct header *built_in = embedded_suites; built_in->name; built_in++) {
        if (strchr(built_in->name, '/'))
            continue;
        g_autofree char *label = g_strconcat(built_in->name, ".yaml", NULL);
        if (!g_ascii_strcasecmp(name, built_in->name))
            return suite_parse(label, NULL, built_in->text, strlen(built_in->text), error);
        g_ptr_array_add(names, (char *)built_in->name);
    }
    g_ptr_array_add(names, NULL);
    if (!strpbrk(name, "./") && !g_file_test(name, G_FILE_TEST_EXISTS)) {
        fail_unknown(error, "suite", name, (const char *const *)names->pdata);
        return NULL;
    }
    size_t size = 0;
    g_autofree char *text = read_small_file("the suite", name, &size, error);
    g_autofree char *folder = g_path_get_dirname(name);
    return text ? suite_parse(name, folder, text, size, error) : NULL;
}

bool suite_define_formats(const char *name, GError **error) {
    g_autoptr(Suite) suite = suite_open(name, error);
    g_autofree const struct format **defined = formats_in_scope();
    return suite &&
           (*defined ||
            fail(error, FAULT_INPUT,
                 "here a suite only lends its formats, and %s has no 'formats' table; leave the suite out",
                 name));
}
