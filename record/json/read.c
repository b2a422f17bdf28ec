// Reads what write.c writes. A record may come from anyone, so nothing in it is trusted to be in range.
#include "checks/family.h"
#include "checks/fault_model.h"
#include "checks/format_definition.h"
#include "checks/term_types.h"
#include "checks/terms.h"
#include "operations/formula/defined.h"
#include "record/json/blocks.h"
#include "record/json/evidence.h"
#include "record/json/runs.h"
#include "record/store.h"
#include "record/witness.h"
#include <errno.h>
#include <glib/gstdio.h>
#include <jansson.h>

enum { LARGEST_RECORD = 256 << 20, MOST_ROWS = 20000 };

struct reading {
    struct record *record;
    json_t *preambles;
    GError **error;
    uint64_t room; // for failing results
};

static bool unpack(struct reading *r, json_t *object, const char *layout, ...) {
    json_error_t problem;
    va_list places;
    va_start(places, layout);
    int status = json_vunpack_ex(object, &problem, 0, layout, places);
    va_end(places);
    return !status || fail(r->error, FAULT_INPUT, "%s", problem.text);
}

static bool read_words(struct reading *r, json_t *array, char *const **list) {
    char **words = g_new0(char *, json_array_size(array) + 1);
    g_ptr_array_add(r->record->owned, words);
    *list = words;
    for (size_t i = 0; i < json_array_size(array); i++) {
        const char *word = "";
        if (!unpack(r, json_array_get(array, i), "s", &word))
            return false;
        words[i] = (char *)record_keep(r->record, word);
    }
    return true;
}

static bool read_choice(struct reading *r, const char *what, const char *text, const char *const *choices,
                        uint32_t *choice) {
    return field_parse(&(struct field){what, .type = &choice_field, .choices = choices}, text, choice,
                       r->error);
}

static bool read_count(struct reading *r, json_int_t value, uint64_t *count) {
    *count = (uint64_t)value;
    return (value >= 0 && value < 1LL << 58) || fail(r->error, FAULT_INPUT, "a count is out of range");
}

static bool read_bits(struct reading *r, const char *text, uint64_t *bits) {
    return !text || parse_count(text, "a bit pattern", 0, UINT64_MAX, bits, r->error);
}

static bool read_runs(struct reading *r, const char *text, uint64_t *values, size_t room) {
    return runs_parse(text, values, room, NULL, r->error);
}

// A member that the reader will walk. `*value` is NULL if it is optional and absent.
enum presence { REQUIRED, OPTIONAL };
static bool read_member(struct reading *r, json_t *object, const char *key, json_type type,
                        enum presence presence, json_t **value) {
    *value = json_object_get(object, key);
    if (!*value)
        return presence == OPTIONAL || fail(r->error, FAULT_INPUT, "'%s' is missing", key);
    return json_typeof(*value) == type || fail(r->error, FAULT_INPUT, "'%s' has the wrong type", key);
}

// NULL if the value is not of the term's type.
static const char *term_text(const struct contract_term *term, const json_t *value,
                             char digits[G_ASCII_DTOSTR_BUF_SIZE]) {
    switch (term->stored) {
    case STORED_NUMBER:
        return json_is_number(value)
                   ? g_ascii_dtostr(digits, G_ASCII_DTOSTR_BUF_SIZE, json_number_value(value))
               : term->field.type == &formula_bound_field ? json_string_value(value)
                                                          : NULL;
    case STORED_BOOLEAN: return json_is_true(value) ? "true" : json_is_false(value) ? "false" : NULL;
    case STORED_TEXT: break;
    }
    return json_string_value(value);
}

static bool read_term(struct reading *r, const json_t *value, const struct contract_term *term,
                      struct check *check) {
    if (!value)
        return term->may_be_absent || fail(r->error, FAULT_INPUT, "'%s' is missing", term->field.name);
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    const char *text = term_text(term, value, digits);
    return text ? field_parse(&term->field, text, check, r->error)
                : fail(r->error, FAULT_INPUT, "'%s' has the wrong type", term->field.name);
}

