// Each returns the exit status. With an error set, the error's fault decides it instead.
#pragma once
#include "cli/options.h"
#include "job/job.h"

enum {
    EXIT_PASSED = JOB_PASSED,
    EXIT_FAILED = JOB_FAILED,
    EXIT_BAD_INPUT = JOB_BAD_INPUT,
    EXIT_BROKEN = JOB_BROKEN
};

int command_run(const struct options *options, GError **error);
int command_list(const struct options *options, GError **error);
int command_devices(const struct options *options, GError **error);
int command_selftest(const struct options *options, GError **error);
int command_explain(const struct options *options, GError **error);
int command_diff(const struct options *options, GError **error);
int command_report(const struct options *options, GError **error);
int command_gen(const struct options *options, GError **error);
int command_verify(const struct options *options, GError **error);
int command_merge(const struct options *options, GError **error);
int command_repro(const struct options *options, GError **error);

// Finds the device, opens the suite, and hands their plan to `use`.
int with_plan(const struct options *options, int (*use)(const struct options *, struct plan *, GError **),
              GError **error);

// explain with --case, without a subject and with one.
int explain_given_case(const struct options *options, const struct check *check, GError **error);
int explain_subject_case(const struct options *options, struct plan *plan, GError **error);

// The same with the values of one block.
int explain_given_block(const struct options *options, const struct check *check, GError **error);
int explain_subject_block(const struct options *options, struct plan *plan, GError **error);

int list_names(const char *kind, GError **error);
