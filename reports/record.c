#include "reports/record.h"
#include "enumerators/elements.h"
#include <inttypes.h>

const char *const status_names[STATUS_COUNT] = {
    [STATUS_ERROR] = "error", [STATUS_FAIL] = "fail", [STATUS_PASS] = "pass", [STATUS_SKIPPED] = "skipped"};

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

size_t record_count(const struct record *record, enum status status) {
    size_t count = 0;
    for (size_t i = 0; i < record->row_count; i++)
        count += record->rows[i].outcome.status == status;
    return count;
}

enum status record_status(const struct record *record) {
    for (enum status status = STATUS_ERROR; status <= STATUS_PASS; status++)
        if (record_count(record, status))
            return status;
    return STATUS_ERROR;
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
    g_snprintf(text, BITS_TEXT_SIZE, "0x%0*" PRIx64, (int)(shape.lane.width * shape.lanes + 3) / 4, bits);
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
