#include "checks/formula/truth.h"
#include "operations/formula/arb.h"
#include "operations/formula/defined.h"
#include "operations/formula/rational.h"

// Judging, auditing and diagnosing ask about the same inputs, so enclosures are kept in a table that all
// threads share. It has room for all inputs of a 16-bit operand, four times over.
enum { MEMO_SLOTS = 1 << 18 };

struct memo_key {
    const struct formula *formula;
    uint64_t significands[MOST_VALUES];
    int32_t exponents[MOST_VALUES];
    uint32_t rest; // the classes and signs, the precision and the mode
};

struct kept_end {
    int32_t kind, exponent;
};

struct memo {
    gint lock;
    uint16_t next_bits, unknown;
    struct memo_key key;
    struct kept_end ends[2];
    mp_limb_t limbs[2][ENCLOSURE_BITS / GMP_NUMB_BITS];
};

static struct memo *memo_slot(const struct memo_key *key, struct operands x) {
    static struct memo *memos;
    if (g_once_init_enter(&memos))
        g_once_init_leave(&memos, g_new0(struct memo, MEMO_SLOTS));
    const uint64_t parts[] = {(uintptr_t)key->formula, key->rest >> 3 * MOST_VALUES, x.a >> 16, x.b, x.c};
    uint64_t hash = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        hash = (hash ^ hash >> 29 ^ parts[i]) * 0x9e3779b97f4a7c15u;
    return &memos[((hash >> 40) + (x.a & UINT16_MAX)) % MEMO_SLOTS];
}

static struct memo_key key_of(const struct formula *formula, const struct formula_input *input,
                              uint32_t bits) {
    struct memo_key key = {formula, .rest = bits << 1 | input->rounds_down};
    for (uint32_t i = 0; i < MOST_VALUES; i++) {
        key.significands[i] = input->variables[i].significand;
        key.exponents[i] = input->variables[i].exponent;
        key.rest = key.rest << 3 | (uint32_t)input->variables[i].class << 1 | input->variables[i].negative;
    }
    return key;
}

static void set_ends(struct enclosure *e, struct kept_end low, struct kept_end high) {
    mpfr_custom_init_set(e->low, low.kind, low.exponent, ENCLOSURE_BITS, e->limbs[0]);
    mpfr_custom_init_set(e->high, high.kind, high.exponent, ENCLOSURE_BITS, e->limbs[1]);
}

static bool recall(struct memo *memo, const struct memo_key *key, struct enclosure *e) {
    if (!g_bit_trylock(&memo->lock, 0))
        return false;
    bool found = !memcmp(&memo->key, key, sizeof *key);
    if (found) {
        e->next_bits = memo->next_bits;
        e->unknown = memo->unknown;
        memcpy(e->limbs, memo->limbs, sizeof e->limbs);
        set_ends(e, memo->ends[0], memo->ends[1]);
    }
    g_bit_unlock(&memo->lock, 0);
    return found;
}

static struct kept_end kept(mpfr_srcptr end) {
    return (struct kept_end){mpfr_custom_get_kind(end), mpfr_regular_p(end) ? (int32_t)mpfr_get_exp(end) : 0};
}

static void remember(struct memo *memo, const struct memo_key *key, const struct enclosure *e) {
    if (!g_bit_trylock(&memo->lock, 0))
        return;
    memo->key = *key;
    memo->next_bits = (uint16_t)e->next_bits;
    memo->unknown = e->unknown;
    memo->ends[0] = kept(e->low);
    memo->ends[1] = kept(e->high);
    memcpy(memo->limbs, e->limbs, sizeof e->limbs);
    g_bit_unlock(&memo->lock, 0);
}

static struct formula_input input_of(const struct check *check, struct operands x) {
    const uint64_t codes[MOST_VALUES] = {x.a, x.b, x.c};
    struct formula_input input = {.rounds_down = check->contract.round == ROUND_DOWN};
    for (uint32_t i = 0; i < MIN(operation_arity(check->op), MOST_VALUES); i++)
        input.variables[i] = real_decode(operand_encoding(check, i), codes[i]);
    return input;
}

