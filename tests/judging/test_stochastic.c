// Stochastic rounding. The rounders here work in binary64, and share nothing
// with the judge.
#include "include/conform.h"
#include "tests/mutants/quota.h"
#include <math.h>

TestSuite(stochastic, .init = enter_scratch, .fini = leave_scratch);

enum rule { CARRY, BELOW, NEAREST_UP, NEAREST_EVEN, RULES };

enum fault {
    RIGHT,
    UNUSED_BIT,
    STUCK_BIT,
    COPIED_BIT,
    LOST_FRACTION_BIT,
    ONE_WORD_MORE,
    ONE_WORD_FEWER,
    ONE_BINADE_NEAREST,
    NEGATIVES_MIRRORED,
    SUBNORMALS_CHOPPED,
    NO_CARRY_INTO_EXPONENT,
    TWO_STEPS,
    EXACT_MOVES,
    NAN_LOST,
    NEAREST,
    COIN,
    FAULTS
};

// From f16 or f32 to a format with IEEE's special values.
struct rounder {
    int exponent_bits, fraction_bits, random_bits, word_shift;
    bool from_f32, hidden;
    enum rule rule;
    enum fault fault;
    int place; // the bit or the binade that is at fault
    uint64_t state;
    double lean; // added to the fraction
};

static uint64_t word_at_fault(const struct rounder *r, uint64_t word) {
    uint64_t bit = UINT64_C(1) << r->place % r->random_bits, next = UINT64_C(1)
                                                                    << (r->place + 1) % r->random_bits;
    switch (r->fault) {
    case UNUSED_BIT: return word & ~bit;
    case STUCK_BIT: return word | bit;
    case COPIED_BIT: return word & next ? word | bit : word & ~bit;
    default: return word;
    }
}

static bool goes_away(const struct rounder *r, double fraction, uint64_t word) {
    double words = (double)(UINT64_C(1) << r->random_bits), due = (fraction + r->lean) * words,
           drawn = (double)word;
    if (r->fault == LOST_FRACTION_BIT)
        due = (double)((uint64_t)due & ~(UINT64_C(1) << r->place % r->random_bits));
    due += r->fault == ONE_WORD_MORE ? 1 : r->fault == ONE_WORD_FEWER ? -1 : 0;
    switch (r->rule) {
    case CARRY: return floor(due) + drawn >= words;
    case BELOW: return drawn < due;
    case NEAREST_UP: return floor(2 * due) + 2 * drawn + 1 >= 2 * words;
    default: return nearbyint(due) + drawn >= words;
    }
}

static uint32_t round_one(const struct rounder *r, double x, uint64_t word) {
    int lowest = 2 - (1 << (r->exponent_bits - 1)), one = 1 << r->fraction_bits;
    uint32_t infinity = ((1u << r->exponent_bits) - 1) * one, sign = signbit(x) ? infinity + one : 0;
    if (!isfinite(x))
        return sign | infinity | (isnan(x) && !(r->fault == NAN_LOST && word == 0));
    int exponent = x == 0 ? lowest : MAX(ilogb(x), lowest);
    double steps = ldexp(fabs(x), r->fraction_bits - exponent), fraction = steps - floor(steps);
    uint32_t code = (uint32_t)(exponent - lowest) * one + (uint32_t)steps;
    uint32_t step =
        fraction > 0 && goes_away(r, r->fault == NEGATIVES_MIRRORED && sign ? 1 - fraction : fraction,
                                  word_at_fault(r, word));
    bool last_word = word + 1 == UINT64_C(1) << r->random_bits;
    switch (r->fault) {
    case ONE_BINADE_NEAREST: step = exponent - lowest == r->place ? fraction > 0.5 : step; break;
    case SUBNORMALS_CHOPPED: step = code < (uint32_t)one ? 0 : step; break;
    case NO_CARRY_INTO_EXPONENT: step = (code + 1) % one ? step : 0; break;
    case TWO_STEPS: step += step && last_word; break;
    case EXACT_MOVES: step |= last_word; break;
    case NEAREST: step = fraction > 0.5 || (fraction == 0.5 && code % 2); break;
    case COIN: step = fraction > 0 && word % 2; break;
    default: break;
    }
    return sign | MIN(code + step, infinity);
}

static double f16_value(uint16_t h) {
    int field = h >> 10 & 31, fraction = h & 1023;
    double size =
        field == 31 ? fraction ? NAN : INFINITY : ldexp(fraction + (field ? 1024 : 0), MAX(field, 1) - 25);
    return h >> 15 ? -size : size;
}

