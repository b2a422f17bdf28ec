// Shards, several GPUs, and runs that are stopped and resumed.
#include "schedule/partition.h"
#include "tests/program.h"
#include <sys/wait.h>

TestSuite(long_runs, .init = enter_scratch, .fini = leave_scratch);

#define MIXED "--quick --suite '" SOURCE_ROOT "/tests/long_runs.yaml'"
#define SUMS                                                                                                 \
    "--quick --op sum --suite '" SOURCE_ROOT "/tests/arrays.yaml' --subject 'wrong dropped*,right narrow*'"

static json_t *record_in(const char *folder) {
    g_autofree char *path = g_build_filename(folder, "run.json", NULL);
    json_t *record = json_load_file(path, 0, NULL);
    cr_assert(record, "no %s:\n%s%s", path, last.out, last.err);
    return record;
}

static char *verdicts_in(const json_t *record) {
    GString *all = g_string_new(text(record, "status"));
    size_t i = 0;
    json_t *subject = NULL;
    json_array_foreach (json_object_get(record, "subjects"), i, subject) {
        g_autofree char *verdict = verdict_text(subject);
        g_string_append(all, verdict);
    }
    return g_string_free(all, false);
}

static void expect_same_records(const json_t *record, const json_t *other) {
    g_autofree char *first = verdicts_in(record);
    g_autofree char *second = verdicts_in(other);
    size_t same = 0;
    while (first[same] && first[same] == second[same])
        same++;
    same -= MIN(same, 200);
    cr_expect_str_eq(first, second, "%.400s\nagainst\n%.400s", first + same, second + same);
}

static void expect_same(const char *folder, const char *other_folder) {
    json_auto_t *record = record_in(folder), *other = record_in(other_folder);
    expect_same_records(record, other);
}

static json_t *row_of(const json_t *record, size_t i) {
    return json_array_get(json_object_get(record, "subjects"), i);
}

// A shard with no failure seeks no model, so the merged one is held against that many fewer inputs.
static void discount_passing_rows(const char *folder, json_t *whole, json_t *merged) {
    json_auto_t *shard = record_in(folder);
    for (size_t i = 0; row_of(shard, i); i++) {
        json_t *diagnosis = json_object_get(row_of(whole, i), "diagnosis");
        json_int_t inputs = number(row_of(shard, i), "inputs");
        if (number(row_of(shard, i), "failing") || !inputs ||
            !json_array_size(json_object_get(diagnosis, "model")))
            continue;
        json_object_set_new(diagnosis, "held", json_integer(number(diagnosis, "held") - inputs));
        json_object_set_new(diagnosis, "matches", json_integer(number(diagnosis, "matches") - inputs));
        json_t *partial = json_object_get(row_of(merged, i), "diagnosis");
        expect_in(text(partial, "text"), "that it was held against");
        json_object_set(diagnosis, "text", json_object_get(partial, "text"));
    }
}

static void run_shards(const char *options, int count) {
    for (int i = 0; i < count; i++)
        conform("--device cpu %s --shard %d/%d --out %d", options, i, count, i);
}

Test(long_runs, merged_shards_are_the_whole_run) {
    static const char *const runs[] = {SUMS, MIXED};
    for (size_t i = 0; i < G_N_ELEMENTS(runs); i++) {
        conform("--device cpu %s --out whole", runs[i]);
        expect_status(1);
        run_shards(runs[i], 3);
        expect_in(last.out, "shard 2/3");
        conform("merge 2 0 1 --out merged");
        expect_status(1);
        json_auto_t *whole = record_in("whole"), *merged = record_in("merged");
        for (char shard[] = "0"; *shard < '3'; ++*shard)
            discount_passing_rows(shard, whole, merged);
        expect_same_records(whole, merged);
    }
    expect_in(last.out, "behaves as rounding toward zero");
    g_autofree char *shard = file_text("1/results.csv");
    cr_expect(!strstr(shard, "exhaustive"), "%s", shard);
}

