#include "checks/array/fill_range.h"
#include "formats/real.h"

enum { STRETCH = 1024 };

static bool is_open_low(const struct check *check) {
    return check->array.only_range == ENDS_OPEN_LOW || check->array.only_range == ENDS_OPEN;
}

static bool is_open_high(const struct check *check) {
    return check->array.only_range == ENDS_OPEN_HIGH || check->array.only_range == ENDS_OPEN;
}

static int64_t steps_of(struct encoding e, float end, enum rounding round) {
    return code_steps(
        e, real_round(e, real_decode((struct encoding){KIND_FLOAT, 32, 23}, f32_bits(end)), round));
}

static struct code_range inside(const struct check *check) {
    struct encoding e = check->format->encoding;
    struct interval ends = interval_of(&check->array);
    return (struct code_range){
        is_open_low(check) ? steps_of(e, ends.low, ROUND_DOWN) + 1 : steps_of(e, ends.low, ROUND_UP),
        is_open_high(check) ? steps_of(e, ends.high, ROUND_UP) - 1 : steps_of(e, ends.high, ROUND_DOWN)};
}

struct code_range fill_range_allowed(const struct check *check) {
    struct encoding e = check->format->encoding;
    struct interval ends = interval_of(&check->array);
    struct code_range range = inside(check);
    int64_t largest = (int64_t)largest_code(e);
    if (!is_open_low(check))
        range.least = MAX(steps_of(e, ends.low, ROUND_EVEN), -largest);
    if (!is_open_high(check))
        range.most = MIN(steps_of(e, ends.high, ROUND_EVEN), largest);
    return range;
}

const char *problem_of_fill_range(const struct check *check) {
    if (check->format->encoding.kind != KIND_FLOAT)
        return "only_range promises a range of floating-point numbers, and this format has none";
    if (check->array.half_open && !is_open_high(check))
        return "half_open contradicts only_range; say open_high or open";
    return inside(check).least > inside(check).most ? "the format has no number in that interval" : NULL;
}

// With the width a constant, this becomes vector code.
#define DEFINE_ALL_INSIDE(bits)                                                                              \
    static bool all_inside_##bits(const uint##bits##_t *x, uint64_t count, struct encoding e,                \
                                  struct code_range range) {                                                 \
        uint##bits##_t sign = (uint##bits##_t)sign_bit(e), least = (uint##bits##_t)range.least,              \
                       span = (uint##bits##_t)range.most - least, outside = 0,                               \
                       stray = (uint##bits##_t) ~all_bits(e);                                                \
        for (uint64_t i = 0; i < count; i++) {                                                               \
            uint##bits##_t steps = x[i] & sign ? sign - x[i] : x[i];                                         \
            outside |= ((uint##bits##_t)(steps - least) > span) | (x[i] & stray);                            \
        }                                                                                                    \
        return !outside;                                                                                     \
    }
DEFINE_ALL_INSIDE(8)
DEFINE_ALL_INSIDE(16)
DEFINE_ALL_INSIDE(32)
DEFINE_ALL_INSIDE(64)

static bool all_inside(const void *x, uint64_t count, struct encoding e, struct code_range range) {
    switch (element_bytes(e)) {
    case 1: return all_inside_8(x, count, e, range);
    case 2: return all_inside_16(x, count, e, range);
    case 4: return all_inside_32(x, count, e, range);
    default: return all_inside_64(x, count, e, range);
    }
}

struct ranges {
    struct code_range inside, allowed;
};

// What is wanted is the nearest number of the interval.
static void judge_element(struct encoding e, struct ranges r, struct finding f, struct array_tally *tally) {
    int64_t steps = code_steps(e, f.got), nearest = CLAMP(steps, r.inside.least, r.inside.most);
    f.want = nearest < 0 ? sign_bit(e) | (uint64_t)-nearest : (uint64_t)nearest;
    if (f.got == UINT64_MAX >> (64 - 8 * element_bytes(e)))
        array_count(tally, ARRAY_NOT_WRITTEN, false, f);
    else if (f.got > all_bits(e) || is_nan(e, f.got))
        array_count(tally, f.got > all_bits(e) ? FILL_WRONG : FILL_NAN, false, f);
    else if (steps == nearest)
        tally->exact++;
    else
        array_count(tally,
                    steps == r.inside.most + 1    ? FILL_UPPER_BOUND
                    : steps == r.inside.least - 1 ? FILL_LOWER_BOUND
                                                  : FILL_OUT_OF_RANGE,
                    steps >= r.allowed.least && steps <= r.allowed.most, f);
}

void judge_fill_range(const struct check *check, uint64_t n, const void *out, struct array_tally *tally) {
    struct encoding e = check->format->encoding;
    struct ranges ranges = {inside(check), fill_range_allowed(check)};
    uint32_t bytes = element_bytes(e);
    for (uint64_t start = 0; start < n; start += STRETCH) {
        uint64_t end = MIN(start + STRETCH, n);
        if (all_inside((const char *)out + start * bytes, end - start, e, ranges.inside)) {
            tally->exact += end - start;
            continue;
        }
        for (uint64_t i = start; i < end; i++)
            judge_element(e, ranges, (struct finding){i, load_bits(out, bytes, i)}, tally);
    }
}
