// Short branch-free loops over a block, for the compiler to vectorise. Steps that fit 16-bit lanes are kept
// apart from those that need 32, and steps that a contract or a block does not need are left out.
#include "checks/screen/block.h"
#include "checks/check.h"
#include "checks/screen/array_block.h"
#include "checks/screen/fault_model.h"
#include "checks/screen/for_format.h"
#include "checks/screen/isa_names.h"
#include "checks/screen/ordinary.h"
#include "checks/screen/quantize_block.h"

#ifdef __FAST_MATH__
#error "The screens need IEEE arithmetic: build conform without -ffast-math"
#endif

#define EACH_LANE for (int i = 0; i < BLOCK; i++)

PORTABLE struct operands lane(const struct block *block, uint32_t bytes, int i) {
    if (bytes == 2)
        return operands_of(block->a.u16[i], block->b.u16[i], block->c.u16[i]);
    return operands_of(bytes == 4 ? block->a.u32[i] : block->a.u64[i], 0, 0);
}

PORTABLE void answer_lanes(struct rules r, uint32_t bytes, const struct block *block,
                           uint16_t *restrict want) {
    if (r.round == ROUND_EVEN) {
        r = with_rounding(r, ROUND_EVEN);
        EACH_LANE want[i] = unclamped_answer(r, lane(block, bytes, i));
    } else {
        r.round = ROUNDING_COUNT; // any mode: the rounder says which
        EACH_LANE want[i] = unclamped_answer(r, lane(block, bytes, i));
    }
}

PORTABLE void locate_lanes(struct rules r, uint32_t bytes, const struct block *block,
                           uint32_t *restrict position) {
    EACH_LANE position[i] = true_position(r.format, evaluate(r, lane(block, bytes, i)));
}

PORTABLE void fixed_route_lanes(struct rules r, enum route route, uint32_t bytes, const struct block *block,
                                uint16_t *restrict want) {
    r.round = ROUNDING_COUNT;
    r.route = route;
    EACH_LANE want[i] = routed_answer(r, lane(block, bytes, i));
}

PORTABLE void route_lanes(struct rules r, uint32_t bytes, const struct block *block,
                          uint16_t *restrict want) {
    if (r.route == ROUTE_UNFUSED && r.screen == SCREEN_FMA)
        fixed_route_lanes(r, ROUTE_UNFUSED, bytes, block, want);
    else if (r.route == ROUTE_F64 && (r.screen == SCREEN_FMA || bytes == 8))
        fixed_route_lanes(r, ROUTE_F64, bytes, block, want);
    else
        fixed_route_lanes(r, ROUTE_F32, bytes, block, want);
}

// Returns a key that no result's error exceeds.
PORTABLE uint32_t ordinary_lanes(struct rules r, uint32_t bytes, const struct block *block,
                                 uint16_t *restrict code, uint16_t *restrict rest, uint16_t *restrict size) {
    r.format = SCREENED_BF16;
    r = with_rounding(r, ROUND_EVEN);
    int32_t farthest = 0, worst = -ORDINARY_KEY_BIAS;
    EACH_LANE {
        uint32_t truth = evaluate(r, lane(block, bytes, i)).odd;
        int32_t distance = ordinary_distance(truth, block->result.u16[i]);
        farthest = larger(farthest, distance);
        worst = larger(worst, ordinary_ratio(truth, distance));
        size[i] = size_of_key(r.format,
                              distance ? (uint32_t)ordinary_ratio(truth, distance) + ORDINARY_KEY_BIAS : 0);
        code[i] = position_code(r.format, truth);
        rest[i] = position_rest(r.format, truth);
    }
    return farthest < (int32_t)F32_INFINITY ? (uint32_t)worst + ORDINARY_KEY_BIAS : UINT32_MAX;
}

#define DEFINE_STEP(step, Output, name, bytes)                                                               \
    static void step##_##name(struct rules r, const struct block *block, Output output[restrict]) {          \
        r.screen = SCREEN_##name;                                                                            \
        FOR_FORMAT(r, step##_lanes(r, bytes, block, output))                                                 \
    }
#define DEFINE_STEPS(name, bytes)                                                                            \
    DEFINE_STEP(answer, uint16_t, name, bytes)                                                               \
    DEFINE_STEP(locate, uint32_t, name, bytes)                                                               \
    DEFINE_STEP(route, uint16_t, name, bytes)                                                                \
    static uint32_t ordinary_##name(struct rules r, const struct block *block, uint16_t *restrict code,      \
                                    uint16_t *restrict rest, uint16_t *restrict size) {                      \
        r.screen = SCREEN_##name;                                                                            \
        return ordinary_lanes(r, bytes, block, code, rest, size);                                            \
    }
