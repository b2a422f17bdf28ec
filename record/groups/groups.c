#include "record/groups/groups.h"
#include "record/groups/symptom.h"
#include "record/json/evidence.h"
#include "record/severity.h"

// A part, with what decides its group.
struct claim {
    struct failure_part part;
    struct symptom symptom;
};

static void clear_claim(void *claim) {
    symptom_clear(&((struct claim *)claim)->symptom);
}

static struct symptom exact_symptom(struct failure_part part) {
    return (struct symptom){part_evidence(part), NULL};
}

// A row is split only if every cause has a symptom. A fault that shows on ordinary numbers is likely to be
// what spoils the special ones too.
static void add_claims(GArray *claims, struct failure_part whole) {
    struct claim claim = {whole, model_symptom(whole.row)};
    guint first = claims->len;
    bool split = !claim.symptom.key;
    for (enum cause cause = 0; split && cause < CAUSE_COUNT; cause++) {
        if (!(whole.causes >> cause & 1))
            continue;
        struct failure_part part = {whole.row, 1u << cause, whole.listed};
        struct claim next = {part, cause_symptom(part)};
        split = next.symptom.key;
        guint same = first;
        while (same < claims->len &&
               g_strcmp0(g_array_index(claims, struct claim, same).symptom.key, next.symptom.key))
            same++;
        if (same < claims->len) {
            g_array_index(claims, struct claim, same).part.causes |= part.causes;
            clear_claim(&next);
        } else {
            g_array_append_val(claims, next);
        }
    }
    if (split)
        return;
    g_array_set_size(claims, first);
    claim.symptom = claim.symptom.key ? claim.symptom : exact_symptom(whole);
    g_array_append_val(claims, claim);
}

static GHashTable *table_of_texts(GDestroyNotify free_value) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_value);
}

// Two subjects that were checked alike, and whose failing results differ, have two faults whatever their
// symptom. Nothing tells which of them the other formats share, so each is left with its exact likes.
static void part_rivals(GArray *claims) {
    g_autoptr(GHashTable) first = table_of_texts(g_free);
    g_autoptr(GHashTable) contested = table_of_texts(NULL);
    g_autoptr(GPtrArray) contests = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < claims->len; i++) {
        const struct claim *c = &g_array_index(claims, struct claim, i);
        g_autofree char *terms = c->symptom.title ? part_terms(c->part) : NULL;
        // Evidence of different kinds cannot be compared.
        const char *kind = c->part.listed ? "list" : part_is_whole(c->part) ? "digest" : "counts";
        char *contest = terms ? g_strjoin("\n", c->symptom.key, terms, kind, NULL) : NULL;
        g_ptr_array_add(contests, contest);
        if (!contest)
            continue;
        g_autofree char *evidence = part_evidence(c->part);
        const char *earlier = g_hash_table_lookup(first, contest);
        if (!earlier)
            g_hash_table_insert(first, g_strdup(contest), g_steal_pointer(&evidence));
        else if (strcmp(earlier, evidence) != 0)
            g_hash_table_add(contested, g_strdup(contest));
    }
    for (guint i = 0; i < claims->len; i++) {
        struct claim *c = &g_array_index(claims, struct claim, i);
        if (contests->pdata[i] && g_hash_table_contains(contested, contests->pdata[i])) {
            g_free(c->symptom.key);
            c->symptom.key = part_evidence(c->part);
        }
    }
}

static void free_text(void *text) {
    g_string_free(text, true);
}

// Takes the addition.
static void extend(char **text, const char *between, char **addition) {
    char *whole = g_strconcat(*text, between, *addition, NULL);
    g_free(*text);
    *text = whole;
    g_clear_pointer(addition, g_free);
}

// Symptoms that show in exactly the same subjects make one entry, which names them all. A claim that is
// joined to an earlier one is left with no key.
static void join_companions(GArray *claims) {
    g_autoptr(GHashTable) rows_of = table_of_texts(free_text);
    g_autoptr(GPtrArray) company = g_ptr_array_new();
    struct claim *all = (struct claim *)claims->data;
    for (guint i = 0; i < claims->len; i++) {
        if (!g_hash_table_contains(rows_of, all[i].symptom.key))
            g_hash_table_insert(rows_of, g_strdup(all[i].symptom.key), g_string_new(NULL));
        GString *rows = g_hash_table_lookup(rows_of, all[i].symptom.key);
        g_string_append_printf(rows, "%p ", (const void *)all[i].part.row);
        g_ptr_array_add(company, rows);
    }
    for (guint i = 0; i < claims->len; i++)
        for (guint k = i + 1; all[i].symptom.key && k < claims->len && all[k].part.row == all[i].part.row;
             k++)
            if (all[k].symptom.key && g_string_equal(company->pdata[i], company->pdata[k])) {
                all[i].part.causes |= all[k].part.causes;
                extend(&all[i].symptom.key, "\n", &all[k].symptom.key);
                if (!strstr(all[i].symptom.title, all[k].symptom.title))
                    extend(&all[i].symptom.title, ", and ", &all[k].symptom.title);
            }
}

