#include "cli/options.h"
#include "checks/accuracy/profile.h"
#include "checks/comparison.h"
#include "checks/family.h"
#include "checks/terms.h"
#include "kernels/suite_file.h"
#include "support/parallel.h"
#include <getopt.h>

enum {
    MOST_JOBS = 1024,
    RUN = 1 << COMMAND_RUN,
    LIST = 1 << COMMAND_LIST,
    SELFTEST = 1 << COMMAND_SELFTEST,
    EXPLAIN = 1 << COMMAND_EXPLAIN,
    REPORT = 1 << COMMAND_REPORT,
    GEN = 1 << COMMAND_GEN,
    VERIFY = 1 << COMMAND_VERIFY,
    REPRO = 1 << COMMAND_REPRO,
    MERGE = 1 << COMMAND_MERGE,
    ANY = -1
};

// Each option: its name, whether it takes a value, and the commands that it goes with.
// clang-format off
#define OPTIONS(X) \
    X(format, true, RUN | LIST | SELFTEST | EXPLAIN | REPRO | GEN | VERIFY) \
    X(device, true, RUN | LIST | SELFTEST | EXPLAIN) \
    X(suite, true, RUN | LIST | EXPLAIN | GEN | VERIFY) \
    X(op, true, RUN | LIST | SELFTEST | EXPLAIN | REPRO | GEN | VERIFY) \
    X(formula, true, RUN | EXPLAIN | GEN | VERIFY) \
    X(param, true, RUN | EXPLAIN | GEN | VERIFY) \
    X(subject, true, RUN | LIST | EXPLAIN | VERIFY) \
    X(quick, false, RUN | LIST | SELFTEST | GEN | VERIFY) \
    X(full, false, RUN | LIST | SELFTEST | GEN | VERIFY) \
    X(seed, true, RUN | SELFTEST | EXPLAIN | GEN | VERIFY) \
    X(key, true, RUN) \
    X(offset, true, RUN) \
    X(count, true, RUN) \
    X(case, true, RUN | EXPLAIN | GEN | VERIFY) \
    X(expr, true, RUN | EXPLAIN) \
    X(from, true, RUN | EXPLAIN | GEN | VERIFY) \
    X(operands, true, RUN | EXPLAIN | GEN | VERIFY) \
    X(domain, true, RUN | EXPLAIN | GEN | VERIFY) \
    X(round, true, RUN | SELFTEST | EXPLAIN | GEN | VERIFY) \
    X(ulp, true, RUN | EXPLAIN | VERIFY) \
    X(profile, true, RUN | EXPLAIN | GEN | VERIFY) \
    X(include, true, RUN | EXPLAIN | VERIFY) \
    X(typed, false, RUN | EXPLAIN | VERIFY) \
    X(cc, true, RUN | EXPLAIN) \
    X(cflags, true, RUN | EXPLAIN) \
    X(exact_cflags, true, RUN | EXPLAIN) \
    X(against, true, RUN | EXPLAIN | VERIFY) \
    X(against_device, true, RUN | EXPLAIN | VERIFY) \
    X(against_cc, true, RUN | EXPLAIN | VERIFY) \
    X(against_cflags, true, RUN | EXPLAIN | VERIFY) \
    X(jobs, true, RUN | SELFTEST | VERIFY) \
    X(timeout, true, RUN | EXPLAIN) \
    X(saturate, false, RUN | EXPLAIN | GEN | VERIFY) \
    X(contract, true, RUN | EXPLAIN | GEN | VERIFY) \
    X(binary, false, GEN | VERIFY) \
    X(inputs, true, VERIFY) \
    X(columns, true, VERIFY) \
    X(values, true, VERIFY) \
    X(tininess, true, VERIFY) \
    X(ignore_flags, false, VERIFY) \
    X(csv, false, GEN) \
    X(answers, false, GEN) \
    X(got, true, EXPLAIN) \
    X(shard, true, RUN | VERIFY) \
    X(resume, false, RUN | VERIFY) \
    X(baseline, true, RUN | VERIFY | MERGE) \
    X(waivers, true, RUN | VERIFY | MERGE) \
    X(out, true, RUN | REPORT | REPRO | VERIFY | MERGE) \
    X(help, false, ANY) \
    X(version, false, ANY)
// clang-format on

