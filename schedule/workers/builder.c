#include "schedule/workers/builder.h"
#include "devices/code_digest.h"
#include "devices/cpu/object_file.h"
#include "devices/emulated/emulated.h"
#include "kernels/embedded.h"
#include "kernels/opencl/source.h"
#include "kernels/source.h"
#include "support/parallel.h"

// Headers cost more than subjects do, but several units compile in parallel.
enum { SUBJECTS_PER_UNIT = 24 };

struct build {
    size_t first;
    int count;
    GBytes *image;
    GError *error;   // with no image either, it has not been tried
    uint64_t digest; // 0 until it has been accepted for running
};

struct builder {
    const struct plan *plan;
    struct source_factory *factory;
    int jobs;
    GArray *builds;
    guint current;
    struct module module;
    bool loaded;
    atomic_uint_fast64_t *compiled;
};

static struct build *build_at(const struct builder *b, guint i) {
    return &g_array_index(b->builds, struct build, i);
}

static void clear_build(void *data) {
    struct build *build = data;
    g_clear_pointer(&build->image, g_bytes_unref);
    g_clear_error(&build->error);
}

struct builder *builder_new(const struct plan *plan, struct source_factory *factory, int jobs, bool singly) {
    struct builder *b = g_new(struct builder, 1);
    *b = (struct builder){.plan = plan,
                          .factory = factory,
                          .jobs = jobs,
                          .builds = g_array_new(false, true, sizeof(struct build))};
    g_array_set_clear_func(b->builds, clear_build);
    for (size_t i = 0; i < plan->subjects->len; i++) {
        struct build *last = b->builds->len ? build_at(b, b->builds->len - 1) : NULL,
                     next = {.first = i, .count = 1};
        if (last && !singly && last->count < SUBJECTS_PER_UNIT &&
            share_unit(plan_subject(plan, i), plan_subject(plan, last->first)))
            last->count++;
        else
            g_array_append_val(b->builds, next);
    }
    return b;
}

static void unload(struct builder *b) {
    if (b->loaded)
        b->factory->device->unload(b->factory->device, &b->module);
    b->loaded = false;
}

void builder_free(struct builder *b) {
    unload(b);
    g_array_unref(b->builds);
    g_free(b);
}

// On AMD's GPUs a flag sets the whole kernel's handling of subnormals, so there no screen shares one.
static bool wants_triples(const struct builder *b) {
    return b->plan->settings.effort == EFFORT_FULL && b->factory->device->info.language == LANGUAGE_CUDA;
}

static GBytes *compile(const struct builder *b, const char *preamble, size_t first, int count,
                       GError **error) {
    struct device *device = b->factory->device;
    const struct subject *const *subjects = (const struct subject *const *)b->plan->subjects->pdata + first;
    g_autofree char *text = device_is_opencl(&device->info)
                                ? opencl_source_for_subjects(preamble, subjects, count)
                                : source_for_subjects(preamble, subjects, count, device->info.gpu);
    g_autofree char *source = g_strconcat(wants_triples(b) ? "#define " TRIPLES_MACRO "\n" : "", text, NULL);
    struct unit unit = {source, subjects[0]->language, (const char *const *)b->plan->flags, embedded_gpu_text,
                        subjects[0]->offline};
    return device->compile(device, &unit, error);
}

static void attempt(const struct builder *b, struct build *build) {
    if (!build->image && !build->error)
        build->image = compile(b, plan_subject(b->plan, build->first)->preamble, build->first, build->count,
                               &build->error);
}

static void compile_item(void *context, int thread, uint64_t item) {
    (void)thread;
    struct builder *b = context;
    if (item < b->builds->len) {
        attempt(b, build_at(b, (guint)item));
    } else {
        const struct subject *subject = plan_subject(b->plan, item - b->builds->len);
        struct space space = plan_space(b->plan, item - b->builds->len);
        b->factory->prepare(b->factory, &subject->check,
                            space.segments->kind != INPUTS_ALL || space.domain.packed ||
                                conventions[subject->convention].calls > 1);
    }
    ++*b->compiled;
}

void builder_compile_all(struct builder *b, atomic_uint_fast64_t *compiled) {
    b->compiled = compiled;
    parallel_for(b->jobs, b->builds->len + (b->factory->prepare ? b->plan->subjects->len : 0), compile_item,
                 b);
}

