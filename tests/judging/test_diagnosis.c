// Fault models, and the error map of where results go wrong.
#include "checks/error_map.h"
#include "checks/screen/isa.h"
#include "tests/program.h"

TestSuite(diagnosis, .init = enter_scratch, .fini = leave_scratch);

static void expect_models_as_named(void) {
    size_t i = 0, k = 0;
    json_t *subject = NULL, *trait = NULL;
    expect_status(1);
    json_array_foreach (subjects(), i, subject) {
        const char *name = text(subject, "subject");
        json_t *diagnosis = json_object_get(subject, "diagnosis");
        g_autofree char *wanted = g_strndup(name, strcspn(name, ":"));
        g_autoptr(GString) model = g_string_new(NULL);
        cr_assert(diagnosis, "%s did not fail: %s", name, text(subject, "note"));
        json_array_foreach (json_object_get(diagnosis, "model"), k, trait)
            g_string_append_printf(model, "%s%s", k ? " " : "", json_string_value(trait));
        cr_expect_str_eq(model->str, wanted, "'%s' was taken for '%s'", name, model->str);
        if (*wanted && !strstr(name, "but for"))
            cr_expect_eq(number(diagnosis, "matches"), number(subject, "inputs"), "%s: %s", name,
                         text(diagnosis, "text"));
    }
}

Test(diagnosis, each_planted_fault_gets_its_model_and_a_random_one_none) {
    sweep("--device cpu --quick --suite '" SOURCE_ROOT "/tests/fault_models.yaml'");
    expect_models_as_named();
    expect_in(last.out, "no fault model fits");
    expect_in(last.out, "behaves as its unordered twin neu on all");
    expect_in(last.out, "only for |a| below 2^-126 (of the inputs tried)");
    expect_in(text(json_object_get(subject_named("via_f32: where rz is promised"), "diagnosis"), "text"),
              "rounding to the nearest f32, then rounding toward zero on all");
}

Test(diagnosis, cases_that_fit_several_models_get_none) {
    // Rounding up, away and to odd all take this tie up. The other cases leave only one of them.
    put_file("cases.txt", "3F808000 3F81\n");
    sweep("verify --op convert --from f32 --format bf16 cases.txt");
    expect_status(1);
    cr_expect_null(json_object_get(only_subject(), "diagnosis"));
    put_file("cases.txt", "3F808000 3F81\nBF808000 BF81\n3F818000 3F82\n");
    sweep("verify --op convert --from f32 --format bf16 cases.txt");
    expect_in(last.out, "behaves as rounding ties away from zero on all 3");
}

Test(diagnosis, results_that_do_not_repeat_get_no_model) {
    put_file("fickle.h", "static int calls;\n");
    sweep("--op sqrt --format bf16 --jobs 1 " SUBJECTS_H "--include fickle.h "
          "--expr 'a == 0x4080 && !calls++ ? 0 : (calls ? chop_bf : to_bf)(sqrtf(bf(a)))'");
    expect_status(1);
    expect_in(last.out, "no fault model fits");
}

Test(diagnosis, a_model_is_held_against_long_calls_too) {
    put_file(
        "long.yaml",
        "include: " SOURCE_ROOT "/tests/subjects.h\n"
        "subjects:\n"
        "  - {name: chops, op: sqrt, format: bf16, whole_array: true, code: 'for (size_t i = 0; i < n; i++)\n"
        "      out[i] = n > 100000 && a[i] == 0x7e80 ? 0 : chop_bf(sqrtf(bf(a[i])))'}\n");
    sweep("--suite long.yaml");
    expect_status(1);
    cr_expect_eq(failing_by(only_subject(), "gross_error"), 1);
    cr_expect_null(strstr(last.out, " on all "), "%s", last.out);
}

