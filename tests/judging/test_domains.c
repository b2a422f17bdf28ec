// A domain's walk against a count by brute force, and domains through the program's doors.
#include "checks/family.h"
#include "checks/screen/isa.h"
#include "checks/terms.h"
#include "formats/real.h"
#include "include/conform.h"
#include "tests/program.h"
#include <math.h>

TestSuite(domains, .init = enter_scratch, .fini = leave_scratch);

static struct check check_of(const char *op, const char *format, const char *terms) {
    struct check check = {operation_find(op), format_find(format)};
    g_autoptr(GError) error = NULL;
    bool valid = check_set_terms(&check, terms, &error) && check_validate(&check, &error);
    cr_assert(valid, "%s: %s", terms, error->message);
    return check;
}

struct ends {
    double low, high;
};

static bool lies_in(struct ends ends, struct encoding e, uint64_t bits) {
    double value = real_value(real_decode(e, bits));
    return isnan(ends.low) || (value >= ends.low && value <= ends.high);
}

static bool all_lie_in(const struct ends *ends, const struct domain *d, struct operands x) {
    return lies_in(ends[0], d->operands[0], x.a) && (d->arity < 2 || lies_in(ends[1], d->operands[1], x.b)) &&
           (d->arity < 3 || lies_in(ends[2], d->operands[2], x.c));
}

// Every input of a block lies in the domain, even past the space's end, since a subject is called with it.
static int faults_of_block(const struct space *space, const struct ends *ends, uint64_t start) {
    static struct block block;
    struct instruction_set isa;
    cr_assert(choose_instruction_set(&isa, NULL));
    isa.fill(space, start, &block);
    struct operands first = space_operands(space, start);
    uint64_t *last_operand = space->domain.arity == 1   ? &first.a
                             : space->domain.arity == 2 ? &first.b
                                                        : &first.c;
    bool counts_up = space_counts_up(space, start);
    int faults = counts_up && *last_operand % BLOCK;
    for (int i = 0; i < BLOCK; i++, ++*last_operand) {
        struct operands x = space_block_operands(space, &block, i),
                        y = space_operands(space, start + (uint64_t)i);
        faults += x.a != y.a || (space->domain.arity > 1 && x.b != y.b) || x.c != y.c ||
                  !all_lie_in(ends, &space->domain, x) || (counts_up && memcmp(&x, &first, sizeof x) != 0);
    }
    return faults;
}

#define FREE                                                                                                 \
    { NAN, NAN }
struct example {
    const char *op, *format, *terms;
    struct ends ends[3];
};

Test(domains, a_walk_has_each_input_once_and_no_other) {
    static const struct example examples[] = {
        {"exp", "bf16", "domain a=[-8,8]", {{-8, 8}}},
        {"exp", "f16", "domain a=[0.1,0.3]", {{0.1, 0.3}}},
        {"exp", "f16", "domain a=[0,0]", {{0, 0}}},
        {"exp", "f16", "domain a=[-inf,-2^-14]", {{-INFINITY, -0x1p-14}}},
        {"exp", "bf16", "domain a=finite", {{-DBL_MAX, DBL_MAX}}},
        {"exp", "bf16", "domain a=[-pi,pi]", {{-G_PI, G_PI}}},
        {"exp", "e4m3fnuz", "domain a=[-inf,inf]", {{-INFINITY, INFINITY}}},
        {"exp", "e4m3", "domain a=[-1000,1]", {{-1000, 1}}},
        {"convert", "f16", "from e8m0; domain a=[0,4]", {{0, 4}}},
        {"convert", "f16", "from i16; domain a=[-5000,7.5]", {{-5000, 7.5}}},
        {"convert", "f16", "from u16; domain a=[30000,40000]", {{30000, 40000}}},
        {"convert", "f16", "from tf32; domain a=[1,64]", {{1, 64}}},
        {"add", "f16", "domain a=[1,1.004] b=[-0.001,3]", {{1, 1.004}, {-0.001, 3}}},
        {"mul", "f32", "operands e2m1,f16; domain a=[1,2]", {{1, 2}, FREE}},
        {"mul", "f32", "operands e4m3,e2m1", {FREE, FREE}},
        {"fma",
         "f32",
         "operands i8,e2m1,bf16; domain a=[-1,1] b=[0,1] c=[1,1e6]",
         {{-1, 1}, {0, 1}, {1, 1e6}}},
    };
    for (const struct example *e = examples; e < examples + G_N_ELEMENTS(examples); e++) {
        struct check check = check_of(e->op, e->format, e->terms);
        struct space space = check_space(&check, DEPTH_STANDARD, 0);
        const struct domain *d = &space.domain;
        uint64_t size = 1, faults = 0;
        for (uint32_t k = 0; k < d->arity; k++) {
            uint64_t count = 0;
            for (uint64_t bits = 0; bits <= all_bits(d->operands[k]); bits += code_unit(d->operands[k]))
                count += lies_in(e->ends[k], d->operands[k], bits);
            size *= count;
        }
        g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
        for (uint64_t i = 0; i < space.count; i++) {
            struct operands x = space_operands(&space, i);
            g_hash_table_add(met, GSIZE_TO_POINTER(scrambled(x.a << 32 | x.b << 16 | x.c)));
            faults += i % BLOCK ? 0 : (uint64_t)faults_of_block(&space, e->ends, i);
        }
        cr_expect(space_is_exhaustive(&space) && space.count == size && g_hash_table_size(met) == size &&
                      !faults,
                  "%s: %ju of %ju inputs, %ju faults", e->terms, (uintmax_t)space.count, (uintmax_t)size,
                  (uintmax_t)faults);
    }
}

