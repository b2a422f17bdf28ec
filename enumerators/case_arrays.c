// The shapes and contents of a case's arrays, whatever its family.
#include "enumerators/elements.h"
#include "formats/real.h"

static struct dimensions usual_dimensions(enum extent extent, const struct array_case *t) {
    if (extent == EXTENT_ONE || extent == EXTENT_SHARED_N)
        return (struct dimensions){1, {extent == EXTENT_ONE ? t->m : t->n}};
    return (struct dimensions){2, {t->m, extent_length(extent, t->n, t->k)}};
}

struct call_form case_form(const struct array_domain *d, const struct array_case *t) {
    struct call_form form = {0};
    for (uint32_t i = 0; i < d->signature.operand_count; i++)
        form.operands[i] = usual_dimensions(d->signature.operands[i].parameter.extent, t);
    for (uint32_t i = 0; i < d->signature.result_count; i++)
        form.results[i] = usual_dimensions(d->signature.results[i].parameter.extent, t);
    if (d->maker->form)
        d->maker->form(d, t, &form);
    return form;
}

void case_make_arrays(const struct array_domain *d, const struct array_case *t, void *const operands[],
                      void *const results[]) {
    if (d->maker->make_arrays) {
        d->maker->make_arrays(d, t, operands, results);
        return;
    }
    for (uint64_t row = 0; row < t->m && d->maker->make_row; row++) {
        void *rows[MOST_OPERANDS] = {0};
        for (uint32_t i = 0; i < d->signature.operand_count; i++) {
            const struct argument *a = &d->signature.operands[i];
            uint64_t length =
                a->parameter.extent == EXTENT_SHARED_N ? 0 : extent_length(a->parameter.extent, t->n, t->k);
            rows[i] = (char *)operands[i] + row * length * element_bytes(a->encoding);
        }
        d->maker->make_row(d, t, row, rows);
        if (d->adds)
            store_bits(results[0], element_bytes(d->result), row, sum_old_value(d, t, row));
    }
}

uint64_t hostile_part(const struct array_domain *d, uint32_t operand) {
    const struct argument *operands = d->signature.operands;
    if (d->maker->hostile_part && operands[operand].format == operands[0].format)
        return d->maker->hostile_part(d);
    return operands[operand].encoding.kind == KIND_FLOAT ? code_for_nan(operands[operand].encoding) : 0x5b;
}
