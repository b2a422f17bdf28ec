#include "checks/fault_model.h"
#include "checks/format_definition.h"
#include "record/describe.h"
#include "record/json/blocks.h"
#include "record/json/evidence.h"
#include "record/json/groups.h"
#include "record/json/runs.h"
#include "record/store.h"

json_t *json_text(const char *raw) {
    g_autofree char *valid = g_utf8_make_valid(raw, -1);
    return json_string(valid);
}

static json_t *words(char *const *list) {
    json_t *array = json_array();
    for (; *list; list++)
        json_array_append_new(array, json_text(*list));
    return array;
}

static json_t *term_json(const struct contract_term *term, const struct check *check) {
    g_autofree char *value = field_print(&term->field, check);
    double number = 0;
    switch (term->stored) {
    case STORED_NUMBER: return parse_bound(value, &number, NULL) ? json_real(number) : json_string(value);
    case STORED_BOOLEAN: return json_boolean(!strcmp(value, "true"));
    case STORED_TEXT: break;
    }
    return json_string(value);
}

static json_t *contract_json(const struct row *row) {
    json_t *object = json_pack("{s:o}", "source", json_text(row->source));
    for (const struct contract_term *term = contract_terms; term->field.name; term++)
        if (term->role != TERM_IDENTITY && term_goes_with(term, row->check.op))
            json_object_set_new(object, term->field.name, term_json(term, &row->check));
    return object;
}

static json_t *cause_json(const struct outcome *o, enum cause cause) {
    json_t *binades = json_array();
    for (const struct reach *r = o->reaches[cause]; r < o->reaches[cause] + REACHES && r->above; r++)
        json_array_append_new(binades, json_pack("[ii]", BINADES - r->below, r->above - 1));
    return json_pack("{s:I, s:I, s:o}", "within_ulp", (json_int_t)o->within[cause], "failing",
                     (json_int_t)o->failing[cause], "binades", binades);
}

static json_t *causes_json(const struct row *row) {
    json_t *object = json_object();
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        if (row->outcome.within[cause] || row->outcome.failing[cause])
            json_object_set_new(object, row_cause_name(row, cause), cause_json(&row->outcome, cause));
    return object;
}

static json_t *runs_json(const uint64_t *values, size_t count) {
    g_autofree char *text = runs_text(values, count);
    return json_string(text);
}

static void add_error_map(json_t *object, const struct outcome *o) {
    json_object_set_new(object, "digest", json_sprintf("0x%016jx", (uintmax_t)o->digest));
    if (o->exact != outcome_inputs(o))
        json_object_update_new(object, json_pack("{s:o, s:o, s:o}", "histogram",
                                                 runs_json(o->histogram, ERROR_BUCKETS), "map",
                                                 runs_json(o->map, MAP_CELLS), "worst_sizes",
                                                 runs_json(o->worst_sizes, G_N_ELEMENTS(o->worst_sizes))));
}

static json_t *diagnosis_json(const struct row *row) {
    g_autofree char *text = diagnosis_text(row);
    g_autofree char *terms = passing_terms(row);
    g_auto(GStrv) names = fault_model_names(&row->check, row->outcome.diagnosis.model);
    return json_pack("{s:o, s:I, s:I, s:s, s:s*}", "model", words(names), "matches",
                     (json_int_t)row->outcome.diagnosis.matches, "held",
                     (json_int_t)row->outcome.diagnosis.held, "text", text, "passes_with", terms);
}

static json_t *identity_json(const struct identity *identity) {
    g_autofree char *model = fields_print(unit_fields, &identity->model);
    g_autofree char *text = identity_text(identity);
    return json_pack("{s:s, s:i, s:I, s:s}", "model", model, "open", (int)identity->open, "cases",
                     (json_int_t)identity->cases, "text", text);
}

// Many subjects share one preamble, so each is written once and named by its place.
static void add_build(json_t *object, const struct row *row, json_t *preambles) {
    json_auto_t *preamble = json_text(row->preamble);
    size_t place = json_array_size(preambles);
    while (place && !json_equal(json_array_get(preambles, place - 1), preamble))
        place--;
    if (!place && !json_array_append(preambles, preamble))
        place = json_array_size(preambles);
    json_object_update_new(object,
                           json_pack("{s:s, s:I, s:o*, s:o*}", "language", language_names[row->language],
                                     "preamble", (json_int_t)place - 1, "operand_type",
                                     row->operand_types[0] ? json_text(row->operand_types[0]) : NULL,
                                     "result_type", row->result_type ? json_text(row->result_type) : NULL));
    if (check_operands_agree(&row->check))
        return;
    json_t *types = json_array();
    for (uint32_t i = 0; i < operation_prototype(row->check.op)->operand_count; i++)
        json_array_append_new(types, row->operand_types[i] ? json_text(row->operand_types[i]) : json_null());
    json_object_set_new(object, "operand_types", types);
}

