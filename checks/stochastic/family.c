// Stochastic rounding has the causes of any operation on single values, but for ties, and one of its own.
#include "checks/family.h"
#include "checks/stochastic/bias.h"
#include "checks/stochastic/plan.h"

static bool validate(const struct check *check, GError **error) {
    return elementwise_family.validate(check, error);
}

const struct family stochastic_family = {
    .name = "element-wise",
    .counts = "inputs",
    .causes = {ROUNDING_CAUSES, [CAUSE_BIASED] = "biased"},
    .validate = validate,
    .space = stochastic_space,
};
