#include "schedule/against/second.h"
#include "checks/family.h"
#include "record/readings.h"
#include "schedule/against/exchange.h"
#include "schedule/workers/message.h"
#include "schedule/workers/supervisor.h"
#include "schedule/workers/worker.h"

enum { PATIENCE_MS = 50 };

struct second {
    struct suite suite; // the run's, with other subjects
    struct plan plan;
    struct device_info device;
    struct heartbeat heartbeat; // nobody watches it: a side that hangs keeps the other one waiting
    struct assignment job;
    struct child relay;
    char *description;
};

// The process between the exchange and the worker. It outlives any worker, and starts the next.
struct relay {
    struct assignment *job;
    struct child worker; // its pid is 0 if there is none
    size_t subject;
    const char *files;
};

static void end_worker(struct relay *r, struct message *message) {
    g_autofree char *ending = r->worker.pid ? child_finish(&r->worker) : NULL;
    r->worker.pid = 0;
    if (!message)
        return;
    *message = (struct message){.kind = MESSAGE_REPLY, .reply.outcome.status = STATUS_ERROR};
    g_snprintf(message->reply.outcome.message, sizeof message->reply.outcome.message, "its process %s",
               ending);
}

// Waits for a reply, or for the worker's end. False if the request was withdrawn meanwhile.
static bool await_reply(struct relay *r, uint64_t request, struct message *message) {
    for (;;) {
        enum receipt receipt = message_receive(&r->worker, message, PATIENCE_MS);
        if (receipt == RECEIVED && (message->kind == MESSAGE_REPLY || message->kind == MESSAGE_FATAL)) {
            if (message->leaving || message->kind == MESSAGE_FATAL)
                end_worker(r, NULL);
            return true;
        }
        if (receipt == CHILD_GONE || r->job->exchange->request != request) {
            end_worker(r, message);
            return receipt == CHILD_GONE;
        }
    }
}

static bool run_request(struct relay *r, uint64_t request, struct message *message) {
    const struct exchange *x = r->job->exchange;
    g_autoptr(GError) error = NULL;
    *message = (struct message){.kind = MESSAGE_FATAL};
    if (!r->worker.pid && !child_start(&r->worker, true, worker_run, r->job, &error)) {
        r->worker.pid = 0;
        message_blame(message, error);
        return true;
    }
    // A subject's process ends after an item that times it.
    g_autofree struct work_item *item = g_new(struct work_item, 1);
    *item = (struct work_item){.task = TASK_LOAD, .estimate = x->afresh, .subject = x->subject};
    r->files = r->subject == x->subject ? r->files : NULL;
    r->subject = x->subject;
    child_send(r->worker.pipe, item, sizeof *item);
    return await_reply(r, request, message);
}

static void give_answer(struct relay *r, const struct message *message) {
    struct exchange *x = r->job->exchange;
    x->fatal = message->kind == MESSAGE_FATAL;
    x->fault = message->fault;
    x->status = x->fatal ? STATUS_ERROR : message->reply.outcome.status;
    x->code_digest = message->reply.code_digest;
    g_snprintf(x->message, sizeof x->message, "the second implementation: %s",
               message->reply.outcome.message);
    if (!readings_add(&r->files, message->reply.files) || (r->files && strlen(r->files) >= sizeof x->files))
        r->files = reading_of_the_unseen();
    g_strlcpy(x->files, r->files ? r->files : "", sizeof x->files);
}

static void relay(void *job, int pipe) {
    (void)pipe;
    struct relay r = {job};
    struct exchange *x = r.job->exchange;
    g_autofree struct message *message = g_new(struct message, 1);
    for (;;) {
        sem_wait(&x->asked);
        uint64_t request = x->request;
        if (request == x->answer || !run_request(&r, request, message))
            continue;
        give_answer(&r, message);
        x->answer = request;
        sem_post(&x->answered);
    }
}

void suite_compare_all(struct suite *suite) {
    for (guint i = 0; i < suite->subjects->len; i++) {
        struct subject *s = &g_array_index(suite->subjects, struct subject, i);
        if (check_has_cases(&s->check) || conventions[s->convention].widens) {
            s->needs = "0";
            s->lacks = check_has_cases(&s->check) ? "only operations on single values are compared"
                                                  : "a widened result is not compared";
        } else if (!s->check.against) {
            s->check.against = g_intern_string(s->code);
        }
    }
}

static void take_other_code(struct suite *suite, const struct suite *own) {
    *suite = *own;
    suite->subjects = g_array_copy(own->subjects);
    for (guint i = 0; i < suite->subjects->len; i++) {
        struct subject *s = &g_array_index(suite->subjects, struct subject, i);
        s->file = own->is_expression && g_strcmp0(s->code, s->check.against) ? "--against" : s->file;
        s->code = s->check.against ? s->check.against : s->code;
    }
}

static bool plan_second(struct second *s, const struct plan *plan, struct filters filters,
                        struct second_settings other, GError **error) {
    struct settings settings = plan->settings;
    if (!supervisor_find_device(other.device ? other.device : settings.device, settings.timeout, &s->device,
                                error))
        return false;
    if (settings.gpus || s->device.sharing)
        return fail(error, FAULT_INPUT, "a comparison takes one device for each side, and not all of them");
    // Flags and a compiler are for one kind of device.
    bool alike = !strcmp(device_path(&s->device), device_path(&plan->device));
    settings.device = s->device.id;
    settings.compiler = other.compiler ? other.compiler : alike ? settings.compiler : NULL;
    settings.cflags = other.cflags ? other.cflags : alike ? settings.cflags : NULL;
    take_other_code(&s->suite, plan->suite);
    if (!plan_make(&s->plan, &s->suite, filters, settings, &s->device, error))
        return false;
    g_autofree char *flags = g_strjoinv(" ", s->plan.flags);
    s->description =
        g_strdup_printf("%s (%s)%s%s%s%s", s->device.id, s->device.name, settings.compiler ? ", " : "",
                        settings.compiler ? settings.compiler : "", *flags ? ", " : "", flags);
    return true;
}

bool second_start(struct second **second, struct plan *plan, struct filters filters,
                  struct second_settings settings, bool keeps_record, GError **error) {
    bool compares = false;
    for (size_t i = 0; i < plan->subjects->len; i++)
        compares = compares || plan_subject(plan, i)->check.against;
    if (!compares)
        return true;
    if (languages[plan->suite->language].hosted)
        return fail(error, FAULT_INPUT,
                    "to compare two functions in Python, give conform.check the keyword against");
    struct second *s = *second = g_new0(struct second, 1);
    if (!plan_second(s, plan, filters, settings, error) || !(plan->exchange = exchange_new(error)))
        return false;
    plan->second = s->description;
    s->job = (struct assignment){&s->plan,
                                 .jobs = plan->settings.jobs,
                                 .keeps_record = keeps_record,
                                 .tmpdir = g_getenv("TMPDIR"),
                                 .heartbeat = &s->heartbeat,
                                 .exchange = plan->exchange};
    g_strlcpy(s->job.device, s->device.id, sizeof s->job.device);
    return child_start(&s->relay, true, relay, &s->job, error);
}

void second_stop(struct second *s) {
    if (s->relay.pid > 0)
        g_free(child_finish(&s->relay));
    g_clear_pointer(&s->job.exchange, exchange_free);
    plan_clear(&s->plan);
    g_clear_pointer(&s->suite.subjects, g_array_unref);
    g_free(s->description);
    g_free(s);
}