static void free_group(void *data) {
    struct group *group = data;
    g_free(group->id);
    g_free(group->title);
    g_array_unref(group->parts);
    g_free(group);
}

static double part_severity(struct failure_part part) {
    return severity_among(part.row, part.causes);
}

// The leader is one that still fails, and then one that is simple to read and to reproduce.
static bool leads_better(struct failure_part a, struct failure_part b) {
    if (part_is_waived(a) != part_is_waived(b))
        return part_is_waived(b);
    if (a.row->check.packed != b.row->check.packed)
        return b.row->check.packed;
    if (part_is_whole(a) != part_is_whole(b))
        return part_is_whole(a);
    return part_severity(a) > part_severity(b);
}

static double group_severity(const struct group *group) {
    double worst = 0;
    for (guint i = 0; i < group->parts->len; i++)
        worst = MAX(worst, part_severity(group_part(group, i)));
    return worst;
}

static int worse_first(const void *a, const void *b) {
    const struct group *x = *(const struct group *const *)a, *y = *(const struct group *const *)b;
    if (x->status != y->status)
        return x->status < y->status ? -1 : 1;
    double first = group_severity(x), second = group_severity(y);
    return (first < second) - (first > second);
}

static GPtrArray *gather(const GArray *claims) {
    GPtrArray *list = g_ptr_array_new_with_free_func(free_group);
    g_autoptr(GHashTable) by_key = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < claims->len; i++) {
        const struct claim *c = &g_array_index(claims, struct claim, i);
        if (!c->symptom.key)
            continue;
        struct group *group = g_hash_table_lookup(by_key, c->symptom.key);
        if (!group) {
            group = g_new(struct group, 1);
            *group = (struct group){short_hash(c->symptom.key, GROUP_ID_DIGITS), g_strdup(c->symptom.title),
                                    g_array_new(false, false, sizeof(struct failure_part)), c->part};
            g_hash_table_insert(by_key, c->symptom.key, group);
            g_ptr_array_add(list, group);
        }
        g_array_append_val(group->parts, c->part);
        group->leader = leads_better(c->part, group->leader) ? c->part : group->leader;
        group->status = part_is_waived(group->leader) ? STATUS_WAIVED : STATUS_FAIL;
    }
    g_ptr_array_sort(list, worse_first);
    return list;
}

static GArray *claims_of(const struct record *record) {
    GArray *claims = g_array_new(false, false, sizeof(struct claim));
    g_array_set_clear_func(claims, clear_claim);
    // A list that run.json has no room for is not used, so that a run and its record give the same groups.
    uint64_t room = MOST_LISTED_IN_ALL;
    for (const struct row *row = record->rows; row < record->rows + record->row_count; row++) {
        bool listed = row_lists_failures(row) && row->failures->len <= room;
        room -= listed ? row->failures->len : 0;
        if ((row->outcome.status == STATUS_FAIL || row->outcome.status == STATUS_WAIVED) &&
            failing_causes(row))
            add_claims(claims, (struct failure_part){row, failing_causes(row), listed});
    }
    return claims;
}

struct groups groups_of(const struct record *record) {
    g_autoptr(GArray) claims = claims_of(record);
    part_rivals(claims);
    join_companions(claims);
    struct groups groups = {gather(claims),
                            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref)};
    for (guint i = 0; i < groups.list->len; i++) {
        struct group *group = groups.list->pdata[i];
        groups.shared |= group->parts->len > 1;
        for (guint k = 0; k < group->parts->len; k++) {
            void *row = (void *)group_part(group, k).row;
            if (!g_hash_table_contains(groups.of_row, row))
                g_hash_table_insert(groups.of_row, row, g_ptr_array_new());
            g_ptr_array_add(g_hash_table_lookup(groups.of_row, row), group);
        }
    }
    return groups;
}

void groups_clear(struct groups *groups) {
    g_clear_pointer(&groups->of_row, g_hash_table_unref);
    g_clear_pointer(&groups->list, g_ptr_array_unref);
}

static int by_row(const void *row, const void *part) {
    const struct row *other = ((const struct failure_part *)part)->row;
    return ((const struct row *)row > other) - ((const struct row *)row < other);
}

uint32_t group_causes(const struct group *group, const struct row *row) {
    const struct failure_part *part =
        bsearch(row, group->parts->data, group->parts->len, sizeof *part, by_row);
    return part ? part->causes : 0;
}

char *group_ids(const struct groups *groups, const struct row *row, uint32_t causes) {
    const GPtrArray *own = g_hash_table_lookup(groups->of_row, row);
    GString *text = g_string_new(NULL);
    for (guint i = 0; own && i < own->len; i++) {
        const struct group *group = own->pdata[i];
        if (group_causes(group, row) & causes)
            g_string_append_printf(text, "%s%s", text->len ? " " : "", group->id);
    }
    return g_string_free(text, false);
}
