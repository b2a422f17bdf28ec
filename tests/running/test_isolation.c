// Subjects cannot touch each other or the judge, and nothing that they or a compiler start outlives conform.
#include "tests/program.h"
#include <glib/gstdio.h>
#include <sys/wait.h>

TestSuite(isolation, .init = enter_scratch, .fini = leave_scratch);

#define POSIX "include: [dlfcn.h, fenv.h, signal.h, stdio.h, stdlib.h, unistd.h, sys/wait.h]\n"

Test(isolation, a_neighbour_leaves_no_trace) {
    put_file("here", "");
    put_file(
        "s.yaml",
        "op: neg\nformat: e5m2\n" POSIX "prelude: |\n"
        "  static unsigned spoilt;\n"
        "  static int forks(void) { pid_t p = fork(); if (p) waitpid(p, 0, 0); return !p; }\n"
        "  static int narrows(void) {\n"
        "    int (*set)(long) = dlsym(dlopen(0, RTLD_NOW), \"mpfr_set_emax\");\n"
        "    return set(1);\n  }\n"
        "  static int closes(void) { for (int i = 0; i < 64; i++) close(i); return 0; }\n"
        "  static int is_clean(void) {\n"
        "    return !spoilt && !access(\"here\", F_OK) && !getenv(\"SPOILT\") && fegetround() == FE_TONEAREST &&\n"
        "           signal(SIGUSR1, SIG_DFL) == SIG_DFL;\n  }\n"
        "subjects:\n"
        "- {name: variable, code: '(spoilt = 1, a ^ 0x80)'}\n"
        "- {name: folder, code: 'a ^ 0x80 ^ chdir(\"/\")'}\n"
        "- {name: environment, code: 'a ^ 0x80 ^ setenv(\"SPOILT\", \"1\", 1)'}\n"
        "- {name: handler, code: '(signal(SIGUSR1, SIG_IGN), a ^ 0x80)'}\n"
        "- {name: rounding, code: 'a ^ 0x80 ^ fesetround(FE_UPWARD)'}\n"
        "- {name: its child returns, code: 'a ^ 0x80 ^ (!spoilt++ && forks())'}\n"
        "- {name: range, code: a ^ 0x80 ^ narrows()}\n"
        "- {name: closes, code: a ^ 0x80 ^ closes()}\n"
        "- {name: bystander, code: 'is_clean() ? a ^ 0x80 : a'}\n");
    sweep("--suite s.yaml");
    size_t i = 0;
    json_t *s = NULL;
    json_array_foreach (subjects(), i, s)
        expect_text(s, "status", strcmp(text(s, "subject"), "closes") ? "pass" : "error");
    expect_in(text(subject_named("closes"), "note"), "closed a descriptor");
}

#define DOWNWARD                                                                                             \
    "#include <fenv.h>\n__attribute__((constructor)) static void down(void) { fesetround(FE_DOWNWARD); }\n"
// Rounding down makes x - x the negative zero.
#define SUBTRACT "op: sub\nformat: bf16\ninclude: [fenv.h, '" SOURCE_ROOT "/tests/subjects.h']\n"

Test(isolation, start_up_code_that_a_neighbour_brings_is_its_own) {
    put_file("member.c", DOWNWARD "unsigned same(unsigned x) { return x; }\n");
    spawn("sh -c 'cc -c -fPIC member.c && ar rc libmember.a member.o'");
    static const char *const routes[] = {
        "libraries: ./libmember.a\nprelude: unsigned same(unsigned);\n",
        "language: c++\nprelude: |\n  template <int> struct once { static int done; };\n"
        "  template <int n> int once<n>::done = fesetround(FE_DOWNWARD);\n"
        "  #define same(x) (x + once<0>::done)\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(routes); i++) {
        g_autofree char *suite = g_strconcat(SUBTRACT, routes[i],
                                             "subjects:\n- {name: wrong, code: same(to_bf(bf(a) - bf(b)))}\n"
                                             "- {name: right, code: to_bf(bf(a) - bf(b))}\n",
                                             NULL);
        put_file("s.yaml", suite);
        sweep("--suite s.yaml --quick");
        expect_statuses_as_named();
    }
}

Test(isolation, a_mode_set_in_the_first_call_stays_on_every_thread) {
    put_file("s.yaml", SUBTRACT
             "prelude: |\n  static int once;\n  static _Thread_local int each;\n"
             "  __attribute__((noinline)) static unsigned minus(unsigned a, unsigned b) {\n"
             "    volatile float x = bf(a);\n    return to_bf(x - bf(b));\n  }\n"
             "subjects:\n"
             "- {name: wrong always, code: '(fesetround(FE_DOWNWARD), minus(a, b))'}\n"
             "- {name: wrong once, code: '(once || (once = !fesetround(FE_DOWNWARD)), minus(a, b))'}\n"
             "- {name: wrong each, code: '(each || (each = !fesetround(FE_DOWNWARD)), minus(a, b))'}\n"
             "- {name: right, code: 'minus(a, b)'}\n");
    sweep("--suite s.yaml --quick --jobs 4");
    expect_statuses_as_named();
    cr_expect_eq(number(subject_named("wrong once"), "failing"),
                 number(subject_named("wrong always"), "failing"));
    cr_expect_eq(number(subject_named("wrong each"), "failing"),
                 number(subject_named("wrong always"), "failing"));
}

