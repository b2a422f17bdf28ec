// fill_random and iota: every element has one right answer, unless the fill promises only its range.
#include "checks/screen/fill.h"
#include "checks/array/fill_range.h"
#include "checks/family.h"
#include "checks/oracle.h"
#include "checks/screen/block.h"

static const struct encoding F32 = {KIND_FLOAT, 32, 23};

struct fill_rule fill_rule_of(const struct check *check, uint64_t key) {
    struct interval interval = interval_of(&check->array);
    struct fill_rule rule = {.narrowing.format = check->format->encoding,
                             .key = key,
                             .scale = (interval.high - interval.low) * 0x1p-32f,
                             .bias = (interval.low + interval.high) / 2};
    if (rule.narrowing.format.width < 32)
        rule.narrowing = with_rounding(rule.narrowing, check->contract.round);
    return rule;
}

static uint64_t mpfr_answer(const struct check *check, struct fill_rule rule, uint64_t counter) {
    uint32_t word = squares32(counter, rule.key);
    if (rule.narrowing.format.kind != KIND_FLOAT)
        return word;
    struct check fma = {.op = operation_find("fma"), .format = format_find("f32")};
    uint64_t drawn = real_round(F32, real_decode((struct encoding){KIND_SIGNED, 32, 0}, word), ROUND_EVEN);
    uint64_t wide = oracle_answer(&fma, operands_of(drawn, f32_bits(rule.scale), f32_bits(rule.bias)));
    return real_round(rule.narrowing.format, real_decode(F32, wide), check->contract.round);
}

static uint64_t iota_answer(const struct check *check, uint64_t i) {
    struct encoding e = check->format->encoding;
    return e.kind == KIND_FLOAT
               ? real_round(e, real_decode((struct encoding){KIND_UNSIGNED, 64, 0}, i), check->contract.round)
               : i & all_bits(e);
}

// In a half-open interval, what would reach the upper end becomes the code below it. Wrapping round to the
// lower end is allowed too.
struct ends {
    bool half_open;
    int64_t upper;
    uint64_t highest, lowest;
};

static struct ends ends_of(const struct check *check) {
    struct encoding e = check->format->encoding;
    struct interval interval = interval_of(&check->array);
    if (!check->array.half_open || e.kind != KIND_FLOAT)
        return (struct ends){0};
    uint64_t upper = real_round(e, real_decode(F32, f32_bits(interval.high)), ROUND_UP);
    return (struct ends){true, code_steps(e, upper),
                         code_steps(e, upper) > 0 ? upper - 1 : (upper | sign_bit(e)) + 1,
                         real_round(e, real_decode(F32, f32_bits(interval.low)), ROUND_UP)};
}

static void judge_element(struct encoding e, struct ends ends, struct finding f, struct array_tally *tally) {
    bool capped = ends.half_open && code_steps(e, f.want) >= ends.upper;
    f.want = capped ? ends.highest : f.want;
    if (f.got == f.want)
        tally->exact++;
    else if (capped && (f.got == ends.lowest || code_steps(e, f.got) >= ends.upper))
        array_count(tally, FILL_UPPER_BOUND, f.got == ends.lowest, f);
    else if (f.got == poison_of(e))
        array_count(tally, ARRAY_NOT_WRITTEN, false, f);
    else
        array_count(tally,
                    e.kind == KIND_FLOAT && (f.got == f.want + 1 || f.got + 1 == f.want) ? FILL_NEIGHBOUR
                                                                                         : FILL_WRONG,
                    false, f);
}

// Rounding is monotonic, so where both ends of a run have one answer, all of it has.
static void judge_iota(const struct check *check, uint64_t n, const void *out, struct array_tally *tally) {
    struct encoding e = check->format->encoding;
    for (uint64_t start = 0; start < n; start += 255) {
        uint64_t end = MIN(start + 255, n), first = iota_answer(check, start), exact = 0;
        bool level = first == iota_answer(check, end - 1);
        for (uint64_t i = start; i < end; i++) {
            uint64_t got = load_bits(out, element_bytes(e), i), want = level ? first : iota_answer(check, i);
            exact += got == want;
            if (got != want)
                judge_element(e, (struct ends){0}, (struct finding){i, got, .want = want}, tally);
        }
        tally->exact += exact;
    }
}

