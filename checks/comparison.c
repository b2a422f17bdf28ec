#include "checks/comparison.h"
#include "checks/family.h"
#include "checks/judge.h"
#include "formats/real.h"
#include <math.h>

const char *const right_side_names[] = {"", "subject", "other", "both", "neither", NULL};

bool results_differ(struct encoding e, uint64_t got, uint64_t other) {
    return got != other && !(e.kind == KIND_FLOAT && got <= all_bits(e) && other <= all_bits(e) &&
                             is_nan(e, got) && is_nan(e, other));
}

static double place_of(struct encoding e, uint64_t bits) {
    if (e.kind == KIND_FLOAT)
        return real_decode(e, bits).class <= REAL_FINITE ? (double)code_steps(e, bits) : NAN;
    return (double)(e.kind == KIND_SIGNED ? bits ^ sign_bit(e) : bits);
}

double results_distance(struct encoding e, uint64_t got, uint64_t other) {
    double distance = fabs(place_of(e, got) - place_of(e, other));
    return distance > 0 ? distance : 0;
}

bool check_for_sides(const struct check *check, struct check *for_sides) {
    *for_sides = *check;
    for_sides->against = NULL;
    for_sides->packed = false;
    return !check->op->unstated && check->op->kind != OPERATION_COMPLEX && !check_joins_lanes(check);
}

enum right_side right_side_of(const struct check *check, struct operands x, uint64_t got, uint64_t other) {
    struct check lane;
    if (!check_for_sides(check, &lane))
        return RIGHT_UNKNOWN;
    uint16_t own = judge(&lane, x, got).verdict, others = judge(&lane, x, other).verdict;
    bool passes = !own || own & VERDICT_WITHIN, other_passes = !others || others & VERDICT_WITHIN;
    return passes ? other_passes ? RIGHT_BOTH : RIGHT_SUBJECT : other_passes ? RIGHT_OTHER : RIGHT_NEITHER;
}

const struct operation *operation_of_code(const char *code, const char *other) {
    g_autofree char *both = g_strjoin(" ", other ? other : "", code, NULL);
    int arity = g_regex_match_simple("(?<![\\w.])c\\b", both, G_REGEX_RAW, 0)   ? 3
                : g_regex_match_simple("(?<![\\w.])b\\b", both, G_REGEX_RAW, 0) ? 2
                                                                                : 1;
    return &unstated_operations[arity - 1];
}

static bool validate(const struct check *check, GError **error) {
    const struct family *own = operation_family(check->op);
    return own->cases
               ? fail(error, FAULT_INPUT,
                      "'against' compares operations on single values, and %s takes arrays; a right one "
                      "may add in any order, so check each side by itself",
                      check->op->name)
               : own->validate(check, error);
}

const struct family comparison_family = {
    .name = "element-wise",
    .counts = "inputs",
    .causes = {[CAUSE_DIFFERS] = "differs"},
    .validate = validate,
};
