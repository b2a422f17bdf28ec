#include "checks/stochastic/plan.h"
#include "checks/stochastic/bias.h"

// MPFR is asked about each repeated input. The proof in bias.c counts on the limit for a hidden generator.
enum { MOST_REPEATED_BITS = 20, MOST_CHOSEN_BITS = 18 };

static const char *problem_of_word(const struct check *check) {
    struct random_terms r = check->contract.random;
    if (!r.random_bits)
        return r.used_bits || r.word_bits || r.word_shift
                   ? "used_bits, word_bits and word_shift describe a random word; give its random_bits"
                   : NULL;
    if (r.hidden_bits)
        return "hidden_bits is for a hidden generator; with random_bits, a lower resolution is used_bits";
    if (operation_arity(check->op) == MOST_VALUES)
        return "there is no room for a random word after three operands; use a hidden generator (random_bits 0)";
    if (r.used_bits > r.random_bits)
        return "used_bits cannot be more than random_bits";
    if (r.word_bits && r.word_bits != 8 && r.word_bits != 16 && r.word_bits != 32)
        return "word_bits is 8, 16 or 32";
    if (r.random_bits + r.word_shift > (r.word_bits ? r.word_bits : MOST_RANDOM_BITS))
        return "random_bits and word_shift add up to more than the word's bits";
    return check->packed && r.word_bits == 8 ? "each lane's word has 16 or 32 bits" : NULL;
}

static const char *problem_of_rounding(const struct check *check) {
    struct contract c = check->contract;
    if (check->op->prototype)
        return "it is for operations on single values";
    if (!(check_rounds(check) || check->op->kind == OPERATION_CONVERT) ||
        check->op->kind == OPERATION_COMPLEX)
        return "it is for an operation that rounds its result once";
    if (check->against)
        return "it takes no 'against', since two right rounders may round away for different words";
    if (c.ulp || check->profile || !bounds_are_plain(check))
        return "it takes no error bound; for a result that is approximate before it is rounded, lower used_bits or hidden_bits";
    if (c.via_f32)
        return "it takes no via_f32; a rounding to f32 moves the fraction by less than the resolution, or else lower used_bits";
    return problem_of_word(check);
}

bool validate_stochastic(const struct check *check, GError **error) {
    if (!check_is_stochastic(check))
        return !memcmp(&check->contract.random, &(struct random_terms){0}, sizeof check->contract.random) ||
               fail(error, FAULT_INPUT, "random_bits and the terms beside it go with round sr");
    const char *problem = problem_of_rounding(check);
    return !problem || fail(error, FAULT_INPUT, "%s with round sr: %s", check->op->name, problem);
}

bool stochastic_has_runs(const struct check *check) {
    struct encoding from = operand_encoding(check, 0), to = check->format->encoding;
    return check->op->kind == OPERATION_CONVERT && !check->packed && from.kind == KIND_FLOAT &&
           from.width == 32 && !from.padding && (to.width <= 16 || to.padding);
}

// With 2^(2h + 4) draws, chance hides a bias about as large as the resolution 2^-h.
static uint32_t draw_bits(const struct check *check, enum depth depth) {
    return CLAMP(2 * resolution_bits(check) + 4, 16,
                 depth <= DEPTH_QUICK  ? 16u
                 : depth == DEPTH_FULL ? 28u
                                       : 24u);
}

// A sample has no runs, so MPFR is asked about each input. That of a wide operand is a step smaller than
// usual.
static struct space single_inputs(const struct check *check, struct domain values, enum depth depth) {
    if (values.arity == 1 && values.operand.width >= 32 && (depth == DEPTH_QUICK || depth == DEPTH_SAMPLE))
        depth--;
    return (stochastic_has_runs(check) ? space_plan : space_plan_unscreened)(values, depth);
}

struct space stochastic_space(const struct check *check, enum depth depth, uint64_t seed) {
    static const int budgets[] = {[DEPTH_BRIEF] = 20,
                                  [DEPTH_QUICK] = 24,
                                  [DEPTH_SAMPLE] = 28,
                                  [DEPTH_STANDARD] = 32,
                                  [DEPTH_FULL] = 36};
    struct random_terms r = check->contract.random;
    struct domain values = check_domain(check, seed);
    struct encoding word =
        r.random_bits ? word_format(check)->encoding : (struct encoding){KIND_UNSIGNED, 32};
    uint64_t taken = ((UINT64_C(1) << r.random_bits) - 1) << r.word_shift;
    struct random_words words = {r.random_bits ? (uint32_t)r.random_bits : draw_bits(check, depth),
                                 (uint32_t)r.random_bits, (uint32_t)r.word_shift,
                                 r.word_bits ? (uint32_t)(all_bits(word) & ~taken) : 0,
                                 check->op->kind == OPERATION_CONVERT};
    // A hidden generator runs on one thread, so it gets less.
    int repeat = (int)words.repeat_bits,
        room = budgets[depth] - 2 * (!r.random_bits && depth > DEPTH_QUICK) - repeat;
    words.every_input = room >= 0 && domain_size(&values) <= UINT64_C(1) << MIN(room, MOST_REPEATED_BITS);
    // Even the longest words get a few inputs.
    int least = CLAMP(budgets[depth] + (depth <= DEPTH_QUICK ? 2 : 0) - repeat, 3, 6),
        chosen = CLAMP(room, least, MOST_CHOSEN_BITS);
    if (depth <= DEPTH_QUICK)
        chosen = MAX(MIN(chosen, 14), 13 - repeat);
    return space_of_words(single_inputs(check, values, depth), call_domain(check, seed), words,
                          UINT64_C(1) << chosen);
}
