// Single lanes against the reference. A sweep's tile meets one edge of one format under one contract. Here
// each lane has an edge of its own, the contracts are drawn term by term, and enclosures are widened on
// purpose.
#include "checks/enclosure/choice.h"
#include "checks/enclosure/judge.h"
#include "checks/enclosure/workspace.h"
#include "checks/format_definition.h"
#include "checks/oracle.h"
#include "checks/screen/isa.h"
#include "checks/screen/isa_names.h"
#include "checks/terms.h"
#include "formats/doubles.h"
#include "sweep/selftest/tools.h"
#include "tests/enclosures/functions.h"
#include "tests/mutants/quota.h"

#define ONE_OF(random, list) (list)[below(random, G_N_ELEMENTS(list))]

static struct trial_of_lanes {
    struct encloser widener, *inner;
    struct check check;
    GRand *random;
    uint32_t first, count; // of the lanes that are hard
    uint64_t easy_result;
    enum { ANYWHERE, AT_OVERFLOW, AT_SPECIALS } focus;
    struct block block;
} t;

// An end moves out to a midpoint or a number of the format, or by a little, or says nothing.
static double widened(double end, double outward) {
    struct encoding e = t.check.format->encoding;
    double half =
        e.kind == KIND_FLOAT ? ldexp(1, MAX(ilogb(end), least_exponent(e)) - kept_fraction(e) - 1) : 0.5;
    const double moves[] = {end + outward * (fabs(end) * 0x1p-51 + 0x1p-400), end + outward * half * 0x1p-22,
                            end + outward * half * 0x1p-4, outward * (floor(outward * end / half) + 1) * half,
                            outward * (floor(outward * end / half) + 2) * half};
    double moved = ONE_OF(t.random, moves);
    return (moved - end) * outward > 0 ? moved : moves[0];
}

static void enclose_widely(const struct encloser *encloser, void *scratch, const struct block *block,
                           bool counted, struct true_values *values) {
    (void)encloser;
    t.inner->enclose(t.inner, scratch, block, counted, values);
    spread_uniform(values);
    for (uint32_t i = t.first; i < t.first + t.count; i++) {
        double *low = &values->ends.low[i], *high = &values->ends.high[i];
        unsigned way = below(t.random, 32);
        if (way > 8 || !(fabs(*low) < 0x1p500 && fabs(*high) < 0x1p500))
            continue;
        *low = way ? widened(*low, -1) : -INFINITY;
        *high = way ? widened(*high, 1) : INFINITY;
    }
}

static void *inner_scratch(const struct encloser *encloser) {
    (void)encloser;
    return t.inner->scratch_new(t.inner);
}

static void enclose_reversed(const struct encloser *encloser, void *scratch, const struct block *block,
                             bool counted, struct true_values *values) {
    (void)encloser;
    t.inner->enclose_reversed(t.inner, scratch, block, counted, values);
}

// A number of the result's format, and the step above it.
static double draw_edge(double *step) {
    struct encoding e = t.check.format->encoding;
    *step = 1;
    if (e.kind != KIND_FLOAT) {
        const double edges[] = {
            0, 1, 2, ldexp(1, (int)e.width - 1), ldexp(1, (int)e.width), below(t.random, 100)};
        return ONE_OF(t.random, edges) - below(t.random, 3);
    }
    uint64_t unit = code_unit(e), largest = largest_code(e),
             any = g_rand_int(t.random) % largest / unit * unit;
    const uint64_t edges[] = {0,
                              0,
                              min_normal_code(e),
                              2 * min_normal_code(e),
                              one_code(e),
                              largest,
                              largest,
                              any,
                              any & ~(min_normal_code(e) - 1)};
    size_t which = t.focus == AT_OVERFLOW ? 5 : below(t.random, G_N_ELEMENTS(edges));
    int64_t code =
        (int64_t)edges[which] + (int64_t)unit * (below(t.random, 2) ? 0 : (int)below(t.random, 7) - 3);
    double value = value_of_code(e, (uint64_t)CLAMP(code, 0, (int64_t)largest));
    *step = ldexp(1, MAX(ilogb(value), least_exponent(e)) - kept_fraction(e));
    return value;
}

