// The row operations' intervals, against kernels that must pass and kernels that must not. These call the
// judge directly, so that a mutant can stop at its first failure.
#include "checks/bounds/arithmetic.h"
#include "checks/bounds/enclosure.h"
#include "checks/screen/isa.h"
#include "enumerators/squares32.h"
#include "formats/doubles.h"
#include "tests/cases.h"
#include "tests/mutants/quota.h"
#include "tests/row_mutants.h"

TestSuite(row_bounds);

static const struct block_screens *screens(void) {
    struct instruction_set isa;
    cr_assert(choose_instruction_set(&isa, NULL));
    return isa.screens;
}

static int call_kernel(void *kernel, struct conform_batch *batch) {
    const struct row_kernel *k = kernel;
    run_row_kernel(k, batch->a, batch->b, batch->c, batch->m, batch->n,
                   k->op >= RMS_NORM ? (float)batch->scalar_values[0] : 0, batch->out);
    return 0;
}

static bool is_wanted(const void *kernel, const struct array_case *t) {
    return reaches_fault(kernel, t->m, t->n);
}

// Goes through one case in `step`.
static char *failure_of(struct row_kernel k, const char *terms, enum depth depth, uint64_t step) {
    return first_failure((struct case_trial){
        check_with_terms(kernel_op_names[k.op], kernel_format_names[k.format], terms), call_kernel, &k, depth,
        .start = (k.op + 3 * k.order + 5 * k.way + k.format) % step, step, is_wanted});
}

static void expect_pass(struct row_kernel k, const char *terms) {
    g_autofree char *line = g_strconcat(terms, is_long_run() ? "" : "; longest 1100; most_rows 64", NULL);
    g_autofree char *failure = failure_of(k, line, DEPTH_QUICK, is_long_run() ? 3 : 101);
    cr_expect_null(failure, "%s %s in order %d and way %d, %d ulps off, under '%s': %s",
                   kernel_op_names[k.op], kernel_format_names[k.format], k.order, k.way, k.function_ulps,
                   terms, failure);
}

static bool has_way(enum kernel_op op, enum kernel_way way) {
    return op <= LOGSUMEXP || way == PLAIN || (way == ONLINE && (op == VAR || op == LAYER_NORM)) ||
           (way == BY_EXP2 && op >= MEAN && op != RMS_NORM) || (way == SCALED_FIRST && op >= RMS_NORM);
}

// The functions are as wrong as the contract allows, always to the same side, even at exp(0).
Test(row_bounds, hold_every_order_of_every_usual_algorithm) {
    unsigned turn = 0;
    for (enum kernel_op op = 0; op < KERNEL_OPS; op++)
        for (enum kernel_way way = 0; way < KERNEL_WAYS; way++)
            for (enum kernel_order order = 0; order < KERNEL_ORDERS && has_way(op, way); order++, turn++)
                expect_pass(
                    (struct row_kernel){op, turn % 5 < 3 ? IN_F32 : turn % 5 - 2, order, way,
                                        .function_ulps = (const int[]){3, -3, 0, 3, -3, 3, -3}[turn % 7]},
                    "");
}

// With so few bits, underflow, overflow and the bounds' higher-order terms all come into play.
Test(row_bounds, hold_for_narrow_accumulators_and_operands) {
    unsigned turn = 0;
    for (enum kernel_op op = 0; op < KERNEL_OPS; op++)
        for (enum kernel_way way = 0; way < KERNEL_WAYS; way++)
            for (enum kernel_format narrow = IN_BF16; narrow <= IN_F16 && has_way(op, way);
                 narrow++, turn++) {
                struct row_kernel k = {op, turn % 3 ? IN_F32 : narrow, turn % KERNEL_ORDERS, way,
                                       .operands_via = narrow};
                expect_pass(k, narrow == IN_F16 ? "operands_via f16" : "operands_via bf16");
                k.accumulator = narrow;
                k.function_ulps = (int)(turn % 3) * 3 - 3;
                if (op != AMAX)
                    expect_pass(k, narrow == IN_F16 ? "accumulator f16" : "accumulator bf16");
            }
}

