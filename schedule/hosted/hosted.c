#include "schedule/hosted/hosted.h"
#include "checks/family.h"
#include "devices/find.h"
#include "include/conform_host.h"
#include "record/json/signature.h"
#include "record/store.h"
#include "schedule/task.h"
#include "sweep/sources/factory.h"
#include "sweep/sources/ways.h"
#include <xxhash.h>

struct hosted {
    const struct plan *plan;
    struct conform_host *host;
    struct device_info device;
    struct source_factory *factory;
    struct crew crew;
    struct modes modes; // the interpreter's

    // Of the subject that is loaded.
    size_t subject;
    GStrv answer; // the lines of the host's
    struct way {
        struct hosted *hosted;
        struct function function;
    } ways[MOST_WAYS];
    enum conform_host_status last_call;
    struct task_runner runner;
};

// Takes the request.
static enum conform_host_status ask(struct hosted *h, int (*function)(const char *), json_t *request) {
    g_autofree char *text = json_dumps(request, 0);
    json_decref(request);
    modes_restore(&h->modes);
    int status = function(text);
    modes_set_aside(&h->modes);
    return (enum conform_host_status)status;
}

struct hosted *hosted_open(const struct plan *plan, struct device_info *device, struct crew crew,
                           GError **error) {
    g_autoptr(Hosted) h = g_new(struct hosted, 1);
    *h = (struct hosted){plan, plan->settings.host, *device, .crew = crew, .subject = SIZE_MAX};
    modes_set_aside(&h->modes);
    struct device *cpu = device_open("cpu", NULL, error);
    if (!cpu || !(h->factory = source_factory_open(cpu, error)))
        return NULL;
    const char *framework = python_framework(plan_subject(plan, 0)->preamble);
    if (ask(h, h->host->open, json_pack("{s:s, s:s}", "framework", framework, "device", device->id))) {
        fail(error, FAULT_INPUT, "%s", h->host->text);
        return NULL;
    }
    g_strlcpy(device->toolkit, h->host->text, sizeof device->toolkit);
    return g_steal_pointer(&h);
}

static void forget_subject(struct hosted *h) {
    partition_clear(&h->runner.partition);
    g_clear_pointer(&h->runner.sweep.source, source_free);
    g_clear_pointer(&h->ways[0].function.other_calls, other_calls_free);
    g_clear_pointer(&h->answer, g_strfreev);
    h->subject = SIZE_MAX;
}

void hosted_free(struct hosted *h) {
    forget_subject(h);
    if (h->factory) {
        struct device *cpu = h->factory->device;
        h->factory->close(h->factory);
        cpu->close(cpu);
    }
    modes_restore(&h->modes);
    g_free(h);
}

const char *hosted_screens(const struct hosted *h) {
    return h->factory->screens;
}

static int call_way(void *context, struct conform_batch *batch) {
    const struct way *way = context;
    struct hosted *h = way->hosted;
    count_up(h->crew.rechecked, 1);
    return h->last_call = h->host->call(GSIZE_TO_POINTER(way - h->ways), batch);
}

static void refuse(const struct hosted *h, enum conform_host_status status, struct reply *reply) {
    reply->outcome.status = status == CONFORM_HOST_LACKS ? STATUS_SKIPPED : STATUS_ERROR;
    g_strlcpy(reply->outcome.message, h->host->text, sizeof reply->outcome.message);
}

static struct source *open_source(struct hosted *h, const struct subject *s) {
    struct source *sources[MOST_WAYS];
    uint32_t count = check_has_cases(&s->check) ? 1 : CLAMP(g_strv_length(h->answer), 1, MOST_WAYS);
    for (uint32_t i = 0; i < count; i++) {
        h->ways[i] = (struct way){h, {{call_way, &h->ways[i], &h->modes}}};
        sources[i] = h->factory->of_function(h->factory, &h->ways[i].function);
    }
    if (check_has_cases(&s->check))
        return sources[0];
    struct function *plain = &h->ways[0].function;
    enum depth depth = plan_depth(h->plan, h->subject);
    plain->other_calls = other_calls_new(&plain->callback, &s->check, plan_space(h->plan, h->subject),
                                         h->factory->device, depth);
    // JAX compiles anew for each length.
    if (depth <= DEPTH_QUICK && !strcmp(python_framework(s->preamble), "jax"))
        other_calls_take_few_lengths(plain->other_calls);
    return ways_source_new(sources, count);
}

bool hosted_load(struct hosted *h, size_t index, struct reply *reply) {
    const struct subject *s = plan_subject(h->plan, index);
    if (h->subject == index)
        return true;
    forget_subject(h);
    enum conform_host_status status = ask(
        h, h->host->load,
        json_pack("{s:o, s:o, s:o, s:s, s:b, s:o}", "name", json_text(s->name), "code", json_text(s->code),
                  "preamble", json_text(s->preamble), "framework", python_framework(s->preamble), "quick",
                  h->plan->settings.effort == EFFORT_QUICK, "signature", signature_json(&s->check, "cpu")));
    if (status) {
        refuse(h, status, reply);
        return false;
    }
    h->subject = index;
    h->answer = g_strsplit(h->host->text, "\n", -1);
    h->runner = (struct task_runner){{&s->check, open_source(h, s), h->crew}, partition_of(h->plan, index)};
    // An array subject is called by whichever thread made its case.
    h->runner.sweep.crew.jobs = check_has_cases(&s->check) ? 1 : h->crew.jobs;
    return true;
}

static void append_ways(GString *note, const char *opening, const struct hosted *h, uint32_t ways) {
    for (uint32_t way = 1; way < MOST_WAYS && h->answer[way]; way++)
        if (ways >> way & 1)
            g_string_append_printf(note, "%s%s", ways & ((1u << way) - 2) ? ", " : opening, h->answer[way]);
}

static void note_calls(const struct hosted *h, struct reply *reply) {
    g_autofree char *lengths = other_calls_note(h->ways[0].function.other_calls);
    g_autoptr(GString) note = g_string_new("called plainly");
    append_ways(note, ", ", h, UINT32_MAX);
    append_ways(note, "\nsome inputs pass in a plain call and fail ", h,
                ways_at_fault(h->runner.sweep.source));
    g_snprintf(reply->note, sizeof reply->note, "%s%s%s", note->str, *lengths ? "\n" : "", lengths);
}

bool hosted_do(struct hosted *h, const struct work_item *item, struct reply *reply) {
    g_autoptr(GError) error = NULL;
    h->last_call = CONFORM_HOST_DONE;
    enum sweep_end end = task_do(&h->runner, item, reply, &error);
    reply->code_digest = XXH3_64bits(h->answer[0], strlen(h->answer[0]));
    if (h->last_call) {
        refuse(h, h->last_call, reply);
    } else if (error) {
        reply->outcome.status = STATUS_ERROR;
        g_strlcpy(reply->outcome.message, error->message, sizeof reply->outcome.message);
    } else if (item->task == TASK_JUDGE && h->ways[0].function.other_calls) {
        note_calls(h, reply);
    }
    return end != SWEEP_UNSOUND;
}
