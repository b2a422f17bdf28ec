#include "devices/emulated/retarget.h"
#include "devices/emulated/entries.h"
#include "devices/emulated/models.h"
#include "devices/emulated/objections.h"

#define NAME "@(?:[-\\w.$]+|\"[^\"\\n]*\")"

// A function or a variable.
struct entity {
    char *name, *text;
    GPtrArray *users;           // the entities that refer to it
    struct objection objection; // its own, or that of one which it refers to
};

static void free_entity(void *data) {
    struct entity *e = data;
    g_free(e->name);
    g_free(e->text);
    g_free(e->objection.reason);
    g_ptr_array_unref(e->users);
    g_free(e);
}

static GRegex *regex_of(const char *pattern) {
    return g_regex_new(pattern, G_REGEX_MULTILINE | G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
}

// clang prints each on one line, but for a function's body. Variables such as @llvm.used are for the linker.
static GPtrArray *entities_of(const char *ir) {
    g_autoptr(GRegex) opening = regex_of("^(?:(?:define|declare) [^@\\n]*|(?=@)(?!@llvm\\.))(" NAME ")");
    g_autoptr(GMatchInfo) match = NULL;
    GPtrArray *entities = g_ptr_array_new_with_free_func(free_entity);
    for (g_regex_match(opening, ir, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        int start = 0;
        g_match_info_fetch_pos(match, 0, &start, NULL);
        const char *text = ir + start, *ending = g_str_has_prefix(text, "define") ? "\n}\n" : "\n",
                   *end = strstr(text, ending);
        struct entity e = {g_match_info_fetch(match, 1),
                           g_strndup(text, end ? (size_t)(end - text) + strlen(ending) : strlen(text)),
                           g_ptr_array_new()};
        g_ptr_array_add(entities, g_memdup2(&e, sizeof e));
    }
    return entities;
}

static void find_users(const GPtrArray *entities, GHashTable *by_name) {
    g_autoptr(GRegex) reference = regex_of(NAME);
    for (guint i = 0; i < entities->len; i++) {
        struct entity *user = entities->pdata[i];
        g_autoptr(GMatchInfo) match = NULL;
        for (g_regex_match(reference, user->text, 0, &match); g_match_info_matches(match);
             g_match_info_next(match, NULL)) {
            g_autofree char *name = g_match_info_fetch(match, 0);
            struct entity *used = g_hash_table_lookup(by_name, name);
            if (used)
                g_ptr_array_add(used->users, user);
        }
    }
}

static void object_to(struct entity *e, struct objection objection) {
    if (e->objection.reason && e->objection.rank <= objection.rank)
        return;
    g_free(e->objection.reason);
    e->objection = (struct objection){objection.rank, g_strdup(objection.reason)};
    for (guint i = 0; i < e->users->len; i++)
        object_to(e->users->pdata[i], objection);
}

// The host's libraries must not stand in for what the device code lacks.
static bool is_missing(const struct entity *e) {
    return g_str_has_prefix(e->text, "declare") ? !g_str_has_prefix(e->name, "@llvm.")
                                                : g_str_has_prefix(e->text + strlen(e->name), " = extern");
}

static void find_objections(const GPtrArray *entities) {
    struct objector *objector = objector_new();
    for (guint i = 0; i < entities->len; i++) {
        struct entity *e = entities->pdata[i];
        struct objection own = objection_to(objector, e->text);
        own = !own.reason && is_missing(e) ? objection_to_missing(e->name + 1) : own;
        if (own.reason)
            object_to(e, own);
        g_free(own.reason);
    }
    objector_free(objector);
}

static void append_reason(GString *out, const struct entity *e) {
    if (!g_str_has_prefix(e->text, "define") || e->name[1] == '"')
        return;
    g_string_append_printf(out, "%s" UNMODELLED_SUFFIX " = constant [%zu x i8] c\"", e->name,
                           strlen(e->objection.reason) + 1);
    for (const char *c = e->objection.reason; *c; c++)
        g_string_append_printf(out, "\\%02X", (guchar)*c);
    g_string_append(out, "\\00\"\n");
}

// Attributes name the GPU, and metadata serves an optimiser that has already run. Without `contract`, the
// host's code generator fuses nothing. No pattern reaches into a variable's line, where a string may be.
static char *without_annotations(const char *text) {
    g_autoptr(GRegex) annotation = regex_of(
        "^@.*(*SKIP)(*FAIL)|^.*@llvm\\.experimental\\.noalias.*\\n| #\\d+\\b|,? ![\\w.]+ !\\d+| contract(?= )");
    return g_regex_replace_literal(annotation, text, -1, 0, "", 0, NULL);
}

static void append_lines(GString *out, const char *pattern, const char *ir) {
    g_autoptr(GRegex) line = regex_of(pattern);
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(line, ir, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *text = g_match_info_fetch(match, 0);
        g_string_append(out, text);
    }
}

static void append_with_models(GString *out, const char *code, GHashTable *present) {
    g_autoptr(GHashTable) needed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *modelled = apply_models(code, needed);
    g_string_append(out, modelled);
    GHashTableIter each;
    void *name = NULL, *text = NULL;
    for (g_hash_table_iter_init(&each, needed); g_hash_table_iter_next(&each, &name, &text);)
        g_string_append(out, g_hash_table_contains(present, name) ? "" : text);
}

// With no triple and no data layout, clang takes the host's. Address spaces stay, and there they are all one.
char *retarget(const char *ir, GError **error) {
    if (g_regex_match_simple("^attributes .*denormal.*(preserve-?sign|positive-?zero)", ir,
                             G_REGEX_MULTILINE | G_REGEX_RAW, 0)) {
        fail(error, FAULT_INPUT,
             "the flags have the GPU flush subnormals, and the emulation does not model that");
        return NULL;
    }
    g_autoptr(GPtrArray) entities = entities_of(ir);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < entities->len; i++)
        g_hash_table_insert(by_name, ((struct entity *)entities->pdata[i])->name, entities->pdata[i]);
    find_users(entities, by_name);
    find_objections(entities);

    g_autoptr(GString) out = g_string_new("source_filename = \"subjects\"\n");
    g_autoptr(GString) kept = g_string_new(NULL);
    append_lines(out, "^[%$].* = (type|comdat) .*\\n", ir);
    for (guint i = 0; i < entities->len; i++) {
        const struct entity *e = entities->pdata[i];
        if (e->objection.reason)
            append_reason(out, e);
        else
            g_string_append(kept, e->text);
    }
    g_autofree char *bare = without_annotations(kept->str);
    append_with_models(out, bare, by_name);
    return with_host_entries(out->str, error);
}
