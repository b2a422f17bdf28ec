#include "streams/given.h"

void given_begin(struct given *given) {
    *given = (struct given){0, g_array_new(false, false, sizeof(uint64_t))};
}

static gint by_key(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

void given_settle(struct given *given) {
    if (!given->inputs)
        return;
    g_array_sort(given->inputs, by_key);
    uint64_t *keys = (uint64_t *)given->inputs->data;
    guint count = 0;
    for (guint i = 0; i < given->inputs->len; i++)
        if (!count || keys[i] != keys[count - 1])
            keys[count++] = keys[i];
    g_array_set_size(given->inputs, count);
    if (count > MOST_LISTED)
        g_clear_pointer(&given->inputs, g_array_unref);
}
