#include "checks/interval/encloser.h"
#include "checks/interval/program.h"
#include "checks/interval/table.h"
#include "operations/formula/defined.h"

// Each takes up to 1 MiB. Steps past so many are left to the kernels.
enum { MOST_TABLES = 16, MOST_INPUTS = FORMULA_MOST_VARIABLES + MOST_TABLES };

// A program, and which of the inputs it needs.
struct reading {
    struct interval_program *program;
    bool reads[MOST_INPUTS];
};

struct interval_encloser {
    struct encloser encloser;
    struct reading usual, reversed; // the second has a program only if min or max may meet two zeros
    uint32_t arity, input_count;
    struct encoding operands[MOST_OPERANDS];
    struct interval_table inputs[MOST_INPUTS]; // a wide operand's has no entries
};

struct scratch {
    void *usual, *reversed;
    struct enclosures inputs[];
};

static void *scratch_new(const struct encloser *encloser) {
    const struct interval_encloser *e = (const struct interval_encloser *)encloser;
    struct scratch *scratch = g_aligned_alloc(1, sizeof *scratch + e->input_count * sizeof *scratch->inputs,
                                              _Alignof(struct scratch));
    scratch->usual = interval_scratch_new(e->usual.program);
    scratch->reversed = e->reversed.program ? interval_scratch_new(e->reversed.program) : NULL;
    return scratch;
}

static void scratch_free(void *scratch) {
    g_aligned_free(((struct scratch *)scratch)->usual);
    g_aligned_free(((struct scratch *)scratch)->reversed);
    g_aligned_free(scratch);
}

static struct strip uniform_strip(struct hull hull, struct enclosures *room) {
    for (int i = 0; i < INTERVAL_LANES; i++) {
        room->low[i] = hull.ends.low;
        room->high[i] = hull.ends.high;
    }
    return (struct strip){room->low, room->high, true, hull.even};
}

static struct strip look_up(struct strip_ends table, const uint16_t *codes, struct enclosures *room) {
    bool exact = table.low == table.high;
    for (int i = 0; i < BLOCK; i++)
        room->low[i] = table.low[codes[i]];
    for (int i = 0; i < BLOCK && !exact; i++)
        room->high[i] = table.high[codes[i]];
    return (struct strip){room->low, exact ? room->low : room->high};
}

// A subnormal is widened as an integer, in case the caller's thread flushes subnormal operands.
static void widen_binary32(const uint32_t *restrict codes, double *restrict values) {
    uint32_t subnormal = 0;
    for (int i = 0; i < BLOCK; i++) {
        values[i] = f32_of(codes[i]);
        subnormal |= (codes[i] & 0x7fffffff) - 1 < 0x7fffff;
    }
    for (int i = 0; i < BLOCK && subnormal; i++)
        if ((codes[i] & 0x7fffffff) - 1 < 0x7fffff)
            values[i] = (codes[i] & 0x7fffff) * (codes[i] >> 31 ? -0x1p-149 : 0x1p-149);
}

static struct strip decode(struct encoding e, const union lanes *codes, struct enclosures *room) {
    if (e.kind == KIND_FLOAT && e.width == 32 && e.fraction_bits == 23 && is_ieee(e)) {
        widen_binary32(codes->u32, room->low);
        return (struct strip){room->low, room->low};
    }
    for (uint64_t i = 0; i < BLOCK; i++) {
        struct ends ends = ends_of_code(e, load_bits(codes, storage_bytes(e), i));
        room->low[i] = ends.low;
        room->high[i] = ends.high;
    }
    return (struct strip){room->low, room->high};
}

enum layout {
    SCATTERED,
    COUNTED,
    COUNTED_AS_ONE, // each input is its hull over the block
};

static struct strip read_input(const struct interval_encloser *e, const struct interval_table *input,
                               const struct block *block, enum layout layout, struct enclosures *room) {
    const union lanes *codes = (const union lanes *[]){&block->a, &block->b, &block->c}[input->variable];
    struct strip_ends table = input->ends;
    uint16_t first = codes->u16[0];
    if (!table.low)
        return decode(e->operands[input->variable], codes, room);
    if (layout == SCATTERED)
        return look_up(table, codes->u16, room);
    if (input->variable + 1 < e->arity)
        return uniform_strip((struct hull){{table.low[first], table.high[first]}}, room);
    return layout == COUNTED ? (struct strip){table.low + first, table.high + first}
                             : uniform_strip(input->hulls[first / BLOCK], room);
}

static void run(const struct interval_encloser *e, const struct reading *reading, struct scratch *s,
                const struct block *block, enum layout layout, struct enclosures *ends) {
    struct strip inputs[MOST_INPUTS];
    for (uint32_t i = 0; i < e->input_count; i++)
        if (reading->reads[i])
            inputs[i] = read_input(e, &e->inputs[i], block, layout, &s->inputs[i]);
    interval_run(reading->program, reading == &e->usual ? s->usual : s->reversed, inputs,
                 (struct strip_ends){ends->low, ends->high},
                 layout == COUNTED_AS_ONE ? INTERVAL_LANES : BLOCK);
}