// The second subject is wrong once in all its processes, so only the timing of --full meets that.
Test(isolation, full_keeps_a_wrong_result_that_comes_only_once) {
    put_file("s.yaml",
             "op: neg\nformat: f16\ninclude: sys/stat.h\nprelude: static int calls;\nsubjects:\n"
             "- {name: wrong first, code: a ^ 0x8000 ^ (!calls++ && !a)}\n"
             "- {name: wrong once, code: '!calls++ && !mkdir(\"met\", 0700) ? 0x3c00 : a ^ 0x8000'}\n");
    sweep("--suite s.yaml --full --jobs 1");
    expect_statuses_as_named();
    for (size_t i = 0; i < 2; i++) {
        cr_expect_eq(number(json_array_get(subjects(), i), "failing"), 1);
        cr_expect_eq(number(json_array_get(subjects(), i), "inputs"), 65536);
    }
}

static bool is_running(void) {
    g_autofree char *pid = file_text("pid");
    return !kill((pid_t)strtol(pid, NULL, 10), 0);
}

static bool is_empty(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    return !g_dir_read_name(listing);
}

static void lead_a_group(void *unused) {
    (void)unused;
    setpgid(0, 0);
}

// The hung process is in a session of its own, where no signal to conform's group reaches it.
#define HANG "setsid sh -c 'echo $$ >draft; mv draft pid; exec sleep 600'"

Test(isolation, no_compiler_outlives_a_signal) {
    put_file("hung-cc", "#!/bin/sh\n[ \"$1\" != --version ] || exec cc \"$@\"\nmktemp\n" HANG " &\nwait\n");
    g_chmod("hung-cc", 0700);
    g_mkdir("tmp", 0700);
    g_setenv("TMPDIR", "tmp", true);
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGKILL};
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(signals); i++) {
        char *argv[] = {PROGRAM,    "--device=cpu",   "--op=neg", "--format=f16",
                        "--expr=a", "--cc=./hung-cc", NULL};
        GPid pid = 0;
        int output = -1;
        g_remove("pid");
        cr_assert(g_spawn_async_with_pipes(NULL, argv, NULL,
                                           G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                                           lead_a_group, NULL, &pid, NULL, NULL, &output, NULL));
        while (!g_file_test("pid", G_FILE_TEST_EXISTS) && !waitpid(pid, NULL, WNOHANG))
            g_usleep(5000);
        cr_assert(is_running() && !is_empty("tmp"));
        kill(i % 2 ? -pid : pid, signals[i / 2]);
        waitpid(pid, NULL, 0);
        // Standard error stays open until the last of conform's processes has gone.
        for (char byte; read(output, &byte, 1) > 0;) {
        }
        close(output);
        cr_expect(!is_running() && is_empty("tmp"), "after signal %d", signals[i / 2]);
    }
}

Test(isolation, no_child_outlives_its_subject) {
    put_file("hang", HANG " &\nuntil [ -e pid ]; do sleep 0.01; done\n");
    put_file(
        "s.yaml",
        "op: neg\nformat: e5m2\n" POSIX "prelude: static int calls, gone;\nsubjects:\n"
        "- {name: starts, code: 'a ^ 0x80 ^ (!calls++ && system(\"sh hang\"))'}\n"
        "- {name: looks, code: '(calls++ || (gone = system(\"kill -0 $(cat pid) && exit; rm pid; exit 1\")), gone ? a ^ 0x80 : a)'}\n"
        "- {name: hangs, code: '(system(\"sh hang\"), pause(), a)'}\n");
    sweep("--suite s.yaml --timeout 2");
    expect_text(subject_named("starts"), "status", "pass");
    expect_text(subject_named("looks"), "status", "pass");
    expect_in(text(subject_named("hangs"), "note"), "--timeout");
    cr_expect(!is_running());
}

// Otherwise shards would not merge where their machines keep Arb in different places.
Test(isolation, the_references_libraries_are_not_among_the_files_that_a_subject_read) {
    static const char *const checks[] = {"--formula 'a * a' --format bf16", "--op exp --format bf16",
                                         "--op exp --format f32 --quick"};
    put_file("table", "");
    for (size_t i = 0; i < G_N_ELEMENTS(checks); i++) {
        put_file(
            "h.h",
            "#include <stdio.h>\n"
            "__attribute__((constructor)) static void load(void) { fclose(fopen(\"table\", \"r\")); }\n");
        sweep("%s --include h.h --expr a", checks[i]);
        expect_status(1);
        const char *files = text(json_object_get(only_subject(), "standing"), "files");
        expect_in(files, "table");
        cr_expect_null(strstr(files, ".so"), "%s", files);
    }
}
