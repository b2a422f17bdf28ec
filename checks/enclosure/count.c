#include "checks/enclosure/count.h"
#include "checks/error_map.h"

// In a counted block so many lanes lie in one cell of the error map, except among the smallest integers.
enum { SPAN = 512 };

static void keep_witnesses(struct enclosure_judge *j, int bin) {
    const struct batch *b = &j->batch;
    struct tally *tally = j->task.tally;
    uint32_t verdict = verdict_of_bin(bin);
    for (uint32_t i = 0; tally->kept[bin] < WITNESSES_PER_BIN && i < b->count; i++)
        if (b->verdict[i] == verdict)
            tally_witness(tally, bin, result_of_lane(j, i));
    if (bin >= CAUSE_COUNT || !failure_sink_is_open(tally->failures))
        return;
    for (uint32_t i = 0; i < b->count; i++)
        if (b->verdict[i] == verdict)
            failure_sink_add(tally->failures, j->start + b->lane[i], b->got[i], bin);
}

// The true rank is this one or the next below it. It depends on nothing but the lane.
static uint32_t rough_rank(const struct enclosure_judge *j, const struct ranks *ranks, uint32_t i) {
    if (ranks->high[i] - ranks->low[i] <= 1)
        return ranks->high[i];
    struct judgement found = ask_reference(j, i);
    return rank_of_error(ranks == &j->batch.error ? found.error : found.bound_used);
}

// `top` has the greatest of the batch's low ranks and of its high ones. A rough rank that is two below
// another cannot be the worst.
static void challenge(const struct enclosure_judge *j, struct contest *contest, const struct ranks *ranks,
                      const uint32_t top[2]) {
    uint32_t least = MAX(MAX(contest->of_tile.rank + 1, MAX(contest->best_rank, 1) - 1), top[0]);
    for (uint32_t i = 0; least <= top[1] && i < j->batch.count; i++) {
        uint32_t rank = ranks->high[i] < least ? 0 : rough_rank(j, ranks, i);
        if (rank >= least) {
            contest->of_tile = (struct champion){rank, result_of_lane(j, i)};
            least = rank + 1;
        }
    }
}

static void measure(struct enclosure_judge *j, bool error, bool share) {
    struct tally *tally = j->task.tally;
    struct indexed_result worst = j->worst_error.waiting.result, most_used = j->worst_share.waiting.result;
    struct judgement found = {0};
    if (error) {
        found = judge_input(&j->check, j->task.space, worst.index, worst.got);
        tally_worst(tally, found.error, worst);
    }
    if (share && (!error || most_used.index != worst.index))
        found = judge_input(&j->check, j->task.space, most_used.index, most_used.got);
    tally->bound_used = MAX(tally->bound_used, share ? found.bound_used : 0);
}

static bool must_make_room(const struct contest *contest) {
    return contest->of_tile.rank && contest->waiting.rank &&
           contest->waiting.rank + 1 >= contest->of_tile.rank;
}

static void advance(struct contest *contest) {
    *contest = (struct contest){.waiting = contest->of_tile.rank ? contest->of_tile : contest->waiting,
                                .best_rank = MAX(contest->best_rank, contest->of_tile.rank)};
}

void end_tile(struct enclosure_judge *j) {
    measure(j, must_make_room(&j->worst_error), must_make_room(&j->worst_share));
    advance(&j->worst_error);
    advance(&j->worst_share);
}

void measure_champions(struct enclosure_judge *j) {
    measure(j, j->worst_error.waiting.rank, j->worst_share.waiting.rank);
}

static struct operands operands_at(const struct enclosure_judge *j, uint32_t lane) {
    return space_block_operands(j->task.space, j->block, (int)lane);
}

static uint16_t size_of_rank(uint32_t rank) {
    return size_of_error(error_of_rank(rank));
}

// It may be too low, but only where it is at most `enough`, and then it is in the right bucket.
static uint16_t size_of_lane(const struct enclosure_judge *j, uint32_t i, uint32_t enough) {
    const struct ranks *ranks = &j->batch.error;
    uint16_t size = size_of_rank(ranks->low[i]);
    bool in_doubt = ranks->low[i] != ranks->high[i] && size_of_rank(ranks->high[i]) > MAX(size, enough);
    return in_doubt ? size_of_error(ask_reference(j, i).error) : size;
}

// Only with one operand does a cell keep its largest size.
static void map_each(const struct enclosure_judge *j, struct error_map *error_map) {
    const struct batch *b = &j->batch;
    const struct domain *d = &j->task.space->domain;
    for (uint32_t i = 0; i < b->count; i++) {
        if (!b->verdict[i])
            continue;
        struct operands x = operands_at(j, b->lane[i]);
        uint32_t enough = d->arity == 1 ? error_map->worst[cell_of(d->operand, 1, x)] : UINT32_MAX;
        error_map_add_input(error_map, d,
                            (struct inexact){j->start + b->lane[i], b->got[i], x, (uint16_t)b->verdict[i],
                                             size_of_lane(j, i, enough)});
    }
}

