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
        f->input = input_key(d.operand, d.arity, space_operands(space, f->input));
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

struct operands operands_of_key(const struct check *check, uint64_t key) {
    uint32_t arity = operation_arity(check->op);
    return arity == 1 ? operands_of(key, 0, 0) : digits_of(arity, operand_encoding(check, 0).width, key);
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
