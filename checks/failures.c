#include "checks/failures.h"
#include <math.h>

struct failure_sink *failure_sink_new(void) {
    struct failure_sink *sink = g_new(struct failure_sink, 1);
    atomic_init(&sink->count, 0);
    return sink;
}

void failure_sink_add(struct failure_sink *sink, uint64_t index, uint64_t got, enum cause cause) {
    if (!failure_sink_is_open(sink))
        return;
    uint64_t slot = atomic_fetch_add_explicit(&sink->count, 1, memory_order_relaxed);
    if (slot < MOST_LISTED)
        sink->entries[slot] = (struct failure){index, got, cause, 0};
}

void failure_sink_locate(struct failure_sink *sink, uint64_t first, const struct space *space,
                         uint32_t pass) {
    struct domain d = space->domain;
    for (uint64_t i = first; failure_sink_is_open(sink) && i < sink->count; i++) {
        struct failure *f = &sink->entries[i];
        f->lane = d.packed ? (uint32_t)f->input & 1 : pass;
        f->input = key_of_input(&d, space_operands(space, f->input));
    }
}

static int compare(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

int failure_order(const struct failure *a, const struct failure *b) {
    return a->input != b->input ? compare(a->input, b->input) : compare(a->lane, b->lane);
}

// A total order, so that threads and shards leave no trace.
static gint by_everything(const void *first, const void *second) {
    const struct failure *a = first, *b = second;
    int order = failure_order(a, b);
    return order ? order : a->got != b->got ? compare(a->got, b->got) : compare(a->cause, b->cause);
}

void failures_append(GArray **list, const struct failure *entries, uint64_t count) {
    if (count + (*list ? (*list)->len : 0) > MOST_LISTED) {
        g_clear_pointer(list, g_array_unref);
    } else if (count) {
        *list = *list ? *list : g_array_new(false, false, sizeof(struct failure));
        g_array_sort(g_array_append_vals(*list, entries, (guint)count), by_everything);
    }
}

// Of the second and third operands, or 0 for one that is not there.
static uint32_t later_width(const struct domain *d, uint32_t i) {
    return i < d->arity ? d->operands[i].width : 0;
}

static bool fits_a_key(const struct domain *d) {
    return d->operands[0].width + later_width(d, 1) + later_width(d, 2) <= 64;
}

uint64_t key_of_input(const struct domain *d, struct operands x) {
    x = operands_of(x.a, d->arity > 1 ? x.b : 0, d->arity > 2 ? x.c : 0);
    return fits_a_key(d) ? (x.a << later_width(d, 1) | x.b) << later_width(d, 2) | x.c
                         : scrambled(scrambled(scrambled(x.a) ^ x.b) ^ x.c);
}

bool operands_of_key(const struct check *check, uint64_t key, struct operands *x) {
    struct check whole = *check;
    whole.domain = NULL;
    struct domain d = call_domain(&whole, 0);
    if (!fits_a_key(&d))
        return false;
    uint32_t b = later_width(&d, 1), c = later_width(&d, 2);
    *x = operands_of(key >> c >> b, key >> c & ((UINT64_C(1) << b) - 1), key & ((UINT64_C(1) << c) - 1));
    return true;
}

// HyperLogLog (Flajolet, Fusy, Gandouet and Meunier, 2007), counting empty slots while those are many.
double sketch_estimate(const uint8_t sketch[SKETCH_SLOTS]) {
    double slots = SKETCH_SLOTS, sum = 0, empty = 0;
    for (int i = 0; i < SKETCH_SLOTS; i++) {
        sum += ldexp(1, -sketch[i]);
        empty += !sketch[i];
    }
    double estimate = 0.7213 / (1 + 1.079 / slots) * slots * slots / sum;
    return estimate <= 2.5 * slots && empty > 0 ? slots * log(slots / empty) : estimate;
}
