// gen and verify: for results that are made elsewhere.
#include "checks/family.h"
#include "checks/oracle.h"
#include "checks/screen/isa.h"
#include "cli/quiet.h"
#include "cli/watch.h"
#include "schedule/against/exchange.h"
#include "streams/gen.h"
#include "streams/tables/batches.h"
#include "support/text.h"
#include <errno.h>
#include <unistd.h>

// As text, the results of `dot` are a matrix unit's recording, which brings its own inputs.
static bool is_recording(const struct options *o, const struct check *check) {
    return check->op == operation_find("dot") && !o->binary;
}

// The plan has one subject, which has no code.
static struct suite *plan_results(const struct options *o, const char *who, const char *name,
                                  struct plan *plan, GError **error) {
    struct check check;
    if (!check_of_options(o, who, &check, error))
        return NULL;
    if (is_recording(o, &check) && o->command == COMMAND_VERIFY) {
        check.array.adds = true;
        if (!check.array.kept_bits)
            check.array.kept_bits = operand_encoding(&check, 0).width <= 8 ? 13 : 23;
        if (!check_validate(&check, error))
            return NULL;
    }
    g_autoptr(Suite) suite =
        check.against
            ? suite_of_expression(check.against, &check, (const char *const *)o->includes, o->typed, error)
            : suite_of_results(who, name, &check);
    if (!suite)
        return NULL;
    g_array_index(suite->subjects, struct subject, 0).name = suite_keep(suite, name);
    struct settings settings = o->settings;
    settings.detailed = true;
    settings.device = "cpu";
    bool planned = plan_make(plan, suite, (struct filters){0}, settings, &(struct device_info){0}, error);
    return planned ? g_steal_pointer(&suite) : NULL;
}

static int gen_arrays(const struct options *o, const struct plan *plan, GError **error) {
    const struct check *check = &plan_subject(plan, 0)->check;
    if (o->csv || o->answers)
        fail(error, FAULT_INPUT, "%s is for operations on single values, and %s is not one",
             o->csv ? "--csv" : "--answers", check->op->name);
    else if (is_recording(o, check))
        fail(error, FAULT_INPUT,
             "verify reads the text of dot as a matrix unit's recording; give gen and verify --binary");
    if (*error)
        return EXIT_BAD_INPUT;
    g_auto(ArrayCases) cases = plan_cases(plan, 0);
    write_array_cases(stdout, check, &cases, o->binary);
    return EXIT_PASSED;
}

int command_gen(const struct options *o, GError **error) {
    g_auto(Plan) plan = {0};
    g_autoptr(Suite) suite = plan_results(o, "gen", "", &plan, error);
    if (!suite || (o->binary && (o->csv || isatty(STDOUT_FILENO)) &&
                   !fail(error, FAULT_INPUT, "%s",
                         o->csv ? "give --csv or --binary, not both" : "send --binary to a file or a pipe")))
        return EXIT_BAD_INPUT;
    if (check_has_cases(&plan_subject(&plan, 0)->check))
        return gen_arrays(o, &plan, error);
    struct space space = plan_space(&plan, 0);
    const struct check *check = &plan_subject(&plan, 0)->check;
    if (o->answers && !oracle_open(check, error))
        return EXIT_BROKEN;
    uint64_t undecided = write_cases(stdout, check, &space,
                                     o->binary ? LAYOUT_BINARY
                                     : o->csv  ? LAYOUT_CSV
                                               : LAYOUT_TEXT,
                                     o->answers);
    if (undecided)
        fprintf(stderr,
                "conform: %s answers are undecided, and only the likeliest; verify accepts the others too\n",
                COUNT_TEXT(undecided));
    return EXIT_PASSED;
}

