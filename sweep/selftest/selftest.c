#include "sweep/selftest/selftest.h"
#include "sweep/selftest/kind.h"

// The first takes any check that the others leave.
static const struct selftest_kind *const kinds[] = {&vector_selftest, &enclosure_selftest,
                                                    &row_selftest,    &stochastic_selftest,
                                                    &block_selftest,  &matrix_selftest};

static const struct selftest_kind *kind_of(const struct check *check) {
    size_t i = G_N_ELEMENTS(kinds) - 1;
    while (i && !kinds[i]->takes(check))
        i--;
    return kinds[i];
}

GArray *selftest_all_checks(void) {
    GArray *checks = g_array_new(false, false, sizeof(struct check));
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        kinds[i]->add_checks(checks);
    return checks;
}

uint64_t selftest_inputs(const struct selftest *test, const struct check *check) {
    return kind_of(check)->inputs(test, check);
}

bool selftest_screen(struct selftest *test, const struct check *check, GError **error) {
    return kind_of(check)->run(test, check, error);
}
