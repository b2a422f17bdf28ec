#include "checks/interval/table.h"
#include "checks/interval/ends.h"
#include "checks/interval/program.h"
#include "operations/formula/arb.h"
#include <math.h>

// A narrower format's table is as long, and repeats itself, so that no bits in a lane can miss it.
enum { ENTRIES = 1 << MOST_TABLED_BITS };

static double *column_new(void) {
    return g_aligned_alloc(ENTRIES, sizeof(double), 64);
}

struct interval_table table_of_operand(uint32_t variable, struct encoding e) {
    double *values = column_new();
    for (uint64_t code = 0; code < ENTRIES; code++)
        values[code] = code > all_bits(e) ? values[code & all_bits(e)] : ends_of_code(e, code).low;
    return (struct interval_table){.variable = variable, .ends = {values, values}};
}

// The steps that lead to one of them. The copy shares their numbers, so only its array is to be freed.
static struct formula leading_to(const struct formula *formula, uint32_t last) {
    bool needed[FORMULA_MOST_STEPS] = {0};
    uint32_t place[FORMULA_MOST_STEPS] = {0};
    struct formula part = {0, g_new(struct formula_step, last + 1)};
    needed[last] = true;
    for (uint32_t i = last; i > 0; i--)
        for (uint32_t k = 0; needed[i] && k < formula->steps[i].operand_count; k++)
            needed[formula->steps[i].operands[k]] = true;
    for (uint32_t i = 0; i <= last; i++) {
        if (!needed[i])
            continue;
        struct formula_step *step = &part.steps[place[i] = part.step_count++];
        *step = formula->steps[i];
        for (uint32_t k = 0; k < step->operand_count; k++)
            step->operands[k] = place[step->operands[k]];
    }
    return part;
}

struct interval_table table_of_step(const struct formula *formula, uint32_t step, bool rounds_down,
                                    const struct interval_table *operand, struct encoding e) {
    struct interval_table table = {step, operand->variable, {column_new(), column_new()}};
    struct formula part = leading_to(formula, step);
    struct strip inputs[FORMULA_MOST_VARIABLES] = {0};
    inputs[operand->variable] = (struct strip){operand->ends.low, operand->ends.high};
    g_autoptr(IntervalProgram) program = interval_program_new(&part, rounds_down, NULL, 0);
    void *scratch = interval_scratch_new(program);
    interval_run(program, scratch, inputs, table.ends, ENTRIES);
    g_aligned_free(scratch);
    (void)e;
    g_free(part.steps);
    return table;
}

void interval_table_clear(struct interval_table *table) {
    if (table->ends.high != table->ends.low)
        g_aligned_free(table->ends.high);
    g_aligned_free(table->ends.low);
}
