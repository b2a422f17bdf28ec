#include "checks/accuracy/parse.h"
#include "checks/names.h"
#include "operations/formula/parse.h"

// A record keeps the bound's text alone, so that must mean the same everywhere.
static bool is_self_contained(const struct formula *formula, GError **error) {
    if (formula->reads_largest)
        return fail(error, FAULT_INPUT,
                    "a bound cannot use a format's largest number; write that number out");
    for (const struct formula_step *step = formula->steps; step <= formula_result(formula); step++)
        if (step->kind == STEP_CONVERT && format_is_defined(step->format))
            return fail(error, FAULT_INPUT, "a bound can round only to a built-in format, and %s is not one",
                        step->format->name);
    return true;
}

// A constant that binary64 holds is a plain number. So is one that is out of range, which is then refused.
static bool is_plain_number(const struct formula *formula, double *number) {
    const struct formula_step *last = formula_result(formula);
    if (last->kind != STEP_NUMBER)
        return false;
    MPFR_DECL_INIT(value, 53);
    bool inexact = mpfr_set_q(value, last->number, MPFR_RNDA);
    *number = mpfr_get_d(value, MPFR_RNDA);
    return *number < 0 || *number > 0x1p64 || (!inexact && !mpfr_cmp_d(value, *number));
}

// Takes the formula.
static const struct bound_formula *keep(const char *text, struct formula *formula) {
    static GMutex lock;
    static GHashTable *kept;
    g_mutex_lock(&lock);
    kept = kept ? kept : g_hash_table_new(g_str_hash, g_str_equal);
    struct bound_formula *bound = g_hash_table_lookup(kept, text);
    if (bound) {
        formula_free(formula);
    } else {
        bound = g_memdup2(&(struct bound_formula){g_strdup(text), formula}, sizeof *bound);
        g_hash_table_insert(kept, (char *)bound->text, bound);
    }
    g_mutex_unlock(&lock);
    return bound;
}

bool parse_bound_or_formula(const char *text, double *number, const struct bound_formula **formula,
                            GError **error) {
    static const char *const variables[] = {"a", "b", "c", "result", NULL};
    g_autofree char *line = g_strstrip(g_strdelimit(g_strdup(text), "\t\r\n", ' '));
    *formula = NULL;
    if (parse_bound(line, number, NULL))
        return true;
    g_autoptr(Formula) parsed = formula_parse(line, variables, NULL, error);
    if (!parsed) {
        g_prefix_error(error,
                       "a bound is a number such as 0.6 or 2^-8, or a formula in a, b, c and result: ");
        return false;
    }
    if (!is_self_contained(parsed, error))
        return false;
    if (is_plain_number(parsed, number))
        return true;
    *number = 0;
    *formula = keep(line, g_steal_pointer(&parsed));
    return true;
}
