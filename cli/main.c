#include "cli/commands.h"
#include "kernels/embedded.h"
#include <errno.h>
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

int main(int argc, char **argv) {
    struct options options;
    g_autoptr(GError) error = NULL;
    int status = options_parse(&options, argc, argv, &error) ? dispatch(&options, &error) : EXIT_BAD_INPUT;
    options_clear(&options);
    if ((fflush(stdout) || ferror(stdout)) && !error)
        fail(&error, FAULT_SYSTEM, "cannot write to standard output: %s", g_strerror(errno));
    if (!error)
        return status;
    fprintf(stderr, "conform: %s\n", error->message);
    return error_fault(error) == FAULT_SYSTEM ? EXIT_BROKEN : EXIT_BAD_INPUT;
}