Test(long_runs, shards_share_every_step_once_and_evenly) {
    struct check check = {.op = operation_find("fma"), .format = format_find("bf16")};
    g_autoptr(Suite) suite = suite_of_results("test", "fma", &check);
    for (uint32_t count = 1; count < 40; count += 3) {
        uint64_t total = 0, sum_of_steps = 0, steps = (UINT64_C(1) << 48) / TILE;
        for (uint32_t index = 0; index < count; index++) {
            g_auto(Plan) plan = {0};
            struct settings settings = {
                .effort = EFFORT_FULL, .shard = {index, count}, .range = usual_fill_range};
            cr_assert(plan_make(&plan, suite, (struct filters){0}, settings, &(struct device_info){0}, NULL));
            g_auto(Partition) partition = partition_of(&plan, 0);
            uint64_t inputs = partition_left(&partition, 0, partition_results);
            cr_expect_lt(inputs, 1.01 * 0x1p48 / count);
            total += inputs;
            for (struct span s = partition_next(&partition, 0); s.start < s.end;
                 s = partition_next(&partition, s.end))
                sum_of_steps += (s.end - s.start) * (s.start + s.end - 1);
        }
        cr_expect_eq(total, UINT64_C(1) << 48);
        cr_expect_eq(sum_of_steps, steps * (steps - 1));
    }
}

#define NEGATE "--op neg --format f16 --include sign.h --expr 'a ^ SIGN'"

