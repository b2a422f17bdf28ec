#include "schedule/against/exchange.h"
#include "record/readings.h"
#include <errno.h>
#include <sys/mman.h>

struct exchange *exchange_new(GError **error) {
    struct exchange *x = mmap(NULL, sizeof *x, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (x != MAP_FAILED && !sem_init(&x->asked, true, 0) && !sem_init(&x->answered, true, 0))
        return x;
    fail(error, FAULT_SYSTEM, "cannot share memory with the second implementation: %s", g_strerror(errno));
    return NULL;
}

void exchange_free(struct exchange *x) {
    munmap(x, sizeof *x);
}

static void ask(struct exchange *x) {
    x->request++;
    sem_post(&x->asked);
}

static bool await_answer(struct exchange *x) {
    while (x->answer != x->request)
        sem_wait(&x->answered);
    return x->status == STATUS_PASS;
}

bool exchange_load(struct exchange *x, size_t subject, bool afresh) {
    x->subject = subject;
    x->afresh = afresh;
    x->count = 0;
    ask(x);
    return await_answer(x);
}

void exchange_identify(const struct exchange *x, struct reply *reply) {
    // Not a plain xor, which would be 0 for any code against itself.
    reply->code_digest = reply->code_digest * 0x9e3779b97f4a7c15u + x->code_digest;
    if (*x->files && !readings_add(&reply->files, g_intern_string(x->files)))
        reply->files = reading_of_the_unseen();
}

struct exchange_source {
    struct source source;
    struct exchange *exchange;
};

static void ask_ahead(const struct sweep *sweep) {
    struct exchange *x = ((struct exchange_source *)sweep->source)->exchange;
    const struct domain *domain = &sweep->space->domain;
    x->afresh = false;
    x->start = sweep->start;
    x->count = sweep->count;
    x->view = sweep->view;
    x->listed_count = sweep->space->segments[0].kind == INPUTS_LISTED ? domain->listed_count : 0;
    if (x->listed_count)
        memcpy(x->listed, domain->listed, x->listed_count * sizeof *x->listed);
    ask(x);
}

static const void *results(const struct sweep *sweep, void *room, GError **error) {
    (void)room;
    struct exchange *x = ((struct exchange_source *)sweep->source)->exchange;
    if (await_answer(x))
        return (char *)x->results + (sweep->start - x->start) * storage_bytes(check_result(sweep->check));
    fail(error, FAULT_SYSTEM, "%s", x->message);
    return NULL;
}

struct source *exchange_source_new(struct exchange *x) {
    struct exchange_source source = {{.results = results, .ask_ahead = ask_ahead}, x};
    return g_memdup2(&source, sizeof source);
}

bool exchange_serve(struct exchange *x, struct sweep sweep, struct space space, GError **error) {
    space = x->listed_count ? space_of_list(space.domain, x->listed, x->listed_count) : space;
    sweep.space = &space;
    sweep.view = x->view;
    sweep = sweep_part(&sweep, x->start, x->count);
    return source_collect_all(&sweep, x->results, error);
}
