#include "record/record.h"
#include "checks/family.h"
#include "record/flags_cause.h"

const char *row_cause_name(const struct row *row, enum cause cause) {
    const char *own = conventions[row->convention].causes[cause];
    // Only a subject with no code can be a file.
    if (!g_strcmp0(row->code, "") && check_family(&row->check) == &elementwise_family &&
        cause == flags_cause(&row->check))
        return WRONG_FLAGS;
    return own ? own : check_family(&row->check)->causes[cause];
}

bool row_lists_failures(const struct row *row) {
    return row->failures && row->failures->len == sum_of_causes(row->outcome.failing);
}

// The screens leave it out where they walk every input.
bool row_has_sketch(const struct row *row) {
    static const uint8_t empty[SKETCH_SLOTS];
    return !row->exhaustive && !row->progress.whole_exhaustive &&
           memcmp(row->outcome.sketch, empty, sizeof empty) != 0;
}

// A screen knows only the worst error. Where a term other than the bound excuses that one, the share is not
// known.
double row_bound_used(const struct row *row) {
    const struct check *check = &row->check;
    if (check_has_cases(check) || !check->contract.ulp || !bounds_are_plain(check) ||
        (check_screen(check) == SCREEN_NONE && !check_is_tabled(check)))
        return row->outcome.bound_used;
    double share = row->outcome.max_ulp / check->contract.ulp;
    return share <= 1 || sum_of_causes(row->outcome.failing) ? share : 0;
}

struct distinct distinct_failures(const struct row *row) {
    uint64_t failing = sum_of_causes(row->outcome.failing), count = 0;
    if (row_lists_failures(row)) {
        const struct failure *list = (const struct failure *)row->failures->data;
        for (uint64_t i = 0; i < failing; i++)
            count += !i || list[i].input != list[i - 1].input;
        return (struct distinct){count, DISTINCT_COUNTED};
    }
    if (row_has_sketch(row))
        return (struct distinct){MIN((uint64_t)sketch_estimate(row->outcome.sketch), failing),
                                 DISTINCT_ESTIMATED};
    bool each_once =
        (row->exhaustive || row->progress.whole_exhaustive) && passes_of(&row->check, row->convention) == 1;
    return !failing || each_once ? (struct distinct){failing, DISTINCT_COUNTED} : (struct distinct){0};
}

uint64_t record_inputs(const struct record *record) {
    uint64_t inputs = 0;
    for (size_t i = 0; i < record->row_count; i++)
        inputs += outcome_inputs(&record->rows[i].outcome);
    return inputs;
}

size_t record_count(const struct record *record, enum status status) {
    size_t count = 0;
    for (size_t i = 0; i < record->row_count; i++)
        count += record->rows[i].outcome.status == status;
    return count;
}

enum status record_status(const struct record *record) {
    for (enum status status = STATUS_ERROR; status <= STATUS_PASS && !record->unfinished; status++)
        if (record_count(record, status))
            return status;
    return record->shard.count && !record->unfinished ? STATUS_SKIPPED : STATUS_ERROR;
}

const char *record_verdict(const struct record *record) {
    return record->unfinished ? "unfinished" : status_names[record_status(record)];
}

void record_clear(struct record *record) {
    for (size_t i = 0; record->rows && i < record->row_count; i++) {
        g_clear_pointer(&record->rows[i].failures, g_array_unref);
        g_clear_pointer(&record->rows[i].given.inputs, g_array_unref);
        g_free(record->rows[i].waived);
    }
    g_clear_pointer(&record->rows, g_free);
    g_clear_pointer(&record->notices, g_ptr_array_unref);
    g_clear_pointer(&record->owned, g_ptr_array_unref);
}

const char *record_keep(struct record *record, const char *text) {
    char *copy = g_strdup(text);
    record->owned = record->owned ? record->owned : g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(record->owned, copy);
    return copy;
}

void record_take_formats(struct record *record) {
    const struct format **defined = formats_in_scope();
    record->owned = record->owned ? record->owned : g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(record->owned, defined);
    record->formats = defined;
}

void record_notice(struct record *record, char *text) {
    record->notices = record->notices ? record->notices : g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(record->notices, text);
}

char *row_identity(const struct row *row) {
    const struct check *c = &row->check;
    g_autofree char *name = g_utf8_make_valid(row->subject, -1);
    g_autofree char *operands = operand_formats_text(c);
    return g_strjoin("\n", name, c->op->name, c->format->name, operands, rounding_names[c->contract.round],
                     NULL);
}
