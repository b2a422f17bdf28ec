// Results made here are replayed through the screens, so the code under test is the code that judges
// subjects.
//   Right results: MPFR's own answers must all be exact, to the quick screen and to the thorough one.
//   Wrong results: counts by class and cause, witnesses and the worst error must be MPFR's, under each
//   contract.
#include "sweep/selftest/vector.h"
#include "checks/judge.h"
#include "checks/oracle.h"
#include "support/parallel.h"
#include "sweep/selftest/kind.h"
#include "sweep/sources/replay.h"
#include <inttypes.h>

// The brief sample mixes all kinds of value in a block. Windows on the full space meet the paths that
// only runs of like values take.
enum { STRETCH = 1 << 22, WINDOWS = 8 };

struct stretch {
    const struct check *check;
    const struct space *space;
    uint64_t start, count;
    void *answers; // for a compare, relations
    struct screen *screen;
};

static uint32_t result_bytes(const struct check *check) {
    return storage_bytes(check_result(check));
}

// On a GPU the results are sent up, to meet the screens that are built for it.
struct replayed {
    struct replay replay;
    struct source *uploaded;
};

static struct sweep sweep_of(const struct selftest *test, const struct stretch *s, const struct check *check,
                             struct replayed *r) {
    struct source_factory *factory = test->factory;
    r->uploaded = factory->of_upload ? factory->of_upload(factory, &r->replay.source) : NULL;
    return (struct sweep){
        check, r->uploaded ? r->uploaded : &r->replay.source, {test->jobs}, s->space, s->start, s->count};
}

static struct screen *screen_for(const struct selftest *test, const struct check *check, GError **error) {
    struct space space = check_space(check, DEPTH_BRIEF, test->seed);
    struct replayed r = {replay_of(NULL, 0)};
    struct sweep sweep = sweep_of(test, &(struct stretch){check, &space}, check, &r);
    struct screen *screen = test->open_screen(&sweep, 0, error);
    g_clear_pointer(&r.uploaded, source_free);
    return screen;
}

static void append_check(GArray *checks, struct check check) {
    int modes =
        check.op->kind == OPERATION_EXTREME || check.op->kind == OPERATION_COMPARE ? 1 : ROUNDING_COUNT;
    for (int mode = 0; mode < modes && (check_rules(&check).screen != SCREEN_NONE || check_is_tabled(&check));
         mode++) {
        check.contract.round = (enum rounding)mode;
        g_array_append_val(checks, check);
    }
}

GArray *selftest_checks(void) {
    GArray *checks = g_array_new(false, false, sizeof(struct check));
    for (const struct format *format = formats; format->name; format++) {
        if (!(format_is_narrow(format) && format->encoding.width == 16))
            continue;
        for (const struct format *from = formats; from->name && from->encoding.kind != KIND_COMPLEX; from++)
            append_check(checks,
                         (struct check){.op = operation_find("convert"), .format = format, .from = from});
        for (const struct operation *op = operations; op->name; op++)
            if (!operation_has_source(op) && (op->kind != OPERATION_COMPARE || op == operation_find("eq")))
                append_check(checks, (struct check){.op = op, .format = format});
    }
    return checks;
}

static void add_checks(GArray *checks) {
    g_autoptr(GArray) screened = selftest_checks();
    g_array_append_vals(checks, screened->data, screened->len);
    for (const struct format *format = formats; format->name; format++) {
        struct check check = {.op = operation_find("convert"), .format = format, .from = format_find("f32")};
        if (check_is_tabled(&check))
            append_check(checks, check);
    }
}

// MPFR is asked about each input, where a table asks about one of each class.
static void answer_each(const struct stretch *s, uint64_t first, uint64_t end, void *answers) {
    for (uint64_t i = first; i < end; i++)
        store_bits(answers, result_bytes(s->check), i,
                   oracle_answer(s->check, space_operands(s->space, s->start + i)));
}

static void answer_block(void *context, int thread, uint64_t item) {
    (void)thread;
    const struct stretch *s = context;
    if (check_is_tabled(s->check)) {
        answer_each(s, item * BLOCK, (item + 1) * BLOCK, s->answers);
        return;
    }
    struct block block;
    block_fill_plain(s->space, s->start + item * BLOCK, &block);
    oracle_answer_block(s->check, &block, (uint16_t *)s->answers + item * BLOCK);
}

static bool replay(struct selftest *test, const struct stretch *s, const struct check *check,
                   const void *results, bool thorough, struct tally *tally, GError **error) {
    struct replayed r = {replay_of(results, s->start)};
    struct sweep sweep = sweep_of(test, s, check, &r);
    struct evidence evidence = {.thorough = thorough};
    bool judged = screen_judge(s->screen, &sweep, &evidence, error);
    g_clear_pointer(&r.uploaded, source_free);
    *tally = evidence.tally;
    return judged;
}