static bool read_terms(struct reading *r, json_t *object, struct row *row) {
    struct check *check = &row->check;
    json_t *contract = NULL;
    if (!read_member(r, object, "contract", JSON_OBJECT, REQUIRED, &contract) ||
        !unpack(r, contract, "{s:s}", "source", &row->source))
        return false;
    row->source = record_keep(r->record, row->source);
    // A record with no such key was judged with any NaN standing for any other.
    check->contract.any_nan_bits = check->op->sign_only;
    for (const struct contract_term *term = contract_terms; term->field.name; term++) {
        const json_t *value =
            json_object_get(term->role == TERM_IDENTITY ? object : contract, term->field.name);
        bool no_format =
            term->field.type == &format_field && term->role == TERM_IDENTITY && json_is_null(value);
        if (term_goes_with(term, check->op) && !no_format && !read_term(r, value, term, check))
            return false;
    }
    return true;
}

static bool read_convention(struct reading *r, json_t *object, struct row *row) {
    bool chosen[CONVENTION_COUNT] = {0};
    for (enum convention convention = CONVENTION_PLAIN + 1; convention < CONVENTION_COUNT; convention++) {
        int flag = 0;
        if (!unpack(r, object, "{s:b}", conventions[convention].key, &flag))
            return false;
        chosen[convention] = flag;
    }
    return convention_choose(chosen, &row->convention, r->error) &&
           convention_validate(row->convention, &row->check, r->error);
}

static bool read_check(struct reading *r, json_t *object, struct row *row) {
    struct check *check = &row->check;
    const char *op = "", *format = "", *answer = "", *formula = NULL, *params = NULL;
    int lanes = 0;
    if (!unpack(r, object, "{s?s, s?s}", "formula", &formula, "params", &params) ||
        !unpack(r, object, "{s:s, s:s, s:i, s:s}", "op", &op, "format", &format, "lanes", &lanes, "answer",
                &answer))
        return false;
    check->packed = lanes == 2;
    return (lanes == 1 || lanes == 2 || fail(r->error, FAULT_INPUT, "'lanes' is 1 or 2, not %d", lanes)) &&
           parse_definition(op, strcmp(op, FORMULA_OPERATION) ? NULL : formula, params, &check->op,
                            r->error) &&
           parse_format(format, &check->format, r->error) &&
           read_choice(r, "answer", answer, answer_names, &check->answer) && read_terms(r, object, row) &&
           check_validate(check, r->error) && read_convention(r, object, row);
}

static bool read_cause(struct reading *r, const struct row *row, const char *name, enum cause *cause) {
    for (*cause = 0; *cause < CAUSE_COUNT; ++*cause)
        if (!g_strcmp0(name, row_cause_name(row, *cause)) ||
            !g_strcmp0(name, check_cause_name(&row->check, *cause)))
            return true;
    return fail(r->error, FAULT_INPUT, "unknown cause '%s'", name);
}

static bool read_causes(struct reading *r, json_t *causes, struct row *row) {
    struct outcome *o = &row->outcome;
    const char *name = NULL;
    json_t *entry = NULL;
    json_object_foreach (causes, name, entry) {
        enum cause cause = 0;
        json_int_t within = 0, failing = 0;
        if (!read_cause(r, row, name, &cause) ||
            !unpack(r, entry, "{s:I, s:I}", "within_ulp", &within, "failing", &failing) ||
            !read_count(r, within, &o->within[cause]) || !read_count(r, failing, &o->failing[cause]))
            return false;
        json_t *binades = NULL;
        if (!read_member(r, entry, "binades", JSON_ARRAY, REQUIRED, &binades))
            return false;
        for (size_t i = 0; i < MIN(json_array_size(binades), REACHES); i++) {
            int low = 0, high = 0;
            if (!unpack(r, json_array_get(binades, i), "[ii]", &low, &high))
                return false;
            o->reaches[cause][i] = (struct reach){BINADES - (uint8_t)low, (uint8_t)high + 1u};
        }
    }
    return true;
}

