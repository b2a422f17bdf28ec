// Right answers for a block of a walk through every input, where only the last operand moves. While that one
// is finite, the result is monotonic in it, so the block's two ends bound every result's sign and size. That
// leaves the loop no special cases. Built once for each instruction set, as block.c is.
#include "checks/screen/block.h"
#include "checks/screen/isa_names.h"

// Beside the screens: a sum that binary32 holds exactly.
enum { EXACT_SUM = SCREEN_COUNT };

struct run {
    float fixed;   // a, or for fma the product
    uint32_t last; // the first lane's moving operand, in binary32 if it has 16 bits
    uint32_t end;  // the last lane whose moving operand is finite
};

// A value that rounds in every mode as the true result does, or infinity if that overflows. Products are
// exact and quotients miss every 12-bit number by more than binary32's error, unless they underflow to zero.
PORTABLE uint32_t value_at(struct rules r, struct run run, uint32_t lane) {
    float last = f32_of(run.last + (lane << spare_bits(r.format)));
    switch (r.screen) {
    case SCREEN_ADD: return r.round == ROUND_EVEN ? f32_bits(run.fixed + last) : sum(run.fixed, last, 0).odd;
    case EXACT_SUM: return f32_bits(run.fixed + last);
    case SCREEN_FMA: return sum(run.fixed, last, 0).odd;
    case SCREEN_MUL: return f32_bits(run.fixed * last);
    case SCREEN_DIV: return f32_bits(run.fixed / last);
    default: return evaluate_for_rounding(r, operands_of(run.last + lane, 0, 0));
    }
}

// Some CPUs are very slow to make subnormals, so bf16's tiny products and quotients are made 2^100 times too
// large. The first operand is below 1 for a product and 4 for a quotient. Truncating crosses no boundary of
// bf16's.
PORTABLE int32_t size_at(struct rules r, struct run run, bool tiny, uint32_t lane) {
    if (!tiny || rebias(r.format) || (r.screen != SCREEN_DIV && r.screen != SCREEN_MUL))
        return (int32_t)(value_at(r, run, lane) & ~F32_SIGN);
    run.fixed *= 0x1p100f;
    int32_t size = (int32_t)(value_at(r, run, lane) & ~F32_SIGN), least_normal = 101 << 23;
    int32_t subnormal = (int32_t)(f32_of((uint32_t)smaller(size, least_normal)) * 0x1p49f);
    return size < least_normal ? subnormal : size - (100 << 23);
}

// With the sign known, a rounding mode is a number to add below the last place, chosen by the last bit.
PORTABLE void round_lanes(struct rules r, struct run run, uint32_t sign, bool tiny, uint32_t count,
                          uint16_t *restrict want) {
    uint32_t spare = spare_bits(r.format), never = (1u << spare) - 1;
    uint16_t sign_code = (uint16_t)(sign >> 16), greatest = narrow(r, sign | (F32_INFINITY - 1)) ^ sign_code;
    uint32_t if_even = never - (r.rounder.deciding_bit & sign_code ? r.rounder.threshold_if_set
                                                                   : r.rounder.threshold_if_clear),
             if_odd = r.rounder.deciding_bit == 1 ? never - r.rounder.threshold_if_set : if_even;
    for (uint32_t i = 0; i < count; i++) {
        int32_t size = size_at(r, run, tiny, i);
        uint32_t position =
            tiny ? (uint32_t)magnitude_position(r.format, r.round == ROUND_EVEN ? size : larger(size, 1))
                 : (uint32_t)size - rebias(r.format);
        uint32_t odd = position >> spare & 1;
        uint32_t code = (position + (r.round == ROUND_EVEN ? if_even + odd
                                     : odd                 ? if_odd
                                                           : if_even)) >>
                        spare;
        want[i] = (uint16_t)smaller((int32_t)code, greatest) | sign_code;
    }
}

