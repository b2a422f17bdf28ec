// Makes a formula step by step. Each function returns the number of a step, which may be an earlier one that
// is the same.
#pragma once
#include "operations/formula/formula.h"

struct step_list {
    GArray *steps;
};

struct step_list step_list_new(void);
void step_list_clear(struct step_list *list);

// Not for STEP_NUMBER. It works out `depends_on`.
uint32_t step_list_add(struct step_list *list, struct formula_step step);
uint32_t step_list_number(struct step_list *list, mpq_srcptr number);

// Keeps only the steps that lead to the result, however many those are.
struct formula *step_list_finish(const struct step_list *list, uint32_t result);

// A copy in which `largest` is that of a format.
struct formula *formula_in_format(const struct formula *formula, const struct format *format);