// Its operands, or its case and array.
static bool read_witness_input(struct reading *r, json_t *object, const struct row *row, struct witness *w) {
    uint64_t *const operands[MOST_VALUES] = {&w->operands.a, &w->operands.b, &w->operands.c};
    const char *text = "";
    for (uint32_t i = 0; i < MIN(witness_operand_count(&row->check), MOST_VALUES); i++)
        if (!unpack(r, object, "{s:s}", witness_field_names[i], &text) || !read_bits(r, text, operands[i]))
            return false;
    if (!check_has_cases(&row->check))
        return true;
    const char *array = "";
    json_int_t step = 0;
    if (!unpack(r, object, "{s:s, s:I, s:s}", "case", &text, "step", &step, "array", &array))
        return false;
    w->step = (uint64_t)step;
    w->of_indices = strcmp(array, "out") != 0;
    return fields_parse(case_fields, text, &w->array_case, r->error);
}

// Two counts that only a stochastic rounder has. The second is a part of the first.
static bool read_repeats(struct reading *r, json_t *object, const struct row *row, const char *const keys[2],
                         uint64_t *whole, uint64_t *part) {
    json_int_t counts[2] = {0};
    return !check_is_stochastic(&row->check) ||
           (unpack(r, object, "{s?I, s?I}", keys[0], &counts[0], keys[1], &counts[1]) &&
            read_count(r, counts[0], whole) && read_count(r, counts[1], part) &&
            (*part <= *whole || fail(r->error, FAULT_INPUT, "'%s' is too large", keys[1])));
}

static bool read_witness(struct reading *r, json_t *object, const struct row *row, struct witness *w) {
    int calls = (int)conventions[row->convention].calls, worst = 0;
    const char *class = "", *cause = "", *got = "", *want = "";
    json_int_t index = 0, line = 0, length = 0;
    const char *right = "";
    if (!unpack(r, object, "{s?s}", "right", &right) ||
        !read_choice(r, "right", right, right_side_names, &w->right) ||
        !unpack(r, object, "{s:I, s:s, s:s, s:F, s:b, s:s, s:s, s?I, s?I}", "index", &index, "class", &class,
                "cause", &cause, "ulp", &w->error, "worst", &worst, "got", &got, "want", &want, "line", &line,
                "length", &length) ||
        ((row->check.packed || calls > 1) && !unpack(r, object, "{s:i}", "lane", &w->lane)))
        return false;
    w->index = (uint64_t)index;
    w->within = strcmp(class, "failing") != 0;
    w->worst = worst;
    w->lane = CLAMP(w->lane, 0, calls > 1 ? calls - 1 : 1);
    w->line = (uint64_t)line;
    w->length = calls > 1 ? (uint32_t)CLAMP(length, 0, 1 << 26) : 0;
    return read_cause(r, row, cause, &w->cause) && read_witness_input(r, object, row, w) &&
           read_repeats(r, object, row, (const char *[]){"repeats", "away"}, &w->repeats, &w->away) &&
           read_bits(r, got, &w->got) && read_bits(r, want, &w->want);
}

static bool read_diagnosis(struct reading *r, json_t *object, const struct check *check,
                           struct diagnosis *d) {
    json_t *traits = NULL;
    json_int_t matches = 0, held = 0;
    d->sought = object;
    if (object && !(unpack(r, object, "{s:I, s:I}", "matches", &matches, "held", &held) &&
                    read_member(r, object, "model", JSON_ARRAY, REQUIRED, &traits) &&
                    read_count(r, held, &d->held) && read_count(r, matches, &d->matches)))
        return false;
    for (size_t i = 0; i < json_array_size(traits); i++) {
        const char *name = "";
        if (!unpack(r, json_array_get(traits, i), "s", &name))
            return false;
        if (!fault_model_add(check, name, &d->model))
            return fail(r->error, FAULT_INPUT, "unknown model '%s'", name);
    }
    return true;
}