void truth_enclose(const struct check *check, struct operands x, uint32_t bits, struct enclosure *enclosure) {
    // Each door has called oracle_open, and reported a missing library.
    if (!arb_open(NULL))
        g_assert_not_reached();
    const struct formula *formula = operation_formula(check->op, check->format);
    struct formula_input input = input_of(check, x);
    struct memo_key key = key_of(formula, &input, bits);
    struct memo *memo = memo_slot(&key, x);
    if (recall(memo, &key, enclosure))
        return;
    formula_enclose(formula, &input, bits, enclosure);
    remember(memo, &key, enclosure);
}

void truth_enclose_with_zeros_reversed(const struct check *check, struct operands x, uint32_t bits,
                                       struct enclosure *enclosure) {
    struct formula_input input = input_of(check, x);
    input.zeros_reversed = true;
    formula_enclose(operation_formula(check->op, check->format), &input, bits, enclosure);
}

void truth_enclose_tightly(const struct check *check, struct operands x, struct enclosure *e) {
    for (truth_enclose(check, x, 0, e); e->next_bits && !enclosure_is_tight(e);)
        truth_enclose(check, x, e->next_bits, e);
}

// Zero, or else the value with the fewest bits. An identity, such as exp(log(a)), has that value.
static void simplest_within(const struct enclosure *e, mpfr_ptr value) {
    if (!mpfr_less_p(e->low, e->high)) {
        mpfr_set(value, e->low, MPFR_RNDN);
        return;
    }
    mpfr_set_zero(value, 1);
    if (mpfr_sgn(e->low) <= 0 && mpfr_sgn(e->high) >= 0)
        return;
    bool negative = mpfr_signbit(e->low);
    for (mpfr_prec_t bits = 1; bits <= ENCLOSURE_BITS; bits++) {
        mp_limb_t limbs[ENCLOSURE_BITS / GMP_NUMB_BITS];
        mpfr_t shorter;
        mpfr_custom_init_set(shorter, MPFR_ZERO_KIND, 0, bits, limbs);
        mpfr_set(shorter, negative ? e->high : e->low, MPFR_RNDA);
        mpfr_set(value, shorter, MPFR_RNDN);
        if (mpfr_cmpabs(value, negative ? e->low : e->high) <= 0)
            return;
    }
}

static bool rounds_one_way(const struct enclosure *e, struct encoding to, enum rounding round) {
    struct real low = real_of_mpfr(e->low), high = real_of_mpfr(e->high);
    if (e->unknown || to.kind != KIND_FLOAT)
        return !e->unknown && (!mpfr_less_p(e->low, e->high) || mpfr_cmp_si_2exp(e->low, 1, 64) > 0 ||
                               mpfr_cmp_si_2exp(e->high, -1, 64) < 0);
    return low.negative == high.negative && real_round(to, low, round) == real_round(to, high, round);
}

static bool narrow_until_rounded(const struct check *check, struct operands x, bool in_f32_too,
                                 struct enclosure *e) {
    const struct encoding f32 = {KIND_FLOAT, 32, 23};
    for (uint32_t bits = 0;; bits = e->next_bits) {
        truth_enclose(check, x, bits, e);
        if (rounds_one_way(e, check->format->encoding, check->contract.round) &&
            (!in_f32_too || rounds_one_way(e, f32, ROUND_EVEN)))
            return true;
        if (!e->next_bits)
            return false;
    }
}

static bool is_assumed(const struct check *check, struct operands x) {
    const struct assumption *assumed = check->assumption;
    return assumed && assumed->x.a == x.a && assumed->x.b == x.b && assumed->x.c == x.c;
}

struct real truth_for_rounding(const struct check *check, struct operands x) {
    struct enclosure e;
    if (is_assumed(check, x))
        return real_of_mpfr(check->assumption->value);
    if (narrow_until_rounded(check, x, true, &e))
        return real_of_mpfr(e.low);
    MPFR_DECL_INIT(value, ENCLOSURE_BITS);
    simplest_within(&e, value);
    return real_of_mpfr(value);
}

void truth_in_full(const struct check *check, struct operands x, mpfr_ptr value) {
    struct enclosure e;
    if (is_assumed(check, x)) {
        mpfr_set(value, check->assumption->value, MPFR_RNDN);
        return;
    }
    truth_enclose_tightly(check, x, &e);
    simplest_within(&e, value);
}

bool truth_decides_answer(const struct check *check, struct operands x) {
    struct enclosure e;
    return narrow_until_rounded(check, x, false, &e);
}
