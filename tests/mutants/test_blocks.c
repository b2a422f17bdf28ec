// Right quantisers and dequantisers under each rule, and seeded mutants of them, all through the library.
#include "tests/block_subjects.h"
#include "tests/cases.h"
#include "tests/mutants/quota.h"

TestSuite(block_mutants, .init = enter_scratch, .fini = leave_scratch);

static const char *const plains[] = {"bf16", "f16", "f32"}, *const packings[] = {"none", "low_first",
                                                                                 "high_first", "halves"};
static const char *const rules_of_scale[][6] = {{"floor", "ceil", "even", "rceil", "tosa"},
                                                {"nearest", "clamped"},
                                                {"nearest"},
                                                {"nearest", "clamped", "rceil", "clamped_rceil"}};

static conform_record *check(struct block_subject *s, bool quantizes, const char *more) {
    const char *block = s->layout->name;
    g_autofree char *options =
        g_strdup_printf("from %s; packing %s; %s", quantizes ? s->plain : block, s->packing, more);
    return conform_check(quantizes ? "quantize" : "dequantize", quantizes ? block : s->plain, options, NULL,
                         quantizes ? quantize_of_test : dequantize_of_test, s);
}

// The rule is named alone, or beside those that are the same in this format.
static void expect_named(struct block_subject s) {
    conform_record *record = check(&s, true, "quick");
    bool has_twin = s.layout->most != 448 && (!strcmp(s.rule, "even") || !strcmp(s.rule, "tosa"));
    // bf16 has no significand between 127/64, where rceil steps up for mxint8, and 255/128, where even does.
    bool has_triplet =
        s.layout == &layouts[MXINT8] && !strcmp(s.plain, "bf16") && (has_twin || !strcmp(s.rule, "rceil"));
    g_autofree char *line = g_strdup_printf("scale rule: %s\n", has_triplet ? "even or rceil or tosa"
                                                                : has_twin  ? "even or tosa"
                                                                            : s.rule);
    cr_expect_eq(conform_status_of(record), CONFORM_PASS, "%s", conform_text(record, "summary"));
    expect_in(conform_text(record, "summary"), line);
    conform_free(record);
}

Test(block_mutants, a_right_quantiser_passes_under_each_rule_and_is_named) {
    for (int f = 0; f < LAYOUTS; f++)
        for (int r = 0; rules_of_scale[layouts[f].scale][r]; r++)
            for (int p = 0; p < 3; p++)
                if (is_long_run() ||
                    (p == (f + r) % 3 && (f == MXFP8_E4M3 || (f < NVFP4 ? f % 5 == 0 && r == 2 + f / 5
                                                                        : r % 2 || f == Q8_0 || f == Q4_0))))
                    expect_named(
                        (struct block_subject){&layouts[f], plains[p], rules_of_scale[layouts[f].scale][r],
                                               packings[layouts[f].width == 4 ? (r + p + 1) % 4 : 0]});
}

Test(block_mutants, a_right_dequantiser_passes) {
    for (int f = 0; f < LAYOUTS; f++)
        for (int p = 0; p < 3; p++) {
            struct block_subject s = {&layouts[f], plains[p], "",
                                      packings[layouts[f].width == 4 ? p + 1 : 0]};
            if (!is_long_run() && p != f % 3)
                continue;
            conform_record *record = check(&s, false, "quick");
            cr_expect_eq(conform_status_of(record), CONFORM_PASS, "%s", conform_text(record, "summary"));
            conform_free(record);
        }
}

enum {
    MX = (1 << NVFP4) - 1,
    ALL = (1 << LAYOUTS) - 1,
    MINIFLOATS = ALL & ~(1 << MXINT8 | 1 << Q8_0 | 1 << Q4_0),
    NIBBLES = 1 << MXFP4 | 1 << NVFP4 | 1 << Q4_0,
};

