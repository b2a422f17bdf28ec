#include "enumerators/trials.h"

// Two of the longest unrolled vector loops, of 128 elements, and a tail.
enum { EVERY_LENGTH = 272, EVERY_PATTERN = 100003, QUICK_EVERY_PATTERN = 4097, LONGEST = 1 << 24 };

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

static void add(struct trials *trials, struct trial t) {
    const struct array_domain *d = &trials->domain;
    t.k = d->op == ARRAY_TOPK ? CLAMP(t.k, 1, t.n) : 0;
    if (d->limits.longest && t.n > d->limits.longest)
        return;
    // Later rows would start off the boundary.
    uint64_t calls = d->limits.aligned ? MIN(t.m, 4) : 1, rows = t.m;
    t.m = d->limits.aligned ? 1 : t.m;
    for (uint64_t i = 0; i < calls; i++, t.position += rows / calls) {
        struct trial placed = trial_placed(trials, t, trials->listed->len);
        g_array_append_val(trials->listed, placed);
    }
}

static void add_fills(struct trials *trials, uint64_t n) {
    struct trial t = {.m = 1, .n = n};
    if (trials->domain.op == ARRAY_FILL) {
        const uint64_t offsets[] = {trials->range.offset, (UINT64_C(1) << 32) - n / 2, 0 - n / 2, 0};
        t.key = trials->range.key;
        for (size_t i = 0; i < (n > EVERY_PATTERN ? 1 : G_N_ELEMENTS(offsets)); i++) {
            t.offset = offsets[i];
            add(trials, t);
        }
        return;
    }
    add(trials, t);
    if (n <= EVERY_PATTERN)
        add(trials, t);
}

// Short rows are many and long ones costly, so those take only some of the patterns.
static bool takes_pattern(const struct trials *trials, uint64_t n, enum pattern pattern) {
    if (trials->depth <= DEPTH_QUICK && n > QUICK_EVERY_PATTERN)
        return (n + pattern) % 13 == 0;
    return n <= 4 || n > EVERY_LENGTH ? n <= EVERY_PATTERN : (n + pattern) % 5 == 0;
}

static uint64_t anywhere(const struct trials *trials, uint64_t n) {
    uint32_t random = seeded_word(~trials->domain.seed, trials->listed->len);
    return random & 1 ? n - 1 : (random >> 1) % n;
}

// Between them, the rows of marks put one in every place of a row of up to 2^11.
static void add_sums(struct trials *trials, uint64_t n) {
    add(trials, (struct trial){PATTERN_marks, .m = n <= 2049 ? n / 60 + 1 : 1, .n = n});
    if (n == (1 << 20) + 1)
        add(trials, (struct trial){PATTERN_uniform, .m = 1, .n = n});
    if (trials->domain.is_unit && n <= 64)
        add(trials, (struct trial){PATTERN_probe, .m = 128, .n = n, .position = 128 * n});
    for (enum pattern p = PATTERN_signed; p < PATTERN_probe; p++)
        if (takes_pattern(trials, n, p) &&
            (trials->domain.element.kind == KIND_FLOAT || p <= PATTERN_positive))
            add(trials, (struct trial){p, .m = 1, .n = n, .position = anywhere(trials, n)});
}

static void add_orders(struct trials *trials, uint64_t n) {
    enum array_op op = trials->domain.op;
    bool selects = op < ARRAY_SORT, floating = trials->domain.element.fraction_bits;
    if (n > EVERY_PATTERN)
        add(trials, (struct trial){selects ? PATTERN_spike : PATTERN_bits, 1, n, 5, n - 1, .misalign = 0});
    if (n <= EVERY_LENGTH && op < ARRAY_TOPK && (trials->depth > DEPTH_QUICK || n <= 72 || n % 64 == 1)) {
        add(trials, (struct trial){PATTERN_spike, .m = n, .n = n});
        add(trials, (struct trial){PATTERN_ties, .m = n, .n = n});
    }
    for (enum pattern p = PATTERN_spike; p < PATTERN_rolled; p++) {
        const uint64_t wanted[] = {1, 5, n <= 1025 ? n : 33};
        if (takes_pattern(trials, n, p) && (floating || p < PATTERN_zeros || p > PATTERN_all_nan))
            add(trials,
                (struct trial){p, .m = n <= 1025 ? 3 : 1, .n = n, .k = wanted[trials->listed->len % 3],
                               .position = anywhere(trials, n)});
    }
}

