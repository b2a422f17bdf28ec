#include "record/outcome.h"
#include "checks/blocks/quantizer.h"

// A model is named if it leaves at most one result unexplained for so many that failed.
enum { FAILURES_PER_MISS = 4 };

const char *const status_names[] = {"error", "fail", "waived", "pass", "skipped", NULL};

const char *const sameness_names[] = {"", "same", "different", NULL};

uint64_t sum_of_causes(const uint64_t counts[CAUSE_COUNT]) {
    uint64_t sum = 0;
    for (int cause = 0; cause < CAUSE_COUNT; cause++)
        sum += counts[cause];
    return sum;
}

uint64_t failing_among(const struct outcome *outcome, uint32_t causes) {
    uint64_t failing = 0;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++)
        failing += causes >> cause & 1 ? outcome->failing[cause] : 0;
    return failing;
}

uint64_t outcome_inputs(const struct outcome *outcome) {
    return outcome->exact + sum_of_causes(outcome->within) + sum_of_causes(outcome->failing);
}

bool outcome_has_cell_digests(const struct outcome *outcome) {
    uint32_t any = 0;
    for (int cell = 0; cell < MAP_CELLS; cell++)
        any |= outcome->cell_digests[cell];
    return any;
}

void outcome_take_error_map(struct outcome *outcome, const struct error_map *error_map) {
    outcome->digest = error_map->digest;
    outcome->failing_codes = error_map->failing_codes;
    memcpy(outcome->reaches, error_map->reaches, sizeof outcome->reaches);
    memcpy(outcome->histogram, error_map->histogram, sizeof outcome->histogram);
    memcpy(outcome->map, error_map->cells[!sum_of_causes(outcome->failing)], sizeof outcome->map);
    memcpy(outcome->cell_digests, error_map->cell_digests, sizeof outcome->cell_digests);
    for (int i = 0; i < SKETCH_SLOTS; i++)
        outcome->sketch[i] = (uint8_t)error_map->sketch[i];
    for (int i = 0; i < 2 * BINADES; i++)
        outcome->worst_sizes[i] = error_map->worst[i];
}

const struct witness *first_witness(const struct outcome *outcome, enum cause cause) {
    for (const struct witness *w = outcome->witnesses; w < outcome->witnesses + outcome->witness_count; w++)
        if (!w->within && w->cause == cause)
            return w;
    return NULL;
}

int causes_by_count(const struct outcome *outcome, enum cause causes[CAUSE_COUNT]) {
    int count = 0;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        if (!outcome->failing[cause])
            continue;
        int place = count++;
        for (; place && outcome->failing[causes[place - 1]] < outcome->failing[cause]; place--)
            causes[place] = causes[place - 1];
        causes[place] = cause;
    }
    return count;
}

static int by_index(const void *a, const void *b) {
    uint64_t x = ((const struct witness *)a)->index, y = ((const struct witness *)b)->index;
    return (x > y) - (x < y);
}

static void add_witnesses(struct outcome *total, const struct outcome *part) {
    g_autoptr(GArray) all = g_array_sized_new(false, false, sizeof(struct witness), 16);
    g_array_append_vals(all, total->witnesses, (guint)total->witness_count);
    g_array_append_vals(all, part->witnesses, (guint)part->witness_count);
    for (int i = 0; i < (int)all->len; i++)
        if ((i < total->witness_count ? total : part)->worst_rank < MAX(total->worst_rank, part->worst_rank))
            g_array_index(all, struct witness, i).worst = false;
    total->worst_rank = MAX(total->worst_rank, part->worst_rank);
    g_array_sort(all, by_index);
    struct witness *first = (struct witness *)all->data, *end = first + all->len, *worst = NULL;
    for (struct witness *w = first; w < end && !worst; w++)
        worst = w->worst ? w : NULL;
    int kept[BIN_COUNT] = {0};
    total->witness_count = 0;
    total->max_ulp = 0;
    for (struct witness *w = first; w < end; w++) {
        w->worst = w == worst;
        if (kept[w->cause + w->within * CAUSE_COUNT]++ >= WITNESSES_PER_BIN && !w->worst)
            continue;
        total->witnesses[total->witness_count++] = *w;
        total->max_ulp = MAX(total->max_ulp, w->error);
    }
}

static const struct witness *witness_in_bin(const struct outcome *o, int bin) {
    for (const struct witness *w = o->witnesses; w < o->witnesses + o->witness_count; w++)
        if ((int)w->cause + w->within * CAUSE_COUNT == bin)
            return w;
    return NULL;
}

// An array subject has one for each bin, from the earliest case.
static void add_case_witnesses(struct outcome *total, const struct outcome *part) {
    struct witness kept[BIN_COUNT];
    int count = 0;
    for (int bin = 0; bin < BIN_COUNT; bin++) {
        const struct witness *old = witness_in_bin(total, bin), *new = witness_in_bin(part, bin);
        if (old || new)
            kept[count++] = *(old && (!new || old->step < new->step) ? old : new);
    }
    memcpy(total->witnesses, kept, (size_t)count * sizeof *kept);
    total->witness_count = count;
    total->max_ulp = MAX(total->max_ulp, part->max_ulp);
}

