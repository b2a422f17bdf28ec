// The interval encloser against the reference, on random formulas and on those that users are likely to
// write.
#include "checks/interval/encloser.h"
#include "enumerators/input_kinds.h"
#include "operations/formula/defined.h"
#include "operations/formula/enclosure.h"
#include "support/error.h"
#include "tests/intervals/enclosing.h"

// It is declared beside Arb's own names, which clash with those of the formats.
bool arb_open(GError **error);

#define ANY_OF(random, list) (list)[g_rand_int_range(random, 0, G_N_ELEMENTS(list))]

// Each # is a formula in turn.
static void append_formula(GString *text, GRand *random, int depth) {
    static const char *const leaves[] = {"a", "b",   "c", "a",   "b",  "c",  "a",   "b",       "1",   "2",
                                         "0", "0.5", "3", "0.1", "-0", "pi", "inf", "0x1p-70", "1e30"},
                             *const common[] = {"(# + #)", "(# - #)", "(# * #)", "(# / #)", "exp(#)", "(-#)"},
                             *const forms[] = {
#define X(kind, name, operands) (operands) == 1 ? #name "(#)" : #name "(#, #)",
                                 FORMULA_FUNCTIONS(X)
#undef X
                                     "(# < # ? # : #)",
                                 "(# >= #)",
                                 "(# == #)",
                                 "(# != #)",
                                 "(# && #)",
                                 "(!#)",
                                 "isnan(#)",
                                 "isinf(#)",
                                 "bf16(#)",
                                 "f16(#)",
                                 "f32(#)",
                                 "f64(#)",
                                 "e4m3(#)",
                                 "e5m2fnuz(#)",
                                 "e2m1(#)",
                                 "e8m0(#)",
                                 "i8(#)",
                                 "u64(#)",
                                 "(#)^2",
                                 "(#)^-3",
                                 "log(1 + #)",
                                 "(exp(#) - 1)",
                                 "(1 - exp(#))",
                                 "log(exp(#) + exp(#))",
                                 "log1p(exp(#))",
                                 "sin(# + #)",
                                 "cos(# - #)",
                                 "tan(# + #)",
                                 "(exp(#) / exp(#))",
                                 "sqrt(exp2(#))",
                                 "log2(pow(#, #))",
                                 "(# > 0 ? exp(#) : 1) * exp10(#)"};
    const char *form = !depth                   ? ANY_OF(random, leaves)
                       : g_rand_boolean(random) ? ANY_OF(random, common)
                                                : ANY_OF(random, forms);
    for (; *form; form++) {
        if (*form == '#')
            append_formula(text, random, g_rand_int_range(random, MAX(depth - 2, 0), depth));
        else
            g_string_append_c(text, *form);
    }
}

static uint64_t random_code(GRand *random, struct encoding e) {
    uint64_t bits = g_rand_int(random) & all_bits(e);
    switch (e.width < 16 ? 0 : g_rand_int_range(random, 0, 4)) {
    case 0: return bits;
    case 1: return special_value(e, bits);
    case 2: return moderate_value(e, bits);
    default: return moderate_value(e, bits) & ~(min_normal_code(e) / 8 - 1);
    }
}

static union lanes *lanes_of(struct block *block, uint32_t operand) {
    return (union lanes *[]){&block->a, &block->b, &block->c}[operand];
}

static void fill_block(GRand *random, const struct check *check, bool counted, struct block *block) {
    for (uint32_t k = 0, arity = operation_arity(check->op); k < arity; k++) {
        struct encoding e = operand_encoding(check, k);
        uint64_t first = random_code(random, e);
        for (uint64_t i = 0; i < BLOCK; i++)
            store_bits(lanes_of(block, k), storage_bytes(e), i,
                       !counted        ? random_code(random, e)
                       : k + 1 < arity ? first
                                       : first / BLOCK * BLOCK + i);
    }
}

