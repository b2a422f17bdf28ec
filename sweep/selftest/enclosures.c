#include "sweep/selftest/enclosures.h"
#include "checks/enclosure/choice.h"
#include "checks/enclosure/rank.h"
#include "checks/error_map.h"
#include "checks/oracle.h"
#include "support/parallel.h"
#include "sweep/selftest/kind.h"
#include "sweep/sources/replay.h"
#include <inttypes.h>
#include <math.h>

enum { TILES = 4, TILES_IN_FULL = 1 << 10 };

// Between them they meet polynomials, anchors, constant stretches, interval arithmetic and each kind of
// result.
static void add_checks(GArray *checks) {
    static const char *const rows[][3] = {
        {"exp", "f32", "f32"},     {"log", "f32", "f32"},   {"sin", "f32", "f32"},
        {"tanh", "f32", "f32"},    {"erf", "f16", "f32"},   {"expm1", "e4m3", "f32"},
        {"convert", "i32", "f32"}, {"pow", "bf16", "bf16"}, {"atan2", "f16", "f16"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        struct check check = {operation_find(rows[i][0]), format_find(rows[i][1]),
                              g_str_equal(rows[i][1], rows[i][2]) ? NULL : format_find(rows[i][2])};
        for (; check.contract.round < ROUNDING_COUNT && check_is_enclosed(&check); check.contract.round++)
            g_array_append_val(checks, check);
    }
}

struct check selftest_contract(const struct check *check, uint64_t number) {
    static const struct contract floats[] =
        {
            {.ulp = 0},
            {.ulp = 1, .flush_inputs = true},
            {.ulp = 0.6, .flush_results = true, .via_f32 = true},
            {.ulp = 2.3, .any_zero = true, .fixed_nan = true, .must_keep_subnormals = true},
            {.steps = 2, .flush_inputs = true, .flush_results = true, .any_zero = true},
            {.ulp = 1.5, .abs_error = 0x1p-21},
            {.rel_error = 3e-7, .saturate = true},
            {.ulp = 4, .unit_range = true, .must_flush_inputs = true, .must_flush_results = true},
            {.rel_error = 0x1p-8, .abs_error = 1e-30, .relu = true, .fixed_nan = true},
            {.ulp = 3,
             .lower_ulp = true,
             .flush_in_bound = true,
             .special_cases = SPECIAL_CASES_EXACT,
             .overflow = OVERFLOW_AS_NEXT},
            {.ulp = 1,
             .abs_error = 0x1p-11,
             .flush_in_bound = true,
             .special_cases = SPECIAL_CASES_BOUNDED,
             .overflow = OVERFLOW_EITHER},
            {.ulp = 2, .reaches_limits = true, .overflow = OVERFLOW_PAST_LARGEST},
            {.faithful = true},
        },
                                 integers[] = {
                                     {.ulp = 0},
                                     {.any_out_of_range = true, .flush_inputs = true},
                                     {.nan_to_top_bit = true, .must_flush_inputs = true},
                                 };
    struct check varied = *check;
    varied.contract = check_rounds(check) ? floats[number % G_N_ELEMENTS(floats)]
                                          : integers[number % G_N_ELEMENTS(integers)];
    varied.contract.round = check->contract.round;
    if (!has_infinity(check->format->encoding))
        varied.contract.overflow = OVERFLOW_USUAL;
    return varied;
}

struct tile_results {
    const struct check *check;
    const struct space *space;
    uint64_t start, seed;
    uint32_t results[TILE];
    struct evidence parts[TILE / BLOCK];
};

// A lone wrong result must not slip past the quick test, some are gathered, and most are not. The last block
// is wrong in one way throughout, as a real subject's is.
static uint64_t result_for(const struct tile_results *t, uint32_t i, uint64_t right) {
    static const uint32_t spacings[TILE / BLOCK] = {BLOCK, 16, 4, 1};
    uint32_t spacing = spacings[i / BLOCK],
             random = seeded_word(t->seed + 2, t->start + (spacing > 1 ? i : 0));
    struct encoding e = check_result(t->check);
    if (i % spacing != seeded_word(t->seed + 1, t->start + i / spacing) % spacing)
        return right;
    uint64_t wrong = e.kind == KIND_FLOAT
                         ? selftest_spoil(t->check, space_operands(t->space, t->start + i), right, random)
                     : random % 4 ? right + random % 5 - 2
                                  : random;
    return wrong & (UINT32_MAX >> (32 - 8 * storage_bytes(e)));
}

static void judge_block(void *context, int thread, uint64_t block) {
    (void)thread;
    struct tile_results *t = context;
    struct evidence *part = &t->parts[block];
    part->error_map = g_new0(struct error_map, 1);
    for (uint32_t i = (uint32_t)block * BLOCK; i < (block + 1) * BLOCK; i++) {
        struct operands x = space_operands(t->space, t->start + i);
        uint64_t right = oracle_answer(t->check, x), got = result_for(t, i, right);
        store_bits(t->results, storage_bytes(check_result(t->check)), i, got);
        part->tally.exact += got == right;
        if (got == right)
            continue;
        struct judgement j =
            tally_judge(&part->tally, t->check, t->space, (struct indexed_result){t->start + i, got});
        if (j.verdict)
            error_map_add_input(part->error_map, &t->space->domain,
                                (struct inexact){t->start + i, got, x, j.verdict, size_of_error(j.error)});
    }
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

// Within a tile, one result stands for all that are within a rank of it.
static bool are_within_a_rank(double screened, double judged) {
    return screened <= judged && rank_of_error(screened) + 1 >= rank_of_error(judged);
}

static const char *difference(struct evidence *screened, struct evidence *judged) {
    struct tally with_same_worst = screened->tally;
    with_same_worst.worst_error = judged->tally.worst_error;
    const char *about = selftest_difference(&with_same_worst, &judged->tally);
    if (about)
        return about;
    if (!are_within_a_rank(screened->tally.worst_error, judged->tally.worst_error))
        return "the worst error";
    if (!are_within_a_rank(screened->tally.bound_used, judged->tally.bound_used))
        return "the share of the bound";
    // Only a sample needs its sketch.
    memcpy(screened->error_map->sketch, judged->error_map->sketch, sizeof judged->error_map->sketch);
    return memcmp(screened->error_map, judged->error_map, sizeof *judged->error_map) ? "the error map" : NULL;
}

bool selftest_enclosed_tile(struct selftest *test, struct screen *screen, const struct check *check,
                            const struct space *space, uint64_t start, GError **error) {
    g_autofree struct tile_results *t = g_new0(struct tile_results, 1);
    g_autofree struct error_map *maps = g_new0(struct error_map, 2);
    struct evidence judged = {.error_map = maps}, screened = {.error_map = maps + 1, .detailed = true};
    *t = (struct tile_results){check, space, start, test->seed};
    parallel_for(test->jobs, TILE / BLOCK, judge_block, t);
    for (struct evidence *part = t->parts; part < t->parts + TILE / BLOCK; part++) {
        tally_merge(&judged.tally, &part->tally, 0);
        error_map_merge(judged.error_map, part->error_map, 1);
        g_free(part->error_map);
    }
    struct replay replay = replay_of(t->results, start);
    if (!screen_judge(screen, &(struct sweep){check, &replay.source, {1}, space, start, TILE}, &screened,
                      error))
        return false;
    test->right += judged.tally.exact;
    test->wrong += TILE - judged.tally.exact;
    const char *about = difference(&screened, &judged);
    return !about ||
           fail(error, FAULT_SYSTEM,
                "the screen and MPFR disagree on %s for %s, among the %d inputs from index %" PRIu64, about,
                check->op->name, TILE, start);
}

// The modes differ only in a table.
static uint64_t tiles_of(const struct selftest *test, const struct check *check) {
    return test->full ? TILES_IN_FULL : check->contract.round == ROUND_EVEN ? TILES : 1;
}

static uint64_t input_count(const struct selftest *test, const struct check *check) {
    return tiles_of(test, check) * TILE;
}

// Most codes of binary32 are huge or tiny, so every other tile is drawn from between 2^-8 and 2^8.
static uint64_t draw_tile(const struct space *space, uint64_t seed, uint64_t number) {
    uint64_t index = seeded_word(seed + 3, number) % space->count;
    if (number % 2 && space->domain.arity == 1 && space->domain.operand.kind == KIND_FLOAT)
        index = (index & 0x87ffffff) + ((127 - 8) << 23);
    // Likewise, with 16-bit pairs a is near 1, and b's tile starts at 2 or ends there.
    if (number % 2 && space->domain.arity == 2 && space->count >> 32 == 1)
        index = (index & 0x87ff9fff) + 0x3c002000 + (index & 0x2000);
    return index / TILE * TILE;
}

static bool run_test(struct selftest *test, const struct check *check, GError **error) {
    struct space space = check_space(check, DEPTH_STANDARD, test->seed);
    struct replay none = replay_of(NULL, 0);
    g_autoptr(Screen) screen = test->open_screen(&(struct sweep){check, &none.source, {1}, &space}, 0, error);
    for (uint64_t i = 0; screen && i < tiles_of(test, check); i++) {
        uint64_t number = g_str_hash(check->op->name) + check->contract.round * (TILES + 1ul) + i;
        struct check varied = selftest_contract(check, number + test->seed);
        if (!selftest_enclosed_tile(test, screen, &varied, &space, draw_tile(&space, test->seed, number),
                                    error))
            return false;
        test->on_progress(test->context, TILE);
    }
    return screen;
}

const struct selftest_kind enclosure_selftest = {add_checks, check_is_enclosed, input_count, run_test};