bool builder_check_settings(struct builder *b, GError **error) {
    guint failed = 0;
    while (failed < b->builds->len && !build_at(b, failed)->error)
        failed++;
    if (failed == b->builds->len)
        return true;
    const char *install = b->plan->suite->install;
    g_autoptr(GBytes) image = compile(b, install ? plan_subject(b->plan, 0)->preamble : "", 0, 0, error);
    if (!image && error_fault(*error) == FAULT_COMPILE && install) {
        g_prefix_error(error, "%s\nThe compiler said:\n", install);
    } else if (!image && error_fault(*error) == FAULT_COMPILE) {
        g_autofree char *flags = g_strjoinv(" ", b->plan->flags);
        g_prefix_error(error, "nothing compiles with the flags '%s':\n", flags);
    }
    return image != NULL;
}

// Subjects cannot share a unit that does not compile, nor one where some of them bring code that runs at load
// time, as an archive's member or a template can. Each then gets a unit of its own. If the headers alone do
// not compile, every subject has that error.
static void split_if_need_be(struct builder *b) {
    struct build whole = *build_at(b, b->current);
    size_t initialisers =
        whole.image && !b->plan->gpu && !b->plan->suite->built_in ? object_initialisers(whole.image) : 0;
    if (whole.digest || whole.count == 1 || (whole.image && !initialisers))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(GBytes) headers = compile(b, plan_subject(b->plan, whole.first)->preamble, 0, 0, &error);
    if (whole.image && headers && object_initialisers(headers) == initialisers)
        return;
    g_array_remove_index(b->builds, b->current);
    for (int k = 0; k < whole.count; k++) {
        struct build single = {whole.first + (size_t)k, 1, NULL,
                               error && !whole.image ? g_error_copy(error) : NULL};
        g_array_insert_val(b->builds, b->current + (guint)k, single);
    }
}

static struct build *turn_to(struct builder *b, size_t index) {
    for (; index < build_at(b, b->current)->first; b->current--)
        unload(b);
    for (; index >= build_at(b, b->current)->first + (size_t)build_at(b, b->current)->count; b->current++)
        unload(b);
    attempt(b, build_at(b, b->current));
    return build_at(b, b->current);
}

bool builder_compile(struct builder *b, size_t index, uint64_t *digest, GError **error) {
    turn_to(b, index);
    split_if_need_be(b);
    struct build *build = turn_to(b, index);
    if (!build->image) {
        g_propagate_error(error, g_error_copy(build->error));
        return false;
    }
    *digest = build->digest = build->digest ? build->digest : digest_of_code(build->image);
    return true;
}

bool builder_load(struct builder *b, size_t index, struct loaded *code, GError **error) {
    struct device *device = b->factory->device;
    const struct build *build = turn_to(b, index);
    b->loaded = b->loaded || device->load(device, build->image, &b->module, error);
    if (!b->loaded)
        return false;
    int k = (int)(index - build->first);
    g_autofree char *entry = g_strdup_printf(SUBJECT_SYMBOL, k);
    g_autofree char *absent = g_strdup_printf(ABSENT_SYMBOL, k);
    g_autofree char *found = g_strdup_printf(FOUND_SYMBOL, k, true);
    g_autofree char *not_found = g_strdup_printf(FOUND_SYMBOL, k, false);
    g_autofree char *triples = g_strdup_printf(TRIPLES_SYMBOL, k);
    g_autofree char *long_call = g_strdup_printf(LONG_CALL_SYMBOL, k);
    g_autofree char *runs = g_strdup_printf(RUNS_SYMBOL, k);
    code->module = &b->module;
    code->long_call = conventions[plan_subject(b->plan, index)->convention].calls > 1
                          ? device->symbol(device, &b->module, long_call)
                          : NULL;
    code->triples = wants_triples(b) ? device->symbol(device, &b->module, triples) : NULL;
    bool present = !plan_subject(b->plan, index)->optional || device->symbol(device, &b->module, found);
    code->entry = present ? device->symbol(device, &b->module, entry) : NULL;
    int (*can_run)(void) = code->entry && plan_subject(b->plan, index)->runs_if
                               ? (int (*)(void))device->symbol(device, &b->module, runs)
                               : NULL;
    if (can_run) {
        code->entry = can_run() ? code->entry : NULL;
        return true;
    }
    g_autofree char *reason = g_strconcat(entry, UNMODELLED_SUFFIX, NULL);
    code->absence = present && device->info.emulated ? device->symbol(device, &b->module, reason) : NULL;
    return code->entry || code->absence || device->symbol(device, &b->module, absent) ||
           device->symbol(device, &b->module, not_found) ||
           fail(error, FAULT_SYSTEM, "the compiled code has no %s", entry);
}