SCREENS(DEFINE_STEPS)

#define LIST_STEPS(name, bytes)                                                                              \
    [SCREEN_##name] = {answer_##name, locate_##name, route_##name, ordinary_##name},
static const struct {
    void (*answer)(struct rules, const struct block *, uint16_t *restrict);
    void (*locate)(struct rules, const struct block *, uint32_t *restrict);
    void (*route)(struct rules, const struct block *, uint16_t *restrict);
    uint32_t (*ordinary)(struct rules, const struct block *, uint16_t *restrict, uint16_t *restrict,
                         uint16_t *restrict);
} steps[SCREEN_COUNT] = {SCREENS(LIST_STEPS)};

static void right_answers(struct rules r, const struct block *block, uint16_t *restrict want) {
    steps[r.screen].answer(r, block, want);
    if (r.clamp.active)
        EACH_LANE want[i] = clamped(r, want[i]);
}

static bool all_exact(const struct rules *rules, const struct block *block, bool counted) {
    struct rules r = *rules;
    _Alignas(64) uint16_t want[BLOCK];
    uint16_t differs = 0;
    if (!counted || r.clamp.active || r.flushed_operands || !FOR_ISA(block_counted)(rules, block, want))
        right_answers(r, block, want);
    EACH_LANE differs |= mismatch(r, block->result.u16[i], want[i]);
    return !differs;
}

PORTABLE uint32_t measure(struct rules r, const uint32_t *position, const uint16_t *got,
                          uint16_t *restrict code, uint16_t *restrict rest, uint32_t *restrict key) {
    uint32_t worst = 0;
    EACH_LANE {
        code[i] = position_code(r.format, position[i]);
        rest[i] = position_rest(r.format, position[i]);
        key[i] = error_key(r.format, position[i], got[i]);
        worst = key[i] > worst ? key[i] : worst;
    }
    return worst;
}

// Returns an upper bound on the error keys of the results that are not exact.
static uint32_t gather_rounding(struct rules r, const struct block *block, uint16_t *restrict seen,
                                uint32_t *restrict key) {
    _Alignas(64) uint32_t position[BLOCK];
    _Alignas(64) uint16_t code[BLOCK], rest[BLOCK], unclamped[BLOCK];
    const uint16_t *got = block->result.u16;
    uint32_t worst = 0;
    steps[r.screen].locate(r, block, position);
    if (r.clamp.active) {
        steps[r.screen].answer(r, block, unclamped);
        EACH_LANE position[i] = clamped_position(r, position[i], unclamped[i]);
    }
    FOR_FORMAT(r, worst = measure(r, position, got, code, rest, key))
    EACH_LANE seen[i] = rounding_evidence(r, code[i], rest[i], got[i]);
    if (r.clamp.active)
        EACH_LANE seen[i] |= clamp_evidence(r, unclamped[i], got[i]);
    return worst;
}

static void gather_route(struct rules r, const struct block *block, uint16_t *restrict seen) {
    _Alignas(64) uint16_t routed[BLOCK];
    r.route = ROUTE_F32;
    steps[r.screen].route(r, block, routed);
    EACH_LANE seen[i] |= bits_if(mismatch(r, block->result.u16[i], routed[i]) == 0, SEEN_EXCUSE);
}

static uint32_t count_matches(const struct rules *fault_model, const struct block *block) {
    struct rules r = *fault_model;
    _Alignas(64) uint16_t want[BLOCK];
    uint16_t matches = 0;
    (r.route ? steps[r.screen].route : right_answers)(r, block, want);
    for (int i = 0; i < BLOCK && r.swapped_lanes; i += 2) {
        uint16_t low = want[i];
        want[i] = want[i + 1];
        want[i + 1] = low;
    }
    EACH_LANE matches += mismatch(r, block->result.u16[i], want[i]) == 0;
    return matches;
}

static void gather_compares(struct rules r, const struct block *block, uint16_t *restrict seen) {
    EACH_LANE {
        uint16_t a = block->a.u16[i], b = block->b.u16[i], got = block->result.u16[i];
        seen[i] = bits_if(got != compare(r, a, b), compare_evidence(r, a, b, got));
    }
}

enum { HAS_SUBNORMAL = 1, HAS_NOT_FINITE = 2 };

#define DEFINE_FOR_WIDTH(bits)                                                                               \
    static int unusual_u##bits(struct encoding e, const union lanes *x) {                                    \
        uint##bits##_t magnitude = (uint##bits##_t)nan_code(e), least = magnitude, most = 0;                 \
        EACH_LANE {                                                                                          \
            uint##bits##_t size = x->u##bits[i] & magnitude, below = (uint##bits##_t)(size - 1);             \
            least = below < least ? below : least;                                                           \
            most = size > most ? size : most;                                                                \
        }                                                                                                    \
        return (least < min_normal_code(e) - 1 ? HAS_SUBNORMAL : 0) |                                        \
               (most >= infinity_code(e) ? HAS_NOT_FINITE : 0);                                              \
    }                                                                                                        \
    static void flush_u##bits(struct encoding e, const union lanes *x, union lanes *restrict flushed,        \
                              uint16_t *restrict changed) {                                                  \
        uint##bits##_t exponent = (uint##bits##_t)infinity_code(e), sign = (uint##bits##_t)sign_bit(e);      \
        EACH_LANE {                                                                                          \
            uint##bits##_t value = x->u##bits[i];                                                            \
            flushed->u##bits[i] = (uint##bits##_t)(value & exponent) ? value : value & sign;                 \
            changed[i] |= flushed->u##bits[i] != value;                                                      \
        }                                                                                                    \
    }
