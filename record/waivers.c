#include "record/waivers.h"
#include "checks/names.h"
#include "record/describe.h"
#include "record/flags_cause.h"
#include "record/groups/groups.h"
#include "record/waiver_match.h"
#include "support/files.h"
#include "support/patterns.h"
#include "support/tree.h"

enum narrowing { BY_SUBJECT, BY_OP, BY_FORMAT, BY_DEVICE, BY_VERSION, BY_CAUSE, NARROWINGS };
static const char *const narrowing_keys[] = {"subject", "op", "format", "device", "version", "cause"};

// Strings belong to the tree.
struct waiver {
    int line;
    char **patterns[NARROWINGS]; // NULL for anything
    GHashTable *subjects;        // the names that its patterns stand for
    const char *group;           // its id, or NULL
    GHashTable *members;         // a group's: the causes that it waives, by the seal of each row
    const char *reason, *ticket, *expires;
    uint64_t most_failing;
};

struct waivers {
    char *path;
    struct node *tree;
    GArray *list;
};

static void clear_waiver(void *waiver) {
    for (int i = 0; i < NARROWINGS; i++)
        g_free(((struct waiver *)waiver)->patterns[i]);
    g_hash_table_unref(((struct waiver *)waiver)->subjects);
    g_hash_table_unref(((struct waiver *)waiver)->members);
}

void waivers_free(struct waivers *waivers) {
    g_array_unref(waivers->list);
    g_clear_pointer(&waivers->tree, tree_free);
    g_free(waivers->path);
    g_free(waivers);
}

static void add_causes(GPtrArray *known, const char *const causes[CAUSE_COUNT]) {
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (causes[cause])
            g_ptr_array_add(known, (char *)causes[cause]);
}

static bool check_cause(const char *pattern, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const struct family *const *family = families; *family; family++)
        add_causes(known, (*family)->causes);
    for (enum convention convention = 0; convention < CONVENTION_COUNT; convention++)
        add_causes(known, conventions[convention].causes);
    g_ptr_array_add(known, WRONG_FLAGS);
    for (guint i = 0; i < known->len; i++)
        if (matches_any((char *[]){(char *)pattern, NULL}, known->pdata[i]))
            return true;
    g_ptr_array_add(known, NULL);
    return fail_unknown(error, "cause", pattern, (const char *const *)known->pdata);
}

static bool take_patterns(struct keys keys, enum narrowing by, char ***patterns) {
    const struct node *node = keys_take(keys, narrowing_keys[by]);
    if (!node)
        return true;
    *patterns = g_new0(char *, node_count(node) + 1);
    for (guint i = 0; i < node_count(node); i++) {
        const char **text = (const char **)&(*patterns)[i];
        const struct format *format = NULL;
        if (!node_text(node_item(node, i), text, keys.error))
            return false;
        if ((by == BY_CAUSE && !check_cause(*text, keys.error)) ||
            (by == BY_FORMAT && !parse_format(*text, &format, keys.error)))
            return node_blame(node, keys.error);
    }
    return (**patterns && ***patterns) || node_refuse(node, keys.error, "'%s' is empty", narrowing_keys[by]);
}

// In this form, dates order as their texts do.
static bool is_date(const char *text) {
    g_autofree char *moment = g_strconcat(text, "T00:00:00Z", NULL);
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(moment, NULL);
    return date && g_regex_match_simple("^\\d{4}-\\d\\d-\\d\\d$", text, 0, 0);
}

static bool is_hash(const char *text, size_t digits) {
    return strlen(text) == digits && strspn(text, "0123456789abcdef") == digits;
}

static bool take_group(struct keys keys, struct waiver *w) {
    const struct node *members = keys_take(keys, "members");
    if (!keys_text(keys, "group", &w->group))
        return false;
    if (w->group && !is_hash(w->group, GROUP_ID_DIGITS))
        return node_refuse(keys_take(keys, "group"), keys.error,
                           "'group' is an id such as 3fa9c2d1, not '%s'", w->group);
    if (w->group ? !members || !node_count(members) : members != NULL)
        return node_refuse(
            keys.map, keys.error,
            "a group's waiver has both 'group' and 'members'; conform repro DIR group:%s writes it",
            w->group ? w->group : "ID");
    for (guint i = 0; members && i < node_count(members); i++) {
        const char *seal = NULL;
        if (!node_text(node_item(members, i), &seal, keys.error))
            return false;
        if (!is_hash(seal, MEMBER_DIGITS))
            return node_refuse(node_item(members, i), keys.error,
                               "a member is %d hex digits, as conform repro wrote them, and not '%s'",
                               MEMBER_DIGITS, seal);
        g_hash_table_insert(w->members, g_strndup(seal, SEAL_DIGITS),
                            GUINT_TO_POINTER(g_ascii_strtoull(seal + SEAL_DIGITS, NULL, 16)));
    }
    return true;
}

