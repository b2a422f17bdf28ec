#include "schedule/workers/worker.h"
#include "devices/find.h"
#include "schedule/against/exchange.h"
#include "schedule/workers/subject_process.h"

void worker_find_device(void *name, int pipe) {
    g_autoptr(GError) error = NULL;
    struct message message = {0};
    message.kind = device_find(name, &message.device, &error) ? MESSAGE_READY : MESSAGE_FATAL;
    message_blame(&message, error);
    message_send(pipe, &message);
}

void worker_list_opencl(void *unused, int pipe) {
    (void)unused;
    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) all = g_array_new(false, true, sizeof(struct device_info));
    struct message last = {.kind = device_list_opencl(all, &error) ? MESSAGE_REPLY : MESSAGE_FATAL};
    for (guint i = 0; i < all->len; i++)
        message_send(pipe,
                     &(struct message){MESSAGE_READY, .device = g_array_index(all, struct device_info, i)});
    message_blame(&last, error);
    message_send(pipe, &last);
}

// A GPU's subjects run no code on the host, and its driver does not survive a fork.
static void run_items(struct worker *w, int pipe) {
    struct subject_process process = {0};
    struct message message = {.kind = MESSAGE_REPLY};
    for (struct work_item item;
         message.kind == MESSAGE_REPLY && !message.leaving && child_await(pipe, &item, sizeof item);) {
        if (!w->job->plan->gpu)
            subject_process_run_item(&process, w, &item, &message);
        else if (worker_compile(w, item.subject, &message) && worker_load(w, item.subject, &message))
            worker_run_item(w, &item, &message);
        if (w->job->plan->exchange && plan_subject(w->job->plan, item.subject)->check.against)
            exchange_identify(w->job->plan->exchange, &message.reply);
        message_send(pipe, &message);
        message_clear(&message);
    }
    subject_process_end(&process);
}

static bool take_work(const struct assignment *job, struct source_factory *factory, int pipe,
                      GError **error) {
    struct message ready = {.kind = MESSAGE_READY, .device = factory->device->info};
    g_strlcpy(ready.screens, factory->screens, sizeof ready.screens);
    message_send(pipe, &ready);

    struct worker w = {job, factory, builder_new(job->plan, factory, job->jobs, job->singly),
                       .subject = SIZE_MAX};
    if (job->compiles_ahead)
        builder_compile_all(w.builder, &job->heartbeat->other_work);
    bool usable = builder_check_settings(w.builder, error);
    if (usable) {
        message_send(pipe, &(struct message){.kind = MESSAGE_COMPILED});
        run_items(&w, pipe);
    }
    builder_free(w.builder);
    worker_forget_subject(&w);
    return usable;
}

// The device and its buffers are left for the process's end to clear away, which a faulted GPU cannot refuse.
void worker_run(void *assignment, int pipe) {
    const struct assignment *job = assignment;
    g_autoptr(GError) error = NULL;
    struct device *device = device_open(job->device, job->plan->settings.compiler, &error);
    struct source_factory *factory =
        device && device->find_compiler(device, job->plan->suite->language, &error)
            ? source_factory_open(device, &error)
            : NULL;
    if (factory && take_work(job, factory, pipe, &error))
        return;
    struct message fatal = {.kind = MESSAGE_FATAL};
    message_blame(&fatal, error);
    message_send(pipe, &fatal);
}