Test(row_bounds, hold_under_the_tighter_terms) {
    for (enum kernel_op op = 0; op < KERNEL_OPS; op++) {
        struct row_kernel k = {op, IN_F32, PAIRWISE, op <= LOGSUMEXP ? ONLINE : PLAIN};
        expect_pass(k, op <= LOGSUMEXP
                           ? "shift_invariant; function_ulp 0.501; depth log2(n); must_keep_subnormals"
                       : op == AMAX || op == CUMSUM ? "must_keep_subnormals"
                                                    : "depth log2(n); must_keep_subnormals");
    }
}

Test(row_bounds, catch_every_mutant) {
    g_autoptr(GHashTable) met = mutant_set_new();
    for (unsigned number = 0; g_hash_table_size(met) < quota_of(ROW_MUTANT_QUOTA, 33);
         number += is_long_run() ? 1 : 11) {
        struct row_kernel k = row_mutant(number);
        g_autofree char *name =
            g_strdup_printf("%s %s in order %d with fault %d at %zu of %zu", kernel_op_names[k.op],
                            kernel_format_names[k.format], k.order, k.fault, k.place, k.width);
        if (!is_new_mutant(met, name))
            continue;
        g_autofree char *failure = failure_of(k, "", DEPTH_STANDARD, 1);
        cr_expect(failure, "mutant %u passes: %s", number, name);
    }
}

Test(row_bounds, the_exponential_keeps_to_its_proven_error) {
    MPFR_DECL_INIT(truth, 128);
    enum { COUNT = 20000 };
    g_autofree double *arguments = g_new(double, COUNT), *values = g_new(double, COUNT);
    // Half lie where the reduced argument is largest.
    for (int i = 0; i < COUNT; i++) {
        double draw = (seeded_word(1, i) + seeded_word(2, i) * 0x1p-32) * 0x1p-32;
        values[i] = arguments[i] =
            i % 2 ? 1100 * draw - 400 : (i % 1500 - 550.5) * G_LN2 + (draw - 0.5) * 1e-3;
    }
    screens()->arrays->exponentials(values, COUNT);
    for (int i = 0; i < COUNT; i++) {
        mpfr_set_d(truth, arguments[i], MPFR_RNDN);
        mpfr_exp(truth, truth, MPFR_RNDN);
        mpfr_d_div(truth, values[i], truth, MPFR_RNDN);
        mpfr_sub_ui(truth, truth, 1, MPFR_RNDN);
        if (!(fabs(mpfr_get_d(truth, MPFR_RNDN)) < EXP_ERROR))
            cr_assert_fail("exp(%a) is %a", arguments[i], values[i]);
    }
    double ends[] = {0, -INFINITY, -401};
    screens()->arrays->exponentials(ends, 3);
    cr_expect(ends[0] == 1 && ends[1] == 0 && ends[2] == 0 && exp(LEAST_EXP_ARGUMENT) < DROPPED_EXP);
}

Test(row_bounds, the_screen_reads_every_code_of_every_narrow_format) {
    g_autofree uint16_t *codes = g_new(uint16_t, 1 << 16);
    g_autofree double *values = g_new(double, 1 << 16);
    for (const struct format *f = formats; f->name; f++) {
        struct encoding e = f->encoding;
        if (e.kind != KIND_FLOAT || e.width > 16 || !has_sign_bit(e))
            continue;
        for (uint64_t code = 0; code <= all_bits(e); code++)
            store_bits(codes, element_bytes(e), code, code);
        screens()->arrays->decode(e, codes, all_bits(e) + 1, values);
        for (uint64_t code = 0; code <= all_bits(e); code++)
            if (is_nan(e, code) ? !isnan(values[code])
                                : f64_bits(values[code]) != f64_bits(value_of_code(e, code)))
                cr_assert_fail("%s %#jx is read as %a", f->name, (uintmax_t)code, values[code]);
    }
}

static void three_quarters(void *context, uint64_t i, mpfr_ptr value) {
    (void)i;
    ++*(int *)context;
    mpfr_set_d(value, 0.75, MPFR_RNDN);
}

