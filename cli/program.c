#include "cli/commands.h"
#include "include/conform_host.h"
#include "kernels/embedded.h"
#include "library/request.h"
#include <errno.h>
#include <getopt.h>
#include <stdio.h>

static int dispatch(const struct options *options, GError **error) {
    switch (options->command) {
    case COMMAND_RUN: return command_run(options, error);
    case COMMAND_LIST: return command_list(options, error);
    case COMMAND_DEVICES: return command_devices(options, error);
    case COMMAND_SELFTEST: return command_selftest(options, error);
    case COMMAND_EXPLAIN: return command_explain(options, error);
    case COMMAND_DIFF: return command_diff(options, error);
    case COMMAND_REPORT: return command_report(options, error);
    case COMMAND_REPRO: return command_repro(options, error);
    case COMMAND_GEN: return command_gen(options, error);
    case COMMAND_VERIFY: return command_verify(options, error);
    case COMMAND_MERGE: return command_merge(options, error);
    case COMMAND_HELP: fputs(embedded_usage->text, stdout); break;
    case COMMAND_VERSION: printf("conform %s (MPFR %s)\n", CONFORM_VERSION, mpfr_get_version()); break;
    }
    return EXIT_PASSED;
}

EXPORT int conform_main(int argc, char **argv, struct conform_host *host) {
    FORMAT_SCOPE;
    struct options options;
    g_autoptr(GError) error = NULL;
    optind = 0;
    bool parsed = options_parse(&options, argc, argv, &error);
    options.settings.host = host;
    options.filters.only = host ? (guint)host->only : 0;
    int status = parsed ? dispatch(&options, &error) : EXIT_BAD_INPUT;
    options_clear(&options);
    if ((fflush(stdout) || ferror(stdout)) && !error)
        fail(&error, FAULT_SYSTEM, "cannot write to standard output: %s", g_strerror(errno));
    if (!error)
        return status;
    if (host && host->hear)
        host->hear("error", error->message);
    else
        fprintf(stderr, "conform: %s\n", error->message);
    return error_fault(error) == FAULT_SYSTEM ? EXIT_BROKEN : EXIT_BAD_INPUT;
}
