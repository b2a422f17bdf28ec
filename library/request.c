#include "library/request.h"
#include "checks/accuracy/profile.h"
#include "checks/family.h"
#include "checks/format_definition.h"
#include "checks/terms.h"
#include "kernels/suite_file.h"
#include "operations/formula/params.h"
#include "support/parallel.h"

static bool take_effort(struct request *r, enum effort effort, GError **error) {
    if (r->settings.effort != EFFORT_STANDARD && r->settings.effort != effort)
        return fail(error, FAULT_INPUT, "give quick or full, not both");
    r->settings.effort = effort;
    return true;
}

static bool take_case(struct request *r, const char *text, GError **error) {
    if (!check_has_cases(&r->check))
        return fail(error, FAULT_INPUT, "a case goes with an array operation, and %s is not one",
                    r->check.op->name);
    return fields_parse(case_fields, text, &r->settings.only_case, error) &&
           (r->settings.only_case.n || fail(error, FAULT_INPUT, "a case has a length, such as n=17"));
}

static const char **text_option(struct request *r, const char *name) {
    static const char *const names[] = {"device", "revision", "out", "baseline", "waivers"};
    const char **const places[] = {&r->device, &r->revision, &r->job.out, &r->job.baseline, &r->job.waivers};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (!strcmp(name, names[i]))
            return places[i];
    return NULL;
}

static bool take_option(struct request *r, const char *name, const char *value, GError **error) {
    const char **text = text_option(r, name);
    uint64_t jobs = 0;
    if (!strcmp(name, "formats") || !strcmp(name, "suite") || !strcmp(name, "formula") ||
        !strcmp(name, "params"))
        return true;
    if (text)
        return *(*text = value) ||
               fail(error, FAULT_INPUT, "%s is empty; give it a value, or leave it out", name);
    if (!*value && (!strcmp(name, "quick") || !strcmp(name, "full")))
        return take_effort(r, *name == 'q' ? EFFORT_QUICK : EFFORT_FULL, error);
    if (!strcmp(name, "resume"))
        return field_parse(&(struct field){name, 0, .type = &flag_field}, *value ? value : "true",
                           &r->job.resume, error);
    if (!strcmp(name, "seed"))
        return parse_count(value, name, 0, INT64_MAX, &r->settings.seed, error);
    if (!strcmp(name, "shard"))
        return parse_shard(value, name, &r->settings.shard, error);
    if (!strcmp(name, "case"))
        return take_case(r, value, error);
    if (strcmp(name, "jobs") != 0)
        return check_set_term(&r->check, name, value, error);
    if (parse_count(value, name, 1, 1024, &jobs, error))
        r->settings.jobs = (int)jobs;
    return !*error;
}

static bool check_combination(const struct request *r, GError **error) {
    bool sharded = r->settings.shard.count;
    if ((sharded || r->job.resume) && !r->revision)
        return fail(
            error, FAULT_INPUT,
            "%s needs a revision, such as a commit, since conform cannot see whether a function's code has changed",
            sharded ? "shard" : "resume");
    if (r->job.resume && !r->job.out)
        return fail(error, FAULT_INPUT, "resume needs the out folder of the run");
    return !sharded || !(r->job.waivers || r->job.baseline) ||
           fail(error, FAULT_INPUT, "%s is about a whole run; give it to conform merge",
                r->job.waivers ? "waivers" : "baseline");
}

// These come first, since any other option may name one of their formats.
static bool take_formats(char *const *terms, GError **error) {
    for (; *terms; terms += 2)
        if ((!strcmp(*terms, "formats") && !formats_define(terms[1], error)) ||
            (!strcmp(*terms, "suite") && !suite_define_formats(terms[1], error)))
            return false;
    return true;
}

bool request_read(struct request *r, const char *op, const char *format, const char *options,
                  const char *against, GError **error) {
    static char *const no_words[] = {NULL};
    *r = (struct request){.check.against = g_intern_string(against),
                          .settings = {.effort = EFFORT_STANDARD,
                                       .jobs = available_cores(),
                                       .detailed = true,
                                       .range = usual_fill_range,
                                       .only_case.m = 1},
                          .job.command = no_words,
                          .terms = split_terms(options ? options : "")};
    if (!take_formats(r->terms, error) ||
        !parse_definition(op, params_value(r->terms, "formula"), params_value(r->terms, "params"),
                          &r->check.op, error) ||
        !parse_format(format, &r->check.format, error) || !terms_agree(r->terms, error))
        return false;
    for (char **term = r->terms; *term; term += 2)
        if (!take_option(r, term[0], term[1], error))
            return false;
    return check_combination(r, error) && check_take_profile(&r->check, error) &&
           check_validate(&r->check, error);
}

void request_clear(struct request *r) {
    g_clear_pointer(&r->terms, g_strfreev);
}
