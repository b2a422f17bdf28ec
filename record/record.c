#include "record/record.h"
#include "enumerators/elements.h"
#include <inttypes.h>

const char *const status_names[] = {"error", "fail", "waived", "pass", "skipped", NULL};

const char *const sameness_names[] = {"", "same", "different", NULL};

const char *const witness_field_names[WITNESS_FIELDS] = {"a", "b", "c", "got", "want"};

uint64_t sum_of_causes(const uint64_t counts[CAUSE_COUNT]) {
    uint64_t sum = 0;
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        sum += counts[cause];
    return sum;
}

uint64_t failing_among(const struct outcome *outcome, uint32_t causes) {
    uint64_t failing = 0;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        failing += causes >> cause & 1 ? outcome->failing[cause] : 0;
    return failing;
}

// kernels/call.h hands a widened result that fits no code to the judge as NaN.
const char *row_cause_name(const struct row *row, enum cause cause) {
    return conventions[row->convention].widens && cause == CAUSE_NAN_INVENTED
               ? "not_narrowed"
               : check_cause_name(&row->check, cause);
}

bool row_lists_failures(const struct row *row) {
    return row->failures && row->failures->len == sum_of_causes(row->outcome.failing);
}

bool outcome_has_cell_digests(const struct outcome *outcome) {
    uint32_t any = 0;
    for (int cell = 0; cell < MAP_CELLS; cell++)
        any |= outcome->cell_digests[cell];
    return any;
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
    if (check->op->array || !check->contract.ulp ||
        (check_rules(check).screen == SCREEN_NONE && !check_is_tabled(check)))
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

uint64_t outcome_inputs(const struct outcome *outcome) {
    return outcome->exact + sum_of_causes(outcome->within) + sum_of_causes(outcome->failing);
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

struct shape operand_shape(const struct check *check) {
    return (struct shape){check_operand(check)->encoding, check->packed ? 2 : 1};
}

struct shape result_shape(const struct row *row, const struct witness *w) {
    const struct check *check = &row->check;
    if (check->op->array)
        return (struct shape){
            part_of((w->of_indices ? index_format(&check->array) : check->format)->encoding), 1};
    return (struct shape){conventions[row->convention].widens ? check->from->encoding : check_result(check),
                          check_lanes(check)};
}

const char *bits_text(struct shape shape, uint64_t bits, char text[BITS_TEXT_SIZE]) {
    g_snprintf(text, BITS_TEXT_SIZE, "0x%0*" PRIx64, (int)(lane_bits(shape.lane) * shape.lanes + 3) / 4,
               bits);
    return text;
}

void witness_fields(const struct row *row, const struct witness *w,
                    char fields[WITNESS_FIELDS][BITS_TEXT_SIZE]) {
    const struct check *check = &row->check;
    const uint64_t operands[] = {w->operands.a, w->operands.b, w->operands.c};
    for (uint32_t i = 0; i < 3; i++) {
        fields[i][0] = '\0';
        if (i < operation_arity(check->op) && !check->op->array)
            bits_text(operand_shape(check), operands[i], fields[i]);
    }
    bits_text(result_shape(row, w), w->got, fields[3]);
    bits_text(result_shape(row, w), w->want, fields[4]);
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

void record_notice(struct record *record, char *text) {
    record->notices = record->notices ? record->notices : g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(record->notices, text);
}

char *row_identity(const struct row *row) {
    const struct check *c = &row->check;
    g_autofree char *name = g_utf8_make_valid(row->subject, -1);
    return g_strjoin("\n", name, c->op->name, c->format->name, check_operand(c)->name,
                     rounding_names[c->contract.round], NULL);
}

void outcome_take_error_map(struct outcome *outcome, const struct error_map *error_map) {
    outcome->digest = error_map->digest;
    memcpy(outcome->reaches, error_map->reaches, sizeof outcome->reaches);
    memcpy(outcome->histogram, error_map->histogram, sizeof outcome->histogram);
    memcpy(outcome->map, error_map->cells[!sum_of_causes(outcome->failing)], sizeof outcome->map);
    memcpy(outcome->cell_digests, error_map->cell_digests, sizeof outcome->cell_digests);
    for (int i = 0; i < SKETCH_SLOTS; i++)
        outcome->sketch[i] = (uint8_t)error_map->sketch[i];
    for (int i = 0; i < 2 * BINADES; i++)
        outcome->worst_sizes[i] = error_map->worst[i];
}

const struct witness *first_witness(const struct outcome *outcome, enum cause cause) {
    for (const struct witness *w = outcome->witnesses; w < outcome->witnesses + outcome->witness_count; w++)
        if (!w->within && w->cause == cause)
            return w;
    return NULL;
}

int causes_by_count(const struct outcome *outcome, enum cause causes[CAUSE_COUNT]) {
    int count = 0;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        if (!outcome->failing[cause])
            continue;
        int place = count++;
        for (; place && outcome->failing[causes[place - 1]] < outcome->failing[cause]; place--)
            causes[place] = causes[place - 1];
        causes[place] = cause;
    }
    return count;
}
