#include "reports/record.h"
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

struct shape result_shape(const struct check *check, const struct witness *w) {
    if (check->op->array)
        return (struct shape){
            part_of((w->of_indices ? index_format(&check->array) : check->format)->encoding), 1};
    return (struct shape){check->widened ? check->from->encoding : check_result(check), check_lanes(check)};
}

const char *bits_text(struct shape shape, uint64_t bits, char text[BITS_TEXT_SIZE]) {
    g_snprintf(text, BITS_TEXT_SIZE, "0x%0*" PRIx64, (int)(lane_bits(shape.lane) * shape.lanes + 3) / 4,
               bits);
    return text;
}

void witness_fields(const struct check *check, const struct witness *w,
                    char fields[WITNESS_FIELDS][BITS_TEXT_SIZE]) {
    const uint64_t operands[] = {w->operands.a, w->operands.b, w->operands.c};
    for (uint32_t i = 0; i < 3; i++) {
        fields[i][0] = '\0';
        if (i < operation_arity(check->op) && !check->op->array)
            bits_text(operand_shape(check), operands[i], fields[i]);
    }
    bits_text(result_shape(check, w), w->got, fields[3]);
    bits_text(result_shape(check, w), w->want, fields[4]);
}

void record_clear(struct record *record) {
    for (size_t i = 0; record->rows && i < record->row_count; i++)
        g_free(record->rows[i].waived);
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

void outcome_take_survey(struct outcome *outcome, const struct survey *survey) {
    outcome->digest = survey->digest;
    memcpy(outcome->reaches, survey->reaches, sizeof outcome->reaches);
    memcpy(outcome->histogram, survey->histogram, sizeof outcome->histogram);
    memcpy(outcome->map, survey->cells[!sum_of_causes(outcome->failing)], sizeof outcome->map);
    for (int i = 0; i < 2 * BINADES; i++)
        outcome->worst_sizes[i] = survey->worst[i];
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