// Where the reference leaves a range, the ends must at least meet it.
static bool agree(double low, double high, const struct enclosure *truth) {
    if (mpfr_nan_p(truth->low) || mpfr_equal_p(truth->low, truth->high))
        return ends_hold(low, high, truth->low);
    return truth->unknown ||
           (!isnan(low) && mpfr_cmp_d(truth->high, low) >= 0 && mpfr_cmp_d(truth->low, high) <= 0);
}

struct counts {
    int lanes, wide, uniform_blocks;
};

static void check_block(const struct check *check, struct encloser *encloser, GRand *random, bool counted,
                        int lanes, struct counts *counts) {
    static struct block block;
    static struct true_values values;
    bool reversed = encloser->enclose_reversed && g_rand_boolean(random);
    void *scratch = encloser->scratch_new(encloser);
    fill_block(random, check, counted, &block);
    values.uniform = false;
    (reversed ? encloser->enclose_reversed : encloser->enclose)(encloser, scratch, &block, counted, &values);
    encloser->scratch_free(scratch);
    counts->uniform_blocks += values.uniform;
    for (int n = 0; n < lanes; n++) {
        int i = n < 2 ? n * (BLOCK - 1) : g_rand_int_range(random, 0, BLOCK);
        struct formula_input input = {.rounds_down = check->contract.round == ROUND_DOWN,
                                      .zeros_reversed = reversed};
        for (uint32_t k = 0; k < operation_arity(check->op); k++) {
            struct encoding e = operand_encoding(check, k);
            input.variables[k] =
                real_decode(e, load_bits(lanes_of(&block, k), storage_bytes(e), (uint64_t)i));
        }
        struct enclosure truth;
        formula_enclose(operation_formula(check->op, check->format), &input, 0, &truth);
        double low = values.ends.low[values.uniform ? 0 : i], high = values.ends.high[values.uniform ? 0 : i];
        if (!agree(low, high, &truth))
            cr_assert_fail("%s of %a, %a, %a is %a, and not in (%a, %a)",
                           check->op->text ? check->op->text : check->op->name,
                           real_value(input.variables[0]), real_value(input.variables[1]),
                           real_value(input.variables[2]), mpfr_get_d(truth.low, MPFR_RNDN), low, high);
        counts->lanes++;
        counts->wide += ends_are_wide(low, high);
    }
}

static struct counts check_blocks(const struct check *check, GRand *random, bool counted, int blocks,
                                  int lanes) {
    struct counts counts = {0};
    struct encloser *encloser = interval_encloser_new(check);
    cr_assert(encloser);
    for (int i = 0; i < blocks; i++)
        check_block(check, encloser, random, counted, lanes, &counts);
    encloser->free(encloser);
    return counts;
}

static void open_arb(void) {
    g_autoptr(GError) error = NULL;
    cr_assert(arb_open(&error), "%s", error->message);
}

TestSuite(interval_formulas, .init = open_arb);

Test(interval_formulas, random_ones_hold_the_value_of_the_reference) {
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    struct counts total = {0};
    for (int n = 0; n < (is_long_run() ? 12000 : 400); n++) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_formula(text, random, 1 + n % 4);
        // Some have no operand.
        const struct operation *op = operation_from_formula(text->str, NULL, NULL);
        if (!op)
            continue;
        if (!use_instruction_set(n % INSTRUCTION_SETS))
            use_instruction_set(0);
        // Narrow operands bring the tables in, and counted blocks their hulls.
        bool counted = n % 100 == 1;
        struct check check = {op,
                              format_find(counted  ? "bf16"
                                          : n % 20 ? "f32"
                                                   : "e5m2"),
                              .contract = {.round = g_rand_boolean(random) ? ROUND_EVEN : ROUND_DOWN}};
        struct counts counts = check_blocks(&check, random, counted, counted ? 100 : 1, counted ? 4 : 100);
        total.lanes += counts.lanes;
        total.wide += counts.wide;
    }
    cr_expect_gt(total.lanes, 30000);
    cr_expect_lt(total.wide, total.lanes / 20, "%d of %d enclosures are wide", total.wide, total.lanes);
}