// Fails if MPFR disagrees with the vector code that made the right answers.
static bool judge_fill(const struct answered_case *answered, struct array_tally *tally, GError **error) {
    const struct check *check = answered->check;
    const struct array_case *array_case = answered->array_case;
    const struct block_screens *screens = answered->screens;
    const void *out = answered->arrays.results[0];
    if (!check->op->prototype->keyed) {
        judge_iota(check, array_case->n, out, tally);
        return true;
    }
    if (check->array.only_range) {
        judge_fill_range(check, array_case->n, out, tally);
        return true;
    }
    struct encoding e = check->format->encoding;
    struct ends ends = ends_of(check);
    uint32_t bytes = element_bytes(e);
    struct fill_rule rule = fill_rule_of(check, array_case->key);
    union lanes want;
    for (uint64_t start = 0; start < array_case->n; start += BLOCK) {
        uint64_t count = MIN(BLOCK, array_case->n - start),
                 audited = seeded_word(start, array_case->offset) % count;
        screens->fill_answers(&rule, array_case->offset + start, &want);
        if (start % (16 * BLOCK) == 0 && load_bits(&want, bytes, audited) !=
                                             mpfr_answer(check, rule, array_case->offset + start + audited))
            return fail(error, FAULT_SYSTEM, "internal error: the screen and MPFR disagree about counter %ju",
                        (uintmax_t)(array_case->offset + start + audited));
        if (!(ends.half_open && screens->fill_reaches(e, &want, ends.upper)) &&
            !memcmp((const char *)out + start * bytes, &want, count * bytes)) {
            tally->exact += count;
            continue;
        }
        for (uint64_t i = 0; i < count; i++)
            judge_element(e, ends,
                          (struct finding){start + i, load_bits(out, bytes, start + i),
                                           .want = load_bits(&want, bytes, i)},
                          tally);
    }
    return true;
}

// A place outside the output has no element, and a case with no elements is never tried.
static struct isolated isolate_element(const struct array_domain *domain, struct array_case array_case,
                                       struct finding finding) {
    if (finding.place >= array_case.n)
        return (struct isolated){0};
    struct isolated isolated = {array_case, array_case};
    isolated.alone.n = 1;
    isolated.alone.offset += domain->prototype->keyed ? finding.place : 0;
    isolated.with_earlier.n = finding.place + 1;
    return isolated;
}

static const char *problem_of_result(const struct check *check) {
    struct encoding e = check->format->encoding;
    if (check->array.only_range)
        return check->op->prototype->keyed ? problem_of_fill_range(check)
                                           : "only_range goes with fill_random";
    if (!check->op->prototype->keyed)
        return e.kind == KIND_COMPLEX ? "it is not defined for complex numbers" : NULL;
    bool is_defined = e.width == 32 ? e.kind != KIND_SIGNED : is_bf16_or_f16(e);
    return is_defined ? NULL : "it is defined for u32, f32, bf16 and f16; other floats need only_range";
}

static bool validate(const struct check *check, GError **error) {
    const char *problem = problem_of_one_format(check);
    return array_validate(check, problem ? problem : problem_of_result(check), error);
}

static bool has_one_answer(const struct check *check, int cause) {
    return cause == ARRAY_WROTE_OUTSIDE || !(check->array.half_open || check->array.only_range);
}

const struct family fill_family = {
    .name = "fill",
    .counts = "inputs",
    .causes = {ARRAY_CAUSES, [FILL_UPPER_BOUND] = "upper_bound_reached", [FILL_NEIGHBOUR] = "wrong_neighbour",
               [FILL_WRONG] = "gross_error", [FILL_LOWER_BOUND] = "lower_bound_reached",
               [FILL_OUT_OF_RANGE] = "out_of_range", [FILL_NAN] = "nan_invented"},
    .validate = validate,
    .cases = &fill_cases,
    .judge = judge_fill,
    .has_one_answer = has_one_answer,
    .isolate = isolate_element,
};
