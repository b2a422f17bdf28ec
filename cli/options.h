#pragma once
#include "schedule/against/second.h"
#include "streams/reading.h"

enum command {
    COMMAND_RUN,
    COMMAND_DEVICES,
    COMMAND_LIST,
    COMMAND_SELFTEST,
    COMMAND_EXPLAIN,
    COMMAND_DIFF,
    COMMAND_REPORT,
    COMMAND_REPRO,
    COMMAND_GEN,
    COMMAND_VERIFY,
    COMMAND_MERGE,
    COMMAND_HELP,
    COMMAND_VERSION
};

struct options {
    enum command command;
    char *const *argv;
    struct settings settings;
    struct filters filters;
    struct reading reading;
    const char *against, *formula;
    struct second_settings second;
    const char *suite, *out, *expression, *from, *operands, *round, *ulp, *profile, *contract, *got,
        *baseline, *waivers;
    bool saturate, typed, binary, csv, answers, resume, names_device, exact_cflags;
    char **includes, **domain, **params, **inputs, **arguments;
};

bool options_parse(struct options *options, int argc, char *const *argv, GError **error);
void options_clear(struct options *options);

// The check that --op, --format, --from, --round and --ulp name. `who` needs it.
bool check_of_options(const struct options *options, const char *who, struct check *check, GError **error);