// Each is caught with its cause, and where there is a diagnosis, that holds for every result.
static const struct mutation {
    enum block_fault fault;
    bool quantizes;
    uint32_t layouts;
    const char *plain; // NULL for any
    const char *cause, *diagnosis;
} mutations[] = {
    {ONE_CODE, true, MX | 1 << NVFP4, "bf16"},
    {ONE_SCALE, true, MX, "bf16", "wrong_scale"},
    {WRONG_TIES, true, ALL, "bf16", "tie", "rounding ties"},
    {SIGNED_MAXIMUM, true, ALL, NULL, "wrong_scale", "the signed maximum"},
    {SKIPS_LAST, true, ALL, NULL, "wrong_scale", "ignoring the last element"},
    {SKIPS_A_PLACE, true, ALL, NULL, "wrong_scale"},
    {SCALE_OF_CALL, true, ALL, NULL, "wrong_scale", "one scale for all blocks, from the largest"},
    {SCALE_OF_FIRST, true, ALL, NULL, "wrong_scale", "one scale for all blocks, that of the first"},
    {SCALE_LEAKS, true, ALL, NULL, "wrong_scale"},
    {SWAPS_NIBBLES, true, NIBBLES, NULL, "gross_error", "swapped nibbles"},
    {TRUNCATES, true, ALL, NULL, "wrong_neighbour", "rounding toward zero"},
    {LOSES_NAN, true, ALL, NULL, "nan_lost", "no case for NaN"},
    {LOSES_ZERO_SIGN, true, MINIFLOATS, NULL, "sign_of_zero", "the sign of zero"},
    {DROPS_A_TAIL, true, ALL, NULL, "not_written"},
    {CHANGES_RULE, true, MX, "bf16", "wrong_scale"},
    {WRAPS, true, (MX & ~(1 << MXINT8)) ^ 1 << MXFP6_E2M3, NULL, NULL, "not saturating"},
    {DROPS_TENSOR_SCALE, true, 1 << NVFP4, NULL, "wrong_scale"},
    {LATE_THRESHOLD, true, MX, "f32", "wrong_scale"},
    {FLUSHES, true, MX, "f16", "subnormal_input_flushed", "flushing subnormal inputs"},
    {OVERRUNS, true, ALL, NULL, "wrote_outside_output"},
    {ONE_CODE, false, MX | 1 << NVFP4 | 1 << Q4_0},
    {SWAPS_NIBBLES, false, NIBBLES, NULL, "gross_error", "swapped nibbles"},
    {SCALE_OF_FIRST, false, ALL, NULL, "gross_error", "one scale for all blocks"},
    {LOSES_NAN, false, MX, NULL, "nan_lost", "no case for NaN"},
    {FLUSHES, false, MX, "f32", NULL, "flushing subnormal inputs"},
    {TRUNCATES, false, 1 << Q8_0 | 1 << Q4_0, "bf16", "wrong_neighbour", "rounding toward zero"},
    {LOSES_ZERO_SIGN, false, ALL & ~(1 << MXINT8), NULL, "sign_of_zero", "the sign of zero"},
    {DROPS_TENSOR_SCALE, false, 1 << NVFP4, NULL, "gross_error"},
};

static struct block_subject mutant_of(const struct mutation *m, GRand *random) {
    unsigned f = below(random, LAYOUTS);
    while (!(m->layouts >> f & 1))
        f = below(random, LAYOUTS);
    const char *const *rules = rules_of_scale[layouts[f].scale];
    bool any_rule = m->fault != CHANGES_RULE && m->fault != WRAPS && m->fault != FLUSHES;
    struct block_subject s = {&layouts[f],
                              m->plain ? m->plain : plains[below(random, 3)],
                              rules[any_rule ? below(random, g_strv_length((char **)rules)) : 0],
                              packings[m->fault == SWAPS_NIBBLES ? 1 + below(random, 2)
                                       : layouts[f].width == 4   ? below(random, 4)
                                                                 : 0],
                              m->fault,
                              below(random, 32)};
    // With one scale for a call, too few blocks tell a clamped rule from the plain one for a diagnosis to be
    // whole.
    if (m->fault == SCALE_OF_CALL && f == FP8_BLOCK128)
        s.rule = "nearest";
    // A scale, and an element that it can hold.
    uint16_t largest =
        (uint16_t)(f == NVFP4 ? 0x3e00 + below(random, 0x600) : 0x1000 + below(random, 0x6000));
    double divisor = 0;
    s.scale = m->quantizes ? scale_of_test(&s, block_widen(largest), 1, &divisor)
                           : below(random, f == NVFP4  ? 128
                                           : f == Q4_0 ? 65536
                                                       : 256);
    s.bits = (uint32_t)(m->fault == ONE_SCALE ? largest : below(random, largest)) | below(random, 2) << 15;
    return s;
}