// Where one term is under an eighth of the other's last place, it tips each result in the same way, except in
// the mode that reads the last bit.
PORTABLE bool is_dwarfed(struct rules r, struct run run) {
    float limit = f32_of(run.last & F32_INFINITY) * f32_of((127 - 3 - r.format.fraction_bits) << 23);
    bool reads_last_bit = r.rounder.threshold_if_clear == 0 && r.rounder.deciding_bit == 1;
    return (r.screen == SCREEN_ADD || r.screen == SCREEN_FMA) && !reads_last_bit &&
           __builtin_fabsf(run.fixed) < limit;
}

PORTABLE void count_from(uint16_t code, uint16_t step, uint16_t *restrict want) {
    for (int i = 0; i < BLOCK; i++, code += step)
        want[i] = code;
}

PORTABLE bool answer_run(struct rules r, struct run run, uint16_t *restrict want) {
    uint32_t first = value_at(r, run, 0), last = value_at(r, run, run.end);
    uint32_t least = (uint32_t)smaller((int32_t)(first & ~F32_SIGN), (int32_t)(last & ~F32_SIGN));
    if ((first ^ last) & F32_SIGN || (!least && r.screen != SCREEN_MUL && r.screen != SCREEN_DIV))
        return false;
    int32_t most = larger((int32_t)(first & ~F32_SIGN), (int32_t)(last & ~F32_SIGN));
    uint32_t binade = 1u << r.format.fraction_bits;
    bool tiny = least < rebias(r.format) + F32_MIN_NORMAL;
    // Rounding is monotonic too, so one code at both ends is the code throughout.
    uint16_t code = narrow(r, first);
    bool is_level = least && most < (int32_t)F32_INFINITY && code == narrow(r, last);
    if (is_level || (most < (int32_t)F32_INFINITY && is_dwarfed(r, run))) {
        count_from(code, !is_level, want);
        return true;
    }
    // Where all quotients are normal, each binade of divisors has the codes of the one before, an exponent
    // lower. Where all overflow or all vanish, it has the same codes. That spares the divider, which is slow.
    bool steps =
        !tiny && most < infinity_position(r.format) + (int32_t)rebias(r.format) - (int32_t)F32_MIN_NORMAL;
    if (r.screen == SCREEN_DIV ? steps || first == last : r.screen == SCREEN_MUL && !most) {
        round_lanes(r, run, first & F32_SIGN, tiny, binade, want);
        for (uint32_t start = binade; start < BLOCK; start += binade)
            for (uint32_t i = 0; i < binade; i++)
                want[start + i] = (uint16_t)(want[i] - (steps ? start : 0));
    } else if (tiny)
        round_lanes(r, run, first & F32_SIGN, true, BLOCK, want);
    else
        round_lanes(r, run, first & F32_SIGN, false, BLOCK, want);
    return true;
}

PORTABLE bool answer_with(struct rules r, uint32_t screen, uint32_t fraction_bits, struct run run,
                          uint16_t *restrict want) {
    r.screen = screen;
    r.format = (struct encoding){KIND_FLOAT, 16, fraction_bits};
    if (r.round == ROUND_EVEN)
        return answer_run(with_rounding(r, ROUND_EVEN), run, want);
    r.round = ROUNDING_COUNT; // any mode: the rounder says which
    return answer_run(r, run, want);
}

