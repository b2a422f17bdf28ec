// How the faults that only a file can have are told, and that a report's command can be run again.
#include "tests/program.h"

TestSuite(file_witnesses, .init = enter_scratch, .fini = leave_scratch);

Test(file_witnesses, flags_and_unknown_digits_are_named) {
    put_file("cases", "3C00 3C00 4000 00\n7BFF 7BFF 7C00 04\n3C00 3C00 4zz0 00\n");
    sweep("verify --op add --format f16 cases");
    cr_expect_eq(failing_by(only_subject(), "wrong_flags"), 1);
    expect_in(last.out, "raised 04 (overflow), want 05 (overflow, inexact) on line 2");
    expect_in(last.out, "gave x or z digits on line 3");
    conform("verify --op add --format f16 cases --baseline out");
    expect_status(0);
}

Test(file_witnesses, a_printed_command_gives_the_same_run) {
    put_file("it's $mine", "3C00 3C00 4000\n");
    conform(
        "verify --op add --format f16 --contract 'any_zero; ulp 1' \"it's \\$mine\" --shard 0/1 --out out");
    conform("verify --op add --format f16 \"it's \\$mine\" --out out --resume");
    expect_status(2);
    cr_assert(strstr(last.err, "It was: "), "%s", last.err);
    put_file("again.sh", strstr(last.err, "It was: ") + strlen("It was: "));
    spawn("sh again.sh");
    expect_status(0);
    expect_in(last.out, "it's $mine");
}