// An index that passes through bf16, f16 or f32 goes wrong past 256, 2048, 65504 or 2^24.
static void add_named_orders(struct trials *trials, uint64_t longest) {
    static const uint64_t places[] = {257, 2049, 2709, 65505, 65537, 99997},
                          halves[] = {61, 137, 255, 257, 511, 513, 1021, 8193};
    for (size_t i = 0; i < 18 + G_N_ELEMENTS(halves); i++)
        add(trials,
            (struct trial){PATTERN_rolled, .m = 1, .n = 2 * (i < 18 ? 33 + i : halves[i - 18]), .k = 5});
    add(trials, (struct trial){PATTERN_shuffled, .m = 1, .n = 1 << 16, .k = 300});
    for (size_t i = 0; i < G_N_ELEMENTS(places) && trials->domain.op < ARRAY_SORT; i++)
        add(trials, (struct trial){PATTERN_close, .m = 1, .n = 99999, .k = 2, .position = places[i]});
    if (longest == LONGEST && trials->domain.op < ARRAY_SORT)
        add(trials, (struct trial){PATTERN_close, .m = 1, .n = LONGEST + 3, .k = 2, .position = LONGEST + 1});
}

static void add_length(struct trials *trials, uint64_t n) {
    static void (*const adders[])(struct trials *, uint64_t) = {add_fills, add_sums, add_orders};
    adders[family_of(trials->domain.op)](trials, n);
}

static int by_length(const void *a, const void *b) {
    uint64_t x = ((const struct trial *)a)->n, y = ((const struct trial *)b)->n;
    return (x > y) - (x < y);
}

// A CPU's piece stays in its cache, and a GPU's hides the cost of a launch.
static uint64_t piece_of(const struct trials *trials) {
    uint64_t piece = trials->gpu ? 1 << 25 : 1 << 17, longest = trials->domain.limits.longest;
    return longest ? MIN(piece, longest) : piece;
}

struct trials trials_plan(struct array_domain domain, enum depth depth, struct fill_range range, bool gpu) {
    static const uint64_t others[] = {331, 761, 1021, 3067, 10007, 70000, EVERY_PATTERN};
    struct trials trials = {domain, gpu, g_array_new(false, false, sizeof(struct trial)), range,
                            .depth = depth};
    uint64_t longest = depth <= DEPTH_QUICK ? 1 << 13 : depth == DEPTH_SAMPLE ? 1 << 16 : LONGEST;
    for (uint64_t n = 1; n <= EVERY_LENGTH; n++)
        add_length(&trials, n);
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++)
        add_length(&trials, others[i]);
    for (uint64_t power = 512; power <= longest; power *= 2)
        for (uint64_t n = power - 1; n <= power + 1; n++)
            if (domain.op < ARRAY_TOPK || depth == DEPTH_FULL || power <= 1 << 20 || n == LONGEST)
                add_length(&trials, n);
    if (domain.op == ARRAY_IOTA)
        add_length(&trials, longest + 4099);
    if (domain.limits.longest > EVERY_LENGTH && domain.limits.longest < longest)
        add_length(&trials, domain.limits.longest);
    if (family_of(domain.op) == FAMILY_OF_ORDERS)
        add_named_orders(&trials, longest);
    g_array_sort(trials.listed, by_length);
    trials.range.count = domain.op != ARRAY_FILL ? 0
                         : range.count           ? range.count
                                                 : UINT64_C(1) << (depth < DEPTH_STANDARD ? 22 : 32);
    trials.count = trials.listed->len + (trials.range.count + piece_of(&trials) - 1) / piece_of(&trials);
    return trials;
}

struct trials trials_of_one(struct array_domain domain, struct trial trial, bool gpu) {
    struct trials trials = {domain, gpu, g_array_new(false, false, sizeof trial), .count = 1};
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
}

struct trial trials_at(const struct trials *trials, uint64_t i) {
    if (i < trials->listed->len)
        return g_array_index(trials->listed, struct trial, i);
    uint64_t start = (i - trials->listed->len) * piece_of(trials);
    struct trial piece = {.m = 1,
                          .n = MIN(piece_of(trials), trials->range.count - start),
                          .key = trials->range.key,
                          .offset = trials->range.offset + start};
    return trial_placed(trials, piece, 2 * i);
}

struct trials_size trials_size(const struct trials *trials, uint64_t start, uint64_t end) {
    uint64_t listed = trials->listed->len,
             walked = MIN((MAX(end, listed) - listed) * piece_of(trials), trials->range.count) -
                      (MAX(start, listed) - listed) * piece_of(trials);
    struct trials_size size = {walked, walked};
    for (uint64_t i = start; i < MIN(end, listed); i++) {
        const struct trial *trial = &g_array_index(trials->listed, struct trial, i);
        size.results += trial_results(trials->domain.op, trial);
        size.elements += trial->m * trial->n;
    }
    return size;
}