// A map of failing results takes the place of one of results within-ulp.
static void add_map(struct outcome *total, const struct outcome *part) {
    bool total_fails = sum_of_causes(total->failing), part_fails = sum_of_causes(part->failing);
    for (int i = 0; i < MAP_CELLS && part_fails >= total_fails; i++)
        total->map[i] = part->map[i] + (part_fails == total_fails ? total->map[i] : 0);
}

static int bin_of_witness(const struct witness *w) {
    return (int)w->cause + w->within * CAUSE_COUNT;
}

// An array subject's witnesses are in the order of their bins.
static void replace_scale_witness(struct outcome *o, const struct rule_evidence *rule) {
    struct witness kept[G_N_ELEMENTS(o->witnesses) + 1];
    int count = 0;
    for (int i = 0; i < o->witness_count; i++)
        if (bin_of_witness(&o->witnesses[i]) < QUANTIZE_WRONG_SCALE)
            kept[count++] = o->witnesses[i];
    if (rule->missed)
        kept[count++] = (struct witness){.index = rule->first.place,
                                         .got = rule->first.got,
                                         .want = rule->first.want,
                                         .cause = (enum cause)QUANTIZE_WRONG_SCALE,
                                         .of_indices = true,
                                         .array_case = rule->first.array_case,
                                         .step = rule->first.step};
    for (int i = 0; i < o->witness_count; i++)
        if (bin_of_witness(&o->witnesses[i]) > QUANTIZE_WRONG_SCALE)
            kept[count++] = o->witnesses[i];
    o->witness_count = MIN(count, (int)G_N_ELEMENTS(o->witnesses));
    memcpy(o->witnesses, kept, (size_t)o->witness_count * sizeof *kept);
}

void outcome_settle_scale_rule(struct outcome *o) {
    if (!o->scales.rules)
        return;
    const struct rule_evidence *rule = &o->scales.of[deciding_rule(&o->scales)];
    for (int cell = 0; cell < SCALE_CELLS; cell++)
        o->map[cell * MAP_SIDE + CODE_CELLS] = rule->missed_by_cell[cell];
    if (o->scales.required)
        return;
    uint64_t before = o->failing[QUANTIZE_WRONG_SCALE] + o->within[QUANTIZE_WRONG_SCALE],
             now = rule->missed + rule->near;
    o->exact += before - now;
    o->histogram[0] += now - before;
    o->failing[QUANTIZE_WRONG_SCALE] = rule->missed;
    o->within[QUANTIZE_WRONG_SCALE] = rule->near;
    replace_scale_witness(o, rule);
    o->status = sum_of_causes(o->failing) ? STATUS_FAIL : STATUS_PASS;
}

void outcome_add(struct outcome *total, const struct outcome *part) {
    bool first = !outcome_inputs(total);
    if (part->witness_count)
        (part->witnesses->array_case.n ? add_case_witnesses : add_witnesses)(total, part);
    total->max_ulp = first ? part->max_ulp : total->max_ulp;
    total->across_runs = MAX(total->across_runs, part->across_runs);
    total->across_launches = MAX(total->across_launches, part->across_launches);
    if (part->identity.sought)
        total->identity = part->identity;
    add_map(total, part);
    total->exact += part->exact;
    total->undecided += part->undecided;
    total->audited += part->audited;
    total->repeated_inputs += part->repeated_inputs;
    total->repeated_results += part->repeated_results;
    total->seconds += part->seconds;
    total->bound_used = MAX(total->bound_used, part->bound_used);
    total->digest += part->digest;
    failing_codes_merge(&total->failing_codes, &part->failing_codes);
    total->sides.judged += part->sides.judged;
    for (int side = 0; side < 2; side++) {
        total->sides.exact[side] += part->sides.exact[side];
        total->sides.failing[side] += part->sides.failing[side];
    }
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        total->failing[cause] += part->failing[cause];
        total->within[cause] += part->within[cause];
        for (int i = 0; i < REACHES; i++)
            reach_merge(&total->reaches[cause][i], part->reaches[cause][i]);
    }
    for (int i = 0; i < ERROR_BUCKETS; i++)
        total->histogram[i] += part->histogram[i];
    for (int i = 0; i < MAP_CELLS; i++)
        total->cell_digests[i] += part->cell_digests[i];
    for (int i = 0; i < SKETCH_SLOTS; i++)
        total->sketch[i] = MAX(total->sketch[i], part->sketch[i]);
    for (int i = 0; i < 2 * BINADES; i++)
        total->worst_sizes[i] = MAX(total->worst_sizes[i], part->worst_sizes[i]);
    total->factoring = MAX(total->factoring, part->factoring);
    scale_evidence_add(&total->scales, &part->scales);
    outcome_settle_scale_rule(total);
    total->status = sum_of_causes(total->failing) ? STATUS_FAIL : STATUS_PASS;
}

void outcome_weigh_diagnosis(struct outcome *o, uint64_t unexplained) {
    if (o->diagnosis.held - o->diagnosis.matches + unexplained >
        sum_of_causes(o->failing) / FAILURES_PER_MISS)
        o->diagnosis = (struct diagnosis){.sought = o->diagnosis.sought};
}