static bool read_waiver(const struct node *node, const GPtrArray *names, struct waiver *w, GError **error) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    struct keys keys = {node, known, error};
    const char *failing = NULL;
    if (node->kind != NODE_MAP)
        return node_refuse(node, error,
                           "expected a waiver such as {subject: __hgt2, reason: .., ticket: ..}");
    for (enum narrowing by = 0; by < NARROWINGS; by++)
        if (!take_patterns(keys, by, &w->patterns[by]))
            return false;
    if (!keys_text(keys, "reason", &w->reason) || !keys_text(keys, "ticket", &w->ticket) ||
        !keys_text(keys, "expires", &w->expires) || !keys_text(keys, "failing", &failing) ||
        !take_group(keys, w) || !keys_refuse_others(keys))
        return false;
    const char *missing = !w->patterns[BY_SUBJECT] && !w->group ? "subject"
                          : !w->reason || !*w->reason           ? "reason"
                          : !w->ticket || !*w->ticket           ? "ticket"
                                                                : NULL;
    if (missing)
        return node_refuse(node, error, "this waiver has no %s (a value that starts with # needs quotes)",
                           missing);
    for (char **text = w->patterns[BY_SUBJECT]; text && *text; text++)
        if (!add_named_subjects(w->subjects, *text, names, error))
            return node_blame(keys_take(keys, "subject"), error);
    if (w->expires && !is_date(w->expires))
        return node_refuse(keys_take(keys, "expires"), error,
                           "'expires' is a date written as 2027-01-31, not '%s'", w->expires);
    // As the summary prints it, with commas, or without.
    g_autoptr(GString) digits = g_string_new(failing);
    g_string_replace(digits, ",", "", 0);
    return !failing || parse_count(digits->str, "'failing'", 1, UINT64_MAX, &w->most_failing, error) ||
           node_blame(keys_take(keys, "failing"), error);
}

struct waivers *waivers_read(const char *path, const GPtrArray *names, GError **error) {
    g_autoptr(Waivers) waivers = g_new(struct waivers, 1);
    *waivers = (struct waivers){g_strdup(path), NULL, g_array_new(false, false, sizeof(struct waiver))};
    g_array_set_clear_func(waivers->list, clear_waiver);
    size_t size = 0;
    g_autofree char *text = read_small_file("the waivers", path, &size, error);
    const struct node *list = waivers->tree = text ? tree_load(waivers->path, text, size, error) : NULL;
    if (!list)
        return NULL;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    struct keys keys = {list, known, error};
    if (list->kind == NODE_MAP && keys_take(keys, "waivers")) {
        list = keys_take(keys, "waivers");
        if (!keys_refuse_others(keys))
            return NULL;
    }
    for (guint i = 0; i < node_count(list) && !(list->kind == NODE_TEXT && !*list->text); i++) {
        struct waiver w = {.line = node_item(list, i)->line,
                           .subjects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                           .most_failing = UINT64_MAX};
        bool valid = read_waiver(node_item(list, i), names, &w, error);
        g_array_append_val(waivers->list, w);
        if (!valid)
            return NULL;
    }
    return g_steal_pointer(&waivers);
}

static bool is_about(const struct waiver *w, const struct record *record, const struct row *row) {
    return has_run(&row->outcome) &&
           (!w->patterns[BY_SUBJECT] || g_hash_table_contains(w->subjects, row->subject)) &&
           matches_any(w->patterns[BY_OP], row->check.op->name) &&
           has_any_format(w->patterns[BY_FORMAT], &row->check) &&
           names_device(w->patterns[BY_DEVICE], &record->device) &&
           names_version(w->patterns[BY_VERSION], &record->device);
}

// A bit for each.
static uint32_t causes_named(const struct waiver *w, const struct row *row) {
    uint32_t causes = 0;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        const char *name = row_cause_name(row, cause);
        causes |= (uint32_t)(name && matches_any(w->patterns[BY_CAUSE], name)) << cause;
    }
    return causes;
}

// Says in the note why, or why not.
static bool is_in_force(const struct waiver *w, uint64_t failing, const char *today, GString *note) {
    bool expired = w->expires && strncmp(today, w->expires, strlen(w->expires)) > 0;
    if (!failing)
        return !expired;
    g_string_append_printf(note, "%s%s (%s): ", note->len ? "\n" : "", w->reason, w->ticket);
    if (expired)
        g_string_append_printf(note, "the waiver expired on %s", w->expires);
    else if (failing > w->most_failing)
        g_string_append_printf(note, "%s fail, more than the %s that were waived", COUNT_TEXT(failing),
                               COUNT_TEXT(w->most_failing));
    else
        g_string_append_printf(note, "waived%s%s", w->expires ? " until " : "", w->expires ? w->expires : "");
    return !expired && failing <= w->most_failing;
}