#define AS_ENUM(name, valued, commands) OPTION_##name,
#define AS_VALUED(name, valued, commands) valued,
#define AS_FLAG(name, valued, commands) "--" #name,
#define AS_COMMANDS(name, valued, commands) commands,
enum option_id { OPTIONS(AS_ENUM) OPTION_COUNT };
enum { FIRST_CODE = 256 };
static const bool takes_value[] = {OPTIONS(AS_VALUED)};
static struct option table[OPTION_COUNT + 1];
static const char *flags[OPTION_COUNT + 1];
static const int goes_with[] = {OPTIONS(AS_COMMANDS)};
static const char *const commands[] = {"run",   "devices", "list",   "selftest", "explain", "diff", "report",
                                       "repro", "gen",     "verify", "merge",    "help",    NULL};

// What each command takes beside its options. The others take nothing.
static const struct {
    guint least, most;
    const char *text;
} arguments_of[COMMAND_VERSION] = {
    [COMMAND_LIST] = {0, 1, "options, or one of formats, ops, rounds and suites"},
    [COMMAND_EXPLAIN] = {0, G_MAXUINT, ""},
    [COMMAND_DIFF] = {2, 2, "two runs' folders, the old one first"},
    [COMMAND_REPORT] = {1, G_MAXUINT, "one run's folder, or more"},
    [COMMAND_MERGE] = {1, G_MAXUINT, "the folders of a run's shards"},
    [COMMAND_VERIFY] = {1, 1, "one file of results, or - for standard input"},
    [COMMAND_REPRO] = {2, 2, "a run's folder and a subject's name"},
};

// A flag has hyphens where its name in C has underscores.
static void spell_options(void) {
    static char spellings[][32] = {OPTIONS(AS_FLAG)};
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        flags[id] = g_strdelimit(spellings[id], "_", '-');
        table[id] = (struct option){flags[id] + 2, takes_value[id] ? required_argument : no_argument, NULL,
                                    FIRST_CODE + (int)id};
    }
}

static void append(char ***list, const char *item) {
    guint count = *list ? g_strv_length(*list) : 0;
    *list = g_renew(char *, *list, count + 2);
    (*list)[count] = g_strdup(item);
    (*list)[count + 1] = NULL;
}

// Commas inside brackets do not split, so that a subject can be named as conform list prints it.
static bool append_list(char ***list, const char *text, enum option_id id, GError **error) {
    g_autoptr(GString) item = g_string_new(NULL);
    int depth = 0, added = 0;
    for (const char *c = text; c == text || c[-1]; c++) {
        depth += (*c == '(' || *c == '[') - (*c == ')' || *c == ']');
        if (*c && (*c != ',' || depth > 0)) {
            g_string_append_c(item, *c);
            continue;
        }
        if (*g_strstrip(item->str)) {
            append(list, item->str);
            added++;
        }
        g_string_truncate(item, 0);
    }
    return added || fail(error, FAULT_INPUT, "%s is empty; leave it out to take everything", flags[id]);
}

static bool parse_small(const char *text, enum option_id id, int most, int *count, GError **error) {
    uint64_t number = 0;
    bool parsed = parse_count(text, flags[id], 1, (uint64_t)most, &number, error);
    *count = (int)number;
    return parsed;
}

static bool parse_case(const char *text, struct array_case *array_case, GError **error) {
    *array_case = (struct array_case){.m = 1};
    if (fields_parse(case_fields, text, array_case, error) &&
        (array_case->n || fail(error, FAULT_INPUT, "it has no n")))
        return true;
    g_prefix_error(error, "--case takes a case as a report prints it, such as 'pattern=ones m=1 n=17': ");
    return false;
}