static uint64_t draw_special(struct encoding e) {
    if (e.kind != KIND_FLOAT)
        return below(t.random, 2) ? 0 : sign_bit(e);
    const uint64_t codes[] = {0,
                              0,
                              code_unit(e),
                              min_normal_code(e) - code_unit(e),
                              min_normal_code(e),
                              largest_code(e),
                              code_for_infinity(e),
                              code_for_nan(e),
                              MIN(largest_code(e) + 2 * code_unit(e), code_for_nan(e))};
    return ONE_OF(t.random, codes) | (below(t.random, 2) ? sign_bit(e) : 0);
}

// The true result is on an edge or beside it, unless an operand is then made special.
static struct operands draw_operands(void) {
    static const double shares[] = {0,     0, 0,       0.5,     0.5,     0.25,          0.6,           1,
                                    1.5,   3, 0x1p-11, 0x1p-30, 0x1p-70, 0.5 + 0x1p-20, 0.5 - 0x1p-12, 20,
                                    0x1p25};
    double step = 0, edge = draw_edge(&step), sign = below(t.random, 2) ? -1 : 1;
    double rest = ONE_OF(t.random, shares) * (below(t.random, 2) ? step : -step);
    const char *op = t.check.op->name;
    bool scales = g_str_equal(op, "mul") || g_str_equal(op, "div"), unary = operation_arity(t.check.op) == 1;
    double a = sign * (unary || scales ? edge + rest : edge),
           values[] = {g_str_equal(op, "rcp") ? 1 / a : a, scales ? 1 : rest};
    uint64_t codes[2];
    for (uint32_t k = 0; k < 2; k++) {
        struct encoding e = operand_encoding(&t.check, unary ? 0 : k);
        codes[k] = below(t.random, 7) < (t.focus == AT_SPECIALS ? 6 : 1) ? draw_special(e)
                   : e.kind == KIND_FLOAT ? code_of_value(e, values[k], ROUND_EVEN)
                                          : (uint64_t)(int64_t)fmax(fmin(values[k], 2e9), -2e9) & all_bits(e);
    }
    return operands_of(codes[0], unary ? 0 : codes[1], 0);
}

static void put_lane(uint32_t i, struct operands x, uint64_t result) {
    store_bits(&t.block.a, storage_bytes(operand_encoding(&t.check, 0)), i, x.a);
    store_bits(&t.block.b, storage_bytes(operand_encoding(&t.check, 0)), i, x.b);
    store_bits(&t.block.result, storage_bytes(t.check.format->encoding), i, result);
}

static uint64_t draw_result(struct operands x) {
    struct encoding e = t.check.format->encoding;
    uint64_t right = oracle_answer(&t.check, x), word = g_rand_int(t.random);
    uint64_t got = below(t.random, 8) == 0 ? right
                   : e.kind == KIND_FLOAT  ? selftest_spoil(&t.check, x, right, (uint32_t)word)
                   : word % 4              ? right + word / 4 % 5 - 2
                                           : word;
    // The NaNs that processors make: the quiet one of either sign, and an operand that has been quieted.
    if (is_ieee(e) && e.kind == KIND_FLOAT && (is_nan(e, right) || t.focus == AT_SPECIALS) &&
        below(t.random, 2))
        got = infinity_code(e) | min_normal_code(e) / 2 | (below(t.random, 2) ? x.a & all_bits(e) : 0) |
              (word & sign_bit(e));
    if (e.kind == KIND_FLOAT && t.focus == AT_OVERFLOW && below(t.random, 2))
        got = (right & sign_bit(e)) | (largest_code(e) + below(t.random, 2) * code_unit(e));
    // An integer that was not saturated.
    if (e.kind != KIND_FLOAT && t.focus == AT_OVERFLOW && operand_encoding(&t.check, 0).kind == KIND_FLOAT)
        got = (uint64_t)llrint(fmin(fmax(value_of_code(operand_encoding(&t.check, 0), x.a), -1e12), 1e12));
    return got & (UINT32_MAX >> (32 - 8 * storage_bytes(e)));
}