// bf16 has 0.75 at 0x3f40, and its codes are 2^-8 apart there.
Test(row_bounds, mpfr_decides_what_the_screen_cannot_and_the_audit_finds_a_lie) {
    struct check check = {operation_find("mean"), format_find("bf16")};
    g_auto(Enclosures) e = enclosures_new(&check, screens()->arrays, 1);
    int asked = 0;
    const uint16_t right = 0x3f40, above = 0x3f41;
    e.true_value = three_quarters;
    e.context = &asked;
    enclose_exactly(&e, 0, 0.75 + 0x1p-12, 0);
    e.of.slack[0] = 0x1p-11;
    cr_expect_eq(enclosures_judge(&e, &right, 1).class, GROUP_EXACT);
    cr_expect_eq(enclosures_judge(&e, &above, 1).class, GROUP_FAILING);
    cr_expect_eq(asked, 0);
    e.of.above[0] = 0x1p-9 * 0.999;
    cr_expect_eq(enclosures_judge(&e, &above, 1).class, GROUP_FAILING);
    e.of.above[0] = 0x1p-9 * 1.001;
    cr_expect_eq(enclosures_judge(&e, &above, 1).class, GROUP_WITHIN);
    cr_expect_eq(asked, 2);
    cr_expect(enclosures_audit(&e, &above, 0, NULL));
    e.of.slack[0] = 0x1p-13;
    enclosures_judge(&e, &above, 1);
    cr_expect_not(enclosures_audit(&e, &above, 0, NULL));
    for (int k = 0; k < 2; k++) {
        enclose_exactly(&e, 0, k ? NAN : INFINITY, ALSO_ANYTHING);
        enclosures_judge(&e, &above, 1);
        cr_expect_not(enclosures_audit(&e, &above, 0, NULL));
    }
}

static void own_value(void *enclosures, uint64_t i, mpfr_ptr value) {
    mpfr_set_d(value, ((struct enclosures *)enclosures)->of.base[i], MPFR_RNDN);
}

Test(row_bounds, single_results_get_their_verdicts_from_the_screen_and_from_mpfr) {
    static const struct {
        const char *terms;
        double truth, distance;
        uint16_t got;
        int class, cause;
        double error, used;
    } cases[] = {
        // The numbers that round to 1 + 2^-6 start 1.5 ulp above 1.
        {"", 1, 0x1p-6, 0x3f82, GROUP_WITHIN, BOUND_ROUNDING, 2, 0.75},
        {"", 1, 0x1p-7, 0x3f82, GROUP_FAILING, BOUND_ROUNDING, 2, 2 / 1.5},
        {"", -1, 0, 0xbf81, GROUP_FAILING, BOUND_EXACT_MISSED, 1, 2},
        // An error is gross from over a quarter of the value, and over two places.
        {"", 1, 0x1p-7, 0x3fa0, GROUP_FAILING, BOUND_ROUNDING, 32, 32 / 1.5},
        {"", 1, 0x1p-7, 0x3fa1, GROUP_FAILING, BOUND_GROSS, 33, 33 / 1.5},
        {"", 0x1p-132, 0x1p-133, 4, GROUP_FAILING, BOUND_ROUNDING, 2, 2 / 1.5},
        {"", 0x1p-132, 0x1p-133, 5, GROUP_FAILING, BOUND_GROSS, 3, 3 / 1.5},
        // Only a subnormal result may be flushed.
        {"flush_results", 0x1p-127, 0, 0, GROUP_WITHIN, BOUND_ROUNDING, 64, 0},
        {"flush_results", 0x1p-126, 0, 0, GROUP_FAILING, BOUND_EXACT_MISSED, 128, 256},
        {"", 0x1p-127, 0, 0, GROUP_FAILING, BOUND_EXACT_MISSED, 64, 128},
        // The poison is 0x1.b4p53. It was not written unless it is near the true result.
        {"", 0x1.b4p54, 1, 0x5a5a, GROUP_FAILING, ARRAY_NOT_WRITTEN, 0, 0},
        {"", 0x1.b8p53, 0, 0x5a5a, GROUP_FAILING, BOUND_EXACT_MISSED, 2, 4},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        struct check check = check_with_terms("mean", "bf16", cases[i].terms);
        g_auto(Enclosures) e = enclosures_new(&check, screens()->arrays, 1);
        e.true_value = own_value;
        e.context = &e;
        enclose_exactly(&e, 0, cases[i].truth, 0);
        e.of.below[0] = e.of.above[0] = cases[i].distance;
        struct group_verdict v = enclosures_judge(&e, &cases[i].got, 1);
        cr_expect((int)v.class == cases[i].class && v.cause == cases[i].cause &&
                      v.finding.error == cases[i].error && fabs(v.bound_used - cases[i].used) < 1e-9,
                  "case %zu: class %d, cause %d, %g ulp, %g of the bound", i, v.class, v.cause,
                  v.finding.error, v.bound_used);
        cr_expect(enclosures_audit(&e, &cases[i].got, 0, NULL), "case %zu", i);
        struct array_tally tally = {0};
        int bin = v.cause + (v.class == GROUP_WITHIN ? CAUSE_COUNT : 0);
        for (int other = 0; other < BIN_COUNT; other++)
            tally.counts[other] = other != bin;
        count_group(&tally, &e, v, &cases[i].got, 1, 70);
        cr_expect(tally.counts[bin] == 1 && tally.first[bin].place == 70 &&
                      tally.first[bin].want == f32_bits((float)cases[i].truth) >> 16 &&
                      tally.bound_used == v.bound_used,
                  "case %zu", i);
    }
}

