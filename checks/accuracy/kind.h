// The error bounds that may be formulas.
#pragma once

enum bound_kind { BOUND_ULP, BOUND_ABSOLUTE, BOUND_RELATIVE, BOUND_KINDS };

// Its variables are the operands and then the true result. One text has one of these, for good.
enum { BOUND_RESULT_VARIABLE = 3 };
struct bound_formula {
    const char *text;
    const struct formula *formula;
};