#define FOR_SCREEN(name)                                                                                     \
    case SCREEN_##name:                                                                                      \
        return rebias(r->format) ? answer_with(*r, SCREEN_##name, 10, run, want)                             \
                                 : answer_with(*r, SCREEN_##name, 7, run, want)

static bool answer(const struct rules *r, enum vector_screen screen, struct run run,
                   uint16_t *restrict want) {
    switch (screen) {
        FOR_SCREEN(ADD);
        FOR_SCREEN(MUL);
        FOR_SCREEN(DIV);
        FOR_SCREEN(FMA);
        FOR_SCREEN(FROM_F32);
        FOR_SCREEN(FROM_I32);
        FOR_SCREEN(FROM_U32);
    default: return false;
    }
}

static bool is_finite(struct encoding e, uint64_t code) {
    return (code & infinity_code(e)) != infinity_code(e);
}

// Every sum is a multiple of the lesser of the terms' lowest bits. It is exact if it stays under 2^24 of
// those.
static bool sums_are_exact(struct encoding e, struct run run) {
    uint32_t fixed = f32_bits(run.fixed) & ~F32_SIGN, last = run.last & ~F32_SIGN;
    int32_t top = larger((int32_t)(fixed >> 23), (int32_t)(last + ((BLOCK - 1) << spare_bits(e))) >> 23) + 1;
    int32_t grain = smaller((int32_t)(fixed >> 23) - 23 + __builtin_ctz(fixed | F32_MIN_NORMAL),
                            (int32_t)(last >> 23) - (int32_t)e.fraction_bits);
    return rebias(e) && top - grain < 24;
}

// A sum's block may end with an infinity and the NaNs.
static bool answer_sums(const struct rules *r, enum vector_screen screen, struct run run,
                        uint16_t *restrict want) {
    if (!(sums_are_exact(r->format, run) ? answer_with(*r, EXACT_SUM, 10, run, want)
                                         : answer(r, screen, run, want)))
        return false;
    for (uint32_t i = run.end + 1; i < BLOCK; i++)
        want[i] = (uint16_t)nan_code(r->format);
    if (run.end + 1 < BLOCK)
        want[run.end + 1] = (uint16_t)(infinity_code(r->format) | (run.last & F32_SIGN) >> 16);
    return true;
}

static bool answer_arithmetic(const struct rules *r, uint16_t a, uint16_t b, const uint16_t *moving,
                              uint16_t *restrict want) {
    struct encoding e = r->format;
    bool is_sum = r->screen != SCREEN_MUL && r->screen != SCREEN_DIV, is_fma = r->screen == SCREEN_FMA;
    bool ends_finite = is_finite(e, moving[BLOCK - 1]), starts_normal = moving[0] & infinity_code(e);
    if (code_is_nan(e, a) || (is_fma && code_is_nan(e, b))) {
        count_from((uint16_t)nan_code(e), 0, want);
        return true;
    }
    // bf16's subnormals count up in binary32 as its other numbers do.
    if (!is_finite(e, a) || !is_finite(e, b) || (!is_sum && !ends_finite) ||
        (!starts_normal && (!is_sum || rebias(e))))
        return false;
    struct run run = {widen(e, a), f32_bits(widen(e, moving[0])) ^ (r->screen == SCREEN_SUB ? F32_SIGN : 0),
                      BLOCK - 1 - (ends_finite ? 0 : (uint32_t)min_normal_code(e))};
    if (!is_fma)
        return run.fixed != 0 &&
               (is_sum ? answer_sums(r, SCREEN_ADD, run, want) : answer(r, r->screen, run, want));
    // A product too small for binary32 stands as its odd neighbour, which no boundary of a sum lies beside.
    // From 2^129 no c can bring it back into range.
    double product = (double)run.fixed * widen(e, b), size = f64_magnitude(product);
    run.fixed = size < 0x1p128 ? f32_of(from_f64(product).odd) : (float)product;
    return (size < 0x1p128 || size >= 0x1p129) && answer_sums(r, SCREEN_FMA, run, want);
}

bool FOR_ISA(block_counted)(const struct rules *r, const struct block *block, uint16_t *restrict want) {
    struct encoding e = r->operand;
    if (e.width == 32)
        return (e.kind != KIND_FLOAT || is_finite(e, block->a.u32[0])) &&
               answer(r, r->screen, (struct run){0, block->a.u32[0], BLOCK - 1}, want);
    return r->screen <= SCREEN_FMA &&
           answer_arithmetic(r, block->a.u16[0], block->b.u16[0],
                             r->screen == SCREEN_FMA ? block->c.u16 : block->b.u16, want);
}
