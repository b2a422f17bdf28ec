#include "checks/interval/encloser.h"
#include "checks/interval/ends.h"
#include "checks/interval/program.h"
#include "checks/interval/table.h"
#include "operations/formula/defined.h"

// Each takes 1 MiB. Steps past so many are left to the kernels.
enum { MOST_TABLES = 12, MOST_INPUTS = FORMULA_MOST_VARIABLES + MOST_TABLES };

struct interval_encloser {
    struct encloser encloser;
    struct interval_program *program;
    uint32_t arity, input_count;
    struct encoding operands[MOST_OPERANDS];
    bool reads[MOST_INPUTS];
    struct interval_table inputs[MOST_INPUTS]; // a wide operand's has no entries
};

struct scratch {
    void *of_program;
    struct enclosures inputs[];
};

static void *scratch_new(const struct encloser *encloser) {
    const struct interval_encloser *e = (const struct interval_encloser *)encloser;
    struct scratch *scratch = g_aligned_alloc(1, sizeof *scratch + e->input_count * sizeof *scratch->inputs,
                                              _Alignof(struct scratch));
    scratch->of_program = interval_scratch_new(e->program);
    return scratch;
}

static void scratch_free(void *scratch) {
    g_aligned_free(((struct scratch *)scratch)->of_program);
    g_aligned_free(scratch);
}

static struct strip look_up(struct strip_ends table, const uint16_t *codes, int count,
                            struct enclosures *room) {
    bool exact = table.low == table.high;
    for (int i = 0; i < count; i++)
        room->low[i] = table.low[codes[i]];
    for (int i = 0; i < count && !exact; i++)
        room->high[i] = table.high[codes[i]];
    return (struct strip){room->low, exact ? room->low : room->high, count < BLOCK};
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

static struct strip read_input(const struct interval_encloser *e, const struct interval_table *input,
                               const struct block *block, bool counted, struct enclosures *room) {
    const union lanes *codes = (const union lanes *[]){&block->a, &block->b, &block->c}[input->variable];
    if (!input->ends.low)
        return decode(e->operands[input->variable], codes, room);
    if (counted && input->variable == e->arity - 1)
        return (struct strip){input->ends.low + codes->u16[0], input->ends.high + codes->u16[0]};
    return look_up(input->ends, codes->u16, counted ? INTERVAL_LANES : BLOCK, room);
}

static void enclose(const struct encloser *encloser, void *scratch, const struct block *block, bool counted,
                    struct true_values *values) {
    const struct interval_encloser *e = (const struct interval_encloser *)encloser;
    struct scratch *s = scratch;
    struct strip inputs[MOST_INPUTS];
    for (uint32_t i = 0; i < e->input_count; i++)
        if (e->reads[i])
            inputs[i] = read_input(e, &e->inputs[i], block, counted, &s->inputs[i]);
    interval_run(e->program, s->of_program, inputs, (struct strip_ends){values->ends.low, values->ends.high},
                 BLOCK);
}

static void encloser_free(struct encloser *encloser) {
    struct interval_encloser *e = (struct interval_encloser *)encloser;
    for (uint32_t i = 0; i < e->input_count; i++)
        interval_table_clear(&e->inputs[i]);
    g_clear_pointer(&e->program, interval_program_free);
    g_free(e);
}

// A step that is one cheap instruction on the operand itself is quicker to work out than to look up.
static bool is_worth_a_table(const struct formula *formula, const struct formula_step *step) {
    bool direct = true;
    for (uint32_t k = 0; k < step->operand_count; k++)
        direct = direct && !formula->steps[step->operands[k]].operand_count;
    return !direct || step->kind >= STEP_SQRT;
}

// The largest parts of the formula that depend on one narrow operand alone.
static uint32_t choose_tables(const struct interval_encloser *e, const struct formula *formula,
                              uint32_t *steps) {
    bool needed[FORMULA_MOST_STEPS] = {0};
    uint32_t count = 0;
    needed[formula->step_count - 1] = true;
    for (uint32_t i = formula->step_count; i-- > 0;) {
        const struct formula_step *step = &formula->steps[i];
        if (!needed[i])
            continue;
        if (count < MOST_TABLES && __builtin_popcount(step->depends_on) == 1 &&
            e->inputs[__builtin_ctz(step->depends_on)].ends.low && is_worth_a_table(formula, step))
            steps[count++] = i;
        else
            for (uint32_t k = 0; k < step->operand_count; k++)
                needed[step->operands[k]] = true;
    }
    return count;
}

struct encloser *interval_encloser_new(const struct check *check) {
    const struct formula *formula =
        operation_is_predicate(check->op) ? NULL : operation_formula(check->op, check->format);
    bool rounds_down = check->contract.round == ROUND_DOWN;
    if (!formula)
        return NULL;
    struct interval_encloser *e = g_new(struct interval_encloser, 1);
    *e = (struct interval_encloser){
        {.scratch_new = scratch_new, .scratch_free = scratch_free, .enclose = enclose, .free = encloser_free},
        .arity = operation_arity(check->op)};
    for (uint32_t i = 0; i < e->arity; i++) {
        e->operands[i] = operand_encoding(check, i);
        e->inputs[i] = e->operands[i].width <= MOST_TABLED_BITS ? table_of_operand(i, e->operands[i])
                                                                : (struct interval_table){.variable = i};
    }
    uint32_t steps[MOST_TABLES], table_count = choose_tables(e, formula, steps);
    e->input_count = FORMULA_MOST_VARIABLES + table_count;
    e->program = interval_program_new(formula, rounds_down, steps, table_count);
    if (!e->program) {
        encloser_free(&e->encloser);
        return NULL;
    }
    for (uint32_t i = 0; i < table_count; i++) {
        int variable = __builtin_ctz(formula->steps[steps[i]].depends_on);
        e->inputs[FORMULA_MOST_VARIABLES + i] =
            table_of_step(formula, steps[i], rounds_down, &e->inputs[variable], e->operands[variable]);
    }
    for (uint32_t i = 0; i < e->input_count; i++)
        e->reads[i] = interval_program_reads(e->program, i);
    return &e->encloser;
}