// In a walk of all pairs, many blocks have one value throughout: NaN, an overflow, or a number just beside 1.
static void enclose_with(const struct interval_encloser *e, const struct reading *reading, struct scratch *s,
                         const struct block *block, bool counted, struct true_values *values) {
    if (counted && e->inputs[e->arity - 1].ends.low) {
        run(e, reading, s, block, COUNTED_AS_ONE, &values->ends);
        values->uniform = !ends_leave_doubt((struct ends){values->ends.low[0], values->ends.high[0]});
    }
    if (!values->uniform)
        run(e, reading, s, block, counted ? COUNTED : SCATTERED, &values->ends);
}

static void enclose(const struct encloser *encloser, void *scratch, const struct block *block, bool counted,
                    struct true_values *values) {
    const struct interval_encloser *e = (const struct interval_encloser *)encloser;
    enclose_with(e, &e->usual, scratch, block, counted, values);
}

static void enclose_reversed(const struct encloser *encloser, void *scratch, const struct block *block,
                             bool counted, struct true_values *values) {
    const struct interval_encloser *e = (const struct interval_encloser *)encloser;
    enclose_with(e, &e->reversed, scratch, block, counted, values);
}

static void encloser_free(struct encloser *encloser) {
    struct interval_encloser *e = (struct interval_encloser *)encloser;
    for (uint32_t i = 0; i < e->input_count; i++)
        interval_table_clear(&e->inputs[i]);
    g_clear_pointer(&e->usual.program, interval_program_free);
    g_clear_pointer(&e->reversed.program, interval_program_free);
    g_free(e);
}

// The largest parts of the formula that depend on one narrow operand alone.
static uint32_t choose_tables(const struct interval_encloser *e, const struct formula *formula,
                              uint32_t *steps) {
    bool needed[FORMULA_MOST_STEPS] = {0};
    uint32_t count = 0;
    needed[formula->step_count - 1] = true;
    for (uint32_t i = formula->step_count; i-- > 0;) {
        const struct formula_step *step = &formula->steps[i];
        if (!needed[i] || !step->operand_count)
            continue;
        if (count < MOST_TABLES && __builtin_popcount(step->depends_on) == 1 &&
            e->inputs[__builtin_ctz(step->depends_on)].ends.low)
            steps[count++] = i;
        else
            for (uint32_t k = 0; k < step->operand_count; k++)
                needed[step->operands[k]] = true;
    }
    return count;
}

static bool has_min_or_max(const struct formula *formula) {
    for (uint32_t i = 0; i < formula->step_count; i++)
        if (formula->steps[i].kind == STEP_MIN || formula->steps[i].kind == STEP_MAX)
            return true;
    return false;
}

static struct reading reading_of(struct interval_program *program) {
    struct reading reading = {program};
    for (uint32_t i = 0; program && i < MOST_INPUTS; i++)
        reading.reads[i] = interval_program_reads(program, i);
    return reading;
}

struct encloser *interval_encloser_new(const struct check *check) {
    const struct formula *formula =
        operation_is_predicate(check->op) ? NULL : operation_formula(check->op, check->format);
    uint32_t signing = check->contract.round == ROUND_DOWN ? SUMS_ROUND_DOWN : 0;
    if (!formula)
        return NULL;
    struct interval_encloser *e = g_new0(struct interval_encloser, 1);
    e->encloser = (struct encloser){
        .scratch_new = scratch_new, .scratch_free = scratch_free, .enclose = enclose, .free = encloser_free};
    e->arity = operation_arity(check->op);
    for (uint32_t i = 0; i < e->arity; i++) {
        e->operands[i] = operand_encoding(check, i);
        e->inputs[i] = e->operands[i].width <= MOST_TABLED_BITS ? table_of_operand(i, e->operands[i])
                                                                : (struct interval_table){.variable = i};
    }
    uint32_t steps[MOST_TABLES], table_count = choose_tables(e, formula, steps);
    e->input_count = FORMULA_MOST_VARIABLES + table_count;
    e->usual = reading_of(interval_program_new(formula, signing, steps, table_count));
    if (!e->usual.program) {
        encloser_free(&e->encloser);
        return NULL;
    }
    for (uint32_t i = 0; i < table_count; i++) {
        int variable = __builtin_ctz(formula->steps[steps[i]].depends_on);
        e->inputs[FORMULA_MOST_VARIABLES + i] = table_of_step(formula, steps[i], signing & SUMS_ROUND_DOWN,
                                                              &e->inputs[variable], e->operands[variable]);
    }
    if (has_min_or_max(formula)) {
        e->reversed = reading_of(interval_program_new(formula, signing | ZEROS_REVERSED, NULL, 0));
        e->encloser.enclose_reversed = enclose_reversed;
    }
    return &e->encloser;
}
