#include "checks/interval/table.h"
#include "checks/interval/ends.h"
#include "checks/interval/program.h"
#include "operations/formula/arb.h"
#include <math.h>

static double *column_new(void) {
    return g_aligned_alloc(TABLE_ENTRIES, sizeof(double), 64);
}

static bool is_even(double low, double high) {
    return low == high && low / 2 == floor(low / 2);
}

static struct hull hull_of(const double *low, const double *high) {
    struct hull hull = {{low[0], high[0]}, true};
    bool alike = true, finite = true;
    for (int i = 0; i < BLOCK; i++) {
        alike &= f64_bits(low[i]) == f64_bits(low[0]) && f64_bits(high[i]) == f64_bits(high[0]);
        finite &= low[i] < high[i] || isfinite(low[i]);
        hull.even = hull.even && is_even(low[i], high[i]);
    }
    for (int i = 0; i < BLOCK && !alike; i++) {
        // The hull's ends are open, so they pass an exact entry.
        double margin = low[i] == high[i] ? fabs(low[i]) * 0x1p-50 + 0x1p-1000 : 0;
        hull.ends.low = finite ? MIN(hull.ends.low, low[i] - margin) : -INFINITY;
        hull.ends.high = finite ? MAX(hull.ends.high, high[i] + margin) : INFINITY;
    }
    return hull;
}

static struct interval_table with_hulls(struct interval_table table) {
    for (int i = 0; i < TABLE_ENTRIES; i += BLOCK)
        table.hulls[i / BLOCK] = hull_of(table.ends.low + i, table.ends.high + i);
    return table;
}

struct interval_table table_of_operand(uint32_t variable, struct encoding e) {
    double *values = column_new();
    for (uint64_t code = 0; code < TABLE_ENTRIES; code++)
        values[code] = code > all_bits(e) ? values[code & all_bits(e)] : ends_of_code(e, code).low;
    return with_hulls((struct interval_table){.variable = variable, .ends = {values, values}});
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

static bool is_in_doubt(struct strip_ends table, uint64_t code) {
    return ends_leave_doubt((struct ends){table.low[code], table.high[code]});
}

static void narrow_entry(struct strip_ends table, uint64_t code, struct ends found) {
    bool open = found.low < found.high;
    table.low[code] = open ? fmax(table.low[code], found.low) : found.low;
    table.high[code] = open ? fmin(table.high[code], found.high) : found.high;
}

// Whether the values of a run of codes are finite, and lie between those of its first and last.
static bool is_plain_run(struct encoding e, uint64_t first, uint64_t last) {
    double x = ends_of_code(e, first).low, y = ends_of_code(e, last).low;
    return e.width == MOST_TABLED_BITS && isfinite(x) && isfinite(y) && x * y > 0;
}

// Where a function has levelled off, one enclosure serves a whole run.
static void ask_reference(const struct formula *part, bool rounds_down, struct encoding e,
                          struct strip_ends table) {
    enum { RUN = 32 };
    struct ends of_run = {-INFINITY, INFINITY};
    for (uint64_t code = 0; code <= all_bits(e); code++) {
        uint64_t last = code + RUN - 1;
        if (code % RUN == 0)
            of_run = is_in_doubt(table, code) && is_in_doubt(table, last) && is_plain_run(e, code, last)
                         ? ends_of_formula(part, e, code, last, rounds_down)
                         : (struct ends){-INFINITY, INFINITY};
        if (is_in_doubt(table, code))
            narrow_entry(table, code,
                         ends_leave_doubt(of_run) ? ends_of_formula(part, e, code, code, rounds_down)
                                                  : of_run);
    }
}

struct interval_table table_of_step(const struct formula *formula, uint32_t step, bool rounds_down,
                                    const struct interval_table *operand, struct encoding e) {
    struct interval_table table = {step, operand->variable, {column_new(), column_new()}};
    struct formula part = leading_to(formula, step);
    struct strip inputs[FORMULA_MOST_VARIABLES] = {0};
    inputs[operand->variable] = (struct strip){operand->ends.low, operand->ends.high};
    g_autoptr(IntervalProgram) program =
        interval_program_new(&part, rounds_down ? SUMS_ROUND_DOWN : 0, NULL, 0);
    void *scratch = interval_scratch_new(program);
    interval_run(program, scratch, inputs, table.ends, TABLE_ENTRIES);
    g_aligned_free(scratch);
    if (arb_open(NULL))
        ask_reference(&part, rounds_down, e, table.ends);
    g_free(part.steps);
    if (!memcmp((void *)table.ends.low, (void *)table.ends.high, TABLE_ENTRIES * sizeof(double))) {
        g_aligned_free(table.ends.high);
        table.ends.high = table.ends.low;
    }
    return with_hulls(table);
}

void interval_table_clear(struct interval_table *table) {
    if (table->ends.high != table->ends.low)
        g_aligned_free(table->ends.high);
    g_aligned_free(table->ends.low);
}
