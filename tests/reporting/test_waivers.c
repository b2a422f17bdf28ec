#include "record/waiver_match.h"
#include "tests/program.h"

TestSuite(waivers, .init = enter_scratch, .fini = leave_scratch);

static void waive(const char *terms) {
    g_autofree char *file =
        g_strdup_printf("waivers:\n  - {subject: x, reason: known, ticket: T-1, %s}\n", terms);
    put_file("w.yaml", file);
    // Two gross errors, and one NaN lost.
    put_file("s.yaml", "{op: neg, format: f16, subjects: [{name: y, code: a ^ 0x8000},"
                       "{name: x, code: a ^ 0x8000 ^ (a == 5 | a == 9 | a == 0x7c01) * 0x4000}]}");
    conform("--device cpu --suite s.yaml --waivers w.yaml --out out");
}

Test(waivers, they_cover_what_they_name_and_no_more) {
    static const struct {
        const char *terms;
        int status;
        const char *says;
    } cases[] = {
        {"", 0, "WAIVED x"},
        {"failing: 3, expires: 2999-01-01, device: CPU, format: half", 0,
         "known (T-1): waived until 2999-01-01"},
        {"cause: [gross_error, nan_lost]", 0, "1 waived"},
        {"failing: 2", 1, "3 fail, more than the 2 that were waived"},
        {"cause: gross_error", 1, "a cause that is not waived"},
        {"expires: 2020-02-29", 1, "the waiver expired on 2020-02-29"},
        {"device: 'cuda:*'", 1, "FAIL  x"},
        {"version: 987.6", 1, "FAIL  x"},
        {"version: " G_STRINGIFY(__GNUC__) ".*, cause: tie", 1, "FAIL  x"},
        {"cause: tie", 1, "w.yaml:2: the waiver for x (T-1) is no longer needed"},
        {"expires: 31/01/2027", 2, "w.yaml:2: 'expires' is a date"},
        {"cause: gros_error", 2, "did you mean 'gross_error'"},
        {"expiry: 2020-01-01", 2, "did you mean 'expires'"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        waive(cases[i].terms);
        cr_expect_eq(last.status, cases[i].status, "%s: %s%s", cases[i].terms, last.out, last.err);
        expect_in(last.status == 2 ? last.err : last.out, cases[i].says);
    }
    waive("");
    g_autofree char *results = file_text("out/results.csv");
    expect_in(results, ",65536,65533,0,3,");
    expect_in(results, ",waived,");
}

Test(waivers, a_name_is_literal_unless_it_is_plainly_a_pattern) {
    static const char *const names[] = {"half *", "half +", "T operator+", "T operator+=", "a+b",
                                        "add",    "Add",    "add_rn",      "x[0]"};
    static const char *const cases[][2] = {{"half *", "half *"},
                                           {"HALF *", "half *"},
                                           {"half \\*", "half *"},
                                           {"half **", "half *,half +"},
                                           {"half*", "half *,half +"},
                                           {"add", "add"},
                                           {"ADD", "add,Add"},
                                           {"add*", "add,Add,add_rn"},
                                           {"*_rn", "add_rn"},
                                           {"x[0]", "x[0]"},
                                           {"float *", ""},
                                           {"T operator\\*", ""},
                                           {"T operator*", NULL},
                                           {"T operator*=", NULL},
                                           {"a*b", NULL},
                                           {"half ?", NULL}};
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_ptr_array_add(all, (char *)names[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GHashTable) set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GString) covered = g_string_new(NULL);
        bool accepted = add_named_subjects(set, cases[i][0], all, NULL);
        for (size_t k = 0; k < G_N_ELEMENTS(names); k++)
            if (g_hash_table_contains(set, names[k]))
                g_string_append_printf(covered, "%s%s", covered->len ? "," : "", names[k]);
        cr_expect_eq(accepted, cases[i][1] != NULL, "%s", cases[i][0]);
        cr_expect_str_eq(covered->str, cases[i][1] ? cases[i][1] : "", "%s covers %s", cases[i][0],
                         covered->str);
    }
}

Test(waivers, a_name_stays_literal_when_its_subject_is_left_out) {
    put_file("s.yaml",
             "{format: e5m2, subjects: [{name: 'T *', op: neg, code: a}, {name: T +, op: abs, code: a}]}");
    put_file("w.yaml", "[{subject: 'T *', reason: known, ticket: T-1}]");
    conform("--device cpu --suite s.yaml --op abs --waivers w.yaml");
    expect_status(1);
    conform("--device cpu --suite s.yaml --op neg --waivers w.yaml");
    expect_status(0);
}

Test(waivers, a_version_meets_only_version_numbers) {
    static const struct device_info
        gcc = {.compiler = "x86_64-linux-gnu-gcc-13 (Debian 12.2.0-14+deb12u1 (x 7.1)) 12.2.0 20230605"},
        clang = {.compiler = "Ubuntu clang version 14.0.0-1ubuntu1", .toolkit = "HIP 6.4.43484, host code"},
        gpu = {.compiler = "NVRTC 12.8", .toolkit = "CUDA 12.8", .driver = "580.178.04 for CUDA 13.0"};
    static const struct {
        const struct device_info *device;
        const char *covered, *others;
    } cases[] = {
        {&gcc, "12,12.2,12.2.0,12.*,1[23]", "14,13,1,2,0,64,7.1,20230605,12.2.0-14,Debian,*deb*,12.20,*14*"},
        {&clang, "14,clang 14,6.4,HIP 6.4,hip 6.*", "1,4,6.40,clang 6.4,HIP 14,host,43484"},
        {&gpu, "12.8,CUDA 12.8,580,580.178.04", "13,13.0,CUDA 13.0,178,58"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        for (int covered = 0; covered < 2; covered++) {
            g_auto(GStrv) versions = g_strsplit(covered ? cases[i].covered : cases[i].others, ",", -1);
            for (char **version = versions; *version; version++)
                cr_expect_eq(names_version((char *[]){*version, NULL}, cases[i].device), covered, "%s in %s",
                             *version, cases[i].device->compiler);
        }
}

Test(waivers, expiry_is_judged_on_the_day_of_the_verdict) {
    conform("--op neg --format e5m2 --expr a --shard 0/1 --out part");
    spawn("sed -i -E 's/(\"started\": \")[0-9]{4}/\\12020/' part/run.json");
    put_file("w.yaml", "[{subject: a, reason: known, ticket: T-1, expires: 2021-01-01}]");
    conform("merge part --waivers w.yaml");
    expect_status(1);
    expect_in(last.out, "expired on 2021-01-01");
}
