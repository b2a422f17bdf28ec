#include "schedule/workers/supervisor.h"
#include "schedule/hosted/worker.h"
#include "schedule/scheduler.h"
#include "schedule/workers/worker.h"
#include <errno.h>
#include <poll.h>
#include <sys/mman.h>

// Compilers and drivers get this many times a subject's time.
enum { TICK_MS = 100, SETUP_PATIENCE = 10 };

// A device, and its worker of the moment.
struct slot {
    struct assignment job;
    struct child child;
    enum { SLOT_EMPTY, SLOT_OPENING, SLOT_COMPILING, SLOT_IDLE, SLOT_BUSY } state;
    bool has_item; // it outlives a worker that was not to blame
    struct work_item item;
    uint64_t last_beat;
    double silence;
};

struct supervisor {
    const struct plan *plan;
    struct observer observer;
    struct record *record;
    struct scheduler *scheduler; // once a device is open
    struct slot *slots;
    int slot_count;
    bool estimated;
    int64_t clock, checkpoint_due; // the second is 0 until the first worker has compiled
};

static bool is_hosted(const struct plan *plan) {
    return languages[plan->suite->language].hosted;
}

// An interpreter calls its subject on one thread, so there are several, each with subjects of its own.
static int worker_count(const struct plan *plan) {
    enum { MOST_INTERPRETERS = 8 };
    if (!is_hosted(plan) || plan->device.gpu)
        return MAX(plan->settings.gpus, 1);
    return MIN(MIN(plan->settings.jobs, MOST_INTERPRETERS), (int)plan->subjects->len);
}

static double seconds_since(int64_t then) {
    return (double)(g_get_monotonic_time() - then) / 1e6;
}

static enum receipt await_driver(const struct child *child, double seconds, struct message *message) {
    enum receipt receipt = NOTHING_YET;
    for (int64_t began = g_get_monotonic_time(); receipt == NOTHING_YET && seconds_since(began) < seconds;)
        receipt = message_receive(child, message, TICK_MS);
    return receipt;
}

bool supervisor_list_opencl(GArray *infos, int timeout, GError **error) {
    struct child child;
    struct message message;
    if (!child_start(&child, true, worker_list_opencl, NULL, error))
        return false;
    enum receipt receipt = NOTHING_YET;
    while ((receipt = await_driver(&child, timeout, &message)) == RECEIVED && message.kind == MESSAGE_READY)
        g_array_append_val(infos, message.device);
    g_autofree char *ending = child_finish(&child);
    if (receipt != RECEIVED)
        return fail(error, FAULT_SYSTEM, "a driver %s", receipt == CHILD_GONE ? ending : "hung");
    return message.kind == MESSAGE_REPLY || fail(error, message.fault, "%s", message.reply.outcome.message);
}

bool supervisor_find_device(const char *name, int timeout, struct device_info *info, GError **error) {
    struct child child;
    struct message message;
    if (!child_start(&child, true, worker_find_device, (char *)name, error))
        return false;
    enum receipt receipt = await_driver(&child, (double)timeout * SETUP_PATIENCE, &message);
    g_autofree char *ending = child_finish(&child);
    if (receipt != RECEIVED)
        return fail(error, FAULT_SYSTEM, "the GPU driver %s while looking for device %s",
                    receipt == CHILD_GONE ? ending : "hung", name);
    *info = message.device;
    return message.kind == MESSAGE_READY || fail(error, message.fault, "%s", message.reply.outcome.message);
}

static bool start(struct supervisor *s, const struct message *ready, GError **error) {
    struct device_info *device = &s->record->device;
    *device = ready->device;
    g_strlcpy(device->id, s->plan->settings.device, sizeof device->id);
    memcpy(s->record->screens, ready->screens, sizeof s->record->screens);
    if (!s->observer.on_start(s->observer.context, s->record, error))
        return false;
    s->scheduler = scheduler_new(s->plan, s->record);
    return true;
}

static void enter(struct supervisor *s, struct slot *slot, const struct reply *reply) {
    scheduler_take_reply(s->scheduler, &slot->item, reply);
    slot->has_item = false;
    struct workload workload = scheduler_workload(s->scheduler);
    if (s->plan->settings.estimates && !workload.unloaded && !s->estimated && s->observer.on_estimate) {
        s->estimated = true;
        s->observer.on_estimate(s->observer.context, workload.expected_seconds / s->slot_count);
    }
}