static bool judge_stream(const struct options *o, struct stream stream, struct job *job, struct plan *plan,
                         struct record *record, GError **error) {
    struct instruction_set isa;
    struct space space = plan_space(plan, 0);
    bool binary =
             o->binary || g_regex_match_simple("\\.u16$", stream.name, G_REGEX_CASELESS | G_REGEX_RAW, 0),
         dots = is_recording(o, stream.check);
    g_auto(ArrayCases) cases = plan_cases(plan, 0);
    if ((binary || dots || cases.count) && (o->reading.inputs || reading_digest(&o->reading)))
        return fail(
            error, FAULT_INPUT,
            "--inputs, --columns, --values and the options for flags are for text and .npy files of an "
            "operation on single values");
    uint64_t revision = batches_revision(stream, o->settings.shard.count);
    if (!revision && (o->resume || o->settings.shard.count))
        return fail(error, FAULT_INPUT, "%s needs a file, since a pipe may give other results the next time",
                    o->resume ? "--resume" : "--shard");
    g_autoptr(Source) source = dots          ? NULL
                               : cases.count ? array_source_open(stream, &cases, binary, error)
                               : binary      ? binary_source_open(stream, &space, error)
                                             : NULL;
    if (*error || !choose_instruction_set(&isa, error))
        return false;
    struct batches *batches = source || dots ? NULL : batches_open(stream, space, error);
    if (*error)
        return false;
    plan->given = source ? plan_walk(plan, 0) : dots ? dots_walk_new(stream) : text_walk_new(stream, batches);
    plan->given->once = !source || source->once;
    g_autoptr(Source) other = plan->exchange ? exchange_source_new(plan->exchange) : NULL;
    struct reply code = {.code_digest = revision};
    if (other && !exchange_load(plan->exchange, 0, false))
        return fail(error, plan->exchange->fatal ? plan->exchange->fault : FAULT_SYSTEM, "%s",
                    plan->exchange->message);
    if (other && revision)
        exchange_identify(plan->exchange, &code);
    struct local_subject local = {
        source, code.code_digest, {.id = "file", .name = "results made elsewhere"}, isa.name, other};
    return is_quiet(o)
               ? in_process_run(plan, local, (struct observer){job_start, .context = job}, record, error)
               : watch_run(job, plan, &local, record, error);
}

static bool verify(const struct options *o, struct job *job, struct plan *plan, struct record *record,
                   GError **error) {
    const char *path = o->arguments[0];
    struct given given = {0};
    g_autofree char *flags_note = NULL;
    struct stream stream = {strcmp(path, "-") ? fopen(path, "rb") : stdin,
                            strcmp(path, "-") ? path : "standard input",
                            &plan_subject(plan, 0)->check,
                            &given,
                            &o->reading,
                            &flags_note};
    if (!stream.in)
        return fail(error, FAULT_INPUT, "cannot read %s: %s", path, g_strerror(errno));
    bool judged = judge_stream(o, stream, job, plan, record, error);
    if (judged && flags_note)
        record_notice(record, g_steal_pointer(&flags_note));
    if (record->rows)
        record->rows->given = given;
    else
        g_clear_pointer(&given.inputs, g_array_unref);
    fclose(stream.in);
    return judged;
}

int command_verify(const struct options *o, GError **error) {
    g_auto(Plan) plan = {0};
    g_auto(Record) record = {0};
    g_auto(Job) job = {0};
    g_autofree char *file = g_path_get_basename(o->arguments[0]);
    const char *name = o->filters.subjects ? o->filters.subjects[0]
                       : strcmp(file, "-") ? file
                                           : "standard input";
    g_autoptr(Suite) suite = plan_results(o, "verify", name, &plan, error);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)name);
    g_autoptr(Second) second = NULL;
    if (!suite || !second_start(&second, &plan, (struct filters){0}, o->second, o->out, error) ||
        !watch_open(&job, o, names, error) || !verify(o, &job, &plan, &record, error))
        return EXIT_BAD_INPUT;
    return is_quiet(o) ? quiet_conclude(o, &job, &record, error) : watch_conclude(&job, &record, error);
}
