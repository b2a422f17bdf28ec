// The tests' matrix mutants as a shared library, for matrix_tolerances.py.
#include "tests/matrix_mutants.h"

// Returns its setup and its format, as 3 * setup + format, or -1 past the last.
int mutant_kind(unsigned number);

// With `mended`, it runs without its fault.
void mutant_call(unsigned number, int mended, const void *const *operands, const size_t *sizes,
                 const double *scalars, void *out);

int mutant_kind(unsigned number) {
    struct matrix_mutant mutant;
    return matrix_mutant_numbered(number, &mutant) ? (int)(3 * mutant.setup + mutant.kernel.format) : -1;
}

void mutant_call(unsigned number, int mended, const void *const *operands, const size_t *sizes,
                 const double *scalars, void *out) {
    struct matrix_mutant mutant;
    if (!matrix_mutant_numbered(number, &mutant))
        return;
    mutant.kernel.fault = mended ? NO_FAULT : mutant.kernel.fault;
    call_matrix_kernel(mutant, operands, sizes[0], sizes[1], sizes[2], scalars, out);
}
