// The commands that take a suite: a run, and the list of what it would take.
#include "checks/family.h"
#include "cli/quiet.h"
#include "cli/watch.h"
#include "devices/find.h"
#include "kernels/opencl/fit.h"
#include "kernels/suite_file.h"
#include "reports/terminal.h"
#include "schedule/workers/supervisor.h"

static struct suite *expression_suite(const struct options *o, GError **error) {
    struct check check;
    return check_of_options(o, "--expr", &check, error)
               ? suite_of_expression(o->expression, &check, (const char *const *)o->includes, o->typed, error)
               : NULL;
}

static struct suite *chosen_suite(const struct options *o, const struct device_info *device, GError **error) {
    if (o->expression)
        return expression_suite(o, error);
    return suite_open(o->suite                              ? o->suite
                      : device && takes_device_code(device) ? language_names[device->language]
                                                            : "cpu",
                      error);
}

// C turns an operand's bits into a float without a word, and then almost nothing is right.
static void suggest_types(const struct options *o, struct record *record) {
    const struct row *row = record->rows;
    const struct format *format = operand_format(&row->check, 0);
    const char *type = check_has_cases(&row->check)                                     ? NULL
                       : record->device.claims.has_half && format == format_find("f16") ? "half"
                                                                                        : native_type(format);
    if (o->expression && !o->typed && type && !row->check.against &&
        row->outcome.failing[CAUSE_GROSS] > outcome_inputs(&row->outcome) / 8)
        record_notice(record,
                      g_strdup_printf(
                          "In --expr, a is the operand's bits. If your code takes a %s, add --typed", type));
}

// Options that choose instructions are moot after -march=native, which has most of them already.
static void warn_of_native(const struct plan *plan, struct record *record) {
    const char *march = "";
    bool chooses = false;
    for (char **flag = plan->flags; *flag; flag++)
        march = g_str_has_prefix(*flag, "-march=") ? *flag : march;
    for (char **text = plan->settings.cflags; text && *text; text++) {
        if (strstr(*text, "-march="))
            return;
        chooses |= g_regex_match_simple("(^|\\s)-m(f16c|fma|avx|s?sse)", *text, G_REGEX_RAW, 0);
    }
    if (chooses && !strcmp(march, "-march=native"))
        record_notice(record,
                      g_strdup("--cflags came after -march=native, which still applies. To check only "
                               "your own flags, give them as --exact-cflags"));
}

static int run_plan(const struct options *o, struct plan *plan, GError **error) {
    g_auto(Record) record = {0};
    g_auto(Job) job = {0};
    g_autoptr(Second) second = NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < plan->suite->subjects->len; i++)
        g_ptr_array_add(names, (char *)g_array_index(plan->suite->subjects, struct subject, i).name);
    if (!second_start(&second, plan, o->filters, o->second, o->out, error) ||
        !watch_open(&job, o, names, error))
        return EXIT_BROKEN;
    if (is_quiet(o))
        return quiet_run(o, plan, &job, error);
    if (!watch_run(&job, plan, NULL, &record, error))
        return EXIT_BROKEN;
    suggest_types(o, &record);
    warn_of_native(plan, &record);
    return watch_conclude(&job, &record, error);
}

static void fit_to_opencl(struct suite *suite, const struct options *o, const struct device_info *device) {
    if (o->expression && o->typed)
        opencl_type_halves(suite);
    opencl_fit_suite(suite, &device->claims, o->settings.cflags);
}

int with_plan(const struct options *o, int (*use)(const struct options *, struct plan *, GError **),
              GError **error) {
    struct device_info device;
    g_autoptr(Suite) suite = o->suite || o->expression ? chosen_suite(o, NULL, error) : NULL;
    // A framework may have been built for the CPU alone, on a machine that has a GPU.
    bool on_cpu = suite && languages[suite->language].hosted && !o->names_device;
    if (*error ||
        !supervisor_find_device(on_cpu ? "cpu" : o->settings.device, o->settings.timeout, &device, error))
        return EXIT_BROKEN;
    suite = suite ? suite : chosen_suite(o, &device, error);
    if (suite && o->exact_cflags)
        suite->flags = suite->x86_flags = suite->gpu_flags = "";
    if (suite && device_is_opencl(&device))
        fit_to_opencl(suite, o, &device);
    struct plan plan = {0};
    // By its own name from here on: if the GPU is lost midway, its number would come to mean the CPU.
    struct settings settings = o->settings;
    settings.device = device.id;
    settings.gpus = device.sharing;
    settings.estimates = settings.effort == EFFORT_FULL;
    settings.detailed = o->out || o->baseline || o->waivers;
    if (suite && second_differs(o->second))
        suite_compare_all(suite);
    int status = suite && plan_make(&plan, suite, o->filters, settings, &device, error) ? use(o, &plan, error)
                                                                                        : EXIT_BAD_INPUT;
    plan_clear(&plan);
    return status;
}

int command_run(const struct options *o, GError **error) {
    return with_plan(o, run_plan, error);
}

int command_list(const struct options *o, GError **error) {
    if (o->arguments)
        return list_names(o->arguments[0], error);
    struct device_info device = {0};
    if (!o->suite && !device_find(o->settings.device, &device, error))
        return EXIT_BROKEN;
    g_autoptr(Suite) suite = chosen_suite(o, &device, error);
    if (suite && device_is_opencl(&device))
        fit_to_opencl(suite, o, &device);
    g_autoptr(GPtrArray) subjects = suite ? select_subjects(suite, o->filters, error) : NULL;
    if (!subjects)
        return EXIT_BAD_INPUT;
    if (is_quiet(o)) {
        quiet_list(o, subjects);
        return EXIT_PASSED;
    }
    struct plan plan = {.suite = suite, .settings = o->settings, .subjects = subjects};
    printf("%-28s %-22s %-10s %13s  %s\n", "subject", "operation", "coverage", "inputs", "contract's source");
    for (size_t i = 0; i < subjects->len; i++) {
        const struct subject *subject = plan_subject(&plan, i);
        g_autofree char *label = check_label(&subject->check, subject->convention);
        g_autoptr(Walk) walk = plan_walk(&plan, i);
        printf("%-28s %-22s %-10s %13s  %s\n", subject->name, label,
               walk->exhaustive ? "exhaustive"
               : walk->factored ? "factored"
                                : "sampled",
               COUNT_TEXT(walk_results(walk)), subject->source);
    }
    return EXIT_PASSED;
}
