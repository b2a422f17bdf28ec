#pragma once
#include "runner/plan.h"

enum command { COMMAND_RUN, COMMAND_DEVICES, COMMAND_LIST, COMMAND_SELFTEST, COMMAND_HELP, COMMAND_VERSION };

struct options {
    enum command command;
    char *const *argv;
    struct settings settings;
    struct filters filters;
    const char *suite, *out, *expression, *from, *round, *ulp;
    char **includes;
};

extern const char usage[];

bool options_parse(struct options *options, int argc, char *const *argv, GError **error);
void options_clear(struct options *options);