Test(diagnosis, a_range_is_said_to_hold_nan_where_it_does) {
    static const char *const cases[][3] = {
        {"e4m3", "7F 5F80\n", "only for |a| NaN"},
        {"e5m2fnuz", "80 8000\n", "only for |a| NaN"},
        {"e8m0", "FF 7C00\n", "only for |a| NaN"},
        {"e4m3", "7E 0000\n", "only for |a| in [2^8, 2^9)"},
        {"e5m2", "7C 7E00\n44 7E00\n", "only for |a| from 2^2 up, or NaN"},
        {"f64", "7FE0000000000000 0000\n", "only for |a| finite and from 2^127 up"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        put_file("cases.txt", cases[i][1]);
        conform("verify --op convert --from %s --format f16 cases.txt", cases[i][0]);
        expect_in(last.out, cases[i][2]);
    }
}

Test(sweeps, a_gpu_confirms_the_same_models, .init = use_standin_cuda) {
    sweep("--device cuda:0 --quick --suite '" SOURCE_ROOT
          "/tests/fault_models.yaml' --subject 'rz,unfused,swapped*'");
    expect_models_as_named();
}

Test(sweeps, a_model_is_confirmed_on_every_input) {
    sweep("--op convert --from f32 --format bf16 --expr 'a >> 16'");
    // Of each sign, the NaNs with a payload in the low half alone become infinite.
    cr_expect_eq(number(json_object_get(only_subject(), "diagnosis"), "matches"), (1L << 32) - 2L * 0xffff);
    expect_in(last.out,
              "behaves as rounding toward zero on 4,294,836,226 of 4,294,967,296 inputs (99.9969%)");
}

Test(sweeps, a_fault_is_placed_among_the_exponents) {
    sweep(ADD_BF16 "--expr 'to_bf(bf(a) + bf(b)) ^ (a >> 8 == 0x40 & b >> 7 == 0x17f) << 15'");
    expect_in(last.out, "only for |a| in [2^1, 2^3); |b| in [2^0, 2^1)");
    // Exponent fields 128 and 127 are cells 32 and 31, and a wrong sign is over 256 ulp off.
    expect_text(only_subject(), "map", "0*2079 32768 0*2016");
    expect_text(only_subject(), "histogram", "0*7 32768");
}

Test(diagnosis, the_vector_error_map_is_the_scalar_one) {
    static const char *const routes[][3] = {
        {"add", "bf16", NULL}, {"mul", "f16", NULL}, {"convert", "f16", "f32"}, {"convert", "bf16", "i32"}};
    static struct error_map vector, scalar;
    static struct block block;
    struct instruction_set isa;
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    cr_assert(choose_instruction_set(&isa, NULL));
    for (int round = 0; round < 400; round++) {
        const char *const *route = routes[round / 100];
        struct check check = {operation_find(route[0]), format_find(route[1]),
                              .from = route[2] ? format_find(route[2]) : NULL};
        struct rules rules = check_rules(&check);
        struct space space = check_space(&check, DEPTH_STANDARD, 0);
        struct block_verdicts verdicts = {0};
        uint64_t start = round % 100 ? g_rand_int(random) / BLOCK * BLOCK : 0;
        if (round % 3 == 0 || round % 100 == 0)
            vector = scalar = (struct error_map){0};
        isa.fill(&space, start, &block);
        for (int i = 0; i < BLOCK; i++) {
            int bin = g_rand_int_range(random, 0, round & 1 ? BIN_COUNT + 1 : 9000);
            block.result.u16[i] = (uint16_t)g_rand_int(random);
            verdicts.error_size[i] = i % 9 ? (uint16_t)g_rand_int_range(random, 120 << 7, 140 << 7) : 0;
            verdicts.present |= verdicts.verdict[i] = bin < BIN_COUNT ? verdict_of_bin(bin) : 0;
            *(bin < BIN_COUNT ? &verdicts.counts[bin] : &verdicts.exact) += 1;
            if (verdicts.verdict[i])
                error_map_add(&scalar, rules.operand, space.domain.arity,
                              (struct inexact){start + i, block.result.u16[i],
                                               space_operands(&space, start + i), verdicts.verdict[i],
                                               verdicts.error_size[i]});
        }
        isa.error_map(&(struct mapped_block){&rules, &block, &verdicts, start, true, true}, &vector);
        // A walk of every input repeats none, so it keeps no sketch.
        memset(scalar.sketch, 0, sizeof scalar.sketch);
        memset(vector.sketch, 0, sizeof vector.sketch);
        // The vector code may leave out failing codes, but then their count must say so.
        if (vector.failing_codes.count < scalar.failing_codes.count)
            vector.failing_codes = scalar.failing_codes;
        cr_assert_arr_eq(&vector, &scalar, sizeof vector, "round %d", round);
    }
}
