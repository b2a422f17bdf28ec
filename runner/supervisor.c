#include "runner/supervisor.h"
#include "runner/ledger.h"
#include "runner/worker.h"
#include <errno.h>
#include <poll.h>
#include <sys/mman.h>

// Compilers and drivers get this many times a subject's time.
enum { TICK_MS = 100, SETUP_PATIENCE = 10 };

// The first marks the folder as in use, and a run that ends sooner has nothing worth saving.
enum { FIRST_CHECKPOINT_US = 1000000, CHECKPOINT_US = 5000000 };

// A device, and its worker of the moment.
struct seat {
    struct assignment job;
    struct child child;
    enum { SEAT_EMPTY, SEAT_OPENING, SEAT_COMPILING, SEAT_IDLE, SEAT_BUSY } state;
    bool has_order; // it outlives a worker that was not to blame
    struct order order;
    uint64_t last_beat;
    double silence;
};

struct supervisor {
    const struct plan *plan;
    struct observer observer;
    struct record *record;
    struct ledger *ledger; // once a device is open
    struct seat *seats;
    int seat_count;
    bool estimated;
    int64_t clock, checkpoint_due; // the second is 0 until the first worker has compiled
};

static double seconds_since(int64_t then) {
    return (double)(g_get_monotonic_time() - then) / 1e6;
}

bool supervisor_find_device(const char *name, int timeout, struct device_info *info, GError **error) {
    struct child child;
    struct message message;
    if (!child_start(&child, true, worker_find_device, (char *)name, error))
        return false;
    enum receipt receipt = NOTHING_YET;
    for (int64_t began = g_get_monotonic_time();
         receipt == NOTHING_YET && seconds_since(began) < (double)timeout * SETUP_PATIENCE;)
        receipt = message_receive(&child, &message, TICK_MS);
    g_autofree char *ending = child_finish(&child);
    if (receipt != RECEIVED)
        return fail(error, FAULT_SYSTEM, "the GPU driver %s while looking for device %s",
                    receipt == CHILD_GONE ? ending : "hung", name);
    *info = message.device;
    return message.news == NEWS_READY || fail(error, message.fault, "%s", message.reply.outcome.message);
}

static bool start(struct supervisor *s, const struct message *ready, GError **error) {
    struct device_info *device = &s->record->device;
    *device = ready->device;
    g_strlcpy(device->id, s->plan->settings.device, sizeof device->id);
    memcpy(s->record->screens, ready->screens, sizeof s->record->screens);
    if (!s->observer.on_start(s->observer.context, s->record, error))
        return false;
    s->ledger = ledger_new(s->plan, s->record);
    return true;
}

static void enter(struct supervisor *s, struct seat *seat, const struct reply *reply) {
    ledger_enter(s->ledger, &seat->order, reply);
    seat->has_order = false;
    struct balance balance = ledger_balance(s->ledger);
    if (s->plan->settings.effort == EFFORT_FULL && !balance.unloaded && !s->estimated) {
        s->estimated = true;
        s->observer.on_estimate(s->observer.context, balance.expected_seconds / s->seat_count);
    }
}

static void vacate(struct seat *seat) {
    if (seat->state != SEAT_EMPTY)
        g_free(child_finish(&seat->child));
    seat->state = SEAT_EMPTY;
}

static bool hear(struct supervisor *s, struct seat *seat, const struct message *message, GError **error) {
    switch (message->news) {
    case NEWS_READY: seat->state = SEAT_COMPILING; return s->ledger || start(s, message, error);
    case NEWS_COMPILED:
        seat->state = SEAT_IDLE;
        s->checkpoint_due = s->checkpoint_due ? s->checkpoint_due : s->clock + FIRST_CHECKPOINT_US;
        return true;
    case NEWS_REPLY:
        seat->state = SEAT_IDLE;
        enter(s, seat, &message->reply);
        if (message->leaving)
            vacate(seat);
        return true;
    default:
        if (seat->state == SEAT_BUSY)
            enter(s, seat, &message->reply);
        return fail(error, message->fault, "%s", message->reply.outcome.message);
    }
}

static bool is_compiling(const struct seat *seat) {
    return seat->state < SEAT_IDLE || seat->job.heartbeat->compiling;
}

// Fails if no further worker should be started.
static bool mourn(struct supervisor *s, struct seat *seat, bool hung, GError **error) {
    g_autofree char *ending = child_finish(&seat->child);
    const char *mishap = hung ? "made no progress and was stopped (see --timeout)" : ending;
    bool compiling = is_compiling(seat), busy = seat->state == SEAT_BUSY;
    bool hopeless = seat->state == SEAT_OPENING || (seat->state == SEAT_COMPILING && seat->job.singly);
    seat->state = SEAT_EMPTY;
    if (hopeless)
        return fail(error, FAULT_SYSTEM, "while opening %s, the worker process %s", seat->job.device, mishap);
    if (compiling && !seat->job.singly) {
        seat->job.singly = true;
    } else if (busy) {
        struct reply reply = {.outcome.status = STATUS_ERROR};
        g_snprintf(reply.outcome.message, sizeof reply.outcome.message, "%sits process %s",
                   compiling ? "while compiling or loading it, " : "", mishap);
        enter(s, seat, &reply);
    }
    return true;
}

