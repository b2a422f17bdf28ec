// The thorough screen's shortcut for a counted block whose wrong results lie in the binades of their true
// ones, as those of a wrong rounding or an approximation do. Then no special value can be the cause, and an
// error is a difference of positions. The few other results are screened one by one. Built once for each
// instruction set, as block.c is.
#include "checks/screen/block.h"
#include "checks/screen/dwarfed.h"
#include "checks/screen/for_format.h"
#include "checks/screen/isa_names.h"
#include "checks/screen/one.h"

// A block is given up after the first part that leaves too many results over.
enum { MOST_LEFT = 112, LEFT_OVER = 0x8000 };

struct halves {
    _Alignas(64) uint16_t code[PART], rest[PART];
};

// Rounding to nearest even is a constant too.
#define WITH_CONSTANTS(r, step)                                                                              \
    if ((r).round == ROUND_EVEN) {                                                                           \
        FOR_FORMAT(r, (r) = with_rounding(r, ROUND_EVEN); step)                                              \
    } else {                                                                                                 \
        FOR_FORMAT(r, step)                                                                                  \
    }

PORTABLE struct operands counted_on(enum vector_screen screen, struct operands x, uint32_t steps) {
    return screen == SCREEN_FMA        ? operands_of(x.a, x.b, (uint32_t)x.c + steps)
           : screen == SCREEN_FROM_F32 ? operands_of((uint32_t)x.a + steps, 0, 0)
                                       : operands_of(x.a, (uint32_t)x.b + steps, 0);
}

// Here a position's sign lies just above its code.
PORTABLE void locate_lanes(struct rules r, struct operands first, uint32_t *restrict positions) {
    uint32_t spare = spare_bits(r.format);
    for (uint32_t i = 0; i < PART; i++) {
        struct wide w = evaluate(r, counted_on(r.screen, first, i));
        // A sum that overflows binary32 is short of infinity, as the other operations' results are.
        bool is_sum = r.screen == SCREEN_ADD || r.screen == SCREEN_SUB;
        uint32_t position = is_sum && r.round != ROUND_EVEN ? w.odd - w.beyond : w.odd;
        int32_t magnitude = (int32_t)(position & ~F32_SIGN);
        if (rebias(r.format))
            position =
                (uint32_t)magnitude_position(r.format, magnitude) | (position & F32_SIGN) >> (16 - spare);
        // Arithmetic on bf16 gives a NaN whose top half is a NaN, and whose spare bits are clear.
        if (rebias(r.format) || r.screen == SCREEN_FROM_F32)
            position = magnitude > (int32_t)F32_INFINITY ? (uint32_t)nan_code(r.format) << spare : position;
        positions[i] = position;
    }
}

#define FOR_SCREEN(name)                                                                                     \
    case SCREEN_##name:                                                                                      \
        r.screen = SCREEN_##name;                                                                            \
        WITH_CONSTANTS(r, locate_lanes(r, first, positions))                                                 \
        return true

static bool locate(struct rules r, struct operands first, uint32_t *restrict positions) {
    switch (r.screen) {
        FOR_SCREEN(ADD);
        FOR_SCREEN(SUB);
        FOR_SCREEN(MUL);
        FOR_SCREEN(DIV);
        FOR_SCREEN(FMA);
        FOR_SCREEN(FROM_F32);
    default: return false;
    }
}

// A key is right where the result has the true one's sign and binade, or is the next code above it.
PORTABLE void measure(struct rules r, const uint32_t *positions, const uint16_t *got,
                      struct halves *restrict p, uint32_t *restrict key, uint16_t *restrict size) {
    uint32_t spare = spare_bits(r.format);
    for (int i = 0; i < PART; i++) {
        p->code[i] = (uint16_t)(positions[i] >> spare);
        p->rest[i] = position_rest(r.format, positions[i]);
    }
    for (int i = 0; i < PART; i++)
        key[i] = f32_bits((float)(int32_t)(((uint32_t)got[i] << spare) - positions[i])) & ~F32_SIGN;
    for (int i = 0; i < PART; i++)
        size[i] = (uint16_t)((uint16_t)(key[i] >> 16) - (spare << 7));
}

_Static_assert(CAUSE_GROSS == CAUSE_NEIGHBOUR + 1 && CAUSE_NEIGHBOUR == CAUSE_TIE + 1,
               "each bit is half the next");

// Returns how many results are left over, and raises `largest` to the error sizes of the others.
PORTABLE uint16_t name_causes(struct rules r, const struct halves *p, const uint16_t *got,
                              const uint16_t *size, uint16_t *restrict verdict, uint16_t *restrict largest) {
    uint16_t half = (uint16_t)(1u << (spare_bits(r.format) - 1)), left = 0, most = *largest;
    int16_t infinity = (int16_t)infinity_code(r.format);
    for (int i = 0; i < PART; i++) {
        uint16_t code = p->code[i], rest = p->rest[i], above = (uint16_t)(got[i] - code);
        int16_t t = magnitude_of(r.format, code), g = magnitude_of(r.format, got[i]);
        uint16_t right = mask16_if(above == (rest_rounds_up(r.rounder, code, rest) ? 1 : 0)) |
                         mask16_if((int16_t)(t < g ? t : g) > infinity);
        uint16_t in_binade = mask16_if((uint16_t)((uint16_t)(got[i] ^ code) >> r.format.fraction_bits) == 0);
        uint16_t near =
            (in_binade | mask16_if(above == 1)) & mask16_if(t < infinity - 1) & mask16_if(g > 0) & ~right;
        uint16_t beside = mask16_if((uint16_t)(rest < 1 ? rest : 1) >= above);
        uint16_t cause =
            CAUSE_BIT(GROSS) - (beside & (CAUSE_BIT(NEIGHBOUR) + (mask16_if(rest == half) & CAUSE_BIT(TIE))));
        uint16_t measured = size[i] & near, left_over = (uint16_t) ~(right | near);
        verdict[i] = (near & cause) | (left_over & LEFT_OVER);
        left -= left_over;
        most = measured > most ? measured : most;
    }
    *largest = most;
    return left;
}