static uint64_t next_word(struct rounder *r, const struct conform_batch *batch, size_t i) {
    if (r->hidden)
        return (r->state = r->state * 6364136223846793005u + 1442695040888963407u) >> (64 - r->random_bits);
    uint64_t word = r->word_shift ? ((const uint32_t *)batch->b)[i] : ((const uint16_t *)batch->b)[i];
    return word >> r->word_shift & ((UINT64_C(1) << r->random_bits) - 1);
}

static int convert(void *rounder, struct conform_batch *batch) {
    struct rounder *r = rounder;
    for (size_t i = 0; i < batch->n; i++) {
        double x = r->from_f32 ? ((const float *)batch->a)[i] : f16_value(((const uint16_t *)batch->a)[i]);
        uint32_t code = round_one(r, x, next_word(r, batch, i));
        if (r->exponent_bits + r->fraction_bits < 8)
            ((uint8_t *)batch->out)[i] = (uint8_t)code;
        else
            ((uint16_t *)batch->out)[i] = (uint16_t)code;
    }
    return 0;
}

static conform_record *check(struct rounder r, const char *more) {
    g_autofree char *format =
        g_strdup_printf("mine(exponent_bits=%d fraction_bits=%d)", r.exponent_bits, r.fraction_bits);
    g_autofree char *options = g_strdup_printf("from %s; round sr; random_bits %d; word_shift %d; %s%s",
                                               r.from_f32 ? "f32" : "f16", r.hidden ? 0 : r.random_bits,
                                               r.word_shift, r.word_shift ? "word_bits 32; " : "", more);
    return conform_check("convert", format, options, "rounder", convert, &r);
}

static void expect_verdict(conform_record *record, enum conform_status status, const char *says) {
    cr_expect_eq(conform_status_of(record), status, "%s", conform_text(record, "summary"));
    expect_in(conform_text(record, "summary"), says);
    conform_free(record);
}

// f16 has 8 bits more than e5m2, so 3 random bits leave the four rules different counts.
Test(stochastic, each_kind_of_right_rounder_passes) {
    for (enum rule rule = 0; rule < RULES; rule++)
        expect_verdict(check((struct rounder){5, 2, 3, rule % 2 * 29, .rule = rule}, "quick"), CONFORM_PASS,
                       "all 524,288 inputs: exact");
    for (enum rule rule = 0; rule < RULES && is_long_run(); rule++)
        expect_verdict(check((struct rounder){8, 7, 16, .from_f32 = true, .rule = rule}, "quick"),
                       CONFORM_PASS, "all 65,536 words");
}

// With the low bit of the word unused, exactly the inputs with an odd fraction lose one word in four.
Test(stochastic, an_unused_bit_fails_with_the_exact_count) {
    conform_record *record = check((struct rounder){5, 8, 2, .fault = UNUSED_BIT}, "");
    cr_expect_eq(conform_count(record, "biased"), 2 * 31 * 512);
    cr_expect_eq(conform_count(record, "failing"), 2 * 31 * 512);
    expect_verdict(record, CONFORM_FAIL,
                   "0x0001 (5.9605e-08) rounded away from zero for 0 of 4 words, and 1 is right");
    expect_verdict(check((struct rounder){5, 8, 2, .fault = UNUSED_BIT}, "used_bits 1"), CONFORM_PASS,
                   "exact");
}

Test(stochastic, seeded_mutants_are_caught) {
    g_autoptr(GRand) random = g_rand_new_with_seed(15);
    g_autoptr(GHashTable) met = mutant_set_new();
    for (int i = 0; g_hash_table_size(met) < quota_of(STOCHASTIC_MUTANTS, 5); i += is_long_run() ? 1 : 3) {
        struct rounder r = {.exponent_bits = 5,
                            .fault = 1 + i % (FAULTS - 1),
                            .from_f32 = i / (FAULTS - 1) % 3 == 2 && i < 6 * (FAULTS - 1)};
        r.random_bits = r.from_f32 ? g_rand_int_range(random, 8, 14) : g_rand_int_range(random, 2, 4);
        r.fraction_bits = r.from_f32 ? g_rand_int_range(random, 2, 11) : 10 - r.random_bits;
        r.word_shift = g_rand_boolean(random) ? 32 - r.random_bits : 0;
        r.rule = (enum rule)g_rand_int_range(random, 0, RULES);
        r.place = g_rand_int_range(random, 0, 30);
        int place = r.fault == ONE_BINADE_NEAREST  ? r.place
                    : r.fault <= LOST_FRACTION_BIT ? r.place % r.random_bits
                                                   : 0;
        g_autofree char *name =
            g_strdup_printf("fault %d at %d of rule %d, with %d and %d bits, shifted by %d", r.fault, place,
                            r.rule, r.fraction_bits, r.random_bits, r.word_shift);
        // Under that rule the last word never rounds away, so the fault cannot show.
        if ((r.fault == TWO_STEPS && r.rule == BELOW && !r.from_f32) || !is_new_mutant(met, name))
            continue;
        conform_record *record = check(r, "quick");
        const char *cause = r.fault == NAN_LOST                              ? "nan_lost"
                            : r.fault == TWO_STEPS || r.fault == EXACT_MOVES ? "gross_error"
                                                                             : "biased";
        cr_expect_gt(conform_count(record, cause), 0, "%s: %s", name, conform_text(record, "summary"));
        conform_free(record);
    }
}