static void stop_worker(struct slot *slot) {
    if (slot->state != SLOT_EMPTY)
        g_free(child_finish(&slot->child));
    slot->state = SLOT_EMPTY;
}

static bool receive(struct supervisor *s, struct slot *slot, const struct message *message, GError **error) {
    switch (message->kind) {
    case MESSAGE_READY: slot->state = SLOT_COMPILING; return s->scheduler || start(s, message, error);
    case MESSAGE_COMPILED:
        slot->state = SLOT_IDLE;
        s->checkpoint_due = s->checkpoint_due ? s->checkpoint_due : s->clock + FIRST_CHECKPOINT_US;
        return true;
    case MESSAGE_REPLY:
        slot->state = SLOT_IDLE;
        enter(s, slot, &message->reply);
        if (message->leaving)
            stop_worker(slot);
        return true;
    default:
        if (slot->state == SLOT_BUSY)
            enter(s, slot, &message->reply);
        return fail(error, message->fault, "%s", message->reply.outcome.message);
    }
}

static bool is_compiling(const struct slot *slot) {
    return slot->state < SLOT_IDLE || slot->job.heartbeat->compiling;
}

// Fails if no further worker should be started.
static bool handle_loss(struct supervisor *s, struct slot *slot, bool hung, GError **error) {
    g_autofree char *ending = child_finish(&slot->child);
    const char *what_happened = hung ? "made no progress and was stopped (see --timeout)" : ending;
    bool compiling = is_compiling(slot), busy = slot->state == SLOT_BUSY;
    bool hopeless = slot->state == SLOT_OPENING || (slot->state == SLOT_COMPILING && slot->job.singly);
    slot->state = SLOT_EMPTY;
    if (hopeless)
        return fail(error, FAULT_SYSTEM, "while opening %s, the worker process %s", slot->job.device,
                    what_happened);
    if (compiling && !slot->job.singly) {
        slot->job.singly = true;
    } else if (busy) {
        struct reply reply = {.outcome.status = STATUS_ERROR};
        g_snprintf(reply.outcome.message, sizeof reply.outcome.message, "%sits process %s",
                   compiling ? "while compiling or loading it, " : "", what_happened);
        enter(s, slot, &reply);
    }
    return true;
}

static bool poll_worker(struct supervisor *s, struct slot *slot, double waited, GError **error) {
    const struct heartbeat *beat = slot->job.heartbeat;
    struct message message;
    enum receipt receipt = message_receive(&slot->child, &message, 0);
    uint64_t this_beat = beat->checked + beat->other_work + is_compiling(slot);
    bool silent = this_beat == slot->last_beat && receipt == NOTHING_YET && slot->state != SLOT_IDLE;
    slot->silence = silent ? slot->silence + waited : 0;
    slot->last_beat = this_beat;
    if (receipt == RECEIVED) {
        bool heard = receive(s, slot, &message, error);
        message_clear(&message);
        return heard;
    }
    bool hung =
        slot->silence >= (double)s->plan->settings.timeout * (is_compiling(slot) ? SETUP_PATIENCE : 1);
    // Ctrl-C reaches the workers too.
    return (receipt == NOTHING_YET && !hung) || *s->observer.stop || handle_loss(s, slot, hung, error);
}

// The other slots wait until the first has filled the cache.
static bool give_work(struct supervisor *s, struct slot *slot, GError **error) {
    if (slot->state == SLOT_EMPTY && (slot == s->slots || s->checkpoint_due)) {
        slot->job.compiles_ahead = !s->scheduler;
        slot->job.heartbeat->compiling = false;
        if (!child_start(&slot->child, true, is_hosted(s->plan) ? hosted_worker_run : worker_run, &slot->job,
                         error))
            return false;
        slot->state = SLOT_OPENING;
        slot->silence = 0;
    }
    int owner = is_hosted(s->plan) ? (int)(slot - s->slots) + 1 : 0;
    if (slot->state == SLOT_IDLE && (slot->has_item || scheduler_next(s->scheduler, owner, &slot->item))) {
        slot->job.heartbeat->checked = 0;
        child_send(slot->child.pipe, &slot->item, sizeof slot->item);
        slot->has_item = true;
        slot->state = SLOT_BUSY;
    }
    return true;
}