static bool disagree(GError **error, const struct stretch *s, const struct check *check, const char *about) {
    return fail(error, FAULT_SYSTEM,
                "the screen and MPFR disagree on %s for %s, among the %" PRIu64 " inputs from index %" PRIu64
                " of the %s space",
                about, check->op->name, s->count, s->start,
                space_is_exhaustive(s->space) ? "whole" : "sampled");
}

static bool pass_right_results(struct selftest *test, const struct stretch *s, const struct check *check,
                               const void *right, GError **error) {
    struct tally tally = {0};
    if (!replay(test, s, check, right, true, &tally, error))
        return false;
    test->right += tally.exact;
    return (tally.exact == s->count && tally_total(&tally) == s->count && !tally.referrals) ||
           disagree(error, s, check, "the right answer");
}

// Spoils one result in every `spacing` of one tile.
static bool catch_wrong_results(struct selftest *test, struct stretch tile, const struct check *check,
                                const void *right, uint32_t spacing, GError **error) {
    uint32_t bytes = result_bytes(check);
    g_autofree void *results = g_memdup2(right, (gsize)TILE * bytes);
    struct tally screened = {0}, judged = {.exact = TILE - TILE / spacing};
    for (uint32_t first = 0; first < TILE; first += spacing) {
        uint32_t i = first + seeded_word(test->seed + 1, tile.start + first) % spacing;
        struct operands x = space_operands(tile.space, tile.start + i);
        store_bits(results, bytes, i,
                   selftest_spoil(check, x, load_bits(right, bytes, i),
                                  seeded_word(test->seed + 2, tile.start + i)));
        tally_judge(&judged, check, tile.space,
                    (struct indexed_result){tile.start + i, load_bits(results, bytes, i)});
    }
    if (!replay(test, &tile, check, results, false, &screened, error))
        return false;
    test->wrong += TILE - judged.exact;
    const char *about = selftest_difference(&screened, &judged);
    return !about || disagree(error, &tile, check, about);
}

static bool try_contracts(struct selftest *test, const struct stretch *s, const struct check *check,
                          const void *right, GError **error) {
    static const struct contract contracts[] = {
        {.ulp = 0},
        {.ulp = 1, .flush_inputs = true, .strict_order = true},
        {.ulp = 0.6, .flush_results = true, .via_f32 = true},
        {.ulp = 2.3, .any_zero = true, .fixed_nan = true, .must_keep_subnormals = true},
        {.flush_inputs = true, .flush_results = true, .any_zero = true},
    };
    for (size_t k = 0; k < G_N_ELEMENTS(contracts); k++) {
        uint64_t offset =
            (uint64_t)draw_below(seeded_word(test->seed + k, s->start), (uint32_t)(s->count / TILE)) * TILE;
        struct stretch tile = {check, s->space, s->start + offset, TILE, NULL, s->screen};
        const char *answers = (const char *)right + offset * result_bytes(check);
        struct check varied = *check;
        varied.contract = contracts[k];
        varied.contract.round = check->contract.round;
        // One to a block shows that the quick screen misses nothing; many, that the thorough one sorts them.
        // A GPU hands a table's whole tile to the host for any mismatch, so there it is one to a tile.
        if (!catch_wrong_results(test, tile, &varied, answers, check_is_tabled(check) ? TILE : BLOCK,
                                 error) ||
            !catch_wrong_results(test, tile, &varied, answers, 32, error))
            return false;
    }
    return true;
}