Test(domains, samples_and_lanes_stay_inside) {
    static const struct example examples[] = {
        {"add", "bf16", "domain a=[0,inf] b=[-100,100]", {{0, INFINITY}, {-100, 100}}},
        {"add", "f16", "domain a=[1,1.01] b=[-1,1]", {{1, 1.01}, {-1, 1}}},
        {"fma", "f16", "domain a=[-4,-1] c=finite", {{-4, -1}, FREE, {-DBL_MAX, DBL_MAX}}},
        {"convert", "bf16", "from f32; domain a=[-1,1e9]", {{-1, 1e9}}},
        {"convert", "bf16", "from f64; domain a=[2,3]", {{2, 3}}},
        {"convert", "f16", "from i64; domain a=[-1e15,1e12]", {{-1e15, 1e12}}},
        {"fma", "f32", "domain a=[1,2] b=[-inf,0]", {{1, 2}, {-INFINITY, 0}, FREE}},
        {"add", "f32", "operands u64,tf32; domain a=[3,1e18] b=[0,1]", {{3, 1e18}, {0, 1}}},
    };
    for (const struct example *e = examples; e < examples + G_N_ELEMENTS(examples); e++)
        for (int packed = 0; packed < 2; packed++) {
            struct check check = check_of(e->op, e->format, e->terms);
            check.packed = packed;
            if (!check_validate(&check, NULL))
                continue;
            struct space space = check_space(&check, DEPTH_QUICK, 5);
            for (const struct segment *s = space.segments; s < space.segments + space.segment_count; s++)
                cr_expect(!faults_of_block(&space, e->ends, s->start) &&
                              !faults_of_block(&space, e->ends, s->start + s->count - BLOCK),
                          "%s, kind %d, packed %d", e->terms, s->kind, packed);
        }
}

// f32 has 2^23 values in [1, 2), of which 64 are ties that round down to an even bf16. The last tile is
// partial, and holds one more such tie.
#define TIES_AWAY                                                                                            \
    "--op convert --from f32 --format bf16 --domain 'a=[1,2.0078126]' --expr 'a >> 24 > 0x40 || a < 0x3f800000 ? (__builtin_trap(), 0) : (a + 0x8000) >> 16' "

Test(domains, counts_are_the_domains_in_any_shards) {
    sweep("--device cpu " TIES_AWAY);
    expect_status(1);
    cr_expect_eq(number(only_subject(), "inputs"), (1 << 23) + 0x8001);
    cr_expect_eq(failing_by(only_subject(), "tie"), 65);
    expect_text(only_subject(), "coverage", "exhaustive");
    expect_in(last.out, "rounding ties away from zero on all 8,421,377 inputs");
    g_autofree char *table = file_text("out/results.csv");
    expect_in(table, ",\"a=[1,2.0078126]\"");
    g_autofree char *whole = verdict_text(only_subject());
    for (int i = 0; i < 2; i++)
        conform("--device cpu " TIES_AWAY "--shard %d/2 --out part%d", i, i);
    conform("merge part0 part1 --out merged");
    json_auto_t *record = json_load_file("merged/run.json", 0, NULL);
    g_autofree char *merged = verdict_text(json_array_get(json_object_get(record, "subjects"), 0));
    cr_expect_str_eq(merged, whole);
}