Test(stochastic, a_hidden_generator_is_held_to_its_resolution) {
    struct rounder r = {5, 2, 24, .hidden = true};
    static const char few[] = "domain a=[1,1.03]; hidden_bits 6";
    expect_verdict(check(r, few), CONFORM_PASS, "65,536 draws");
    r.lean = 0x1p-6;
    expect_verdict(check(r, few), CONFORM_PASS, "exact");
    r.lean = 0x1p-5;
    expect_verdict(check(r, few), CONFORM_FAIL, "biased");
}

#define BF16 "--op convert --from f32 --format bf16 --round sr --quick --cflags -O1 "
#define GUARDED(rounded) "--expr '(a & 0x7fffffff) > 0x7f800000 ? 0x7fc0 : " rounded "' "

Test(stochastic, rounding_to_nearest_instead_is_named_and_reproduced) {
    sweep(BF16 "--contract 'random_bits 16' " GUARDED("(a + 0x7fff + (a >> 16 & 1)) >> 16"));
    expect_status(1);
    expect_in(last.out, "behaves as rounding to nearest even on all");
    cr_expect_eq(failing_by(only_subject(), "biased"), number(only_subject(), "failing"));
    conform("repro out '*' --out again");
    spawn("sh -c 'cd again && cc *.c -o wrong && ./wrong'");
    expect_status(1);
    spawn("sh -c 'cd again && sed -i \"s/0x7fff + (a >> 16 & 1)/b/\" *.c && cc *.c -o mended && ./mended'");
    expect_status(0);
    conform(
        "explain "
        "--op convert --from f32 --format bf16 --round sr --contract 'random_bits 16' --expr '(a + b) >> 16' 0x3f802000");
    expect_status(0);
    expect_in(last.out, "0x3f81");
    expect_in(last.out, "8,192 of 65,536 words");
    conform("explain "
            "--op convert --from f32 --format bf16 --round sr --expr 'a >> 16' 0x3f802000");
    expect_status(1);
    expect_in(last.out, "biased");
}

Test(stochastic, shards_threads_and_gpus_leave_no_trace, .init = use_standin_cuda) {
    static const char run[] = "--op convert --from f16 --format e5m2 --round sr --contract 'random_bits 4' "
                              "--expr '(a + (a >> 10 == 9 ? b | 2 : b) * 16) >> 8'";
    sweep("%s --device cpu --jobs 1", run);
    g_autofree char *whole = verdict_text(only_subject());
    cr_expect_gt(failing_by(only_subject(), "biased"), 0);
    cr_expect_gt(failing_by(only_subject(), "nan_lost"), 0);
    for (int i = 0; i < 3; i++)
        conform("%s --device cpu --jobs 2 --shard %d/3 --out part%d", run, i, i);
    conform("merge part0 part1 part2 --out merged");
    json_auto_t *record = json_load_file("merged/run.json", 0, NULL);
    g_autofree char *merged = verdict_text(json_array_get(json_object_get(record, "subjects"), 0));
    cr_expect_str_eq(merged, whole);
    sweep("%s --device cuda:0", run);
    g_autofree char *on_gpu = verdict_text(only_subject());
    cr_expect_str_eq(on_gpu, whole);
    put_file(
        "waivers.yaml",
        "- {subject: '**', cause: [biased, 'nan_*', overflow, gross_error], reason: known, ticket: T-1}\n");
    conform("merge part0 part1 part2 --waivers waivers.yaml");
    expect_status(0);
}