static json_t *witnesses_json(const struct row *row) {
    json_t *array = json_array();
    for (const struct witness *w = row->outcome.witnesses;
         w < row->outcome.witnesses + row->outcome.witness_count; w++) {
        json_t *object = json_pack("{s:I, s:s, s:s, s:f, s:b}", "index", (json_int_t)w->index, "class",
                                   w->within ? "within_ulp" : "failing", "cause",
                                   row_cause_name(row, w->cause), "ulp", w->error, "worst", w->worst);
        if (w->line)
            json_object_set_new(object, "line", json_integer((json_int_t)w->line));
        if (row->check.packed || conventions[row->convention].calls > 1)
            json_object_set_new(object, "lane", json_integer(w->lane));
        if (w->right)
            json_object_set_new(object, "right", json_string(right_side_names[w->right]));
        if (w->repeats)
            json_object_update_new(object, json_pack("{s:I, s:I}", "repeats", (json_int_t)w->repeats, "away",
                                                     (json_int_t)w->away));
        if (w->length)
            json_object_set_new(object, "length", json_integer(w->length));
        g_auto(WitnessView) view = witness_view(row, w);
        if (view.place)
            json_object_update_new(object, json_pack("{s:s, s:I, s:s}", "case", view.array_case, "step",
                                                     (json_int_t)w->step, "array", view.array));
        char fields[WITNESS_FIELDS][BITS_TEXT_SIZE];
        witness_fields(row, w, fields);
        for (int i = 0; i < WITNESS_FIELDS; i++)
            if (fields[i][0])
                json_object_set_new(object, witness_field_names[i], json_string(fields[i]));
        json_array_append_new(array, object);
    }
    return array;
}

static json_t *progress_json(const struct row *row) {
    const struct progress *s = &row->progress;
    json_t *object =
        json_pack("{s:o, s:o, s:I, s:b}", "fingerprint", json_sprintf("0x%016jx", (uintmax_t)s->fingerprint),
                  "worst_rank", json_sprintf("%a", row->outcome.worst_rank), "whole_inputs",
                  (json_int_t)s->whole_inputs, "whole_exhaustive", s->whole_exhaustive);
    if (s->files)
        json_object_set_new(object, "files", json_string(s->files));
    if (row->outcome.status == STATUS_ERROR)
        json_object_update_new(object,
                               json_pack("{s:I, s:I, s:b}", "judged", (json_int_t)s->judged, "confirmed",
                                         (json_int_t)s->confirmed, "seen_failing", s->seen_failing));
    return object;
}

static json_t *waived_json(const struct row *row) {
    json_t *list = json_array();
    for (const struct waived *w = row->waived; w->ticket; w++) {
        json_t *causes = json_array();
        for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
            if (w->causes >> cause & 1)
                json_array_append_new(causes, json_string(row_cause_name(row, cause)));
        json_array_append_new(list,
                              json_pack("{s:o, s:o}", "ticket", json_text(w->ticket), "causes", causes));
    }
    return list;
}

