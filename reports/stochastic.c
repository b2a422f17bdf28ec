#include "reports/stochastic.h"
#include "checks/stochastic/bias.h"
#include "checks/stochastic/plan.h"
#include "formats/real.h"
#include "support/text.h"
#include <math.h>

struct operands witness_input(const struct row *row, const struct witness *w) {
    const struct check *check = &row->check;
    uint32_t lane = (uint32_t)w->lane;
    return operands_of(lane_of(operand_shape(check, 0), w->operands.a, lane),
                       check_arity(check) > 1 ? lane_of(operand_shape(check, 1), w->operands.b, lane) : 0,
                       check_arity(check) > 2 ? lane_of(operand_shape(check, 2), w->operands.c, lane) : 0);
}

static const char *noun_of(const struct check *check) {
    return check->contract.random.random_bits ? "words" : "draws";
}

static char *range_text(struct fair_range fair) {
    return fair.least == fair.most
               ? g_strdup(COUNT_TEXT(fair.least))
               : g_strdup_printf("%s %s %s", COUNT_TEXT(fair.least),
                                 fair.least + 1 == fair.most ? "or" : "to", COUNT_TEXT(fair.most));
}

char *bias_text(const struct row *row, const struct witness *w) {
    const struct check *check = &row->check;
    struct operands x = witness_input(row, w);
    GString *text = g_string_new(NULL);
    for (uint32_t i = 0; i < MIN(operation_arity(check->op), MOST_VALUES); i++) {
        char bits[BITS_TEXT_SIZE], decimal[REAL_TEXT_SIZE];
        uint64_t operand = (uint64_t[]){x.a, x.b, x.c}[i];
        real_print(operand_encoding(check, i), operand, decimal);
        g_string_append_printf(text, "%s%s (%s)", i ? ", " : "",
                               bits_text((struct shape){operand_encoding(check, i), 1}, operand, bits),
                               decimal);
    }
    g_autofree char *right = range_text(fair_range_of(check, directions_of(check, x).fraction, w->repeats));
    g_string_append_printf(text, " rounded away from zero for %s of %s %s, and %s is right",
                           COUNT_TEXT(w->away), COUNT_TEXT(w->repeats), noun_of(check), right);
    return g_string_free(text, false);
}

char *repeats_text(const struct row *row) {
    const struct check *check = &row->check;
    const struct outcome *o = &row->outcome;
    uint64_t passes = passes_of(check, row->convention), inputs = o->repeated_inputs / passes;
    if (!check_is_stochastic(check))
        return g_strdup("");
    if (!inputs)
        return g_strdup_printf("; bias was not judged, since no input came with %s",
                               check->contract.random.random_bits ? "every word" : "enough draws");
    uint64_t each = o->repeated_results / o->repeated_inputs,
             rest = (outcome_inputs(o) - o->repeated_results) / passes;
    struct domain values = check_domain(check, 0);
    g_autofree char *others =
        !rest ? g_strdup("")
        : stochastic_has_runs(check) && rest == domain_size(&values) && !row->given.digest
            ? g_strdup(", and every input was tried once")
            : g_strdup_printf(", and %s more results were judged singly", COUNT_TEXT(rest));
    return g_strdup_printf(check->contract.random.random_bits
                               ? "; bias was counted over all %s words for %s input%s%s"
                               : "; bias was tested on %s draws for %s input%s%s",
                           COUNT_TEXT(each), COUNT_TEXT(inputs), inputs == 1 ? "" : "s", others);
}

char *chances_text(const struct check *check, struct operands x) {
    struct neighbours n = neighbours_of_input(check, x);
    uint64_t bits = check->contract.random.random_bits;
    if (n.toward == n.away)
        return g_strdup("always");
    if (!bits)
        return g_strdup_printf("the second with a chance within 2^-%u of %.9g", resolution_bits(check),
                               ldexp((double)n.directions.fraction, -64));
    g_autofree char *right = range_text(fair_range_of(check, n.directions.fraction, UINT64_C(1) << bits));
    return g_strdup_printf("the second for %s of %s words", right, COUNT_TEXT(UINT64_C(1) << bits));
}
