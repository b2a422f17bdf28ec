#include "record/json/evidence.h"
#include "checks/family.h"
#include "record/json/ranges.h"
#include "record/json/runs.h"

_Static_assert(G_BYTE_ORDER == G_LITTLE_ENDIAN, "digests are written as they lie");

enum column { INPUTS, LANES, GOT, COLUMNS };
static const char *const column_names[] = {"inputs", "lanes", "got"};

// Takes the text.
static void set_text(json_t *object, const char *key, char *text) {
    json_object_set_new(object, key, json_string(text));
    g_free(text);
}

static json_t *failures_json(const struct row *row) {
    const GArray *list = row->failures;
    g_autofree uint64_t *values = g_new(uint64_t, list->len);
    json_t *causes = json_object();
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        if (!row->outcome.failing[cause])
            continue;
        json_t *columns = json_object();
        for (enum column column = 0; column < COLUMNS; column++) {
            size_t count = 0;
            for (const struct failure *f = (struct failure *)list->data;
                 f < (struct failure *)list->data + list->len; f++)
                if (f->cause == cause)
                    values[count++] = column == INPUTS ? f->input : column == LANES ? f->lane : f->got;
            set_text(columns, column_names[column], steps_text(values, count));
        }
        json_object_set_new(causes, row_cause_name(row, cause), columns);
    }
    return causes;
}

static char *cell_digests_text(const struct outcome *o) {
    uint32_t digests[MAP_CELLS];
    size_t count = 0;
    for (int cell = 0; cell < MAP_CELLS; cell++)
        if (o->map[cell])
            digests[count++] = o->cell_digests[cell];
    return g_base64_encode((const guchar *)digests, count * sizeof *digests);
}

void add_evidence(json_t *object, const struct row *row, uint64_t *room) {
    const struct outcome *o = &row->outcome;
    if (row_lists_failures(row) && row->failures->len <= *room) {
        *room -= row->failures->len;
        json_object_set_new(object, "failing_results", failures_json(row));
    }
    if (outcome_has_cell_digests(o))
        set_text(object, "cell_digests", cell_digests_text(o));
    if (row_has_sketch(row))
        set_text(object, "sketch", g_base64_encode(o->sketch, sizeof o->sketch));
    add_ranges(object, row);
    if (!row->given.digest)
        return;
    json_t *given = json_pack("{s:o}", "digest", json_sprintf("0x%016jx", (uintmax_t)row->given.digest));
    if (row->given.inputs)
        set_text(given, "inputs",
                 steps_text((const uint64_t *)row->given.inputs->data, row->given.inputs->len));
    json_object_set_new(object, "given", given);
}

static bool read_cause(const json_t *columns, enum cause cause, uint64_t count, GArray **list,
                       GError **error) {
    g_autofree uint64_t *values = g_new(uint64_t, count * COLUMNS);
    g_autofree struct failure *entries = g_new(struct failure, count);
    for (enum column column = 0; column < COLUMNS; column++) {
        size_t found = 0;
        if (!steps_parse(json_string_value(json_object_get(columns, column_names[column])),
                         values + column * count, count, &found, error))
            return false;
        if (found != count)
            return fail(error, FAULT_INPUT, "its failing results and their count do not agree");
    }
    for (uint64_t i = 0; i < count; i++)
        entries[i] = (struct failure){values[INPUTS * count + i], values[GOT * count + i], cause,
                                      (uint32_t)values[LANES * count + i]};
    failures_append(list, entries, count);
    return true;
}

static bool read_failures(const json_t *causes, struct row *row, uint64_t *room, GError **error) {
    uint64_t count = sum_of_causes(row->outcome.failing);
    if (count > MIN(*room, MOST_LISTED) || check_has_cases(&row->check))
        return fail(error, FAULT_INPUT, "it lists more failing results than a record can");
    *room -= count;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (row->outcome.failing[cause] &&
            !read_cause(json_object_get(causes, row_cause_name(row, cause)), cause,
                        row->outcome.failing[cause], &row->failures, error))
            return false;
    return true;
}

static bool read_bytes(const json_t *object, const char *key, void *bytes, size_t size, GError **error) {
    const json_t *value = json_object_get(object, key);
    const char *text = json_string_value(value);
    gsize found = 0;
    g_autofree guchar *decoded = text ? g_base64_decode(text, &found) : NULL;
    if (value && (!text || found != size))
        return fail(error, FAULT_INPUT, "'%s' is malformed", key);
    if (found)
        memcpy(bytes, decoded, size);
    return true;
}

static bool read_cell_digests(const json_t *object, struct outcome *o, GError **error) {
    uint32_t digests[MAP_CELLS] = {0};
    size_t count = 0;
    for (int cell = 0; cell < MAP_CELLS; cell++)
        count += o->map[cell] != 0;
    if (!read_bytes(object, "cell_digests", digests, count * sizeof *digests, error))
        return false;
    for (int cell = MAP_CELLS; cell--;)
        o->cell_digests[cell] = o->map[cell] ? digests[--count] : 0;
    return true;
}

static bool read_given(const json_t *object, struct given *given, GError **error) {
    const char *digest = "", *inputs = NULL;
    if (json_unpack((json_t *)object, "{s:s, s?s}", "digest", &digest, "inputs", &inputs))
        return fail(error, FAULT_INPUT, "'given' is malformed");
    g_autofree uint64_t *keys = g_new(uint64_t, MOST_LISTED);
    size_t count = 0;
    if (!parse_count(digest, "a digest", 0, UINT64_MAX, &given->digest, error) ||
        !steps_parse(inputs, keys, MOST_LISTED, &count, error))
        return false;
    if (inputs)
        given->inputs = g_array_append_vals(g_array_new(false, false, sizeof *keys), keys, (guint)count);
    return true;
}

bool read_evidence(const json_t *object, struct row *row, uint64_t *room, GError **error) {
    const json_t *failures = json_object_get(object, "failing_results"),
                 *given = json_object_get(object, "given");
    return (!failures || read_failures(failures, row, room, error)) &&
           read_cell_digests(object, &row->outcome, error) && read_ranges(object, &row->outcome, error) &&
           read_bytes(object, "sketch", row->outcome.sketch, sizeof row->outcome.sketch, error) &&
           (!given || read_given(given, &row->given, error));
}