static json_t *row_json(const struct row *row, json_t *preambles, uint64_t *room) {
    const struct check *check = &row->check;
    const struct outcome *o = &row->outcome;
    json_t *object =
        json_pack("{s:o, s:o, s:s, s:s, s:s?, s:s, s:o, s:s}", "subject", json_text(row->subject), "code",
                  json_text(row->code), "op", check->op->name, "format", check->format->name, "from",
                  check->from ? check->from->name : NULL, "round", rounding_names[check->contract.round],
                  "contract", contract_json(row), "coverage", coverage_name(row));
    json_object_update_new(object, json_pack("{s:i, s:s}", "lanes", check->packed ? 2 : 1, "answer",
                                             answer_names[check->answer]));
    for (enum convention convention = CONVENTION_PLAIN + 1; convention < CONVENTION_COUNT; convention++)
        json_object_set_new(object, conventions[convention].key, json_boolean(convention == row->convention));
    json_object_update_new(object, json_pack("{s:s, s:o, s:I, s:I, s:I, s:I}", "status",
                                             status_names[o->status], "note", json_text(o->message), "inputs",
                                             (json_int_t)outcome_inputs(o), "exact", (json_int_t)o->exact,
                                             "within_ulp", (json_int_t)sum_of_causes(o->within), "failing",
                                             (json_int_t)sum_of_causes(o->failing)));
    json_object_update_new(object, json_pack("{s:f, s:i, s:f, s:o, s:o}", "max_ulp", o->max_ulp, "audited",
                                             (int)o->audited, "seconds", o->seconds, "causes",
                                             causes_json(row), "witnesses", witnesses_json(row)));
    add_build(object, row, preambles);
    add_error_map(object, o);
    if (row->progress.whole_inputs)
        json_object_set_new(object, "standing", progress_json(row));
    if (o->identity.sought)
        json_object_set_new(object, "unit", identity_json(&o->identity));
    if (o->diagnosis.sought)
        json_object_set_new(object, "diagnosis", diagnosis_json(row));
    if (o->sides.judged)
        json_object_set_new(object, "sides",
                            json_pack("{s:I, s:[II], s:[II]}", "judged", (json_int_t)o->sides.judged, "exact",
                                      (json_int_t)o->sides.exact[0], (json_int_t)o->sides.exact[1], "failing",
                                      (json_int_t)o->sides.failing[0], (json_int_t)o->sides.failing[1]));
    if (o->across_runs)
        json_object_update_new(object, json_pack("{s:s, s:s}", "across_runs", sameness_names[o->across_runs],
                                                 "across_launches", sameness_names[o->across_launches]));
    if (row->waived)
        json_object_set_new(object, "waivers", waived_json(row));
    struct distinct distinct = distinct_failures(row);
    json_object_update_new(object,
                           json_pack("{s:f, s:o, s:b}", "bound_used", row_bound_used(row), "distinct_failing",
                                     distinct.kind ? json_integer((json_int_t)distinct.count) : json_null(),
                                     "distinct_is_estimate", distinct.kind == DISTINCT_ESTIMATED));
    json_object_set_new(object, "undecided", json_integer((json_int_t)o->undecided));
    if (check->op->formula)
        json_object_update_new(
            object, json_pack("{s:s, s:s}", "formula", check->op->text, "params", check->op->params));
    add_evidence(object, row, room);
    add_block_evidence(object, row);
    if (check_is_stochastic(check))
        json_object_update_new(object,
                               json_pack("{s:I, s:I}", "repeated_inputs", (json_int_t)o->repeated_inputs,
                                         "repeated_results", (json_int_t)o->repeated_results));
    return object;
}

static json_t *environment_json(const struct record *record) {
    const struct device_info *d = &record->device;
    return json_pack("{s:o, s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:s, s:o, s:o*, s:o*}", "device",
                     json_text(d->id), "device_name", json_text(d->name), "path", device_path(d), "target",
                     json_text(d->target), "driver", json_text(d->driver), "toolkit", json_text(d->toolkit),
                     "compiler", json_text(d->compiler), "flags", words(record->flags), "screens",
                     record->screens, "mpfr", json_text(record->mpfr), "cc",
                     record->cc ? json_text(record->cc) : NULL, "against",
                     record->second ? json_text(record->second) : NULL);
}

static json_t *formats_json(const struct format *const *defined) {
    json_t *object = json_object();
    for (; *defined; defined++) {
        g_autofree char *definition = format_definition(*defined);
        json_object_set_new(object, (*defined)->name, json_string(definition));
    }
    return object;
}

char *record_json(const struct record *record) {
    g_autofree char *date = date_text(record->started);
    uint64_t room = MOST_LISTED_IN_ALL;
    json_t *rows = json_array(), *preambles = json_array(), *notices = json_array();
    for (guint i = 0; record->notices && i < record->notices->len; i++)
        json_array_append_new(notices, json_text(record->notices->pdata[i]));
    for (size_t i = 0; i < record->row_count; i++)
        json_array_append_new(rows, row_json(&record->rows[i], preambles, &room));
    json_auto_t *root =
        json_pack("{s:i, s:s, s:s, s:o, s:s, s:f, s:I, s:s, s:i, s:o, s:o, s:o}", "format_version",
                  RECORD_VERSION, "conform_version", CONFORM_VERSION, "status", record_verdict(record),
                  "command", words(record->command), "started", date, "seconds", record->seconds, "seed",
                  (json_int_t)record->seed, "depth", record->depth, "jobs", record->jobs, "suite",
                  json_text(record->suite), "environment", environment_json(record), "subjects", rows);
    json_object_update_new(root, json_pack("{s:b, s:o, s:o}", "built_in", record->built_in, "preambles",
                                           preambles, "notices", notices));
    if (record->shard.count)
        json_object_set_new(
            root, "shard",
            json_pack("{s:i, s:i}", "index", record->shard.index, "count", record->shard.count));
    json_object_update_new(root, json_pack("{s:o*, s:o*}", "directory",
                                           record->directory ? json_text(record->directory) : NULL, "folder",
                                           record->folder ? json_text(record->folder) : NULL));
    json_object_update_new(
        root, json_pack("{s:s*, s:s*}", "fill_range", record->fill_range, "case", record->only_case));
    if (record->formats && *record->formats)
        json_object_set_new(root, "formats", formats_json(record->formats));
    add_groups(root, record);
    g_autofree char *json = json_dumps(root, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    return g_strconcat(json, "\n", NULL);
}
