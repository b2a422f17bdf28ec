#include "schedule/plan.h"
#include "checks/array/judge.h"
#include "checks/family.h"
#include "checks/names.h"
#include "kernels/wrapper.h"
#include "support/patterns.h"
#include "sweep/stochastic/walk.h"

// One format stands for every operand.
static bool has_operands(const struct check *check, const char *list) {
    g_auto(GStrv) names = g_strsplit(list, ",", MOST_OPERANDS);
    for (guint i = 0; names[i]; i++)
        if (format_find(g_strstrip(names[i])) != operand_format(check, i))
            return false;
    return g_strv_length(names) > 1 || check_operands_agree(check);
}

static bool passes(struct filters f, const struct subject *s) {
    return has_any_format(f.formats, &s->check) && matches_any(f.ops, s->check.op->name) &&
           matches_any(f.subjects, s->name) && (!f.from || has_operands(&s->check, f.from)) &&
           (!f.round || !g_ascii_strcasecmp(f.round, rounding_names[s->check.contract.round]));
}

enum filter { FILTER_FORMAT, FILTER_OP, FILTER_SUBJECT, FILTERS };

// Filters apply in the order of that list, so that the choices offered are those that the earlier ones left.
static bool check_pattern(const struct suite *suite, struct filters filters, enum filter filter,
                          char *pattern, GError **error) {
    static const char *const options[] = {"--format", "--op", "--subject"};
    char *only[] = {pattern, NULL};
    struct filters earlier = {filter > FILTER_FORMAT ? filters.formats : NULL,
                              filter > FILTER_OP ? filters.ops : NULL, .subjects = NULL};
    struct filters alone = {filter == FILTER_FORMAT ? only : NULL, filter == FILTER_OP ? only : NULL,
                            .subjects = filter == FILTER_SUBJECT ? only : NULL};
    const struct format *format = NULL;
    if (filter == FILTER_FORMAT && !parse_format(pattern, &format, error))
        return false;
    g_autoptr(GPtrArray) choices = g_ptr_array_new();
    for (guint i = 0; i < suite->subjects->len; i++) {
        const struct subject *s = &g_array_index(suite->subjects, struct subject, i);
        const char *const values[] = {s->check.format->name, s->check.op->name, s->name};
        if (!passes(earlier, s))
            continue;
        if (passes(alone, s))
            return true;
        g_ptr_array_add(choices, (char *)values[filter]);
    }
    g_ptr_array_add(choices, NULL);
    return fail(error, FAULT_INPUT,
                "%s '%s' matches nothing in suite %s%s; did you mean '%s'? See conform list", options[filter],
                pattern, suite->name, earlier.formats || earlier.ops ? " with the other filters" : "",
                nearest_choice(pattern, (const char *const *)choices->pdata));
}

// They stay if there is nothing else to run.
static void drop_unrequested(GPtrArray *selected) {
    guint kept = 0;
    for (guint i = 0; i < selected->len; i++)
        if (!((const struct subject *)selected->pdata[i])->on_request)
            selected->pdata[kept++] = selected->pdata[i];
    g_ptr_array_set_size(selected, (gint)(kept ? kept : selected->len));
}

GPtrArray *select_subjects(const struct suite *suite, struct filters filters, GError **error) {
    if (!suite->subjects->len) {
        fail(error, FAULT_INPUT, "suite %s has formats and no subjects; add 'subjects:', or give --expr",
             suite->name);
        return NULL;
    }
    char **const lists[] = {filters.formats, filters.ops, filters.subjects};
    for (enum filter filter = 0; filter < FILTERS; filter++)
        for (char **pattern = lists[filter]; pattern && *pattern; pattern++)
            if (!check_pattern(suite, filters, filter, *pattern, error))
                return NULL;
    GPtrArray *selected = g_ptr_array_new();
    for (guint i = 0; i < suite->subjects->len; i++)
        if (passes(filters, &g_array_index(suite->subjects, struct subject, i)))
            g_ptr_array_add(selected, &g_array_index(suite->subjects, struct subject, i));
    if (!filters.formats && !filters.subjects)
        drop_unrequested(selected);
    if (filters.only && filters.only <= selected->len) {
        selected->pdata[0] = selected->pdata[filters.only - 1];
        g_ptr_array_set_size(selected, 1);
    }
    if (selected->len)
        return selected;
    g_ptr_array_unref(selected);
    fail(error, FAULT_INPUT, "no subject of that name has that --from and --round; see conform list");
    return NULL;
}

// Split as a shell would, with no shell and no expansion.
static bool add_flags(GStrvBuilder *builder, const char *text, GError **error) {
    g_auto(GStrv) words = NULL;
    g_autoptr(GError) problem = NULL;
    if (!text || !text[strspn(text, " \t\r\n")])
        return true;
    if (!g_shell_parse_argv(text, NULL, &words, &problem))
        return fail(error, FAULT_INPUT, "cannot split the flags '%s' into words: close each quote", text);
    g_strv_builder_addv(builder, (const char **)words);
    return true;
}