Test(row_bounds, a_selftests_results_lie_at_the_ends_of_the_interval_and_beside_them) {
    struct check check = check_with_terms("mean", "bf16", "");
    g_auto(Enclosures) e = enclosures_new(&check, screens()->arrays, 1);
    uint32_t met = 0;
    e.true_value = own_value;
    e.context = &e;
    enclose_exactly(&e, 0, 1.5, 0);
    e.of.below[0] = e.of.above[0] = 0x1p-5;
    for (uint32_t random = 0; random < 16; random++)
        met |= 1u << MIN(enclosures_trial(&e, 0, random) - (0x3fc0 - 5), 31);
    cr_expect_eq(met, 7 | 7 << 4 | 7 << 8);
}

Test(row_bounds, a_sum_is_exact_only_above_what_may_be_flushed) {
    struct encoding f16 = format_find("f16")->encoding;
    cr_expect_eq(exact_sum_limit(-14, f16, true), 0x1p-3);
    cr_expect_eq(exact_sum_limit(-15, f16, true), 0);
    cr_expect_eq(exact_sum_limit(-24, f16, false), 0x1p-13);
    cr_expect_eq(exact_sum_limit(10, f16, false), 65504);
}

// The first result is NaN, and the second is right or is two places out.
Test(row_bounds, a_result_beside_the_interval_is_exact_only_where_there_is_no_one_answer) {
    struct check check = check_with_terms("mean", "bf16", "");
    g_auto(Enclosures) e = enclosures_new(&check, screens()->arrays, 2);
    e.true_value = own_value;
    e.context = &e;
    for (int k = 0; k < 6; k++) {
        const uint16_t got[] = {0x7fc0, k < 3 ? 0x3f80 : 0x3f82};
        enclose_exactly(&e, 0, 1,
                        (const uint8_t[]){ALSO_NAN | ALSO_IS_EXACT, ALSO_NAN, ALSO_PLUS_INFINITY}[k % 3]);
        enclose_exactly(&e, 1, 1, 0);
        cr_expect_eq((int)enclosures_judge(&e, got, 2).class, k < 3 ? k : GROUP_FAILING, "%d", k);
    }
}

// e4m3's largest number is 448, and what lies past 464 rounds to its NaN.
Test(row_bounds, a_format_with_no_infinity_overflows_to_nan) {
    struct check check = {operation_find("mean"), format_find("e4m3")};
    g_auto(Enclosures) e = enclosures_new(&check, screens()->arrays, 1);
    const uint8_t nan = 0x7f;
    e.true_value = own_value;
    e.context = &e;
    for (int k = 0; k < 6; k++) {
        enclose_exactly(&e, 0, k & 1 ? -448 : 448,
                        k < 4   ? 0
                        : k & 1 ? ALSO_MINUS_INFINITY
                                : ALSO_PLUS_INFINITY);
        e.of.below[0] = e.of.above[0] = k / 2 == 1 ? 17 : 15;
        cr_expect_eq(enclosures_judge(&e, &nan, 1).class, k < 2 ? GROUP_FAILING : GROUP_WITHIN, "%d", k);
    }
}
