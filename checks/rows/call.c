#include "checks/rows/call.h"

static void read_operand(const struct row_call *call, const struct answered_case *answered, uint32_t operand,
                         uint64_t row, struct row_operand *into) {
    struct encoding e = operand_encoding(answered->check, operand);
    const char *codes = answered->arrays.operands[operand];
    call->loops->decode(e, codes + row * call->n * element_bytes(e), call->n, into->values);
    into->most_drift = operand_drifts(&call->arithmetic, e, into->values, call->n, into->drifts);
}

struct row_call row_call_new(const struct answered_case *answered) {
    const struct check *check = answered->check;
    const struct row_terms *terms = &check->array.row;
    uint32_t operands = check->op->prototype->operand_count;
    struct row_call call = {check->op->row,
                            arithmetic_of(check),
                            answered->screens->arrays,
                            answered->array_case->n,
                            .eps = terms->eps.fixed ? terms->eps.value : (float)answered->array_case->eps,
                            .weight_offset = terms->weight_plus_one,
                            .correction = (double)terms->correction};
    double **arrays[] = {&call.x.values,      &call.x.drifts,    &call.scratch[0],
                         &call.scratch[1],    &call.scratch[2],  &call.weight.values,
                         &call.weight.drifts, &call.bias.values, &call.bias.drifts};
    size_t count = G_N_ELEMENTS(arrays) - (operands > 1 ? 0 : 4);
    double *room = g_new(double, count *call.n);
    for (size_t i = 0; i < count; i++)
        *arrays[i] = room + i * call.n;
    if (operands > 1)
        read_operand(&call, answered, 1, 0, &call.weight);
    if (operands > 2)
        read_operand(&call, answered, 2, 0, &call.bias);
    if (operands == 2)
        memset(room + (count - 2) * call.n, 0, 2 * call.n * sizeof *room);
    return call;
}

void row_call_read(struct row_call *call, const struct answered_case *answered, uint64_t row) {
    read_operand(call, answered, 0, row, &call->x);
}

void row_call_clear(struct row_call *call) {
    g_clear_pointer(&call->x.values, g_free);
}

struct row_extremes row_extremes_of(const double *x, uint64_t n) {
    struct row_extremes found = {-INFINITY, INFINITY};
    for (uint64_t i = 0; i < n; i++) {
        if (x[i] > found.max) {
            found.max = x[i];
            found.top = i;
        }
        found.min = x[i] < found.min && x[i] > -INFINITY ? x[i] : found.min;
        found.nans += isnan(x[i]);
        found.plus_infinities += x[i] == INFINITY;
        found.minus_infinities += x[i] == -INFINITY;
    }
    return found;
}