static bool read_identity(struct reading *r, json_t *object, struct identity *identity) {
    const char *model = "";
    json_int_t cases = 0;
    identity->sought = object;
    return !object ||
           (unpack(r, object, "{s:s, s:i, s:I}", "model", &model, "open", &identity->open, "cases", &cases) &&
            read_count(r, cases, &identity->cases) &&
            fields_parse(unit_fields, model, &identity->model, r->error));
}

static bool is_consistent(struct reading *r, const struct outcome *o, json_int_t inputs, json_int_t failing) {
    bool failed = o->status == STATUS_FAIL || o->status == STATUS_WAIVED;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        if (o->failing[cause] && !first_witness(o, cause))
            return fail(r->error, FAULT_INPUT, "a cause has no witness");
    return ((uint64_t)inputs == outcome_inputs(o) && (uint64_t)failing == sum_of_causes(o->failing) &&
            (!has_run(o) || (inputs && failed == (failing > 0)))) ||
           fail(r->error, FAULT_INPUT, "its counts and its status do not agree");
}

// Only a row with inexact results has more than the digest.
static bool read_error_map(struct reading *r, json_t *object, struct outcome *o) {
    const char *digest = "", *histogram = NULL, *map = NULL, *worst = NULL;
    return unpack(r, object, o->exact == outcome_inputs(o) ? "{s:s, s?s, s?s, s?s}" : "{s:s, s:s, s:s, s:s}",
                  "digest", &digest, "histogram", &histogram, "map", &map, "worst_sizes", &worst) &&
           read_bits(r, digest, &o->digest) && read_runs(r, histogram, o->histogram, ERROR_BUCKETS) &&
           read_runs(r, map, o->map, MAP_CELLS) &&
           read_runs(r, worst, o->worst_sizes, G_N_ELEMENTS(o->worst_sizes));
}

static bool read_sides(struct reading *r, json_t *object, struct sides *sides) {
    json_int_t n[5] = {0};
    return !object || (unpack(r, object, "{s:I, s:[II], s:[II]}", "judged", &n[0], "exact", &n[1], &n[2],
                              "failing", &n[3], &n[4]) &&
                       read_count(r, n[0], &sides->judged) && read_count(r, n[1], &sides->exact[0]) &&
                       read_count(r, n[2], &sides->exact[1]) && read_count(r, n[3], &sides->failing[0]) &&
                       read_count(r, n[4], &sides->failing[1]));
}

static bool read_outcome(struct reading *r, json_t *object, struct row *row) {
    struct outcome *o = &row->outcome;
    const char *status = "", *note = "", *runs = "", *launches = "";
    json_int_t inputs = 0, exact = 0, failing = 0, undecided = 0;
    json_t *causes = NULL, *witnesses = NULL;
    if (!unpack(r, object, "{s:s, s:s, s:I, s:I, s:I, s:F, s:i, s:F, s?s, s?s, s?F}", "status", &status,
                "note", &note, "inputs", &inputs, "exact", &exact, "failing", &failing, "max_ulp",
                &o->max_ulp, "audited", &o->audited, "seconds", &o->seconds, "across_runs", &runs,
                "across_launches", &launches, "bound_used", &o->bound_used) ||
        !unpack(r, object, "{s?I}", "undecided", &undecided) || !read_count(r, undecided, &o->undecided) ||
        !read_member(r, object, "causes", JSON_OBJECT, REQUIRED, &causes) ||
        !read_member(r, object, "witnesses", JSON_ARRAY, REQUIRED, &witnesses))
        return false;
    g_strlcpy(o->message, note, sizeof o->message);
    if (json_array_size(witnesses) > G_N_ELEMENTS(o->witnesses))
        return fail(r->error, FAULT_INPUT, "it has too many witnesses");
    for (; o->witness_count < (int)json_array_size(witnesses); o->witness_count++)
        if (!read_witness(r, json_array_get(witnesses, (size_t)o->witness_count), row,
                          &o->witnesses[o->witness_count]))
            return false;
    return read_choice(r, "status", status, status_names, &o->status) && read_count(r, exact, &o->exact) &&
           read_causes(r, causes, row) &&
           read_repeats(r, object, row, (const char *[]){"repeated_results", "repeated_inputs"},
                        &o->repeated_results, &o->repeated_inputs) &&
           read_choice(r, "across_runs", runs, sameness_names, &o->across_runs) &&
           read_choice(r, "across_launches", launches, sameness_names, &o->across_launches) &&
           read_diagnosis(r, json_object_get(object, "diagnosis"), &row->check, &o->diagnosis) &&
           read_identity(r, json_object_get(object, "unit"), &o->identity) &&
           read_sides(r, json_object_get(object, "sides"), &o->sides) &&
           is_consistent(r, o, inputs, failing) && read_error_map(r, object, o);
}

