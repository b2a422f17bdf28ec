// Prints the worst error in ulps of one of the C library's float functions, over all 2^32 inputs or over the
// codes from FIRST to LAST and their negatives. It is the independent check on conform's screen, and so
// shares no code with it: the library's double function picks out the candidates, and MPFR measures them.
// Usage: worst_error exp|log|sin|tanh|erf [FIRST LAST]
#include <math.h>
#include <mpfr.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct function {
    const char *name;
    float (*subject)(float);
    double (*estimate)(double);
    int (*exact)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
    int is_odd;
} functions[] = {{"exp", expf, exp, mpfr_exp, 0},
                 {"log", logf, log, mpfr_log, 0},
                 {"sin", sinf, sin, mpfr_sin, 1},
                 {"tanh", tanhf, tanh, mpfr_tanh, 1},
                 {"erf", erff, erf, mpfr_erf, 1}};

// Only an error above a half is of interest.
static double worst = 0.5;
static float worst_input;

static void measure(const struct function *f, float x, float got) {
    MPFR_DECL_INIT(value, 400);
    mpfr_set_flt(value, x, MPFR_RNDN);
    f->exact(value, value, MPFR_RNDZ);
    long exponent = mpfr_zero_p(value) || mpfr_get_exp(value) < -125 ? -125 : mpfr_get_exp(value);
    mpfr_sub_d(value, value, got, MPFR_RNDN);
    double error = ldexp(fabs(mpfr_get_d(value, MPFR_RNDA)), (int)(24 - exponent));
    if (error > worst) {
        worst = error;
        worst_input = x;
    }
}

// The estimate is far better than 2^-10 of a float's ulp. Near a power of two it takes the smaller ulp.
static void consider(const struct function *f, float x, double estimate) {
    float got = f->subject(x);
    double binade = fabs(estimate) * (1 - 0x1p-40);
    uint64_t bits = 0;
    memcpy(&bits, &binade, sizeof bits);
    bits &= UINT64_C(0x7ff) << 52;
    memcpy(&binade, &bits, sizeof bits);
    double ulp = (binade < 0x1p-126 ? 0x1p-126 : binade) * 0x1p-23;
    if (isfinite(got) && binade < 0x1p128 && fabs(got - estimate) > (worst - 0x1p-10) * ulp)
        measure(f, x, got);
}

int main(int argc, char **argv) {
    const struct function *f = NULL;
    for (size_t i = 0; argc > 1 && i < sizeof functions / sizeof *functions; i++)
        f = strcmp(argv[1], functions[i].name) ? f : &functions[i];
    if (!f)
        return 2;
    uint32_t first = argc > 3 ? (uint32_t)strtoul(argv[2], NULL, 0) : 0,
             last = argc > 3 ? (uint32_t)strtoul(argv[3], NULL, 0) : 0x7fffffff;
    // An odd stride meets every code of a range that is a power of two long, and finds large errors early.
    uint64_t count = (uint64_t)last - first + 1, stride = count & (count - 1) ? 1 : 40503,
             run = stride > 1 && count > 4096 ? 4096 : 1;
    for (uint64_t i = 0; i < count / run; i++)
        for (uint64_t k = 0, start = first + i * stride % (count / run) * run; k < run; k++) {
            uint32_t code = (uint32_t)(start + k);
            float x = 0;
            memcpy(&x, &code, sizeof x);
            double estimate = f->estimate(x);
            consider(f, x, estimate);
            consider(f, -x, f->is_odd ? -estimate : f->estimate(-x));
        }
    printf("%.17g %a\n", worst, worst_input);
}