// Where the moving operand is subnormal, the cause may be that it was flushed.
static uint16_t leave_lowest_binade(struct encoding e, uint16_t *verdict) {
    uint16_t left = 0;
    for (uint32_t i = 0; i < min_normal_code(e); i++) {
        left += verdict[i] != 0;
        verdict[i] = bits_if(verdict[i] != 0, LEFT_OVER);
    }
    return left;
}

static void weigh_bound(struct rules r, const uint32_t *key, uint16_t *restrict verdict) {
    for (int i = 0; i < PART; i++) {
        uint16_t seen = verdict[i], weighed = verdict_of(seen | bound_evidence(r, key[i]), r.allowance);
        verdict[i] = seen & CAUSE_BITS ? weighed : seen;
    }
}

// The term of a bf16 sum that stays, or else 0. Rounding to odd tips each result by its own last bit.
static double fixed_term(struct rules r, struct operands x) {
    bool is_sum = r.screen == SCREEN_ADD || r.screen == SCREEN_SUB || r.screen == SCREEN_FMA;
    if (!is_sum || rebias(r.format) || r.round == ROUND_ODD)
        return 0;
    return (double)widen(r.format, x.a) * (r.screen == SCREEN_FMA ? widen(r.format, x.b) : 1);
}

// Returns every bit that any verdict has.
static uint16_t screen_left_over(struct rules r, struct operands first, const uint16_t *got,
                                 struct block_verdicts *restrict out) {
    enum { GROUP = 128 };
    uint16_t present = 0;
    for (uint32_t i = 0; i < BLOCK; i++)
        present |= out->verdict[i];
    for (uint32_t start = 0; present & LEFT_OVER && start < BLOCK; start += GROUP) {
        uint16_t here = 0;
        for (uint32_t i = start; i < start + GROUP; i++)
            here |= out->verdict[i];
        for (uint32_t i = start; here & LEFT_OVER && i < start + GROUP; i++) {
            if (out->verdict[i] != LEFT_OVER)
                continue;
            struct screening s = screen_one(r, counted_on(r.screen, first, i), got[i]);
            present |= out->verdict[i] = s.verdict;
            out->error_key[i] = s.error_key;
            out->error_size[i] = size_of_key(r.format, s.error_key);
            out->worst_key = s.error_key > out->worst_key ? s.error_key : out->worst_key;
        }
    }
    return present & ~LEFT_OVER;
}

bool FOR_ISA(classify_near)(const struct rules *rules, const struct block *block, double worst_so_far,
                            struct block_verdicts *restrict out) {
    struct rules r = *rules;
    struct operands first = block_operands(block, screen_arity(r), r.operand, 0),
                    last = counted_on(r.screen, first, BLOCK - 1), flushed = flush_all(r.operand, last);
    if (r.via_f32 || r.fixed_nan || r.clamp.active || r.flushed_operands || flushed.a != last.a ||
        flushed.b != last.b || flushed.c != last.c)
        return false;
    _Alignas(64) uint32_t positions[PART];
    struct halves p;
    uint16_t largest = 0, left = 0, moving = (uint16_t)(r.screen == SCREEN_FMA ? first.c : first.b);
    uint16_t term = r.screen == SCREEN_SUB ? moving ^ 0x8000 : moving;
    double fixed = fixed_term(r, first);
    for (uint32_t from = 0; from < BLOCK && left <= MOST_LEFT; from += PART) {
        const uint16_t *got = block->result.u16 + from;
        uint16_t *size = out->error_size + from, *verdict = out->verdict + from;
        uint32_t *key = out->error_key + from, worst;
        struct dwarfed d;
        if (find_dwarfed(fixed, (uint16_t)(term + from), &d)) {
            // It keeps no keys, so it cannot name a new worst result.
            if (judge_dwarfed(r, d, got, verdict, size, &worst) && f32_of(worst) <= worst_so_far * 0x1p16) {
                memset(key, 0, PART * sizeof *key);
                continue;
            }
            fixed = 0;
        }
        if (!locate(r, counted_on(r.screen, first, from), positions))
            return false;
        FOR_FORMAT(r, measure(r, positions, got, &p, key, size))
        WITH_CONSTANTS(r, left += name_causes(r, &p, got, size, verdict, &largest))
        if (has_bound(r))
            weigh_bound(r, key, verdict);
    }
    if (left <= MOST_LEFT && r.screen != SCREEN_FROM_F32 && !(moving & infinity_code(r.format)))
        left += leave_lowest_binade(r.format, out->verdict);
    if (left > MOST_LEFT)
        return false;
    out->worst_key = largest ? (largest + (spare_bits(r.format) << 7)) << 16 | 0xffff : 0;
    out->present = screen_left_over(r, first, block->result.u16, out);
    return true;
}