DEFINE_FOR_WIDTH(16)
DEFINE_FOR_WIDTH(32)
DEFINE_FOR_WIDTH(64)
#define FOR_WIDTH(function, e)                                                                               \
    ((e).width == 64 ? function##_u64 : (e).width == 32 ? function##_u32 : function##_u16)

static int unusual_operands(struct rules r, const struct block *block) {
    const union lanes *operands[] = {&block->a, &block->b, &block->c};
    int found = 0;
    for (uint32_t k = 0; k < screen_arity(r) && r.operand.kind == KIND_FLOAT; k++)
        found |= FOR_WIDTH(unusual, r.operand)(r.operand, operands[k]);
    return found;
}

static void gather_flushes(struct rules r, const struct block *block, uint16_t *restrict seen) {
    struct block flushed;
    const union lanes *operands[] = {&block->a, &block->b, &block->c};
    union lanes *copies[] = {&flushed.a, &flushed.b, &flushed.c};
    _Alignas(64) uint16_t changed[BLOCK] = {0}, want[BLOCK];
    for (uint32_t k = 0; k < screen_arity(r); k++)
        FOR_WIDTH(flush, r.operand)(r.operand, operands[k], copies[k], changed);
    right_answers(r, &flushed, want);
    EACH_LANE seen[i] |= bits_if(changed[i] != 0, flush_evidence(r, want[i], block->result.u16[i]));
}

static void flush_in_place(const struct rules *r, struct block *block) {
    union lanes *operands[] = {&block->a, &block->b, &block->c}, flushed;
    _Alignas(64) uint16_t changed[BLOCK] = {0};
    for (uint32_t k = 0; k < screen_arity(*r) && r->operand.kind == KIND_FLOAT; k++) {
        FOR_WIDTH(flush, r->operand)(r->operand, operands[k], &flushed, changed);
        memcpy(operands[k], &flushed, (size_t)BLOCK * storage_bytes(r->operand));
    }
}

// Turns the evidence into verdicts, in place.
static void weigh(struct allowance allowance, struct block_verdicts *restrict out) {
    uint16_t present = 0;
    EACH_LANE {
        // Later steps add evidence to every lane, but only the first says whether a result is exact.
        uint16_t seen = out->verdict[i], any_cause = seen & (CAUSE_BITS & ~CAUSE_BIT(INPUT_FLUSHED));
        out->verdict[i] = bits_if(any_cause != 0, verdict_of(seen, allowance));
        present |= out->verdict[i];
    }
    out->present = present;
}

static void classify_any(struct rules r, const struct block *block, int found,
                         struct block_verdicts *restrict out) {
    uint16_t *seen = out->verdict;
    out->worst_key = 0;
    if (r.screen == SCREEN_COMPARE) {
        gather_compares(r, block, seen);
        memset(out->error_size, 0, sizeof out->error_size);
    } else {
        out->worst_key = gather_rounding(r, block, seen, out->error_key);
        EACH_LANE out->error_size[i] = size_of_key(r.format, out->error_key[i]);
        if (has_bound(r))
            EACH_LANE seen[i] |= bound_evidence(r, out->error_key[i]);
        if (r.via_f32)
            gather_route(r, block, seen);
        if (r.loose_order)
            EACH_LANE seen[i] |= order_evidence(r, block->a.u16[i], block->b.u16[i], block->result.u16[i]);
    }
    if (found & HAS_SUBNORMAL)
        gather_flushes(r, block, seen);
    weigh(r.allowance, out);
}

static uint16_t count_equal(const uint16_t *verdict, uint16_t value) {
    uint16_t count = 0;
    EACH_LANE count += verdict[i] == value;
    return count;
}

// Returns whether the shortcut held. It keeps no keys, so it cannot name a new worst result.
static bool classify_ordinary(struct rules r, const struct block *block, double worst_so_far,
                              struct block_verdicts *restrict out) {
    if (rebias(r.format) || r.screen == SCREEN_COMPARE || r.round != ROUND_EVEN || has_bound(r) ||
        r.via_f32 || r.clamp.active)
        return false;
    _Alignas(64) uint16_t code[BLOCK], rest[BLOCK];
    uint32_t worst = steps[r.screen].ordinary(r, block, code, rest, out->error_size);
    uint16_t highest = 0, present = 0;
    EACH_LANE {
        uint16_t height = (uint16_t)(magnitude_of(SCREENED_BF16, code[i]) - ORDINARY_FROM);
        highest = height > highest ? height : highest;
        out->verdict[i] = ordinary_verdict(code[i], rest[i], block->result.u16[i]);
        present |= out->verdict[i];
    }
    out->present = present;
    out->worst_key = 0;
    bool measured = present & (CAUSE_BIT(TIE) | CAUSE_BIT(NEIGHBOUR) | CAUSE_BIT(GROSS));
    return highest < ORDINARY_BELOW - ORDINARY_FROM &&
           !(measured && error_of_key(r.format, worst) > worst_so_far);
}

static void count_verdicts(struct block_verdicts *restrict out) {
    uint16_t inexact = 0;
    memset(out->counts, 0, sizeof out->counts);
    for (uint32_t causes = out->present & CAUSE_BITS; causes; causes &= causes - 1)
        for (int bin = __builtin_ctz(causes); bin < (out->present & VERDICT_WITHIN ? BIN_COUNT : CAUSE_COUNT);
             bin += CAUSE_COUNT)
            inexact += out->counts[bin] = count_equal(out->verdict, verdict_of_bin(bin));
    out->exact = out->present & VERDICT_UNSETTLED ? count_equal(out->verdict, 0) : BLOCK - inexact;
}

static void classify(const struct rules *rules, const struct block *block, bool counted, double worst_so_far,
                     struct block_verdicts *restrict out) {
    if (!counted || !FOR_ISA(classify_near)(rules, block, worst_so_far, out)) {
        int found = unusual_operands(*rules, block);
        if (found || !classify_ordinary(*rules, block, worst_so_far, out))
            classify_any(*rules, block, found, out);
    }
    count_verdicts(out);
}

PORTABLE void narrow_fill(struct rules r, const uint32_t *wide, uint16_t *restrict want) {
    if (r.round == ROUND_EVEN) {
        r = with_rounding(r, ROUND_EVEN);
        EACH_LANE want[i] = narrow(r, wide[i]);
    } else {
        r.round = ROUNDING_COUNT;
        EACH_LANE want[i] = narrow(r, wide[i]);
    }
}

static void fill_answers(const struct fill_rule *rule, uint64_t counter, union lanes *restrict want) {
    struct fill_rule r = *rule;
    _Alignas(64) uint32_t wide[BLOCK];
    uint32_t *words = r.narrowing.format.width == 32 ? want->u32 : wide;
    uint64_t y = counter * r.key;
    for (int i = 0; i < BLOCK; i++, y += r.key)
        words[i] = squares32_of(y, r.key);
    if (r.narrowing.format.kind == KIND_FLOAT)
        EACH_LANE words[i] = fill_f32(r, words[i]);
    if (words == wide) {
        FOR_FORMAT(r.narrowing, narrow_fill(r.narrowing, wide, want->u16))
    }
}

static bool fill_reaches(struct encoding e, const union lanes *want, int64_t upper) {
    int32_t highest = INT32_MIN;
    if (e.width == 32)
        EACH_LANE highest = larger(highest, (int32_t)code_steps(e, want->u32[i]));
    else
        EACH_LANE highest = larger(highest, signed_value(e, want->u16[i]));
    return highest >= upper;
}

const struct block_screens FOR_ISA(block_screens) = {
    FOR_ISA(block_counted),  flush_in_place, all_exact,    classify,
    count_matches,           fill_answers,   fill_reaches, &FOR_ISA(array_loops),
    &FOR_ISA(quantize_loops)};