// Each of these needs something more than plain intervals: a table, the second way, or an exact remainder.
Test(interval_formulas, likely_ones_leave_almost_no_pair_to_the_reference) {
    static const char *const texts[] = {"pow(a, b)",
                                        "hypot(a, b)",
                                        "atan2(a, b)",
                                        "fmod(a, b)",
                                        "remainder(a, b)",
                                        "floor_mod(a, b)",
                                        "floor_divide(a, b)",
                                        "logaddexp(a, b)",
                                        "swiglu(a, b)",
                                        "silu_backward(a, b)",
                                        "hardswish(a) * b",
                                        "exp(a) / (exp(a) + exp(b))",
                                        "log(exp(a) + exp(b))",
                                        "log(1 + exp(a * b))",
                                        "exp(a) * exp(b)",
                                        "1 - exp(a * b)",
                                        "sin(a + b)",
                                        "gelu(a * b)",
                                        "tgamma(a * b)",
                                        "erfinv(a * b)"};
    g_autoptr(GRand) random = g_rand_new_with_seed(14);
    int uniform_blocks = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        struct check check = {operation_from_formula(texts[i], NULL, NULL), format_find("bf16")};
        struct counts counts = check_blocks(&check, random, true, is_long_run() ? 2000 : 100, 12);
        cr_expect_lt(counts.wide, counts.lanes / 100, "%s: %d of %d are wide", texts[i], counts.wide,
                     counts.lanes);
        uniform_blocks += counts.uniform_blocks;
    }
    cr_expect_gt(uniform_blocks, 100);
}

static bool are_compatible(double low, double high, double other_low, double other_high) {
    if (other_low == -INFINITY && other_high == INFINITY)
        return true;
    if (isnan(low) || isnan(other_low))
        return isnan(low) && isnan(other_low);
    return low == high && other_low == other_high ? f64_bits(low) == f64_bits(other_low)
                                                  : low < other_high && other_low < high;
}

// A block's hull takes in its zero, where pow(NaN, b) is 1 although it is NaN everywhere else.
Test(interval_formulas, one_enclosure_for_a_block_suits_each_of_its_pairs) {
    static const char *const texts[] = {"pow(a, b)",   "pow(b, a)",  "hypot(a, b)",
                                        "atan2(a, b)", "fmod(a, b)", "max(a, b)"};
    static struct block block;
    static struct true_values whole, each;
    for (size_t k = 0; k < G_N_ELEMENTS(texts); k++) {
        struct check check = {operation_from_formula(texts[k], NULL, NULL), format_find("bf16")};
        struct encloser *e = interval_encloser_new(&check);
        void *scratch = e->scratch_new(e);
        int uniform_blocks = 0;
        for (uint32_t first = 0; first < 1 << (SPECIAL_BITS + 16); first += BLOCK) {
            for (uint32_t i = 0; i < BLOCK; i++) {
                block.a.u16[i] =
                    i ? block.a.u16[0] : (uint16_t)special_value(check.format->encoding, first >> 16);
                block.b.u16[i] = (uint16_t)(first + i);
            }
            whole.uniform = each.uniform = false;
            e->enclose(e, scratch, &block, true, &whole);
            if (!whole.uniform)
                continue;
            uniform_blocks++;
            e->enclose(e, scratch, &block, false, &each);
            for (int i = 0; i < BLOCK; i++)
                if (!are_compatible(whole.ends.low[0], whole.ends.high[0], each.ends.low[i],
                                    each.ends.high[i]))
                    cr_assert_fail("%s of %#x and %#x", texts[k], block.a.u16[i], block.b.u16[i]);
        }
        cr_expect_gt(uniform_blocks, 100, "%s", texts[k]);
        e->scratch_free(scratch);
        e->free(e);
    }
}