static void expect_caught(const struct mutation *m, GRand *random) {
    struct block_subject s = mutant_of(m, random);
    bool needs_all = m->fault == ONE_CODE || m->fault == ONE_SCALE;
    conform_record *record = check(&s, m->quantizes, needs_all ? "" : "quick");
    const char *summary = conform_text(record, "summary");
    cr_expect_eq(conform_status_of(record), CONFORM_FAIL, "fault %d at %u, %x, %x: %s", s.fault, s.place,
                 s.scale, s.bits, summary);
    cr_expect(!m->cause || conform_count(record, m->cause), "no %s in %s", m->cause, summary);
    if (m->diagnosis) {
        g_autofree char *line = g_strdup_printf("diagnosis: behaves as .*%s.* on all ", m->diagnosis);
        cr_expect(g_regex_match_simple(line, summary, 0, 0), "no '%s' in %s", line, summary);
    }
    conform_free(record);
}

static void expect_round_caught(guint32 seed, bool is_whole) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < G_N_ELEMENTS(mutations); i++)
        if (is_whole || mutations[i].fault == ONE_CODE || mutations[i].fault == WRAPS ||
            (mutations[i].diagnosis && i < 10 && i != 7))
            expect_caught(&mutations[i], random);
}

Test(block_mutants, a_slice_is_caught) {
    expect_round_caught(0, false);
}

// Six of each kind.
Test(block_mutants, all_168_are_caught) {
    only_in_long_run();
    for (guint32 seed = 1; seed <= 6; seed++)
        expect_round_caught(seed, true);
}

// These stop at their first failure, so they say nothing of causes.
Test(block_mutants, more_are_caught) {
    g_autoptr(GRand) random = g_rand_new_with_seed(19);
    g_autoptr(GHashTable) met = mutant_set_new();
    while (g_hash_table_size(met) < quota_of(BLOCK_MUTANTS, 20)) {
        const struct mutation *m = &mutations[below(random, G_N_ELEMENTS(mutations))];
        struct block_subject s = mutant_of(m, random);
        bool needs_all = m->fault == ONE_CODE || m->fault == ONE_SCALE;
        bool has_place = m->fault == SKIPS_A_PLACE || m->fault == SCALE_LEAKS || m->fault == DROPS_A_TAIL ||
                         m->fault == CHANGES_RULE || m->fault == OVERRUNS;
        g_autofree char *terms =
            g_strdup_printf("from %s; packing %s", m->quantizes ? s.plain : s.layout->name, s.packing);
        g_autofree char *name = g_strdup_printf(
            "fault %d at %u, %x, %x of %s, %s under %s", s.fault, has_place ? s.place : 0,
            needs_all ? s.scale : 0, needs_all ? s.bits : 0, m->quantizes ? s.layout->name : s.plain, terms,
            m->quantizes ? s.rule : "no rule");
        if ((needs_all && !is_long_run()) || !is_new_mutant(met, name))
            continue;
        g_autofree char *failure = first_failure(
            (struct case_trial){check_with_terms(m->quantizes ? "quantize" : "dequantize",
                                                 m->quantizes ? s.layout->name : s.plain, terms),
                                m->quantizes ? quantize_of_test : dequantize_of_test, &s,
                                needs_all ? DEPTH_STANDARD : DEPTH_QUICK});
        cr_expect(failure, "%s passes", name);
    }
}
