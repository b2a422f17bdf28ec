#include "checks/screen/table.h"
#include "checks/oracle.h"
#include <math.h>

struct table *table_new(const struct check *check) {
    uint32_t shift = (uint32_t)table_shift(check->format->encoding), count = 2u << (32 - shift);
    struct table *table = g_malloc(sizeof *table + count * sizeof *table->answers);
    *table = (struct table){shift, count};
    for (uint32_t i = 0; i < count; i++)
        table->answers[i] = (uint32_t)oracle_answer(check, operands_of(i >> 1 << shift | (i & 1), 0, 0));
    return table;
}

static uint32_t answer_for(const struct table *table, uint32_t input) {
    return table->answers[table_class(input, table->shift)];
}

static uint32_t result_at(const struct check *check, const struct block *block, uint32_t i) {
    return (uint32_t)load_bits(&block->result, storage_bytes(check->format->encoding), i);
}

static bool is_answer(const struct check *check, uint32_t got, uint32_t want) {
    return got == want || oracle_same(check, got, want);
}

uint32_t table_matches(const struct table *table, const struct check *check, const struct block *block,
                       bool counted, uint32_t swapped) {
    // All but the first of a counted block are in one class, and a sound subject gives them one result.
    size_t bytes = storage_bytes(check->format->encoding);
    const char *second = (const char *)&block->result + bytes;
    if (counted && !memcmp(second, second + bytes, (BLOCK - 2) * bytes))
        return is_answer(check, result_at(check, block, 0), answer_for(table, block->a.u32[0])) +
               is_answer(check, result_at(check, block, 1), answer_for(table, block->a.u32[1])) *
                   (BLOCK - 1u);
    uint32_t matches = 0;
    for (uint32_t i = 0; i < BLOCK; i++)
        matches += is_answer(check, result_at(check, block, i), answer_for(table, block->a.u32[i ^ swapped]));
    return matches;
}

// A bound can fall inside a class, and then nothing is remembered.
uint16_t table_verdict(const struct table *table, const struct check *check, struct verdict_memo *memo,
                       uint32_t input, uint32_t got) {
    uint64_t key = ((uint64_t)table_class(input, table->shift) + 1) << 32 | got;
    size_t slot = key * 0x9e3779b97f4a7c15u >> 52;
    if (got == answer_for(table, input))
        return 0;
    if (memo->keys[slot] != key || check->contract.ulp > 0 || !bounds_are_plain(check)) {
        memo->keys[slot] = key;
        memo->verdicts[slot] = judge(check, operands_of(input, 0, 0), got).verdict;
    }
    return memo->verdicts[slot];
}

// As the judge measures it, in binary64: the audit holds the worst against MPFR's.
static double error_of(const struct check *check, uint32_t input, uint32_t got, uint32_t want) {
    static const struct encoding F32 = {KIND_FLOAT, 32, 23};
    struct encoding e = check->format->encoding;
    struct real truth =
                    real_decode(F32, check->contract.must_flush_inputs ? flush_subnormal(F32, input) : input),
                result = real_decode(e, got);
    if (truth.class == REAL_NAN || is_nan(e, want) || result.class > REAL_FINITE || got > all_bits(e))
        return 0;
    if (want != real_round(e, truth, check->contract.round))
        truth = real_decode(e, want);
    if (truth.class == REAL_INFINITE || is_beyond(e, truth))
        return 0;
    truth.negative = truth.negative && e.specials != SPECIALS_SCALE;
    int binade = truth.class == REAL_ZERO ? least_exponent(e) : MAX(truth.exponent, least_exponent(e));
    return ldexp(fabs(real_value(result) - real_value(truth)), kept_fraction(e) - binade);
}

void table_judge_block(const struct table *table, const struct check *check, const struct block *block,
                       uint64_t start, struct table_share share) {
    struct encoding f32 = operand_encoding(check, 0);
    bool plain = bounds_are_plain(check);
    for (uint32_t i = 0; i < BLOCK; i++) {
        uint32_t input = block->a.u32[i], got = result_at(check, block, i);
        struct judgement j = {0};
        if (plain)
            j.verdict = table_verdict(table, check, share.memo, input, got);
        else if (got != answer_for(table, input))
            j = judge(check, operands_of(input, 0, 0), got);
        uint16_t verdict = j.verdict;
        share.tally->bound_used = MAX(share.tally->bound_used, j.bound_used);
        struct indexed_result s = {start + i, got};
        tally_count(share.tally, verdict, s);
        if (!verdict)
            continue;
        double error = error_of(check, input, got, answer_for(table, input));
        tally_worst(share.tally, error, s);
        error_map_add(
            share.error_map, f32, 1,
            (struct inexact){s.index, got, operands_of(input, 0, 0), verdict, size_of_error(error)});
    }
}