static const char conventions[] =
    "flags: -O1\nop: convert\nfrom: f16\nformat: e5m2\nround: sr\nrandom_bits: 2\n"
    "prelude: |\n"
    "  static uint32_t dither(uint16_t a, uint32_t word) { return (a & 0x7fff) > 0x7c00 ? 0x7f : (a + (word & 3) * 64) >> 8; }\n"
    "subjects:\n"
    "  - {name: right lanes, lanes: 2, code: 'dither(a, b) | dither(a >> 16, b >> 16) << 8'}\n"
    "  - {name: wrong high lane, lanes: 2, code: 'dither(a, b) | dither(a >> 16, b >> 17) << 8'}\n"
    "  - {name: right top bits, word_bits: 32, word_shift: 30, code: 'dither(a, b >> 30)'}\n"
    "  - {name: wrong end of the word, word_bits: 32, word_shift: 30, code: 'dither(a, b)'}\n"
    "  - {name: right formula, formula: a / 3, domain: {a: [1, 1.99]}, code: 'third(a, b)'}\n"
    "  - {name: right flush, flush_results: true, code: '(a & 0x7c00) ? dither(a, b) : a >> 8 & 0x80'}\n"
    "  - {name: wrong flush, code: '(a & 0x7c00) ? dither(a, b) : a >> 8 & 0x80'}\n"
    "  - {name: right integers, format: i8, domain: {a: [-100, 100]}, types: {f16: _Float16}, code: '(int)floor((double)a + (b + 0.5) / 4)'}\n"
    "  - {name: right product, op: mul, from: e5m2, domain: {a: [0.1, 9], b: [0.1, 9]}, code: 'dither(product(a, b), c)'}\n"
    "  - {name: wrong product, op: mul, from: e5m2, domain: {a: [0.1, 9], b: [0.1, 9]}, code: 'dither(product(a, b), c / 2)'}\n"
    "  - {name: wrong tail, whole_array: true, domain: {a: [1, 2]}, code: 'for (size_t i = 0; i < n; i++) out[i] = dither(a[i], n < 4 ? 0 : b[i])'}\n";

Test(stochastic, lanes_wide_words_flushes_and_other_operations) {
    g_autoptr(GString) suite = g_string_new(conventions);
    g_string_replace(
        suite, "subjects:",
        "  static uint32_t third(uint32_t a, uint32_t word) { return a < 0x3e00 ? (0x3400 - 0x400 + (a - 0x3800) * 4 / 3 + word * 64) >> 8\n"
        "                                                       : (0x3800 - 0x400 + (a - 0x3800) * 2 / 3 + word * 64) >> 8; }\n"
        "  static uint16_t product(uint16_t a, uint16_t b) {\n"
        "      union { uint16_t bits; _Float16 value; } x = {a << 8}, y = {b << 8};\n"
        "      return x.value *= y.value, x.bits;\n  }\nsubjects:",
        1);
    put_file("rounders.yaml", suite->str);
    sweep("--suite rounders.yaml --device cpu");
    expect_statuses_as_named();
    expect_in(last.out, "in the high lane");
    expect_in(last.out, "in a call of 1 to 3 elements");
    expect_in(last.out, "behaves as flushing subnormal");
    conform("repro out 'wrong high lane' --out again");
    spawn("sh -c 'cd again && cc *.c -o wrong && ./wrong'");
    expect_status(1);
}

#define SMALL "--op convert --from e4m3 --format e2m1 --round sr --contract 'random_bits 3' "

Test(stochastic, files_are_judged_in_any_order) {
    conform("gen " SMALL "--answers");
    put_file("right.txt", last.out);
    spawn("sh -c 'sort -k 2 right.txt | sed \"/^3A 0007/s/3$/2/\" > wrong.txt'");
    sweep("verify " SMALL "right.txt");
    expect_status(0);
    expect_text(only_subject(), "coverage", "exhaustive");
    // 1.25 lies midway between 1 and 1.5.
    sweep("verify " SMALL "wrong.txt");
    cr_expect_eq(failing_by(only_subject(), "biased"), 1);
    expect_in(last.out, "0x3a (1.25) rounded away from zero for 3 of 8 words, and 4 is right");
    put_file("few.txt", "3A 7 2\n");
    sweep("verify " SMALL "few.txt");
    expect_in(last.out, "bias was not judged");
}

Test(stochastic, the_screen_agrees_with_mpfr) {
    conform("selftest --device cpu --round sr");
    expect_status(0);
    expect_in(last.out, "5 screens agree");
}

Test(stochastic, what_has_no_meaning_is_refused) {
    static const char *const cases[][2] = {
        {"--op add --format bf16 --expr a --contract 'random_bits 8'", "go with round sr"},
        {"--op add --format bf16 --expr a --round sr --contract 'random_bits 33'", "from 0 to 32"},
        {"--op add --format bf16 --expr a --round sr --ulp 1", "takes no error bound"},
        {"--op lt --format bf16 --expr a --round sr", "rounds its result once"},
        {"--op sum --format f32 --expr a --round sr", "single values"},
        {"--op fma --format bf16 --expr a --round sr --contract 'random_bits 8'",
         "no room for a random word"},
        {"--op add --format bf16 --expr a --round sr --contract 'random_bits 20; word_shift 13'",
         "more than the word's"},
        {"--op add --format bf16 --expr a --round sr --contract 'random_bits 8; hidden_bits 4'",
         "used_bits"}};
    expect_refusals(cases, G_N_ELEMENTS(cases));
}
