// Selftest in every rounding mode, a few screens at a time, on this CPU's own instruction set.
#include "tests/program.h"

TestSuite(screens, .init = enter_scratch, .fini = leave_scratch);

static void expect_agreement(const char *operations) {
    conform("selftest --device cpu --op %s", operations);
    expect_status(0);
    expect_in(last.out, "selftest passed");
}

Test(screens, of_sums_agree_with_mpfr) {
    expect_agreement("add,sub --format bf16,f16");
}

Test(screens, of_products_and_quotients_agree_with_mpfr) {
    expect_agreement("mul,div --format bf16,f16");
}

Test(screens, of_fma_agree_with_mpfr) {
    expect_agreement("fma --format bf16,f16");
}

Test(screens, of_conversions_agree_with_mpfr) {
    expect_agreement("convert --format bf16,f16");
}

Test(screens, of_compares_and_extremes_agree_with_mpfr) {
    expect_agreement("eq,min*,max* --format bf16,f16");
}

Test(screens, for_rows_agree_with_mpfr) {
    expect_agreement("*softmax,logsumexp,cumsum,mean,var,amax,*_norm");
}

Test(screens, for_matrices_agree_with_mpfr) {
    expect_agreement("matmul,attention,conv2d");
}

Test(screens, for_blocks_agree_with_mpfr) {
    expect_agreement("quantize --format nvfp4,q8_0");
}