static bool check_array_settings(const struct plan *plan, GError **error) {
    struct fill_range range = plan->settings.range;
    bool has_fill = false;
    for (size_t i = 0; i < plan->subjects->len; i++) {
        const struct subject *s = plan_subject(plan, i);
        has_fill = has_fill || operation_prototype(s->check.op)->keyed;
        if (!plan->settings.only_case.n)
            continue;
        g_auto(ArrayCases) one = plan_cases(plan, i);
        if (one.count ? case_validate(&one.domain, (struct array_case *)one.listed->data, error)
                      : fail(error, FAULT_INPUT, "it takes no arrays"))
            continue;
        g_prefix_error(error, "--case does not fit %s (%s in %s; choose with --subject, --op and --format): ",
                       s->name, s->check.op->name, s->check.format->name);
        return false;
    }
    return has_fill || !memcmp(&range, &usual_fill_range, sizeof range) ||
           fail(error, FAULT_INPUT, "--key, --offset and --count are for fill_random, and this run has none");
}

// A subject with no code is a caller's function.
static bool check_opencl_subjects(const struct plan *plan, GError **error) {
    for (size_t i = 0; i < plan->subjects->len; i++) {
        const struct subject *s = plan_subject(plan, i);
        if (!*s->code || languages[s->language].hosted)
            return fail(error, FAULT_INPUT,
                        "%s runs only code that it compiles, and no function of its caller's",
                        plan->device.id);
        if (s->language != LANGUAGE_C && s->language != LANGUAGE_OPENCL)
            return fail(error, FAULT_INPUT,
                        "%s compiles OpenCL C and plain C, and '%s' is in the language %s", plan->device.id,
                        s->name, language_names[s->language]);
    }
    return true;
}

static bool check_subjects(const struct plan *plan, GError **error) {
    return plan->subjects && (!device_is_opencl(&plan->device) || check_opencl_subjects(plan, error)) &&
           check_array_settings(plan, error);
}

static bool plan_hosted(struct plan *plan, struct filters filters, GError **error) {
    const struct settings *s = &plan->settings;
    if (!s->host)
        return fail(error, FAULT_INPUT, "suite %s is in Python; give the same options to python -m conform",
                    plan->suite->name);
    if (s->compiler || s->cflags || s->gpus)
        return fail(error, FAULT_INPUT, "suite %s is in Python, so %s", plan->suite->name,
                    s->gpus ? "it runs on one device" : "--cc and --cflags would change nothing");
    plan->flags = g_new0(char *, 1);
    plan->subjects = select_subjects(plan->suite, filters, error);
    return check_subjects(plan, error);
}

bool plan_make(struct plan *plan, const struct suite *suite, struct filters filters, struct settings settings,
               const struct device_info *device, GError **error) {
    bool hosted = languages[suite->language].hosted;
    *plan =
        (struct plan){.suite = suite, .settings = settings, .device = *device, .gpu = device->gpu && !hosted};
    if (device->emulated && (hosted || !*g_array_index(suite->subjects, struct subject, 0).code))
        return fail(error, FAULT_INPUT, "%s runs only code that conform compiles as HIP", device->id);
    if (hosted)
        return plan_hosted(plan, filters, error);
    if (suite->language == LANGUAGE_OPENCL && !device_is_opencl(device))
        return fail(error, FAULT_INPUT,
                    "suite %s is in OpenCL C and cannot run on %s; did you mean --device opencl:0?",
                    suite->name, device->id);
    if (takes_device_code(device) && suite->language != device->language &&
        !(suite->portable && !languages[suite->language].gpu))
        return fail(error, FAULT_INPUT,
                    "suite %s is in the language %s and cannot run on %s; did you mean --device cpu?",
                    suite->name, language_names[suite->language], device->id);
    // The user's flags come last, so that they win.
    g_autoptr(GStrvBuilder) flags = g_strv_builder_new();
    if (!add_flags(flags, takes_device_code(device) ? suite->gpu_flags : suite->flags, error) ||
        !add_flags(flags, strcmp(device->target, "x86_64") ? NULL : suite->x86_flags, error))
        return false;
    if (takes_device_code(device) && suite->link_flags->len)
        return fail(
            error, FAULT_INPUT,
            "suite %s has sources or libraries, and only a CPU's subjects are linked; for a GPU, include the code",
            suite->name);
    for (guint i = 0; i < suite->include_flags->len + suite->link_flags->len; i++)
        g_strv_builder_add(flags, i < suite->include_flags->len
                                      ? suite->include_flags->pdata[i]
                                      : suite->link_flags->pdata[i - suite->include_flags->len]);
    for (char **text = settings.cflags; text && *text; text++)
        if (!add_flags(flags, *text, error))
            return false;
    plan->flags = g_strv_builder_end(flags);
    plan->subjects = select_subjects(suite, filters, error);
    return check_subjects(plan, error);
}