static bool read_progress(struct reading *r, json_t *object, struct row *row) {
    struct progress *s = &row->progress;
    const char *fingerprint = NULL, *rank = "";
    json_int_t inputs = 0, judged = has_run(&row->outcome) ? (json_int_t)EVERY_STEP : 0, confirmed = judged;
    const char *files = NULL;
    int exhaustive = 0, seen_failing = 0;
    if (object && !(unpack(r, object, "{s:s, s:s, s:I, s:b, s?b, s?s}", "fingerprint", &fingerprint,
                           "worst_rank", &rank, "whole_inputs", &inputs, "whole_exhaustive", &exhaustive,
                           "seen_failing", &seen_failing, "files", &files) &&
                    (row->outcome.status != STATUS_ERROR ||
                     unpack(r, object, "{s:I, s:I}", "judged", &judged, "confirmed", &confirmed))))
        return false;
    row->outcome.worst_rank = g_ascii_strtod(rank, NULL);
    s->whole_exhaustive = exhaustive;
    s->seen_failing = seen_failing;
    s->files = g_intern_string(files);
    return read_bits(r, fingerprint, &s->fingerprint) && read_count(r, inputs, &s->whole_inputs) &&
           read_count(r, judged, &s->judged) && read_count(r, confirmed, &s->confirmed);
}

static bool read_shard(struct reading *r, json_t *object, struct shard *shard) {
    return !object || (unpack(r, object, "{s:i, s:i}", "index", &shard->index, "count", &shard->count) &&
                       ((shard->index < shard->count && shard->count <= MOST_SHARDS) ||
                        fail(r->error, FAULT_INPUT, "its shard is out of range")));
}

static bool read_waived(struct reading *r, json_t *object, struct row *row) {
    json_t *list = NULL;
    if (!read_member(r, object, "waivers", JSON_ARRAY, OPTIONAL, &list))
        return false;
    if (!list)
        return true;
    row->waived = g_new0(struct waived, json_array_size(list) + 1);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *ticket = "", *name = "";
        json_t *causes = NULL;
        if (!unpack(r, json_array_get(list, i), "{s:s}", "ticket", &ticket) ||
            !read_member(r, json_array_get(list, i), "causes", JSON_ARRAY, REQUIRED, &causes))
            return false;
        row->waived[i].ticket = record_keep(r->record, ticket);
        for (size_t k = 0; k < json_array_size(causes); k++) {
            enum cause cause = 0;
            if (!unpack(r, json_array_get(causes, k), "s", &name) || !read_cause(r, row, name, &cause))
                return false;
            row->waived[i].causes |= 1u << cause;
        }
    }
    return true;
}