static void draw_terms(GString *terms, bool is_float) {
    static const char *const bounds[] = {"ulp 1",
                                         "ulp 0.5",
                                         "ulp 2.5",
                                         "steps 2",
                                         "abs_error 2^-20",
                                         "abs_error 1e-37",
                                         "abs_error 2",
                                         "rel_error 2^-7",
                                         "rel_error 2^-22",
                                         "ulp 1 + min(abs(a), 2)",
                                         "abs_error abs(result) * 2^-9",
                                         "rel_error a < 1 ? 2^-3 : 0",
                                         "faithful",
                                         "lower_ulp",
                                         "flush_in_bound",
                                         "reaches_limits",
                                         "special_cases exact",
                                         "special_cases bounded",
                                         "overflow as_next",
                                         "overflow past_largest",
                                         "overflow either"};
    static const char *const clamps[] = {"relu", "saturate", "unit_range", "must_flush_results"};
    static const char *const others[] = {
        "flush_inputs",      "flush_results", "any_zero",          "via_f32",
        "fixed_nan",         "strict_order",  "must_flush_inputs", "must_keep_subnormals",
        "must_flush_results"};
    static const char *const of_integers[] = {"any_out_of_range", "nan_to_top_bit", "flush_inputs",
                                              "must_flush_inputs"};
    bool clamped = below(t.random, 4) == 0;
    t.focus = below(t.random, 2) ? ANYWHERE : below(t.random, 3);
    if (t.focus == AT_OVERFLOW && is_float && !clamped && below(t.random, 4))
        g_string_append_printf(terms, "%s; %s; ", bounds[below(t.random, 12)],
                               bounds[G_N_ELEMENTS(bounds) - 1 - below(t.random, 3)]);
    for (unsigned i = is_float ? below(t.random, clamped ? 3 : 6) : 0; i > 0; i--)
        g_string_append_printf(terms, "%s; ", clamped ? ONE_OF(t.random, clamps) : ONE_OF(t.random, bounds));
    for (unsigned i = below(t.random, 3); i > 0; i--)
        g_string_append_printf(terms, "%s; ",
                               is_float ? ONE_OF(t.random, others) : ONE_OF(t.random, of_integers));
}

// False if the terms contradict each other, or another screen takes that check.
static bool draw_check(GString *words) {
    static const char *const ops[] = {"add", "add", "add",   "mul", "div",
                                      "neg", "rcp", "hypot", "a",   "max(a, b)"};
    static const char *const results[] = {"f32",      "f32",  "bf16",    "f16",    "tf32", "e4m3", "e5m2",
                                          "e4m3fnuz", "e2m1", "shifted", "finite", "i8",   "u32"};
    static const char *const operands[] = {"f32", "f32", "f32",  "f32", "f32", "f32",
                                           "f32", "f32", "tf32", "i32", "f16"};
    const char *result = ONE_OF(t.random, results), *operand = ONE_OF(t.random, operands);
    bool is_float = format_find(result)->encoding.kind == KIND_FLOAT;
    const char *op = is_float ? ONE_OF(t.random, ops) : "convert";
    t.check = function_check(op, result, operand);
    t.check.contract.round = below(t.random, 3) ? ROUND_EVEN : below(t.random, ROUNDING_COUNT);
    draw_terms(g_string_truncate(words, 0), is_float);
    bool valid = check_set_terms(&t.check, words->str, NULL) && check_validate(&t.check, NULL);
    g_string_append_printf(words, "%s from %s to %s in mode %d", op, operand, result, t.check.contract.round);
    return valid && check_is_enclosed(&t.check);
}

// The screen's least rank is 1, even for the share that a result takes which is no steps away.
static bool holds_rank(const struct ranks *ranks, uint32_t i, double error) {
    return ranks->low[i] <= MAX(rank_of_error(error), 1) && rank_of_error(error) <= ranks->high[i];
}