static bool apply(struct options *o, enum option_id id, const char *value, GError **error) {
    switch (id) {
    case OPTION_format: return append_list(&o->filters.formats, value, id, error);
    case OPTION_op: return append_list(&o->filters.ops, value, id, error);
    case OPTION_subject: return append_list(&o->filters.subjects, value, id, error);
    case OPTION_seed: return parse_count(value, flags[id], 0, INT64_MAX, &o->settings.seed, error);
    case OPTION_jobs: return parse_small(value, id, MOST_JOBS, &o->settings.jobs, error);
    case OPTION_timeout: return parse_small(value, id, 1000000, &o->settings.timeout, error);
    case OPTION_key: return parse_count(value, flags[id], 0, UINT64_MAX, &o->settings.range.key, error);
    case OPTION_offset: return parse_count(value, flags[id], 0, UINT64_MAX, &o->settings.range.offset, error);
    case OPTION_count:
        return parse_count(value, flags[id], 1, UINT64_C(1) << 48, &o->settings.range.count, error);
    case OPTION_case: return parse_case(value, &o->settings.only_case, error);
    case OPTION_shard: return parse_shard(value, flags[id], &o->settings.shard, error);
    case OPTION_columns: return reading_set_names(&o->reading, value, error);
    case OPTION_values: return reading_set_notation(&o->reading, value, error);
    case OPTION_tininess: return reading_set_tininess(&o->reading, value, error);
    case OPTION_ignore_flags: o->reading.ignores_flags = true; break;
    case OPTION_inputs: append(&o->inputs, value); break;
    case OPTION_formula: o->formula = value; break;
    case OPTION_param: append(&o->params, value); break;
    case OPTION_resume: o->resume = true; break;
    case OPTION_include: append(&o->includes, value); break;
    case OPTION_exact_cflags:
    case OPTION_cflags: append(&o->settings.cflags, value); break;
    case OPTION_against: o->against = value; break;
    case OPTION_against_device: o->second.device = value; break;
    case OPTION_against_cc: o->second.compiler = value; break;
    case OPTION_against_cflags: append(&o->second.cflags, value); break;
    case OPTION_device: o->settings.device = value; break;
    case OPTION_cc: o->settings.compiler = value; break;
    case OPTION_quick: o->settings.effort = EFFORT_QUICK; break;
    case OPTION_full: o->settings.effort = EFFORT_FULL; break;
    case OPTION_suite: o->suite = value; break;
    case OPTION_expr: o->expression = value; break;
    case OPTION_from: o->from = value; break;
    case OPTION_operands: o->operands = value; break;
    case OPTION_domain: append(&o->domain, value); break;
    case OPTION_round: o->round = value; break;
    case OPTION_ulp: o->ulp = value; break;
    case OPTION_profile: o->profile = value; break;
    case OPTION_contract: o->contract = value; break;
    case OPTION_saturate: o->saturate = true; break;
    case OPTION_typed: o->typed = true; break;
    case OPTION_binary: o->binary = true; break;
    case OPTION_csv: o->csv = true; break;
    case OPTION_answers: o->answers = true; break;
    case OPTION_got: o->got = value; break;
    case OPTION_baseline: o->baseline = value; break;
    case OPTION_waivers: o->waivers = value; break;
    case OPTION_out: o->out = value; break;
    default: break;
    }
    return true;
}

static bool parse_command(struct options *o, const char *word, bool *named, GError **error) {
    if (*named && arguments_of[o->command].most) {
        append(&o->arguments, word);
        return true;
    }
    if (*named)
        return fail(error, FAULT_INPUT,
                    "unexpected argument '%s'; options start with --, and lists take commas", word);
    *named = true;
    for (o->command = 0; commands[o->command]; o->command++)
        if (!strcmp(word, commands[o->command]))
            return true;
    o->command = COMMAND_RUN;
    if (format_find(word))
        return fail(error, FAULT_INPUT,
                    "unexpected argument '%s'; did you mean --format %s? Lists take commas", word, word);
    return fail_unknown(error, "command", word, commands);
}