static bool read_row(struct reading *r, json_t *object, struct row *row) {
    const char *coverage = "", *language = "", *first_type = NULL;
    int preamble = -1;
    if (!unpack(r, object, "{s:s, s:s, s:s, s:s, s:i, s?s, s?s}", "subject", &row->subject, "code",
                &row->code, "coverage", &coverage, "language", &language, "preamble", &preamble,
                "operand_type", &first_type, "result_type", &row->result_type))
        return false;
    const json_t *types = json_object_get(object, "operand_types");
    for (size_t i = 0; i < MOST_OPERANDS; i++)
        row->operand_types[i] =
            record_keep(r->record, types ? json_string_value(json_array_get(types, i)) : first_type);
    const char **const texts[] = {&row->subject, &row->code, &row->result_type};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = record_keep(r->record, *texts[i]);
    row->exhaustive = !strcmp(coverage, "exhaustive");
    if (preamble < 0 || (size_t)preamble >= json_array_size(r->preambles))
        return fail(r->error, FAULT_INPUT, "its 'preamble' is not one of the record's");
    row->preamble = r->record->preambles[preamble];
    return read_choice(r, "language", language, language_names, &row->language) &&
           read_check(r, object, row) && read_outcome(r, object, row) &&
           read_progress(r, json_object_get(object, "standing"), row) && read_waived(r, object, row) &&
           read_evidence(object, row, &r->room, r->error) && read_block_evidence(object, row, r->error);
}

static bool read_environment(struct reading *r, json_t *object) {
    struct record *record = r->record;
    struct device_info *d = &record->device;
    const struct {
        const char *key;
        char *place;
        size_t room;
    } texts[] = {{"device", d->id, sizeof d->id},
                 {"device_name", d->name, sizeof d->name},
                 {"target", d->target, sizeof d->target},
                 {"driver", d->driver, sizeof d->driver},
                 {"toolkit", d->toolkit, sizeof d->toolkit},
                 {"compiler", d->compiler, sizeof d->compiler},
                 {"screens", record->screens, sizeof record->screens}};
    const char *text = "";
    json_t *flags = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        if (!unpack(r, object, "{s:s}", texts[i].key, &text))
            return false;
        g_strlcpy(texts[i].place, text, texts[i].room);
    }
    if (!unpack(r, object, "{s:s, s:s, s?s, s?s}", "path", &text, "mpfr", &record->mpfr, "cc", &record->cc,
                "against", &record->second) ||
        !read_member(r, object, "flags", JSON_ARRAY, REQUIRED, &flags))
        return false;
    d->language = strcmp(text, "opencl") ? d->language : LANGUAGE_OPENCL;
    d->gpu = !strcmp(text, "gpu") || device_is_opencl(d);
    d->emulated = !strcmp(text, "emulated");
    return read_words(r, flags, &record->flags);
}

static bool read_rows(struct reading *r, json_t *rows) {
    struct record *record = r->record;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!json_array_size(rows) || json_array_size(rows) > MOST_ROWS)
        return fail(r->error, FAULT_INPUT, "a record has from 1 to %d subjects", MOST_ROWS);
    record->rows = g_new0(struct row, json_array_size(rows));
    for (struct row *row = record->rows; record->row_count < json_array_size(rows); row++)
        if (!read_row(r, json_array_get(rows, record->row_count++), row) ||
            !(g_hash_table_add(seen, row_identity(row)) ||
              fail(r->error, FAULT_INPUT, "it is there twice"))) {
            g_prefix_error(r->error, "subject %zu: ", record->row_count);
            return false;
        }
    return true;
}

static bool read_formats(struct reading *r, json_t *root) {
    const char *name = NULL, *definition = "";
    json_t *table = NULL, *entry = NULL;
    if (!read_member(r, root, "formats", JSON_OBJECT, OPTIONAL, &table))
        return false;
    json_object_foreach (table, name, entry)
        if (!unpack(r, entry, "s", &definition) || !format_define(name, definition, r->error))
            return false;
    record_take_formats(r->record);
    return true;
}

