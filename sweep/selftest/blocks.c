// Blocks get the codes that MPFR gives, and the judge must find them exact. Then some codes are changed, and
// it must count just what the definition makes of each.
#include "checks/blocks/quantizer.h"
#include "checks/screen/isa.h"
#include "enumerators/blocks/quantize_inputs.h"
#include "sweep/array/arena.h"
#include "sweep/selftest/kind.h"
#include <math.h>

enum { SMALL_RUN = 2048 };

static void add_checks(GArray *checks) {
    static const char *const sources[] = {"bf16", "f16", "f32"};
    for (const struct format *format = block_formats; format->name; format++)
        for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
            for (enum rounding round = ROUND_EVEN; round <= ROUND_AWAY; round++) {
                struct check check = {operation_find("quantize"), format, format_find(sources[i]),
                                      .contract.round = round};
                check.array.block.packing =
                    format->encoding.width == 4 ? (round + i) % PACKINGS : PACKING_NONE;
                if (round == ROUND_EVEN ||
                    (size_t)(format - block_formats + round) % G_N_ELEMENTS(sources) == i)
                    g_array_append_val(checks, check);
            }
}

static uint64_t case_count(const struct selftest *test) {
    return test->full ? 2048 : 8;
}

// Ties and their neighbours, under a scale that is often a power of two; and runs of 16-bit numbers.
static struct array_case nth_case(const struct array_domain *d, uint64_t i) {
    const struct block_format *b = domain_block(d);
    uint32_t word = seeded_word(d->seed, i);
    double scale = block_scale_value(b, 1 + word % (uint32_t)largest_code(b->scale)),
           tensor = i % 2 ? 3 / 2688.0f : 1;
    double largest = fabs(b->target) * (i % 2 ? scale * tensor : two_to((int32_t)(word >> 29) - 4));
    struct array_case t = {PATTERN_ties,
                           .m = 1,
                           .key = word,
                           .variant = (uint64_t)__builtin_ctz(b->rules),
                           .tensor_scale = b->has_tensor_scale ? tensor : 0,
                           .largest =
                               real_round_or_saturate(d->element, real_of_double(largest), ROUND_EVEN, true)};
    t.n = quantize_pattern_blocks(d, &t) * b->length;
    if (i % 8 >= 5) {
        t.pattern = i % 8 > 5 && d->element.width == 16 ? PATTERN_elements : PATTERN_mixed;
        t.offset = word;
        t.n = SMALL_RUN;
    }
    return t;
}

static uint64_t input_count(const struct selftest *test, const struct check *check) {
    struct array_domain d = array_domain_of(check, test->seed);
    uint64_t inputs = 0;
    for (uint64_t i = 0; i < case_count(test); i++)
        inputs += nth_case(&d, i).n;
    return inputs;
}

// The quotient is cut to 44 bits, and the 45th says if that lost anything, so it rounds as the true one does.
static uint32_t code_by_mpfr(const struct quantizer *q, double divisor, uint32_t x) {
    MPFR_DECL_INIT(dividend, 53);
    MPFR_DECL_INIT(quotient, 44);
    mpfr_set_d(dividend, narrow_value(q->source, x), MPFR_RNDN);
    bool inexact = mpfr_div_d(quotient, dividend, divisor, MPFR_RNDZ);
    double value = f64_of(f64_bits(mpfr_get_d(quotient, MPFR_RNDZ)) | (uint64_t)inexact << 8);
    return element_code(q->scaling.block, q->check->contract.round, TIE_USUAL, value);
}

// Answers a case, with one code in `rarity` changed unless that is 0. Returns how many the definition finds
// inexact, or more than all if it disputes one of MPFR's.
static uint64_t answer(const struct check *check, const struct array_case *t, struct arena *arena,
                       uint32_t rarity) {
    struct quantizer q = quantizer_of(check, t->tensor_scale);
    const struct block_format *b = q.scaling.block;
    const void *x = arena_arrays(arena).operands[0];
    uint64_t inexact = 0;
    for (uint64_t block = 0; block < t->n / b->length; block++) {
        uint32_t largest = largest_of(q.source, x, block * b->length, b->length);
        uint32_t scale =
            scale_by_rule(q.scaling, (enum scale_rule)t->variant, narrow_value(q.source, largest)).want;
        struct scale_verdict v = judge_scale(&q, largest, scale);
        uint8_t codes[LONGEST_BLOCK] = {0};
        for (uint32_t i = 0; i < b->length && v.divisor != 0 && !v.codes_are_free; i++) {
            uint64_t place = block * b->length + i;
            uint32_t bits = (uint32_t)load_bits(x, q.source.width / 8, place),
                     word = seeded_word(t->key, place);
            uint32_t right = code_by_mpfr(&q, v.divisor, bits),
                     changes[] = {right + 1, right - 1, right ^ (1u << (b->element.width - 1)), word >> 8};
            codes[i] = (uint8_t)((rarity && word % rarity == 0 ? changes[word >> 30] : right) &
                                 all_bits(b->element));
            inexact += right != right_code(&q, v.divisor, bits)
                           ? t->n + 1
                           : judge_code(&q, &v, bits, codes[i]).cause != 0;
        }
        enum packing packing = check->array.block.packing;
        block_pack(b, packing, codes,
                   (uint8_t *)arena->bytes + arena->layout.results[0].start +
                       block * block_bytes(b, packing));
        store_bits(arena->bytes + arena->layout.results[1].start, element_bytes(b->scale), block, scale);
    }
    return inexact;
}

static bool test_case(struct selftest *test, const struct answered_case *answered, struct arena *arena,
                      GError **error) {
    const struct array_case *t = answered->array_case;
    const uint32_t rarities[] = {0, t->pattern == PATTERN_elements ? SMALL_RUN / 4 : 3};
    for (size_t i = 0; i < G_N_ELEMENTS(rarities); i++) {
        struct array_tally tally = {0};
        uint64_t inexact = answer(answered->check, t, arena, rarities[i]);
        if (!quantize_family.judge(answered, &tally, error))
            return false;
        if (tally.exact + inexact != case_results(answered->domain, t)) {
            g_autofree char *text = fields_print(case_fields, t);
            return fail(error, FAULT_SYSTEM, "the screen and MPFR disagree on --case '%s'", text);
        }
        test->right += t->n - inexact;
        test->wrong += inexact;
    }
    test->on_progress(test->context, t->n);
    return true;
}

static bool run_test(struct selftest *test, const struct check *check, GError **error) {
    struct array_domain d = array_domain_of(check, test->seed);
    struct instruction_set isa;
    struct arena arena = {0};
    bool agrees = choose_instruction_set(&isa, error);
    for (uint64_t i = 0; agrees && i < case_count(test); i++) {
        struct array_case t = nth_case(&d, i);
        arena_fill(&arena, check, &t, test->seed);
        agrees = test_case(test, &(struct answered_case){check, &d, &t, arena_arrays(&arena), isa.screens},
                           &arena, error);
    }
    arena_clear(&arena);
    return agrees;
}

static bool takes(const struct check *check) {
    return check->format->block;
}

const struct selftest_kind block_selftest = {add_checks, takes, input_count, run_test};
