#include "formats/real.h"
#include <math.h>
#include <stdio.h>

double real_value(struct real x) {
    double size = x.class == REAL_NAN        ? NAN
                  : x.class == REAL_INFINITE ? INFINITY
                                             : ldexp((double)x.significand, x.exponent - 63);
    return x.negative ? -size : size;
}

bool is_beyond(struct encoding e, struct real x) {
    struct real most = real_decode(e, largest_code(e));
    uint64_t next = most.significand + (UINT64_C(1) << (63 - kept_fraction(e)));
    return x.class == REAL_FINITE &&
           (x.exponent > most.exponent || (x.exponent == most.exponent && next && x.significand >= next));
}

bool is_nan(struct encoding e, uint64_t bits) {
    return e.kind == KIND_FLOAT && bits <= all_bits(e) && real_decode(e, bits).class == REAL_NAN;
}

bool is_signalling(struct encoding e, uint64_t bits) {
    return is_nan(e, bits) && e.specials == SPECIALS_IEEE && !(bits & min_normal_code(e) >> 1);
}

bool is_subnormal(struct encoding e, uint64_t bits) {
    uint64_t magnitude = bits & ~sign_bit(e);
    return e.kind == KIND_FLOAT && magnitude >= code_unit(e) && magnitude < min_normal_code(e);
}

uint64_t flush_subnormal(struct encoding e, uint64_t bits) {
    return !is_subnormal(e, bits) ? bits : e.specials == SPECIALS_SIGN_NAN ? 0 : bits & sign_bit(e);
}

void real_print(struct encoding e, uint64_t bits, char text[REAL_TEXT_SIZE]) {
    struct real x = real_decode(e, bits);
    if (bits > all_bits(e)) {
        snprintf(text, REAL_TEXT_SIZE, "no code");
        return;
    }
    if (x.class == REAL_NAN) {
        snprintf(text, REAL_TEXT_SIZE, "%s", is_signalling(e, bits) ? "snan" : "nan");
        return;
    }
    if (e.kind != KIND_FLOAT) {
        snprintf(text, REAL_TEXT_SIZE, "%s%ju", x.negative ? "-" : "",
                 (uintmax_t)((x.negative ? -bits : bits) & all_bits(e)));
        return;
    }
    int digits = larger((int)ceil((kept_fraction(e) + 1) * log10(2)) + 1, e.width < 16 ? 5 : 0);
    snprintf(text, REAL_TEXT_SIZE, "%.*g", digits, real_value(x));
}