static bool attend(struct supervisor *s, struct seat *seat, double waited, GError **error) {
    const struct heartbeat *beat = seat->job.heartbeat;
    struct message message;
    enum receipt receipt = message_receive(&seat->child, &message, 0);
    uint64_t this_beat = beat->checked + beat->other_work + is_compiling(seat);
    bool silent = this_beat == seat->last_beat && receipt == NOTHING_YET && seat->state != SEAT_IDLE;
    seat->silence = silent ? seat->silence + waited : 0;
    seat->last_beat = this_beat;
    if (receipt == RECEIVED) {
        bool heard = hear(s, seat, &message, error);
        message_clear(&message);
        return heard;
    }
    bool hung =
        seat->silence >= (double)s->plan->settings.timeout * (is_compiling(seat) ? SETUP_PATIENCE : 1);
    // Ctrl-C reaches the workers too.
    return (receipt == NOTHING_YET && !hung) || *s->observer.stop || mourn(s, seat, hung, error);
}

// The other seats wait until the first has filled the cache.
static bool employ(struct supervisor *s, struct seat *seat, GError **error) {
    if (seat->state == SEAT_EMPTY && (seat == s->seats || s->checkpoint_due)) {
        seat->job.compiles_ahead = !s->ledger;
        seat->job.heartbeat->compiling = false;
        if (!child_start(&seat->child, true, worker_run, &seat->job, error))
            return false;
        seat->state = SEAT_OPENING;
        seat->silence = 0;
    }
    if (seat->state == SEAT_IDLE && (seat->has_order || ledger_next(s->ledger, &seat->order))) {
        seat->job.heartbeat->checked = 0;
        child_send(seat->child.pipe, &seat->order, sizeof seat->order);
        seat->has_order = true;
        seat->state = SEAT_BUSY;
    }
    return true;
}

static void report(struct supervisor *s) {
    struct balance balance = ledger_balance(s->ledger);
    const char *doing = "compiling";
    for (const struct seat *seat = s->seats; seat < s->seats + s->seat_count; seat++) {
        balance.done += seat->state == SEAT_BUSY ? seat->job.heartbeat->checked : 0;
        doing = seat->state == SEAT_BUSY && !is_compiling(seat) ? s->record->rows[seat->order.subject].subject
                                                                : doing;
    }
    s->observer.on_progress(s->observer.context, MIN(balance.done, balance.total), balance.total, doing);
    if (s->checkpoint_due && s->clock >= s->checkpoint_due) {
        s->observer.on_checkpoint(s->observer.context, s->record);
        s->checkpoint_due = g_get_monotonic_time() + CHECKPOINT_US;
    }
}

static bool take_turn(struct supervisor *s, GError **error) {
    g_autofree struct pollfd *pipes = g_new(struct pollfd, (gsize)s->seat_count);
    for (int i = 0; i < s->seat_count; i++) {
        if (!employ(s, &s->seats[i], error))
            return false;
        pipes[i] = (struct pollfd){s->seats[i].state == SEAT_EMPTY ? -1 : s->seats[i].child.pipe, POLLIN, 0};
    }
    if (s->ledger)
        report(s);
    poll(pipes, (nfds_t)s->seat_count, TICK_MS);
    double waited = seconds_since(s->clock);
    s->clock = g_get_monotonic_time();
    s->record->seconds += waited;
    // Time spent suspended is not held against a subject.
    for (struct seat *seat = s->seats; seat < s->seats + s->seat_count; seat++)
        if (seat->state != SEAT_EMPTY && !attend(s, seat, MIN(waited, 2 * TICK_MS / 1e3), error))
            return false;
    return true;
}

static void assign_seats(struct supervisor *s, struct heartbeat *beats) {
    const struct settings *settings = &s->plan->settings;
    for (int i = 0; i < s->seat_count; i++) {
        struct assignment *job = &s->seats[i].job;
        *job = (struct assignment){s->plan, .jobs = MAX(settings->jobs / (i ? s->seat_count : 1), 1),
                                   .keeps_record = s->observer.keeps_record, .tmpdir = g_getenv("TMPDIR"),
                                   .heartbeat = &beats[i]};
        if (settings->gpus)
            g_snprintf(job->device, sizeof job->device, "%.*s:%d", (int)strcspn(settings->device, ":"),
                       settings->device, i);
        else
            g_strlcpy(job->device, settings->device, sizeof job->device);
    }
}

bool supervisor_run(const struct plan *plan, struct observer observer, struct record *record,
                    GError **error) {
    int count = MAX(plan->settings.gpus, 1);
    size_t shared = (size_t)count * sizeof(struct heartbeat);
    struct heartbeat *beats = mmap(NULL, shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (beats == MAP_FAILED)
        return fail(error, FAULT_SYSTEM, "cannot share memory with a worker: %s", g_strerror(errno));
    g_autofree struct seat *seats = g_new0(struct seat, (gsize)count);
    struct supervisor s = {plan, observer, record, NULL, seats, count, .clock = g_get_monotonic_time()};
    g_autoptr(GError) fatal = NULL;
    assign_seats(&s, beats);
    plan_begin_record(plan, record);
    record->unfinished = true;
    while (!*observer.stop && (!s.ledger || ledger_balance(s.ledger).open) && take_turn(&s, &fatal)) {
    }
    for (int i = 0; i < count; i++)
        vacate(&seats[i]);
    munmap(beats, shared);
    bool began = s.ledger && (!fatal || fatal->code == FAULT_SYSTEM);
    if (began && fatal) {
        g_autofree char *message = g_strconcat("not finished, after this: ", fatal->message, NULL);
        ledger_abandon(s.ledger, message);
    }
    record->unfinished = !began || ledger_balance(s.ledger).open;
    g_clear_pointer(&s.ledger, ledger_free);
    if (!began && fatal)
        g_propagate_error(error, g_steal_pointer(&fatal));
    else if (!began)
        fail(error, FAULT_SYSTEM, "stopped before the run began");
    return began;
}