// A group's waiver names only the failures that it was written for, result for result.
static uint32_t causes_sealed(const struct waiver *w, const char *seal) {
    return w->group ? GPOINTER_TO_UINT(g_hash_table_lookup(w->members, seal)) : CAUSE_BITS;
}

static bool names_a_group(const struct waivers *waivers) {
    for (guint i = 0; i < waivers->list->len; i++)
        if (g_array_index(waivers->list, struct waiver, i).group)
            return true;
    return false;
}

// Adds each waiver that names some failure of the row to `used`.
static void waive_row(const struct waivers *waivers, struct record *record, struct row *row,
                      const char *today, GHashTable *used) {
    g_autofree char *seal = names_a_group(waivers) ? row_seal(row) : NULL;
    g_autoptr(GString) note = g_string_new(NULL);
    GArray *in_force = g_array_new(true, false, sizeof(struct waived));
    uint32_t causes = 0;
    for (guint i = 0; i < waivers->list->len; i++) {
        const struct waiver *w = &g_array_index(waivers->list, struct waiver, i);
        if (!causes_sealed(w, seal) || !is_about(w, record, row))
            continue;
        uint32_t named = causes_named(w, row) & causes_sealed(w, seal);
        uint64_t failing = failing_among(&row->outcome, named);
        if (failing)
            g_hash_table_add(used, (void *)w);
        if (!is_in_force(w, failing, today, note))
            continue;
        struct waived waived = {record_keep(record, w->ticket), named};
        g_array_append_val(in_force, waived);
        causes |= waived.causes;
    }
    row->waived = (struct waived *)g_array_free(in_force, !in_force->len);
    if (row->outcome.status != STATUS_FAIL)
        return;
    if (!failing_among(&row->outcome, ~causes))
        row->outcome.status = STATUS_WAIVED;
    else if (failing_among(&row->outcome, causes))
        g_string_append(note, "\nbut it also fails for a cause that is not waived");
    g_strlcpy(row->outcome.message, note->str, sizeof row->outcome.message);
}

static bool was_tried(const struct waiver *w, const struct record *record) {
    for (const struct row *row = record->rows; row < record->rows + record->row_count; row++)
        if (is_about(w, record, row))
            return true;
    return false;
}

// What the reader should know of a group's waiver, or NULL.
static char *group_news(const struct waiver *w, bool used, const struct record *record,
                        const struct groups *groups) {
    const struct row *example = NULL;
    size_t strangers = 0;
    for (guint i = 0; i < groups->list->len; i++) {
        const struct group *group = groups->list->pdata[i];
        for (guint k = 0; !strcmp(group->id, w->group) && k < group->parts->len; k++) {
            struct failure_part part = group_part(group, k);
            g_autofree char *seal = row_seal(part.row);
            if (!part_is_waived(part) && is_about(w, record, part.row) && !causes_sealed(w, seal) &&
                !strangers++)
                example = part.row;
        }
    }
    if (example)
        return g_strdup_printf(
            "does not cover %zu of the group's subjects, such as %s, which are new to it or have other results now",
            strangers, example->subject);
    return used || !was_tried(w, record) ? NULL : g_strdup("matches no failure of this run");
}

// A resumed or merged run may have started long ago, so the day is that of the verdict.
void waivers_apply(const struct waivers *waivers, struct record *record) {
    g_autofree char *today = date_text(g_get_real_time() / G_USEC_PER_SEC);
    g_autoptr(GHashTable) used = g_hash_table_new(NULL, NULL);
    for (struct row *row = record->rows; row < record->rows + record->row_count; row++)
        waive_row(waivers, record, row, today, used);
    g_auto(Groups) groups = names_a_group(waivers) ? groups_of(record) : (struct groups){0};
    for (guint i = 0; i < waivers->list->len; i++) {
        const struct waiver *w = &g_array_index(waivers->list, struct waiver, i);
        g_autofree char *news =
            w->group ? group_news(w, g_hash_table_contains(used, w), record, &groups) : NULL;
        if (news)
            record_notice(record, g_strdup_printf("%s:%d: the waiver for group %s (%s) %s", waivers->path,
                                                  w->line, w->group, w->ticket, news));
        if (!w->group && !g_hash_table_contains(used, w) && was_tried(w, record))
            record_notice(
                record,
                g_strdup_printf(
                    "%s:%d: the waiver for %s (%s) is no longer needed: nothing that it names failed%s",
                    waivers->path, w->line, w->patterns[BY_SUBJECT][0], w->ticket,
                    strcmp(record->depth, "quick") ? "" : ", though this run was only a sample"));
    }
}