// An option that would be ignored is refused: the user would believe that it had applied.
static bool check_combination(const struct options *o, const bool *given, GError **error) {
    for (enum option_id id = 0; id < OPTION_COUNT; id++)
        if (given[id] && !(goes_with[id] >> o->command & 1))
            return fail(error, FAULT_INPUT, "%s does not go with conform %s; see conform --help", flags[id],
                        commands[o->command]);
    guint count = o->arguments ? g_strv_length(o->arguments) : 0;
    if (count < arguments_of[o->command].least || count > arguments_of[o->command].most)
        return fail(error, FAULT_INPUT, "conform %s takes %s", commands[o->command],
                    arguments_of[o->command].text);
    if (o->command == COMMAND_EXPLAIN &&
        (o->filters.subjects ? o->got || o->ulp || o->saturate || o->contract : o->expression && o->got))
        return fail(
            error, FAULT_INPUT,
            "a subject gives its own result and contract; leave out --got, --ulp, --saturate and --contract");
    if (o->command == COMMAND_EXPLAIN && o->filters.subjects && (o->formula || o->params))
        return fail(error, FAULT_INPUT, "a subject brings its own formula; leave out --formula and --param");
    if (o->command == COMMAND_VERIFY && o->filters.subjects && o->filters.subjects[1])
        return fail(error, FAULT_INPUT, "verify takes one --subject, which names its results");
    if (o->resume && !o->out)
        return fail(error, FAULT_INPUT, "--resume needs the --out folder of the run, and its other options");
    if (given[OPTION_shard] && (o->waivers || o->baseline))
        return fail(error, FAULT_INPUT, "%s is about a whole run; give it to conform merge",
                    o->waivers ? "--waivers" : "--baseline");
    if (o->from && o->operands)
        return fail(error, FAULT_INPUT, "give --from or --operands, not both");
    if (o->command == COMMAND_EXPLAIN && o->filters.subjects && (o->domain || o->profile))
        return fail(error, FAULT_INPUT,
                    "a subject brings its own contract; leave out --domain and --profile");
    if (given[OPTION_cflags] && given[OPTION_exact_cflags])
        return fail(error, FAULT_INPUT, "give --cflags or --exact-cflags, not both");
    if (o->reading.ignores_flags && (o->reading.tininess || o->reading.names[COLUMN_FLAGS]))
        return fail(error, FAULT_INPUT,
                    "--ignore-flags does not go with --tininess, or with flags in --columns");
    if (given[OPTION_quick] && given[OPTION_full])
        return fail(error, FAULT_INPUT, "give --quick or --full, not both");
    static const enum option_id for_expressions[] = {
        OPTION_from,    OPTION_round, OPTION_ulp,     OPTION_saturate, OPTION_contract,
        OPTION_include, OPTION_typed, OPTION_against, OPTION_operands, OPTION_domain,
        OPTION_formula, OPTION_param, OPTION_profile};
    for (size_t i = 0; i < G_N_ELEMENTS(for_expressions); i++)
        if (o->command == COMMAND_RUN && !o->expression && given[for_expressions[i]])
            return fail(
                error, FAULT_INPUT,
                "%s goes with --expr; a suite's subjects bring their own. Choose among them with --subject",
                flags[for_expressions[i]]);
    bool compares = o->against || second_differs(o->second);
    if (o->command == COMMAND_VERIFY && !o->against && (compares || o->includes || o->typed))
        return fail(error, FAULT_INPUT, "verify compiles nothing but the code of --against");
    if (o->command == COMMAND_EXPLAIN && compares && !o->expression && (o->against || !o->filters.subjects))
        return fail(error, FAULT_INPUT, "a comparison needs a subject; give --expr, or --subject of a suite");
    if (o->expression && o->filters.subjects)
        return fail(error, FAULT_INPUT, "--expr is the only subject of its run; leave out --subject");
    return true;
}

// An option that holds one value would drop the first of two.
static bool is_kept(enum option_id id, const char **first, const char *value, GError **error) {
    static const char *const advice[OPTION_COUNT] = {
        [OPTION_expr] = "several subjects go in a suite file",
        [OPTION_suite] = "run each suite by itself, or join them with 'import'",
        [OPTION_contract] = "join the terms with semicolons",
        [OPTION_waivers] = "put the waivers in one file"};
    bool is_list = id == OPTION_format || id == OPTION_op || id == OPTION_subject || id == OPTION_include ||
                   id == OPTION_cflags || id == OPTION_against_cflags || id == OPTION_domain ||
                   id == OPTION_param || id == OPTION_exact_cflags || id == OPTION_inputs ||
                   id == OPTION_columns;
    *first = *first ? *first : value;
    return is_list || !strcmp(*first, value) ||
           fail(error, FAULT_INPUT, "give one %s, not both '%s' and '%s'%s%s", flags[id], *first, value,
                advice[id] ? "; " : "", advice[id] ? advice[id] : "");
}

