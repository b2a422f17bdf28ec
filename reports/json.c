#include "checks/names.h"
#include "reports/files.h"
#include <jansson.h>

enum { RECORD_VERSION = 1 };

// Arguments and compilers' messages can hold any bytes, and JSON cannot.
static json_t *text(const char *raw) {
    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    return json_string(valid);
}

static json_t *words(char *const *list) {
    json_t *array = json_array();
    for (; *list; list++)
        json_array_append_new(array, text(*list));
    return array;
}

static void add_fields(json_t *object, const struct field *table, const void *whole) {
    for (const struct field *field = table; field->name; field++) {
        g_autofree char *value = field_print(field, whole);
        json_object_set_new(object, field->name, json_string(value));
    }
}

static json_t *contract_json(const struct row *row) {
    struct contract contract = row->check.contract;
    json_t *object = json_pack("{s:o}", "source", text(row->source));
    for (const struct contract_term *term = contract_bounds; term->name; term++)
        json_object_set_new(object, term->name, json_real(*contract_bound(&contract, term)));
    for (const struct contract_term *term = contract_terms; term->name; term++)
        json_object_set_new(object, term->name, json_boolean(*contract_flag(&contract, term)));
    if (row->check.op->array) {
        add_fields(object, array_term_tables[family_of(row->check.op->array)], &row->check.array);
        add_fields(object, call_terms, &row->check.array);
    }
    return object;
}

static json_t *causes_json(const struct row *row) {
    const struct outcome *o = &row->outcome;
    json_t *object = json_object();
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        if (o->within[cause] || o->failing[cause])
            json_object_set_new(object, check_cause_name(&row->check, cause),
                                json_pack("{s:I, s:I}", "within_ulp", (json_int_t)o->within[cause], "failing",
                                          (json_int_t)o->failing[cause]));
    return object;
}

static json_t *witnesses_json(const struct row *row) {
    json_t *array = json_array();
    for (const struct witness *w = row->outcome.witnesses;
         w < row->outcome.witnesses + row->outcome.witness_count; w++) {
        json_t *object =
            json_pack("{s:I, s:s, s:s, s:f, s:b}", "index", (json_int_t)w->index, "class",
                      w->within ? "within_ulp" : "failing", "cause", check_cause_name(&row->check, w->cause),
                      "ulp", w->error, "worst", w->worst);
        if (row->check.packed)
            json_object_set_new(object, "lane", json_integer(w->lane));
        if (row->check.op->array) {
            g_autofree char *trial = fields_print(trial_fields, &w->trial);
            json_object_update_new(
                object, json_pack("{s:s, s:s}", "case", trial, "array", w->of_indices ? "indices" : "out"));
        }
        char fields[WITNESS_FIELDS][BITS_TEXT_SIZE];
        witness_fields(&row->check, w, fields);
        for (int i = 0; i < WITNESS_FIELDS; i++)
            if (fields[i][0])
                json_object_set_new(object, witness_field_names[i], json_string(fields[i]));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *row_json(const struct row *row) {
    const struct check *check = &row->check;
    const struct outcome *o = &row->outcome;
    json_t *object =
        json_pack("{s:o, s:o, s:s, s:s, s:s?, s:s, s:o, s:s}", "subject", text(row->subject), "code",
                  text(row->code), "op", check->op->name, "format", check->format->name, "from",
                  check->from ? check->from->name : NULL, "round", rounding_names[check->contract.round],
                  "contract", contract_json(row), "coverage", coverage_name(row));
    json_object_update_new(object, json_pack("{s:i, s:s, s:b}", "lanes", check->packed ? 2 : 1, "answer",
                                             answer_names[check->answer], "widened", check->widened));
    json_object_update_new(object, json_pack("{s:s, s:o, s:I, s:I, s:I, s:I}", "status",
                                             status_names[o->status], "note", text(o->message), "inputs",
                                             (json_int_t)outcome_inputs(o), "exact", (json_int_t)o->exact,
                                             "within_ulp", (json_int_t)sum_of_causes(o->within), "failing",
                                             (json_int_t)sum_of_causes(o->failing)));
    json_object_update_new(object, json_pack("{s:f, s:i, s:f, s:o, s:o}", "max_ulp", o->max_ulp, "audited",
                                             (int)o->audited, "seconds", o->seconds, "causes",
                                             causes_json(row), "witnesses", witnesses_json(row)));
    if (o->across_runs)
        json_object_update_new(object, json_pack("{s:s, s:s}", "across_runs", sameness_names[o->across_runs],
                                                 "across_launches", sameness_names[o->across_launches]));
    return object;
}

static json_t *environment_json(const struct record *record) {
    const struct device_info *d = &record->device;
    return json_pack("{s:o, s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:s, s:s}", "device", text(d->id),
                     "device_name", text(d->name), "path", d->gpu ? "gpu" : "host", "target", text(d->target),
                     "driver", text(d->driver), "toolkit", text(d->toolkit), "compiler", text(d->compiler),
                     "flags", words(record->flags), "screens", record->screens, "mpfr", mpfr_get_version());
}

char *record_json(const struct record *record) {
    g_autoptr(GDateTime) started = g_date_time_new_from_unix_utc(record->started);
    g_autofree char *date = g_date_time_format_iso8601(started);
    json_t *rows = json_array();
    for (size_t i = 0; i < record->row_count; i++)
        json_array_append_new(rows, row_json(&record->rows[i]));
    json_auto_t *root = json_pack(
        "{s:i, s:s, s:s, s:o, s:s, s:f, s:I, s:s, s:i, s:o, s:o, s:o}", "format_version", RECORD_VERSION,
        "conform_version", CONFORM_VERSION, "status", status_names[record_status(record)], "command",
        words(record->command), "started", date, "seconds", record->seconds, "seed", (json_int_t)record->seed,
        "depth", record->depth, "jobs", record->jobs, "suite", text(record->suite), "environment",
        environment_json(record), "subjects", rows);
    g_autofree char *json = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    return g_strconcat(json, "\n", NULL);
}