// A lane that is not in the batch has been found exact.
static void expect_lane(const struct enclosure_judge *j, uint32_t lane, const char *words) {
    const struct batch *b = &j->batch;
    struct operands x = space_block_operands(j->task.space, &t.block, (int)lane);
    uint64_t got = load_bits(&t.block.result, j->rules.bytes, lane);
    struct judgement want = judge(&t.check, x, got);
    uint32_t i = b->count == BLOCK ? lane : 0;
    while (i < b->count && b->lane[i] != lane)
        i++;
    uint32_t verdict = i < b->count ? b->verdict[i] : 0;
    // A screen may prove what the reference gave up on.
    if (want.verdict & VERDICT_UNDECIDED)
        return;
    const char *wrong = verdict != want.verdict                      ? "verdict"
                        : !verdict                                   ? NULL
                        : !holds_rank(&b->error, i, want.error)      ? "error"
                        : !holds_rank(&b->share, i, want.bound_used) ? "share"
                                                                     : NULL;
    if (wrong)
        cr_expect_fail(
            "%s: (%#jx, %#jx) gave %#jx, and its %s is wrong: %#x, for %#x with %.9g ulp and %.9g of the bound",
            words, (uintmax_t)x.a, (uintmax_t)x.b, (uintmax_t)got, wrong, verdict, want.verdict, want.error,
            want.bound_used);
}

// A hard lane that is alone in its block must also get past each test that looks at a whole block.
static void try_blocks(const struct batch_steps *steps, const char *words, uint64_t *judged,
                       uint64_t *referred) {
    struct space space = check_space(&t.check, DEPTH_QUICK, 0);
    struct encoding e = operand_encoding(&t.check, 0);
    uint64_t one = e.kind == KIND_FLOAT ? one_code(e) : 1;
    struct operands easy = operands_of(one, one, 0);
    struct tally tally = {0};
    t.widener = (struct encloser){inner_scratch, t.inner->scratch_free, enclose_widely,
                                  .enclose_reversed = t.inner->enclose_reversed ? enclose_reversed : NULL};
    t.easy_result = oracle_answer(&t.check, easy);
    struct enclosure_judge *j =
        enclosure_judge_new((struct enclosure_task){&t.widener, steps, &t.check, &space, .tally = &tally});
    struct encoding result = t.check.format->encoding;
    bool has_quick_test = t.check.contract.round == ROUND_EVEN && !result.padding && !j->rules.clamps &&
                          (is_ieee(result) || result.width <= 8);
    cr_assert_not(space_counts_up(&space, 0));
    for (uint32_t i = 0; i < BLOCK; i++)
        put_lane(i, easy, t.easy_result);
    for (int number = 0; number < 24; number++) {
        t.count = number ? 1 : 200;
        t.first =
            below(t.random, 4) ? below(t.random, BLOCK - t.count) : below(t.random, 2) * (BLOCK - t.count);
        for (uint32_t i = t.first; i < t.first + t.count; i++) {
            struct operands x = draw_operands();
            put_lane(i, x, draw_result(x));
        }
        enclosure_judge_block(j, 0, &t.block);
        cr_assert(!has_quick_test || j->batch.count <= t.count, "%s: the quick test misses easy lanes",
                  words);
        for (uint32_t i = t.first; i < t.first + t.count; i++) {
            expect_lane(j, i, words);
            put_lane(i, easy, t.easy_result);
        }
        *judged += t.count;
    }
    *referred += tally.referrals;
    enclosure_judge_finish(j);
}

Test(enclosures, give_single_lanes_the_references_verdicts) {
    static const struct batch_steps *const steps[] = EACH_ISA(&batch_steps);
    t.random = g_rand_new_with_seed(19);
    g_autoptr(GString) words = g_string_new(NULL);
    struct instruction_set isa;
    uint64_t judged = 0, referred = 0;
    cr_assert(choose_instruction_set(&isa, NULL));
    cr_assert(format_define("shifted", "exponent_bits=3 fraction_bits=9 bias=5", NULL) &&
              format_define("finite", "exponent_bits=8 fraction_bits=3 bias=128 nan=none", NULL));
    for (unsigned checks = quota_of(20000, SANITIZED ? 60 : 1500); checks;) {
        if (!draw_check(words))
            continue;
        t.inner = encloser_new(&t.check, isa.index);
        try_blocks(steps[isa.index], words->str, &judged, &referred);
        t.inner->free(t.inner);
        checks--;
    }
    cr_expect_lt(referred, judged / 2, "the screen itself settles most: %ju of %ju were referred",
                 (uintmax_t)referred, (uintmax_t)judged);
}
