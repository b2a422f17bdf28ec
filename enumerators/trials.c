#include "enumerators/trials.h"

// This range starts inside a 2^32 block of counters, so it crosses a carry.
const struct fill_range usual_fill_range = {UINT64_C(1019827666124465388), UINT64_C(12345678901234567890), 0};

static uint64_t nth_allowed(uint64_t allowed, uint64_t choice) {
    for (choice %= (uint64_t)__builtin_popcountll(allowed); choice; choice--)
        allowed &= allowed - 1;
    return 32 * ((uint64_t)__builtin_ctzll(allowed) + 1);
}

// A long row gets the largest block and, where it may, many of them, or it would take seconds.
struct trial trial_placed(const struct trials *trials, struct trial t, uint64_t variant) {
    const struct array_domain *d = &trials->domain;
    uint32_t random = seeded_word(d->seed, variant);
    t.misalign = d->limits.aligned || variant % 2 == 0 ? 0 : 1 + (random & 0xff) % 31;
    if (!trials->gpu)
        return t;
    uint64_t allowed = allowed_threads(d);
    bool is_long = t.n > EVERY_PATTERN;
    t.threads =
        nth_allowed(allowed, is_long ? (uint64_t)__builtin_popcountll(allowed) - 1 : random >> 8 & 0xff);
    t.blocks = fewest_blocks(d, &t);
    uint64_t cover = (t.n + t.threads - 1) / t.threads;
    const uint64_t grids[] = {1, 2, 3, 7, cover, cover + 1, cover / 3 + 1, 521};
    if (grid_of(d) == GRID_ANY)
        t.blocks = grids[is_long ? 4 + (random >> 16) % 4 : (random >> 16) % 7];
    return t;
}

// A CPU's piece stays in its cache, and a GPU's hides the cost of a launch.
static uint64_t piece_of(const struct trials *trials) {
    uint64_t piece = trials->gpu ? 1 << 25 : 1 << 17, longest = trials->domain.limits.longest;
    return longest ? MIN(piece, longest) : piece;
}

static GArray *no_trials(void) {
    return g_array_new(false, false, sizeof(struct trial));
}

struct trials trials_plan(struct array_domain domain, enum depth depth, struct fill_range range, bool gpu) {
    struct trials trials = {domain, gpu, no_trials(), range, .depth = depth, .closing = no_trials()};
    list_trials(&trials);
    trials.range.count = domain.op != ARRAY_FILL ? 0
                         : range.count           ? range.count
                                                 : UINT64_C(1) << (depth < DEPTH_STANDARD ? 22 : 32);
    trials.count = trials.listed->len + (trials.range.count + piece_of(&trials) - 1) / piece_of(&trials);
    return trials;
}

struct trials trials_of_one(struct array_domain domain, struct trial trial, bool gpu) {
    struct trials trials = {domain, gpu, no_trials(), .count = 1, .closing = no_trials()};
    if (!gpu || !trial.threads) {
        struct trial placed = trial_placed(&trials, trial, 0);
        trial.threads = gpu ? placed.threads : 0;
        trial.blocks = gpu ? placed.blocks : 0;
    }
    g_array_append_val(trials.listed, trial);
    return trials;
}

void trials_clear(struct trials *trials) {
    g_clear_pointer(&trials->listed, g_array_unref);
    g_clear_pointer(&trials->closing, g_array_unref);
}

struct trial trials_at(const struct trials *trials, uint64_t i) {
    if (i < trials->listed->len)
        return g_array_index(trials->listed, struct trial, i);
    if (i >= trials->count)
        return g_array_index(trials->closing, struct trial, i - trials->count);
    uint64_t start = (i - trials->listed->len) * piece_of(trials);
    struct trial piece = {.m = 1,
                          .n = MIN(piece_of(trials), trials->range.count - start),
                          .key = trials->range.key,
                          .offset = trials->range.offset + start};
    return trial_placed(trials, piece, 2 * (i - trials->listed->len));
}

static void add_sizes(struct trials_size *size, enum array_op op, const GArray *list, uint64_t start,
                      uint64_t end) {
    for (uint64_t i = start; i < MIN(end, list->len); i++) {
        const struct trial *trial = &g_array_index(list, struct trial, i);
        size->results += trial_results(op, trial);
        size->elements += trial->m * trial->n;
    }
}

struct trials_size trials_size(const struct trials *trials, uint64_t start, uint64_t end) {
    uint64_t listed = trials->listed->len,
             walked = MIN((MAX(end, listed) - listed) * piece_of(trials), trials->range.count) -
                      (MAX(start, listed) - listed) * piece_of(trials);
    struct trials_size size = {walked, walked};
    add_sizes(&size, trials->domain.op, trials->listed, start, end);
    if (start < end && end == trials->count)
        add_sizes(&size, trials->domain.op, trials->closing, 0, trials->closing->len);
    return size;
}