// Sizes only rise, or only fall, along the block, so a cause's first and last results bound the rest.
static void add_reaches(const struct enclosure_judge *j, int cause, struct error_map *error_map) {
    const struct batch *b = &j->batch;
    const struct domain *d = &j->task.space->domain;
    uint32_t first = 0, last = b->count - 1;
    while (d->arity > 1 && b->verdict[first] != verdict_of_bin(cause))
        first++;
    while (d->arity > 1 && b->verdict[last] != verdict_of_bin(cause))
        last--;
    error_map_reach(error_map, d->operand, d->arity, cause, operands_at(j, b->lane[first]));
    error_map_reach(error_map, d->operand, d->arity, cause, operands_at(j, b->lane[last]));
}

static void add_failing_codes(const struct enclosure_judge *j, uint32_t count, struct error_map *error_map) {
    const struct batch *b = &j->batch;
    uint32_t first = 0, last = b->count - 1;
    while (b->verdict[first] - 1 >= VERDICT_WITHIN - 1)
        first++;
    while (b->verdict[last] - 1 >= VERDICT_WITHIN - 1)
        last--;
    struct operands low = operands_at(j, b->lane[first]), high = operands_at(j, b->lane[last]);
    failing_codes_add(&error_map->failing_codes, cell_of(j->task.space->domain.operand, 1, low),
                      (uint32_t)low.a, (uint32_t)high.a, count);
}

static uint32_t first_from_lane(const struct batch *b, uint32_t lane) {
    uint32_t low = 0, high = b->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        *(b->lane[middle] < lane ? &low : &high) = middle + (b->lane[middle] < lane);
    }
    return low;
}

static void add_cells(const struct enclosure_judge *j, bool any_fail, struct error_map *error_map) {
    const struct domain *d = &j->task.space->domain;
    uint64_t weight = run_weight(j->start);
    for (uint32_t lane = 0, from = 0, span = d->arity == 1 ? BLOCK : SPAN; lane < BLOCK; lane += span) {
        uint32_t to = first_from_lane(&j->batch, lane + span),
                 cell = cell_of(d->operand, d->arity, operands_at(j, lane));
        struct digest_sums sums = j->task.steps->digest(&j->batch, from, to, any_fail);
        error_map->digest += weight * (sums.terms + (uint64_t)sums.inexact * DIGEST_PRESENCE +
                                       sums.high_halves * DIGEST_HIGH_WEIGHT);
        error_map->cells[0][cell] += sums.inexact - sums.within;
        error_map->cells[1][cell] += sums.within;
        error_map->cell_digests[cell] += (uint32_t)weight * sums.failing_terms;
        from = to;
    }
}

// No settled lane's ranks lie in two buckets.
static void add_histogram(const struct enclosure_judge *j, const struct batch_summary *s,
                          struct error_map *error_map) {
    uint32_t above = 0;
    for (int bucket = bucket_of(size_of_rank(s->worst_error[0])); above < s->inexact; bucket--) {
        uint32_t least = bucket < 2 ? 1 : rank_of_error(error_of_size(bucket_start(bucket))) - SIZE_LEAD,
                 from_here = bucket ? j->task.steps->count_from(&j->batch, least) : s->inexact;
        error_map->histogram[bucket] += from_here - above;
        above = from_here;
    }
}

static void add_worst_size(struct enclosure_judge *j, const struct batch_summary *s, uint32_t *worst) {
    *worst = MAX(*worst, size_of_rank(s->worst_error[0]));
    for (uint32_t i = 0, most = size_of_rank(s->worst_error[1]); *worst < most && i < j->batch.count; i++) {
        uint16_t size = size_of_lane(j, i, *worst);
        *worst = MAX(*worst, size);
    }
}

static bool lies_in_whole_cells(const struct enclosure_judge *j) {
    const struct domain *d = &j->task.space->domain;
    if (d->arity == 1)
        return j->counted &&
               cell_of(d->operand, 1, operands_at(j, 0)) == cell_of(d->operand, 1, operands_at(j, BLOCK - 1));
    return j->counted && domain_is_uniform(d) && d->operand.kind == KIND_FLOAT &&
           min_normal_code(d->operand) * binades_per_cell(d->operand) >= SPAN;
}

static void map_batch(struct enclosure_judge *j, const struct batch_summary *s) {
    struct error_map *error_map = j->task.error_map(j->task.error_map_owner);
    const struct domain *d = &j->task.space->domain;
    uint32_t failing = 0;
    if (!lies_in_whole_cells(j)) {
        map_each(j, error_map);
        return;
    }
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        if (s->counts[cause]) {
            add_reaches(j, cause, error_map);
            failing += s->counts[cause];
        }
    if (failing && d->arity == 1)
        add_failing_codes(j, failing, error_map);
    if (!j->task.detailed)
        return;
    add_cells(j, failing, error_map);
    add_histogram(j, s, error_map);
    if (d->arity == 1)
        add_worst_size(j, s, &error_map->worst[cell_of(d->operand, 1, operands_at(j, 0))]);
}

void count_batch(struct enclosure_judge *j) {
    struct tally *tally = j->task.tally;
    struct batch_summary s;
    j->task.steps->summarise(&j->batch, &s);
    tally->exact += BLOCK - s.inexact;
    if (!s.inexact)
        return;
    for (int bin = 0; bin < BIN_COUNT; bin++)
        if (s.counts[bin]) {
            tally->counts[bin] += s.counts[bin];
            keep_witnesses(j, bin);
        }
    challenge(j, &j->worst_error, &j->batch.error, s.worst_error);
    challenge(j, &j->worst_share, &j->batch.share, s.worst_share);
    if (j->task.error_map)
        map_batch(j, &s);
}
