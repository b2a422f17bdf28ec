#include "support/parallel.h"
#include <glib.h>
#include <sched.h>
#include <stdatomic.h>

struct team {
    parallel_task *task;
    void *context;
    uint64_t count;
    atomic_uint_fast64_t next_item;
    atomic_int next_thread;
};

static void *work(void *argument) {
    struct team *team = argument;
    int thread = team->next_thread++;
    for (uint64_t item; (item = team->next_item++) < team->count;)
        team->task(team->context, thread, item);
    return NULL;
}

void parallel_for(int threads, uint64_t count, parallel_task *task, void *context) {
    struct team team = {.task = task, .context = context, .count = count};
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    for (uint64_t i = 1; i < MIN((uint64_t)threads, count); i++) {
        // A thread that cannot start leaves its share to the others.
        GThread *helper = g_thread_try_new("conform", work, &team, NULL);
        if (helper)
            g_ptr_array_add(helpers, helper);
    }
    work(&team);
    for (guint i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
}

int available_cores(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) ? (int)g_get_num_processors() : CPU_COUNT(&allowed);
}
