// scripts/gpu-check, rehearsed against the stand-in with tests/standin/rehearsal.sh.
#include "tests/program.h"
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void set_stage(void) {
    use_standin_cuda();
    g_autofree char *pid = g_canonicalize_filename("hang.pid", NULL);
    g_autofree char *here = g_get_current_dir();
    g_setenv("HANG_PID", pid, true);
    g_setenv("TMPDIR", here, true);
    g_setenv("PARTS_FILE", SOURCE_ROOT "/tests/standin/rehearsal.sh", true);
    g_setenv("STANDIN_GPUS", "2", true);
    g_setenv("STANDIN_MODEL", "stand-in, not a GPU", true);
}

TestSuite(gpu_check, .init = set_stage, .fini = leave_scratch);

#define SCRIPT SOURCE_ROOT "/scripts/gpu-check"

static void check_parts(const char *parts) {
    g_setenv("PARTS", parts, true);
    spawn("'" SCRIPT "' '" PROGRAM "' out");
}

// The summary, which the archive must hold too.
static char *summary(void) {
    char *text = file_text("out/summary.txt");
    spawn("tar -xOf out/gpu-check.tar.gz gpu-check/summary.txt");
    cr_expect_str_eq(last.out, text);
    return text;
}

static void expect_parts(const char *text, const char *state, const char *parts) {
    g_auto(GStrv) names = g_strsplit(parts, ",", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *line = g_strdup_printf("^%s +(\\d+ s +)?%s ", state, *name);
        cr_expect(g_regex_match_simple(line, text, G_REGEX_MULTILINE, 0), "no '%s' in:\n%s", line, text);
    }
}

static pid_t hung_process(void) {
    g_autofree char *pid = file_text("hang.pid");
    return (pid_t)strtol(pid, NULL, 10);
}

// With no parent to reap it, a killed process may stay as a zombie.
static void expect_hang_was_ended(void) {
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", hung_process());
    bool alive = true;
    for (int tries = 0; alive && tries < 600; tries++, g_usleep(10000)) {
        g_autofree char *status = NULL;
        alive = g_file_get_contents(path, &status, NULL, NULL) && !strstr(status, ") Z ");
    }
    cr_expect_not(alive);
}

// Its time limits are for a GPU machine's optimised build.
Test(gpu_check, every_part_runs_and_the_double_gives_no_figure, .disabled = SANITIZED) {
    static const char parts[] =
        "cuda,ptx,selftest,planted,triples,shipped,counts,diagnosis,copied,library,all,"
        "additions,fma-shard,bad-kernel,fma-walk";
    g_setenv("LANES", "2", true);
    check_parts(parts);
    expect_status(0);
    g_autofree char *text = summary();
    expect_parts(text, "passed", parts);
    expect_in(text, "gpu-check: PASSED");
    expect_in(text, "A REHEARSAL");
    expect_in(text, "known finding: cvt.rna.tf32.f32");
    cr_expect(!strstr(text, "target") && !strstr(text, "G/s"), "%s", text);
    spawn("tar -tf out/gpu-check.tar.gz gpu-check/ptx/standard/run.json");
    expect_status(0);
}

// The stand-in ignores --use_fast_math, which is the very fault that its part looks for.
Test(gpu_check, it_goes_on_after_a_failure_and_a_hang, .disabled = SANITIZED) {
    check_parts("fast-math,broken,hang,last");
    expect_status(1);
    g_autofree char *text = summary();
    expect_in(text, "gpu-check: FAILED");
    expect_parts(text, "FAILED", "fast-math,broken");
    expect_parts(text, "TIMED OUT", "hang");
    expect_parts(text, "passed", "last");
    expect_hang_was_ended();
}

Test(gpu_check, a_new_finding_is_neither_a_pass_nor_a_fault_of_its_own) {
    check_parts("finding");
    expect_status(1);
    expect_in(last.out, "gpu-check: NEW FINDINGS");
    expect_in(last.out, "new finding: abs");
}

Test(gpu_check, what_could_not_run_has_not_passed) {
    g_setenv("CUDA_VISIBLE_DEVICES", "", true); // PyTorch's real driver
    check_parts("python,fma-walk");
    expect_status(3);
    expect_parts(last.out, "not run", "python,fma-walk");
    g_setenv("BUDGET", "1", true);
    check_parts("last");
    expect_status(3);
    expect_in(last.out, "no time was left");
    g_autofree char *earlier = file_text("out/summary.txt.old");
    expect_in(earlier, "fma-walk");
    check_parts("misspelt");
    expect_status(2);
}

static void hear_interrupts(void *unused) {
    (void)unused;
    signal(SIGINT, SIG_DFL);
}

Test(gpu_check, a_check_that_is_cut_short_leaves_its_summary) {
    static const int signals[] = {SIGTERM, SIGINT, SIGKILL};
    g_setenv("PARTS", "hang,last", true);
    g_setenv("HANG_SECONDS", "100", true);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        GPid pid = 0;
        int status = 0;
        spawn("rm -rf out hang.pid");
        cr_assert(g_spawn_async(NULL, (char *[]){SCRIPT, PROGRAM, "out", NULL}, NULL,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, hear_interrupts, NULL,
                                &pid, NULL));
        do {
            cr_assert(!waitpid(pid, &status, WNOHANG));
            g_usleep(50000);
            spawn("tar -xOf out/gpu-check.tar.gz gpu-check/summary.txt");
        } while (!strstr(last.out, "cut short         hang") || !g_file_test("hang.pid", G_FILE_TEST_EXISTS));
        pid_t group = getpgid(hung_process());
        cr_assert_gt(group, 1);
        kill(pid, signals[i]);
        waitpid(pid, &status, 0);
        if (signals[i] == SIGKILL)
            kill(-group, SIGKILL);
        else
            cr_expect_eq(WEXITSTATUS(status), 3);
        expect_hang_was_ended();
        g_autofree char *text = summary();
        expect_in(text, "gpu-check: INCOMPLETE");
        expect_parts(text, "passed", "device");
        expect_parts(text, "cut short", "hang");
        expect_parts(text, "not run", "last");
    }
}
