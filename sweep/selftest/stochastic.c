// Tiles of right results, with some spoiled, meet both the screen and the judge of single results.
#include "checks/oracle.h"
#include "checks/stochastic/neighbours.h"
#include "checks/stochastic/plan.h"
#include "sweep/selftest/kind.h"
#include "sweep/sources/replay.h"
#include "sweep/stochastic/screen.h"

static void add_checks(GArray *checks) {
    static const struct {
        const char *op, *from, *format;
        struct contract contract;
        bool packed;
    } list[] = {
        {"convert", "f32", "bf16", {.random = {16}, .flush_inputs = true}},
        {"convert", "f32", "f16", {.random = {13}, .flush_results = true}, .packed = true},
        {"convert", "f32", "e4m3", {.random = {20, .word_bits = 32, .word_shift = 12}}},
        {"convert", "f32", "e2m1", {.relu = true}},
        {"add", "bf16", "bf16", {.random = {4}, .saturate = true}},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(list); i++) {
        struct check check = {operation_find(list[i].op), format_find(list[i].format),
                              format_find(list[i].from), list[i].contract, .packed = list[i].packed};
        check.contract.round = ROUND_STOCHASTIC;
        g_array_append_val(checks, check);
    }
}

static uint64_t tile_count(const struct selftest *test) {
    return test->full ? 4096 : 16;
}

static uint64_t input_count(const struct selftest *test, const struct check *check) {
    (void)check;
    return tile_count(test) * TILE;
}

// The two parts of the space take turns. A walk of all f32 is sampled where the repeated inputs lie, since
// those are in the result's range.
static uint64_t tile_start(const struct check *check, const struct space *space, uint64_t number) {
    uint64_t repeated = space_repeated_results(space), random = seeded_word(space->domain.seed + 3, number);
    if (number % 2)
        return random % (repeated / TILE) * TILE;
    uint64_t place = stochastic_has_runs(check) ? space_repeated_input(space, random).a : random * TILE;
    return repeated + place % (space->count - repeated) / TILE * TILE;
}

// The results, MPFR's tally of them, and the counts for each repeated input.
static void make_tile(const struct sweep *tile, uint32_t spacing, uint16_t *results, struct tally *tally,
                      struct count_table table) {
    const struct check *check = tile->check;
    const struct space *space = tile->space;
    for (uint64_t i = 0, index = tile->start; i < TILE; i++, index++) {
        struct operands x = space_operands(space, index);
        struct neighbours n = neighbours_of_input(check, x);
        uint32_t random = seeded_word(space->domain.seed + 1, index);
        uint64_t right = stochastic_answer(check, x, random);
        results[i] =
            (uint16_t)(random % spacing ? right
                                        : selftest_spoil(check, x, right, seeded_word(random, index)));
        bool exact = !tally_judge(tally, check, space, (struct indexed_result){index, results[i]}).verdict;
        if (!exact || index >= space_repeated_results(space))
            continue;
        struct repeated_counts *counts =
            &table.counts[repeated_number(space->words, check->packed, index) - table.first];
        count_up(results[i] == n.toward ? &counts->toward : &counts->away, 1);
    }
}

static bool test_tile(struct selftest *test, struct screen *screen, struct sweep tile, uint32_t spacing,
                      GError **error) {
    g_autofree uint16_t *results = g_new(uint16_t, TILE);
    g_autofree struct repeated_counts *counts = g_new0(struct repeated_counts, 2 * TILE);
    g_autofree struct audit *audit = g_new0(struct audit, 1);
    uint64_t first = repeated_number(tile.space->words, tile.check->packed, tile.start);
    struct replay replay = replay_of(results, tile.start);
    struct evidence screened = {.audit = audit};
    struct tally judged = {0};
    tile.source = &replay.source;
    make_tile(&tile, spacing, results, &judged, (struct count_table){counts, first, TILE});
    audit_plan(audit, tile.space, tile.start, TILE);
    stochastic_screen_count_into(screen, (struct count_table){counts + TILE, first, TILE});
    if (!screen_judge(screen, &tile, &screened, error))
        return false;
    test->right += judged.exact;
    test->wrong += TILE - judged.exact;
    test->on_progress(test->context, TILE);
    const char *about = selftest_difference(&screened.tally, &judged);
    for (size_t i = 0; i < TILE; i++)
        if (counts[i].toward != counts[TILE + i].toward || counts[i].away != counts[TILE + i].away)
            about = "the counts of neighbours";
    return !about ||
           fail(error, FAULT_SYSTEM, "the screen and MPFR disagree on %s, in the tile from index %ju", about,
                (uintmax_t)tile.start);
}

static bool run_test(struct selftest *test, const struct check *check, GError **error) {
    struct space space = check_space(check, DEPTH_STANDARD, test->seed);
    struct sweep tile = {check, NULL, {1}, &space, .count = TILE};
    g_autoptr(Screen) screen = stochastic_screen_open(&tile, 0, error);
    bool agreed = screen;
    for (uint64_t i = 0; agreed && i < tile_count(test); i++) {
        tile.start = tile_start(check, &space, i);
        agreed = test_tile(test, screen, tile, i / 2 % 2 ? 8 : 2 * BLOCK, error);
    }
    return agreed;
}

const struct selftest_kind stochastic_selftest = {add_checks, check_is_stochastic, input_count, run_test};