void plan_clear(struct plan *plan) {
    g_clear_pointer(&plan->subjects, g_ptr_array_unref);
    g_clear_pointer(&plan->flags, g_strfreev);
    g_clear_pointer(&plan->given, walk_unref);
}

enum depth plan_depth(const struct plan *plan, size_t i) {
    const struct subject *subject = plan_subject(plan, i);
    enum effort effort = plan->settings.effort;
    return effort == EFFORT_QUICK  ? subject->slow ? DEPTH_BRIEF : DEPTH_QUICK
           : effort == EFFORT_FULL ? DEPTH_FULL
           : subject->slow         ? DEPTH_SAMPLE
                                   : DEPTH_STANDARD;
}

struct space plan_space(const struct plan *plan, size_t i) {
    const struct subject *s = plan_subject(plan, i);
    if (check_has_cases(&s->check))
        return (struct space){0};
    struct space space = check_space(&s->check, plan_depth(plan, i), plan->settings.seed);
    if (plan->settings.repeats_only_input)
        return space_repeating(&space, &plan->settings.only_input);
    return plan->settings.has_only_input ? space_of_list(space.domain, &plan->settings.only_input, 1) : space;
}

struct array_cases plan_cases(const struct plan *plan, size_t i) {
    const struct subject *s = plan_subject(plan, i);
    if (!check_has_cases(&s->check))
        return (struct array_cases){0};
    struct array_domain domain = array_domain_of(&s->check, plan->settings.seed);
    domain.takes_rows = takes_rows(s->check.op, languages[s->language].hosted ? "" : s->code);
    return plan->settings.only_case.n
               ? cases_of_one(domain, plan->settings.only_case, plan->gpu)
               : cases_plan(domain, plan_depth(plan, i), plan->settings.range, plan->gpu);
}

struct walk *plan_walk(const struct plan *plan, size_t i) {
    if (plan->given)
        return g_rc_box_acquire(plan->given);
    const struct subject *s = plan_subject(plan, i);
    struct array_cases cases = plan_cases(plan, i);
    return cases.count ? case_walk_new(cases)
                       : (check_is_stochastic(&s->check) ? stochastic_walk_new : space_walk_new)(
                             &s->check, s->convention, plan_space(plan, i), plan->settings.detailed);
}

void plan_begin_record(const struct plan *plan, struct record *record) {
    static const char *const efforts[] = {"quick", "standard", "full"};
    *record = (struct record){.suite = plan->suite->name,
                              .depth = efforts[plan->settings.effort],
                              .flags = plan->flags,
                              .cc = plan->settings.compiler,
                              .built_in = plan->suite->built_in,
                              .version = CONFORM_VERSION,
                              .mpfr = mpfr_get_version(),
                              .seed = plan->settings.seed,
                              .shard = plan->settings.shard,
                              .jobs = plan->settings.jobs,
                              .started = g_get_real_time() / 1000000,
                              .row_count = plan->subjects->len,
                              .rows = g_new0(struct row, plan->subjects->len)};
    struct fill_range range = plan->settings.range;
    g_autofree char *only_case =
        plan->settings.only_case.n ? fields_print(case_fields, &plan->settings.only_case) : g_strdup("");
    g_autofree char *fill_range = g_strdup_printf("key=0x%jx offset=%ju count=%ju", (uintmax_t)range.key,
                                                  (uintmax_t)range.offset, (uintmax_t)range.count);
    record->second = record_keep(record, plan->second);
    record->only_case = record_keep(record, only_case);
    record_take_formats(record);
    record->fill_range = record_keep(record, fill_range);
    for (size_t i = 0; i < record->row_count; i++) {
        const struct subject *subject = plan_subject(plan, i);
        record->rows[i] = (struct row){.subject = subject->name,
                                       .code = subject->code,
                                       .source = subject->source,
                                       .preamble = subject->preamble,
                                       .result_type = subject->result_type,
                                       .language = subject->language,
                                       .check = subject->check,
                                       .convention = subject->convention};
        memcpy(record->rows[i].operand_types, subject->operand_types, sizeof subject->operand_types);
    }
}

bool parse_shard(const char *text, const char *name, struct shard *shard, GError **error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", -1);
    g_autofree char *whole = g_strdup_printf("N of %s I/N", name);
    g_autofree char *part = g_strdup_printf("I of %s I/N", name);
    uint64_t index = 0, count = 0;
    if (g_strv_length(parts) != 2)
        return fail(error, FAULT_INPUT, "%s takes I/N with I from 0, as in 0/8, and not '%s'", name, text);
    if (!parse_count(parts[1], whole, 1, MOST_SHARDS, &count, error) ||
        !parse_count(parts[0], part, 0, count - 1, &index, error))
        return false;
    *shard = (struct shard){(uint32_t)index, (uint32_t)count};
    return true;
}
