// Adds up the outcomes of parts of one space, to what a single sweep would have given.
#include "reports/record.h"

static int by_index(const void *a, const void *b) {
    uint64_t x = ((const struct witness *)a)->index, y = ((const struct witness *)b)->index;
    return (x > y) - (x < y);
}

static void add_witnesses(struct outcome *total, const struct outcome *part) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(struct witness));
    g_array_append_vals(all, total->witnesses, (guint)total->witness_count);
    g_array_append_vals(all, part->witnesses, (guint)part->witness_count);
    g_array_sort(all, by_index);
    struct witness *first = (struct witness *)all->data, *end = first + all->len, *worst = NULL;
    for (struct witness *w = first; w < end; w++)
        worst = w->worst && (!worst || w->error > worst->error) ? w : worst;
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

// A map of failing results takes the place of one of results within-ulp.
static void add_map(struct outcome *total, const struct outcome *part) {
    bool total_fails = sum_of_causes(total->failing), part_fails = sum_of_causes(part->failing);
    for (int i = 0; i < MAP_CELLS && part_fails >= total_fails; i++)
        total->map[i] = part->map[i] + (part_fails == total_fails ? total->map[i] : 0);
}

void outcome_add(struct outcome *total, const struct outcome *part) {
    add_witnesses(total, part);
    add_map(total, part);
    total->exact += part->exact;
    total->audited += part->audited;
    total->seconds += part->seconds;
    total->digest += part->digest;
    for (enum cause cause = 0; cause < CAUSE_COUNT; cause++) {
        total->failing[cause] += part->failing[cause];
        total->within[cause] += part->within[cause];
        for (int i = 0; i < REACHES; i++)
            reach_merge(&total->reaches[cause][i], part->reaches[cause][i]);
    }
    for (int i = 0; i < ERROR_BUCKETS; i++)
        total->histogram[i] += part->histogram[i];
    for (int i = 0; i < 2 * BINADES; i++)
        total->worst_sizes[i] = MAX(total->worst_sizes[i], part->worst_sizes[i]);
    total->status = sum_of_causes(total->failing) ? STATUS_FAIL : STATUS_PASS;
}