static bool read_root(struct reading *r, json_t *root) {
    FORMAT_SCOPE;
    struct record *record = r->record;
    json_t *command = NULL, *environment = NULL, *rows = NULL, *notices = NULL;
    const char *started = "", *status = "";
    json_int_t seed = 0;
    int built_in = 0;
    char *const *lines = NULL;
    if (!unpack(r, root, "{s:s, s:s, s:s, s:F, s:I, s:s, s:i, s:s, s:b, s?s, s?s, s?s, s?s}",
                "conform_version", &record->version, "status", &status, "started", &started, "seconds",
                &record->seconds, "seed", &seed, "depth", &record->depth, "jobs", &record->jobs, "suite",
                &record->suite, "built_in", &built_in, "directory", &record->directory, "folder",
                &record->folder, "fill_range", &record->fill_range, "case", &record->only_case) ||
        !read_member(r, root, "command", JSON_ARRAY, REQUIRED, &command) ||
        !read_member(r, root, "environment", JSON_OBJECT, REQUIRED, &environment) ||
        !read_member(r, root, "subjects", JSON_ARRAY, REQUIRED, &rows) ||
        !read_member(r, root, "preambles", JSON_ARRAY, REQUIRED, &r->preambles) ||
        !read_member(r, root, "notices", JSON_ARRAY, REQUIRED, &notices) ||
        !read_environment(r, environment) || !read_words(r, command, &record->command) ||
        !read_words(r, r->preambles, &record->preambles) || !read_words(r, notices, &lines))
        return false;
    const char **const texts[] = {
        &record->version,   &record->depth,  &record->suite,      &record->mpfr,      &record->cc,
        &record->directory, &record->folder, &record->fill_range, &record->only_case, &record->second};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = record_keep(r->record, *texts[i]);
    for (; *lines; lines++)
        record_notice(record, g_strdup(*lines));
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(started, NULL);
    record->started = date ? g_date_time_to_unix(date) : 0;
    record->seed = (uint64_t)seed;
    record->built_in = built_in;
    record->unfinished = !strcmp(status, "unfinished");
    record->seconds = CLAMP(record->seconds, 0, 1e9);
    return (record->started > 0 || fail(r->error, FAULT_INPUT, "'started' is not a date")) &&
           read_shard(r, json_object_get(root, "shard"), &record->shard) && read_formats(r, root) &&
           read_rows(r, rows);
}

static json_t *load(const char *path, GError **error) {
    GStatBuf status;
    json_error_t problem;
    if (g_stat(path, &status)) {
        fail(error, FAULT_INPUT, "%s; name a folder that a run wrote with --out", g_strerror(errno));
        return NULL;
    }
    if (!S_ISREG(status.st_mode) || !status.st_size || status.st_size > LARGEST_RECORD) {
        fail(error, FAULT_INPUT, "it is %s",
             !S_ISREG(status.st_mode) ? "not a file"
             : status.st_size         ? "over 256 MiB"
                                      : "empty");
        return NULL;
    }
    json_t *root = json_load_file(path, JSON_REJECT_DUPLICATES, &problem);
    if (!root)
        fail(error, FAULT_INPUT, "%s, at line %d: %s",
             problem.position >= status.st_size - 1 ? "it is cut short" : "it is not valid JSON",
             problem.line, problem.text);
    return root;
}

bool record_read_file(const char *path, struct record *record, GError **error) {
    json_auto_t *root = load(path, error);
    json_int_t version = json_integer_value(json_object_get(root, "format_version"));
    *record = (struct record){.owned = g_ptr_array_new_with_free_func(g_free)};
    if (root && (version < 1 || !json_object_get(root, "conform_version")))
        fail(error, FAULT_INPUT,
             "it is JSON, but not a record of conform's: it lacks format_version or conform_version");
    else if (version > RECORD_VERSION)
        fail(error, FAULT_INPUT, "its format_version is %lld and this conform reads %d; upgrade conform",
             version, RECORD_VERSION);
    else if (root && read_root(&(struct reading){record, NULL, error, MOST_LISTED_IN_ALL}, root))
        return true;
    g_prefix_error(error, "cannot read %s: ", path);
    record_clear(record);
    return false;
}