static void report(struct supervisor *s) {
    struct workload workload = scheduler_workload(s->scheduler);
    const char *doing = "compiling";
    for (const struct slot *slot = s->slots; slot < s->slots + s->slot_count; slot++) {
        workload.done += slot->state == SLOT_BUSY ? slot->job.heartbeat->checked : 0;
        doing = slot->state == SLOT_BUSY && !is_compiling(slot) ? s->record->rows[slot->item.subject].subject
                                                                : doing;
    }
    if (s->observer.on_progress)
        s->observer.on_progress(s->observer.context, MIN(workload.done, workload.total), workload.total,
                                doing);
    if (s->checkpoint_due && s->clock >= s->checkpoint_due) {
        s->observer.on_checkpoint(s->observer.context, s->record);
        s->checkpoint_due = g_get_monotonic_time() + CHECKPOINT_US;
    }
}

static bool take_turn(struct supervisor *s, GError **error) {
    g_autofree struct pollfd *pipes = g_new(struct pollfd, (gsize)s->slot_count);
    for (int i = 0; i < s->slot_count; i++) {
        if (!give_work(s, &s->slots[i], error))
            return false;
        pipes[i] = (struct pollfd){s->slots[i].state == SLOT_EMPTY ? -1 : s->slots[i].child.pipe, POLLIN, 0};
    }
    if (s->scheduler)
        report(s);
    poll(pipes, (nfds_t)s->slot_count, TICK_MS);
    double waited = seconds_since(s->clock);
    s->clock = g_get_monotonic_time();
    s->record->seconds += waited;
    // Time spent suspended is not held against a subject.
    for (struct slot *slot = s->slots; slot < s->slots + s->slot_count; slot++)
        if (slot->state != SLOT_EMPTY && !poll_worker(s, slot, MIN(waited, 2 * TICK_MS / 1e3), error))
            return false;
    return true;
}

static void assign_slots(struct supervisor *s, struct heartbeat *beats) {
    const struct settings *settings = &s->plan->settings;
    for (int i = 0; i < s->slot_count; i++) {
        struct assignment *job = &s->slots[i].job;
        *job = (struct assignment){
            s->plan, .jobs = MAX(settings->jobs / (i || is_hosted(s->plan) ? s->slot_count : 1), 1),
            .keeps_record = s->observer.keeps_record, .tmpdir = g_getenv("TMPDIR"), .heartbeat = &beats[i]};
        if (settings->gpus)
            g_snprintf(job->device, sizeof job->device, "%.*s:%d", (int)strcspn(settings->device, ":"),
                       settings->device, i);
        else
            g_strlcpy(job->device, settings->device, sizeof job->device);
    }
}

bool supervisor_run(const struct plan *plan, struct observer observer, struct record *record,
                    GError **error) {
    int count = worker_count(plan);
    size_t shared = (size_t)count * sizeof(struct heartbeat);
    struct heartbeat *beats = mmap(NULL, shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (beats == MAP_FAILED)
        return fail(error, FAULT_SYSTEM, "cannot share memory with a worker: %s", g_strerror(errno));
    g_autofree struct slot *slots = g_new0(struct slot, (gsize)count);
    struct supervisor s = {plan, observer, record, NULL, slots, count, .clock = g_get_monotonic_time()};
    g_autoptr(GError) fatal = NULL;
    assign_slots(&s, beats);
    plan_begin_record(plan, record);
    record->unfinished = true;
    while (!*observer.stop && (!s.scheduler || scheduler_workload(s.scheduler).open) &&
           take_turn(&s, &fatal)) {
    }
    for (int i = 0; i < count; i++)
        stop_worker(&slots[i]);
    munmap(beats, shared);
    bool began = s.scheduler && (!fatal || fatal->code == FAULT_SYSTEM);
    if (began && fatal) {
        g_autofree char *message = g_strconcat("not finished, after this: ", fatal->message, NULL);
        scheduler_abandon(s.scheduler, message);
    }
    record->unfinished = !began || scheduler_workload(s.scheduler).open;
    g_clear_pointer(&s.scheduler, scheduler_free);
    if (!began && fatal)
        g_propagate_error(error, g_steal_pointer(&fatal));
    else if (!began)
        fail(error, FAULT_SYSTEM, "stopped before the run began");
    return began;
}