Test(domains, a_gpu_gives_the_cpus_verdict) {
    put_file(
        "s.yaml",
        "portable: true\nsubjects:\n"
        "  - {name: add, op: add, format: f16, code: b, domain: {a: [1, 1.004], b: [-0.001, 3]}}\n"
        "  - {name: table, op: convert, from: f32, format: e5m2, code: '0x3c', domain: {a: [1.124, 1.127]}}\n"
        "  - {name: mixed, op: mul, operands: [e2m1, f32], format: f32, code: 'a == 2 ? b : 0', domain: {a: [1, 2], b: [1, 1.001]}}\n");
    static const char *const names[] = {"add", "table", "mixed"};
    g_autoptr(GPtrArray) on_cpu = g_ptr_array_new_with_free_func(g_free);
    sweep("--device cpu --suite s.yaml");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        g_ptr_array_add(on_cpu, verdict_text(subject_named(names[i])));
    cr_expect_eq(number(subject_named("mixed"), "exact"), 8389);
    use_standin_cuda();
    sweep("--device cuda:0 --suite s.yaml");
    expect_status(1);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *on_gpu = verdict_text(subject_named(names[i]));
        cr_expect_str_eq(on_gpu, on_cpu->pdata[i]);
    }
}

#define NEGATE "--device cpu --op neg --format f16 --expr 'a ^ 0x8000' "

Test(domains, a_narrower_or_shifted_domain_is_lost_coverage) {
    conform(NEGATE "--domain 'a=[1,2]' --out old");
    conform(NEGATE "--domain 'a=[2,4]' --baseline old");
    expect_status(1);
    expect_in(last.out, "its domain, a=[2,4], leaves out inputs");
    conform(NEGATE "--domain 'a=[0.5,2]' --baseline old");
    expect_status(0);
    conform(NEGATE "--baseline old --out whole");
    expect_status(0);
    conform(NEGATE "--domain a=finite --baseline whole");
    expect_status(1);
}

Test(domains, files_have_only_its_cases) {
    conform("gen --op neg --format e5m2 --domain 'a=[-0x1p-16,0]' --answers");
    cr_expect_str_eq(last.out, "00 80\n80 00\n81 01\n");
    put_file("cases.txt", "81 01\n3C 3C\n80 00\n7F 00\n00 80\n");
    conform("verify --op neg --format e5m2 --domain 'a=[-0x1p-16,0]' cases.txt");
    expect_status(0);
    expect_in(last.out, "all 3 inputs with a=");
    conform("verify --op neg --format e5m2 --domain 'a=[2,3]' cases.txt");
    expect_status(2);
    expect_in(last.err, "none of its cases lies in the domain a=[2,3]");
}

Test(domains, whole_arrays_meet_nothing_outside) {
    put_file(
        "s.yaml",
        "subjects: [{name: f, op: neg, format: f16, whole_array: true, domain: {a: [1, 1000]},\n"
        "  code: 'for (size_t i = 0; i < n; i++) out[i] = a[i] < 0x3c00 || a[i] > 0x63d0 ? (__builtin_trap(), 0) : a[i] | 0x8000'}]");
    sweep("--device cpu --suite s.yaml");
    expect_status(0);
    cr_expect_eq(number(only_subject(), "exact"), 3L * (0x63d0 - 0x3c00 + 1));
}

static int negate_positives(void *context, struct conform_batch *batch) {
    (void)context;
    for (size_t i = 0; i < batch->n; i++) {
        uint16_t a = ((const uint16_t *)batch->a)[i];
        if (a < 0x3c00 || a > 0x7c00)
            return 1;
        ((uint16_t *)batch->out)[i] = a | 0x8000;
    }
    return 0;
}

Test(domains, a_function_meets_nothing_outside) {
    conform_record *record =
        conform_check("neg", "f16", "quick; domain a=[1, inf]", NULL, negate_positives, NULL);
    cr_expect_eq(conform_status_of(record), CONFORM_PASS, "%s", conform_text(record, "summary"));
    cr_expect_eq(conform_count(record, "exact"), 0x4001);
    conform_free(record);
}

Test(domains, what_has_no_meaning_is_refused) {
    static const char *const cases[][2] = {
        {NEGATE "--domain 'a=[2,1]'", "put its lower end first"},
        {NEGATE "--domain 'a=[0.1,0.1]'", "no f16 value lies in it"},
        {NEGATE "--domain 'a=[1e5,1e6]'", "no f16 value lies in it"},
        {NEGATE "--domain 'b=[0,1]'", "neg has no such operand"},
        {NEGATE "--domain 'a=(0,1]'", "with both ends included"},
        {NEGATE "--domain '[0,1]'", "gives a, b or c an interval"},
        {NEGATE "--domain 'a=[nan,1]'", "not 'nan'"},
        {NEGATE "--domain 'a=[--1,1]'", "not '--1'"},
        {NEGATE "--domain 'a=[0,0x3c00]'", "could be bits or a number"},
        {NEGATE "--domain 'a=[0,1]' --domain a=finite", "gives a two intervals"},
        {"--op sum --format f32 --expr 0 --domain a=finite", "does not go with sum"},
        {"--device cpu --domain a=finite", "--domain goes with --expr"},
        {"explain --op neg --format f16 --domain 'a=[0,1]' 2", "lies outside the domain"},
    };
    expect_refusals(cases, G_N_ELEMENTS(cases));
}