// The kinds of call and contract that change the right answer itself. Rounding comes before them all, so one
// mode serves.
static bool try_variants(struct selftest *test, const struct check *check, GError **error) {
    static const struct check rounded[] =
        {
            {.contract = {.unit_range = true, .must_flush_inputs = true, .must_flush_results = true},
             .packed = true},
            {.contract = {.relu = true, .saturate = true, .fixed_nan = true}},
        },
                              compared[] = {
                                  {.contract = {.must_flush_inputs = true},
                                   .answer = ANSWER_MASK,
                                   .packed = true},
                                  {.answer = ANSWER_NUMBER},
                              };
    for (size_t k = 0; k < G_N_ELEMENTS(rounded) && check->contract.round == ROUND_EVEN; k++) {
        struct check varied = check->op->kind == OPERATION_COMPARE ? compared[k] : rounded[k];
        varied.op = check->op;
        varied.format = check->format;
        varied.from = check->from;
        varied.packed =
            varied.packed && operand_encoding(check, 0).width <= 32 && !check->format->encoding.padding;
        g_autoptr(Screen) screen = screen_for(test, &varied, error);
        if (!screen)
            return false;
        struct space space = check_space(&varied, DEPTH_STANDARD, test->seed),
                     brief = check_space(&varied, DEPTH_BRIEF, test->seed);
        for (int i = 0; i <= brief.segment_count; i++) {
            struct stretch tile = {&varied, i ? &brief : &space, 0, TILE, NULL, screen};
            const struct segment *segment = &tile.space->segments[i ? i - 1 : 0];
            tile.start =
                segment->start + seeded_word(test->seed + 4, (uint64_t)i) % (segment->count / TILE) * TILE;
            g_autofree void *right = g_malloc((gsize)TILE * result_bytes(&varied));
            answer_each(&tile, 0, TILE, right);
            if (!pass_right_results(test, &tile, &varied, right, error) ||
                !catch_wrong_results(test, tile, &varied, right, BLOCK, error) ||
                !catch_wrong_results(test, tile, &varied, right, 4, error))
                return false;
        }
    }
    return true;
}

static bool test_stretch(struct selftest *test, struct stretch s, GError **error) {
    parallel_for(test->jobs, s.count / BLOCK, answer_block, &s);
    bool agreed = true;
    if (s.check->op->kind != OPERATION_COMPARE) {
        agreed = pass_right_results(test, &s, s.check, s.answers, error) &&
                 try_contracts(test, &s, s.check, s.answers, error);
    } else {
        uint16_t *relations = s.answers, *truths = relations + STRETCH;
        for (const struct operation *op = operations; op->name && agreed; op++) {
            if (op->kind != OPERATION_COMPARE)
                continue;
            struct check compare = {.op = op, .format = s.check->format};
            for (uint64_t i = 0; i < s.count; i++)
                truths[i] = (relations[i] & op->true_for) != 0;
            agreed = pass_right_results(test, &s, &compare, truths, error) &&
                     try_contracts(test, &s, &compare, truths, error);
        }
    }
    test->on_progress(test->context, s.count);
    return agreed;
}

static bool test_space(struct selftest *test, struct stretch s, GError **error) {
    for (s.start = 0; s.start < s.space->count; s.start += s.count) {
        const struct segment *segment = space_segment(s.space, s.start);
        s.count = MIN(STRETCH, segment->start + segment->count - s.start);
        if (!test_stretch(test, s, error))
            return false;
    }
    return true;
}

// 2^48 triples are beyond MPFR, so the full test draws these, besides the hard cases.
static uint64_t drawn_count(const struct selftest *test, const struct check *check) {
    return test->full && check->op == operation_find("fma") ? UINT64_C(1) << 32 : 0;
}

static uint64_t input_count(const struct selftest *test, const struct check *check) {
    return check_space(check, DEPTH_BRIEF, test->seed).count + drawn_count(test, check) +
           (uint64_t)WINDOWS * TILE + (test->full ? check_space(check, DEPTH_STANDARD, test->seed).count : 0);
}

static bool test_windows(struct selftest *test, struct stretch s, GError **error) {
    uint64_t tiles = s.space->count / TILE / WINDOWS;
    for (uint64_t window = 0; window < WINDOWS; window++) {
        s.start = (window * tiles + seeded_word(test->seed + 3, window) % tiles) * TILE;
        s.count = TILE;
        if (!test_stretch(test, s, error))
            return false;
    }
    return true;
}

static bool run_test(struct selftest *test, const struct check *check, GError **error) {
    g_autofree void *answers = g_malloc(sizeof(uint32_t) * STRETCH);
    g_autoptr(Screen) screen = screen_for(test, check, error);
    struct space brief = check_space(check, DEPTH_BRIEF, test->seed),
                 standard = check_space(check, DEPTH_STANDARD, test->seed),
                 full = check_space(check, DEPTH_FULL, test->seed),
                 drawn = space_of_random(check_space(check, DEPTH_BRIEF, ~test->seed).domain,
                                         drawn_count(test, check));
    return screen &&
           test_space(test, (struct stretch){check, &brief, .answers = answers, .screen = screen}, error) &&
           try_variants(test, check, error) &&
           test_windows(test, (struct stretch){check, &full, .answers = answers, .screen = screen}, error) &&
           (!test->full ||
            test_space(test, (struct stretch){check, &standard, .answers = answers, .screen = screen},
                       error)) &&
           test_space(test, (struct stretch){check, &drawn, .answers = answers, .screen = screen}, error);
}

const struct selftest_kind vector_selftest = {add_checks, NULL, input_count, run_test};
