#include "record/convention.h"
#include "checks/family.h"

const struct convention_facts conventions[] = {
    [CONVENTION_PLAIN] = {NULL, 1},
    // kernels/call.h hands a widened result that fits no code to the judge as NaN.
    [CONVENTION_WIDENED] = {"widened", 1, .widens = true, .causes[CAUSE_NAN_INVENTED] = "not_narrowed"},
    [CONVENTION_WHOLE_ARRAY] = {"whole_array",
                                3,
                                {"a long call", "a call of 1 to 3 elements", "a call of odd length"},
                                .takes_arrays = true},
};

bool convention_choose(const bool chosen[CONVENTION_COUNT], enum convention *convention, GError **error) {
    *convention = CONVENTION_PLAIN;
    for (enum convention next = CONVENTION_PLAIN + 1; next < CONVENTION_COUNT; next++) {
        if (chosen[next] && *convention != CONVENTION_PLAIN)
            return fail(error, FAULT_INPUT, "a subject is not both '%s' and '%s'",
                        conventions[*convention].key, conventions[next].key);
        *convention = chosen[next] ? next : *convention;
    }
    return true;
}

bool convention_validate(enum convention convention, const struct check *check, GError **error) {
    if (check->against && conventions[convention].widens)
        return fail(error, FAULT_INPUT, "a widened result is not compared; leave out 'against'");
    const char *key = conventions[convention].key;
    if (key && check_has_cases(check))
        return fail(error, FAULT_INPUT, "%s: '%s' is for operations on single values", check->op->name, key);
    if (key && check->packed)
        return fail(error, FAULT_INPUT, "a subject that is '%s' has no 'lanes'", key);
    return !conventions[convention].widens ||
           (check->op->kind == OPERATION_CONVERT && check->from == format_find("f32") &&
            check->format->encoding.width == 16) ||
           fail(error, FAULT_INPUT, "'%s' goes with a convert from f32 to 16 bits, in one lane", key);
}