// A negative number is a value, where getopt would see options.
static int next_option(int argc, char *const *argv) {
    if (optind >= argc ||
        !g_regex_match_simple("^-(\\.?[0-9]|inf|nan)", argv[optind], G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return getopt_long(argc, argv, "-:h", table, NULL);
    optarg = argv[optind++];
    return 1;
}

bool options_parse(struct options *o, int argc, char *const *argv, GError **error) {
    *o = (struct options){.argv = argv,
                          .settings = {.device = "0",
                                       .effort = EFFORT_STANDARD,
                                       .jobs = MIN(available_cores(), MOST_JOBS),
                                       .timeout = 60,
                                       .range = usual_fill_range}};
    spell_options();
    bool given[OPTION_COUNT] = {0}, named = false;
    const char *values[OPTION_COUNT] = {0};
    // The leading '-' returns other words in place, so that the recorded command keeps its order.
    for (int code, word = 1; (code = next_option(argc, argv)) != -1; word = optind) {
        if (code == ':')
            return fail(error, FAULT_INPUT, "%s needs a value; see conform --help", argv[word]);
        if (code == '?') {
            g_autofree char *name = g_strndup(argv[word], strcspn(argv[word], "="));
            return optopt >= FIRST_CODE ? fail(error, FAULT_INPUT, "%s takes no value", name)
                                        : fail(error, FAULT_INPUT,
                                               "unknown option '%s'; did you mean '%s'? See conform --help",
                                               name, nearest_choice(name, flags));
        }
        if (code == 1) {
            if (!parse_command(o, optarg, &named, error))
                return false;
            continue;
        }
        enum option_id id = code == 'h' ? OPTION_help : code - FIRST_CODE;
        if (code != 'h' && strcspn(argv[word], "=") != strlen(flags[id]))
            return fail(error, FAULT_INPUT, "write %s in full, and not as '%s'", flags[id], argv[word]);
        if (table[id].has_arg && !is_kept(id, &values[id], optarg, error))
            return false;
        if (table[id].has_arg && !*optarg && id != OPTION_cflags && id != OPTION_against_cflags &&
            id != OPTION_exact_cflags)
            return fail(error, FAULT_INPUT, "%s is empty; give it a value, or leave it out", flags[id]);
        given[id] = true;
        if (!apply(o, id, optarg, error))
            return false;
    }
    for (; optind < argc; optind++)
        if (!parse_command(o, argv[optind], &named, error))
            return false;
    o->exact_cflags = given[OPTION_exact_cflags];
    o->reading.inputs = o->inputs;
    o->names_device = given[OPTION_device];
    o->filters.from = o->expression ? NULL : o->from ? o->from : o->operands;
    o->filters.round = o->expression ? NULL : o->round;
    if (given[OPTION_help] || given[OPTION_version] || o->command == COMMAND_HELP) {
        o->command = given[OPTION_version] ? COMMAND_VERSION : COMMAND_HELP;
        return true;
    }
    return check_combination(o, given, error);
}

void options_clear(struct options *o) {
    g_strfreev(o->filters.formats);
    g_strfreev(o->filters.ops);
    g_strfreev(o->filters.subjects);
    g_strfreev(o->settings.cflags);
    g_strfreev(o->second.cflags);
    g_strfreev(o->params);
    g_strfreev(o->includes);
    g_strfreev(o->domain);
    g_strfreev(o->inputs);
    g_strfreev(o->arguments);
}

bool check_of_options(const struct options *o, const char *who, struct check *check, GError **error) {
    struct filters f = o->filters;
    const char *against = o->against ? o->against : second_differs(o->second) ? o->expression : NULL;
    *check = (struct check){.contract.saturate = o->saturate, .against = g_intern_string(against)};
    if (o->suite && !suite_define_formats(o->suite, error))
        return false;
    check->op = against && !f.ops ? operation_of_code(o->expression, against) : NULL;
    if ((f.ops ? !!f.ops[1] : !check->op && !o->formula) || !f.formats || f.formats[1])
        return fail(error, FAULT_INPUT, "%s needs one --op and one --format, as in --op add --format bf16",
                    who);
    g_autofree char *params = o->params ? g_strjoinv(", ", o->params) : NULL;
    if (!parse_definition(f.ops ? f.ops[0] : NULL, o->formula, params, &check->op, error) ||
        !parse_format(f.formats[0], &check->format, error) ||
        (o->from && !parse_format(o->from, &check->from, error)) ||
        (o->round && !parse_rounding(o->round, &check->contract.round, error)) ||
        (o->ulp && !check_set_term(check, "ulp", o->ulp, error)) ||
        (o->profile && !check_set_term(check, "profile", o->profile, error)))
        return false;
    g_autofree char *domain = o->domain ? g_strjoinv(" ", o->domain) : NULL;
    if ((o->operands && !check_set_term(check, "operands", o->operands, error)) ||
        (domain && !check_set_term(check, "domain", domain, error)))
        return false;
    struct check flagged = *check;
    if (o->contract && !check_set_terms(check, o->contract, error))
        return false;
    const char *undone =
        o->from && check->from != flagged.from                        ? "--from"
        : o->round && check->contract.round != flagged.contract.round ? "--round"
        : o->profile && check->profile != flagged.profile             ? "--profile"
        : o->ulp && (f64_bits(check->contract.ulp) != f64_bits(flagged.contract.ulp) ||
                     check->contract.formulas[BOUND_ULP] != flagged.contract.formulas[BOUND_ULP])
            ? "--ulp"
        : o->operands && memcmp(check->operands, flagged.operands, sizeof flagged.operands) != 0
            ? "--operands"
        : domain && check->domain != flagged.domain ? "--domain"
        : o->saturate && !check->contract.saturate  ? "--saturate"
                                                    : NULL;
    return undone ? fail(error, FAULT_INPUT, "%s and --contract disagree; leave one of them out", undone)
                  : check_take_profile(check, error) && check_validate(check, error);
}
