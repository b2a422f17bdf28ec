// Terms with one exponent add up exactly as integers, which leaves mpfr_sum a few hundred numbers and not
// millions.
#include "checks/array/true_sum.h"
#include "enumerators/elements.h"
#include "formats/real.h"

// A factor is a 32-bit integer times 2^(exponent - 31).
enum { LEAST_SCALE = -2 * (149 + 31), SCALES = 2 * (127 - 31) - LEAST_SCALE + 1 };
enum { POSITIVE, NEGATIVE, FLUSHABLE, KINDS };

struct buckets {
    unsigned __int128 sums[KINDS][SCALES];
    uint64_t bits[SCALES]; // of any term
    int used[SCALES], used_count;
};

// Clearing all of them would take longer than adding up a short row, so each use clears what it touched.
static _Thread_local struct buckets empty_buckets;

enum { STRETCH = 32 };

// Whether the stretch that starts at `first` has only +0 in x, and nothing in y that could make NaN of it.
PORTABLE bool adds_nothing(struct encoding e, const void *x, const void *y, uint64_t first) {
    uint32_t bytes = element_bytes(e);
    uint64_t words[STRETCH / 8], any = 0;
    for (uint32_t k = 0; k < bytes; k++) {
        memcpy(words, (const char *)x + first * bytes + k * sizeof words, sizeof words);
        any |= words[0] | words[1] | words[2] | words[3];
    }
    if (any || !y || e.kind != KIND_FLOAT)
        return !any;
    uint32_t infinity = (uint32_t)infinity_code(e), special = !is_ieee(e);
    for (uint64_t i = 0; i < STRETCH; i++)
        special |= ((uint32_t)load_bits(y, bytes, first + i) & infinity) == infinity;
    return !special;
}

static void note_special(struct true_sum *sum, struct real a, struct real b, bool subnormal) {
    bool infinite = a.class == REAL_INFINITE || b.class == REAL_INFINITE,
         zero = a.class == REAL_ZERO || b.class == REAL_ZERO;
    if (a.class == REAL_NAN || b.class == REAL_NAN || (infinite && zero))
        sum->nan = true;
    else if (infinite)
        *(a.negative == b.negative ? &sum->plus_infinity : &sum->minus_infinity) = true;
    sum->flushed_infinity |= infinite && subnormal;
}

PORTABLE void gather(struct true_sum *sum, struct buckets *buckets, struct encoding e, const void *x,
                     const void *y, uint64_t n) {
    int lowest = e.kind == KIND_FLOAT ? least_exponent(e) : 0;
    bool all_negative = true;
    for (uint64_t i = 0; i < n; i++) {
        if (i % STRETCH == 0 && i + STRETCH <= n && !all_negative && adds_nothing(e, x, y, i)) {
            i += STRETCH - 1;
            continue;
        }
        uint64_t p = load_bits(x, element_bytes(e), i), q = y ? load_bits(y, element_bytes(e), i) : 0;
        if (!p && !all_negative &&
            (e.kind != KIND_FLOAT || (is_ieee(e) && (q & ~sign_bit(e)) < infinity_code(e))))
            continue;
        struct real a = real_decode(e, p),
                    b = y ? real_decode(e, q) : (struct real){HALF_ULP, 0, REAL_FINITE, false};
        bool subnormal = MIN(a.exponent, b.exponent) < lowest;
        all_negative &= a.negative != b.negative;
        if (a.class > REAL_FINITE || b.class > REAL_FINITE)
            note_special(sum, a, b, subnormal);
        uint64_t product = (a.significand >> 32) * (b.significand >> 32);
        if (!product)
            continue;
        sum->top = MAX(sum->top, MAX(a.exponent, lowest) + MAX(b.exponent, lowest));
        int scale = a.exponent + b.exponent - 62 - LEAST_SCALE;
        buckets->sums[a.negative != b.negative][scale] += product;
        if (!buckets->bits[scale])
            buckets->used[buckets->used_count++] = scale;
        buckets->bits[scale] |= product;
        if (subnormal)
            buckets->sums[FLUSHABLE][scale] += product;
    }
    sum->only_minus_zeros = all_negative;
}

static void add_up(mpfr_ptr total, const unsigned __int128 *sums, const int *used, int used_count) {
    mpfr_t parts[2 * SCALES];
    mpfr_ptr pointers[2 * SCALES];
    mp_limb_t limbs[2 * SCALES];
    size_t count = 0;
    for (int i = 0; i < 2 * used_count; i++) {
        uint64_t half = (uint64_t)(sums[used[i / 2]] >> i % 2 * 64);
        if (!half)
            continue;
        mpfr_custom_init_set(parts[count], MPFR_ZERO_KIND, 0, 64, &limbs[count]);
        mpfr_set_uj_2exp(parts[count], half, used[i / 2] + LEAST_SCALE + i % 2 * 64, MPFR_RNDN);
        pointers[count] = parts[count];
        count++;
    }
    mpfr_init2(total, SUM_PRECISION);
    mpfr_sum(total, pointers, count, MPFR_RNDN);
}

void true_sum_init(struct true_sum *sum, struct encoding e, const void *x, const void *y, uint64_t n) {
    struct buckets *volatile address = &empty_buckets; // or each use in a loop would look it up again
    struct buckets *buckets = address;
    *sum = (struct true_sum){.grain = INT16_MAX, .top = INT16_MIN};
    // With the width a constant, the commonest loops lose most of their branches.
    struct encoding narrow = {KIND_FLOAT, 16, e.fraction_bits};
    if (!is_bf16_or_f16(e))
        gather(sum, buckets, e, x, y, n);
    else if (y)
        gather(sum, buckets, narrow, x, y, n);
    else
        gather(sum, buckets, narrow, x, NULL, n);
    const int *used = buckets->used, count = buckets->used_count;
    buckets->used_count = 0;
    add_up(sum->positive, buckets->sums[POSITIVE], used, count);
    add_up(sum->negative, buckets->sums[NEGATIVE], used, count);
    add_up(sum->flushable, buckets->sums[FLUSHABLE], used, count);
    for (const int *i = used; i < used + count; i++) {
        sum->grain = MIN(sum->grain, *i + LEAST_SCALE + __builtin_ctzll(buckets->bits[*i]));
        buckets->sums[POSITIVE][*i] = buckets->sums[NEGATIVE][*i] = buckets->sums[FLUSHABLE][*i] = 0;
        buckets->bits[*i] = 0;
    }
    sum->only_minus_zeros &= mpfr_zero_p(sum->negative);
}

void true_sum_clear(struct true_sum *sum) {
    mpfr_clears(sum->positive, sum->negative, sum->flushable, NULL);
}