Test(long_runs, merge_refuses_what_is_not_one_run) {
    put_file("sign.h", "#define SIGN 0x8000\n");
    run_shards(NEGATE, 2);
    conform("merge 0 1");
    expect_status(0);
    expect_in(last.out, "all 65,536 inputs: exact");
    conform("--device cpu " NEGATE " --shard 1/2 --seed 1 --out seed");
    conform("--device cpu " NEGATE " --shard 1/3 --out third");
    conform("--device cpu " NEGATE " --shard 1/2 --ulp 1 --out lax");
    conform("--device cpu " NEGATE " --out whole");
    put_file("sign.h", "#define SIGN 0x4000\n");
    conform("--device cpu " NEGATE " --shard 1/2 --out edited");
    static const char *const refusals[][2] = {{"0", "missing: 1/2"},
                                              {"0 1 1", "given twice"},
                                              {"0 seed", "seed '0' against '1'"},
                                              {"0 third", "2 shards against 3"},
                                              {"0 lax", "code, contract"},
                                              {"0 edited", "code, contract"},
                                              {"0 whole", "is a whole run"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        conform("merge %s --out merged", refusals[i][0]);
        expect_status(2);
        expect_in(last.err, refusals[i][1]);
        cr_expect(!g_file_test("merged/run.json", G_FILE_TEST_EXISTS));
    }
}

// The file "hold" stops it far into its share, and "lose" kills it there. Once "again" is there, an early
// input goes wrong, which shows if work is done twice. The diagnosis meets it later, and finds it right.
static void put_stalling_subject(void) {
    put_file("stall.h", "#include <stdlib.h>\n#include <unistd.h>\n"
                        "static int stall(uint32_t a) {\n"
                        "    while (a == 0x3ff && !access(\"hold\", F_OK)) usleep(10000);\n"
                        "    if (a == 0x3ff && !access(\"lose\", F_OK)) abort();\n"
                        "    static _Atomic int passed;\n    passed |= a == 0x3ff;\n"
                        "    return a == 1 && !passed && !access(\"again\", F_OK);\n}\n");
}
#define STALLING                                                                                             \
    "--device cpu --shard 0/64 --include stall.h " ADD_BF16                                                  \
    "--expr 'chop_bf(bf(a) + bf(b)) ^ (!b && stall(a))'"

static void stop_midway(int signal_number) {
    g_auto(GStrv) argv = NULL;
    GPid pid = 0;
    int status = 0;
    put_file("hold", "");
    cr_assert(g_shell_parse_argv("'" PROGRAM "' " STALLING " --out stopped", NULL, &argv, NULL));
    cr_assert(g_spawn_async(NULL, argv, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL, NULL,
                            NULL, &pid, NULL));
    for (json_int_t done = 0; !done; g_usleep(50000)) {
        json_auto_t *saved = json_load_file("stopped/checkpoint.json", 0, NULL);
        done = saved ? number(json_array_get(json_object_get(saved, "subjects"), 0), "inputs") : 0;
        cr_assert(!waitpid(pid, &status, WNOHANG), "it ended by itself");
    }
    kill(pid, signal_number);
    waitpid(pid, &status, 0);
    cr_expect_eq(WTERMSIG(status), signal_number);
    remove("hold");
}

Test(long_runs, a_stopped_run_never_passes_and_resumes_to_the_same_record) {
    static const int signals[] = {SIGKILL, SIGTERM, SIGINT};
    put_stalling_subject();
    conform(STALLING " --out whole");
    expect_status(1);
    for (size_t i = 0; i < (is_long_run() ? G_N_ELEMENTS(signals) : 2); i++) {
        conform("--device cpu --op neg --format f16 --expr 'a ^ 0x8000' --out stopped");
        g_autofree char *earlier = file_text("stopped/run.json");
        stop_midway(signals[i]);
        g_autofree char *afterwards = file_text("stopped/run.json");
        cr_expect_str_eq(earlier, afterwards);
        conform("report stopped --out page");
        expect_in(last.out, "ERROR the run is unfinished");
        conform("merge stopped");
        expect_status(2);
        conform("diff stopped stopped");
        expect_status(1);
        conform(STALLING " --out stopped --resume --seed 1");
        expect_status(2);
        put_file("again", "");
        conform(STALLING " --out stopped --resume");
        remove("again");
        expect_status(1);
        expect_same("whole", "stopped");
        cr_expect(!g_file_test("stopped/checkpoint.json", G_FILE_TEST_EXISTS));
    }
}

Test(long_runs, a_subject_that_was_lost_goes_on_unless_its_code_changed) {
    put_stalling_subject();
    conform(STALLING " --out whole --resume");
    put_file("lose", "");
    conform(STALLING " --out lost");
    expect_status(3);
    remove("lose");
    put_file("again", "");
    conform(STALLING " --out lost --resume");
    expect_same("whole", "lost");
    put_file("stall.h", "#define stall(a) 1\n");
    conform(STALLING " --out lost --resume");
    expect_in(last.out, "started over");
    conform(STALLING " --out whole");
    expect_same("whole", "lost");
}

Test(long_runs, gpus_share_a_run, .init = use_standin_cuda) {
    const char *options = MIXED " --subject 'wrong for*,right in*,absent,wrong once' --device";
    conform("%s cuda:0 --out one", options);
    g_setenv("STANDIN_GPUS", "3", true);
    g_setenv("STANDIN_MODEL", "alike", true);
    conform("%s all --out all", options);
    expect_status(1);
    cr_expect(g_str_has_prefix(last.out, "cuda:0-2: "), "%s", last.out);
    expect_same("one", "all");
    g_setenv("STANDIN_FAIL", "cuMemcpyDtoH_v2:719", true);
    conform("%s all --out lost", options);
    expect_status(3);
    g_unsetenv("STANDIN_FAIL");
    conform("%s cuda:1 --out lost --resume", options);
    expect_same("one", "lost");
    g_unsetenv("STANDIN_MODEL");
    conform("%s all", options);
    expect_status(2);
    expect_in(last.err, "GPUs of one model");
}

static void build_library(const char *name, const char *code, const char *flags) {
    g_autofree char *command = g_strdup_printf("cc -shared -fPIC library.c -o lib%s.so %s", name, flags);
    put_file("library.c", code);
    spawn(command);
    expect_status(0);
}

Test(long_runs, a_rebuilt_library_is_other_code) {
    put_file(
        "s.yaml",
        "{libraries: ./libouter.so, prelude: 'unsigned outer(unsigned);', subjects: [{name: outer, op: neg, format: f16}]}");
    build_library("inner", "unsigned sign(void) { return 0x8000; }", "");
    build_library("outer", "unsigned sign(void); unsigned outer(unsigned a) { return a ^ sign(); }",
                  "-L. -linner -Wl,-rpath,$ORIGIN");
    run_shards("--suite s.yaml", 2);
    conform("merge 0 1");
    expect_status(0);
    build_library("inner", "unsigned sign(void) { return 0x4000; }", "");
    conform("--device cpu --suite s.yaml --shard 1/2 --out 1 --resume");
    expect_status(1);
    expect_in(last.out, "started over");
    conform("merge 0 1");
    expect_status(2);
}
