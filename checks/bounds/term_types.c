#include "checks/bounds/term_types.h"
#include "checks/names.h"
#include "enumerators/array_case.h"
#include "enumerators/rows/terms.h"
#include <math.h>

static bool read_function_ulp(const struct field *field, const char *text, void *member, GError **error) {
    double *ulps = member;
    *ulps = 0;
    return !strcmp(text, "usual") ||
           (parse_bound(text, ulps, error) &&
            (*ulps >= 0.5 || fail(error, FAULT_INPUT, "%s is at least 0.5, which is correct rounding, not %s",
                                  field->name, text)));
}

static char *print_function_ulp(const struct field *field, const void *member) {
    (void)field;
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    return g_strdup(*(const double *)member ? g_ascii_dtostr(text, sizeof text, *(const double *)member)
                                            : "usual");
}

static bool read_eps(const struct field *field, const char *text, void *member, GError **error) {
    struct fixed_eps *eps = memset(member, 0, sizeof *eps);
    double value = 0;
    if (!strcmp(text, "usual"))
        return true;
    eps->fixed = parse_bound(text, &value, NULL) && value >= 0 && isfinite((float)value);
    eps->value = fabsf((float)value);
    return eps->fixed ||
           fail(error, FAULT_INPUT, "%s is an f32 number that is not negative, such as 1e-5, not '%s'",
                field->name, text);
}

// "0.0" does not read as a term that was left out.
static char *print_eps(const struct field *field, const void *member) {
    const struct fixed_eps *eps = member;
    return eps->fixed && eps->value > 0 ? real_field.print(field, &(double){eps->value})
                                        : g_strdup(eps->fixed ? "0.0" : "usual");
}

const struct field_type function_ulp_field = {read_function_ulp, print_function_ulp},
                        eps_field = {read_eps, print_eps};
