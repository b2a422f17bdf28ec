#include "record/witness.h"
#include "checks/array/judge.h"
#include "checks/family.h"
#include "enumerators/elements.h"
#include "record/flags_cause.h"
#include <inttypes.h>

const char *const witness_field_names[WITNESS_FIELDS] = {"a", "b", "c", "got", "want"};

static struct shape shape_of(struct argument argument) {
    return (struct shape){argument.encoding, argument.lanes};
}

struct shape operand_shape(const struct check *check, uint32_t i) {
    return (struct shape){operand_encoding(check, i), check->packed ? 2 : 1};
}

struct shape result_shape(const struct row *row, const struct witness *w) {
    const struct check *check = &row->check;
    if (!g_strcmp0(row_cause_name(row, w->cause), WRONG_FLAGS))
        return (struct shape){{KIND_UNSIGNED, 5}, 1};
    if (conventions[row->convention].widens)
        return operand_shape(check, 0);
    // A changed input is in no result, and a complex number is shown by the part that is wrong.
    int result = prototype_result(operation_prototype(check->op), w->of_indices);
    struct shape shape = result < 0 ? (struct shape){check->format->encoding, 1}
                                    : shape_of(check_signature(check).results[result]);
    return (struct shape){part_of(shape.lane), shape.lanes};
}

const char *bits_text(struct shape shape, uint64_t bits, char text[BITS_TEXT_SIZE]) {
    g_snprintf(text, BITS_TEXT_SIZE, "0x%0*" PRIx64, (int)(lane_bits(shape.lane) * shape.lanes + 3) / 4,
               bits);
    return text;
}

uint32_t witness_operand_count(const struct check *check) {
    return check_has_cases(check) ? 0 : MIN(check_arity(check), MOST_VALUES);
}

struct witness_view witness_view(const struct row *row, const struct witness *w) {
    const uint64_t operands[MOST_VALUES] = {w->operands.a, w->operands.b, w->operands.c};
    struct signature signature = check_signature(&row->check);
    struct witness_view view = {.operand_count = witness_operand_count(&row->check),
                                .got = {"got", result_shape(row, w), w->got},
                                .want = {"want", result_shape(row, w), w->want},
                                .has_got = true,
                                .has_want = true};
    for (uint32_t i = 0; i < view.operand_count; i++)
        view.operands[i] =
            (struct shown_value){witness_field_names[i], shape_of(signature.operands[i]), operands[i]};
    if (!check_has_cases(&row->check))
        return view;
    view.has_got = (int)w->cause != ARRAY_CHANGED_INPUT;
    view.has_want = view.has_got && (int)w->cause != ARRAY_WROTE_OUTSIDE;
    view.array_case = fields_print(case_fields, &w->array_case);
    view.array = w->of_indices ? signature.results[signature.result_count - 1].parameter.name : "out";
    view.place = g_strdup_printf("%s[%" PRId64 "]", view.array, (int64_t)w->index);
    return view;
}

void witness_view_clear(struct witness_view *view) {
    g_free(view->array_case);
    g_free(view->place);
}

void witness_fields(const struct row *row, const struct witness *w,
                    char fields[WITNESS_FIELDS][BITS_TEXT_SIZE]) {
    g_auto(WitnessView) view = witness_view(row, w);
    for (uint32_t i = 0; i < MOST_VALUES; i++) {
        fields[i][0] = '\0';
        if (i < view.operand_count)
            bits_text(view.operands[i].shape, view.operands[i].bits, fields[i]);
    }
    bits_text(view.got.shape, view.got.bits, fields[MOST_VALUES]);
    bits_text(view.want.shape, view.want.bits, fields[MOST_VALUES + 1]);
}
